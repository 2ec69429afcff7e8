//! `impact --diff --format`, ranges of revisions, and `pack --diff`.

use expect_test::expect;
use serde_json::{Value, json};

use crate::Project;

const SHOP: &str = r#"
//- pyproject.toml
[project]
name = "shop"
//- shop/__init__.py
//- shop/web/__init__.py
//- shop/web/app.py
from fastapi import FastAPI
from shop.money.tax import add_tax
app = FastAPI()
@app.get("/price")
def price(): return add_tax(1)
@app.get("/old")
def old(): ...
//- shop/web/pages.py
from shop.web.app import app
def title(): ...
//- shop/money/__init__.py
//- shop/money/tax.py
import os
RATE = os.environ.get("RATE", "20")
def add_tax(price): return price
//- shop/money/coins.py
from shop.money.tax import add_tax
def in_coins(price): return add_tax(price)
//- migrations/001_orders.sql
CREATE TABLE orders (id INT, note TEXT);
CREATE TABLE guests (id INT);
//- docs/prices.md
0
//- tests/test_tax.py
from shop.money.tax import add_tax
def test_tax(): add_tax(1)
"#;

/// One uncommitted change with a little of everything.
pub(crate) fn busy_change() -> Project {
    let project = Project::committed(SHOP);
    for number in 1..=4 {
        project.write("docs/prices.md", number.to_string());
        project.replace("shop/money/tax.py", "import os\n", "import os\n\n");
        project.commit();
    }
    project.json(&["build"]);
    project.replace(
        "shop/web/app.py",
        "@app.get(\"/old\")\ndef old(): ...",
        "@app.post(\"/a`<b>\")\ndef new(): ...",
    );
    project.replace("shop/money/tax.py", "\"20\"", "\"21\"");
    project.replace(
        "shop/money/tax.py",
        "def add_tax(price)",
        "from shop.web.pages import title\ndef add_tax(price, rate=0)",
    );
    project.write(
        "migrations/002_notes.sql",
        "ALTER TABLE orders DROP COLUMN note;\nALTER TABLE orders ADD total INT;",
    );
    project.write("shop/schema_pb2.py", "");
    project.write("uv.lock", "");
    project
}

