use expect_test::expect;

use crate::check_settings;

#[test]
fn variables_and_properties_are_read_by_name() {
    check_settings(
        r#"
//- src/main/java/Start.java
import java.util.*;
import org.springframework.core.env.Environment;
class Start {
    static final String MODE = "SHOP_" + "MODE";
    void read(Environment environment, Properties other) {
        Optional.ofNullable(System.getenv(MODE)).orElse("open");
        System.getenv().getOrDefault("PORT", "8080");
        System.getProperty("shop.home", "/srv");
        System.getProperty("user.home");
        environment.getProperty("shop.tills", Integer.class, 3);
        other.getProperty("not.a.setting");
        Env.or("REGION", "north");
    }
}
class Env {
    static String or(String name, String fallback) {
        String value = System.getenv(name);
        return value == null ? fallback : value;
    }
}
"#,
        expect![[r#"
            Env PORT = "8080" src/main/java/Start.java:7
            Env REGION = "north" src/main/java/Start.java:12
            Env SHOP_MODE = "open" src/main/java/Start.java:6
            Config shop.home = "/srv" src/main/java/Start.java:8
            Config shop.tills = "3" src/main/java/Start.java:10
        "#]],
    );
}

#[test]
fn annotations_bind_keys() {
    check_settings(
        r##"
//- src/main/resources/application.properties
shop.mail.replyTo=desk
//- src/main/java/Shop.java
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
@ConditionalOnProperty(prefix = "shop", name = "enabled")
class Shop {
    @Value("${shop.name:${SHOP_NAME:Corner}}") String name;
    @ConfigProperty(name = "shop.size", defaultValue = "4") int size;
    Shop(@Value("#{${shop.rates}}") Object rates, @Value("${db.password:${DB:k9Xw2mQp7z}}") String key) {}
}
@ConfigurationProperties("shop") class ShopProperties {
    static final int MOST = 9;
    /** How many may wait. */
    int queueLength = MOST;
    Mood mood = Mood.CALM;
    Mail mail = new Mail();
    ShopProperties parent;
    enum Mood { CALM }
    record Mail(String replyTo, @DefaultValue("25") int port) {}
}
//- src/main/java/Namesake.java
import lombok.Value;
@Value(staticConstructor = "${of}") class Namesake {}
"##,
        expect![[r#"
            Env DB = "[masked]" src/main/java/Shop.java:10
            Env SHOP_NAME = "Corner" src/main/java/Shop.java:8
            Config db.password = "[masked]" src/main/java/Shop.java:10
            Config shop.enabled src/main/java/Shop.java:6
            Config shop.mail.port = "25" src/main/java/Shop.java:20
            Config shop.mail.replyTo = "desk" src/main/resources/application.properties:1 and src/main/java/Shop.java:20
            Config shop.mood = "CALM" src/main/java/Shop.java:16
            Config shop.name = "${SHOP_NAME:Corner}" src/main/java/Shop.java:8
            Config shop.queue-length = "9" src/main/java/Shop.java:15 # How many may wait.
            Config shop.rates src/main/java/Shop.java:10
            Config shop.size = "4" src/main/java/Shop.java:9
        "#]],
    );
}
