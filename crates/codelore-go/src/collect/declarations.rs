//! The package clause, imports, and the declarations of functions, types, variables and constants.

use codelore_facts::{
    Definition, DefinitionIndex, Draft, Import, Kind, Op, Span, Takes, Visibility,
};
use smallvec::SmallVec;

use super::comments::Lead;
use super::cursor::Names;
use super::expressions::Operand;
use super::{Context, Parser};
use crate::constraint::Constraint;
use crate::lexer::TokenKind::{self, *};
use crate::{is_exported, resolve};

/// In `a, b T`, this many of the names in `T` count as used by `b` too.
const MOST_SHARED_REFERENCES: usize = 32;

/// This many names span their whole declaration. Later ones span only themselves, so that reading
/// every definition's text stays linear.
const MOST_SHARING_NAMES: usize = 32;

/// Where a declaration starts, and the comments above it.
pub(super) struct Opening {
    start: u32,
    lead: Lead,
}

pub(super) type Declared = SmallVec<[Option<DefinitionIndex>; 2]>;

impl Parser<'_, '_> {
    pub(super) fn file(&mut self, path: &str) {
        self.facts.set_details(&Constraint::new(path, self.comments.before(self.offset())));
        let clause = self.offset();
        if !self.eat(Package) {
            self.expected("`package`");
        } else if let Some(name) = self.identifier() {
            self.facts.set_package(self.text_at(name));
            if let Some(doc) = self.comments.package_doc(clause) {
                self.facts.set_doc(doc);
            }
        }
        while self.position + 1 < self.tokens.len() {
            self.references.clear();
            match self.current() {
                Semicolon | End => self.position += 1,
                Func => self.function_declaration(),
                TokenKind::Import | Type | Var | Const => self.declaration(),
                _ => {
                    self.expected("a declaration");
                    while !self.at_top_level() {
                        self.skip();
                    }
                }
            }
        }
    }

    /// Reads `import`, `type`, `var` or `const`, with one item or a group of them.
    pub(super) fn declaration(&mut self) {
        let keyword = self.current();
        let opening = self.opening();
        self.advance();
        let mut repeated = Vec::new();
        let mut item = |parser: &mut Self, opening: &Opening| match keyword {
            TokenKind::Import => parser.import(opening.start),
            Type => parser.type_declaration(opening),
            Var => parser.value_declaration(opening, Kind::Variable, &mut Vec::new()),
            _ => parser.value_declaration(opening, Kind::Constant, &mut repeated),
        };
        if !self.at(OpenParenthesis) {
            return item(self, &opening);
        }
        let end = self.tokens[self.position].partner as usize;
        let is_single = !self
            .directly_inside(self.position)
            .any(|it| self.kind_at(it) == Semicolon && it + 1 < end);
        self.list(Semicolon, |parser| {
            let mut inner = parser.opening();
            inner.lead.doc = inner.lead.doc.or(opening.lead.doc.filter(|_| is_single));
            item(parser, &inner);
        });
    }

    fn import(&mut self, start: u32) {
        let alias =
            (self.eat(Identifier) || self.eat(Dot)).then(|| self.text_at(self.position - 1));
        if !self.eat(Quoted) {
            return self.expected("an import path");
        }
        let path = self.text_at(self.position - 1).trim_matches(['"', '`']);
        let takes = match alias {
            Some("_") => Takes::Nothing,
            Some(".") => Takes::Everything,
            _ => Takes::Module,
        };
        if resolve::may_be_generic(path) {
            self.generic_packages.insert(alias.unwrap_or_else(|| resolve::usual_name(path)));
        }
        let mut import = Import::new(self.facts.name(path), takes, self.span_from(start));
        import.local = alias.filter(|_| takes == Takes::Module).map(|it| self.facts.name(it));
        self.facts.import(import);
    }

    fn function_declaration(&mut self) {
        let (start, opening) = (self.start(), self.opening());
        self.advance();
        let is_method = self.at(OpenParenthesis);
        let name = if is_method { self.after(self.position) } else { self.position };
        if self.kind_at(name) != Identifier {
            self.position = name;
            return self.expected("a name");
        }
        let kind = if is_method { Kind::Method } else { Kind::Function };
        let function = self.define(name, kind, &opening);
        self.context = Context { from: Some(function), ..Context::default() };
        self.scoped(|parser| {
            let receiver = if is_method { parser.receiver(function) } else { None };
            parser.script(|parser| parser.write_receiver(receiver.map(|(name, _)| name)));
            parser.position = name + 1;
            if parser.at(OpenBracket) {
                parser.type_parameters(function);
            }
            let mut signature = parser.signature();
            signature.variables.extend(receiver);
            parser.drafts.typing(function).yields = signature.function;
            parser.end_signature(function, None);
            if parser.at(OpenBrace) {
                let start = parser.offset();
                parser.function_body(&signature);
                parser.facts.definition_mut(function).body = Some(parser.span_from(start));
            }
        });
        self.context = Context::default();
        self.end_definition(function);
        self.script(|parser| parser.write_function(start, name));
    }

    fn type_declaration(&mut self, opening: &Opening) {
        let start = self.start();
        let Some(name) = self.identifier() else { return };
        let is_generic = self.at_type_parameters();
        let target = if is_generic { self.after(self.position) } else { self.position };
        let kind = match self.kind_at(target) {
            Assign => Kind::Alias,
            Struct => Kind::Struct,
            Interface => Kind::Interface,
            _ => Kind::Type,
        };
        let definition = self.define(name, kind, opening);
        if self.is_in_scope() {
            self.facts.definition_mut(definition).visibility = Visibility::Private;
            let class = self.drafts.definition(definition);
            self.declare(name, class);
        }
        let outer = std::mem::replace(&mut self.context, Context::inside(Some(definition)));
        self.scoped(|parser| {
            if is_generic {
                parser.type_parameters(definition);
            }
            parser.eat(Assign);
            let (first_token, value) = (parser.position, parser.type_value());
            if matches!(kind, Kind::Alias | Kind::Type) {
                parser.drafts.typing(definition).yields = value;
            }
            parser.end_signature(definition, parser.final_members(first_token));
        });
        self.context = outer;
        self.end_definition(definition);
        self.close_named(start, Op::Class, name);
    }

