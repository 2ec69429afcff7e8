//! A formatter's changes below `.lore/raw/` cost nothing, and an edit still counts.

use super::{git, ingest, states, store_in_format_1};
use crate::Project;

const WRITTEN: &str = "Vans\n====\n\n* Vans leave *at dawn*, with [[Parcels]].\n";
const FORMATTED: &str = "# Vans\n\n- Vans leave _at dawn_,\n  with \\[[Parcels]\\].\n";
const COMPILED: [&str; 2] = ["compiled vans.md", "pending glass.md"];

fn reformat_json(project: &Project, path: &str) {
    let value: serde_json::Value = serde_json::from_str(&project.read(path)).unwrap();
    project.write(path, format!("{value}\r\n"));
}

#[test]
fn a_formatted_source_stays_compiled_until_its_words_change() {
    let project = Project::copy_of("format-1");
    let folder = store_in_format_1(&project, WRITTEN);
    project.json(&["index", "--repair"]);
    assert!(project.read(".lore/raw/.prettierrc").contains("requirePragma"));
    let text = format!("{folder}/extracted.md");
    project.write(&text, FORMATTED);
    reformat_json(&project, &format!("{folder}/meta.json"));
    reformat_json(&project, ".lore/manifest.json");
    assert_eq!(states(&project), COMPILED);
    assert!(!project.run(&["lint"]).stdout.contains("damaged"));

    // The formatter has also been over the document itself.
    project.write("vans.md", FORMATTED.replace("\n  ", " "));
    let files = project.files_in(".lore/wiki");
    assert_eq!(project.json(&["ingest", "vans.md"])["sources"][0]["outcome"], "unchanged");
    assert_eq!(project.read(&text), project.read("vans.md"));
    assert_eq!(
        (states(&project), project.files_in(".lore/wiki")),
        (COMPILED.map(String::from).into(), files)
    );

    project.replace(&text, "dawn", "dusk");
    assert_eq!(states(&project), ["pending glass.md", "pending vans.md"]);
}

#[test]
fn formatting_is_no_edit_to_keep() {
    let project = Project::new(&format!("//- vans.md\n{WRITTEN}"));
    let folder = ingest(&project, &["vans.md"]);
    project.write(&format!("{folder}/extracted.md"), FORMATTED);
    project.json(&["ingest", "--remove", "vans.md"]);
    assert!(!project.root().join(folder).exists());
}

#[test]
fn format_1_is_compared_with_what_git_or_the_original_has() {
    for is_in_git in [true, false] {
        let project = Project::copy_of("format-1");
        let folder = store_in_format_1(&project, WRITTEN);
        if is_in_git {
            git(&project, &["init", "-q"]);
            git(&project, &["add", "--all"]);
            git(&project, &["commit", "-qm", "Start"]);
            project.write(&format!("{folder}/original.md"), FORMATTED);
        }
        let text = format!("{folder}/extracted.md");
        project.write(&text, FORMATTED.replace("dawn", "dusk"));
        assert_eq!(states(&project), ["pending glass.md", "pending vans.md"]);
        project.write(&text, FORMATTED);
        if is_in_git {
            git(&project, &["commit", "-qam", "Format"]);
        }
        assert_eq!(states(&project), COMPILED);
        project.json(&["index", "--repair"]);
        assert_eq!(states(&project), COMPILED);
    }
}
