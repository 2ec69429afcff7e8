//! Version 1 of the hashes, which is frozen.
//!
//! It exists only to open stored anchors and to make the tags in symbol ids, which are stored too.
//! It guesses at what is layout and misses real changes, so all else uses [`crate::CanonicalFile`].

use xxhash_rust::xxh3::Xxh3Default;

use crate::facts::Span;
use crate::fingerprint::Fingerprint;
use crate::prose;
use crate::scanner::{Syntax, Token, is_closer};

impl Fingerprint {
    /// The version 1 hash of a text's letters and digits, so that wrapping and markup do not count.
    pub fn of_words(text: &str) -> Fingerprint {
        let mut hasher = Xxh3Default::new();
        hash_words(&mut hasher, text);
        Fingerprint(hasher.digest() as u32)
    }
}

/// After one of these, a parenthesis opens an expression and not the arguments of a call.
const KEYWORDS: &[&str] = &[
    "and", "assert", "await", "case", "del", "elif", "else", "except", "for", "from", "if",
    "import", "in", "is", "not", "or", "raise", "return", "switch", "throw", "while", "with",
    "yield",
];
/// Beside one of these, parentheses decide what is worked out first.
const OPERATORS: &[&str] =
    &["*", "/", "%", "+", "-", "&", "|", "^", "~", "!", ".", "and", "or", "not", "await"];
const STRING_PREFIXES: &[&str] = &["f", "u"];

impl Syntax {
    pub fn fingerprint(&self, source: &str, code: Span, doc: Option<Span>) -> Fingerprint {
        let inner_doc = doc.filter(|doc| code.start <= doc.start && doc.end <= code.end);
        let parts = match inner_doc {
            Some(doc) => [Span::new(code.start, doc.start), Span::new(doc.end, code.end)],
            None => [code, Span::default()],
        };
        let tokens: Vec<Token<'_>> =
            parts.iter().flat_map(|part| self.tokens(part.of(source))).collect();
        let mut hasher = Xxh3Default::new();
        let mut indents: Vec<usize> = Vec::new();
        let mut depth = 0_usize;
        let mut follows_string = false;
        let mut layout = layout_tokens(&tokens);
        if self.has_significant_indentation {
            lone_commas(&tokens).into_iter().for_each(|index| layout[index] = false);
        }
        for (index, (token, is_layout)) in tokens.iter().zip(layout).enumerate() {
            if let Some(indent) = token.indent
                && self.has_significant_indentation
                && depth == 0
            {
                indents.truncate(indents.partition_point(|&outer| outer < indent));
                indents.push(indent);
                // A block of one statement may stand on the line that opens it.
                if index == 0 || tokens[index - 1].text != ":" {
                    hasher.update(&[1, indents.len() as u8]);
                    follows_string = false;
                }
            }
            match token.text {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth = depth.saturating_sub(1),
                _ => {}
            }
            if token.is_string {
                // Formatters join neighbouring strings, and add or drop the quotes of a key.
                let is_key = tokens.get(index + 1).is_some_and(|next| next.text == ":")
                    && tokens[..index].last().is_some_and(|it| matches!(it.text, "{" | "," | ";"));
                if !follows_string {
                    hasher.update(if is_key { &[0] } else { b"\"" });
                }
                let is_tagged = index > 0
                    && !token.follows_space
                    && tokens[index - 1]
                        .text
                        .ends_with(|it: char| it.is_alphanumeric() || it == ')');
                hash_string(&mut hasher, token.text, is_tagged);
            } else if token.text.starts_with(|it: char| it.is_ascii_digit()) {
                hasher.update(&[0]);
                hasher.update(token.text.to_ascii_lowercase().as_bytes());
            } else if !is_layout {
                hasher.update(&[0]);
                hasher.update(token.text.as_bytes());
            }
            follows_string = token.is_string || follows_string && is_layout && token.text != ",";
        }
        if let Some(doc) = doc {
            hash_words(&mut hasher, &prose::doc_text(doc.of(source)));
        }
        Fingerprint(hasher.digest() as u32)
    }
}

