use codelore_facts::FileId;
use expect_test::{Expect, expect};

use crate::{check_calls, check_uses, tree};

const PRELUDE: &str = "
//- Cat.java
class Cat { void purr() {} Dog rival() { return null; } }
class Dog { void purr() {} }
class Box<T> { Box(T item) {} T item; T get() { return item; } <R> Box<R> map(Step<T, R> step) { return null; } }
interface Step<A, B> { B take(A a); }
//- A.java
import java.util.*;
";

/// Lists which `purr` each definition of `source` calls.
fn check_purrs(source: &str, expected: Expect) {
    let tree = tree(&format!("{PRELUDE}{source}"));
    let mut lines = String::new();
    for call in &tree.links.uses[0].uses {
        let callee = tree.facts(call.to.file).local_id(call.to.definition);
        if let Some(from) = call.from.filter(|_| callee.contains("purr")) {
            lines += &format!("{} {callee}\n", tree.facts(FileId(0)).local_id(from));
        }
    }
    expected.assert_eq(&lines);
}

#[test]
fn type_arguments_pass_through_members_bases_and_calls() {
    check_purrs(
        "
class Crate<U> extends Box<List<U>> {}
record Pair<L, R>(L left, R right) {}
class A extends Box<Dog> {
    <T> T read(Class<T> type) { return null; }
    void method(Box<Cat> box) { box.get().purr(); }
    void field(Box<Box<Cat>> box) { box.item.item.purr(); }
    void base(Crate<Cat> crate) { crate.get().get(0).purr(); }
    void inherited() { get().purr(); }
    void component(Pair<Cat, Dog> pair) { pair.right().purr(); }
    void diamond(Cat cat) { new Box<>(cat).get().purr(); }
    void literal() { read(Cat.class).purr(); }
    void explicit() { this.<Dog>read(null).purr(); }
    void either(Cat cat) { (cat == null ? null : cat).purr(); }
    void raw(Box box) { box.get().purr(); }
}",
        expect![[r#"
            A.method Cat.purr
            A.field Cat.purr
            A.base Cat.purr
            A.inherited Dog.purr
            A.component Dog.purr
            A.diamond Cat.purr
            A.literal Cat.purr
            A.explicit Dog.purr
            A.either Cat.purr
        "#]],
    );
}

#[test]
fn a_lambda_has_the_type_that_its_place_wants_and_gives_its_result() {
    check_purrs(
        "
class A {
    void result(Box<Cat> box) { box.map(cat -> { return cat.rival(); }).get().purr(); }
    void reference(List<Cat> cats) { cats.stream().map(Cat::rival).forEach(dog -> dog.purr()); }
    void nested(List<Cat> cats) { cats.sort(Comparator.comparing(cat -> cat.purr())); }
    void declared() { Step<Dog, ?> step = dog -> dog.purr(); }
    Step<Cat, ?> returned() { return cat -> cat.purr(); }
    void called(Step<Cat, Dog> step) { step.take(null).purr(); }
}",
        expect![[r#"
            A.result Dog.purr
            A.reference Dog.purr
            A.nested Cat.purr
            A.declared Dog.purr
            A.returned Cat.purr
            A.called Dog.purr
        "#]],
    );
}

#[test]
fn a_builder_that_is_its_own_bound_gives_itself() {
    check_uses(
        "
//- A.java
class Builder<B extends Builder<B>> { B named() { return null; } }
class Middle<M extends Middle<M>> extends Builder<M> {}
class A extends Middle<A> { void purr() {} void build() { named().named().purr(); } }
",
        expect![[r#"
            A.java#Middle extends A.java#Builder
            A.java#A extends A.java#Middle
            A.java#A.build calls A.java#Builder.named
            A.java#A.build calls A.java#A.purr
        "#]],
    );
}

#[test]
fn calls_and_annotations_keep_their_paths_and_arguments() {
    check_calls(
        r#"
//- A.java
import org.web.*;
import org.http.Client;
import static org.http.Routes.get;
@Controller class A {
    static final String ROOT = "/users";
    @org.web.Get(path = ROOT, limit = 3) void list(Client client) {
        client.send("/a", true, A.class);
        get("/b", request -> System.getenv("HOME"));
    }
}
"#,
        expect![[r#"
            A.java#A @org.web.Controller | java.lang.Controller
            A.java#A.list @org.web.Get(path=#A.ROOT, limit=`3`)
            A.java:7 org.http.Client().send(`/a`, `true`, Class<A>)
            A.java:8 org.web.System.getenv | java.lang.System.getenv(`HOME`)
            A.java:8 org.http.Routes.get(`/b`, a function)
        "#]],
    );
}

#[test]
fn only_an_edit_to_a_signature_changes_the_interface() {
    let digest = |method: &str| {
        let source = format!("class A {{ {method} protected static Cat last() {{}} }}");
        codelore_java::FRONTEND.facts_of("A.java", &source).interface_digest()
    };
    let original = digest("Cat get() { return null; }");
    assert_eq!(original, digest("Cat get() { var dog = new Dog(); return dog.find(it -> 1); }"));
    assert_ne!(original, digest("Dog get() { return null; }"));
}
