use std::fs;

use expect_test::expect;

use super::{ingest, states};
use crate::{Project, SHOP};

const INDEX: &str = ".lore/wiki/index.md";

fn write_article(project: &Project, slug: &str, text: &str) {
    project.write(&format!(".lore/wiki/articles/{slug}.md"), text);
}

/// The index as it renders.
fn visible_index(project: &Project) -> String {
    let text = project.read(INDEX).replace("\r\n", "\n");
    let lines =
        text.split("\n<!-- codelore").next().unwrap().lines().filter(|it| !it.starts_with("<!--"));
    lines.flat_map(|line| [line.split(" <!--").next().unwrap(), "\n"]).collect()
}

#[test]
fn a_fresh_build_lints_clean() {
    let project = Project::new(SHOP);
    project.json(&["init"]);
    project.json(&["build"]);
    project.check(
        &["lint"],
        expect![[r#"
        No problems found.
    "#]],
    );
    project.check(
        &["status"],
        expect![[r#"
            5 articles, 5 of them kept by `build`.
            No sources.
        "#]],
    );
}

#[test]
fn lint_names_each_problem_where_it_is() {
    let project = Project::lore_wiki();
    let key = ["AKIA", "Q7RT2MXW9LPZ4KVB"].concat();
    let text = format!(
        "---\ntitle: Route Planning\nconfidence: ambiguous\n---\n\
        See [[Vans]], [[Label Printing]], [a note](../../../notes/intake.md#top) and [a map](maps/north%20east.png).\n\
        Neither `[[code]]`, [the web](https://example.com/a.md) nor [what is outside](../../../../a.md) counts.\n\
        ```\n[[Block]] [x](y.md)\n```\n\
        <!-- sources:0123456789ab(ambiguous) --> The key is {key}.\n"
    );
    write_article(&project, "copy", &text);
    write_article(&project, "stub", "# Stub\n\nSee [[copy]].\n");
    write_article(
        &project,
        "route-planning",
        "<<<<<<< ours\n[[Stub]]\n=======\nB\n>>>>>>> theirs\n",
    );
    project.replace(".lore/wiki/articles/label-printing.md", ",ccc07049c312(inferred)", "");
    project.check(&["lint"], expect![[r#"
        .lore/raw/ccc07049c312927edb9c30cee4e2061032170c723a5f9917708fe5aee2240b60/extracted.md:1: warning: "Routing and labels" is compiled, but no line cites it; `codelore compile --force` reads it again [uncited-source]
        .lore/wiki/articles/copy.md:3: warning: the article is marked ambiguous; check it against its sources [ambiguous-confidence]
        .lore/wiki/articles/copy.md:5: error: maps/north%20east.png does not exist; change the link [broken-link]
        .lore/wiki/articles/copy.md:5: error: [[Vans]] names no article; write it, or change the link [broken-wikilink]
        .lore/wiki/articles/copy.md:10: warning: this line is marked ambiguous; check it against its sources [ambiguous-confidence]
        .lore/wiki/articles/copy.md:10: warning: this looks like a key or a password; take it out [secret]
        .lore/wiki/articles/copy.md:10: warning: it cites 0123456789ab, which is no source of this wiki; check the line [unknown-source]
        .lore/wiki/articles/route-planning.md:1: error: a merge conflict starts here; resolve it [merge-conflict]
        .lore/wiki/articles/stub.md:1: warning: it says less than 50 characters; add to it, or merge it into another [short-page]
        .lore/wiki/index.md:1: warning: it does not list every article; run `codelore index` [stale-index]
        3 errors and 7 warnings.
        --- status 1
    "#]]);
    let run = project.run(&["lint", "--json"]);
    let report: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(run.status, 1);
    expect![[r#"{"rule":"uncited-source","severity":"warning","file":".lore/raw/ccc07049c312927edb9c30cee4e2061032170c723a5f9917708fe5aee2240b60/extracted.md","line":1,"message":"\"Routing and labels\" is compiled, but no line cites it; `codelore compile --force` reads it again"}"#]].assert_eq(&report["diagnostics"][0].to_string());
}

#[test]
fn build_and_index_write_the_same_index_in_any_order() {
    let indexes = [["build", "index"], ["index", "build"]].map(|commands| {
        let project = Project::new(SHOP);
        project.json(&["build"]);
        project.replace(INDEX, "## Domains", "Ask at the desk.\n\n## Domains");
        write_article(&project, "größe", "---\ntitle: Größe [kg]\n---\n");
        write_article(&project, "a-b", "No title.");
        write_article(&project, "a", "# A");
        project.json(&[commands[0]]);
        let first = project.read(INDEX);
        project.json(&[commands[1]]);
        assert_eq!(project.read(INDEX), first);
        let files = project.files_in(".lore");
        assert_eq!(project.json(&["index"])["written"], serde_json::json!([]));
        assert_eq!(project.files_in(".lore"), files);
        (first, visible_index(&project))
    });
    assert_eq!(indexes[0], indexes[1]);
    expect![[r#"
        # Index

        Start with [the overview](articles/overview.md).

        ## The whole project

        - **[Running and testing](articles/running-and-testing.md)**
        - **[Public API](articles/public-api.md)**

        Ask at the desk.

        ## Domains

        - **[orders](articles/orders.md)**
        - **[pricing](articles/pricing.md)**

        ## Articles

        - [a-b](articles/a-b.md)
        - [A](articles/a.md)
        - [Größe \[kg\]](articles/größe.md)
    "#]]
    .assert_eq(&indexes[0].1);
}

#[test]
fn the_index_follows_the_articles_and_keeps_its_line_ends() {
    let project = Project::new(
        "//- .lore/wiki/articles/a.md\n# Loading and Unloading\n//- .lore/wiki/articles/b.md\n# B",
    );
    project.check(
        &["index"],
        expect![[r#"
            Indexed 2 articles.
              wrote  .lore/.gitattributes
              wrote  .lore/.gitignore
              wrote  .lore/codelore.json
              wrote  .lore/wiki/concepts.json
              wrote  .lore/wiki/index.md
        "#]],
    );
    project.replace(INDEX, "\n", "\r\n");
    fs::remove_file(project.root().join(".lore/wiki/articles/b.md")).unwrap();
    project.json(&["index"]);
    expect![[r#"
        # Index

        ## Articles

        - [Loading and Unloading](articles/a.md)
    "#]]
    .assert_eq(&visible_index(&project));
    assert!(project.read(INDEX).ends_with("-->\r\n"));
    let concepts: serde_json::Value =
        serde_json::from_str(&project.read(".lore/wiki/concepts.json")).unwrap();
    expect![[r#"[{"slug":"a","canonical":"Loading and Unloading","title":"Loading and Unloading","aliases":["loading-and-unloading","Unloading and Loading","LAU"],"tags":[],"confidence":"unknown"}]"#]].assert_eq(&concepts["concepts"].to_string());
}

#[test]
fn lore_s_index_is_taken_over_with_what_a_person_added() {
    let project = Project::lore_wiki();
    let concepts = project.read(".lore/wiki/concepts.json");
    project.replace(
        INDEX,
        "## delivery",
        "Ask at the desk.\n\n## Start here\n\n- [[Parcel Intake]]\n\n## delivery",
    );
    project.json(&["index"]);
    expect![[r#"
        # Index

        Ask at the desk.

        ## Start here

        - [[Parcel Intake]]

        ## Articles

        - [Label Printing](articles/label-printing.md)
        - [Parcel Intake](articles/parcel-intake.md)
        - [Route Planning](articles/route-planning.md)
    "#]]
    .assert_eq(&visible_index(&project));
    assert_eq!(project.read(".lore/wiki/concepts.json"), concepts);
}

#[test]
fn repair_joins_two_branches() {
    let project = Project::new("//- a.md\nOne.\n//- b.md\nTwo.");
    let git = |arguments: &str| {
        let identity = ["-c", "user.name=t", "-c", "user.email=t@example.com"];
        project
            .command("git", &project.root())
            .args(identity)
            .args(arguments.split(' '))
            .output()
            .unwrap()
            .status
            .success()
    };
    project.json(&["init"]);
    assert!(git("init -b base") && git("add .") && git("commit -m base"));
    for name in ["a", "b"] {
        assert!(git(&format!("checkout -b {name} base")));
        ingest(&project, &[&format!("{name}.md")]);
        write_article(&project, name, &format!("# Page {name}"));
        project.json(&["index"]);
        assert!(git("add .") && git("commit -m work"));
    }
    assert!(!git("merge a"));
    project.check(
        &["index"],
        expect![[r#"
        --- stderr
        error: .lore/manifest.json is damaged: it has a merge conflict at line 2
        hint: run `codelore index --repair`
        --- status 2
    "#]],
    );
    project.check(
        &["index", "--repair"],
        expect![[r#"
        Indexed 2 articles.
          repaired  joined both sides of the merge conflict in the manifest
          repaired  joined both sides of the merge conflict in the index
          wrote     .lore/manifest.json
          wrote     .lore/wiki/concepts.json
          wrote     .lore/wiki/index.md
    "#]],
    );
    expect![[r#"
        # Index

        ## Articles

        - [Page b](articles/b.md)
        - [Page a](articles/a.md)
    "#]]
    .assert_eq(&visible_index(&project));
    assert_eq!(states(&project), ["pending a.md", "pending b.md"]);
    assert!(project.files_in(".lore").values().all(|text| !text.contains("=======")));
}

#[test]
fn path_joins_articles_in_either_direction() {
    let project = Project::lore_wiki();
    write_article(&project, "node", "# Node.js\n\nIt prints for [labels](label-printing.md).");
    write_article(&project, "alone", "# Alone");
    project.check(
        &["path", "Route Planning", "Node.js"],
        expect![[r#"
        route-planning - label-printing - node
          .lore/wiki/articles/label-printing.md:10  -> .lore/wiki/articles/route-planning.md
          .lore/wiki/articles/node.md:3             -> .lore/wiki/articles/label-printing.md
    "#]],
    );
    project.check(
        &["path", ".lore/wiki/articles/node.md", "label-printing", "--json"],
        expect![[r#"
            {"path":["node","label-printing"],"edges":[],"reverse_exists":true,"links":[{"from":".lore/wiki/articles/node.md","line":3,"to":".lore/wiki/articles/label-printing.md"}]}
        "#]],
    );
    project.check(
        &["path", "alone", "node"],
        expect![[r#"
        --- stderr
        note: no chain of links joins alone and node
    "#]],
    );
    project.check(
        &["path", "node", "node"],
        expect![[r#"
        --- stderr
        note: these are the same article
    "#]],
    );
    project.check(
        &["path", "node", "route"],
        expect![[r#"
        --- stderr
        error: there is no article or source file route
        hint: these articles are close:
          route-planning
        --- status 2
    "#]],
    );
    project.check(
        &["path", "node", "cart.py"],
        expect![[r#"
        --- stderr
        error: node is an article, and cart.py is a file
        hint: name two files or two articles
        --- status 2
    "#]],
    );
}

#[test]
fn lint_compares_articles_and_sources_with_each_other() {
    let project = Project::lore_wiki();
    write_article(&project, "twin", &project.read(".lore/wiki/articles/route-planning.md"));
    project.write(".lore/wiki/articles/old.md", b"Gr\xF6\xDFe, see [[Twin]] and [[Old]]");
    let meta =
        ".lore/raw/ccc07049c312927edb9c30cee4e2061032170c723a5f9917708fe5aee2240b60/meta.json";
    project.replace(meta, "routing.md", "intake.md");
    project.json(&["index"]);
    project.check(&["lint"], expect![[r#"
        .lore/raw/db45a858f10f4a99bf9435df3696b8a8627c8b6140296c4f85a44e420766a6b0/extracted.md:1: warning: there is a later version of intake.md; ingest it again to keep only one [duplicate-source]
        .lore/wiki/articles/old.md:1: error: it is not text in UTF-8 or UTF-16; save it as UTF-8 [unreadable-file]
        .lore/wiki/articles/old.md:1: warning: no other article links to it [orphaned-article]
        .lore/wiki/articles/twin.md:1: warning: route-planning.md has the same title; merge them, or retitle one [duplicate-title]
        1 error and 3 warnings.
        --- status 1
    "#]]);
}

#[test]
fn build_takes_out_lore_s_lines_and_leaves_a_person_s() {
    let project = Project::lore_wiki();
    project.write("main.py", "print(1)");
    project.replace(INDEX, "## delivery", "Ask at the desk.\n\n## delivery");
    for command in ["build", "index", "build"] {
        project.json(&[command]);
        assert_eq!(project.read(INDEX).matches("Route Planning").count(), 1);
        assert!(project.read(INDEX).contains("Ask at the desk."));
    }
}

#[test]
fn lint_says_that_a_page_in_a_subfolder_is_not_read() {
    let project = Project::new(SHOP);
    project.json(&["build"]);
    write_article(&project, "team/notes", "# Notes\n");
    let found = &project.json(&["lint"])["diagnostics"][0];
    assert_eq!(found["rule"], "misplaced-article");
    assert_eq!(found["file"], ".lore/wiki/articles/team/notes.md");
}
