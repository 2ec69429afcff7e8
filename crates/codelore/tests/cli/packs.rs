//! `search` and `pack`.

use std::io::Write;
use std::process::Stdio;

use expect_test::expect;
use serde_json::json;

use crate::{Project, SHOP};

fn first_hit(project: &Project, text: &str) -> String {
    let hit = &project.json(&["search", text])["hits"][0];
    format!("{}:{}", hit["path"].as_str().unwrap_or("none"), hit["line"])
}

#[test]
fn search_covers_code_and_documents() {
    let project = Project::new(SHOP);
    project.check(&["search", "rounded", "prices", "--top", "5"], expect![[r#"
        shop/pricing/rounding.py
          1  round_price  def round_price(price):

        shop/pricing/tax.py
           1           from .rounding import round_price
           5  Rate     """A share of the price."""
          10  add_tax  return round_price(price)

        docs/pricing.md
          3  `add_tax` takes a `Rate`, and `round_price` runs last. Call `add_tax` once for each `Rate`.
        --- stderr
        note: the best 3 of 5 files with these words; --top lists more
    "#]]);
    project.check(
        &["search", "zebra"],
        expect![[r#"
        --- stderr
        note: no text has `zebra`; `codelore find` allows for misspelt names
    "#]],
    );
    project.check(
        &["search", " "],
        expect![[r#"
        --- stderr
        error: there is nothing to search for
        hint: give some words, a name or a message
        --- status 2
    "#]],
    );
    assert_eq!(first_hit(&project, "addTax"), "shop/pricing/tax.py:8");
}

#[test]
fn any_script_and_any_punctuation_is_just_text() {
    let project = Project::new(
        "//- a.txt\nfirst\n消費税率を計算する\nif (a <=> b) NOT \"x*\n//- b.txt\n税金\nnot a b x",
    );
    assert_eq!(first_hit(&project, "税率"), "a.txt:2");
    assert_eq!(first_hit(&project, "金"), "b.txt:1");
    for text in ["<=>", "(a <=> b", "NOT \"x*"] {
        assert_eq!(first_hit(&project, text), "a.txt:3", "{text}");
    }
}

#[test]
fn our_own_pages_are_searched_but_never_packed() {
    let project = Project::new(SHOP);
    project.write(".gitignore", ".lore/\n");
    project.write(".lore/wiki/articles/zoo.md", "Zebras pay tax. <!-- by:model sum:5be1 -->\n");
    project.write("openspec/specs/zoo/spec.md", "Okapis pay tax.\n");
    assert_eq!(project.json(&["search", "zebra"])["hits"][0]["snippet"], "Zebras pay tax.");
    assert_eq!(first_hit(&project, "okapi"), "openspec/specs/zoo/spec.md:1");
    assert_eq!(project.json(&["search", "okapi", "--exclude", "openspec"])["hits"], json!([]));
    for arguments in [&["pack"][..], &["pack", "--task", "zebras and okapis pay tax"]] {
        assert!(!project.run(arguments).stdout.contains("zoo"));
    }
}

#[test]
fn a_task_gets_its_code() {
    let project = Project::new(SHOP);
    project.check(
        &["pack", "--task", "Tax is added twice", "--budget", "200"],
        expect![[r###"
        ## `shop/pricing/tax.py` (excerpts; matches Tax)

        ```python
        # ... line 8:
        def add_tax(price: int, rate: Rate) -> int:
            """Adds the tax to a net price."""
            return round_price(price)
        ```

        ## `shop/pricing/__init__.py` (whole; matches Tax)

        ```python
        """Prices and taxes."""
        ```

        ## `shop/orders/cart.py` (excerpts; matches Tax)

        ```python
        """What a customer is about to buy."""
        import requests
        from shop.pricing.tax import Rate, add_tax
        from .missing import helper
        # ... to line 15
        ```

        ## `shop/pricing/rounding.py` (whole; matches Tax)

        ```python
        def round_price(price):
            from .tax import Rate
            return price
        ```

        ## Left out

        - 1 more file with words of the task
        --- stderr
        note: 190 of 200 tokens, from 4 files
    "###]],
    );
}

#[test]
fn a_task_can_come_from_stdin() {
    let project = Project::new(SHOP);
    let mut command = project.command(env!("CARGO_BIN_EXE_codelore"), &project.root());
    command.args(["-C", ".", "pack", "--task", "-", "--json"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"It takes the money\xff").unwrap();
    let pack: serde_json::Value =
        serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(pack["files"][0]["path"], "shop/orders/checkout.py");
    assert_eq!(pack["files"][0]["lines"], json!([[1, 6]]));
}

#[test]
fn an_entity_brings_what_it_uses_and_what_uses_it() {
    let project = Project::new(SHOP);
    project.check(&["pack", "Cart.total", "--format", "xml"], expect![[r#"
        <pack>
        <file path="shop/orders/cart.py" shown="excerpts" reason="target"><![CDATA[
        # ... line 2:
        import requests
        from shop.pricing.tax import Rate, add_tax
        from .missing import helper


        class Cart:
            # ... line 10:
            def total(self, rate: Rate) -> int:
                return add_tax(1, rate)


        def main():
            Cart().total(Rate())
        ]]></file>
        <file path="shop/pricing/tax.py" shown="excerpts" reason="direct dependency, through Cart.total"><![CDATA[
        # ... line 4:
        class Rate:
            """A share of the price."""


        def add_tax(price: int, rate: Rate) -> int:
            """Adds the tax to a net price."""
            return round_price(price)
        ]]></file>
        <file path="shop/orders/checkout.py" shown="excerpts" reason="direct dependent, through Cart.total"><![CDATA[
        # ... line 4:
        def pay(cart: Cart):
            """Takes the money."""
            return cart.total(None)
        ]]></file>
        <file path="tests/test_cart.py" shown="excerpts" reason="direct dependent, through Cart.total"><![CDATA[
        # ... line 4:
        def test_total():
            Cart().total(None)
        ]]></file>
        <file path="shop/pricing/rounding.py" shown="whole" reason="transitive dependency, through add_tax"><![CDATA[
        def round_price(price):
            from .tax import Rate
            return price
        ]]></file>
        </pack>
        --- stderr
        note: 329 of 8,000 tokens, from 5 files
    "#]]);
    let files = &project.json(&["pack", "pay", "--task", "rounding"])["files"];
    assert_eq!([&files[0]["reason"], &files[1]["path"]], ["target", "shop/pricing/rounding.py"]);
}

#[test]
fn an_overview_starts_with_the_readme() {
    let project = Project::new(SHOP);
    project.check(
        &["pack", "--budget", "300"],
        expect![[r###"
        ## `README.md` (whole; introduction)

        ```md
        # Shop

        Shop takes orders and works out what they cost.
        ```

        ## `shop/orders/cart.py` (whole; entry point)

        ```python
        """What a customer is about to buy."""
        import requests
        from shop.pricing.tax import Rate, add_tax
        from .missing import helper


        class Cart:
            """A customer's items. Never shared."""

            def total(self, rate: Rate) -> int:
                return add_tax(1, rate)


        def main():
            Cart().total(Rate())
        ```

        ## `shop/pricing/tax.py` (whole; central)

        ```python
        from .rounding import round_price


        class Rate:
            """A share of the price."""


        def add_tax(price: int, rate: Rate) -> int:
            """Adds the tax to a net price."""
            return round_price(price)
        ```

        ## `shop/pricing/rounding.py` (whole; central)

        ```python
        def round_price(price):
            from .tax import Rate
            return price
        ```

        ## Left out

        - `pyproject.toml`
        - `shop/orders/checkout.py`
        - `shop/__init__.py`
        - `shop/orders/__init__.py`
        - 3 more files: 1 in docs/
        --- stderr
        note: 270 of 300 tokens, from 4 files
    "###]],
    );
    let all = project.json(&["pack"]);
    assert!(all["files"].as_array().unwrap().iter().all(|file| file["shown"] == "whole"));
}

#[test]
fn secrets_stay_out() {
    let token = format!("ghp_{}", "q7Zp".repeat(9));
    let project = Project::new(&format!(
        "//- .env\nDEPLOY=hunter2\n//- deploy.lua\nhost = 'shop'\ndeploy_key = '{token}'\nrun"
    ));
    project.check(
        &["pack", "--task", "deploy"],
        expect![[r#"
            ## `deploy.lua` (whole; matches deploy)

            ```lua
            host = 'shop'
            deploy_key = '[masked]'
            run
            ```

            ## Left out

            - 1 more file with words of the task
            --- stderr
            warning: left out .env, since such a file holds secrets
            warning: masked a secret at deploy.lua:2
            note: 44 of 8,000 tokens, from 1 file
        "#]],
    );
    project.check(
        &["search", "deploy"],
        expect![[r#"
        deploy.lua
          2  deploy_key = '[masked]'
        --- stderr
        warning: left out .env, since such a file holds secrets
        note: the best 1 of 2 files with these words; --top lists more
    "#]],
    );
    project.check(
        &["pack", ".env"],
        expect![[r#"
        --- stderr
        warning: left out .env, since such a file holds secrets
        error: there is no text to pack
        hint: binary files, files over 4 MiB and files of secrets are never packed
        --- status 2
    "#]],
    );
    assert_eq!(project.json(&["pack"])["files"][0]["lines"], json!([[1, 1], [3, 3]]));
    assert_eq!(project.json(&["search", &token])["hits"], json!([]));
}

#[test]
fn a_pack_that_cannot_be_made_says_why() {
    let project = Project::new(SHOP);
    project.check(
        &["pack", "--budget", "5"],
        expect![[r#"
        --- stderr
        error: a budget of 5 tokens is too small for anything
        hint: naming one file takes 15, and code needs a few hundred
        --- status 2
    "#]],
    );
    project.check(
        &["pack", "--task", "the zebra"],
        expect![[r#"
        --- stderr
        error: no file matches the task
        hint: use words, names or messages that the code has, or give no task for an overview
        --- status 2
    "#]],
    );
    project.check(
        &["pack", "--task", ""],
        expect![[r#"
        --- stderr
        error: the task is empty
        hint: say what is to be done, or give no task for an overview
        --- status 2
    "#]],
    );
}

#[test]
fn an_excerpt_hides_a_value_whose_name_it_leaves_out() {
    let (password, filler) = (["sun", "shine", "42"].concat(), "other: 1\n".repeat(80));
    let project = Project::new(&format!(
        "//- pod.yml\n{filler}- name: DB_PASSWORD\n  value: {password} # rotated monthly\n{filler}"
    ));
    let hit = &project.json(&["search", "rotated monthly"])["hits"][0];
    assert_eq!(hit["snippet"], "value: [masked] # rotated monthly");
    let pack = project.json(&["pack", "--task", "rotated monthly", "--budget", "300"]).to_string();
    assert!(pack.contains("value: [masked]") && !pack.contains(&password), "{pack}");
}

fn notebook(last_cell: &str) -> String {
    let output = json!({"data": {"image/png": "iVBORw0K".repeat(300), "text/plain": ["<Figure>"]}});
    let code = ["def monthly_rainfall(rows):\n", "    return sum(row[\"mm\"] for row in rows)\n"];
    let cells = json!([
        {"cell_type": "markdown", "source": ["# Survey\n"]},
        {"cell_type": "code", "outputs": [output, {"text": "12\n"}], "source": code},
        {"cell_type": "code", "source": last_cell.split_inclusive('\n').collect::<Vec<_>>()},
    ]);
    format!("{:#}", json!({"cells": cells, "nbformat": 4}))
}

#[test]
fn a_notebook_is_packed_and_searched_as_its_cells() {
    let json = notebook(&format!("api_key = \"{}\"", "q7Zp".repeat(7)));
    let project = Project::new(&format!("//- survey.ipynb\n{json}"));
    project.check(
        &["pack", "--task", "monthly rainfall is summed wrongly"],
        expect![[r###"
            ## `survey.ipynb` (whole; matches monthly, rainfall, summed)

            ```python
            # %% cell 1 [markdown]
            # Survey

            # %% cell 2
            def monthly_rainfall(rows):
                return sum(row["mm"] for row in rows)

            # %% cell 2 [output]
            12

            # %% cell 3
            api_key = "[masked]"
            ```
            --- stderr
            warning: masked a secret at survey.ipynb:32
            note: 80 of 8,000 tokens, from 1 file
        "###]],
    );
    assert_eq!(project.json(&["pack", "survey.ipynb"])["files"][0]["lines"], json!([]));
    let hit = &project.json(&["search", "sum"])["hits"][0];
    assert_eq!(hit["snippet"], "return sum(row[\"mm\"] for row in rows)");
    let line = json.lines().position(|line| line.contains("return sum")).unwrap() + 1;
    assert_eq!((&hit["line"], &hit["cell"]), (&json!(line), &json!(2)));
    let printed = project.run(&["search", "sum"]).stdout;
    assert!(printed.contains(&format!("{line}  cell 2  return sum")), "{printed}");
    let told =
        crate::serve::Running::start(&project, &["mcp"]).call("search", json!({"query": "sum"}));
    assert!(told.contains(&format!("survey.ipynb:{line} in cell 2: return sum")), "{told}");
    assert_eq!(project.json(&["search", "markdown cell png"])["hits"], json!([]));
}

#[test]
fn an_excerpt_of_a_notebook_is_placed_by_its_cell() {
    let cell = format!("{}\nplot(humidity)\n", "step = step + 1\n".repeat(60));
    let project = Project::new(&format!("//- survey.ipynb\n{}", notebook(&cell)));
    let pack = project.json(&["pack", "--task", "humidity", "--budget", "300"]);
    let text = pack["text"].as_str().unwrap();
    let (_, rest) = text.split_once("# ... line ").unwrap();
    let (number, shown) = rest.split_once(" of cell 3:\n").unwrap();
    let dropped = number.parse::<usize>().unwrap() - 1;
    assert!(
        shown.starts_with(&cell.split_inclusive('\n').skip(dropped).collect::<String>()),
        "{text}"
    );
}

#[test]
fn a_broken_notebook_says_so() {
    let project = Project::new("//- a.ipynb\n{\n<<<<<<< HEAD\n\"cells\": []}");
    let file = &project.json(&["pack", "a.ipynb"])["files"][0];
    assert_eq!(file["reason"], "target, not read as a notebook since its JSON is broken at line 2");
}

#[test]
fn bulk_is_only_named_unless_it_is_asked_for() {
    let bundle = "function formatDate(t){return t.toISOString()}".repeat(30);
    let map =
        r#"{"version": 3, "sources": ["date.js"], "names": ["formatDate"], "mappings": "AAAA"}"#;
    let project = Project::new(&format!(
        "//- src/date.js\nexport function formatDate(date) {{}}\n\
         //- src/date-lock.js\nexport function lockFormat(date) {{}}\n\
         //- public/app.min.js\n{bundle}\n//- public/main.4f2a.js\n{bundle}\n\
         //- public/style.css\n{}\n//- public/app.json\n{map}\n\
         //- package-lock.json\n{{\"date-format\": 1}}\n//- vendor/dates.js\nlet format = 'date';",
        ".date{content:format;margin:0}".repeat(40)
    ));
    let shown = |arguments: &[&str]| {
        let pack = project.json(arguments);
        let files = pack["files"].as_array().unwrap().iter().filter(|file| file["shown"] != "name");
        let mut paths: Vec<&str> = files.map(|file| file["path"].as_str().unwrap()).collect();
        paths.sort_unstable();
        paths.join(" ")
    };
    let own = "src/date-lock.js src/date.js";
    assert_eq!(shown(&["pack", "--task", "the date format is wrong"]), own);
    assert_eq!(shown(&["pack", "--task", "date format fails at public/app.min.js:1:20"]), own);
    assert_eq!(shown(&["pack"]), own);
    assert_eq!(shown(&["pack", "public/app.min.js"]), "public/app.min.js");
    assert!(shown(&["pack", "--task", "see package-lock.json"]).contains("package-lock.json"));
}

#[test]
fn generated_code_is_packed_where_no_other_fits_better() {
    let project = Project::new("//- client.py\n# Generated by a tool\ndef list_orders(): ...");
    assert_eq!(project.json(&["pack", "--task", "list orders"])["files"][0]["shown"], "whole");
}

#[test]
fn search_folds_accents_and_forms_but_not_marks_with_a_meaning() {
    let project = Project::new(
        "//- menu.md\n# Menu\n\nLe café coûte trois euros.\n\
         //- orders.md\n# Orders\n\n\u{1107}\u{1162}\u{1109}\u{1169}\u{11bc}\n\
         //- wide.md\nＨＴＴＰ（ｖ２）\n//- plain.md\nresume\n//- hindi.md\nकुल\n//- kana.md\nか",
    );
    for (text, place) in [
        ("cafe", "menu.md:3"),
        ("CAFE\u{301} coute", "menu.md:3"),
        ("배송", "orders.md:3"),
        ("http", "wide.md:1"),
        ("(", "wide.md:1"),
        ("résumé", "plain.md:1"),
        ("कुल", "hindi.md:1"),
        ("कल", "none:null"),
        ("が", "none:null"),
    ] {
        assert_eq!(first_hit(&project, text), place, "{text}");
    }
}
