use crate::Place;

const BODY: Place = Place::new("a.rb", "def f\n  $$\nend\n", "f");

#[test]
fn tokens_count() {
    BODY.changes(&[
        ("x = (a || b) && c", "x = a || b && c"),
        ("x = a and b", "x = a && b"),
        ("g\n-1", "g - 1"),
        ("g\nh", "g h"),
        ("g [1]", "g[1]"),
        ("super", "super()"),
        ("g h { 1 }", "g h do 1 end"),
        ("g(h(a), b)", "g(h(a, b))"),
        ("x = '#{a}'", "x = \"#{a}\""),
        (r"x = '\n'", r#"x = "\n""#),
        ("x = 'a'", "x = :a"),
        ("g('a' => 1)", "g(a: 1)"),
        ("g('a' => 1)", "g('a': 1)"),
        ("x = a&.b", "x = a.b"),
        ("x = <<~A\n  a\nA", "x = <<~A\n  b\nA"),
        ("g { |a,| a }", "g { |a| a }"),
        ("g { |a; b| a }", "g { |a, b| a }"),
        ("if a\nb\nend\nc", "if a\nb\nc\nend"),
    ]);
}

#[test]
fn what_a_formatter_changes_does_not() {
    BODY.stays(&[
        ("x=[1,2]", "x = [\n1,\n2,\n]"),
        ("x = \"a\"", "x = 'a'"),
        ("g :a => 1", "g(a: 1)"),
        ("g { |a| a }", "g do |a|\n a\nend"),
        ("a; b", "a\nb"),
        ("if (a) then b end", "if a\n b\nend"),
        ("x = 1000000", "x = 1_000_000"),
        ("g # why", "g # why not"),
    ]);
}

#[test]
fn a_bare_private_changes_the_methods_below_it() {
    Place::new("a.rb", "class A\n  $$\n  def f; end\nend\n", "A.f").changes(&[("", "private")]);
}
