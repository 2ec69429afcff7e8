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
    if call.step() == "review" {
        return approval(call);
    }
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

/// A review or a repair that finds every line true.
pub(crate) fn approval(call: &Call) -> Response {
    let lines =
        call.user().lines().filter(|it| it.contains(" [check] ") || it.contains(" [stale] "));
    let keep = |line: &str| json!({"line": line.split(' ').next(), "op": "keep"});
    Response::json(json!({"operations": lines.map(keep).collect::<Vec<_>>()}))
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
// Generated lines are left out, since a compile ends with a build.
fn difference(project: &Project, change: impl FnOnce()) -> (Vec<String>, Vec<String>) {
    let lines = || {
        let pages = project.files_in(".lore/wiki").into_values().collect::<String>();
        pages
            .lines()
            .filter(|it| {
                !it.starts_with("<!-- written:")
                    && !it.starts_with("lines:")
                    && !it.contains("by:build")
            })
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
        It turns a net price and a `Rate` into a price with tax. <!-- code:shop/pricing/tax.py#Rate@b2:53cda1a2 cites:1 by:model sum:7c4cd7 -->

        ## How it flows <!-- by:model sum:d375f9 -->

        1. `add_tax` rounds the price last, through `round_price`. <!-- code:shop/pricing/tax.py#add_tax@b2:a1783dc9 code:shop/pricing/rounding.py#round_price@b2:ccf52190 code:shop/orders/cart.py#Cart.total@b2:09fcdf1e cites:1 by:model sum:bdd16d -->

        ## Rules and traps <!-- by:model sum:220bec -->

        - `round_price` hands the price back as it is. <!-- code:shop/pricing/rounding.py#round_price@b2:ccf52190 cites:1 by:model sum:881313 -->

    "#]].assert_eq(&page[start..page.find("## Key files").unwrap()]);
    let overview = server.calls().into_iter().rfind(|it| it.step() == "prose").unwrap();
    assert!(overview.user().starts_with("The page: \"Overview") && overview.user().contains(TAXED));

    let unchanged = difference(&project, || {
        assert_eq!(project.json(&["compile", "--dry-run"])["calls"], 0);
        project.json(&["compile"]);
        project.json(&["build"]);
    });
    assert_eq!(
        (unchanged, project.read(PRICING), server.calls().len()),
        (Default::default(), page, 6)
    );
    assert_eq!(project.json(&["drift"])["stale"], json!([]));
    assert_eq!(project.json(&["lint"])["diagnostics"], json!([]));
}

#[test]
fn a_dry_run_counts_the_pages_and_no_prose_skips_them() {
    let server = Server::scripted([]);
    let project = built(&server);
    assert_eq!(project.json(&["compile", "--dry-run"])["calls"], 6);
    assert_eq!(project.json(&["compile", "--dry-run", "--no-review"])["calls"], 3);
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
    assert_eq!(project.json(&["compile", "--dry-run"])["calls"], 2);
}

#[test]
fn repair_touches_only_the_lines_that_cite_the_change() {
    let (project, server) = compiled(|call| {
        json!([
            operation(call, TAXED, "keep", ""),
            operation(
                call,
                ROUNDED,
                "replace",
                "`round_price` hands the price back in whole cents."
            )
        ])
    });
    project.replace("shop/pricing/rounding.py", "return price", "return whole_cents(price)");
    assert_eq!(project.run(&["drift"]).status, 1);
    let (old, new) = difference(&project, || assert_eq!(project.json(&["compile"])["repaired"], 2));
    assert!(old.len() == 2 && old[1].starts_with(&format!("- {ROUNDED}")), "{old:?}");
    assert!(
        new.len() == 2
            && new[0].starts_with(&format!("1. {TAXED}"))
            && new[1].starts_with("- `round_price` hands the price back in whole cents. <!--"),
        "{new:?}"
    );
    expect![[r#"
        <article slug="pricing" title="pricing">
        …
        ¶1 [locked] ## How it flows
        ¶2 [stale] 1. `add_tax` rounds the price last, through `round_price`.
        ¶3 [locked] ## Rules and traps
        ¶4 [stale] - `round_price` hands the price back as it is.
        ¶5 [locked] ## Key files
        …
        </article>
        <changes>
        shop/pricing/rounding.py#round_price has changed.
        </changes>
        <code>
        ## `shop/pricing/tax.py` (excerpts; cited)

        ```python
        # ... line 8:
        def add_tax(price: int, rate: Rate) -> int:
            """Adds the tax to a net price."""
            return round_price(price)
        ```

        ## `shop/pricing/rounding.py` (whole; cited)

        ```python
        def round_price(price):
            from .tax import Rate
            return whole_cents(price)
        ```

        ## `shop/orders/cart.py` (excerpts; cited)

        ```python
        # ... line 7:
        class Cart:
            # ... line 10:
            def total(self, rate: Rate) -> int:
                return add_tax(1, rate)
        # ... to line 15
        ```
        </code>
        <symbols>
        add_tax, round_price, Cart, Cart.total
        </symbols>
    "#]]
    .assert_eq(server.calls()[6].user());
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
        server.calls()[6].user().contains("#round_price is now shop/pricing/rounding.py#to_cents.")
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
    assert_eq!(server.calls().len(), 6);
}

#[test]
fn prose_that_a_person_changed_or_deleted_stays_so() {
    let (project, server) = compiled(|_| json!([]));
    project.replace(PRICING, "hands the price back as it is", "does nothing yet");
    project.replace(PRICING, "rounds the price last", "ends");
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
    assert_eq!(server.calls().len(), 6);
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

#[test]
fn the_second_look_mends_or_drops_what_the_code_does_not_bear_out() {
    const FALSE: &str = "`add_tax` rounds the price before anything else.";
    const MENDED: &str = "`add_tax` rounds the price and does nothing else.";
    const ASTRAY: &str = "Customers love the quarterly newsletter.";
    let server = Server::new(|call| match call.step() {
        "review" => {
            let lines = call.user().lines().filter(|it| it.contains(" [check] "));
            let judge = |line: &str| {
                let op = if line.contains(FALSE) {
                    "replace"
                } else if line.contains(ASTRAY) {
                    "delete"
                } else {
                    "keep"
                };
                json!({"line": line.split(' ').next(), "op": op, "content": MENDED})
            };
            Response::json(json!({"operations": lines.map(judge).collect::<Vec<_>>()}))
        }
        _ => prose(
            call,
            &[FALSE, ASTRAY].map(|it| sentence("rules", it, &["add_tax"]))
                [..2 * usize::from(call.user().starts_with("The page: \"pricing"))],
        ),
    });
    let project = built(&server);
    project.json(&["compile", "--no-review"]);
    assert_eq!(project.read(PRICING).matches("review:none").count(), 5);
    assert_eq!(project.json(&["compile", "--dry-run"])["calls"], 3);
    assert_eq!(project.json(&["compile"])["deleted"][0]["text"], format!("- {ASTRAY}"));
    let page = project.read(PRICING);
    assert!(page.contains(MENDED) && page.contains(TAXED), "{page}");
    assert!([FALSE, ASTRAY, "review:none"].iter().all(|it| !page.contains(it)), "{page}");
    assert_eq!(project.json(&["compile", "--dry-run"])["calls"], 0);
}

#[test]
fn only_the_refused_sentence_is_asked_for_again() {
    const MENDED: &str = "`add_tax` hands the price to `round_price`.";
    let server = Server::new(|call| match call.user().split_once("<refused>") {
        Some((_, refused)) => {
            assert!(refused.contains("apply_discount") && !refused.contains(TAXED));
            Response::json(json!({"lines": [sentence("rules", MENDED, &["add_tax"])]}))
        }
        None => prose(
            call,
            &[sentence("rules", "`add_tax` hands the price to `apply_discount`.", &["add_tax"])],
        ),
    });
    let project = built(&server);
    assert_eq!(project.json(&["compile"])["declined"], json!([]));
    assert!([MENDED, TAXED, ROUNDED].iter().all(|it| project.read(PRICING).contains(it)));
}

#[test]
fn a_repair_sees_the_code_as_it_was_in_an_earlier_commit() {
    let (project, server) = compiled(|call| json!([operation(call, TAXED, "keep", "")]));
    project.git(&["init", "-q", "-b", "main"]);
    project.commit();
    project.replace("shop/pricing/tax.py", "round_price(price)", "round_price(price + 0)");
    project.commit();
    project.json(&["compile"]);
    let prompt = server.calls()[6].user().to_owned();
    let (_, before) = prompt.split_once("<before of=\"shop/pricing/tax.py#add_tax\">").unwrap();
    assert!(before.split("</before>").next().unwrap().contains("round_price(price)\n"));
}

#[test]
fn a_line_that_rests_on_a_signature_alone_is_deepened_with_no_call() {
    let (project, server) = compiled(|_| json!([]));
    let page = project.read(PRICING);
    let line = page.lines().find(|it| it.contains(TAXED)).unwrap();
    let (start, end) = (line.find("code:").unwrap(), line.find("by:model").unwrap());
    let mut fields = page.split_whitespace();
    let signature =
        fields.find(|it| it.starts_with("code:shop/pricing/tax.py#add_tax@s2:")).unwrap();
    project.replace(PRICING, line, &format!("{}{signature} {}", &line[..start], &line[end..]));
    project.json(&["compile"]);
    assert_eq!((project.read(PRICING), server.calls().len()), (page, 6));
}
