//! Text to tokens, with semicolons inserted and brackets paired.

use codelore_facts::Span;
use logos::{Lexer, Logos};

/// Text of any length is taken by a callback or by a loop in one state, as the generated code
/// would otherwise make a call for each character.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(utf8 = false, extras = Memory)]
#[logos(skip br"[ \t\r]+")]
pub(super) enum TokenKind {
    #[regex(br"[a-zA-Z_\x80-\xff][a-zA-Z0-9_\x80-\xff]*")]
    Identifier,
    #[regex(br"\.?[0-9]", number)]
    Number,
    #[token("\"", |lexer| quoted(lexer, b'"'))]
    #[token("'", |lexer| quoted(lexer, b'\''))]
    #[token("`", raw_string)]
    Quoted,
    #[token("//", rest_of_line)]
    #[token("/*", block_comment)]
    Comment,
    #[token("\n")]
    Newline,
    #[token("<<<<<<<", rest_of_line)]
    #[token("|||||||", rest_of_line)]
    #[token("=======", rest_of_line)]
    #[token(">>>>>>>", rest_of_line)]
    ConflictMarker,

    #[token("break")]
    #[token("continue")]
    #[token("goto")]
    #[token("fallthrough")]
    Jump,
    #[token("case")]
    Case,
    #[token("chan")]
    Chan,
    #[token("const")]
    Const,
    #[token("default")]
    Default,
    #[token("defer")]
    #[token("go")]
    GoOrDefer,
    #[token("else")]
    Else,
    #[token("for")]
    For,
    #[token("func")]
    Func,
    #[token("if")]
    If,
    #[token("import")]
    Import,
    #[token("interface")]
    Interface,
    #[token("map")]
    Map,
    #[token("package")]
    Package,
    #[token("range")]
    Range,
    #[token("return")]
    Return,
    #[token("select")]
    #[token("switch")]
    SwitchOrSelect,
    #[token("struct")]
    Struct,
    #[token("type")]
    Type,
    #[token("var")]
    Var,

    #[token("(")]
    OpenParenthesis,
    #[token(")")]
    CloseParenthesis,
    #[token("[")]
    OpenBracket,
    #[token("]")]
    CloseBracket,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token(",")]
    Comma,
    #[token(";")]
    Semicolon,
    #[token(":")]
    Colon,
    #[token(".")]
    Dot,
    #[token("...")]
    Ellipsis,
    #[token("=")]
    Assign,
    #[token(":=")]
    Define,
    #[regex(br"([-+*/%&|^]|<<|>>|&\^)=")]
    Update,
    #[token("++")]
    #[token("--")]
    Step,
    #[token("<-")]
    Arrow,
    #[token("*")]
    Star,
    #[token("|")]
    Bar,
    #[token("~")]
    Tilde,
    #[token("!")]
    Not,
    /// An operator that can stand before one operand or between two.
    #[regex(br"[-+^&]")]
    Sign,
    #[regex(br"[/%]|&\^")]
    Arithmetic,
    #[regex(br"<<|>>")]
    Shift,
    /// An operator whose result is true or false.
    #[regex(br"[=!<>]=|[<>]|&&|\|\|")]
    Test,

    /// The end of the file or, where brackets do not pair up, of a declaration.
    End,
}

#[derive(Default)]
pub(super) struct Memory {
    /// Once one comment has no end, no later one has, and none need be searched for.
    has_open_comment: bool,
}

impl TokenKind {
    pub(super) fn closer(self) -> Option<TokenKind> {
        match self {
            TokenKind::OpenParenthesis => Some(TokenKind::CloseParenthesis),
            TokenKind::OpenBracket => Some(TokenKind::CloseBracket),
            TokenKind::OpenBrace => Some(TokenKind::CloseBrace),
            _ => None,
        }
    }

    pub(super) fn is_closer(self) -> bool {
        use TokenKind::{CloseBrace, CloseBracket, CloseParenthesis};
        matches!(self, CloseParenthesis | CloseBracket | CloseBrace)
    }

    pub(super) fn starts_type(self) -> bool {
        use TokenKind::*;
        matches!(self, Identifier | Star | OpenBracket | OpenParenthesis | Arrow)
            || matches!(self, Func | Map | Chan | Struct | Interface)
    }

