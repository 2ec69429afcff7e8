//! A rough tokenizer for any language, which needs no parse.
//!
//! Version 1 hashes rest on it, so the tokens that it gives must not change.

/// The little that must be known of a language to tell its code from its comments and strings.
pub struct Syntax {
    /// `#`, or `//` along with `/* */`.
    pub line_comment: &'static str,
    /// The characters that open a string of any length.
    pub quotes: &'static [u8],
    /// The length of the string without escapes that starts the code, if one does.
    pub raw_string: fn(code: &str) -> Option<usize>,
    pub has_significant_indentation: bool,
    /// The words to highlight, with spaces between them. No hash depends on them.
    pub keywords: &'static str,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub is_string: bool,
    /// The white space before it on its line, if it is the first there.
    pub indent: Option<usize>,
    pub follows_space: bool,
}

impl Syntax {
    /// The code on one line, without comments or the commas that end a wrapped list.
    pub fn one_line(&self, code: &str) -> String {
        let tokens: Vec<Token<'_>> = self.tokens(code).collect();
        let mut line = String::new();
        for (index, token) in tokens.iter().enumerate() {
            let next = tokens.get(index + 1);
            let ends_list = next.is_none_or(|next| is_closer(next) && next.indent.is_some());
            if token.text == "," && ends_list || matches!(token.text, ";" | ":") && next.is_none() {
                continue;
            }
            let is_wrapped = token.indent.is_some();
            let hugs = line.ends_with(['(', '[', '<']) || matches!(token.text, ")" | "]" | ">");
            if token.follows_space && !line.is_empty() && !(is_wrapped && hugs) {
                line.push(' ');
            }
            line.extend(token.text.chars().map(|it| if it.is_control() { ' ' } else { it }));
        }
        line
    }

    pub fn tokens<'a>(&self, code: &'a str) -> impl Iterator<Item = Token<'a>> {
        let mut rest = code;
        let (mut indent, mut follows_space) = (None, false);
        std::iter::from_fn(move || {
            loop {
                let first = rest.chars().next()?;
                let is_word = |character: char| character.is_alphanumeric() || character == '_';
                let comment = self.comment_length(rest);
                let string = self.string_length(rest);
                let length = comment.or(string).unwrap_or_else(|| match is_word(first) {
                    true => rest.find(|character| !is_word(character)).unwrap_or(rest.len()),
                    false => first.len_utf8(),
                });
                let is_continuation = rest.starts_with("\\\n");
                let text;
                (text, rest) = rest.split_at(if is_continuation { 2 } else { length });
                if first == '\n' {
                    indent = Some(0);
                } else if first.is_whitespace() {
                    indent = indent.map(|width| width + 1);
                } else if comment.is_none() && !is_continuation {
                    let (indent, follows_space) =
                        (indent.take(), std::mem::take(&mut follows_space));
                    return Some(Token {
                        text,
                        is_string: string.is_some(),
                        indent,
                        follows_space,
                    });
                }
                follows_space = true;
            }
        })
    }

    pub fn comment_length(&self, code: &str) -> Option<usize> {
        if code.starts_with(self.line_comment) {
            Some(code.find('\n').unwrap_or(code.len()))
        } else if self.line_comment == "//" && code.starts_with("/*") {
            Some(code[2..].find("*/").map_or(code.len(), |end| end + 4))
        } else {
            None
        }
    }

    pub fn string_length(&self, code: &str) -> Option<usize> {
        let bytes = code.as_bytes();
        if let Some(length) = (self.raw_string)(code) {
            return Some(length);
        } else if !self.quotes.contains(&bytes[0]) {
            // A character literal may hold a quote, where `'` otherwise starts a lifetime.
            let literals = ["'\"'", "'\\\"'"];
            return literals.into_iter().find(|it| code.starts_with(it)).map(str::len);
        }
        let is_triple = bytes.starts_with(&[bytes[0]; 3]);
        let quote = &bytes[..if is_triple { 3 } else { 1 }];
        let mut end = quote.len();
        while end < bytes.len() && !bytes[end..].starts_with(quote) {
            // An apostrophe in markup or in a regular expression must not swallow the file.
            if bytes[end] == b'\n' && quote == b"'" {
                return Some(end);
            }
            end += if bytes[end] == b'\\' { 2 } else { 1 };
        }
        Some((end + quote.len()).min(bytes.len()))
    }
}

pub fn is_closer(token: &Token<'_>) -> bool {
    matches!(token.text, ")" | "]" | "}" | ">")
}
