//! Programs with no extension.

use codelore_lang::EntryKind;

use crate::{Tree, edges};

fn languages(tree: &Tree) -> Vec<String> {
    let repo = tree.repo();
    assert_eq!(repo.skipped(), []);
    repo.sources().map(|(file, it)| format!("{} {}", repo.path(file), it.language.name())).collect()
}

#[test]
fn the_first_line_tells_the_language() {
    let tree = Tree::new(&[
        ("bin/a", "#!/usr/bin/python3.12 -u\r\nimport units\r\n"),
        ("bin/b", "#!/usr/bin/env -S deno run -A\nimport '../shop.ts';\nlet sum: number;\n"),
        ("bin/c", "#! /usr/bin/env NODE_ENV=test node\nrequire('../shop');\n"),
        ("bin/d", "#!/usr/bin/env -S uv run --script\n"),
        ("bin/e", "#!/bin/sh\nexec python \"$@\"\n"),
        ("bin/units", "#!/usr/bin/env python\n"),
        ("shop.ts", ""),
        ("units.py", ""),
    ]);
    tree.write("bin/f", [0x7f, b'E', b'L', b'F', 0, 0xff]);
    let expected = ["bin/a python", "bin/b typescript", "bin/c javascript", "bin/d python"];
    assert_eq!(languages(&tree)[..4], expected);
    let repo = tree.repo();
    assert_eq!(edges(&repo), ["bin/a -> units.py", "bin/b -> shop.ts", "bin/c -> shop.ts"]);
    assert!(repo.sources().all(|(_, source)| source.problem.is_none()));
    assert_eq!(repo.entry_points().iter().filter(|it| it.kind == EntryKind::Script).count(), 5);
}

#[test]
fn a_new_first_line_is_noticed() {
    let tree = Tree::new(&[("run", "#!/bin/sh\n")]);
    assert_eq!(languages(&tree), [""; 0]);
    tree.write("run", "#!/usr/bin/env node\n");
    assert_eq!(languages(&tree), ["run javascript"]);
    tree.write("run", "#!/usr/bin/env perl\n");
    assert_eq!(languages(&tree), [""; 0]);
}