#[test]
fn a_review_has_removals_first_and_all_that_is_worth_a_look() {
    let project = busy_change();
    project.check(&["impact", "--diff", "--format", "markdown"], expect![[r#"
        ### Impact

        The effect of the changes in 2 files is not known. The changes in 3 more files can affect 1 other file (1 directly), and 1 of 1 test file can reach the change.

        **Interface**

        - Removes route `GET /old`
        - Changes table `orders`: **removes** `note`; adds `total`
        - Changes setting `$RATE`: default from `20` to `21`
        - Adds route `` POST /a`<b> ``

        **Migrations**

        - added `migrations/002_notes.sql`

        **Also reaches**

        - 1 route: `GET /price`

        **Worth a look**

        - New import cycle: `shop/money/tax.py` → `shop/web/pages.py` → `shop/web/app.py` → `shop/money/tax.py`
        - New dependency of `money` on `web`, at `shop/money/tax.py:7`
        - `docs/prices.md` changed in 4 of the last 4 commits to `shop/money/tax.py`, but not here
        - Not followed: `uv.lock`
        - 10 lines of the wiki went stale: `.lore/wiki/articles/adding-a-feature.md:9`, `.lore/wiki/articles/adding-a-feature.md:11`, `.lore/wiki/articles/data-model.md:22` and 7 more

        **Tests**

        - First: `tests/test_tax.py`

        <details><summary>Run 1 of 1 test file</summary>

        ```sh
        uv run pytest tests/test_tax.py
        ```

        </details>

        <details><summary>5 changed files</summary>

        - added `migrations/002_notes.sql`
        - modified `shop/money/tax.py`: `RATE`, `add_tax`
        - modified `shop/web/app.py`: `new`; removes `old`
        - 2 generated files: `shop/schema_pb2.py`, `uv.lock`

        </details>
    "#]]);
    project.check(&["impact", "--diff", "--format", "github"], expect![[r#"
        ::notice title=Impact::The effect of the changes in 2 files is not known. The changes in 3 more files can affect 1 other file (1 directly), and 1 of 1 test file can reach the change. It reaches 2 routes and 1 stored entity. Only the queries that a rule recognises are followed, so there may be more.
        ::warning file=shop/web/app.py,title=Removal::Removes route GET /old.
        ::warning file=migrations/001_orders.sql,line=1,title=Removal::Changes table orders: removes note.
        ::warning file=shop/money/tax.py,line=7,title=New import cycle::shop/money/tax.py → shop/web/pages.py → shop/web/app.py → shop/money/tax.py
        ::notice file=shop/money/tax.py,line=7,title=New dependency::money now depends on web.
        ::notice file=shop/money/tax.py,title=Usually changes too::docs/prices.md changed in 4 of the last 4 commits to this file.
        ::warning file=.lore/wiki/articles/adding-a-feature.md,line=9,title=Stale line::It rests on route GET /old; run `codelore build`
        ::warning file=.lore/wiki/articles/adding-a-feature.md,line=11,title=Stale line::It rests on route GET /old; run `codelore build`
        ::warning file=.lore/wiki/articles/data-model.md,line=22,title=Stale line::It rests on field orders.note; run `codelore build`
        ::warning file=.lore/wiki/articles/http-endpoints.md,line=13,title=Stale line::It rests on route GET /old; run `codelore build`
        ::warning file=.lore/wiki/articles/money.md,line=32,title=Stale line::It rests on shop/money/tax.py#add_tax; run `codelore build`
        ::warning file=.lore/wiki/articles/overview.md,line=9,title=Stale line::It rests on route GET /old; run `codelore build`
        ::warning file=.lore/wiki/articles/overview.md,line=42,title=Stale line::It rests on route GET /old; run `codelore build`
        ::warning file=.lore/wiki/articles/settings-reference.md,line=11,title=Stale line::It rests on env RATE; run `codelore build`
        ::warning file=.lore/wiki/articles/web.md,line=11,title=Stale line::It rests on route GET /old; run `codelore build`
        ::warning file=.lore/wiki/articles/web.md,line=15,title=Stale line::It rests on shop/web/app.py#old; run `codelore build`
    "#]]);
}

#[test]
fn a_migration_is_never_cut_and_generated_files_are_folded() {
    let project = busy_change();
    project.write("migrations/003_more.sql", "");
    let changes = project.json(&["impact", "--diff", "--max-files", "1"])["changes"].take();
    let paths: Vec<&Value> = changes.as_array().unwrap().iter().map(|it| &it["path"]).collect();
    assert_eq!(paths, ["migrations/002_notes.sql", "migrations/003_more.sql"]);
    assert!(
        project
            .run(&["impact", "--diff"])
            .stdout
            .contains("  2 generated files: shop/schema_pb2.py, uv.lock\n")
    );
}

#[test]
fn a_change_to_a_schema_reaches_only_the_tables_that_differ() {
    let project = Project::committed(SHOP);
    project.replace("migrations/001_orders.sql", "guests (id INT", "guests (id INT, name TEXT");
    let entities = project.json(&["impact", "--diff"])["entities"].take();
    assert_eq!((entities.as_array().unwrap().len(), &entities[0]["name"]), (1, &json!("guests")));
}

#[test]
fn a_library_s_review_has_its_public_definitions() {
    let project = Project::committed(
        "//- lib/a.py\ndef kept(x): ...\ndef moved(): ...\ndef _own(): ...\nclass Gone:\n    def too(self): ...",
    );
    project.write("lib/a.py", "def kept(x, y): ...\n");
    project.write("lib/b.py", "def moved(): ...\ndef fresh(): ...\n");
    project.check(&["impact", "--diff", "--format", "markdown"], expect![[r#"
        ### Impact

        The changes in 2 files can affect no other file, and the repository has no test that codelore can read.

        **Interface**

        - Removes public definition `Gone`
        - Changes public definition `kept`: now `def kept(x, y)`
        - Adds public definition `fresh`

        <details><summary>2 changed files</summary>

        - modified `lib/a.py`: `kept`; removes `moved`, `_own`, `Gone` and 1 more
        - added `lib/b.py`

        </details>
    "#]]);
}

#[test]
fn a_range_is_between_commits_whatever_is_on_disk() {
    let project = Project::committed(SHOP);
    project.git(&["checkout", "-qb", "topic"]);
    project.replace("shop/money/tax.py", "return price", "return 2 * price");
    project.write(
        "tests/test_new.py",
        "from shop.money.coins import in_coins\ndef test_it(): in_coins(1)\n",
    );
    project.git(&["rm", "-q", "shop/web/pages.py"]);
    project.commit();
    let (expected, review) =
        (project.json(&["impact", "--diff", "main"]), ["--format", "markdown"]);
    let posted = project.run(&[&["impact", "--diff", "main"], &review[..]].concat()).stdout;
    project.git(&["checkout", "-q", "main"]);
    project.write("shop/theirs.py", "def theirs(): ...\n");
    project.commit();
    project.write("shop/money/coins.py", "# Work in progress.\n");
    project.write("scratch.py", "");
    assert_eq!(project.json(&["impact", "--diff", "main...topic"]), expected);
    assert_eq!(
        project.run(&[&["impact", "--diff", "...topic"], &review[..]].concat()).stdout,
        posted
    );
    let changes = project.json(&["impact", "--diff", "main..topic"])["changes"].take();
    let changes =
        changes.as_array().unwrap().iter().map(|it| format!("{} {}\n", it["status"], it["path"]));
    expect![[r#"
        "modified" "shop/money/tax.py"
        "deleted" "shop/theirs.py"
        "deleted" "shop/web/pages.py"
        "added" "tests/test_new.py"
    "#]]
    .assert_eq(&changes.collect::<String>());
    assert_eq!(project.json(&["impact", "--diff", "topic..topic"])["summary"]["changes"], 0);
    project.check(&["impact", "--diff", "main..nothing"], expect![[r#"
        --- stderr
        error: git knows no revision `nothing` in ROOT
        hint: give a branch, tag or commit such as `main` or `HEAD~3`, or a range such as `main...topic`
        --- status 2
    "#]]);
}

#[test]
fn a_pack_of_a_diff_has_the_patch_its_users_and_no_secret() {
    let project = Project::committed(&format!("{SHOP}//- .env\nTOKEN=1"));
    project.replace(
        "shop/money/tax.py",
        "return price",
        "return 2 * price\npassword = 'hunter2hunter2x9'",
    );
    project.write(".env", "TOKEN=2\n");
    project.check(
        &["pack", "--diff"],
        expect![[r###"
        ## `shop/money/tax.py` (patch; modified)

        ```diff
        @@ -1,3 +1,4 @@
         import os
         RATE = os.environ.get("RATE", "20")
        -def add_tax(price): return price
        +def add_tax(price): return 2 * price
        +password = '[masked]'
        ```

        ## `shop/money/tax.py` (excerpts; changed)

        ```python
        # ... line 3:
        def add_tax(price): return 2 * price
        password = '[masked]'
        ```

        ## `shop/web/app.py` (excerpts; uses the change)

        ```python
        # ... line 4:
        @app.get("/price")
        def price(): return add_tax(1)
        # ... to line 7
        ```

        ## `shop/money/coins.py` (excerpts; uses the change)

        ```python
        # ... line 2:
        def in_coins(price): return add_tax(price)
        ```

        ## `tests/test_tax.py` (excerpts; tests the change)

        ```python
        # ... line 2:
        def test_tax(): add_tax(1)
        ```

        ## Left out

        - 1 more file
        --- stderr
        warning: left out .env, since such a file holds secrets
        warning: masked a secret at shop/money/tax.py:4
        note: 243 of 8,000 tokens, from 4 files
    "###]],
    );
    for (budget, format) in
        [("60", "markdown"), ("130", "xml"), ("200", "markdown"), ("400", "xml")]
    {
        let pack = project.json(&["pack", "--diff", "--budget", budget, "--format", format]);
        assert!(pack["tokens"].as_u64() <= pack["budget"].as_u64(), "{pack}");
    }
}
