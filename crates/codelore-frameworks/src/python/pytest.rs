//! Which fixture each name means, by pytest's own order of lookup. It needs only the facts.

use codelore_facts::{
    DefinitionIndex, FileId, Kind, ParameterKind, ReferenceKind, Relation, SymbolId, Term, paths,
};
use rustc_hash::FxHashMap;

use super::classes::place_of;
use super::modules::{Modules, call_parts, imported_path, is_imported, literal, top_level};
use crate::application::{Link, LinkKind, Place};
use crate::codebase::{Codebase, Purpose};
use crate::findings::{Findings, sorted};
use crate::run::{Supplier, Suppliers};

const DECORATORS: &[&str] = &["pytest.fixture", "pytest.yield_fixture", "pytest_asyncio.fixture"];

/// The clients that pytest-django and pytest-flask offer as fixtures.
const DJANGO_CLIENTS: &[&str] = &["client", "admin_client", "async_client"];

#[derive(Clone, Copy)]
struct Fixture<'a> {
    name: &'a str,
    function: SymbolId,
    is_automatic: bool,
}

pub(super) fn link(codebase: Codebase<'_>, found: &mut Findings) -> Suppliers {
    let mut suppliers = Suppliers::default();
    let files = codebase.project.files().filter(|&(file, own)| {
        own.path.ends_with(".py") && codebase.purpose(file) != Purpose::Ignored
    });
    let files: Vec<FileId> = files.map(|(file, _)| file).collect();
    let lookup = Lookup::new(codebase, &files);
    let client = [("django", "django.test.Client()"), ("flask", "flask.testing.FlaskClient()")]
        .into_iter()
        .find(|(package, _)| is_imported(codebase, package));
    for file in files {
        let (facts, functions) = (codebase.project.facts(file), lookup.takers(file));
        if functions.is_empty() {
            continue;
        }
        let (around, mut links) = (lookup.around(file), Vec::new());
        for function in functions {
            let (classes, supplied) =
                (lookup.in_classes(function), parametrized(codebase, function));
            for (name, _) in parameters(codebase, function)
                .into_iter()
                .filter(|&(name, is_required)| is_required && !supplied.contains(&name))
            {
                // A fixture that asks for its own name gets the one that it replaces.
                let mut visible = classes
                    .iter()
                    .chain(&around)
                    .filter(|fixture| fixture.name == name)
                    .map(|fixture| fixture.function);
                let is_own = visible.clone().any(|own| own == function);
                let fixture = if is_own {
                    visible.skip_while(|&own| own != function).find(|&own| own != function)
                } else {
                    visible.next()
                };
                // pytest-flask makes its client from the project's `app`.
                let app =
                    around.iter().find(|it| it.name == "app" && DJANGO_CLIENTS.contains(&name));
                let needed = fixture.or(app.map(|it| it.function));
                links.extend(needed.map(|to| (place_of(codebase, function), to)));
                let outside = client
                    .filter(|_| DJANGO_CLIENTS.contains(&name))
                    .map(|(_, path)| Supplier::Outside(path));
                if let Some(supplier) = fixture.map(Supplier::Own).or(outside) {
                    suppliers.entry(function).or_default().push((name.to_owned(), supplier));
                }
            }
            let class =
                codebase.project.parent_of(function).filter(|_| !lookup.is_fixture(function));
            links.extend(class.into_iter().flat_map(|class| {
                automatic(&classes, &classes).map(move |to| (place_of(codebase, class), to))
            }));
        }
        if facts
            .definitions
            .iter()
            .any(|own| own.kind.is_callable() && facts.name(own.name).starts_with("test"))
        {
            links.extend(automatic(&around, &around).map(|to| (Place::line_of(file, 1), to)));
        }
        for (name, from) in asked_by_name(codebase, file) {
            let classes = from.symbol().map(|inside| lookup.in_classes(inside)).unwrap_or_default();
            links.extend(
                classes
                    .iter()
                    .chain(&around)
                    .find(|fixture| fixture.name == name)
                    .map(|fixture| (from, fixture.function)),
            );
        }
        found.links.extend(sorted(links).into_iter().map(|(from, to)| Link {
            from,
            to,
            kind: LinkKind::Fixture,
        }));
    }
    suppliers
}

/// What runs for the automatic ones among some fixtures: the nearest of each name.
fn automatic<'all>(
    fixtures: &'all [Fixture<'_>],
    visible: &'all [Fixture<'_>],
) -> impl Iterator<Item = SymbolId> + use<'all> {
    let nearest =
        |name| visible.iter().find(|fixture| fixture.name == name).map(|fixture| fixture.function);
    fixtures
        .iter()
        .filter(|fixture| fixture.is_automatic)
        .filter_map(|fixture| nearest(fixture.name))
        .collect::<Vec<_>>()
        .into_iter()
}

