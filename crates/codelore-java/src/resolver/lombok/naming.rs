//! What Lombok calls the methods of a field, as `@Accessors` and `lombok.config` have it.

use codelore_facts::{Project, paths};
use rustc_hash::FxHashMap;

use super::annotations::Annotation;

/// The text of each `lombok.config`, by its folder.
pub(in crate::resolver) struct Configuration<'a>(FxHashMap<&'a str, String>);

#[derive(Clone, Default)]
pub(super) struct Naming {
    is_fluent: bool,
    /// What the names of fields start with, which is no part of their accessors' names.
    prefixes: Vec<String>,
    has_no_is_prefix: bool,
}

impl<'a> Configuration<'a> {
    pub(in crate::resolver) fn read(project: &Project<'a>) -> Configuration<'a> {
        let files =
            project.files().filter(|(_, file)| paths::file_name(file.path) == "lombok.config");
        let texts =
            files.filter_map(|(id, file)| Some((paths::parent(file.path), project.read(id)?)));
        Configuration(texts.collect())
    }

    /// A nearer file wins.
    pub(super) fn naming_at(&self, path: &str) -> Naming {
        let folders = std::iter::successors(Some(paths::parent(path)), |&folder| {
            (!folder.is_empty()).then(|| paths::parent(folder))
        });
        let mut texts = Vec::new();
        for text in folders.filter_map(|folder| self.0.get(folder)) {
            texts.push(text);
            if settings(text).any(|(key, value)| key == "config.stopbubbling" && value == "true") {
                break;
            }
        }
        let mut naming = Naming::default();
        for (key, value) in texts.into_iter().rev().flat_map(|text| settings(text)) {
            match key.as_str() {
                "lombok.accessors.fluent" => naming.is_fluent = value == "true",
                "lombok.getter.noisprefix" => naming.has_no_is_prefix = value == "true",
                "lombok.accessors.prefix+" => naming.prefixes.push(value.to_owned()),
                "lombok.accessors.prefix-" => naming.prefixes.retain(|prefix| prefix != value),
                _ => {}
            }
        }
        naming
    }
}

/// Each key is in lower case, and ends in the `+` of a `+=`.
fn settings(text: &str) -> impl Iterator<Item = (String, &str)> {
    let pairs = text.trim_start_matches('\u{feff}').lines().filter_map(|line| line.split_once('='));
    pairs.map(|(key, value)| (key.replace([' ', '\t'], "").to_lowercase(), value.trim()))
}

impl Naming {
    pub(super) fn with(mut self, accessors: Annotation<'_>) -> Naming {
        self.is_fluent = accessors.text("fluent").map_or(self.is_fluent, |value| value == "true");
        if let Some(prefixes) = accessors.texts("prefix") {
            self.prefixes = prefixes.into_iter().map(str::to_owned).collect();
        }
        self
    }

    /// A field's name without its prefix. A field that has none of the prefixes gets no accessors.
    pub(super) fn property(&self, field: &str) -> Option<String> {
        if self.prefixes.is_empty() {
            return Some(field.to_owned());
        }
        self.prefixes.iter().find_map(|prefix| {
            let mut rest = field.strip_prefix(prefix)?.chars();
            let first = rest.next()?;
            let is_inside_word = prefix.ends_with(char::is_alphabetic) && first.is_lowercase();
            (!is_inside_word).then(|| first.to_lowercase().chain(rest).collect())
        })
    }

    /// The getter of `boolean isOpen` is `isOpen`, and its setter is `setOpen`.
    pub(super) fn accessor(&self, verb: &str, property: &str, is_boolean: bool) -> String {
        let is_boolean = is_boolean && !self.has_no_is_prefix;
        let bare = property
            .strip_prefix("is")
            .filter(|rest| is_boolean && rest.starts_with(|first: char| !first.is_lowercase()));
        match verb {
            "get" | "is" | "set" if self.is_fluent => property.to_owned(),
            "is" if !is_boolean => prefixed("get", property),
            _ => prefixed(verb, bare.unwrap_or(property)),
        }
    }
}

pub(super) fn prefixed(prefix: &str, name: &str) -> String {
    let mut rest = name.chars();
    match rest.next() {
        Some(first) if !prefix.is_empty() => {
            format!("{prefix}{}{}", first.to_uppercase(), rest.as_str())
        }
        _ => name.to_owned(),
    }
}

/// What a regular plural may be the plural of. Code that compiles calls only the right one.
pub(super) fn singulars(plural: &str) -> Vec<String> {
    let endings = [("ies", "y"), ("es", ""), ("s", ""), ("ren", "")];
    let stems = endings.iter().filter_map(|(many, one)| Some((plural.strip_suffix(many)?, one)));
    stems.map(|(stem, one)| format!("{stem}{one}")).collect()
}
