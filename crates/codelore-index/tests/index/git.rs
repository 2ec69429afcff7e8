//! The walk in git's many set-ups.

use std::fs;

use codelore_index::git::operation_in_progress;
use codelore_index::{FileMap, Survey};
use expect_test::expect;

use crate::Tree;
use crate::walk::check;

fn sources(map: &FileMap) -> Vec<&str> {
    map.sources().map(|(file, _)| map.path(file)).collect()
}

fn with_ignored_files() -> Tree {
    Tree::new(&[
        (".gitignore", "lib/\n*.gen.py\n"),
        ("app.py", ""),
        ("api.gen.py", ""),
        ("lib/deep/tax.py", ""),
    ])
}

#[test]
fn a_tracked_file_is_read_though_git_would_ignore_it_in_any_form_of_index() {
    let forms = [
        ("init", "status"),
        ("init", "update-index --index-version 4"),
        ("init", "update-index --split-index"),
        ("init --object-format=sha256", "status"),
        ("init --object-format=sha256", "update-index --index-version 4 --split-index"),
        ("init --separate-git-dir=../elsewhere", "update-index --untracked-cache"),
    ];
    for (init, convert) in forms {
        let tree = with_ignored_files();
        tree.write("dropped.gen.py", "");
        tree.git("", init);
        tree.commit("");
        tree.git("", convert);
        for path in ["lib/added.py", "lib/deep/stray.py", "new.gen.py"] {
            tree.write(path, "");
        }
        tree.git("", "add --force --intent-to-add lib/added.py");
        tree.git("", "rm --cached dropped.gen.py");
        let expected = ["api.gen.py", "app.py", "lib/added.py", "lib/deep/tax.py"];
        assert_eq!(sources(&tree.repo()), expected, "{init}, {convert}");
    }
}

#[test]
fn loreignore_wins_over_tracking_from_any_folder() {
    let tree = with_ignored_files();
    tree.write("lib/.gitignore", "tax.py");
    tree.commit("");
    tree.write(".loreignore", "*.gen.py\ntax.py");
    assert_eq!(sources(&tree.repo()), ["app.py"]);
}

