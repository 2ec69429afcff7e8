//! The background jobs of robfig/cron and asynq.

use codelore_facts::SymbolId;

use super::is_of_package;
use crate::application::{Handler, Place, Task, TaskKind, UNKNOWN_PART};
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Call, Run, Value, Watch};

const CRON: &str = "github.com/robfig/cron";
const ASYNQ: &str = "github.com/hibiken/asynq";

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        names: &[
            "github.com/robfig/cron.Cron().AddFunc",
            "github.com/robfig/cron.Cron().AddJob",
            "github.com/robfig/cron.Cron().Schedule",
            "github.com/robfig/cron.New",
            "github.com/robfig/cron.NewWithLocation",
            "github.com/hibiken/asynq.NewScheduler",
            "github.com/hibiken/asynq.NewServeMux",
            "github.com/hibiken/asynq.Scheduler",
            "github.com/hibiken/asynq.ServeMux",
        ],
        ..Watch::NOTHING
    },
    apply,
};

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let (mut queued, mut schedules) = (Vec::new(), Vec::new());
    for call in run.calls() {
        let (Some(first), Some(second)) = (call.at(0), call.at(1)) else { continue };
        match call.name().as_str() {
            "AddFunc" | "AddJob" | "Schedule" if is_of_package(call, CRON) => {
                found.tasks.push(scheduled(run, call, first, second))
            }
            "Handle" | "HandleFunc" if is_of_package(call, ASYNQ) => {
                let (place, handler) = (call.place_of(first), function(second, "ProcessTask"));
                queued.extend(first.texts().into_iter().map(|name| job(name, place, handler)));
            }
            "Register" if is_of_package(call, ASYNQ) => {
                let task = second.call().filter(|maker| maker.name() == "NewTask");
                let name = task.and_then(|task| task.at(0)?.text());
                schedules.push((
                    name.unwrap_or_else(|| UNKNOWN_PART.to_owned()),
                    first.text(),
                    call.place(),
                ));
            }
            _ => {}
        }
    }
    for (name, detail, place) in schedules {
        match queued.iter_mut().find(|task| task.name == name && task.detail.is_none()) {
            Some(task) => task.detail = detail,
            None => queued.push(Task { detail, ..job(name, place, None) }),
        }
    }
    found.tasks.extend(queued);
}

/// It is named for its function, or else for where it is written.
fn scheduled(
    run: &Run<'_>,
    call: Call<'_, '_>,
    schedule: Value<'_, '_>,
    work: Value<'_, '_>,
) -> Task {
    let (project, place, handler) =
        (run.codebase().project, call.place_of(schedule), function(work, "Run"));
    let name_of = |symbol: SymbolId| project.facts(symbol.file).local_id(symbol.definition);
    let name = handler.map(name_of).unwrap_or_else(|| {
        let around = place.symbol().map_or_else(|| UNKNOWN_PART.to_owned(), name_of);
        format!("{around} at line {}", place.line)
    });
    Task { detail: schedule.text(), ..job(name, place, handler) }
}

/// A job is a function, or a value with a certain method.
fn function(work: Value<'_, '_>, method: &str) -> Option<SymbolId> {
    match work.class().and_then(|_| work.field(method)).unwrap_or(work).handler() {
        Handler::Definition(symbol) => Some(symbol),
        _ => None,
    }
}

fn job(name: String, place: Place, handler: Option<SymbolId>) -> Task {
    Task {
        kind: TaskKind::Job,
        name,
        place,
        command: None,
        folder: String::new(),
        detail: None,
        handler,
    }
}
