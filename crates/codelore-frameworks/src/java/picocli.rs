//! The options and subcommands of picocli.

use codelore_facts::SymbolId;

use super::annotated::Annotated;
use super::annotation::Annotation;
use super::settings::initial_value;
use crate::application::{Setting, SettingKind, Task, TaskKind, Topic};
use crate::findings::Findings;
use crate::run::{Declaration, Value};

pub(super) const ADD_SUBCOMMAND: &str = "picocli.CommandLine().addSubcommand";
const COMMAND: &str = "picocli.CommandLine.Command";
const OPTION: &str = "picocli.CommandLine.Option";
/// Commands that each list the others would give a task for every order of them.
const MOST_TASKS: usize = 4096;

pub(super) fn read(annotated: &Annotated<'_, '_>, found: &mut Findings) {
    let commands = annotated.declarations(&[COMMAND]);
    let parameters = commands.iter().filter(|it| it.1.is_function()).flat_map(|it| it.1.parts());
    for bearer in annotated.declarations(&[OPTION]).into_iter().map(|it| it.1).chain(parameters) {
        found.settings.extend(flag(annotated, bearer));
    }
    let classes = commands.iter().filter(|it| it.1.is_class()).map(|it| it.0);
    let inner: Vec<SymbolId> =
        classes.clone().flat_map(|class| subcommands(annotated, class)).collect();
    for root in classes.filter(|&class| !inner.contains(&class) && annotated.is_concrete(class)) {
        let program = annotated.run.codebase().entry_points.iter().find(|it| it.file == root.file);
        let name = name_of(annotated, root).or_else(|| program?.name.clone());
        add_below(
            annotated,
            &[root],
            &name.unwrap_or_else(|| annotated.name(root).to_owned()),
            found,
        );
    }
    for call in annotated.run.calls().filter(|call| call.is(ADD_SUBCOMMAND)) {
        found.not_followed(Topic::Tasks, "a subcommand that is added in code", call.place());
    }
}

fn flag<'run, 'a>(
    annotated: &Annotated<'run, 'a>,
    bearer: Declaration<'run, 'a>,
) -> Option<Setting> {
    let option = annotated.find(bearer, OPTION)?;
    let name = option.texts(&["names"]).into_iter().rev().max_by_key(String::len)?;
    let initial = || bearer.value().filter(|_| bearer.is_field()).and_then(initial_value);
    Some(Setting {
        default: option.text(&["defaultValue"]).or_else(initial),
        about: description(&option),
        ..Setting::new(SettingKind::Flag, name, option.place())
    })
}

fn description(annotation: &Annotation<'_, '_>) -> Option<String> {
    let lines = annotation.texts(&["description"]).join(" ").replace("%n", " ");
    Some(lines.split_whitespace().collect::<Vec<_>>().join(" ")).filter(|text| !text.is_empty())
}

fn name_of(annotated: &Annotated<'_, '_>, command: SymbolId) -> Option<String> {
    let annotations = annotated
        .run
        .lineage(command)
        .into_iter()
        .filter_map(|it| annotated.find_first(&[it], COMMAND));
    { annotations }.find_map(|annotation| annotation.text(&["name"]))
}

/// The classes that a command or its bases list, and its methods that are commands.
fn subcommands(annotated: &Annotated<'_, '_>, command: SymbolId) -> Vec<SymbolId> {
    let mut all = Vec::new();
    for (_, class) in
        annotated.declared(&annotated.run.lineage(command)).into_iter().filter(|it| it.1.is_class())
    {
        let listed =
            annotated.find(class, COMMAND).map(|it| it.items(&["subcommands"])).unwrap_or_default();
        let methods = class
            .parts()
            .into_iter()
            .filter(|&it| it.is_function() && annotated.find(it, COMMAND).is_some());
        all.extend(
            listed
                .into_iter()
                .filter_map(Value::symbol)
                .chain(methods.filter_map(Declaration::symbol)),
        );
    }
    all
}

/// `commands` leads from the program to the one that is called `name`.
fn add_below(
    annotated: &Annotated<'_, '_>,
    commands: &[SymbolId],
    name: &str,
    found: &mut Findings,
) {
    let inner = commands.last().map(|&command| subcommands(annotated, command)).unwrap_or_default();
    for (command, declaration) in annotated.declared(&inner) {
        let own = name_of(annotated, command)
            .or_else(|| declaration.is_function().then(|| declaration.name().to_owned()));
        let Some(own) =
            own.filter(|_| !commands.contains(&command) && found.tasks.len() < MOST_TASKS)
        else {
            continue;
        };
        let name = format!("{name} {own}");
        let runs = |&method: &SymbolId| {
            ["call", "run"].contains(&annotated.name(method))
                && annotated.definition(method).arity == Some([0, 0])
        };
        let method = annotated.methods(command).into_iter().map(|chain| chain[0]).find(runs);
        found.tasks.push(Task {
            kind: TaskKind::Program,
            name: name.clone(),
            place: declaration.place(),
            command: Some(name.clone()),
            folder: String::new(),
            detail: annotated.find(declaration, COMMAND).as_ref().and_then(description),
            handler: method.filter(|_| declaration.is_class()).or(Some(command)),
        });
        add_below(annotated, &[commands, &[command]].concat(), &name, found);
    }
}
