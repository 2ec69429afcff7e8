//! Running a function of ours, for a caller or with none.

use std::rc::Rc;

use codelore_facts::{Kind, Op, ParameterKind, SymbolId};

use super::declarations::DeclarationId;
use super::heap::{Object, ValueId};
use super::log::{Argument, Caller, argument};
use super::names::RECEIVER;
use super::{Context, Machine};
use crate::codebase::Purpose;
use crate::run::Supplier;
use crate::run::seeds::outside_path;

const MOST_CALL_DEPTH: usize = 32;
/// How often a function may be among its own callers, as one that walks a tree of routes is.
const MOST_RECURSION: usize = 3;

impl<'a> Machine<'a> {
    pub(super) fn enter(
        &mut self,
        function: DeclarationId,
        receiver: Option<ValueId>,
        arguments: &[Argument],
        context: Context,
    ) -> ValueId {
        let site = self.declarations[function.0].context.site;
        let (depth, repeats) = self.callers_of(context).fold((0, 0), |(depth, repeats), caller| {
            (depth + 1, repeats + usize::from(caller.function == site))
        });
        let is_function = self.code(site.file).script.node(site.node).op == Op::Function;
        if depth >= MOST_CALL_DEPTH || repeats >= MOST_RECURSION || !is_function {
            return self.unknown(context.site);
        }
        // A test's call says nothing of how the application calls it.
        let (purpose, root) = (self.purpose_of(context), self.roots[context.root].function);
        let own_purpose = self.purpose_of(self.declarations[function.0].context);
        if self.forcing == 0
            && root != Some(site)
            && [Purpose::Application, own_purpose].contains(&purpose)
        {
            self.entered.insert(site);
            self.declarations[function.0].is_entered = true;
        }
        self.callers.push(Caller { site: context.site, function: site, outer: context.caller });
        let inner =
            self.open(function, Context { caller: Some(self.callers.len() - 1), ..context });
        self.pass(function, receiver, arguments, inner);
        self.finish_call(inner)
    }

    /// Runs a function that nothing is known to call.
    pub(super) fn enter_blindly(&mut self, function: DeclarationId, context: Context) {
        let (symbol, inner) = (self.declarations[function.0].symbol, self.open(function, context));
        let receiver = inner
            .class
            .map(|class| self.make(Object::Instance { class, unbuilt: None }, inner.site));
        receiver.into_iter().for_each(|receiver| self.entry_mut(receiver).parameter_of = symbol);
        let (owner, mut arguments) =
            (symbol.or(self.declarations[function.0].returned_by), Vec::new());
        for parameter in self.declarations[function.0].parts.clone() {
            let (kind, name) = self.parameter(parameter);
            if kind != ParameterKind::Receiver || receiver.is_none() {
                let value = self.supplied(symbol, name, inner, 0);
                arguments.push(value.unwrap_or_else(|| self.stand_in(parameter, owner)).into());
            }
        }
        self.pass(function, receiver, &arguments, inner);
        let result = self.finish_call(inner);
        self.wanted.extend(symbol.filter(|_| self.entry(result).is_followed));
        let returned = match self.object(result) {
            Object::Record(entries) => entries.iter().map(|entry| entry.1).collect(),
            _ => vec![result],
        };
        for value in returned {
            if let Object::Function { declaration, .. } = self.object(value) {
                self.declarations[declaration.0].returned_by = owner;
            }
        }
    }

