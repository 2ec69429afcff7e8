//! The command `compile`.

use clap::Subcommand;
use codelore_api::{
    ArticleState, Codelore, Compile, CompilePlan, CompileQuery, Error, Event, SourceName,
};

use super::answers::ModelFlags;
use crate::console::Console;
use crate::layout::{Column, Text, counted, number};
use crate::{render, show};

/// Longer lists are in the JSON.
const MOST_LISTED: usize = 5;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// With a model, merge the ingested documents into the wiki, and write and repair its prose
    ///
    /// Only new and changed sources, stale lines and pages without prose are worked on. Every line is
    /// checked against what it cites, and lines that a person wrote are never changed. The exit
    /// status is 1 if a source or a page had to be skipped.
    Compile {
        /// Read every source and write all prose again, and use no reply of an earlier run; one
        /// that ended early is finished by the same command
        #[arg(long)]
        force: bool,
        /// Write no new prose for the pages of `build`; stale prose is still repaired
        #[arg(long)]
        no_prose: bool,
        /// Leave the second look at new and repaired prose to a later compile
        #[arg(long)]
        no_review: bool,
        /// Show the calls and tokens ahead, and write nothing
        #[arg(long)]
        dry_run: bool,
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
        let Command::Compile { force, no_prose, no_review, dry_run, model } = self;
        let (codelore, query) = (
            model.apply(codelore),
            CompileQuery::new().force(*force).prose(!no_prose).review(!no_review),
        );
        if *dry_run {
            return Ok(render(json, &codelore.plan_compile(&query)?, show_plan));
        }
        let compile = codelore.compile(&query)?;
        for skipped in &compile.skipped {
            console
                .event(Event::Warning(&format!("skipped {}: {}", skipped.source, skipped.reason)));
        }
        Ok(Text {
            has_findings: !compile.skipped.is_empty(),
            ..render(json, &compile, show_compile)
        })
    }
}

fn show_compile(compile: &Compile) -> Text {
    let mut text = Text::default();
    let counts = [
        ("compiled", compile.compiled.len(), "source"),
        ("withdrew", compile.withdrawn.len(), "source"),
        ("repaired", compile.repaired, "line"),
        ("wrote prose for", compile.described, "page"),
    ];
    let done = counts
        .iter()
        .filter(|it| it.1 > 0)
        .map(|&(verb, count, noun)| format!("{verb} {}", counted(count, noun)));
    let done = done.chain(
        (!compile.skipped.is_empty()).then(|| format!("skipped {}", number(compile.skipped.len()))),
    );
    match done.collect::<Vec<_>>().join(", ").split_at_checked(1) {
        Some((first, rest)) => text.line(&format!("{}{rest}.", first.to_uppercase())),
        None if compile.deleted.is_empty() => text.line("Nothing is pending."),
        None => {}
    }
    let state = |state| match state {
        ArticleState::Created => "created",
        ArticleState::Deprecated => "deprecated",
        _ => "updated",
    };
    let rows = compile.articles.iter().map(|it| [state(it.state).to_owned(), it.path.clone()]);
    text.table("  ", [Column::Aside, Column::Left], rows);
    show::deletions(&mut text, "Deleted", &compile.deleted);
    note_gap(&mut text, compile.out_of_sight.as_deref());
    if !compile.declined.is_empty() {
        let lines = counted(compile.declined.len(), "proposed line");
        text.note(format!(
            "left out {lines} with no support in what they cite; `--json` and the log list them"
        ));
    }
    if !compile.stale.is_empty() {
        let places = listed(compile.stale.iter().map(|it| format!("{}:{}", it.file, it.line)));
        text.note(format!("check these edited lines, whose source is gone: {places}"));
    }
    if !compile.uncited.is_empty() {
        let sources = listed(names(&compile.uncited));
        text.note(format!(
            "no line cites {sources}; `codelore compile --force` reads every source again"
        ));
    }
    if !compile.skipped.is_empty() {
        text.note(
            "what was skipped stays pending: run `codelore compile` again, or use a stronger model",
        );
    }
    text
}

fn show_plan(plan: &CompilePlan) -> Text {
    let mut text = Text::default();
    if !plan.removed.is_empty() {
        text.line(&format!("Would withdraw the lines of {}.", listed(names(&plan.removed))));
    }
    show::deletions(&mut text, "Would delete", &plan.deleted);
    note_gap(&mut text, plan.out_of_sight.as_deref());
    if plan.pending.is_empty() && plan.calls == 0 {
        text.line(if text.body.is_empty() {
            "Nothing is pending."
        } else {
            "That needs no model."
        });
        return text;
    }
    if !plan.pending.is_empty() {
        text.line(&format!("Would compile {}.", listed(names(&plan.pending))));
    }
    let stages = plan
        .stages
        .iter()
        .filter(|it| it.calls > 0)
        .map(|it| (it.name.as_str(), it.calls, it.tokens));
    let rows = stages.chain([("total", plan.calls, plan.tokens)]);
    let rows = rows.map(|(name, calls, tokens)| [name.to_owned(), number(calls), number(tokens)]);
    let header = ["stage", "calls", "prompt tokens"].map(str::to_owned);
    text.table(
        "  ",
        [Column::Left, Column::Right, Column::Right],
        [header].into_iter().chain(rows),
    );
    text.note("the stages after the first depend on the model's replies, so those are estimates");
    text
}

fn note_gap(text: &mut Text, gap: Option<&str>) {
    if let Some(gap) = gap {
        text.note(format!("what rests on code that is out of sight is left alone: {gap}"));
    }
}

fn names(sources: &[SourceName]) -> impl ExactSizeIterator<Item = String> {
    sources.iter().map(|it| it.source.clone())
}

fn listed(items: impl ExactSizeIterator<Item = String>) -> String {
    let more = items.len().saturating_sub(MOST_LISTED);
    let shown = items.take(MOST_LISTED).collect::<Vec<_>>().join(", ");
    if more > 0 { format!("{shown} and {} more", number(more)) } else { shown }
}
