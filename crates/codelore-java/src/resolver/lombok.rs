//! The methods that Lombok adds to a class while it is compiled.
//!
//! None of them is a definition. An accessor leads to its field, and `builder()` and `build()` lead
//! to the class. A builder is taken for a value of the class that it builds, which has its methods
//! wherever nothing else has the name.

mod annotations;
mod naming;

use codelore_facts::{Definition, DefinitionIndex, Facts, FileId, Kind, Space, SymbolId};

use self::annotations::{Annotation, Annotations};
pub(super) use self::naming::Configuration;
use self::naming::Naming;
use super::JavaResolver;

/// What Lombok adds to the classes of one file.
#[derive(Default)]
pub(super) struct Made {
    /// Sorted.
    members: Vec<Member>,
    /// The classes that get a constructor, sorted.
    constructed: Vec<DefinitionIndex>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Member {
    class: DefinitionIndex,
    name: String,
    role: Role,
    /// How many arguments it takes. A builder's class has none.
    arity: Option<u8>,
    target: DefinitionIndex,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Accessor,
    Builder,
}

impl JavaResolver<'_> {
    /// What the member that Lombok gives `class` under that name leads to.
    pub(super) fn made_member(
        &self,
        class: SymbolId,
        name: &str,
        space: Space,
        role: Role,
    ) -> Option<SymbolId> {
        let all = &self.made.get(class.file.index())?.members;
        let key = (class.definition, name);
        let from = &all[all.partition_point(|member| (member.class, &*member.name) < key)..];
        let mut named = from.iter().take_while(|member| (member.class, &*member.name) == key);
        let is_meant = |member: &&Member| match space {
            _ if member.role != role => false,
            Space::Method(count) => member.arity == Some(count),
            Space::Any => member.arity.is_some(),
            Space::Type => member.arity.is_none(),
            _ => false,
        };
        named.find(is_meant).map(|member| SymbolId { definition: member.target, ..class })
    }

    pub(super) fn has_made_constructor(&self, class: SymbolId) -> bool {
        let made = self.made.get(class.file.index());
        made.is_some_and(|made| made.constructed.binary_search(&class.definition).is_ok())
    }

    pub(super) fn read_lombok(&self, file: FileId, configuration: &Configuration<'_>) -> Made {
        let facts = self.project.facts(file);
        let Some(annotations) = Annotations::of(facts) else { return Made::default() };
        let naming = configuration.naming_at(self.project.path(file));
        let mut reader = Reader { facts, annotations, naming, made: Made::default() };
        for (index, definition) in facts.indexed_definitions() {
            match (definition.kind, definition.parent) {
                (Kind::Class | Kind::Enum, _) => reader.class(index),
                (Kind::Field | Kind::Constant | Kind::Property, Some(class)) => {
                    reader.field(class, index)
                }
                (Kind::Constructor | Kind::Method, Some(class)) => reader.function(class, index),
                _ => {}
            }
        }
        reader.made.members.sort_unstable();
        reader.made
    }
}

impl Made {
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.members.iter().map(|member| member.name.as_str())
    }
}

struct Reader<'a> {
    facts: &'a Facts,
    annotations: Annotations<'a>,
    naming: Naming,
    made: Made,
}

