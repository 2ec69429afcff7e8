//! Django's management commands, which are known by where they lie.

use codelore_facts::{FileId, paths};

use crate::application::{Place, Task, TaskKind};
use crate::codebase::Codebase;
use crate::findings::Findings;
use crate::python::classes;
use crate::python::modules::top_level;
use crate::rule::Rule;
use crate::run::{Run, Supplier, Suppliers, Value, Watch};

pub(in crate::python) const RULE: Rule =
    Rule { watch: Watch { needs: &["django"], has_file: is_command, ..Watch::NOTHING }, apply };

pub(in crate::python) fn is_command(path: &str) -> bool {
    paths::parent(path).ends_with("management/commands")
        && path.ends_with(".py")
        && !paths::file_name(path).starts_with('_')
}

/// Django hands each command a parser to add its flags to.
pub(in crate::python) fn supply_parsers(codebase: Codebase<'_>, suppliers: &mut Suppliers) {
    for (file, _) in codebase.own_files().filter(|(_, path)| is_command(path)) {
        let members = top_level(codebase, file, "Command")
            .into_iter()
            .flat_map(|class| codebase.children(class));
        for method in members.filter(|&member| codebase.project.name_of(member) == "add_arguments")
        {
            let parser = crate::python::pytest::parameters(codebase, method).into_iter().next();
            suppliers.extend(parser.map(|(name, _)| {
                (method, vec![(name.to_owned(), Supplier::Outside("argparse.ArgumentParser()"))])
            }));
        }
    }
}

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let codebase = run.codebase();
    let scripts: Vec<FileId> = codebase.project.files_named("manage.py").collect();
    for (file, path) in codebase.own_files().filter(|(_, path)| is_command(path)) {
        let class = top_level(codebase, file, "Command");
        let lineage = class.map(|class| classes::lineage(run, class)).unwrap_or_default();
        let folders = scripts.iter().map(|&script| paths::parent(codebase.project.path(script)));
        let folder = folders
            .filter(|folder| paths::below(folder, path).is_some())
            .max_by_key(|folder| folder.len());
        let (program, name) =
            (if folder.is_some() { "manage.py" } else { "django-admin" }, paths::stem(path));
        found.tasks.push(Task {
            kind: TaskKind::Program,
            name: format!("{program} {name}"),
            place: lineage.first().map_or(Place::line_of(file, 1), |own| own.place()),
            command: Some(format!(
                "{}{program} {name}",
                if folder.is_some() { "python " } else { "" }
            )),
            folder: folder.unwrap_or_default().to_owned(),
            detail: classes::attribute(&lineage, "help")
                .and_then(Value::text)
                .and_then(|help| crate::python::programs::summary(&help)),
            handler: lineage.first().and_then(|own| own.part("handle")?.symbol()).or(class),
        });
    }
}
