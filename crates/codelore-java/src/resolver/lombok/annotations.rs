//! Which of a file's annotations are Lombok's. Like Lombok itself, it goes by the imports alone.

use codelore_facts::{Definition, DefinitionIndex, Facts, Kind, Takes, Term, TermIndex};

use crate::primitives::Primitive;

const PACKAGES: [&str; 2] = ["lombok", "lombok.experimental"];

#[derive(Clone, Copy)]
pub(super) struct Annotations<'a> {
    facts: &'a Facts,
}

#[derive(Clone, Copy)]
pub(super) struct Annotation<'a> {
    facts: &'a Facts,
    arguments: &'a [TermIndex],
}

impl<'a> Annotations<'a> {
    /// None for a file that does not name Lombok.
    pub(super) fn of(facts: &'a Facts) -> Option<Annotations<'a>> {
        facts.names().any(|name| name.starts_with("lombok")).then_some(Annotations { facts })
    }

    pub(super) fn find(self, on: DefinitionIndex, wanted: &str) -> Option<Annotation<'a>> {
        let facts = self.facts;
        facts.list(facts.definition(on).decorators).iter().find_map(|&decorator| {
            let (class, arguments) = match facts.term(decorator) {
                Term::Construct { callee, arguments } => (callee, facts.list(arguments)),
                _ => (decorator, &[][..]),
            };
            let is_it = match facts.term(class) {
                Term::Name { name, .. } => facts.name(name) == wanted && self.is_imported(wanted),
                Term::Member { of, name, .. } => {
                    facts.name(name) == wanted
                        && matches!(last_name(facts, of), Some("lombok" | "experimental"))
                }
                _ => false,
            };
            is_it.then_some(Annotation { facts, arguments })
        })
    }

    /// A single import shadows a wildcard.
    fn is_imported(self, wanted: &str) -> bool {
        let (facts, mut by_wildcard) = (self.facts, false);
        for import in &facts.imports {
            let path = facts.name(import.specifier);
            match import.takes {
                Takes::Name(name) if facts.name(name) == wanted => {
                    return path.rsplit_once('.').is_some_and(|it| PACKAGES.contains(&it.0));
                }
                Takes::Everything => by_wildcard |= PACKAGES.contains(&path),
                _ => {}
            }
        }
        by_wildcard
    }
}

impl<'a> Annotation<'a> {
    fn element(self, wanted: &str) -> Option<TermIndex> {
        self.arguments.iter().find_map(|&argument| match self.facts.term(argument) {
            Term::Keyword { name, value } => (self.facts.name(name) == wanted).then_some(value),
            _ => (wanted == "value").then_some(argument),
        })
    }

    /// The literals of an element that is given.
    pub(super) fn texts(self, element: &str) -> Option<Vec<&'a str>> {
        let (facts, value) = (self.facts, [self.element(element)?]);
        let items =
            if let Term::Tuple(all) = facts.term(value[0]) { facts.list(all) } else { &value };
        let literal = |&item| match facts.term(item) {
            Term::Literal { text, .. } => Some(facts.literal(text)),
            _ => None,
        };
        Some(items.iter().filter_map(literal).collect())
    }

    pub(super) fn text(self, element: &str) -> Option<&'a str> {
        self.texts(element)?.first().copied()
    }

    /// Whether it is given `AccessLevel.NONE`, and so makes nothing.
    pub(super) fn grants_no_access(self) -> bool {
        self.element("value").and_then(|level| last_name(self.facts, level)) == Some("NONE")
    }
}

pub(super) fn is_boolean(facts: &Facts, field: &Definition) -> bool {
    last_name(facts, field.yields) == Some(Primitive::Boolean.stub())
}

/// The names of a function's parameters, if it is a constructor of `class` or returns one.
pub(super) fn parameters_if_making(
    facts: &Facts,
    function: DefinitionIndex,
    class: DefinitionIndex,
) -> Option<Vec<&str>> {
    let function = facts.definition(function);
    let Term::Function { parameters, result } = facts.term(function.yields) else { return None };
    let makes_it = function.kind == Kind::Constructor
        || last_name(facts, result) == Some(facts.name(facts.definition(class).name));
    makes_it.then(|| facts.list(parameters).iter().filter_map(|&it| last_name(facts, it)).collect())
}

fn last_name(facts: &Facts, mut term: TermIndex) -> Option<&str> {
    loop {
        match facts.term(term) {
            Term::Instance(of) | Term::Specialized { of, .. } => term = of,
            Term::Name { name, .. }
            | Term::Member { name, .. }
            | Term::Parameter { name, .. }
            | Term::Standard(name) => return Some(facts.name(name)),
            _ => return None,
        }
    }
}
