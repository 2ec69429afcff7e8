//! The four stages, and what surrounds a run.

use expect_test::expect;

use super::*;
use crate::SHOP;

#[test]
fn a_source_becomes_an_article_and_a_later_one_corrects_it() {
    let depot = with_intake();
    depot.ingest("meeting.md", MEETING);
    depot.operations("edit", &["intake"], lower_the_limit);
    let run = depot.run(&["compile"]);
    expect![[r#"
        Compiled 1 source.
          updated  .lore/wiki/articles/intake.md
    "#]]
    .assert_eq(&run.stdout);
    expect![[r#"
        ---
        title: "Intake"
        confidence: extracted
        ---

        # Intake

        Every parcel is weighed at the counter. <!-- sources:82f0874580bc(extracted) by:model sum:25482b -->
        Parcels above 25 kg are refused. <!-- sources:e9f9aa17db87(extracted),82f0874580bc(ambiguous) by:model sum:b11ed9 -->

        ## References

        - [Intake](../../raw/82f0874580bcd14b05995463e0ec45c9c2f33a7de06191ed7dc7c4c87f3df881/extracted.md) <!-- by:compile sum:4dcee4 -->
        - [Meeting](../../raw/e9f9aa17db8720ce3f7b303a5bf3216d7a57c4f9cf4a2bd242726abeda948d8e/extracted.md) <!-- by:compile sum:e228db -->

        <!-- written: 48f1cf cc8981 -->
    "#]].assert_eq(&depot.article("intake"));
    expect![[r#"
        <article slug="intake" title="Intake">
        ¶1 # Intake
        ¶2 Every parcel is weighed at the counter.
        ¶3 Parcels above 30 kg are refused.
        </article>

        <source id="source_1" title="Meeting">
        # Meeting

        Parcels above 25 kg are refused from now on.
        </source>
        <concepts>
        - Meeting: 
        </concepts>
    "#]]
    .assert_eq(depot.calls("match")[0].user());
    expect![[r#"
        <article slug="intake" title="Intake">
        ¶1 [locked] # Intake
        ¶2 Every parcel is weighed at the counter.
        ¶3 Parcels above 30 kg are refused.
        </article>

        <source id="source_1" title="Meeting">
        # Meeting

        Parcels above 25 kg are refused from now on.
        </source>
        <concepts>Meeting (extracted)</concepts>
    "#]]
    .assert_eq(depot.calls("edit")[0].user());
    assert!(depot.read(".lore/wiki/index.md").contains("(articles/intake.md)"));
    assert!(depot.read(".lore/wiki/concepts.json").contains("\"intake\""));

    let (calls, files) = (depot.server.calls().len(), depot.files_in(".lore/wiki"));
    let again = depot.compile();
    assert_eq!((depot.server.calls().len(), &again["compiled"]), (calls, &json!([])));
    assert!(
        depot.read(again["logPath"].as_str().unwrap()).contains(again["runId"].as_str().unwrap())
    );
    depot.script(|_| None);
    assert_eq!(depot.json(&["compile", "--force"])["compiled"].as_array().map(Vec::len), Some(2));
    assert!(
        depot.server.calls().len() > calls && files.keys().eq(depot.files_in(".lore/wiki").keys())
    );
}

#[test]
fn a_dry_run_counts_what_is_then_sent_and_needs_no_model() {
    let mut depot = Depot::new("");
    depot.ingest("intake.md", INTAKE);
    depot.ingest("meeting.md", MEETING);
    let before = depot.files_in(".lore");
    let plan = depot.json(&["compile", "--dry-run"]);
    assert_eq!((depot.server.calls().len(), depot.files_in(".lore")), (0, before));
    assert_eq!(plan["calls"], depot.compile()["calls"]);

    depot.project.variables.clear();
    assert_eq!(
        depot.json(&["compile", "--dry-run", "--force"])["pending"].as_array().map(Vec::len),
        Some(2)
    );
    let run = depot.run(&["compile"]);
    assert!(run.status == 2 && run.stderr.contains("needs a model"), "{}", run.stderr);
}

#[test]
fn a_source_with_no_concept_is_not_matched() {
    let depot = with_intake();
    depot.ingest("lunch.md", "Lunch was late.\n");
    depot.script(|_| Some(Response::json(json!({"concepts": [], "operations": []}))));
    assert_eq!(depot.compile()["uncited"][0]["source"], "lunch.md");
    assert_eq!((depot.calls("match").len(), depot.calls("create").len()), (0, 2));
}

#[test]
fn a_large_wiki_is_searched_for_thirty_candidates_of_which_three_are_edited() {
    let depot = Depot::new("");
    for number in 0..199 {
        depot.write(&format!("{ARTICLES}/a{number}.md"), "Vans leave at dawn.\n");
    }
    depot.write(&format!("{ARTICLES}/z.md"), "The meeting is on Monday.\n");
    depot.ingest("meeting.md", MEETING);
    depot.operations("none", &["z", "a0", "a1", "a10"], lower_the_limit);
    depot.compile();
    let shown = |step| depot.calls(step)[0].user().matches("<article ").count();
    assert_eq!((shown("match"), shown("edit")), (30, 3));
    assert!(depot.calls("match")[0].user().starts_with("<article slug=\"z\""));
}

#[test]
fn lines_are_downgraded_or_left_out_by_what_the_source_says() {
    let depot = Depot::new("");
    depot.ingest("intake.md", INTAKE);
    depot.operations("create", &[], |_| {
        let lines = [
            "Each parcel is weighed at the counter, before [[Loading]].",
            "Heavy parcels above the limit are refused.",
            "Parcels above 30 kg are refused.",
            "Parcels above 50 kg are refused.",
        ];
        json!([{"op": "create", "slug": "intake", "lines": lines.map(|it| json!({"content": it}))}])
    });
    expect![[
        r#"["\"Parcels above 50 kg are refused.\": the source does not have the number 50"]"#
    ]]
    .assert_eq(&depot.compile()["declined"].to_string());
    expect![[r#"
        ---
        title: "intake"
        confidence: inferred
        ---

        # intake

        Each parcel is weighed at the counter, before Loading. <!-- sources:82f0874580bc(inferred) by:model sum:90ef9a -->
        Heavy parcels above the limit are refused. <!-- sources:82f0874580bc(inferred) by:model sum:3636ae -->
        Parcels above 30 kg are refused. <!-- sources:82f0874580bc(extracted) by:model sum:c05d89 -->

        ## References

        - [Intake](../../raw/82f0874580bcd14b05995463e0ec45c9c2f33a7de06191ed7dc7c4c87f3df881/extracted.md) <!-- by:compile sum:4dcee4 -->

        <!-- written: 45a72c 588821 9ac385 -->
    "#]].assert_eq(&depot.article("intake"));
}

#[test]
fn no_secret_reaches_a_prompt_or_a_page() {
    let (depot, token) = (Depot::new(""), format!("ghp_{}", "q7Zp2Lk9".repeat(5)));
    depot.ingest(
        "keys.md",
        &format!("# Keys {token}\n\nThe deploy job signs in with {token} each night.\n"),
    );
    depot.compile();
    let prompts = depot.server.calls().into_iter().map(|call| call.body.to_string());
    assert!(
        prompts.chain(depot.files_in(".lore/wiki").into_values()).all(|it| !it.contains(&token))
    );
}

#[test]
fn a_bad_key_ends_the_run_and_the_next_pays_only_for_the_rest() {
    let depot = Depot::new("");
    depot.ingest("intake.md", INTAKE);
    depot.script(|call| (call.step() == "create").then(|| Response::error(401, "no such key")));
    let run = depot.run(&["compile"]);
    assert!(run.status == 2 && run.stderr.contains("no such key"), "{}", run.stderr);
    depot.script(|_| None);
    assert_eq!(depot.compile()["calls"], 1);
}

#[test]
fn the_result_does_not_depend_on_the_concurrency() {
    let articles = |concurrency| {
        let depot = with_intake();
        for name in ["Glass", "Acid", "Coal", "Paint"] {
            depot.ingest(&format!("{name}.md"), &format!("{name} is refused at the counter.\n"));
        }
        depot.operations("edit", &["intake"], |call| {
            let content = call.user().lines().rfind(|it| it.ends_with("refused at the counter."));
            json!([{"op": "insert-after", "line": line(call, "30 kg"), "content": content}])
        });
        depot.json(&["compile", "--concurrency", concurrency]);
        depot.article("intake")
    };
    let serial = articles("1");
    assert_eq!(serial.matches("refused at the counter").count(), 4);
    assert_eq!(serial, articles("4"));
}

#[test]
fn build_and_compile_share_a_wiki() {
    let depot = Depot::new(SHOP);
    depot.json(&["build"]);
    let built = depot.files_in(ARTICLES);
    depot.ingest("notes/pricing.md", "# Pricing\n\nPrices in [[orders]] are rounded last.\n");
    depot.json(&["compile", "--no-prose"]);
    let compiled = depot.files_in(".lore/wiki");
    let changed =
        built.iter().filter(|(name, text)| compiled[&format!("articles/{name}")] != **text);
    assert_eq!(Vec::from_iter(changed.map(|it| it.0)), ["pricing.md"]);
    assert!(depot.article("pricing").contains("- [Pricing](pricing-2.md)"));
    assert!(depot.article("pricing-2").contains("Prices in [[orders]] are rounded last."));
    depot.json(&["build"]);
    for path in ["index.md", "articles/pricing-2.md"] {
        assert_eq!(depot.files_in(".lore/wiki")[path], compiled[path]);
    }
}

#[test]
fn a_folder_of_lore_s_takes_a_further_compile() {
    let depot = Depot::from_lore();
    let untouched = depot.article("route-planning");
    let idle = depot.compile();
    assert_eq!(
        (&idle["calls"], &idle["uncited"], &idle["articles"]),
        (&json!(0), &json!([]), &json!([]))
    );
    depot
        .ingest("notes/april.md", "Parcels above 20 kg are refused. Paint travels by road only.\n");
    depot.operations("edit", &["parcel-intake"], |call| {
        json!([
            {"op": "replace", "line": line(call, "25 kg"), "content": "Parcels above 20 kg are refused."},
            {"op": "insert-after", "line": line(call, "Batteries"), "content": "- Paint travels by road only."},
        ])
    });
    depot.compile();
    let article = depot.article("parcel-intake");
    let undated: Vec<&str> =
        article.lines().filter(|line| !line.starts_with("updated: ")).collect();
    expect![[r#"
        ---
        title: Parcel Intake
        tags: [depot, parcels]
        confidence: extracted
        ---

        # Parcel Intake

        <!-- sources:db45a858f10f(extracted) --> Every parcel is weighed at the counter.
        Parcels above 20 kg are refused. <!-- sources:aec9ad1f0ea7(inferred),3239927259e7(ambiguous) by:model sum:432226 -->
        <!-- sources:3239927259e78f673c83b274e042a6c27e127643527b2a7061dcef9b4e24a77d(inferred) --> Heavier parcels go to the freight desk.

        <!-- sources:db45a858f10f(extracted),3239927259e7(extracted) --> An accepted parcel gets a ten-character tracking code, which [[Label Printing]] uses.

        ## Special goods

        - Glass needs a fragile sticker.
        - Batteries travel by road only.
        - Paint travels by road only. <!-- sources:aec9ad1f0ea7(inferred) by:model sum:1e2b34 -->

        ## Related

        - [[Label Printing]]

        ## References

        - [Parcel intake notes](../../raw/db45a858f10f4a99bf9435df3696b8a8627c8b6140296c4f85a44e420766a6b0/extracted.md) <!-- by:compile sum:cd907a -->
        - [april.md](../../raw/aec9ad1f0ea7efae04ba4240dabe7d591914d1b2cd08bd0a7cfae034ab729026/extracted.md) <!-- by:compile sum:bf9eb6 -->
        - [meeting.txt](../../raw/3239927259e78f673c83b274e042a6c27e127643527b2a7061dcef9b4e24a77d/extracted.md) <!-- by:compile sum:79b57b -->

        <!-- lore: 25482b 4fec56 b11ed9 ee4bc5 -->

        <!-- written: 48f1cf 4e607d 539260 b8117e f30ed6 -->"#]].assert_eq(&undated.join("\n"));
    assert!(!article.contains("08:56:23"));
    assert_eq!(depot.article("route-planning").split("\n<!-- lore:").next(), Some(&*untouched));
}
