//! `impact --diff` in git's many set-ups.

use std::fs;

use expect_test::expect;
use serde_json::json;

use crate::Project;

const TAX: &str = "
//- shop/tax.py
def rate(): return 1
//- tests/test_tax.py
from shop.tax import rate
def test_rate(): assert rate() == 1
//- tests/test_other.py
def test_other(): ...
";

/// Runs each line as the arguments of git.
fn script(project: &Project, lines: &str) {
    for line in lines.lines() {
        let words = ["-c", "protocol.file.allow=always"].into_iter().chain(line.split_whitespace());
        project.git(&words.collect::<Vec<_>>());
    }
}

fn commit_folder(project: &Project, folder: &str) {
    for command in ["init -b main", "add --all --force", "commit -m Start"] {
        script(project, &format!("-C {folder} {command}"));
    }
}

fn change_rate(project: &Project, folder: &str) {
    project.replace(&format!("{folder}/shop/tax.py"), "return 1", "return 2");
}

#[track_caller]
fn assert_finds_the_test(project: &Project, folder: &str, since: &[&str]) {
    let run = project.run_in(folder, &[&["-C", ".", "impact", "--json", "--diff"], since].concat());
    assert_eq!(run.status, 0, "{}", run.stderr);
    let impact: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(impact["tests"], json!(["tests/test_tax.py"]), "{impact}");
    assert_eq!(impact["summary"]["changes"], 1, "{impact}");
}

/// A copy at `../clone`. Git takes no depth and no filter from a plain path.
fn clone(project: &Project, options: &str) {
    project.git(&["config", "uploadpack.allowFilter", "true"]);
    let url = format!("file://{}", project.root().display());
    let words = ["clone", &url, "../clone"].into_iter().chain(options.split_whitespace());
    project.git(&words.collect::<Vec<_>>());
}

/// The command that a failure's hint says to run.
fn advice(project: &Project, folder: &str, since: &str, cause: &str) -> String {
    let run = project.run_in(folder, &["impact", "--diff", since]);
    assert!(run.status == 2 && run.stderr.contains(cause), "{}", run.stderr);
    run.stderr.split("run `git ").nth(1).unwrap().split('`').next().unwrap().to_owned()
}

#[test]
fn a_change_to_a_tracked_file_counts_though_gitignore_matches_it() {
    let project = Project::committed(TAX);
    project.write(".gitignore", "shop/");
    script(&project, "add .gitignore\ncommit -m Ignore");
    change_rate(&project, ".");
    assert_finds_the_test(&project, "", &[]);
}

#[test]
fn a_change_in_a_submodule_counts_whether_dirty_committed_or_recorded() {
    let project = Project::new(TAX);
    commit_folder(&project, "shop");
    script(&project, "init -b main\nsubmodule add ./shop shop");
    script(&project, "config -f .gitmodules submodule.shop.ignore all\nadd .\ncommit -m Start");
    assert_eq!(project.json(&["impact", "--diff"])["summary"]["changes"], 0);
    change_rate(&project, ".");
    assert_finds_the_test(&project, "", &[]);
    script(&project, "-C shop commit -am Rate");
    assert_finds_the_test(&project, "", &[]);
    script(&project, "config -f .git/config submodule.shop.ignore none\nadd shop\ncommit -m Rate");
    assert_eq!(project.json(&["impact", "--diff"])["summary"]["changes"], 0);
    assert_finds_the_test(&project, "", &["HEAD~1"]);

    clone(&project, "");
    expect![[r#"
        The effect of the changes in 1 file is not known, so all the tests of its package are listed.

        Changed
          modified  shop/  in a submodule that is not checked out: its effect is not known

        Tests to run, the likeliest first
          tests/test_other.py
          tests/test_tax.py

        To run them
          pytest tests/test_other.py tests/test_tax.py
    "#]]
    .assert_eq(&project.run_in("../clone", &["impact", "--diff", "HEAD~1"]).stdout);
}

#[test]
fn a_submodule_of_a_submodule_counts_and_runs_nothing() {
    let project = Project::new(&TAX.replace("shop/", "libs/shop/").replace("shop.", "libs.shop."));
    project.write("libs/shop/.gitattributes", "*.py filter=a=b");
    ["libs/shop", "libs", "."].iter().for_each(|folder| commit_folder(&project, folder));
    for key in ["filter.a=b.clean", "core.fsmonitor"] {
        project.git(&["-C", "libs/shop", "config", key, "touch ran; cat"]);
    }
    change_rate(&project, "libs");
    let index = fs::File::options().write(true).open(project.root().join("libs/shop/.git/index"));
    index.unwrap().set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1)).unwrap();
    assert_finds_the_test(&project, "", &[]);
    assert!(!project.root().join("libs/shop/ran").exists());
}

