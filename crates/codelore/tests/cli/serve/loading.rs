//! How often the index is loaded. A debug build counts that in the file `CODELORE_LOAD_COUNT`.

use std::time::Duration;

use serde_json::{Value, json};

use super::{Running, Site};
use crate::{Project, SHOP};

const PAGES: &str = "/ /wiki/pricing /drift /code/shop/pricing/tax.py /map /rank /rank/pagerank \
    /search?text=tax /symbol /symbol?entity=Cart /symbol?entity=add_tex /pack?task=tax /search-index.js \
    /api/analyze /api/deps?file=tax.py /api/cover?entity=pay&budget=400 /api/impact?entity=pay \
    /api/search?text=tax /api/drift /api/pages /api/map /api/file?path=README.md";

fn tool_calls() -> [(&'static str, Value); 9] {
    [
        ("context", json!({"task": "tax"})),
        ("read", json!({"entity": "shop/pricing/tax.py:9"})),
        ("impact", json!({"entity": "add_tax"})),
        ("search", json!({"query": "add_tax"})),
        ("map", json!({})),
        ("wiki_read", json!({"page": "pricing"})),
        ("wiki_work", json!({})),
        ("wiki_work", json!({"id": "prose:pricing"})),
        ("wiki_edit", json!({"id": "build"})),
    ]
}

fn counted_shop() -> Project {
    let mut project = Project::new(SHOP);
    project.json(&["build"]);
    project.write("../loads", "");
    let file = project.root().with_file_name("loads");
    project.set_variables([("CODELORE_LOAD_COUNT", file.display())]);
    project
}

fn loads<T>(project: &Project, work: impl FnOnce() -> T) -> usize {
    let before = project.read("../loads").len();
    work();
    project.read("../loads").len() - before
}

/// Repeats a call until the server trusts the files' times, which it cannot just after a write.
fn settle<T>(project: &Project, mut call: impl FnMut() -> T) {
    let is_kept = |_| {
        std::thread::sleep(Duration::from_millis(60));
        loads(project, &mut call) == 0
    };
    assert!((0..100).any(is_kept), "the index is never kept");
}

fn edit(project: &Project) {
    project.write("notes.txt", project.read("../loads"));
}

#[test]
fn a_command_loads_the_index_once() {
    let project = counted_shop();
    for command in ["build", "drift", "rank", "cover pay", "export graphml", "export html"] {
        let words: Vec<&str> = command.split(' ').collect();
        assert_eq!(loads(&project, || project.json(&words)), 1, "{command}");
    }
}

#[test]
fn the_site_loads_the_index_once_after_a_change_and_otherwise_never() {
    let project = counted_shop();
    let site = Site::of(&project);
    let get = |page: &str| assert_eq!(site.get(page).0, 200, "{page}");
    for page in PAGES.split(' ') {
        edit(&project);
        assert_eq!(loads(&project, || get(page)), 1, "{page}");
    }
    settle(&project, || get("/"));
    assert_eq!(loads(&project, || PAGES.split(' ').for_each(get)), 0);
}

#[test]
fn mcp_loads_the_index_once_after_a_change_and_otherwise_never() {
    let project = counted_shop();
    let mut server = Running::start(&project, &["mcp"]);
    let mut call = |(tool, arguments): (&str, Value)| {
        let text = server.call(tool, arguments);
        assert!(!text.starts_with("Error"), "{text}");
    };
    for (tool, arguments) in tool_calls() {
        edit(&project);
        assert_eq!(loads(&project, || call((tool, arguments))), 1, "{tool}");
    }
    settle(&project, || call(("map", json!({}))));
    assert_eq!(loads(&project, || tool_calls().into_iter().for_each(call)), 0);
}

#[test]
fn a_kept_snapshot_never_answers_for_a_tree_that_has_changed() {
    let project = counted_shop();
    project.write(".gitignore", "private.py\n");
    project.write("broken.py", "def f(:\n");
    let mut server = Running::start(&project, &["--exclude", "*.md", "mcp"]);
    let mut check = |tool: &str, arguments: Value, change: &dyn Fn(), expected: &str| {
        settle(&project, || server.call(tool, arguments.clone()));
        let before = server.call(tool, arguments.clone());
        change();
        let after = server.call(tool, arguments);
        assert!(!before.contains(expected) && after.contains(expected), "{before}\n{after}");
        before
    };
    let same_size = || project.replace("shop/pricing/tax.py", "add_tax", "add_vat");
    let kept = check("search", json!({"query": "add_vat"}), &same_size, "tax.py#add_vat");
    assert!(kept.contains("Warning: could not fully read broken.py"), "{kept}");
    let filtered_page = || project.write(".lore/wiki/articles/vans.md", "# Vans\n");
    check("wiki_read", json!({}), &filtered_page, "vans");
    let ignored_file = || project.write("private.py", "");
    check("read", json!({"entity": "private.py"}), &ignored_file, "is ignored by");
    check("impact", json!({}), &|| project.git(&["init", "--quiet"]), "added broken.py");
}
