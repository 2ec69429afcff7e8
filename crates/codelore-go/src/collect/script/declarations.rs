//! The nodes of functions, variables and fields.

use codelore_facts::{Op, ParameterKind};

use super::Start;
use crate::collect::Parser;
use crate::collect::cursor::Names;
use crate::collect::signatures::Signature;
use crate::lexer::TokenKind::*;

impl Parser<'_, '_> {
    pub(in crate::collect) fn write_function(&mut self, start: Start, name: usize) {
        if name > start.position + 1 || self.text_at(name) != "init" {
            return self.close_named(start, Op::Function, name);
        }
        self.close(start, Op::Function);
        self.close(start, Op::Call);
        let call = self.take(start);
        self.postponed.initializers.extend(call);
    }

    pub(in crate::collect) fn write_initializers(&mut self) {
        let calls = std::mem::take(&mut self.postponed.initializers);
        self.put(&calls);
    }

    pub(in crate::collect) fn write_receiver(&mut self, name: Option<usize>) {
        name.into_iter().for_each(|name| self.leaf(Op::Parameter(ParameterKind::Receiver), name));
    }

    /// Ends `a, b T` or `T` in a list of parameters.
    pub(in crate::collect) fn write_parameters(
        &mut self,
        written_type: Start,
        names: Option<Names>,
        kind: ParameterKind,
    ) {
        self.close(written_type, Op::Type);
        let Some(names) = names else { return self.close(written_type, Op::Parameter(kind)) };
        let shared = self.take(written_type);
        for position in names {
            let start = Start { position, ..self.start() };
            self.put(&shared);
            self.close_named(start, Op::Parameter(kind), position);
        }
    }

    /// Ends a type that is kept only as it is written.
    #[inline]
    pub(in crate::collect) fn write_type(&mut self, start: Start) {
        self.discard(start);
        self.close(start, Op::Type);
    }

    /// Reads a body in which the results that have names are variables.
    pub(in crate::collect) fn with_results(
        &mut self,
        signature: &Signature,
        read: impl FnOnce(&mut Self),
    ) {
        let mut outer = Vec::new();
        self.script(|parser| {
            let named = signature.variables[signature.results.clone()].iter();
            let names: Vec<usize> = named.map(|&(name, _)| name).collect();
            let mut type_position = 0;
            for &name in names.iter().rev() {
                if parser.kind_at(name + 1) != Comma {
                    type_position = name + 1;
                }
                let start = Start { position: name, ..parser.start() };
                parser.write_name(name);
                parser.write_zero(type_position);
                parser.close(start, Op::Declare);
            }
            outer = std::mem::replace(&mut parser.postponed.results, names);
        });
        read(self);
        self.script(|parser| parser.postponed.results = outer);
    }

    /// Ends `a, b T = c, d`, whose values are the nodes since `start`.
    pub(in crate::collect) fn write_variables(
        &mut self,
        start: Start,
        names: Names,
        type_position: Option<usize>,
    ) {
        let values = self.take(start);
        if !values.is_empty() && values.len() != names.len() {
            names.for_each(|name| self.write_name(name));
            let targets = self.take(start);
            return self.write_pairing(start, Op::Declare, &targets, &values);
        }
        for (index, name) in names.enumerate() {
            let (start, is_local) = (self.start_inside(start), self.is_in_scope());
            if is_local {
                self.write_name(name);
            }
            match (values.get(index), type_position) {
                (Some(&value), _) => self.put(&[value]),
                // What a pointer of a package is given later is all that is known of it.
                (_, Some(written)) if is_local || self.kind_at(written) != Star => {
                    self.write_zero(written)
                }
                _ if is_local => self.leaf(Op::Unknown, name),
                _ => {}
            }
            if is_local {
                self.close(start, Op::Declare);
                continue;
            } else if !self.facts.script.since(start.mark).is_empty() {
                self.close(start, Op::Default);
            }
            self.close_named(start, Op::Field, name);
        }
    }

    /// Ends `a, b T` in a struct. Its tag comes next, and is its decorator.
    pub(in crate::collect) fn write_fields(&mut self, written_type: Start, names: Names) {
        let inner_fields = self.take(written_type);
        self.close(written_type, Op::Type);
        if self.at(Quoted) {
            let tag = self.start();
            self.write_basic_literal(self.position);
            self.close(tag, Op::Decorator);
        }
        let shared = self.take(written_type);
        for (index, name) in names.enumerate() {
            let start = Start { position: name.min(written_type.position), ..self.start() };
            self.put(&shared);
            self.put(if index == 0 { &inner_fields } else { &[] });
            self.close_named(start, Op::InstanceField, name);
        }
    }
}
