use std::fs;

use expect_test::expect;

use super::{LORE_INTAKE, ingest, states};
use crate::Project;

const MANIFEST: &str = ".lore/manifest.json";

#[test]
fn a_lore_wiki_opens_whole() {
    let project = Project::lore_wiki();
    let files = project.files_in(".lore");
    project.check(
        &["status", "--all"],
        expect![[r#"
        3 articles.
        3 sources: 3 compiled.
          compiled  db45a858f10f  intake.md    Parcel intake notes
          compiled  ccc07049c312  routing.md   Routing and labels
          compiled  3239927259e7  meeting.txt
    "#]],
    );
    project.check(
        &["lint"],
        expect![[r#"
        No problems found.
    "#]],
    );
    assert_eq!(project.files_in(".lore"), files);
}

#[test]
fn a_changed_file_replaces_its_compiled_version() {
    let project = Project::lore_wiki();
    project.replace("notes/intake.md", "30 kg", "20 kg");
    project.check(
        &["ingest", "notes"],
        expect![[r#"
              replaced   c2c644403db2  notes/intake.md    Parcel intake notes
              unchanged  3239927259e7  notes/meeting.txt
              unchanged  ccc07049c312  notes/routing.md   Routing and labels
            1 replaced, 2 unchanged.
            --- stderr
            warning: took originals out of .lore/raw/, as they may hold secrets: 3; any that may be the last copy is in .lore/uncommitted/
            note: run `codelore compile` to bring the articles up to date
        "#]],
    );
    project.replace("notes/intake.md", "20 kg", "10 kg");
    ingest(&project, &["notes/intake.md"]);
    let status = project.json(&["status"]);
    assert_eq!(
        (&status["pending"], &status["sources"][2]["replaces"]),
        (&1.into(), &[LORE_INTAKE].into())
    );
    project.check(&["lint"], expect![[r#"
        .lore/wiki/articles/label-printing.md:10: warning: it rests on "Parcel intake notes", which was replaced; run `codelore compile` [stale-source]
        .lore/wiki/articles/parcel-intake.md:10: warning: it rests on "Parcel intake notes", which was replaced; run `codelore compile` [stale-source]
        .lore/wiki/articles/parcel-intake.md:14: warning: it rests on "Parcel intake notes", which was replaced; run `codelore compile` [stale-source]
        0 errors and 3 warnings.
    "#]]);
    let stored: String = project.files_in(".lore/raw").into_values().collect();
    assert!(stored.contains("10 kg") && !stored.contains("20 kg") && !stored.contains("30 kg"));

    // Going back leaves nothing of the versions between.
    project.replace("notes/intake.md", "10 kg", "30 kg");
    ingest(&project, &["notes/intake.md"]);
    assert_eq!(
        project.files_in(".lore/raw").keys().filter(|path| path.ends_with("meta.json")).count(),
        3
    );
    assert_eq!(states(&project)[2], "pending notes/intake.md");
}

#[test]
fn removing_the_latest_version_withdraws_the_earlier_one() {
    let project = Project::lore_wiki();
    project.replace("notes/intake.md", "30 kg", "20 kg");
    ingest(&project, &["notes/intake.md"]);
    fs::remove_dir_all(project.root().join("notes")).unwrap();
    project.check(
        &["ingest", "--remove", "notes/intake.md", "nothing"],
        expect![[r#"
        --- stderr
        error: there is no source `nothing`
        hint: `codelore status --all` lists the sources
        --- status 2
    "#]],
    );
    project.check(
        &["ingest", "--remove", "notes/intake.md", "ccc07049c312"],
        expect![[r#"
          removed  c2c644403db2  notes/intake.md  Parcel intake notes
          removed  ccc07049c312  routing.md       Routing and labels
        2 removed.
        --- stderr
        note: run `codelore compile` to bring the articles up to date
    "#]],
    );
    assert_eq!(
        states(&project),
        ["compiled meeting.txt", "removed intake.md", "removed routing.md"]
    );
}

#[test]
fn outside_files_of_one_name_stay_apart() {
    let project =
        Project::new("//- ../a/notes.md\nOne.\n//- ../b/notes.md\nTwo.\n//- notes.md\nThree.");
    ingest(&project, &["../a/notes.md", "../b", "notes.md"]);
    project.write("../a/notes.md", "Four.");
    assert_eq!(project.json(&["ingest", "../a"])["sources"][0]["outcome"], "replaced");
    assert_eq!(states(&project), ["pending notes.md"; 3]);
    let stored: String = project.files_in(".lore").into_values().collect();
    let above = project.root().parent().unwrap().file_name().unwrap().to_owned();
    assert!(!stored.contains(above.to_str().unwrap()) && !stored.contains("One."));
    project.json(&["ingest", "--remove", "notes.md"]);
    project.check(
        &["ingest", "--remove", "notes.md"],
        expect![[r#"
        --- stderr
        error: 2 sources are called notes.md
        hint: name one by its id:
          e497187550b9  notes.md
          2f7820a5325d  notes.md
        --- status 2
    "#]],
    );
    project.json(&["ingest", "--remove", "../b/notes.md"]);
    assert_eq!(project.files_in(".lore/raw").into_values().filter(|it| it == "Four.").count(), 1);
}

#[test]
fn a_copy_keeps_a_version_alive_and_an_old_name_does_not() {
    let project = Project::new("//- a.md\nSame.\n//- b.md\nSame.");
    ingest(&project, &["."]);
    project.write("a.md", "Changed.");
    ingest(&project, &["a.md"]);
    assert_eq!(states(&project), ["pending a.md", "pending b.md"]);
    fs::rename(project.root().join("b.md"), project.root().join("c.md")).unwrap();
    ingest(&project, &["c.md"]);
    project.write("c.md", "Changed too.");
    ingest(&project, &["c.md"]);
    assert_eq!(states(&project), ["pending a.md", "pending c.md"]);
}

#[test]
fn other_line_ends_are_no_change_and_an_edit_is() {
    let project = Project::lore_wiki();
    let text = format!(".lore/raw/{LORE_INTAKE}/extracted.md");
    project.replace(&text, "\n", "\r\n");
    assert_eq!(project.json(&["status"])["pending"], 0);
    project.replace(&text, "Glass", "China");
    assert_eq!(project.json(&["status"])["pending"], 1);
    project.write("a.md", "One\nTwo\n");
    let folder = ingest(&project, &["a.md"]);
    project.replace("a.md", "\n", "\r\n");
    assert_eq!(ingest(&project, &["a.md"]), folder);
}

#[test]
fn edits_to_the_extracted_text_outlive_it() {
    let project = Project::new("//- a.md\nTeh first.");
    let folder = ingest(&project, &["a.md"]);
    project.replace(&format!("{folder}/extracted.md"), "Teh", "The");
    ingest(&project, &["a.md"]);
    project.write("a.md", "Second.");
    assert!(project.run(&["ingest", "a.md"]).stderr.contains("edited by hand"));
    assert_eq!(project.read(&format!("{folder}/extracted.edited.txt")), "The first.\n");
    project.check(
        &["lint"],
        expect![[r#"
        No problems found.
    "#]],
    );
}

#[test]
fn unknown_keys_are_kept() {
    let project = Project::lore_wiki();
    let meta = format!(".lore/raw/{LORE_INTAKE}/meta.json");
    project.replace(MANIFEST, "\"mtime\"", "\"mine\": [1],\n\"mtime\"");
    project.replace(&meta, "\"tags\"", "\"session\": 7,\n\"tags\"");
    project.write("notes/new.md", "New.");
    ingest(&project, &["notes"]);
    assert_eq!(project.read(MANIFEST).matches("\"mine\"").count(), 3);
    assert!(
        project.read(&meta).contains("\"session\": 7") && !project.read(&meta).contains("/user/")
    );
}

#[test]
fn a_damaged_manifest_stops_ingest_until_it_is_repaired() {
    let project = Project::lore_wiki();
    let whole = project.read(MANIFEST);
    let damaged = &whole[..whole.len() - 40];
    project.write(MANIFEST, damaged);
    project.check(
        &["ingest", "notes"],
        expect![[r#"
        --- stderr
        error: .lore/manifest.json is damaged: EOF while parsing a string at line 15 column 53
        hint: run `codelore index --repair`
        --- status 2
    "#]],
    );
    assert_eq!(project.read(MANIFEST), damaged);
    project.check(&["lint"], expect![[r#"
        .lore/manifest.json:1: error: EOF while parsing a string at line 15 column 53; `codelore index --repair` mends it [damaged-manifest]
        1 error and 0 warnings.
        --- status 1
    "#]]);
    project.check(
        &["index", "--repair"],
        expect![[r#"
            Indexed 3 articles.
              repaired  rebuilt the manifest, and kept the damaged one as .lore/manifest.damaged.json
              repaired  added sources that had no entry, as pending: 1
              repaired  took originals out of .lore/raw/, as they may hold secrets: 3; any that may be the last copy is in .lore/uncommitted/
              wrote     .lore/.gitattributes
              wrote     .lore/.gitignore
              wrote     .lore/codelore.json
              wrote     .lore/manifest.damaged.json
              wrote     .lore/manifest.json
              wrote     .lore/raw/.prettierrc
              wrote     .lore/uncommitted/.gitignore
              wrote     .lore/uncommitted/3239927259e78f673c83b274e042a6c27e127643527b2a7061dcef9b4e24a77d/original.txt.bak
              wrote     .lore/uncommitted/ccc07049c312927edb9c30cee4e2061032170c723a5f9917708fe5aee2240b60/original.md.bak
              wrote     .lore/uncommitted/db45a858f10f4a99bf9435df3696b8a8627c8b6140296c4f85a44e420766a6b0/original.md.bak
              wrote     .lore/wiki/articles/label-printing.md
              wrote     .lore/wiki/articles/parcel-intake.md
              wrote     .lore/wiki/articles/route-planning.md
              wrote     .lore/wiki/index.md
        "#]],
    );
    assert_eq!(
        states(&project),
        ["compiled intake.md", "compiled routing.md", "pending meeting.txt"]
    );
    assert_eq!(project.read(".lore/manifest.damaged.json"), damaged);
    project.write(MANIFEST, "");
    assert_eq!(project.run(&["status"]).status, 2);
}

#[test]
fn a_damaged_source_costs_only_itself() {
    let project = Project::lore_wiki();
    project.write(&format!(".lore/raw/{LORE_INTAKE}/meta.json"), "{");
    ingest(&project, &["notes"]);
    assert_eq!(project.read(&format!(".lore/raw/{LORE_INTAKE}/meta.json")), "{");
    assert_eq!(project.json(&["status"])["sources"][0]["title"], "Parcel intake notes");
    assert!(project.run(&["lint"]).stdout.contains("[damaged-source]"));
}

#[test]
fn removing_one_copy_leaves_the_other() {
    let project = Project::new("//- a.md\nSame.\n//- b.md\nSame.\n//- c.md\nSame.");
    ingest(&project, &["."]);
    let run = project.run(&["ingest", "--remove", "a.md"]);
    assert!(run.stderr.contains("also came from b.md"), "{}", run.stderr);
    assert_eq!(states(&project), ["pending b.md"]);
    let removal = project.json(&["ingest", "--remove", "b.md", "c.md"]);
    assert_eq!(removal["sources"][0]["outcome"], "removed");
    assert!(states(&project).is_empty());
}

#[test]
fn a_file_that_was_converted_badly_is_converted_again_unless_its_text_was_edited() {
    for is_edited in [false, true] {
        let project = Project::new(
            "//- fee.html\n<p>It is <math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>.",
        );
        let folder = ingest(&project, &["fee.html"]);
        let (text, meta) = (format!("{folder}/extracted.md"), format!("{folder}/meta.json"));
        project.write(&text, "It is 12.\n");
        let mut fields: serde_json::Value = serde_json::from_str(&project.read(&meta)).unwrap();
        fields["textHash"] =
            super::sha256(if is_edited { "It was 12.\n" } else { "It is 12.\n" }).into();
        fields.as_object_mut().unwrap().remove("wordsHash");
        project.write(&meta, fields.to_string());
        let outcome = project.json(&["ingest", "fee.html"])["sources"][0]["outcome"].clone();
        let expected = match is_edited {
            true => ("unchanged", "It is 12.\n"),
            false => ("replaced", "It is $\\frac{1}{2}$.\n"),
        };
        assert_eq!((outcome.as_str().unwrap(), project.read(&text).as_str()), expected);
    }
}
