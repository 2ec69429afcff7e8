//! Forced runs of `compile` and `spec generate` that end early, and are run again.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, mpsc};

use super::*;
use crate::compile::copyist;
use crate::serve::Running;

/// A project with sources, prose and specs, and a model that bills as a real one does.
struct Billed {
    project: Project,
    server: Server,
    tokens: Arc<AtomicUsize>,
    /// It may answer a call in the model's place.
    script: Arc<Mutex<Script>>,
}

type Script = Box<dyn FnMut(&Call) -> Option<Response> + Send>;

const COMPILE: [&str; 2] = ["compile", "--force"];
const GENERATE: [&str; 3] = ["spec", "generate", "--force"];
const TOPICS: [&str; 4] = ["Intake", "Returns", "Customs", "Storage"];

impl Billed {
    fn new() -> Billed {
        let (tokens, calls) = (Arc::new(AtomicUsize::new(0)), AtomicUsize::new(0));
        let script = Arc::new(Mutex::<Script>::new(Box::new(|_| None)));
        let (billed, scripted) = (Arc::clone(&tokens), Arc::clone(&script));
        let server = Server::new(move |call| {
            let usual = || changing(call, calls.fetch_add(1, SeqCst));
            let response = scripted.lock().unwrap()(call).unwrap_or_else(usual);
            let (response, tokens) = response.billed(call, 1.4);
            billed.fetch_add(tokens, SeqCst);
            response
        });
        let project = depot(&server);
        project.json(&["build"]);
        for topic in TOPICS {
            let path = format!("../{topic}.md");
            let facts = "north south east west upper lower inner outer".split(' ');
            let facts: String =
                facts.map(|side| format!("{topic} uses the {side} gate.\n")).collect();
            project.write(&path, format!("# {topic}\n\n{facts}"));
            project.json(&["ingest", &path]);
        }
        project.json(&["compile"]);
        generate(&project);
        Billed { project, server, tokens, script }
    }

    /// The work of the calls since the `first`, sorted.
    fn work(&self, first: usize) -> Vec<String> {
        let mut work: Vec<String> = self.server.calls()[first..].iter().flat_map(work_of).collect();
        work.sort();
        work
    }

    /// The work of a run that nothing stops.
    fn whole(&self, command: &[&str]) -> Vec<String> {
        let first = self.server.calls().len();
        self.project.json(command);
        self.work(first)
    }

    fn planned_calls(&self, command: &[&str]) -> usize {
        let plan = self.project.json(&[command, &["--dry-run"]].concat());
        let stages = plan["stages"].as_array().unwrap().iter();
        stages.map(|stage| stage["calls"].as_u64().unwrap() as usize).sum()
    }

    /// Runs `command` as its hints say until it is done, and `between` after each stop. Gives how
    /// many replies the limit cut off.
    fn repeat(&self, command: &[&str], mut between: impl FnMut(usize)) -> usize {
        let (mut limit, mut cut_off) = (50, 0);
        for stop in 0..40 {
            self.tokens.store(0, SeqCst);
            let run = self.project.run(&[command, &["--max-spend", &limit.to_string()]].concat());
            let billed = self.tokens.load(SeqCst);
            assert!(billed <= limit, "{billed} of {limit}");
            if run.status == 0 {
                assert!(stop > 2, "the limit hardly stopped it");
                return cut_off;
            }
            cut_off += usize::from(run.stderr.contains("a reply reached the spending limit"));
            if run.stderr.contains("hint: raise --max-spend") {
                let need = run.stderr.split("may take ").nth(1).unwrap().split(' ').next();
                limit = need.unwrap().parse().unwrap();
            } else {
                assert!(
                    billed > 0 && run.stderr.contains("run the same command again"),
                    "{}",
                    run.stderr
                );
            }
            between(stop);
        }
        panic!("it never finished");
    }
}

/// A model that never says the same twice, so that what lands changes the later prompts.
fn changing(call: &Call, number: usize) -> Response {
    let word: String = number.to_string().bytes().map(|digit| (digit + 49) as char).collect();
    let source = TOPICS.iter().find(|topic| call.user().contains(&format!("{topic} uses the")));
    match (call.step(), source) {
        ("review", _) => crate::prose::approval(call),
        ("prose", _) => {
            let name =
                if call.user().starts_with("The page: \"pricing") { "add_tax" } else { "accept" };
            let text = format!("`{name}` does its work in the {word} way.");
            Response::json(
                json!({"lines": [{"section": "purpose", "text": text, "cites": [name]}]}),
            )
        }
        ("edit", Some(topic)) => {
            let line =
                call.user().lines().find(|line| line.starts_with('¶') && line.contains("gate"));
            let line = line.unwrap().split(' ').next();
            let content =
                format!("{topic} uses the north gate{}.", ", the north gate".repeat(number % 3));
            Response::json(
                json!({"operations": [{"op": "replace", "line": line, "content": content}]}),
            )
        }
        ("concepts" | "match" | "create", _) => copyist(call),
        (stage, _) => {
            let mut requirements = truths(stage);
            let statement = requirements[0]["statement"]
                .as_str()
                .unwrap()
                .replace('.', &format!(" in the {word} way."));
            requirements[0]["statement"] = statement.into();
            reply(call, requirements)
        }
    }
}

