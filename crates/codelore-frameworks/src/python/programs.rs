//! Commands inside commands, and the name under which the outermost is run.

use codelore_facts::{EntryKind, EntryPoint, FileId, SymbolId, paths};

use crate::application::{Place, Setting, SettingKind, Task, TaskKind, UNKNOWN_PART};
use crate::codebase::Codebase;
use crate::findings::Findings;
use crate::run::{Call, Value};
use crate::settings::shown;

/// Groups that are each added twice to the next make twice the commands at each level.
const MOST_COMMANDS: usize = 20_000;

pub(super) struct Command {
    pub(super) name: Option<String>,
    pub(super) place: Place,
    pub(super) handler: Option<SymbolId>,
    pub(super) about: Option<String>,
    /// Whether a library's program runs it, so that its name is all that one types.
    pub(super) is_program: bool,
    /// Each by its position, with the name that it has here if that is not its own.
    pub(super) inner: Vec<(usize, Option<String>)>,
}

impl Command {
    pub(super) fn new(name: Option<String>, place: Place) -> Command {
        Command { name, place, handler: None, about: None, is_program: false, inner: Vec::new() }
    }
}

/// Lists the subcommands. The programs themselves are known from the manifests.
pub(super) fn list(codebase: Codebase<'_>, commands: &[Command], found: &mut Findings) {
    let mut is_inner = vec![false; commands.len()];
    commands
        .iter()
        .flat_map(|command| &command.inner)
        .for_each(|&(inner, _)| is_inner[inner] = true);
    let roots: Vec<usize> = (0..commands.len())
        .filter(|&index| !is_inner[index] && !commands[index].inner.is_empty())
        .collect();
    let programs: Vec<_> = roots.iter().map(|&root| program(codebase, &commands[root])).collect();
    let mut pending = Vec::new();
    for (&index, program) in roots.iter().zip(&programs) {
        let root = &commands[index];
        // A group that the program's file only uses may be a part of it that is added unseen.
        let claims =
            |name: &String| programs.iter().flatten().filter(|other| other.1 == *name).count();
        let sure =
            program.as_ref().filter(|(file, name)| *file == root.place.file || claims(name) == 1);
        let name =
            root.name.clone().filter(|_| root.is_program).or(sure.map(|(_, name)| name.clone()));
        let unknown = || format!("{UNKNOWN_PART} {}", root.name.as_deref().unwrap_or_default());
        pending.push((vec![index], name.unwrap_or_else(|| unknown().trim_end().to_owned())));
    }
    let most = found.tasks.len() + MOST_COMMANDS;
    while let Some((way, words)) = pending.pop().filter(|_| found.tasks.len() < most) {
        for (index, alias) in
            commands[way[way.len() - 1]].inner.iter().filter(|(inner, _)| !way.contains(inner))
        {
            let (command, way) = (&commands[*index], [&way[..], &[*index]].concat());
            // A group with no name adds its commands to the one around it.
            let Some(own) = alias.as_ref().or(command.name.as_ref()) else {
                pending.push((way, words.clone()));
                continue;
            };
            let name = format!("{words} {own}");
            found.tasks.push(Task {
                kind: TaskKind::Program,
                command: (!name.contains(UNKNOWN_PART)).then(|| name.clone()),
                name: name.clone(),
                place: command.place,
                folder: String::new(),
                detail: command.about.clone(),
                handler: command.handler,
            });
            pending.push((way, name));
        }
    }
}

/// What starts the file of a command, or else the only program that uses that file.
fn program(codebase: Codebase<'_>, root: &Command) -> Option<(FileId, String)> {
    let (file, entries) = (root.place.file, codebase.entry_points);
    let starting = || entries.iter().filter(|entry| entry.kind != EntryKind::Library);
    let uses =
        |from: FileId| codebase.uses[from.index()].uses.iter().any(|used| used.to.file == file);
    let is_declared =
        |entry: &&EntryPoint| entry.name.as_ref().is_some_and(|name| !name.contains(' '));
    let own: Vec<&EntryPoint> = starting().filter(|entry| entry.file == file).collect();
    let users: Vec<&EntryPoint> = starting().filter(|entry| uses(entry.file)).collect();
    let declared_users: Vec<&EntryPoint> = users.iter().copied().filter(is_declared).collect();
    let only = |all: &[&'_ EntryPoint]| all.iter().all(|entry| entry.file == all[0].file);
    let candidates =
        [own.iter().copied().filter(is_declared).collect(), declared_users, own, users];
    let entries = candidates.into_iter().find(|all| !all.is_empty() && only(all))?;
    let entry = entries.iter().find(|entry| entry.name == root.name).unwrap_or(&entries[0]);
    let path = codebase.project.path(entry.file);
    let script = || {
        if paths::extension(path).is_some() { format!("python {path}") } else { path.to_owned() }
    };
    Some((entry.file, entry.name.clone().unwrap_or_else(script)))
}

/// The first line of a help text.
pub(super) fn summary(help: &str) -> Option<String> {
    help.lines().map(str::trim).find(|line| !line.is_empty()).map(str::to_owned)
}

/// The longest of an option's spellings. There is none for a positional argument.
pub(super) fn flag_name(spellings: &[Value<'_, '_>]) -> Option<String> {
    let texts = spellings
        .iter()
        .filter_map(|spelling| spelling.text())
        .filter(|text| text.starts_with('-'));
    // click writes a pair of opposites as `--color/--no-color`.
    let firsts = texts.filter_map(|text| Some(text.split('/').next()?.trim().to_owned()));
    firsts.min_by_key(|name| !name.starts_with("--"))
}

/// Notes an option, and the variables that it is also read from.
pub(super) fn add_flag(
    name: Option<String>,
    place: Place,
    default: Option<Value<'_, '_>>,
    call: Option<Call<'_, '_>>,
    found: &mut Findings,
) {
    let about = call
        .and_then(|call| call.keyword("help")?.text())
        .map(|help| help.split_whitespace().collect::<Vec<_>>().join(" "));
    let variables = super::classes::texts_of(call.and_then(|call| call.keyword("envvar")));
    let variables = variables.into_iter().map(|variable| (SettingKind::Env, variable));
    for (kind, name) in name.map(|name| (SettingKind::Flag, name)).into_iter().chain(variables) {
        found.settings.push(Setting {
            default: default.and_then(shown),
            about: about.clone(),
            ..Setting::new(kind, name, place)
        });
    }
}
