//! Which files are listed, and what is said of the others.

use expect_test::{Expect, expect};

use crate::{Tree, edges};

pub(crate) fn check(tree: &Tree, expected: Expect) {
    let repo = tree.repo();
    let sources = repo.sources().map(|(file, _)| repo.path(file).to_owned());
    let skipped = repo.skipped().iter().map(|it| format!("skipped {}: {}", it.path, it.reason));
    let lines = sources.chain(edges(&repo)).chain(skipped);
    expected.assert_eq(&lines.map(|line| line + "\n").collect::<String>());
}

#[test]
fn a_folder_is_left_out_for_its_markers_and_not_its_name() {
    let tree = Tree::new(&[
        ("env/settings.py", ""),
        ("sandbox/pyvenv.cfg", ""),
        ("sandbox/lib/six.py", ""),
        ("target/CACHEDIR.TAG", ""),
        ("target/out.rs", ""),
        ("web/node_modules/left/index.js", ""),
        (".lore/notes.py", ""),
        (".github/check.js", ""),
    ]);
    check(
        &tree,
        expect![[r#"
        .github/check.js
        env/settings.py
        skipped sandbox/: it is a Python virtual environment (it holds pyvenv.cfg)
        skipped target/: it is a build or cache folder (it holds CACHEDIR.TAG)
    "#]],
    );
}

#[test]
fn ignore_files_work_as_in_git_and_loreignore_has_the_last_word() {
    let tree = Tree::new(&[
        (".loreignore", "old.py\n!kept.gen.py\n"),
        ("old.py", ""),
        ("kept.gen.py", ""),
        ("lost.gen.py", ""),
        ("a.py", ""),
        ("{a,b}.py", ""),
    ]);
    let rules = "\u{feff}*.gen.py\r\n[\r\n{a,b}.py\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    tree.write(".gitignore", rules.collect::<Vec<u8>>());
    check(
        &tree,
        expect![[r#"
        a.py
        kept.gen.py
    "#]],
    );
}

#[test]
fn a_manifest_outside_the_included_files_still_counts() {
    let mut tree = Tree::new(&[
        ("tsconfig.json", r#"{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}"#),
        ("src/a.ts", "import '@/b'"),
        ("src/b.ts", ""),
        ("src/old/c.ts", ""),
        ("d.ts", ""),
    ]);
    tree.filters.include = vec!["./src/".to_owned()];
    tree.filters.exclude = vec!["old".to_owned()];
    check(
        &tree,
        expect![[r#"
        src/a.ts
        src/b.ts
        src/a.ts -> src/b.ts
    "#]],
    );
}

#[test]
fn an_unusable_file_is_listed_with_its_reason() {
    let tree = Tree::new(&[("a.py", "import b\0\rimport c\r"), ("b.py", ""), ("c.py", "")]);
    tree.write("huge.js", vec![b' '; (4 << 20) + 1]);
    tree.write("clip.ts", [0, 1, 2].repeat(100));
    check(
        &tree,
        expect![[r#"
        a.py
        b.py
        c.py
        a.py -> b.py
        a.py -> c.py
        skipped clip.ts: it is binary, or in UTF-32 or unmarked UTF-16
        skipped huge.js: it is larger than the limit of 4 MiB
    "#]],
    );
}

#[cfg(unix)]
#[test]
fn links_are_followed_only_inside_the_root() {
    use std::os::unix::fs::symlink;

    let tree = Tree::new(&[
        ("app/a.js", "import './lib/b.js'"),
        ("shared/b.js", ""),
        ("../secret.js", ""),
    ]);
    symlink("../shared", tree.path("app/lib")).unwrap();
    symlink("../secret.js", tree.path("out.js")).unwrap();
    symlink("loop.js", tree.path("loop.js")).unwrap();
    let _socket = std::os::unix::net::UnixListener::bind(tree.path("socket.py")).unwrap();
    check(
        &tree,
        expect![[r#"
        app/a.js
        shared/b.js
        app/a.js -> shared/b.js
        skipped loop.js: it is a link that leads nowhere
        skipped out.js: it is a link that leaves the root
        skipped socket.py: it is a pipe, a socket or a device
    "#]],
    );
}