#[test]
fn a_child_repository_is_compared_with_its_own_head() {
    let project = Project::new(TAX);
    commit_folder(&project, "shop");
    change_rate(&project, ".");
    assert_finds_the_test(&project, "", &["main"]);
    script(&project, "init -b trunk\nadd tests\ncommit -m Start\nworktree add --detach copy");
    assert_finds_the_test(&project, "", &["trunk"]);
}

#[test]
fn a_change_that_is_out_of_sight_has_an_unknown_effect() {
    let project = Project::committed(&format!(
        "{TAX}//- .loreignore\nold/\n//- old/a.py\n//- old/same.py\n//- far/b.py\n//- fast.c\n//- big.js"
    ));
    project.write("far/b.py", "b = 1");
    script(&project, "commit -am Far\nsparse-checkout set shop tests old");
    change_rate(&project, ".");
    for path in ["old/a.py", "old/new.py", "fast.c", "env/pyvenv.cfg", "env/six.py", ".lore/a.md"] {
        project.write(path, "x = 1");
    }
    project.write("old/same.py", "\r\n");
    project.write("big.js", vec![b' '; (4 << 20) + 1]);
    project.check(
        &["impact", "--diff", "HEAD~1", "--exclude", "shop"],
        expect![[r#"
            The effect of the changes in 6 files is not known, so all the tests of their packages are listed.

            Changed
              modified  far/b.py     not checked out: its effect is not known
              modified  old/a.py     ignored by .gitignore or .loreignore: its effect is not known
              added     old/new.py   ignored by .gitignore or .loreignore: its effect is not known
              modified  shop/tax.py  left out by --include or --exclude: its effect is not known
              modified  big.js       skipped: its effect is not known
              modified  fast.c       C is not read: its effect is not known

            Tests to run, the likeliest first
              tests/test_other.py
              tests/test_tax.py

            To run them
              pytest tests/test_other.py tests/test_tax.py
            --- stderr
            warning: could not fully read big.js; `codelore analyze` says why
            note: what is not checked out could hide more; `codelore analyze` lists it
            note: --include or --exclude leaves out files, and so perhaps tests
        "#]],
    );
}

#[test]
fn a_shallow_clone_is_not_compared_with_the_tip_of_the_other_branch() {
    let project = Project::committed(TAX);
    script(&project, "switch -c work");
    change_rate(&project, ".");
    script(&project, "commit -am Ours\nswitch main");
    project.write("theirs.py", "");
    script(&project, "add .\ncommit -m Theirs");
    clone(&project, "--depth 1 --no-single-branch --branch work");
    advice(&project, "../clone", "HEAD~1", "shallow clone");
    let command = advice(&project, "../clone", "origin/main", "shallow clone");
    script(&project, &format!("-C ../clone {command}"));
    assert_finds_the_test(&project, "../clone", &["origin/main"]);
}

#[test]
fn a_partial_clone_says_how_to_fetch_what_it_lacks() {
    for filter in ["blob:none", "tree:0"] {
        let project = Project::committed(TAX);
        change_rate(&project, ".");
        script(&project, "commit -am Rate");
        clone(&project, &format!("--filter={filter}"));
        let command = advice(&project, "../clone", "HEAD~1", "partial clone");
        script(&project, &format!("-C ../clone {command}"));
        assert_finds_the_test(&project, "../clone", &["HEAD~1"]);
    }
}

#[test]
fn settings_from_the_environment_stay_in_force() {
    let mut project = Project::committed(TAX);
    change_rate(&project, ".");
    project.set_variables([("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")]);
    project.check(
        &["impact", "--diff"],
        expect![[r#"
        --- stderr
        error: git does not trust ROOT, which another user owns
        hint: if you trust it, run `git config --global --add safe.directory "ROOT"`
        --- status 2
    "#]],
    );
    project.set_variables([
        ("GIT_CONFIG_COUNT", "1"),
        ("GIT_CONFIG_KEY_0", "safe.directory"),
        ("GIT_CONFIG_VALUE_0", "*"),
    ]);
    assert_finds_the_test(&project, "", &[]);
}

#[test]
fn the_variables_of_a_hook_do_not_mislead_below_the_top_or_in_a_submodule() {
    let mut project = Project::new(&TAX.replace("//- ", "//- app/"));
    ["app/shop", "."].iter().for_each(|folder| commit_folder(&project, folder));
    change_rate(&project, "app");
    project.set_variables([("GIT_DIR", ".git"), ("GIT_INDEX_FILE", ".git/index")]);
    assert_finds_the_test(&project, "app", &[]);
}

#[test]
fn a_linked_worktree_and_a_repository_kept_elsewhere_can_be_the_root() {
    let mut project = Project::new(&format!("{TAX}//- .gitignore\nshop/"));
    script(&project, "init --object-format=sha256");
    commit_folder(&project, ".");
    script(&project, "worktree add ../linked");
    change_rate(&project, "../linked");
    assert_finds_the_test(&project, "../linked", &[]);
    fs::rename(project.root().join(".git"), project.root().join("../kept")).unwrap();
    project.set_variables([("GIT_DIR", "../kept"), ("GIT_WORK_TREE", ".")]);
    change_rate(&project, ".");
    assert_finds_the_test(&project, "", &[]);
}

#[test]
fn a_folder_that_its_repository_ignores_is_not_called_unchanged() {
    let project =
        Project::committed(&format!("//- .gitignore\napp/{}", TAX.replace("//- ", "//- app/")));
    let run = project.run_in("app", &["-C", ".", "impact", "--diff"]);
    assert!(run.stderr.contains("no git repository tracks ROOT/app"), "{}", run.stderr);
}

#[test]
fn without_git_the_map_is_the_same() {
    let mut project = Project::new(&format!("{TAX}//- .gitignore\nshop/"));
    commit_folder(&project, ".");
    project.set_variables([("PATH", "")]);
    assert_eq!(project.json(&["impact", "rate"])["tests"], json!(["tests/test_tax.py"]));
    assert!(project.run(&["impact", "--diff"]).stderr.contains("install git"));
}

#[test]
fn a_bare_repository_with_its_worktrees_is_one_project() {
    let project = Project::new(&TAX.replace("//- ", "//- ../origin/"));
    commit_folder(&project, "../origin");
    script(&project, "clone --bare ../origin .bare");
    project.write(".git", "gitdir: ./.bare\n");
    script(&project, "worktree add main\nworktree add work");
    change_rate(&project, "main");
    assert_eq!(project.json(&["impact", "--diff"])["tests"], json!(["main/tests/test_tax.py"]));
}

#[test]
fn what_the_user_ignores_everywhere_is_left_out_unless_it_is_tracked() {
    let mut project = Project::committed(&format!("{TAX}//- ../home/.config/git/ignore\nshop/"));
    project.set_variables([("HOME", project.root().join("../home").display())]);
    project.write("shop/scratch.py", "");
    assert_eq!(project.json(&["analyze"])["files"], 3);
}

#[test]
fn analyze_lists_what_is_not_checked_out() {
    let project =
        Project::committed(&format!("{TAX}//- web/a/b.py\n//- web/c.py\n//- shop/db/rows.py"));
    script(&project, "sparse-checkout set --no-cone /* !/web/ !rows.py !test_other.py");
    let skipped = &project.json(&["analyze"])["skipped"];
    let absent = ["shop/db/", "tests/test_other.py", "web/"];
    let absent = absent.map(|path| json!({"path": path, "reason": "it is not checked out"}));
    assert_eq!(*skipped, json!(absent));
}
