//! Tells an import of a library's class from one of a class that the repository should have.

use codelore_facts::{FileId, ImportIndex, ImportTarget, ModuleId, Project, Takes, paths};
use rustc_hash::FxHashMap;

use super::JavaResolver;
use super::packages::ROOT;
use crate::details::ImportKind;

pub(super) const MAY_GENERATE: &str = "the build may generate it";

/// The files of other languages that Java code can import from, by the names of their classes.
pub(super) fn foreign_sources<'a>(project: &Project<'a>) -> FxHashMap<&'a str, Vec<&'a str>> {
    let mut by_stem: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
    for (_, file) in project.files() {
        if matches!(paths::extension(file.path), Some("kt" | "scala" | "groovy")) {
            by_stem.entry(paths::stem(file.path)).or_default().push(file.path);
        }
    }
    by_stem
}

impl JavaResolver<'_> {
    /// The import's path leads as far as `package`, which has no `rest`.
    pub(super) fn missing_import(
        &self,
        file: FileId,
        import: ImportIndex,
        package: ModuleId,
        rest: &str,
    ) -> ImportTarget {
        let facts = self.project.facts(file);
        let path = facts.name(facts.import(import).specifier);
        let names_after_package = usize::from(facts.import(import).takes != Takes::Everything)
            + usize::from(self.kind_of_import(file, import) == ImportKind::Static);
        let written = package_in(path, names_after_package);
        let class = path[written.len()..].split('.').nth(1).unwrap_or_default();
        let known = path[..path.len() - rest.len()].trim_end_matches('.');
        let reason = self.in_other_language(written, class).or_else(|| {
            let is_open = package != ROOT && !self.is_from_library(file, known, written);
            is_open.then(|| self.why_missing(file, package, known, written, class))?
        });
        reason.map_or_else(|| ImportTarget::External(written.to_owned()), ImportTarget::Unresolved)
    }

    fn in_other_language(&self, package: &str, class: &str) -> Option<String> {
        // Kotlin puts the functions of `Tax.kt` in a class `TaxKt`.
        let stems = [class].into_iter().chain(class.strip_suffix("Kt"));
        let mut files = stems.filter_map(|stem| self.foreign_sources.get(stem)).flatten();
        let path = files.find(|path| {
            let folders = paths::parent(path).rsplit('/').take(package.split('.').count());
            folders.eq(package.rsplit('.'))
        })?;
        Some(format!("{class} is in {path}, whose language is not read"))
    }

    /// A library's group is usually the start of its packages. One that is shorter than the
    /// package which we have says less than that package does.
    fn is_from_library(&self, file: FileId, known: &str, written: &str) -> bool {
        ["java", "javax", "jdk"].iter().any(|root| is_within(written, root))
            || self
                .sets
                .outside_groups(file)
                .any(|group| is_within(written, group) && group.len() >= known.len())
    }

    /// None if nothing shows that the package is the repository's.
    fn why_missing(
        &self,
        file: FileId,
        package: ModuleId,
        known: &str,
        written: &str,
        class: &str,
    ) -> Option<String> {
        let namesakes = self.packages.classes_named(package, class).iter();
        let hidden = namesakes.map(|it| it.file).filter(|_| known == written);
        if let Some(hidden) = hidden.min_by_key(|&it| !self.sets.share_module(file, it)) {
            let place = self.project.path(hidden);
            return Some(match self.distance(file, hidden) {
                Some(_) => format!("{class} in {place} is not public"),
                None => format!("{class} is only in {place}, which is not compiled with this file"),
            });
        }
        let is_ours = |&other: &FileId| {
            self.distance(file, other).is_some_and(|it| known == written || it.is_declared())
        };
        self.packages.samples(package).iter().any(is_ours).then(|| {
            if known == written && !class.is_empty() {
                format!("package {known} has no class {class}; {MAY_GENERATE}")
            } else {
                format!("no file is in package {written}; {MAY_GENERATE}")
            }
        })
    }
}

/// The package in a path that ends with at least `later` other names. Only custom tells it from
/// an outer class.
fn package_in(path: &str, later: usize) -> &str {
    let longest = path.rsplitn(later + 1, '.').last().unwrap_or(path);
    let mut dots = longest.match_indices('.').map(|(at, _)| at);
    let class = dots.find(|&at| longest[at + 1..].starts_with(char::is_uppercase));
    &longest[..class.unwrap_or(longest.len())]
}

fn is_within(path: &str, package: &str) -> bool {
    path.strip_prefix(package).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}
