//! What one `Cargo.toml` says.

use codelore_facts::{FileId, Project, paths};
use toml::{Table, Value};

/// Each bad line of a manifest costs one more reading of it.
const MOST_BAD_LINES: usize = 4;

pub(super) struct Manifest<'a> {
    pub(super) file: FileId,
    pub(super) folder: &'a str,
    pub(super) problem: Option<String>,
    table: Table,
}

impl<'a> Manifest<'a> {
    /// Lines that cannot be read are left out, so that the rest still counts.
    pub(super) fn read(project: &Project<'a>, file: FileId) -> Manifest<'a> {
        let folder = paths::parent(project.path(file));
        let mut manifest = Manifest { file, folder, problem: None, table: Table::new() };
        let mut text = project.read(file).unwrap_or_default();
        for _ in 0..=MOST_BAD_LINES {
            let error = match text.parse() {
                Ok(table) => return Manifest { table, ..manifest },
                Err::<_, toml::de::Error>(error) => error,
            };
            let offset = text.floor_char_boundary(error.span().map_or(0, |span| span.start));
            let start = text[..offset].rfind('\n').map_or(0, |end| end + 1);
            let end = text[offset..].find('\n').map_or(text.len(), |length| offset + length);
            let line = text[..start].matches('\n').count() + 1;
            manifest.problem.get_or_insert(format!("line {line}: {}", error.message().trim_end()));
            text.replace_range(start..end, "");
        }
        manifest
    }

    /// The value that these keys lead to, one table after another.
    pub(super) fn get(&self, keys: &[&str]) -> Option<&Value> {
        let (first, rest) = keys.split_first()?;
        rest.iter().try_fold(self.table.get(*first)?, |value, key| value.get(key))
    }

    pub(super) fn text(&self, keys: &[&str]) -> Option<&str> {
        self.get(keys)?.as_str()
    }

    /// A broken manifest with no workspace in it most likely meant to declare a package.
    pub(super) fn declares_package(&self) -> bool {
        self.get(&["package"]).is_some() || self.problem.is_some() && !self.declares_workspace()
    }

    pub(super) fn declares_workspace(&self) -> bool {
        self.get(&["workspace"]).is_some()
    }

    pub(super) fn package_name(&self) -> &str {
        self.text(&["package", "name"]).unwrap_or(paths::file_name(self.folder))
    }

    pub(super) fn library_name(&self) -> String {
        self.text(&["lib", "name"]).unwrap_or(self.package_name()).replace('-', "_")
    }

    /// The dependencies of every kind and for every platform.
    pub(super) fn dependencies(&self) -> impl Iterator<Item = (&String, &Value)> {
        const KINDS: [&str; 5] = [
            "dependencies",
            "dev-dependencies",
            "dev_dependencies",
            "build-dependencies",
            "build_dependencies",
        ];
        let platforms = self.subtables("target");
        let lists = std::iter::once(&self.table).chain(platforms);
        lists
            .flat_map(|table| KINDS.iter().filter_map(|kind| table.get(*kind)?.as_table()))
            .flatten()
    }

    /// The path that a `[patch]` section puts in place of a published package.
    pub(super) fn patched_path(&self, package: &str) -> Option<&str> {
        self.subtables("patch").find_map(|source| source.get(package)?.get("path")?.as_str())
    }

    fn subtables(&self, key: &str) -> impl Iterator<Item = &Table> + use<'_> {
        let table = self.table.get(key).and_then(Value::as_table);
        table.into_iter().flat_map(Table::values).filter_map(Value::as_table)
    }
}
