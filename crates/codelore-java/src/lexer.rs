//! Text to tokens, with each bracket's partner and the doc comments between them.

use codelore_facts::Span;
use logos::{Lexer, Logos};
use memchr::{memchr, memmem};

use super::primitives::Primitive;

/// Operators that parse alike share a token. `>` is always alone, as it may close type arguments.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(extras = Unclosed, skip r"[ \t\n\r\x0C\x1A]+")]
pub(super) enum Token {
    #[regex(r"[a-zA-Z_$][a-zA-Z0-9_$]*", rest_of_name)]
    #[regex(r"[^\x00-\x7F]|\\u", rest_of_name)]
    Name,
    #[regex(r"\.?[0-9]", rest_of_number)]
    Number,
    #[token("\"", |lexer| rest_of_quoted(lexer, b'"'))]
    #[token("\"\"\"", rest_of_text_block)]
    Text,
    #[token("'", |lexer| rest_of_quoted(lexer, b'\''))]
    Character,
    #[token("//", rest_of_line)]
    #[token("/*", rest_of_comment)]
    Comment,
    #[token("<<<<<<<", rest_of_line)]
    #[token("|||||||", rest_of_line)]
    #[token("=======", rest_of_line)]
    ConflictMarker,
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
    #[token(";")]
    Semicolon,
    #[token(",")]
    Comma,
    #[token(".")]
    Dot,
    #[token("...")]
    Ellipsis,
    #[token("@")]
    At,
    #[token(":")]
    Colon,
    #[token("::")]
    DoubleColon,
    #[token("?")]
    Question,
    #[token("->")]
    Arrow,
    #[token("<")]
    Less,
    #[token(">")]
    Greater,
    #[token("=")]
    Assign,
    #[regex(r"[-+*/%&|^]=|<<=")]
    CompoundAssign,
    #[regex(r"==|!=|<=|&&|\|\|")]
    Logical,
    #[regex(r"[/%^]|<<")]
    Arithmetic,
    #[regex(r"[-+]")]
    Sign,
    #[regex(r"\+\+|--")]
    Increment,
    #[token("*")]
    Star,
    #[token("&")]
    Ampersand,
    #[token("|")]
    Bar,
    #[token("!")]
    Not,
    #[token("~")]
    Tilde,
    Primitive,
    Truth,
    /// A modifier that says nothing of access.
    Modifier,
    Assert,
    Break,
    Case,
    Catch,
    Class,
    Continue,
    Default,
    Do,
    Else,
    Enum,
    Extends,
    Final,
    Finally,
    For,
    If,
    Implements,
    Import,
    Instanceof,
    Interface,
    New,
    Null,
    Package,
    Private,
    Protected,
    Public,
    Return,
    Static,
    Super,
    Switch,
    Synchronized,
    This,
    Throw,
    Throws,
    Try,
    Void,
    While,
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Lexeme {
    pub(super) token: Token,
    pub(super) span: Span,
    /// For an opening bracket, the position of the one that closes it. Otherwise 0.
    pub(super) partner: u32,
}

#[derive(Default)]
pub(super) struct Tokens {
    /// The last is [`Token::End`].
    pub(super) lexemes: Vec<Lexeme>,
    /// Each doc comment with the position of the token that follows it, sorted.
    pub(super) docs: Vec<(usize, Span)>,
    pub(super) problems: Vec<(u32, &'static str)>,
    /// How many more `{` there are than `}`.
    pub(super) unclosed_braces: i32,
}

pub(super) fn tokenize(source: &str) -> Tokens {
    let mut tokens = Tokens { lexemes: Vec::with_capacity(source.len() / 8), ..Tokens::default() };
    let mut open = Vec::new();
    let mut lexer = Token::lexer(source);
    while let Some(token) = lexer.next() {
        let span = Span::new(lexer.span().start as u32, lexer.span().end as u32);
        let token = match token {
            Ok(Token::Name) => keyword(lexer.slice()).unwrap_or(Token::Name),
            Ok(Token::Greater) if is_conflict_end(source, span) => {
                rest_of_line(&mut lexer);
                Token::ConflictMarker
            }
            Ok(token) => token,
            Err(()) => {
                tokens.problems.push((span.start, complaint(span.of(source))));
                continue;
            }
        };
        match token {
            Token::Comment => tokens.note_comment(source, span),
            Token::ConflictMarker => tokens.problems.push((span.start, "a merge conflict marker")),
            _ => tokens.push(token, span, &mut open),
        }
    }
    let end = source.len() as u32;
    tokens.push(Token::End, Span::new(end, end), &mut open);
    tokens
}

impl Tokens {
    fn push(&mut self, token: Token, span: Span, open: &mut Vec<usize>) {
        let position = self.lexemes.len();
        let is = |opener: &mut usize, token| self.lexemes[*opener].token == token;
        let opener = match token {
            Token::OpenParenthesis | Token::OpenBracket | Token::OpenBrace => {
                self.unclosed_braces += i32::from(token == Token::OpenBrace);
                open.push(position);
                None
            }
            Token::CloseParenthesis => open.pop_if(|it| is(it, Token::OpenParenthesis)),
            Token::CloseBracket => open.pop_if(|it| is(it, Token::OpenBracket)),
            Token::CloseBrace => {
                while open.pop_if(|it| !is(it, Token::OpenBrace)).is_some() {}
                self.unclosed_braces -= 1;
                open.pop()
            }
            _ => None,
        };
        if let Some(opener) = opener {
            self.lexemes[opener].partner = position as u32;
        }
        self.lexemes.push(Lexeme { token, span, partner: 0 });
    }

