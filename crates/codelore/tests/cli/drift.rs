//! `drift`, and what `build` does about it.

use expect_test::expect;

use crate::{Project, SHOP};

/// Two functions in one language, with the same file after a formatter.
struct Sample {
    path: &'static str,
    head: &'static str,
    taxed: &'static str,
    rounded: &'static str,
    tail: &'static str,
    formatted: &'static str,
    /// What stands before a function's name in its id.
    scope: &'static str,
    /// Replaces the first in the signature of `taxed`.
    parameter: [&'static str; 2],
}

const SAMPLES: &[Sample] = &[
    Sample {
        path: "shop/tax.py",
        head: "",
        taxed: "def taxed(net):\n  '''Adds tax.'''\n  return net*120\n",
        rounded: "def rounded(sum):\n  return sum+1\n",
        tail: "",
        formatted: "# Prices.\n\n\ndef taxed(\n    net,\n):\n    \"\"\"Adds\n    tax.\"\"\"\n    return net * 120\n\n\ndef rounded(sum):\n    return sum + 1\n",
        scope: "",
        parameter: ["(net)", "(net, rate)"],
    },
    Sample {
        path: "shop/tax.ts",
        head: "",
        taxed: "/** Adds tax. */\nexport function taxed(net: number) { return net*120 }\n",
        rounded: "export function rounded(sum: number) { return sum+1 }\n",
        tail: "",
        formatted: "/**\n * Adds tax.\n */\nexport function taxed(\n  net: number,\n) {\n  return net * 120;\n}\n\nexport function rounded(sum: number) {\n  return sum + 1;\n}\n",
        scope: "",
        parameter: ["(net: number)", "(net: bigint)"],
    },
    Sample {
        path: "shop/tax.rs",
        head: "",
        taxed: "/// Adds tax.\npub fn taxed(net: u32) -> u32 { net*120 }\n",
        rounded: "pub fn rounded(sum: u32) -> u32 { sum+1 }\n",
        tail: "",
        formatted: "/// Adds\n/// tax.\npub fn taxed(\n    net: u32,\n) -> u32 {\n    net * 120\n}\n\npub fn rounded(sum: u32) -> u32 {\n    sum + 1\n}\n",
        scope: "",
        parameter: ["(net: u32)", "(net: u64)"],
    },
    Sample {
        path: "shop/tax.go",
        head: "package shop\n",
        taxed: "// Adds tax.\nfunc taxed(net int) int { return net*120 }\n",
        rounded: "func rounded(sum int) int { return sum+1 }\n",
        tail: "",
        formatted: "package shop\n\n// Adds\n// tax.\nfunc taxed(\n\tnet int,\n) int {\n\treturn net * 120\n}\n\nfunc rounded(sum int) int {\n\treturn sum + 1\n}\n",
        scope: "",
        parameter: ["(net int)", "(net, rate int)"],
    },
    Sample {
        path: "shop/Tax.java",
        head: "class Tax {\n",
        taxed: "/** Adds tax. */\nint taxed(int net) { return net*120; }\n",
        rounded: "int rounded(int sum) { return sum+1; }\n",
        tail: "}\n",
        formatted: "class Tax\n{\n    /**\n     * Adds tax.\n     */\n    int taxed(int net)\n    {\n        return net * 120;\n    }\n\n    int rounded(int sum)\n    {\n        return sum + 1;\n    }\n}\n",
        scope: "Tax.",
        parameter: ["(int net)", "(long net)"],
    },
];

const NOTES: &str = ".lore/wiki/articles/notes.md";

impl Sample {
    fn file(&self, functions: &[&str]) -> String {
        [self.head, &functions.concat(), self.tail].concat()
    }

