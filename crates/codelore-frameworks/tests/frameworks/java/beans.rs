use expect_test::expect;

use crate::check_links;

#[test]
fn a_field_or_a_parameter_leads_to_the_beans_that_can_fill_it() {
    check_links(
        r#"
//- src/main/java/Beans.java
import java.time.Clock;
import java.util.List;
import org.springframework.beans.factory.annotation.*;
import org.springframework.context.annotation.*;
import org.springframework.stereotype.*;

interface Payer {}
@Service @Primary class Card implements Payer {}
@Service("coins") class Cash implements Payer {}
class NoBean implements Payer {}
interface Handler<T> {}
@Component class OnCard implements Handler<Card> {}
@Component class OnCash implements Handler<Cash> {}
@Configuration class Setup { @Bean Clock clock(Payer payer) {} }

@Service class Till { Till(Clock clock, @Qualifier("coins") Payer payer, Card card) {} }
@Service class Desk { @Autowired List<Payer> all; @Autowired Handler<Cash> handler; Payer unfilled; }
@Service @lombok.RequiredArgsConstructor class Office { final Payer payer; Clock unfilled; }
"#,
        expect![[r#"
            src/main/java/Beans.java#Setup.clock -> src/main/java/Beans.java#Card Injection
            src/main/java/Beans.java#Till.Till -> src/main/java/Beans.java#Cash Injection
            src/main/java/Beans.java#Till.Till -> src/main/java/Beans.java#Setup.clock Injection
            src/main/java/Beans.java#Desk.all -> src/main/java/Beans.java#Card Injection
            src/main/java/Beans.java#Desk.all -> src/main/java/Beans.java#Cash Injection
            src/main/java/Beans.java#Desk.handler -> src/main/java/Beans.java#OnCash Injection
            src/main/java/Beans.java#Office.payer -> src/main/java/Beans.java#Card Injection
        "#]],
    );
}

#[test]
fn an_event_leads_to_its_listeners() {
    check_links(
        r#"
//- src/main/java/Events.java
import org.springframework.context.*;
import org.springframework.context.event.EventListener;
class Sale {} class Refund extends Sale {} class Theft {}
class Till {
    ApplicationEventPublisher publisher; Bus other;
    void refund() { publisher.publishEvent(new Refund()); }
    void namesake() { other.publishEvent(new Theft()); }
}
class Bus { void publishEvent(Object event) {} }
class Books implements ApplicationListener<Refund> {
    public void onApplicationEvent(Refund refund) {}
    @EventListener void count(Sale sale) {}
    @EventListener({Refund.class}) void sigh() {}
    @EventListener void alarm(Theft theft) {}
}
"#,
        expect![[r#"
            src/main/java/Events.java#Till.refund -> src/main/java/Events.java#Books.onApplicationEvent Registration
            src/main/java/Events.java#Till.refund -> src/main/java/Events.java#Books.count Registration
            src/main/java/Events.java#Till.refund -> src/main/java/Events.java#Books.sigh Registration
        "#]],
    );
}
