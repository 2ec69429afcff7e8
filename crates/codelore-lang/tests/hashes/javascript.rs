use crate::Place;

const BODY: Place = Place::new("a.tsx", "async function* f(a, b, c) {\n  $$\n}\n", "f");

#[test]
fn nesting_counts() {
    BODY.changes(&[
        ("(a || b) && c", "a || b && c"),
        ("a + (b + c)", "a + b + c"),
        ("(a ? b : c) ? 1 : 2", "a ? b : c ? 1 : 2"),
        ("g((a, b))", "g(a, b)"),
        ("(a = b).c", "a = b.c"),
        ("typeof (a + b)", "typeof a + b"),
        ("(await a)()", "await a()"),
        ("new (a())()", "new a()()"),
        ("new a().b", "new a.b"),
        ("new (a.b())", "new a.b()"),
        ("(a?.b).c", "a?.b.c"),
        ("(a?.b)()", "a?.b()"),
        ("(a?.[0])![1]", "a?.[0]![1]"),
        ("x = () => ({})", "x = () => {}"),
        ("x = () => ({ a })", "x = () => { a }"),
        ("x = (() => a)()", "x = () => a()"),
        ("(function g() {});", "function g() {}"),
        ("(class A {});", "class A {}"),
        ("('use strict')", "'use strict'"),
        ("a;\n(b)", "a\n(b)"),
        ("a;\n[b]", "a\n[b]"),
        ("a;\n`b`", "a\n`b`"),
        ("a\n++b", "a++\nb"),
        ("yield a", "yield\na"),
        ("x: for (;;) break x", "x: for (;;) break\nx"),
        ("while (a); b", "while (a) b"),
        ("if (a) b, c", "if (a) b; c"),
        ("if (a) b; else; c", "if (a) b; else c"),
        ("for (a;;) b", "for (;a;) b"),
        ("for (;a;) b", "for (;;a) b"),
        ("x = [a,,]", "x = [a,]"),
        ("const [, y] = a", "const [y] = a"),
        ("class A { static; x }", "class A { static x }"),
        ("class A { get; x() {} }", "class A { get x() {} }"),
        ("let x: (A | B)[]", "let x: A | B[]"),
        ("let x: (() => A) | B", "let x: () => A | B"),
        ("let x: (keyof A)[]", "let x: keyof A[]"),
        ("let x: { readonly; a }", "let x: { readonly a }"),
        ("let x: { 'new'(): A }", "let x: { new(): A }"),
        ("x = (a + b) as C", "x = a + (b as C)"),
    ]);
}

#[test]
fn the_value_of_a_literal_counts() {
    BODY.changes(&[
        ("g('a b')", "g('a  b')"),
        ("g('1')", "g(1)"),
        ("g(1n)", "g(1)"),
        (r"g('\ud800')", r"g('\ud801')"),
        ("g(`${a} ${b}`)", "g(`${a}${b}`)"),
        ("g(`${a + ' '}`)", "g(`${a + ''}`)"),
        ("sql`a b`", "sql`ab`"),
        ("sql`(a, b)`", "sql`a b`"),
        ("g(/a b/)", "g(/ab/)"),
        ("g(/[(]'/)", "g(/[(]\"/)"),
        ("g(/a/g)", "g(/a/)"),
        ("x = { ['a']: 1 }", "x = { [a]: 1 }"),
        ("x = { '1.0': 1 }", "x = { 1.0: 1 }"),
        ("class A { '#a' = 1 }", "class A { #a = 1 }"),
        ("x = <a>b <c /></a>", "x = <a>b\n<c /></a>"),
        ("x = <a>{b} {c}</a>", "x = <a>{b}{c}</a>"),
        ("x = <a>(b),</a>", "x = <a>b</a>"),
        ("x = <a>// b</a>", "x = <a>// c</a>"),
        ("x = <a>b</a>", "x = <a>{b}</a>"),
        ("x = <a b='c d' />", "x = <a b='c  d' />"),
        ("import(/* webpackMode: 'lazy' */ 'a')", "import(/* webpackMode: 'eager' */ 'a')"),
    ]);
}

