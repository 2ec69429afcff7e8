//! Methods, fields and the types of their receivers.

use expect_test::expect;

use super::package;
use crate::{check_edges, check_uses};

#[test]
fn receivers_are_seen_through_wrappers() {
    check_uses(
        &package(
            "
//- src/lib.rs
use std::{pin::Pin, sync::{Arc, Mutex}};
mod cart;
use cart::*;
fn pointers(it: &Pin<Box<Arc<Cart>>>) { it.total() }
fn tried() { load()?.total() }
async fn awaited() { fetch().await.unwrap().total() }
fn locked(it: Mutex<Option<Cart>>) { it.lock().unwrap().take().unwrap().total() }
fn looped(all: Vec<Cart>) { for it in all.iter() { it.total() } }
fn mapped(all: &[Cart]) { all.iter().map(|it| it.total()); }
fn split() { let (_, it) = pair(); it.clone().total() }
fn not_the_wrapped(it: Option<Cart>) { it.total() }
fn unknown(it: impl Fn()) { it().total() }
//- src/cart.rs
pub struct Cart;
impl Cart { pub fn total(&self) {} }
type Result<T> = std::result::Result<T, ()>;
pub fn load() -> Result<Cart> {}
pub async fn fetch() -> Option<Cart> {}
pub fn pair() -> (u8, Cart) {}
",
        ),
        expect![[r#"
            src/cart.rs#Cart~impl mentions src/cart.rs#Cart
            src/cart.rs#load mentions src/cart.rs#Cart
            src/cart.rs#load mentions src/cart.rs#Result
            src/cart.rs#fetch mentions src/cart.rs#Cart
            src/cart.rs#pair mentions src/cart.rs#Cart
            src/lib.rs#pointers mentions src/cart.rs#Cart
            src/lib.rs#pointers calls src/cart.rs#Cart.total
            src/lib.rs#tried calls src/cart.rs#Cart.total
            src/lib.rs#tried calls src/cart.rs#load
            src/lib.rs#awaited calls src/cart.rs#Cart.total
            src/lib.rs#awaited calls src/cart.rs#fetch
            src/lib.rs#locked mentions src/cart.rs#Cart
            src/lib.rs#locked calls src/cart.rs#Cart.total
            src/lib.rs#looped mentions src/cart.rs#Cart
            src/lib.rs#looped calls src/cart.rs#Cart.total
            src/lib.rs#mapped mentions src/cart.rs#Cart
            src/lib.rs#mapped calls src/cart.rs#Cart.total
            src/lib.rs#split calls src/cart.rs#Cart.total
            src/lib.rs#split calls src/cart.rs#pair
            src/lib.rs#not_the_wrapped mentions src/cart.rs#Cart
            src/lib.rs#unknown possibly calls total
        "#]],
    );
}

#[test]
fn a_type_of_the_repository_is_no_wrapper_for_its_name() {
    check_uses(
        &package(
            "
//- src/lib.rs
struct Box<T>(T);
impl<T> Box<T> { fn open(&self) {} }
struct Door;
impl Door { fn open(&self) {} }
fn run(it: Box<Door>) { it.open() }
",
        ),
        expect![[r#"
            src/lib.rs#Box~impl mentions src/lib.rs#Box
            src/lib.rs#Door~impl mentions src/lib.rs#Door
            src/lib.rs#run mentions src/lib.rs#Box
            src/lib.rs#run calls src/lib.rs#Box.open
            src/lib.rs#run mentions src/lib.rs#Door
        "#]],
    );
}

#[test]
fn bounds_give_the_methods_of_their_traits() {
    check_uses(
        &package(
            "
//- src/lib.rs
trait Priced { fn price(&self); }
trait Stocked: Priced { type Part: Priced; fn part(&self) -> Self::Part; }
trait Taxed { fn tax(&self) {} }
impl<T: Priced> Taxed for T {}
fn opaque(it: impl Priced + Send) { it.tax() }
fn dynamic(it: Box<dyn Stocked>) { it.price() }
fn bounded<T>(it: T) where T: Clone + Stocked { it.part().price() }
struct Shelf<T> { item: T }
impl<U: Priced> Shelf<U> { fn worth(&self) { self.item.price() } }
",
        ),
        expect![[r#"
            src/lib.rs#Stocked extends src/lib.rs#Priced
            src/lib.rs#Stocked.Part mentions src/lib.rs#Priced
            src/lib.rs#Stocked.part mentions src/lib.rs#Stocked.Part
            src/lib.rs#T~impl.Taxed mentions src/lib.rs#Priced
            src/lib.rs#T~impl.Taxed implements src/lib.rs#Taxed
            src/lib.rs#opaque mentions src/lib.rs#Priced
            src/lib.rs#opaque calls src/lib.rs#Taxed.tax
            src/lib.rs#dynamic calls src/lib.rs#Priced.price
            src/lib.rs#dynamic mentions src/lib.rs#Stocked
            src/lib.rs#bounded calls src/lib.rs#Priced.price
            src/lib.rs#bounded mentions src/lib.rs#Stocked
            src/lib.rs#bounded calls src/lib.rs#Stocked.part
            src/lib.rs#Shelf~impl mentions src/lib.rs#Priced
            src/lib.rs#Shelf~impl mentions src/lib.rs#Shelf
            src/lib.rs#Shelf.worth calls src/lib.rs#Priced.price
            src/lib.rs#Shelf.worth mentions src/lib.rs#Shelf.item
        "#]],
    );
}

#[test]
fn an_inherent_method_wins_over_a_trait_and_a_default_comes_last() {
    check_uses(
        &package(
            "
//- src/lib.rs
trait Priced { fn price(&self); fn tax(&self); fn label(&self) {} }
struct Apple;
impl Apple { fn price(&self) {} }
impl Priced for Apple { fn price(&self) {} fn tax(&self) {} }
fn run(it: Apple) { it.price(); it.tax(); it.label(); }
fn through_the_trait(it: Apple) { <Apple as Priced>::price(&it) }
",
        ),
        expect![[r#"
            src/lib.rs#Apple implements src/lib.rs#Priced
            src/lib.rs#Apple~impl mentions src/lib.rs#Apple
            src/lib.rs#Apple~impl.Priced implements src/lib.rs#Priced
            src/lib.rs#Apple~impl.Priced mentions src/lib.rs#Apple
            src/lib.rs#Apple.price~Priced implements src/lib.rs#Priced.price
            src/lib.rs#Apple.tax implements src/lib.rs#Priced.tax
            src/lib.rs#run calls src/lib.rs#Priced.label
            src/lib.rs#run mentions src/lib.rs#Apple
            src/lib.rs#run calls src/lib.rs#Apple.price
            src/lib.rs#run calls src/lib.rs#Apple.tax
            src/lib.rs#through_the_trait mentions src/lib.rs#Priced
            src/lib.rs#through_the_trait calls src/lib.rs#Priced.price
            src/lib.rs#through_the_trait mentions src/lib.rs#Apple
        "#]],
    );
}

#[test]
fn several_implementations_of_a_generic_trait_invent_no_edge() {
    check_edges(
        &package(
            "
//- src/lib.rs
mod cents; mod euros; mod user;
pub struct Price;
//- src/cents.rs
impl From<u32> for crate::Price { fn from(_: u32) -> Self {} }
//- src/euros.rs
impl From<f32> for crate::Price { fn from(_: f32) -> Self {} }
//- src/user.rs
fn run() { crate::Price::from(1); }
",
        ),
        expect![[r#"
            src/cents.rs -> src/lib.rs
            src/euros.rs -> src/lib.rs
            src/lib.rs -> src/cents.rs
            src/lib.rs -> src/euros.rs
            src/lib.rs -> src/user.rs
            src/user.rs -> src/lib.rs
        "#]],
    );
}

#[test]
fn fields_variants_and_deref_lead_on() {
    check_uses(
        &package(
            "
//- src/lib.rs
struct Cart { total: u8 }
impl Cart { fn total(&self) {} fn as_mut(&mut self) {} }
struct Shared(Cart);
impl std::ops::Deref for Shared { type Target = Cart; }
enum Order { Open(Cart), Paid { cart: Cart } }
fn field(it: Shared) { it.0.total; }
fn dereferenced(it: Shared) { it.total() }
fn tuple_variant(it: Order) { if let Order::Open(cart) = it { cart.total() } }
fn record_variant(it: Order) { let Order::Paid { cart } = it else { return }; cart.total() }
impl Cart { fn pinned(self: Pin<&mut Self>) { self.as_mut().total() } }
",
        ),
        expect![[r#"
            src/lib.rs#Cart~impl.3f29 mentions src/lib.rs#Cart
            src/lib.rs#Shared.0 mentions src/lib.rs#Cart
            src/lib.rs#Shared~impl.std::ops::Deref mentions src/lib.rs#Shared
            src/lib.rs#Shared.Target mentions src/lib.rs#Cart
            src/lib.rs#Order.Open.0 mentions src/lib.rs#Cart
            src/lib.rs#Order.Paid.cart mentions src/lib.rs#Cart
            src/lib.rs#field mentions src/lib.rs#Cart.total~field
            src/lib.rs#field mentions src/lib.rs#Shared
            src/lib.rs#field mentions src/lib.rs#Shared.0
            src/lib.rs#dereferenced calls src/lib.rs#Cart.total~method
            src/lib.rs#dereferenced mentions src/lib.rs#Shared
            src/lib.rs#tuple_variant calls src/lib.rs#Cart.total~method
            src/lib.rs#tuple_variant mentions src/lib.rs#Order
            src/lib.rs#tuple_variant mentions src/lib.rs#Order.Open
            src/lib.rs#record_variant calls src/lib.rs#Cart.total~method
            src/lib.rs#record_variant mentions src/lib.rs#Order
            src/lib.rs#record_variant mentions src/lib.rs#Order.Paid
            src/lib.rs#record_variant mentions src/lib.rs#Order.Paid.cart
            src/lib.rs#Cart~impl.be75 mentions src/lib.rs#Cart
            src/lib.rs#Cart.pinned calls src/lib.rs#Cart.total~method
        "#]],
    );
}
