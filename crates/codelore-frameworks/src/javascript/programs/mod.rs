//! The subcommands and flags of programs, and what the rules for their parsers share.

pub(super) mod commander;
pub(super) mod yargs;

use codelore_facts::{EntryKind, FileId, SymbolId, paths};
use rustc_hash::FxHashMap;

use crate::application::{Place, Setting, SettingKind, Task, TaskKind};
use crate::findings::Findings;
use crate::run::{Run, Value, ValueId};
use crate::settings::shown;

const MOST_NESTING: usize = 16;

/// Programs and their subcommands.
#[derive(Default)]
struct Commands {
    all: Vec<Command>,
    by_value: FxHashMap<ValueId, usize>,
}

struct Command {
    parent: Option<usize>,
    name: Option<String>,
    about: Option<String>,
    handler: Option<SymbolId>,
    place: Place,
}

impl Commands {
    /// `usage` is the name with the arguments after it, as in `serve [port]`.
    fn add(&mut self, parent: Option<usize>, usage: Option<Value<'_, '_>>, place: Place) -> usize {
        let usage =
            usage.and_then(|usage| usage.one_or_many().first().map(|it| it.texts().swap_remove(0)));
        let name = usage.and_then(|usage| usage.split_whitespace().next().map(str::to_owned));
        self.all.push(Command { parent, name, about: None, handler: None, place });
        self.all.len() - 1
    }

    fn of(&self, value: Value<'_, '_>) -> Option<usize> {
        value.alternatives().into_iter().find_map(|one| self.by_value.get(&one.id()).copied())
    }

    /// The command that a method is called on. One that is not known is a program of its own.
    fn receiver(&mut self, receiver: Value<'_, '_>, place: Place) -> usize {
        self.of(receiver).unwrap_or_else(|| {
            let program = self.add(None, None, place);
            self.by_value.insert(receiver.id(), program);
            program
        })
    }

    fn finish(self, run: &Run<'_>, found: &mut Findings) {
        for command in self.all.iter().filter(|command| command.parent.is_some()) {
            let line = std::iter::successors(Some(command), |inner| self.all.get(inner.parent?));
            let mut line: Vec<&Command> = line.take(MOST_NESTING).collect();
            let Some(program) = line.pop() else { continue };
            let names = line.iter().rev().filter_map(|command| command.name.as_deref());
            let names: Vec<&str> = names.filter(|name| !matches!(*name, "$0" | "*")).collect();
            let start =
                program.name.clone().unwrap_or_else(|| program_name(run, program.place.file));
            let name = format!("{start} {}", names.join(" "));
            found.tasks.extend((!names.is_empty()).then(|| Task {
                kind: TaskKind::Program,
                command: Some(name.clone()),
                name,
                place: command.place,
                folder: String::new(),
                detail: command.about.clone(),
                handler: command.handler,
            }));
        }
    }
}

/// That of the program which starts in a file, or of the only one in its package, or else the file's.
fn program_name(run: &Run<'_>, file: FileId) -> String {
    let (codebase, project) = (run.codebase(), run.codebase().project);
    let package = |file: FileId| {
        let mut folders = paths::ancestors(paths::parent(project.path(file)));
        folders.find(|folder| project.file_at(&paths::child(folder, "package.json")).is_some())
    };
    let programs = codebase.entry_points.iter().filter(|entry| entry.kind == EntryKind::Program);
    let mut beside: Vec<_> = programs
        .filter(|entry| entry.name.is_some() && package(entry.file) == package(file))
        .collect();
    beside.dedup_by_key(|entry| entry.file);
    let own = beside.iter().find(|entry| entry.file == file);
    let named = own.or(beside.first().filter(|_| beside.len() == 1)).and_then(|it| it.name.clone());
    named.unwrap_or_else(|| paths::stem(project.path(file)).to_owned())
}

fn flag(
    name: String,
    about: Option<Value<'_, '_>>,
    default: Option<Value<'_, '_>>,
    place: Place,
) -> Setting {
    let (about, default) =
        (about.filter(|it| it.is_text()).and_then(Value::text), default.and_then(shown));
    Setting { about, default, ..Setting::new(SettingKind::Flag, name, place) }
}
