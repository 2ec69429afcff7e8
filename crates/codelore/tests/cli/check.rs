//! `check`, and the rules of `.lore/project.toml`.

use expect_test::expect;
use serde_json::{Value, json};

use crate::Project;

const SHOP: &str = "
//- shop/__init__.py
from shop.web import serve
//- shop/web.py
import shop.db.orders
def serve(): ...
//- shop/tax.py
import shop.web
//- shop/rates.py
from shop import serve
//- shop/db/__init__.py
//- shop/db/orders.py
def save():
    import shop.tax
//- shop/db/test_orders.py
import shop.web
def test_it(): ...
";

fn with_rules(rules: &str) -> Project {
    let project = Project::new(SHOP);
    project.write(".lore/project.toml", rules);
    project
}

fn pairs(project: &Project) -> Vec<String> {
    let check: Value = serde_json::from_str(&project.run(&["check", "--json"]).stdout).unwrap();
    let violations = check["violations"].as_array().unwrap().iter();
    violations
        .map(|it| ["rule", "from", "to"].map(|key| it[key].as_str().unwrap()).join(" "))
        .collect()
}

#[test]
fn a_forbidden_dependency_fails_with_its_line_also_through_an_index() {
    let project = with_rules(
        "[[forbid]]\nfrom = ['shop/', '!shop/__init__.py']\nto = 'shop/web.py'\nreason = 'Prices know no HTTP.'",
    );
    project.check(&["check"], expect![[r#"
        2 violations. Checked 1 rule.

        Forbidden dependency
          shop/rates.py:1  uses shop/web.py  Prices know no HTTP.
          shop/tax.py:1    uses shop/web.py  Prices know no HTTP.
        --- stderr
        note: `codelore check --accept` accepts the present violations of the rules, so that only new ones fail
        --- status 1
    "#]]);
    let check: Value = serde_json::from_str(&project.run(&["check", "--json"]).stdout).unwrap();
    let violation = json!({"rule": "forbid", "from": "shop/tax.py", "to": "shop/web.py", "line": 1, "reason": "Prices know no HTTP."});
    assert_eq!(check["violations"][1], violation);
}

#[test]
fn a_layer_uses_only_those_below_and_the_smallest_has_a_file() {
    let project =
        with_rules("[domains]\ndata = ['shop/db/']\n[[layers]]\norder = ['shop/', 'data']");
    assert_eq!(pairs(&project), ["layers shop/db/orders.py shop/tax.py"]);
}

#[test]
fn accepted_violations_pass_and_new_ones_fail() {
    let project = with_rules(
        "[cycles]\nforbid = true\n[[forbid]]\nfrom = 'shop/db/'\nto = ['tax.py', 'rates.py']",
    );
    project.write("a.py", "import b");
    project.write("b.py", "import a");
    project.write("tests/data/c.py", "from . import d");
    project.write("tests/data/d.py", "from . import c");
    assert_eq!(pairs(&project), ["forbid shop/db/orders.py shop/tax.py", "cycle a.py b.py"]);
    project.check(
        &["check", "--accept"],
        expect![[r#"
            No new violation. Checked 2 rules, with 3 accepted.
        "#]],
    );
    expect![[r#"
        [
          {"rule":"forbid","from":"shop/db/orders.py","to":"shop/tax.py"},
          {"rule":"cycle","from":"a.py","to":"b.py"},
          {"rule":"cycle","from":"b.py","to":"a.py"}
        ]
    "#]]
    .assert_eq(&project.read(".lore/accepted.json"));
    project.write("shop/db/orders.py", "import shop.rates\n");
    project.write("b.py", "\n\nimport a, c");
    project.write("c.py", "import a");
    project.check(&["check"], expect![[r#"
        3 new violations. Checked 2 rules, with 2 accepted.

        Forbidden dependency
          shop/db/orders.py:1  uses shop/rates.py  shop/db/ must not depend on tax.py, rates.py.

        Import cycle
          b.py:3               uses c.py           These import each other as they load: b.py → c.py → a.py → b.py.
          shop/db/orders.py:1  uses shop/rates.py  These import each other as they load: shop/db/orders.py → shop/rates.py → shop/__init__.py → shop/web.py → shop/db/orders.py.
        --- stderr
        note: `codelore check --accept` accepts the present violations of the rules, so that only new ones fail
        note: 1 accepted violation no longer found; `codelore check --accept` drops what is mended from the list
        --- status 1
    "#]]);
}

#[test]
fn a_rule_that_cannot_work_is_an_error_with_its_line() {
    let mut text = String::new();
    for rules in [
        "[[forbid]]\nfrom = 'shop/tax.py'\nto = 'shop/wbe.py'",
        "[[forbid]]\nfrom = 'shop/tax.py'\nto = 'shop/'",
        "[[forbid]]\nfrom = 'shop/[a'\nto = 'shop/'",
        "[[forbid]]\nform = 'a'",
        "[[forbid]]\nfrom = 3\nto = 'a'",
        "[[layers]]\norder = ['shop/']",
        "[[layers]]\norder = ['shop/', 'shop/']",
        "[[forbid]\n",
        "",
    ] {
        let run = with_rules(rules).run(&["check"]);
        assert_eq!(run.status, 2, "{rules}");
        text += &format!("{}\n", run.stderr.lines().next().unwrap());
    }
    expect![[r#"
        error: .lore/project.toml:3: `shop/wbe.py` matches no source file
        error: .lore/project.toml:2: each file of `from` is in `to` too, so nothing can break this rule
        error: .lore/project.toml:2: `shop/[a` is not a valid pattern: unclosed character class; missing ']'
        error: .lore/project.toml:2: unknown field `form`, expected one of `from`, `to`, `reason`
        error: .lore/project.toml:2: a pattern or a domain's name in quotes, or a list of them
        error: .lore/project.toml:2: `order` needs two layers or more
        error: .lore/project.toml:2: each file of shop/ is in another layer too
        error: .lore/project.toml:1: unclosed array table, expected `]`
        error: there is nothing to check: .lore/project.toml has no rule
    "#]].assert_eq(&text);
}

#[test]
fn the_rules_may_be_saved_as_windows_does() {
    let rules = "[[forbid]]\r\nfrom = 'shop/tax.py'\r\nto = 'shop/web.py'\r\n";
    let project = with_rules("");
    let wide = format!("\u{feff}{rules}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [format!("\u{feff}{rules}").into_bytes(), wide] {
        project.write(".lore/project.toml", bytes);
        assert_eq!(pairs(&project), ["forbid shop/tax.py shop/web.py"]);
    }
}

#[test]
fn a_wiki_must_be_true_and_current_and_checking_writes_nothing() {
    let project = Project::new(crate::SHOP);
    project.json(&["build"]);
    assert_eq!(project.json(&["check"])["violations"], json!([]));
    let wiki = project.files_in(".lore");
    project.write("shop/pricing/discount.py", "class Discount:\n    \"\"\"Takes some off.\"\"\"\n");
    assert_eq!(pairs(&project)[0], "build .lore/wiki/articles/pricing.md ");
    project.replace("shop/pricing/tax.py", "def add_tax(", "def add_tax(first, ");
    project.check(&["check"], expect![[r#"
        2 violations. Checked 40 lines of the wiki.

        Stale line
          .lore/wiki/articles/pricing.md:36     rests on shop/pricing/tax.py#add_tax  Its code has changed; run `codelore build`.
          .lore/wiki/articles/public-api.md:20  rests on shop/pricing/tax.py#add_tax  Its code has changed; run `codelore build`.
        --- status 1
    "#]]);
    assert_eq!(project.files_in(".lore"), wiki);
}

#[test]
fn annotations_have_paths_from_the_top_of_the_checkout() {
    let project = Project::new(&SHOP.replace("//- ", "//- a,b/"));
    project.git(&["init", "-q"]);
    project.write(
        "a,b/.lore/project.toml",
        "[[forbid]]\nfrom = 'tax.py'\nto = 'web.py'\nreason = \"100%\\n::no\"",
    );
    let run = project.run_in("", &["-C", "a,b", "check", "--format", "github"]);
    expect![[r#"
        ::error file=a%2Cb/shop/tax.py,line=1,title=Forbidden dependency::uses shop/web.py: 100%25\n::no
    "#]].assert_eq(&run.stdout);
    assert_eq!(run.status, 1);
}
