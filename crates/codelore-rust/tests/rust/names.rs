//! Imports, namespaces and scopes.

use expect_test::expect;

use super::package;
use crate::{check_edges, check_project, check_uses};

#[test]
fn use_trees_and_paths_lead_to_definitions_and_text_leads_nowhere() {
    check_edges(
        &package(
            r##"
//- src/lib.rs
mod cart; mod io; mod price; mod till; mod unused;
mod back { pub mod store; }
//- src/back/store.rs
pub fn fetch() {}
//- src/cart.rs
pub struct Cart;
//- src/io.rs
pub struct Error;
//- src/price.rs
pub const TAX: u8 = 7;
//- src/unused.rs
pub struct Old;
//- src/till/paper.rs
pub fn feed() {}
//- src/till.rs
mod paper;
use crate::{back::{store::{self}}, cart::Cart as Basket};
use std::io;
/* one /* two */ use crate::unused::Old; */
const HINT: &str = r#"write "use crate::unused::Old;""#;
fn ring() -> io::Error { store::fetch(); println!("{}", crate::price::TAX) }
mod printer { fn print() { super::paper::feed() } }
"##,
        ),
        expect![[r#"
            src/lib.rs -> src/back/store.rs
            src/lib.rs -> src/cart.rs
            src/lib.rs -> src/io.rs
            src/lib.rs -> src/price.rs
            src/lib.rs -> src/till.rs
            src/lib.rs -> src/unused.rs
            src/till.rs -> src/back/store.rs
            src/till.rs -> src/cart.rs
            src/till.rs -> src/price.rs
            src/till.rs -> src/till/paper.rs
        "#]],
    );
}

#[test]
fn types_values_and_macros_have_their_own_namespaces() {
    check_uses(
        &package(
            "
//- src/lib.rs
mod a { pub struct sale {} }
mod b { pub fn sale() {} }
mod c { macro_rules! sale { () => {} } pub(crate) use sale; }
use {a::*, b::*, c::*};
fn as_type(_: sale) {}
fn as_value() { sale() }
fn as_macro() { sale!() }
",
        ),
        expect![[r#"
            src/lib.rs#c imports src/lib.rs#c.sale
            src/lib.rs#as_type mentions src/lib.rs#a.sale
            src/lib.rs#as_value calls src/lib.rs#b.sale
            src/lib.rs#as_macro calls src/lib.rs#c.sale
        "#]],
    );
}

#[test]
fn a_glob_brings_only_what_is_visible_and_not_shadowed() {
    check_uses(
        &package(
            "
//- src/lib.rs
mod private { fn hidden() {} use crate::public::passed_on; }
mod public { pub fn hidden() {} pub fn own() {} pub fn passed_on() {} }
mod other { pub fn passed_on() {} }
mod user {
    use crate::private::*;
    use crate::other::*;
    fn own() {}
    fn run() { hidden(); own(); passed_on(); }
    mod inner { use super::*; fn run() { own(); passed_on(); } }
}
",
        ),
        expect![[r#"
            src/lib.rs#private imports src/lib.rs#public.passed_on
            src/lib.rs#user.run calls src/lib.rs#other.passed_on
            src/lib.rs#user.run calls src/lib.rs#user.own
            src/lib.rs#user.inner.run calls src/lib.rs#other.passed_on
            src/lib.rs#user.inner.run calls src/lib.rs#user.own
        "#]],
    );
}

#[test]
fn globs_that_need_each_other_are_resolved() {
    let fixture = &package(
        "
//- src/lib.rs
mod a { pub use crate::b::*; pub use Size::*; pub use inner::deep; }
mod b { pub use crate::a::*; pub enum Size { Small } pub mod inner { pub fn deep() {} } }
mod looped { pub use self::x as y; pub use self::y as x; }
fn run() { b::Small; b::deep(); }
",
    );
    check_uses(
        fixture,
        expect![[r#"
        src/lib.rs#a imports src/lib.rs#b.Size
        src/lib.rs#a imports src/lib.rs#b.inner.deep
        src/lib.rs#run mentions src/lib.rs#b.Size.Small
        src/lib.rs#run calls src/lib.rs#b.inner.deep
    "#]],
    );
    check_project(
        fixture,
        expect![[r#"
        src/lib.rs:3 unresolved self: `self` has no `x`, unless a macro makes it
        src/lib.rs:3 unresolved self: `self` has no `y`, unless a macro makes it
        Cargo.toml package shop None
        src/lib.rs library Some("shop")
    "#]],
    );
}

#[test]
fn a_block_has_its_own_imports_and_items() {
    check_uses(
        &package(
            "
//- src/lib.rs
fn pay() {}
mod card { pub fn pay() {} }
fn by_card() { pay(); use card::pay; }
fn by_cash() { { fn pay() {} } pay(); }
",
        ),
        expect![[r#"
            src/lib.rs#by_card calls src/lib.rs#card.pay
            src/lib.rs#by_card imports src/lib.rs#card.pay
            src/lib.rs#by_cash calls src/lib.rs#pay
        "#]],
    );
}

#[test]
fn variables_and_parameters_hide_items() {
    check_uses(
        &package(
            "
//- src/lib.rs
fn total() {}
struct Item;
fn parameter(total: fn()) { total() }
fn generic<Item>(_: Item) {}
fn before() { let total = total(); }
fn closure() { |total| total(); }
fn arm(it: Option<fn()>) { match it { Some(total) => total(), None => {} } }
fn other_branch(it: Option<fn()>) { if let Some(total) = it {} else { total() } }
fn outer() { let total = 1; fn nested() { total() } }
",
        ),
        expect![[r#"
            src/lib.rs#before calls src/lib.rs#total
            src/lib.rs#other_branch calls src/lib.rs#total
            src/lib.rs#outer.nested calls src/lib.rs#total
        "#]],
    );
}

#[test]
fn a_pattern_names_constants_and_declares_the_rest() {
    check_uses(
        &package(
            "
//- src/lib.rs
const LIMIT: u8 = 1;
const lower: u8 = 2;
fn other() {}
fn sort(it: u8) { match it { LIMIT => {} lower => {} other => { other; } } }
",
        ),
        expect![[r#"
            src/lib.rs#sort mentions src/lib.rs#LIMIT
            src/lib.rs#sort mentions src/lib.rs#lower
        "#]],
    );
}

#[test]
fn cfg_twins_are_all_bound() {
    let fixture = &package(
        "
//- src/lib.rs
mod real; mod fake; mod user;
#[cfg(not(test))]
use real::Clock;
#[cfg(test)]
use fake::*;
#[cfg(doc)]
mod os {}
#[cfg(not(doc))]
use std::os;
//- src/real.rs
pub struct Clock;
//- src/fake.rs
pub struct Clock;
//- src/user.rs
use crate::{Clock, os::unix};
",
    );
    check_edges(
        fixture,
        expect![[r#"
        src/lib.rs -> src/fake.rs
        src/lib.rs -> src/real.rs
        src/lib.rs -> src/user.rs
        src/user.rs -> src/fake.rs
        src/user.rs -> src/real.rs
    "#]],
    );
    check_project(
        fixture,
        expect![[r#"
        src/lib.rs external std
        Cargo.toml package shop None
        src/lib.rs library Some("shop")
    "#]],
    );
}