    fn may_end_statement(self) -> bool {
        use TokenKind::{Identifier, Jump, Number, Quoted, Return, Step};
        matches!(self, Identifier | Number | Quoted | Jump | Return | Step) || self.is_closer()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Token {
    pub(super) kind: TokenKind,
    /// An inserted semicolon is empty, and sits at the end of the token before it.
    pub(super) span: Span,
    /// For an opening bracket, the position of the token that ends what it holds.
    pub(super) partner: u32,
}

impl Token {
    fn new(kind: TokenKind, start: u32, end: u32) -> Token {
        Token { kind, span: Span { start, end }, partner: 0 }
    }

    /// Whether it is a declaration's keyword in the first column, where `gofmt` puts only those
    /// of the top level.
    pub(super) fn starts_top_level(self, source: &str) -> bool {
        use TokenKind::{Const, Func, Import, Type, Var};
        matches!(self.kind, Func | Type | Var | Const | Import)
            && source.as_bytes()[..self.span.start as usize].last().is_none_or(|&it| it == b'\n')
    }
}

/// The tokens, which end with [`TokenKind::End`], and the comments.
pub(super) fn tokenize(source: &str, mut report: impl FnMut(u32, &str)) -> (Vec<Token>, Vec<Span>) {
    let mut tokens: Vec<Token> = Vec::with_capacity(source.len() / 4);
    let mut comments = Vec::new();
    let mut lexer = TokenKind::lexer(source.as_bytes());
    while let Some(kind) = lexer.next() {
        let (start, end) = (lexer.span().start as u32, lexer.span().end as u32);
        match kind {
            Ok(TokenKind::Newline) => end_line(&mut tokens),
            Ok(TokenKind::Comment) => {
                comments.push(Span { start, end });
                if lexer.slice().starts_with(b"/*") && lexer.slice().contains(&b'\n') {
                    end_line(&mut tokens);
                }
            }
            Ok(TokenKind::ConflictMarker) => report(start, "merge conflict marker"),
            Ok(kind) => tokens.push(Token::new(kind, start, end)),
            Err(()) => match lexer.slice() {
                [b'"' | b'\'' | b'`', ..] => {
                    report(start, "this string is never closed");
                    tokens.push(Token::new(TokenKind::Quoted, start, end));
                }
                [b'/', ..] => report(start, "this comment is never closed"),
                _ => report(start, "unexpected character"),
            },
        }
    }
    end_line(&mut tokens);
    tokens.push(Token::new(TokenKind::End, source.len() as u32, source.len() as u32));
    if !pair_brackets(&mut tokens) {
        tokens = with_declarations_apart(&tokens, source);
        pair_brackets(&mut tokens);
    }
    (tokens, comments)
}

fn end_line(tokens: &mut Vec<Token>) {
    if let Some(&Token { span, .. }) = tokens.last().filter(|it| it.kind.may_end_statement()) {
        tokens.push(Token::new(TokenKind::Semicolon, span.end, span.end));
    }
}

/// Gives each opening bracket its partner, and tells whether all pair up.
fn pair_brackets(tokens: &mut [Token]) -> bool {
    let mut open: Vec<usize> = Vec::new();
    let mut is_balanced = true;
    for position in 0..tokens.len() {
        let kind = tokens[position].kind;
        if kind.closer().is_some() {
            open.push(position);
        } else if kind.is_closer() || kind == TokenKind::End {
            // A brace also ends the parentheses that were left open inside its block.
            let ends_others = matches!(kind, TokenKind::CloseBrace | TokenKind::End);
            let mut is_paired = false;
            while !is_paired && let Some(&opener) = open.last() {
                is_paired = tokens[opener].kind.closer() == Some(kind);
                is_balanced &= is_paired;
                if !is_paired && !ends_others {
                    break;
                }
                tokens[opener].partner = position as u32;
                open.pop();
            }
            is_balanced &= is_paired || kind == TokenKind::End;
        }
    }
    is_balanced
}

/// Keeps a bracket that is left open from swallowing the declarations after it.
fn with_declarations_apart(tokens: &[Token], source: &str) -> Vec<Token> {
    let mut apart = Vec::with_capacity(tokens.len());
    for &token in tokens {
        if token.starts_top_level(source) {
            apart.push(Token::new(TokenKind::End, token.span.start, token.span.start));
        }
        apart.push(token);
    }
    apart
}

fn number(lexer: &mut Lexer<'_, TokenKind>) {
    let rest = lexer.remainder();
    let exponent = if matches!(rest.first(), Some(b'x' | b'X')) { b'p' } else { b'e' };
    let mut previous = 0_u8;
    let continues = |&&byte: &&u8| {
        let is_sign = matches!(byte, b'+' | b'-') && previous.to_ascii_lowercase() == exponent;
        previous = byte;
        is_sign || byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.')
    };
    lexer.bump(rest.iter().take_while(continues).count());
}

/// Takes a string or a rune. One that is not closed ends with its line.
fn quoted(lexer: &mut Lexer<'_, TokenKind>, quote: u8) -> bool {
    while let Some(found) = memchr::memchr3(quote, b'\\', b'\n', lexer.remainder()) {
        match lexer.remainder()[found..] {
            [b'\n', ..] | [b'\\', b'\n', ..] | [b'\\'] => break,
            [b'\\', ..] => lexer.bump(found + 2),
            _ => {
                lexer.bump(found + 1);
                return true;
            }
        }
    }
    rest_of_line(lexer);
    false
}

fn raw_string(lexer: &mut Lexer<'_, TokenKind>) -> bool {
    let length = memchr::memchr(b'`', lexer.remainder()).map(|found| found + 1);
    take_or_end_line(lexer, length)
}

fn block_comment(lexer: &mut Lexer<'_, TokenKind>) -> bool {
    let rest = if lexer.extras.has_open_comment { &[] } else { lexer.remainder() };
    let length = memchr::memmem::find(rest, b"*/").map(|found| found + 2);
    lexer.extras.has_open_comment = length.is_none();
    take_or_end_line(lexer, length)
}

fn take_or_end_line(lexer: &mut Lexer<'_, TokenKind>, length: Option<usize>) -> bool {
    match length {
        Some(length) => lexer.bump(length),
        None => rest_of_line(lexer),
    }
    length.is_some()
}

fn rest_of_line(lexer: &mut Lexer<'_, TokenKind>) {
    let rest = lexer.remainder();
    lexer.bump(memchr::memchr(b'\n', rest).unwrap_or(rest.len()));
}
