//! Nothing that git would commit holds a document's secrets.

use std::fs;

use expect_test::expect;

use super::{LORE_INTAKE, git, ingest, states};
use crate::Project;

/// Put together here, so that scanners find no token in this file.
fn token() -> String {
    ["ghp", "_", &"q7Zp2Lk9".repeat(5)[..36]].concat()
}

/// All that `git add` would take from `.lore/`.
fn committed(project: &Project) -> String {
    git(project, &["init", "-q"]);
    let paths = git(project, &["ls-files", "--others", "--exclude-standard", ".lore"]);
    assert!(paths.contains("extracted.md"));
    paths.lines().map(|path| project.read(path)).collect()
}

#[test]
fn text_and_title_are_masked_and_the_file_is_not_copied() {
    let token = token();
    let project = Project::new(&format!(
        "//- setup.md\n# Key {token}\n\nAsk Ann.\n\nOr {}\n\
         //- page.html\n<title>{} {token}</title><script>let pin = 'in a script'</script><!-- in a comment --><h1>Hi</h1>\n\
         //- .env\n# in a note\nexport DB=plain words\nQUJDRA==",
        token.replace('_', r"\_"),
        "x".repeat(180),
    ));
    let run = project.run(&["ingest", "setup.md", "page.html", ".env"]);
    expect![[r#"
        warning: setup.md: masked what looks like secrets in 2 places, from line 1 of its text
        warning: .env: masked what looks like a secret at line 2 of its text
        note: run `codelore compile` to bring the articles up to date
    "#]]
    .assert_eq(&run.stderr);
    let stored = project.files_in(".lore").into_values().collect::<String>() + &run.stdout;
    for secret in ["q7Zp2Lk9", "in a script", "in a comment", "in a note", "plain words", "QUJD"] {
        assert!(!stored.contains(secret), "{secret}");
    }
    assert!(stored.contains("# Key [masked]\n\nAsk Ann.") && stored.contains("export DB=[masked]"));
}

#[test]
fn nothing_that_is_stored_depends_on_the_secret() {
    let stored = |password: &str| {
        let project = Project::new(&format!("//- db.md\nUse postgres://shop:{password}@db/shop."));
        let folder = ingest(&project, &["db.md"]);
        assert_eq!(project.json(&["ingest", "db.md"])["sources"][0]["outcome"], "unchanged");
        let meta = project.read(&format!("{folder}/meta.json"));
        meta.lines().filter(|line| !line.contains("date")).collect::<String>()
    };
    assert_eq!(stored("hunter2"), stored("hunter3"));
}

#[test]
fn what_was_stored_earlier_is_mended_by_a_write_and_stays_compiled() {
    for command in [&["index", "--repair"][..], &["ingest", "glass.md"]] {
        let project = Project::copy_of("format-1");
        let text = format!("# Vans {0}\n\nVans leave at dawn. The key is {0}.\n", token());
        let folder = super::store_in_format_1(&project, &text);
        project.replace(
            &format!("{folder}/meta.json"),
            "\"Vans\"",
            &format!("\"Vans {}\"", token()),
        );
        let before = states(&project);
        assert_eq!(before, ["compiled vans.md", "pending glass.md"]);

        let run = project.run(command);
        assert!(
            (run.stdout + &run.stderr)
                .contains(&format!("masked a secret in {folder}/extracted.md"))
        );
        assert!(project.files_in(".lore").values().all(|text| !text.contains(&token())));
        assert!(project.files_in(".lore").keys().all(|path| !path.contains("original")));
        assert_eq!(states(&project), before);
        let files = project.files_in(".lore");
        project.json(command);
        assert_eq!(project.files_in(".lore"), files);

        project.write("vans.md", "Other.");
        assert!(!project.run(&["ingest", "vans.md"]).stderr.contains("edited by hand"));
    }
}

#[test]
fn an_edit_and_the_last_copy_of_an_original_stay_on_this_machine() {
    let project = Project::lore_wiki();
    let folder = format!(".lore/raw/{LORE_INTAKE}");
    project.write(".lore/.gitignore", "db.sqlite\n!*.bak\n");
    project.replace(&format!("{folder}/original.md"), "Glass", "Unseen");
    project.replace(
        &format!("{folder}/extracted.md"),
        "Glass",
        &format!("China, with {},", token()),
    );
    project.replace(
        &format!("{folder}/meta.json"),
        r#""sourcePath": "/home/user/project/notes/intake.md""#,
        r#""sourceUrl": "https://ann:hunter2@example.com/intake?token=hunter2""#,
    );
    project.json(&["index", "--repair"]);
    let committed = committed(&project);
    assert!(committed.contains("China, with [masked],"));
    assert!([&token(), "Unseen", "hunter2"].iter().all(|secret| !committed.contains(secret)));
    let kept: String = project.files_in(".lore/uncommitted").into_values().collect();
    assert!(kept.contains(&token()) && kept.contains("Unseen"));
    assert_eq!(project.json(&["search", "unseen"])["hits"], serde_json::json!([]));
    assert_eq!(states(&project)[2], "pending https://example.com/intake");

    project.json(&["ingest", "--remove", "https://example.com/intake"]);
    assert!(project.files_in(".lore").values().all(|text| !text.contains(&token())));
    assert!(project.read(&format!("{folder}/extracted.edited.txt")).contains("China"));

    // This is what a clone has.
    fs::remove_dir_all(project.root().join(".lore/uncommitted")).unwrap();
    assert_eq!(states(&project)[..2], ["compiled meeting.txt", "compiled routing.md"]);
    assert!(!project.run(&["lint"]).stdout.contains("damaged"));
}
