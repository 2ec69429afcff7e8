//! What several rules ask of classes.

use codelore_facts::{Kind, SymbolId};

use crate::application::Handler;
use crate::run::{Declaration, Run, Value};

/// The application's classes that inherit from one of these, and that have a name.
pub(super) fn heirs<'run, 'a>(run: &'run Run<'a>, bases: &[&str]) -> Vec<Declaration<'run, 'a>> {
    let is_heir = |class: &SymbolId| {
        run.outside_bases(*class).iter().any(|base| bases.contains(&base.as_str()))
    };
    let first =
        run.declarations().into_iter().filter(|it| it.is_class()).filter_map(Declaration::symbol);
    let all =
        first.filter(is_heir).flat_map(|class| run.descendants(class).into_iter().chain([class]));
    let mut all = crate::findings::sorted(all.collect());
    let codebase = run.codebase();
    all.retain(|&it| {
        codebase.purpose(it.file) == crate::Purpose::Application
            && codebase.project.name_of(it) != "class"
    });
    run.read_ahead(&Vec::from_iter(all.iter().map(|it| it.file)));
    all.into_iter().filter_map(|class| run.declaration(class)).collect()
}

/// A class, and then its traits and bases.
pub(super) fn lineage<'run, 'a>(run: &'run Run<'a>, class: SymbolId) -> Vec<Declaration<'run, 'a>> {
    run.lineage(class).into_iter().filter_map(|it| run.declaration(it)).collect()
}

/// A field's first value, in the class or in what it inherits from.
pub(super) fn default_text(lineage: &[Declaration<'_, '_>], name: &str) -> Option<String> {
    let mut fields = lineage.iter().flat_map(|class| class.parts()).filter(|it| it.is_field());
    fields.find(|field| field.name() == name)?.value()?.text()
}

pub(super) fn method(run: &Run<'_>, class: SymbolId, name: &str) -> Option<SymbolId> {
    let codebase = run.codebase();
    let mut members = run.lineage(class).into_iter().flat_map(|it| codebase.children(it));
    members.find(|&it| {
        codebase.project.definition(it).kind == Kind::Method
            && codebase.project.name_of(it).eq_ignore_ascii_case(name)
    })
}

/// Of the class that `Name::class` or a string names.
pub(super) fn last_name(run: &Run<'_>, class: Value<'_, '_>) -> Option<String> {
    let own = class.symbol().map(|symbol| run.codebase().project.name_of(symbol).to_owned());
    own.or_else(|| Some(class.text().or(class.path())?.rsplit(['\\', '.']).next()?.to_owned()))
}

pub(super) fn is_abstract(run: &Run<'_>, class: SymbolId) -> bool {
    let project = run.codebase().project;
    let source = project.read(class.file).unwrap_or_default();
    project
        .definition(class)
        .signature
        .of(&source)
        .split_whitespace()
        .any(|word| word == "abstract")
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
