//! The pages on the whole project: running, endpoints, data, settings, flows and examples to follow.

mod domains;
mod watched;

use expect_test::expect;

use crate::Project;
use crate::application::LIBRARY;

fn built(fixture: &str) -> Project {
    let project = Project::new(fixture);
    project.json(&["build"]);
    project
}

fn path(page: &str) -> String {
    format!(".lore/wiki/articles/{page}.md")
}

/// A page without its comments, its blank lines and where its links to code lead.
fn shown(project: &Project, page: &str) -> String {
    let mut text = project.read(&path(page));
    for [start, end] in [["<!--", "-->"], ["(../", ")"]] {
        while let Some(at) = text.find(start) {
            text.replace_range(at..at + text[at..].find(end).unwrap() + end.len(), "");
        }
    }
    let lines = text.lines().map(str::trim_end).filter(|line| !line.is_empty());
    lines.map(|line| line.replace("  |", " |") + "\n").collect()
}

#[test]
fn an_application_s_wiki_answers_the_first_questions() {
    let readme = "//- README.md\n# Library\n\nClick the **Use this template** button first.\n\n__Library__ is a service that lends books.\n\n## Setup\n\n```sh\npip install .\n```\n";
    let project = built(&format!("{readme}{LIBRARY}"));
    let pages = [
        "overview",
        "running-and-testing",
        "http-endpoints",
        "data-model",
        "settings-reference",
        "main-flows",
        "adding-a-feature",
    ];
    let all: String = pages.map(|page| shown(&project, page) + "\n").concat();
    expect_test::expect_file!["topics/library.txt"].assert_eq(&all);
    let wiki = project.files_in(".lore");
    assert!(wiki.values().all(|page| !page.contains("x8Kq2mVz7Lp4Rw9T")));
    project.json(&["build"]);
    assert_eq!(project.files_in(".lore"), wiki);
}

