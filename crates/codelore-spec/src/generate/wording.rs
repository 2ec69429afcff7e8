//! A model's words, made safe to stand in a spec: they cannot open a heading, a fence, a comment or
//! a link.

use codelore_pages::markdown;
use codelore_text::secrets;

const LONGEST_TITLE: usize = 80;

/// One line, in which only code spans are markup.
pub(super) fn inline(text: &str) -> String {
    let text = on_one_line(text);
    let parts: Vec<&str> = text.split('`').collect();
    let is_balanced = parts.len() % 2 == 1 && !text.contains("``");
    if !is_balanced {
        return markdown::text(&on_one_line(&parts.concat()));
    }
    let part = |(index, part): (usize, &&str)| match index % 2 {
        0 => markdown::text(part),
        _ => markdown::code(part),
    };
    parts.iter().enumerate().map(part).collect()
}

/// The same for the start of a line.
pub(super) fn sentence(text: &str) -> String {
    markdown::paragraph(&inline(text))
}

pub(super) fn code(name: &str) -> String {
    markdown::code(&on_one_line(&name.replace('`', "")))
}

/// For a heading. OpenSpec drops a `#` at the end of a name, which could make two names one.
pub(super) fn title(text: &str) -> String {
    let text = on_one_line(&text.replace(['`', '#'], " "));
    markdown::text(text[..text.floor_char_boundary(LONGEST_TITLE)].trim_end())
}

/// The statement with its keyword in capitals, as the validator wants it, if it has one.
pub(super) fn normative(statement: &str) -> Option<String> {
    let mut words: Vec<String> = statement.split_whitespace().map(str::to_owned).collect();
    let find = |keywords: [&str; 2]| {
        words.iter().position(|word| keywords.contains(&word.trim_matches(['*', ',', ':'])))
    };
    let keyword = find(["SHALL", "MUST"]).or_else(|| find(["shall", "must"]))?;
    words[keyword] = words[keyword].replace('*', "").to_uppercase();
    Some(words.join(" "))
}

fn on_one_line(text: &str) -> String {
    let masked = secrets::mask(text);
    let words = masked.split(|it: char| it.is_whitespace() || it.is_control() || it == '\u{feff}');
    let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    // Even in a code span, these would pass for a provenance comment or end one.
    line.replace("<!--", "<!–").replace("-->", "–>")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_code_spans_stay_markup() {
        assert_eq!(sentence("## Purpose\n```\nopen"), "\\## Purpose open");
        assert_eq!(
            inline("`a<b>` is [c](d) <!-- code:e -->"),
            "`a<b>` is \\[c\\](d) \\<!– code:e –>"
        );
        assert_eq!(sentence("~~~ `odd"), "\\~\\~\\~ odd");
        assert_eq!(title("C# `x` ##"), "C x");
    }

    #[test]
    fn a_statement_needs_its_keyword() {
        assert_eq!(normative("It **shall** weigh.").as_deref(), Some("It SHALL weigh."));
        assert_eq!(normative("It should MARSHALL it."), None);
    }
}
