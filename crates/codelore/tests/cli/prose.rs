//! Prose about code: how `compile` writes it, and mends it line by line.

use codelore_llm::testing::{Call, Response, Server};
use expect_test::expect;
use serde_json::{Value, json};

use crate::{Project, SHOP};

const TAXED: &str = "`add_tax` rounds the price last, through `round_price`.";
const ROUNDED: &str = "`round_price` hands the price back as it is.";

fn sentence(section: &str, text: &str, cites: &[&str]) -> Value {
    json!({"section": section, "text": text, "cites": cites})
}

/// The pricing page gets three sentences and `more`, and every other page one.
fn prose(call: &Call, more: &[Value]) -> Response {
    let lines = match call.user().starts_with("The page: \"pricing\"") {
        true => vec![
            sentence("rules", ROUNDED, &["round_price"]),
            sentence(
                "purpose",
                "It turns a net price and a `Rate` into a price with tax.",
                &["Rate"],
            ),
            sentence("flow", TAXED, &["shop/pricing/tax.py#add_tax"]),
        ]
        .into_iter()
        .chain(more.iter().cloned())
        .collect(),
        false => vec![sentence("purpose", "`pay` takes the total of a cart.", &["pay"])],
    };
    Response::json(json!({"lines": lines}))
}

fn built(server: &Server) -> Project {
    let mut project = Project::new(SHOP);
    project.set_variables(server.environment());
    project.json(&["build"]);
    project
}

/// A wiki with prose, whose stale lines `repair` answers.
fn compiled(repair: impl Fn(&Call) -> Value + Send + Sync + 'static) -> (Project, Server) {
    let server = Server::new(move |call| match call.step() {
        "repair" => Response::json(json!({"operations": repair(call)})),
        _ => prose(call, &[]),
    });
    let project = built(&server);
    assert_eq!(project.json(&["compile"])["described"], 3);
    (project, server)
}

const PRICING: &str = ".lore/wiki/articles/pricing.md";

/// The answer for the stale line that has `text`.
fn operation(call: &Call, text: &str, op: &str, content: &str) -> Value {
    let line = call.user().lines().find(|it| it.contains("[stale]") && it.contains(text)).unwrap();
    json!({"line": line.split(' ').next(), "op": op, "content": content, "sources": []})
}

