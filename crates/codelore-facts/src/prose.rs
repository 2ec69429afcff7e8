//! The words of a doc comment, without the syntax around them.

/// Strips comment markers or quotes, and the indentation that all lines share.
pub fn doc_text(raw: &str) -> String {
    let raw = raw.trim();
    let lines: Vec<&str> = if let Some(block) = raw.strip_prefix("/*") {
        let block = block.strip_suffix("*/").unwrap_or(block).trim_start_matches(['*', '!']);
        block.lines().map(|line| line.trim_start().strip_prefix('*').unwrap_or(line)).collect()
    } else if raw.starts_with(['/', '#']) {
        raw.lines().filter_map(comment_text).collect()
    } else {
        unquoted(raw).lines().collect()
    };
    let indent_of = |line: &&str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let later = lines.iter().skip(1).filter(|line| !line.trim().is_empty());
    let indent = later.map(indent_of).min().unwrap_or(0);
    let lines = lines.iter().map(|line| line[indent.min(indent_of(line))..].trim_end());
    lines.collect::<Vec<_>>().join("\n").trim().to_owned()
}

/// What a line comment says. Attributes and directives between doc lines say nothing.
fn comment_text(line: &str) -> Option<&str> {
    let line = line.trim_start();
    match line.strip_prefix("//") {
        Some(text) if text.starts_with("go:") => None,
        Some(text) => Some(text.strip_prefix(['/', '!']).unwrap_or(text)),
        None if line.starts_with("#[") || line.starts_with("#![") => None,
        None => line.strip_prefix('#').map(|text| text.strip_prefix(':').unwrap_or(text)),
    }
}

fn unquoted(literal: &str) -> &str {
    let quoted = literal.trim_start_matches(|prefix: char| prefix.is_ascii_alphabetic());
    let mut quotes = ["\"\"\"", "'''", "\"", "'"].into_iter();
    let inner = quotes.find_map(|quote| quoted.strip_prefix(quote)?.strip_suffix(quote));
    inner.map_or(literal, |inner| inner.strip_prefix("\\\n").unwrap_or(inner))
}

/// The first sentence of the first paragraph that is prose, on one line.
pub fn first_sentence(text: &str) -> Option<String> {
    opening(text, 0)
}

/// The first sentence of the first paragraph that is prose, and as many more of that paragraph as
/// fit in `room` bytes, on one line.
pub fn opening(text: &str, room: usize) -> Option<String> {
    let mut words = first_paragraph(text);
    let (mut is_in_code, mut length, mut kept) = (false, 0, 0);
    for (index, word) in words.iter().enumerate() {
        is_in_code ^= word.matches('`').count() % 2 == 1;
        length += word.len() + 1;
        // What ends in a colon leads into a list or an example, and says nothing without it.
        let is_last = index + 1 == words.len() && !word.ends_with(':');
        if (is_last || !is_in_code && ends_sentence(word)) && (kept == 0 || length <= room) {
            kept = index + 1;
        }
    }
    words.truncate(if kept == 0 { words.len() } else { kept });
    (!words.is_empty()).then(|| words.join(" "))
}

fn first_paragraph(text: &str) -> Vec<&str> {
    let mut words: Vec<&str> = Vec::new();
    // In JSDoc these tags lead into the description itself.
    let leads = ["@fileoverview", "@file ", "@description", "@summary"];
    let untagged = |line| leads.iter().find_map(|tag| str::strip_prefix(line, tag)).unwrap_or(line);
    let mut lines = text.lines().map(|line| untagged(line.trim()).trim()).peekable();
    while let Some(line) = lines.next() {
        let is_title = line.starts_with('#') || lines.peek().is_some_and(|next| is_rule(next));
        let is_item = ["- ", "* ", "<p>", "<ul>", "<pre>"].iter().any(|it| line.starts_with(it));
        if ["@", "```", ":param", ">>>"].iter().any(|start| line.starts_with(start))
            || is_item && !words.is_empty()
        {
            break;
        } else if line.is_empty() || is_rule(line) || is_title || line == "<p>" {
            if !words.is_empty() {
                break;
            }
        } else {
            words.extend(line.split_whitespace());
        }
    }
    words
}

fn is_rule(line: &str) -> bool {
    line.len() >= 3 && line.bytes().all(|byte| b"=-~*^#_".contains(&byte))
}

fn ends_sentence(word: &str) -> bool {
    let word = word.trim_start_matches('(');
    word.ends_with(['.', '!', '?', '。'])
        && !word.ends_with("..")
        && !["e.g.", "i.e.", "vs.", "aka.", "a.k.a.", "cf."].contains(&&*word.to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(raw: &str) -> Option<String> {
        first_sentence(&doc_text(raw))
    }

    #[test]
    fn every_style_of_comment_gives_the_same_words() {
        for raw in [
            "/// Adds tax, e.g. VAT,\n/// to a price. More.",
            "/// Adds tax, e.g. VAT,\n#[inline]\n/// to a price.",
            "/**\n   * Adds tax, e.g. VAT,\n   * to a price.\n   * @param price net\n   */",
            "r\"\"\"\n    Adds tax, e.g. VAT,\n    to a price.\n\n    More.\n    \"\"\"",
            "/** @fileoverview Adds tax, e.g. VAT, to a price. */",
            "'''Tax\n===\n\nAdds tax, e.g. VAT, to a price.'''",
        ] {
            assert_eq!(summary(raw).as_deref(), Some("Adds tax, e.g. VAT, to a price."), "{raw}");
        }
    }

    #[test]
    fn tags_alone_are_no_summary() {
        assert_eq!(summary("/** @param {string} name the name */"), None);
    }

    #[test]
    fn a_stop_inside_code_ends_no_sentence() {
        assert_eq!(summary("// Runs `a. b` once. Twice.").as_deref(), Some("Runs `a. b` once."));
    }
}
