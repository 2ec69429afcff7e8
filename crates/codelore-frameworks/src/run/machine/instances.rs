//! Values of our own classes: how they are built, and what they inherit from outside.

use std::rc::Rc;

use codelore_facts::{Kind, Op, PARTS_IN_BRACES, Space, SymbolId, Types, Value};

use super::heap::{Object, Site, ValueId};
use super::log::{Action, Argument};
use super::names::RECEIVER;
use super::{Context, Machine};
use crate::run::seeds::outside_path;

impl Machine<'_> {
    pub(super) fn construct(
        &mut self,
        (callee, class): (ValueId, SymbolId),
        arguments: &[Argument],
        context: Context,
    ) -> ValueId {
        if self.stage.binder.project().definition(class).kind == Kind::Type {
            return self.underlying_value(arguments, context);
        }
        let instance = self.make(Object::Instance { class, unbuilt: None }, context.site);
        let call = self.log(Action::Call, (callee, arguments), instance, context);
        self.entry_mut(instance).object = Object::Instance { class, unbuilt: Some(call) };
        for base in self.outside_bases(class) {
            let inherited = self.outside(&format!("{base}()"), None, context.site);
            self.hold(instance, inherited);
        }
        let constructors =
            self.lineage(class).flat_map(|class| self.members(class, Kind::Constructor));
        if { constructors }.any(|constructor| self.is_wanted(Some(constructor)))
            || self.entry(instance).is_followed
            || arguments.iter().any(|given| self.entry(given.value).is_followed)
            || self.has_followed_field(class)
        {
            self.build(instance);
        }
        instance
    }

    /// A value of a type such as Go's `type Routes []Route` is one of the type that it is made from.
    fn underlying_value(&mut self, arguments: &[Argument], context: Context) -> ValueId {
        let site = context.site;
        if let [only] = arguments
            && self.code(site.file).script.text(site.node) != PARTS_IN_BRACES
        {
            return only.value;
        }
        let named =
            arguments.iter().filter_map(|given| Some((given.keyword.as_ref()?, given.value)));
        let entries: Vec<_> = named.map(|(name, value)| (self.text(name, site), value)).collect();
        match entries.is_empty() {
            true => self.list(arguments.iter().map(|given| given.value).collect(), site),
            false => self.make(Object::Record(Rc::new(entries)), site),
        }
    }

    /// A struct whose type is left out, and whose fields are given in order, is written as a list.
    pub(super) fn listed_field(&self, values: &[ValueId], context: Context) -> Option<ValueId> {
        let field = self.bound_at(context.site).symbols().find(|it| !it.file.is_stub())?;
        let fields = self.members(self.stage.binder.project().parent_of(field)?, Kind::Field);
        let position = fields.iter().position(|&other| other == field)?;
        (fields.len() == values.len()).then(|| values[position])
    }

    /// Gives an instance its fields, if that has not been done.
    pub(super) fn build(&mut self, instance: ValueId) {
        let Object::Instance { class, unbuilt: Some(call) } = self.object(instance) else { return };
        self.entry_mut(instance).object = Object::Instance { class, unbuilt: None };
        let (arguments, context) =
            (self.calls[call.0].arguments.clone(), self.calls[call.0].context);
        for owner in self.lineage(class).collect::<Vec<_>>().into_iter().rev() {
            self.renew_fields(instance, owner);
        }
        self.initialize(instance, self.lineage(class).collect(), &arguments, context);
    }

    /// Runs the constructor of the first of some classes that has one.
    pub(super) fn initialize(
        &mut self,
        instance: ValueId,
        classes: Vec<SymbolId>,
        arguments: &[Argument],
        context: Context,
    ) {
        let Object::Instance { class, .. } = self.object(instance) else { return };
        let project = self.stage.binder.project();
        let takes_them = |&constructor: &SymbolId| {
            Space::Method(arguments.len().min(255) as u8).admits(project.definition(constructor))
        };
        let mut constructors =
            classes.iter().flat_map(|&class| self.members(class, Kind::Constructor));
        if let Some(constructor) = constructors.find(takes_them) {
            drop(constructors);
            let function = self.declaration(constructor);
            function
                .into_iter()
                .for_each(|it| _ = self.enter(it, Some(instance), arguments, context));
            return;
        }
        drop(constructors);
        let mut unnamed = self.members(class, Kind::Field).into_iter();
        for Argument { keyword, value } in arguments {
            let name =
                keyword.clone().or_else(|| unnamed.next().map(|it| project.name_of(it).into()));
            self.fields.extend(name.map(|name| ((instance, name), *value)));
            self.hold(instance, *value);
        }
        // A base that is given as a field, as Go has it, was made elsewhere.
        for base in self.outside_bases(class) {
            if self.embedded(instance, &base).is_none() {
                let callee = self.outside(&base, None, context.site);
                self.log(Action::Call, (callee, arguments), instance, context);
            }
        }
    }

    /// Each instance has a router of its own, where the class declares one as a field.
    fn renew_fields(&mut self, instance: ValueId, class: SymbolId) {
        for field in self.followed_fields(class) {
            let Some(declared) = self.declaration(field) else { continue };
            let outer = self.declarations[declared.0].context;
            let (code, Site { node, .. }) = (self.code(field.file), outer.site);
            let frame = self.new_frame(Some(outer.frame), false);
            let context = Context { frame, ..outer };
            self.write(frame, RECEIVER, instance, context);
            let is_own = code.script.node(node).op == Op::InstanceField;
            if let Some(default) = code.parts(node, Op::Default).next().filter(|_| is_own) {
                let value = self.value_of(default, context);
                self.fields.insert((instance, code.script.text(node).into()), value);
                self.hold(instance, value);
            }
        }
    }

    fn has_followed_field(&self, class: SymbolId) -> bool {
        self.lineage(class).any(|class| !self.followed_fields(class).is_empty())
    }

    fn followed_fields(&self, class: SymbolId) -> Vec<SymbolId> {
        let mut fields = self.members(class, Kind::Field);
        fields.retain(|field| self.plan.wanted.contains(field) || self.wanted.contains(field));
        fields
    }

    pub(super) fn member_of_instance(
        &mut self,
        instance: ValueId,
        class: SymbolId,
        name: &str,
        context: Context,
    ) -> Option<ValueId> {
        let (binder, own) = (self.stage.binder, Value::Instance(class, Types::NONE));
        let found = binder.member(context.site.file, own, name, Space::Any);
        let found = found.filter(|it| it.symbol().is_some_and(|it| !it.file.is_stub()));
        if found.symbols().any(|symbol| binder.project().definition(symbol).kind.is_callable()) {
            // The binder has chosen among overloads where it knows the call.
            let chosen = self.bound_at(context.site);
            let chosen =
                found.clone().filter(|it| chosen.symbols().any(|own| Some(own) == it.symbol()));
            return self.bound_value(&chosen.or_else(|| found), Some(instance), context);
        }
        self.build(instance);
        if self.entry(instance).parameter_of.is_some() && !found.is_unknown() {
            self.prepare(instance, class, context);
        }
        if let Some(&stored) = self.fields.get(&(instance, name.into())) {
            return Some(stored);
        }
        let owner = found.symbols().next().and_then(|field| binder.project().parent_of(field));
        if let Some(base) = owner.and_then(|owner| self.embedded_with(instance, class, owner)) {
            return Some(self.member(base, name, context));
        }
        match found.symbols().next() {
            // With no caller, what the instance was given is not known.
            Some(_) if self.entry(instance).parameter_of.is_some() => None,
            Some(_) => self.bound_value(&found, Some(instance), context),
            None => self.member_of_outside_base(instance, class, name, context),
        }
    }

    /// Runs a test's set-up on its instance, once.
    fn prepare(&mut self, instance: ValueId, class: SymbolId, context: Context) {
        let (binder, running) = (self.stage.binder, self.entry(instance).parameter_of);
        let names = self.stage.idioms.preparing;
        let is_running = running.is_some_and(|it| names.contains(&binder.project().name_of(it)));
        for &name in names.iter().filter(|_| !is_running) {
            let found = binder.inherited_member(class, name, Space::Any);
            if let Some(method) = found.symbols().find(|method| !method.file.is_stub())
                && self.fields.insert((instance, name.into()), instance).is_none()
                && let Some(function) = self.declaration(method)
            {
                self.enter(function, Some(instance), &[], context);
            }
        }
    }

    pub(super) fn bases_of_receiver(&mut self, context: Context) -> ValueId {
        match self.receiver(context).zip(context.class) {
            Some((instance, class)) => self.make(Object::Super { class, instance }, context.site),
            None => self.unknown(context.site),
        }
    }

    pub(super) fn member_of_bases(
        &mut self,
        instance: ValueId,
        class: SymbolId,
        name: &str,
        context: Context,
    ) -> Option<ValueId> {
        let binder = self.stage.binder;
        let mut own =
            self.lineage(class).skip(1).map(|base| binder.own_member(base, name, Space::Any));
        let found = own.find(|found| !found.is_unknown());
        drop(own);
        match found {
            Some(found) => self.bound_value(&found, Some(instance), context),
            None => self.member_of_outside_base(instance, class, name, context),
        }
    }

    /// `of` is the class, or an instance of it.
    pub(super) fn member_of_outside_base(
        &mut self,
        of: ValueId,
        class: SymbolId,
        name: &str,
        context: Context,
    ) -> Option<ValueId> {
        let mut bases = self.outside_bases(class);
        bases.sort_by_cached_key(|base| {
            !matches!(self.outside_object(base, None), Object::Outside { interest, .. } if interest.is_watched)
        });
        let base = bases.first()?;
        if let Some(embedded) = self.embedded(of, base) {
            return Some(self.member(embedded, name, context));
        }
        let is_instance = matches!(self.object(of), Object::Instance { .. });
        let path = format!("{base}{}.{name}", if is_instance { "()" } else { "" });
        Some(self.outside(&path, Some(of), context.site))
    }

    /// The value that an instance was given for the embedded struct that is or embeds `owner`.
    fn embedded_with(
        &self,
        instance: ValueId,
        class: SymbolId,
        owner: SymbolId,
    ) -> Option<ValueId> {
        let bases = self.stage.binder.hierarchy().bases(class).iter();
        let mut having = bases.filter(|&&base| self.lineage(base).any(|it| it == owner));
        let base = having
            .find_map(|&base| self.embedded(instance, self.stage.binder.project().name_of(base)));
        base.filter(|&base| self.current(base) != instance)
    }

    fn embedded(&self, instance: ValueId, base: &str) -> Option<ValueId> {
        self.fields.get(&(instance, base.rsplit('.').next()?.into())).copied()
    }

    /// The paths of the types from outside that a class inherits from, at any depth.
    pub(in crate::run) fn outside_bases(&self, class: SymbolId) -> Vec<String> {
        let (binder, project) = (self.stage.binder, self.stage.binder.project());
        let of_one = |class: SymbolId| {
            let written = project.facts(class.file).list(project.definition(class).bases).iter();
            written.flat_map(move |&base| binder.type_of(class.file, base).values)
        };
        let paths =
            self.lineage(class).flat_map(of_one).filter_map(|base| outside_path(binder, base));
        paths
            .map(|path| path.strip_suffix("()").map_or_else(|| path.clone(), str::to_owned))
            .collect()
    }

    /// A class and its bases in the repository, in the order of lookup.
    pub(in crate::run) fn lineage(&self, class: SymbolId) -> impl Iterator<Item = SymbolId> {
        let ancestors = self.stage.binder.hierarchy().ancestors(class).iter().copied();
        [class].into_iter().chain(ancestors).filter(|class| !class.file.is_stub())
    }

    pub(super) fn members(&self, class: SymbolId, kind: Kind) -> Vec<SymbolId> {
        let project = self.stage.binder.project();
        let children = self.stage.codebase.children(class);
        children.filter(|&child| project.definition(child).kind == kind).collect()
    }
}
