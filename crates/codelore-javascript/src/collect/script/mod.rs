//! A file's script, which is written in a second walk once the file's definitions are known.

mod definitions;
mod expressions;
mod patterns;
mod statements;

use codelore_facts::{FactsBuilder, Op, Script};
use oxc_ast::ast::Program;
use oxc_span::{GetSpan, Span};
use rustc_hash::FxHashMap;

use super::span_of;

/// What lies deeper is not known, as a chain may be longer than the stack is.
const MOST_DEPTH: u32 = 1200;

pub(super) fn write(program: &Program<'_>, code: &str, facts: &mut FactsBuilder<'_>) {
    let known = facts.facts();
    let with_code = known.definitions.iter().filter(|definition| !definition.kind.is_data());
    let names = with_code.filter_map(|definition| {
        let body = definition.body?;
        Some((Span::new(body.start, body.end), known.name(definition.name).to_owned()))
    });
    let names = &names.collect();
    let mut writer = Writer { script: &mut facts.script, code, names, depth: 0, is_lazy: false };
    if code.contains("exports") {
        writer.commonjs_variables();
    }
    writer.top_statements(&program.body);
}

struct Writer<'w> {
    script: &'w mut Script,
    code: &'w str,
    /// The name of each function or class that is a definition, by its body.
    names: &'w FxHashMap<Span, String>,
    depth: u32,
    /// Whether the code is in a function, and so does not run when the file is loaded.
    is_lazy: bool,
}

impl Writer<'_> {
    fn node(&mut self, op: Op, at: &impl GetSpan, children: impl FnOnce(&mut Self)) {
        self.named(op, at, "", at.span().start, children);
    }

    fn named(
        &mut self,
        op: Op,
        at: &impl GetSpan,
        name: &str,
        offset: u32,
        children: impl FnOnce(&mut Self),
    ) {
        let mark = self.script.mark();
        self.depth += 1;
        let op = if self.depth > MOST_DEPTH { Op::Unknown } else { op };
        if self.depth <= MOST_DEPTH {
            children(self);
        }
        self.depth -= 1;
        self.script.close_named(mark, op, span_of(at.span()), name, offset);
    }

    fn leaf(&mut self, op: Op, at: &impl GetSpan, text: &str) {
        self.script.leaf(op, span_of(at.span()), text);
    }

    /// A name or a member that the source only implies. No reference starts where `at` ends.
    fn implied(&mut self, op: Op, at: Span, name: &str, children: impl FnOnce(&mut Self)) {
        self.named(op, &at, name, at.end, children);
    }

    /// Lets a file read back what it has exported.
    fn commonjs_variables(&mut self) {
        let at = Span::default();
        self.node(Op::Declare, &at, |this| {
            this.implied(Op::Name, at, "module", |_| {});
            this.node(Op::Record, &at, |this| {
                this.implied(Op::Keyword, at, "exports", |this| {
                    this.node(Op::Declare, &at, |this| {
                        this.implied(Op::Name, at, "exports", |_| {});
                        this.leaf(Op::Record, &at, "");
                    })
                })
            });
        });
    }
}
