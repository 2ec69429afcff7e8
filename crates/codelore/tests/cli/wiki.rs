//! `build`, and what becomes of the pages over time.

use std::fs;

use expect_test::{expect, expect_file};
use serde_json::json;

use crate::{Project, SHOP};

const PRICING: &str = ".lore/wiki/articles/pricing.md";

fn built(fixture: &str) -> Project {
    let project = Project::new(fixture);
    project.json(&["build"]);
    project
}

/// The lines that `change` and a rebuild add to the wiki or take from it, without their comments.
fn difference(project: &Project, change: impl FnOnce()) -> String {
    let lines = || -> Vec<String> {
        let pages = project.files_in(".lore/wiki").into_iter();
        pages
            .flat_map(|(path, text)| {
                text.lines().map(|line| format!("{path}: {line}")).collect::<Vec<_>>()
            })
            .collect()
    };
    let before = lines();
    change();
    project.json(&["build"]);
    let after = lines();
    let only = |sign, these: &[String], those: &[String]| -> String {
        let lines =
            these.iter().filter(|line| !those.contains(line) && !line.contains(": lines: "));
        lines.map(|line| format!("{sign} {}\n", line.split(" <!--").next().unwrap())).collect()
    };
    only('-', &before, &after) + &only('+', &after, &before)
}

