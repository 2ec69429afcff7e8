//! Routes and tables as names, and what only a framework links.

use expect_test::expect;
use serde_json::json;

use super::{LIBRARY, column};
use crate::Project;

/// Its handlers have no names, and share a file and a helper.
const KIOSK: &str = r#"
//- package.json
{"name": "kiosk"}
//- app.js
import express from "express";
import format, { listPapers } from "./papers.js";
import { requireCoin } from "./coins.js";

export const app = express();

app.get("/papers", (request, response) => {
  response.json(listPapers());
  response.end(format());
});

app.get("/papers/:id", (request, response) => {
  response.json(listPapers()[0]);
  response.end(format());
});

app.post("/ping", requireCoin, (request, response) => {
  response.end();
});
//- papers.js
export function listPapers() {}
export default function asText() {}
//- coins.js
export function requireCoin() {}
//- test/one.test.js
import request from "supertest";
import { app } from "../app.js";
await request(app).get("/papers/3");
//- test/ping.test.js
import request from "supertest";
import { app } from "../app.js";
await request(app).post("/ping");
"#;

#[test]
fn a_route_is_a_name_however_it_is_written() {
    let project = Project::new(LIBRARY);
    for name in [
        "GET /api/books/{book_id}",
        "get /api/books/:id",
        "GET /books/<int:pk>/",
        "GET http://localhost:8000/api/books/7?full=1",
        "/books/[id]",
    ] {
        assert_eq!(project.json(&["cover", name])["target"], "library/books.py#show", "{name}");
        assert_eq!(
            column(&project.json(&["find", name]), "symbols", "id"),
            ["library/books.py#show"]
        );
    }
    project.check(
        &["impact", "DELETE /books/7"],
        expect![[r#"
        --- stderr
        error: no route is known at `DELETE /books/7`
        hint: `codelore routes` lists them, and says what it could not follow
        --- status 2
    "#]],
    );
    project.check(
        &["impact", "PUT /books"],
        expect![[r#"
        --- stderr
        error: no route is known at `PUT /books`
        hint: these are close:
          POST /api/books (library/books.py#create)
          GET /api/books/{book_id} (library/books.py#show)
        --- status 2
    "#]],
    );
}

#[test]
fn impact_names_the_tests_that_request_a_route() {
    let project = Project::new(LIBRARY);
    project.check(&["impact", "find_book"], expect![[r#"
        Changing library/store.py#find_book can affect 1 other file (1 directly), and 2 of 2 test files can reach the change.
        It reaches 1 route and 1 stored entity.

        Affected directly
          library/books.py:9  show

        Routes
          GET  /api/books/{book_id}  library/books.py:7

        Stored entities
          books  read  schema.sql:5

        Tests to run, the likeliest first
          tests/test_reading.py
          tests/test_writing.py

        To run them
          pytest tests/test_reading.py tests/test_writing.py
    "#]]);
    project.check(&["impact", "GET /desk"], expect![[r#"
        Changing library/staff.py#desk can affect no other file, and 2 of 2 test files can reach the change.
        It reaches 1 route.

        Routes
          GET  /desk  library/staff.py:12

        Tests to run, the likeliest first
          tests/test_reading.py
          tests/test_writing.py

        To run them
          pytest tests/test_reading.py tests/test_writing.py
    "#]]);
    let both = json!(["tests/test_reading.py", "tests/test_writing.py"]);
    assert_eq!(project.json(&["impact", "library/books.py#router"])["tests"], both);
}

#[test]
fn impact_names_the_tests_that_use_a_fixture() {
    let impact = Project::new(LIBRARY).json(&["impact", "tests/conftest.py#title"]);
    assert_eq!(impact["tests"], json!(["tests/test_writing.py"]));
}

#[test]
fn a_table_is_a_name() {
    let project = Project::new(LIBRARY);
    project.check(
        &["find", "authors"],
        expect![[r#"
        schema.sql:1  authors  table  id, name
    "#]],
    );
    assert_eq!(project.json(&["impact", "books"])["target"], "library/books.py");
    project.check(&["impact", "books", "--kind", "table"], expect![[r#"
        The effect of changing schema.sql:5 is not known.
        As far as is known, that can affect 2 other files (1 directly), and 2 of 2 test files can reach the change.
        It reaches 2 routes and 1 stored entity.
        Only the queries that a rule recognises are followed, so there may be more.

        Affected directly
          library/store.py:9  find_book, add_book

        At depth 2
          library/books.py:9  show, create  via find_book

        Routes
          POST  /api/books            library/books.py:12
          GET   /api/books/{book_id}  library/books.py:7

        Stored entities
          books  changed  schema.sql:5

        Tests to run, the likeliest first
          tests/test_reading.py
          tests/test_writing.py

        To run them
          pytest tests/test_reading.py tests/test_writing.py
    "#]]);
    assert_eq!(project.json(&["impact", "schema.sql:2"])["summary"]["other_files"], 0);
    project.check(
        &["path", "POST /books", "schema.sql:5"],
        expect![[r#"
        library/books.py#create
        -> library/store.py#add_book  at library/books.py:14
        -> schema.sql:5               at library/store.py:14
    "#]],
    );
}

#[test]
fn a_changed_schema_or_template_reaches_the_code_that_uses_it() {
    let project = Project::new(LIBRARY);
    project.git(&["init", "-q"]);
    project.git(&["add", "."]);
    project.git(&["commit", "-qm", "first"]);
    project.replace("library/templates/desk.html", "Desk", "Counter");
    project.check(&["impact", "--diff"], expect![[r#"
        The changes in 1 file can affect 1 other file (1 directly), and 2 of 2 test files can reach the change.
        It reaches 1 route.

        Changed
          modified  library/templates/desk.html

        Affected directly
          library/staff.py:14  desk

        Routes
          GET  /desk  library/staff.py:12

        Tests to run, the likeliest first
          tests/test_reading.py
          tests/test_writing.py

        To run them
          pytest tests/test_reading.py tests/test_writing.py
    "#]]);
    project.replace("schema.sql", "title TEXT", "title BLOB");
    let impact = project.json(&["impact", "--diff"]);
    assert_eq!(impact["tests"], json!(["tests/test_reading.py", "tests/test_writing.py"]));
    assert_eq!(impact["summary"]["unknown_changes"], 1);
}

#[test]
fn a_covering_set_has_fixtures_handlers_and_templates() {
    let project = Project::new(LIBRARY);
    project.check(
        &["cover", "test_a_book_is_shown"],
        expect![[r#"
            Target: tests/test_reading.py#test_a_book_is_shown
              tests/test_reading.py  test_a_book_is_shown

            Direct dependencies
              library/books.py   show, router
              tests/conftest.py  client

            Dependencies at depth 2
              library/store.py  find_book  via show
              library/main.py   app        via client
        "#]],
    );
    let files = project.json(&["cover", "GET /desk"]);
    assert_eq!(
        column(&files, "files", "path"),
        ["library/staff.py", "library/templates/desk.html"]
    );
}

#[test]
fn a_task_that_names_a_route_gets_its_handler_first() {
    let pack = Project::new(LIBRARY).json(&["pack", "--task", "`GET /api/books/12` gives 500"]);
    assert_eq!(pack["files"][0]["path"], "library/books.py");
}

#[test]
fn a_handler_with_no_name_is_its_lines() {
    let project = Project::new(KIOSK);
    for (changed, urls, likeliest) in [
        ("listPapers", &["/papers", "/papers/:id"][..], "test/one.test.js"),
        ("asText", &["/papers", "/papers/:id"], "test/one.test.js"),
        ("requireCoin", &["/ping"], "test/ping.test.js"),
        ("GET /papers", &["/papers"], "test/one.test.js"),
        ("app.js:13", &["/papers/:id"], "test/one.test.js"),
    ] {
        let impact = project.json(&["impact", changed]);
        assert_eq!(
            (&column(&impact, "routes", "url")[..], &impact["likely_tests"][0]),
            (urls, &json!(likeliest)),
            "{changed}"
        );
    }
    project.check(
        &["find", "GET /papers/3"],
        expect![[r#"
        app.js:12  GET /papers/:id  route  Express
    "#]],
    );
    project.check(
        &["cover", "GET /papers/3", "--budget", "300"],
        expect![[r###"
        ## `app.js` (excerpts; target)

        ```javascript
        import express from "express";
        import format, { listPapers } from "./papers.js";
        import { requireCoin } from "./coins.js";
        // ... line 12:
        app.get("/papers/:id", (request, response) => {
          response.json(listPapers()[0]);
          response.end(format());
        });
        // ... to line 19
        ```

        ## `papers.js` (whole; direct dependency)

        ```javascript
        export function listPapers() {}
        export default function asText() {}
        ```
        --- stderr
        note: 115 of 300 tokens, from 2 files
    "###]],
    );
    project.check(
        &["path", "test/one.test.js", "GET /papers/3"],
        expect![[r#"
        test/one.test.js
        -> app.js:12  at test/one.test.js:3
    "#]],
    );
}
