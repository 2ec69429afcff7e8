//! Code that is out of sight is not deleted, and code that comes back gets its page back.

use std::collections::BTreeMap;
use std::fs;

use codelore_llm::testing::{Response, Server};
use expect_test::expect;
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::Project;

const PACKAGES: [&str; 5] = ["billing", "cart", "mail", "stock", "users"];
const FOLDERS: [&str; 8] = [
    "shop/billing",
    "shop/cart",
    "shop/mail",
    "shop/stock",
    "shop/users",
    "shop/stock/bins",
    "tests",
    "docs",
];

fn page(domain: &str) -> String {
    format!(".lore/wiki/articles/{domain}.md")
}

/// Each package uses the next by way of its `__init__.py`.
pub(crate) fn shop() -> String {
    let mut fixture = "//- README.md\n# Shop\n\nShop sells parcels to all who ask.\n".to_owned();
    fixture += "//- shop/__init__.py\n//- shop/stock/bins/shelf.py\nclass Shelf: ...\n";
    for (index, name) in PACKAGES.iter().enumerate() {
        let next = PACKAGES[(index + 1) % PACKAGES.len()];
        fixture += &format!("//- shop/{name}/__init__.py\n\"\"\"All about {name}.\"\"\"\n");
        fixture += &format!("from .part0 import {name}_0\n");
        for part in 0..3 + index % 2 {
            fixture +=
                &format!("//- shop/{name}/part{part}.py\nfrom shop.{next} import {next}_0\n");
            fixture += &format!("class Kind_{name}_{part}: ...\n");
            fixture += &format!("def {name}_{part}(x):\n    return {next}_0(x) + {part}\n");
        }
        fixture += &format!("//- tests/test_{name}.py\nfrom shop.{name}.part1 import {name}_1\n");
        fixture += &format!("def test_it():\n    {name}_1(1)\n");
        fixture +=
            &format!("//- docs/{name}.md\n# On {name}\n\n`{name}_0`, `{name}_1`, `{name}_2`.\n");
    }
    fixture
}

/// Every page gets two sentences about the first function that its prompt shows.
pub(crate) fn writer() -> Server {
    Server::new(|call| {
        if call.step() == "guides" {
            return Response::json(json!({"guides": []}));
        } else if call.step() != "prose" {
            return crate::prose::approval(call);
        }
        let name = call.user().split("def ").nth(1).and_then(|it| it.split('(').next()).unwrap();
        let line = |text: &str| json!({"section": "purpose", "text": format!("`{name}` {text}"), "cites": [name]});
        let long = "takes `x`, and it is the one that is to return it, as it is or as it was, to those that are after it.";
        Response::json(json!({"lines": [line(long), line("is where to start.")]}))
    })
}

pub(crate) fn with_prose(server: &Server) -> Project {
    let mut project = Project::new(&shop());
    project.set_variables(server.environment());
    project.json(&["build"]);
    assert_eq!(project.json(&["compile"])["described"], 6);
    project
}

fn wiki(project: &Project) -> BTreeMap<String, String> {
    project.files_in(".lore/wiki")
}

fn reasons(drift: &Value) -> Vec<&str> {
    let stale = drift["stale"].as_array().unwrap().iter();
    let mut reasons: Vec<&str> = stale.map(|it| it["reason"].as_str().unwrap_or("stale")).collect();
    reasons.dedup();
    reasons
}

/// Runs all that writes, and checks that none of it touches a page.
fn check_nothing_changes(project: &Project, flags: &[&str]) {
    let before = wiki(project);
    let run = |command: &[&str]| project.json(&[command, flags].concat());
    assert_eq!(run(&["compile", "--dry-run"])["deleted"], json!([]));
    for command in [&["compile"][..], &["drift", "--accept"], &["build"], &["compile"], &["build"]]
    {
        run(command);
        assert_eq!(wiki(project), before, "after {command:?} with {flags:?}");
    }
}

