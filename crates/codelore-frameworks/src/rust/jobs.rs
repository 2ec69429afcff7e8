//! The jobs of tokio-cron-scheduler.

use super::syntax::is_below;
use crate::application::{Task, TaskKind};
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Run, Watch};

const JOBS: &[&str] = paths! { "tokio_cron_scheduler": "Job" "job.JobLocked"; };

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        names: JOBS,
        telling: |path| path.starts_with("tokio_cron_scheduler.").then_some(&[0]),
        ..Watch::NOTHING
    },
    apply,
};

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    for call in run.calls().filter(|&call| is_below(call, JOBS) && call.name().starts_with("new")) {
        let (Some(schedule), Some(work)) = (call.at(0), call.arguments().pop()) else { continue };
        let (project, place) = (run.codebase().project, call.place());
        let schedule = schedule.text().unwrap_or_else(|| schedule.written());
        // A job has no name of its own, so it takes that of its function or of the one that makes
        // it.
        let name = match (work.symbol(), place.symbol()) {
            (Some(function), _) => project.name_of(function).to_owned(),
            (None, Some(around)) => format!("{} at line {}", project.name_of(around), place.line),
            (None, None) => schedule.clone(),
        };
        found.tasks.push(Task {
            kind: TaskKind::Job,
            name,
            place,
            command: None,
            folder: String::new(),
            detail: Some(schedule),
            handler: work.symbol(),
        });
    }
}
