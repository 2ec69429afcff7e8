use expect_test::expect;

use crate::check_settings;

#[test]
fn the_file_with_no_profile_gives_the_default() {
    check_settings(
        r"
//- src/main/resources/application-cloud.properties
server.port=80
shop.bucket : ${BUCKET:${FALLBACK_BUCKET:images}}
//- src/main/resources/application.properties
# shop.old=1 \
server.port 8080
shop.greeting=caf\u00e9 \
    time
shop.name=first
shop.name=${shop.greeting} ${random.uuid} ${shop.branch:main}
%dev.shop.seed=true
#---
spring.config.activate.on-profile=local
shop.greeting=hello
//- src/test/resources/application.properties
only.in.tests=1
//- config/application.yml
rails: setting",
        expect![[r#"
            Env BUCKET = "${FALLBACK_BUCKET:images}" src/main/resources/application-cloud.properties:2
            Env FALLBACK_BUCKET = "images" src/main/resources/application-cloud.properties:2
            Config server.port = "8080" src/main/resources/application.properties:2 and src/main/resources/application-cloud.properties:1
            Config shop.branch = "main" src/main/resources/application.properties:6
            Config shop.bucket = "${BUCKET:${FALLBACK_BUCKET:images}}" src/main/resources/application-cloud.properties:2 # Under the profile cloud.
            Config shop.greeting = "café time" src/main/resources/application.properties:3 and src/main/resources/application.properties:10
            Config shop.name = "${shop.greeting} ${random.uuid} ${shop.branch:main}" src/main/resources/application.properties:6 and src/main/resources/application.properties:5
            Config shop.seed = "true" src/main/resources/application.properties:7 # Under the profile dev.
        "#]],
    );
}

#[test]
fn yaml_is_flattened_with_its_aliases_and_what_maven_fills_in() {
    check_settings(
        r#"
//- api/src/main/resources/config/application.yml
pool: &pool
  size: 5
  wait: 2s
shop:
  version: @project.version@
  reports:
    <<: *pool
    size: 1
  regions: [north, south]
  mirrors:
    - host: a
  note:
---
spring.config.activate.on-profile: cloud
pool.size: ${POOL_SIZE}
"#,
        expect![[r#"
            Env POOL_SIZE api/src/main/resources/config/application.yml:15
            Config pool.size = "5" api/src/main/resources/config/application.yml:2 and api/src/main/resources/config/application.yml:15
            Config pool.wait = "2s" api/src/main/resources/config/application.yml:3
            Config shop.mirrors[0].host = "a" api/src/main/resources/config/application.yml:11
            Config shop.note = "" api/src/main/resources/config/application.yml:12
            Config shop.regions = "[north, south]" api/src/main/resources/config/application.yml:9
            Config shop.reports.size = "1" api/src/main/resources/config/application.yml:8
            Config shop.reports.wait = "2s" api/src/main/resources/config/application.yml:3
            Config shop.version = "@project.version@" api/src/main/resources/config/application.yml:5
        "#]],
    );
}

#[test]
fn the_default_of_a_secret_is_masked_under_both_names() {
    check_settings(
        "
//- src/main/resources/application.properties
spring.datasource.password=${LOGIN:tr0ub4dor-and-3}
shop.mail=${MAIL_PASSWORD:c0rrect-h0rse-9}
shop.api-key=${SHOP_KEY}",
        expect![[r#"
            Env LOGIN = "[masked]" src/main/resources/application.properties:1
            Env MAIL_PASSWORD = "[masked]" src/main/resources/application.properties:2
            Env SHOP_KEY src/main/resources/application.properties:3
            Config shop.api-key = "${SHOP_KEY}" src/main/resources/application.properties:3
            Config shop.mail = "[masked]" src/main/resources/application.properties:2
            Config spring.datasource.password = "[masked]" src/main/resources/application.properties:1
        "#]],
    );
}

#[test]
fn broken_yaml_keeps_what_stands_before_the_fault() {
    check_settings(
        "
//- src/main/resources/application.yml
server:
  port: 81
  name: \"open
next: 1",
        expect![[r#"
            Config server.port = "81" src/main/resources/application.yml:2
            src/main/resources/application.yml:3 not followed: a part of application.yml that cannot be read: invalid indentation in quoted scalar
        "#]],
    );
}

#[test]
fn an_example_explains_only_what_code_reads_and_a_real_file_is_not_read() {
    check_settings(
        r#"
//- .env
REGION=real # From the real file.
//- .env.example
# ---- Mail ----

# The server that
# sends receipts.
export MAIL_HOST="localhost"
# MAIL_PASSWORD=c0rrect-h0rse-9 # Of its account.
POSTGRES_DB=shop
//- shop.py
import os
os.getenv("MAIL_HOST"), os.getenv("MAIL_PASSWORD"), os.getenv("REGION", "north")"#,
        expect![[r#"
            Env MAIL_HOST shop.py:2 # The server that sends receipts. (for example localhost)
            Env MAIL_PASSWORD shop.py:2 # Of its account.
            Env REGION = "north" shop.py:2
        "#]],
    );
}
