//! The flags, variables and subcommands that are built with clap's `Command` and `Arg`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::programs::{MOST_SUBCOMMANDS, Program};
use super::syntax::is_below;
use crate::application::{Setting, SettingKind, Topic};
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Call, Run, Value, ValueId, Watch};
use crate::settings::shown;

const COMMANDS: &[&str] = paths! {
    "clap": "Command" "App" "SubCommand" "command" "app_from_crate" "builder.Command";
    "structopt.clap": "App" "SubCommand";
};
const ARGUMENTS: &[&str] = paths! { "clap": "Arg" "arg" "builder.Arg"; "structopt.clap": "Arg"; };

/// Commands that are each other's subcommands end here.
const MOST_DEPTH: usize = 8;

pub(super) const RULE: Rule =
    Rule { watch: Watch { routers: COMMANDS, names: ARGUMENTS, ..Watch::NOTHING }, apply };

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    Chains::of(run, ARGUMENTS).all.iter().for_each(|calls| read_argument(calls, found));
    let commands = Chains::of(run, COMMANDS);
    let children: Vec<Vec<usize>> =
        commands.all.iter().map(|calls| commands.children(calls, found)).collect();
    let nested: FxHashSet<usize> = children.iter().flatten().copied().collect();
    for (root, calls) in commands.all.iter().enumerate().filter(|(root, _)| !nested.contains(root))
    {
        let place = calls[0].place();
        let program = Program::of(run, place.file, place.symbol(), name_of(calls));
        let mut pending: Vec<_> = children[root].iter().map(|&child| (child, Vec::new())).collect();
        for _ in 0..MOST_SUBCOMMANDS {
            let Some((command, mut words)) = pending.pop() else { break };
            let calls = &commands.all[command];
            words.push(name_of(calls).unwrap_or_else(|| crate::UNKNOWN_PART.to_owned()));
            let about = given(calls, &["about"]).and_then(|(_, about)| about.text());
            found.tasks.push(program.subcommand(&words, calls[0].place(), about));
            let inner = children[command].iter().filter(|_| words.len() < MOST_DEPTH);
            pending.extend(inner.map(|&child| (child, words.clone())));
        }
    }
}

/// The calls that build each of some things.
struct Chains<'run, 'a> {
    all: Vec<Vec<Call<'run, 'a>>>,
    positions: FxHashMap<ValueId, usize>,
}

impl<'run, 'a> Chains<'run, 'a> {
    fn of(run: &'run Run<'a>, tops: &[&str]) -> Self {
        let mut chains = Chains { all: Vec::new(), positions: FxHashMap::default() };
        for call in run.calls().filter(|&call| is_below(call, tops)) {
            let earlier = call.receiver().and_then(|it| chains.positions.get(&it.id()).copied());
            let position = earlier.unwrap_or(chains.all.len());
            chains.all.extend(earlier.is_none().then(Vec::new));
            chains.all[position].push(call);
            chains.positions.insert(call.result().id(), position);
        }
        chains
    }

    fn children(&self, calls: &[Call<'_, '_>], found: &mut Findings) -> Vec<usize> {
        let mut children = Vec::new();
        for call in
            calls.iter().filter(|call| matches!(&*call.name(), "subcommand" | "subcommands"))
        {
            for child in call.at(0).into_iter().flat_map(Value::one_or_many) {
                let known =
                    child.alternatives().into_iter().filter_map(|it| self.positions.get(&it.id()));
                let known: Vec<usize> = known.copied().collect();
                if known.is_empty() {
                    found.not_followed(
                        Topic::Tasks,
                        "a subcommand that is not known",
                        call.place(),
                    );
                }
                children.extend(known);
            }
        }
        crate::findings::sorted(children)
    }
}

fn name_of(calls: &[Call<'_, '_>]) -> Option<String> {
    given(calls, &["new", "with_name", "command", "name"])?.1.text()
}

/// The last call of one of some methods, with its argument.
fn given<'run, 'a>(
    calls: &[Call<'run, 'a>],
    methods: &[&str],
) -> Option<(Call<'run, 'a>, Value<'run, 'a>)> {
    let call = calls.iter().rfind(|call| methods.contains(&call.name().as_str()))?;
    Some((*call, call.at(0)?))
}

fn read_argument(calls: &[Call<'_, '_>], found: &mut Findings) {
    let (usage, usage_help) = usage_of(calls[0]).unwrap_or_default();
    let default = given(calls, &["default_value", "default_values"]).and_then(|(_, it)| shown(it));
    let about = given(calls, &["help", "about"]).and_then(|(_, it)| it.text()).or(usage_help);
    let named = |method: &str, dashes: &str| {
        let (call, name) = given(calls, &[method])?;
        let name = name.text().map(|name| format!("{dashes}{}", name.trim_start_matches('-')));
        Some((name, call.place_of(call.at(0)?)))
    };
    let in_usage = |dashes: &str| {
        let flag = usage.split([' ', '=', ',']).find(|word| word.starts_with(dashes))?;
        Some((Some(flag.trim_end_matches('.').replace('"', "")), calls[0].place()))
    };
    let flag = named("long", "--")
        .or_else(|| in_usage("--"))
        .or_else(|| named("short", "-"))
        .or_else(|| in_usage("-"));
    for (kind, name) in [(SettingKind::Flag, flag), (SettingKind::Env, named("env", ""))] {
        match name {
            Some((Some(name), place)) => found.settings.push(Setting {
                default: default.clone(),
                about: about.clone(),
                ..Setting::new(kind, name, place)
            }),
            Some((None, place)) => {
                found.not_followed(Topic::Settings, "a setting whose name is not known", place)
            }
            None => {}
        }
    }
}

/// The usage and the help of `arg!(-c --config <FILE> "help")` or `from_usage("--config 'help'")`.
fn usage_of(call: Call<'_, '_>) -> Option<(String, Option<String>)> {
    let (text, quote) = match call.name().as_str() {
        // The derive's attribute has the name of the macro.
        "arg" if call.keywords().is_empty() => {
            (call.result().written().split_once('(')?.1.strip_suffix(')')?.trim().to_owned(), '"')
        }
        "from_usage" => (call.at(0)?.text()?, '\''),
        _ => return None,
    };
    let split = text.strip_suffix(quote).and_then(|text| text.split_once(&format!(" {quote}")));
    Some(
        split.map_or((text.clone(), None), |(usage, help)| {
            (usage.to_owned(), Some(help.to_owned()))
        }),
    )
}
