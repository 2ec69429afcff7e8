//! The ways in which Lore loses data, none of which may happen here.

use super::*;

#[test]
fn a_bad_reply_is_retried_once_with_the_reason_and_then_only_its_source_is_skipped() {
    let replies = [
        (Response::cut_off("{\"operations\": []}"), "more briefly"),
        (Response::text("Sure! Here you go."), "no JSON"),
        (Response::json(json!([{"action": "create", "filename": "a.md"}])), "missing field `op`"),
        (Response::json(json!({"operations": []})), "no line states"),
    ];
    for (reply, reason) in replies {
        let depot = Depot::new("");
        depot.ingest("intake.md", INTAKE);
        depot.ingest("meeting.md", MEETING);
        depot.script(move |call| {
            (call.step() == "create" && call.user().contains("30 kg")).then(|| reply.clone())
        });
        assert!(matches!(&depot.skipped()[..], [only] if only.starts_with("intake.md: ")));
        let alone: Vec<Call> =
            depot.calls("create").into_iter().filter(|it| !it.user().contains("25 kg")).collect();
        assert!(alone.len() == 2 && alone[1].user().contains(reason), "{alone:?}");
        assert!(depot.files_in(ARTICLES).keys().eq(["meeting.md"]));

        depot.script(|_| None);
        assert_eq!(depot.compile()["compiled"][0]["source"], "intake.md");
    }
}

#[test]
fn a_source_that_the_server_fails_on_does_not_end_the_run() {
    let depot = Depot::new("");
    depot.ingest("intake.md", INTAKE);
    depot.ingest("meeting.md", MEETING);
    depot.script(|call| call.user().contains("30 kg").then(|| Response::error(400, "cannot")));
    assert_eq!(depot.skipped().len(), 1);
    assert!(depot.article("meeting").contains("25 kg"));
}

#[test]
fn a_source_that_lore_marked_compiled_in_vain_is_reported() {
    let depot = Depot::from_lore();
    for slug in ["route-planning", "label-printing"] {
        std::fs::remove_file(depot.root().join(format!("{ARTICLES}/{slug}.md"))).unwrap();
    }
    assert!(depot.compile()["uncited"][0]["id"].as_str().unwrap().starts_with("ccc07049c312"));
    assert!(depot.run(&["compile"]).stderr.contains("no line cites"));
}

fn long_source() -> String {
    (0..300).map(|bay| format!("Bay {bay} holds the parcels of route {}.\n", bay + 1000)).collect()
}

/// Writes each part's lines, into a new article or below the first line that is shown.
fn copy_part(call: &Call) -> Option<Response> {
    let text = call.user().rsplit_once("\">\n")?.1.split_once("\n</source>")?.0;
    let operation = json!({"op": "insert-after", "line": "¶1", "content": text});
    (call.step() == "edit").then(|| Response::json(json!({"operations": [operation]})))
}

#[test]
fn a_long_source_is_read_to_its_end_within_the_window() {
    let depot = Depot::new("");
    depot.ingest("bays.md", &format!("# Bays\n\n{}", long_source()));
    depot.script(copy_part);
    depot.json(&["compile", "--context-window", "4096"]);
    let article = depot.article("bays");
    assert!(long_source().lines().all(|line| article.matches(line).count() == 1));
    assert!(depot.calls("edit").len() > 3);
    for call in depot.server.calls() {
        assert!(codelore_llm::count_tokens(&[call.system(), call.user()].concat()) < 3072);
    }
}

#[test]
fn a_part_whose_reply_is_cut_off_is_halved() {
    let depot = Depot::new("");
    depot.ingest("bays.md", &format!("# Bays\n\n{}", long_source()));
    depot.script(|call| {
        let material = call.user().rsplit("<source ").next()?;
        if material.matches("Bay ").count() > 200 {
            Some(Response::cut_off("{"))
        } else {
            copy_part(call)
        }
    });
    depot.compile();
    assert_eq!(depot.article("bays").matches("holds the parcels").count(), 300);
}

#[test]
fn a_source_lands_whole_or_not_at_all() {
    let depot = with_intake();
    depot.ingest("bays.md", &format!("# Bays\n\n{}", long_source()));
    let before = (depot.files_in(".lore/wiki"), depot.read(".lore/manifest.json"));
    depot.script(|call| match call.step() {
        "edit" if call.user().contains("Bay 299") => Some(Response::text("no")),
        _ => copy_part(call),
    });
    assert_eq!(depot.run(&["compile", "--context-window", "8192"]).status, 1);
    assert!(depot.calls("edit").len() > 2);
    assert_eq!((depot.files_in(".lore/wiki"), depot.read(".lore/manifest.json")), before);
}

#[test]
fn a_damaged_manifest_is_never_taken_for_empty() {
    let depot = with_intake();
    depot.write(".lore/manifest.json", "{\"cut");
    let run = depot.run(&["compile"]);
    assert!(run.status == 2 && run.stderr.contains("manifest.json"), "{}", run.stderr);
    assert_eq!(
        (depot.read(".lore/manifest.json").as_str(), depot.server.calls().len()),
        ("{\"cut", 2)
    );
}