struct Lookup<'a> {
    codebase: Codebase<'a>,
    modules: Modules<'a>,
    /// By the file or the class that defines them, the last first.
    defined: FxHashMap<(FileId, Option<DefinitionIndex>), Vec<Fixture<'a>>>,
    /// What each `conftest.py` offers, by its folder.
    shared: FxHashMap<&'a str, Vec<Fixture<'a>>>,
}

impl<'a> Lookup<'a> {
    fn new(codebase: Codebase<'a>, files: &[FileId]) -> Lookup<'a> {
        let (defined, shared) = Default::default();
        let mut lookup = Lookup { codebase, modules: Modules::new(codebase), defined, shared };
        for &file in files {
            let definitions: Vec<_> = codebase.project.facts(file).indexed_definitions().collect();
            for (definition, own) in definitions.into_iter().rev() {
                if let Some(fixture) = fixture(codebase, SymbolId { file, definition }) {
                    lookup.defined.entry((file, own.parent)).or_default().push(fixture);
                }
            }
        }
        for &file in files
            .iter()
            .filter(|&&file| paths::file_name(codebase.project.path(file)) == "conftest.py")
        {
            lookup
                .shared
                .insert(paths::parent(codebase.project.path(file)), lookup.in_module(file));
        }
        lookup
    }

    fn is_fixture(&self, function: SymbolId) -> bool {
        let beside =
            self.defined.get(&(function.file, self.codebase.project.definition(function).parent));
        beside.is_some_and(|all| all.iter().any(|fixture| fixture.function == function))
    }

    /// The tests and fixtures of a file.
    fn takers(&self, file: FileId) -> Vec<SymbolId> {
        let (facts, is_test_file) =
            (self.codebase.project.facts(file), self.codebase.purpose(file) == Purpose::Test);
        let is_outer = |parent: Option<DefinitionIndex>| {
            parent.is_none_or(|class| facts.definition(class).kind == Kind::Class)
        };
        let functions = facts
            .indexed_definitions()
            .filter(|(_, own)| own.kind.is_callable() && is_outer(own.parent));
        let is_taker = |&function: &SymbolId| {
            is_test_file && self.codebase.project.name_of(function).starts_with("test")
                || self.is_fixture(function)
        };
        functions.map(|(definition, _)| SymbolId { file, definition }).filter(is_taker).collect()
    }

    /// What the top of a file sees, the nearest first.
    fn around(&self, file: FileId) -> Vec<Fixture<'a>> {
        let folders = paths::ancestors(paths::parent(self.codebase.project.path(file)));
        let shared = folders.filter_map(|folder| self.shared.get(folder)).flatten().copied();
        self.in_module(file).into_iter().chain(shared).collect()
    }

    /// Those that a module defines, imports, or loads as plugins.
    fn in_module(&self, file: FileId) -> Vec<Fixture<'a>> {
        let (mut files, mut next, mut all) = (vec![file], 0, Vec::new());
        let defined_in = |file| self.defined.get(&(file, None)).into_iter().flatten().copied();
        while let Some(&file) = files.get(next) {
            let imported = self.codebase.uses[file.index()]
                .uses
                .iter()
                .filter(|used| used.relation == Relation::Imports && used.from.is_none());
            all.extend(defined_in(file));
            all.extend(imported.filter_map(|used| {
                defined_in(used.to.file).find(|fixture| fixture.function == used.to)
            }));
            let more: Vec<FileId> = self
                .modules
                .starred(file)
                .into_iter()
                .chain(self.plugins(file))
                .filter(|other| !files.contains(other))
                .collect();
            files.extend(more);
            next += 1;
        }
        all
    }

    fn plugins(&self, file: FileId) -> Vec<FileId> {
        let project = self.codebase.project;
        let list = top_level(self.codebase, file, "pytest_plugins")
            .map(|variable| project.definition(variable).span);
        let Some((span, source)) = list.and_then(|span| Some((span, project.read(file)?))) else {
            return Vec::new();
        };
        let script = super::script_of(project.path(file), &source);
        let texts = script.nodes().filter(|(_, node)| {
            node.op == codelore_facts::Op::Text && (span.start..span.end).contains(&node.span.start)
        });
        texts.filter_map(|(id, _)| self.modules.find(file, script.text(id))).collect()
    }

    /// Those of the classes around a definition, and of their bases.
    fn in_classes(&self, inside: SymbolId) -> Vec<Fixture<'a>> {
        let ancestry = self.codebase.project.facts(inside.file).ancestry(inside.definition);
        let around = ancestry.map(|definition| SymbolId { definition, ..inside });
        let (mut classes, mut next): (Vec<SymbolId>, _) = (
            around
                .filter(|&own| self.codebase.project.definition(own).kind == Kind::Class)
                .collect(),
            0,
        );
        while let Some(&class) = classes.get(next) {
            let uses = self.codebase.uses[class.file.index()].uses.iter();
            let bases = uses.filter(|used| {
                used.from == Some(class.definition) && used.relation == Relation::Extends
            });
            classes.extend(
                bases
                    .map(|used| used.to)
                    .filter(|base| !classes.contains(base))
                    .collect::<Vec<_>>(),
            );
            next += 1;
        }
        classes
            .iter()
            .filter_map(|class| self.defined.get(&(class.file, Some(class.definition))))
            .flatten()
            .copied()
            .collect()
    }
}

