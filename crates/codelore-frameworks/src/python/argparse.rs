//! The flags and subcommands of argparse.

use rustc_hash::FxHashMap;

use super::programs::{self, Command, add_flag, flag_name, summary};
use crate::application::Topic;
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Run, Value, ValueId, Watch};

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        needs: &["argparse", "django"],
        // What `parse_args` gives goes through all of a program, so only the parts of a parser are followed.
        objects: &[
            "argparse.ArgumentParser",
            "argparse._SubParsersAction",
            "argparse._SubParsersAction().add_parser",
            "argparse.ArgumentParser().add_argument_group",
            "argparse.ArgumentParser().add_mutually_exclusive_group",
            "argparse.ArgumentParser().add_subparsers",
            "argparse.ArgumentParser().add_subparsers().add_parser",
            "argparse.ArgumentParser().add_subparsers().add_parser().add_subparsers",
            "argparse.ArgumentParser().add_subparsers().add_parser().add_subparsers().add_parser",
        ],
        telling: |path| {
            super::classes::first_of(&["argparse"], &["add_argument", "add_parser"], path)
        },
        ..Watch::NOTHING
    },
    apply,
};

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let (mut commands, mut by_value) =
        (Vec::<Command>::new(), FxHashMap::<ValueId, usize>::default());
    for call in run.calls().filter(|call| call.callee().is_below("argparse")) {
        let (name, first) = (call.name(), call.argument(0, "name"));
        if let ("add_argument", Some(first)) = (name.as_str(), first) {
            if first.text().is_none() {
                found.not_followed(Topic::Settings, "a flag whose name is not known", call.place());
            }
            add_flag(
                flag_name(&call.arguments()),
                call.place_of(first),
                call.keyword("default"),
                Some(call),
                found,
            );
            continue;
        }
        let mut owner = || {
            let position = *by_value.entry(call.receiver()?.id()).or_insert(commands.len());
            commands.extend((position == commands.len()).then(|| Command::new(None, call.place())));
            Some(position)
        };
        match name.as_str() {
            "add_subparsers" => {
                _ = owner().map(|parser| by_value.insert(call.result().id(), parser))
            }
            "set_defaults" => {
                let handler = call.keywords().into_iter().find_map(|(_, value)| value.symbol());
                if let Some((parser, handler)) = owner().zip(handler) {
                    commands[parser].handler = Some(handler);
                }
            }
            "add_parser" => {
                let Some((parent, name)) = owner().zip(first) else { continue };
                let about = call
                    .keyword("help")
                    .or(call.keyword("description"))
                    .and_then(|help| summary(&help.text()?));
                let position = commands.len();
                commands.push(Command {
                    about,
                    ..Command::new(name.texts().into_iter().next(), call.place_of(name))
                });
                commands[parent].inner.push((position, None));
                by_value.insert(call.result().id(), position);
            }
            _ if call.is("argparse.ArgumentParser") => {
                by_value.insert(call.result().id(), commands.len());
                commands.push(Command::new(
                    call.argument(0, "prog").and_then(Value::text),
                    call.place(),
                ));
            }
            _ => {}
        }
    }
    for command in &mut commands {
        let path = run.codebase().project.path(command.place.file);
        if command.name.is_none() && super::django::commands::is_command(path) {
            command.name = Some(format!("manage.py {}", codelore_facts::paths::stem(path)));
        }
        // A parser that is given a name of its own prints that one.
        command.is_program = command.name.is_some();
    }
    programs::list(run.codebase(), &commands, found);
}
