//! Code blocks as plain lines, without what highlighters wrap them in and put beside them.

use dom_query::{Matcher, NodeRef, Selection};

/// What holds line numbers, if it holds nothing but numbers.
const GUTTERS: &str = ".linenos, .lineno, .linenumber, .ln, .lnt, .gutter, .rouge-gutter, .blob-num, \
    .hljs-ln-numbers, [class*=line-number], [class*=lineNumber], [class*=LineNumber], \
    [data-nosnippet], [style*='user-select:none'], [style*='user-select: none']";
/// What a style sheet shows as a line, with or without a line end after it.
const LINES: &str = "div, p, li, tr, pre > code + code, .line, .code-line, .token-line, [data-line], \
    [data-ds--code--row]";

pub(super) fn tidy(content: &Selection<'_>) {
    let (Ok(gutters), Ok(lines)) = (Matcher::new(GUTTERS), Matcher::new(LINES)) else { return };
    let reader = Reader { gutters, lines };
    // VitePress keeps the numbers beside the block, and Confluence's cloud has no `pre`.
    content.select("pre ~ .line-numbers-wrapper").remove();
    content.select("[data-ds--code--code-block]").rename("pre");
    for table in content.select("table").nodes() {
        reader.unwrap_listing(table);
    }
    for block in content.select("pre").nodes() {
        let class = Selection::from(*block).select_single("code").attr("class");
        let code = block.tree.new_element("code");
        code.set_text(reader.text(block).trim_matches('\n'));
        class.inspect(|class| code.set_attr("class", class));
        block.remove_children();
        block.append_child(&code);
    }
}

struct Reader {
    gutters: Matcher,
    lines: Matcher,
}

#[derive(Default)]
struct Listing {
    text: String,
    /// Whether an element ended the last line, so that a line end after it is the same one.
    is_closed: bool,
}

impl Reader {
    /// Makes a code block of a table that has line numbers on the left and code on the right.
    fn unwrap_listing(&self, table: &NodeRef<'_>) {
        let rows = super::tables::rows(table);
        // MkDocs names the file in a row above the code.
        let caption = rows.first().filter(|cells| cells.len() == 1);
        let rows = &rows[usize::from(caption.is_some())..];
        let is_numbered = |cells: &Vec<NodeRef<'_>>| match &cells[..] {
            [numbers, code] => {
                let has_block = |cell: &NodeRef<'_>| cell.is(":has(pre)");
                self.is_gutter(numbers)
                    || has_block(numbers) && has_block(code) && is_count(numbers)
            }
            _ => false,
        };
        if rows.is_empty() || !rows.iter().all(is_numbered) {
            return;
        }
        if let Some(caption) = caption {
            caption[0].rename("p");
            table.insert_before(&caption[0]);
        }
        let block = table.tree.new_element("pre");
        match Selection::from(rows[0][1]).select_single("pre").nodes() {
            [own] if rows.len() == 1 => table.replace_with(own),
            _ => {
                let line = |cells: &Vec<_>| self.text(&cells[1]).trim_matches('\n').to_owned();
                block.set_text(rows.iter().map(line).collect::<Vec<_>>().join("\n"));
                table.replace_with(&block);
            }
        }
    }

    fn text(&self, block: &NodeRef<'_>) -> String {
        let mut listing = Listing::default();
        self.read(block, &mut listing);
        listing.text.replace('\u{a0}', " ")
    }

    fn read(&self, parent: &NodeRef<'_>, listing: &mut Listing) {
        for node in parent.children_it(false) {
            if node.is_text() {
                listing.push(&node.text());
            } else if node.has_name("br") {
                listing.push("\n");
            } else if !node.is_element() || self.is_gutter(&node) {
            } else if node.is_match(&self.lines) {
                // These are one sample in several languages, of which a page shows one at a time.
                let is_next_sample = node.has_name("code");
                listing.end_line();
                listing.text.extend(is_next_sample.then_some('\n'));
                let start = listing.text.len();
                listing.is_closed = false;
                self.read(&node, listing);
                if listing.text.len() == start || !listing.text.ends_with('\n') {
                    listing.text.push('\n');
                    listing.is_closed = true;
                }
            } else {
                self.read(&node, listing);
            }
        }
    }

    fn is_gutter(&self, node: &NodeRef<'_>) -> bool {
        let is_figure = |character: char| character.is_ascii_digit() || character.is_whitespace();
        // A class such as `line-numbers` also marks the code itself, which may be all figures.
        node.is_match(&self.gutters)
            && !node.has_name("code")
            && !node.has_name("pre")
            && !node.has_class("code-line")
            && node.text().chars().all(is_figure)
    }
}

impl Listing {
    fn push(&mut self, text: &str) {
        let rest = text.strip_prefix('\n').filter(|_| self.is_closed);
        self.text.push_str(rest.unwrap_or(text));
        self.is_closed &= text.is_empty();
    }

    fn end_line(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
    }
}

/// Whether a cell counts upwards, as 7, 8, 9.
fn is_count(cell: &NodeRef<'_>) -> bool {
    let text = cell.text();
    let numbers: Option<Vec<u32>> = text.split_whitespace().map(|word| word.parse().ok()).collect();
    numbers
        .is_some_and(|all| !all.is_empty() && all.is_sorted_by(|a, b| a.checked_add(1) == Some(*b)))
}
