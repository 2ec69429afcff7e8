//! Which code reads or writes a JPA entity: through an `EntityManager`, a repository or a query.

use codelore_facts::{Found, Kind, SymbolId, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::annotated::Annotated;
use super::{jdbc, jpa, typed_calls};
use crate::accesses::{self, Verbs};
use crate::application::{Access, AccessKind, Entity, Place};
use crate::findings::Findings;

const MANAGERS: Verbs = Verbs {
    packages: &["jakarta.persistence", "javax.persistence", "org.hibernate"],
    reads: &["createNamedQuery", "find", "from", "getReference", "refresh"],
    writes: &["merge", "persist", "remove", "saveOrUpdate"],
};
const QUERY: &str = "org.springframework.data.jpa.repository.Query";
const MODIFYING: &str = "org.springframework.data.jpa.repository.Modifying";
const REPOSITORIES: [&str; 2] = ["org.springframework.data.", "io.quarkus.hibernate."];
/// How the names of a repository's methods start, both those that it inherits and derived queries.
const WRITES: [&str; 5] = ["delete", "persist", "remove", "save", "update"];
const READS: [&str; 9] =
    ["count", "exists", "find", "get", "list", "query", "read", "search", "stream"];

/// The parameters of a query say nothing of what it touches.
pub(super) fn telling(path: &str) -> Option<&'static [usize]> {
    let is_managers = MANAGERS.packages.iter().any(|top| path.starts_with(top));
    is_managers.then(|| if path.ends_with("Query") { &[0][..] } else { &[] })
}

pub(super) fn add_accesses(
    annotated: &Annotated<'_, '_>,
    entities: &mut [Entity],
    found: &mut Findings,
) {
    if entities.is_empty() {
        return;
    }
    accesses::add(annotated.run, &MANAGERS, entities, &[]);
    add_repository_calls(annotated, entities);
    let classes =
        entities.iter().enumerate().filter_map(|(index, entity)| Some((entity.symbol?, index)));
    let named: FxHashMap<String, usize> =
        classes.map(|(it, index)| (jpa::query_name(annotated, it), index)).collect();
    for (query, place) in queries(annotated, found) {
        for (name, kind) in touched(&query) {
            named
                .get(name)
                .into_iter()
                .for_each(|&index| entities[index].accesses.push(Access { place, kind }));
        }
    }
}

fn add_repository_calls(annotated: &Annotated<'_, '_>, entities: &mut [Entity]) {
    let repositories = repositories(annotated, entities);
    let modifying = annotated.bearers(&[MODIFYING]);
    let mut declared: FxHashMap<(SymbolId, &str), Option<AccessKind>> = FxHashMap::default();
    for &repository in repositories.keys() {
        for method in annotated.methods(repository).into_iter().map(|chain| chain[0]) {
            let (name, is_written_out) =
                (annotated.name(method), annotated.definition(method).body.is_some());
            let kind = match kind_by_name(name) {
                _ if modifying.binary_search(&method).is_ok() => Some(AccessKind::Write),
                kind if is_written_out => kind,
                kind => kind.or(Some(AccessKind::Read)),
            };
            declared.insert((repository, name), kind);
        }
    }
    let names: FxHashSet<&str> = declared.keys().map(|&(_, name)| name).collect();
    // Of what a repository inherits, only these start as every getter does.
    let is_inherited = |name: &str| {
        kind_by_name(name).is_some()
            && (!name.starts_with("get")
                || ["getOne", "getById", "getReferenceById"].contains(&name))
    };
    let is_wanted =
        |name: &str| !repositories.is_empty() && (names.contains(name) || is_inherited(name));
    for call in typed_calls::find(annotated, is_wanted) {
        for repository in instances(&call.receiver(annotated)) {
            let kind = declared
                .get(&(repository, call.name))
                .copied()
                .unwrap_or_else(|| kind_by_name(call.name));
            if let Some((&index, kind)) = repositories.get(&repository).zip(kind) {
                entities[index].accesses.push(Access { place: call.place, kind });
            }
        }
    }
}

fn kind_by_name(name: &str) -> Option<AccessKind> {
    let has = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
    if has(&WRITES) { Some(AccessKind::Write) } else { has(&READS).then_some(AccessKind::Read) }
}

