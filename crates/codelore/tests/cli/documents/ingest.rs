use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use expect_test::expect;

use super::{ingest, states};
use crate::{Project, SHOP};

#[test]
fn init_makes_a_wiki_once() {
    let project = Project::new("");
    project.check(
        &["status"],
        expect![[r#"
        There is no wiki here yet.
        --- stderr
        note: start one with `codelore build`, `codelore ingest` or `codelore init`
    "#]],
    );
    project.check(
        &["lint"],
        expect![[r#"
        --- stderr
        error: there is no wiki in ROOT
        hint: start one with `codelore build`, `codelore ingest` or `codelore init`
        --- status 2
    "#]],
    );
    assert!(!project.root().join(".lore").exists());
    project.check(
        &["init"],
        expect![[r#"
        Made an empty wiki in ROOT/.lore.

        Next
          Describe the code  codelore build
          Add documents      codelore ingest PATH|URL
    "#]],
    );
    let files = project.files_in(".lore");
    project.check(
        &["init"],
        expect![[r#"
        There is a wiki in ROOT/.lore already.
    "#]],
    );
    project.check(
        &["lint"],
        expect![[r#"
        No problems found.
    "#]],
    );
    assert_eq!(project.files_in(".lore"), files);
}

#[test]
fn a_folder_gives_its_documents_and_a_bad_one_stops_nothing() {
    let project = Project::new(
        "
//- .gitignore
drafts/
//- docs/.loreignore
old.md
//- docs/old.md
Old.
//- docs/drafts/plan.md
# Plan
//- docs/intake.md
# Intake
//- docs/web/limits.html
<h1>Limits</h1><p>30 kg.
//- docs/conf.py
x = 1
//- docs/empty.txt
//- docs/scan.pdf
%PDF-1.4
//- docs/slides.pptx
PK
//- elsewhere.md
Not named.",
    );
    project.check(&["ingest", "docs", "docs/intake.md", "missing.md"], expect![[r#"
          added  941c3f136210  docs/intake.md        Intake
          added  16bc2d549fe1  docs/web/limits.html  Limits
        2 added, 4 skipped.
        --- stderr
        warning: skipped missing.md: there is no such file or folder (a URL starts with https://)
        warning: skipped docs/empty.txt: it holds no text; check that it was saved
        warning: skipped docs/scan.pdf: it is not a readable PDF (failed parsing cross reference table: invalid start value); save or export it again
        warning: skipped docs/slides.pptx: it is a presentation, which cannot be converted; export it as PDF
        note: passed over 2 other files, such as code or images; name a file to ingest it
        note: run `codelore compile` to bring the articles up to date
    "#]]);
    // What is named is taken, whatever the rules say of it.
    project.check(
        &["ingest", "docs/drafts", "docs/conf.py", "docs/intake.md"],
        expect![[r#"
          added      c3964bb3b70a  docs/drafts/plan.md  Plan
          added      9e26bf369911  docs/conf.py
          unchanged  941c3f136210  docs/intake.md       Intake
        2 added, 1 unchanged.
        --- stderr
        note: run `codelore compile` to bring the articles up to date
    "#]],
    );
    project.check(
        &["status"],
        expect![[r#"
            0 articles.
            4 sources: 4 pending.
              pending  941c3f136210  docs/intake.md        Intake
              pending  16bc2d549fe1  docs/web/limits.html  Limits
              pending  9e26bf369911  docs/conf.py
              pending  c3964bb3b70a  docs/drafts/plan.md   Plan
            --- stderr
            note: run `codelore compile` to bring the articles up to date
        "#]],
    );
}

#[test]
fn a_folder_gives_its_notebooks_without_their_checkpoints() {
    let notebook =
        |text| format!(r#"{{"cells": [{{"cell_type": "markdown", "source": "{text}"}}]}}"#);
    let project = Project::new("");
    project.write("rain.ipynb", notebook("New."));
    project.write(".ipynb_checkpoints/rain-checkpoint.ipynb", notebook("Old."));
    ingest(&project, &["."]);
    assert_eq!(states(&project), ["pending rain.ipynb"]);
}

#[test]
fn nothing_is_made_if_nothing_can_be_read() {
    let project = Project::new("//- old.doc\nx");
    project.check(
        &["ingest", "old.doc"],
        expect![[r#"
        --- stderr
        error: cannot ingest old.doc: it is a Word 97 file, which cannot be converted
        hint: save it as DOCX
        --- status 2
    "#]],
    );
    project.check(
        &["ingest", "old.doc", "."],
        expect![[r#"
        --- stderr
        error: cannot ingest old.doc: it is a Word 97 file, which cannot be converted
        hint: save it as DOCX
        --- status 2
    "#]],
    );
    assert!(!project.root().join(".lore").exists());
}

#[test]
fn markdown_is_stored_as_written_and_with_no_absolute_path() {
    let text = "---\ntitle: Größe\n---\n\n* See [[Parcel Intake]].\n";
    let project = Project::new(&format!("//- notes/größe.md\n{text}"));
    let folder = ingest(&project, &[project.root().join("notes/größe.md").to_str().unwrap()]);
    assert_eq!(project.read(&format!("{folder}/extracted.md")), text);
    let meta = project.read(&format!("{folder}/meta.json"));
    let undated: Vec<&str> = meta.lines().filter(|line| !line.contains("\"date\"")).collect();
    expect![[r#"
        {
          "sha256": "955abb5c3854141f955a71c4aa962e16dff63104b939a39ee70497e688217552",
          "format": "md",
          "title": "Größe",
          "tags": [],
          "textHash": "955abb5c3854141f955a71c4aa962e16dff63104b939a39ee70497e688217552",
          "wordsHash": "9445a176ff4f45139445a176ff4f4513",
          "sourcePath": "notes/größe.md"
        }"#]]
    .assert_eq(&undated.join("\n"));
    let files = project.files_in(".lore");
    ingest(&project, &["notes"]);
    assert_eq!(project.files_in(".lore"), files);
}

#[test]
fn a_path_starts_at_the_current_folder_or_at_the_given_root() {
    let project = Project::new("//- .lore/.gitignore\n//- a.md\nTop.\n//- sub/a.md\nBelow.");
    assert_eq!(project.run_in("sub", &["ingest", "a.md"]).status, 0);
    assert_eq!(states(&project), ["pending sub/a.md"]);
    assert_eq!(project.run_in("sub", &["-C", "..", "ingest", "a.md"]).status, 0);
    assert_eq!(states(&project), ["pending a.md", "pending sub/a.md"]);
}

#[test]
fn the_filters_of_a_build_hide_no_documents() {
    let project = Project::new(SHOP);
    project.json(&["build", "--include", "shop/", "--exclude", "*.md"]);
    ingest(&project, &[".", "--exclude", "README.md"]);
    assert_eq!(states(&project), ["pending docs/pricing.md"]);
    assert!(project.read(".lore/codelore.json").contains("shop/"));
}

#[cfg(unix)]
#[test]
fn links_in_a_folder_are_not_followed() {
    let project = Project::new("//- docs/a.md\nInside.\n//- ../private.md\nOutside.");
    std::os::unix::fs::symlink("../../private.md", project.root().join("docs/b.md")).unwrap();
    project.check(
        &["ingest", "docs"],
        expect![[r#"
          added  9f74bd909316  docs/a.md
        1 added, 1 skipped.
        --- stderr
        warning: skipped docs/b.md: it is a link that leaves the root
        note: run `codelore compile` to bring the articles up to date
    "#]],
    );
}

#[test]
fn a_page_is_fetched_again_only_when_asked_and_keeps_no_credentials() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let server = std::thread::spawn(move || {
        for (nonce, limit) in [(1, 30), (2, 30), (3, 25)] {
            let mut stream = listener.accept().unwrap().0;
            BufReader::new(&stream).lines().map(Result::unwrap).find(String::is_empty);
            let page = format!("<script>{nonce}</script><h1>Limits</h1><p>{limit} kg.");
            let head = format!(
                "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: {}",
                page.len()
            );
            write!(stream, "{head}\r\n\r\n{page}").unwrap();
        }
    });
    let project = Project::new("");
    let url = format!("http://ann:hunter2@{address}/limits?token=hunter2");
    for outcome in ["added", "unchanged", "replaced"] {
        let result = project.json(&["ingest", &url]);
        assert_eq!(result["sources"][0]["outcome"], outcome);
        assert_eq!(states(&project), [format!("pending http://{address}/limits")]);
        project.json(&["lint"]);
        project.json(&["index", "--repair"]);
    }
    server.join().unwrap();
    let stored: String = project.files_in(".lore").into_values().collect();
    assert!(
        stored.contains("# Limits\n\n25 kg.")
            && !stored.contains("30 kg")
            && !stored.contains("hunter2")
    );
    project.json(&["ingest", "--remove", &url]);
    assert!(states(&project).is_empty());
}

#[test]
fn search_finds_the_text_of_a_source_until_it_is_removed() {
    let project = Project::new("//- ../rules.html\n<p>Batteries <b>travel</b> by road.");
    let folder = ingest(&project, &["../rules.html"]);
    let hits = project.json(&["search", "battery"])["hits"].clone();
    assert_eq!(hits.as_array().unwrap().len(), 1);
    assert_eq!(hits[0]["path"], format!("{folder}/extracted.md"));
    project.json(&["ingest", "--remove", "rules.html"]);
    assert_eq!(project.json(&["search", "battery"])["hits"], serde_json::json!([]));
}

#[test]
fn the_wiki_is_no_source_of_itself() {
    let project = Project::new("//- .lore/wiki/index.md\n# Index");
    assert!(
        project.run(&["ingest", ".lore/wiki"]).stderr.contains("it is part of the wiki itself")
    );
}

#[test]
fn search_finds_ingested_markdown_once() {
    let project = Project::new("//- rules.md\nBatteries travel by road.");
    ingest(&project, &["rules.md"]);
    assert_eq!(project.json(&["search", "battery"])["hits"].as_array().unwrap().len(), 1);
}
