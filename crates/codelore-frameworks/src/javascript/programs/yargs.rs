//! The commands and options of yargs.

use rustc_hash::FxHashSet;

use super::{Commands, MOST_NESTING, flag};
use crate::application::{Place, Topic};
use crate::findings::Findings;
use crate::javascript::shared::{fields, handler_symbol, option};
use crate::rule::Rule;
use crate::run::{Call, Run, Value, Watch};

/// A builder that adds itself makes more commands at each level.
const MOST_COMMANDS: usize = 2000;
const PACKAGES: &[&str] = &["yargs", "yargs/yargs"];

pub(in crate::javascript) const RULE: Rule =
    Rule { watch: Watch { objects: PACKAGES, needs: &["yargs"], ..Watch::NOTHING }, apply };

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let mut commands = Commands::default();
    // A builder whose parameter has a type is read when its command is, and not for itself.
    let (typed, made): (Vec<_>, _) = run.calls().partition(|it| it.callee().is_below("yargs.Argv"));
    read(&mut commands, made, 0, found);
    let known: FxHashSet<Place> = commands.all.iter().map(|command| command.place).collect();
    let left = typed.into_iter().filter(|call| !known.contains(&call.place()));
    read(&mut commands, left.collect(), 0, found);
    commands.finish(run, found);
}

fn read(commands: &mut Commands, calls: Vec<Call<'_, '_>>, depth: usize, found: &mut Findings) {
    for call in calls.into_iter().filter(|it| PACKAGES.iter().any(|top| it.callee().is_below(top)))
    {
        let command = commands.receiver(call.receiver().unwrap_or(call.callee()), call.place());
        commands.by_value.insert(call.result().id(), command);
        match (call.name().as_str(), &call.arguments()[..]) {
            ("scriptName", [name]) => commands.all[command].name = name.text(),
            ("option" | "options", [all]) => add_options(*all, found),
            ("option" | "options", [name, options]) => {
                name.text().into_iter().for_each(|name| add_option(&name, *options, found))
            }
            ("command", [first, rest @ ..])
                if depth < MOST_NESTING && commands.all.len() < MOST_COMMANDS =>
            {
                let is_usage = first.one_or_many().first().is_some_and(|one| one.is_text());
                if is_usage {
                    let parts = [Some(*first), call.at(1), rest.get(1).copied(), call.at(3)];
                    add_command(commands, (command, call.place()), parts, depth, found);
                }
                for module in first.one_or_many().into_iter().filter(|_| !is_usage) {
                    let about =
                        ["describe", "description", "desc"].iter().find_map(|it| module.field(it));
                    let parts = [
                        module.field("command"),
                        about,
                        module.field("builder"),
                        module.field("handler"),
                    ];
                    add_command(commands, (command, call.place()), parts, depth, found);
                }
            }
            ("command", [_, ..]) => {
                found.not_followed(Topic::Tasks, "commands that nest too deeply", call.place())
            }
            ("commandDir", _) => {
                found.not_followed(Topic::Tasks, "a folder of commands", call.place())
            }
            _ => {}
        }
    }
}

fn add_command(
    commands: &mut Commands,
    (parent, place): (usize, Place),
    [usage, about, builder, handler]: [Option<Value<'_, '_>>; 4],
    depth: usize,
    found: &mut Findings,
) {
    if usage.is_none() {
        return found.not_followed(Topic::Tasks, "a command that is not known", place);
    }
    let command = commands.add(Some(parent), usage, place);
    commands.all[command].about = about.filter(|about| about.is_text()).and_then(Value::text);
    commands.all[command].handler = handler.and_then(handler_symbol);
    let Some(builder) = builder else { return };
    add_options(builder, found);
    let (parser, calls) = builder.run_with("yargs()");
    commands.by_value.insert(parser.id(), command);
    read(commands, calls, depth + 1, found);
}

fn add_options(all: Value<'_, '_>, found: &mut Findings) {
    fields(all).into_iter().for_each(|(name, options)| add_option(&name, options, found));
}

fn add_option(name: &str, options: Value<'_, '_>, found: &mut Findings) {
    let given = |keys: &[&str]| keys.iter().find_map(|key| option(Some(options), key));
    let aliases = given(&["alias"]).map(Value::one_or_many).unwrap_or_default();
    let long =
        aliases.into_iter().filter_map(Value::text).find(|it| name.len() == 1 && it.len() > 1);
    let name = long.as_deref().unwrap_or(name);
    let name = format!("{}{name}", if name.len() == 1 { "-" } else { "--" });
    let about = given(&["describe", "description", "desc"]);
    found.settings.push(flag(name, about, given(&["default"]), options.place()));
}
