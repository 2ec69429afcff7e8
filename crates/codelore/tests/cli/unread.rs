//! A repository in a language that is not read gets a true wiki, if a thin one.

use expect_test::expect;
use serde_json::json;

use crate::Project;

fn library(more: &str) -> Project {
    let files = [
        "src/net/a.c",
        "src/net/b.c",
        "src/net/a.h",
        "src/disk/c.c",
        "src/disk/d.c",
        "include/e.h",
        "include/f.h",
        "tests/t.c",
    ];
    let code: String = files.iter().map(|path| format!("//- {path}\nint x;\n")).collect();
    Project::new(&format!(
        "{code}//- src/net/README.md\nTalks to the other machines of a cluster.\n{more}"
    ))
}

fn shown(project: &Project, page: &str) -> String {
    let text = project.read(&format!(".lore/wiki/articles/{page}.md"));
    let lines = text.split("<!-- codelore").next().unwrap().lines();
    let lines = lines.map(|line| line.split("<!--").next().unwrap().trim_end());
    lines.filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]).collect()
}

#[test]
fn code_that_is_not_read_is_named_first_and_gets_domains_by_folder() {
    let project = library("//- gen/tables.py\ndef write(): ...");
    project.check(
        &["build"],
        expect![[r#"
            Not read: 8 of 9 code files, whose definitions and edges are not known
              C  8 files

            Mapped 1 file with 0 edges into 4 domains: net, disk, include, gen.
            Wrote the wiki in .lore/wiki/: 6 pages created.
              created  .lore/wiki/index.md
              created  .lore/wiki/articles/overview.md
              created  .lore/wiki/articles/disk.md
              created  .lore/wiki/articles/gen.md
              created  .lore/wiki/articles/include.md
              created  .lore/wiki/articles/net.md

            Next
              Read                 ./.lore/wiki/articles/overview.md
              Browse               codelore -C . serve
              See what matters     codelore -C . rank
              See who uses a file  codelore -C . deps gen/tables.py --reverse
        "#]],
    );
    expect![[r#"
        # Overview of the repository
        **Not read:** 7 C files. This wiki tells where that code is, and not what it defines or uses.
        Written in C.
        ## Where to start reading
        - [`gen/tables.py`](../../../gen/tables.py), in [gen](gen.md): Defines `write`.
        ## Domains
        - **[net](net.md)**: Talks to the other machines of a cluster. In C (not read).
        - **[disk](disk.md)**: In C (not read).
        - **[include](include.md)**: In C (not read).
        - **[gen](gen.md)**: Defines `write`.
        # net
        [Overview](overview.md) › net
        Talks to the other machines of a cluster.
        The code is in [`src/net/`](../../../src/net/).
        **Not read:** its code in C. This page does not tell what that defines or uses.
        ## Largest files that are not read
        - [`a.c`](../../../src/net/a.c)
        - [`a.h`](../../../src/net/a.h)
        - [`b.c`](../../../src/net/b.c)
        ## Related documents
        - [`src/net/README.md`](../../../src/net/README.md)
    "#]].assert_eq(&(shown(&project, "overview") + &shown(&project, "net")));
    let before = project.files_in(".lore");
    project.json(&["build"]);
    assert_eq!(project.files_in(".lore"), before);
}

#[test]
fn a_tree_with_no_known_language_gets_a_wiki_that_is_watched() {
    let project = library("");
    assert_eq!(project.json(&["build"])["domains"], json!(["net", "disk", "include"]));
    assert_eq!(
        project.json(&["domains"])["domains"][1]["unread_files"],
        json!(["src/disk/c.c", "src/disk/d.c"])
    );
    std::fs::remove_file(project.root().join("src/net/b.c")).unwrap();
    assert_eq!(project.run(&["drift"]).status, 1);
    project.json(&["build"]);
    assert_eq!(project.json(&["drift"])["stale"], json!([]));
}
