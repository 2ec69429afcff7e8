use crate::Place;

const BODY: Place = Place::new("a.py", "async def f(a, b, c):\n  $$\n", "f");

#[test]
fn nesting_counts() {
    BODY.changes(&[
        ("(a < b) < c", "a < b < c"),
        ("(not a) == b", "not a == b"),
        ("(-a) ** b", "-a ** b"),
        ("a - (b - c)", "a - b - c"),
        ("(a if b else c)(1)", "a if b else c(1)"),
        ("(a if b else c) if 1 else 2", "a if b else c if 1 else 2"),
        ("(lambda: a), b", "lambda: (a, b)"),
        ("(await a).b", "await a.b"),
        ("x = (yield a), b", "x = yield a, b"),
        ("(x := a) > b", "(x := a > b)"),
        ("g((a, b))", "g(a, b)"),
        ("g(())", "g()"),
        ("g()", "g"),
        ("[(a, b)]", "[a, b]"),
        ("[(x for x in a)]", "[x for x in a]"),
        ("return a,", "return a"),
        ("return ((a,),)", "return (a,)"),
        ("return ()", "return"),
        ("(a): int = 1", "a: int = 1"),
        ("a[b,]", "a[b]"),
        ("a[b:]", "a[:b]"),
        ("for x, in a: b", "for x in a: b"),
        ("with ((a, b)): c", "with (a, b): c"),
        ("match a:\n    case (b,): c", "match a:\n    case (b): c"),
        ("match a:\n    case B(): c", "match a:\n    case B: c"),
        ("match a:\n    case (1 | 2) as b: c", "match a:\n    case 1 | (2 as b): c"),
        ("if a: b; c", "if a: b\n  c"),
        ("for x in a:\n    if b: c\n    else: x", "for x in a:\n    if b: c\n  else: x"),
        ("a\n  -b", "a \\\n  -b"),
        ("a\n  (b)", "a(b)"),
        ("return\n  a", "return a"),
        ("raise\n  a", "raise a"),
    ]);
}

#[test]
fn the_value_of_a_literal_counts() {
    BODY.changes(&[
        ("g('a', 'b')", "g('a' 'b')"),
        ("g(b'a')", "g('a')"),
        (r"g(r'\n')", r"g('\n')"),
        ("g('''a\n  b''')", "g('''a\n    b''')"),
        ("g('''(a, b)''')", "g('''a b''')"),
        ("g(f'{a}')", "g({a})"),
        ("g(f'{a}')", "g(t'{a}')"),
        ("g(f'{a}')", "g(f'{{a}}')"),
        ("g(f'{a} ')", "g(f' {a}')"),
        ("g(f'{a}' '{b}')", "g(f'{a}' f'{b}')"),
        ("g(f'{a=}')", "g(f'{a = }')"),
        ("g(f'{a=}')", "g(f'{(a)=}')"),
        ("g(f'{a!r}')", "g(f'{a!s}')"),
        ("g(f'{a: d}')", "g(f'{a:d}')"),
        ("g(f'{a:,}')", "g(f'{a:}')"),
        ("g(f'{a,}')", "g(f'{a}')"),
        ("g(f'{(a:=5)}')", "g(f'{a:=5}')"),
        (r"g('\ud800')", r"g('\ud801')"),
        (r"r'\d*'", r"r'\d'"),
        ("'''>>> g('a')'''", "'''>>> g(a)'''"),
        ("g(1.0)", "g(1)"),
        ("g(10.)", "g(1.)"),
        ("g(1.0e10)", "g(1.0e1)"),
        ("g(1j)", "g(1)"),
    ]);
}

#[test]
fn layout_does_not_count() {
    BODY.stays(&[
        ("return a, (b, c)", "return (a, (b, c),)"),
        ("a, = g(b)", "(a,) = g(b,)"),
        ("x = a, b,", "x = (a, b)"),
        ("if (a): b", "if a:\n    # Why.\n    b"),
        ("a; b;", "a\n\n  b"),
        ("x = a + \\\n b * c", "x = (\n a + (b * c))"),
        ("g((x for x in a))", "g(x for x in a)"),
        ("for (x, y) in (a): b", "for x, y in a: b"),
        ("with a as x, b: c", "with (\n a as x,\n b,\n): c"),
        ("match a:\n    case [b]: c", "match a:\n    case [b,]: c"),
        ("del a, b", "del (\n a,\n b,\n)"),
        ("assert a, 'b'", "assert (\n a\n), ('b')"),
        ("class A(): pass", "class A:\n    pass"),
        ("from a import b, c", "from a import (\n b,\n c,\n)"),
        ("x = lambda: (a)", "x = (lambda: a)"),
        (r#"g('it\'s', U'\xAB', R'\d')"#, r#"g("it's", "\xab", r"\d")"#),
        ("g('a' 'b', B'c' b'd')", "g('ab', b'cd')"),
        ("g('a' f'{b}' 'c{' f'd')", "g(f\"a{b}c{{d\")"),
        ("g(f'{a+b}{c[\"k\"]}')", "g(f\"{a + b}{c['k']}\")"),
        ("g(0XFF, 1E+5, .5, 1., 2J, 1_000)", "g(0xff, 1e5, 0.5, 1.0, 2j, 1000)"),
        ("'''  Adds\n     things. '''", "\"\"\"Adds\n  things.\n  \"\"\""),
        ("def g():\n   '''Adds\n   things.'''", "def g():\n      \"\"\"Adds\n      things.\"\"\""),
    ]);
}

#[test]
fn a_signature_has_its_decorators_and_not_its_body() {
    let class = Place::new("a.py", "$$\n", "A").signature();
    class.changes(&[
        ("@d\nclass A: pass", "@d(frozen=True)\nclass A: pass"),
        ("@d\nclass A: pass", "@d()\nclass A: pass"),
        ("class A: '''Has n < 1.'''", "class A: '''Has n > 1.'''"),
    ]);
    class.stays(&[("class A(B): pass", "x = 1\nclass A(\n B,\n):\n  def f(): pass")]);
}

#[test]
fn what_gives_a_name_its_value_counts() {
    let member = Place::new("a.py", "class E(Enum):\n  $$\n", "E.B");
    member.changes(&[
        ("A = auto(); B = auto()", "B = auto(); A = auto()"),
        ("A = 1; B = enum.auto()", "A = 2; B = enum.auto()"),
    ]);
    member.stays(&[("A = 1; B = 2", "B = 2; C = 3"), ("B = auto()", "B = auto(); C = auto()")]);
    let variable = Place::new("a.py", "$$\n", "X");
    variable.changes(&[
        ("X = [1]\nX += [2]", "X = [1]\nX += [3]"),
        ("X = {}\nX['a'].b = 1", "X = {}\nX['a'].b = 2"),
        ("def X(): pass\nX = cache(X)", "def X(): pass\nX = retry(X)"),
        ("X = 1", "X = 1\nif a: X = 2"),
        ("X = 1\nif a: X = 2", "X = 1\nif not a: X = 2"),
        ("if a: X = 1\nelse: X = 2", "if b: X = 1\nelse: X = 2"),
        ("try: X = a()\nexcept E: X = 1", "try: X = a()\nexcept E: X = 2"),
    ]);
    variable.stays(&[("X = 1", "Y = 2\nX = (1)\ndef f(): X = 3")]);
}
