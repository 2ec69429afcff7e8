use expect_test::expect;

use crate::{check_edge_details, check_edges};

#[test]
fn a_package_needs_no_import_and_shadows_a_wildcard() {
    check_edge_details(
        r#"
//- farm/Barn.java
package farm;
import tools.*;
/** See {@link Gate}. */
@Heated class Barn { Rake rake; java.util.Set<Saw> saws; String s = "new Axe()"; Object o = new town.Mill(); }
//- farm/Gate.java
package farm; class Gate {}
//- farm/Heated.java
package farm; @interface Heated {}
//- farm/Rake.java
package farm; class Rake {}
//- tools/Axe.java
package tools; public class Axe {}
//- tools/Rake.java
package tools; public class Rake {}
//- tools/Saw.java
package tools; public class Saw {}
//- town/Mill.java
package town; public class Mill {}
"#,
        expect![[r#"
            farm/Barn.java:4 -> farm/Heated.java reference 1
            farm/Barn.java:4 -> farm/Rake.java reference 1
            farm/Barn.java:4 -> tools/Saw.java import 1
            farm/Barn.java:4 -> town/Mill.java reference 1
        "#]],
    );
}

#[test]
fn a_single_import_shadows_the_package() {
    check_edges(
        "
//- a/Ours.java
package a; import b.Note; class Ours { Note note; Path path; }
//- a/Theirs.java
package a; import java.nio.file.Path; class Theirs { Path path; Thread thread; }
//- a/Note.java
package a; class Note {}
//- a/Path.java
package a; class Path {}
//- b/Note.java
package b; public class Note {}
//- b/Thread.java
package b; public class Thread {}
",
        expect![[r#"
            a/Ours.java -> a/Path.java
            a/Ours.java -> b/Note.java
        "#]],
    );
}

#[test]
fn a_wildcard_takes_only_public_classes() {
    check_edges(
        "
//- a/User.java
package a; import b.*; import java.util.*; class User { List<String> names; }
//- b/List.java
package b; class List {}
",
        expect![[""]],
    );
}

#[test]
fn static_and_nested_imports_lead_to_the_outer_class() {
    check_edges(
        "
//- game/Turn.java
package game;
import static rule.Dice.SIDES;
import static rule.Score.*;
import rule.Board.Row.Cell;
class Turn { Cell cell; Referee referee; int n = bonus(SIDES); }
//- game/Cell.java
package game; class Cell {}
//- game/Staff.java
package game; class Staff {} class Referee {}
//- rule/Board.java
package rule; public class Board { public static class Row { public enum Cell {} } }
//- rule/Dice.java
package rule; public class Dice { public static final int SIDES = 6; }
//- rule/Row.java
package rule; public class Row {}
//- rule/Score.java
package rule; public class Score { public static int bonus(int n) { return n; } }
",
        expect![[r#"
            game/Turn.java -> game/Staff.java
            game/Turn.java -> rule/Board.java
            game/Turn.java -> rule/Dice.java
            game/Turn.java -> rule/Score.java
        "#]],
    );
}

#[test]
fn variables_obscure_types_and_types_obscure_packages() {
    check_edges(
        "
//- a/ByField.java
package a; class ByField { String Tool; int n = Tool.length(); Object b; int m = b.Far.size; }
//- a/ByLocal.java
package a; class ByLocal { void run(String Tool) { Tool.length(); } }
//- a/ByParameter.java
package a; class ByParameter<Key extends Tool, Tool> { Tool tool; }
//- a/ByLocalClass.java
package a; class ByLocalClass { void run() { class Tool {} new Tool(); } }
//- a/Literal.java
package a; class Literal { String Tool; Object type = Tool.class; int n = b.Far.size; }
//- a/Tool.java
package a; class Tool {}
//- b/Far.java
package b; public class Far { public static int size; }
",
        expect![[r#"
            a/Literal.java -> a/Tool.java
            a/Literal.java -> b/Far.java
        "#]],
    );
}

#[test]
fn an_inherited_member_type_shadows_an_import_unless_it_is_out_of_reach() {
    check_edges(
        "
//- a/Heir.java
package a; class Heir extends b.Base { Open open; Shut shut; Near near; class In extends Open { Deep deep; } }
//- a/Deep.java
package a; class Deep {}
//- a/Near.java
package a; class Near {}
//- a/Open.java
package a; class Open {}
//- a/Shut.java
package a; class Shut {}
//- b/Base.java
package b;
public class Base { protected class Open { public class Deep {} } private class Shut {} class Near {} }
",
        expect![[r#"
            a/Heir.java -> a/Near.java
            a/Heir.java -> a/Shut.java
            a/Heir.java -> b/Base.java
        "#]],
    );
}

#[test]
fn comparisons_are_not_type_arguments() {
    check_edges(
        "
//- A.java
class A { boolean run(int B, int C, int D) { return both(B < C, C > (D)) && (B) - C > 0; } }
//- User.java
class User { Object run(Object o) { B<C> b; return (D) o; } }
//- B.java
class B<T> {}
//- C.java
class C {}
//- D.java
class D {}
",
        expect![[r#"
            User.java -> B.java
            User.java -> C.java
            User.java -> D.java
        "#]],
    );
}

#[test]
fn a_member_of_a_class_that_is_never_named_makes_an_edge() {
    check_edges(
        "
//- Door.java
class Door { Lock lock() { return null; } }
//- Guest.java
class Guest { void enter(Door door) { door.lock().open(); } }
//- Lock.java
class Lock { void open() {} }
",
        expect![[r#"
            Door.java -> Lock.java
            Guest.java -> Door.java
            Guest.java -> Lock.java
        "#]],
    );
}

#[test]
fn a_broken_file_keeps_its_edges() {
    check_edges(
        "
//- Draft.java
class Draft { Early early; void edit() { int n = ; } Late late; }
//- Early.java
class Early {}
//- Late.java
class Late {}
",
        expect![[r#"
            Draft.java -> Early.java
            Draft.java -> Late.java
        "#]],
    );
}
