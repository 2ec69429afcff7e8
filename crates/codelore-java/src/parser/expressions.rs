//! Expressions, each of which yields the draft of its value.
//!
//! No name depends on the precedence of operators, so operands are read in one flat loop.

use codelore_facts::{Draft, Kind, Kinds, LiteralKind, Op, ScopeId, ScopeKind, Space, Term};

use super::script::Begun;
use super::{Parser, Values};
use crate::lexer::Token;
use crate::primitives::Primitive;

impl<'source> Parser<'_, 'source> {
    pub(super) fn expression(&mut self) -> Draft {
        self.operation(true)
    }

    /// An expression, an array's `{a, b}`, or an annotation as the value of another's element.
    pub(super) fn initializer(&mut self) -> Draft {
        if self.at_annotation() {
            return self.nested(|parser| parser.annotation().1).unwrap_or_default();
        } else if !self.at(Token::OpenBrace) {
            return self.expression();
        }
        let (mut elements, begun) = (Values::new(), self.begin());
        self.nested(|parser| {
            parser.bump();
            parser.separated(Token::Comma, |parser| {
                if !matches!(parser.current(), Token::CloseBrace | Token::Comma) {
                    elements.push(parser.initializer());
                }
            });
            parser.expect(Token::CloseBrace, "`}`");
        });
        self.end(begun, Op::List);
        self.drafts.tuple(&elements)
    }

    /// The arrow after a `case` label makes no lambda, which `allows_lambda` says.
    pub(super) fn operation(&mut self, allows_lambda: bool) -> Draft {
        let rule = |parser: &mut Self| {
            // The branches of `a ? b : c ? d : e`, and the `a` of `a = b`, which gives the type.
            let (mut branches, mut assigned) = (Values::new(), None);
            loop {
                let begun = parser.begin();
                let value = parser.binary(allows_lambda);
                if parser.eat(Token::Assign) || parser.eat(Token::CompoundAssign) {
                    assigned.get_or_insert(value);
                    parser.open_assignment(begun);
                } else if parser.eat(Token::Question) {
                    parser.postpone(begun, Op::If);
                    branches.push(parser.expression());
                    if !parser.expect(Token::Colon, "`:`") {
                        return Draft::UNKNOWN;
                    }
                } else if let Some(variable) = assigned {
                    parser.want(value, variable);
                    return variable;
                } else {
                    branches.push(value);
                    return parser.drafts.union(&branches);
                }
            }
        };
        let (whole, count) = (self.begin(), self.postponed.len());
        let value = self.nested(rule).unwrap_or(Draft::UNKNOWN);
        self.end_postponed(count);
        self.end_as_one(whole, Op::Unknown);
        value
    }

    fn binary(&mut self, allows_lambda: bool) -> Draft {
        let begun = self.begin();
        let mut value = self.unary(allows_lambda);
        let mut is_test = false;
        loop {
            let operator = self.position;
            match self.current() {
                Token::Instanceof => {
                    self.bump();
                    self.pattern();
                    self.end(begun, Op::Unknown);
                    is_test = true;
                    continue;
                }
                Token::Greater => {
                    is_test |= self.peek(1) != Token::Greater;
                    while self.eat(Token::Greater) {}
                    self.eat(Token::Assign);
                }
                Token::Logical | Token::Less => {
                    self.bump();
                    is_test = true;
                }
                Token::Arithmetic | Token::Sign | Token::Star | Token::Ampersand | Token::Bar => {
                    self.bump();
                }
                _ => return if is_test { self.primitive(Primitive::Boolean) } else { value },
            }
            let right = self.unary(allows_lambda);
            self.end_binary(begun, operator, [value, right]);
            value = match [value, right] {
                _ if is_test => continue,
                both if both.iter().any(|&operand| self.is_text(operand)) => {
                    self.drafts.literal(LiteralKind::SomeText, "")
                }
                both if both.iter().all(|&operand| self.is_int(operand)) => {
                    self.primitive(Primitive::Int)
                }
                _ => Draft::EXTERNAL,
            };
        }
    }

    pub(super) fn is_text(&self, value: Draft) -> bool {
        use LiteralKind::{SomeText, Text};
        matches!(self.drafts.node(value), Some(Term::Literal { kind: Text | SomeText, .. }))
    }

    pub(super) fn is_int(&self, value: Draft) -> bool {
        value == self.primitive(Primitive::Int)
            || matches!(
                self.drafts.node(value),
                Some(Term::Literal { kind: LiteralKind::Number, .. })
            )
    }

    fn unary(&mut self, allows_lambda: bool) -> Draft {
        let (count, begun) = (self.patterns.len(), self.begin());
        let (mut cast, mut is_negated, mut has_operator) = (None, false, false);
        let value = loop {
            match self.current() {
                Token::Not | Token::Tilde | Token::Sign | Token::Increment => {
                    is_negated ^= self.bump() == "!";
                    has_operator = true;
                }
                _ if allows_lambda && self.at_lambda() => break self.lambda(),
                Token::OpenParenthesis if self.at_cast() => {
                    self.bump();
                    let value = self.joined_types(Token::Ampersand);
                    self.expect(Token::CloseParenthesis, "`)`");
                    cast.get_or_insert(value);
                }
                _ => {
                    let operand = self.begin();
                    let primary = self.primary();
                    break self.selectors(primary, operand);
                }
            }
        };
        self.end_unary(begun, has_operator);
        if is_negated {
            self.patterns[count..].iter_mut().for_each(|variable| variable.outcome ^= true);
        }
        let Some(cast) = cast else { return value };
        self.want(value, cast);
        cast
    }

    fn primary(&mut self) -> Draft {
        let text = self.text(self.position);
        let literal = match self.current() {
            Token::Number => match Primitive::of_number(text) {
                Primitive::Int => self.drafts.literal(LiteralKind::Number, text),
                other => self.primitive(other),
            },
            Token::Text if text.contains('\\') || text.starts_with("\"\"\"") => {
                self.drafts.literal(LiteralKind::SomeText, "")
            }
            Token::Text => self.drafts.literal(LiteralKind::Text, text.trim_matches('"')),
            Token::Character => self.primitive(Primitive::Char),
            Token::Truth => self.drafts.literal(LiteralKind::Boolean, text),
            Token::Null => Draft::NOTHING,
            _ => return self.named_primary(),
        };
        self.bump();
        self.write_literal();
        literal
    }

    fn named_primary(&mut self) -> Draft {
        match self.current() {
            _ if self.unclosed_braces > 0 && self.at_member() => {
                self.expected("an expression");
                Draft::UNKNOWN
            }
            Token::Name if self.peek(1) == Token::OpenParenthesis => {
                self.call(None, &[], self.begin())
            }
            Token::Name if !self.at_type_in_expression() => self.simple_name(),
            Token::Name | Token::Primitive | Token::Void | Token::At => {
                let (first, begun) = (self.position, self.begin());
                let written = self.type_use();
                self.end_class_name(begun);
                self.position = self.position.max(first + 1);
                if self.peek(1) == Token::Class && self.eat(Token::Dot) {
                    self.bump();
                    return self.drafts.standard("Class", &[written.value]);
                }
                if written.dimensions == 0 { written.class } else { Draft::EXTERNAL }
            }
            Token::OpenParenthesis => self.parenthesized(Self::expression),
            Token::This | Token::Super => self.this_or_super(),
            Token::Less if self.after_angles(self.position).is_some() => {
                self.type_arguments();
                self.this_or_super()
            }
            Token::New => self.creation(None),
            Token::Switch => {
                self.switch();
                Draft::UNKNOWN
            }
            _ => {
                self.expected("an expression");
                Draft::UNKNOWN
            }
        }
    }

    /// A variable, or before a dot also a type or a package, in that order.
    fn simple_name(&mut self) -> Draft {
        let name = self.bump();
        self.leaf(Op::Name);
        let space = self.space_of_last_name();
        if let Some((value, scope)) = self.drafts.scopes.latest(name, Space::Value) {
            return self.local_unless_hidden(name, value, scope);
        }
        let class = (space == Space::Value).then(|| self.drafts.scopes.latest(name, Space::Type));
        let named = match class.flatten() {
            Some((class, _)) if self.is_local_class(class) => class,
            _ => self.free_name(name, space),
        };
        self.mention(named)
    }

    /// A local class between a variable and its use may have or inherit a field of that name.
    fn local_unless_hidden(&mut self, name: &'source str, local: Draft, scope: ScopeId) -> Draft {
        let scopes = &self.drafts.scopes;
        let between = scopes.outward(scopes.current()).take_while(|&inner| inner != scope);
        let count = between.filter(|&inner| scopes.kind(inner) == ScopeKind::Class).count();
        if count == 0 {
            return local;
        }
        let kinds = Kinds::of(&[Kind::Field, Kind::Constant]);
        let mut nearest = Draft::UNKNOWN;
        for class in &self.classes[self.classes.len() - count..] {
            let class = self.drafts.definition(class.definition);
            let of = self.drafts.member(class, name, Space::Field);
            let field = self.drafts.add(Term::Only { of, kinds });
            nearest = self.drafts.add(Term::Otherwise(field, nearest));
        }
        self.mention(nearest);
        self.drafts.add(Term::Otherwise(nearest, local))
    }

    /// Only a name that qualifies another can be a type or a package.
    fn space_of_last_name(&self) -> Space {
        match self.current() {
            Token::Dot | Token::DoubleColon => Space::Value,
            _ => Space::Field,
        }
    }

    fn selectors(&mut self, mut value: Draft, begun: Begun) -> Draft {
        loop {
            self.end_as_one(begun, Op::Sequence);
            if self.eat(Token::Dot) {
                value = self.selection(value, begun);
            } else if self.eat(Token::OpenBracket) {
                self.expression();
                self.expect(Token::CloseBracket, "`]`");
                self.end(begun, Op::Index);
                value = self.drafts.method_result(value, "$element");
            } else if self.eat(Token::DoubleColon) {
                value = self.method_reference(value, begun);
            } else if self.eat(Token::Increment) {
                self.end_increment(begun);
            } else {
                return value;
            }
        }
    }

    /// What follows `of.`.
    fn selection(&mut self, of: Draft, begun: Begun) -> Draft {
        let type_arguments = self.type_arguments();
        match self.current() {
            Token::Name if self.peek(1) == Token::OpenParenthesis => {
                self.call(Some(of), &type_arguments, begun)
            }
            Token::Name => {
                let name = self.bump();
                self.end_named(begun, Op::Member, self.position - 1);
                let member = self.drafts.member(of, name, self.space_of_last_name());
                self.mention(member)
            }
            Token::New => self.creation(Some(of)),
            Token::Super if self.peek(1) == Token::OpenParenthesis => self.this_or_super(),
            Token::Super => {
                let qualifier = self.text(self.position.saturating_sub(2));
                self.bump();
                self.end(begun, Op::Unknown);
                match self.classes.iter().rfind(|class| class.name == qualifier) {
                    Some(&class) => self.superclass_of(class),
                    None => self.drafts.instance(of, &[]),
                }
            }
            Token::This => {
                self.bump();
                self.end(begun, Op::Unknown);
                self.drafts.instance(of, &[])
            }
            _ => {
                self.expect(Token::Class, "a name");
                Draft::UNKNOWN
            }
        }
    }
}
