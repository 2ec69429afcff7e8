//! Failures at every step of every write, interruptions, damage, and many commands at once.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use codelore_llm::testing::{Call, Response, Server};
use serde_json::{Value, json};

use crate::{Project, SHOP};

const MINE: &str = "Ask finance before you touch this.";
const PRICING: &str = ".lore/wiki/articles/pricing.md";

/// All that is stored, without what differs from run to run: logs, and the time of day.
fn stored(project: &Project) -> BTreeMap<String, String> {
    let folders = [".lore", "openspec"].into_iter().filter(|it| project.root().join(it).exists());
    let mut files: BTreeMap<String, String> = folders.flat_map(|it| project.files_in(it)).collect();
    files.retain(|path, _| !path.starts_with("logs/") && path != "write.lock");
    let is_time = |line: &&str| line.contains("Z\"") || line.starts_with("updated:");
    files.values_mut().for_each(|it| *it = it.lines().filter(|it| !is_time(it)).collect());
    files
}

/// Breaks `command` at each step in turn, both ways. A reader then finds the state after one of its
/// `transactions` and nothing in between, and a rerun ends where an undisturbed run does.
#[cfg(debug_assertions)]
fn survives_every_fault(transactions: usize, command: &[&str], prepared: &Project) {
    let copy = || {
        let mut copy = Project::new("");
        copy.variables = prepared.variables.clone();
        prepared.files_in(".").iter().for_each(|(path, text)| copy.write(path, text));
        copy
    };
    let undisturbed = copy();
    undisturbed.json(command);
    let (start, end) = (stored(prepared), stored(&undisturbed));
    let each_step = |fault: &str| {
        let mut states = vec![start.clone()];
        for step in 0.. {
            let mut project = copy();
            project.set_variables([("CODELORE_FAULT", format!("{fault}:{step}"))]);
            let broken = project.run(command);
            project.variables.remove("CODELORE_FAULT");
            match (broken.status, fault) {
                (0, _) => break,
                (137, "kill") => {}
                (2, "fail") if broken.stderr.contains("that the disk has room") => {}
                _ => panic!("{fault}:{step} gave {}: {}", broken.status, broken.stderr),
            }
            project.json(&["status"]);
            let mut state = stored(&project);
            state.retain(|path, _| !path.starts_with("journal.tmp/"));
            states.push(state);
            project.json(command);
            assert_eq!(stored(&project), end, "{fault}:{step}");
        }
        states.dedup();
        assert_eq!(states.last(), Some(&end));
        assert_eq!(states.len(), transactions + 1, "{fault}");
    };
    std::thread::scope(|scope| {
        scope.spawn(|| each_step("fail"));
        each_step("kill");
    });
}

/// A wiki with a person's line in it.
fn edited_shop() -> Project {
    let project = Project::new(SHOP);
    project.json(&["build"]);
    project.write(PRICING, format!("{MINE}\n\n{}", project.read(PRICING)));
    project
}

#[cfg(debug_assertions)]
#[test]
fn build_survives_every_fault() {
    survives_every_fault(1, &["build"], &Project::new(SHOP));
    let project = edited_shop();
    project.replace("shop/pricing/tax.py", "Adds the tax", "Puts the tax");
    std::fs::remove_dir_all(project.root().join("shop/orders")).unwrap();
    survives_every_fault(1, &["build", "--regroup"], &project);
}

#[cfg(debug_assertions)]
#[test]
fn ingest_survives_every_fault() {
    let project =
        Project::new("//- a.md\n# A\n\nVans leave at dawn.\n//- b.md\n# B\n\nGlass is fragile.");
    project.json(&["ingest", "a.md"]);
    project.replace("a.md", "dawn", "noon");
    survives_every_fault(1, &["ingest", "a.md", "b.md"], &project);
}

#[cfg(debug_assertions)]
#[test]
fn compile_survives_every_fault() {
    let server = Server::new(writer);
    let mut project =
        Project::new("//- tax.py\ndef add_tax(price): ...\n//- a.md\n# A\n\nVans leave at dawn.");
    project.set_variables(server.environment());
    project.json(&["build"]);
    project.json(&["ingest", "a.md"]);
    survives_every_fault(6, &["compile"], &project);
}

#[cfg(debug_assertions)]
#[test]
fn spec_generate_survives_every_fault() {
    let server = Server::new(crate::spec::faithful);
    survives_every_fault(7, &["spec", "generate"], &crate::spec::depot(&server));
}

pub(crate) fn writer(call: &Call) -> Response {
    let line = json!({"section": "purpose", "text": "`add_tax` adds the tax to a price.", "cites": ["add_tax"]});
    match call.step() {
        "review" => crate::prose::approval(call),
        "prose" => Response::json(json!({"lines": [line]})),
        _ => crate::compile::copyist(call),
    }
}

#[cfg(unix)]
#[test]
fn an_interrupted_compile_says_so_and_keeps_what_has_landed() {
    let (asked, was_asked) = std::sync::mpsc::channel();
    let (release, released) = std::sync::mpsc::channel::<()>();
    let released = std::sync::Mutex::new(released);
    let server = Server::new(move |call| {
        if call.step() == "prose" {
            let _ = (asked.send(()), released.lock().unwrap().recv());
        }
        writer(call)
    });
    let mut project =
        Project::new("//- tax.py\ndef add_tax(price): ...\n//- a.md\n# A\n\nVans leave at dawn.");
    project.set_variables(server.environment());
    project.json(&["build"]);
    project.json(&["ingest", "a.md"]);
    let mut command = project.command(env!("CARGO_BIN_EXE_codelore"), &project.root());
    let child = command.arg("compile").stderr(std::process::Stdio::piped()).spawn().unwrap();
    was_asked.recv().unwrap();
    let signal = format!("kill -INT {}", child.id());
    assert!(
        project.command("sh", &project.root()).args(["-c", &signal]).status().unwrap().success()
    );
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert!(
        String::from_utf8_lossy(&output.stderr)
            .contains("error: interrupted\nhint: nothing is half-written")
    );
    drop(release);
    let rerun = project.json(&["compile"]);
    assert!(rerun["compiled"] == json!([]) && rerun["described"] == 2, "{rerun}");
}

