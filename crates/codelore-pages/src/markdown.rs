//! Names and text from a repository, made safe to stand in Markdown and Mermaid.

use pulldown_cmark::{Event, Parser};

use crate::escape::{percent_encode, unescape};

/// Plain text, on one line, in which nothing is markup.
pub fn text(plain: &str) -> String {
    let characters: Vec<char> = on_one_line(plain).collect();
    let mut escaped = String::with_capacity(plain.len());
    for (index, &character) in characters.iter().enumerate() {
        let is_word = |index: Option<usize>| {
            index
                .and_then(|index| characters.get(index))
                .is_some_and(|other| other.is_alphanumeric())
        };
        let is_markup = match character {
            '_' => !is_word(index.checked_sub(1)) || !is_word(Some(index + 1)),
            '&' => characters.get(index + 1).is_some_and(|next| *next != ' '),
            _ => "\\`*[]<~$".contains(character),
        };
        escaped.extend(is_markup.then_some('\\'));
        escaped.push(character);
    }
    escaped
}

/// Inline text that is to start a line, where more characters are markup.
pub fn paragraph(inline: &str) -> String {
    let digits = inline.bytes().take_while(u8::is_ascii_digit).count();
    let is_markup = match digits {
        0 => inline.starts_with(['#', '-', '+', '>', '=', '|']),
        _ => inline[digits..].starts_with(". ") || inline[digits..].starts_with(") "),
    };
    if is_markup {
        format!("{}\\{}", &inline[..digits], &inline[digits..])
    } else {
        inline.to_owned()
    }
}

/// A code span that holds any text.
pub fn code(plain: &str) -> String {
    let plain: String = on_one_line(plain).collect();
    let longest_run = plain.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let padding = if longest_run > 0 { " " } else { "" };
    format!("{fence}{padding}{plain}{padding}{fence}")
}

/// A link to a relative path. `label` is Markdown already.
pub fn link(label: &str, path: &str) -> String {
    format!("[{label}]({})", encoded(path))
}

/// A path as the destination of a link.
pub fn encoded(path: &str) -> String {
    let mut destination = String::with_capacity(path.len());
    for character in path.chars() {
        if character.is_alphanumeric() || "/.-_~@+,=".contains(character) {
            destination.push(character);
        } else {
            percent_encode(character, &mut destination);
        }
    }
    destination
}

/// Undoes [`encoded`].
pub fn decoded(destination: &str) -> String {
    unescape(destination)
}

/// The words of a heading, without its markup.
pub fn plain(heading: &str) -> String {
    let as_heading = format!("# {heading}");
    let words = Parser::new(&as_heading).filter_map(|event| match event {
        Event::Text(words) | Event::Code(words) | Event::InlineHtml(words) => {
            Some(words.to_string())
        }
        _ => None,
    });
    words.collect()
}

/// The words of a text, with one space between them.
pub fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// `a`, `a and b`, or `a, b and c`.
pub fn listed(items: &[String]) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}

/// A quoted label for a Mermaid node.
pub fn mermaid_label(plain: &str) -> String {
    format!("\"{}\"", mermaid_text(plain))
}

/// Text in which Mermaid sees no syntax.
pub fn mermaid_text(plain: &str) -> String {
    let escaped = on_one_line(plain).map(|character| {
        match character.is_alphanumeric() || " /.-_".contains(character) {
            true => character.to_string(),
            false => format!("#{};", u32::from(character)),
        }
    });
    escaped.collect()
}

/// A fenced block that holds any code, or nothing if the code could be taken for a marker of ours.
pub fn code_block(language: &str, code: &str) -> Option<String> {
    let longest_run = code.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    let language: String = language.chars().filter(char::is_ascii_alphanumeric).collect();
    let lines: Vec<&str> =
        code.trim_matches(['\n', '\r']).trim_end().lines().map(str::trim_end).collect();
    let is_marker = |line: &&str| {
        line.contains("<!--") || ["<<<<<<<", ">>>>>>>"].iter().any(|it| line.starts_with(it))
    };
    (!lines.is_empty() && !lines.iter().any(is_marker))
        .then(|| format!("{fence}{language}\n{}\n{fence}", lines.join("\n")))
}

pub(crate) fn on_one_line(plain: &str) -> impl Iterator<Item = char> {
    plain.chars().map(|character| if character.is_control() { ' ' } else { character })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text() {
        assert_eq!(code("a`b\nc"), "`` a`b c ``");
        assert_eq!(link("x", "app/(shop)/a b#1.ts"), "[x](app/%28shop%29/a%20b%231.ts)");
        assert_eq!(mermaid_label("a\"]-->b"), "\"a#34;#93;--#62;b\"");
        assert_eq!(paragraph("1. Intro"), "1\\. Intro");
    }
}
