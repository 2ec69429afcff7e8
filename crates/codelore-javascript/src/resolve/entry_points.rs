//! Where the programs and libraries of a repository start.

use codelore_facts::{EntryKind, EntryPoint, FileId, Project, paths};

use super::exports;
use super::files::Wanted;
use super::packages::{Package, split_specifier};
use super::search::Search;
use super::specifiers::Layout;
use super::tsconfig::Config;
use crate::syntax::markup::Markup;

/// `executables` are the files that start with `#!`.
pub(super) fn find(
    project: &Project<'_>,
    layout: &Layout<'_>,
    executables: impl Iterator<Item = FileId>,
) -> Vec<EntryPoint> {
    let mut entries = Vec::new();
    for package in &layout.packages.all {
        entries.extend(commands(layout, package));
        entries.extend(libraries(layout, package));
    }
    for page in project.files_named("index.html") {
        entries.extend(page_scripts(project, layout, page));
    }
    entries.retain(|entry| project.is_source(entry.file));
    entries.sort();
    let is_declared = |file| entries.binary_search_by_key(&file, |entry| entry.file).is_ok();
    let scripts: Vec<FileId> = executables.filter(|&file| !is_declared(file)).collect();
    entries.extend(scripts.into_iter().map(|file| EntryPoint {
        file,
        kind: EntryKind::Script,
        name: None,
    }));
    entries
}

fn commands(layout: &Layout<'_>, package: &Package<'_>) -> Vec<EntryPoint> {
    let table = package.json["bin"].as_object().into_iter().flatten();
    let listed = table.filter_map(|(name, path)| Some((name.as_str(), path.as_str()?)));
    let single = package.name().map(paths::file_name).zip(package.text("bin"));
    let command = |(name, path): (&str, &str)| {
        let file = locate(layout, |search| search.entry(package, path))?;
        Some(EntryPoint { file, kind: EntryKind::Program, name: Some(name.to_owned()) })
    };
    listed.chain(single).filter_map(command).collect()
}

fn libraries(layout: &Layout<'_>, package: &Package<'_>) -> Vec<EntryPoint> {
    let Some(name) = package.name() else { return Vec::new() };
    let subpaths = exports::subpaths(&package.json["exports"]).filter(|it| !it.contains('*'));
    let library = |inner: &str| {
        let file = locate(layout, |search| search.package(package, inner))?;
        let name = if inner.is_empty() { name.to_owned() } else { format!("{name}/{inner}") };
        Some(EntryPoint { file, kind: EntryKind::Library, name: Some(name) })
    };
    // A manifest named like `rxjs/ajax` only points old tools at a part of the package around it.
    let is_package = split_specifier(name).1.is_empty();
    let inner = std::iter::once("").chain(subpaths.filter_map(|it| it.strip_prefix("./")));
    inner.filter(|_| is_package).filter_map(library).collect()
}

fn page_scripts(project: &Project<'_>, layout: &Layout<'_>, page: FileId) -> Vec<EntryPoint> {
    let (text, folder) =
        (project.read(page).unwrap_or_default(), paths::parent(project.path(page)));
    let name = layout.packages.at(folder).and_then(Package::name);
    let scripts = Markup::new(&text, None).scripts.into_iter().map(|script| script.tag);
    let modules = scripts.filter(|tag| tag.attribute("type") == Some("module"));
    let program = |source: &str| {
        let path = paths::join(folder, source.split('?').next()?.trim_start_matches('/'))?;
        let file = locate(layout, |search| search.path(&path))?;
        Some(EntryPoint { file, kind: EntryKind::Program, name: name.map(str::to_owned) })
    };
    modules.filter_map(|tag| program(tag.attribute("src")?)).collect()
}

fn locate<'a>(
    layout: &Layout<'a>,
    find: impl Fn(&Search<'_, 'a>) -> Option<FileId>,
) -> Option<FileId> {
    let config = &Config::default();
    let order = [Wanted::Code, Wanted::Anything, Wanted::Types];
    order.into_iter().find_map(|wanted| find(&Search { layout, wanted, is_require: false, config }))
}