#[test]
fn a_new_article_overwrites_nothing_and_stays_in_its_folder() {
    let depot = Depot::new(
        "//- .lore/wiki/articles/Intake.md\n# Intake\n\nMine.\n//- .lore/wiki/articles/c.md\n# C++\n\nMine too.",
    );
    depot.ingest("intake.md", INTAKE);
    depot.operations("create", &[], |_| {
        let create = |name| json!({"op": "create", "filename": name, "content": "Parcels above 30 kg are refused."});
        json!(["intake.md", "../../../escape.md", "C#", "Größe 重量"].map(create))
    });
    depot.compile();
    let names = ["Intake.md", "c-2.md", "c.md", "escape.md", "größe-重量.md"];
    assert_eq!(depot.files_in(ARTICLES).keys().collect::<Vec<_>>(), names);
    assert!(depot.article("Intake").starts_with("# Intake\n\nMine.\n\nParcels above 30 kg"));
    assert_eq!(depot.article("c"), "# C++\n\nMine too.\n");
}

#[test]
fn edits_keep_references_notes_provenance_and_markdown() {
    let depot = Depot::from_lore();
    let (path, below) =
        (format!("{ARTICLES}/route-planning.md"), "<!-- sources:ccc07049c312(extracted) --> A van");
    depot.replace(&path, below, &format!("\n---\n\n{below}"));
    depot.replace(
        &path,
        "- [[Parcel Intake]]\n",
        "- [[Parcel Intake]]\n- [[Holidays]]\n\nAsk the night shift.\n",
    );
    let (table, code) = ("| Van | Stops |\n|---|---|\n| Small | 40 |", "```sh\nplan --small\n```");
    depot.ingest("vans.md", &format!("{table}\n\n{code}\n\n* Small vans skip tolls\n"));
    depot.operations("edit", &["route-planning"], |call| {
        let insert = |content| json!({"op": "insert-after", "line": line(call, "120 stops"), "content": content});
        json!(["## Small vans", "| Van | Stops |\n|---|---|\n| Small | 40 |", "```sh\nplan --small\n```", "* Small vans skip tolls"].map(insert))
    });
    depot.compile();
    let article = depot.article("route-planning");
    expect_test::expect![[r#"
        # Route Planning

        <!-- sources:ccc07049c312(extracted) --> Routes are planned each night at 02:00 for the parcels from [[Parcel Intake]].

        ---

        <!-- sources:ccc07049c312(extracted) --> A van takes at most 120 stops.

        ## Small vans <!-- by:model sum:a86a1e -->

        <!-- begin sources:4b26a830414f(inferred) by:model sum:8484be -->
        | Van | Stops |
        |---|---|
        | Small | 40 |
        <!-- end -->

        <!-- begin sources:4b26a830414f(inferred) by:model sum:29396a -->
        ```sh
        plan --small
        ```
        <!-- end -->

        * Small vans skip tolls <!-- sources:4b26a830414f(inferred) by:model sum:39534f -->

        ## Related

        - [[Parcel Intake]]
        - [[Holidays]]

        Ask the night shift.

        ## References

        - [Routing and labels](../../raw/ccc07049c312927edb9c30cee4e2061032170c723a5f9917708fe5aee2240b60/extracted.md) <!-- by:compile sum:2b1bf1 -->
        - [vans.md](../../raw/4b26a830414f2e48cef51ae65f1decbc305e0c352520e5756186d846460fac2f/extracted.md) <!-- by:compile sum:8ccc03 -->

        <!-- lore: 3507cb 433f3c -->

        <!-- written: 74380a 9e4ab7 a8cbd4 b3184b eb1af2 -->
    "#]].assert_eq(&article[article.find("# Route").unwrap()..]);
}

#[test]
fn the_edit_prompt_states_every_operation_and_its_own_example_is_accepted() {
    let depot = Depot::new("");
    depot.ingest(
        "a.md",
        "# Ventilation\n\nThe vents open above 25 degrees.\nA motor drives the vents.\n",
    );
    depot.compile();
    depot.ingest(
        "b.md",
        "Since May the motor opens the vents above 28 degrees. They stay shut in a storm.\n",
    );
    depot.script(|call| {
        let example = call.system().split_once("</source>\n")?.1.split("\n\n").next()?;
        (call.step() != "create").then(|| Response::text(example))
    });
    assert_eq!(depot.compile()["declined"], json!([]));
    assert!(
        ["28 degrees", "in a storm"].iter().all(|it| depot.article("ventilation").contains(it))
    );
    let call = &depot.calls("edit")[0];
    let schema = &call.body["response_format"]["json_schema"]["schema"];
    let kinds =
        schema["properties"]["operations"]["items"]["properties"]["op"]["enum"].as_array().unwrap();
    assert!(
        kinds.len() == 8 && kinds.iter().all(|kind| call.system().contains(&format!("- {kind}: ")))
    );
}

#[test]
fn a_soft_delete_keeps_its_namesake() {
    let depot = with_intake();
    depot.write(".lore/wiki/deprecated/intake.md", "Earlier.\n");
    let article = depot.article("intake");
    depot.ingest("news.md", "The intake has closed for good.\n");
    depot.operations(
        "edit",
        &["intake"],
        |_| json!([{"op": "soft-delete", "target": "intake.md"}]),
    );
    assert_eq!(depot.compile()["articles"][0]["state"], "deprecated");
    assert!(
        depot.files_in(".lore/wiki/deprecated").into_values().eq([article, "Earlier.\n".into()])
    );
}
