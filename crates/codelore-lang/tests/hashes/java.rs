use crate::Place;

const BODY: Place = Place::new("A.java", "class A {\n  void f() {\n    $$\n  }\n}\n", "A.f");

#[test]
fn tokens_count() {
    BODY.changes(&[
        ("x = (a || b) && c;", "x = a || b && c;"),
        ("x = (int) (a + b);", "x = (int) a + b;"),
        ("x = (a ? b : c) == d;", "x = a ? b : c == d;"),
        ("x = \"a\" + (1 + 2);", "x = \"a\" + 1 + 2;"),
        ("if (a) b();", "if (a); b();"),
        ("for (a();;) {}", "for (;a();) {}"),
        ("g(a, -b);", "g(a - b);"),
        ("x = - -a;", "x = --a;"),
        ("x = a++ + b;", "x = a + ++b;"),
        ("g(() -> { a(); });", "g(() -> a());"),
        ("g(1L);", "g(1);"),
        ("g(1.0);", "g(1);"),
        ("g(1.0f);", "g(1.0);"),
        ("g(010);", "g(10);"),
        ("g(\"a\", \"b\");", "g(\"a\" + \"b\");"),
        ("g(\"a\" + \"b\".trim());", "g(\"ab\".trim());"),
        (r#"g("\1" + "1");"#, r#"g("\11");"#),
        ("g(\"\"\"\n a\n  b\"\"\");", "g(\"\"\"\n a\n b\"\"\");"),
        ("g(\"\"\"\n  a\n  \"\"\");", "g(\"\"\"\n  a\n \"\"\");"),
        ("g(\"\"\"\n a\n \"\"\");", "g(\"\"\"\n a\"\"\");"),
    ]);
}

#[test]
fn layout_does_not_count() {
    BODY.stays(&[
        ("int[] x = {1,2,};", "int[] x = {\n 1, // Why.\n 2\n};"),
        ("g(\"one two\");", "g(\"one\"\n + \" two\");"),
        ("g(\"\"\"\n a\n  b\n \"\"\");", "g(\n\"\"\"\n    a  \n     b\n    \"\"\");"),
        ("g(0XFFl, 1_000);", "g(0xffL, 1000);"),
        (
            "class B { final static private int a = 1; }",
            "class B { private static final int a = 1; }",
        ),
        ("List<List<A> > a;", "List<List<A>> a;"),
    ]);
    let file = Place::new("A.java", "package a;\n$$\nclass A {}\n", "");
    file.stays(&[("import b.B;\nimport static a.A.*;", "import static a.A.*;\n\nimport b.B;")]);
    file.changes(&[("import a.B; import c.D;", "import c.B; import a.D;")]);
}

#[test]
fn what_gives_a_name_its_value_counts() {
    let member = Place::new("A.java", "class A { void g() throws X, Y {} $$ }", "A.b");
    member.signature().changes(&[
        ("int a, b;", "long a, b;"),
        ("static int a = 1, b = 2;", "int a = 1, b = 2;"),
        ("Map<K, V> a = g(1, 2), b;", "Map<K, W> a = g(1, 2), b;"),
        ("@N({1}) int[] a = {1}, b;", "@N({2}) int[] a = {1}, b;"),
        ("@Get(\"/a\") void b() {}", "@Get(\"/b\") void b() {}"),
    ]);
    member.stays(&[("int a = 1, b;", "int c, d = 2, b;")]);
    let constant = Place::new("E.java", "enum E implements I, J { $$ }", "E.B");
    constant.changes(&[("A, B", "B, A"), ("A(1, 2), B;", "A(1, 2), C {}, B;")]);
    constant.stays(&[("A, B", "A, B, C; int a, b;")]);
}