/// Names each piece of work in a call, whatever else its prompt holds.
fn work_of(call: &Call) -> Vec<String> {
    let subjects: Vec<&str> = match call.step() {
        "prose" => call.user().lines().take(1).collect(),
        "concepts" | "match" | "edit" | "create" => {
            let tags = call.user().lines().filter(|line| line.starts_with("<source "));
            tags.filter_map(|tag| TOPICS.into_iter().find(|topic| tag.contains(topic))).collect()
        }
        _ => vec![""],
    };
    assert!(!subjects.is_empty(), "{}", call.user());
    subjects.into_iter().map(|subject| format!("{} {subject}", call.step())).collect()
}

#[test]
fn repeated_under_a_limit_a_forced_run_finishes_and_pays_for_each_piece_once() {
    let mut billed = Billed::new();
    for (command, concurrency) in [(&COMPILE[..], 1), (&COMPILE, 4), (&GENERATE, 4)] {
        billed.project.set_variables([("CODELORE_CONCURRENCY", concurrency)]);
        let (whole, first) = (billed.whole(command), billed.server.calls().len());
        billed.repeat(command, |_| {});
        assert_eq!(billed.work(first), whole);
        // Once it has finished, the next one starts over.
        assert_eq!(billed.whole(command), whole);
    }
}

#[test]
fn a_dry_run_counts_what_a_forced_run_has_left() {
    let billed = Billed::new();
    // How many calls the review of new requirements takes is not known ahead.
    for command in [&COMPILE[..], &["spec", "generate", "--force", "--no-review"]] {
        let plan = || (billed.planned_calls(command), billed.server.calls().len());
        let mut plans = vec![plan()];
        billed.repeat(command, |_| plans.push(plan()));
        let last = billed.server.calls().len();
        plans.iter().for_each(|&(planned, made)| assert_eq!(planned, last - made, "{plans:?}"));
    }
}

#[test]
fn nothing_is_written_twice_though_its_code_changes_between_the_runs() {
    for command in [&COMPILE[..], &GENERATE] {
        let billed = Billed::new();
        let (whole, first) = (billed.whole(command), billed.server.calls().len());
        billed.repeat(command, |stop| {
            for path in ["depot/pricing/tax.py", "depot/orders/intake.py"] {
                billed
                    .project
                    .write(path, billed.project.read(path) + &format!("\nSTEP_{stop} = 1\n"));
            }
        });
        assert_eq!(billed.work(first), whole);
    }
}

#[test]
fn a_forced_run_goes_on_after_a_failure_and_after_it_was_killed() {
    let billed = Billed::new();
    for (command, failing, killed) in
        [(&COMPILE[..], "edit", "prose"), (&GENERATE, "services", "architecture")]
    {
        let (mut whole, first) = (billed.whole(command), billed.server.calls().len());
        let (sender, arrived) = mpsc::channel();
        let (release, released) = mpsc::channel();
        let mut steps = vec![killed, failing];
        *billed.script.lock().unwrap() = Box::new(move |call| {
            steps.pop_if(|step| *step == call.step())?;
            sender.send(work_of(call)).unwrap();
            if call.step() == killed {
                released.recv().unwrap()
            }
            Some(Response::error(401, "the key has expired"))
        });
        assert_eq!(billed.project.run(command).status, 2);
        let running = Running::start(&billed.project, command);
        whole.extend(arrived.iter().take(2).flatten());
        drop(running);
        release.send(()).unwrap();
        let run = billed.project.run(command);
        assert!(run.status == 0 && run.stderr.contains("did not finish"), "{}", run.stderr);
        whole.sort();
        assert_eq!(billed.work(first), whole);
    }
}

#[test]
fn a_source_of_many_parts_is_merged_across_runs_without_force() {
    let [whole, stopped] = [false, true].map(|is_limited| {
        let mut billed = Billed::new();
        billed
            .project
            .set_variables([("CODELORE_CONTEXT_WINDOW", 6000), ("CODELORE_CONCURRENCY", 4)]);
        for (topic, lines) in TOPICS.into_iter().zip([200, 3, 120, 3]) {
            let path = format!("../more-{topic}.md");
            let facts = (0..lines)
                .map(|number| format!("{topic} uses the north gate on day {number}.\n\n"));
            billed.project.write(&path, format!("# {topic} days\n\n{}", facts.collect::<String>()));
            billed.project.json(&["ingest", &path]);
        }
        let first = billed.server.calls().len();
        let cut_off = match is_limited {
            true => billed.repeat(&["compile"], |_| {}),
            false => {
                billed.project.json(&["compile"]);
                0
            }
        };
        (billed.work(first), cut_off)
    });
    // Which call meets the limit depends on their order, and only that one is made again.
    assert_eq!(stopped.0.len(), whole.0.len() + stopped.1);
    assert_eq!(BTreeSet::from_iter(stopped.0), BTreeSet::from_iter(whole.0));
}
