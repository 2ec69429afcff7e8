//! What the rules ask of classes, functions and the paths of what libraries offer.

use codelore_facts::{FileId, SymbolId};

use super::modules::imports;
use crate::application::Place;
pub(super) use crate::classes::lineage;
use crate::codebase::Codebase;
use crate::findings::sorted;
use crate::run::{Call, Declaration, Run, Value};

/// Decorators that document a handler or only wrap it, by their last names.
const NO_GUARDS: &[&str] = &[
    "staticmethod",
    "classmethod",
    "wraps",
    "override",
    "doc",
    "expect",
    "response",
    "param",
    "marshal_with",
    "marshal_list_with",
    "extend_schema",
    "extend_schema_view",
    "swagger_auto_schema",
    "swag_from",
    "api_view",
    "action",
    "route",
    "resource",
    "renderer_classes",
    "parser_classes",
];

/// The last name of a path, if that lies in one of some packages. A library offers most of its
/// things both at its top and in the module that defines them.
pub(super) fn name_in<'path>(packages: &[&str], path: &'path str) -> Option<&'path str> {
    let is_inside = packages.iter().any(|package| crate::run::below(package, path).is_some());
    is_inside.then(|| path.rsplit('.').next())?
}

/// The arguments that matter in a call into some packages: the first for a few names, and else none.
pub(super) fn first_of(packages: &[&str], names: &[&str], path: &str) -> Option<&'static [usize]> {
    Some(if names.contains(&name_in(packages, path)?) { &[0] } else { &[] })
}

/// The last names of the class and of the method in a path such as `flask.Flask().route`.
pub(super) fn method_in<'path>(
    packages: &[&str],
    path: &'path str,
) -> Option<(&'path str, &'path str)> {
    let (class, method) = path.split_once("().")?;
    Some((name_in(packages, class)?, method))
}

/// The application's classes that some test picks, with all that inherit from them. They are sought
/// in the files that import one of `packages` or that were run.
pub(super) fn heirs(
    run: &Run<'_>,
    packages: &[&str],
    is_first: impl Fn(SymbolId) -> bool,
) -> Vec<SymbolId> {
    let (codebase, were_run) = (run.codebase(), run.files());
    let is_near =
        |&file: &FileId| imports(codebase, file, packages) || were_run.binary_search(&file).is_ok();
    let files = codebase.own_files().map(|(file, _)| file).filter(is_near);
    let firsts: Vec<SymbolId> = files
        .flat_map(|file| classes_of(codebase, file))
        .filter(|&class| is_first(class))
        .collect();
    let is_covered = |class: SymbolId| {
        run.lineage(class)[1..].iter().any(|base| firsts.binary_search(base).is_ok())
    };
    let tops = firsts.iter().copied().filter(|&class| !is_covered(class));
    let mut all = sorted(
        tops.flat_map(|class| run.descendants(class)).chain(firsts.iter().copied()).collect(),
    );
    all.retain(|&class| {
        codebase.purpose(class.file) == crate::Purpose::Application
            && !codebase.project.definition(class).is_test
    });
    run.read_ahead(&sorted(all.iter().map(|class| class.file).collect()));
    all
}

fn classes_of(codebase: Codebase<'_>, file: FileId) -> impl Iterator<Item = SymbolId> {
    let definitions = codebase.project.facts(file).indexed_definitions();
    definitions
        .filter(|(_, own)| own.kind.is_type())
        .map(move |(definition, _)| SymbolId { file, definition })
}

/// What the first of some classes that has that name declares.
pub(super) fn member<'run, 'a>(
    classes: &[Declaration<'run, 'a>],
    name: &str,
) -> Option<Declaration<'run, 'a>> {
    classes.iter().find_map(|class| class.part(name))
}

/// The value of a class's variable, or the result of its method of that name.
pub(super) fn attribute<'run, 'a>(
    classes: &[Declaration<'run, 'a>],
    name: &str,
) -> Option<Value<'run, 'a>> {
    let value = member(classes, name)?.value()?;
    Some(value.result().unwrap_or(value)).filter(|value| !value.is_nothing())
}

