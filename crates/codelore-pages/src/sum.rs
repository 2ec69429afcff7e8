//! The short hashes by which a line shows that nobody has changed it.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use xxhash_rust::xxh3::xxh3_64;

use crate::escape::unescape;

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
    let dashed = text
        .strip_prefix(['*', '+'])
        .filter(|rest| rest.starts_with(' '))
        .map(|rest| format!("-{rest}"));
    let text = dashed.as_deref().unwrap_or(text);
    let lines: Vec<&str> = text.trim_matches('\n').lines().map(str::trim_end).collect();
    format!("{:06x}", xxh3_64(lines.join("\n").as_bytes()) & 0xff_ffff)
}

#[cfg(test)]
mod tests {
    use super::*;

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
}
