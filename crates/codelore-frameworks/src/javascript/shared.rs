//! What several rules for JavaScript ask of a value or a file.

use codelore_facts::{FileId, ModuleId, Space, SymbolId};

use crate::application::{Handler, Route};
use crate::run::{Call, Declaration, Run, Value};

pub(super) const METHODS: &[&str] = &["get", "post", "put", "patch", "delete", "head", "options"];

/// The method that a router's function of this name declares a route for.
pub(super) fn method_named(name: &str) -> Option<&str> {
    match name {
        "all" => Some(Route::ANY),
        "del" => Some("delete"),
        _ => METHODS.contains(&name).then_some(name),
    }
}

/// The strings of a value, or of each item of a list.
pub(super) fn texts(value: Value<'_, '_>) -> Vec<String> {
    value.one_or_many().into_iter().flat_map(Value::texts).collect()
}

/// The same for URLs. A last slash is left out, so that `/` adds nothing to a prefix.
pub(super) fn urls(value: Value<'_, '_>) -> Vec<String> {
    let is_regex = value.one_or_many().iter().any(|one| !one.is_text());
    let tidy = |url: String| match is_regex && url.len() > 1 {
        true => url,
        false => url.replace("//", "/").trim_end_matches('/').to_owned(),
    };
    texts(value).into_iter().map(tidy).collect()
}

/// The arguments of a call, with each list among them spread out.
pub(super) fn flattened<'run, 'a>(values: &[Value<'run, 'a>]) -> Vec<Value<'run, 'a>> {
    values.iter().flat_map(|list| list.one_or_many()).flat_map(Value::one_or_many).collect()
}

/// The route that a call declares with a chain of middleware, whose last link is the handler.
pub(super) fn chained_route(call: Call<'_, '_>, chain: &[Value<'_, '_>]) -> Option<Route> {
    let chain = flattened(chain);
    let (handler, guards) = chain.split_last()?;
    let guards = guards.iter().map(|guard| guard.label()).collect();
    Some(Route { guards, ..Route::new(handler.handler(), call.place()) })
}

/// The fields of a record whose names are known, in order. Unlike [`Value::field`], it has those whose
/// values are not.
pub(super) fn fields<'run, 'a>(record: Value<'run, 'a>) -> Vec<(String, Value<'run, 'a>)> {
    let entries = record.entries().unwrap_or_default().into_iter();
    entries.filter_map(|(key, value)| Some((key.text()?, value))).collect()
}

/// A field of a record that may be missing. `undefined` counts as not given.
pub(super) fn option<'run, 'a>(
    options: Option<Value<'run, 'a>>,
    name: &str,
) -> Option<Value<'run, 'a>> {
    let (_, value) = fields(options?).into_iter().rfind(|(key, _)| key == name)?;
    (!value.is_nothing()).then_some(value)
}

pub(super) fn option_text(options: Option<Value<'_, '_>>, name: &str) -> Option<String> {
    option(options, name)?.text()
}

/// The calls of a chain such as `text().notNull()` that gave a value, from the first to the last.
pub(super) fn chain<'run, 'a>(value: Value<'run, 'a>) -> Vec<Call<'run, 'a>> {
    const MOST_LINKS: usize = 64;
    let links = std::iter::successors(value.call(), |call| call.receiver()?.call());
    let mut links: Vec<_> = links.take(MOST_LINKS).collect();
    links.reverse();
    links
}

/// What a file exports under a name, if that is a definition or a library's.
pub(super) fn exported(run: &Run<'_>, file: FileId, name: &str) -> Option<Handler> {
    let (binder, module) = (run.binder(), codelore_facts::Value::Module(ModuleId(file.0)));
    let found = binder.member(file, module, name, Space::Value);
    let outside = || found.values.iter().find_map(|&value| binder.path_of(value));
    let facts = binder.project().facts(file);
    match found.symbols().next() {
        Some(symbol) => Some(Handler::Definition(symbol)),
        // `export * from "a-library"` offers any name.
        None if !facts.exports.iter().any(|export| facts.name(export.name) == name) => None,
        None => Some(outside().map_or(Handler::Unknown, |path| Handler::Outside(path.to_string()))),
    }
}

pub(super) fn exported_value<'run, 'a>(
    run: &'run Run<'a>,
    file: FileId,
    name: &str,
) -> Option<Value<'run, 'a>> {
    match exported(run, file, name) {
        Some(Handler::Definition(symbol)) => run.value_of(symbol),
        _ if name == "default" => option(run.variable(file, "module"), "exports"),
        _ => None,
    }
}

/// The variable whose value a call or a record is.
pub(super) fn variable_of(run: &Run<'_>, value: Value<'_, '_>) -> Option<SymbolId> {
    let symbol = run.value(value.id()).place().symbol()?;
    let is_data = run.codebase().project.definition(symbol).kind.is_data();
    let holds_it = || run.value_of(symbol).is_some_and(|held| held.id() == value.id());
    (is_data && holds_it()).then_some(symbol)
}

/// The name by which people know a schema or a token.
pub(super) fn name_of(run: &Run<'_>, value: Value<'_, '_>) -> Option<String> {
    let symbol = value.symbol().or_else(|| variable_of(run, value))?;
    Some(run.codebase().project.name_of(symbol).to_owned()).filter(|name| name != "default")
}

pub(super) fn handler_symbol(value: Value<'_, '_>) -> Option<SymbolId> {
    if let Handler::Definition(symbol) = value.handler() { Some(symbol) } else { None }
}

/// A class and its bases in the order of lookup, also those that a function makes.
pub(super) fn class_and_bases<'run, 'a>(
    class: Declaration<'run, 'a>,
) -> Vec<Declaration<'run, 'a>> {
    const MOST_BASES: usize = 16;
    let base = |class: &Declaration<'run, 'a>| {
        class.bases().first()?.declaration().filter(|base| base.is_class())
    };
    std::iter::successors(Some(class), base).take(MOST_BASES).collect()
}