/// All that some classes declare and do not replace, that of the last base first.
pub(super) fn members<'run, 'a>(classes: &[Declaration<'run, 'a>]) -> Vec<Declaration<'run, 'a>> {
    let (mut all, mut positions) = (Vec::new(), rustc_hash::FxHashMap::default());
    for part in classes.iter().rev().flat_map(|class| class.parts()) {
        match *positions.entry(part.name()).or_insert(all.len()) {
            position if position < all.len() => all[position] = part,
            _ => all.push(part),
        }
    }
    all
}

/// The path of what made a value, or else those of the bases of its class.
pub(super) fn made_as(run: &Run<'_>, value: Value<'_, '_>) -> Vec<String> {
    match value.class() {
        Some(class) => run.outside_bases(class),
        None => value.call().map(Call::path).into_iter().collect(),
    }
}

/// A short name for a function, a class or what a call made.
pub(super) fn label(run: &Run<'_>, value: Value<'_, '_>) -> String {
    match value.symbol() {
        Some(symbol) => run.codebase().project.name_of(symbol).to_owned(),
        None => value.label(),
    }
}

/// The names of the decorators that may guard a handler.
pub(super) fn guards(run: &Run<'_>, decorators: &[Call<'_, '_>]) -> Vec<String> {
    let named =
        decorators.iter().filter(|decorator| !NO_GUARDS.contains(&decorator.name().as_str()));
    named.map(|decorator| label(run, decorator.callee())).collect()
}

/// The same for a function whose route is declared at a place. A decorator above that one wraps a
/// function that the router never sees.
pub(super) fn guards_below(
    run: &Run<'_>,
    function: Declaration<'_, '_>,
    route: Place,
) -> Vec<String> {
    let mut decorators = function.decorators();
    let lines = |decorator: &Call| (decorator.place().file, decorator.place().line);
    let own = decorators.iter().rposition(|decorator| lines(decorator) == (route.file, route.line));
    decorators.drain(..own.map_or(0, |own| own + 1));
    // One function may serve several routes.
    decorators.retain(|decorator| {
        method_in(&["fastapi", "starlette", "flask", "quart"], &decorator.path()).is_none()
    });
    guards(run, &decorators)
}

/// The texts of a list, or the one text.
pub(super) fn texts_of(list: Option<Value<'_, '_>>) -> Vec<String> {
    list.into_iter().flat_map(Value::one_or_many).filter_map(Value::text).collect()
}

/// The names in a written type, those in quotes too.
pub(super) fn words(written: &str) -> impl Iterator<Item = &str> {
    written
        .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty())
}

/// The first line of a definition.
pub(super) fn place_of(codebase: Codebase<'_>, symbol: SymbolId) -> Place {
    let line = codebase.project.definition(symbol).lines[0];
    Place { file: symbol.file, line, inside: Some(symbol.definition) }
}

/// The calls that a parameter or a field is given as its default or inside `Annotated[…]`.
pub(super) fn markers<'run, 'a>(declared: Declaration<'run, 'a>) -> Vec<Call<'run, 'a>> {
    let annotated = declared.annotation().map(Value::type_arguments).unwrap_or_default();
    declared
        .value()
        .into_iter()
        .chain(annotated.into_iter().skip(1))
        .filter_map(Value::call)
        .collect()
}

/// A written type, less the `Annotated[…]` around it.
pub(super) fn plain_type(declared: Declaration<'_, '_>) -> Option<String> {
    let written = declared.type_text()?;
    let inner = written.split_once("Annotated[").filter(|(before, _)| !before.contains('['));
    let Some((_, inner)) = inner else { return Some(written) };
    let mut depth = 0;
    let first = inner.split(|letter| {
        depth += i32::from("[(".contains(letter)) - i32::from("])".contains(letter));
        letter == ',' && depth == 0
    });
    { first }.next().map(|first| first.trim().to_owned())
}
