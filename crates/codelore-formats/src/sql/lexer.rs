//! From the text of a script to its statements, without those that undo a migration.

use super::HOLE;
use crate::Problem;
use crate::tokens::{Cursor, Kind, Token, is_in_word, line_ends};

/// The comments, in lower case and without spaces, by which the tools for migrations start the part
/// that undoes one, and the part that applies it.
const DOWN: &str = "+goosedown migrate:down +migratedown !downs down downmigration //@undo \
    createabove/dropbelow";
const UP: &str = "+gooseup migrate:up +migrateup !ups up upmigration";

pub(super) struct Lexer<'a> {
    text: &'a str,
    at: usize,
    line: u32,
    /// What ends a statement, which MySQL's client lets a script change.
    delimiter: &'a str,
    /// MySQL's strings have them. Its names in backticks give it away before any data comes.
    has_escapes: bool,
    is_down: bool,
    /// The first token of the next statement, where no delimiter stood before it.
    held: Option<Token<'a>>,
    pub(super) problems: Vec<Problem>,
}

impl<'a> Lexer<'a> {
    pub(super) fn new(text: &'a str, line: u32) -> Lexer<'a> {
        let (has_escapes, is_down, problems) = (false, false, Vec::new());
        Lexer { text, at: 0, line, delimiter: ";", has_escapes, is_down, held: None, problems }
    }

    /// The tokens of the next statement. Of a long list of rows, only the start is kept.
    pub(super) fn statement(&mut self) -> Option<Vec<Token<'a>>> {
        const LONGEST_INSERT: usize = 4096;
        let mut tokens: Vec<Token> = Vec::new();
        while let Some(token) = self.held.take().or_else(|| self.token()) {
            if token.kind == Kind::Symbol && token.text == self.delimiter {
                if Cursor(&tokens).is_at("copy") && Cursor(&tokens).after("from stdin").is_some() {
                    self.pass(self.length_through("\n\\.").unwrap_or(self.rest().len()));
                }
                return Some(tokens);
            } else if tokens.is_empty() && token.is("delimiter") {
                self.delimiter = self.pass_line().split_whitespace().next().unwrap_or(";");
            } else if token.kind == Kind::Word && self.starts_another(&tokens, token) {
                self.held = Some(token);
                return Some(tokens);
            } else if tokens.len() < LONGEST_INSERT || !tokens[0].is("insert") {
                tokens.push(token);
            }
        }
        (!tokens.is_empty()).then_some(tokens)
    }

    /// Some tools need no delimiters, and a change may stand inside a condition.
    fn starts_another(&self, before: &[Token], word: Token) -> bool {
        let Some(last) = before.last() else { return false };
        let next = || self.rest().trim_start().split(|letter| !is_in_word(letter)).next();
        let is_change = word.is("create")
            || (word.is("alter") || word.is("drop"))
                && next().is_some_and(|next| next.eq_ignore_ascii_case("table"));
        // Whatever stands in the body of a routine does not run now.
        let is_inside = || {
            let mut head = before.iter().take(12).take_while(|word| !word.is("table"));
            before[0].is_among("create alter")
                && head.any(|word| word.is_among("procedure trigger function publication"))
        };
        is_change && (last.line < word.line || last.is_among("begin then else )")) && !is_inside()
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn pass(&mut self, length: usize) -> &'a str {
        let passed = &self.rest()[..length];
        self.at += length;
        self.line += line_ends(passed);
        passed
    }

