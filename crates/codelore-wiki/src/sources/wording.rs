//! A hash of what a Markdown text says, which a formatter leaves as it was.
//!
//! A formatter keeps what its own parser sees. Some know tables, footnotes and front matter, and
//! others take those for paragraphs and wrap them. So the text is read both ways, the hash has a half
//! for each, and two texts agree if either half does.

use percent_encoding::percent_decode_str;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::sha256;

const EXTENSIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS);
/// The languages that Prettier also formats inside a code block.
const FORMATTED: &str = "js javascript mjs cjs jsx ts typescript mts cts tsx json jsonc json5 css \
    scss less yaml yml graphql gql html vue md markdown mdx";
const HALF: usize = 16;

pub(super) fn hash(text: &str) -> String {
    let half = |options| sha256(words(text, options).as_bytes())[..HALF].to_owned();
    half(Options::empty()) + &half(EXTENSIONS)
}

pub(super) fn agree(hash: &str, other: &str) -> bool {
    let halves = hash.split_at_checked(HALF).zip(other.split_at_checked(HALF));
    halves.is_some_and(|(ours, theirs)| ours.0 == theirs.0 || ours.1 == theirs.1)
}

fn words(text: &str, options: Options) -> String {
    let mut words = Words::default();
    // The language and the text of the code block that is open.
    let mut code: Option<(String, String)> = None;
    for event in Parser::new_ext(text, options) {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                let language = info.split_whitespace().next().unwrap_or_default();
                code = Some((language.to_owned(), String::new()));
            }
            Event::Start(Tag::CodeBlock(_)) => code = Some(Default::default()),
            Event::End(TagEnd::CodeBlock) => {
                let (language, text) = code.take().unwrap_or_default();
                words.push_code(&language, &text);
            }
            Event::Text(text) => match &mut code {
                Some((_, code)) => code.push_str(&text),
                None => words.push(&text),
            },
            Event::Code(text) => words.push_verbatim(&text),
            Event::Html(text) | Event::InlineHtml(text) => words.push(&text),
            Event::FootnoteReference(label) | Event::Start(Tag::FootnoteDefinition(label)) => {
                words.push(&format!("^{label} "));
            }
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                words.push_verbatim(&percent_decode_str(&dest_url).decode_utf8_lossy());
            }
            Event::Start(Tag::List(Some(first))) => words.push(&format!(" {first}.")),
            Event::Start(Tag::TableCell) => words.push("|"),
            Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough) => words.push("~"),
            Event::TaskListMarker(is_done) => words.push(if is_done { "[x]" } else { "[]" }),
            _ => words.push(" "),
        }
    }
    words.text
}

/// Text with a space only where one keeps two words apart.
#[derive(Default)]
struct Words {
    text: String,
    has_gap: bool,
}

impl Words {
    /// Formatters change one mark of emphasis for the other, escape both, and choose their quotes.
    fn push(&mut self, prose: &str) {
        for character in prose.chars() {
            match character {
                '*' | '_' | '\\' => self.has_gap = true,
                '\'' => self.push_character('"'),
                // The rule below a table's header is as long as its column is wide.
                '-' if self.text.ends_with("|-") || self.text.ends_with("|:-") => {}
                _ => self.push_character(character),
            }
        }
    }

    fn push_verbatim(&mut self, text: &str) {
        self.has_gap = true;
        text.chars().for_each(|character| self.push_character(character));
        self.has_gap = true;
    }

    fn push_code(&mut self, language: &str, code: &str) {
        if !FORMATTED.split(' ').any(|known| known == language) {
            let lines = code.lines().map(str::trim_end).filter(|line| !line.is_empty());
            return self.text.extend(lines.flat_map(|line| ["\n", line, "\n"]));
        }
        for character in with_bare_parameters(&code.replace("/>", ">")).chars() {
            match character {
                '\'' | '"' | ';' | ',' => self.has_gap = true,
                _ => self.push_character(character),
            }
        }
        self.has_gap = true;
    }

