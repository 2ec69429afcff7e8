//! What users stored with a released version opens whole. A folder in `tests/fixtures/format-N` is
//! never changed: a new format gets a new one.

use serde_json::json;

use crate::Project;

const PRICING: &str = ".lore/wiki/articles/pricing.md";

#[test]
fn format_1_is_read_whole_before_and_after_its_migration() {
    let project = Project::copy_of("format-1");
    check_is_read_whole(&project);
    project.json(&["build"]);
    check_is_read_whole(&project);
    let stored = [project.files_in(".lore/wiki"), project.files_in("openspec")];
    for text in stored.iter().flat_map(|files| files.values()) {
        assert!(["@b1", "@s1", "@d1", "@t1"].iter().all(|old| !text.contains(old)), "{text}");
    }
    assert_eq!(project.json(&["compile", "--dry-run"])["deleted"], json!([]));
    assert!(project.read(".lore/codelore.json").contains("\"format\": 2"));
}

#[test]
fn an_anchor_of_format_1_that_is_stale_stays_stale() {
    let project = Project::copy_of("format-1");
    project.replace("depot/pricing/tax.py", "def add_tax(", "def add_tax(first, ");
    project.json(&["build"]);
    assert!(project.read(PRICING).contains("#add_tax@b1:64a575a9"));
    assert_eq!(project.run(&["drift"]).status, 1);
    project.json(&["drift", "--accept"]);
    assert!(project.read(PRICING).contains("first. <!-- code:depot/pricing/tax.py#add_tax@s2:"));
}

fn check_is_read_whole(project: &Project) {
    let drift = project.json(&["drift"]);
    assert_eq!(drift["stale"], json!([]));
    assert!(drift["checked"].as_u64() >= Some(43));
    let status = project.json(&["status"]);
    let states: Vec<_> = status["sources"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| (&it["title"], &it["state"]))
        .collect();
    assert_eq!(json!(states), json!([["Vans", "compiled"], ["Glass", "pending"]]));
    assert_eq!(project.json(&["domains"])["stored"], true);
    assert!(
        project.json(&["graph"])["nodes"]
            .as_array()
            .unwrap()
            .iter()
            .all(|it| it["path"] != "scratch.py")
    );
    assert!(
        project.json(&["query", "When do vans leave?"])["answer"]
            .as_str()
            .unwrap()
            .contains("dawn")
    );
}

#[test]
fn format_1_keeps_each_line_with_its_owner() {
    let project = Project::copy_of("format-1");
    let shown = |folder: &str| -> Vec<String> {
        let texts = project.files_in(folder).into_values();
        texts
            .map(|text| text.lines().map(|it| it.split("<!--").next().unwrap()).collect())
            .collect()
    };
    let not_generated = || -> Vec<(String, String)> {
        let pages = project.files_in(".lore/wiki").into_iter();
        let own = |(path, text): (String, String)| {
            let page = codelore_pages::page::Page::unnamed(&text).passages.into_iter();
            let own = page.filter(|it| {
                it.owner != codelore_pages::page::Owner::Build && !it.is_build_record()
            });
            own.map(move |passage| (path.clone(), passage.text))
        };
        pages.flat_map(own).collect()
    };
    let before = (shown("openspec"), not_generated(), project.files_in(".lore/raw"));
    let old_pages = project.files_in(".lore/wiki");
    project.json(&["build"]);
    let page = project.read(PRICING);
    assert!(
        page.contains("Ask finance first.") && page.contains("`add_tax` adds the tax to a price.")
    );
    assert!(!page.contains("The code is in"), "a line that was deleted stays deleted");
    assert_eq!((shown("openspec"), not_generated(), project.files_in(".lore/raw")), before);
    let pages = project.files_in(".lore/wiki");
    assert!(old_pages.keys().all(|path| pages.contains_key(path)));
    let new: Vec<_> = pages.keys().filter(|&path| !old_pages.contains_key(path)).collect();
    expect_test::expect![[r#"
        [
            "articles/http-endpoints.md",
        ]
    "#]]
    .assert_debug_eq(&new);

    project.replace("depot/pricing/tax.py", "def add_tax(", "def add_tax(first, ");
    let drift: serde_json::Value =
        serde_json::from_str(&project.run(&["drift", "--json"]).stdout).unwrap();
    let owners = |path: &str| {
        let stale = drift["stale"].as_array().unwrap().iter().filter(|it| it["file"] == path);
        stale.map(|it| it["owner"].as_str().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(owners(PRICING), ["person", "model", "build"]);
    assert_eq!(owners("openspec/specs/pricing/spec.md"), ["model"]);
}

#[test]
fn the_prose_and_the_specs_of_format_1_survive_a_compile_and_a_generation() {
    let server = codelore_llm::testing::Server::new(|call| match call.step() {
        "concepts" | "match" | "create" | "edit" => crate::compile::copyist(call),
        _ => crate::spec::faithful(call),
    });
    let mut project = Project::copy_of("format-1");
    project.set_variables(server.environment());
    let written = || {
        let files = [".lore/wiki/articles", "openspec/specs"].map(|it| project.files_in(it));
        let lines = files.iter().flat_map(|it| it.values()).flat_map(|text| text.lines());
        let lines = lines.filter(|it| it.contains("by:model") || it.starts_with("### Requirement"));
        Vec::from_iter(lines.map(|it| it.split("<!--").next().unwrap().to_owned()))
    };
    let before = written();
    for command in [&["compile", "--no-prose"][..], &["spec", "generate"]] {
        assert_eq!(project.json(command)["deleted"], json!([]));
    }
    let after = written();
    assert!(before.len() > 10 && before.iter().all(|line| after.contains(line)), "{after:#?}");
    assert_eq!(after.iter().filter(|it| it.contains("Requirement: POST /parcels")).count(), 1);
    assert!(project.read(PRICING).contains("cites:1"));
    assert_eq!(project.run(&["drift"]).status, 0);
}
