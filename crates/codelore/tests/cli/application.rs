//! `routes`, `entities`, `settings` and `tasks`. The rules have their own tests.

mod reach;

use expect_test::expect;
use serde_json::{Value, json};

use crate::serve::{Running, Site};
use crate::{Project, SHOP};

/// A small service with a schema, a template, a Makefile and tests that know it only by its URLs.
pub(crate) const LIBRARY: &str = r#"
//- Makefile
serve:
	uvicorn library.main:app
test:
	pytest -q
//- schema.sql
CREATE TABLE authors (
    id INTEGER PRIMARY KEY,
    name TEXT
);
CREATE TABLE books (
    id INTEGER PRIMARY KEY,
    title TEXT,
    author_id INTEGER REFERENCES authors (id)
);
//- library/__init__.py
//- library/main.py
import os
from fastapi import FastAPI
from library import books, staff

app = FastAPI()
app.include_router(books.router, prefix="/api")
if os.environ.get("STAFF_PAGES"):
    app.include_router(staff.router)
//- library/books.py
from fastapi import APIRouter
from library.store import add_book, find_book

router = APIRouter(prefix="/books")


@router.get("/{book_id}")
def show(book_id: int):
    return find_book(book_id)


@router.post("")
def create(title: str):
    return add_book(title)
//- library/staff.py
from fastapi import APIRouter, Depends
from fastapi.templating import Jinja2Templates

router = APIRouter()
pages = Jinja2Templates("library/templates")


def is_staff():
    return True


@router.get("/desk", dependencies=[Depends(is_staff)])
def desk():
    return pages.TemplateResponse("desk.html")
//- library/templates/desk.html
<h1>Desk</h1>
//- library/store.py
import os
import sqlite3

database = sqlite3.connect(os.environ.get("DATABASE", "library.db"))
PASSWORD = os.environ.get("ADMIN_PASSWORD", "x8Kq2mVz7Lp4Rw9T")


def find_book(book_id):
    return database.execute("SELECT title FROM books WHERE id = ?", [book_id])


def add_book(title):
    print(os.environ["DATABASE"])
    return database.execute("INSERT INTO books (title) VALUES (?)", [title])
//- tests/conftest.py
import pytest
from fastapi.testclient import TestClient
from library.main import app


@pytest.fixture
def client():
    return TestClient(app)


@pytest.fixture
def title():
    return "Emma"
//- tests/test_reading.py
def test_a_book_is_shown(client):
    assert client.get("/api/books/7").status_code == 200
//- tests/test_writing.py
def test_a_book_is_added(client, title):
    assert client.post("/api/books", params={"title": title}).status_code == 200
"#;

fn column<'a>(answer: &'a Value, list: &str, field: &str) -> Vec<&'a str> {
    answer[list].as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect()
}

