//! What the index can prove false of a sentence, and which edits make a true one stale.

use codelore_llm::testing::{Response, Server};
use serde_json::json;

use crate::Project;

const LIBRARY: &str = r#"
//- desk/__init__.py
//- desk/loans.py
from fastapi import APIRouter, FastAPI

LOAN_DAYS = 14
UNRELATED = 3


class Item:
    shelf = "main"


class Book(Item):
    renewable = True

    def due(self):
        return _weeks(LOAN_DAYS) if self.renewable else 0


class Reader:
    limit = 5


def _weeks(days):
    return days // 7


def remind(reader: Reader, channel="mail", tries=3):
    return {}[reader]


def lend(book: Book):
    return book.due()


router = APIRouter(prefix="/api")


@router.post("/loans/{book}")
def borrow(book: Book):
    return lend(book)


app = FastAPI()
app.include_router(router)
"#;

/// The project after a compile that offers these sentences, and what it declined.
fn offered(sentences: &[(&str, &str)]) -> (Project, String) {
    let line =
        |&(text, cited): &(&str, &str)| json!({"section": "rules", "text": text, "cites": [cited]});
    let lines = Vec::from_iter(
        [("It keeps the loans of a library.", "Reader")].iter().chain(sentences).map(line),
    );
    let server = Server::new(move |_| Response::json(json!({"lines": lines})));
    let mut project = Project::new(LIBRARY);
    project.set_variables(server.environment());
    project.json(&["build"]);
    let declined = project.json(&["compile", "--no-review"])["declined"].to_string();
    (project, declined)
}

#[test]
fn what_the_index_contradicts_is_refused() {
    let cases = [
        ("`lend` asks the `LoanPolicy` first.", "lend", "the code has no `LoanPolicy`"),
        ("`Book.limit` says how many may be lent.", "Book", "`Book` has no `limit`"),
        ("`Reader` has a `shelf` field of its own.", "Reader", "`Reader` has no `shelf`"),
        ("`lend` calls `remind` for each loan.", "lend", "`lend` does not call `remind`"),
        ("`borrow` never calls `lend`, so it is free.", "borrow", "`borrow` does call `lend`"),
        ("`Reader` is a subclass of `Item`.", "Reader", "does not inherit from `Item`"),
        ("The `tries` parameter of `remind` defaults to 4.", "remind", "`tries` is `3`"),
        ("`Book.renewable` is `False` by default.", "Book", "is `True` in the code"),
        ("`LOAN_DAYS` is 7, which is a week.", "Book.due", "`LOAN_DAYS` is `14`"),
        ("A book is due after 23 days.", "Book.due", "the figure 23"),
        ("`POST /loans/{id}` lends out a book.", "borrow", "there is `POST /api/loans/{book}`"),
        ("`GET /api/loans/{id}` lends out a book.", "borrow", "there is `POST /api/loans/{book}`"),
    ];
    let (_, declined) = offered(&cases.map(|it| (it.0, it.1)));
    for (text, _, reason) in cases {
        assert!(declined.contains(reason), "{text}: {declined}");
    }
}

#[test]
fn what_it_cannot_disprove_passes() {
    let (_, declined) = offered(&[
        ("`remind` raises `KeyError` for every reader.", "remind"),
        ("With a loan of 91 days it gives 13 weeks.", "_weeks"),
        ("A malformed body gets 422 rather than 77.", "borrow"),
        ("A book is due after 336 hours, and not by ISO 8601 weeks.", "Book.due"),
        ("Nothing is kept in PostgreSQL or on macOS.", "lend"),
        ("`Book.shelf` says where it stands.", "Book"),
        ("`borrow` calls `_weeks` in the end.", "borrow"),
        ("`lend` never calls `remind`, so nobody is told.", "lend"),
        ("If `Book.renewable` is `False` by default, nothing is due.", "Book.due"),
        ("A hook such as `notify_reader` would go here.", "lend"),
        ("`POST /api/loans/{id}` lends out a book.", "borrow"),
        ("`Book` extends `Item` with a date.", "Book"),
    ]);
    assert_eq!(declined, "[]");
}

#[test]
fn a_sentence_rests_on_what_its_code_reads_and_calls() {
    const DUE: &str = "A book is lent for two whole weeks.";
    const URL: &str = "`POST /api/loans/{id}` takes a book.";
    let (project, _) = offered(&[(DUE, "Book.due"), (URL, "borrow")]);
    for (old, new, stale) in [
        ("LOAN_DAYS = 14", "LOAN_DAYS = 21", Some(DUE)),
        ("days // 7", "days // 5", Some(DUE)),
        ("renewable = True", "renewable = False", Some(DUE)),
        ("prefix=\"/api\"", "prefix=\"/v2\"", Some(URL)),
        ("UNRELATED = 3", "UNRELATED = 4", None),
        ("tries=3", "tries=2", None),
    ] {
        project.replace("desk/loans.py", old, new);
        let report = project.run(&["drift", "--json"]).stdout;
        let flagged = [DUE, URL].into_iter().find(|it| report.contains(it));
        assert_eq!(flagged, stale, "{new}: {report}");
        project.replace("desk/loans.py", new, old);
    }
}

