//! How the script of a Rust file gives chains of calls, types and attributes.

use codelore_facts::{Kind, SymbolId};
use heck::{ToKebabCase, ToLowerCamelCase, ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};

use crate::run::{Call, Declaration, Named, Run, Value, below};

/// The calls of the chain that made a value, from the first to the last.
pub(super) fn chain<'run, 'a>(value: Value<'run, 'a>) -> Vec<Call<'run, 'a>> {
    let mut calls: Vec<_> =
        std::iter::successors(value.call(), |call| call.receiver()?.call()).collect();
    calls.reverse();
    calls
}

/// Whether a call is of anything below one of some paths.
pub(super) fn is_below(call: Call<'_, '_>, tops: &[&str]) -> bool {
    !call.is_write() && is_among(tops, &call.path())
}

pub(super) fn is_among(tops: &[&str], path: &str) -> bool {
    tops.iter().any(|top| below(top, path).is_some())
}

/// The last name of a path that is written as one, or in a string.
pub(super) fn last_name(path: Value<'_, '_>) -> String {
    let text = path.text().or_else(|| path.path()).unwrap_or_else(|| path.written());
    text.rsplit([':', '.']).next().unwrap_or_default().trim().to_owned()
}

/// A type as it is written.
#[derive(Clone, Copy)]
pub(super) struct Type<'run, 'a>(Value<'run, 'a>);

impl<'run, 'a> Type<'run, 'a> {
    /// That of a field, a parameter, an alias or a function's result.
    pub(super) fn of(declaration: Declaration<'run, 'a>) -> Option<Self> {
        declaration.annotation().map(Type)
    }

    /// What a call with no arguments must make, by its own type argument or by its place.
    pub(super) fn made_by(call: Call<'run, 'a>) -> Option<Self> {
        call.keyword("<type>").map(Type)
    }

    /// What its path leads to. A tuple, a primitive and a type parameter have none.
    pub(super) fn head(self) -> Option<Named> {
        self.0.items()?.first()?.named().pop()
    }

    pub(super) fn arguments(self) -> Vec<Self> {
        self.0.items().into_iter().flatten().skip(1).map(Type).collect()
    }

    pub(super) fn text(self) -> String {
        self.0.written()
    }

    /// The type of ours that it is, or that it holds as an option, a result or a box.
    pub(super) fn own(self, run: &Run<'_>) -> Option<SymbolId> {
        let is_alias = |symbol| run.codebase().project.definition(symbol).kind == Kind::Alias;
        match self.head()? {
            Named::Own(symbol) if !is_alias(symbol) => Some(symbol),
            Named::Outside(path) if !matches!(&*path, "Option" | "Result" | "Box" | "Arc") => None,
            _ => self.arguments().first()?.own(run),
        }
    }
}

/// Whether a type has a derive of one of some names from a crate.
pub(super) fn derives(class: Declaration<'_, '_>, top: &str, names: &[&str]) -> bool {
    let mut all = class.decorators().into_iter();
    all.any(|derive| derive.callee().is_below(top) && names.contains(&derive.name().as_str()))
}

/// The arguments of the attributes that a derive reads. The derive knows those by name alone.
pub(super) struct Options<'run, 'a>(Vec<(String, Value<'run, 'a>)>);

impl<'run, 'a> Options<'run, 'a> {
    pub(super) fn of(declaration: Declaration<'run, 'a>, attributes: &[&str]) -> Self {
        let all = declaration.decorators().into_iter();
        let own = all.filter(|attribute| attributes.contains(&attribute.name().as_str()));
        Options(own.flat_map(Call::keywords).collect())
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.0.iter().any(|(own, _)| own == key)
    }

    pub(super) fn all(&self, key: &str) -> impl Iterator<Item = Value<'run, 'a>> {
        self.0.iter().filter(move |(own, _)| own == key).map(|&(_, value)| value)
    }

    /// That of `key = value` or `key(value)`. A key that stands alone has none.
    pub(super) fn value(&self, key: &str) -> Option<Value<'run, 'a>> {
        let value = self.all(key).last()?;
        match value.written() {
            flag if flag == key && value.is_true() => None,
            group if group.starts_with('(') => value.one_or_many().first().copied(),
            _ => Some(value),
        }
    }

    pub(super) fn text(&self, key: &str) -> Option<String> {
        self.value(key)?.text()
    }
}

/// A name in one of the styles that `rename_all` takes.
pub(super) fn in_style(name: &str, style: &str) -> String {
    match style.to_lowercase().replace(['-', '_'], "").trim_end_matches("case") {
        "kebab" => name.to_kebab_case(),
        "snake" => name.to_snake_case(),
        "camel" => name.to_lower_camel_case(),
        "pascal" => name.to_upper_camel_case(),
        "screamingsnake" => name.to_shouty_snake_case(),
        "screamingkebab" => name.to_kebab_case().to_uppercase(),
        "lower" => name.to_lowercase(),
        "upper" => name.to_uppercase(),
        _ => name.to_owned(),
    }
}
