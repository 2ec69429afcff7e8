use crate::Place;

const BODY: Place = Place::new("a.go", "package a\n\nfunc f() {\n\t$$\n}\n", "f");

#[test]
fn tokens_and_statement_ends_count() {
    BODY.changes(&[
        ("x = (a || b) && c", "x = a || b && c"),
        ("x = (a + b) << c", "x = a + b << c"),
        ("x = (*a).b", "x = *a.b"),
        ("g((a + b) * c)", "g(a + b*c)"),
        ("g(h())", "g(h)"),
        ("return a", "return\na"),
        ("break a", "break\na"),
        ("a; <-b", "a <- b"),
        ("for a(); ; {}", "for ; a(); {}"),
        ("for ; a(); {}", "for ; ; a() {}"),
        ("switch a(); {}", "switch a() {}"),
        ("type T struct { A; B }", "type T struct { A B }"),
        ("type T func(a, b)", "type T func(a b)"),
        ("x = ((a + b)) * c", "x = a + b*c"),
        ("x = a - (b - c)", "x = a - b - c"),
        ("x = (<-a).b", "x = <-a.b"),
        ("x = (*T)(a)", "x = *T(a)"),
        ("g(a * b, c * b)", "g(a, c * b)"),
        ("x = func(a A, b B) {}", "x = func(a, b B) {}"),
        ("x = func(a.T, b.T) {}", "x = func(a, b.T) {}"),
        ("x = func(A[T], B[T]) {}", "x = func(A, B[T]) {}"),
        ("x = func() (a, b T) { return b, a }", "x = func() (a, b T) { return }"),
        ("x = func() (a T) { return a.b }", "x = func() (a T) { return }"),
        (
            "x = func() (a T) { g(func() T { return a }) }",
            "x = func() (a T) { g(func() T { return }) }",
        ),
        ("type T[P *C,] U", "type T[P *C] U"),
        ("x = a &^ b", "x = a & ^b"),
        ("x := a", "x = a"),
        ("var x T = a", "x := a"),
        ("g('a')", "g(\"a\")"),
        (r#"g(`\n`)"#, r#"g("\n")"#),
        ("g(`a\n b`)", "g(`a\n  b`)"),
        ("g(010)", "g(10)"),
        ("g(1.0)", "g(1)"),
        ("g()\n// Output:\n// 1", "g()\n// Output:\n// 2"),
        ("const (a = iota; b = iota)", "const (a = iota); const (b = iota)"),
    ]);
}

#[test]
fn layout_does_not_count() {
    BODY.stays(&[
        ("a(); b();", "a()\n\n// Why.\nb()"),
        ("if a { return b }", "if a {\nreturn b\n}"),
        ("if (a && b) { c(((d + e))) }", "if a && b { c((d + e)) }"),
        ("for a := range (b) {}", "for a := range b {}"),
        ("x = []T{{a, b}, c}", "x = []T{\n{\na, b,\n},\nc,\n}"),
        ("x = a +\nb", "x = a + b"),
        ("g(0XFF, 1E+5, 0755)", "g(0xFF, 1e+5, 0o755)"),
        ("x = (a + b); g(*(c), !(d.e()))", "x = a + b; g(*c, !d.e())"),
        ("x = func(a T, b T) (c *U, d *U) {}", "x = func(a, b T) (c, d *U) {}"),
        ("type I interface { M(a T, b T) }", "type I interface { M(a, b T) }"),
        ("x = func() (a T, b U) { return }", "x = func() (a T, b U) { return a, b }"),
        ("var x = a", "x := a"),
        ("var (\nx T\n)", "var x T"),
        ("switch { case a: b(); default: }", "switch {\ncase a:\nb()\ndefault:\n}"),
    ]);
    let file = Place::new("a.go", "package a\n$$\n", "");
    file.stays(&[
        ("import \"b\"\nimport c \"a\"", "import (\nc \"a\"\n\n\"b\"\n)"),
        ("var a = 1\nvar b T", "var (\na = 1\nb T\n)"),
    ]);
    file.changes(&[
        ("import (a \"x\"; b \"y\")", "import (a \"y\"; b \"x\")"),
        ("// #define A 1\nimport \"C\"", "// #define A 2\nimport \"C\""),
    ]);
    Place::new("a.go", "$$\n\npackage a\n", "").changes(&[("//go:build a", "//go:build !a")]);
}

#[test]
fn what_gives_a_name_its_value_counts() {
    let name = Place::new("a.go", "package a\n\n$$\n", "B");
    name.changes(&[
        ("const (A = iota; B)", "const (A = iota + 1; B)"),
        ("const (A = iota; B)", "const (A = iota; _; B)"),
        ("const (A = 1; B = iota)", "const (B = iota; A = 1)"),
        ("const (A = 1; B)", "const (A = 2; B)"),
        ("const (A, C = iota, 1; B, D)", "const (A, C = iota, 1; D, B)"),
        ("const (Z = 0; A, B = iota, iota)", "const (A, B = iota, iota)"),
        ("const (B = 1)", "var (B = 1)"),
        ("//go:embed a.txt\nvar B string", "//go:embed b.txt\nvar B string"),
        ("//go:embed a.txt\n\nvar B string", "//go:embed b.txt\n\nvar B string"),
        ("var (\n//go:embed a.txt\nB string\n)", "var (\n//go:embed b.txt\nB string\n)"),
        ("// B is.\n//go:nosplit\nfunc B() {}", "// B is.\nfunc B() {}"),
        ("type B struct { A int `json:\"a\"` }", "type B struct { A int `json:\"a,\"` }"),
    ]);
    name.signature().changes(&[("const (A T = iota; B)", "const (A U = iota; B)")]);
    name.stays(&[
        ("const (A = iota; B)", "const (\nA = iota\n\nB\nC\n)"),
        ("const (A = 1; B = 2)", "const B = 2"),
        ("var B = 1", "var (\nA = 0\nB = 1\n)"),
        ("//go:nosplit\n// B is.\nfunc B() {}", "// B is.\n//\n//go:nosplit\nfunc B() {}"),
    ]);
}
