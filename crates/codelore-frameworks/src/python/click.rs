//! The options and commands of click, and of Typer and Flask, which build on it.

use codelore_facts::SymbolId;
use rustc_hash::FxHashMap;

use super::classes::{markers, name_in};
use super::programs::{self, Command, add_flag, flag_name, summary};
use crate::application::Topic;
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Call, Declaration, Run, Value, ValueId, Watch};

const PACKAGES: &[&str] = &["click", "rich_click", "asyncclick", "cloup", "typer", "flask"];

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        needs: PACKAGES,
        objects: &["typer.Typer", "click.Group", "flask.cli.AppGroup", "flask.cli.FlaskGroup"],
        names: &[
            "click.command",
            "click.group",
            "click.option",
            "click.argument",
            "rich_click.command",
            "rich_click.group",
            "rich_click.option",
            "asyncclick.command",
            "asyncclick.group",
            "asyncclick.option",
            "cloup.command",
            "cloup.group",
            "cloup.option",
            "typer.run",
        ],
        replacing: &["group"],
        telling: |path| {
            super::classes::first_of(&["click", "typer"], &["option", "command", "group"], path)
        },
        ..Watch::NOTHING
    },
    apply,
};

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let (mut reader, mut adoptions) = (Reader::default(), Vec::new());
    for call in run.calls() {
        let path = call.path();
        let (Some(name), false) =
            (name_in(PACKAGES, &path), path.starts_with("flask") && !path.contains(".cli"))
        else {
            continue;
        };
        let is_typer = path.starts_with("typer");
        match name {
            "option" | "argument" if let Some(first) = call.at(0) => add_flag(
                flag_name(&call.arguments()),
                call.place_of(first),
                call.keyword("default"),
                Some(call),
                found,
            ),
            "Typer" | "Group" | "AppGroup" | "FlaskGroup" => {
                let (name, about) = (
                    call.argument(0, "name").and_then(Value::text),
                    call.keyword("help").and_then(|help| summary(&help.text()?)),
                );
                reader.add(Command { about, ..Command::new(name, call.place()) }, call);
                reader.typers.extend(is_typer.then(|| reader.commands.len() - 1));
            }
            "command" | "group" => reader.decorator(call, is_typer),
            "callback" if is_typer => reader.typer_callback(call),
            "add_command" | "add_typer" => adoptions.push(call),
            _ => {}
        }
        let function =
            if name == "run" { call.at(0).and_then(Value::declaration) } else { call.decorates() };
        function
            .into_iter()
            .filter(|_| is_typer)
            .flat_map(Declaration::parts)
            .for_each(|parameter| typer_option(parameter, found));
    }
    // The file of a command may have been run after the one that adds it.
    adoptions.into_iter().for_each(|call| reader.adopt(call, found));
    // An application with one command and no callback is that command, unless it is part of another.
    for &typer in &reader.typers {
        let is_inner =
            reader.commands.iter().any(|outer| outer.inner.iter().any(|inner| inner.0 == typer));
        if let ([(only, _)], None, false) =
            (&reader.commands[typer].inner[..], reader.commands[typer].handler, is_inner)
            && !reader.typers.contains(only)
        {
            reader.commands[typer].inner.clear();
        }
    }
    programs::list(run.codebase(), &reader.commands, found);
}

#[derive(Default)]
struct Reader {
    commands: Vec<Command>,
    by_value: FxHashMap<ValueId, usize>,
    by_function: FxHashMap<SymbolId, usize>,
    typers: Vec<usize>,
}

impl Reader {
    fn add(&mut self, command: Command, made_by: Call<'_, '_>) -> usize {
        self.by_value.insert(made_by.result().id(), self.commands.len());
        self.by_function.extend(command.handler.map(|function| (function, self.commands.len())));
        self.commands.push(command);
        self.commands.len() - 1
    }

