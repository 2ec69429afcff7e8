//! Changes that break code whose own lines stay as they are.

use super::{JAVASCRIPT, PYTHON, tests_of};
use crate::Project;

fn tests_after(fixture: &str, path: &str, [before, after]: [&str; 2]) -> Vec<String> {
    let project = Project::committed(&format!("{fixture}\n//- {path}\n{before}"));
    project.write(path, format!("{after}\n"));
    tests_of(&project, "--diff")
}

fn python(versions: [&str; 2]) -> Vec<String> {
    let test = "//- shop/setup.py\ndef one(): ...\n//- tests/test_tax.py\nfrom shop.tax import rate\ndef test_it(): rate()";
    let versions = versions.map(|code| format!("{code}\ndef rate(): return sep"));
    tests_after(&format!("{PYTHON}\n{test}"), "shop/tax.py", [&versions[0], &versions[1]])
}

#[test]
fn python_s_imports_order_and_signatures_act_at_load() {
    for versions in [
        ["from os import sep", ""],
        ["from os import sep", "from os import sep, spe"],
        ["from shop.setup import one", "from shop.setup import one, two"],
        ["import shop.setup", ""],
        ["from shop import setup, one", "from shop import one"],
        ["A = 1\nB = A", "B = A\nA = 1"],
        ["A = 1\nprint(A)", "print(A)\nA = 1"],
        [
            "@app.get('/me')\ndef a(): ...\n@app.get('/{id}')\ndef b(): ...",
            "@app.get('/{id}')\ndef b(): ...\n@app.get('/me')\ndef a(): ...",
        ],
        ["class Row:\n  a: int\n  b: int", "class Row:\n  b: int\n  a: int"],
        ["class Row:\n  a: int = 1", "class Row:\n  a: int = 1\n  b: int"],
        ["def other(x): ...", "def other(x: Optional[int]): ..."],
        ["def other(x): ...", "def other(x=MISSING): ..."],
        ["def other(x): ...", "@lru_cache\ndef other(x): ..."],
        ["__all__ = ['rate', 'other']", "__all__ = ['other']"],
    ] {
        assert_eq!(python(versions), ["tests/test_tax.py"], "{versions:?}");
    }
}

#[test]
fn what_cannot_act_at_load_reaches_no_test() {
    for versions in [
        ["def other(x: int): return 1", "def other(x: int): return missing"],
        ["def a(): ...\ndef b(): ...", "def b(): ...\ndef a(): ..."],
        ["LIMIT = 1", "# Why.\nLIMIT = 2\ndef fresh(x): ..."],
        ["import json", "import csv"],
    ] {
        assert_eq!(python(versions), [""; 0], "{versions:?}");
    }
}

#[test]
fn a_lost_import_and_a_new_order_reach_their_users_in_typescript() {
    let test = "//- src/one.ts\nexport const one = 1;\n//- src/a.test.ts\nimport { rate } from './a';\ntest('a', () => rate());";
    for versions in [
        [
            "import { one } from './one';\nexport const rate = () => one;",
            "export const rate = () => one;",
        ],
        [
            "enum E { A, B }\nexport const rate = () => E.A;",
            "enum E { B, A }\nexport const rate = () => E.A;",
        ],
    ] {
        let tests = tests_after(&format!("{JAVASCRIPT}\n{test}"), "src/a.ts", versions);
        assert_eq!(tests, ["src/a.test.ts"], "{versions:?}");
    }
}

#[test]
fn a_value_that_comes_from_a_place_changes_with_it() {
    let go = "//- go.mod\nmodule shop\n//- a_test.go\npackage shop\nfunc TestB() { _ = B }";
    for versions in [
        ["const (\nA = iota\nB\n)", "const (\nA = iota\nZ\nB\n)"],
        ["const (\nA = iota\nB\n)", "const (\nA = iota + 1\nB\n)"],
        [
            "type T struct {\nx int\ny int\n}\nvar B = T{1, 2}",
            "type T struct {\ny int\nx int\n}\nvar B = T{1, 2}",
        ],
    ] {
        let [before, after] = versions.map(|code| format!("package shop\n{code}"));
        assert_eq!(tests_after(go, "a.go", [&before, &after]), ["a_test.go"], "{versions:?}");
    }
    let rust = "//- Cargo.toml\n[package]\nname = \"shop\"\n//- tests/a.rs\n#[test] fn a() { shop::E::A as u8; }";
    let versions = ["pub enum E { A, B }", "pub enum E { B, A }"];
    assert_eq!(tests_after(rust, "src/lib.rs", versions), ["tests/a.rs"]);
}
