use super::*;

fn admit(wiki: &Wiki, name: &str, text: &str) -> String {
    let (origin, extension) = (Origin::Inside(name.to_owned()), "md".to_owned());
    let file_hash = sha256(text.as_bytes());
    let arrival = Arrival {
        origin,
        file_hash,
        is_masked: false,
        extension,
        title: name.into(),
        text: text.into(),
    };
    let mut intake = Intake::begin(wiki).unwrap();
    let id = intake.admit(arrival).unwrap().id;
    intake.commit().map(|_| id).unwrap()
}

/// Settles all that is due, as a compile does.
fn compile(wiki: &Wiki) -> Sources {
    let (lock, sources) = (wiki.lock().unwrap(), Sources::load(wiki).unwrap());
    let (pending, removed) = (Vec::from_iter(sources.pending()), Vec::from_iter(sources.removed()));
    lock.apply(&Sources::settle(wiki, &pending, &removed, &BTreeSet::new()).unwrap()).unwrap();
    Sources::load(wiki).unwrap()
}

#[test]
fn a_retired_source_stays_until_a_compile_has_dealt_with_it() {
    let folder = tempfile::tempdir().unwrap();
    let wiki = Wiki::at(folder.path());
    let (first, other) = (admit(&wiki, "a.md", "One."), admit(&wiki, "b.md", "Other."));
    assert_eq!(compile(&wiki).pending().count(), 0);
    let second = admit(&wiki, "a.md", "Two.");
    let mut intake = Intake::begin(&wiki).unwrap();
    intake.remove(&other).unwrap();
    intake.commit().unwrap();

    let sources = Sources::load(&wiki).unwrap();
    assert_eq!(
        Vec::from_iter(sources.pending().map(|it| (&it.id, &it.replaces))),
        [(&second, &vec![first.clone()])]
    );
    assert_eq!(Vec::from_iter(sources.removed().map(|it| &it.id)), [&other]);
    assert!(
        matches!(sources.resolve(short(&first)), Some(Resolved::Retired(it)) if it.title == "a.md")
    );
    assert!(sources.resolve(&second[..5]).is_none());

    let sources = compile(&wiki);
    assert_eq!((sources.pending().count(), sources.retired.len()), (0, 0));
    assert_eq!(wiki.folders(RAW).unwrap(), [second]);
    assert_eq!(wiki.read_text(MANIFEST).unwrap().unwrap().matches("mtime").count(), 1);
}

#[test]
fn versions_that_replace_each_other_in_a_circle_are_removed() {
    let folder = tempfile::tempdir().unwrap();
    let wiki = Wiki::at(folder.path());
    let (a, b) = ("a".repeat(64), "b".repeat(64));
    let retire = |id, by| Change::write(file_of(id, META), format!(r#"{{"replacedBy": "{by}"}}"#));
    wiki.lock().unwrap().apply(&[retire(&a, &b), retire(&b, &a)]).unwrap();
    assert_eq!(Sources::load(&wiki).unwrap().removed().count(), 2);
}

#[test]
fn lore_s_absolute_paths_are_matched_with_care() {
    let is = |stored: &str, path: &str| {
        let fields = serde_json::json!({ "sourcePath": stored });
        let stored = Origin::from_fields(fields.as_object().unwrap()).unwrap();
        stored.is(&Origin::Inside(path.to_owned()), std::path::Path::new("/here/shop"))
    };
    assert!(is("/there/copy/docs/a.md", "docs/a.md") && is(r"C:\copy\docs\a.md", "docs/a.md"));
    assert!(is("/there/shop/README.md", "README.md"));
    assert!(!is("/there/other/README.md", "README.md"));
    assert!(!is("/here/shop/vendor/docs/a.md", "docs/a.md"));
}
