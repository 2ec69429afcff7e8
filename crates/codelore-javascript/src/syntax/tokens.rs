//! A tokenizer that never fails, for text that the parser cannot or must not be given.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TokenKind {
    Word,
    /// A string, or a template with nothing computed in it.
    String,
    /// One punctuation mark.
    Mark,
    /// A regular expression, or the text between the holes of a template.
    Other,
}

#[derive(Clone, Copy)]
pub(crate) struct Token<'a> {
    pub(crate) kind: TokenKind,
    pub(crate) text: &'a str,
    pub(crate) start: usize,
}

impl<'a> Token<'a> {
    pub(crate) fn end(self) -> usize {
        self.start + self.text.len()
    }

    /// What stands between the quotes of a string.
    pub(crate) fn string(self) -> Option<&'a str> {
        (self.kind == TokenKind::String).then(|| &self.text[1..self.text.len() - 1])
    }
}

pub(crate) struct Tokens<'a> {
    text: &'a str,
    offset: usize,
    /// For each open brace, whether it is the hole of a template.
    braces: Vec<bool>,
    is_in_template: bool,
    previous: Option<Token<'a>>,
    /// A search for the end of a literal has failed up to here, and is not repeated.
    searched_to: usize,
}

impl<'a> Tokens<'a> {
    pub(crate) fn new(text: &'a str) -> Tokens<'a> {
        let braces = Vec::new();
        Tokens { text, offset: 0, braces, is_in_template: false, previous: None, searched_to: 0 }
    }

    fn skip_trivia(&mut self) {
        let bytes = self.text.as_bytes();
        loop {
            let rest = &bytes[self.offset..];
            self.offset += match rest {
                [b' ' | b'\t' | b'\n', ..] => 1,
                [b'/', b'/', ..] => memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
                [b'/', b'*', body @ ..] => {
                    let mut slashes = memchr::memchr_iter(b'/', body);
                    let last = slashes.find(|&slash| body[..slash].ends_with(b"*"));
                    last.map_or(rest.len(), |slash| slash + 3)
                }
                _ => return,
            };
        }
    }

    /// The end of the string or regular expression that starts here, if its line has one.
    fn literal_end(&mut self) -> Option<usize> {
        if self.offset < self.searched_to {
            return None;
        }
        let bytes = self.text.as_bytes();
        let quote = bytes[self.offset];
        let (mut end, mut is_in_class) = (self.offset + 1, false);
        while let Some(&byte) = bytes.get(end).filter(|&&byte| byte != b'\n') {
            match byte {
                b'\\' => end += 1,
                b'[' | b']' if quote == b'/' => is_in_class = byte == b'[',
                _ if byte == quote && !is_in_class => return Some(end + 1),
                _ => {}
            }
            end += 1;
        }
        self.searched_to = end;
        None
    }

    /// Reads the text of a template up to its end, or up to the brace of its next hole.
    fn template_text(&mut self, mut end: usize) -> usize {
        let bytes = self.text.as_bytes();
        while end < bytes.len() {
            match bytes[end..] {
                [b'`', ..] => return end + 1,
                [b'$', b'{', ..] => {
                    self.is_in_template = true;
                    return end + 1;
                }
                [b'\\', ..] => end += 2,
                _ => end += 1,
            }
        }
        bytes.len()
    }

    fn expects_operand(&self) -> bool {
        self.previous.is_none_or(|token| match token.kind {
            TokenKind::Word => matches!(token.text, "return" | "case" | "typeof"),
            TokenKind::Mark => !matches!(token.text, ")" | "]" | "}" | "<"),
            TokenKind::String | TokenKind::Other => false,
        })
    }

    fn read(&mut self) -> Option<(TokenKind, usize)> {
        let after_template = std::mem::take(&mut self.is_in_template);
        if after_template && self.previous.is_some_and(|token| token.kind == TokenKind::Mark) {
            return Some((TokenKind::Other, self.template_text(self.offset)));
        }
        self.skip_trivia();
        let (bytes, start) = (self.text.as_bytes(), self.offset);
        let mark = (TokenKind::Mark, start + 1);
        Some(match *bytes.get(start)? {
            b'"' | b'\'' => self.literal_end().map_or(mark, |end| (TokenKind::String, end)),
            b'/' if self.expects_operand() => {
                self.literal_end().map_or(mark, |end| (TokenKind::Other, end))
            }
            b'`' => {
                let end = self.template_text(start + 1);
                let is_closed = end > start + 1 && bytes[end - 1] == b'`';
                (if is_closed { TokenKind::String } else { TokenKind::Other }, end)
            }
            b'{' => {
                self.braces.push(after_template);
                mark
            }
            b'}' => {
                self.is_in_template = self.braces.pop() == Some(true);
                mark
            }
            byte if is_word_byte(byte) => {
                let length = bytes[start..].iter().take_while(|&&byte| is_word_byte(byte)).count();
                (TokenKind::Word, start + length)
            }
            _ => mark,
        })
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let (kind, end) = self.read()?;
        let start = std::mem::replace(&mut self.offset, end);
        self.previous = Some(Token { kind, text: &self.text[start..end], start });
        self.previous
    }
}

pub(crate) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}