#[cfg(unix)]
#[test]
fn a_read_only_wiki_is_read_and_stays_as_it_is() {
    use std::os::unix::fs::PermissionsExt;
    let project = edited_shop();
    project.replace("shop/pricing/tax.py", "Adds the tax", "Puts the tax");
    let (before, folder) = (stored(&project), project.root().join(".lore/wiki/articles"));
    std::fs::set_permissions(&folder, PermissionsExt::from_mode(0o555)).unwrap();
    let (build, drift) = (project.run(&["build"]), project.run(&["drift"]));
    std::fs::set_permissions(&folder, PermissionsExt::from_mode(0o755)).unwrap();
    assert!(
        build.status == 2 && build.stderr.contains("articles: permission denied"),
        "{}",
        build.stderr
    );
    assert_eq!((drift.status, stored(&project)), (1, before));
}

#[test]
fn a_damaged_cache_changes_no_answer() {
    let project = edited_shop();
    let commands = [&["analyze"][..], &["pack", "--task", "tax"], &["drift"]];
    let answers = commands.map(|it| project.json(it));
    let damages: [fn(&mut Vec<u8>); 3] = [
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes.fill(b'x'),
        |bytes| bytes.iter_mut().skip(200).step_by(97).for_each(|byte| *byte ^= 0x55),
    ];
    for damage in damages {
        for file in std::fs::read_dir(project.folder.path().join("cache")).unwrap() {
            let path = file.unwrap().path();
            let mut bytes = std::fs::read(&path).unwrap();
            damage(&mut bytes);
            std::fs::write(path, bytes).unwrap();
        }
        assert_eq!(commands.map(|it| project.json(it)), answers);
    }
}

#[test]
fn no_command_writes_over_a_merge_conflict() {
    let server = Server::new(writer);
    let mut project = edited_shop();
    project.set_variables(server.environment());
    project.replace(
        PRICING,
        MINE,
        &format!("<<<<<<< ours\n{MINE}\n=======\nTheirs.\n>>>>>>> theirs"),
    );
    project.replace("shop/pricing/tax.py", "Adds the tax", "Puts the tax");
    let before = project.read(PRICING);
    for command in ["build", "compile", "drift", "lint", "export markdown"] {
        let run = project.run(&command.split(' ').collect::<Vec<_>>());
        let said = run.stdout + &run.stderr;
        assert!(
            said.contains("merge conflict") && said.contains("pricing.md"),
            "{command}: {said}"
        );
        assert_eq!(project.read(PRICING), before, "{command}");
    }
}

#[test]
fn eight_commands_at_once_are_right_while_the_files_change() {
    const ROUNDS: usize = 8;
    let project = &edited_shop();
    let text = project.read("shop/pricing/tax.py");
    let versions = [text.clone(), text.replace("from .rounding import round_price", "\n\n# None.")];
    let commands = [
        "graph",
        "analyze",
        "find add_tax",
        "search net",
        "cover pay",
        "impact Rate",
        "pack --task tax",
        "build",
    ];
    let commands = commands.map(|it| it.split(' ').collect::<Vec<_>>());
    // As editors save: a reader never meets half a file.
    let save = |text: &str| {
        project.write("../saved", text);
        std::fs::rename(
            project.root().with_file_name("saved"),
            project.root().join("shop/pricing/tax.py"),
        )
        .unwrap();
    };
    // What a build did, and how often a word is in the wiki, depend on the builds before.
    let answer = |command: &[&str]| match (command[0], project.json(command)) {
        ("build", build) => build["edges"].clone(),
        ("search", found) => {
            let hits = found["hits"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|it| it["path"] == "shop/pricing/tax.py");
            hits.map(|it| json!([it["line"], it["snippet"]])).collect()
        }
        (_, answer) => answer,
    };
    let right: Vec<[Value; 8]> =
        versions.iter().map(|it| (save(it), commands.each_ref().map(|it| answer(it))).1).collect();
    let is_done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            for version in versions.iter().cycle().take_while(|_| !is_done.load(SeqCst)) {
                save(version);
                std::thread::sleep(std::time::Duration::from_millis(3));
            }
        });
        let (answer, right) = (&answer, &right);
        let runners = commands.iter().enumerate().map(|(index, command)| {
            scope.spawn(move || {
                for given in (0..ROUNDS).map(|_| answer(command)) {
                    assert!(right.iter().any(|it| it[index] == given), "{command:?}: {given}");
                }
            })
        });
        let outcomes: Vec<_> =
            runners.collect::<Vec<_>>().into_iter().map(|it| it.join()).collect();
        is_done.store(true, SeqCst);
        assert!(outcomes.iter().all(Result::is_ok));
    });
    project.json(&["build"]);
    assert_eq!(project.json(&["drift"])["stale"], json!([]));
    assert!(project.read(PRICING).contains(MINE));
}
