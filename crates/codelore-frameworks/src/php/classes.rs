//! What several rules ask of PHP's classes.

use codelore_facts::{Kind, SymbolId};

use crate::application::Handler;
pub(super) use crate::classes::{default_text, heirs, last_name, lineage, method};
use crate::run::{Declaration, Run};

pub(super) fn is_abstract(class: Declaration<'_, '_>) -> bool {
    class.signature().split_whitespace().any(|word| word == "abstract")
}

/// The classes that strings may name, by their last names.
pub(super) struct ByName<'a>(rustc_hash::FxHashMap<&'a str, Vec<(&'a str, SymbolId)>>);

impl<'a> ByName<'a> {
    pub(super) fn new(run: &Run<'a>) -> ByName<'a> {
        let (codebase, mut all) = (run.codebase(), rustc_hash::FxHashMap::<_, Vec<_>>::default());
        for (file, _) in codebase
            .own_files()
            .filter(|&(file, path)| path.ends_with(".php") && codebase.project.is_source(file))
        {
            let facts = codebase.project.facts(file);
            let namespace = facts.package.map_or("", |it| facts.name(it));
            for (definition, class) in
                facts.indexed_definitions().filter(|it| it.1.kind == Kind::Class)
            {
                all.entry(facts.name(class.name))
                    .or_default()
                    .push((namespace, SymbolId { file, definition }));
            }
        }
        ByName(all)
    }

    /// The class with the shortest namespace whose whole name ends so, unless there is a doubt.
    pub(super) fn ending_in(&self, written: &str) -> Option<SymbolId> {
        let (end, name) =
            written.trim_start_matches('\\').rsplit_once('\\').unwrap_or(("", written));
        let fits = |namespace: &str| {
            namespace
                .strip_suffix(end)
                .is_some_and(|rest| end.is_empty() || rest.is_empty() || rest.ends_with('\\'))
        };
        let mut all = Vec::from_iter(self.0.get(name)?.iter().filter(|it| fits(it.0)));
        all.sort_by_key(|it| it.0.len());
        all.first()
            .filter(|first| {
                all.get(1).is_none_or(|next| next.0.starts_with(first.0) && next.0 != first.0)
            })
            .map(|it| it.1)
    }

    /// What serves `Class::method`, when both are strings.
    pub(super) fn handler(&self, run: &Run<'_>, class: &str, name: &str) -> Handler {
        match self.ending_in(class) {
            None if class.contains('\\')
                && !self.0.contains_key(class.rsplit('\\').next().unwrap_or(class)) =>
            {
                Handler::Outside(format!(
                    "{}.{name}",
                    class.trim_start_matches('\\').replace('\\', ".")
                ))
            }
            Some(class) => method(run, class, name).map_or(Handler::Unknown, Handler::Definition),
            None => Handler::Unknown,
        }
    }
}
