//! The steps by which one source file is loaded, and loads or names others.

use codelore_facts::has_word;
use codelore_frameworks::testing::{Starts, what_import_starts, what_names_start};
use codelore_index::{Role, Source};
use codelore_lang::{EdgeKind, FileId, Language, paths};

use super::Survey;
use super::graph::Steps;
use super::nodes::Folder;
use super::strings::{Strings, word};
use crate::{Place, lookup};

pub(super) fn add_steps(survey: &Survey<'_>, file: FileId, source: &Source, steps: &mut Steps) {
    let Survey { repo, nodes, .. } = survey;
    steps.add(nodes.whole(file), nodes.loaded(file));
    if (source.language.customs().unwritten.has_markup)(repo.path(file)) {
        steps.add(nodes.loaded(file), nodes.whole(file));
    }
    add_imports(survey, file, source.language, steps);
    add_package(survey, file, source, steps);
    add_listed_modules(survey, file, source, steps);
    if !survey.is_imported[file.index()] && survey.tests.binary_search(&file).is_err() {
        add_ways_in(survey, file, source, steps);
    }
    if source.role == Role::Main && source.language.customs().unwritten.is_reflective {
        let all =
            repo.symbols_of(file).map(|(symbol, _)| nodes.used(symbol)).chain([nodes.whole(file)]);
        all.for_each(|to| steps.add(nodes.application(source.language), to));
    }
    if source.role == Role::Test || survey.tests.binary_search(&file).is_ok() {
        add_starts(survey, file, source, steps);
    }
}

fn add_imports(survey: &Survey<'_>, file: FileId, language: Language, steps: &mut Steps) {
    let Survey { repo, nodes, .. } = survey;
    for edge in repo.edges_from(file).iter().filter(|edge| !edge.is_type_only) {
        let holder = || lookup::at_line(repo, file, edge.line).symbols.pop();
        let at_line =
            || nodes.on_line(repo, holder().map_or(Place::top_of(file), Place::from), edge.line);
        match edge.kind {
            EdgeKind::Dynamic if repo.role(edge.to) == Some(Role::Test) => {
                steps.add(nodes.loaded(file), nodes.whole(edge.to))
            }
            EdgeKind::Dynamic => {
                // A framework reads its settings without any code naming them.
                let is_setting = holder().is_some_and(|it| repo.definition(it).kind.is_data());
                let from = if is_setting { nodes.loaded(file) } else { at_line() };
                steps.add(from, nodes.whole(edge.to))
            }
            _ if edge.is_lazy => steps.add(at_line(), nodes.loaded(edge.to)),
            _ if language.loads_imports() => steps.add(nodes.loaded(file), nodes.loaded(edge.to)),
            _ => {}
        }
    }
}

/// What is loaded along with a file.
fn add_package(survey: &Survey<'_>, file: FileId, source: &Source, steps: &mut Steps) {
    let Survey { repo, nodes, .. } = survey;
    let (path, loaded, customs) = (repo.path(file), nodes.loaded(file), source.language.customs());
    let (parent, mut steps_to) = (paths::parent(path), Vec::new());
    let folder = |folder, state| nodes.folder(source.language, folder, state);
    if let Some(marker) = customs.package_marker {
        let markers =
            paths::ancestors(parent).filter_map(|it| repo.file_at(&paths::child(it, marker)));
        steps_to.extend(markers.filter(|&it| it != file).take(1).map(|it| nodes.loaded(it)));
    }
    if !customs.unwritten.load_hooks.is_empty() {
        let own = if source.role == Role::Test { Folder::TestPackage } else { Folder::Package };
        folder(parent, own).into_iter().for_each(|package| steps.add(package, loaded));
        steps_to.extend([own, Folder::Package].into_iter().filter_map(|it| folder(parent, it)));
    }
    steps_to.extend(
        paths::ancestors(parent)
            .filter_map(|it| folder(it, Folder::Entered))
            .filter(|it| survey.prepared.contains(it)),
    );
    steps_to.into_iter().for_each(|to| steps.add(loaded, to));
    survey.folder_prepared_by(file).into_iter().for_each(|it| steps.add(it, nodes.whole(file)));
}

