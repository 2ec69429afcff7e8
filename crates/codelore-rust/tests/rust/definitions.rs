//! What is recorded of each item.

use expect_test::expect;

use crate::{check_definitions, tree};

#[test]
fn every_item_has_its_signature_and_doc() {
    check_definitions(
        r#"
//- lib.rs
// Copyright the shop.
#![deny(warnings)]
//! Sells things. More.

/// A cart.
#[derive(Debug)]
pub struct Cart<T> where T: Copy {
    /** What is in it. */
    pub(crate) items: Vec<T>,
}
pub struct Cents(pub u32);
//// Not a doc.
enum Size { Small = 1, Sized(u8), Custom { width: u8 } }
#[doc = "Has a price."]
pub trait Priced: Sized {
    const TAX: u8 = 7;
    type Unit;
    fn price(&self) -> u32;
}
impl<T> Cart<T> {
    pub async fn r#type(
        &self, // Why not.
        deep: bool,
    ) -> u8 {
        fn nested() {}
    }
}
pub static mut OPEN: [bool; 2] = [true; 2];
pub(super) type Id = u32;
extern "C" { fn abs(it: i32) -> i32; }
#[macro_export]
macro_rules! note { () => {} }
#[cfg(test)]
mod tests {
    //! Checks.
    fn helper() {}
}
#[tokio::test]
async fn opens() {}
"#,
        expect![[r#"
            lib.rs: Sells things.
            Cart struct Public 5-10 `pub struct Cart<T> where T: Copy` A cart.
            Cart.items field Internal 8-9 `pub(crate) items: Vec<T>` What is in it.
            Cents struct Public 11-11 `pub struct Cents(pub u32)`
            Cents.0 field Public 11-11 `pub u32`
            Size enum Private 13-13 `enum Size`
            Size.Small variant Private 13-13 `Small`
            Size.Sized variant Private 13-13 `Sized(u8)`
            Size.Sized.0 field Private 13-13 `u8`
            Size.Custom variant Private 13-13 `Custom`
            Size.Custom.width field Private 13-13 `width: u8`
            Priced trait Public 14-19 `pub trait Priced: Sized` Has a price.
            Priced.TAX constant Public 16-16 `const TAX: u8`
            Priced.Unit alias Public 17-17 `type Unit`
            Priced.price method Public 18-18 `fn price(&self) -> u32`
            Cart~impl impl Public 20-27 `impl<T> Cart<T>`
            Cart.type method Public 21-26 `pub async fn r#type(&self, deep: bool) -> u8`
            Cart.type.nested function Private 25-25 `fn nested()`
            OPEN variable Public 28-28 `pub static mut OPEN: [bool; 2]`
            Id alias Internal 29-29 `pub(super) type Id = u32`
            abs function Private 30-30 `fn abs(it: i32) -> i32`
            note macro Public 31-32 `macro_rules! note`
            tests module Private test 33-37 `mod tests` Checks.
            tests.helper function Private test 36-36 `fn helper()`
            opens function Private test 38-39 `async fn opens()`
        "#]],
    );
}

#[test]
fn namesakes_differ_by_trait_or_condition() {
    check_definitions(
        "
//- lib.rs
struct Price;
impl From<u8> for Price { fn from(_: u8) -> Self {} }
impl From<u16> for &shop::Price { fn from(_: u16) -> Self {} }
impl Sum for [u8; 2] {}
#[cfg(unix)]
fn beep() {}
#[cfg(not(unix))]
fn beep() {}
",
        expect![[r#"
            Price struct Private 1-1 `struct Price`
            Price~impl.From<u8> impl Public 2-2 `impl From<u8> for Price`
            Price.from~From<u8> method Public 2-2 `fn from(_: u8) -> Self`
            Price~impl.From<u16> impl Public 3-3 `impl From<u16> for &shop::Price`
            Price.from~From<u16> method Public 3-3 `fn from(_: u16) -> Self`
            [u8;2]~impl.Sum impl Public 4-4 `impl Sum for [u8; 2]`
            beep~unix function Private 5-6 `fn beep()`
            beep~not(unix) function Private 7-8 `fn beep()`
        "#]],
    );
}

#[test]
fn a_body_is_the_braces_or_the_initializer() {
    let source = "fn open() -> u8 { 1 }\nconst TAX: u8 = 3 + 4;\nstruct Cents(u32);";
    let tree = tree(&format!("//- lib.rs\n{source}"));
    let definitions = tree.facts(codelore_facts::FileId(0)).definitions.iter();
    let bodies: Vec<_> = definitions.map(|it| it.body.map(|body| body.of(source))).collect();
    assert_eq!(bodies, [Some("{ 1 }"), Some("3 + 4"), None, None]);
}
