//! Which queries read or write each table.

use codelore_facts::{SymbolId, Takes, TermIndex, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Schema;
use crate::application::{Access, AccessKind};
use crate::run::Run;
use crate::rust::generated::{Verb, links, start_of, verbs};

const WRITES: &[&str] =
    &["insert_into", "insert_or_ignore_into", "replace_into", "update", "delete"];
const JOINS: &[&str] = &["inner_join", "left_join", "left_outer_join"];
/// The derives give these to the struct of a row.
const READS_OF_ROWS: &[&str] = &["query", "belonging_to"];
#[rustfmt::skip]
const READS: &[&str] = &[
    "filter", "find", "select", "count", "order", "order_by", "group_by", "distinct", "distinct_on",
    "limit", "offset", "into_boxed", "for_update", "load", "load_iter", "load_stream", "first",
    "get_result", "get_results",
];

pub(super) struct Queries<'q, 'a> {
    pub(super) run: &'q Run<'a>,
    pub(super) schema: &'q Schema<'a>,
    /// The table of each struct that stands for a row.
    pub(super) rows: FxHashMap<SymbolId, usize>,
}

impl Queries<'_, '_> {
    /// Each with the position of its table.
    pub(super) fn accesses(&self) -> Vec<(usize, Access)> {
        let is_verb = |name: &str| {
            [READS, READS_OF_ROWS, JOINS, WRITES].iter().any(|all| all.contains(&name))
        };
        let all = verbs(self.run.codebase(), is_verb);
        let (writes, reads): (Vec<_>, Vec<_>) =
            all.iter().partition(|verb| WRITES.contains(&verb.name));
        // In `delete(posts::table.filter(..))`, the filter reads nothing.
        let (mut accesses, mut targets) = (Vec::new(), FxHashSet::default());
        for verb in writes.into_iter().filter(|verb| self.is_diesels(verb)) {
            let (Some(target), place) = (verb.first_argument, verb.place) else { continue };
            targets.extend(links(verb.facts, target).map(|link| (place.file, place.inside, link)));
            let table = self.table(verb, target).or_else(|| self.row(verb, target));
            accesses.extend(table.map(|table| (table, Access { place, kind: AccessKind::Write })));
        }
        for verb in reads {
            let (place, is_first) =
                (verb.place, |&it: &TermIndex| links(verb.facts, it).nth(1).is_none());
            let start =
                verb.owner.filter(|_| !targets.contains(&(place.file, place.inside, verb.call)));
            let start =
                start.filter(is_first).and_then(|start| match READS_OF_ROWS.contains(&verb.name) {
                    true => self.row(verb, start),
                    false => self.table(verb, start),
                });
            let joined = verb.first_argument.filter(|_| JOINS.contains(&verb.name));
            let tables =
                start.into_iter().chain(joined.and_then(|joined| self.table(verb, joined)));
            accesses.extend(tables.map(|table| (table, Access { place, kind: AccessKind::Read })));
        }
        accesses
    }

    /// Whether a verb is Diesel's function, and no method or function of ours with that name.
    fn is_diesels(&self, verb: &Verb<'_>) -> bool {
        let path = start_of(verb.facts, verb.call).unwrap_or_default();
        let is_ours =
            || self.run.binder().evaluate(verb.place.file, verb.callee).symbols().next().is_some();
        path.last() == Some(&verb.name)
            && (path.contains(&"diesel") || verb.owner.is_none() && !is_ours())
    }

    /// The table that `term` starts from: as `name::table`, or by the name that `name::dsl` has for
    /// it.
    fn table(&self, verb: &Verb<'_>, term: TermIndex) -> Option<usize> {
        let has_glob = |name: &str| {
            let mut globs =
                verb.facts.imports.iter().filter(|import| import.takes == Takes::Everything);
            globs.any(|glob| verb.facts.name(glob.specifier).rsplit("::").take(2).eq(["dsl", name]))
        };
        let module = match start_of(verb.facts, term)?[..] {
            [.., module, "table"] | [.., module, "dsl", _] => module,
            [name] if has_glob(name) => name,
            _ => return None,
        };
        self.schema.find(module, verb.place.file)
    }

    /// The table of the struct that `term` is, or is a value of.
    fn row(&self, verb: &Verb<'_>, term: TermIndex) -> Option<usize> {
        let binder = self.run.binder();
        let class = |value| match value {
            Value::Instance(class, _) | Value::Symbol(class) => Some(class),
            _ => None,
        };
        let values = binder.evaluate(verb.place.file, term).values.into_iter();
        let values =
            values.map(|value| if let Value::Class(id) = value { binder.value(id) } else { value });
        values.filter_map(class).find_map(|class| self.rows.get(&class).copied())
    }
}
