//! What becomes of lines when their source or their article changes.

use super::*;

const REVISED: &str =
    "# Intake\n\nEvery parcel is weighed at the counter.\nParcels above 25 kg are refused.\n";

fn cited(depot: &Depot, words: &str) -> String {
    let article = depot.article("intake");
    let line = article.lines().find(|line| line.contains(words)).unwrap_or_default();
    line.split(' ').find_map(|it| it.strip_prefix("sources:")).unwrap_or_default().to_owned()
}

#[test]
fn a_changed_source_has_its_lines_revised() {
    let depot = with_intake();
    let old = cited(&depot, "weighed");
    depot.ingest("intake.md", REVISED);
    depot.operations("edit", &[], lower_the_limit);
    let new =
        format!("{}(extracted)", &depot.compile()["compiled"][0]["id"].as_str().unwrap()[..12]);
    assert!(depot.calls("edit")[0].user().contains("[recheck] Parcels above 30 kg"));
    assert_eq!([cited(&depot, "weighed"), cited(&depot, "25 kg")], [new.as_str(); 2]);
    assert!(
        !depot.article("intake").contains(&old[..12]) && !depot.article("intake").contains("30 kg")
    );
}

#[test]
fn what_the_model_overlooks_is_withdrawn_all_the_same() {
    let by_ingest = |depot: &Depot| depot.ingest("intake.md", REVISED);
    let by_hand = |depot: &Depot| {
        let text = depot.files_in(".lore/raw").into_keys().find(|it| it.ends_with("extracted.md"));
        depot.write(&format!(".lore/raw/{}", text.unwrap()), REVISED);
    };
    for change in [by_ingest, by_hand] {
        let depot = with_intake();
        change(&depot);
        depot.compile();
        assert!(
            depot.article("intake").contains("weighed")
                && !depot.article("intake").contains("30 kg")
        );
    }
}

#[test]
fn removing_a_source_restores_what_it_overruled() {
    let depot = with_intake();
    depot.ingest("meeting.md", MEETING);
    depot.operations("edit", &["intake"], lower_the_limit);
    depot.compile();
    depot.json(&["ingest", "--remove", "meeting.md"]);
    depot.operations("edit", &["intake"], |call| {
        json!([{"op": "insert-after", "line": line(call, "weighed"), "content": "Parcels above 30 kg are refused."}])
    });
    let result = depot.compile();
    assert_eq!(
        [&result["withdrawn"][0]["source"], &result["compiled"][0]["source"]],
        ["meeting.md", "intake.md"]
    );
    assert!(
        depot.article("intake").contains("30 kg") && !depot.article("intake").contains("25 kg")
    );
}

#[test]
fn an_emptied_article_is_deprecated_and_an_edited_line_is_only_reported() {
    let depot = with_intake();
    depot.ingest("vans.md", "# Vans\n\nVans wait at [[Intake]].\n");
    depot.ingest("fuel.md", "# Fuel\n\nFuel is bought weekly.\nTanks are locked.\n");
    depot.compile();
    depot.replace(&format!("{ARTICLES}/fuel.md"), "weekly", "daily");
    for source in ["intake.md", "fuel.md"] {
        depot.json(&["ingest", "--remove", source]);
    }
    assert_eq!(
        depot.compile()["stale"],
        json!([{"file": ".lore/wiki/articles/fuel.md", "line": 8}])
    );
    assert!(depot.files_in(ARTICLES).keys().eq(["fuel.md", "vans.md"]));
    assert!(depot.article("fuel").contains("daily") && !depot.article("fuel").contains("Tanks"));
    assert!(depot.article("vans").contains("Vans wait at Intake."));
    assert!(!depot.read(".lore/wiki/deprecated/intake.md").contains("weighed"));
    assert!(!depot.read(".lore/wiki/index.md").contains("intake"));
}

#[test]
fn an_edit_that_a_person_saves_during_the_run_is_kept() {
    let depot = with_intake();
    depot.ingest("meeting.md", MEETING);
    let path = depot.root().join(ARTICLES).join("intake.md");
    let edited =
        depot.article("intake").replace("# Intake\n", "# Intake\n\nMine.\n").replace('\n', "\r\n");
    depot.script(move |call| {
        std::fs::write(&path, &edited).unwrap();
        let reply = json!({"matches": ["intake"], "operations": lower_the_limit(call)});
        (call.step() != "concepts").then(|| Response::json(reply))
    });
    depot.compile();
    assert!(
        depot.article("intake").contains("\r\nMine.\r\n")
            && depot.article("intake").contains("25 kg")
    );
}

#[test]
fn an_article_with_a_merge_conflict_holds_back_only_its_own_source() {
    let depot = with_intake();
    let conflict = depot.article("intake") + "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n";
    depot.write(&format!("{ARTICLES}/intake.md"), &conflict);
    depot.ingest("intake.md", REVISED);
    depot.ingest("meeting.md", MEETING);
    assert!(matches!(&depot.skipped()[..], [only] if only.contains("merge conflict")));
    assert!(depot.article("intake") == conflict && depot.article("meeting").contains("25 kg"));
}

#[test]
fn an_ingested_file_that_changes_is_noticed_and_its_repair_is_shown_the_difference() {
    let depot = Depot::of(Project::committed("//- a.py\n"));
    depot.ingest("vans.md", "# Vans\n\nVans leave at dawn.\n\nDrivers carry a map.\n");
    depot.json(&["compile"]);
    depot.commit();
    let is_outdated = || depot.json(&["status"])["sources"][0]["outdated"] == true;
    let drift = || {
        let run = depot.run(&["drift", "--json"]);
        (
            run.status,
            serde_json::from_str::<Value>(&run.stdout).unwrap()["changed_documents"].take(),
        )
    };
    depot.write("vans.md", "# Vans\r\n\r\nVans leave\r\nat dawn.\r\n\r\nDrivers carry a map.\r\n");
    assert_eq!((is_outdated(), drift()), (false, (0, json!([]))));

    depot.write("vans.md", "# Vans\n\nVans leave at noon.\n\nDrivers carry a map.\n");
    let changed = |ingested| (1, json!([{"origin": "vans.md", "lines": 2, "ingested": ingested}]));
    assert_eq!((is_outdated(), drift()), (true, changed(false)));
    depot.json(&["ingest", "vans.md"]);
    assert_eq!((is_outdated(), drift()), (false, changed(true)));
    depot.json(&["compile"]);
    let edit = depot.server.calls().into_iter().rfind(|call| call.step() == "edit").unwrap();
    assert!(
        edit.user().contains("<changes>\n- Vans leave at dawn.\n+ Vans leave at noon.\n</changes>"),
        "{}",
        edit.user()
    );
}
