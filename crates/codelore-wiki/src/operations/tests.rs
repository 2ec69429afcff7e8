use codelore_pages::page::{Citation, Owner, Page, Passage, Slug};
use expect_test::{Expect, expect};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::*;

/// Grounds for any line that does not say "invented".
struct Lenient;

impl Grounds for Lenient {
    fn ground(&self, claim: &Claim<'_>) -> Result<Provenance, String> {
        let sources = vec![Citation { id: "new".into(), confidence: Some(claim.confidence) }];
        let provenance = Provenance { sources, ..Provenance::default() };
        (!claim.text.contains("invented")).then_some(provenance).ok_or("no source says so".into())
    }

    fn carry(&self, old: &Passage, _: &str) -> Provenance {
        old.provenance.clone()
    }

    fn may_remove(&self, _: &str, _: &Provenance) -> bool {
        true
    }
}

fn by_model(text: &str, source: &str) -> String {
    let sources = vec![Citation { id: source.into(), confidence: None }];
    let provenance =
        Provenance { sources, anchors: vec![format!("{source}.py@p1")], others: Vec::new() };
    Passage::stamped(text, Kind::Prose, Owner::Model, provenance).raw
}

/// ¶1 to ¶9, and then ¶10 to ¶12.
fn articles() -> [Page; 2] {
    let depot = format!(
        "---\nodd: [\n---\n# Depot\n\n<!-- sources:a(extracted) --> Vans leave at dawn for [[Routes]].\n{}\n\n\
         My note runs\nover two lines.\n\n---\n\n{}\n\n{}\n## Related\n\n- [[Routes]]\n- [[Mine]]\nAsk Kim.\n",
        by_model("Parcels weigh 30 kg.", "b"),
        by_model("- Glass is fragile", "c"),
        by_model("```\nvan --load\n\nvan --go\n```", "d"),
    );
    let routes = format!(
        "# Routes\n\n{}\n{}\n",
        by_model("Routes run nightly.", "e"),
        by_model("Stops are sorted.", "f")
    );
    [Page::parse(Slug::new("depot"), &depot), Page::parse(Slug::new("routes"), &routes)]
}

fn apply(articles: &[Page], operations: Value) -> Result<Outcome, String> {
    let operations: Vec<Operation> = serde_json::from_value(operations).unwrap();
    let sheet = Sheet::new(articles.iter().collect());
    let setting = Setting { sources: &Sources::default(), today: "2026-01-01" };
    Plan::check(&sheet, &operations, &Lenient)?.apply(setting)
}

/// Shows the articles that change as they render, with what each line cites.
fn check(operations: Value, expected: Expect) {
    let show = |state: &str, article: &Page| {
        let shown = article
            .passages
            .iter()
            .filter(|it| !matches!(it.kind, Kind::References | Kind::Comment));
        let line = |it: &Passage| {
            let cited: String =
                it.provenance.sources.iter().map(|it| format!(" ({})", it.id)).collect();
            format!("{}{}{cited}\n", it.gap, it.text)
        };
        format!("{state} {}\n{}", article.slug, shown.map(line).collect::<String>())
    };
    expected.assert_eq(&match apply(&articles(), operations) {
        Ok(Outcome { edited, deprecated, created, .. }) => {
            let all = [("EDITED", edited), ("DEPRECATED", deprecated), ("CREATED", created)];
            all.iter().flat_map(|(state, list)| list.iter().map(|it| show(state, it))).collect()
        }
        Err(reason) => reason,
    });
}