pub(super) fn instances(found: &Found) -> impl Iterator<Item = SymbolId> {
    found.values.iter().filter_map(|value| match *value {
        Value::Instance(class, _) if !class.file.is_stub() => Some(class),
        _ => None,
    })
}

/// Each type below a library's repository, with the position of the entity that it gives its base.
fn repositories(annotated: &Annotated<'_, '_>, entities: &[Entity]) -> FxHashMap<SymbolId, usize> {
    let (run, binder) = (annotated.run, annotated.run.binder());
    let positions: FxHashMap<SymbolId, usize> = entities
        .iter()
        .enumerate()
        .filter_map(|(index, entity)| Some((entity.symbol?, index)))
        .collect();
    let entity_given_by = |class: SymbolId| {
        let bases =
            binder.project().facts(class.file).list(annotated.definition(class).bases).iter();
        bases.flat_map(|&base| binder.evaluate(class.file, base).values).find_map(|base| {
            let (Value::Outside { arguments, .. } | Value::Bound { arguments, .. }) = base else {
                return None;
            };
            binder
                .types(arguments)
                .iter()
                .flat_map(instances)
                .find_map(|it| positions.get(&it).copied())
        })
    };
    let is_repository = |path: &String| {
        REPOSITORIES.iter().any(|top| path.starts_with(top)) && path.contains("Repository")
    };
    let mut all = FxHashMap::default();
    for &file in &annotated.files {
        for (definition, class) in binder.project().facts(file).indexed_definitions() {
            let symbol = SymbolId { file, definition };
            if matches!(class.kind, Kind::Interface | Kind::Class)
                && binder.hierarchy().has_external_base(symbol)
                && run.outside_bases(symbol).iter().any(is_repository)
            {
                all.extend(
                    run.lineage(symbol)
                        .into_iter()
                        .find_map(entity_given_by)
                        .map(|index| (symbol, index)),
                );
            }
        }
    }
    all
}

/// The queries in JPQL. Those in SQL are left to whatever reads statements.
fn queries(annotated: &Annotated<'_, '_>, found: &mut Findings) -> Vec<(String, Place)> {
    let mut all = Vec::new();
    for (_, method) in annotated.declarations(&[QUERY]) {
        let Some(query) = annotated.find(method, QUERY) else { continue };
        let is_native = query.element(&["nativeQuery"]).is_some_and(|it| it.is_true());
        let list = if is_native { &mut found.statements } else { &mut all };
        list.extend(query.text(&["value"]).map(|text| (text, method.place())));
    }
    let is_managers = |call: &crate::run::Call<'_, '_>| telling(&call.path()).is_some();
    for call in annotated.run.calls().filter(is_managers) {
        match (call.name().as_str(), call.at(0)) {
            ("createNativeQuery", _) => jdbc::note_statement(call, found),
            ("createQuery", Some(query)) => all.extend(
                jdbc::query_texts(query).into_iter().map(|text| (text, call.place_of(query))),
            ),
            _ => {}
        }
    }
    all
}

/// The names that follow `from`, `join` and `update`. The first is written if the query changes anything.
fn touched(query: &str) -> Vec<(&str, AccessKind)> {
    let is_in_name = |letter: char| letter.is_alphanumeric() || "_.$".contains(letter);
    let words: Vec<&str> =
        query.split(|letter| !is_in_name(letter)).filter(|it| !it.is_empty()).collect();
    let is_any =
        |word: &str, keywords: &[&str]| keywords.iter().any(|it| word.eq_ignore_ascii_case(it));
    let writes = words.first().is_some_and(|first| is_any(first, &["update", "delete", "insert"]));
    let pairs = words.windows(2).filter(|pair| {
        is_any(pair[0], &["from", "join", "update", "delete", "into"])
            && !is_any(pair[1], &["from"])
    });
    let names = pairs.filter_map(|pair| pair[1].rsplit('.').next()).enumerate();
    names
        .map(|(at, name)| {
            (name, if writes && at == 0 { AccessKind::Write } else { AccessKind::Read })
        })
        .collect()
}
