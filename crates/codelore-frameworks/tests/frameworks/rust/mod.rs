//! The rules for Rust.

mod actix;
mod axum;
mod clap;
mod diesel;
mod rocket;
mod sea_orm;
mod settings;
mod sql;

/// A fixture with a manifest for the package `shop`, which depends on some crates, before it.
fn package(dependencies: &[&str], files: &str) -> String {
    let listed: String = dependencies.iter().map(|name| format!("{name} = \"1\"\n")).collect();
    format!(
        "//- Cargo.toml\n[package]\nname = \"shop\"\nedition = \"2021\"\n[dependencies]\n{listed}{files}"
    )
}
