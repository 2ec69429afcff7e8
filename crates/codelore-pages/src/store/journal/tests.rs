use super::*;

fn old_wiki() -> (tempfile::TempDir, Wiki) {
    let folder = tempfile::tempdir().unwrap();
    let wiki = Wiki::at(folder.path());
    let files = [".lore/wiki/a.md", ".lore/raw/1/text", ".lore/manifest.json"];
    wiki.lock().unwrap().apply(&files.map(|path| Change::write(path, "old"))).unwrap();
    (folder, wiki)
}

fn changes() -> Vec<Change> {
    vec![
        Change::write(".lore/wiki/a.md", "overtaken"),
        Change::write(".lore/wiki/a.md", "new"),
        Change::write("openspec/specs/b/spec.md", "new"),
        Change::remove(".lore/raw/1/text"),
        Change::write(".lore/manifest.json", "new"),
    ]
}

/// What a reader sees.
fn contents(wiki: &Wiki) -> Vec<(String, String)> {
    let files = [".lore", "openspec"].map(|folder| wiki.removal_of(folder).unwrap()).concat();
    let paths =
        files.into_iter().map(|change| change.path).filter(|path| !path.starts_with(FOLDER));
    paths.map(|path| (wiki.read_text(&path).unwrap().unwrap(), path)).collect()
}

/// Fails the steps in a range, as a full disk (one step) or a dead process (all the rest) would.
fn failing(steps: std::ops::Range<usize>) -> impl FnMut() -> io::Result<()> {
    let mut numbers = 0..;
    move || match numbers.next() {
        Some(step) if steps.contains(&step) => Err(io::Error::other("injected")),
        _ => Ok(()),
    }
}

#[test]
fn a_failure_at_any_step_leaves_all_or_nothing() {
    let (_folder, wiki) = old_wiki();
    let old = contents(&wiki);
    wiki.lock().unwrap().apply(&changes()).unwrap();
    let new = contents(&wiki);
    assert!(!wiki.is_taken(".lore/raw/1") && !wiki.is_taken(FOLDER));

    for length in [1, 1000] {
        let mut outcomes = Vec::new();
        for step in 0.. {
            let (_folder, wiki) = old_wiki();
            let gate = &mut failing(step..step + length);
            if apply(&wiki, &changes(), NewFiles::Precious, gate).is_ok() {
                break;
            }
            // The recovery dies too, a step later each time.
            (0..).find(|&step| recover(&wiki, &mut failing(step..1000)).is_ok());
            let found = contents(&wiki);
            assert!(found == old || found == new, "step {step}: {found:?}");
            outcomes.push(found == new);
            wiki.lock().unwrap().apply(&changes()).unwrap();
            assert_eq!(contents(&wiki), new);
            assert!(!wiki.is_taken(FOLDER));
        }
        assert!(outcomes.is_sorted() && !outcomes[0] && outcomes.contains(&true), "{outcomes:?}");
    }
}

fn wiki_whose_writer_died() -> (tempfile::TempDir, Wiki) {
    let die_at = |step| {
        let (folder, wiki) = old_wiki();
        apply(&wiki, &changes(), NewFiles::Precious, &mut failing(step..1000)).unwrap_err();
        (folder, wiki)
    };
    (0..).map(die_at).find(|(_, wiki)| is_committed(wiki)).unwrap()
}

#[test]
fn a_reader_finishes_the_write_and_keeps_an_edit_made_since() {
    let (folder, wiki) = wiki_whose_writer_died();
    fs::write(folder.path().join(".lore/wiki/a.md"), "mine").unwrap();
    assert_eq!(wiki.read_text(".lore/wiki/a.md").unwrap().unwrap(), "new");
    assert!(contents(&wiki).iter().any(|(text, path)| text == "mine" && path.ends_with(".kept")));
}

#[test]
fn nothing_is_written_outside_our_folders() {
    let (folder, wiki) = wiki_whose_writer_died();
    fs::write(folder.path().join(RECORD), r#"[{"path":".lore/../x","is_removal":false}]"#).unwrap();
    assert!(matches!(wiki.lock(), Err(Error::Outside { .. })));

    let (_folder, wiki) = old_wiki();
    for path in ["x", ".lore/../x", "/x", ".lore//x", "openspec/.git/config"] {
        let result = wiki.lock().unwrap().apply(&[Change::write(path, "")]);
        assert!(matches!(result, Err(Error::Outside { .. })), "{path}");
    }
}

#[test]
fn a_file_in_the_way_changes_nothing() {
    let (_folder, wiki) = old_wiki();
    let old = contents(&wiki);
    for path in [".lore/wiki/a.md/b", ".lore/raw"] {
        let changes = [changes(), vec![Change::write(path, "")]].concat();
        wiki.lock().unwrap().apply(&changes).unwrap_err();
        assert_eq!(contents(&wiki), old);
    }
}
