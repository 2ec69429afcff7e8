//! All that programs may rely on, pinned. A line may be added to a snapshot here, but one that is
//! changed or taken away breaks somebody's program.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use codelore_lang::{Kind, Language, Visibility};
use codelore_llm::testing::Server;
use expect_test::expect_file;
use serde_json::{Value, json};

use crate::serve::{Running, Site};
use crate::{Project, faults, spec};

#[test]
fn the_command_reference_is_current() {
    let project = Project::new("");
    let mut text = "# Commands\n\nThis page is `--help`, and `UPDATE_EXPECT=1 cargo test --workspace` writes it. Exit \
                    status 0 is success, 1 is findings, 2 is\nfailure, and 130 is an interruption.\n".to_owned();
    let mut waiting = vec![Vec::<String>::new()];
    while let Some(words) = waiting.pop() {
        let help =
            project.run(&words.iter().map(String::as_str).chain(["-h"]).collect::<Vec<_>>()).stdout;
        let sections = help.trim_end().split("\n\n");
        let own: Vec<&str> =
            sections.filter(|it| words.is_empty() || !it.starts_with("Global options:")).collect();
        let listed =
            own.iter().filter_map(|it| it.strip_prefix("Commands:\n")).flat_map(str::lines);
        let names = listed
            .filter_map(|line| line[2..].split(' ').next())
            .filter(|it| !["", "help"].contains(it));
        waiting.extend(names.rev().map(|name| [&words[..], &[name.to_owned()]].concat()));
        let title = if words.is_empty() { "codelore".to_owned() } else { words.join(" ") };
        text +=
            &format!("\n## {title}\n\n```text\n{}\n```\n", own.join("\n\n").replace(".exe", ""));
    }
    expect_file!["../../../../docs/commands.md"].assert_eq(&text);
}

/// Each path to a value, with the value's type.
fn shape(value: &Value, path: &str, found: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Object(fields) => {
            return fields
                .iter()
                .for_each(|(name, it)| shape(it, &format!("{path}.{name}"), found));
        }
        Value::Array(items) if !items.is_empty() => {
            return items.iter().for_each(|it| shape(it, &format!("{path}[]"), found));
        }
        Value::Array(_) => "[]",
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
    };
    found.insert(format!("{path}: {kind}\n"));
}

#[test]
fn json_keeps_its_fields() {
    let server = Server::new(|call| match call.step() {
        "prose" | "concepts" | "match" | "create" => faults::writer(call),
        _ => spec::faithful(call),
    });
    let mut project = spec::depot(&server);
    project.write("notes.md", "# Notes\n\nVans leave at dawn. See [[Nothing]].\n");
    project.write("broken.py", "import depot.missing, requests\ndef f(:\n");
    let mut text = String::new();
    let mut note = |name: &str, json: &str| {
        let mut found = BTreeSet::new();
        shape(
            &serde_json::from_str(json).unwrap_or_else(|_| panic!("{name}: {json}")),
            "  ",
            &mut found,
        );
        text += &format!("{name}\n{}", String::from_iter(found));
    };
    let mut run = |project: &Project, commands: &str| {
        for command in commands.split("; ") {
            note(
                command,
                &project.run(&command.split(' ').chain(["--json"]).collect::<Vec<_>>()).stdout,
            );
        }
    };
    run(
        &project,
        "init; build; ingest notes.md nothing.md; compile --dry-run; compile; spec generate --dry-run; spec generate",
    );
    project.variables.clear();
    project.replace("depot/pricing/tax.py", "def add_tax(", "def add_tax(first, ");
    run(
        &project,
        "status; index; lint; drift; drift --accept pricing/spec; analyze; graph; rank --by significance; domains; cycles; metrics; \
         deps tax.py; path intake.py tax.py; find add_tax; search tax; cover accept --budget 500; impact add_tax; callers add_tax; outline tax.py; check; pack; query tax; \
         explain tax; export llms-txt; export html; completions bash; config set model m; config get model; config list; \
         config unset model",
    );
    let site = Site::of(&project);
    for target in [
        "pages",
        "page?id=notes",
        "page?id=pricing",
        "file?path=depot/pricing/tax.py",
        "map",
        "deps",
    ] {
        note(&format!("/api/{target}"), &site.get(&format!("/api/{target}")).1);
    }
    note("ingest --remove", &project.json(&["ingest", "--remove", "notes.md"]).to_string());
    let library = Project::new(crate::application::LIBRARY);
    for command in [
        &["routes"][..],
        &["entities"],
        &["settings"],
        &["tasks"],
        &["impact", "find_book"],
        &["path", "GET /books/7", "schema.sql:5"],
    ] {
        note(&command.join(" "), &library.json(command).to_string());
    }
    note(
        "impact --diff --format json",
        &crate::review::busy_change().run(&["impact", "--diff", "--format", "json"]).stdout,
    );
    expect_file!["surface/json.txt"].assert_eq(&text);
}