    /// The group that a method is called on. Flask's is the `cli` of an application or a blueprint.
    fn group(&mut self, call: Call<'_, '_>) -> Option<usize> {
        let receiver = call.receiver()?;
        if let Some(&known) = self.by_value.get(&receiver.id()) {
            return Some(known);
        }
        let owner = receiver
            .receiver()
            .filter(|_| receiver.path().is_some_and(|path| path.ends_with(".cli")))?;
        let blueprint = owner.call().filter(|made| made.name() == "Blueprint");
        let renamed = blueprint.and_then(|made| {
            made.keywords().into_iter().find(|(keyword, _)| keyword == "cli_group")
        });
        let group = renamed
            .map(|(_, name)| name)
            .or_else(|| blueprint?.argument(0, "name"))
            .and_then(Value::text);
        let name = group.map_or("flask".to_owned(), |group| format!("flask {group}"));
        self.commands.push(Command { is_program: true, ..Command::new(Some(name), call.place()) });
        Some(self.commands.len() - 1)
    }

    fn decorator(&mut self, call: Call<'_, '_>, is_typer: bool) {
        let Some(function) = call.decorates() else { return };
        let given = call.argument(0, "name").and_then(|name| name.texts().into_iter().next());
        let help = ["short_help", "help"]
            .into_iter()
            .find_map(|keyword| summary(&call.keyword(keyword)?.text()?));
        let command = Command {
            handler: function.symbol(),
            about: help.or_else(|| function.summary()),
            ..Command::new(
                given.or_else(|| Some(default_name(function.name(), is_typer))),
                function.place(),
            )
        };
        let position = self.add(command, call);
        self.group(call)
            .into_iter()
            .for_each(|group| self.commands[group].inner.push((position, None)));
    }

    fn typer_callback(&mut self, call: Call<'_, '_>) {
        if let Some((group, function)) = self.group(call).zip(call.decorates()) {
            let group = &mut self.commands[group];
            (group.handler, group.about) =
                (function.symbol(), group.about.take().or_else(|| function.summary()));
        }
    }

    fn adopt(&mut self, call: Call<'_, '_>, found: &mut Findings) {
        let Some((group, added)) = self.group(call).zip(call.argument(0, "cmd")) else { return };
        let by_function = || self.by_function.get(&added.symbol()?);
        match self.by_value.get(&added.id()).or_else(by_function) {
            Some(&inner) => self.commands[group]
                .inner
                .push((inner, call.argument(1, "name").and_then(Value::text))),
            None => found.not_followed(Topic::Tasks, "a command that is not known", call.place()),
        }
    }
}

/// Since version 8.2, click drops an ending that only says what the function is.
fn default_name(function: &str, is_typer: bool) -> String {
    let name = function.to_lowercase().replace('_', "-");
    match name.rsplit_once('-') {
        Some((start, "command" | "cmd" | "group" | "grp")) if !is_typer => start.to_owned(),
        _ => name,
    }
}

/// A parameter with a default is an option, unless it is marked as an argument.
fn typer_option(parameter: Declaration<'_, '_>, found: &mut Findings) {
    let marker = markers(parameter).into_iter().find(|call| call.callee().is_below("typer"));
    let is_default = marker.is_some()
        && parameter
            .value()
            .and_then(Value::call)
            .is_some_and(|made| made.callee().is_below("typer"));
    let default = if is_default {
        marker.and_then(|call| call.argument(0, "default"))
    } else {
        parameter.value()
    };
    let is_option = marker.map_or(default.is_some(), |call| call.name() == "Option");
    let spellings = marker.map(Call::arguments).unwrap_or_default();
    let written = flag_name(spellings.get(usize::from(is_default)..).unwrap_or_default());
    let is_context = parameter.types().iter().any(|named| named.is("typer.Context"));
    let name = written.unwrap_or_else(|| format!("--{}", parameter.name().replace('_', "-")));
    add_flag((is_option && !is_context).then_some(name), parameter.place(), default, marker, found);
}