#[test]
fn a_prompt_has_the_routes_their_handlers_and_the_wishes_of_the_team() {
    let line =
        json!({"section": "purpose", "text": "Es verwaltet die Ausleihen.", "cites": ["borrow"]});
    let server = Server::new(move |_| Response::json(json!({"lines": [line]})));
    let mut project = Project::new(LIBRARY);
    project.set_variables(server.environment());
    project.write(".lore/project.toml", "brief = \"For librarians.\"\nlanguage = \"de\"\n");
    project.json(&["build"]);
    assert_eq!(project.json(&["compile", "--no-review"])["declined"], json!([]));
    let prompt = server.calls()[0].user().to_owned();
    for part in
        ["POST /api/loans/{book} -> borrow", "def borrow(", "For librarians.", "language \"de\""]
    {
        assert!(prompt.contains(part), "{part}: {prompt}");
    }
}

#[test]
fn a_sentence_can_rest_on_top_level_statements() {
    const MOUNTED: &str = "The router is mounted with no further prefix.";
    let (project, declined) = offered(&[(MOUNTED, "desk/loans.py")]);
    assert_eq!(declined, "[]");
    for (old, new, is_stale) in [
        ("include_router(router)", "include_router(router, prefix='/v1')", true),
        ("days // 7", "days // 5", false),
        ("def lend(", "def spare():\n    pass\n\n\ndef lend(", false),
    ] {
        project.replace("desk/loans.py", old, new);
        assert_eq!(project.run(&["drift", "--json"]).stdout.contains(MOUNTED), is_stale, "{new}");
        project.replace("desk/loans.py", new, old);
    }
}

#[test]
fn a_question_draws_on_the_routes_and_a_filed_answer_has_had_a_second_look() {
    let server = Server::new(|call| match call.step() {
        "review" => Response::json(json!({"operations": [
            {"line": "¶1", "op": "keep"},
            {"line": "¶2", "op": "replace", "content": "It gives weeks [[desk/loans.py#borrow]]."},
            {"line": "¶3", "op": "delete"},
        ]})),
        _ => Response::text(
            "Use `POST /api/loans/{book}` [[desk/loans.py:37]]. It gives days, e.g. Mondays [[desk/loans.py#borrow]].\n\n- It is free.",
        ),
    });
    let mut project = Project::new(LIBRARY);
    let passages = project.json(&["query", "which endpoint makes loans?"])["passages"].clone();
    assert_eq!(passages[0]["text"], "POST /api/loans/{book} -> borrow");

    project.set_variables(server.environment());
    let run = project.run(&["query", "which endpoint makes loans?"]);
    assert!(run.stderr.contains("\"It is free.\" is left out"), "{}", run.stderr);
    let calls = server.calls();
    assert!(
        calls[0].user().contains("POST /api/loans/{book} -> borrow [[desk/loans.py:37]]"),
        "{}",
        calls[0].user()
    );
    assert!(calls[1].user().contains("def borrow"));
    let filed = project.files_in(".lore/wiki/derived/qa").into_values().next().unwrap();
    assert!(
        filed.contains("#L37). It gives weeks [")
            && !filed.contains("free")
            && !filed.contains("Mondays")
            && !filed.contains("\n- "),
        "{filed}"
    );
}

#[test]
fn many_fields_do_not_crowd_out_what_a_function_calls() {
    const LOGIN: &str = "`log_in` checks the password.";
    let line = json!({"section": "rules", "text": LOGIN, "cites": ["log_in"]});
    let server = Server::new(move |_| Response::json(json!({"lines": [line]})));
    let constants: String = (0..12).map(|it| format!("LIMIT_{it} = {it}\n")).collect();
    let read: String = (0..12).map(|it| format!("LIMIT_{it}, ")).collect();
    let mut project = Project::new(&format!(
        "//- users.py\ndef find(name):\n    return name == 'a'\n\
         //- login.py\nfrom users import find\n{constants}def log_in(name):\n    return {read}find(name)\n"
    ));
    project.set_variables(server.environment());
    project.json(&["build"]);
    project.json(&["compile", "--no-review"]);
    project.replace("users.py", "name == 'a'", "True");
    assert!(project.run(&["drift", "--json"]).stdout.contains(LOGIN));
}