fn fixture(codebase: Codebase<'_>, function: SymbolId) -> Option<Fixture<'_>> {
    let (facts, own) =
        (codebase.project.facts(function.file), codebase.project.definition(function));
    let mut decorators =
        facts.list(own.decorators).iter().map(|&decorator| call_parts(facts, decorator));
    let (_, arguments) = decorators.find(|&(callee, _)| {
        imported_path(facts, callee).is_some_and(|path| DECORATORS.contains(&path.as_str()))
    })?;
    let name = keyword(facts, arguments, "name").and_then(|name| literal(facts, name));
    let is_automatic = keyword(facts, arguments, "autouse")
        .is_some_and(|flag| literal(facts, flag) != Some("False"));
    Some(Fixture { name: name.unwrap_or(facts.name(own.name)), function, is_automatic })
}

fn keyword(
    facts: &codelore_facts::Facts,
    arguments: &[codelore_facts::TermIndex],
    wanted: &str,
) -> Option<codelore_facts::TermIndex> {
    arguments.iter().find_map(|&argument| match facts.term(argument) {
        Term::Keyword { name, value } if facts.name(name) == wanted => Some(value),
        _ => None,
    })
}

/// The names of a function's parameters but for its receiver, each with whether it is required.
pub(super) fn parameters(codebase: Codebase<'_>, function: SymbolId) -> Vec<(&str, bool)> {
    let facts = codebase.project.facts(function.file);
    let Term::Function { parameters, .. } =
        facts.term(codebase.project.definition(function).yields)
    else {
        return Vec::new();
    };
    let named =
        facts.list(parameters).iter().filter_map(|&parameter| match facts.term(parameter) {
            Term::Parameter { name, kind, .. } if kind != ParameterKind::Receiver => {
                Some((facts.name(name), kind == ParameterKind::Required))
            }
            _ => None,
        });
    named.collect()
}

/// The parameters that `parametrize` gives values of its own, on the function or on its class.
fn parametrized(codebase: Codebase<'_>, function: SymbolId) -> Vec<&str> {
    let facts = codebase.project.facts(function.file);
    let decorators = facts
        .ancestry(function.definition)
        .flat_map(|own| facts.list(facts.definition(own).decorators));
    let calls =
        decorators.map(|&decorator| call_parts(facts, decorator)).filter(|&(callee, arguments)| {
            imported_path(facts, callee).as_deref() == Some("pytest.mark.parametrize")
                && keyword(facts, arguments, "indirect").is_none()
        });
    let names = calls.filter_map(|(_, arguments)| arguments.first()).flat_map(|first| match facts
        .term(*first)
    {
        Term::Tuple(names) => facts.list(names),
        _ => std::slice::from_ref(first),
    });
    names
        .filter_map(|&name| literal(facts, name))
        .flat_map(|names| names.split(',').map(str::trim))
        .collect()
}

/// The names in `usefixtures(…)` and in `request.getfixturevalue(…)`, each with its place.
fn asked_by_name(codebase: Codebase<'_>, file: FileId) -> Vec<(&str, Place)> {
    let (facts, mut asked) = (codebase.project.facts(file), Vec::new());
    for call in facts.references().iter().filter(|reference| reference.kind == ReferenceKind::Call)
    {
        let (callee, arguments) = call_parts(facts, call.term);
        if matches!(facts.term(callee), Term::Member { name, .. } if matches!(facts.name(name), "usefixtures" | "getfixturevalue"))
        {
            // A mark in `pytestmark` is on the file or the class that has that variable.
            let inside = call.from.and_then(|from| {
                if facts.definition(from).kind.is_data() {
                    facts.definition(from).parent
                } else {
                    Some(from)
                }
            });
            let names = arguments.iter().filter_map(|&argument| literal(facts, argument));
            asked.extend(names.map(|name| (name, Place { file, line: call.line, inside })));
        }
    }
    asked
}
