//! The comment at the end of a line that says what the line rests on and who wrote it.

use std::fmt::Write;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use xxhash_rust::xxh3::xxh3_64;

use crate::anchor::Anchor;

/// The author of what `build` writes.
pub(crate) const BUILD: &str = "build";
/// The author of what a model wrote.
pub(crate) const MODEL: &str = "model";
/// The author of what `compile` derives from other lines.
pub(crate) const COMPILE: &str = "compile";

/// The fields for `text`, as written by `build`.
pub(crate) fn fields(anchors: &[Anchor], id: &str, text: &str) -> String {
    let anchors: String = anchors.iter().map(|anchor| format!("{anchor} ")).collect();
    format!("{anchors}by:{BUILD} id:{id} sum:{}", text_sum(text))
}

/// Whether a stored sum is that of this text. Format 1 took it of the text as it was typed.
pub(crate) fn matches_sum(text: &str, stored: &str) -> bool {
    sum(text) == stored || text_sum(text) == stored
}

/// A short hash of what a piece of Markdown shows, so that no formatter changes it.
pub fn text_sum(markdown: &str) -> String {
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    let (mut shown, mut bullets, mut destinations) = (String::new(), Vec::new(), Vec::new());
    let mut is_in_code = false;
    for event in Parser::new_ext(markdown.trim_start(), options) {
        match event {
            Event::Start(Tag::CodeBlock(kind)) => {
                is_in_code = true;
                if let CodeBlockKind::Fenced(language) = kind {
                    shown.push_str(&language);
                }
            }
            Event::End(TagEnd::CodeBlock) => is_in_code = false,
            // White space counts in code.
            Event::Text(code) if is_in_code => {
                code.lines().for_each(|line| shown.extend([" ", &sum(&format!("|{line}"))]))
            }
            Event::Text(words) | Event::Html(words) | Event::InlineHtml(words) => shown += &words,
            Event::Code(code) => shown.extend(["`", &code, "`"]),
            Event::Start(Tag::Heading { level, .. }) => {
                shown += &("#".repeat(level as usize) + " ")
            }
            Event::Start(Tag::List(first)) => bullets.push(first.map_or(" - ", |_| " 1. ")),
            Event::End(TagEnd::List(_)) => drop(bullets.pop()),
            Event::Start(Tag::Item) => shown.extend(bullets.last().copied()),
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => shown += "_",
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => shown += "**",
            Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough) => shown += "~~",
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                shown += "[";
                destinations.push(unescape(&dest_url));
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                shown.extend(["](", &destinations.pop().unwrap_or_default(), ")"])
            }
            Event::End(TagEnd::TableCell) => shown += "|",
            Event::Rule => shown += "---",
            _ => shown += " ",
        }
    }
    // Chinese and Japanese are wrapped where there was no space.
    let is_wide = |character: char| character >= '\u{2e80}';
    let mut words = String::with_capacity(shown.len());
    for word in shown.split_whitespace() {
        let is_glued = words.is_empty() || words.ends_with(is_wide) && word.starts_with(is_wide);
        words.extend([if is_glued { "" } else { " " }, word]);
    }
    sum(&words)
}

/// A short hash of a text, in which the kind of bullet and white space at the ends of lines do not
/// count.
pub fn sum(text: &str) -> String {
    let dashed =
        text.strip_prefix(['*', '+']).filter(|it| it.starts_with(' ')).map(|it| format!("-{it}"));
    let text = dashed.as_deref().unwrap_or(text);
    let lines: Vec<&str> = text.trim_matches('\n').lines().map(str::trim_end).collect();
    format!("{:06x}", xxh3_64(lines.join("\n").as_bytes()) & 0xff_ffff)
}

/// Percent-encodes what separates fields, or could end a comment or a table cell.
pub(crate) fn escape(value: &str) -> String {
    let mut escaped = String::with_capacity(value.len());
    for character in value.chars() {
        let is_special = character.is_whitespace()
            || character.is_control()
            || "%#@,()<>|`".contains(character)
            || character == '-' && escaped.ends_with('-');
        if is_special {
            percent_encode(character, &mut escaped);
        } else {
            escaped.push(character);
        }
    }
    escaped
}

pub(crate) fn percent_encode(character: char, text: &mut String) {
    for byte in character.encode_utf8(&mut [0; 4]).bytes() {
        let _ = write!(text, "%{byte:02X}");
    }
}

/// Undoes [`escape`]. A `%` that a person typed, with no two digits after it, stays.
pub(crate) fn unescape(value: &str) -> String {
    percent_encoding::percent_decode_str(value).decode_utf8_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::anchor::{Basis, Part, Target};
    use crate::article::{Article, Owner, Slug};

    #[test]
    fn the_stored_form_never_changes() {
        let target = Target { path: "a b/c--d.py".into(), symbol: Some("Cart.add~int,str".into()) };
        let anchors = [
            target.hashed(Part::Signature, codelore_lang::Fingerprint(0x9f2c_41d0)),
            Target::file("b.py").anchor(Basis::UsedBy("a.py".into())),
        ];
        expect_test::expect!["code:a%20b/c-%2Dd.py#Cart.add~int%2Cstr@s2:9f2c41d0 code:a.py,b.py@u1 by:build id:1f sum:bc8acf"].assert_eq(&fields(&anchors, "1f", "Prices include tax."));
    }

    #[test]
    fn a_sum_ignores_markup_that_shows_the_same() {
        for (typed, formatted) in [
            ("- *a* b_c &lt; [d](é.md)", "*   _a_ b\\_c \\< [d](%C3%A9.md)"),
            ("1. `a b` and [[c]]", "7) `a\n   b` and \\[\\[c\\]\\]"),
            ("|a|b|\n|-|-|\n|1|22|", "| a | b  |\n| --- | --- |\n| 1 | 22 |"),
            ("```sh\n a\n```", "~~~~sh\n a\n~~~~"),
            ("价格含税。", "价格\n含税。"),
        ] {
            assert_eq!(text_sum(typed), text_sum(formatted), "{typed}");
        }
        for (typed, edited) in [
            ("`a*b`", "`a_b`"),
            ("a < b", "a > b"),
            ("[a](b.md)", "[a](c.md)"),
            ("- a", "1. a"),
            ("a", "**a**"),
            ("```\n a\n```", "```\na\n```"),
        ] {
            assert_ne!(text_sum(typed), text_sum(edited), "{typed}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn no_name_breaks_out_of_its_field(name in "[-a é%#@,<>!\n:0-9]{0,12}|by:model") {
            prop_assert_eq!(unescape(&escape(&name)), name.clone());
            let anchor = Target::file(&name).anchor(Basis::Presence);
            let line = format!("Text <!-- {} -->", fields(&[anchor], "1f", "Text"));
            prop_assert_eq!(line.matches("--").count(), 2);
            let passages = Article::parse(Slug::new("a"), &line).passages;
            prop_assert_eq!((passages.len(), passages[0].owner), (1, Owner::Build));
        }
    }
}
