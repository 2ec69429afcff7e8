//! clap's derives and builders.

use expect_test::expect;

use crate::{check_settings, check_tasks};

fn shop(files: &str) -> String {
    super::package(&["clap", "structopt"], files)
}

#[test]
fn derives_give_flags_variables_and_subcommands() {
    let fixture = shop(
        r#"
//- src/main.rs
use clap::{Args, Parser, Subcommand};
const PORT: u16 = 8080;
#[derive(Parser)]
struct Cli {
    /// Where to listen.
    #[arg(short, long, env = "SHOP_PORT", default_value_t = PORT)]
    listen_port: u16,
    #[clap(short = 'v')]
    loud: bool,
    #[command(flatten)]
    store: Store,
    #[command(subcommand)]
    command: Option<Command>,
    input: String,
}
#[derive(Args)]
#[command(rename_all = "snake_case")]
struct Store {
    #[arg(long, env, default_value = "shop.db", help = "The database")]
    store_file: String,
}
#[derive(Subcommand)]
enum Command {
    /// Starts the server.
    RunServer { #[arg(long("reload"))] watch: bool },
    #[command(subcommand, name = "db")]
    Database(Database),
    #[command(external_subcommand)]
    Other(Vec<String>),
}
#[derive(Subcommand)]
enum Database { Migrate }
struct NoParser { #[arg(long)] unseen: bool }
"#,
    );
    check_settings(
        &fixture,
        expect![[r#"
        Env SHOP_PORT = "8080" src/main.rs:7 # Where to listen.
        Env STORE_FILE = "shop.db" src/main.rs:20 # The database
        Flag --listen-port = "8080" src/main.rs:7 # Where to listen.
        Flag --reload src/main.rs:25
        Flag --store_file = "shop.db" src/main.rs:20 # The database
        Flag -v src/main.rs:9
    "#]],
    );
    check_tasks(
        &fixture,
        expect![[r#"
            Test test Cargo.toml:1 $ cargo test
            Lint clippy Cargo.toml:1 $ cargo clippy
            Build build Cargo.toml:1 $ cargo build
            Program shop src/main.rs:1 $ cargo run --bin shop
            Program shop db src/main.rs:27 $ cargo run --bin shop -- db
            Program shop db migrate src/main.rs:32 $ cargo run --bin shop -- db migrate
            Program shop run-server src/main.rs:25 $ cargo run --bin shop -- run-server # Starts the server.
        "#]],
    );
}

#[test]
fn structopt_is_read_alike() {
    let fixture = shop(
        r#"
//- src/lib.rs
#[derive(structopt::StructOpt)]
#[structopt(name = "till")]
enum Till { Open { #[structopt(long = "float", default_value = "20")] cash: u32 } }
"#,
    );
    check_settings(
        &fixture,
        expect![[r#"
        Flag --float = "20" src/lib.rs:3
    "#]],
    );
    check_tasks(
        &fixture,
        expect![[r#"
            Test test Cargo.toml:1 $ cargo test
            Lint clippy Cargo.toml:1 $ cargo clippy
            Build build Cargo.toml:1 $ cargo build
            Program till open src/lib.rs:3
        "#]],
    );
}

#[test]
fn builders_give_the_same() {
    let fixture = shop(
        r#"
//- src/main.rs
use clap::{arg, Arg, Command};
fn flag(name: &'static str) -> Arg { Arg::new(name).long(name) }
fn database() -> Command {
    Command::new("db").about("Keeps the data").subcommands([Command::new("migrate").arg(flag("dry-run"))])
}
fn main() {
    Command::new("Shop")
        .arg(Arg::new("port").short('p').long("port").env("PORT").default_value("80").help("To listen on"))
        .arg(arg!(-c --config <FILE> "Reads settings"))
        .arg(Arg::new("input"))
        .subcommand(database());
}
"#,
    );
    check_settings(
        &fixture,
        expect![[r#"
        Env PORT = "80" src/main.rs:8 # To listen on
        Flag --config src/main.rs:9 # Reads settings
        Flag --dry-run src/main.rs:4
        Flag --port = "80" src/main.rs:8 # To listen on
    "#]],
    );
    check_tasks(
        &fixture,
        expect![[r#"
            Test test Cargo.toml:1 $ cargo test
            Lint clippy Cargo.toml:1 $ cargo clippy
            Build build Cargo.toml:1 $ cargo build
            Program shop src/main.rs:6 $ cargo run --bin shop
            Program shop db src/main.rs:4 $ cargo run --bin shop -- db # Keeps the data
            Program shop db migrate src/main.rs:4 $ cargo run --bin shop -- db migrate
        "#]],
    );
}
