//! The types between the braces of JSDoc tags, which mix TypeScript's syntax with Closure's.

use std::iter::{Filter, Peekable};

use codelore_facts::{Draft, Space, Takes, Term};
use oxc_span::Span;

use super::Collector;
use super::expressions::ANY_FIELD;
use super::types::Arguments;
use crate::Form;
use crate::syntax::tokens::{Token, TokenKind, Tokens};

const MOST_NESTING: u32 = 32;

type Unstarred<'a> = Filter<Tokens<'a>, fn(&Token<'a>) -> bool>;

struct TypeReader<'a> {
    tokens: Peekable<Unstarred<'a>>,
    /// Where the text of the tokens starts in the file.
    start: u32,
    depth: u32,
}

impl TypeReader<'_> {
    fn eat(&mut self, text: &str) -> bool {
        self.tokens.next_if(|token| token.text == text).is_some()
    }
}

impl<'a> Collector<'a, '_, '_> {
    pub(super) fn jsdoc_type(&mut self, span: Span) -> Draft {
        // A star starts each line of a comment, and otherwise means any type.
        let tokens: Unstarred<'a> = Tokens::new(self.text(span)).filter(|token| token.text != "*");
        let mut reader = TypeReader { tokens: tokens.peekable(), start: span.start, depth: 0 };
        match self.type_list(&mut reader)[..] {
            [only] => only,
            _ => Draft::UNKNOWN,
        }
    }

    /// Reads types and the commas between them, through the bracket that ends them.
    fn type_list(&mut self, reader: &mut TypeReader<'a>) -> Arguments {
        let mut list = Arguments::from_slice(&[self.type_entry(reader)]);
        while reader.tokens.next().is_some_and(|token| matches!(token.text, "," | ";")) {
            list.push(self.type_entry(reader));
        }
        list
    }

    /// Reads a union. If it is that of a parameter, a property or a type guard, it gives a keyword.
    fn type_entry(&mut self, reader: &mut TypeReader<'a>) -> Draft {
        let (mut parts, mut label, mut is_plain) = (Arguments::new(), None, true);
        let is_inside =
            |token: &Token<'_>| !matches!(token.text, "," | ";" | ")" | "]" | "}" | ">");
        reader.depth += 1;
        while let Some(token) = reader.tokens.next_if(is_inside) {
            reader.eat("?");
            match token.text {
                "=" if reader.eat(">") => is_plain = false,
                "|" | "&" | "?" | "!" | "=" | "readonly" => {}
                ":" | "." | "keyof" | "extends" | "asserts" | "function" | "new" => {
                    is_plain = false
                }
                name if token.kind == TokenKind::Word
                    && parts.is_empty()
                    && (reader.eat(":") || reader.eat("is")) =>
                {
                    label = Some(name)
                }
                "[" if parts.is_empty() && label.is_none() => {
                    let key = reader.tokens.peek().and_then(|key| key.string());
                    let tuple = self.type_operand(token, reader);
                    reader.eat("?");
                    match reader.eat(":") {
                        true => label = key.or(Some(ANY_FIELD)),
                        false => parts.push(tuple),
                    }
                }
                _ => parts.push(self.type_operand(token, reader)),
            }
        }
        reader.depth -= 1;
        let value = if is_plain { self.drafts.union(&parts) } else { Draft::UNKNOWN };
        label.map_or(value, |name| self.drafts.add(Term::Keyword { name, value }))
    }

    fn type_operand(&mut self, first: Token<'a>, reader: &mut TypeReader<'a>) -> Draft {
        let mut value = match first.text {
            _ if reader.depth > MOST_NESTING => return Draft::UNKNOWN,
            opening @ ("(" | "{" | "[" | "<") => {
                let list = self.type_list(reader);
                match opening {
                    "(" if reader.eat("=") && reader.eat(">") => {
                        let result = self.type_entry(reader);
                        self.function_value(&list, result)
                    }
                    "(" => list[0],
                    "{" => self.record(&list),
                    "[" => self.sequence(&list, true),
                    _ => Draft::UNKNOWN,
                }
            }
            "null" | "undefined" | "void" | "never" => Draft::NOTHING,
            "string" => self.drafts.standard("String", &[]),
            "number" | "boolean" | "true" | "false" => Draft::EXTERNAL,
            "any" | "unknown" | "object" | "Object" => Draft::UNKNOWN,
            "this" => self.context.this,
            "typeof" => match reader.tokens.next() {
                Some(name) => self.jsdoc_name(name, Space::Value, reader),
                None => Draft::UNKNOWN,
            },
            text if first.kind == TokenKind::Word && !text.as_bytes()[0].is_ascii_digit() => {
                // In JavaScript, a variable that holds a class also names its type.
                let name = self.jsdoc_name(first, Space::Any, reader);
                let arguments =
                    if reader.eat("<") { self.type_list(reader) } else { Arguments::new() };
                self.value_of_generic(name, &arguments)
            }
            _ => Draft::EXTERNAL,
        };
        while reader.eat("[") {
            value = match reader.tokens.peek().and_then(|key| key.string()) {
                _ if reader.eat("]") => self.sequence(&[value], false),
                key => {
                    self.type_list(reader);
                    key.map_or(Draft::UNKNOWN, |key| self.drafts.member(value, key, Space::Value))
                }
            };
        }
        value
    }

    /// Reads a dotted name, which may start with an `import()`.
    fn jsdoc_name(&mut self, first: Token<'a>, space: Space, reader: &mut TypeReader<'a>) -> Draft {
        let offset = reader.start + first.start as u32;
        let mut name = if first.text == "import" && reader.eat("(") {
            let Some(token) = reader.tokens.next() else { return Draft::UNKNOWN };
            let Some(specifier) = token.string() else { return Draft::UNKNOWN };
            reader.eat(")");
            let span = Span::new(offset, reader.start + token.end() as u32);
            self.import(specifier, Takes::Module, Form::Type, span)
        } else {
            self.mention(first.text, space, offset)
        };
        while reader.eat(".")
            && let Some(member) = reader.tokens.next_if(|token| token.kind == TokenKind::Word)
        {
            name = self.type_member(name, member.text, Space::Any, offset);
        }
        name
    }
}