    /// What a framework gives a parameter, if that is something that the rules follow.
    fn supplied(
        &mut self,
        function: Option<SymbolId>,
        name: &str,
        context: Context,
        depth: usize,
    ) -> Option<ValueId> {
        let suppliers = self.stage.suppliers.get(&function?)?;
        let supplier = match suppliers.iter().find(|(own, _)| own == name)?.1 {
            Supplier::Own(supplier) => supplier,
            Supplier::Outside(path) => return Some(self.outside(path, None, context.site)),
        };
        let body = (self.is_wanted(Some(supplier)) && depth < MOST_RECURSION)
            .then(|| self.declaration(supplier))??;
        let mut arguments = Vec::new();
        for parameter in self.declarations[body.0].parts.clone() {
            let name = self.parameter(parameter).1;
            let value = self.supplied(Some(supplier), name, context, depth + 1);
            arguments.extend(value.map(|value| Argument { keyword: Some(name.into()), value }));
        }
        Some(self.enter(body, None, &arguments, context))
    }

    /// An argument that is not known: of its declared type if a rule follows that, or its default.
    fn stand_in(&mut self, parameter: DeclarationId, function: Option<SymbolId>) -> ValueId {
        let declared = &self.declarations[parameter.0];
        let (site, default, written) =
            (declared.context.site, declared.value, declared.written_type);
        let types = written.map(|(site, _)| self.named_in(site)).unwrap_or_default();
        let project = self.stage.binder.project();
        let mut symbols = types.iter().filter_map(|named| named.symbol());
        let is_enum = symbols.any(|class| project.definition(class).kind == Kind::Enum);
        let paths: Vec<String> =
            types.into_iter().filter_map(|it| outside_path(self.stage.binder, it)).collect();
        let mut objects = paths.iter().map(|path| self.outside_object(&format!("{path}()"), None));
        let typed = objects.find(
            |object| matches!(object, Object::Outside { interest, .. } if interest.is_followed),
        );
        let may_be_name = |all: &[&str]| paths.iter().any(|path| all.contains(&path.as_str()));
        let tells = written.is_none()
            || typed.is_some()
            || is_enum
            || self.stage.idioms.name_types.is_none_or(may_be_name);
        let value = self.make(typed.unwrap_or(Object::Unknown), site);
        self.entry_mut(value).parameter_of = function.filter(|_| tells);
        let is_plain = |&default: &ValueId| !matches!(self.object(default), Object::Outside { interest, .. } if !interest.is_table);
        default.filter(is_plain).map_or(value, |default| self.either(&[value, default], site))
    }

    /// All that the names inside a node lead to, in order.
    pub(in crate::run) fn named_in(&self, site: super::Site) -> Vec<codelore_facts::Value> {
        let script = &self.code(site.file).script;
        let terms = script.terms_in(script.node(site.node).span).iter();
        terms.flat_map(|&(_, kind, term)| self.bound(site, kind, term).values).collect()
    }

    fn open(&mut self, function: DeclarationId, context: Context) -> Context {
        let (outer, symbol) =
            (self.declarations[function.0].context, self.declarations[function.0].symbol);
        let around = self.frame_for_functions(outer.frame);
        let frame = self.new_frame(Some(around), false);
        let class = symbol.and_then(|method| self.class_of(method));
        let is_closure = class.is_none() && outer.class.is_some();
        let class = if is_closure { outer.class } else { class };
        Context { site: outer.site, frame, function_frame: frame, class, ..context }
    }

    pub(super) fn class_of(&self, method: SymbolId) -> Option<SymbolId> {
        let (project, hierarchy) = (self.stage.binder.project(), self.stage.binder.hierarchy());
        let holders = [method].into_iter().chain(project.parent_of(method));
        let owner = { holders }.find_map(|holder| hierarchy.owners(holder).first().copied());
        let class = owner.or_else(|| project.parent_of(method))?;
        (!class.file.is_stub() && project.definition(class).kind.is_type()).then_some(class)
    }

    fn finish_call(&mut self, context: Context) -> ValueId {
        self.run_body(context);
        let returned = std::mem::take(&mut self.frames[context.frame.0].returned);
        self.pass_over_early_returns(&returned, context.site);
        let returned: Vec<ValueId> = returned.into_iter().map(|(value, _)| value).collect();
        self.either(&returned, context.site)
    }

