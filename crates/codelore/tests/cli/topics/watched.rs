//! What is drift on a row, in a diagram and in the repository's own Markdown, and what is none.

use expect_test::expect;
use serde_json::{Value, json};

use super::{built, path, shown};
use crate::Project;
use crate::application::LIBRARY;

/// Each stale line of one page, as it reads.
fn stale_on(project: &Project, page: &str) -> Vec<String> {
    let drift: Value = serde_json::from_str(&project.run(&["drift", "--json"]).stdout).unwrap();
    let lines = drift["stale"].as_array().unwrap().iter().filter(|it| it["file"] == path(page));
    let describe = |it: &Value| {
        let [state, fact, text] =
            ["state", "fact", "text"].map(|key| it[key].as_str().unwrap_or_default());
        format!("{state} {fact}: {}", text.split("[`").next().unwrap().trim())
    };
    lines.map(describe).collect()
}

#[test]
fn a_changed_url_column_or_default_is_drift_on_its_row() {
    let project = built(LIBRARY);
    project.replace("library/staff.py", "\"/desk\"", "\"/counter\"");
    project.replace("schema.sql", "title TEXT", "title BLOB");
    project.replace("library/store.py", "library.db", "books.db");
    let stale =
        ["http-endpoints", "data-model", "settings-reference"].map(|page| stale_on(&project, page));
    expect![[r#"
        [
            [
                "gone route GET /desk: | GET | `/desk` if `os.environ.get(\"STAFF_PAGES\")` | `is_staff` |",
            ],
            [
                "changed field books.title: | `title` | `TEXT` | |",
            ],
            [
                "changed env DATABASE: | `DATABASE` | `library.db` |",
            ],
        ]
    "#]].assert_debug_eq(&stale);
    project.json(&["build"]);
    assert_eq!(project.run(&["drift"]).status, 0);
}

#[test]
fn an_edited_row_stays_and_is_watched_and_the_others_follow_the_code() {
    let project = built(LIBRARY);
    project.replace(
        &path("data-model"),
        "| `title` | `TEXT` |",
        "| `title` | `TEXT`, never empty |",
    );
    project.replace("schema.sql", "title TEXT", "title BLOB,\n    year INT");
    project.json(&["build"]);
    let page = shown(&project, "data-model");
    assert!(page.contains("| `title` | `TEXT`, never empty | |\n| `year` | `INT` | |\n"), "{page}");
    assert_eq!(stale_on(&project, "data-model").len(), 1);
    project.json(&["drift", "--accept"]);
    assert_eq!(project.run(&["drift"]).status, 0);
}

#[test]
fn two_branches_that_add_endpoints_merge() {
    let project = built(LIBRARY);
    project.git(&["init", "-q", "-b", "main"]);
    project.commit();
    for (branch, file, url) in
        [("one", "library/books.py", "/zebra"), ("two", "library/staff.py", "/api/books/zoo")]
    {
        project.git(&["checkout", "-q", "-b", branch, "main"]);
        project.write(
            file,
            format!("{}\n@router.get('{url}')\ndef {branch}(): ...\n", project.read(file)),
        );
        project.json(&["build"]);
        project.commit();
    }
    project.git(&["merge", "-q", "one"]);
    project.json(&["build"]);
    let page = shown(&project, "http-endpoints");
    assert_eq!(
        (page.matches("/api/books/z").count(), page.matches("| GET |").count()),
        (2, 4),
        "{page}"
    );
}

#[test]
fn what_a_line_does_not_show_is_no_drift() {
    let project = built(crate::SHOP);
    let wiki = project.files_in(".lore");
    project.replace("shop/pricing/tax.py", "def add_tax(", "@functools.cache\ndef add_tax(");
    assert_eq!(project.json(&["drift"])["stale"], json!([]));
    assert_eq!(project.json(&["check"])["violations"], json!([]));
    assert_eq!(project.files_in(".lore"), wiki);
}

#[test]
fn a_stale_diagram_names_its_arrow_and_the_file_that_is_gone() {
    let project = built(
        "//- a/one.py\nfrom b.two import two\ndef one(): two()\n//- a/more.py\ndef more(): ...\n//- b/two.py\nfrom c.three import three\ndef two(): three()\n//- b/more.py\ndef more(): ...\n//- c/three.py\ndef three(): ...\n//- c/more.py\ndef more(): ...",
    );
    std::fs::remove_file(project.root().join("a/one.py")).unwrap();
    let drift: Value = serde_json::from_str(&project.run(&["drift", "--json"]).stdout).unwrap();
    let is_arrow = |it: &&Value| {
        it["file"] == path("overview") && it["text"].as_str().unwrap().contains("-->")
    };
    let arrows: Vec<_> = drift["stale"].as_array().unwrap().iter().filter(is_arrow).collect();
    let named: Vec<_> =
        arrows.iter().map(|it| json!([it["text"], it["anchor"], it["state"]])).collect();
    assert_eq!(named, [json!(["  _a --> _b", "a/one.py", "gone"])]);
}

#[test]
fn rows_stay_while_their_code_is_out_of_sight() {
    let project = built(LIBRARY);
    let page = project.read(&path("http-endpoints"));
    project.json(&["build", "--exclude", "library/main.py"]);
    assert_eq!(project.read(&path("http-endpoints")), page);
}

const DOCUMENTED: &str = "
//- tax.py
def rate(): return 20
//- docs/prices.md
# Prices

## Tax and duty
//- README.md
See [the rate](tax.py), [tax](docs/prices.md#tax-and-duty), [a site](https://example.com/a.md) and [a page](docs/prices).

    An example. <!-- code:gone.py#f@b2 -->
";

#[test]
fn a_link_that_leads_nowhere_fails_the_gate_unless_it_is_accepted() {
    let project = built(DOCUMENTED);
    assert_eq!(project.json(&["drift"])["broken_links"], json!([]));
    project.replace("docs/prices.md", "Tax and duty", "Tax");
    std::fs::rename(project.root().join("tax.py"), project.root().join("vat.py")).unwrap();
    project.json(&["build"]);
    project.check(&["check"], expect![[r#"
        2 violations. Checked 5 lines of the wiki.

        Broken link
          README.md:1  links to docs/prices.md#tax-and-duty  There is no such heading.
          README.md:1  links to tax.py                       There is no such file.
        --- stderr
        note: `codelore check --accept` accepts the present violations of the rules, so that only new ones fail
        --- status 1
    "#]]);
    assert_eq!(project.json(&["drift"])["broken_links"].as_array().unwrap().len(), 2);
    assert_eq!(project.json(&["check", "--accept"])["accepted"], 2);
}

#[test]
fn an_anchor_in_a_readme_is_watched_and_is_rewritten_only_if_it_is_named() {
    let project = Project::new(DOCUMENTED);
    let readme = "\u{feff}The rate is 20. <!-- code:tax.py#rate@b2 -->\r\n";
    project.write("README.md", readme);
    project.json(&["drift", "--accept"]);
    assert_eq!(project.read("README.md"), readme);
    project.json(&["drift", "--accept", "README.md"]);
    assert!(
        project.read("README.md").starts_with("\u{feff}The")
            && project.read("README.md").ends_with(" -->\r\n")
    );
    assert_eq!(project.run(&["drift"]).status, 0);
    project.replace("tax.py", "20", "21");
    project.check(
        &["drift"],
        expect![[r#"
        README.md
          1  changed  yours  tax.py#rate
        --- stderr
        note: 1 line: check the text, then run `codelore drift --accept` with the document's path
        --- status 1
    "#]],
    );
}
