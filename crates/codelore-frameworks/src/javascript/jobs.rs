//! Work that runs on a schedule, or is taken from a queue.

use codelore_facts::SymbolId;

use super::shared::{handler_symbol, name_of, option, option_text};
use crate::application::{Task, TaskKind};
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Call, Run, Value, Watch};

/// These are given a schedule and then a function. Some take a name before those.
const SCHEDULERS: &[&str] = &[
    "node-cron.schedule",
    "node-schedule.scheduleJob",
    "cron.CronJob",
    "cron.CronJob.from",
    "croner.Cron",
    "croner.Cron().schedule",
    "Deno.cron",
];
const WORKER: &str = "bullmq.Worker";

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        objects: &["bull()", "bull.Queue", "agenda()", "agenda.Agenda"],
        names: &[
            "node-cron.schedule",
            "node-schedule.scheduleJob",
            "cron.CronJob",
            "croner.Cron",
            "Deno.cron",
            WORKER,
            "@nestjs/schedule.Cron",
            "@nestjs/schedule.Interval",
            "@nestjs/schedule.Timeout",
            "@nestjs/microservices.EventPattern",
            "@nestjs/microservices.MessagePattern",
            "@nestjs/bull.Processor",
            "@nestjs/bullmq.Processor",
        ],
        telling: |path| (path.starts_with("bull()") || path.starts_with("bull.")).then_some(&[]),
        ..Watch::NOTHING
    },
    apply,
};

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let intervals = agenda_intervals(run);
    for call in run.calls() {
        let (path, arguments) = (call.path(), call.arguments());
        let mut add = |name: Option<String>, detail, handler: Option<SymbolId>| {
            let place = call.place();
            let name = name.unwrap_or_else(|| fallback_name(run, call, handler));
            let (command, folder) = Default::default();
            found.tasks.push(Task {
                kind: TaskKind::Job,
                name,
                place,
                command,
                folder,
                detail,
                handler,
            });
        };
        let function = || arguments.iter().skip(1).find_map(|&given| handler_symbol(given));
        match path.as_str() {
            path if SCHEDULERS.contains(&path) => {
                if let Some((name, schedule, work)) = scheduled(call) {
                    add(name, Some(described(schedule)), handler_symbol(work))
                }
            }
            WORKER => add(shown_name(call.at(0)), None, function()),
            "bull().process" | "bull.Queue().process" => {
                let queue =
                    shown_name(call.receiver().and_then(Value::call).and_then(|it| it.at(0)));
                // A number says how many run at once, and a last string is the worker's file.
                let is_name = |first: &Value<'_, '_>| {
                    arguments.len() > 1
                        && first.text().is_none_or(|text| text.parse::<u32>().is_err())
                };
                let name = joined(queue, call.at(0).filter(is_name));
                add(name, None, arguments.last().copied().and_then(handler_symbol))
            }
            "agenda().define" | "agenda.Agenda().define" => {
                let name = shown_name(call.at(0));
                let interval = intervals.iter().find(|(job, _)| Some(job) == name.as_ref());
                add(name, interval.map(|(_, interval)| interval.clone()), function())
            }
            "@nestjs/schedule.Cron" => {
                let name = option(call.at(1), "name").and_then(Value::text);
                add(name, call.at(0).map(described), call.decorated().and_then(Value::symbol))
            }
            "@nestjs/schedule.Interval" | "@nestjs/schedule.Timeout" => {
                let word = if call.name() == "Interval" { "every" } else { "after" };
                let time = arguments
                    .last()
                    .and_then(|time| time.text())
                    .map(|it| format!("{word} {it} ms"));
                add(
                    call.at(1).and(call.at(0)).and_then(Value::text),
                    time,
                    call.decorated().and_then(Value::symbol),
                )
            }
            "@nestjs/microservices.EventPattern" | "@nestjs/microservices.MessagePattern" => {
                add(None, call.at(0).map(described), call.decorated().and_then(Value::symbol))
            }
            "@nestjs/bull.Processor" | "@nestjs/bullmq.Processor" => {
                processors(call).into_iter().for_each(|(name, handler)| add(name, None, handler))
            }
            _ => {}
        }
    }
}