#[test]
fn routes_are_listed_and_a_few_are_shown_in_full() {
    let project = Project::new(LIBRARY);
    project.check(
        &["routes"],
        expect![[r#"
        3 routes, from FastAPI.

        POST    /api/books            create  library/books.py:12
        GET     /api/books/{book_id}  show    library/books.py:7
        GET     /desk                 desk    library/staff.py:12  if os.environ.get("STAFF_PAGES")
    "#]],
    );
    project.check(
        &["routes", "GET"],
        expect![[r#"
            2 of 3 routes match `GET`.

            GET /api/books/{book_id}
              handler   library/books.py:7 in show
              declared  library/books.py:7 with FastAPI
              clients   tests/test_reading.py:2 in test_a_book_is_shown

            GET /desk
              handler   library/staff.py:12 in desk
              declared  library/staff.py:12 with FastAPI
              only if   os.environ.get("STAFF_PAGES")
              guards    is_staff
        "#]],
    );
}

#[test]
fn a_route_is_picked_by_its_url_its_method_or_anything_else() {
    let project = Project::new(LIBRARY);
    for (words, wanted) in [
        ("/books/:id", &["/api/books/{book_id}"][..]),
        ("GET /api/books/7", &["/api/books/{book_id}"]),
        ("/api/bo", &["/api/books", "/api/books/{book_id}"]),
        ("POST", &["/api/books"]),
        ("BOOKS post", &["/api/books"]),
        ("is_staff", &["/desk"]),
        ("DELETE /desk", &[]),
    ] {
        assert_eq!(column(&project.json(&["routes", words]), "routes", "url"), wanted, "{words}");
    }
}

#[test]
fn a_long_list_of_routes_is_parted_where_the_urls_part() {
    let mut code = "import fastapi\napp = fastapi.FastAPI()\n".to_owned();
    for (resource, count) in [("authors", 20), ("health", 1), ("loans-that-are-overdue", 20)] {
        code.extend(
            (0..count).map(|at| format!("@app.get('/v1/{resource}/{at}')\ndef get(): ...\n")),
        );
    }
    let text = Project::new(&format!("//- web.py\n{code}")).run(&["routes"]).stdout;
    let sizes: Vec<usize> = text.split("\n\n").map(|block| block.lines().count()).collect();
    assert_eq!(sizes, [1, 21, 20], "{text}");
}

#[test]
fn a_long_folder_that_all_share_is_named_once() {
    let code = "import fastapi\napp = fastapi.FastAPI()\n@app.get('/')\ndef home(): ...\n";
    let project = Project::new(&format!("//- services/lending/src/lending/web.py\n{code}"));
    project.check(
        &["routes"],
        expect![[r#"
        1 route, from FastAPI.
        The files are in services/lending/src/lending/

        GET     /  home  web.py:3
    "#]],
    );
}

#[test]
fn entities_settings_and_tasks_are_shown() {
    let project = Project::new(LIBRARY);
    project.check(
        &["entities"],
        expect![[r#"
            2 entities, from SQL.

            authors
              table     authors
              declared  schema.sql:1 with SQL
              fields    id    INTEGER  key
                        name  TEXT

            books
              table       books
              declared    schema.sql:5 with SQL
              fields      id         INTEGER  key
                          title      TEXT
                          author_id  INTEGER  → authors
              written at  library/store.py:14 in add_book
              read at     library/store.py:9 in find_book
        "#]],
    );
    project.check(
        &["settings"],
        expect![[r#"
        3 settings.

        3 environment variables
          ADMIN_PASSWORD  = [masked]    library/store.py:5
          DATABASE        = library.db  library/store.py:4 +1
          STAFF_PAGES                   library/main.py:7
    "#]],
    );
    project.check(
        &["settings", "database"],
        expect![[r#"
        1 of 3 settings matches `database`.

        DATABASE
          kind     environment variable
          default  library.db
          read at  library/store.py:4 in database
                   library/store.py:13 in add_book
    "#]],
    );
    project.check(
        &["tasks"],
        expect![[r#"
        2 tasks.

        Run
          make serve  Makefile:1  uvicorn library.main:app

        Test
          make test  Makefile:3  pytest -q
    "#]],
    );
    project.check(
        &["tasks", "test"],
        expect![[r#"
        1 of 2 tasks matches `test`.

        test
          kind      test
          command   make test
          detail    pytest -q
          declared  Makefile:3
    "#]],
    );
}

#[test]
fn many_entities_get_a_line_each() {
    let table = |at: usize| {
        format!("CREATE TABLE t{at} (id INT PRIMARY KEY, up INT REFERENCES t0 (id));\n")
    };
    let project =
        Project::new(&format!("//- schema.sql\n{}", (0..6).map(table).collect::<String>()));
    project.check(
        &["entities"],
        expect![[r#"
        6 entities, from SQL.

        t0  2 fields  schema.sql:1  → t0
        t1  2 fields  schema.sql:2  → t0
        t2  2 fields  schema.sql:3  → t0
        t3  2 fields  schema.sql:4  → t0
        t4  2 fields  schema.sql:5  → t0
        t5  2 fields  schema.sql:6  → t0
    "#]],
    );
}

#[test]
fn an_answer_says_what_could_hide_more() {
    let project = Project::new(
        "//- web.py\nimport sanic\nimport fastapi\nimport plugins\napp = fastapi.FastAPI()\n\
         app.include_router(plugins.load())\n//- admin/app.lua\nget('/')\n//- deploy.sh\necho\n",
    );
    project.check(
        &["routes"],
        expect![[r#"
            No routes were found by the rules that codelore has.
            There may be some: Sanic is imported and has no rule; 1 file in Lua is not read; 1 place could not be followed.

            Not followed
              web.py:1  Sanic has no rule
              web.py:5  a router that is not known
        "#]],
    );
    let library = Project::new(LIBRARY);
    library.check(
        &["routes", "nothing", "--exclude", "library/staff.py"],
        expect![[r#"
        None of 2 routes matches `nothing`.
        There may be more: 1 place could not be followed; --include or --exclude leaves out files.

        Not followed
          library/main.py:8  a router that is not known
    "#]],
    );
    Project::new(SHOP).check(
        &["routes"],
        expect![[r#"
        No routes were found by the rules that codelore has.
    "#]],
    );
}

#[test]
fn what_the_code_says_stays_text() {
    let project =
        Project::new("//- a.py\nimport os\nos.environ.get('COLOUR', '\u{1b}[31mred\u{202e}')\n");
    for arguments in [&["settings"][..], &["settings", "--detail"], &["settings", "\u{1b}[2J"]] {
        let text = project.run(arguments).stdout;
        assert!(text.contains("\\u{1b}[") && !text.contains(['\u{1b}', '\u{202e}']), "{text}");
    }
    assert_eq!(project.json(&["settings"])["settings"][0]["default"], "\u{1b}[31mred\u{202e}");
}

/// Each edit keeps the file's size, and the servers keep their snapshots between calls.
#[test]
fn the_next_call_sees_an_edit_to_code_a_schema_or_a_makefile() {
    let project = Project::new(LIBRARY);
    let (site, mut agent) = (Site::of(&project), Running::start(&project, &["mcp"]));
    for (topic, path, old, new) in [
        ("routes", "library/main.py", "/api", "/abc"),
        ("settings", "library/store.py", "library.db", "reading.db"),
        ("entities", "schema.sql", "authors", "writers"),
        ("tasks", "Makefile", "serve:", "start:"),
    ] {
        let mut answers = || {
            let (printed, served) = (project.json(&[topic]), site.json(&format!("/api/{topic}")));
            assert_eq!(printed, served);
            [printed.to_string(), agent.call("application", json!({"topic": topic}))]
        };
        let shown = new.trim_end_matches(':');
        assert!(answers().iter().all(|answer| !answer.contains(shown)));
        project.replace(path, old, new);
        answers().iter().for_each(|answer| assert!(answer.contains(shown), "{answer}"));
    }
}

#[test]
fn a_cached_answer_is_the_same_and_loads_the_index_once() {
    let mut project = Project::new(LIBRARY);
    let count = project.folder.path().join("loads");
    project.set_variables([("CODELORE_LOAD_COUNT", count.display())]);
    std::fs::write(&count, "").unwrap();
    let (cold, warm) = (project.json(&["routes"]), project.json(&["routes"]));
    assert_eq!((&cold, &cold["routes"][0]["handler"]), (&warm, &json!("library/books.py#create")));
    assert_eq!(std::fs::read(&count).unwrap().len(), if cfg!(debug_assertions) { 2 } else { 0 });
}

#[test]
fn an_agent_gets_them_within_a_budget() {
    let project = Project::new(LIBRARY);
    let mut agent = Running::start(&project, &["mcp"]);
    let answers = [
        json!({"topic": "routes"}),
        json!({"topic": "routes", "budget": 60}),
        json!({"topic": "entities", "filter": "books"}),
        json!({"topic": "settings"}),
        json!({"topic": "tasks"}),
        json!({"topic": "jobs"}),
    ];
    let answers = answers.map(|arguments| agent.call("application", arguments));
    expect![[r#"
        3 routes, from FastAPI.
        POST /api/books library/books.py:12 create
        GET /api/books/{book_id} library/books.py:7 show
        GET /desk library/staff.py:12 desk if os.environ.get("STAFF_PAGES")
        ---
        3 routes, from FastAPI.
        POST /api/books library/books.py:12 create
        GET /api/books/{book_id} library/books.py:7 show
        And 1 more line: narrow the filter, or raise budget.
        ---
        1 of 2 entities matches `books`.
        books
          table: books
          declared: schema.sql:5 with SQL
          fields: id INTEGER key; title TEXT; author_id INTEGER → authors
          written at: library/store.py:14 in add_book
          read at: library/store.py:9 in find_book
        ---
        3 settings.
        env ADMIN_PASSWORD = [masked] library/store.py:5
        env DATABASE = library.db library/store.py:4
        env STAFF_PAGES library/main.py:7
        ---
        2 tasks.
        run: `make serve` Makefile:1
        test: `make test` Makefile:3
        ---
        Error: there is no topic `jobs`
        Hint: give routes, entities, settings or tasks"#]]
    .assert_eq(&answers.join("---\n"));
}
