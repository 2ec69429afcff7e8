//! From a name to its value: through the frames, and else through the binder.

use codelore_facts::{Found, Kind, Op, ReferenceKind, Span, SymbolId, Term, TermIndex, Value};

use super::heap::{Object, Pending, Site, ValueId};
use super::{Context, Machine};
use crate::run::seeds::{outside_path, through_wildcards};

pub(super) const RECEIVER: &str = "this";

impl<'a> Machine<'a> {
    pub(super) fn name(&mut self, name: &str, context: Context) -> ValueId {
        let term = self.term_at(context.site);
        let facts = self.stage.binder.project().facts(context.site.file);
        let is_import =
            term.is_some_and(|(_, term)| matches!(facts.term(term), Term::Import { .. }));
        let frame = self.frame_with(name, context.frame).filter(|_| !is_import);
        if let Some(value) = frame.and_then(|frame| self.read(frame, name, context)) {
            return value;
        }
        let (found, receiver) = (self.bound_at(context.site), self.receiver(context));
        if let Some((receiver, own)) = receiver.zip(self.own_member(&found, context))
            && self.stage.binder.project().name_of(own) == name
        {
            return self.member(receiver, name, context);
        }
        self.bound_value(&found, None, context).unwrap_or_else(|| match term {
            // A built-in has no path but its name.
            Some(_) if !is_import => self.outside(name, None, context.site),
            _ => self.unknown(context.site),
        })
    }

    pub(super) fn reassign(&mut self, name: &'a str, value: ValueId, context: Context) {
        if let Some(frame) = self.frame_with(name, context.frame) {
            return self.write(frame, name, value, context);
        }
        let found = self.bound_at(context.site);
        if let Some((receiver, _)) = self.receiver(context).zip(self.own_member(&found, context)) {
            let key = self.text(name, context.site);
            return self.store(receiver, key, value, context);
        }
        match found.symbols().find(|symbol| !symbol.file.is_stub()) {
            Some(global) => self.set_global(global, value, context),
            None => self.write(context.function_frame, name, value, context),
        }
    }

    pub(super) fn receiver(&mut self, context: Context) -> Option<ValueId> {
        self.read(self.frame_with(RECEIVER, context.frame)?, RECEIVER, context)
    }

    /// The member of the running method's class that a bare name means, as it can in Java.
    fn own_member(&self, found: &Found, context: Context) -> Option<SymbolId> {
        let (binder, class) = (self.stage.binder, context.class?);
        found.symbols().find(|&symbol| {
            let (owner, kind) =
                (binder.project().parent_of(symbol), binder.project().definition(symbol).kind);
            matches!(kind, Kind::Field | Kind::Method)
                && owner.is_some_and(|it| {
                    it == class || binder.hierarchy().ancestors(class).contains(&it)
                })
        })
    }

    /// The term of a name, of a member, or of what a call calls.
    fn term_at(&self, site: Site) -> Option<(ReferenceKind, TermIndex)> {
        let (script, mut node) = (&self.code(site.file).script, site.node);
        if script.node(node).op == Op::Call {
            node = *script.children(node).first()?;
        }
        let named = Some(script.node(node)).filter(|it| matches!(it.op, Op::Name | Op::Member))?;
        let &(_, kind, term) =
            script.terms_in(Span::new(named.offset, named.offset + 1)).first()?;
        Some((kind, term))
    }

    /// What the binder says of the name at a site.
    pub(super) fn bound_at(&self, site: Site) -> Found {
        let term = self.term_at(site);
        term.map(|(kind, term)| self.bound(site, kind, term)).unwrap_or_default()
    }