/// The name, the schedule and the work that a scheduler is given. With no work, it only tells dates.
fn scheduled<'run, 'a>(
    call: Call<'run, 'a>,
) -> Option<(Option<String>, Value<'run, 'a>, Value<'run, 'a>)> {
    let made = call.receiver().and_then(Value::call).filter(|made| made.is("croner.Cron"));
    let arguments: Vec<_> = made.into_iter().chain([call]).flat_map(Call::arguments).collect();
    let (&first, rest) = arguments.split_first()?;
    if let Some(work) = option(Some(first), "onTick") {
        return Some((option_text(Some(first), "name"), option(Some(first), "cronTime")?, work));
    }
    let is_named = call.is("Deno.cron")
        || call.name() == "scheduleJob" && rest.len() > 1 && rest[0].declaration().is_none();
    let (name, schedule, rest) = match rest {
        [schedule, rest @ ..] if is_named => (shown_name(Some(first)), *schedule, rest),
        _ => (rest.iter().find_map(|&given| option_text(Some(given), "name")), first, rest),
    };
    Some((name, schedule, *rest.iter().find(|given| given.entries().is_none())?))
}

/// The name of a job's function or variable. Else its line tells it from the others around it.
fn fallback_name(run: &Run<'_>, call: Call<'_, '_>, handler: Option<SymbolId>) -> String {
    let (project, place) = (run.codebase().project, call.place());
    let named = |symbol: Option<SymbolId>| {
        let name = symbol.map(|own| project.facts(own.file).qualified_name(own.definition));
        name.filter(|name| name != "default")
    };
    named(handler).or_else(|| name_of(run, call.result())).unwrap_or_else(|| {
        let stem = || codelore_facts::paths::stem(project.path(place.file)).to_owned();
        format!("{} at line {}", named(place.symbol()).unwrap_or_else(stem), place.line)
    })
}

/// The jobs that Agenda's `every` names, each with how often it runs.
fn agenda_intervals(run: &Run<'_>) -> Vec<(String, String)> {
    let is_every =
        |call: &Call<'_, '_>| call.is("agenda().every") || call.is("agenda.Agenda().every");
    let given = run.calls().filter(is_every).filter_map(|call| call.at(0).zip(call.at(1)));
    let pairs = given.flat_map(|(interval, names)| {
        let names = names.one_or_many().into_iter().filter_map(Value::text);
        names.map(move |name| (name, described(interval)))
    });
    pairs.collect()
}

/// The jobs of a class that serves a queue.
fn processors(marker: Call<'_, '_>) -> Vec<(Option<String>, Option<SymbolId>)> {
    let named = |call: Call<'_, '_>| shown_name(option(call.at(0), "name").or(call.at(0)));
    let (Some(class), queue) = (marker.decorates(), named(marker)) else { return Vec::new() };
    if marker.is("@nestjs/bullmq.Processor") {
        return vec![(queue, class.part("process").and_then(|it| it.symbol()).or(class.symbol()))];
    }
    let methods = class.parts().into_iter().filter_map(|method| {
        let own = method.decorator("@nestjs/bull.Process")?.at(0);
        let own = option(own, "name").or(own).filter(|name| name.is_text());
        Some((joined(queue.clone(), own), method.symbol()))
    });
    methods.collect()
}

fn shown_name(name: Option<Value<'_, '_>>) -> Option<String> {
    Some(name.filter(|name| name.is_text())?.texts().swap_remove(0))
}

fn joined(queue: Option<String>, job: Option<Value<'_, '_>>) -> Option<String> {
    let parts: Vec<String> = queue.into_iter().chain(shown_name(job)).collect();
    (!parts.is_empty()).then(|| parts.join(" "))
}

/// A cron expression, the name of one of Nest's, or else the code that gives it.
fn described(schedule: Value<'_, '_>) -> String {
    let named =
        || schedule.path()?.strip_prefix("@nestjs/schedule.CronExpression.").map(str::to_owned);
    schedule.text().or_else(named).unwrap_or_else(|| schedule.written())
}
