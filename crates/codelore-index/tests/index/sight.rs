//! What is out of sight, and what is deleted.

use std::fs;

use codelore_index::{Filters, Unseen};

use crate::Tree;

fn check(tree: &Tree, expected: &[(&str, Option<Unseen>)]) {
    let repo = tree.repo();
    let found: Vec<_> = expected.iter().map(|&(path, _)| (path, repo.out_of_sight(path))).collect();
    assert_eq!(found, expected);
}

fn shop() -> Tree {
    let paths = ["run.py", "shop/cart.py", "shop/db/rows.py", "web/app.py", "web/ui/form.c"];
    Tree::new(&paths.map(|path| (path, "")))
}

#[test]
fn a_filter_hides_by_pattern_whether_or_not_the_file_is_there() {
    let (mut tree, filtered) = (shop(), Some(Unseen::Filtered));
    tree.filters = Filters { include: vec!["shop/".into()], exclude: vec!["db".into()] };
    check(
        &tree,
        &[
            ("shop/cart.py", None),
            ("shop/deleted.py", None),
            ("shop/deleted/", None),
            ("shop/db/deleted.py", filtered),
            ("shop/", filtered),
            ("web/deleted.py", filtered),
            ("web/ui/form.c", filtered),
            ("deleted/", filtered),
        ],
    );
    tree.filters = Filters { include: vec!["*.py".into()], exclude: Vec::new() };
    check(&tree, &[("shop/", None), ("web/", filtered)]);
}

#[test]
fn what_is_ignored_or_skipped_is_out_of_sight_while_it_is_on_disk() {
    let (tree, ignored, skipped) = (shop(), Some(Unseen::Ignored), Some(Unseen::Skipped));
    tree.write(".gitignore", "gen/\n__pycache__/");
    tree.write(".loreignore", "db/");
    tree.write("big/huge.js", vec![b' '; (4 << 20) + 1]);
    for path in ["gen/a.py", "env/pyvenv.cfg", "env/a.py", "web/__pycache__/a", "old/__pycache__/a"]
    {
        tree.write(path, "");
    }
    check(
        &tree,
        &[
            ("gen/a.py", ignored),
            ("gen/deleted.py", None),
            ("gen/", ignored),
            ("shop/db/rows.py", ignored),
            ("shop/", ignored),
            ("big/huge.js", skipped),
            ("big/", skipped),
            ("env/a.py", skipped),
            ("env/deleted.py", None),
            ("web/", None),
            ("old/", None),
            ("gen/../../tree/run.py", None),
        ],
    );
}

#[test]
fn a_sparse_checkout_lacks_files_and_can_still_delete_them() {
    let absent = Some(Unseen::NotCheckedOut);
    let forms: [(_, &[&str]); 3] = [
        ("--cone shop", &["web/app.py", "web/ui/form.c"]),
        ("--cone --sparse-index shop", &["web/"]),
        ("--no-cone /* !/web/", &["web/app.py", "web/ui/form.c"]),
    ];
    for (form, lacking) in forms {
        let tree = shop();
        tree.commit("");
        tree.git("", &format!("sparse-checkout set {form}"));
        tree.git("", "update-index --skip-worktree run.py");
        fs::remove_dir_all(tree.path("shop/db")).unwrap();
        assert_eq!(tree.repo().not_checked_out(), lacking);
        check(
            &tree,
            &[
                ("run.py", None),
                ("web/ui/form.c", absent),
                ("web/ui/", absent),
                ("web/", absent),
                ("shop/db/rows.py", None),
                ("shop/db/", None),
                ("shop/", None),
            ],
        );
    }
}

#[test]
fn a_submodule_is_out_of_sight_until_it_is_checked_out() {
    let (tree, absent) = (shop(), Some(Unseen::InAbsentSubmodule));
    tree.write("../origin/tax.py", "");
    for folder in ["../origin", ""] {
        tree.commit(folder);
    }
    tree.git("", "submodule add ../origin libs/tax");
    tree.git("", "commit -m Tax");
    let paths = ["libs/tax/tax.py", "libs/tax/other.py", "libs/tax/", "libs/"];
    check(&tree, &paths.map(|path| (path, None)));
    tree.git("", "submodule deinit libs/tax");
    tree.write("libs/tax/.DS_Store", "");
    check(&tree, &paths.map(|path| (path, absent)));
    // A source archive has no `.git`, and may lack the empty folder too.
    for folder in [".git", "libs"] {
        fs::remove_dir_all(tree.path(folder)).unwrap();
    }
    check(&tree, &paths.map(|path| (path, absent)));
    assert_eq!(tree.repo().not_checked_out(), ["libs/tax/"]);
}

#[test]
fn filters_hide_sources_only_if_wider_ones_would_list_more_code() {
    let mut tree = shop();
    tree.write("docs/a.md", "");
    let excluding = |pattern: &str| Filters { include: Vec::new(), exclude: vec![pattern.into()] };
    for (pattern, hides) in [("docs", false), ("db", true), ("ui", true)] {
        tree.filters = excluding(pattern);
        assert_eq!(tree.repo().hides_sources_of(&Filters::default()), hides, "{pattern}");
        assert!(!tree.repo().hides_sources_of(&excluding(&format!("{pattern}/"))));
    }
}

#[test]
fn gitmodules_is_read_as_people_save_it() {
    let tree = shop();
    let lines = [
        "\u{feff}[submodule \"a\"]",
        "\tPath=libs/a/ # ours",
        "\tpath = \"libs/b #2\"",
        "\t; path = libs/c",
        "\tpath = ../outside",
        "\tpath = shop",
    ];
    tree.write(".gitmodules", lines.join("\r\n"));
    assert_eq!(tree.repo().not_checked_out(), ["libs/a/", "libs/b #2/"]);
}

#[test]
fn an_ignored_folder_that_was_taken_back_is_not_deleted_where_it_was_never_cloned() {
    let tree = shop();
    tree.write(".gitignore", "/api/\n/clones/");
    tree.write(".loreignore", "!/api/\n!/clones/\n!/old/");
    tree.commit("");
    tree.write("clones/a.py", "");
    let absent = Some(Unseen::NotCheckedOut);
    check(&tree, &[("api/main.py", absent), ("clones/deleted.py", None), ("old/a.py", None)]);
}
