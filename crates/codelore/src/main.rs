//! The command line: arguments in, text out.

mod arguments;
mod commands;
mod console;
mod layout;
mod show;

use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use codelore_api::{
    CallersQuery, Codelore, CoverQuery, DepsQuery, Event, FindQuery, Grouping, ImpactQuery,
    PackQuery, RankQuery, SearchQuery,
};
use serde::Serialize;

use crate::arguments::{Arguments, CiFormat, Command, GraphFormat, ImpactArguments, ReviewFormat};
use crate::console::Console;
use crate::layout::Text;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Parsing gets a stack of its own when a file might need more than is left. With this much, most
/// files do not.
const THREAD_STACK: usize = 256 << 20;

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    // Clap sees no conflict with a global flag.
    if arguments.json
        && matches!(
            arguments.command,
            Command::Graph { format: Some(_) }
                | Command::Drift { format: Some(_), .. }
                | Command::Check { format: Some(_), .. }
                | Command::Impact(ImpactArguments { format: Some(_), .. })
        )
    {
        Arguments::command()
            .error(ErrorKind::ArgumentConflict, "give either --json or --format")
            .exit();
    }
    // Without it, the default pool serves.
    let _ = rayon::ThreadPoolBuilder::new().stack_size(THREAD_STACK).build_global();
    let console = Arc::new(Console::new());
    if !matches!(arguments.command, Command::Serve(_)) {
        say_goodbye_on_interrupt(Arc::clone(&console));
    }
    let result = run(&arguments, &console);
    console.end_progress();
    match result.map(|text| (write_out(&text.body), text)) {
        Ok((Err(error), _)) if error.kind() != io::ErrorKind::BrokenPipe => {
            console
                .error(&format!("cannot write the result: {error}"), "check where the output goes");
            ExitCode::from(2)
        }
        Ok((_, text)) => {
            text.notes.iter().for_each(|note| console.note(note));
            ExitCode::from(u8::from(text.has_findings))
        }
        Err(error) => {
            console.error(&error.to_string(), error.hint());
            ExitCode::from(2)
        }
    }
}

/// Every write is a transaction, so there is nothing to clean up, only something to say.
fn say_goodbye_on_interrupt(console: Arc<Console>) {
    // Without a handler, the process ends as safely, and in silence.
    let _ = ctrlc::try_set_handler(move || {
        console.end_progress();
        console.error("interrupted", "nothing is half-written; run the command again to go on");
        std::process::exit(130);
    });
}

fn write_out(body: &str) -> io::Result<()> {
    let mut out = anstream::stdout().lock();
    out.write_all(body.as_bytes()).and_then(|()| out.flush())
}

