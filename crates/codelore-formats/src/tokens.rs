//! The tokens that the readers of schemas share, and a cursor over them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A keyword, a name or a number.
    Word,
    /// A name in quotes, which is never a keyword.
    Name,
    Text,
    Symbol,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub(crate) kind: Kind,
    /// Without its quotes.
    pub(crate) text: &'a str,
    pub(crate) line: u32,
}

impl Token<'_> {
    /// Whether it is this keyword, in any case, or this symbol.
    pub(crate) fn is(&self, text: &str) -> bool {
        matches!(self.kind, Kind::Word | Kind::Symbol) && self.text.eq_ignore_ascii_case(text)
    }

    /// `words` are separated by spaces.
    pub(crate) fn is_among(&self, words: &str) -> bool {
        words.split(' ').any(|word| self.is(word))
    }

    /// By how much it changes the depth of brackets.
    pub(crate) fn nesting(&self) -> isize {
        match (self.kind, self.text) {
            (Kind::Symbol, "(" | "[" | "{") => 1,
            (Kind::Symbol, ")" | "]" | "}") => -1,
            _ => 0,
        }
    }
}

/// The tokens of a language with the comments and strings of C. A string ends with its line.
pub(crate) fn of_braced_language(text: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut rest, mut line) = (Vec::new(), text, 1);
    while let Some(first) = rest.chars().next() {
        let until = |end: &str| rest[2..].find(end).map(|at| at + 2);
        let mut push = |kind, text| tokens.push(Token { kind, text, line });
        let length = match first {
            '/' if rest.starts_with("//") => until("\n").unwrap_or(rest.len()),
            '/' if rest.starts_with("/*") => until("*/").map_or(rest.len(), |at| at + 2),
            '"' | '\'' => {
                let mut is_escaped = false;
                let end = rest[1..].find(|letter| {
                    let is_end = letter == '\n' || letter == first && !is_escaped;
                    is_escaped = letter == '\\' && !is_escaped;
                    is_end
                });
                push(Kind::Text, &rest[1..end.map_or(rest.len(), |at| at + 1)]);
                end.map_or(rest.len(), |at| at + 2)
            }
            _ if is_in_word(first) => {
                let length = rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len());
                push(Kind::Word, &rest[..length]);
                length
            }
            _ if first.is_whitespace() || first == '\u{feff}' => first.len_utf8(),
            _ => {
                push(Kind::Symbol, &rest[..first.len_utf8()]);
                first.len_utf8()
            }
        };
        line += line_ends(&rest[..length]);
        rest = &rest[length..];
    }
    tokens
}

/// Outside of ASCII, any letter or mark may be part of a name.
pub(crate) fn is_in_word(letter: char) -> bool {
    match letter.is_ascii() {
        true => letter.is_ascii_alphanumeric() || letter == '_',
        false => !letter.is_whitespace() && letter != '\u{feff}',
    }
}

pub(crate) fn line_ends(text: &str) -> u32 {
    text.bytes().filter(|&byte| byte == b'\n').count() as u32
}

/// The tokens that are still to be read.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'t, 'a>(pub(crate) &'t [Token<'a>]);

impl<'t, 'a> Cursor<'t, 'a> {
    pub(crate) fn peek(&self) -> Option<Token<'a>> {
        self.0.first().copied()
    }

    pub(crate) fn bump(&mut self) -> Option<Token<'a>> {
        self.0.split_off_first().copied()
    }

    /// Whether these words, separated by spaces, come next.
    pub(crate) fn is_at(&self, phrase: &str) -> bool {
        { *self }.eat(phrase)
    }

    pub(crate) fn eat(&mut self, phrase: &str) -> bool {
        let mut after = *self;
        let is_there = phrase.split(' ').all(|word| after.bump().is_some_and(|next| next.is(word)));
        if is_there {
            *self = after;
        }
        is_there
    }

    pub(crate) fn take(&mut self, kind: Kind) -> Option<&'a str> {
        self.peek().filter(|token| token.kind == kind)?;
        self.bump().map(|token| token.text)
    }

    /// What stands between the bracket `open` and its partner, which it passes.
    pub(crate) fn group(&mut self, open: &str) -> Option<Cursor<'t, 'a>> {
        self.peek().filter(|token| token.is(open))?;
        let mut depth = 0;
        let end = self.0.iter().position(|token| {
            depth += token.nesting();
            depth == 0
        });
        let inside = end.map(|end| Cursor(&self.0[1..end]));
        self.0 = &self.0[end.map_or(self.0.len(), |end| end + 1)..];
        inside
    }

    /// Passes one token, or a whole group in brackets.
    pub(crate) fn skip(&mut self) {
        match self.peek() {
            Some(token) if token.nesting() > 0 => _ = self.group(token.text),
            _ => _ = self.bump(),
        }
    }

    /// What follows `phrase`, where it first stands outside of brackets.
    pub(crate) fn after(mut self, phrase: &str) -> Option<Cursor<'t, 'a>> {
        while !self.eat(phrase) {
            self.peek()?;
            self.skip();
        }
        Some(self)
    }

    /// The parts between those commas that are outside of brackets.
    pub(crate) fn items(self) -> impl Iterator<Item = Cursor<'t, 'a>> {
        let mut depth = 0;
        let parts = self.0.split(move |token| {
            depth += token.nesting();
            depth == 0 && token.is(",")
        });
        parts.filter(|part| !part.is_empty()).map(Cursor)
    }
}
