//! `pyproject.toml`: the standard tables, and those of the common build back ends.

use codelore_facts::{LineIndex, paths};
use toml::{Table, Value};

use super::Manifest;

const ROOTS: &[&str] = &[
    "tool.setuptools.packages.find.where",
    "tool.hatch.build.sources",
    "tool.hatch.build.targets.wheel.sources",
    "tool.hatch.build.dev-mode-dirs",
    "tool.hatch.build.targets.wheel.dev-mode-dirs",
    "tool.pdm.build.package-dir",
    "tool.maturin.python-source",
    "tool.uv.build-backend.module-root",
];
const LOCAL_ROOTS: &[&str] = &[
    "tool.pytest.ini_options.pythonpath",
    "tool.pytest.pythonpath",
    "tool.pyright.extraPaths",
    "tool.basedpyright.extraPaths",
    "tool.mypy.mypy_path",
];
const PACKAGE_NAMES: &[&str] = &[
    "tool.setuptools.packages",
    "tool.setuptools.py-modules",
    "tool.flit.module.name",
    "tool.flit.metadata.module",
    "tool.uv.build-backend.module-name",
];
const PACKAGE_FOLDERS: &[&str] = &[
    "tool.hatch.build.packages",
    "tool.hatch.build.targets.wheel.packages",
    "tool.scikit-build.wheel.packages",
];
const COMMANDS: &[&str] =
    &["project.scripts", "project.gui-scripts", "tool.poetry.scripts", "tool.flit.scripts"];
const REQUIREMENT_GROUPS: &[&str] =
    &["project.optional-dependencies", "dependency-groups", "tool.pdm.dev-dependencies"];

pub(super) fn read(manifest: &mut Manifest, text: &str) -> Result<(), String> {
    let (document, outcome) = parse(text);
    let all = |keys: &'static [&str]| keys.iter().flat_map(|key| strings(at(&document, key)));
    let first = |keys| all(keys).find(|text| !text.is_empty()).map(str::to_owned);
    manifest.name = first(&["project.name", "tool.poetry.name", "tool.flit.metadata.module"]);
    manifest.description = first(&["project.description", "tool.poetry.description"]);
    manifest.roots.extend(all(ROOTS).map(str::to_owned));
    let local_roots = all(LOCAL_ROOTS).flat_map(|list| list.split([' ', ',', ':']));
    manifest.local_roots.extend(local_roots.filter(|root| !root.is_empty()).map(str::to_owned));
    manifest.packages.extend(all(PACKAGE_NAMES).map(str::to_owned));
    manifest.script_files.extend(all(&["tool.setuptools.script-files"]).map(str::to_owned));
    for folder in all(PACKAGE_FOLDERS).map(|folder| folder.trim_end_matches('/')) {
        manifest.roots.push(paths::parent(folder).to_owned());
        manifest.packages.push(paths::file_name(folder).to_owned());
    }
    for (package, folder) in entries(at(&document, "tool.setuptools.package-dir")) {
        folder.as_str().inspect(|folder| manifest.place_package(package, folder));
    }
    for key in ["tool.hatch.build.sources", "tool.hatch.build.targets.wheel.sources"] {
        for (folder, package) in entries(at(&document, key)) {
            package.as_str().inspect(|it| manifest.place_package(&it.replace('/', "."), folder));
        }
    }
    for (name, target) in COMMANDS.iter().flat_map(|key| entries(at(&document, key))) {
        let target = target.get("callable").or(target.get("reference")).unwrap_or(target);
        target.as_str().inspect(|target| manifest.add_command(name, target));
    }
    let groups = REQUIREMENT_GROUPS.iter().flat_map(|key| entries(at(&document, key)));
    let grouped = groups.flat_map(|(_, group)| strings(Some(group)));
    let plain = all(&["project.dependencies", "tool.uv.dev-dependencies"]);
    plain.chain(grouped).for_each(|requirement| manifest.require(requirement));
    if let Some(poetry) = at(&document, "tool.poetry") {
        read_poetry(manifest, poetry);
    }
    outcome
}

pub(super) fn read_pytest(manifest: &mut Manifest, text: &str) -> Result<(), String> {
    let (document, outcome) = parse(text);
    manifest.local_roots.extend(strings(at(&document, "pytest.pythonpath")).map(str::to_owned));
    outcome
}

fn read_poetry(manifest: &mut Manifest, poetry: &Value) {
    for package in poetry.get("packages").and_then(Value::as_array).into_iter().flatten() {
        manifest.roots.push(strings(package.get("from")).next().unwrap_or(".").to_owned());
        let included = strings(package.get("include"));
        manifest.packages.extend(included.map(|it| it.trim_end_matches(".py").replace('/', ".")));
    }
    let groups = entries(poetry.get("group")).map(|(_, group)| group);
    let tables = groups.chain([poetry]).map(|owner| owner.get("dependencies"));
    for (name, _) in tables.chain([poetry.get("dev-dependencies")]).flat_map(entries) {
        manifest.require(name);
    }
}

/// The document, or else the tables above its first error.
fn parse(text: &str) -> (Value, Result<(), String>) {
    let error = match text.parse::<Table>() {
        Ok(table) => return (Value::Table(table), Ok(())),
        Err(error) => error,
    };
    let offset = error.span().map_or(0, |span| span.start);
    let above = text.get(..offset).unwrap_or_default();
    let mut cuts = ["\n", "\n["].into_iter().filter_map(|start| above.rfind(start));
    let table = cuts.find_map(|cut| above[..cut].parse::<Table>().ok()).unwrap_or_default();
    let line = LineIndex::new(text).line_of(offset as u32);
    (Value::Table(table), Err(format!("line {line}: {}", error.message())))
}

fn at<'a>(document: &'a Value, dotted_key: &str) -> Option<&'a Value> {
    dotted_key.split('.').try_fold(document, |table, key| table.get(key))
}

/// The strings of an array, or the one string.
fn strings(value: Option<&Value>) -> impl Iterator<Item = &str> {
    let items = value.map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice));
    items.into_iter().flatten().filter_map(Value::as_str)
}

fn entries(value: Option<&Value>) -> impl Iterator<Item = (&String, &Value)> {
    value.and_then(Value::as_table).into_iter().flatten()
}
