//! `find`, `cover` and `impact`.

mod repositories;

use std::fs;

use expect_test::expect;
use serde_json::json;

use crate::{Project, SHOP};

const SHAPES: &str = "
//- shapes/__init__.py
//- shapes/base.py
class Shape:
    def __init__(self): setup()
    def area(self): ...
    def describe(self): return self.area()
def setup(): ...
//- shapes/square.py
from .base import Shape
from .units import scale
class Square(Shape):
    def area(self): return scale(4)
//- shapes/circle.py
from .base import Shape
class Circle(Shape):
    def area(self): return super().area()
//- shapes/units.py
def scale(n): return n
def unused(): ...
//- shapes/report.py
def report(thing): return thing.area()
//- tests/helpers.py
from shapes.square import Square
def make(): return Square()
def scale(): ...
//- tests/test_square.py
from helpers import make
def test_area(): make().area()
//- tests/test_units.py
from shapes.units import unused
def test_unused(): unused()
";

fn target(project: &Project, entity: &str) -> String {
    project.json(&["cover", entity])["target"].as_str().unwrap().to_owned()
}

#[test]
fn find_takes_exact_partial_and_misspelt_names() {
    let project = Project::new(SHOP);
    project.check(
        &["find", "total"],
        expect![[r#"
        shop/orders/cart.py:10  Cart.total  method    def total(self, rate: Rate) -> int
        tests/test_cart.py:4    test_total  function  def test_total()
    "#]],
    );
    project.check(
        &["find", "roundPrice"],
        expect![[r#"
        shop/pricing/rounding.py:1  round_price  function  def round_price(price)
        --- stderr
        note: nothing is called exactly `roundPrice`
    "#]],
    );
    project.check(
        &["find", "add_txa", "--kind", "function"],
        expect![[r#"
        shop/pricing/tax.py:8  add_tax  function  def add_tax(price: int, rate: Rate) -> int
        --- stderr
        note: nothing is called exactly `add_txa`
    "#]],
    );
    project.check(
        &["find", "Cart", "--kind", "enum"],
        expect![[r#"
        --- stderr
        note: no definition is called `Cart`; `codelore search` looks in all text
    "#]],
    );
    project.check(&["find", "Cart", "--kind", "thing"], expect![[r#"
        --- stderr
        error: there is no kind `thing`
        hint: the kinds are module, class, struct, enum, interface, trait, type, alias, function, method, constructor, macro, property, field, variant, constant, variable, route and table
        --- status 2
    "#]]);
    project.check(&["find", "pricing.add_tax", "--json"], expect![[r#"
        {"symbols":[{"id":"shop/pricing/tax.py#add_tax","name":"add_tax","qualified_name":"add_tax","kind":"function","path":"shop/pricing/tax.py","lines":[8,10],"line":8,"signature":"def add_tax(price: int, rate: Rate) -> int","doc":"Adds the tax to a net price.","visibility":"public","fit":"exact"}],"total":1}
    "#]]);
}

#[test]
fn an_entity_can_be_named_in_many_ways() {
    let project = Project::new(SHAPES);
    for (entity, id) in [
        ("scale", "shapes/units.py#scale"),
        ("helpers.scale", "tests/helpers.py#scale"),
        ("Square.area", "shapes/square.py#Square.area"),
        ("Square::area", "shapes/square.py#Square.area"),
        ("Square.describe", "shapes/base.py#Shape.describe"),
        ("shapes.base.Shape", "shapes/base.py#Shape"),
        ("shapes.units", "shapes/units.py"),
        ("./shapes/units.py", "shapes/units.py"),
        ("circle.py:3", "shapes/circle.py#Circle.area"),
        ("circle.py:1:5", "shapes/circle.py"),
        ("circle.py#area", "shapes/circle.py#Circle.area"),
        ("tests/helpers.py#scale", "tests/helpers.py#scale"),
    ] {
        assert_eq!(target(&project, entity), id, "{entity}");
    }
    let run = project.run_in("shapes", &["-C", "..", "cover", "area"]);
    expect![[r#"
        error: `area` could be 3 things
        hint: name one by its id (`codelore find` lists all):
          shapes/base.py#Shape.area (method)
          shapes/square.py#Square.area (method)
          shapes/circle.py#Circle.area (method)
    "#]]
    .assert_eq(&run.stderr);
    project.check(
        &["cover", "Sqaure"],
        expect![[r#"
        --- stderr
        error: no file or definition is called `Sqaure`
        hint: these are close:
          shapes/square.py#Square (class)
        --- status 2
    "#]],
    );
    project.check(
        &["cover", "circle.py:99"],
        expect![[r#"
        --- stderr
        error: shapes/circle.py has no line 99
        hint: give a line from 1 to 3
        --- status 2
    "#]],
    );
}

#[test]
fn overloads_are_one_entity_and_a_class_wins_over_its_constructor() {
    let project =
        Project::new("//- A.java\nclass A { A() {} void f(int a) {} void f(String a) {} }");
    assert_eq!(target(&project, "A"), "A.java#A");
    assert_eq!(
        project.json(&["cover", "f"])["files"][0]["symbols"],
        json!(["A.f~int", "A.f~String"])
    );
}

#[test]
fn a_cover_has_what_the_function_uses_and_not_what_its_file_imports() {
    let project = Project::new(SHOP);
    project.check(
        &["cover", "Cart.total"],
        expect![[r#"
        Target: shop/orders/cart.py#Cart.total
          shop/orders/cart.py  Cart.total

        Direct dependencies
          shop/pricing/tax.py  Rate, add_tax

        Dependencies at depth 2
          shop/pricing/rounding.py  round_price  via add_tax
    "#]],
    );
    project.check(
        &["cover", "add_tax", "--depth", "1", "--dependents"],
        expect![[r#"
        Target: shop/pricing/tax.py#add_tax
          shop/pricing/tax.py  add_tax, Rate

        Direct dependencies
          shop/pricing/rounding.py  round_price

        Direct dependents
          shop/orders/cart.py:11  Cart.total
    "#]],
    );
    project.check(&["cover", "pay", "--depth", "0", "--max-files", "2", "--json"], expect![[r#"
        {"target":"shop/orders/checkout.py#pay","files":[{"path":"shop/orders/checkout.py","reason":"target","depth":0,"symbols":["pay"],"chain":["shop/orders/checkout.py#pay"],"line":null,"is_test":false},{"path":"shop/orders/cart.py","reason":"direct dependency","depth":1,"symbols":["Cart","Cart.total"],"chain":["shop/orders/checkout.py#pay","shop/orders/cart.py#Cart"],"line":4,"is_test":false}],"omitted":2,"unbound_calls":[]}
    "#]]);
    let files =
        project.json(&["cover", "pay", "--depth", "0", "--min-importance", "0.6"])["files"].clone();
    assert_eq!(files.as_array().unwrap().len(), 2);
    project.check(
        &["cover", "pay", "--min-importance", "7"],
        expect![[r#"
        --- stderr
        error: an importance of 7 is out of range
        hint: give one from 0 to 1, as `codelore rank` shows them
        --- status 2
    "#]],
    );
}

#[test]
fn a_cover_with_a_budget_is_the_code() {
    let cover = Project::new(SHOP).json(&["cover", "add_tax", "--budget", "300"]);
    let text = cover["text"].as_str().unwrap();
    assert!(
        text.contains("return round_price(price)") && text.contains("def round_price"),
        "{text}"
    );
    assert!(cover["tokens"].as_u64().unwrap() <= 300 && cover["files"][0]["reason"] == "target");
}

#[test]
fn an_impact_follows_dispatch_and_owns_up_to_unbound_calls() {
    let project = Project::new(SHAPES);
    project.check(&["impact", "Square.area"], expect![[r#"
        Changing shapes/square.py#Square.area can affect 1 other file (1 directly), and 1 of 2 test files can reach the change.
        1 possible caller could not be bound.

        Affected directly
          shapes/base.py:4  Shape.describe

        Possible callers
          shapes/report.py:1  calls area

        Tests to run, the likeliest first
          tests/test_square.py

        To run them
          pytest tests/test_square.py
    "#]]);
    project.check(&["impact", "setup", "--max-files", "1"], expect![[r#"
        Changing shapes/base.py#setup can affect 3 other files (0 directly), and 1 of 2 test files can reach the change.

        In the same file
          shapes/base.py:2  Shape.__init__

        At depth 2
          shapes/square.py:3  Square  via Shape.__init__
          and 2 more (--max-files 0 or --json lists all)

        Tests to run, the likeliest first
          tests/test_square.py

        To run them
          pytest tests/test_square.py
    "#]]);
}

#[test]
fn marking_a_method_in_its_class_does_not_affect_the_class_s_users() {
    let project = Project::new(
        "//- a.py\nclass A:\n    def f(self): ...\n    f.safe = True\n//- b.py\nimport a\na.A()",
    );
    assert_eq!(project.json(&["impact", "A.f"])["summary"]["files_by_depth"], json!([]));
}

#[test]
fn the_members_of_a_go_type_count_wherever_they_are() {
    let project = Project::new(
        "
//- go.mod
module m
//- a.go
package m
type T struct{}
func New() T { return T{} }
//- b.go
package m
func (T) Run() { helper() }
//- c.go
package m
func helper() {}
//- c_test.go
package m
import \"testing\"
func TestRun(t *testing.T) { New().Run() }",
    );
    project.check(
        &["cover", "T"],
        expect![[r#"
        Target: a.go#T
          a.go  T
          b.go  T.Run

        Direct dependencies
          c.go  helper
    "#]],
    );
    assert_eq!(project.json(&["impact", "helper"])["tests"], json!(["c_test.go"]));
}

#[test]
fn a_diff_is_mapped_to_the_symbols_that_differ() {
    let project = Project::committed(SHAPES);
    project.check(
        &["impact", "--diff"],
        expect![[r#"
        --- stderr
        note: nothing has changed; `--diff REV` also takes the commits since a revision
    "#]],
    );
    project.replace(
        "shapes/units.py",
        "def unused(): ...",
        "# Still here.\ndef unused(): return 1",
    );
    project.git(&["add", "."]);
    project.replace("shapes/report.py", "def report", "# A comment.\n\ndef report");
    project.write("shapes/new.py", "def fresh(): ...\n");
    project.write("notes.txt", "Hello.\n");
    project.write(".lore/wiki/index.md", "# Index\n");
    project.check(&["impact", "--diff"], expect![[r#"
        The effect of the changes in 1 file is not known, so all the tests of its package are listed.
        The changes in 3 more files can affect no other file, and 1 of 2 test files can reach the change.

        Changed
          added     shapes/new.py     fresh
          modified  shapes/report.py
          modified  shapes/units.py   unused
          added     notes.txt         not source: its effect is not known

        No test is known to reach
          shapes/new.py:1  fresh

        Tests to run, the likeliest first
          tests/test_units.py
          tests/test_square.py

        To run them
          pytest tests/test_square.py tests/test_units.py
    "#]]);
}

#[test]
fn what_used_a_removed_symbol_or_file_is_affected() {
    let project = Project::committed(SHAPES);
    project.replace("shapes/units.py", "def scale", "def resize");
    let impact = project.json(&["impact", "--diff"]);
    assert_eq!(impact["changes"][0]["removed"], json!(["scale"]));
    assert_eq!(impact["tests"], json!(["tests/test_square.py"]));

    project.git(&["checkout", "-q", "."]);
    fs::rename(project.root().join("shapes/units.py"), project.root().join("shapes/measures.py"))
        .unwrap();
    fs::remove_file(project.root().join("shapes/report.py")).unwrap();
    project.check(&["impact", "--diff", "--depth", "1"], expect![[r#"
        The changes in 2 files can affect 1 other file (1 directly), and 2 of 2 test files can reach the change.

        Changed
          renamed  shapes/measures.py  from shapes/units.py
          deleted  shapes/report.py    removes report

        Affected directly
          shapes/square.py:4  Square.area

        Tests to run, the likeliest first
          tests/test_units.py
          tests/test_square.py

        To run them
          pytest tests/test_square.py tests/test_units.py
        --- stderr
        note: 2 unresolved imports could hide more; `codelore analyze --unresolved` lists them
    "#]]);
}

#[test]
fn a_diff_since_a_revision_has_only_this_branch_s_changes() {
    let project = Project::committed(SHAPES);
    project.git(&["branch", "work"]);
    project.write("shapes/theirs.py", "");
    project.git(&["add", "."]);
    project.git(&["commit", "-qm", "Theirs"]);
    project.git(&["checkout", "-q", "work"]);
    project.replace("shapes/units.py", "return n", "return 2 * n");
    project.git(&["commit", "-qam", "Ours"]);
    let run = project.run_in("", &["-C", "shapes", "impact", "--diff", "main", "--json"]);
    let changes = &serde_json::from_str::<serde_json::Value>(&run.stdout).unwrap()["changes"];
    let change = json!({"path": "units.py", "status": "modified", "kind": "code", "from": null, "is_source": true, "unknown": null, "changed": ["scale"], "removed": []});
    assert_eq!(changes, &json!([change]));
    project.check(
        &["impact", "--diff=--output=x"],
        expect![[r#"
            --- stderr
            error: git knows no revision `--output=x` in ROOT
            hint: give a branch, tag or commit such as `main` or `HEAD~3`, or a range such as `main...topic`
            --- status 2
        "#]],
    );
}

#[test]
fn a_diff_needs_git_but_no_commit() {
    let project = Project::new(SHAPES);
    let run = project.run(&["impact", "--diff"]);
    assert!(
        run.status == 2 && run.stderr.contains("--diff needs a git repository"),
        "{}",
        run.stderr
    );
    project.git(&["init", "-q"]);
    project.git(&["add", "shapes"]);
    assert_eq!(project.json(&["impact", "--diff"])["summary"]["changes"], 9);
}

#[cfg(unix)]
#[test]
fn git_runs_nothing_that_the_repository_configures() {
    let project =
        Project::committed(&format!("{SHAPES}\n//- .gitattributes\n*.py filter=x diff=x"));
    for key in ["filter.x.clean", "diff.x.textconv", "diff.external", "core.fsmonitor"] {
        project.git(&["config", key, "touch ran; cat"]);
    }
    project.replace("shapes/units.py", "return n", "return 1");
    // An index that is no newer than its files makes git compare them by content.
    let index = fs::File::options().write(true).open(project.root().join(".git/index")).unwrap();
    index.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1)).unwrap();
    assert_eq!(project.json(&["impact", "--diff"])["summary"]["changes"], 1);
    assert!(!project.root().join("ran").exists());
}