fn run(arguments: &Arguments, console: &Arc<Console>) -> Result<Text, codelore_api::Error> {
    let codelore = open(arguments, Arc::clone(console))?;
    let file = |typed: &str| from_current_folder(arguments, typed);
    let json = arguments.json;
    Ok(match &arguments.command {
        &Command::Build { regroup, prune } => {
            let build = codelore
                .build_with(&codelore_api::BuildQuery::new().regroup(regroup).prune(prune))?;
            render(json, &build, |build| {
                show::build(build, codelore.root(), arguments.root.as_deref())
            })
        }
        &Command::Analyze { unresolved, all } => render(json, &codelore.analyze()?, |analysis| {
            if unresolved { show::unresolved(analysis) } else { show::analysis(analysis, all) }
        }),
        Command::Graph { format } => render(json, &codelore.graph()?, |graph| match format {
            None => show::graph(graph),
            Some(GraphFormat::Dot) => Text::verbatim(graph.to_dot()),
            Some(GraphFormat::Mermaid) => Text::verbatim(graph.to_mermaid()),
            Some(GraphFormat::Graphml) => Text::verbatim(graph.to_graphml()),
        }),
        &Command::Rank { by, top, exact } => render(
            json,
            &codelore.rank(&RankQuery::new(by.into()).top(top).exact(exact))?,
            show::ranking,
        ),
        &Command::Domains { no_affinity, files } => {
            let grouping = if no_affinity { Grouping::EdgesOnly } else { Grouping::Architecture };
            render(json, &codelore.domains(grouping)?, |domains| show::domains(domains, files))
        }
        Command::Application(command) => command.run(&codelore, json)?,
        Command::Documents(command) => command.run(codelore, json, console)?,
        Command::Compile(command) => command.run(codelore, json, console)?,
        Command::Answers(command) => command.run(codelore, json, console)?,
        Command::Spec(command) => command.run(codelore, json, console)?,
        Command::Serve(command) => command.run(codelore, json, console)?,
        &Command::Completions { shell } => completions(shell, json),
        Command::Drift { accept: Some(places), .. } => {
            render(json, &codelore.accept(places)?, show::accepted)
        }
        Command::Drift { format, .. } => {
            let drift = codelore.drift()?;
            let text = render(json, &drift, |drift| match format {
                None => show::drift(drift),
                Some(CiFormat::Github) => {
                    show::drift_annotations(drift, codelore.path_in_checkout())
                }
            });
            Text { has_findings: drift.has_stale_lines(), ..text }
        }
        &Command::Check { format, accept } => {
            let check =
                if accept { codelore.accept_violations() } else { codelore.check_project() }?;
            let text = render(json, &check, |check| match format {
                None => show::check(check),
                Some(CiFormat::Github) => {
                    show::check_annotations(check, codelore.path_in_checkout())
                }
            });
            Text { has_findings: !check.violations.is_empty(), ..text }
        }
        Command::Outline { file: typed } => {
            render(json, &codelore.outline(&file(typed))?, show::outline)
        }
        Command::Callers { entity, kind, top } => {
            let query =
                CallersQuery::new(file(entity)).kind(kind.clone()).top(list_limit(*top, json));
            render(json, &codelore.callers(&query)?, show::callers)
        }
        Command::Cycles => render(json, &codelore.cycles()?, show::cycles),
        &Command::Metrics { exact } => render(json, &codelore.metrics(exact)?, show::metrics),
        Command::Deps { file: typed, reverse, depth } => {
            let query = DepsQuery::new(file(typed)).reverse(*reverse).depth(*depth);
            render(json, &codelore.deps(&query)?, |deps| show::deps(deps, *reverse))
        }
        Command::Path { from, to } => {
            render(json, &codelore.path(&file(from), &file(to))?, |path| show::path(path, from, to))
        }
        Command::Find { name, kind, top } => {
            let found = codelore.find(&FindQuery::new(name).kind(kind.clone()).top(*top))?;
            render(json, &found, |found| show::found(found, name))
        }
        Command::Cover(cover) => {
            let mut query = CoverQuery::new(file(&cover.entity))
                .kind(cover.kind.clone())
                .depth(cover.depth)
                .dependents(cover.dependents)
                .min_importance(cover.min_importance)
                .max_files(list_limit(cover.max_files, json || cover.budget.is_some()));
            if let Some(budget) = cover.budget {
                query = query.code(budget, cover.format.into());
            }
            render(json, &codelore.cover(&query)?, show::cover)
        }
        Command::Impact(ImpactArguments { format: Some(format), diff, .. }) => {
            let review = codelore.review(diff.clone().flatten().as_deref())?;
            render(matches!(format, ReviewFormat::Json), &review, |review| match format {
                ReviewFormat::Github => {
                    show::review_annotations(review, codelore.path_in_checkout())
                }
                _ => Text::verbatim(console::printable_lines(&review.to_markdown())),
            })
        }
        Command::Impact(impact) => {
            let query = match &impact.entity {
                Some(entity) => ImpactQuery::entity(file(entity)).kind(impact.kind.clone()),
                None => ImpactQuery::diff(impact.diff.clone().flatten()),
            };
            let query = query.depth(impact.depth).max_files(list_limit(impact.max_files, json));
            render(json, &codelore.impact(&query)?, show::impact)
        }
        Command::Search { text, top } => {
            let text = text.join(" ");
            let hits = codelore.search(&SearchQuery::new(&text).top(*top))?;
            render(json, &hits, |hits| show::hits(hits, &text))
        }
        Command::Pack { entities, task, diff, budget, format } => {
            let query = PackQuery::new().budget(*budget).format((*format).into());
            let query = entities.iter().map(|it| file(it)).fold(query, PackQuery::entity);
            let query = task.iter().map(|it| or_stdin(it, console)).fold(query, PackQuery::task);
            let query = diff.iter().cloned().fold(query, PackQuery::diff);
            render(json, &codelore.pack(&query)?, show::pack)
        }
    })
}

fn completions(shell: clap_complete::Shell, json: bool) -> Text {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "codelore", &mut script);
    let script = String::from_utf8_lossy(&script).into_owned();
    render(json, &serde_json::json!({"script": script}), |_| Text::verbatim(script.clone()))
}

/// A person gets a screenful, and a program that runs the listed tests must get them all.
fn list_limit(given: Option<usize>, is_for_program: bool) -> usize {
    given.unwrap_or(if is_for_program { 0 } else { 30 })
}

/// The text itself or, for `-`, what stdin holds.
fn or_stdin(text: &str, console: &Console) -> String {
    if text != "-" {
        return text.to_owned();
    }
    let mut bytes = Vec::new();
    if io::stdin().is_terminal() {
        console.end_progress();
        console.note("type the task, and end it with Ctrl-D");
    }
    if let Err(error) = io::stdin().read_to_end(&mut bytes) {
        console.event(Event::Warning(&format!("cannot read stdin: {error}")));
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

fn open(arguments: &Arguments, console: Arc<Console>) -> Result<Codelore, codelore_api::Error> {
    let mut codelore = match &arguments.root {
        Some(root) => Codelore::open(root)?,
        None => Codelore::discover(".")?,
    };
    let given =
        |patterns: &[String]| patterns.iter().filter(|it| !it.is_empty()).cloned().collect();
    if !arguments.include.is_empty() {
        codelore = codelore.include(given(&arguments.include));
    }
    if !arguments.exclude.is_empty() {
        codelore = codelore.exclude(given(&arguments.exclude));
    }
    Ok(codelore.observe(move |event| console.event(event)))
}

/// Without `-C`, a path that the shell completed in a subfolder means the file there.
fn from_current_folder(arguments: &Arguments, typed: &str) -> String {
    let path = typed.split([':', '#']).next().unwrap_or(typed);
    let is_here =
        arguments.root.is_none() && [typed, path].iter().any(|it| Path::new(it).is_file());
    let absolute = std::path::absolute(typed).ok().filter(|_| is_here);
    absolute.and_then(|path| path.to_str().map(str::to_owned)).unwrap_or_else(|| typed.to_owned())
}

fn render<T: Serialize>(json: bool, result: &T, for_people: impl FnOnce(&T) -> Text) -> Text {
    match json {
        true => Text::verbatim(serde_json::to_string(result).unwrap_or_default() + "\n"),
        false => for_people(result),
    }
}
