//! The commands `spec generate` and `spec verify`.

use clap::Subcommand;
use codelore_api::{
    Codelore, Error, Event, Grade, SpecPlan, SpecQuery, SpecState, Specs, Verification, VerifyQuery,
};

use super::answers::ModelFlags;
use crate::console::Console;
use crate::layout::{Column, Text, counted, number};
use crate::render;

/// Longer lists are in the JSON.
const MOST_LISTED: usize = 5;
const WEAKEST_DOMAINS: usize = 3;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Write specs into openspec/specs/, and on later runs mend the stale requirements
    ///
    /// Every requirement is checked against the code that it cites, and what people wrote, changed
    /// or deleted stays so. A few source files are set aside for `spec verify`. The exit status is 1
    /// if a requirement is still stale, or if nothing that the model proposed could be kept.
    Generate {
        /// Write only this domain's spec, and its share of the API
        #[arg(long, value_name = "NAME")]
        domain: Option<String>,
        /// Write again every requirement that no person has changed, or finish such a run
        #[arg(long)]
        force: bool,
        /// Leave the second look at new and mended requirements to a later run
        #[arg(long)]
        no_review: bool,
        /// Show each stage's files and tokens, and write nothing
        #[arg(long)]
        dry_run: bool,
        #[command(flatten)]
        model: ModelFlags,
    },
    /// Score the specs by what a model can predict from them about files that it has not seen
    ///
    /// The same prediction without the specs gives the baseline. The exit status is 1 if the score
    /// is under the threshold.
    Verify {
        /// How many files to predict [default: all that were set aside, or 5 for hand-written specs]
        #[arg(long, value_name = "N")]
        samples: Option<usize>,
        /// The least score that passes, from 0 to 1
        #[arg(long, value_name = "X", default_value_t = VerifyQuery::DEFAULT_THRESHOLD)]
        threshold: f64,
        #[command(flatten)]
        model: ModelFlags,
    },
}

impl Command {
    pub(crate) fn run(
        &self,
        codelore: Codelore,
        json: bool,
        console: &Console,
    ) -> Result<Text, Error> {
        match self {
            Command::Generate { domain, force, no_review, dry_run, model } => {
                let query = SpecQuery::new().force(*force).review(!no_review);
                let query = domain.iter().fold(query, SpecQuery::domain);
                let codelore = model.apply(codelore);
                if *dry_run {
                    return Ok(render(json, &codelore.plan_specs(&query)?, show_plan));
                }
                let specs = codelore.generate_specs(&query)?;
                let is_fruitless = specs.specs.is_empty() && !specs.dropped.is_empty();
                let has_findings = is_fruitless || !specs.stale.is_empty();
                Ok(Text { has_findings, ..render(json, &specs, show_specs) })
            }
            Command::Verify { samples, threshold, model } => {
                let query = VerifyQuery::new().threshold(*threshold);
                let query = samples.iter().copied().fold(query, VerifyQuery::samples);
                let result = model.apply(codelore).verify_specs(&query)?;
                for call in &result.failures {
                    let whose = if call.baseline { "the baseline of " } else { "" };
                    let warning =
                        format!("could not {} {whose}{}: {}", call.step, call.path, call.reason);
                    console.event(Event::Warning(&warning));
                }
                Ok(Text {
                    has_findings: !result.passed,
                    ..render(json, &result, show_verification)
                })
            }
        }
    }
}

fn show_plan(plan: &SpecPlan) -> Text {
    let mut text = Text::default();
    crate::show::deletions(&mut text, "Would delete", &plan.deleted);
    let pending = || plan.stages.iter().chain([&plan.review]).filter(|stage| stage.calls > 0);
    for stage in pending() {
        let (calls, tokens) = (counted(stage.calls, "call"), counted(stage.tokens, "token"));
        text.heading(&format!("{}: {calls}, {tokens}", stage.name));
        stage.files.iter().for_each(|path| text.line(&format!("  {path}")));
    }
    match pending().map(|stage| stage.tokens).sum() {
        0 => text.line("No call is pending."),
        tokens => text.note(format!(
            "{} prompt tokens in all, without the results that each stage gives the next",
            number(tokens)
        )),
    }
    if !plan.held_out.is_empty() {
        text.heading("Held out for `spec verify`");
        plan.held_out.iter().for_each(|path| text.line(&format!("  {path}")));
    }
    text
}

