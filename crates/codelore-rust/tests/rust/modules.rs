//! Which file is which module.

use expect_test::expect;

use super::package;
use crate::{check_edge_details, check_edges, check_project};

#[test]
fn a_path_attribute_moves_the_file_and_not_the_module() {
    check_edges(
        &package(
            r#"
//- src/lib.rs
mod till;
fn open() { till::drawer::open() }
//- src/till.rs
mod float;
#[path = "models/steel.rs"]
pub mod drawer;
//- src/till/float.rs
pub const COINS: u8 = 9;
//- src/till/drawer.rs
pub fn open() {}
//- src/models/steel.rs
mod spring;
pub fn open() { super::float::COINS; }
//- src/models/spring.rs
//- src/models/float.rs
pub const COINS: u8 = 0;
"#,
        ),
        expect![[r#"
            src/lib.rs -> src/models/steel.rs
            src/lib.rs -> src/till.rs
            src/models/steel.rs -> src/models/spring.rs
            src/models/steel.rs -> src/till/float.rs
            src/till.rs -> src/models/steel.rs
            src/till.rs -> src/till/float.rs
        "#]],
    );
}

#[test]
fn inline_modules_are_folders() {
    check_edges(
        &package(
            r#"
//- src/lib.rs
mod aisle;
//- src/aisle.rs
mod left {
    mod shelf;
    #[path = "top.rs"]
    mod upper;
}
#[path = "depot"]
mod right { mod shelf; }
//- src/aisle/left/shelf.rs
//- src/aisle/left/top.rs
//- src/depot/shelf.rs
//- src/shelf.rs
"#,
        ),
        expect![[r#"
            src/aisle.rs -> src/aisle/left/shelf.rs
            src/aisle.rs -> src/aisle/left/top.rs
            src/aisle.rs -> src/depot/shelf.rs
            src/lib.rs -> src/aisle.rs
        "#]],
    );
}

#[test]
fn every_conditional_path_is_a_twin() {
    check_edges(
        &package(
            r#"
//- src/lib.rs
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod system;
mod user;
//- src/unix.rs
pub fn beep() {}
//- src/windows/mod.rs
pub fn beep() {}
//- src/user.rs
fn greet() { crate::system::beep() }
"#,
        ),
        expect![[r#"
            src/lib.rs -> src/unix.rs
            src/lib.rs -> src/user.rs
            src/lib.rs -> src/windows/mod.rs
            src/user.rs -> src/unix.rs
            src/user.rs -> src/windows/mod.rs
        "#]],
    );
}

#[test]
fn an_included_file_shares_the_module() {
    let fixture = &package(
        r#"
//- src/lib.rs
mod price;
use price::Price;
include!("parts/table.rs");
include!(concat!(env!("CARGO_MANIFEST_DIR"), "/shared/rates.rs"));
mod built { include!(concat!(env!("OUT_DIR"), "/built.rs")); }
use built::VERSION;
const SIZES: [u8; 2] = include!("sizes.rs");
//- src/price.rs
pub struct Price(crate::Table);
//- src/parts/table.rs
struct Table(Vec<Price>);
//- src/sizes.rs
[1, 2]
//- shared/rates.rs
"#,
    );
    check_edges(
        fixture,
        expect![[r#"
        src/lib.rs -> shared/rates.rs
        src/lib.rs -> src/parts/table.rs
        src/lib.rs -> src/price.rs
        src/lib.rs -> src/sizes.rs
        src/parts/table.rs -> src/price.rs
        src/price.rs -> src/parts/table.rs
    "#]],
    );
    check_project(
        fixture,
        expect![[r#"
        Cargo.toml package shop None
        src/lib.rs library Some("shop")
    "#]],
    );
}

#[test]
fn a_file_in_two_targets_binds_in_both() {
    check_edges(
        &package(
            r#"
//- tests/common/mod.rs
pub fn run() { crate::setting() }
//- tests/fast.rs
mod common;
fn setting() {}
//- tests/slow/main.rs
mod common { include!("../common/mod.rs"); }
fn setting() {}
"#,
        ),
        expect![[r#"
            tests/common/mod.rs -> tests/fast.rs
            tests/common/mod.rs -> tests/slow/main.rs
            tests/fast.rs -> tests/common/mod.rs
            tests/slow/main.rs -> tests/common/mod.rs
        "#]],
    );
}

#[test]
fn a_file_that_no_target_reaches_still_sees_its_crate() {
    check_edges(
        &package(
            "
//- src/lib.rs
pub mod cart;
fn note() { log::info() }
//- src/cart.rs
pub struct Cart;
//- src/log.rs
use crate::cart::Cart;
pub fn info() {}
//- tests/ui/misuse.rs
fn main() { shop::cart::Cart; }
",
        ),
        expect![[r#"
            src/lib.rs -> src/cart.rs
            src/log.rs -> src/cart.rs
            tests/ui/misuse.rs -> src/cart.rs
        "#]],
    );
}

#[test]
fn files_below_a_test_module_are_tests() {
    let fixture = &package(
        r#"
//- src/lib.rs
pub mod cart;
#[cfg(all(test, unix))]
mod checks;
#[cfg(any(test, feature = "mocks"))]
mod mocks;
#[test]
fn empty() { mocks::cart(); }
//- src/cart.rs
pub struct Cart;
//- src/checks/mod.rs
mod totals;
//- src/checks/totals.rs
use crate::cart::Cart;
//- src/mocks.rs
pub fn cart() -> crate::cart::Cart {}
"#,
    );
    check_project(
        fixture,
        expect![[r#"
        Cargo.toml package shop None
        src/lib.rs library Some("shop")
        src/checks/mod.rs test
        src/checks/totals.rs test
    "#]],
    );
    check_edge_details(
        fixture,
        expect![[r#"
        src/checks/mod.rs:1 -> src/checks/totals.rs module 1
        src/checks/totals.rs:1 -> src/cart.rs import 1
        src/lib.rs:1 -> src/cart.rs module 1
        src/lib.rs:3 -> src/checks/mod.rs module 1
        src/lib.rs:7 -> src/mocks.rs reference 1 test
        src/mocks.rs:1 -> src/cart.rs reference 1
    "#]],
    );
}

#[test]
fn what_is_missing_is_unresolved_with_a_reason() {
    check_project(
        &package(
            r#"
//- src/lib.rs
mod cart;
mod gone;
use cart::Basket;
use gone::Thing;
use serde::Serialize;
#[path = "../../outside.rs"]
mod outside;
#[path = "lib.rs"]
mod itself;
//- src/cart.rs
"#,
        ),
        expect![[r#"
            src/lib.rs:2 unresolved gone: there is no file src/gone.rs or src/gone/mod.rs
            src/lib.rs:3 unresolved cart: `cart` has no `Basket`, unless a macro makes it
            src/lib.rs:4 unresolved gone: the path goes through a missing module or an unresolved import
            src/lib.rs:5 unresolved serde: `serde` is neither in scope nor a dependency in Cargo.toml
            src/lib.rs:7 unresolved outside: the path leads out of the repository
            Cargo.toml package shop None
            src/lib.rs library Some("shop")
        "#]],
    );
}