#[test]
fn the_wiki_is_the_same_in_every_copy_and_after_every_build() {
    let project = Project::new(SHOP);
    project.check(
        &["build"],
        expect![[r#"
            Mapped 8 files with 5 edges into 2 domains: orders, pricing.
            Wrote the wiki in .lore/wiki/: 6 pages created.
              created  .lore/wiki/index.md
              created  .lore/wiki/articles/overview.md
              created  .lore/wiki/articles/running-and-testing.md
              created  .lore/wiki/articles/public-api.md
              created  .lore/wiki/articles/orders.md
              created  .lore/wiki/articles/pricing.md

            Next
              Read                 ./.lore/wiki/articles/overview.md
              Browse               codelore -C . serve
              See what matters     codelore -C . rank
              See who uses a file  codelore -C . deps shop/orders/cart.py --reverse
        "#]],
    );
    let files = project.files_in(".lore");
    let all: String = files.iter().map(|(path, text)| format!("==> {path}\n{text}\n")).collect();
    expect_file!["shop_wiki.txt"].assert_eq(&all);

    project.check(
        &["build"],
        expect![[r#"
            Mapped 8 files with 5 edges into 2 domains: orders, pricing.
            The wiki in .lore/wiki/ is up to date (6 pages).

            Next
              Read                 ./.lore/wiki/articles/overview.md
              Browse               codelore -C . serve
              See what matters     codelore -C . rank
              See who uses a file  codelore -C . deps shop/orders/cart.py --reverse
        "#]],
    );
    assert_eq!(project.files_in(".lore"), files);
    assert_eq!(built(SHOP).files_in(".lore"), files);
}

#[test]
fn every_link_leads_somewhere() {
    let project =
        built(&format!("{SHOP}\n//- shop/pricing/a (b) #1.py\nfrom .tax import *\nclass Big: ..."));
    let mut count = 0;
    for (path, text) in project.files_in(".lore/wiki") {
        for link in text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap()) {
            let decoded = [("%20", " "), ("%28", "("), ("%29", ")"), ("%23", "#")];
            let link = decoded
                .iter()
                .fold(link.to_owned(), |link, (code, plain)| link.replace(code, plain));
            let page = project.root().join(".lore/wiki").join(&path);
            assert!(page.parent().unwrap().join(&link).exists(), "{link} in {path}");
            count += usize::from(link.contains('#'));
        }
    }
    assert!(count > 0);
}

#[test]
fn formatting_and_unrelated_edits_change_nothing() {
    let project = built(SHOP);
    let files = project.files_in(".lore");
    let tax = "shop/pricing/tax.py";
    project.replace(tax, "(price: int, rate: Rate)", "(\n    price: int,\n    rate: Rate,\n)");
    project.replace(
        tax,
        "\"\"\"Adds the tax to a net price.\"\"\"",
        "'''Adds the tax to\n    a net price.'''",
    );
    project.replace(
        tax,
        "return round_price(price)",
        "price += 1  # A fee.\n    return round_price(price)",
    );
    project.json(&["build"]);
    assert_eq!(project.files_in(".lore"), files);
}

#[test]
fn a_change_touches_only_the_lines_that_rest_on_it() {
    let project = built(SHOP);
    let change =
        || project.replace("shop/pricing/tax.py", "rate: Rate) -> int", "rate: Rate) -> float");
    expect![[r#"
        - articles/pricing.md: - [`def add_tax(price: int, rate: Rate) -> int`](../../../shop/pricing/tax.py): Adds the tax to a net price.
        - articles/public-api.md: | [`def add_tax(price: int, rate: Rate) -> int`](../../../shop/pricing/tax.py) | Adds the tax to a net price.
        + articles/pricing.md: - [`def add_tax(price: int, rate: Rate) -> float`](../../../shop/pricing/tax.py): Adds the tax to a net price.
        + articles/public-api.md: | [`def add_tax(price: int, rate: Rate) -> float`](../../../shop/pricing/tax.py) | Adds the tax to a net price.
    "#]].assert_eq(&difference(&project, change));
}

#[test]
fn what_people_wrote_changed_or_deleted_stays_so() {
    let project = built(SHOP);
    project.replace(PRICING, "Adds the tax to a net price.", "Adds VAT, never twice.");
    project.replace(PRICING, "## Key types", "Ask finance before changing rates.\n\n## Key types");
    let kept = project.read(PRICING);
    let kept: String =
        kept.split_inclusive('\n').filter(|line| !line.contains("def round_price")).collect();
    project.write(PRICING, kept.replace('\n', "\r\n"));
    project.replace("shop/pricing/tax.py", "def add_tax(price", "def add_tax(net");
    project.replace("shop/pricing/tax.py", "A share of the price.", "A percentage.");

    let build = project.json(&["build"]);
    let page = project.read(PRICING);
    assert!(page.contains("A percentage.") && page.contains("Adds VAT, never twice."), "{page}");
    assert!(page.contains("\r\nAsk finance before changing rates.\r\n"), "{page}");
    assert!(!page.contains("def round_price") && !page.contains("def add_tax(net"), "{page}");
    let report =
        build["pages"].as_array().unwrap().iter().find(|it| it["path"] == PRICING).unwrap();
    assert_eq!((&report["state"], &report["edited_lines"]), (&json!("updated"), &json!(1)));
}

#[test]
fn a_person_s_article_keeps_its_name() {
    let project = built(&format!("{SHOP}\n//- {PRICING}\n# Our prices\n\nMine."));
    assert_eq!(project.read(PRICING), "# Our prices\n\nMine.\n");
    assert!(project.read(".lore/wiki/articles/pricing-code.md").contains("domain: pricing"));
    assert!(project.read(".lore/wiki/index.md").contains("- [Our prices](articles/pricing.md)"));
}

#[test]
fn a_copy_of_a_page_does_not_take_over_and_an_emptied_page_is_filled() {
    let project = built(SHOP);
    let overview = project.read(".lore/wiki/articles/overview.md");
    project.write(".lore/wiki/articles/overview.md", "");
    project.write(".lore/wiki/articles/backup.md", project.read(PRICING));
    project.replace("shop/pricing/tax.py", "A share of the price.", "A percentage.");
    project.json(&["build"]);
    assert!(project.read(PRICING).contains("A percentage."));
    assert!(project.read(".lore/wiki/articles/backup.md").contains("A share of the price."));
    assert_eq!(project.read(".lore/wiki/articles/overview.md"), overview);
}

#[test]
fn wrapping_a_page_doubles_nothing() {
    let project = built(SHOP);
    let words = project.read(PRICING).replace(" by:build", "\nby:build");
    let (text, ids) = words.split_once("lines: ").unwrap();
    project.write(PRICING, format!("{text}lines: {}", ids.replace(' ', "\n")));
    project.json(&["build"]);
    assert_eq!(project.read(PRICING).matches("Prices and taxes.").count(), 1);
}

#[test]
fn lore_s_generated_index_is_replaced() {
    let index = "---\ntitle: Index\n---\n\n# Knowledge Base Index\n\n1 articles indexed.\n\n## depot\n\n- [[Intake]]";
    let article = "---\ntitle: Intake\n---\nText.";
    let project = built(&format!(
        "{SHOP}\n//- .lore/wiki/index.md\n{index}\n//- .lore/wiki/articles/intake.md\n{article}"
    ));
    assert_eq!(project.read(".lore/wiki/index.md").matches("Intake").count(), 1);
    assert_eq!(project.read(".lore/wiki/articles/intake.md"), format!("{article}\n"));
}

#[test]
fn the_stored_grouping_holds_until_regroup() {
    let project = built(SHOP);
    project.write(
        "shop/discounts/a.py",
        "from shop.pricing.tax import Rate, add_tax\nclass Coupon: ...\n",
    );
    project.write("shop/discounts/b.py", "from .a import Coupon\n");
    let names = |build: serde_json::Value| {
        build["domains"].as_array().unwrap().contains(&json!("discounts"))
    };
    assert!(!names(project.json(&["build"])));
    assert!(project.read(PRICING).contains("path: shop/discounts/"));
    assert_eq!(project.json(&["domains"])["stored"], true);
    assert!(names(project.json(&["build", "--regroup"])));
}

#[test]
fn a_page_whose_domain_is_gone_keeps_only_what_a_person_wrote() {
    let project = built(SHOP);
    project.replace(PRICING, "## Key types", "Mine.\n\n## Key types");
    fs::remove_dir_all(project.root().join("shop/pricing")).unwrap();
    project.json(&["build"]);
    let page = project.read(PRICING);
    assert!(page.contains("Mine.") && !page.contains("tax.py"), "{page}");

    let project = built(SHOP);
    fs::remove_dir_all(project.root().join("shop/pricing")).unwrap();
    project.json(&["build"]);
    assert!(!project.root().join(PRICING).exists());
}

#[test]
fn filters_are_remembered_until_cleared() {
    let project = Project::new(SHOP);
    let count = |arguments: &[&str]| project.json(arguments)["files"].as_u64().unwrap();
    assert_eq!(count(&["build", "--exclude", "tests", "--include", "*.py"]), 7);
    assert_eq!(count(&["metrics"]), 7);
    assert_eq!(count(&["build", "--exclude", ""]), 8);
}

#[test]
fn secrets_in_quoted_code_are_masked() {
    let token = format!("ghp_{}", "q7Zp2Lk9".repeat(5));
    let project =
        built(&format!("//- a.py\ndef call(key='{token}'):\n    \"\"\"Uses {token} today.\"\"\""));
    let all: String = project.files_in(".lore").into_values().collect();
    assert!(!all.contains(&token) && all.contains("def call(key='[masked]')"), "{all}");
}

#[test]
fn a_wiki_that_needs_mending_is_not_written() {
    let project = built(SHOP);
    project.replace("shop/orders/cart.py", "A customer's items.", "Items.");
    project.replace(PRICING, "## Key types", "<<<<<<< ours\n=======\n>>>>>>> theirs\n## Key types");
    let files = project.files_in(".lore");
    project.check(
        &["build"],
        expect![[r#"
        --- stderr
        error: .lore/wiki/articles/pricing.md has a merge conflict at line 30
        hint: resolve the conflict; for generated lines, either side will do
        --- status 2
    "#]],
    );
    assert_eq!(project.files_in(".lore"), files);

    project.write(".lore/codelore.json", r#"{"format": 3}"#);
    project.check(
        &["build"],
        expect![[r#"
            --- stderr
            error: the wiki has format 3, and this codelore knows formats up to 2
            hint: upgrade codelore
            --- status 2
        "#]],
    );
}

#[cfg(unix)]
#[test]
fn the_wiki_is_not_written_through_a_link() {
    let project = Project::new(SHOP);
    std::os::unix::fs::symlink("docs", project.root().join(".lore")).unwrap();
    project.check(
        &["build"],
        expect![[r#"
        --- stderr
        error: .lore is a link, and the wiki is never read or written through one
        hint: replace the link with a real file or folder
        --- status 2
    "#]],
    );
    assert_eq!(project.files_in("docs").len(), 1);
}
