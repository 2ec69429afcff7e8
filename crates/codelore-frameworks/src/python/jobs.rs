//! Background jobs: those of Celery, RQ, Dramatiq, Huey and APScheduler.

use codelore_facts::SymbolId;

use super::classes::{name_in, place_of};
use super::modules::{Modules, dotted_name};
use crate::application::{Link, LinkKind, Place, Task, TaskKind};
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Call, Run, Value, Watch};

const PACKAGES: &[&str] = &["celery", "rq", "django_rq", "dramatiq", "huey", "apscheduler"];

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        needs: PACKAGES,
        objects: &[
            "celery.Celery",
            "celery.app.Celery",
            "rq.Queue",
            "rq.queue.Queue",
            "django_rq.get_queue",
            "huey.RedisHuey",
            "huey.SqliteHuey",
            "huey.MemoryHuey",
            "huey.FileHuey",
            "huey.PriorityRedisHuey",
            "huey.RedisExpireHuey",
            "apscheduler.schedulers.background.BackgroundScheduler",
            "apscheduler.schedulers.blocking.BlockingScheduler",
            "apscheduler.schedulers.asyncio.AsyncIOScheduler",
        ],
        names: &[
            "celery.shared_task",
            "celery.current_app",
            "celery.task",
            "rq.decorators.job",
            "django_rq.job",
            "django_rq.enqueue",
            "dramatiq.actor",
            "huey.contrib.djhuey",
        ],
        telling: |path| {
            super::classes::first_of(PACKAGES, &["enqueue", "add_job", "send_task"], path)
        },
        ..Watch::NOTHING
    },
    apply,
};

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let mut jobs =
        Jobs { run, modules: Modules::new(run.codebase()), all: Vec::new(), named: Vec::new() };
    for call in run.calls() {
        let path = call.path();
        let Some(name) = name_in(PACKAGES, &path) else { continue };
        let key = call.at(0).filter(|_| call.is_write()).and_then(Value::text);
        match name {
            _ if key.as_deref().is_some_and(is_beat_schedule) => jobs.beat_schedule(call.at(1)),
            "update" => call
                .keywords()
                .into_iter()
                .filter(|(key, _)| is_beat_schedule(key))
                .for_each(|(_, all)| jobs.beat_schedule(Some(all))),
            "task" | "shared_task" | "db_task" | "job" | "actor" => {
                _ = jobs.add(call, call.decorated().or(call.at(0)), None)
            }
            "periodic_task" | "db_periodic_task" => {
                _ = jobs.add(
                    call,
                    call.decorated(),
                    call.argument(0, "run_every").map(Value::written),
                )
            }
            "scheduled_job" => _ = jobs.add(call, call.decorated(), trigger(call, 0)),
            "add_job" => {
                found.links.extend(jobs.add(call, call.argument(0, "func"), trigger(call, 1)))
            }
            "enqueue" | "enqueue_call" => {
                found.links.extend(jobs.add(call, call.argument(0, "func"), None))
            }
            "enqueue_at" | "enqueue_in" => found.links.extend(jobs.add(call, call.at(1), None)),
            "send_task" => jobs.named.extend(
                call.argument(0, "name")
                    .and_then(Value::text)
                    .map(|name| (name, call.place(), None)),
            ),
            _ => {}
        }
    }
    for variable in super::django::settings::variables(run.codebase()) {
        if is_beat_schedule(run.codebase().project.name_of(variable)) {
            jobs.beat_schedule(run.value_of(variable));
        }
    }
    jobs.finish(found);
}

fn is_beat_schedule(key: &str) -> bool {
    matches!(key, "beat_schedule" | "CELERY_BEAT_SCHEDULE" | "CELERYBEAT_SCHEDULE")
}

/// APScheduler's trigger, with the keywords that say when it fires.
fn trigger(call: Call<'_, '_>, position: usize) -> Option<String> {
    const TIMES: &[&str] =
        &["year", "month", "week", "day", "day_of_week", "hour", "minute", "second", "run_date"];
    let plain = |value: Value| value.text().unwrap_or_else(|| value.written());
    let times = call
        .keywords()
        .into_iter()
        .filter(|(keyword, _)| TIMES.contains(&keyword.trim_end_matches('s')));
    let times = times.map(|(keyword, value)| format!(" {keyword}={}", plain(value)));
    Some(plain(call.argument(position, "trigger")?) + &times.collect::<String>())
}