#[test]
fn routes_and_tools_keep_their_names() {
    let project = Project::new(crate::SHOP);
    project.json(&["build"]);
    let site = Site::of(&project);
    let pages = "/ /wiki/pricing /drift /code/ /code/shop/pricing/tax.py /map /map/domain/pricing \
                 /map/file/shop/pricing/tax.py /rank /rank/pagerank /search?text=tax /symbol?entity=Cart /pack?task=tax /ask";
    pages.split(' ').for_each(|page| assert_eq!(site.get(page).0, 200, "{page}"));
    let mut found = BTreeSet::new();
    for operation in site.json("/api/")["operations"].as_array().unwrap() {
        let names = operation["parameters"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| format!("?{}", it.as_str().unwrap()));
        found.extend(
            names
                .chain([String::new()])
                .map(|it| format!("/api/{}{it}\n", operation["name"].as_str().unwrap())),
        );
    }
    for tool in
        Running::start(&project, &["mcp"]).ask("tools/list", json!({}))["tools"].as_array().unwrap()
    {
        let (name, schema) = (tool["name"].as_str().unwrap(), &tool["inputSchema"]);
        let items = &schema["properties"]["operations"]["items"]["properties"];
        for (prefix, fields) in [("", &schema["properties"]), ("operations[].", items)] {
            let fields = fields.as_object().into_iter().flatten();
            found.extend(
                fields.map(|(key, it)| format!("mcp {name} {prefix}{key}: {}\n", it["type"])),
            );
        }
        found.insert(format!("mcp {name} requires {}\n", schema["required"]));
    }
    expect_file!["surface/servers.txt"].assert_eq(&String::from_iter(found));
}

/// The lint `unreachable_pub` makes sure that all that says `pub` is exported.
#[test]
fn the_libraries_keep_their_items() {
    let mut items = BTreeSet::new();
    for name in ["codelore-api", "codelore-graph"] {
        let mut waiting =
            vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(name).join("src")];
        while let Some(path) = waiting.pop() {
            waiting.extend(fs::read_dir(&path).into_iter().flatten().map(|it| it.unwrap().path()));
            let Ok(source) = fs::read_to_string(&path) else { continue };
            let rust = Language::of("a.rs").unwrap();
            let facts = rust.collect("a.rs", &source);
            for (index, it) in facts.indexed_definitions() {
                let parent = it.parent.map(|it| facts.definition(it));
                let is_reached = parent.is_none_or(|it| {
                    it.visibility == Visibility::Public || it.kind == Kind::Implementation
                });
                let signature = rust.signature(&source, it);
                let head = &source[it.span.start as usize..it.signature.start as usize];
                if is_reached
                    && (signature.starts_with("pub ") || it.kind == Kind::Variant)
                    && !head.contains("doc(hidden)")
                {
                    let attributes = head
                        .lines()
                        .map(str::trim)
                        .filter(|it| it.starts_with("#[derive") || *it == "#[non_exhaustive]");
                    let id = facts.local_id(index).split(['~', '.']).next().unwrap().to_owned();
                    items.insert(format!(
                        "{name} {id}: {}{signature}\n",
                        attributes.flat_map(|it| [it, " "]).collect::<String>()
                    ));
                }
            }
        }
    }
    expect_file!["surface/libraries.txt"].assert_eq(&String::from_iter(items));
}