    fn push_character(&mut self, character: char) {
        // Chinese and Japanese have no spaces, and are wrapped between any two characters.
        let is_spaced = |letter: char| letter.is_alphanumeric() && letter < '\u{2e80}';
        if character.is_whitespace() {
            self.has_gap = true;
            return;
        }
        if std::mem::take(&mut self.has_gap)
            && is_spaced(character)
            && self.text.ends_with(is_spaced)
        {
            self.text.push(' ');
        }
        self.text.push(character);
    }
}

/// Prettier writes `(x) => 1` for `x => 1`. Any other parenthesis may change what code does.
fn with_bare_parameters(code: &str) -> String {
    let is_name =
        |name: &str| name.chars().all(|letter| letter.is_alphanumeric() || "_$".contains(letter));
    let bare = |part: &str| {
        let head = part.strip_suffix("=>")?.trim_end().strip_suffix(')')?;
        let (before, name) = head.rsplit_once('(').filter(|(_, name)| is_name(name))?;
        Some(format!("{before} {name}=>"))
    };
    code.split_inclusive('>').map(|part| bare(part).unwrap_or_else(|| part.to_owned())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_same(before: &str, after: &str) -> bool {
        agree(&hash(before), &hash(after))
    }

    #[test]
    fn what_formatters_do_changes_nothing() {
        for (before, after) in [
            ("Vans leave at dawn.\n", "Vans leave\nat dawn."),
            ("> Vans leave at dawn.", "> Vans\n> leave at dawn."),
            ("Vans\n====\n* one\n* *two* __too__", "# Vans\n\n- one\n- _two_ **too**"),
            ("1) a\n2) b", "1. a\n1. b"),
            ("See [[Vans]], 2 * 3 &amp; a_b", r"See \[[Vans]\], 2 \* 3 & a\_b"),
            ("|a|b|\n|-|-:|\n|1|2|", "| a   |   b |\n| --- | --: |\n| 1   |   2 |"),
            ("a|b\n-|-\n1", "| a | b |\n| - | - |\n| 1 |   |"),
            ("| a | b |\n| --- | --- |\n| 1 | 2 |", "| a | b | | --- | --- | | 1 |\n2 |"),
            ("---\ntitle: 'Vans'\n---\nText", "---\ntitle: \"Vans\"\n---\n\nText"),
            ("---\ntitle: Vans\nday: 1\n---\nText", "______\n\n## title: Vans day: 1\n\nText"),
            ("[a]: /größe\n\n[b][A]", "[b][a]\n\n[a]: /gr%C3%B6%C3%9Fe"),
            ("    x = 1\n", "```\nx = 1\n```"),
            ("```js\nf('a',{b:1})\n```", "```js\nf(\"a\", {\n  b: 1,\n});\n```"),
            ("```js\nf(async x => <br>)\n```", "```js\nf(async (x) => <br />);\n```"),
            ("倉庫は二時に閉まる。", "倉庫は二時に\n閉まる。"),
        ] {
            assert!(is_same(before, after), "{before}");
        }
    }

    #[test]
    fn an_edit_changes_it() {
        for (before, after) in [
            ("At most 30 kg.", "At most 25 kg."),
            ("It is now here.", "It is nowhere."),
            ("It is 1.5 or -2.", "It is 15 or -2."),
            ("It is -2.", "It is 2."),
            ("Use --force.", "Use -force."),
            ("Pay 30.", "Pay ~~30~~."),
            ("- [ ] Load", "- [x] Load"),
            ("[Rules](/old)", "[Rules](/new)"),
            ("`a_b`", "`a*b`"),
            ("3. Weigh", "4. Weigh"),
            ("|a|b|\n|-|-|\n|x||", "|a|b|\n|-|-|\n||x|"),
            ("```py\nif a:\n    b()\n    c()\n```", "```py\nif a:\n    b()\nc()\n```"),
            ("```js\n(a & b) === 0\n```", "```js\na & b === 0\n```"),
            ("---\nowner: Ann\n---\nText", "---\nowner: Bob\n---\nText"),
        ] {
            assert!(!is_same(before, after), "{before}");
        }
    }
}