    pub(in crate::run) fn bound(&self, site: Site, kind: ReferenceKind, term: TermIndex) -> Found {
        let binder = self.stage.binder;
        let (named, found) = match binder.project().facts(site.file).term(term) {
            Term::Call { callee, arguments } | Term::Construct { callee, arguments }
                if kind == ReferenceKind::Call =>
            {
                (callee, binder.callees(site.file, callee, arguments))
            }
            _ => (term, binder.evaluate(site.file, term)),
        };
        if found.symbols().next().is_some() {
            return found;
        }
        let paths = through_wildcards(binder, self.stage.watches, site.file, named);
        paths
            .iter()
            .flat_map(|path| binder.outside(path).values)
            .collect::<Found>()
            .or_else(|| found)
    }

    /// The value for what the binder has found, if that is a definition, a module or has a path.
    pub(super) fn bound_value(
        &mut self,
        found: &Found,
        receiver: Option<ValueId>,
        context: Context,
    ) -> Option<ValueId> {
        let mut values = Vec::new();
        for &value in &found.values {
            values.extend(match (outside_path(self.stage.binder, value), value.symbol(), value) {
                (Some(path), ..) => Some(self.outside(&path, receiver, context.site)),
                (_, Some(symbol), _) => Some(self.symbol_value(symbol, receiver, context)),
                (.., Value::Module(module)) => {
                    Some(self.make(Object::Module(module), context.site))
                }
                _ => None,
            });
        }
        (!values.is_empty()).then(|| self.either(&values, context.site))
    }

    pub(super) fn symbol_value(
        &mut self,
        symbol: SymbolId,
        receiver: Option<ValueId>,
        context: Context,
    ) -> ValueId {
        let kind = self.stage.binder.project().definition(symbol).kind;
        let named = Object::Symbol { symbol, receiver: receiver.filter(|_| !kind.is_type()) };
        match kind {
            Kind::Property => {
                let getter = self.make(named, context.site);
                self.call(getter, &[], context)
            }
            _ if !kind.is_data() && kind != Kind::Alias => {
                // A subclass of a router that a function makes is followed to where it is used.
                let is_local =
                    self.stage.binder.project().facts(symbol.file).is_local(symbol.definition);
                let value = self.make(named, context.site);
                self.entry_mut(value).is_followed |=
                    kind.is_type() && is_local && self.wanted.contains(&symbol);
                value
            }
            _ if self.plan.has(symbol.file) => {
                let known = self.global(symbol, context);
                known.unwrap_or_else(|| self.defer(Pending::Global(symbol), context))
            }
            _ => self.defer(Pending::Global(symbol), context),
        }
    }

    /// The value that a variable of a module or a class has now.
    pub(super) fn global(&mut self, symbol: SymbolId, context: Context) -> Option<ValueId> {
        self.load(symbol.file);
        let project = self.stage.binder.project();
        let frame = self.containers.get(&(symbol.file, project.definition(symbol).parent)).copied();
        // An export may be made anywhere, as in `const app = module.exports = express()`.
        let declared =
            self.declaration_of.get(&symbol).and_then(|id| self.declarations[id.0].value);
        frame.and_then(|frame| self.read(frame, project.name_of(symbol), context)).or(declared)
    }

    pub(super) fn set_global(&mut self, symbol: SymbolId, value: ValueId, context: Context) {
        self.load(symbol.file);
        let project = self.stage.binder.project();
        if let Some(&frame) = self.containers.get(&(symbol.file, project.definition(symbol).parent))
        {
            self.write(frame, project.name_of(symbol), value, context);
        }
        self.wanted.extend(self.entry(value).is_followed.then_some(symbol));
    }

    /// A definition's value, as a rule asks for it.
    pub(in crate::run) fn value_of_symbol(&mut self, symbol: SymbolId) -> Option<ValueId> {
        let frame = self.load(symbol.file);
        let context = self.top_context(symbol.file, frame)?;
        Some(self.symbol_value(symbol, None, context))
    }

    /// The value that a file's top level has left in a variable.
    pub(in crate::run) fn variable_of(
        &mut self,
        file: codelore_facts::FileId,
        name: &str,
    ) -> Option<ValueId> {
        let frame = self.load(file);
        let context = self.top_context(file, frame)?;
        self.read(frame, name, context)
    }
}
