//! What the cache saves, and how it fails.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};

use codelore_index::Progress;

use crate::{Tree, edges};

fn pair() -> Tree {
    Tree::new(&[("a.py", "import b"), ("b.py", ""), ("c.py", "")])
}

fn links_again(tree: &Tree) -> bool {
    let has_linked = AtomicBool::new(false);
    let on_progress =
        |progress| _ = has_linked.fetch_or(progress == Progress::Linking, Ordering::Relaxed);
    tree.index(true, &on_progress, |indexer| indexer.repo().unwrap());
    has_linked.into_inner()
}

#[test]
fn only_a_change_to_the_code_is_linked_again() {
    let tree = pair();
    assert!(links_again(&tree));
    assert!(!links_again(&tree));
    tree.write("a.py", "import b");
    tree.write(".lore/wiki/index.md", "# Index");
    assert!(!links_again(&tree));
    tree.write("a.py", "import b, c");
    assert!(links_again(&tree));
}

#[test]
fn an_edit_that_keeps_size_and_time_is_seen() {
    let tree = pair();
    let modified = fs::metadata(tree.path("a.py")).unwrap().modified().unwrap();
    for (pause, module) in [(0, "c"), (80, "b"), (0, "c")] {
        // After the pause, the stamp of the file is old enough to be trusted.
        std::thread::sleep(std::time::Duration::from_millis(pause));
        tree.repo();
        tree.write("a.py", format!("import {module}"));
        fs::File::options()
            .write(true)
            .open(tree.path("a.py"))
            .unwrap()
            .set_modified(modified)
            .unwrap();
        assert_eq!(edges(&tree.repo()), [format!("a.py -> {module}.py")]);
    }
}

#[test]
fn a_damaged_cache_is_rebuilt() {
    let damages: [fn(&mut Vec<u8>); 4] = [
        |bytes| bytes.fill(7),
        |bytes| bytes.truncate(bytes.len() / 2 + 9),
        |bytes| bytes[100..].fill(0xff),
        |bytes| bytes.iter_mut().rev().take(200).for_each(|byte| *byte ^= 1),
    ];
    for damage in damages {
        let tree = pair();
        tree.repo();
        let file = fs::read_dir(tree.cache()).unwrap().next().unwrap().unwrap().path();
        let mut bytes = fs::read(&file).unwrap();
        damage(&mut bytes);
        fs::write(&file, bytes).unwrap();
        let repo = tree.repo();
        assert_eq!((edges(&repo), repo.cache_trouble()), (vec!["a.py -> b.py".to_owned()], None));
        assert!(!links_again(&tree));
    }
}

#[test]
fn without_a_usable_cache_the_answer_is_the_same() {
    let tree = pair();
    fs::write(tree.cache(), "a file where the folder should be").unwrap();
    let repo = tree.repo();
    assert_eq!(edges(&repo), ["a.py -> b.py"]);
    assert!(repo.cache_trouble().is_some());
}

#[test]
fn a_file_that_is_being_edited_keeps_the_text_that_was_parsed() {
    let tree = pair();
    let repo = tree.repo();
    tree.write("a.py", "import c");
    assert_eq!(repo.text(repo.file_at("a.py").unwrap()).unwrap().unwrap(), "import b");
}

#[test]
fn the_text_of_any_other_file_that_has_changed_since_is_refused() {
    let tree = pair();
    tree.write("large.py", "#".repeat(3 << 20));
    let repo = tree.repo();
    tree.write("a.py", "import c");
    let error = repo.text(repo.file_at("a.py").unwrap()).unwrap_err();
    assert_eq!(error.to_string(), "a.py changed while it was being read");
}

#[cfg(unix)]
#[test]
fn other_users_cannot_read_the_cache() {
    use std::os::unix::fs::PermissionsExt;

    let tree = Tree::new(&[("a.py", "")]);
    tree.repo();
    let mode = |path: &std::path::Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    let file = fs::read_dir(tree.cache()).unwrap().next().unwrap().unwrap().path();
    assert_eq!((mode(&tree.cache()), mode(&file)), (0o700, 0o600));
    fs::set_permissions(&file, fs::Permissions::from_mode(0o644)).unwrap();
    fs::write(&file, "damaged ".repeat(100)).unwrap();
    assert_eq!(tree.repo().cache_trouble(), None);
    assert_eq!(mode(&file), 0o600);
}