struct Jobs<'run, 'a> {
    run: &'run Run<'a>,
    modules: Modules<'a>,
    all: Vec<Task>,
    /// The places that start a job by its name, each with its schedule if it has one.
    named: Vec<(String, Place, Option<String>)>,
}

impl Jobs<'_, '_> {
    /// Gives a link where the function is named by a string, as nothing else shows that use.
    fn add(
        &mut self,
        call: Call<'_, '_>,
        function: Option<Value<'_, '_>>,
        schedule: Option<String>,
    ) -> Option<Link> {
        let (codebase, function) = (self.run.codebase(), function?);
        let named: Option<SymbolId> =
            function.text().and_then(|dotted| self.modules.definition(call.place().file, &dotted));
        let handler = function.symbol().or(named)?;
        if let Some(wrapped) = self.wrapped_by(handler) {
            for function in wrapped {
                self.add(call, self.run.value_of(function), schedule.clone());
            }
            return None;
        }
        let given =
            ["name", "actor_name"].into_iter().find_map(|keyword| call.keyword(keyword)?.text());
        let own = || {
            format!(
                "{}.{}",
                dotted_name(codebase, handler.file),
                codebase.project.facts(handler.file).qualified_name(handler.definition)
            )
        };
        self.all.push(Task {
            kind: TaskKind::Job,
            name: given.filter(|_| call.decorated().is_some()).unwrap_or_else(own),
            place: self
                .run
                .declaration(handler)
                .map_or(place_of(codebase, handler), |declared| declared.place()),
            command: None,
            folder: String::new(),
            detail: schedule,
            handler: Some(handler),
        });
        named.map(|to| Link { from: call.place(), to, kind: LinkKind::Registration })
    }

    /// Where a decorator of ours makes a job of its own wrapper, the jobs are what it decorates.
    fn wrapped_by(&self, wrapper: SymbolId) -> Option<Vec<SymbolId>> {
        let project = self.run.codebase().project;
        let is_local = |symbol: SymbolId| project.facts(symbol.file).is_local(symbol.definition);
        let outermost = project.facts(wrapper.file).ancestry(wrapper.definition).last()?;
        let decorator =
            Some(SymbolId { definition: outermost, ..wrapper }).filter(|_| is_local(wrapper))?;
        let users = self
            .run
            .users(decorator)
            .iter()
            .filter_map(|&(file, used)| Some(SymbolId { file, definition: used.from? }));
        let is_decorated = |&user: &SymbolId| {
            let decorators = self
                .run
                .declaration(user)
                .map(|function| function.decorators())
                .unwrap_or_default();
            decorators.iter().any(|own| own.callee().symbol() == Some(decorator))
        };
        let is_own = |&user: &SymbolId| {
            !is_local(user) && self.run.codebase().purpose(user.file) == crate::Purpose::Application
        };
        Some(users.filter(is_own).filter(is_decorated).collect::<Vec<_>>())
            .filter(|all| !all.is_empty())
    }

    fn beat_schedule(&mut self, schedule: Option<Value<'_, '_>>) {
        for (_, entry) in schedule.and_then(Value::entries).unwrap_or_default() {
            let when = entry.field("schedule").map(|when| {
                when.text()
                    .map_or_else(|| when.written(), |seconds| format!("every {seconds} seconds"))
            });
            self.named.extend(
                entry.field("task").and_then(|task| Some((task.text()?, entry.place(), when))),
            );
        }
    }

    fn finish(mut self, found: &mut Findings) {
        for (name, from, schedule) in self.named {
            for job in self.all.iter_mut().filter(|job| job.name == name) {
                job.detail =
                    job.detail.take().into_iter().chain(schedule.clone()).reduce(|first, next| {
                        if first == next { first } else { format!("{first}; {next}") }
                    });
                found.links.extend(job.handler.map(|to| Link {
                    from,
                    to,
                    kind: LinkKind::Registration,
                }));
            }
        }
        found.tasks.extend(self.all);
    }
}