#[test]
fn a_sheet_hides_provenance_and_marks_what_is_locked() {
    expect![[r#"
        <article slug="depot" title="Depot">
        ¶1 [locked] # Depot
        ¶2 Vans leave at dawn for [[Routes]].
        ¶3 Parcels weigh 30 kg.
        ¶4 [locked] My note runs
        ¶5 [locked] over two lines.
        ¶6 [locked] ---
        ¶7 - Glass is fragile
        ¶8 ```
        van --load

        van --go
        ```
        ¶9 [locked] Ask Kim.
        </article>
        <article slug="routes" title="Routes">
        ¶10 [locked] # Routes
        ¶11 Routes run nightly.
        ¶12 Stops are sorted.
        </article>
    "#]]
    .assert_eq(&Sheet::new(articles().iter().collect()).text(Sheet::locked));
}

#[test]
fn every_reference_means_the_original_numbering() {
    check(
        json!([
            {"op": "insert-after", "line": "¶2", "content": "First addition, see [[Fuel]]."},
            {"op": "insert-after", "line": 2, "content": "Second addition."},
            {"op": "delete-range", "start": "¶2", "end": "¶2"},
            {"op": "replace", "line": "¶3", "content": "¶3 Parcels weigh 25 kg."},
            {"op": "insert-after", "line": "¶4", "content": "After the note."},
            {"op": "append-source", "start": "¶4", "end": "¶7"},
            {"op": "insert-after", "line": "¶7", "content": "* Acid is banned"},
            {"op": "replace-range", "start": "¶11", "end": "¶12", "content": "Routes run nightly with sorted stops."},
        ]),
        expect![[r#"
            EDITED depot
            ---
            odd: [
            ---
            # Depot

            First addition, see [[Fuel]]. (new)
            Second addition. (new)
            Parcels weigh 25 kg. (new) (b)

            My note runs
            over two lines.

            After the note. (new)

            ---

            - Glass is fragile (c) (new)
            * Acid is banned (new)

            ```
            van --load

            van --go
            ``` (d)
            ## Related

            - [[Mine]]
            - [[Fuel]]

            Ask Kim.
            EDITED routes
            # Routes

            Routes run nightly with sorted stops. (new) (e) (f)
        "#]],
    );
}

#[test]
fn a_replacement_on_another_subject_is_only_added() {
    check(
        json!([{"op": "replace", "line": "¶11", "content": "Tea is free."}]),
        expect![[r#"
        EDITED routes
        # Routes

        Routes run nightly. (e)
        Tea is free. (new)
        Stops are sorted. (f)
    "#]],
    );
}

#[test]
fn a_split_moves_lines_with_their_provenance() {
    check(
        json!([
            {"op": "split", "start": "¶11", "title": "Nights"},
            {"op": "split", "start": "¶12", "title": "Stops"},
        ]),
        expect![[r#"
            DEPRECATED routes
            # Routes

            ## Related

            - [[Nights]]
            - [[Stops]]
            CREATED nights
            ---
            title: "Nights"
            ---

            # Nights

            Routes run nightly. (e)
            CREATED stops
            ---
            title: "Stops"
            ---

            # Stops

            Stops are sorted. (f)
        "#]],
    );
}

#[test]
fn what_cannot_carry_a_comment_sits_between_markers() {
    let lines = [
        "# ../Größe",
        "# Sizes",
        "A <b>box</b><!-- x --> of `<T>`. <!-- by:build id:1 sum:2 -->",
        "| a | b |",
        "|---|---|",
        "| 1 | 2 |",
        "```sh",
        "ls",
    ];
    let lines = lines.map(|content| json!({"content": content}));
    let outcome = apply(
        &[],
        json!([{"op": "create", "title": "../Größe", "description": "Sizes: all", "tags": ["A b"], "lines": lines}]),
    );
    let article = &outcome.unwrap().created[0];
    assert_eq!(article.path(), ".lore/wiki/articles/größe.md");
    expect![[r#"
        ---
        title: "../Größe"
        summary: "Sizes: all"
        tags: ["a-b"]
        confidence: extracted
        ---

        # ../Größe

        ## Sizes <!-- by:model sum:4021e9 -->

        A &lt;b>box&lt;/b> of `<T>`. <!-- sources:new(extracted) by:model sum:40e246 -->

        <!-- begin sources:new(extracted) by:model sum:176500 -->
        | a | b |
        |---|---|
        | 1 | 2 |
        <!-- end -->

        <!-- begin sources:new(extracted) by:model sum:aa2325 -->
        ```sh
        ls
        ```
        <!-- end -->

        ## References

        - `new`, which is not among the sources <!-- by:compile sum:fc513e -->

        <!-- written: 04b5ae 59f461 ebe8ef -->
    "#]]
    .assert_eq(article.stored_text());
}

#[test]
fn a_bad_operation_rejects_the_reply_with_a_reason() {
    let bad = [
        json!({"op": "rewrite"}),
        json!({"op": "replace", "line": "¶99", "content": "x"}),
        json!({"op": "replace", "line": "¶4", "content": "x"}),
        json!({"op": "replace", "line": "¶3", "content": " "}),
        json!({"op": "replace", "line": "¶3", "content": "Parcels are invented."}),
        json!({"op": "insert-after", "line": "¶3", "content": "x", "confidence": "high"}),
        json!({"op": "insert-after", "line": "¶3", "content": "```\n<!-- end -->\n```"}),
        json!({"op": "delete-range", "start": "¶3", "end": "¶2"}),
        json!({"op": "delete-range", "start": "¶8", "end": "¶11"}),
        json!({"op": "delete-range", "start": "¶11", "end": "¶12"}),
        json!({"op": "split", "start": "¶11", "title": "routes"}),
        json!({"op": "soft-delete", "target": "depot.md"}),
        json!({"op": "create", "title": "..", "content": "x"}),
    ];
    let reason = |it| {
        apply(&articles(), json!([{"op": "delete-range", "line": "¶12"}, it])).unwrap_err() + "\n"
    };
    expect![[r#"
        operation 2: "rewrite" is no operation: use replace, replace-range, insert-after, append-source, delete-range, create, split or soft-delete
        operation 2: there is no line "¶99": the lines are ¶1 to ¶12
        operation 2: ¶4 is locked: leave it, and use insert-after
        operation 2: its content is empty; to remove lines, use delete-range
        "Parcels are invented.": no source says so
        operation 2: "high" is no confidence: use extracted, inferred or ambiguous
        the new lines would break the Markdown of .lore/wiki/articles/depot.md
        operation 2: the range ¶3 to ¶2 runs backwards
        operation 2: ¶8 and ¶11 are in different articles
        operation 2: an earlier operation already changes ¶12
        operation 2: the new article needs another title than the one that is split
        operation 2: "Depot" has locked lines, so it stays
        operation 2: give the article a "title" of a few words
    "#]].assert_eq(&bad.map(reason).concat());
}

#[test]
fn a_line_that_a_person_deleted_is_not_written_again() {
    let add = json!([{"op": "insert-after", "line": "¶2", "content": "Tolls are paid monthly."}]);
    let written = apply(&articles()[1..], add.clone()).unwrap().edited;
    assert!(apply(&written, add.clone()).unwrap().edited.is_empty());
    let kept = written[0].stored_text().lines().filter(|line| !line.starts_with("Tolls"));
    let pruned = written[0].with_text(&kept.collect::<Vec<_>>().join("\n"));
    assert!(apply(&[pruned], add).unwrap().edited.is_empty());
}

fn operation() -> impl Strategy<Value = Value> {
    let kinds = [
        "replace",
        "replace-range",
        "insert-after",
        "append-source",
        "delete-range",
        "create",
        "split",
        "soft-delete",
    ];
    let content = "((Parcels weigh less|Vans leave|Stops run nightly|- Glass|## Related|## More|---|```|<!--|-->|\\| a \\||\\|-\\||    x|\\[\\[Routes]]|)\n){1,3}";
    let title = prop::sample::select(&["Routes", "Depot", "Fuel"][..]);
    (prop::sample::select(kinds.to_vec()), 1..13, prop::sample::select(&[0, 0, 0, 1][..]), content, title).prop_map(
        |(op, start, more, content, title)| json!({"op": op, "start": start, "end": start + more, "content": content, "title": title}),
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 1000, ..Default::default() })]

    #[test]
    fn no_operations_lose_a_line_that_they_did_not_name_or_any_provenance(
        proposed in prop::collection::vec(operation(), 1..8),
    ) {
        // Most random lists are rejected whole, so each is cut down to one that is accepted.
        let (old, mut operations, mut outcome) = (articles(), Vec::new(), Outcome::default());
        for operation in proposed {
            operations.push(operation);
            match apply(&old, json!(operations)) {
                Ok(accepted) => outcome = accepted,
                Err(_) => drop(operations.pop()),
            }
        }
        let changed: Vec<&Page> = outcome.edited.iter().chain(&outcome.deprecated).collect();
        let same = old.iter().filter(|it| changed.iter().all(|changed| changed.slug != it.slug));
        let all = changed.iter().copied().chain(&outcome.created).chain(same);
        let now: Vec<&Passage> = all.flat_map(|article| &article.passages).collect();
        let mut number = 0;
        for passage in old.iter().flat_map(|it| &it.passages).filter(|it| it.owner != Owner::Derived) {
            number += u64::from(passage.kind.is_body());
            let is_named_by = |kind: &str| operations.iter().any(|it| {
                it["op"].as_str().unwrap().starts_with(kind) && (it["start"].as_u64()..=it["end"].as_u64()).contains(&Some(number))
            });
            let rests_on_the_same = |it: &&Passage| {
                passage.provenance.sources.iter().all(|old| it.provenance.sources.contains(old))
                    && passage.provenance.anchors.iter().all(|old| it.provenance.anchors.contains(old))
            };
            if passage.owner != Owner::Model {
                prop_assert!(now.iter().any(|it| it.raw == passage.raw), "{passage:?}");
            } else if !is_named_by("delete") {
                let mut heirs = now.iter().copied().filter(rests_on_the_same);
                prop_assert!(heirs.any(|it| it.text == passage.text || is_named_by("replace")), "{passage:?}");
            }
        }
    }
}

#[test]
fn a_step_may_stand_in_two_sections_but_only_once_in_each() {
    let content = "## Linux\n\n- Run the installer.\n\n## Windows\n\n- Run the installer.\n- Run the installer.";
    let create = json!([{"op": "create", "title": "Setup", "content": content}]);
    let created = apply(&articles(), create.clone()).unwrap().created;
    assert_eq!(created[0].stored_text().matches("- Run the installer.").count(), 2);
    for again in apply(&created, create).unwrap().edited {
        assert_eq!(again.stored_text().matches("- Run the installer.").count(), 2);
    }
}