#[test]
fn a_front_end_and_its_server_are_parts_that_talk() {
    let project = built(
        r#"
//- api/pyproject.toml
[project]
name = "api"
dependencies = ["psycopg[binary]"]
//- api/app.py
import smtplib
from flask import Flask
app = Flask(__name__)
@app.post("/orders")
def order(): smtplib.SMTP("mail")
//- web/package.json
{"name": "web"}
//- web/src/components/ui/button.tsx
export const Button = () => <b/>;
//- web/src/Cart.tsx
import React from "react";
import { Button } from "./components/ui/button";
export const Cart = () => <Button onClick={() => fetch("/orders", { method: "POST" })} />;"#,
    );
    let overview = shown(&project, "overview");
    expect![[r###"
        ## Its parts
        ```mermaid
        flowchart LR
          _api["api"]
          _PostgreSQL[("PostgreSQL")]
          _a_mail_server_3077(["a mail server"])
          _web["web"]
          _api --> _PostgreSQL
          _api --> _a_mail_server_3077
          _web -->|HTTP| _api
        ```
        - **api**: A Python server in [`api/`], built on Flask. Its database is PostgreSQL. It can talk to a mail server.
        - **web**: A TypeScript front end in [`web/`], built on React. It calls **api** over HTTP.
        ## Where to start reading
        - [`api/app.py`], in [api](api.md): Defines `app` and `order`.
        - [`web/src/Cart.tsx`], in [web](web.md)
    "###]].assert_eq(
        &overview[overview.find("## Its parts").unwrap()..overview.find("## Domains").unwrap()],
    );
}

#[test]
fn a_library_has_its_api_with_an_example_and_a_program_its_commands() {
    let project = built(
        r#"
//- pyproject.toml
[project]
name = "coins"
[project.scripts]
coins = "coins.cli:main"
//- README.md
# coins

```python
from coins import Purse

Purse().add(3)
```
//- coins/__init__.py
from .purse import Purse, Coin, total, split
//- coins/purse.py
class Coin:
    """One piece of money."""
class Purse:
    """Holds coins | notes."""
    def add(self, value): ...
def total(purse): ...
def split(purse): ...
def _hidden(): ...
//- coins/cli.py
import argparse
def main():
    parser = argparse.ArgumentParser(prog="coins")
    parser.add_argument("--round", default="up", help="Which way to round")
    parser.add_subparsers().add_parser("count", help="Count a purse")
//- tests/test_purse.py
from coins import Purse, total
def test_it(): total(Purse().add(1))"#,
    );
    expect![[r#"
        # Public API
        [Overview](overview.md) › Public API
        ## An example
        From [`README.md`]:
        ```python
        from coins import Purse
        Purse().add(3)
        ```
        ## In [coins](coins.md)
        | Definition | What it is | Main methods |
        |---|---|---|
        | [`class Purse`] | Holds coins \| notes. | `add` |
        | [`def total(purse)`] | | |
        | [`class Coin`] | One piece of money. | |
        | [`def split(purse)`] | | |
        | [`def main()`] | | |
        # Commands and flags
        [Overview](overview.md) › Commands and flags
        ## Commands
        | Command | What it does | Code |
        |---|---|---|
        | `coins` | | [`coins/cli.py`] |
        | `coins count` | Count a purse. | [`coins/cli.py`] |
        ## Flags
        ### `main` in [`coins/cli.py`]
        | Name | Default | Meaning | Declared or read in |
        |---|---|---|---|
        | `--round` | `up` | Which way to round. | [`coins/cli.py`] |
    "#]]
    .assert_eq(&(shown(&project, "public-api") + &shown(&project, "commands-and-flags")));
    assert!(!project.root().join(path("http-endpoints")).exists());
}

#[test]
fn a_framework_with_no_rule_is_named_in_place_of_a_page() {
    let project = built("//- web.py\nfrom sanic import Sanic\napp = Sanic('a')");
    assert!(
        shown(&project, "overview")
            .contains("**What does it serve?** Not known, since codelore does not read Sanic.")
    );
}

#[test]
fn a_page_goes_with_its_subject_and_a_person_s_text_stays() {
    let project = built(LIBRARY);
    project.replace(&path("data-model"), "\n## books", "\nBooks are never deleted.\n\n## books");
    project.write("schema.sql", "");
    project.write("Makefile", "");
    project.json(&["build"]);
    assert!(!project.root().join(path("running-and-testing")).exists());
    assert_eq!(
        shown(&project, "data-model"),
        "# Data model\n## authors\nBooks are never deleted.\n"
    );
}

#[test]
fn a_large_table_is_split_by_domain() {
    let module = |name: &str| {
        let routes = (0..210).map(|it| format!("@app.get('/{name}/{it}')\ndef get_{it}(): ...\n"));
        format!(
            "//- {name}/__init__.py\n//- {name}/web.py\nfrom main import app\n{}",
            routes.collect::<String>()
        )
    };
    let project = built(&format!(
        "//- main.py\nimport flask\napp = flask.Flask('a')\n{}{}",
        module("cats"),
        module("dogs")
    ));
    expect![[r#"
        # Endpoints
        [Overview](overview.md) › Endpoints
        ## By domain
        - [Endpoints of cats](http-endpoints-cats.md)
        - [Endpoints of dogs](http-endpoints-dogs.md)
    "#]]
    .assert_eq(&shown(&project, "http-endpoints"));
    assert_eq!(shown(&project, "http-endpoints-cats").matches("| GET |").count(), 210);
}

#[test]
fn heirs_and_listed_files_have_an_example_to_follow() {
    let rule = |name: &str| {
        format!(
            "//- lint/rules/{name}.py\nfrom lint.base import Rule\nclass {}(Rule): ...\n",
            name.to_uppercase()
        )
    };
    let names = ["aa", "bb", "cc", "dd", "ee"];
    let imports: String =
        names.map(|it| format!("from lint.rules.{it} import {}\n", it.to_uppercase())).concat();
    let project = built(&format!(
        "//- lint/base.py\nclass Rule:\n    '''Finds one fault.'''\n{}//- lint/all.py\n{imports}ALL = [AA, BB, CC, DD, EE]\n//- tests/test_cc.py\nfrom lint.rules.cc import CC\ndef test_it(): CC()",
        names.map(rule).concat()
    ));
    expect![[r#"
        # Adding a feature
        [Overview](overview.md) › Adding a feature
        ## To add a kind of `Rule`
        Follow `CC`.
        - Its base is [`lint/base.py`], as `Rule`. Finds one fault.
        - Defined in [`lint/rules/cc.py`].
        - Registered in [`lint/all.py`].
        - Tested in [`tests/test_cc.py`].
    "#]]
    .assert_eq(&shown(&project, "adding-a-feature"));
}

#[test]
fn a_second_build_keeps_the_file_that_tells_namesakes_apart() {
    let project = Project::new(&format!(
        "//- geo/__init__.py\n//- geo/text.py\ndef parse(): pass\n\
         //- geo/point.py\nclass Point:\n    def parse(self):\n        'Reads two numbers.'\n{}\
         //- geo/use.py\nfrom geo.point import Point\ndef read(): Point().parse()\n",
        "        print(self)\n".repeat(40)
    ));
    project.json(&["build"]);
    let first = project.files_in(".lore/wiki");
    assert!(first.values().any(|page| page.contains("of `Point` in `point.py`")), "{first:?}");
    project.json(&["build"]);
    assert_eq!(project.files_in(".lore/wiki"), first);
}

#[test]
fn the_anchor_of_a_setting_does_not_pass_for_its_secret() {
    let project = Project::new(
        "//- app.py\nimport os\ndef log_in():\n    return os.environ['ADMIN_PASSWORD']\n",
    );
    project.json(&["build"]);
    assert!(
        project.files_in(".lore/wiki").values().any(|page| page.contains("env:ADMIN_PASSWORD"))
    );
    assert_eq!(project.json(&["lint"])["diagnostics"], serde_json::json!([]));
}
