//! Commander's commands and options.

use super::{Commands, flag};
use crate::application::{Setting, SettingKind, Topic};
use crate::findings::Findings;
use crate::javascript::shared::{chain, handler_symbol};
use crate::rule::Rule;
use crate::run::{Call, Run, Value, Watch};

const PACKAGES: &[&str] = &["commander", "@commander-js/extra-typings"];

pub(in crate::javascript) const RULE: Rule =
    Rule { watch: Watch { routers: PACKAGES, needs: PACKAGES, ..Watch::NOTHING }, apply };

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let mut commands = Commands::default();
    for call in run.calls().filter(|call| PACKAGES.iter().any(|top| call.callee().is_below(top))) {
        let (name, path) = (call.name(), call.path());
        let command = match (name.as_str(), call.receiver()) {
            ("Command" | "createCommand", _) => commands.add(None, call.at(0), call.place()),
            _ if path.contains("Option()") || path.contains("opts()") || name == "Option" => {
                continue;
            }
            (_, Some(receiver)) => {
                let command = commands.receiver(receiver, call.place());
                read_method(&mut commands, command, call, found)
            }
            _ => continue,
        };
        commands.by_value.insert(call.result().id(), command);
    }
    commands.finish(run, found);
}

/// Gives the command that the call gives.
fn read_method(
    commands: &mut Commands,
    command: usize,
    call: Call<'_, '_>,
    found: &mut Findings,
) -> usize {
    let Some(first) = call.at(0) else { return command };
    match call.name().as_str() {
        "command" => {
            let inner = commands.add(Some(command), Some(first), call.place());
            // With a description it is a program of its own, and the chain stays with its parent.
            match call.at(1).filter(|about| about.is_text()) {
                Some(about) => commands.all[inner].about = about.text(),
                None => return inner,
            }
        }
        "addCommand" => match commands.of(first) {
            Some(inner) => commands.all[inner].parent = Some(command),
            None => found.not_followed(Topic::Tasks, "a command that is not known", call.place()),
        },
        "name" => commands.all[command].name = first.text(),
        "description" | "summary" => commands.all[command].about = first.text(),
        "action" => commands.all[command].handler = handler_symbol(first),
        // A function that parses the value may stand before the default.
        "option" | "requiredOption" => add_option(call, call.at(3).or(call.at(2)), None, found),
        "addOption" => {
            let links = chain(first);
            let given = |name: &str| links.iter().find(|link| link.name() == name)?.at(0);
            links
                .first()
                .into_iter()
                .for_each(|&it| add_option(it, given("default"), given("env"), found));
        }
        _ => {}
    }
    command
}

fn add_option(
    call: Call<'_, '_>,
    default: Option<Value<'_, '_>>,
    variable: Option<Value<'_, '_>>,
    found: &mut Findings,
) {
    let Some((usage, text)) = call.at(0).and_then(|usage| Some((usage, usage.text()?))) else {
        return found.not_followed(Topic::Settings, "a flag whose name is not known", call.place());
    };
    let names = text.split([' ', ',', '|']).filter(|word| word.starts_with('-'));
    let Some(name) = names.max_by_key(|name| name.len()) else { return };
    let flag = flag(name.to_owned(), call.at(1), default, usage.place());
    let of_variable = |name| Setting { kind: SettingKind::Env, name, ..flag.clone() };
    found.settings.extend(variable.and_then(Value::text).map(of_variable));
    found.settings.push(flag);
}