/// The lines of the wiki that `change` takes away, and those that it adds, without the records.
fn difference(project: &Project, change: impl FnOnce()) -> (Vec<String>, Vec<String>) {
    let lines = || {
        let pages = project.files_in(".lore/wiki").into_values().collect::<String>();
        pages
            .lines()
            .filter(|it| !it.starts_with("<!-- written:"))
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let before = lines();
    change();
    let after = lines();
    let only = |these: &[String], others: &[String]| {
        these.iter().filter(|it| !others.contains(it)).cloned().collect()
    };
    (only(&before, &after), only(&after, &before))
}

#[test]
fn prose_is_written_from_the_leaves_up_and_only_once() {
    let (project, server) = compiled(|_| json!([]));
    let page = project.read(PRICING);
    let start = page.find("It turns").unwrap();
    expect![[r#"
        It turns a net price and a `Rate` into a price with tax. <!-- code:shop/pricing/tax.py#Rate@b2:53cda1a2 by:model sum:7c4cd7 -->

        ## How it flows <!-- by:model sum:d375f9 -->

        1. `add_tax` rounds the price last, through `round_price`. <!-- code:shop/pricing/tax.py#add_tax@b2:a1783dc9 code:shop/pricing/rounding.py#round_price@p1 by:model sum:bdd16d -->

        ## Rules and traps <!-- by:model sum:220bec -->

        - `round_price` hands the price back as it is. <!-- code:shop/pricing/rounding.py#round_price@b2:ccf52190 by:model sum:881313 -->

    "#]].assert_eq(&page[start..page.find("## Key files").unwrap()]);
    let overview = server.calls().pop().unwrap();
    assert!(overview.user().starts_with("The page: \"Overview") && overview.user().contains(TAXED));

    let unchanged = difference(&project, || {
        assert_eq!(project.json(&["compile", "--dry-run"])["calls"], 0);
        project.json(&["compile"]);
        project.json(&["build"]);
    });
    assert_eq!(
        (unchanged, project.read(PRICING), server.calls().len()),
        (Default::default(), page, 3)
    );
    assert_eq!(project.json(&["drift"])["stale"], json!([]));
    assert_eq!(project.json(&["lint"])["diagnostics"], json!([]));
}

#[test]
fn a_dry_run_counts_the_pages_and_no_prose_skips_them() {
    let server = Server::scripted([]);
    let project = built(&server);
    assert_eq!(project.json(&["compile", "--dry-run"])["calls"], 3);
    assert_eq!(project.json(&["compile", "--no-prose"])["described"], 0);
    assert!(server.calls().is_empty());
}

#[test]
fn nothing_ungrounded_reaches_the_page() {
    for (text, cited, reason) in [
        ("`add_tax` logs the price.", "log_price", "is not in <symbols>"),
        ("`add_tax` is called for the total of a cart.", "Cart.total", "is not in <symbols>"),
        (
            "`add_tax` hands the price to `apply_discount`.",
            "add_tax",
            "the code has no `apply_discount`",
        ),
        ("The price goes to TaxService for rounding.", "add_tax", "the code has no `TaxService`"),
        ("`add_tax` reads the price from `Rate.total`.", "add_tax", "`Rate` has no `total`"),
        ("`add_tax` adds 19 percent to the price.", "add_tax", "the figure 19"),
        ("Customers love the quarterly newsletter.", "add_tax", "not about the code"),
        ("See [the price](https://example.com) of `add_tax`.", "add_tax", "has a link"),
        ("flowchart price --> rate of `add_tax`", "add_tax", "not a plain sentence"),
    ] {
        let server = Server::new(move |call| prose(call, &[sentence("rules", text, &[cited])]));
        let project = built(&server);
        let declined = project.json(&["compile"])["declined"].to_string();
        assert!(declined.contains(reason), "{text}: {declined}");
        assert_eq!(
            project
                .read(PRICING)
                .lines()
                .filter(|it| it.contains("code:") && it.contains("by:model"))
                .count(),
            3
        );
    }
}

#[test]
fn a_sentence_rests_on_the_values_that_it_speaks_of() {
    let server = Server::new(|call| {
        let more = [
            ("`add_tax` adds 19% to a price of up to 1,000,000.", "add_tax"),
            ("A `Rate` is rounded to two `places` by default.", "Rate"),
            ("`POST /price` ends in `add_tax`, so a restart loses nothing.", "add_tax"),
        ];
        prose(call, &more.map(|(text, cited)| sentence("rules", text, &[cited])))
    });
    let project = built(&server);
    let tax = "shop/pricing/tax.py";
    project.replace(
        tax,
        "round_price(price)",
        "round_price(min(price, MOST) * SHARE)\nMOST = 1_000_000\nSHARE = 1.19",
    );
    project.replace(
        tax,
        "price.\"\"\"\n\n",
        "price.\"\"\"\n    places = 2\n    def of(self):\n        return 1\n\n",
    );
    project.json(&["build"]);
    assert_eq!(project.json(&["compile"])["declined"], json!([]));
    for (old, new) in [("1.19", "1.2"), ("1_000_000", "99"), ("places = 2", "places = 3")] {
        project.replace(tax, old, new);
        assert_eq!(project.run(&["drift"]).status, 1, "{new}");
        project.replace(tax, new, old);
    }
}

#[test]
fn a_page_that_fails_is_skipped_and_stays_pending() {
    let invented =
        json!({"lines": [sentence("purpose", "It is all done by `Engine`.", &["Engine"])]});
    let server = Server::new(move |call| match call.user().starts_with("The page: \"orders\"") {
        true => Response::json(invented.clone()),
        false => prose(call, &[]),
    });
    let project = built(&server);
    let run = project.run(&["compile"]);
    assert_eq!(run.status, 1);
    assert!(run.stderr.contains("skipped .lore/wiki/articles/orders.md"), "{}", run.stderr);
    assert_eq!(project.json(&["compile", "--dry-run"])["calls"], 1);
}

#[test]
fn repair_touches_only_the_lines_that_cite_the_change() {
    let (project, server) = compiled(|call| {
        json!([operation(
            call,
            ROUNDED,
            "replace",
            "`round_price` hands the price back in whole cents."
        )])
    });
    project.replace("shop/pricing/rounding.py", "return price", "return whole_cents(price)");
    assert_eq!(project.run(&["drift"]).status, 1);
    let (old, new) = difference(&project, || assert_eq!(project.json(&["compile"])["repaired"], 1));
    assert!(old.len() == 1 && old[0].starts_with(&format!("- {ROUNDED}")), "{old:?}");
    assert!(
        new.len() == 1
            && new[0].starts_with("- `round_price` hands the price back in whole cents. <!--"),
        "{new:?}"
    );
    expect![[r#"
        <article slug="pricing" title="pricing">
        …
        ¶1 [locked] ## Rules and traps
        ¶2 [stale] - `round_price` hands the price back as it is.
        ¶3 [locked] ## Key files
        …
        </article>
        <changes>
        shop/pricing/rounding.py#round_price has changed.
        </changes>
        <code>
        ## `shop/pricing/rounding.py` (whole; cited)

        ```python
        def round_price(price):
            from .tax import Rate
            return whole_cents(price)
        ```
        </code>
        <symbols>
        round_price
        </symbols>
    "#]]
    .assert_eq(server.calls()[3].user());
    assert_eq!(project.json(&["drift"])["stale"], json!([]));
}

#[test]
fn a_line_that_still_holds_is_only_anchored_again() {
    let (project, _server) = compiled(|call| json!([operation(call, TAXED, "keep", "")]));
    let before = project.read(PRICING);
    project.replace("shop/pricing/tax.py", "round_price(price)", "round_price(price + 0)");
    project.json(&["compile"]);
    let without_hashes = |page: &str| {
        page.split("#add_tax@b2:")
            .enumerate()
            .map(|(at, part)| &part[8 * at.min(1)..])
            .collect::<String>()
    };
    assert_ne!(project.read(PRICING), before);
    assert_eq!(without_hashes(&project.read(PRICING)), without_hashes(&before));
    assert_eq!(project.json(&["drift"])["stale"], json!([]));
}

#[test]
fn a_line_cannot_be_kept_with_a_name_that_is_gone() {
    let (project, server) = compiled(|call| {
        let stale = call.user().lines().filter(|it| it.contains("[stale]"));
        stale.map(|line| operation(call, line, "keep", "")).collect()
    });
    project.replace("shop/pricing/rounding.py", "round_price", "to_cents");
    project.replace("shop/pricing/tax.py", "round_price", "to_cents");
    let (old, _) = difference(&project, || assert_eq!(project.run(&["compile"]).status, 1));
    assert_eq!(old, [""; 0]);
    assert!(
        server.calls()[3].user().contains("#round_price is now shop/pricing/rounding.py#to_cents.")
    );
}

#[test]
fn moved_and_deleted_code_needs_no_model() {
    let (project, server) = compiled(|_| json!([]));
    project.write("shop/pricing/cents.py", project.read("shop/pricing/rounding.py"));
    std::fs::remove_file(project.root().join("shop/pricing/rounding.py")).unwrap();
    project.replace("shop/pricing/tax.py", ".rounding", ".cents");
    project.json(&["build"]);
    assert!(
        project
            .read(PRICING)
            .contains(&format!("{ROUNDED} <!-- code:shop/pricing/cents.py#round_price@b2:"))
    );
    assert_eq!(project.json(&["drift"])["stale"], json!([]));

    project.write("shop/pricing/cents.py", "");
    project.replace("shop/pricing/tax.py", "def add_tax", "def other(): ...\n\n\ndef with_tax");
    project.replace("shop/pricing/tax.py", "round_price(price)", "price");
    assert_eq!(project.json(&["compile"])["deleted"].as_array().unwrap().len(), 2);
    assert!(
        !project.read(PRICING).contains(ROUNDED)
            && !project.read(PRICING).contains("## How it flows")
    );
    assert_eq!(server.calls().len(), 3);
}

#[test]
fn prose_that_a_person_changed_or_deleted_stays_so() {
    let (project, server) = compiled(|_| json!([]));
    project.replace(PRICING, "hands the price back as it is", "does nothing yet");
    let orders = ".lore/wiki/articles/orders.md";
    let kept: Vec<String> = project
        .read(orders)
        .lines()
        .filter(|it| !it.contains("by:model"))
        .map(str::to_owned)
        .collect();
    project.write(orders, kept.join("\n") + "\n");
    project.replace("shop/pricing/rounding.py", "return price", "return price or 0");
    assert_eq!(difference(&project, || drop(project.json(&["compile"]))), Default::default());
    assert_eq!(server.calls().len(), 3);
    assert!(
        project
            .run(&["drift"])
            .stdout
            .contains("changed  yours  shop/pricing/rounding.py#round_price")
    );
}

#[test]
fn an_answer_leaves_out_stale_lines() {
    let (mut project, _server) = compiled(|_| json!([]));
    project.variables.clear();
    let answer = || {
        project.json(&["query", "What hands the price back?", "--no-file-back"])["answer"]
            .to_string()
    };
    assert!(answer().contains(ROUNDED));
    project.replace("shop/pricing/rounding.py", "return price", "return price or 0");
    assert!(!answer().contains(ROUNDED));
}