impl<'a> Reader<'a> {
    fn find(&self, on: DefinitionIndex, names: &[&str]) -> Option<Annotation<'a>> {
        names.iter().find_map(|name| self.annotations.find(on, name))
    }

    fn add(
        &mut self,
        class: DefinitionIndex,
        role: Role,
        name: String,
        arity: u8,
        target: DefinitionIndex,
    ) {
        self.made.members.push(Member { class, name, role, arity: Some(arity), target });
    }

    fn class(&mut self, class: DefinitionIndex) {
        let makers = ["AllArgsConstructor", "RequiredArgsConstructor", "NoArgsConstructor"];
        let factories = makers.iter().map(|name| (name, "staticName"));
        let factories =
            factories.chain(["Data", "Value"].iter().map(|name| (name, "staticConstructor")));
        for (maker, element) in factories {
            let Some(name) = self.find(class, &[maker]).and_then(|found| found.text(element))
            else {
                continue;
            };
            let count = self.facts.definitions.iter().filter(|it| it.parent == Some(class)).count();
            for arity in 0..=u8::try_from(count).unwrap_or(u8::MAX) {
                self.add(class, Role::Builder, name.to_owned(), arity, class);
            }
        }
        self.made.constructed.extend(self.find(class, &makers).map(|_| class));
        if let Some(builder) = self.find(class, &["Builder", "SuperBuilder"]) {
            self.builder(class, builder);
        }
    }

    fn builder(&mut self, class: DefinitionIndex, builder: Annotation<'_>) {
        for (element, usual) in
            [("builderMethodName", "builder"), ("buildMethodName", "build"), ("", "toBuilder")]
        {
            let name = builder.text(element).unwrap_or(usual).to_owned();
            self.add(class, Role::Builder, name, 0, class);
        }
        let usual = || format!("{}Builder", self.facts.name(self.facts.definition(class).name));
        let name = builder.text("builderClassName").map_or_else(usual, str::to_owned);
        self.made.members.push(Member {
            class,
            name,
            role: Role::Builder,
            arity: None,
            target: class,
        });
    }

    /// `@Builder` on a constructor or a factory gives a method for each parameter.
    fn function(&mut self, class: DefinitionIndex, function: DefinitionIndex) {
        let Some(builder) = self.find(function, &["Builder"]) else { return };
        let facts = self.facts;
        let Some(parameters) = annotations::parameters_if_making(facts, function, class) else {
            return;
        };
        self.builder(class, builder);
        for name in parameters {
            let is_its_field = |(_, field): &(_, &Definition)| {
                field.parent == Some(class)
                    && field.kind.is_data()
                    && facts.name(field.name) == name
            };
            let target = facts.indexed_definitions().find(is_its_field).map_or(class, |it| it.0);
            let name = naming::prefixed(builder.text("setterPrefix").unwrap_or(""), name);
            self.add(class, Role::Builder, name, 1, target);
        }
    }

    fn field(&mut self, class: DefinitionIndex, field: DefinitionIndex) {
        let definition = self.facts.definition(field);
        let accessors = [class, field].map(|on| self.find(on, &["Accessors"]));
        let naming = accessors.into_iter().flatten().fold(self.naming.clone(), Naming::with);
        let Some(name) = naming.property(self.facts.name(definition.name)) else { return };
        let is_boolean = annotations::is_boolean(self.facts, definition);
        let kinds: [(&[&str], &[&str], _, _); 3] = [
            (&["Getter"], &["Getter", "Data", "Value"], if is_boolean { "is" } else { "get" }, 0),
            (&["Setter"], &["Setter", "Data"], "set", 1),
            (&["With", "Wither"], &["With", "Wither"], "with", 1),
        ];
        for (on_field, on_class, verb, arity) in kinds {
            let inherited =
                || self.find(class, on_class).filter(|_| definition.kind != Kind::Constant);
            if self
                .find(field, on_field)
                .or_else(inherited)
                .is_some_and(|it| !it.grants_no_access())
            {
                let name = naming.accessor(verb, &name, is_boolean);
                self.add(class, Role::Accessor, name, arity, field);
            }
        }
        if let Some(builder) = self.find(class, &["Builder", "SuperBuilder"]) {
            self.builder_methods(class, field, &name, builder.text("setterPrefix").unwrap_or(""));
        }
    }

    fn builder_methods(
        &mut self,
        class: DefinitionIndex,
        field: DefinitionIndex,
        name: &str,
        prefix: &str,
    ) {
        self.add(class, Role::Builder, naming::prefixed(prefix, name), 1, field);
        let Some(singular) = self.find(field, &["Singular"]) else { return };
        self.add(class, Role::Builder, naming::prefixed("clear", name), 0, class);
        let given = singular.text("value").map(|one| vec![one.to_owned()]);
        for one in given.unwrap_or_else(|| naming::singulars(name)) {
            // A map takes a key and a value.
            for arity in [1, 2] {
                self.add(class, Role::Builder, naming::prefixed(prefix, &one), arity, field);
            }
        }
    }
}
