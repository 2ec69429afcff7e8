//! Reading and writing the members, keys and positions of values.

use std::rc::Rc;

use codelore_facts::{FileId, Kind, Space, SymbolId, Value};

use super::heap::{MOST_ITEMS, Object, Pending, ValueId};
use super::log::Action;
use super::{Context, Machine};
use crate::run::below;
use crate::run::seeds::outside_path;

impl Machine<'_> {
    pub(in crate::run) fn member(&mut self, of: ValueId, name: &str, context: Context) -> ValueId {
        self.for_each(of, context.site, |this, of| match this.object(of) {
            Object::Outside { interest, .. } if interest.is_table => {
                let key = this.text(name, context.site);
                this.read_table(of, key, context)
            }
            _ => this.member_of_one(of, name, context),
        })
    }

    pub(super) fn member_of_one(&mut self, of: ValueId, name: &str, context: Context) -> ValueId {
        let (site, binder) = (context.site, self.stage.binder);
        let of = self.replacement(of).unwrap_or(of);
        if let Some(&stored) = self.fields.get(&(of, name.into())) {
            return stored;
        }
        let inside = |owner| binder.member(site.file, owner, name, Space::Any);
        let found = match self.object(of) {
            Object::Record(entries) => {
                self.steps += entries.len() as u64 / 16;
                let mut entries = entries.iter().rev();
                let entry =
                    entries.find(|&&(key, _)| self.known_text(key).as_deref() == Some(name));
                Some(entry.map_or_else(|| self.make(Object::Nothing, site), |entry| entry.1))
            }
            Object::List(values) => self.listed_field(&values, context),
            Object::Instance { class, .. } => self.member_of_instance(of, class, name, context),
            Object::Super { class, instance } => {
                self.member_of_bases(instance, class, name, context)
            }
            Object::Module(module) => {
                self.bound_value(&inside(Value::Module(module)), None, context)
            }
            Object::Symbol { symbol, .. } => {
                let own = inside(Value::Symbol(symbol));
                self.bound_value(&own, None, context)
                    .or_else(|| self.member_of_outside_base(of, symbol, name, context))
            }
            Object::Indexed { of, .. } => Some(self.member(of, name, context)),
            Object::Outside { path, .. } if let Some(own) = self.mirrored(&path, name, context) => {
                Some(own)
            }
            // A library may hand back a value of ours, as a container or a generic function does.
            Object::Outside { path, interest, .. }
                if !interest.is_followed
                    && path.contains('(')
                    && self.is_own_method(name, context) =>
            {
                None
            }
            Object::Outside { path, interest, .. }
                if interest.is_router
                    && let Some(method) = self.added_method(&path, name) =>
            {
                Some(self.symbol_value(method, Some(of), context))
            }
            Object::Outside { path, interest, .. } => {
                let typed = (!interest.is_watched).then(|| self.watched_by_type(of, name, context));
                Some(
                    typed
                        .flatten()
                        .unwrap_or_else(|| self.outside(&format!("{path}.{name}"), Some(of), site)),
                )
            }
            _ => None,
        };
        found.unwrap_or_else(|| self.member_by_type(of, name, context))
    }

    /// The variable of ours that a member from outside stands for.
    fn mirrored(&mut self, path: &str, name: &str, context: Context) -> Option<ValueId> {
        let (_, find) = self.stage.idioms.mirror.filter(|&(own, _)| own == path)?;
        let codebase = self.stage.codebase;
        let by_name = self.mirrored.get_or_insert_with(|| {
            let mut by_name = rustc_hash::FxHashMap::<_, Vec<_>>::default();
            for variable in find(codebase) {
                by_name.entry(codebase.project.name_of(variable)).or_default().push(variable);
            }
            by_name
        });
        let variables = by_name.get(name)?.clone().into_iter();
        let values: Vec<ValueId> =
            variables.map(|variable| self.defer(Pending::Global(variable), context)).collect();
        Some(self.either(&values, context.site))
    }

    /// A module that lists its exports, as a record of them.
    pub(super) fn exports_of(&mut self, module: ValueId, context: Context) -> Option<ValueId> {
        let Object::Module(id) = self.object(module) else { return None };
        let (project, file) = (self.stage.binder.project(), FileId(id.0));
        let is_file = file.index() < project.file_count() && project.is_source(file);
        let facts = is_file.then(|| project.facts(file))?;
        let mut names: Vec<&str> = facts.exports.iter().map(|it| facts.name(it.name)).collect();
        names.dedup();
        let entries = names
            .into_iter()
            .map(|name| (self.text(name, context.site), self.member(module, name, context)));
        let entries: Vec<_> = entries.collect();
        (!entries.is_empty()).then(|| self.make(Object::Record(Rc::new(entries)), context.site))
    }

    fn is_own_method(&self, name: &str, context: Context) -> bool {
        let project = self.stage.binder.project();
        self.bound_at(context.site).symbols().any(|symbol| {
            !symbol.file.is_stub()
                && project.name_of(symbol) == name
                && project.definition(symbol).kind == Kind::Method
        })
    }

    /// The method that an `impl` block of ours adds to the type from outside where a path starts.
    fn added_method(&self, path: &str, name: &str) -> Option<SymbolId> {
        let binder = self.stage.binder;
        let extends_it = |&&method: &&SymbolId| {
            let Some(block) = binder.project().parent_of(method) else { return false };
            let types = binder.type_of(block.file, binder.project().definition(block).owner).values;
            let mut owners = types.into_iter().filter_map(|owner| outside_path(binder, owner));
            owners.any(|owner| below(owner.trim_end_matches("()"), path).is_some())
        };
        self.stage.users.methods_in_blocks(name).iter().find(extends_it).copied()
    }

    /// Of a value that is not known, the binder may know the type.
    fn member_by_type(&mut self, of: ValueId, name: &str, context: Context) -> ValueId {
        if let Some(watched) = self.watched_by_type(of, name, context) {
            return watched;
        }
        let (found, project) = (self.bound_at(context.site), self.stage.binder.project());
        let found = found.filter(|value| match value.symbol() {
            Some(symbol) => !symbol.file.is_stub() && project.name_of(symbol) == name,
            None => matches!(value, Value::Module(_) | Value::Outside { .. }),
        });
        let is_deferred = matches!(self.object(of), Object::Deferred(_));
        let is_method = found.symbols().any(|it| project.definition(it).kind.is_callable());
        if is_deferred && !is_method {
            return self.defer(Pending::Member(of, name.into()), context);
        }
        let value = match self.bound_value(&found, Some(of), context) {
            Some(method) if is_method => return method,
            // A field has its default, unless whoever made the value has given it another.
            Some(default) => {
                let given = self.make_from(of, Object::Unknown, context.site);
                match self.object(default) {
                    Object::Unknown | Object::Nothing => given,
                    Object::Outside { .. } => default,
                    _ => self.either(&[given, default], context.site),
                }
            }
            None => self.make_from(of, Object::Unknown, context.site),
        };
        if self.entry(value).is_followed {
            self.wanted.extend(self.entry(of).parameter_of);
        }
        self.fields.insert((of, name.into()), value);
        value
    }

    /// The member, if the declared type of `of` is one that a rule watches.
    fn watched_by_type(&mut self, of: ValueId, name: &str, context: Context) -> Option<ValueId> {
        let found = self.bound_at(context.site);
        let paths = found.values.iter().filter_map(|&value| outside_path(self.stage.binder, value));
        let path = paths.collect::<Vec<_>>().into_iter().find(|path| {
            matches!(self.outside_object(path, None), Object::Outside { interest, .. } if interest.is_watched)
        })?;
        let owner = path.strip_suffix(name)?.strip_suffix('.')?;
        // Of several things that it may be, the one that is known to be of the type is it.
        let known = self.force(of);
        let known = self.alternatives(known).into_iter().find(|&one| self.entry(one).is_followed);
        let of = known.unwrap_or(of);
        match self.object(of) {
            Object::Outside { path, interest, .. } if interest.is_watched => {
                return Some(self.outside(&format!("{path}.{name}"), Some(of), context.site));
            }
            Object::Unknown | Object::Outside { .. } => {
                let object = self.outside_object(owner, None);
                let entry = self.entry_mut(of);
                entry.is_followed =
                    matches!(object, Object::Outside { interest, .. } if interest.is_followed);
                entry.object = object;
            }
            _ => {}
        }
        Some(self.outside(&path, Some(of), context.site))
    }

    fn read_table(&mut self, table: ValueId, key: ValueId, context: Context) -> ValueId {
        let result = self.unknown(context.site);
        self.log(Action::Read, (table, &[key.into()]), result, context);
        result
    }

    pub(super) fn index(&mut self, of: ValueId, keys: &[ValueId], context: Context) -> ValueId {
        let site = context.site;
        self.for_each(of, site, |this, of| match (this.object(of), keys) {
            (Object::Outside { interest, .. }, &[key]) if interest.is_table => {
                this.read_table(of, key, context)
            }
            (Object::Deferred(_), &[key]) => this.defer(Pending::Index(of, key), context),
            (Object::Outside { path, .. }, _) if !path.contains('(') => {
                this.make(Object::Indexed { of, keys: keys.into() }, site)
            }
            (Object::Symbol { .. } | Object::Function { .. }, _) => {
                this.make(Object::Indexed { of, keys: keys.into() }, site)
            }
            (object, &[key]) => {
                this.for_each(key, site, |this, key| match (&object, this.known_text(key)) {
                    (Object::List(_), Some(text)) if let Ok(position) = text.parse() => {
                        this.position(of, position, context)
                    }
                    (Object::List(_), _) | (_, None) => this.make_from(of, Object::Unknown, site),
                    (_, Some(name)) => this.member_of_one(of, &name, context),
                })
            }
            _ => this.unknown(site),
        })
    }

    /// The first of several results stands for a whole that is not known, as in `value, ok := get()`.
    pub(super) fn position(&mut self, of: ValueId, position: usize, context: Context) -> ValueId {
        self.for_each(of, context.site, |this, of| match this.object(of) {
            Object::List(items) => items
                .get(position)
                .copied()
                .unwrap_or_else(|| this.make(Object::Nothing, context.site)),
            Object::Deferred(_) => this.defer(Pending::Position(of, position), context),
            Object::Unknown if this.entry(of).made_by.is_none() => {
                this.make_from(of, Object::Unknown, context.site)
            }
            _ if position == 0 => of,
            _ => this.make_from(of, Object::Unknown, context.site),
        })
    }

    pub(super) fn store(&mut self, of: ValueId, key: ValueId, value: ValueId, context: Context) {
        let name = self.known_text(key);
        for of in self.alternatives(of) {
            let of = if self.entry(value).is_followed { self.force(of) } else { of };
            self.hold(of, value);
            match &mut self.entry_mut(of).object {
                Object::Record(entries) => {
                    if entries.len() < MOST_ITEMS {
                        Rc::make_mut(entries).push((key, value));
                    }
                    continue;
                }
                &mut Object::Outside { interest, .. } => {
                    let nothing = self.make(Object::Nothing, context.site);
                    self.log(Action::Write, (of, &[key.into(), value.into()]), nothing, context);
                    if interest.is_table {
                        continue;
                    }
                }
                Object::Symbol { .. } | Object::Module(_) => {
                    let found = self.bound_at(context.site);
                    let globals = found.symbols().filter(|symbol| !symbol.file.is_stub());
                    globals.for_each(|global| self.set_global(global, value, context));
                }
                _ => {
                    // The other methods reach it through the field.
                    if self.entry(value).is_followed
                        && self.purpose_of(context) == crate::codebase::Purpose::Test
                    {
                        let fields = self.bound_at(context.site);
                        self.wanted.extend(fields.symbols().filter(|field| !field.file.is_stub()));
                    }
                    self.build(of)
                }
            }
            let Some(name) = name.as_deref() else { continue };
            let old =
                self.fields.get(&(of, name.into())).copied().filter(|_| context.branch.is_some());
            let value = old.map_or(value, |old| self.either(&[old, value], context.site));
            self.fields.insert((of, name.into()), value);
        }
    }
}
