//! `query` and `explain`, with a scripted model and with none.

mod config;

use codelore_llm::testing::{Response, Server};
use expect_test::expect;
use serde_json::json;

use crate::{Project, Run, SHOP};

const QUESTION: &str = "What is the weight limit?";

fn with_model(responses: impl IntoIterator<Item = Response>) -> (Project, Server) {
    let (mut project, server) = (Project::lore_wiki(), Server::scripted(responses));
    project.set_variables(server.environment());
    (project, server)
}

/// Stderr, with the run's id as `ID`.
fn notes(run: &Run) -> String {
    run.stderr.replace(run.stderr.split(' ').skip_while(|it| *it != "run").nth(1).unwrap(), "ID")
}

#[test]
fn with_no_model_a_lore_wiki_gives_its_passages_and_stays_as_it_is() {
    let project = Project::lore_wiki();
    let before = project.files_in(".lore/wiki");
    project.check(&["query", QUESTION], expect![[r#"
        notes/meeting.txt:3-4
          We decided to lower the weight limit to 25 kg. Heavier parcels go to the freight desk.
          Tracking codes stay as they are.

        .lore/wiki/articles/parcel-intake.md:10-14  Parcel Intake
          Every parcel is weighed at the counter.
          Parcels above 25 kg are refused.
          Heavier parcels go to the freight desk.

          An accepted parcel gets a ten-character tracking code, which [[Label Printing]] uses.

        See also
          .lore/wiki/articles/label-printing.md
          .lore/wiki/articles/route-planning.md
        --- stderr
        note: no model is set, so this is a search for the best passages; for a written answer, set OPENROUTER_API_KEY and run `codelore config set model NAME`, or use a local one with `--provider ollama --model NAME`; `codelore config --help` shows the other providers
    "#]]);
    expect![[r#"
        .lore/wiki/articles/parcel-intake.md:10-19  Parcel Intake
          Every parcel is weighed at the counter.
          Parcels above 25 kg are refused.
          Heavier parcels go to the freight desk.

          An accepted parcel gets a ten-character tracking code, which [[Label Printing]] uses.

          ## Special goods

          - Glass needs a fragile sticker.
          - Batteries travel by road only.

        notes/intake.md:1-3
          # Parcel intake notes

          Every parcel is weighed at the counter. Parcels above 30 kg are refused.

        .lore/wiki/articles/route-planning.md:10-11  Route Planning
          Routes are planned each night at 02:00 for the parcels from [[Parcel Intake]].
          A van takes at most 120 stops.

        .lore/wiki/articles/label-printing.md:10  Label Printing
          A label carries the tracking code from [[Parcel Intake]] and the route number from [[Route Planning]].

        notes/routing.md:5
          The label printer uses the tracking code and the route number. See [[Parcel Intake]].
    "#]].assert_eq(&project.run(&["explain", "parcel-intake"]).stdout);
    assert_eq!(project.files_in(".lore/wiki"), before);
}

#[test]
fn with_no_model_a_built_wiki_gives_pages_and_code() {
    let project = Project::new(SHOP);
    assert_eq!(project.json(&["query", "how is tax added"])["sources"][0], "shop/pricing/tax.py");
    assert!(!project.root().join(".lore").exists());
    project.run(&["build"]);
    expect![[r#"
        .lore/wiki/articles/public-api.md:19-20  Public API › In [[pricing]]
          | `class Rate` in `shop/pricing/tax.py` | A share of the price. |
          | `def add_tax(price: int, rate: Rate) -> int` in `shop/pricing/tax.py` | Adds the tax to a net price. |

        shop/pricing/tax.py:8-10  add_tax
          def add_tax(price: int, rate: Rate) -> int:
              """Adds the tax to a net price."""
              return round_price(price)

        .lore/wiki/articles/pricing.md:36  pricing › Key functions
          - `def add_tax(price: int, rate: Rate) -> int` in `shop/pricing/tax.py`: Adds the tax to a net price.

        .lore/wiki/articles/pricing.md:13  pricing › Key files
          - `shop/pricing/tax.py`: Defines `Rate` and `add_tax`.

        .lore/wiki/articles/overview.md:44  Overview of shop › Domains
          - **[[pricing]]**: Prices and taxes. Offers `Rate` and `add_tax`.

        shop/pricing/__init__.py:1
          """Prices and taxes."""
    "#]].assert_eq(&project.run(&["query", "How", "is", "tax", "added?"]).stdout);
    let broad = project.json(&["query", "What does this project do?"]);
    assert!(broad["answer"].as_str().unwrap().contains("> Sells parcels."), "{broad}");
    assert_eq!((&broad["model"], &broad["filed"]), (&json!(null), &json!(null)));
    let nothing = project.run(&["explain", "zeppelin"]);
    assert!(
        nothing.stdout.is_empty() && nothing.stderr.contains("nothing in the wiki or the code")
    );
    assert_eq!((nothing.status, project.run(&["query", " "]).status), (0, 2));
}

#[test]
fn an_answer_streams_is_checked_and_is_filed() {
    let reply = "It is 25 kg [[parcel-intake]].\u{1b}[2J See [[Tariffs]].\r\n";
    let keep = |line| json!({"line": line, "op": "keep"});
    let review = Response::json(json!({"operations": [keep("¶1")]}));
    let (project, server) = with_model([Response::text(reply), review]);
    let run = project.run(&["query", QUESTION]);
    expect![[r#"
        It is 25 kg [[parcel-intake]].\u{1b}[2J See Tariffs (unverified).

        Sources
          .lore/wiki/articles/parcel-intake.md
        ---
        note: run ID uses scripted (openai); log: .lore/logs/ID.jsonl
        note: run ID finished: 2 calls, 200 tokens in, 20 out, cost unknown; log: .lore/logs/ID.jsonl
        warning: the answer cites what the model was not shown: Tariffs
        note: filed as .lore/wiki/derived/qa/what-is-the-weight-limit-2.md
    "#]]
    .assert_eq(&format!("{}---\n{}", run.stdout, notes(&run)));
    let prompt = server.calls()[0].user().to_owned();
    assert!(prompt.starts_with("<index>") && !prompt.contains("sources:"), "{prompt}");
    assert!(
        prompt.contains("Parcels above 25 kg are refused.")
            && prompt.contains("name=\"label-printing\"")
    );
    assert_eq!(server.calls()[0].body["temperature"], 0.3);

    let again = project.json(&["query", QUESTION]);
    assert_eq!((&again["calls"], &again["cached_calls"]), (&json!(0), &json!(2)));
    assert_eq!(again["filed"], ".lore/wiki/derived/qa/what-is-the-weight-limit-2.md");
    assert_eq!(
        again["citations"],
        json!([{"path": ".lore/wiki/articles/parcel-intake.md", "line": null}])
    );
    let log = project.read(again["logPath"].as_str().unwrap());
    assert!(log.contains("\"run_start\"") && log.contains("\"run_end\""));
    assert_eq!(project.files_in(".lore/wiki/derived/qa").len(), 2);
}

#[test]
fn flags_and_variables_steer_filing_normalizing_and_logs() {
    let (mut project, server) = with_model(vec![Response::text("25 kg [[parcel-intake]]"); 3]);
    let asked = |project: &Project, flags: &[&str]| {
        let answer =
            project.json(&[&["query", "waht  is `teh` limit??", "--no-file-back"], flags].concat());
        assert!(answer["filed"].is_null());
        answer["question"].as_str().unwrap().to_owned()
    };
    let (typed, tidy) = ("waht  is `teh` limit??", "what is `teh` limit?");
    assert_eq!([asked(&project, &[]), asked(&project, &["--normalize-question"])], [typed, tidy]);
    project.set_variables([("LORE_QUERY_NORMALIZE", "true"), ("LORE_LOG_MAX_FILES", "2")]);
    assert_eq!(
        [asked(&project, &[]), asked(&project, &["--no-normalize-question"])],
        [tidy, typed]
    );
    asked(&project, &["--model", "another"]);
    assert_eq!(server.calls()[2].body["model"], "another");
    assert_eq!(
        project.files_in(".lore/logs").keys().filter(|it| it.ends_with(".jsonl")).count(),
        2
    );
    assert_eq!(project.files_in(".lore/wiki/derived/qa").len(), 1);
}

#[test]
fn explain_starts_from_the_named_article_and_files_nothing() {
    let (project, server) = with_model([Response::text("Each night [[route-planning]].")]);
    let answer = project.json(&["explain", "Route", "Planning"]);
    assert_eq!(answer["sources"][0], ".lore/wiki/articles/route-planning.md");
    assert!(
        server.calls()[0].user().contains("name=\"parcel-intake\"") && answer["filed"].is_null()
    );
    assert_eq!(project.json(&["explain", "zeppelin"])["answer"], "");
    assert_eq!(server.calls().len(), 1);
}

#[test]
fn a_failed_run_says_why_and_files_nothing() {
    let (project, server) =
        with_model([Response::error(401, "Bad key."), Response::cut_off("It is")]);
    let outcome = |flags: &[&str]| {
        let run = project.run(&[&["query", QUESTION], flags].concat());
        assert_eq!(run.status, 2);
        run.stdout + run.stderr.lines().find(|line| line.starts_with("error")).unwrap()
    };
    assert_eq!(outcome(&[]), "error: openai answered 401: Bad key.");
    assert_eq!(outcome(&[]), "It is\nerror: the reply was cut off at the limit on its length");
    assert!(outcome(&["--max-spend", "50"]).ends_with("0 of the 50 allowed are spent"));
    assert_eq!((server.calls().len(), project.files_in(".lore/wiki/derived/qa").len()), (2, 1));
}

#[test]
fn what_is_not_compiled_yet_is_found_and_what_is_withdrawn_is_marked() {
    let project = Project::lore_wiki();
    project.write("../memo.md", "# Memo\n\nThe forklift is charged on Fridays.\n");
    project.run(&["ingest", "../memo.md"]);
    let found = project.json(&["query", "When is the forklift charged?"]);
    assert_eq!(found["passages"][0]["text"], "The forklift is charged on Fridays.");
    project.run(&["ingest", "--remove", "ccc07049c312"]);
    let marked = "120 stops. (may be outdated: its source has changed or was removed)";
    assert!(project.run(&["explain", "route-planning"]).stdout.contains(marked));
}

#[test]
fn an_answer_whose_second_look_fails_is_shown_and_not_filed() {
    let (project, _server) = with_model([Response::text("It is 25 kg [[parcel-intake]].")]);
    let run = project.run(&["query", QUESTION]);
    assert!(
        run.status == 0 && run.stdout.contains("25 kg") && run.stderr.contains("was not filed")
    );
    assert_eq!(project.files_in(".lore/wiki/derived/qa").len(), 1);
}
