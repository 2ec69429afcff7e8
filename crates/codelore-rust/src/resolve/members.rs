//! The fields, methods and associated items of types, by rustc's order of precedence.

use codelore_facts::{Binder, FileId, Found, Kind, Resolver, Scope, Space, SymbolId, Term, Value};
use smallvec::SmallVec;

use super::RustResolver;

type Symbols = SmallVec<[SymbolId; 2]>;

/// The members of one name.
pub(super) struct Members<'a> {
    pub(super) resolver: &'a RustResolver<'a>,
    pub(super) binder: &'a Binder<'a>,
    pub(super) name: &'a str,
    pub(super) space: Space,
}

impl Members<'_> {
    /// Looks in the type itself, and then in its traits.
    pub(super) fn of_type(&self, file: FileId, owner: SymbolId) -> Found {
        let hierarchy = self.binder.hierarchy();
        let traits = hierarchy.ancestors(owner).iter();
        let own_traits = traits.clone().filter(|symbol| !symbol.file.is_stub());
        let standard = || self.of_traits(traits.clone().filter(|symbol| symbol.file.is_stub()));
        if self.resolver.project.definition(owner).kind == Kind::Implementation {
            return self.declared(owner);
        } else if owner.file.is_stub() {
            let inherent = self.admitted(owner).into_iter().filter(|symbol| symbol.file.is_stub());
            let inherent: Found = inherent.map(Value::Symbol).collect();
            return inherent.or_else(standard).or_else(|| self.added_to_stub(file, owner));
        }
        let bounds = own_traits.clone().chain([&owner]);
        let blanket = bounds.filter_map(|bound| self.resolver.blanket_traits.get(bound)).flatten();
        (self.declared(owner))
            .or_else(|| self.of_traits(own_traits))
            .or_else(|| self.of_traits(blanket))
            .or_else(standard)
            .or_else(|| {
                let is_derived =
                    is_derivable(self.name) && hierarchy.members_named(owner, self.name).is_empty();
                is_derived.then_some(Value::External).into_iter().collect()
            })
    }

    /// Fields and methods are also looked for in what a value dereferences to.
    pub(super) fn delegate(&self, value: Value) -> Found {
        let binder = self.binder;
        match (value, self.space) {
            (Value::Instance(class, types), Space::Value)
                if binder.hierarchy().standard_items("Conversion") == [class] =>
            {
                self.conversion(&binder.types(types)).unwrap_or(Value::Unknown).into()
            }
            (_, Space::Type | Space::Value) => Found::default(),
            _ => {
                // A parameter with no bounds is one that nothing has told, and may be anything.
                let is_open = |target| binder.bounds_or_itself(target).is_unknown();
                let targets = binder.underlying(value);
                let targets = targets.and_then(|target| {
                    if is_open(target) { Value::Unknown } else { target }.into()
                });
                // That it implements `Future` does not mean that the standard library has the member.
                let is_ours = matches!(value, Value::Instance(class, _)
                    if !class.file.is_stub() && self.resolver.project.definition(class).kind != Kind::Trait);
                let may_have_it = is_ours && targets.values.is_empty() && !is_derivable(self.name);
                if may_have_it { Value::Unknown.into() } else { targets }
            }
        }
    }

    /// The only `impl From<A> for B`, or `TryFrom`, of the types `[A, B]`.
    fn conversion(&self, types: &[Found]) -> Option<Value> {
        let class = |found: &Found| match found.values[..] {
            [Value::Instance(class, _)] => Some(class),
            _ => None,
        };
        let (source, target) = (class(types.first()?)?, class(types.get(1)?)?);
        let source_of = |block: SymbolId| {
            let facts = self.resolver.project.facts(block.file);
            let base = *facts.list(facts.definition(block.definition).bases).first()?;
            let Term::Specialized { arguments, .. } = facts.term(base) else { return None };
            class(&self.binder.type_of(block.file, *facts.list(arguments).first()?))
        };
        let blocks =
            self.admitted(target).into_iter().filter_map(|member| self.implementation(member));
        let mut fitting = blocks.filter(|&block| source_of(block) == Some(source));
        fitting.next().filter(|_| fitting.next().is_none()).map(Value::Symbol)
    }

    /// An inherent member wins. Among several implementations only the types of the arguments
    /// could choose, so the answer is then what their trait declares.
    fn declared(&self, owner: SymbolId) -> Found {
        let (inherent, implemented): (Symbols, Symbols) = self
            .admitted(owner)
            .into_iter()
            .partition(|&member| self.implementation(member).is_none());
        match (&inherent[..], &implemented[..]) {
            ([], [only]) => Value::Symbol(*only).into(),
            ([], _) => {
                let blocks = implemented.iter().filter_map(|&member| self.implementation(member));
                self.of_traits(blocks.flat_map(|block| self.binder.hierarchy().bases(block)))
            }
            // Twins in one file stand for each other. In several they would invent dependencies.
            ([first, rest @ ..], _) if rest.iter().all(|twin| twin.file == first.file) => {
                inherent.iter().copied().map(Value::Symbol).collect()
            }
            _ => Found::default(),
        }
    }

    /// What a trait of the repository adds to a standard type, if `file` has that trait in scope.
    /// One stub stands for many types, so the answer is what the trait declares.
    fn added_to_stub(&self, file: FileId, owner: SymbolId) -> Found {
        let hierarchy = self.binder.hierarchy();
        let is_in_scope = |&&added: &&SymbolId| {
            let name = self.resolver.project.name_of(added);
            let named = || self.resolver.name(self.binder, file, Scope::FILE, name, Space::Type);
            !self.admitted(added).is_empty() && named().symbols().any(|symbol| symbol == added)
        };
        let is_pointer = !hierarchy.members_named(owner, "__pointee").is_empty();
        self.of_traits(
            hierarchy.ancestors(owner).iter().filter(|_| !is_pointer).filter(is_in_scope),
        )
    }

    /// The member, if just one of the traits declares it.
    fn of_traits<'traits>(&self, traits: impl Iterator<Item = &'traits SymbolId>) -> Found {
        let parent = |member| self.resolver.project.parent_of(member);
        let declared = |&owner: &SymbolId| {
            self.admitted(owner).into_iter().filter(move |&member| parent(member) == Some(owner))
        };
        let all: Symbols = traits.flat_map(declared).collect();
        let is_one_trait = all.iter().all(|&member| parent(member) == parent(all[0]));
        all.into_iter().filter(|_| is_one_trait).map(Value::Symbol).collect()
    }

    fn admitted(&self, owner: SymbolId) -> Symbols {
        let is_admitted = |&member: &SymbolId| {
            let definition = self.resolver.project.definition(member);
            (definition.kind == Kind::Field) == (self.space == Space::Field)
                && self.space.admits(definition)
        };
        let members = self.binder.hierarchy().members_named(owner, self.name);
        members.iter().copied().filter(is_admitted).collect()
    }

    /// The `impl Trait for Type` that holds a member.
    fn implementation(&self, member: SymbolId) -> Option<SymbolId> {
        self.resolver.project.parent_of(member).filter(|&parent| {
            let block = self.resolver.project.definition(parent);
            block.kind == Kind::Implementation && !block.bases.is_empty()
        })
    }
}

/// Whether a type can get a method of this name from a derive or from the standard library.
fn is_derivable(method: &str) -> bool {
    matches!(method, "clone" | "default" | "fmt" | "eq" | "cmp" | "partial_cmp" | "hash")
        || matches!(method, "from" | "into" | "try_from" | "try_into" | "to_string" | "to_owned")
}