    /// Keeps the last `/** */`, or run of `///` lines, before each token.
    fn note_comment(&mut self, source: &str, mut span: Span) {
        let text = span.of(source);
        let is_markdown = text.starts_with("///") && !text.starts_with("////");
        if !is_markdown && (!text.starts_with("/**") || text == "/**/") {
            return;
        }
        let position = self.lexemes.len();
        if let Some((_, earlier)) = self.docs.pop_if(|(next, _)| *next == position)
            && is_markdown
            && earlier.of(source).starts_with("///")
            && Span::new(earlier.end, span.start).of(source).trim_matches([' ', '\t']) == "\n"
        {
            span.start = earlier.start;
        }
        self.docs.push((position, span));
    }
}

fn keyword(word: &str) -> Option<Token> {
    Some(match word {
        "abstract" | "native" | "strictfp" | "transient" | "volatile" => Token::Modifier,
        "true" | "false" => Token::Truth,
        "assert" => Token::Assert,
        "break" => Token::Break,
        "case" => Token::Case,
        "catch" => Token::Catch,
        "class" => Token::Class,
        "continue" => Token::Continue,
        "default" => Token::Default,
        "do" => Token::Do,
        "else" => Token::Else,
        "enum" => Token::Enum,
        "extends" => Token::Extends,
        "final" => Token::Final,
        "finally" => Token::Finally,
        "for" => Token::For,
        "if" => Token::If,
        "implements" => Token::Implements,
        "import" => Token::Import,
        "instanceof" => Token::Instanceof,
        "interface" => Token::Interface,
        "new" => Token::New,
        "null" => Token::Null,
        "package" => Token::Package,
        "private" => Token::Private,
        "protected" => Token::Protected,
        "public" => Token::Public,
        "return" => Token::Return,
        "static" => Token::Static,
        "super" => Token::Super,
        "switch" => Token::Switch,
        "synchronized" => Token::Synchronized,
        "this" => Token::This,
        "throw" => Token::Throw,
        "throws" => Token::Throws,
        "try" => Token::Try,
        "void" => Token::Void,
        "while" => Token::While,
        _ => return Primitive::named(word).map(|_| Token::Primitive),
    })
}

/// Seven `>` may also close seven lists of type arguments, but not at the start of a line.
fn is_conflict_end(source: &str, span: Span) -> bool {
    let (before, after) = source.split_at(span.start as usize);
    after.starts_with(">>>>>>>") && (before.is_empty() || before.ends_with('\n'))
}

fn complaint(text: &str) -> &'static str {
    match text.as_bytes().first() {
        Some(b'"' | b'\'') => "a string is not closed",
        Some(b'/') => "a comment is not closed",
        _ => "an unexpected character",
    }
}

/// Which closers the rest of the text lacks, so that it is searched only once.
#[derive(Default)]
pub(super) struct Unclosed {
    comment: bool,
    text_block: bool,
}

fn rest_of_name(lexer: &mut Lexer<'_, Token>) {
    let rest = lexer.remainder().as_bytes();
    let continues = |&(at, byte): &(usize, &u8)| match byte {
        b'\\' => rest.get(at + 1) == Some(&b'u'),
        _ => byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..),
    };
    lexer.bump(rest.iter().enumerate().take_while(continues).count());
}

fn rest_of_number(lexer: &mut Lexer<'_, Token>) {
    let rest = lexer.remainder().as_bytes();
    let exponent = if matches!(rest.first(), Some(b'x' | b'X')) { b'p' } else { b'e' };
    let continues = |&(at, byte): &(usize, &u8)| match byte {
        b'+' | b'-' => at > 0 && rest[at - 1].to_ascii_lowercase() == exponent,
        _ => byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.'),
    };
    lexer.bump(rest.iter().enumerate().take_while(continues).count());
}

fn rest_of_line(lexer: &mut Lexer<'_, Token>) {
    let rest = lexer.remainder();
    lexer.bump(memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len()));
}

fn rest_of_comment(lexer: &mut Lexer<'_, Token>) -> bool {
    let rest = if lexer.extras.comment { "" } else { lexer.remainder() };
    match memmem::find(rest.as_bytes(), b"*/") {
        Some(end) => lexer.bump(end + 2),
        None => lexer.extras.comment = true,
    }
    !lexer.extras.comment
}

/// An open string ends with its line.
fn rest_of_quoted(lexer: &mut Lexer<'_, Token>, quote: u8) -> bool {
    let rest = lexer.remainder().as_bytes();
    let mut at = 0;
    while let Some(&byte) = rest.get(at).filter(|&&byte| byte != b'\n') {
        if byte == quote {
            lexer.bump(at + 1);
            return true;
        }
        at += if byte == b'\\' && rest.get(at + 1) != Some(&b'\n') { 2 } else { 1 };
    }
    lexer.bump(at.min(rest.len()));
    false
}

fn rest_of_text_block(lexer: &mut Lexer<'_, Token>) -> bool {
    let rest = if lexer.extras.text_block { "" } else { lexer.remainder() }.as_bytes();
    let mut at = 0;
    while at < rest.len() {
        if rest[at..].starts_with(b"\"\"\"") {
            lexer.bump(at + 3);
            return true;
        }
        at += if rest[at] == b'\\' { 2 } else { 1 };
    }
    lexer.extras.text_block = true;
    false
}
