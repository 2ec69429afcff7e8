//! The members that a class declares or inherits (JLS 8.2 to 8.5), and what a method overrides.

use codelore_facts::{Binder, Definition, FileId, Found, Kind, Space, SymbolId, Value, Visibility};

use super::lombok::Role;
use super::{JavaResolver, Lookup};

/// Libraries of assertions have about a hundred overloads of one name.
const MOST_OVERLOADS: usize = 256;

impl Lookup<'_> {
    /// The `name` of `owner.name`.
    pub(super) fn qualified_member(&self, owner: SymbolId, name: &str, space: Space) -> Found {
        if !self.project.definition(owner).kind.is_type() {
            return Found::default();
        }
        let lookup = |space| {
            let is_seen = |member: SymbolId| {
                let definition = self.project.definition(member);
                member.file == self.file
                    || definition.visibility != Visibility::Private
                    // A field that is found as a method stands for its accessor.
                    || definition.kind.is_data() && space != Space::Field
            };
            self.members(owner, name, space).filter(|member| member.symbol().is_some_and(is_seen))
        };
        let found = match space {
            Space::Value => lookup(Space::Field).or_else(|| lookup(Space::Type)),
            _ => lookup(space),
        };
        if found.is_unknown() && (has_library_base(self.binder, owner) || is_method_of_object(name))
        {
            return Value::External.into();
        }
        found
    }

    /// The nearest field or type of that name, or all methods that nothing nearer overrides.
    /// `Space::Any` stands for the methods of any arity.
    pub(super) fn members(&self, class: SymbolId, name: &str, space: Space) -> Found {
        let hierarchy = self.binder.hierarchy();
        let is_overloaded = matches!(space, Space::Method(1..) | Space::Any);
        let mut found = Found::default();
        // A method that both have is found in the repository, where it has callers to list.
        let ancestors = hierarchy.ancestors(class).iter();
        let stubs = ancestors.clone().filter(|base| base.file.is_stub());
        for &owner in
            [class].iter().chain(ancestors.filter(|base| !base.file.is_stub())).chain(stubs)
        {
            let nearer = found.values.len();
            for &member in hierarchy.members_named(owner, name).iter().take(MOST_OVERLOADS - nearer)
            {
                let overrides = |other| self.java.has_signature_of(other, member);
                if admits(space, self.project.definition(member))
                    && (owner == class || self.java.is_inherited(member, class))
                    && !found.symbols().take(nearer).any(overrides)
                {
                    found.values.push(Value::Symbol(member));
                }
            }
            if found.is_unknown()
                && let Some(field) = self.java.made_member(owner, name, space, Role::Accessor)
            {
                return Value::Symbol(field).into();
            }
            if !is_overloaded && !found.is_unknown() {
                break;
            }
        }
        if found.is_unknown() && self.java.made_names.contains(name) {
            let mut owners = [class].into_iter().chain(hierarchy.ancestors(class).iter().copied());
            let made =
                owners.find_map(|owner| self.java.made_member(owner, name, space, Role::Builder));
            return made.map(Value::Symbol).into_iter().collect();
        }
        if found.values.len() > 1 {
            self.drop_implicit_accessor(&mut found);
        }
        found
    }

    /// A record may write a component's accessor out.
    fn drop_implicit_accessor(&self, found: &mut Found) {
        let is_accessor = |it: &Definition| it.kind == Kind::Method && it.arity == Some([0, 0]);
        if found.symbols().any(|it| is_accessor(self.project.definition(it))) {
            let is_component = |it| self.project.definition(it).kind == Kind::Property;
            found.values.retain(|it| !matches!(*it, Value::Symbol(it) if is_component(it)));
        }
    }

    /// The nearest method in `base` or above it that `method` overrides.
    pub(super) fn overridden_in(&self, method: SymbolId, base: SymbolId) -> Found {
        if self.java.details(method.file).is_static(method.definition) {
            return Found::default();
        }
        let inherited = self.members(base, self.project.name_of(method), Space::Any);
        let matching = || {
            let candidates = inherited.symbols().filter(|&it| self.java.is_inherited(it, method));
            candidates.filter(|&it| self.java.has_signature_of(method, it))
        };
        let exact = matching().find(|&it| self.java.has_signature_of(it, method));
        exact.or_else(|| matching().next()).map(Value::Symbol).into_iter().collect()
    }
}

impl JavaResolver<'_> {
    fn is_inherited(&self, member: SymbolId, heir: SymbolId) -> bool {
        let definition = self.project.definition(member);
        definition.kind != Kind::Constructor
            && definition.visibility != Visibility::Private
            && (self.is_accessible(member, heir.file)
                || self.details(member.file).protected.binary_search(&member.definition).is_ok())
    }

    /// Whether code of `file` can name a member without inheriting it.
    pub(super) fn is_accessible(&self, member: SymbolId, file: FileId) -> bool {
        match self.project.definition(member).visibility {
            _ if member.file.is_stub() => true,
            Visibility::Public => true,
            Visibility::Internal => {
                self.packages.of_file(member.file) == self.packages.of_file(file)
            }
            Visibility::Private => member.file == file,
        }
    }
}

pub(super) fn has_library_base(binder: &Binder<'_>, class: SymbolId) -> bool {
    let hierarchy = binder.hierarchy();
    hierarchy.has_external_base(class)
        || hierarchy.ancestors(class).iter().any(|base| base.file.is_stub())
}

fn admits(space: Space, definition: &Definition) -> bool {
    match space {
        Space::Type => definition.kind.is_type(),
        Space::Method(count) => {
            definition.arity.is_some_and(|[least, most]| (least..=most).contains(&count))
        }
        Space::Any => definition.arity.is_some(),
        _ => definition.kind.is_data(),
    }
}

pub(super) fn is_method_of_object(name: &str) -> bool {
    matches!(
        name,
        "equals"
            | "hashCode"
            | "toString"
            | "getClass"
            | "clone"
            | "finalize"
            | "wait"
            | "notify"
            | "notifyAll"
    )
}
