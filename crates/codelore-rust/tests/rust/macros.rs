//! Where macros can be seen, and what is read inside them.

use expect_test::expect;

use super::package;
use crate::{check_definitions, check_edges, check_project, check_uses};

#[test]
fn macro_rules_are_seen_in_the_order_of_the_text() {
    check_uses(
        &package(
            "
//- src/lib.rs
mod early;
#[macro_use]
mod kept;
mod dropped;
mod late;
//- src/early.rs
fn run() { note!(); }
//- src/kept.rs
macro_rules! note { () => {} }
//- src/dropped.rs
macro_rules! note { () => {} }
fn run() { note!(); }
//- src/late.rs
fn run() { note!(); }
",
        ),
        expect![[r#"
            src/dropped.rs#run calls src/dropped.rs#note
            src/late.rs#run calls src/kept.rs#note
        "#]],
    );
}

#[test]
fn exported_macros_are_at_the_root() {
    check_edges(
        &package(
            r#"
//- src/lib.rs
mod notes;
mod wrapped;
pub mod paper;
//- src/notes.rs
#[macro_export]
macro_rules! note { ($text:expr) => { $crate::paper::write($text) } }
//- src/wrapped.rs
macro_rules! public { ($item:item) => { #[macro_export] $item } }
public! { macro_rules! shout { () => { use $crate::{paper::{Sheet}}; } } }
//- src/paper.rs
pub fn write() {}
pub struct Sheet;
//- tests/by_path.rs
fn run() { shop::shout!() }
//- tests/by_macro_use.rs
#[macro_use]
extern crate shop;
fn run() { note!("") }
//- tests/unseen.rs
fn run() { note!("") }
"#,
        ),
        expect![[r#"
            src/lib.rs -> src/notes.rs
            src/lib.rs -> src/paper.rs
            src/lib.rs -> src/wrapped.rs
            src/notes.rs -> src/paper.rs
            src/wrapped.rs -> src/paper.rs
            tests/by_macro_use.rs -> src/notes.rs
            tests/by_path.rs -> src/wrapped.rs
        "#]],
    );
}

#[test]
fn items_inside_macro_calls_are_items() {
    let fixture = &package(
        r#"
//- src/lib.rs
with_network! { pub mod net; pub struct Socket; }
cfg_if::cfg_if! {
    if #[cfg(unix)] { mod unix; pub use unix::beep; } else { mod other; pub use other::beep; }
}
bitflags! {
    /// What a clerk may do.
    pub struct Rights: u8 { const SELL = 1; }
}
lazy_static! { static ref OPEN: bool = true; }
thread_local!(static DEPTH: u8 = const { 0 });
brackets! { "(" pub struct Round "[" pub struct Square }
impl Socket { with_network! { fn close(&self) {} } }
//- src/net.rs
fn ring() { crate::beep() }
//- src/unix.rs
pub fn beep() {}
//- src/other.rs
pub fn beep() {}
"#,
    );
    check_definitions(
        fixture,
        expect![[r#"
        Socket struct Public 1-1 `pub struct Socket`
        Rights struct Public 6-7 `pub struct Rights: u8` What a clerk may do.
        OPEN variable Private 9-9 `static ref OPEN: bool`
        DEPTH variable Private 10-10 `static DEPTH: u8`
        Round struct Public 11-11 `pub struct Round "["`
        Square struct Public 11-11 `pub struct Square`
        Socket~impl impl Public 12-12 `impl Socket`
        Socket.close method Private 12-12 `fn close(&self)`
        ring function Private 1-1 `fn ring()`
        beep function Public 1-1 `pub fn beep()`
        beep function Public 1-1 `pub fn beep()`
    "#]],
    );
    check_edges(
        fixture,
        expect![[r#"
        src/lib.rs -> src/net.rs
        src/lib.rs -> src/other.rs
        src/lib.rs -> src/unix.rs
        src/net.rs -> src/other.rs
        src/net.rs -> src/unix.rs
    "#]],
    );
}

#[test]
fn a_macro_of_the_same_file_declares_what_its_body_says() {
    let fixture = &package(
        "
//- src/lib.rs
macro_rules! modules { ($($name:ident),*) => { $(pub mod $name;)* } }
modules!(ids, user);
//- src/ids.rs
macro_rules! id { ($(#[$doc:meta])* $name:ident) => { pub struct $name(u32); pub struct Shared; } }
id!(OrderId);
elsewhere!(CartId);
//- src/user.rs
use crate::ids::{CartId, Shared};
fn find(_: crate::ids::OrderId) {}
",
    );
    check_definitions(
        fixture,
        expect![[r#"
        id macro Private 1-1 `macro_rules! id`
        OrderId struct Public 2-2 `id!(OrderId)`
        modules macro Private 1-1 `macro_rules! modules`
        find function Private 2-2 `fn find(_: crate::ids::OrderId)`
    "#]],
    );
    check_edges(
        fixture,
        expect![[r#"
        src/lib.rs -> src/ids.rs
        src/lib.rs -> src/user.rs
        src/user.rs -> src/ids.rs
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
fn a_module_that_a_macro_of_another_file_declares_can_be_named() {
    check_edges(
        &package(
            "
//- src/lib.rs
#[macro_use]
mod layout;
layout!();
//- src/layout.rs
macro_rules! layout { () => { mod cart; mod till; } }
//- src/cart.rs
pub struct Cart;
//- src/till.rs
use crate::cart::Cart;
",
        ),
        expect![[r#"
            src/lib.rs -> src/layout.rs
            src/till.rs -> src/cart.rs
        "#]],
    );
}

#[test]
fn arguments_are_read_as_code() {
    check_uses(
        &package(
            r#"
//- src/lib.rs
const WIDTH: usize = 1;
const NAME: &str = "";
enum Size { Small(u8) }
struct Cart;
impl Cart { fn total(&self) {} }
fn small() {}
fn listed(cart: Cart) { assert_eq!(vec![cart.total(); 2], []) }
fn captured() { println!("{NAME} {:WIDTH$}") }
fn not_captured() { println!("{{NAME}} {WIDTH}", WIDTH = 2) }
fn tested(size: Size) { matches!(size, Size::Small(small) if small > 0) }
fn own_grammar(cart: Cart) { select! { _ = cart.total() => { small() } } }
fn quoted() { quote! { Cart::total(small()) } }
"#,
        ),
        expect![[r#"
            src/lib.rs#Cart~impl mentions src/lib.rs#Cart
            src/lib.rs#listed mentions src/lib.rs#Cart
            src/lib.rs#listed calls src/lib.rs#Cart.total
            src/lib.rs#captured mentions src/lib.rs#WIDTH
            src/lib.rs#captured mentions src/lib.rs#NAME
            src/lib.rs#tested mentions src/lib.rs#Size
            src/lib.rs#tested mentions src/lib.rs#Size.Small
            src/lib.rs#own_grammar mentions src/lib.rs#Cart
            src/lib.rs#own_grammar calls src/lib.rs#Cart.total
            src/lib.rs#own_grammar calls src/lib.rs#small
        "#]],
    );
}

#[test]
fn derives_and_attributes_lead_to_their_crate() {
    check_uses(
        &package(
            r#"
[dependencies]
shop-macros = { path = "macros" }
//- macros/Cargo.toml
package.name = "shop-macros"
lib.proc-macro = true
//- macros/src/lib.rs
#[proc_macro_derive(Priced, attributes(price))]
pub fn derive_priced() {}
#[proc_macro_attribute]
pub fn logged() {}
//- src/lib.rs
use shop_macros::Priced;
macro_rules! price { () => {} }
#[cfg_attr(unix, derive(Debug, Priced))]
#[price(3)]
struct Apple;
#[shop_macros::logged]
fn sell() {}
"#,
        ),
        expect![[r#"
            src/lib.rs imports macros/src/lib.rs#derive_priced
            src/lib.rs#Apple calls macros/src/lib.rs#derive_priced
            src/lib.rs#sell calls macros/src/lib.rs#logged
        "#]],
    );
}
