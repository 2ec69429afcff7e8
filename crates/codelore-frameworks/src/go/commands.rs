//! The subcommands of cobra and urfave/cli.

use codelore_facts::{EntryKind, paths};
use rustc_hash::{FxHashMap, FxHashSet};

use super::in_package;
use crate::application::{Handler, Task, TaskKind, Topic, UNKNOWN_PART};
use crate::findings::{Findings, sorted};
use crate::rule::Rule;
use crate::run::{Call, Run, Value, ValueId, Watch};

pub(super) const COBRA: &str = "github.com/spf13/cobra";
pub(super) const URFAVE: &str = "github.com/urfave/cli";

const COMMANDS: &[&str] = &[
    "github.com/spf13/cobra.Command",
    "github.com/urfave/cli.App",
    "github.com/urfave/cli.Command",
    "github.com/urfave/cli.NewApp",
];

/// Commands that are each added twice to the next make twice the names at each level.
const MOST_TASKS: usize = 10_000;

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        objects: COMMANDS,
        names: &["github.com/spf13/cobra.Command().AddCommand"],
        ..Watch::NOTHING
    },
    apply,
};

#[derive(Default)]
struct Tree<'run, 'a> {
    /// What is stored in a command's fields after it is made. `AddCommand` counts as `Commands`.
    written: FxHashMap<ValueId, Vec<(String, Value<'run, 'a>)>>,
    started: FxHashSet<ValueId>,
}

fn apply(run: &Run<'_>, in_files: &Findings, found: &mut Findings) {
    let (mut tree, mut commands) = (Tree::default(), Vec::new());
    for call in run.calls() {
        if COMMANDS.iter().any(|path| call.is(path)) {
            commands.push(call.result());
        } else if [COBRA, URFAVE].iter().any(|it| in_package(it, &call.path()).is_some()) {
            tree.read(call);
        }
    }
    let children = commands.iter().flat_map(|&command| tree.children(command));
    let added: FxHashSet<_> = children.filter_map(|child| Some(child.call()?.place())).collect();
    commands.retain(|command| !added.contains(&command.place()));
    commands.retain(|&command| tree.name(command).is_some() || !tree.children(command).is_empty());
    let is_alone = sorted(commands.iter().map(|command| command.place()).collect()).len() == 1;
    for command in commands {
        let name = tree.name(command).unwrap_or_else(|| UNKNOWN_PART.to_owned());
        let programs = programs(run, command);
        if is_alone || tree.is_started(command) || programs.contains(&name.as_str()) {
            let name = if let [only] = programs[..] { only } else { &name };
            let first = found.tasks.len();
            tree.list_below(command, name, &mut vec![command.id()], found);
            let is_program = |task: &&Task| task.kind == TaskKind::Program && task.name == name;
            if let Some(Task { command: Some(start), folder, .. }) =
                in_files.tasks.iter().find(is_program)
            {
                for task in &mut found.tasks[first..] {
                    task.command = Some(format!("{start}{}", &task.name[name.len()..]));
                    task.folder.clone_from(folder);
                }
            }
        } else {
            let what = format!("the command `{name}`, whose parent is not known");
            found.not_followed(Topic::Tasks, &what, command.place());
        }
    }
}

/// The program in whose folder a command is made, or else all of them.
fn programs<'a>(run: &Run<'a>, command: Value<'_, '_>) -> Vec<&'a str> {
    let codebase = run.codebase();
    let folder = |file| paths::parent(codebase.project.path(file));
    let all = codebase.entry_points.iter().filter(|entry| {
        entry.kind == EntryKind::Program && codebase.project.path(entry.file).ends_with(".go")
    });
    let beside = all.clone().find(|entry| folder(entry.file) == folder(command.place().file));
    let chosen = all.filter(|entry| beside.is_none_or(|beside| beside.file == entry.file));
    chosen.filter_map(|entry| entry.name.as_deref()).collect()
}

impl<'run, 'a> Tree<'run, 'a> {
    fn read(&mut self, call: Call<'run, 'a>) {
        if let (true, Some(key), Some(value)) = (call.is_write(), call.at(0), call.at(1)) {
            let fields = self.written.entry(call.callee().id()).or_default();
            return fields.extend(key.text().map(|key| (key, value)));
        }
        let Some(command) = call.receiver().map(Value::id) else { return };
        match call.name().as_str() {
            "AddCommand" => {
                let added =
                    call.arguments().into_iter().map(|child| ("Commands".to_owned(), child));
                self.written.entry(command).or_default().extend(added);
            }
            "Execute" | "ExecuteC" | "ExecuteContext" | "ExecuteContextC" | "Run"
            | "RunContext" => {
                self.started.insert(command);
            }
            _ => {}
        }
    }

    fn is_started(&self, command: Value<'run, 'a>) -> bool {
        self.started.contains(&command.id())
            || command.call().is_some_and(|it| it.name().ends_with("App"))
    }

    /// All that any of some fields is given. A literal whose type is left out is a record.
    fn fields(&self, command: Value<'run, 'a>, names: &[&str]) -> Vec<Value<'run, 'a>> {
        let first = names.iter().filter_map(|name| match command.call() {
            Some(literal) => literal.keyword(name),
            None => command.field(name),
        });
        let later = self.written.get(&command.id()).into_iter().flatten();
        first
            .chain(later.filter(|(name, _)| names.contains(&name.as_str())).map(|it| it.1))
            .collect()
    }

    fn name(&self, command: Value<'run, 'a>) -> Option<String> {
        let usage = self.fields(command, &["Use", "Name"]).pop()?.texts().swap_remove(0);
        usage.split_whitespace().next().map(str::to_owned)
    }

    fn children(&self, command: Value<'run, 'a>) -> Vec<Value<'run, 'a>> {
        let lists = self.fields(command, &["Commands", "Subcommands"]).into_iter();
        let all = lists.flat_map(|list| match list.call() {
            Some(literal) if literal.name() == "Commands" => literal.arguments(),
            _ => list.one_or_many(),
        });
        all.flat_map(Value::alternatives).collect()
    }

    fn list_below(
        &self,
        parent: Value<'run, 'a>,
        start: &str,
        around: &mut Vec<ValueId>,
        found: &mut Findings,
    ) {
        for command in self.children(parent) {
            let Some(own) = self.name(command).filter(|name| !name.contains(UNKNOWN_PART)) else {
                found.not_followed(Topic::Tasks, "a subcommand that is not known", command.place());
                continue;
            };
            if around.contains(&command.id()) || found.tasks.len() >= MOST_TASKS {
                continue;
            }
            let name = format!("{start} {own}");
            let action = self.fields(command, &["Run", "RunE", "Action"]).pop().map(Value::handler);
            found.tasks.push(Task {
                kind: TaskKind::Program,
                name: name.clone(),
                place: command.call().map_or(command.place(), Call::place),
                command: Some(name.clone()),
                folder: String::new(),
                detail: self.fields(command, &["Short", "Usage"]).pop().and_then(Value::text),
                handler: if let Some(Handler::Definition(symbol)) = action {
                    Some(symbol)
                } else {
                    None
                },
            });
            around.push(command.id());
            self.list_below(command, &name, around, found);
            around.pop();
        }
    }
}