    /// What a function returns before it reads a setting is no default of that setting.
    fn pass_over_early_returns(&mut self, returned: &[(ValueId, usize)], site: super::Site) {
        let plain: Vec<_> = returned.iter().copied().filter(|it| self.is_plain(it.0)).collect();
        let Some(&(_, first)) = plain.first() else { return };
        let values = returned.iter().flat_map(|it| self.alternatives(it.0));
        let calls: Vec<_> = values.filter_map(|value| self.entry(value).made_by).collect();
        for call in calls.into_iter().filter(|call| call.0 >= first) {
            let later = plain.iter().find(|&&(_, logged)| logged > call.0);
            let fallback = later.map_or_else(|| self.unknown(site), |it| it.0);
            self.calls[call.0].fallback.get_or_insert(fallback);
        }
    }

    pub(in crate::run) fn parameter(&self, parameter: DeclarationId) -> (ParameterKind, &'a str) {
        let site = self.declarations[parameter.0].context.site;
        let script = &self.code(site.file).script;
        match script.node(site.node).op {
            Op::Parameter(kind) => (kind, script.text(site.node)),
            _ => (ParameterKind::Required, ""),
        }
    }

    /// Gives a function's parameters their values.
    fn pass(
        &mut self,
        function: DeclarationId,
        receiver: Option<ValueId>,
        arguments: &[Argument],
        context: Context,
    ) {
        let parameters = self.declarations[function.0].parts.clone();
        let names: Vec<&str> =
            parameters.iter().map(|&parameter| self.parameter(parameter).1).collect();
        let mut unnamed =
            arguments.iter().filter(|given| given.keyword.is_none()).map(|given| given.value);
        let (mut receiver, site) = (receiver, context.site);
        for &parameter in &parameters {
            let (kind, name) = self.parameter(parameter);
            let (node, default) = (
                self.declarations[parameter.0].context.site.node,
                self.declarations[parameter.0].value,
            );
            let given = match kind {
                ParameterKind::Receiver if context.class.is_some() => {
                    // A method that is called on its class takes that class, or else its first argument.
                    let is_instance = |&first: &ValueId| matches!(self.object(first), Object::Instance { class, .. } if Some(class) == context.class);
                    let first = unnamed
                        .clone()
                        .next()
                        .filter(|first| receiver.is_none() && is_instance(first));
                    let class =
                        context.class.map(|symbol| Object::Symbol { symbol, receiver: None });
                    receiver = receiver.or_else(|| first.and_then(|_| unnamed.next()));
                    receiver.or_else(|| class.map(|class| self.make(class, site)))
                }
                ParameterKind::Receiver => receiver.or_else(|| unnamed.next()),
                ParameterKind::Rest => Some(self.list(unnamed.by_ref().collect(), site)),
                ParameterKind::Keywords => {
                    let mut entries = Vec::new();
                    for Argument { keyword, value } in arguments {
                        let spare = keyword.as_deref().filter(|keyword| !names.contains(keyword));
                        entries.extend(spare.map(|keyword| (self.text(keyword, site), *value)));
                    }
                    Some(self.make(Object::Record(Rc::new(entries)), site))
                }
                _ => argument(arguments, usize::MAX, name).or_else(|| unnamed.next()),
            };
            let value = given.or(default).unwrap_or_else(|| self.make(Object::Nothing, site));
            let script = &self.code(site.file).script;
            let is_pattern = |&&child: &&_| {
                matches!(script.node(child).op, Op::List | Op::Record | Op::Name | Op::Member)
            };
            self.write(context.frame, name, value, context);
            receiver.into_iter().for_each(|it| self.write(context.frame, RECEIVER, it, context));
            for &pattern in script.children(node).iter().filter(is_pattern) {
                self.assign(pattern, value, true, context);
            }
        }
        receiver.into_iter().for_each(|it| self.write(context.frame, RECEIVER, it, context));
    }
}