/// Code that lists modules may load any of its own package, and of those that it imports.
fn add_listed_modules(survey: &Survey<'_>, file: FileId, source: &Source, steps: &mut Steps) {
    let (Survey { repo, nodes, .. }, listers) =
        (survey, source.language.customs().unwritten.module_listers);
    if listers.is_empty() || !repo.facts(file).names().any(|name| has_word(listers, name)) {
        return;
    }
    let imported = repo.edges_from(file).iter().map(|edge| edge.to);
    for package in imported.filter(|&it| repo.is_folder_index(it)).chain([file]) {
        let modules =
            repo.files_in(paths::parent(repo.path(package))).filter_map(|it| it.source.as_ref());
        let unnamed = modules
            .map(|it| repo.file_of(it.node))
            .filter(|&it| !survey.is_imported[it.index()] && repo.role(it) == Some(source.role));
        unnamed.for_each(|module| steps.add(nodes.loaded(file), nodes.whole(module)));
    }
}

/// A file that nothing imports is loaded by a framework, a runner, or whoever writes its name.
fn add_ways_in(survey: &Survey<'_>, file: FileId, source: &Source, steps: &mut Steps) {
    let Survey { repo, nodes, .. } = survey;
    let (path, whole) = (repo.path(file), nodes.whole(file));
    let mut names = Vec::from_iter(
        Some(paths::file_name(path)).filter(|_| !source.language.is_folder_index(path)),
    );
    let folders = paths::ancestors(paths::parent(path)).map(paths::file_name);
    let stem = Some(paths::stem(path)).filter(|_| !source.language.is_folder_index(path));
    match source.role {
        // Its package is compiled as a whole, and a runner finds nothing by its place.
        Role::Test if source.language.has_folder_packages() && !path.contains("testdata/") => {}
        Role::Test => {
            let beside = nodes.folder(source.language, paths::parent(path), Folder::Tested);
            beside.into_iter().for_each(|tests| steps.add(tests, whole));
            let is_below_tests = |name: &&str| !matches!(*name, "test" | "tests" | "src" | "");
            names.extend(folders.take_while(is_below_tests).chain(stem));
        }
        Role::Main | Role::Generated if !source.is_bundle() => {
            steps.add(nodes.application(source.language), whole);
            let is_plugin = survey.is_folder_of_plugins(paths::parent(path));
            let computed =
                folders.take(usize::from(is_plugin)).chain(stem.filter(|&it| it != "__main__"));
            names.extend(computed.filter(|_| source.language.runs_imports()));
        }
        _ => {}
    }
    let spelled = names.into_iter().filter_map(|name| nodes.spelled(word(name)));
    spelled.for_each(|name| steps.guess([name, name], whole));
}

/// A test may start the application, and then runs any of it without naming that.
fn add_starts(survey: &Survey<'_>, file: FileId, source: &Source, steps: &mut Steps) {
    let Survey { repo, nodes, .. } = survey;
    let facts = repo.facts(file);
    let starts = facts.imports.iter().filter_map(|import| {
        let taken =
            if let codelore_lang::Takes::Name(name) = import.takes { facts.name(name) } else { "" };
        what_import_starts(facts.name(import.specifier), taken)
    });
    let has_name = |name: &str| facts.names().any(|it| it == name);
    let unimported = (!source.language.runs_imports()).then(|| what_names_start(has_name));
    let computed =
        source.language.customs().unwritten.computes_calls.then_some(Starts::OwnApplication);
    let whole_paths =
        facts.names().filter_map(|name| what_import_starts(name.strip_prefix('\\')?, ""));
    let Some(widest) = starts.chain(whole_paths).chain(unimported.flatten()).chain(computed).max()
    else {
        return;
    };
    let from = if source.role == Role::Test {
        vec![nodes.loaded(file)]
    } else {
        repo.symbols_of(file).filter(|(_, it)| it.is_test).map(|(it, _)| nodes.used(it)).collect()
    };
    let mut to = vec![nodes.application(source.language)];
    match widest {
        Starts::OwnApplication => {}
        Starts::Programs => to.extend(survey.programs().map(|program| nodes.whole(program))),
        Starts::Everything => to.extend(Language::all().map(|it| nodes.application(it))),
    }
    from.iter().for_each(|&from| to.iter().for_each(|&to| steps.add(from, to)));
}

pub(super) fn add_strings(survey: &Survey<'_>, file: FileId, strings: &Strings, steps: &mut Steps) {
    let nodes = &survey.nodes;
    let at = |definition| nodes.at(Place { file, definition });
    for &(from, name) in &strings.members {
        nodes.member(name).into_iter().for_each(|to| steps.add(at(from), to));
    }
    for &(from, name) in &strings.spelled {
        nodes.spelled(name).into_iter().for_each(|to| steps.add(at(from), to));
    }
    for (from, prefix) in &strings.prefixes {
        survey.prefixes.get(&**prefix).into_iter().for_each(|&to| steps.add(at(*from), to));
    }
}
