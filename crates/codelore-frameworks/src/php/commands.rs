//! The commands of Artisan and of Symfony's console.

use codelore_formats::shell::quoted;

use super::classes;
use crate::application::{Task, TaskKind};
use crate::files::folder_with;
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Run, Value, Watch};

const BASES: &[&str] = &["Illuminate.Console.Command", "Symfony.Component.Console.Command.Command"];
const ATTRIBUTE: &str = "Symfony.Component.Console.Attribute.AsCommand";

pub(super) const RULE: Rule =
    Rule { watch: Watch { names: &[BASES[0], BASES[1], ATTRIBUTE], ..Watch::NOTHING }, apply };

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let (codebase, mut all) = (run.codebase(), classes::heirs(run, BASES));
    all.extend(run.declarations().into_iter().filter(|it| it.decorator(ATTRIBUTE).is_some()));
    for class in all {
        let Some(symbol) = class.symbol() else { continue };
        let (lineage, attribute) = (classes::lineage(run, symbol), class.decorator(ATTRIBUTE));
        let given =
            |position, keyword| attribute?.argument(position, keyword).and_then(Value::text);
        let field = |name| classes::default_text(&lineage, name);
        let signature = given(0, "name")
            .or_else(|| ["signature", "name", "defaultName"].into_iter().find_map(field));
        let Some(name) = signature
            .as_deref()
            .and_then(|it| it.trim().split([' ', '\n', '\r', '\t', '|']).next())
        else {
            continue;
        };
        let path = codebase.project.path(symbol.file);
        let program = ["artisan", "bin/console"]
            .into_iter()
            .find_map(|it| Some((folder_with(codebase, path, &[it])?, it)));
        found.tasks.push(Task {
            kind: TaskKind::Program,
            name: program
                .map_or_else(|| name.to_owned(), |(_, program)| format!("{program} {name}")),
            place: class.place(),
            command: program.map(|(_, program)| format!("php {program} {}", quoted(name))),
            folder: program.unwrap_or_default().0.to_owned(),
            detail: given(1, "description").or_else(|| field("description")),
            handler: ["handle", "execute", "__invoke"]
                .into_iter()
                .find_map(|it| classes::method(run, symbol, it)),
        });
    }
}
