//! Decides what comes next without reading it. Each `after_` function takes the position where a
//! construct starts and gives the one that follows it.

use codelore_facts::Kind;

use super::Parser;
use crate::lexer::Token;

/// Without a limit, each `<` of `a < b < c < …` would look at all the others.
const MOST_TYPE_NESTING: u32 = 48;

impl Parser<'_, '_> {
    pub(super) fn after_group(&self, opener: usize) -> usize {
        opener.max(self.lexeme(opener).partner as usize) + 1
    }

    fn is_annotation(&self, at: usize) -> bool {
        self.token(at) == Token::At && self.token(at + 1) == Token::Name
    }

    pub(super) fn at_annotation(&self) -> bool {
        self.is_annotation(self.position)
    }

    pub(super) fn after_annotations(&self, mut at: usize) -> usize {
        while self.is_annotation(at) {
            at += 2;
            while self.token(at) == Token::Dot && self.token(at + 1) == Token::Name {
                at += 2;
            }
            if self.token(at) == Token::OpenParenthesis {
                at = self.after_group(at);
            }
        }
        at
    }

    /// How many tokens the modifier here has, if there is one.
    pub(super) fn modifier_length(&self, at: usize) -> Option<usize> {
        use Token::{Default, Final, Modifier, Private, Protected, Public, Static, Synchronized};
        let next = self.token(at + 1);
        match self.token(at) {
            Public | Protected | Private | Static | Final | Modifier => Some(1),
            Synchronized if next != Token::OpenParenthesis => Some(1),
            Default if !matches!(next, Token::Colon | Token::Arrow) => Some(1),
            Token::Name => match next {
                Public | Protected | Private | Static | Modifier => Some(1),
                Token::Class | Token::Interface | Token::At => Some(1),
                _ => None,
            }
            .filter(|_| self.text(at) == "sealed")
            .or_else(|| self.is_non_sealed(at).then_some(3)),
            _ => None,
        }
    }

    fn is_non_sealed(&self, at: usize) -> bool {
        self.token(at + 1) == Token::Sign && self.text(at) == "non" && self.text(at + 2) == "sealed"
    }

    pub(super) fn after_modifiers(&self, mut at: usize) -> usize {
        loop {
            at = self.after_annotations(at);
            match self.modifier_length(at) {
                Some(length) => at += length,
                None => return at,
            }
        }
    }

    /// None if the `<` here opens no list of type arguments or parameters.
    pub(super) fn after_angles(&self, mut at: usize) -> Option<usize> {
        let mut depth = 0;
        loop {
            at = self.after_annotations(at);
            match self.token(at) {
                Token::Less if depth < MOST_TYPE_NESTING => depth += 1,
                Token::Greater if depth <= 1 => return Some(at + 1),
                Token::Greater => depth -= 1,
                Token::Name | Token::Primitive | Token::Dot | Token::Comma | Token::Question => {}
                Token::Extends | Token::Super | Token::Ampersand => {}
                Token::OpenBracket if self.token(at + 1) == Token::CloseBracket => at += 1,
                _ => return None,
            }
            at += 1;
        }
    }

    pub(super) fn after_type(&self, at: usize) -> Option<usize> {
        let mut at = self.after_annotations(at);
        if !matches!(self.token(at), Token::Name | Token::Primitive | Token::Void) {
            return None;
        }
        loop {
            at += 1;
            if self.token(at) == Token::Less {
                at = self.after_angles(at).unwrap_or(at);
            }
            match self.next_segment(at) {
                Some(segment) => at = segment,
                None => return Some(self.after_dimensions(at)),
            }
        }
    }

    /// The position of the name, if `.name` or `.@Annotated name` is here.
    pub(super) fn next_segment(&self, at: usize) -> Option<usize> {
        let name = (self.token(at) == Token::Dot).then(|| self.after_annotations(at + 1))?;
        (self.token(name) == Token::Name).then_some(name)
    }

    pub(super) fn after_dimensions(&self, mut at: usize) -> usize {
        loop {
            let bracket = self.after_annotations(at);
            if self.token(bracket) != Token::OpenBracket
                || self.token(bracket + 1) != Token::CloseBracket
            {
                return at;
            }
            at = bracket + 2;
        }
    }