    /// `repeated` is the values of the constants before, which those with no value take.
    fn value_declaration(&mut self, opening: &Opening, kind: Kind, repeated: &mut Vec<Draft>) {
        let (start, names) = (self.start(), self.names());
        let is_local = self.is_in_scope();
        let declared =
            if is_local { Declared::new() } else { self.define_all(names.clone(), kind, opening) };
        let context_of = |parser: &Self, position: usize| match declared.get(position) {
            Some(&definition) => Context::inside(definition),
            None => parser.context.bracketed(),
        };
        let (first_reference, first_token) = (self.references.len(), self.position);
        let annotation = (self.current().starts_type())
            .then(|| self.within(context_of(self, 0), Self::type_value));
        self.discard(start);
        self.share_references(&declared, first_reference);
        for &definition in declared.iter().flatten() {
            self.end_signature(definition, self.final_members(first_token));
        }
        let mut operands: SmallVec<[Operand; 2]> = SmallVec::new();
        let mut body = None;
        if self.eat(Assign) {
            let start = self.offset();
            while operands.is_empty() || self.eat(Comma) {
                operands.push(self.within(context_of(self, operands.len()), Self::expression));
            }
            body = Some(self.span_from(start));
            if operands.len() == 1 {
                self.share_references(&declared, first_reference);
            }
        } else if annotation.is_none() && kind == Kind::Variable {
            self.expected("a type or `=`");
        }
        let type_position = annotation.map(|_| first_token);
        self.script(|parser| parser.write_variables(start, names.clone(), type_position));
        if annotation.is_some() || body.is_some() {
            repeated.clear();
            for position in 0..names.len() {
                repeated.push(
                    annotation.unwrap_or_else(|| self.assigned(&operands, position, names.len())),
                );
            }
        }
        for (position, name) in names.enumerate() {
            let value = repeated.get(position).copied().unwrap_or(Draft::UNKNOWN);
            if is_local {
                self.declare(name, value);
            } else if let Some(&Some(index)) = declared.get(position) {
                self.drafts.typing(index).yields = value;
                let definition = self.facts.definition_mut(index);
                definition.body = body.or(definition.body);
                self.end_definition(index);
            }
        }
    }

    pub(super) fn opening(&self) -> Opening {
        Opening { start: self.offset(), lead: self.comments.lead(self.offset()) }
    }

    pub(super) fn define(&mut self, name: usize, kind: Kind, opening: &Opening) -> DefinitionIndex {
        let is_public = is_exported(self.text_at(name));
        let definition = Definition {
            parent: self.context.from,
            visibility: if is_public { Visibility::Public } else { Visibility::Internal },
            is_test: self.is_test,
            signature: Span::new(opening.start, opening.start),
            doc: opening.lead.doc,
            ..Definition::new(
                self.facts.name(self.text_at(name)),
                kind,
                Span::new(opening.lead.start, opening.start),
            )
        };
        self.facts.define(definition)
    }

    /// Defines the names of `a, _, b T`, and gives the definitions that are still to be ended.
    pub(super) fn define_all(&mut self, names: Names, kind: Kind, opening: &Opening) -> Declared {
        let mut declared = Declared::new();
        for name in names {
            let is_blank = self.text_at(name) == "_";
            if declared.len() < MOST_SHARING_NAMES {
                declared.push((!is_blank).then(|| self.define(name, kind, opening)));
            } else if !is_blank {
                let (index, span) = (self.define(name, kind, opening), self.tokens[name].span);
                let definition = self.facts.definition_mut(index);
                (definition.span, definition.signature, definition.doc) = (span, span, None);
            }
        }
        declared
    }

    /// Ends a signature here, or before the brace at `members`, which then starts the body.
    pub(super) fn end_signature(&mut self, index: DefinitionIndex, members: Option<usize>) {
        let end = self.tokens[members.unwrap_or(self.position) - 1].span.end;
        let body = members.map(|brace| self.span_from(self.tokens[brace].span.start));
        let definition = self.facts.definition_mut(index);
        definition.signature = Span::new(definition.signature.start, end);
        definition.body = body;
    }

    pub(super) fn end_definition(&mut self, index: DefinitionIndex) {
        let Definition { span, doc, kind, parent, .. } = *self.facts.facts().definition(index);
        let span = self.span_from(span.start);
        let may_trail = doc.is_none() && (parent.is_some() || !kind.is_callable());
        let trailing = may_trail.then(|| self.comments.trailing(span.end)).flatten();
        let definition = self.facts.definition_mut(index);
        definition.span = Span::new(span.start, trailing.unwrap_or(span).end);
        definition.doc = doc.or(trailing);
    }

    /// Gives the later names of `a, b T` the references that the first one has just made.
    pub(super) fn share_references(&mut self, declared: &Declared, first: usize) {
        for &definition in declared.iter().skip(1).flatten() {
            let offset = self.facts.facts().definition(definition).signature.start;
            for &(draft, kind) in self.references[first..].iter().take(MOST_SHARED_REFERENCES) {
                self.drafts.refer(Some(definition), draft, kind, offset);
            }
        }
    }
}
