//! The names that one file's imports give it.

use codelore_facts::{Facts, ImportIndex, ModuleId, Takes, paths};

use super::modules::{Modules, Target};
use super::packages::Packages;
use super::standard::is_standard;

#[derive(Default)]
pub(super) struct FileScope<'a> {
    /// One for each import.
    pub(super) targets: Vec<Target>,
    /// Sorted by name.
    qualifiers: Vec<Qualifier<'a>>,
    /// The packages of the repository that are imported with a dot.
    pub(super) merged: Vec<ModuleId>,
}

/// The name under which a file knows a package.
#[derive(Clone, Copy)]
pub(super) struct Qualifier<'a> {
    name: &'a str,
    pub(super) import: ImportIndex,
    /// Whether the name is only the usual one for that path, as the package cannot be read.
    pub(super) is_presumed: bool,
}

impl<'a> FileScope<'a> {
    pub(super) fn new(
        facts: &'a Facts,
        folder: &str,
        packages: &Packages<'a>,
        modules: &Modules<'_>,
    ) -> FileScope<'a> {
        let mut scope = FileScope::default();
        for (index, import) in facts.indexed_imports() {
            let import_path = facts.name(import.specifier);
            let target = modules.resolve(packages, folder, import_path);
            let package = match target {
                Target::Package(package) => Some(package),
                _ => None,
            };
            scope.targets.push(target);
            if import.takes == Takes::Everything {
                scope.merged.extend(package);
            } else if import.takes == Takes::Module {
                let name = import.local.map(|local| facts.name(local));
                let name = name.or(package.map(|package| packages.get(package).name));
                scope.qualifiers.push(Qualifier {
                    name: name.unwrap_or_else(|| usual_name(import_path)),
                    import: index,
                    is_presumed: name.is_none() && !is_standard(import_path),
                });
            }
        }
        scope.qualifiers.sort_by_key(|qualifier| (qualifier.name, qualifier.is_presumed));
        scope.merged.sort_unstable();
        scope.merged.dedup();
        scope
    }

    pub(super) fn qualifier(&self, name: &str) -> Option<Qualifier<'a>> {
        let position = self.qualifiers.partition_point(|qualifier| qualifier.name < name);
        self.qualifiers.get(position).copied().filter(|qualifier| qualifier.name == name)
    }
}

/// The last element of a path, without a major version and without `go-`, `-go` or `.v3`.
pub(crate) fn usual_name(import_path: &str) -> &str {
    let last = last_element(import_path);
    let last = last.strip_prefix("go-").or(last.strip_prefix("go.")).unwrap_or(last);
    last.split(['.', '-']).next().unwrap_or(last)
}

/// The last element of a path that is not a major version.
pub(super) fn last_element(import_path: &str) -> &str {
    let last = paths::file_name(import_path);
    let version = last.strip_prefix('v').and_then(|digits| digits.parse::<u32>().ok());
    match paths::parent(import_path) {
        parent if version >= Some(2) && !parent.is_empty() => paths::file_name(parent),
        _ => last,
    }
}
