use expect_test::expect;

use crate::check_uses;

#[test]
fn an_accessor_leads_to_its_field() {
    check_uses(
        "
//- Letter.java
import lombok.*;
interface Addressed { Address getAddress(); }
@Data @With class Letter implements Addressed {
    private Address address;
    private boolean isSealed;
    private Boolean urgent;
    @Getter(AccessLevel.NONE) private int stamps;
    private int weight;
    int getWeight() { return 0; }
}
class Parcel extends Letter {}
class Address { void label() {} }
//- Use.java
class Use {
    void get(Parcel parcel) { parcel.getAddress().label(); }
    void flags(Letter letter) { letter.setSealed(letter.getUrgent()); }
    void with(Letter letter) { letter.withAddress(null).isSealed(); }
    void written(Letter letter) { letter.getWeight(); letter.getStamps(); letter.isUrgent(); }
    void named(java.util.List<Letter> all) { all.stream().map(Letter::getAddress).forEach(to -> to.label()); }
}
",
        expect![[r#"
            Letter.java#Addressed.getAddress mentions Letter.java#Address
            Letter.java#Letter implements Letter.java#Addressed
            Letter.java#Letter.address mentions Letter.java#Address
            Letter.java#Parcel extends Letter.java#Letter
            Use.java#Use.get calls Letter.java#Letter.address
            Use.java#Use.get mentions Letter.java#Parcel
            Use.java#Use.get calls Letter.java#Address.label
            Use.java#Use.flags mentions Letter.java#Letter
            Use.java#Use.flags calls Letter.java#Letter.isSealed
            Use.java#Use.flags calls Letter.java#Letter.urgent
            Use.java#Use.with mentions Letter.java#Letter
            Use.java#Use.with calls Letter.java#Letter.address
            Use.java#Use.with calls Letter.java#Letter.isSealed
            Use.java#Use.written mentions Letter.java#Letter
            Use.java#Use.written calls Letter.java#Letter.getWeight
            Use.java#Use.named mentions Letter.java#Letter
            Use.java#Use.named calls Letter.java#Letter.address
            Use.java#Use.named calls Letter.java#Address.label
        "#]],
    );
}

#[test]
fn a_builder_leads_to_the_fields_and_gives_the_class() {
    check_uses(
        r#"
//- Order.java
import lombok.Builder;
import lombok.Singular;
@Builder record Line(int count) {}
@Builder(toBuilder = true) class Order {
    private String note;
    @Singular private java.util.List<String> entries;
    void send() {}
}
class Gift {
    private String paper;
    @Builder(builderMethodName = "wrap", setterPrefix = "in") Gift(String paper) {}
}
//- Use.java
class Use {
    void order() { Order.builder().note("").entry("").build().send(); }
    void later(Order.OrderBuilder builder) { builder.build().toBuilder().note(""); }
    void line() { Line.builder().count(1); }
    void gift() { Gift.wrap().inPaper(""); }
}
"#,
        expect![[r#"
            Use.java#Use.order calls Order.java#Order
            Use.java#Use.order calls Order.java#Order.note
            Use.java#Use.order calls Order.java#Order.entries
            Use.java#Use.order calls Order.java#Order.send
            Use.java#Use.later calls Order.java#Order
            Use.java#Use.later calls Order.java#Order.note
            Use.java#Use.line calls Order.java#Line
            Use.java#Use.line calls Order.java#Line.count
            Use.java#Use.gift calls Order.java#Gift
            Use.java#Use.gift calls Order.java#Gift.paper
        "#]],
    );
}

#[test]
fn accessors_are_named_as_the_class_and_the_configuration_say() {
    check_uses(
        r#"
//- fluent/lombok.config
lombok.accessors.fluent = true
//- fluent/Cat.java
package fluent;
@lombok.Value public class Cat { int lives; }
//- Dog.java
import lombok.experimental.Accessors;
@lombok.Data @Accessors(chain = true, prefix = "m") class Dog { int mAge; int mSize; int mood; }
//- Use.java
class Use {
    void cat(fluent.Cat cat) { cat.lives(); }
    void dog(Dog dog) { dog.setAge(1).getSize(); dog.getMood(); }
}
"#,
        expect![[r#"
            Use.java#Use.cat mentions fluent/Cat.java#Cat
            Use.java#Use.cat calls fluent/Cat.java#Cat.lives
            Use.java#Use.dog mentions Dog.java#Dog
            Use.java#Use.dog calls Dog.java#Dog.mAge
            Use.java#Use.dog calls Dog.java#Dog.mSize
        "#]],
    );
}

#[test]
fn a_made_constructor_is_not_mistaken_for_a_written_one() {
    check_uses(
        r#"
//- Cat.java
import lombok.AllArgsConstructor;
@AllArgsConstructor(staticName = "of") class Cat { String name; Cat(int age) {} void purr() {} }
class Use {
    void made() { new Cat("Tom"); }
    void written() { new Cat(3); }
    void factory() { Cat.of("Tom").purr(); }
}
"#,
        expect![[r#"
            Cat.java#Use.made calls Cat.java#Cat
            Cat.java#Use.written calls Cat.java#Cat
            Cat.java#Use.written calls Cat.java#Cat.Cat
            Cat.java#Use.factory calls Cat.java#Cat
            Cat.java#Use.factory calls Cat.java#Cat.purr
        "#]],
    );
}

#[test]
fn another_librarys_annotation_makes_nothing() {
    check_uses(
        "
//- Cat.java
import lombok.*;
import org.immutables.value.Value;
@Value class Cat { int lives; int count() { return getLives(); } }
",
        expect![""],
    );
}
