//! Documents in the wiki, and its upkeep.

mod formatters;
mod ingest;
mod secrets;
mod upkeep;
mod versions;

use sha2::{Digest, Sha256};

use crate::Project;

/// The id of a source in the wiki that Lore wrote.
const LORE_INTAKE: &str = "db45a858f10f4a99bf9435df3696b8a8627c8b6140296c4f85a44e420766a6b0";

/// The folder of the first source that is ingested from these inputs.
fn ingest(project: &Project, inputs: &[&str]) -> String {
    let result = project.json(&[&["ingest"], inputs].concat());
    format!(".lore/raw/{}", result["sources"][0]["id"].as_str().unwrap())
}

/// Each source as `state origin`, sorted.
fn states(project: &Project) -> Vec<String> {
    let status = project.json(&["status"]);
    let sources = status["sources"].as_array().unwrap().iter();
    let mut states: Vec<_> =
        sources.map(|it| format!("{} {}", it["state"], it["origin"]).replace('"', "")).collect();
    states.sort();
    states
}

/// Gives the compiled source of the format 1 fixture another text and original, with the hashes that version 0.1
/// would have recorded. Gives its folder.
fn store_in_format_1(project: &Project, text: &str) -> String {
    const VANS: &str = "1c3e656fddf7ed75cffe8cee309ff7e41b4bccfa3455410f9386c11eaeee1bc3";
    let folder = format!(".lore/raw/{VANS}");
    let hash = sha256(text);
    project.write(&format!("{folder}/extracted.md"), text);
    project.write(&format!("{folder}/original.md"), text);
    for path in [".lore/manifest.json", &format!("{folder}/meta.json")] {
        project.replace(path, &format!("Hash\": \"{VANS}"), &format!("Hash\": \"{hash}"));
    }
    folder
}

fn sha256(text: &str) -> String {
    format!("{:x}", Sha256::digest(text))
}

fn git(project: &Project, arguments: &[&str]) -> String {
    let mut command = project.command("git", &project.root());
    command.args(["-c", "user.name=Ann", "-c", "user.email=ann@example.com"]).args(arguments);
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}
