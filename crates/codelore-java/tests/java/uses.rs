use expect_test::expect;

use crate::check_uses;

#[test]
fn arguments_choose_among_overloads() {
    check_uses(
        "
//- A.java
class A {
    void put() {} void put(int n) {} void put(long n) {} void put(String s) {}
    void put(A a) {} void put(Object o) {} void put(int n, int... more) {}
    String name;
    void none() { put(); }
    void number(short n) { put(n); }
    void text() { put(name); }
    void own() { put(this); }
    void other(Thread thread) { put(thread); }
    void many() { put(1, 2, 3); }
}
",
        expect![[r#"
            A.java#A.put~A mentions A.java#A
            A.java#A.none calls A.java#A.put
            A.java#A.number calls A.java#A.put~int
            A.java#A.text calls A.java#A.put~String
            A.java#A.text mentions A.java#A.name
            A.java#A.own calls A.java#A.put~A
            A.java#A.other calls A.java#A.put~Object
            A.java#A.many calls A.java#A.put~int,int...
        "#]],
    );
}

#[test]
fn an_overload_may_be_inherited_even_from_a_library() {
    check_uses(
        r#"
//- A.java
class Base extends Library { void show(int n) {} void check(int[] all) {} }
class A extends Base {
    void show(String s) {}
    void run() { show(1); check("text"); }
}
"#,
        expect![[r#"
            A.java#A extends A.java#Base
            A.java#A.run calls A.java#Base.show
        "#]],
    );
}

#[test]
fn a_method_overrides_only_one_with_its_parameters() {
    check_uses(
        "
//- A.java
interface Sink<T> { void take(T item); void take(int count); void set(In.Flag flag); }
class Base { private void hide() {} static void make() {} void stop() {} }
class A extends Base implements Sink<String> {
    public void take(String item) {} void take(long count) {} void set(Out.Flag flag) {}
    void hide() {} static void make() {} void stop() { super.stop(); }
}
",
        expect![[r#"
            A.java#A implements A.java#Sink
            A.java#A extends A.java#Base
            A.java#A.take~String implements A.java#Sink.take~T
            A.java#A.stop overrides A.java#Base.stop
            A.java#A.stop calls A.java#Base.stop
        "#]],
    );
}

#[test]
fn constructors_call_each_other() {
    check_uses(
        "
//- A.java
class Base { Base(int n) {} }
class A extends Base {
    A() { this(1); }
    A(int n) { super(n); }
    static Object make() { return new A(); }
}
",
        expect![[r#"
            A.java#A extends A.java#Base
            A.java#A.A calls A.java#A.A~int
            A.java#A.A~int calls A.java#Base.Base
            A.java#A.make calls A.java#A
            A.java#A.make calls A.java#A.A
        "#]],
    );
}

#[test]
fn records_and_enums_have_members() {
    check_uses(
        "
//- A.java
enum Suit { CLUB; void draw() {} }
record Card(Suit suit) {}
class A {
    void accessor(Card card) { card.suit().draw(); }
    int label(Card card) { return switch (card.suit()) { case CLUB -> 1; }; }
    void all() { for (var suit : Suit.values()) suit.draw(); }
}
",
        expect![[r#"
            A.java#Card.suit mentions A.java#Suit
            A.java#A.accessor calls A.java#Suit.draw
            A.java#A.accessor mentions A.java#Card
            A.java#A.accessor calls A.java#Card.suit
            A.java#A.label mentions A.java#Suit.CLUB
            A.java#A.label mentions A.java#Card
            A.java#A.label calls A.java#Card.suit
            A.java#A.all mentions A.java#Suit
            A.java#A.all calls A.java#Suit.draw
        "#]],
    );
}

#[test]
fn values_come_from_declarations_bounds_and_containers() {
    check_uses(
        r#"
//- A.java
import java.util.*;
class Cat { void purr() {} Cat twin() { return this; } }
class A<T extends Cat> {
    Map<String, List<Cat>> byName;
    Cat[][] grid;
    void inferred() { var cat = new Cat().twin(); cat.purr(); }
    void bounded(T cat) { cat.purr(); }
    void indexed() { grid[0][1].purr(); }
    void looked() { byName.get("a").get(0).purr(); }
    void looped() { for (var entry : byName.entrySet()) entry.getValue().forEach(it -> it.purr()); }
    void cast(Object o) { ((Cat) o).purr(); }
    void unknown() { Library.find().purr(); }
    void outside(Thread thread) { thread.purr(); }
}
"#,
        expect![[r#"
            A.java#Cat.twin mentions A.java#Cat
            A.java#A mentions A.java#Cat
            A.java#A.byName mentions A.java#Cat
            A.java#A.grid mentions A.java#Cat
            A.java#A.inferred calls A.java#Cat
            A.java#A.inferred calls A.java#Cat.purr
            A.java#A.inferred calls A.java#Cat.twin
            A.java#A.bounded calls A.java#Cat.purr
            A.java#A.indexed calls A.java#Cat.purr
            A.java#A.indexed mentions A.java#A.grid
            A.java#A.looked calls A.java#Cat.purr
            A.java#A.looked mentions A.java#A.byName
            A.java#A.looped calls A.java#Cat.purr
            A.java#A.looped mentions A.java#A.byName
            A.java#A.cast mentions A.java#Cat
            A.java#A.cast calls A.java#Cat.purr
            A.java#A.unknown possibly calls purr
        "#]],
    );
}

#[test]
fn a_lambda_takes_its_parameters_from_the_method() {
    check_uses(
        "
//- A.java
class Cat { void purr() {} }
interface Visitor { void visit(int depth, Cat cat); }
class A {
    void each(Consumer<? super Cat> action) {}
    void walk(Visitor visitor) {}
    void standard() { each(cat -> cat.purr()); }
    void own() { walk((depth, cat) -> cat.purr()); }
    void reference() { each(Cat::purr); }
}
",
        expect![[r#"
            A.java#Visitor.visit mentions A.java#Cat
            A.java#A.each mentions A.java#Cat
            A.java#A.walk mentions A.java#Visitor
            A.java#A.standard calls A.java#Cat.purr
            A.java#A.standard calls A.java#A.each
            A.java#A.own calls A.java#Cat.purr
            A.java#A.own calls A.java#A.walk
            A.java#A.reference mentions A.java#Cat
            A.java#A.reference calls A.java#Cat.purr
            A.java#A.reference calls A.java#A.each
        "#]],
    );
}

#[test]
fn a_pattern_variable_is_in_scope_where_it_matched() {
    check_uses(
        "
//- A.java
class Cat { void go() {} }
class Dog { void go() {} }
class A {
    Dog pet;
    void after(Object o) { if (o instanceof Cat pet) { } pet.go(); }
    void guarded(Object o) { if (!(o instanceof Cat pet)) return; pet.go(); }
    void matched(Object o) { switch (o) { case Pair(Cat pet, _) when ready -> pet.go(); default -> {} } }
}
",
        expect![[r#"
            A.java#A.pet mentions A.java#Dog
            A.java#A.after mentions A.java#Cat
            A.java#A.after calls A.java#Dog.go
            A.java#A.after mentions A.java#A.pet
            A.java#A.guarded mentions A.java#Cat
            A.java#A.guarded calls A.java#Cat.go
            A.java#A.matched mentions A.java#Cat
            A.java#A.matched calls A.java#Cat.go
        "#]],
    );
}

#[test]
fn an_anonymous_class_has_its_own_scope() {
    check_uses(
        r#"
//- A.java
class Cat { void go() {} }
abstract class Job { Cat pet; abstract void run(); }
class A {
    void help() {}
    public String toString() { return ""; }
    void start(Thread pet, Cat other) {
        new Job() { void run() { pet.go(); help(); toString(); } };
    }
}
"#,
        expect![[r#"
            A.java#Job.pet mentions A.java#Cat
            A.java#A.start mentions A.java#Cat
            A.java#A.start calls A.java#Job
            A.java#A.start.new-Job extends A.java#Job
            A.java#A.start.new-Job.run calls A.java#Cat.go
            A.java#A.start.new-Job.run mentions A.java#Job.pet
            A.java#A.start.new-Job.run overrides A.java#Job.run
            A.java#A.start.new-Job.run calls A.java#A.help
        "#]],
    );
}

#[test]
fn the_last_of_a_hundred_overloads_is_found() {
    let others: String =
        (0..100).map(|n| format!("static void check(int{} a) {{}}", "[]".repeat(n))).collect();
    check_uses(
        &format!(
            "
//- a/Checks.java
package a; class Checks {{ {others} static void check(String s) {{}} }}
//- a/User.java
package a; import static a.Checks.*; class User {{ void run(String s) {{ check(s); }} }}
"
        ),
        expect![[r#"
            a/User.java imports a/Checks.java#Checks
            a/User.java#User.run calls a/Checks.java#Checks.check~String
        "#]],
    );
}

#[test]
fn well_known_results_choose_an_overload() {
    check_uses(
        "
//- A.java
class A {
    void log(Class<?> type) {} void log(String name) {} void log(int count) {}
    void named() { log(getClass().getName()); }
    void counted(List<String> all) { log(all.size()); }
}
",
        expect![[r#"
            A.java#A.named calls A.java#A.log~String
            A.java#A.counted calls A.java#A.log~int
        "#]],
    );
}

#[test]
fn conversions_choose_among_overloads() {
    check_uses(
        r#"
//- A.java
enum Mode { ON }
class A {
    void put(long n) {} void put(Integer n) {} void put(long[] all) {} void put(Object o) {}
    void set(Mode... all) {} void set(Locale place) {} void set(Runnable job) {} void set(Consumer<A> job) {}
    void widened() { put(1); }
    void array(int[] all) { put(all); }
    void spread(Integer[] all) { put(List.of(all).get(0)); }
    void constant() { set(Mode.ON); }
    void counted() { set(() -> {}); } // Nothing says that a lambda cannot be a `Locale`.
}
"#,
        expect![[r#"
            A.java#A.set~Mode... mentions A.java#Mode
            A.java#A.set~Consumer mentions A.java#A
            A.java#A.widened calls A.java#A.put~long
            A.java#A.array calls A.java#A.put~Object
            A.java#A.spread calls A.java#A.put~Integer
            A.java#A.constant mentions A.java#Mode
            A.java#A.constant mentions A.java#Mode.ON
            A.java#A.constant calls A.java#A.set~Mode...
            A.java#A.counted calls A.java#A.set~Locale
            A.java#A.counted calls A.java#A.set~Runnable
        "#]],
    );
}
