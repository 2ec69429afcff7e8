//! The names inside modules: their own, those of submodules, and those that stars bring in.

use codelore_facts::{
    Binder, FileId, Found, ImportIndex, Kind, ModuleId, Space, SymbolId, Takes, Term, TermIndex,
    Value,
};
use rustc_hash::FxHashSet;

use super::PythonResolver;
use super::imports::{Finder, Location};
use crate::top_name;

/// A name is not sought through more star imports than this.
const MOST_STARRED_MODULES: usize = 1024;

/// Where a star import gets a name from.
enum Starred {
    Binding(FileId, TermIndex),
    Submodule(ModuleId),
}

impl PythonResolver<'_> {
    pub(super) fn imported_value(
        &self,
        binder: &Binder<'_>,
        file: FileId,
        import: ImportIndex,
    ) -> Found {
        let facts = self.project.facts(file);
        let specifier = facts.name(facts.import(import).specifier);
        match (self.location(file, import), facts.import(import).takes) {
            (Location::External(_), Takes::Name(name)) => {
                binder.outside(&format!("{specifier}.{}", facts.name(name)))
            }
            (Location::External(_), _) => binder.outside(specifier),
            (Location::Data, _) => Value::External.into(),
            (Location::Missing(_), _) => Found::default(),
            // `from . import name` in a package's own file is what binds that name.
            (&Location::Module { module, submodule }, Takes::Name(_))
                if [self.modules.get(module).file, self.modules.get(module).stub]
                    .contains(&Some(file))
                    && submodule.is_some() =>
            {
                submodule.into_iter().map(Value::Module).collect()
            }
            (&Location::Module { module, submodule }, Takes::Name(name)) => {
                self.attribute(binder, module, facts.name(name), submodule)
            }
            (&Location::Module { module, .. }, _) => Value::Module(module).into(),
        }
    }

    /// The `a` that `import a.b` binds.
    pub(super) fn top_package(
        &self,
        binder: &Binder<'_>,
        file: FileId,
        import: ImportIndex,
    ) -> Found {
        let facts = self.project.facts(file);
        let dotted = facts.name(facts.import(import).specifier);
        let (name, depth) = (top_name(dotted), dotted.matches('.').count());
        let location = self.location(file, import);
        let above = location.module().and_then(|module| self.modules.ancestors(module).nth(depth));
        // The tree does not lead back up from a package that a link or a manifest has renamed.
        let top = above.filter(|&top| self.modules.get(top).name == name);
        let top = top.or_else(|| Finder::new(self, file).locate(name, None).module());
        top.map_or_else(|| binder.outside(name), |top| Value::Module(top).into())
    }

    /// `name` in a module. What its code binds replaces a submodule of that name.
    pub(super) fn attribute(
        &self,
        binder: &Binder<'_>,
        module: ModuleId,
        name: &str,
        submodule: Option<ModuleId>,
    ) -> Found {
        let is_definition = |starred: &Starred| match *starred {
            Starred::Binding(file, term) => {
                matches!(self.project.facts(file).term(term), Term::Definition(_))
            }
            Starred::Submodule(_) => false,
        };
        let bound = match self.modules.binding(module, name) {
            Some((file, term)) => binder.evaluate(file, term),
            None => (self.modules.get(module).file)
                .and_then(|file| self.starred(file, name))
                .filter(|starred| submodule.is_none() || is_definition(starred))
                .map_or_else(Found::default, |starred| starred.value(binder)),
        };
        bound.or_else(|| submodule.into_iter().map(Value::Module).collect())
    }

    /// Whether the module's code binds `name`, itself or by a star import.
    pub(super) fn has_attribute(&self, module: ModuleId, name: &str) -> bool {
        self.modules.binding(module, name).is_some()
            || self.modules.get(module).file.is_some_and(|file| self.starred(file, name).is_some())
    }

    pub(super) fn submodule(
        &self,
        file: FileId,
        package: ModuleId,
        name: &str,
    ) -> Option<ModuleId> {
        self.modules.child(package, name).or_else(|| {
            let may_be_elsewhere =
                self.modules.is_namespace(package) && self.modules.binding(package, name).is_none();
            may_be_elsewhere.then(|| Finder::new(self, file).portion(package, name))?
        })
    }

    /// A name that `file` does not bind itself.
    pub(super) fn starred_or_built_in(
        &self,
        binder: &Binder<'_>,
        file: FileId,
        name: &str,
    ) -> Found {
        self.starred(file, name).map_or_else(
            || binder.outside(&format!("builtins.{name}")),
            |starred| starred.value(binder),
        )
    }

    /// `self.name = value` makes no new field where a base declares one, or has a property for it.
    pub(super) fn class_member(&self, binder: &Binder<'_>, class: SymbolId, name: &str) -> Found {
        let found = binder.inherited_member(class, name, Space::Any);
        let [Value::Symbol(field)] = found.values[..] else {
            let runs = |value: Value| {
                value.symbol().is_none_or(|it| !self.project.definition(it).is_overload)
            };
            return found.clone().filter(runs).or_else(|| found);
        };
        // Whether only methods assign to it, and whether it has a type of its own.
        let origin = |symbol: SymbolId| {
            let (facts, definition) =
                (self.project.facts(symbol.file), self.project.definition(symbol));
            match facts.term(definition.yields) {
                Term::Keyword { value, .. } => {
                    (true, matches!(facts.term(value), Term::Parameter { .. }))
                }
                term => (
                    false,
                    definition.kind == Kind::Property || matches!(term, Term::Parameter { .. }),
                ),
            }
        };
        if origin(field) != (true, false) {
            return found;
        }
        let bases = binder.hierarchy().ancestors(class).iter();
        let mut inherited = bases.map(|&base| binder.own_member(base, name, Space::Any));
        let declared = inherited.find(|members| members.symbols().any(|member| origin(member).1));
        declared.unwrap_or_default().values.into_iter().chain(found.values).collect()
    }

    /// Follows the star imports of `file`, the last first, as it overwrites the others.
    fn starred(&self, file: FileId, name: &str) -> Option<Starred> {
        let mut pending: Vec<ModuleId> = self.star_imports(file).collect();
        let mut seen = FxHashSet::default();
        while let Some(module) = pending.pop().filter(|_| seen.len() < MOST_STARRED_MODULES) {
            let Some(source) =
                self.modules.get(module).file.filter(|&it| it != file && seen.insert(it))
            else {
                continue;
            };
            let facts = self.project.facts(source);
            let is_listed =
                facts.exports.binary_search_by_key(&name, |it| facts.name(it.name)).is_ok();
            if !is_listed
                && (name.starts_with('_') || self.modules.details(source).lists_all_exports)
            {
                continue;
            }
            if let Some((file, term)) = self.modules.binding(module, name) {
                return Some(Starred::Binding(file, term));
            }
            if let Some(submodule) = self.modules.child(module, name).filter(|_| is_listed) {
                return Some(Starred::Submodule(submodule));
            }
            pending.extend(self.star_imports(source));
        }
        None
    }

    fn star_imports(&self, file: FileId) -> impl Iterator<Item = ModuleId> {
        let imports = self.modules.details(file).star_imports.iter();
        imports.filter_map(move |&import| self.location(file, import).module())
    }
}

impl Starred {
    fn value(self, binder: &Binder<'_>) -> Found {
        match self {
            Starred::Binding(file, term) => binder.evaluate(file, term),
            Starred::Submodule(module) => Value::Module(module).into(),
        }
    }
}
