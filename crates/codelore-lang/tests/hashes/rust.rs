use crate::Place;

const BODY: Place = Place::new("a.rs", "fn f() {\n    $$\n}\n", "f");

#[test]
fn nesting_and_semicolons_count() {
    BODY.changes(&[
        ("(a & b) == c", "a & (b == c)"),
        ("(a || b) && c", "a || b && c"),
        ("(-a).abs()", "-a.abs()"),
        ("(*a)[0]", "*a[0]"),
        ("(&a)?", "&a?"),
        ("(a.b)()", "a.b()"),
        ("(a..b).rev()", "a..b.rev()"),
        ("(|| a)()", "|| a()"),
        ("g(|| { a }, b)", "g(|| (a, b))"),
        ("g(|| { a } + b)", "g((|| a) + b)"),
        ("(return a) + b", "return a + b"),
        ("(match a {}) - b", "match a {} - b"),
        ("a && b", "a & &b"),
        ("g((a, b))", "g(a, b)"),
        ("g((a,))", "g((a))"),
        ("g(())", "g()"),
        ("let (a,) = b;", "let (a) = b;"),
        ("let a: (A,);", "let a: (A);"),
        ("a", "a;"),
        ("if a { b } else { c }", "if a { b } else { c };"),
        ("loop { break 1 }", "loop { break 1 };"),
        ("g(|| { a })", "g(|| { a; })"),
        ("g(|| async { a })", "g(|| a)"),
        ("match a { _ => { b } }", "match a { _ => { b; } }"),
        ("match a { _ => unsafe { b } }", "match a { _ => b }"),
        ("{ let a = b; } c", "let a = b; c"),
        ("[a; 2]", "[a, 2]"),
        ("A { a: b }", "A { b }"),
    ]);
}

#[test]
fn literals_and_token_trees_count() {
    BODY.changes(&[
        ("g(\"a\")", "g(b\"a\")"),
        ("g(\"a\")", "g('a')"),
        (r#"g(r"\n")"#, r#"g("\n")"#),
        ("g(\"a\n b\")", "g(\"a\n  b\")"),
        ("g(\"a\\\\\n b\")", "g(\"a\\\\\n  b\")"),
        ("g(r\"a\\\n b\")", "g(r\"a\\\n  b\")"),
        ("g(1.0)", "g(1)"),
        ("a.0.1", "a.0.10"),
        ("m!(a, b)", "m!(a; b)"),
        ("concat!(1.50)", "concat!(1.5)"),
        ("m!(A { a: a })", "m!(A { a })"),
        ("m!(a,)", "m!(a)"),
        ("m!((a))", "m!(a)"),
        ("m!((a,))", "m!((a))"),
        ("m! { a => { b } }", "m! { a => b }"),
        ("m! { @ a && b }", "m! { @ a & &b }"),
        ("stringify!([a,])", "stringify!([a])"),
        ("assert!((a || b) && c)", "assert!(a || b && c)"),
        ("macro_rules! m { ($($a:tt,)*) => {} }", "macro_rules! m { ($($a:tt)*) => {} }"),
        ("#[cfg(a)] b();", "#[cfg(not(a))] b();"),
        ("struct A {\n/// The port.\na: u8 }", "struct A {\n/// The host.\na: u8 }"),
    ]);
}

#[test]
fn layout_does_not_count() {
    BODY.stays(&[
        ("g(((a + b)), (c * d) + e)", "g(a + b, c * d + e,)"),
        ("match a { 1 => b(), | 2 | 3 => c }", "match a { 1 => { b() } 2 | 3 => c, }"),
        ("match a { 1 => return b, _ => {}, }", "match a { 1 => { return b; } _ => {} }"),
        ("g(|a| match a {}, |b| b)", "g(|a| { match a {} }, |b,| { { b } })"),
        ("if a { return }", "if a { return; }"),
        ("for a in b {}; c;;", "for a in b {} c;"),
        (
            "let A { a, b: (c, d) } = A { a: a, b: [c] };",
            "let A { a, b: (c, d,), } = A { a, b: [c,], };",
        ),
        ("let a: B<C, fn(D)>;", "let a: B<\n C,\n fn(D,),\n>;"),
        ("fn g<T>(a: T) where T: A {}", "fn g<T,>(a: T,)\nwhere\n T: A,\n{}"),
        ("g(0xAB, 1., \"a \\\n b\")", "g(0xab, 1.0, \"a \\\n\t\tb\")"),
        ("vec![a, b]", "vec![\n a,\n b,\n]"),
        ("assert!(g(|a| m!(h(a))), \"b\")", "assert!(g(|a| { m!(h(a,)) },), \"b\")"),
        ("matches!(a, B { c: d @ 1, .. } | E(f))", "matches!(a, B { c: d @ 1, .. } | E(f,))"),
        ("use b::{d, c}; use a::{e};", "use a::e; use b::{c, d,};"),
        ("#[derive(A)] #[derive(B)] struct C;", "#[derive(A, B,)] struct C;"),
        ("macro_rules! m { () => { g(a) } }", "macro_rules! m { () => { g(a,) } }"),
        ("extern fn g() {}", "extern \"C\" fn g() {}"),
        ("a /* Why. */ // And why.", "a"),
    ]);
}

#[test]
fn what_gives_a_name_its_value_counts() {
    for template in ["enum E { $$ }", "cfg_io! { enum E { $$ } }"] {
        let variant = Place::new("a.rs", template, "E.B");
        variant.changes(&[("A, B", "A, C, B"), ("A = 1, B", "A = 2, B"), ("A, B", "B, A")]);
        variant.stays(&[("A, B", "A, B, C"), ("A, B = 1", "B = 1,")]);
    }
    let item = Place::new("a.rs", "$$", "A").signature();
    item.changes(&[
        ("#[derive(Eq)] struct A {}", "#[derive(Ord)] struct A {}"),
        ("/// a\n#[repr(u8)]\n/// b\nenum A {}", "/// a\n#[repr(i8)]\n/// b\nenum A {}"),
    ]);
    item.stays(&[("/// One two.\nstruct A { b: u8 }", "/// One\n/// two.\nstruct A { c: u8 }")]);
}