/// Marks the tokens that formatters add and remove: semicolons, commas, parentheses that change no
/// order, the braces of a closure or a match arm, and the bar that leads a union.
fn layout_tokens(tokens: &[Token<'_>]) -> Vec<bool> {
    let text = |index: usize| tokens.get(index).map_or("", |token| token.text);
    let before = |index: usize| text(index.wrapping_sub(1));
    let follows_arrow =
        |index: usize| before(index) == ">" && matches!(before(index.wrapping_sub(1)), "=" | "-");
    let mut is_layout = vec![false; tokens.len()];
    // Each open bracket, and whether it holds a list.
    let mut open: Vec<(usize, bool)> = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let next = tokens.get(index + 1);
        is_layout[index] = match token.text {
            ";" => true,
            // One that follows no item stands for a hole, as in `[, second]`.
            "," => !matches!(before(index), "[" | ","),
            "|" => matches!(before(index), "=" | ":" | "<") && text(index + 1) != "|",
            word => {
                STRING_PREFIXES.contains(&word)
                    && next.is_some_and(|it| it.is_string && !it.follows_space)
            }
        };
        match token.text {
            "," if !next.is_none_or(is_closer) => {
                open.last_mut().into_iter().for_each(|it| it.1 = true)
            }
            "(" | "[" | "{" => open.push((index, false)),
            ")" | "]" | "}" => {
                let Some((start, is_list)) = open.pop() else { continue };
                let starts_statement = open.is_empty() && tokens[start].indent.is_some();
                let follows_value =
                    before(start).ends_with(|it: char| it.is_alphanumeric() || "_)]>".contains(it));
                let opens_expression =
                    starts_statement || follows_arrow(start) || KEYWORDS.contains(&before(start));
                let is_call = follows_value && !opens_expression;
                let is_operand = OPERATORS.contains(&before(start))
                    || OPERATORS.contains(&text(index + 1))
                    || next.is_some_and(|it| matches!(it.text, "(" | "[") && it.indent.is_none());
                // Among other items, a tuple's parentheses are all that keeps it together.
                let is_item = matches!(before(start), "," | "(" | "[")
                    || text(index + 1) == "," && !tokens.get(index + 2).is_none_or(is_closer);
                // So they are before a comparison or a condition, wherever the whole is wrapped.
                let goes_on = !open.is_empty() || next.is_some_and(|it| it.indent.is_none());
                let is_compared = goes_on
                    && before(start) != "for"
                    && matches!(
                        (text(index + 1), text(index + 2)),
                        ("if" | "in" | "is" | "<" | ">", _) | ("=", "=")
                    );
                let holds_tuple = is_list && (is_item || is_compared);
                let is_idle = match token.text {
                    ")" => !(start + 1 == index || is_call || is_operand || holds_tuple),
                    "}" => follows_arrow(start) || before(start) == "|",
                    _ => false,
                };
                (is_layout[start], is_layout[index]) = (is_idle, is_idle);
            }
            _ => {}
        }
    }
    is_layout
}

/// The commas that make a tuple of one item in Python, with or without parentheses around it.
fn lone_commas(tokens: &[Token<'_>]) -> Vec<usize> {
    // For the statement and each open bracket: whether its next comma could make such a tuple.
    let (mut could, mut found) = (vec![true], Vec::new());
    for (index, token) in tokens.iter().enumerate() {
        let is_bare = could.len() == 1;
        let starts_statement = is_bare && token.indent.is_some();
        could[0] |= starts_statement || is_bare && matches!(token.text, "=" | "in");
        let before = tokens[..index].last().filter(|_| !starts_statement);
        let follows_value = before.is_some_and(|it| {
            let ends_value = |it: char| it.is_alphanumeric() || "_)]".contains(it);
            it.text.ends_with(ends_value) && !KEYWORDS.contains(&it.text)
        });
        match token.text {
            "(" => could.push(
                !follows_value && before.is_none_or(|it| !matches!(it.text, "import" | "with")),
            ),
            "[" => could.push(follows_value),
            "{" => could.push(false),
            ")" | "]" | "}" if !is_bare => _ = could.pop(),
            "," => {
                let ends = tokens.get(index + 1).is_none_or(|next| {
                    is_closer(next)
                        || is_bare && (next.indent.is_some() || matches!(next.text, "=" | "in"))
                });
                let is_first = could.last_mut().is_some_and(std::mem::take);
                found.extend((is_first && ends).then_some(index));
            }
            _ => {}
        }
    }
    found
}

/// Quotes, their escapes and the indentation of a continued line do not count. Nor does white space
/// where formatters lay it out: in a docstring, a tagged template and a template's `${…}`.
fn hash_string(hasher: &mut Xxh3Default, string: &str, is_tagged: bool) {
    let is_template = string.starts_with('`');
    let is_laid_out =
        is_template && is_tagged || ["\"\"\"", "'''"].iter().any(|it| string.starts_with(it));
    let (mut braces, mut previous) = (0_usize, ' ');
    let mut is_left_out = |it: char| {
        match it {
            '{' if is_template && (braces > 0 || previous == '$') => braces += 1,
            '}' => braces = braces.saturating_sub(1),
            _ => {}
        }
        previous = it;
        "\"'`".contains(it)
            || (is_laid_out || braces > 0) && (it.is_whitespace() || "(),".contains(it))
    };
    let unescaped = string.replace("\\'", "").replace("\\\"", "");
    for (index, line) in unescaped.split("\\\n").enumerate() {
        let line = if index == 0 { line } else { line.trim_start() };
        line.split(&mut is_left_out).for_each(|part| hasher.update(part.as_bytes()));
    }
}

fn hash_words(hasher: &mut Xxh3Default, text: &str) {
    for word in text.split(|character: char| !character.is_alphanumeric()) {
        hasher.update(word.as_bytes());
    }
}
