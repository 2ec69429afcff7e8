//! Code in languages that codelore does not read.

use expect_test::expect;
use serde_json::json;

use crate::Project;
use crate::serve::Running;

const LIBRARY: &str = "//- src/pack.c\n//- src/tree.c\n//- include/tree.h\n//- run.sh";

#[test]
fn analyze_names_it_first() {
    let project = Project::new(LIBRARY);
    project.check(
        &["analyze"],
        expect![[r#"
            Not read: 4 of 4 code files, whose definitions and edges are not known
              C      3 files
              Shell   1 file

            0 source files, 0 definitions, 0 edges

            Domains
              src  2 files  2 not read
              C    2 files  2 not read
        "#]],
    );
    project.write("release.py", "def release(): ...");
    project.check(
        &["analyze"],
        expect![[r#"
            Not read: 4 of 5 code files, whose definitions and edges are not known
              C      3 files
              Shell   1 file

            1 source file, 1 definition, 0 edges

            Languages
              python  1 file  1 line

            Most important files
              0.00  release.py

            Domains
              src      2 files  2 not read
              release   1 file  release.py

            Imports
              0  internal
              0  external
              0  unresolved
        "#]],
    );
    let analysis = project.json(&["analyze"]);
    let counts = json!([{"language": "C", "files": 3}, {"language": "Shell", "files": 1}]);
    let first = analysis.as_object().unwrap().iter().next().unwrap();
    assert_eq!((first.0.as_str(), first.1), ("unread_languages", &counts));
}

#[test]
fn an_agent_is_told_first_and_can_still_read_it() {
    let project = Project::new(LIBRARY);
    project.write("src/tree.c", "int grow(void);\n");
    let mut server = Running::start(&project, &["mcp"]);
    let calls = [
        ("map", json!({})),
        ("search", json!({"query": "grow"})),
        ("read", json!({"entity": "src/tree.c:1-5"})),
    ];
    let answers = calls.map(|(name, arguments)| server.call(name, arguments));
    expect![[r#"
        Not read: 4 of 4 code files, whose definitions and edges are not known: 3 C, 1 Shell. Use search, and read with path:first-last.
        Source files: none. Unresolved imports: 0. Skipped files and folders: 0.

        Lines, at most three of a file:
        - src/tree.c:1: int grow(void);

        src/tree.c has 1 lines.
        1	int grow(void);
    "#]].assert_eq(&answers.join("\n"));
}

#[test]
fn an_answer_from_the_graph_says_what_it_leaves_out() {
    let project = Project::new(LIBRARY);
    project.check(&["cycles"], expect![[r#"
        --- stderr
        error: no code in ROOT is in a language that is read: C (3) and Shell (1)
        hint: `analyze`, `build`, `search` and `pack` work on any code; codelore reads Go, Java, JavaScript, TypeScript, Vue, Svelte, Astro, PHP, Python, Ruby and Rust
        --- status 2
    "#]]);
    project.write("release.py", "");
    project.check(&["deps", "tree.c"], expect![[r#"
        --- stderr
        warning: this leaves out 4 of 5 code files, in languages that are not read: C (3) and Shell (1)
        error: src/tree.c is in C, which codelore does not read, so what it uses and what uses it is not known
        hint: `codelore search` finds names in any text
        --- status 2
    "#]]);
    for command in [&["impact", "src/tree.c"][..], &["path", "release.py", "src/tree.c"]] {
        let run = project.run(command);
        assert!(run.status == 2 && run.stderr.contains("src/tree.c is in C"), "{}", run.stderr);
    }
}

#[test]
fn a_script_beside_a_program_brings_no_warning() {
    assert_eq!(Project::new("//- a.py\n//- b.py\n//- run.sh").run(&["rank"]).stderr, "");
}
