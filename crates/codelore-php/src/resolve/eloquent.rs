//! Eloquent makes `active()` of `scopeActive`, and `->full_name` of `getFullNameAttribute`.

use codelore_facts::{FileId, Kind, Project};
use heck::{ToLowerCamelCase, ToSnakeCase};
use rustc_hash::FxHashMap;

/// By each short name: the method that a call of it runs, and the one that a read runs.
pub(super) type ShortNames<'a> = FxHashMap<String, [Option<&'a str>; 2]>;

pub(super) fn short_names<'a>(project: &'a Project<'a>, files: &[FileId]) -> ShortNames<'a> {
    let mut all = ShortNames::default();
    for facts in files.iter().map(|&file| project.facts(file)) {
        for name in facts
            .definitions
            .iter()
            .filter(|it| it.kind == Kind::Method)
            .map(|it| facts.name(it.name))
        {
            if let Some(scope) = name.strip_prefix("scope") {
                all.entry(scope.to_lower_camel_case()).or_default()[0] = Some(name);
            } else if let Some(attribute) =
                name.strip_prefix("get").and_then(|it| it.strip_suffix("Attribute"))
            {
                all.entry(attribute.to_snake_case()).or_default()[1] = Some(name);
            }
        }
    }
    all
}
