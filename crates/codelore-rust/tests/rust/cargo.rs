//! Manifests, targets and the crates that they can name.

use expect_test::expect;

use super::package;
use crate::{check_edges, check_project};

#[test]
fn only_the_manifest_says_which_crate_a_name_is() {
    check_edges(
        r#"
//- Cargo.toml
[workspace]
members = ["*"]
//- app/Cargo.toml
[package]
name = "app"
edition = "2024"
[dependencies]
tax = { package = "tax-2027", path = "../tax-2027" }
[target.'cfg(unix)'.dependencies.label-maker]
path = "../labels"
//- app/src/main.rs
fn main() { sticker::print(tax::rate()) }
//- labels/Cargo.toml
[package]
name = "label-maker"
[lib]
name = "sticker"
path = "root.rs"
//- labels/root.rs
pub fn print(_: u8) {}
//- tax/Cargo.toml
[package]
name = "tax"
//- tax/src/lib.rs
pub fn rate() {}
//- tax-2027/Cargo.toml
[package]
name = "tax-2027"
//- tax-2027/src/lib.rs
pub fn rate() {}
"#,
        expect![[r#"
            app/src/main.rs -> labels/root.rs
            app/src/main.rs -> tax-2027/src/lib.rs
        "#]],
    );
}

#[test]
fn members_inherit_from_their_workspace() {
    let fixture = r#"
//- Cargo.toml
[workspace.package]
edition = "2021"
description = "Sells things."
[workspace.dependencies]
shop-core = { path = "crates/core" }
json = { package = "serde_json", version = "1" }
[patch.crates-io]
forked = { path = "vendor/forked" }
//- crates/app/Cargo.toml
[package]
name = "app"
edition.workspace = true
description.workspace = true
[dependencies]
shop-core.workspace = true
json.workspace = true
forked = "1"
md-5 = "0.10"
lost = { path = "../lost" }
//- crates/app/src/main.rs
use shop_core::{Basket, open};
use json::Value;
use forked::Fix;
use md5::Md5;
use lost::Thing;
//- crates/core/Cargo.toml
[package]
name = "shop-core"
//- crates/core/src/lib.rs
mod cart;
mod door;
mod decoy;
pub use cart::Cart as Basket;
pub use door::*;
//- crates/core/src/cart.rs
pub struct Cart;
//- crates/core/src/decoy.rs
pub struct Basket;
//- crates/core/src/door.rs
pub fn open() {}
//- vendor/forked/Cargo.toml
[package]
name = "forked"
//- vendor/forked/src/lib.rs
pub struct Fix;
"#;
    check_edges(
        fixture,
        expect![[r#"
        crates/app/src/main.rs -> crates/core/src/cart.rs
        crates/app/src/main.rs -> crates/core/src/door.rs
        crates/app/src/main.rs -> vendor/forked/src/lib.rs
        crates/core/src/lib.rs -> crates/core/src/cart.rs
        crates/core/src/lib.rs -> crates/core/src/decoy.rs
        crates/core/src/lib.rs -> crates/core/src/door.rs
    "#]],
    );
    check_project(
        fixture,
        expect![[r#"
        crates/app/src/main.rs external serde_json
        crates/app/src/main.rs external md-5
        crates/app/src/main.rs:5 unresolved lost: there is no package in crates/lost
        crates/app/Cargo.toml package app Some("Sells things.")
        crates/core/Cargo.toml package shop-core None
        vendor/forked/Cargo.toml package forked None
        crates/app/src/main.rs program Some("app")
        crates/core/src/lib.rs library Some("shop-core")
        vendor/forked/src/lib.rs library Some("forked")
    "#]],
    );
}

#[test]
fn every_kind_of_target_has_a_tree() {
    let fixture = &package(
        r#"
[[bin]]
name = "admin"
path = "tools/admin.rs"
//- build.rs
mod generate;
//- generate.rs
//- src/lib.rs
pub fn open() {}
//- src/main.rs
fn main() { shop::open() }
//- src/bin/report/main.rs
mod table;
//- src/bin/report/table.rs
//- tools/admin.rs
use shop::open;
//- examples/tour.rs
use shop::open;
//- benches/speed.rs
use shop::open;
//- tests/opening.rs
use shop::open;
"#,
    );
    check_edges(
        fixture,
        expect![[r#"
        benches/speed.rs -> src/lib.rs
        build.rs -> generate.rs
        examples/tour.rs -> src/lib.rs
        src/bin/report/main.rs -> src/bin/report/table.rs
        src/main.rs -> src/lib.rs
        tests/opening.rs -> src/lib.rs
        tools/admin.rs -> src/lib.rs
    "#]],
    );
    check_project(
        fixture,
        expect![[r#"
        Cargo.toml package shop None
        examples/tour.rs script Some("tour")
        src/bin/report/main.rs program Some("report")
        src/lib.rs library Some("shop")
        src/main.rs program Some("shop")
        tools/admin.rs program Some("admin")
        tests/opening.rs test
    "#]],
    );
}

#[test]
fn paths_of_2015_start_at_the_root() {
    let fixture = r#"
//- Cargo.toml
[package]
name = "old"
[dependencies]
rand = "0.3"
//- src/lib.rs
extern crate rand as dice;
mod cart;
mod till;
fn async(try: u8) { try!(cart::pay()); }
//- src/cart.rs
pub fn pay() { ::till::ring() }
pub struct Cart;
//- src/till.rs
use cart::Cart;
use dice::Rng;
pub fn ring() {}
trait Drawer { fn push(&self, u8); }
"#;
    check_edges(
        fixture,
        expect![[r#"
        src/cart.rs -> src/till.rs
        src/lib.rs -> src/cart.rs
        src/lib.rs -> src/till.rs
        src/till.rs -> src/cart.rs
    "#]],
    );
    check_project(
        fixture,
        expect![[r#"
        src/lib.rs external rand
        src/till.rs external rand
        Cargo.toml package old None
        src/lib.rs library Some("old")
    "#]],
    );
}

#[test]
fn copies_side_by_side_bind_to_themselves() {
    check_edges(
        r#"
//- one/Cargo.toml
package = { name = "shop", edition = "2021" }
//- one/src/lib.rs
pub fn open() {}
//- one/src/main.rs
use shop::open;
//- two/Cargo.toml
package = { name = "shop", edition = "2021" }
//- two/src/lib.rs
pub fn open() {}
//- two/src/main.rs
use shop::open;
"#,
        expect![[r#"
            one/src/main.rs -> one/src/lib.rs
            two/src/main.rs -> two/src/lib.rs
        "#]],
    );
}

#[test]
fn sources_with_no_manifest_still_form_a_crate() {
    let fixture = "
//- main.rs
mod cart;
use serde::Serialize;
fn main() {}
fn helper() {}
//- cart.rs
use crate::helper;
";
    check_edges(
        fixture,
        expect![[r#"
        cart.rs -> main.rs
        main.rs -> cart.rs
    "#]],
    );
    check_project(
        fixture,
        expect![[r#"
        main.rs external serde
        main.rs program None
    "#]],
    );
}

#[test]
fn a_folder_of_a_crate_binds_what_it_holds() {
    let fixture = "
//- mod.rs
mod cart;
mod till;
//- cart.rs
use super::till::Till;
use crate::elsewhere::Thing;
//- till.rs
pub struct Till;
";
    check_edges(
        fixture,
        expect![[r#"
        cart.rs -> till.rs
        mod.rs -> cart.rs
        mod.rs -> till.rs
    "#]],
    );
    check_project(
        fixture,
        expect![[r#"
        cart.rs:2 unresolved crate::elsewhere: the root of this crate is not in the repository
    "#]],
    );
}

#[test]
fn members_find_each_other_when_the_workspace_is_above_the_root() {
    check_edges(
        r#"
//- app/Cargo.toml
package = { name = "app", edition.workspace = true }
dependencies.till.workspace = true
//- app/src/main.rs
use till::Till;
//- till/Cargo.toml
package.name = "till"
//- till/src/lib.rs
pub struct Till;
"#,
        expect![[r#"
            app/src/main.rs -> till/src/lib.rs
        "#]],
    );
}

#[test]
fn a_bad_line_does_not_end_a_manifest() {
    let fixture = &package(
        "
version = 
//- src/lib.rs
pub fn open() {}
//- src/main.rs
use shop::open;
",
    );
    check_edges(
        fixture,
        expect![[r#"
        src/main.rs -> src/lib.rs
    "#]],
    );
    check_project(
        fixture,
        expect![[r#"
        Cargo.toml package shop None
        src/lib.rs library Some("shop")
        src/main.rs program Some("shop")
        Cargo.toml problem: line 5: string values must be quoted, expected literal string
    "#]],
    );
}
