//! Turns a doc comment or a README's words into safe Markdown.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use crate::markdown::{code, on_one_line, single_spaced, text};

/// Where a passage was written.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// There, `__init__` is no emphasis.
    Comment,
    Document,
}

/// A passage in Markdown, reStructuredText or Javadoc as safe Markdown with only its words and its
/// code. Its links are dropped, as they would lead elsewhere from another folder.
pub fn quotation(passage: &str, origin: Origin) -> String {
    // The leading word keeps the passage from being read as a list or a heading.
    let source = format!("a {}", with_markdown_code(&on_one_line(passage).collect::<String>()));
    let (mut quoted, mut plain, mut in_image) = (String::new(), String::new(), false);
    let mut shortcut = |_| Some(("".into(), "".into()));
    let options = pulldown_cmark::Options::empty();
    let parser = Parser::new_with_broken_link_callback(&source, options, Some(&mut shortcut));
    for (event, range) in parser.into_offset_iter() {
        // `list[int]` is no link.
        let written = &source[range.clone()];
        let is_glued = source[..range.start].ends_with(char::is_alphanumeric)
            || written.contains(',')
            || written.contains(": ");
        let is_index = is_glued && written.ends_with(']');
        match event {
            Event::Start(Tag::Image { .. }) => in_image = true,
            Event::End(TagEnd::Image) => in_image = false,
            _ if in_image => {}
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong)
                if written.starts_with('_') && origin == Origin::Comment =>
            {
                plain.push_str("__");
            }
            Event::Start(Tag::Link { .. }) if is_index => plain.push('['),
            Event::End(TagEnd::Link) if is_index => plain.push(']'),
            Event::Text(words) => plain.push_str(&words),
            Event::InlineHtml(tag) if !is_html(&tag) => plain.push_str(&tag),
            Event::Code(name) => quoted.extend([text(&std::mem::take(&mut plain)), code(&name)]),
            _ => {}
        }
    }
    quoted.push_str(&text(&plain));
    single_spaced(quoted.get(1..).unwrap_or_default())
}

/// Tells `<b>` from the `<T>` of a generic type.
fn is_html(tag: &str) -> bool {
    const NAMES: &[&str] =
        &["a", "b", "br", "div", "em", "i", "img", "li", "p", "span", "strong", "sup", "u", "ul"];
    let name = tag.trim_start_matches(['<', '/']).split([' ', '>', '/']).next();
    tag.starts_with("<!") || name.is_some_and(|name| NAMES.contains(&name))
}

/// Rewrites `{@link a}`, `<code>a</code>`, ``:class:`~b.a` `` and `` `a <url>`_ `` as Markdown.
fn with_markdown_code(passage: &str) -> String {
    let tags = ["<code>", "</code>", "<tt>", "</tt>"];
    let passage = tags.iter().fold(passage.to_owned(), |text, tag| text.replace(tag, "`"));
    let (mut rewritten, mut rest) = (String::new(), passage.as_str());
    while let Some(first) = rest.chars().next() {
        if let Some((markdown, after)) = javadoc_tag(rest).or_else(|| rst_markup(rest)) {
            rewritten.push_str(&markdown);
            rest = after;
        } else {
            rewritten.push(first);
            rest = &rest[first.len_utf8()..];
        }
    }
    rewritten
}

fn javadoc_tag(text: &str) -> Option<(String, &str)> {
    let (inside, after) = text.strip_prefix("{@")?.split_once('}')?;
    let (tag, content) = inside.split_once(' ').unwrap_or((inside, ""));
    let content = content.trim();
    let markdown = match tag {
        "link" | "linkcode" | "linkplain" => {
            let target = content.split([' ', '(', '|']).next().unwrap_or_default();
            let start = target
                .rfind('.')
                .filter(|&dot| target[..dot].contains('.'))
                .map_or(0, |dot| dot + 1);
            code(&target[start..].trim_start_matches('#').replace('#', "."))
        }
        "code" => code(content),
        _ => content.to_owned(),
    };
    Some((markdown, after))
}

fn rst_markup(text: &str) -> Option<(String, &str)> {
    let is_role = |character: char| character.is_ascii_lowercase() || character == ':';
    let role = if text.starts_with(':') { text.find(|next| !is_role(next))? } else { 0 };
    let (inside, after) = text[role..].strip_prefix('`')?.split_once('`')?;
    let label = inside.split(" <").next().unwrap_or(inside);
    if role > 2 && text[..role].ends_with(':') {
        let name = label.strip_prefix('~').and_then(|path| path.rsplit('.').next());
        // A backslash is how reStructuredText joins a plural's ending to a name.
        Some((code(name.unwrap_or(label)), after.strip_prefix('\\').unwrap_or(after)))
    } else {
        let is_link = role == 0 && inside.ends_with('>') && after.starts_with('_');
        is_link.then(|| (label.to_owned(), after.trim_start_matches('_')))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotations_keep_words_and_code() {
        for (passage, expected) in [
            ("A **fast** [parser](docs/a.md) for [`Vec`].", "A fast parser for `Vec`."),
            (
                "Wraps {@link a.b.Cart#add(int)} in <code>List</code>.<p>",
                "Wraps `Cart.add` in `List`.",
            ),
            (
                "See :class:`~shop.Cart` and `Docs <https://a.b>`_, or ``x``.",
                "See `Cart` and Docs, or `x`.",
            ),
            ("Jobs to run [default: 4]", r"Jobs to run \[default: 4\]"),
            (r"Takes :class:`Option`\s.", "Takes `Option`s."),
            (
                "Calls __init__ on list[int] or List<T>",
                r"Calls \_\_init\_\_ on list\[int\] or List\<T>",
            ),
            ("![badge](b.svg) snake_case <!-- by:build --> <script>", r"snake_case \<script>"),
        ] {
            assert_eq!(quotation(passage, Origin::Comment), expected);
        }
        assert_eq!(
            quotation("__Shop__ sells `__init__`.", Origin::Document),
            "Shop sells `__init__`."
        );
    }
}
