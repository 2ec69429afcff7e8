//! No formatter and no editor ends the watch on a line, or changes whose it is.

use expect_test::expect;
use serde_json::{Value, json};

use crate::Project;
use crate::sight::{with_prose, writer};

const NOTE: &str = ".lore/wiki/articles/note.md";
const CODE: &str = "//- a.py\ndef f():\n    return 1\ndef g():\n    return 1";

/// Breaks every line at a space, as an editor's hard wrap does, inside comments too.
fn hard_wrapped(text: &str, width: usize) -> String {
    let wrap = |line: &str| {
        let (mut wrapped, mut column) = (String::new(), 0);
        for word in line.split_inclusive(' ') {
            if column > 3 && column + word.len() > width && !line.starts_with("  _") {
                wrapped = wrapped.trim_end().to_owned() + "\n";
                column = 0;
            }
            wrapped.push_str(word);
            column += word.len();
        }
        wrapped + "\n"
    };
    text.lines().map(wrap).collect()
}

/// Puts the sentences of each paragraph on one line.
fn joined(text: &str) -> String {
    text.replace("-->\n`", "--> `").replace("--> ```", "-->\n```")
}

/// The file, state and owner of each stale line, after every function has changed.
fn stale_after_a_change(project: &Project) -> Vec<Value> {
    for (path, text) in project.files_in("shop") {
        project.write(&format!("shop/{path}"), text.replace("(x):", "(x, y):"));
    }
    let drift: Value = serde_json::from_str(&project.run(&["drift", "--json"]).stdout).unwrap();
    let stale = drift["stale"].as_array().unwrap().iter();
    stale.map(|it| json!([it["file"], it["state"], it["owner"], it["text"]])).collect()
}

#[test]
fn wrapped_and_joined_pages_are_watched_and_owned_as_before() {
    let server = writer();
    let expected = stale_after_a_change(&with_prose(&server));
    let formatters: [&dyn Fn(&str) -> String; 5] = [
        &|text| joined(text),
        &|text| hard_wrapped(text, 80),
        &|text| hard_wrapped(&joined(text), 31),
        &|text| text.replace(". <!-- code", ".\n<!-- code"),
        // A second run takes a comment that opens a line for a block of its own.
        &|text| text.replace(". <!-- code", ".\n\n<!-- code").replace('\n', "\r\n"),
    ];
    for (number, format) in formatters.iter().enumerate() {
        let project = with_prose(&server);
        for (path, text) in project.files_in(".lore/wiki").iter().filter(|it| it.0.ends_with(".md"))
        {
            project.write(&format!(".lore/wiki/{path}"), format(text));
        }
        let build = project.json(&["build"]);
        assert!(
            build["pages"].as_array().unwrap().iter().all(|it| it["edited_lines"] == 0),
            "{number}"
        );
        assert_eq!(project.json(&["compile"])["calls"], 0);
        assert_eq!(stale_after_a_change(&project), expected, "{number}");
        project.json(&["build"]);
        let mail = project.read(".lore/wiki/articles/mail.md");
        assert!(mail.contains("def mail_1(x, y)") && !mail.contains("mail_1(x)"), "{mail}");
    }
}

#[test]
fn a_build_does_not_undo_what_a_formatter_did() {
    let project = with_prose(&writer());
    for (path, text) in project.files_in(".lore/wiki").iter().filter(|it| it.0.ends_with(".md")) {
        let (text, record) = text.split_at(text.find("<!-- codelore").unwrap());
        let text = hard_wrapped(&joined(text).replace("\n- ", "\n* "), 60);
        project.write(&format!(".lore/wiki/{path}"), text + record);
    }
    let before = project.files_in(".lore/wiki");
    project.json(&["build"]);
    assert_eq!(project.files_in(".lore/wiki"), before);
}

#[test]
fn anchors_are_watched_in_tables_and_below_a_fence_that_opens_an_item() {
    let project = Project::new(CODE);
    project.write(
        NOTE,
        "# Note\n\n| Name | Does |\n|---|---|\n| f | One <!-- code:a.py#f@b2 --> |\n| g | Two | <!-- code:a.py#g@b2 -->\n\n\
         - ```sh\n  run <!-- code:example.py@p1 -->\n  ```\n\nBelow, with `<!-- code:example.py@p1 -->` in\nit. <!--code:a.py#f@b2--> Next. <!-- code:a.py#g@b2 -->\n",
    );
    project.json(&["drift", "--accept"]);
    project.write("a.py", "def f():\n    return 2\ndef g():\n    return 2\n");
    project.check(
        &["drift"],
        expect![[r#"
            .lore/wiki/articles/note.md
               5  changed  yours  a.py#f
               6  changed  yours  a.py#g
              12  changed  yours  a.py#f
              13  changed  yours  a.py#g
            --- stderr
            note: 4 lines: check the text, then run `codelore drift --accept`
            --- status 1
        "#]],
    );
    let accepted = project.json(&["drift", "--accept", "note:6"]);
    assert_eq!(accepted["accepted"][0]["text"], "| g | Two |");
    assert_eq!(project.run(&["drift"]).stdout.matches("changed").count(), 3);
}

#[test]
fn an_anchor_that_cannot_be_read_is_an_error_and_no_drift_is_not_claimed() {
    let project = Project::new(CODE);
    project.write(
        NOTE,
        "# Note\n\nA space. <!-- code: a.py#f@b2 -->\n\nA basis. <!-- code:a.py#f@body -->\n\nA hash. <!-- code:a.py#f@b2:xyz -->\n\n\
         A key. <!-- Code:a.py#f@b2 -->\n\nDashes. <!— code:a.py#f@b2 —>\n\nMail kim@b2 or see `a.py#f@b2`.\n\nOpen. <!-- code:a.py#g@b2\n",
    );
    let lint: Value = serde_json::from_str(&project.run(&["lint", "--json"]).stdout).unwrap();
    let errors = lint["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["rule"] == "unreadable-anchor");
    let mut lines: Vec<u64> = errors.map(|it| it["line"].as_u64().unwrap()).collect();
    lines.dedup();
    assert_eq!((lines, project.run(&["lint"]).status), (vec![3, 5, 7, 9, 11, 15], 1));
    assert_eq!(project.json(&["drift"])["unknown"], 6);
}

#[test]
fn a_fence_that_is_left_open_swallows_no_anchor_and_no_record() {
    let project = with_prose(&writer());
    let (mail, checked) =
        (".lore/wiki/articles/mail.md", project.json(&["drift"])["checked"].take());
    project.replace(mail, "## Key functions", "~~~\nopen\n\n## Key functions");
    let before = project.files_in(".lore/wiki");
    assert_eq!(project.json(&["drift"])["checked"], checked);
    project.json(&["build"]);
    assert_eq!(project.files_in(".lore/wiki"), before);
    assert!(project.run(&["lint"]).stdout.contains("is not closed"));
}

#[test]
fn an_edit_to_a_line_of_lore_s_is_kept_from_the_first_write_on() {
    let (mut project, server) = (Project::lore_wiki(), writer());
    project.set_variables(server.environment());
    project.json(&["ingest", "--remove", "routing.md"]);
    let routes = ".lore/wiki/articles/route-planning.md";
    project.replace(routes, "at most 120 stops", "at most 100 stops");
    project.replace(routes, "each night at", "each night\nat");
    project.run(&["compile"]);
    let text = project.read(routes);
    assert!(text.contains("at most 100 stops") && !text.contains("02:00"), "{text}");
}