    /// The kind of the type that is declared here, after its modifiers, and where its name is.
    pub(super) fn type_declaration_at(&self, at: usize) -> Option<(Kind, usize)> {
        let (kind, name) = match self.token(at) {
            Token::Class => (Kind::Class, at + 1),
            Token::Enum => (Kind::Enum, at + 1),
            Token::Interface => (Kind::Interface, at + 1),
            Token::At if self.token(at + 1) == Token::Interface => (Kind::Interface, at + 2),
            Token::Name
                if matches!(self.token(at + 2), Token::OpenParenthesis | Token::Less)
                    && self.text(at) == "record" =>
            {
                (Kind::Class, at + 1)
            }
            _ => return None,
        };
        (self.token(name) == Token::Name).then_some((kind, name))
    }

    /// The position of the name, if modifiers, a type and a name are next.
    pub(super) fn declared_name(&self) -> Option<usize> {
        let name = self.after_type(self.after_modifiers(self.position))?;
        (self.token(name) == Token::Name).then_some(name)
    }

    /// Whether what is next can only be a member of a class, and no statement.
    pub(super) fn at_member(&self) -> bool {
        let first = self.token(self.after_annotations(self.position));
        let is_method = |name| self.token(name + 1) == Token::OpenParenthesis;
        matches!(first, Token::Public | Token::Protected | Token::Private | Token::Static)
            || !self.at_word("yield")
                && !self.at_word("record")
                && self.declared_name().is_some_and(is_method)
    }

    pub(super) fn at_pattern(&self) -> bool {
        let after = self.after_type(self.after_modifiers(self.position));
        after.is_some_and(|after| matches!(self.token(after), Token::Name | Token::OpenParenthesis))
    }

    pub(super) fn at_lambda(&self) -> bool {
        matches!(self.current(), Token::Name | Token::OpenParenthesis)
            && self.token(self.after_group(self.position)) == Token::Arrow
    }

    /// `(a) - b` subtracts and `(int) - b` casts, so the token after the parentheses decides.
    pub(super) fn at_cast(&self) -> bool {
        let mut end = self.after_type(self.position + 1);
        while let Some(ampersand) = end.filter(|&end| self.token(end) == Token::Ampersand) {
            end = self.after_type(ampersand + 1);
        }
        let Some(end) = end.filter(|&end| self.token(end) == Token::CloseParenthesis) else {
            return false;
        };
        match self.token(end + 1) {
            Token::Name | Token::Number | Token::Text | Token::Character | Token::Truth => true,
            Token::Null | Token::This | Token::Super | Token::New | Token::Switch => true,
            Token::OpenParenthesis | Token::Not | Token::Tilde | Token::Void => true,
            Token::Primitive => true,
            _ => self.token(end - 1) == Token::Primitive,
        }
    }

    /// Whether the name that is next starts a type, as in `A.class`, `A.this` or `A<B>[]::new`.
    pub(super) fn at_type_in_expression(&self) -> bool {
        if !matches!(
            self.peek(1),
            Token::Dot | Token::Less | Token::OpenBracket | Token::DoubleColon
        ) {
            return false;
        }
        self.after_type(self.position).is_some_and(|end| match self.token(end) {
            Token::Dot => matches!(self.token(end + 1), Token::Class | Token::This),
            Token::DoubleColon => {
                self.token(end - 1) != Token::Name || self.token(end + 1) == Token::New
            }
            _ => false,
        })
    }

    /// `yield` is a keyword only where it starts a statement that cannot be read otherwise.
    pub(super) fn at_yield(&self) -> bool {
        self.at_word("yield")
            && match self.peek(1) {
                Token::Assign | Token::CompoundAssign | Token::Dot | Token::OpenBracket => false,
                Token::Increment => self.peek(2) != Token::Semicolon,
                Token::OpenParenthesis => self.peek(3) != Token::Semicolon,
                _ => true,
            }
    }

    /// The width of the white space before a token, if it is the first on its line.
    pub(super) fn indentation(&self, at: usize) -> Option<usize> {
        let before = &self.source[..self.lexeme(at).span.start as usize];
        let trimmed = before.trim_end_matches([' ', '\t']);
        (trimmed.is_empty() || trimmed.ends_with('\n')).then_some(before.len() - trimmed.len())
    }
}
