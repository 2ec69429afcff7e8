//! Work that runs on a schedule, or is taken from a queue.

use codelore_facts::SymbolId;

use super::shared::{handler_symbol, option};
use crate::application::{Task, TaskKind};
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Call, Run, Value, Watch};

/// These are given a schedule and then a function.
const SCHEDULERS: &[&str] = &[
    "node-cron.schedule",
    "node-schedule.scheduleJob",
    "cron.CronJob",
    "cron.CronJob.from",
    "croner.Cron",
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
    for call in run.calls() {
        let (path, arguments) = (call.path(), call.arguments());
        let mut add = |name: Option<String>, detail, handler: Option<SymbolId>| {
            let place = call.place();
            let own = handler
                .or(place.symbol())
                .map(|it| run.codebase().project.facts(it.file).qualified_name(it.definition));
            let stem =
                || codelore_facts::paths::stem(run.codebase().project.path(place.file)).to_owned();
            let name = name.or(own.filter(|own| own != "default")).unwrap_or_else(stem);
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
                let (name, schedule) = match call.at(1).filter(|second| second.is_text()) {
                    Some(schedule) => (call.at(0), Some(schedule)),
                    None => {
                        (option(call.at(2), "name"), option(call.at(0), "cronTime").or(call.at(0)))
                    }
                };
                let handler =
                    option(call.at(0), "onTick").and_then(handler_symbol).or_else(function);
                add(name.and_then(Value::text), schedule.map(described), handler)
            }
            WORKER => add(shown_name(call.at(0)), None, function()),
            "bull().process" | "bull.Queue().process" => {
                let queue =
                    shown_name(call.receiver().and_then(Value::call).and_then(|it| it.at(0)));
                let name = joined(queue, call.at(0).filter(|first| first.is_text()));
                add(name, None, arguments.last().copied().and_then(handler_symbol))
            }
            "agenda().define" | "agenda.Agenda().define" => {
                add(shown_name(call.at(0)), None, function())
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
