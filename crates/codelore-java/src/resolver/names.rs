//! What a simple name means, by the rules of scope, shadowing and obscuring (JLS 6.3 to 6.5).

use codelore_facts::{DefinitionIndex, Found, ModuleId, Scope, Space, SymbolId, Types, Value};

use super::Lookup;
use super::members::is_method_of_object;
use super::packages::ROOT;

impl Lookup<'_> {
    /// `Space::Value` is a name before a dot: a variable, else a type, else a package.
    pub(super) fn simple_name(&self, scope: Scope, name: &str, space: Space) -> Found {
        let lookup = |space| {
            self.in_enclosing_classes(scope, name, space).or_else(|| self.at_top_level(name, space))
        };
        let library = || self.wildcard_candidates(name, space);
        let unknown_type = || match self.java.packages.child(ROOT, name) {
            Some(package) => Value::Module(package).into(),
            None if !name.starts_with(char::is_uppercase) => self.binder.outside(name),
            None => self
                .binder
                .standard(name, Space::Type)
                .filter(|class| !class.is_outside())
                .or_else(library),
        };
        match space {
            Space::Value => {
                lookup(Space::Field).or_else(|| lookup(Space::Type)).or_else(unknown_type)
            }
            Space::Type => lookup(space).or_else(unknown_type),
            Space::Method(_) => lookup(space).or_else(library),
            _ => lookup(space),
        }
    }

    fn in_enclosing_classes(&self, scope: Scope, name: &str, space: Space) -> Found {
        let facts = self.project.facts(self.file);
        let innermost = scope.0.checked_sub(1).map(DefinitionIndex);
        let around = innermost.into_iter().flat_map(|class| facts.ancestry(class));
        for definition in around.filter(|&it| facts.definition(it).kind.is_type()) {
            let class = SymbolId { file: self.file, definition };
            let found = self.members(class, name, space);
            let has_generic_owner = |member| {
                let owner = self.project.parent_of(member).filter(|&owner| owner != class);
                owner
                    .is_some_and(|owner| !self.project.definition(owner).type_parameters.is_empty())
            };
            if found.symbols().any(has_generic_owner) {
                // As a member of `this`, it takes the type arguments that the class gives its base.
                return self.binder.member(
                    self.file,
                    Value::Instance(class, Types::NONE),
                    name,
                    space,
                );
            } else if !found.is_unknown() {
                return found;
            }
            // The search ends at the first class with a method of that name, whatever it takes.
            if let Space::Method(_) = space
                && (is_method_of_object(name)
                    || !self.members(class, name, Space::Any).is_unknown())
            {
                return Value::External.into();
            }
        }
        Found::default()
    }

    fn at_top_level(&self, name: &str, space: Space) -> Found {
        let single = || self.singly_imported(name, space);
        let member = || self.imported_member(name, space);
        let imports = self.imports();
        if space != Space::Type {
            let loose = imports.loose.get(name).into_iter().flatten();
            let loose = loose.map(|&definition| SymbolId { file: self.file, definition });
            let loose = loose.filter(|&it| space.admits(self.project.definition(it)));
            return loose.map(Value::Symbol).collect::<Found>().or_else(single).or_else(member);
        }
        // A class that no declared dependency provides must not shadow one that some does.
        let in_packages = |needs_declared: bool| {
            let class_in = |packages: &[ModuleId]| -> Found {
                let classes =
                    packages.iter().filter_map(|&it| self.java.nearest_class(self.file, it, name));
                let nearest = classes.min().filter(|it| it.0.is_declared() || !needs_declared);
                nearest.map(|(_, class)| Value::Symbol(class)).into_iter().collect()
            };
            class_in(&[self.java.packages.of_file(self.file)])
                .or_else(|| class_in(&imports.packages).through_import())
                .or_else(member)
                .or_else(|| class_in(&imports.module_packages).through_import())
        };
        single().or_else(|| in_packages(true)).or_else(|| in_packages(false))
    }
}