#[test]
fn a_filter_deletes_nothing_and_drift_counts_what_it_hides() {
    let server = writer();
    let project = with_prose(&server);
    let note = "Mine. <!-- code:shop/mail/part0.py#mail_0@b2 -->\n\n## Key files";
    project.replace(&page("cart"), "## Key files", note);
    project.json(&["drift", "--accept"]);
    project.check(
        &["drift", "--include", "shop/cart/"],
        expect![[r#"
            97 of 120 lines that rest on code could not be checked. The others hold.
            --- stderr
            note: 97 lines: their code is left out by --include or --exclude, which `build` remembers
        "#]],
    );
    check_nothing_changes(&project, &["--include", "shop/cart/"]);
    project.check(&["build"], expect![[r#"
        Mapped 5 files with 1 edge into 1 domain: cart.
        The wiki in .lore/wiki/ is up to date (8 pages).
        Only stale lines were written, as code of the wiki's is out of sight: shop/__init__.py is left out by --include or --exclude.
        All about that code stays as it is. `codelore build --prune` drops it.

        Next
          Read                 ./.lore/wiki/articles/overview.md
          Browse               codelore -C . serve
          See what matters     codelore -C . rank
          See who uses a file  codelore -C . deps shop/cart/part0.py --reverse
    "#]]);
    check_nothing_changes(&project, &["--include", ""]);
    assert_eq!((server.calls().len(), &project.json(&["drift"])["stale"]), (13, &json!([])));
}

#[test]
fn an_agent_s_build_deletes_nothing_that_a_filter_hides() {
    let project = with_prose(&writer());
    let before = wiki(&project);
    let mut server = crate::serve::Running::start(&project, &["mcp", "--include", "shop/cart/"]);
    let answer =
        server.ask("tools/call", json!({"name": "wiki_edit", "arguments": {"id": "build"}}));
    assert!(answer["content"][0]["text"].as_str().unwrap().contains("No page had to change"));
    assert_eq!(wiki(&project), before);
}

#[test]
fn a_submodule_that_is_not_checked_out_deletes_nothing() {
    let project = with_prose(&writer());
    project.write(".gitmodules", "[submodule \"mail\"]\n\tpath = shop/mail\n\turl = ../mail\n");
    fs::remove_dir_all(project.root().join("shop/mail")).unwrap();
    fs::create_dir(project.root().join("shop/mail")).unwrap();
    assert_eq!(reasons(&project.json(&["drift"])), ["in_absent_submodule"]);
    check_nothing_changes(&project, &[]);
}

#[test]
fn hiding_and_restoring_any_folders_leaves_the_wiki_as_it_was() {
    let server = writer();
    let project = with_prose(&server);
    project.git(&["init", "-q"]);
    project.git(&["add", "."]);
    project.git(&["commit", "-qm", "Start"]);
    let before = (wiki(&project), project.read(".lore/codelore.json"));
    let commands = [&["build"][..], &["compile"], &["drift", "--accept"]];
    let step = (
        prop::sample::subsequence(FOLDERS.to_vec(), 1..5),
        0..4,
        prop::collection::vec(prop::sample::select(commands.to_vec()), 1..4),
    );
    let config = ProptestConfig {
        cases: 12,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Default::default()
    };
    let trial = TestRunner::new(config).run(&prop::collection::vec(step, 1..3), |steps| {
        for (folders, way, commands) in steps {
            let patterns = || folders.iter().map(|folder| format!("/{folder}/"));
            let mut flags = vec!["--include=".to_owned(), "--exclude=".to_owned()];
            match way {
                0 => flags.extend(patterns().map(|it| format!("--exclude={it}"))),
                1 => flags.extend(
                    patterns().chain(["/shop/cart/".into()]).map(|it| format!("--include={it}")),
                ),
                2 => project.write(".loreignore", patterns().collect::<Vec<_>>().join("\n")),
                _ => {
                    let hidden: Vec<String> = patterns().map(|it| format!("!{it}")).collect();
                    let hidden: Vec<&str> = hidden.iter().map(String::as_str).collect();
                    project.git(
                        &[&["sparse-checkout", "set", "--no-cone", "/*"], &hidden[..]].concat(),
                    );
                }
            }
            for command in commands {
                project
                    .json(&[command.to_vec(), flags.iter().map(String::as_str).collect()].concat());
                prop_assert_eq!(&wiki(&project), &before.0, "after {:?}", command);
            }
            project.write(".loreignore", "");
            project.git(&["sparse-checkout", "disable"]);
        }
        project.json(&["build", "--include=", "--exclude="]);
        prop_assert_eq!(&(wiki(&project), project.read(".lore/codelore.json")), &before);
        Ok(())
    });
    trial.unwrap();
    assert_eq!(server.calls().len(), 13);
}

#[test]
fn what_is_in_sight_is_still_mended_and_a_use_by_way_of_hidden_code_is_not_stale() {
    let project = with_prose(&writer());
    let hide = ["--exclude", "shop/mail/__init__.py"];
    assert_eq!(reasons(&project.json(&[&["drift"], &hide[..]].concat())), ["filtered"]);
    project.replace("shop/users/part1.py", "def users_1(x)", "def users_1(x, y)");
    project.json(&[&["build"], &hide[..]].concat());
    assert!(project.read(&page("users")).contains("def users_1(x, y)"));
    assert_eq!(reasons(&project.json(&["drift"])), ["filtered"]);
}

#[test]
fn force_replaces_no_prose_whose_code_is_out_of_sight() {
    let server = writer();
    let project = with_prose(&server);
    let overview = project.read(&page("overview"));
    assert_eq!(
        project.json(&["compile", "--force", "--include", "shop/cart/"])["deleted"],
        json!([])
    );
    assert_eq!((server.calls().len(), project.read(&page("overview"))), (14, overview));
}

#[test]
fn a_wiki_that_began_with_a_filter_grows_to_the_whole() {
    let project = Project::new(&shop());
    assert_eq!(project.json(&["build", "--include", "shop/cart/"])["domains"], json!(["cart"]));
    let mut domains = project.json(&["build", "--include", ""])["domains"].take();
    domains.as_array_mut().unwrap().sort_by_key(Value::to_string);
    assert_eq!(domains, json!(PACKAGES));
}

#[test]
fn prune_drops_what_is_out_of_sight_and_says_so() {
    let project = with_prose(&writer());
    let mail = project.read(&page("mail"));
    project.check(&["build", "--regroup", "--exclude", "shop/mail/"], expect![[r#"
        --- stderr
        error: the wiki describes code that is out of sight: shop/mail/ is left out by --include or --exclude
        hint: check that code out and clear the filters with --include '' --exclude '', or add --prune to drop it from the wiki
        --- status 2
    "#]]);
    project.check(&["build", "--prune", "--exclude", "shop/mail/"], expect![[r#"
        Mapped 25 files with 18 edges into 4 domains: billing, users, stock, cart.
        Wrote the wiki in .lore/wiki/: 6 pages updated, 1 page removed.
          updated  .lore/wiki/index.md
          updated  .lore/wiki/articles/overview.md
          updated  .lore/wiki/articles/public-api.md
          updated  .lore/wiki/articles/billing.md
          updated  .lore/wiki/articles/cart.md
          updated  .lore/wiki/articles/stock.md
          removed  .lore/wiki/articles/mail.md
        Kept .lore/wiki/articles/mail.md as .lore/wiki/retired/mail.txt, until its code comes back.
        Took off 4 lines that a model wrote:
          .lore/wiki/articles/mail.md:11  its page is retired  `mail_0` takes `x`, and it is the one that is to return it, as it is o…
          .lore/wiki/articles/mail.md:12  its page is retired  `mail_0` is where to start.
          .lore/wiki/articles/cart.md:11  pruned               `cart_0` takes `x`, and it is the one that is to return it, as it is o…
          .lore/wiki/articles/cart.md:12  pruned               `cart_0` is where to start.

        Next
          Read                 ./.lore/wiki/articles/overview.md
          Browse               codelore -C . serve
          See what matters     codelore -C . rank
          See who uses a file  codelore -C . deps shop/billing/part0.py --reverse
    "#]]);
    assert_eq!(project.json(&["drift"])["stale"], json!([]));
    assert_eq!(project.json(&["build"])["out_of_sight"], json!(null));
    project.json(&["build", "--exclude", ""]);
    assert_eq!(project.read(&page("mail")), mail);
}

#[test]
fn a_domain_whose_code_comes_back_gets_its_page_back() {
    let project = with_prose(&writer());
    project.replace(&page("users"), "## Key files", "Mine.\n\n## Key files");
    let (mail, aside) = (project.read(&page("mail")), project.folder.path().to_owned());
    for name in ["mail", "users"] {
        fs::rename(project.root().join("shop").join(name), aside.join(name)).unwrap();
    }
    let build = project.json(&["build"]);
    assert_eq!(build["deleted"][0]["reason"], "retired");
    assert!(!project.root().join(page("mail")).exists());
    for name in ["mail", "users"] {
        fs::rename(aside.join(name), project.root().join("shop").join(name)).unwrap();
    }
    assert_eq!(project.json(&["build"])["domains"].as_array().unwrap().len(), 5);
    assert_eq!(project.read(&page("mail")), mail);
    let users = project.read(&page("users"));
    assert!(["Mine.", "is where to start.", "def users_1"].iter().all(|it| users.contains(it)));
    assert!(!project.root().join(".lore/wiki/retired").exists());
}

#[test]
fn every_deletion_is_reported_ahead_and_when_it_happens() {
    let server = writer();
    let project = with_prose(&server);
    project.write("shop/mail/part0.py", "def other(): ...\n");
    project.check(
        &["compile", "--dry-run"],
        expect![[r#"
            Would delete 2 lines that a model wrote:
              .lore/wiki/articles/mail.md:11  its code is gone  `mail_0` takes `x`, and it is the one that is to return it, as it is o…
              .lore/wiki/articles/mail.md:12  its code is gone  `mail_0` is where to start.
              stage   calls  prompt tokens
              repair      1            741
              prose       1            950
              review      2          1,691
              total       4          3,382
            --- stderr
            note: the stages after the first depend on the model's replies, so those are estimates
        "#]],
    );
    let ahead = project.json(&["compile", "--dry-run"])["deleted"].take();
    let compile = project.json(&["compile"]);
    // The two lines on its caller are kept.
    assert_eq!((&compile["deleted"], &compile["repaired"]), (&ahead, &json!(2)));
}

#[test]
fn regroup_carries_prose_and_notes_to_the_page_that_has_most_of_the_files() {
    let (server, mut project) = (writer(), Project::new(&shop()));
    project.set_variables(server.environment());
    project.json(&["build"]);
    // A person has given a domain another name.
    fs::remove_file(project.root().join(page("mail"))).unwrap();
    project.write(&page("post"), "<!-- codelore\ndomain: post\npath: shop/mail/\n-->\n");
    project.json(&["build"]);
    project.json(&["compile"]);
    project.replace(&page("post"), "## Key files", "Mine.\n\n## My part\n\nMore.\n\n## Key files");
    let text = project.read(&page("post"));
    let item = text.lines().find(|line| line.starts_with("- [`part1.py`]")).unwrap();
    project.replace(&page("post"), item, &format!("{item}\n  Mine, on part1."));

    let build = project.json(&["build", "--regroup"]);
    let pages = build["pages"].as_array().unwrap();
    let post = pages.iter().find(|it| it["path"] == page("post")).unwrap();
    assert_eq!((&post["state"], &post["notes_to"]), (&json!("removed"), &json!(page("mail"))));
    let mail = project.read(&page("mail"));
    let lines = mail[mail.find("The code is in").unwrap()..]
        .lines()
        .take_while(|it| !it.contains("Its neigh"));
    let starts: Vec<String> = lines.map(|line| line.chars().take(16).collect()).collect();
    expect!["The code is in [||`mail_0` takes `||`mail_0` is wher||Mine.||## My part||More.||## Key files <!-||- [`part0.py`](.|- [`part1.py`](.|  Mine, on part1|"].assert_eq(&starts.join("|"));
    assert_eq!(project.json(&["compile"])["calls"], 0);
    project.json(&["build"]);
    assert_eq!(project.read(&page("mail")), mail);
}

#[test]
fn notes_follow_folders_that_are_merged_or_swap_names() {
    let project = with_prose(&writer());
    for name in ["mail", "users", "cart"] {
        project.replace(&page(name), "## Key files", &format!("Mine, on {name}.\n\n## Key files"));
    }
    let rename = |from: &str, to: &str| {
        fs::rename(project.root().join("shop").join(from), project.root().join("shop").join(to))
            .unwrap()
    };
    rename("mail", "swapping");
    rename("users", "mail");
    rename("swapping", "users");
    rename("cart", "billing/cart");
    project.json(&["build"]);
    assert!(project.read(&page("users")).contains("Mine, on mail."));
    assert!(project.read(&page("mail")).contains("Mine, on users."));
    assert_eq!(wiki(&project).values().filter(|text| text.contains("Mine, on cart.")).count(), 1);
}

#[test]
fn watch_waits_for_git_and_makes_no_wiki_that_was_removed() {
    let project = Project::new(&shop());
    project.git(&["init", "-q"]);
    let codelore = codelore_api::Codelore::open(project.root()).unwrap().cache_folder(None);
    codelore.build(false).unwrap();
    let (before, merge) = (wiki(&project), project.root().join(".git/MERGE_HEAD"));
    fs::write(&merge, "").unwrap();
    project.replace("shop/users/part1.py", "def users_1(x)", "def users_1(x, y)");
    let (sender, notes) = std::sync::mpsc::channel();
    let waiting = codelore.clone().observe(move |event| {
        if let codelore_api::Event::Note(note) = event {
            sender.send(note.to_owned()).unwrap();
        }
    });
    let rebuilding = std::thread::spawn(move || waiting.rebuild().unwrap());
    assert!(notes.recv().unwrap().starts_with("waiting while git is merging"));
    assert_eq!(wiki(&project), before);
    fs::remove_file(merge).unwrap();
    assert!(rebuilding.join().unwrap().is_some());
    assert!(project.read(&page("users")).contains("def users_1(x, y)"));

    fs::remove_dir_all(project.root().join(".lore")).unwrap();
    assert_eq!(codelore.rebuild().unwrap(), None);
    assert!(!project.root().join(".lore").exists());
}

#[test]
fn a_wiki_that_is_not_checked_out_is_neither_written_over_nor_called_absent() {
    let project = with_prose(&writer());
    let before = wiki(&project);
    commit(&project);
    for index in ["--no-sparse-index", "--sparse-index"] {
        project.git(&["sparse-checkout", "set", index, "shop/cart"]);
        for command in [&["build"][..], &["drift"], &["ingest", "README.md"]] {
            project.check(
                command,
                expect![[r#"
                --- stderr
                error: the sparse checkout leaves out files of .lore/
                hint: run `git sparse-checkout add .lore`
                --- status 2
            "#]],
            );
        }
        project.json(&["analyze"]);
        project.git(&["sparse-checkout", "add", ".lore"]);
        project.json(&["build"]);
        assert_eq!(wiki(&project), before);
    }
}

fn commit(project: &Project) {
    for arguments in [&["init"][..], &["add", "."], &["commit", "-m", "All"]] {
        project.git(arguments);
    }
}

#[test]
fn prose_stays_while_its_code_may_have_moved_out_of_sight_or_is_partly_hidden() {
    let project = with_prose(&writer());
    let before = project.read(&page("mail"));
    project.json(&["compile", "--force", "--exclude", "part2.py"]);
    fs::rename(project.root().join("shop/mail/part0.py"), project.root().join("shop/cart/sent.py"))
        .unwrap();
    let compiled = project.json(&["compile", "--include", "shop/mail/"]);
    assert_eq!(compiled["deleted"], json!([]));
    assert_eq!(project.read(&page("mail")), before);
}

#[test]
fn a_domain_that_comes_back_is_drawn_again() {
    let project = Project::new(&shop());
    project.json(&["build"]);
    let (place, aside) = (project.root().join("shop/mail"), project.root().join("../mail"));
    for (from, to) in [(&place, &aside), (&aside, &place)] {
        fs::rename(from, to).unwrap();
        project.json(&["build"]);
    }
    assert!(project.read(&page("overview")).contains("  _mail["));
}
