use expect_test::expect;

use crate::check_definitions;

#[test]
fn members_have_kinds_signatures_and_docs() {
    check_definitions(
        "
//- Cart.java
/** Copyright 2020 Someone. */
/** Holds items. More. */
@Deprecated
public final class Cart<T extends Item> extends Base implements Sized {
    /** The most items. */
    public static final int LIMIT = 3, SPARE = 1;
    private int[] counts = {1, 2};
    static { int hidden = 0; }
    Cart() {}
    /// Adds one item,
    /// at the end.
    protected <U> void add(T item) throws Full { }
    void add(T item, int[] where, String... notes) { }
    @Test void works() { class Local { } new Sized() { public int size() { return 0; } }; }
}
",
        expect![[r#"
            Cart class Public 2-15 `public final class Cart<T extends Item> extends Base implements Sized` Holds items.
            Cart.LIMIT constant Public 5-6 `public static final int LIMIT` The most items.
            Cart.SPARE constant Public 6-6 `SPARE`
            Cart.counts field Private 7-7 `private int[] counts`
            Cart.Cart constructor Internal 9-9 `Cart()`
            Cart.add~T method Internal 10-12 `protected <U> void add(T item) throws Full` Adds one item, at the end.
            Cart.add~T,int[],String... method Internal 13-13 `void add(T item, int[] where, String... notes)`
            Cart.works method Internal test 14-14 `void works()`
            Cart.works.Local class Private test 14-14 `class Local`
            Cart.works.new-Sized class Private test 14-14 `new Sized()`
            Cart.works.new-Sized.size method Public test 14-14 `public int size()`
        "#]],
    );
}

#[test]
fn every_kind_of_type_is_defined() {
    check_definitions(
        r#"
//- Shape.java
sealed interface Shape permits Dot, Line { int SIDES = 0; double area(); }
record Dot(int x, @Checked int... rest) implements Shape { Dot { } public int x() { return x; } }
non-sealed class Line implements Shape { }
enum Turn { /** Port. */ LEFT(1) { void go() { } }, RIGHT; Turn(int n) { } Turn() { } }
@interface Checked { String value() default "all"; }
"#,
        expect![[r#"
            Shape interface Internal 1-1 `sealed interface Shape permits Dot, Line`
            Shape.SIDES constant Public 1-1 `int SIDES`
            Shape.area method Public 1-1 `double area()`
            Dot class Internal 2-2 `record Dot(int x, @Checked int... rest) implements Shape`
            Dot.x~property property Public 2-2 `int x`
            Dot.rest property Public 2-2 `int... rest`
            Dot.Dot constructor Internal 2-2 `Dot`
            Dot.x~method method Public 2-2 `public int x()`
            Line class Internal 3-3 `non-sealed class Line implements Shape`
            Turn enum Internal 4-4 `enum Turn`
            Turn.LEFT variant Public 4-4 `LEFT` Port.
            Turn.LEFT.new-Turn class Private 4-4 `LEFT(1)`
            Turn.LEFT.new-Turn.go method Internal 4-4 `void go()`
            Turn.RIGHT variant Public 4-4 `RIGHT`
            Turn.Turn~int constructor Private 4-4 `Turn(int n)`
            Turn.Turn constructor Private 4-4 `Turn()`
            Checked interface Internal 5-5 `@interface Checked`
            Checked.value method Public 5-5 `String value() default "all"`
        "#]],
    );
}

#[test]
fn packages_and_modules_have_docs_but_a_licence_is_none() {
    check_definitions(
        "
//- a/package-info.java
/* Licence. */
/** Sells things. */
@Stable package a;
//- b/package-info.java
/** Copyright 2020 Someone. */
package b;
//- c/Thing.java
/** Not the package's. */
package c;
//- module-info.java
/** The whole shop. */
open module shop.all { requires static transitive java.sql; exports a to b.c, d; }
",
        expect![[r#"
            a/package-info.java: Sells things.
            module-info.java: The whole shop.
        "#]],
    );
}

#[test]
fn a_compact_source_file_has_functions() {
    check_definitions(
        r#"
//- Hello.java
import module java.base;
String greeting = "hi";
void main() { IO.println(greeting); }
"#,
        expect![[r#"
            greeting variable Internal 2-2 `String greeting`
            main function Internal 3-3 `void main()`
        "#]],
    );
}

#[test]
fn a_missing_operand_spoils_nothing_else() {
    check_definitions(
        "
//- A.java
class A {
    void one() { int sum = ; }
    void two() { }
}
",
        expect![[r#"
            A class Internal 1-4 `class A`
            A.one method Internal 2-2 `void one()`
            A.two method Internal 3-3 `void two()`
            A.java:2 problem
        "#]],
    );
}

#[test]
fn open_brackets_end_with_their_method() {
    check_definitions(
        "
//- A.java
class A {
    void one() {
        if (ready) { run(1, ;
    }
    int two(int x {
        return x;
    }
    void three() { }
}
",
        expect![[r#"
            A class Internal 1-9 `class A`
            A.one method Internal 2-4 `void one()`
            A.two method Internal 5-7 `int two(int x`
            A.three method Internal 8-8 `void three()`
            A.java:3 problem
            A.java:5 problem
        "#]],
    );
}

#[test]
fn an_open_string_ends_with_its_line() {
    check_definitions(
        r#"
//- A.java
class A {
    void one() { print("oops); }
    void two() { }
}
"#,
        expect![[r#"
            A class Internal 1-4 `class A`
            A.one method Internal 2-2 `void one()`
            A.two method Internal 3-3 `void two()`
            A.java:2 problem
            A.java:3 problem
        "#]],
    );
}

#[test]
fn a_stray_brace_does_not_end_the_class() {
    check_definitions(
        "
//- A.java
class A {
    void one() {
        }
    }
    void two() { }
}
",
        expect![[r#"
            A class Internal 1-6 `class A`
            A.one method Internal 2-3 `void one()`
            A.two method Internal 5-5 `void two()`
            A.java:4 problem
        "#]],
    );
}

#[test]
fn both_sides_of_a_conflict_are_read() {
    check_definitions(
        "
//- A.java
class A {
<<<<<<< ours
    void one() {
=======
    void uno() {
>>>>>>> theirs
    }
    void two() { }
}
",
        expect![[r#"
            A class Internal 1-9 `class A`
            A.one method Internal 3-3 `void one()`
            A.uno method Internal 5-7 `void uno()`
            A.two method Internal 8-8 `void two()`
            A.java:2 problem
            A.java:4 problem
            A.java:5 problem
            A.java:6 problem
        "#]],
    );
}