#[test]
fn layout_does_not_count() {
    BODY.stays(&[
        ("a; [b].c;;", "a\n;[b].c"),
        ("a && (b && c)", "a && b && c"),
        ("x = a ? b : c ?? 1", "x = (a) ? b : (c ?? 1)"),
        ("x = y = a", "x = (y = a)"),
        ("g(async x => x = 1)", "g(async (x,) => (x = 1),)"),
        ("(function () {}())", "(function () {})()"),
        ("({}).a", "({}.a)"),
        ("new A; (new B).c; new C<D>", "new A(); new B().c; new C<D>()"),
        ("(a?.b)?.c", "a?.b?.c"),
        ("x = { 'a': 1, '2': 2, 'b-c'() {} }", "x = { a: 1, 2: 2, \"b-c\"() {}, }"),
        (r#"g('it\'s', '\x41')"#, r#"g("it's", "A")"#),
        ("g(0XFF, 1E+5, 5., 1.50, 0XAn, /a/ig)", "g(0xff, 1e5, 5.0, 1.5, 0xan, /a/gi)"),
        ("g(`${a(b)}`)", "g(`${a(\n b,\n)}`)"),
        ("let x: A | B, y: A & B", "let x:\n | A\n | B, y: & A & B"),
        ("let x: (A), y: | B", "let x: A, y: B"),
        ("let x: { a: 1, 'b'(): 2, }", "let x: {\n a: 1;\n b(): 2\n}"),
        ("let x: G<A, [B]>; function g<T>() {}", "let x: G<A, [B,]>; function g<T,>() {}"),
        ("class A { a = 1; 'b'() {}; }", "class A {\n a = 1\n b() {} }"),
        ("enum E { 'A' }", "enum E { A, }"),
        (
            "return <a>b c <d /> e</a>",
            "return (\n <a>\n  b\n  c{' '}\n  <d />{\" \"}\n  e\n </a>\n);",
        ),
        ("x = <a b='\"'>{/* Why. */}</a>", "x = <a b=\"&quot;\">\n</a>"),
        ("for (;;) {} do a; while (b)", "for ( ; ; ) {}\ndo a\nwhile (b);"),
    ]);
    let file = Place::new("a.ts", "$$", "");
    file.stays(&[("import a, { c, b } from 'a'", "import a, {\n b,\n c,\n} from \"a\";")]);
    file.changes(&[
        ("import 'a'; import 'b'", "import 'b'; import 'a'"),
        ("import { a as b } from 'a'", "import { b as a } from 'a'"),
        ("import a from 'a'", "import { a } from 'a'"),
        ("#!/bin/node\na", "#!/bin/deno\na"),
    ]);
}

#[test]
fn what_gives_a_name_its_value_counts() {
    let name = Place::new("a.ts", "$$", "b");
    name.signature().changes(&[
        ("const a = 1, b = 2", "let a = 1, b = 2"),
        ("export const a = 1, b = 2", "const a = 1, b = 2"),
        ("@d class b {}", "@e class b {}"),
        ("@d export class b {}", "@e export class b {}"),
        ("export @d class b {}", "export @e class b {}"),
        ("function b(x: A); function b(x) {}", "function b(x: B); function b(x) {}"),
    ]);
    name.changes(&[
        ("const { b } = x", "const { b } = y"),
        ("const { b = 1 } = x", "const { b = 2 } = x"),
        ("const [a, b] = x", "const [b, a] = x"),
    ]);
    name.stays(&[("const a = 1, b = 2", "const a = 3, b = (2);")]);
    let member = Place::new("a.ts", "enum E { $$ }", "E.B");
    member.changes(&[("A, B", "A, C, B"), ("A = 1, B", "A = 2, B")]);
    member.stays(&[("A, B", "A, B, C"), ("A, B = 1", "B = 1")]);
}

#[test]
fn the_syntax_of_flow_counts() {
    let function = Place::new("a.js", "// @flow\nfunction f$$", "f");
    function.changes(&[
        ("(a: ?string) {}", "(a: string) {}"),
        ("(a: {| b: 1 |}) {}", "(a: { b: 1 }) {}"),
        ("(a: { +b: 1 }) {}", "(a: { -b: 1 }) {}"),
        ("<T: A>(a) {}", "<T: B>(a) {}"),
        ("(a) { return (a: A) }", "(a) { return (a: B) }"),
    ]);
    function.stays(&[(
        "(a: ?string) { return (a: 'b') }",
        "(\n a: ?string,\n) {\n return (a: \"b\");\n}",
    )]);
}

#[test]
fn a_component_is_its_scripts_and_its_markup() {
    for path in ["A.vue", "A.svelte"] {
        let script = "<p>a</p>\n<script lang=\"ts\">\nfunction f(a: A) { $$ }\n</script>\n";
        Place::new(path, script, "A.f").changes(&[("if (a) b()", "if (a); b()")]);
        Place::new(path, script, "A").stays(&[("g('a')", "\n  g(\"a\");\n")]);
        let markup = Place::new(path, "$$\n<script>\nlet a = 1\n</script>\n", "A");
        markup.changes(&[
            ("<p>it's</p>", "<p>its</p>"),
            ("<b>a</b> <b>c</b>", "<b>a</b><b>c</b>"),
            ("<pre>\n a</pre>", "<pre>\n  a</pre>"),
        ]);
        markup.stays(&[("<p a b>\n c\n</p>", "<p\n  a\n  b>\n    c\n</p>")]);
        markup.signature().stays(&[("<p>a</p>", "<p>b</p>")]);
    }
}
