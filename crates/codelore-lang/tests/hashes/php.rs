use crate::Place;

const BODY: Place = Place::new("a.php", "<?php\nfunction f() {\n    $$\n}\n", "f");

#[test]
fn tokens_count() {
    BODY.changes(&[
        ("$x = ($a || $b) && $c;", "$x = $a || $b && $c;"),
        ("$x = (int) ($a + $b);", "$x = (int) $a + $b;"),
        ("$x = $a == $b;", "$x = $a === $b;"),
        ("$x = $a and $b;", "$x = $a && $b;"),
        ("$x = '$a';", "$x = \"$a\";"),
        (r"$x = '\n';", r#"$x = "\n";"#),
        ("$x = 'a b';", "$x = 'a  b';"),
        ("[, $b] = g();", "[$b] = g();"),
        ("g($a, $b);", "g($b, $a);"),
        ("$x = $a->b;", "$x = $a->b();"),
        ("$x = ($a->b)();", "$x = $a->b();"),
        ("$x = $a?->b;", "$x = $a->b;"),
        ("$x = [[1], 2];", "$x = [[1, 2]];"),
        ("$x = <<<A\na\nA;", "$x = <<<A\nb\nA;"),
        ("if ($a) {} b();", "if ($a) b();"),
        ("if ($a) { if ($b) c(); } else d();", "if ($a) if ($b) c(); else d();"),
        ("?>a<?php", "?>b<?php"),
        ("if ($a) b(); c();", "if ($a) { b(); c(); }"),
    ]);
}

#[test]
fn what_a_formatter_changes_does_not() {
    BODY.stays(&[
        ("$x=array(1,2);", "$x = [\n1,\n2,\n];"),
        ("list($a, $b) = g();", "[$a, $b] = g();"),
        ("$x = \"a\";", "$x = 'a';"),
        ("$x = TRUE;", "$x = true;"),
        ("IF ($a <> $b) { RETURN; }", "if ($a != $b) { return; }"),
        ("$x = new A;", "$x = new A();"),
        ("return ($a + 1);", "return $a + 1;"),
        ("g(); # why", "g(); // why not"),
        ("if ($a) b();", "if ($a) {\n b();\n}"),
        ("if ($a) { b(); } else if ($c) { d(); }", "if ($a) { b(); } elseif ($c) { d(); }"),
    ]);
}

#[test]
fn strict_types_change_each_body() {
    let file = Place::new("a.php", "<?php $$ function f() { g(1); }", "f");
    file.changes(&[("", "declare(strict_types=1);")]);
    file.signature().stays(&[("", "declare(strict_types=1);")]);
}
