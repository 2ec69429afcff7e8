//! What the rules of several languages ask of classes.

use codelore_facts::{Kind, SymbolId};

use crate::run::{Declaration, Run, Value};

/// The application's classes that inherit from one of these, and that have a name.
pub(crate) fn heirs<'run, 'a>(run: &'run Run<'a>, bases: &[&str]) -> Vec<Declaration<'run, 'a>> {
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

/// The declarations of a class and its bases, in the order of lookup.
pub(crate) fn lineage<'run, 'a>(run: &'run Run<'a>, class: SymbolId) -> Vec<Declaration<'run, 'a>> {
    run.lineage(class).into_iter().filter_map(|it| run.declaration(it)).collect()
}

/// A field's first value, in the class or in what it inherits from, with `{?}` for what is not known.
pub(crate) fn default_text(lineage: &[Declaration<'_, '_>], name: &str) -> Option<String> {
    let mut fields = lineage.iter().flat_map(|class| class.parts()).filter(|it| it.is_field());
    fields
        .find(|field| field.name() == name)?
        .value()
        .filter(|it| !it.is_nothing())?
        .texts()
        .into_iter()
        .next()
}

pub(crate) fn method(run: &Run<'_>, class: SymbolId, name: &str) -> Option<SymbolId> {
    let codebase = run.codebase();
    let mut members = run.lineage(class).into_iter().flat_map(|it| codebase.children(it));
    members.find(|&it| {
        codebase.project.definition(it).kind == Kind::Method
            && codebase.project.name_of(it).eq_ignore_ascii_case(name)
    })
}

/// Of the class that `Name::class` or a string names.
pub(crate) fn last_name(run: &Run<'_>, class: Value<'_, '_>) -> Option<String> {
    let own = class.symbol().map(|symbol| run.codebase().project.name_of(symbol).to_owned());
    own.or_else(|| Some(class.text().or(class.path())?.rsplit(['\\', '.']).next()?.to_owned()))
}
