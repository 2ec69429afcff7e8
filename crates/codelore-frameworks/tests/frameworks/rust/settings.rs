//! Environment variables, envy, the config crate and scheduled jobs.

use expect_test::expect;

use crate::{check_settings, check_tasks};

fn shop(files: &str) -> String {
    super::package(
        &["envy", "config", "figment", "serde", "dotenvy", "tokio-cron-scheduler"],
        files,
    )
}

#[test]
fn variables_have_the_defaults_that_the_code_falls_back_on() {
    let fixture = shop(
        r#"
//- build.rs
fn main() { std::env::var("TARGET"); std::env::var("OUT_DIR"); }
//- src/main.rs
use std::env;
const LEVEL: &str = "SHOP_LOG";
fn setting(name: &str, usual: &str) -> String { env::var(name).unwrap_or_else(|_| usual.to_owned()) }
fn var(name: &str) {}
fn main() {
    let port: u16 = env::var("PORT").ok().and_then(|text| text.parse().ok()).unwrap_or(8080);
    let level = match env::var(LEVEL) { Ok(level) => level, Err(_) => String::from("info") };
    setting("HOST", "localhost");
    println!("{} {:?}", env!("CARGO_PKG_VERSION"), option_env!("BUILD_ID"));
    dotenvy::var("DATABASE_URL").expect("it is needed");
    env::var_os(format!("PLUGIN_{}", plugin()));
    env::set_var("ONLY_WRITTEN", "1");
    var("NOT_A_VARIABLE");
}
"#,
    );
    check_settings(
        &fixture,
        expect![[r#"
        Env BUILD_ID src/main.rs:9
        Env DATABASE_URL src/main.rs:10
        Env HOST = "localhost" src/main.rs:8
        Env PORT = "8080" src/main.rs:6
        Env SHOP_LOG = "info" src/main.rs:7
        src/main.rs:11 not followed: the settings that are named `PLUGIN_{?}`
    "#]],
    );
}

#[test]
fn serde_gives_the_keys_for_envy_and_config() {
    let fixture = shop(
        r#"
//- src/main.rs
use config::{Config, Environment};
#[derive(serde::Deserialize)]
struct Mail {
    /// The relay.
    host: String,
    #[serde(default = "usual_port", rename = "smtp_port")]
    port: u16,
    #[serde(skip)]
    sent: u32,
}
fn usual_port() -> u16 { 25 }
#[derive(serde::Deserialize)]
struct Settings { title: String, mail: Option<Mail> }
impl Settings {
    fn load() -> Result<Self, Error> {
        let sources = Config::builder().set_default("title", "Shop")?;
        let all = sources.add_source(Environment::with_prefix("shop").separator("__")).build()?;
        all.get_bool("debug");
        all.try_deserialize()
    }
}
fn main() { envy::prefixed("MAIL_").from_env::<Mail>(); }
"#,
    );
    check_settings(
        &fixture,
        expect![[r#"
        Env MAIL_HOST src/main.rs:5 # The relay.
        Env MAIL_SMTP_PORT = "25" src/main.rs:7
        Env SHOP__MAIL__HOST src/main.rs:5 # The relay.
        Env SHOP__MAIL__SMTP_PORT = "25" src/main.rs:7
        Env SHOP__TITLE src/main.rs:13
        Config debug src/main.rs:18
        Config mail.host src/main.rs:5 # The relay.
        Config mail.smtp_port = "25" src/main.rs:7
        Config title = "Shop" src/main.rs:16 and src/main.rs:13
    "#]],
    );
}

#[test]
fn a_job_has_its_schedule() {
    let fixture = shop(
        r#"
//- src/main.rs
use tokio_cron_scheduler::Job;
const NIGHTLY: &str = "0 0 3 * * *";
fn sweep() {}
fn main() {
    Job::new(NIGHTLY, sweep);
    Job::new_async("0 * * * * *", |_, _| Box::pin(async {}));
}
"#,
    );
    check_tasks(
        &fixture,
        expect![[r#"
            Test test Cargo.toml:1 $ cargo test
            Lint clippy Cargo.toml:1 $ cargo clippy
            Build build Cargo.toml:1 $ cargo build
            Program shop src/main.rs:4 $ cargo run --bin shop
            Job main at line 6 src/main.rs:6 # 0 * * * * *
            Job sweep src/main.rs:5 runs src/main.rs#sweep # 0 0 3 * * *
        "#]],
    );
}

#[test]
fn figment_reads_a_struct_too() {
    let fixture = shop(
        r#"
//- src/main.rs
use figment::{providers::Env, Figment};
struct Web { port: u16 }
struct Settings { web: Web }
fn main() {
    let settings: Settings = match Figment::new().merge(Env::prefixed("SHOP_").split("__")).extract() {
        Ok(settings) => settings,
        Err(error) => panic!("{error}"),
    };
}
"#,
    );
    check_settings(
        &fixture,
        expect![[r#"
        Env SHOP_WEB__PORT src/main.rs:2
        Config web.port src/main.rs:2
    "#]],
    );
}

#[test]
fn names_come_from_lists_and_a_reader_that_is_handed_on_is_told() {
    let fixture = shop(
        r#"
//- src/main.rs
fn variable(name: &str) -> Option<String> { std::env::var(name).ok() }
fn main() {
    ["EDITOR", "CARGO_SHIP"].iter().map(|name| variable(name));
    configure(&variable);
}
"#,
    );
    check_settings(
        &fixture,
        expect![[r#"
        Env CARGO_SHIP src/main.rs:3
        Env EDITOR src/main.rs:3
        src/main.rs:4 not followed: a reader of settings that is handed on
    "#]],
    );
}
