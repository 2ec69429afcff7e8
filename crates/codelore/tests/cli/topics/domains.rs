//! Domains as a maintainer would draw them.

use serde_json::Value;

use super::built;
use crate::Project;

/// Each domain with the count of its files, and its parts in brackets.
fn tree(project: &Project) -> String {
    fn describe(domains: &Value) -> String {
        let describe_one = |it: &Value| {
            let parts = Some(describe(&it["children"])).filter(|parts| !parts.is_empty());
            let parts = parts.map(|parts| format!(" [{parts}]")).unwrap_or_default();
            format!(
                "{} {}{parts}",
                it["name"].as_str().unwrap(),
                it["files"].as_array().unwrap().len()
            )
        };
        let mut all: Vec<String> = domains.as_array().unwrap().iter().map(describe_one).collect();
        all.sort();
        all.join(", ")
    }
    describe(&project.json(&["domains"])["domains"])
}

fn files(count: usize, file: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| format!("//- {}\n", file(number))).collect()
}

#[test]
fn a_front_end_is_one_domain_beside_its_server() {
    let web = |folder: &str| {
        files(14, |it| format!("web/src/{folder}/a{it}.ts\nexport function f() {{}}"))
    };
    let server = files(8, |it| format!("server/a{it}.py\ndef f(): ..."));
    let sql = files(9, |it| format!("db/{it}.sql\nSELECT 1;"));
    let project = Project::new(&format!(
        "//- web/package.json\n{{\"name\": \"web\"}}\n{}{server}{sql}",
        ["pages", "hooks", "forms"].map(web).concat()
    ));
    assert_eq!(tree(&project), "server 8, web 42 [web/forms 14, web/hooks 14, web/pages 14]");
}

#[test]
fn many_plugins_are_one_domain_and_the_core_is_not_in_it() {
    let plugins = files(30, |it| {
        format!(
            "home/plugins/p{it}/manifest.json\n{{}}\n//- home/plugins/p{it}/light.py\nfrom home.core import Hub\ndef set_up(hub: Hub): ..."
        )
    });
    let helpers = files(3, |it| format!("home/helpers/h{it}.py\ndef help(): ..."));
    let project = Project::new(&format!("//- home/core.py\nclass Hub: ...\n{helpers}{plugins}"));
    assert_eq!(tree(&project), "helpers 3, home 1, plugins 30");
}

#[test]
fn declared_domains_win_and_keep_the_stored_ones_as_their_parts() {
    let folder = |name: &str| files(3, |it| format!("{name}/a{it}.py\ndef f(): ..."));
    let project = built(&["cart", "tax", "mail"].map(folder).concat());
    project.replace(".lore/wiki/articles/tax.md", "\n## Key files", "\nMine.\n\n## Key files");
    project.write(
        ".lore/project.toml",
        "[domains]\nmoney = ['cart/', 'tax/', 'mail/a0.py']\nnothing = 'gone/'",
    );
    let expected = "mail 2, money 7 [cart 3, tax 3]";
    assert_eq!(tree(&project), expected);
    project.json(&["build"]);
    let wiki = project.files_in(".lore");
    assert!(project.read(".lore/wiki/articles/tax.md").contains("Mine."));
    project.json(&["build"]);
    assert_eq!((project.files_in(".lore"), tree(&project)), (wiki, expected.to_owned()));
    project.write(".lore/project.toml", "[domains]\nmoney = 'cart/'");
    assert_eq!(tree(&project), "mail 2, money 3 [cart 3], rest of money 1, tax 3");
}