    /// A page whose lines rest on the signature of `taxed`, on its body, and on that of `rounded`.
    fn project(&self) -> Project {
        let project = Project::new("");
        project.write(self.path, self.file(&[self.taxed, self.rounded]));
        let line =
            |name, part| format!("True. <!-- code:{}#{}{name}@{part} -->\n", self.path, self.scope);
        project.write(
            NOTES,
            [line("taxed", "s1"), line("taxed", "b1"), line("rounded", "b1")].concat(),
        );
        assert_eq!(project.json(&["drift", "--accept"])["accepted"].as_array().unwrap().len(), 3);
        project
    }
}

/// Each stale line as `line state`, with the name that it has now.
fn findings(project: &Project) -> String {
    let run = project.run(&["drift", "--json"]);
    let drift: serde_json::Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
    let stale = drift["stale"].as_array().unwrap().iter().filter(|it| it["file"] == NOTES);
    let describe = |it: &serde_json::Value| {
        let now =
            it["now"].as_str().map(|now| format!(" {}", now.rsplit(['#', '.']).next().unwrap()));
        format!("{} {}{}", it["line"], it["state"].as_str().unwrap(), now.unwrap_or_default())
    };
    stale.map(describe).collect::<Vec<_>>().join(", ")
}

#[test]
fn each_change_is_found_on_exactly_the_lines_that_rest_on_it() {
    for sample in SAMPLES {
        let (project, &Sample { path, taxed, rounded, parameter, .. }) = (sample.project(), sample);
        let check = |text: String, expected: &str| {
            project.write(path, &text);
            assert_eq!(findings(&project), expected, "{text}");
        };
        let edited = |old, new| sample.file(&[&taxed.replace(old, new), rounded]);
        check(sample.formatted.to_owned(), "");
        check(sample.formatted.replace('\n', "\r\n"), "");
        check(sample.file(&[&rounded.replace("rounded", "added"), rounded, taxed]), "");
        check(edited("120", "119"), "2 changed");
        check(edited(parameter[0], parameter[1]), "1 changed, 2 changed");
        check(edited("Adds", "Removes"), "1 changed, 2 changed");
        check(edited("taxed", "gross"), "1 gone gross, 2 gone gross");
        check(sample.file(&[rounded]), "1 gone, 2 gone");
        project.write(&path.replace("shop/", "till/"), sample.file(&[taxed]));
        check(sample.file(&[rounded]), "1 moved taxed, 2 moved taxed");
    }
}

#[test]
fn a_new_overload_is_no_change_to_the_old_one() {
    let java = &SAMPLES[4];
    let project = java.project();
    project.write(java.path, java.file(&["int taxed() { return 0; }\n", java.taxed, java.rounded]));
    assert_eq!(findings(&project), "");
}

fn built() -> Project {
    let project = Project::new(SHOP);
    project.json(&["build"]);
    project
}

#[test]
fn build_mends_its_own_lines_and_no_others_change() {
    let project = built();
    project.check(
        &["drift"],
        expect![[r#"
            No drift in 40 lines that rest on code.
        "#]],
    );
    let before = project.files_in(".lore/wiki");
    project.replace("shop/pricing/tax.py", "rate: Rate) -> int", "rate: Rate) -> float");
    project.replace("shop/orders/cart.py", "import requests\n", "");
    project.replace(
        "shop/orders/checkout.py",
        "def pay",
        "class Receipt:\n    '''Proof.'''\n\n\ndef pay",
    );
    project.replace("README.md", "takes orders", "takes no orders");
    project.check(
        &["drift"],
        expect![[r#"
            .lore/wiki/articles/orders.md
              43  changed  shop/orders/cart.py no longer imports requests

            .lore/wiki/articles/overview.md
               7  changed  README.md
              19  changed  shop/orders/cart.py no longer imports requests
              52  changed  shop/orders/cart.py no longer imports requests

            .lore/wiki/articles/pricing.md
              36  changed  shop/pricing/tax.py#add_tax

            .lore/wiki/articles/public-api.md
              20  changed  shop/pricing/tax.py#add_tax

            Important code that no page covers
              shop/orders/checkout.py#Receipt  .lore/wiki/articles/orders.md
            --- stderr
            note: 6 lines: run `codelore build`
            note: `codelore build` adds the code that no page covers
            --- status 1
        "#]],
    );
    project.check(&["drift", "--format", "github"], expect![[r#"
        ::error file=.lore/wiki/articles/orders.md,line=43,title=Stale line::changed: shop/orders/cart.py no longer imports requests; run `codelore build`
        ::error file=.lore/wiki/articles/overview.md,line=7,title=Stale line::changed: README.md; run `codelore build`
        ::error file=.lore/wiki/articles/overview.md,line=19,title=Stale line::changed: shop/orders/cart.py no longer imports requests; run `codelore build`
        ::error file=.lore/wiki/articles/overview.md,line=52,title=Stale line::changed: shop/orders/cart.py no longer imports requests; run `codelore build`
        ::error file=.lore/wiki/articles/pricing.md,line=36,title=Stale line::changed: shop/pricing/tax.py#add_tax; run `codelore build`
        ::error file=.lore/wiki/articles/public-api.md,line=20,title=Stale line::changed: shop/pricing/tax.py#add_tax; run `codelore build`
        ::notice file=shop/orders/checkout.py,title=Not in the wiki::No page covers shop/orders/checkout.py#Receipt. `codelore build` adds it.
        --- stderr
        note: 6 lines: run `codelore build`
        note: `codelore build` adds the code that no page covers
        --- status 1
    "#]]);
    let drift: serde_json::Value =
        serde_json::from_str(&project.run(&["drift", "--json"]).stdout).unwrap();
    let is_stale = |page: &str, line: usize| {
        let mut stale = drift["stale"].as_array().unwrap().iter();
        stale.any(|it| it["file"] == format!(".lore/wiki/{page}") && it["line"] == line)
    };

    project.json(&["build"]);
    let after = project.json(&["drift"]);
    assert_eq!([&after["stale"], &after["uncovered"]], [&serde_json::json!([]); 2]);
    let after = project.files_in(".lore/wiki");
    for (page, text) in &before {
        for (line, number) in text.lines().zip(1..).filter(|it| it.0.contains(" code:")) {
            assert!(is_stale(page, number) || after[page].contains(line), "{line}");
        }
    }
}

#[test]
fn a_file_that_does_not_parse_costs_no_line() {
    let project = built();
    let before = project.files_in(".lore/wiki");
    project.replace("shop/orders/checkout.py", "def pay(", "def (");
    let drift = project.json(&["drift"]);
    let stale = drift["stale"].as_array().unwrap();
    assert!(!stale.is_empty() && stale.iter().all(|it| it["state"] == "unknown"), "{drift}");
    project.json(&["build"]);
    let after = project.files_in(".lore/wiki");
    for (page, text) in &before {
        text.lines()
            .filter(|it| it.contains("#pay@"))
            .for_each(|it| assert!(after[page].contains(it), "{it}"));
    }
}

#[test]
fn an_edited_line_is_reported_until_it_is_accepted() {
    let project = built();
    let pages = project.files_in(".lore/wiki/articles");
    let page = pages.iter().find(|it| it.1.contains("Adds the tax to a net price.")).unwrap().0;
    let page = &format!(".lore/wiki/articles/{page}");
    project.replace(page, "Adds the tax to a net price.", "Never call it twice.");
    project.replace("shop/pricing/tax.py", "price: int,", "net: int,");
    project.json(&["build"]);
    project.check(
        &["drift"],
        expect![[r#"
        .lore/wiki/articles/pricing.md
          36  changed  yours  shop/pricing/tax.py#add_tax
        --- stderr
        note: 1 line: check the text, then run `codelore drift --accept`
        --- status 1
    "#]],
    );
    assert_eq!(project.json(&["search", "twice"])["hits"][0]["stale"], true);
    project.check(
        &["drift", "--accept", "nowhere:3"],
        expect![[r#"
        --- stderr
        error: there is no page nowhere
        hint: give PAGE:LINE as `codelore drift` shows it
        --- status 2
    "#]],
    );
    project.check(
        &["drift", "--accept"],
        expect![[r#"
        .lore/wiki/articles/pricing.md
          36  changed  yours  shop/pricing/tax.py#add_tax
        --- stderr
        note: accepted 1 line as true of the code as it is now
    "#]],
    );
    project.json(&["build"]);
    assert_eq!(stale_states(&project), [""; 0]);
    assert!(project.read(page).contains("Never call it twice."));
    assert_eq!(project.json(&["search", "twice"])["hits"][0]["stale"], false);
}

#[test]
fn branches_that_touch_different_domains_merge() {
    let project = built();
    let git = |arguments: &str| {
        let mut command = project.command("git", &project.root());
        command.args(["-c", "user.name=a", "-c", "user.email=a@example.com"]);
        let output = command.args(arguments.split(' ')).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    };
    let commit = || {
        project.json(&["build"]);
        git("add -A");
        git("commit -qm change");
    };
    git("init -qb first");
    commit();
    git("checkout -qb second");
    project.replace("shop/pricing/tax.py", "price: int,", "net: int,");
    project.replace("shop/pricing/__init__.py", "Prices and taxes", "What things cost");
    let rename =
        |old, new| std::fs::rename(project.root().join(old), project.root().join(new)).unwrap();
    rename("shop/pricing/rounding.py", "shop/pricing/cents.py");
    project.replace("shop/pricing/tax.py", ".rounding", ".cents");
    project.write("shop/pricing/discount.py", "class Discount:\n    '''Less.'''\n");
    commit();
    git("checkout -q first");
    project.replace("shop/orders/checkout.py", "Takes the money.", "Charges the card.");
    project.replace("shop/orders/__init__.py", "Carts and checkout", "How things are bought");
    rename("shop/orders/checkout.py", "shop/orders/till.py");
    project.write("shop/orders/refund.py", "class Refund:\n    '''Back.'''\n");
    commit();
    git("merge -q second -m merge");
    assert_eq!(stale_states(&project), [""; 0]);
}

#[test]
fn a_page_with_its_edits_follows_a_renamed_folder() {
    const PAGE: &str = ".lore/wiki/articles/pricing.md";
    let project = built();
    let text = project.read(PAGE).replace("Adds the tax to a net price.", "Never call it twice.");
    let kept = text.lines().filter(|line| !line.contains("[`def round_price"));
    project.write(PAGE, kept.collect::<Vec<_>>().join("\n"));
    assert!(text.contains("[`def round_price"));
    std::fs::rename(project.root().join("shop/pricing"), project.root().join("shop/money"))
        .unwrap();
    project.replace("shop/orders/cart.py", "shop.pricing", "shop.money");
    assert!(project.json(&["domains"]).to_string().contains("\"pricing\""));
    for _ in 0..2 {
        project.json(&["build"]);
        let page = project.read(PAGE);
        assert!(
            page.contains("path: shop/money/") && !page.contains("[`def round_price"),
            "{page}"
        );
        assert!(page.contains("twice.") && page.matches("[`def add_tax").count() == 1, "{page}");
    }
}

#[test]
fn a_mistyped_anchor_is_not_accepted() {
    let project = built();
    let line = "True. <!-- code:shop/pricing/tax.py#add_tx@b1 -->\n";
    project.write(NOTES, line);
    let run = project.run(&["drift", "--accept"]);
    assert!(
        run.status == 2 && run.stderr.contains("#add_tx, which does not exist"),
        "{}",
        run.stderr
    );
    assert_eq!(project.read(NOTES), line);
}

#[test]
fn there_is_no_drift_without_a_wiki() {
    Project::new(SHOP).check(
        &["drift"],
        expect![[r#"
        --- stderr
        error: there is no wiki in ROOT
        hint: write one with `codelore build`
        --- status 2
    "#]],
    );
}

fn stale_states(project: &Project) -> Vec<serde_json::Value> {
    let drift: serde_json::Value =
        serde_json::from_str(&project.run(&["drift", "--json"]).stdout).unwrap();
    drift["stale"].as_array().unwrap().iter().map(|line| line["state"].clone()).collect()
}

#[test]
fn what_replaces_or_encloses_a_definition_changes_it() {
    let cases = [
        ("a.py", "f", "def f(): return 1\n", "def f(): return 1\ndef f(): return 0\n"),
        ("a.js", "A.f", "class A { f() { g() } }\n", "class A { f() { g() } f() {} }\n"),
        (
            "a.rs",
            "A.f",
            "#[cfg(unix)]\nimpl A { fn f() {} }\n",
            "#[cfg(windows)]\nimpl A { fn f() {} }\n",
        ),
        ("a.rs", "A.f", "impl<T: B> A<T> { fn f() {} }\n", "impl<T: C> A<T> { fn f() {} }\n"),
    ];
    for (path, symbol, old, new) in cases {
        let project = Project::new(&format!("//- {path}\n{old}"));
        project.write(".lore/wiki/articles/a.md", format!("So.<!--code:{path}#{symbol}@b2-->\n"));
        project.json(&["drift", "--accept"]);
        assert_eq!(project.json(&["drift"])["unknown"], 0);
        project.write(path, new);
        assert_eq!(stale_states(&project), ["changed"], "{new}");
        project.json(&["drift", "--accept"]);
        assert_eq!(stale_states(&project), [""; 0]);
    }
}

#[test]
fn an_anchor_is_watched_in_any_markdown_file_and_below_a_fence_that_was_left_open() {
    let project = Project::new("//- a.py\ndef f(): ...");
    let line = "So. <!-- code:a.py#gone@p1 -->\n";
    for path in ["articles/a.markdown", "articles/B.MD", "top.md"] {
        project.write(&format!(".lore/wiki/{path}"), line);
    }
    project.write(
        ".lore/wiki/articles/c.md",
        format!("```sh\nls\n\n{line}\n```mermaid\nflowchart LR\n```\n"),
    );
    assert_eq!(stale_states(&project), ["gone"; 4]);
}

#[test]
fn the_address_of_an_import_gives_no_password_away() {
    let project = Project::new("//- a.js\nimport x from 'https://ann:tulip@cdn.example.org/x.js'");
    project.json(&["build"]);
    let shown = format!("{:?} {}", project.files_in(".lore/wiki"), project.json(&["analyze"]));
    assert!(shown.contains("cdn.example.org") && !shown.contains("tulip"), "{shown}");
}

#[test]
fn an_import_that_proves_to_be_local_is_still_an_import() {
    let main = "import { sum } from '@shop/sums';\nexport const total = sum();\n";
    let project = Project::new(&format!(
        "//- app/main.ts\n{main}//- sums/mod.ts\nexport function sum() {{}}\n"
    ));
    project.json(&["build"]);
    project.write("deno.json", r#"{"imports": {"@shop/sums": "./sums/mod.ts"}}"#);
    assert_eq!(project.json(&["drift"])["stale"], serde_json::json!([]));
    project.write("app/main.ts", main.replace("@shop/sums", "@shop/sumsy"));
    assert!(project.run(&["drift"]).stdout.contains("no longer imports @shop/sums"));
}
