use expect_test::expect;

use crate::check_entities;

#[test]
fn an_entity_has_what_it_inherits_and_embeds() {
    check_entities(
        r#"
//- src/main/java/Start.java
import org.springframework.boot.SpringApplication;
class Start {}
//- src/main/java/Model.java
import jakarta.persistence.*;
import java.util.*;
class Unmapped { String scratch; }
@MappedSuperclass abstract class Stored extends Unmapped { @Id @Column(name = "pk") Long id; }
@Embeddable class Address { String street; String postCode; }
@Entity class ShopCustomer extends Stored {
    static int count;
    transient String cached;
    @Transient String shown;
    String firstName, nick;
    @AttributeOverride(name = "street", column = @Column(name = "homeStreet")) Address home;
    @OneToMany(mappedBy = "buyer") Set<Purchase> purchases = new HashSet<>();
}
@Entity @Table(name = "`Order`") class Purchase extends Stored {
    @ManyToOne ShopCustomer buyer;
    @OneToOne @JoinColumn(name = "gift_ref") Gift gift;
    @ManyToMany(targetEntity = Gift.class) List extras;
}
@Entity class Gift extends Purchase { String paper; }
//- src/main/java/Namesake.java
import dev.other.Entity;
@Entity class Namesake { int id; }
"#,
        expect![[r#"
            Gift in Order src/main/java/Model.java:19
              id: Long in pk key
              buyer: ShopCustomer in buyer_pk
              gift: Gift in gift_ref
              paper: String
              buyer -> ShopCustomer
              gift -> Gift
              extras -> many Gift
            Purchase in Order src/main/java/Model.java:14
              id: Long in pk key
              buyer: ShopCustomer in buyer_pk
              gift: Gift in gift_ref
              buyer -> ShopCustomer
              gift -> Gift
              extras -> many Gift
            ShopCustomer in shop_customer src/main/java/Model.java:6
              id: Long in pk key
              firstName: String in first_name
              nick: String
              home.street: String in home_street
              home.postCode: String in post_code
              purchases -> many Purchase
        "#]],
    );
}

#[test]
fn getters_are_stored_where_the_key_is_on_one() {
    check_entities(
        r#"
//- src/main/java/Model.java
import javax.persistence.*;
@Entity @Inheritance(strategy = InheritanceType.JOINED) class Animal {
    private long key;
    @Id long getId() {}
    @Column(name = "TAME") boolean isTame() {}
    @Transient String getLabel() {}
    String getPart(int which) {}
}
@Entity(name = "Hound") class GuardDog extends Animal { int getBarkLevel() {} }
@Embeddable record Slot(int row, int seat) {}
@Entity class Kennel { @EmbeddedId Slot slot; }
"#,
        expect![[r#"
            Animal in Animal src/main/java/Model.java:2
              id: long key
              tame: boolean in TAME
            GuardDog in Hound src/main/java/Model.java:9
              id: long key
              tame: boolean in TAME
              barkLevel: int
            Kennel in Kennel src/main/java/Model.java:11
              slot.row: int in row key
              slot.seat: int in seat key
        "#]],
    );
}

#[test]
fn repositories_managers_and_queries_read_and_write() {
    check_entities(
        r#"
//- src/main/java/Model.java
import jakarta.persistence.*;
@Entity class Lamp { @Id long id; java.util.List<Bulb> bulbs() {} }
@Entity class Bulb { @Id long id; }
//- src/main/java/Lamps.java
import org.springframework.data.jpa.repository.*;
interface Base<T> extends JpaRepository<T, Long> {}
interface Lamps extends Base<Lamp> {
    Lamp findByColour(String colour);
    @Modifying @Query("update Lamp l set l.on = true where l.bulb in (select b from Bulb b)") void light();
}
//- src/main/java/Service.java
import jakarta.persistence.EntityManager;
class Service {
    Lamps lamps; EntityManager manager;
    void derived() { lamps.findByColour("red"); }
    void inherited(Lamp lamp) { lamps.save(lamp); }
    void modifying() { lamps.light(); }
    void found() { manager.find(Bulb.class, 1); }
    void stored(Bulb bulb) { manager.persist(bulb); }
    void queried() { manager.createQuery("DELETE FROM Bulb").executeUpdate(); }
    void namesake(Lamp lamp, Bulb bulb) { lamp.bulbs().remove(bulb); }
}
"#,
        expect![[r#"
            Bulb in Bulb src/main/java/Model.java:3
              id: long key
              read at src/main/java/Lamps.java:5, src/main/java/Service.java:7
              written at src/main/java/Service.java:8, src/main/java/Service.java:9
            Lamp in Lamp src/main/java/Model.java:2
              id: long key
              read at src/main/java/Service.java:4
              written at src/main/java/Lamps.java:5, src/main/java/Service.java:5, src/main/java/Service.java:6
        "#]],
    );
}
