//! Functions, classes, fields and parameters, with their decorators.

use codelore_facts::{NodeId, Op, SymbolId};

use super::heap::{Object, Site, ValueId};
use super::log::{Action, Argument, CallId};
use super::{Context, Machine};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::run) struct DeclarationId(pub(in crate::run) usize);

pub(in crate::run) struct Declared {
    /// Its site is the declaration, and its frame is what a function sees around it.
    pub(in crate::run) context: Context,
    pub(in crate::run) symbol: Option<SymbolId>,
    /// A function or a class itself, and the default of a field or a parameter.
    pub(in crate::run) value: Option<ValueId>,
    pub(in crate::run) decorators: Vec<CallId>,
    /// A function's parameters, or what a class declares.
    pub(in crate::run) parts: Vec<DeclarationId>,
    pub(in crate::run) bases: Vec<Argument>,
    /// Where its type is written, and that type as a value.
    pub(in crate::run) written_type: Option<(Site, Option<ValueId>)>,
    pub(super) is_entered: bool,
    /// The function that hands it out, and through whose callers a closure's own are found.
    pub(super) returned_by: Option<SymbolId>,
}

impl Machine<'_> {
    /// What a definition declares. Its file is run if it has not been.
    pub(in crate::run) fn declaration(&mut self, symbol: SymbolId) -> Option<DeclarationId> {
        let top = self.load(symbol.file);
        if !self.declaration_of.contains_key(&symbol) {
            // It is used above its place, while the file is still being run.
            let node = self.code(symbol.file).node_of(symbol.definition)?;
            let parent = self.stage.binder.project().definition(symbol).parent;
            let frame = self.containers.get(&(symbol.file, parent)).copied().unwrap_or(top);
            let context = self.top_context(symbol.file, frame)?;
            self.value_of(node, context);
        }
        self.declaration_of.get(&symbol).copied()
    }

    pub(super) fn declare(&mut self, context: Context) -> ValueId {
        let (site, frame) = (context.site, context.frame);
        let code = self.code(site.file);
        let (op, name) = (code.script.node(site.node).op, code.script.text(site.node));
        let known = self.declared_at.get(&(site, frame)).copied();
        let id = known.filter(|_| code.definition_of(site.node).is_some());
        let id = id.unwrap_or_else(|| self.new_declaration(context));
        let value = self.declarations[id.0].value;
        if let (Op::Field | Op::InstanceField, Some(value)) = (op, value) {
            self.write(frame, name, value, context);
            let is_alias = self.is_watched(value) && self.entry(value).made_by.is_none();
            if self.entry(value).is_followed || is_alias {
                let inside =
                    self.containers.iter().find(|(key, it)| **it == frame && key.0 == site.file);
                let facts = self.stage.binder.project().facts(site.file);
                let parent = inside.and_then(|(key, _)| key.1);
                let mut all = facts.indexed_definitions();
                let named = all.find(|(_, it)| it.parent == parent && facts.name(it.name) == name);
                self.wanted
                    .extend(named.map(|(definition, _)| SymbolId { file: site.file, definition }));
            }
        }
        value.unwrap_or_else(|| self.unknown(site))
    }

    fn new_declaration(&mut self, context: Context) -> DeclarationId {
        let Site { file, node } = context.site;
        let (code, id) = (self.code(file), DeclarationId(self.declarations.len()));
        let symbol = code.definition_of(node).map(|definition| SymbolId { file, definition });
        let op = code.script.node(node).op;
        let value = match (op, symbol) {
            (Op::Function, _) => Some(Object::Function { declaration: id, receiver: None }),
            (Op::Class, Some(symbol)) => Some(Object::Symbol { symbol, receiver: None }),
            _ => None,
        };
        let value = value.map(|object| self.make(object, context.site));
        let (decorators, parts, bases, written_type, is_entered) = Default::default();
        let declared = Declared {
            context,
            symbol,
            value,
            decorators,
            parts,
            bases,
            written_type,
            is_entered,
            returned_by: None,
        };
        self.declarations.push(declared);
        self.declared_at.insert((context.site, context.frame), id);
        if let Some(symbol) = symbol.filter(|it| code.node_of(it.definition) == Some(node)) {
            self.declaration_of.insert(symbol, id);
        }
        for &child in code.script.children(node) {
            self.read_part(id, child, context);
        }
        match op {
            Op::Class => {
                self.want_makers(id);
                self.run_class(id, context)
            }
            Op::Function
                if self.forcing == 0
                    && (self.plan.running().binary_search(&file).is_ok()
                        || context.caller.is_some()) =>
            {
                self.waiting.push_back(id)
            }
            _ => {}
        }
        for decorator in code.parts(node, Op::Decorator) {
            let call = self.decorate(decorator, value, context);
            self.declarations[id.0].decorators.push(call);
            self.note_replacement(id, call);
        }
        id
    }

    /// A class that builds on a router makes routers, so the files that use it are run.
    fn want_makers(&mut self, id: DeclarationId) {
        let Some(class) =
            self.declarations[id.0].symbol.filter(|_| !self.declarations[id.0].bases.is_empty())
        else {
            return;
        };
        let mut bases = self.outside_bases(class).into_iter().map(|base| format!("{base}()"));
        if bases.any(|made| matches!(self.outside_object(&made, None), Object::Outside { interest, .. } if interest.is_followed)) {
            self.wanted.insert(class);
        }
    }

    fn note_replacement(&mut self, function: DeclarationId, decorator: CallId) {
        let (callee, result) = (self.calls[decorator.0].callee, self.calls[decorator.0].result);
        let Object::Outside { path, interest, .. } = self.object(callee) else { return };
        let name = path.rsplit('.').next().unwrap_or_default();
        if interest.is_watched && self.stage.watches.iter().any(|it| it.replacing.contains(&name)) {
            // A decorator that is written with no arguments has no result yet.
            self.entry_mut(result).object = self.outside_object(&format!("{path}()"), None);
            self.replacements.insert(function, result);
            self.wanted.extend(self.declarations[function.0].symbol);
        }
    }

    /// What a decorator has put in the place of a function.
    pub(super) fn replacement(&mut self, function: ValueId) -> Option<ValueId> {
        let declaration = match self.object(function) {
            Object::Function { declaration, .. } => declaration,
            Object::Symbol { symbol, .. }
                if self.is_wanted(Some(symbol)) || self.wanted.contains(&symbol) =>
            {
                self.declaration(symbol)?
            }
            _ => return None,
        };
        self.replacements.get(&declaration).copied()
    }

    fn read_part(&mut self, id: DeclarationId, part: NodeId, outer: Context) {
        let script = &self.code(outer.site.file).script;
        let context = Context { site: Site { node: part, ..outer.site }, ..outer };
        match (script.node(part).op, script.children(part)) {
            (Op::Parameter(_), _) => {
                let parameter = self.new_declaration(context);
                self.declarations[id.0].parts.push(parameter);
            }
            (Op::Type, written) => {
                let value = self.run_all(written, context);
                self.declarations[id.0].written_type = Some((context.site, value));
            }
            (Op::Default, _) => self.declarations[id.0].value = Some(self.value_of(part, context)),
            (Op::Base, &[base]) => {
                let keyword =
                    (script.node(base).op == Op::Keyword).then(|| script.text(base).into());
                let value = self.value_of(base, context);
                self.declarations[id.0].bases.push(Argument { keyword, value });
            }
            _ => {}
        }
    }

    fn run_class(&mut self, id: DeclarationId, outer: Context) {
        let (symbol, first) = (self.declarations[id.0].symbol, self.declarations.len());
        let around = self.frame_for_functions(outer.frame);
        let frame = self.new_frame(Some(around), true);
        self.containers.extend(symbol.map(|class| ((class.file, Some(class.definition)), frame)));
        self.run_body(Context { frame, ..outer });
        let parts = (first..self.declarations.len()).filter(|&part| {
            let Context { frame: own, site, .. } = self.declarations[part].context;
            own == frame
                && !matches!(self.code(site.file).script.node(site.node).op, Op::Parameter(_))
        });
        self.declarations[id.0].parts = parts.map(DeclarationId).collect();
    }

    /// Runs the statements of the function or class at the context's site.
    pub(super) fn run_body(&mut self, context: Context) {
        let script = &self.code(context.site.file).script;
        for &child in script.children(context.site.node) {
            let op = script.node(child).op;
            if !matches!(op, Op::Decorator | Op::Parameter(_) | Op::Type | Op::Base) {
                self.value_of(child, context);
            }
        }
    }

    pub(super) fn frame_for_functions(&self, frame: super::FrameId) -> super::FrameId {
        let around = &self.frames[frame.0];
        around.parent.filter(|_| around.is_class).unwrap_or(frame)
    }

    /// Each decorator is logged as a call, whether it has arguments and whether it is ours.
    fn decorate(&mut self, decorator: NodeId, target: Option<ValueId>, outer: Context) -> CallId {
        let script = &self.code(outer.site.file).script;
        let written = script.children(decorator).first().copied().unwrap_or(decorator);
        let context = Context { site: Site { node: written, ..outer.site }, ..outer };
        let call = match (script.node(written).op, script.children(written)) {
            (Op::Call, [callee, arguments @ ..]) => {
                let callee = self.value_of(*callee, context);
                let arguments = self.arguments_of(arguments, context);
                let (first, result) = (self.calls.len(), self.call(callee, &arguments, context));
                let made =
                    self.alternatives(result).into_iter().find_map(|it| self.entry(it).made_by);
                let is_new = |call: &CallId| call.0 >= first;
                let call =
                    made.filter(is_new).filter(|it| self.calls[it.0].context.site == context.site);
                // One of ours may return a library's, as a wrapper does.
                if let Some(inner) = made.filter(is_new).filter(|_| call.is_none()) {
                    self.calls[inner.0].decorated = target;
                }
                self.apply(result, target, context);
                call.unwrap_or_else(|| {
                    let unused = self.unknown(context.site);
                    self.log(Action::Call, (callee, &arguments), unused, context)
                })
            }
            _ => {
                let (callee, unused) =
                    (self.value_of(written, context), self.unknown(context.site));
                self.apply(callee, target, context);
                self.log(Action::Call, (callee, &[]), unused, context)
            }
        };
        self.calls[call.0].decorated = target;
        call
    }

    /// Hands a function or a class to a decorator of ours, which may register it.
    fn apply(&mut self, decorator: ValueId, target: Option<ValueId>, context: Context) {
        let is_function = match self.object(decorator) {
            Object::Symbol { symbol, .. } => {
                self.stage.binder.project().definition(symbol).kind.is_callable()
            }
            object => matches!(object, Object::Function { .. }),
        };
        if let Some(target) = target.filter(|_| is_function) {
            self.call(decorator, &[target.into()], context);
        }
    }
}