fn show_specs(specs: &Specs) -> Text {
    let mut text = Text::default();
    let counts =
        [("Wrote", specs.written), ("Repaired", specs.repaired), ("Removed", specs.removed)];
    let done = counts.iter().filter(|it| it.1 > 0);
    let done: Vec<String> =
        done.map(|(verb, count)| format!("{verb} {}.", counted(*count, "requirement"))).collect();
    text.line(&if done.is_empty() { "No requirement changed.".to_owned() } else { done.join(" ") });
    let state = |state| match state {
        SpecState::Created => "created",
        SpecState::Removed => "removed",
        _ => "updated",
    };
    let rows = specs.specs.iter().map(|it| [state(it.state).to_owned(), it.path.clone()]);
    text.table("  ", [Column::Aside, Column::Left], rows);
    crate::show::deletions(&mut text, "Deleted", &specs.plan.deleted);
    if !specs.dropped.is_empty() {
        let claims = counted(specs.dropped.len(), "claim");
        text.heading(&format!("Dropped {claims} that the code does not bear out"));
        let rows = specs.dropped.iter().take(MOST_LISTED);
        let rows = rows.map(|it| [it.stage.clone(), format!("{}: {}", it.claim, it.reason)]);
        text.table("  ", [Column::Aside, Column::Left], rows);
        if specs.dropped.len() > MOST_LISTED {
            text.note("`--json` and the log list all that was dropped");
        }
    }
    for stale in &specs.stale {
        let place = format!("{}:{}", stale.file, stale.line);
        let step = match stale.edited {
            true => format!("you edited it, so check it and run `codelore drift --accept {place}`"),
            false => format!("the model could not mend {place}; run again, or use a stronger one"),
        };
        text.note(format!("\"{}\" is stale: {step}", stale.name));
    }
    if specs.written > 0 && !specs.plan.held_out.is_empty() {
        let files = counted(specs.plan.held_out.len(), "file");
        text.note(format!("`codelore spec verify` tests the specs on {files} that no stage saw"));
    }
    text
}

fn show_verification(result: &Verification) -> Text {
    let mut text = Text::default();
    let grade = match result.grade {
        Grade::Excellent => "excellent",
        Grade::Good => "good",
        Grade::Fair => "fair",
        _ => "poor",
    };
    let Verification { score, baseline, threshold, .. } = *result;
    text.line(&format!(
        "Score {score:.3} ({grade}). Without the specs it is {baseline:.3}, so they add {:+.3}.",
        score - baseline
    ));
    let rows = result.files.iter().map(|it| {
        let baseline = it.baseline.map_or("failed".to_owned(), |it| format!("{it:.3}"));
        [format!("{:.3}", it.score), baseline, it.path.clone()]
    });
    let header = ["score", "baseline", "file"].map(str::to_owned);
    text.table(
        "  ",
        [Column::Right, Column::Right, Column::Left],
        [header].into_iter().chain(rows),
    );
    let weak = result.domains.iter().filter(|it| it.score < 1.0).take(WEAKEST_DOMAINS);
    for (rank, domain) in weak.enumerate() {
        if rank == 0 {
            text.heading("Weakest domains, and what their specs miss");
        }
        text.line(&format!("  {} ({:.3})", domain.name, domain.score));
        let (remarks, names): (Vec<&str>, Vec<&str>) =
            domain.misses.iter().map(String::as_str).partition(|it| it.contains(' '));
        let names = Some(names.join(", ")).filter(|it| !it.is_empty());
        remarks.into_iter().chain(names.as_deref()).for_each(|it| text.line(&format!("    {it}")));
    }
    if !result.blind {
        text.note("no files were set aside for these specs, so their authors may have known them");
    }
    if result.score < result.threshold {
        text.note(format!("the score is under the threshold of {threshold}"));
    } else if !result.passed {
        text.note("the model does as well without the specs, so they are not shown to help");
    }
    text
}
