//! The version 1 hash, which stored anchors hold and which must never change.

use expect_test::expect;

use codelore_lang::{DefinitionIndex, Language};

/// The hashes of the first definition's signature and of all of it.
fn hashes(path: &str, source: &str) -> String {
    let language = Language::of(path).unwrap();
    let facts = language.collect(path, source);
    let definition = facts.definition(DefinitionIndex(0));
    let signature = language.fingerprint(source, definition.signature, definition.doc);
    format!("{signature} {}", language.fingerprint(source, definition.span, definition.doc))
}

fn hashes_of_body(path: &str, body: &str) -> String {
    let function = match path {
        "a.py" => format!("def f():\n  {body}\n"),
        "a.rs" => format!("fn f() {{ {body} }}"),
        _ => format!("function f() {{ {body} }}"),
    };
    hashes(path, &function)
}

/// Each path with some code, and the same code after a formatter.
const FORMATTED: &[(&str, &str, &str)] = &[
    (
        "a.py",
        "def add(a, b='x'):\n  '''Adds two things.'''\n  if a: # why\n    return a+b\n",
        "def add(\n    a,\n    b=\"x\",\n):\n    \"\"\"Adds two\n    things.\n    \"\"\"\n    if a:\n        return (\n            a + b\n        )\n",
    ),
    (
        "a.ts",
        "/** Adds two things. */\nfunction add(a: A, b = 'x') { return a.map(x => x + b) }",
        "/**\n * Adds two\n * things.\n */\nfunction add(\n  a: A,\n  b = \"x\",\n) {\n  return a.map((x) => x + b);\n}\n",
    ),
    (
        "a.rs",
        "/// Adds two things.\nfn add<'a, T>(a: &'a T) -> char where T: Add { '\"' }",
        "/// Adds two\n/// things.\nfn add<'a, T>(\n    a: &'a T,\n) -> char\nwhere\n    T: Add,\n{\n    '\"'\n}\n",
    ),
    (
        "a.go",
        "package a\n// Add adds.\nfunc Add(a, b int) int { return a+b }",
        "package a\n\n// Add\n// adds.\nfunc Add(\n\ta, b int,\n) int {\n\treturn a + b\n}\n",
    ),
    (
        "A.java",
        "/** Adds. */ class A extends B { int[] x = {1,2}; }",
        "/**\n * Adds.\n */\nclass A\n    extends B\n{\n    int[] x = { 1, 2, };\n}\n",
    ),
];

#[test]
fn formatting_changes_no_hash() {
    for (path, plain, formatted) in FORMATTED {
        assert_eq!(hashes(path, plain), hashes(path, formatted), "{path}");
    }
}

#[test]
fn what_formatters_add_and_join_changes_no_hash() {
    for (path, plain, formatted) in [
        ("a.py", "return a, (b, c)", "return (a, (b, c),)"),
        ("a.py", "g()\n  a, b = {k for k, v in c}", "g()\n  (a, b) = {k for (k, v) in c}"),
        ("a.py", "if a in (1, 2) or b == 'x': c", "if (a in (1, 2) or b == 'x'): c"),
        ("a.py", "x = (a, b) if c else d", "x = (\n    (a, b)\n    if c\n    else d\n  )"),
        ("a.py", "x = a, b\n  if (a, b) == c: d", "x = (a, b)\n  if ((a, b) == c): d"),
        ("a.rs", "g(\"a \\\n    b\")", "g(\"a \\\n\tb\")"),
        ("a.py", "a, = f(b)\n  return [a],", "(a,) = f(b,)\n  return ([a,],)"),
        ("a.ts", "return css`a:b`", "return css`\n a: b\n`"),
        ("a.py", "x = f'{a[\"k\"]} ' 'b'", "x = f\"{a['k']} b\""),
        ("a.py", "if a: b(0XFF)\n  c", "if a:\n    b(0xff)\n  c"),
        ("a.py", "[x for x in y.z() if x]", "[x for x in (y.z()) if (x)]"),
        (
            "a.rs",
            "match a { 1 => b(), _ => c(|x| d(x)) }",
            "match a { 1 => { b() } _ => c(|x| { d(x) }), }",
        ),
        ("a.ts", "let a: B | C = {'k': `${f(x)}`}", "let a:\n | B\n | C = { k: `${f(\n x,\n)}` };"),
    ] {
        assert_eq!(hashes_of_body(path, plain), hashes_of_body(path, formatted), "{plain}");
    }
}

#[test]
fn commas_and_spaces_that_mean_something_change_the_hash() {
    for (path, old, new) in [
        ("a.py", "return (x,)", "return (x)"),
        ("a.py", "x[1,]", "x[1]"),
        ("a.ts", "const [, y] = x", "const [y] = x"),
        ("a.ts", "return `${x} ${x}`", "return `${x}${x}`"),
    ] {
        assert_ne!(hashes_of_body(path, old), hashes_of_body(path, new), "{old}");
    }
}

/// Wikis store these.
#[test]
fn the_hashes_never_change() {
    let all =
        FORMATTED.iter().map(|(path, source, _)| format!("{path} {}\n", hashes(path, source)));
    expect![[r#"
        a.py 51ac6806 6b07ecfb
        a.ts 445bba54 65b6a48e
        a.rs 7547ef0d ba13edb5
        a.go e3700188 dd1679c9
        A.java 2f05da96 29e0ac2d
    "#]]
    .assert_eq(&all.collect::<String>());
}

#[test]
fn a_backslash_ends_no_raw_string() {
    for (path, text) in
        [("a.go", "package p\nfunc f() { g(`\\`,1) }"), ("a.rs", "fn f() { g(r\"\\\",1) }")]
    {
        assert_eq!(hashes(path, text), hashes(path, &text.replace(",1", ", 1")), "{path}");
    }
}

#[test]
fn meaning_changes_the_hash() {
    let original = "def f(a):\n    if a:\n        g('x')\n    return (a + 1) * 2\n";
    let signature = |source: &str| hashes("a.py", source)[..8].to_owned();
    for (old, new) in [
        ("    return", "        return"),
        ("'x'", "'x '"),
        ("(a + 1)", "a + 1"),
        ("'x'", "x"),
        ("g('x')", "g, 'x'"),
        ("        g", "        pass\n    g"),
        ("'x'", "'', 'x'"),
    ] {
        let changed = original.replace(old, new);
        assert_ne!(hashes("a.py", &changed), hashes("a.py", original), "{changed}");
        assert_eq!(signature(&changed), signature(original));
    }
    assert_ne!(signature(&original.replace("f(a)", "f(a, b)")), signature(original));
}