#[test]
fn a_tool_run_among_tracked_sources_does_not_hide_them() {
    let tree = Tree::new(&[
        ("backend/app.py", ""),
        ("committed/pyvenv.cfg", ""),
        ("committed/lib/six.py", ""),
        ("node_modules/left/index.js", ""),
        ("packages/node_modules/own/index.js", ""),
        (".loreignore", "!/packages/node_modules/"),
    ]);
    tree.commit("");
    for path in ["backend/pyvenv.cfg", "backend/lib/six.py"] {
        tree.write(path, "");
    }
    check(
        &tree,
        expect![[r#"
        backend/app.py
        packages/node_modules/own/index.js
        skipped backend/: it is a Python virtual environment (it holds pyvenv.cfg), so only what git tracks in it is read
        skipped committed/: it is a Python virtual environment (it holds pyvenv.cfg)
        skipped node_modules/: it holds installed packages; `!/node_modules/` in .loreignore includes it
    "#]],
    );
}

#[test]
fn personal_ignore_rules_count_for_untracked_files() {
    let tree = Tree::new(&[("scratch/kept.py", "")]);
    tree.commit("");
    tree.write(".git/info/exclude", "/scratch/");
    tree.write("scratch/mine.py", "");
    assert_eq!(sources(&tree.repo()), ["scratch/kept.py"]);
}

#[test]
fn a_root_below_the_top_has_the_rules_and_the_index_of_its_repository() {
    let tree = Tree::new(&[
        (".gitignore", "dist/\n/apps/web/local.js\n*.gen.js\nscratch/**"),
        ("apps/web/main.js", ""),
        ("apps/web/api.gen.js", ""),
    ]);
    tree.commit("");
    for path in ["apps/web/dist/main.js", "apps/web/local.js", "scratch/a.js"] {
        tree.write(path, "");
    }
    assert_eq!(sources(&tree.map_of("apps/web")), ["api.gen.js", "main.js"]);
    assert_eq!(sources(&tree.map_of("scratch")), ["a.js"]);
}

#[test]
fn worktrees_inside_a_repository_are_skipped_and_can_be_roots() {
    let tree = with_ignored_files();
    tree.commit("");
    for folder in ["copies/plain", ".agent/worktrees/hidden", "added", "moved"] {
        tree.git("", &format!("worktree add --detach {folder}"));
    }
    tree.write(".git/info/exclude", ".agent/worktrees/");
    tree.git("", "add added");
    fs::remove_file(tree.path("moved/.git")).unwrap();
    tree.write("moved/.git", "gitdir: /no/longer/.git/worktrees/moved\n");
    check(
        &tree,
        expect![[r#"
        api.gen.py
        app.py
        lib/deep/tax.py
        skipped .agent/worktrees/hidden/: it is a git worktree, a second copy of a repository; `-C` maps it by itself
        skipped added/: it is a git worktree, a second copy of a repository; `-C` maps it by itself
        skipped copies/plain/: it is a git worktree, a second copy of a repository; `-C` maps it by itself
        skipped moved/: it is a git worktree, a second copy of a repository; `-C` maps it by itself
    "#]],
    );
    assert_eq!(sources(&tree.map_of("copies/plain")), sources(&tree.repo()));
}

#[test]
fn an_ignored_child_repository_is_listed_with_the_way_to_include_it() {
    let tree = Tree::new(&[(".gitignore", "/api/\nclones/\n*.gen.py"), ("run.py", "")]);
    tree.commit("");
    for folder in ["api", "clones/web", "untracked"] {
        tree.write(&format!("{folder}/main.py"), "");
        tree.commit(folder);
    }
    tree.write("untracked/new.gen.py", "");
    check(
        &tree,
        expect![[r#"
        run.py
        untracked/main.py
        untracked/new.gen.py
        skipped api/: it is a git repository that is ignored; `!/api/` in .loreignore includes it
        skipped clones/web/: it is a git repository that is ignored; `!/clones/` in .loreignore includes it
    "#]],
    );
    tree.write(".loreignore", "!/api/\n!/clones/");
    let expected = [
        "api/main.py",
        "clones/web/main.py",
        "run.py",
        "untracked/main.py",
        "untracked/new.gen.py",
    ];
    assert_eq!(sources(&tree.repo()), expected);
}

#[test]
fn a_plain_folder_has_each_of_its_repositories_once() {
    let tree = Tree::new(&[("web/.gitignore", "lib"), ("web/lib/a.py", ""), ("../far/b.py", "")]);
    for folder in ["web", "../far"] {
        tree.commit(folder);
    }
    tree.git("web", "worktree add --detach ../a-copy");
    tree.git("../far", "worktree add --detach ../tree/far-1");
    tree.git("../far", "worktree add --detach ../tree/far-2");
    check(
        &tree,
        expect![[r#"
        far-1/b.py
        web/lib/a.py
        skipped a-copy/: it is a git worktree, a second copy of a repository; `-C` maps it by itself
        skipped far-2/: it is a git worktree, a second copy of a repository; `-C` maps it by itself
    "#]],
    );
}

#[test]
fn a_damaged_index_is_reported_and_nothing_counts_as_deleted() {
    let tree = with_ignored_files();
    tree.commit("");
    let index = fs::read(tree.path(".git/index")).unwrap();
    for length in [0, 11, 40, index.len() / 3] {
        tree.write(".git/index", &index[..length]);
        let repo = tree.repo();
        assert_eq!(sources(&repo), ["app.py"]);
        assert_eq!(repo.skipped()[0].path, ".git/index");
        assert!(repo.out_of_sight("other.py").is_some());
    }
}

#[test]
fn a_survey_notices_what_only_git_has_changed() {
    let tree = with_ignored_files();
    tree.commit("");
    tree.write("new.gen.py", "");
    let root = dunce::canonicalize(tree.path("")).unwrap();
    let survey = || Survey::of(&root, &tree.filters).unwrap();
    assert!(survey().folders.iter().any(|folder| root.join(folder) == root.join(".git")));
    fs::remove_file(tree.path("app.py")).unwrap();
    for change in ["add --force new.gen.py", "update-index --skip-worktree app.py"] {
        let before = survey().files;
        tree.git("", change);
        assert_ne!(survey().files, before, "{change}");
    }
    let before = survey().files;
    tree.write("stray.gen.py", "");
    tree.git("", "commit -m More");
    assert_eq!(survey().files, before);
}

#[test]
fn an_unfinished_operation_is_seen_in_a_worktree_and_in_a_submodule() {
    let tree = Tree::new(&[("../origin/a.py", "1"), ("app/main.py", "")]);
    tree.commit("../origin");
    tree.git("../origin", "branch other");
    for branch in ["other", "main"] {
        tree.git("../origin", &format!("switch {branch}"));
        tree.write("../origin/a.py", branch);
        tree.git("../origin", "commit -am Change");
    }
    tree.commit("");
    tree.git("", "submodule add ../origin lib");
    tree.git("lib", "branch other origin/other");
    tree.git("../origin", "worktree add --detach ../linked");
    let state = |folder| operation_in_progress(&tree.path(folder)).map(|it| it.to_string());
    let operations = [
        ("merge", "other", "merging"),
        ("rebase", "other", "rebasing"),
        ("cherry-pick", "other", "cherry-picking"),
        ("revert", "other", "reverting"),
    ];
    for (folder, root) in [("lib", ""), ("../linked", "../linked")] {
        for (command, argument, doing) in operations {
            assert!(!tree.try_git(folder, &format!("{command} {argument}")));
            assert_eq!(state(root), Some(format!("git is {doing}")));
            assert_eq!(state("../origin"), None);
            tree.git(folder, &format!("{command} --abort"));
            assert_eq!(state(root), None);
        }
    }
    tree.write(".git/index.lock", "");
    assert_eq!(state("app").unwrap(), "git is switching or updating files");
}

#[test]
fn the_repository_s_own_settings_say_what_is_ignored() {
    let tree = Tree::new(&[(".gitignore", "*.GEN.py\n"), ("app.py", ""), ("openspec/core.py", "")]);
    tree.git("", "init");
    tree.commit("");
    tree.write(".git/more", "[core]\nexcludesFile = .git/mine\n");
    tree.write(".git/mine", "scratch*\n");
    tree.git("", "config include.path more");
    tree.git("", "config core.ignoreCase true");
    for path in ["scratch/try.py", "api.gen.py"] {
        tree.write(path, "");
    }
    assert_eq!(sources(&tree.map_of("")), ["app.py", "openspec/core.py"]);
}
