//! Calls: which are logged, which are entered, and which wait.

use codelore_facts::SymbolId;

use super::declarations::DeclarationId;
use super::heap::{Object, Pending, ValueId};
use super::log::{Action, Argument, argument};
use super::{Context, Machine, with_stack};
use crate::codebase::Purpose;
use crate::run::watch::{Watch, below};

/// How often a function is entered only because an argument holds a router somewhere inside.
const MOST_TRIALS: u32 = 12;
const MOST_IMPLEMENTATIONS: usize = 64;
/// How many layers of middleware a router is sought in.
const MOST_LAYERS: usize = 8;

impl Machine<'_> {
    pub(super) fn call_method(
        &mut self,
        of: ValueId,
        name: &str,
        arguments: &[Argument],
        context: Context,
    ) -> ValueId {
        let of = if self.any_is_followed(arguments) { self.force(of) } else { of };
        self.for_each(of, context.site, |this, of| {
            if let Some(result) = this.builtin_method(of, name, arguments, context) {
                return result;
            }
            let method = this.member_of_one(of, name, context);
            match this.object(method) {
                Object::Deferred(_) if matches!(this.object(of), Object::Deferred(_)) => {
                    this.defer(Pending::Method(of, name.into(), arguments.into()), context)
                }
                _ => this.call(method, arguments, context),
            }
        })
    }

    pub(in crate::run) fn call(
        &mut self,
        callee: ValueId,
        arguments: &[Argument],
        context: Context,
    ) -> ValueId {
        let callee = if self.any_is_followed(arguments) { self.force(callee) } else { callee };
        // A name that any of several wildcard imports may bring is still called only once.
        let is_named =
            |&one: &ValueId| matches!(self.object(one), Object::Outside { of: None, .. });
        if let all @ [_, _, ..] = &self.alternatives(callee)[..]
            && all.iter().all(is_named)
            && let Some(&first) = all.iter().min_by_key(|&&one| !self.is_watched(one))
        {
            let result = self.call(first, arguments, context);
            let made = self.entry(result).made_by.filter(|it| self.calls[it.0].callee == first);
            made.into_iter().for_each(|call| self.calls[call.0].callee = callee);
            return result;
        }
        with_stack(|| {
            self.for_each(callee, context.site, |this, one| this.call_one(one, arguments, context))
        })
    }

    fn call_one(&mut self, callee: ValueId, arguments: &[Argument], context: Context) -> ValueId {
        let project = self.stage.binder.project();
        let (symbol, receiver) = match self.object(callee) {
            Object::Outside { .. } => return self.call_outside(callee, arguments, context),
            Object::Indexed { of, .. } => return self.call(of, arguments, context),
            Object::Deferred(_) => {
                return self.defer(Pending::Call(callee, arguments.into()), context);
            }
            Object::Super { class, instance } => {
                self.initialize(
                    instance,
                    self.lineage(class).skip(1).collect(),
                    arguments,
                    context,
                );
                return instance;
            }
            Object::Symbol { symbol, .. } if project.definition(symbol).kind.is_type() => {
                return self.construct((callee, symbol), arguments, context);
            }
            Object::Symbol { symbol, receiver } => (Some(symbol), receiver),
            Object::Function { declaration, receiver } => {
                (self.declarations[declaration.0].symbol, receiver)
            }
            _ => return self.make_from(callee, Object::Unknown, context.site),
        };
        let is_local = |it: SymbolId| project.facts(it.file).is_local(it.definition);
        let is_given = |given: &Argument| {
            let mut all = self.alternatives(given.value).into_iter().map(|one| self.entry(one));
            all.any(|one| one.is_followed && matches!(one.object, Object::Outside { .. }))
        };
        // The methods of a router's subclass may add routes however often they are called.
        let is_router = |it| matches!(self.object(it), Object::Instance { class, .. } if self.wanted.contains(&class));
        let is_sure = symbol.is_none_or(is_local)
            || self.is_wanted(symbol)
            || arguments.iter().any(is_given)
            || receiver.is_some_and(is_router);
        let is_held = self.any_is_followed(arguments)
            || receiver.is_some_and(|it| self.entry(it).is_followed);
        let mut results = Vec::new();
        let enters = (is_sure || is_held) && !self.is_set_up(symbol, arguments, context);
        for function in if enters { self.bodies(callee) } else { Vec::new() } {
            if is_sure || self.may_try(self.declarations[function.0].context.site, MOST_TRIALS) {
                results.push(self.enter(function, receiver, arguments, context));
            }
        }
        let result = match results[..] {
            [] => self.defer(Pending::Call(callee, arguments.into()), context),
            _ => self.either(&results, context.site),
        };
        let is_made = match self.object(result) {
            Object::Function { declaration, .. } => {
                self.declarations[declaration.0].context.caller.is_some()
            }
            _ => results.is_empty(),
        };
        // A function that only hands on the middleware around a router must not hide that router.
        let is_made = is_made && !self.wraps_followed(result);
        self.returned_by.extend(is_made.then(|| (result, (symbol, arguments.into()))));
        result
    }

    /// Whether a test calls a function of the application for nothing that a rule will ask about.
    fn is_set_up(
        &self,
        function: Option<SymbolId>,
        arguments: &[Argument],
        context: Context,
    ) -> bool {
        let is_text = |given: &Argument| {
            matches!(self.object(given.value), Object::Text(_) | Object::Joined(_))
        };
        self.stage.idioms.is_typed
            && self.purpose_of(context) == Purpose::Test
            && function
                .is_some_and(|it| self.stage.codebase.purpose(it.file) == Purpose::Application)
            && !arguments.iter().any(is_text)
    }

    /// What runs when a function of ours is called. Of an interface's method, that is any that fulfils it.
    pub(super) fn bodies(&mut self, callee: ValueId) -> Vec<DeclarationId> {
        match self.object(callee) {
            Object::Function { declaration, .. } => vec![declaration],
            Object::Symbol { symbol, .. } => {
                let mut symbols = vec![symbol];
                if self.stage.binder.project().definition(symbol).body.is_none() {
                    symbols.extend(
                        self.stage.users.descendants(symbol).into_iter().take(MOST_IMPLEMENTATIONS),
                    );
                    symbols.retain(|it| {
                        *it == symbol
                            || self.stage.codebase.purpose(it.file) == Purpose::Application
                    });
                }
                symbols.into_iter().filter_map(|symbol| self.declaration(symbol)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn call_outside(
        &mut self,
        callee: ValueId,
        arguments: &[Argument],
        context: Context,
    ) -> ValueId {
        let Object::Outside { path, of, interest } = self.object(callee) else { return callee };
        if let Some(result) = self.builtin_function(&path, arguments, context) {
            return result;
        }
        // `app.route("/")(view)` is how a decorator is applied by hand.
        if let (Some(call), [only], None) = (self.entry(callee).made_by, arguments, of) {
            self.calls[call.0].decorated.get_or_insert(only.value);
        }
        let name = path.rsplit('.').next().unwrap_or_default();
        if let (Some(instance), Some(base)) = (of, path.strip_suffix("().__init__")) {
            let base = self.outside(base, None, context.site);
            self.log(Action::Call, (base, arguments), instance, context);
            return instance;
        }
        let result = self.outside(&format!("{path}()"), None, context.site);
        self.entry_mut(result).parameter_of = self.entry(callee).parameter_of;
        let call = self.log(Action::Call, (callee, arguments), result, context);
        let hands_over = |watch: &Watch| {
            watch.callbacks.contains(&name) && watch.paths().any(|top| below(top, &path).is_some())
        };
        if interest.is_watched && self.stage.watches.iter().any(hands_over) {
            let router = self.outside(&format!("{path}(0)"), None, context.site);
            let entry = self.entry_mut(router);
            (entry.is_followed, entry.made_by) = (true, Some(call));
            self.calls[call.0].handed_over = Some(router);
            let functions = arguments.iter().map(|given| given.value).enumerate();
            for (position, function) in functions {
                // What follows the function is handed on to it, as a plugin's options are.
                let given = [&[router.into()], &arguments[position + 1..]].concat();
                self.call_back(function, &given, context);
            }
        }
        let defaulting = self.stage.idioms.defaulting.iter().find(|(own, ..)| **own == *path);
        match defaulting.and_then(|&(_, position, keyword)| argument(arguments, position, keyword))
        {
            Some(default) => self.either(&[result, default], context.site),
            None => result,
        }
    }

    /// Calls each function of ours that a value may be. A module stands for its default export.
    pub(super) fn call_back(&mut self, function: ValueId, given: &[Argument], context: Context) {
        let mut function = self.force(function);
        if let Object::Module(_) = self.object(function) {
            let default = self.member(function, "default", context);
            function = self.force(default);
        }
        for one in self.alternatives(function) {
            let is_function = match self.object(one) {
                Object::Symbol { symbol, .. } => {
                    !self.stage.binder.project().definition(symbol).kind.is_type()
                }
                object => matches!(object, Object::Function { .. }),
            };
            if is_function {
                self.call(one, given, context);
            }
        }
    }

    fn wraps_followed(&self, value: ValueId) -> bool {
        let inner = |outer: &ValueId| {
            let given = self.returned_by.get(outer)?.1.iter().map(|given| given.value);
            given
                .min_by_key(|it| (!self.entry(*it).is_followed, !self.returned_by.contains_key(it)))
        };
        let mut layers = std::iter::successors(inner(&value), inner).take(MOST_LAYERS);
        layers.any(|layer| self.entry(layer).is_followed)
    }

    fn any_is_followed(&self, arguments: &[Argument]) -> bool {
        arguments.iter().any(|given| self.entry(given.value).is_followed)
    }

    pub(in crate::run) fn is_watched(&self, value: ValueId) -> bool {
        matches!(self.entry(value).object, Object::Outside { interest, .. } if interest.is_watched)
    }
}