    fn pass_line(&mut self) -> &'a str {
        self.pass(self.rest().find('\n').unwrap_or(self.rest().len()))
    }

    fn length_through(&self, end: &str) -> Option<usize> {
        self.rest().find(end).map(|at| at + end.len())
    }

    fn token(&mut self) -> Option<Token<'a>> {
        loop {
            let is_blank = |letter: char| letter.is_whitespace() || letter == '\u{feff}';
            let is_first = self.at == 0;
            let blank =
                self.pass(self.rest().len() - self.rest().trim_start_matches(is_blank).len());
            let (rest, line) = (self.rest(), self.line);
            let first = rest.chars().next()?;
            // MySQL's comments start with `#`, and the commands of PostgreSQL's client with `\`.
            let is_aside = matches!(first, '#' | '\\')
                && (is_first || blank.contains('\n') || self.has_escapes && !blank.is_empty());
            if is_aside || rest.starts_with("--") {
                self.pass_comment();
            } else if rest.starts_with("/*") {
                self.has_escapes |= rest.starts_with("/*!");
                self.pass_or_complain(self.length_through("*/"), "a comment");
            } else if let Some((kind, text)) = self.piece(first)
                && !self.is_down
            {
                return Some(Token { kind, text, line });
            }
        }
    }

    fn pass_comment(&mut self) {
        let words =
            self.pass_line().split(|letter: char| letter.is_whitespace() || "-#".contains(letter));
        let is_no_option =
            |word: &&str| *word != "notransaction" && !word.starts_with("transaction:");
        let mark = words.filter(is_no_option).collect::<String>().to_lowercase();
        let is_among = |marks: &str| marks.split(' ').any(|known| known == mark);
        self.is_down = is_among(DOWN) || self.is_down && !is_among(UP);
    }

    fn piece(&mut self, first: char) -> Option<(Kind, &'a str)> {
        let (rest, before) = (self.rest(), &self.text[..self.at]);
        match first {
            _ if rest.starts_with(self.delimiter) => {
                Some((Kind::Symbol, self.pass(self.delimiter.len())))
            }
            '\'' => {
                let has_prefix = before
                    .strip_suffix(['E', 'e'])
                    .is_some_and(|start| !start.ends_with(is_in_word));
                self.quoted(Kind::Text, b'\'', self.has_escapes || has_prefix)
            }
            '"' => self.quoted(Kind::Name, b'"', self.has_escapes),
            '`' => {
                self.has_escapes = true;
                self.quoted(Kind::Name, b'`', false)
            }
            '[' if let Some(length) = bracketed_name(before, rest) => {
                Some((Kind::Name, &self.pass(length)[1..length - 1]))
            }
            '$' if let Some(tag) = dollar_tag(rest) => {
                let length = rest[tag.len()..].find(tag).map(|at| at + 2 * tag.len());
                let all = self.pass_or_complain(length, "a string")?;
                Some((Kind::Text, &all[tag.len()..all.len() - tag.len()]))
            }
            _ => match word_length(rest) {
                0 => Some((Kind::Symbol, self.pass(first.len_utf8()))),
                length => {
                    let word = self.pass(length);
                    self.has_escapes |= word.eq_ignore_ascii_case("auto_increment");
                    Some((Kind::Word, word))
                }
            },
        }
    }

    fn quoted(&mut self, kind: Kind, quote: u8, has_escapes: bool) -> Option<(Kind, &'a str)> {
        let (bytes, mut at) = (self.rest().as_bytes(), 1);
        let length = loop {
            match bytes.get(at) {
                Some(b'\\') if has_escapes => at += 2,
                Some(&byte) if byte == quote && bytes.get(at + 1) == Some(&quote) => at += 2,
                Some(&byte) if byte == quote => break Some(at + 1),
                Some(_) => at += 1,
                None => break None,
            }
        };
        let all = self.pass_or_complain(length, "a quote")?;
        Some((kind, &all[1..all.len() - 1]))
    }

    /// What is never closed loses its own line, up to a delimiter. Each such search runs to the end
    /// of the text, so after a few the rest is given up.
    fn pass_or_complain(&mut self, length: Option<usize>, what: &str) -> Option<&'a str> {
        const MOST_PROBLEMS: usize = 20;
        if length.is_none() {
            self.problems.push(Problem::new(self.line, format!("{what} is not closed")));
            let end = self.rest().find(['\n', ';']).filter(|_| self.problems.len() < MOST_PROBLEMS);
            self.pass(end.unwrap_or(self.rest().len()));
        }
        length.map(|length| self.pass(length))
    }
}

/// The length of a name such as `[order line]`. After a word, the bracket is an array's.
fn bracketed_name(before: &str, text: &str) -> Option<usize> {
    let end = text[1..].find(|letter| !is_in_word(letter) && !" -".contains(letter))? + 1;
    let is_name = text[1..].starts_with(|first: char| first.is_alphabetic() || first == '_');
    (is_name && text[end..].starts_with(']') && !before.ends_with(is_in_word)).then_some(end + 1)
}

/// `$$` or `$body$`, which open and close a string in PostgreSQL.
fn dollar_tag(text: &str) -> Option<&str> {
    let end = text[1..].find(|letter| !is_in_word(letter))? + 1;
    (text[end..].starts_with('$') && !text[1..].starts_with(char::is_numeric))
        .then(|| &text[..=end])
}

/// A word goes on over the parts that are filled in: `{?}`, `${prefix}`, `{{ prefix }}` and `%s`.
fn word_length(text: &str) -> usize {
    const PARTS: [(&str, &str); 4] = [(HOLE, ""), ("${", "}"), ("{{", "}}"), ("%s", "")];
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(is_in_word);
        let after = PARTS.iter().find_map(|(open, close)| {
            let inside = rest.strip_prefix(open)?;
            let near = &inside[..inside.floor_char_boundary(80)];
            Some(&inside[near.find(close)? + close.len()..])
        });
        match after {
            Some(after) => rest = after,
            None => return text.len() - rest.len(),
        }
    }
}
