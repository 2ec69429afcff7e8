//! Fixtures through the collector and the resolver together.

mod broken;
mod cargo;
mod definitions;
mod generics;
mod loads;
mod macros;
mod members;
mod modules;
mod names;
mod script;

/// A fixture with a manifest for the package `shop` before it.
fn package(files: &str) -> String {
    format!("//- Cargo.toml\n[package]\nname = \"shop\"\nedition = \"2021\"\n{files}")
}

codelore_facts::checks_for!(codelore_rust::FRONTEND);
