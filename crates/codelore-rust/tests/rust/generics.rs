//! Types that pass through generics, closures and patterns, and what calls keep.

use codelore_facts::{FileId, Relation};
use expect_test::expect;

use crate::{check_calls, check_uses, package, tree};

const PETS: &str = "
use std::{collections::HashMap, ops::Deref, rc::Rc, sync::Arc};
use parking_lot;
struct Cat; impl Cat { fn purr(&self) {} }
struct Dog; impl Dog { fn purr(&self) {} }
struct Cage<T>(T);
impl<T> Cage<T> { fn new(pet: T) -> Self {} fn get(&self) -> &T {} fn map<U, F: Fn(T) -> U>(self, f: F) -> Cage<U> {} }
trait Source<T> { fn first(&self) -> T {} }
trait Breeder { type Pet; fn breed(&self) -> Self::Pet {} fn visit(&self, f: impl Fn(Cat)) {} }
trait Farm { type Worker: Breeder + Source<Cat>; fn worker(&self) -> Self::Worker; }
struct Shelter; impl Source<Cat> for Shelter {} impl Breeder for Shelter { type Pet = Cat; }
impl Iterator for Shelter { type Item = Cat; }
struct Leash<T>(T); impl<T> Deref for Leash<T> { type Target = T; }
enum Either<A, B> { Left(A), Right(B) }
trait Swap { fn swapped(&self) -> Cat; } impl Swap for Vec<Dog> {}
type Found<T> = Result<T, Dog>;
fn same<T>(pet: T) -> T {}
";

#[test]
fn the_cat_purrs_and_never_the_dog() {
    let cases = [
        "(it: Cage<Cat>) { it.get().purr() }",
        "() { Cage::new(Cat).get().purr() }",
        "() { Cage(Cat).0.purr() }",
        "() { same(Cat).purr() }",
        "(it: Cage<Dog>) { it.map(|_| Cat).get().purr() }",
        "(it: Cage<Cat>) { it.map(|pet| pet.purr()); }",
        "(it: Shelter) { it.first().purr() }",
        "(it: Shelter) { it.breed().purr() }",
        "(it: Shelter) { for (_, pet) in it.enumerate() { pet.purr() } }",
        "(it: impl Farm) { it.worker().visit(|pet| pet.purr()) }",
        "(it: impl Farm) { it.worker().first().purr() }",
        "(it: Leash<Rc<Cat>>) { it.purr() }",
        "(it: Either<Dog, Cat>) { if let Either::Right(pet) = it { pet.purr() } }",
        "(it: Cage<Cat>) { let Cage(pet) = it; pet.purr() }",
        "(it: Found<Cat>) { match it { Ok(pet) => pet.purr(), Err(_) => {} } }",
        "(it: HashMap<Dog, Cat>) { for (_, pet) in &it { pet.purr() } }",
        "(it: Vec<Dog>) { let all: Vec<_> = it.iter().map(|_| Cat).collect(); all[0].purr() }",
        "(it: Vec<Option<Cat>>) { it.into_iter().flatten().for_each(|pet| pet.purr()) }",
        "(it: Arc<Cat>) { Arc::clone(&it).purr() }",
        "(it: Box<dyn Fn() -> Cat>) { it().purr() }",
        "(it: Arc<std::sync::Mutex<Vec<Cage<Cat>>>>) { it.lock()?.iter().all(|c| c.get().purr()) }",
        "(it: parking_lot::Mutex<Cat>) { it.lock().purr() }",
        "(it: Vec<Dog>) { it.swapped().purr() }",
        "() { let made = same::<Cat>; made(stray()).purr() }",
        "() { let make = || Cat; make().purr() }",
        "() { let pet = if true { None } else { Some(Cat) }; pet.unwrap().purr() }",
    ];
    let fails = |case: &&str| {
        let tree = tree(&format!("//- lib.rs{PETS}fn run{case}"));
        let calls = tree.links.uses[0].uses.iter().filter(|it| it.relation == Relation::Calls);
        let called = calls.map(|call| tree.facts(FileId(0)).local_id(call.to.definition));
        !called.filter(|id| id.ends_with("purr")).eq(["Cat.purr"])
    };
    assert_eq!(codelore_rust::FRONTEND.stub_facts().problems, []);
    assert_eq!(cases.into_iter().filter(fails).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn an_argument_or_a_wanted_type_chooses_the_implementation() {
    check_uses(
        "
//- lib.rs
struct Cat; struct Dog; struct Pet;
impl From<Cat> for Pet { fn from(_: _) {} }
impl From<Dog> for Pet { fn from(_: _) {} }
impl Default for Cat { fn default() {} }
fn adopt(_: &Cat) { Pet::from(Dog); }
fn guess() { adopt(&Default::default()); Pet::from(stray()); }
",
        expect![[r#"
            lib.rs#Pet~impl.From<Cat> mentions lib.rs#Cat
            lib.rs#Pet~impl.From<Cat> mentions lib.rs#Pet
            lib.rs#Pet~impl.From<Dog> mentions lib.rs#Dog
            lib.rs#Pet~impl.From<Dog> mentions lib.rs#Pet
            lib.rs#Cat~impl.Default mentions lib.rs#Cat
            lib.rs#adopt mentions lib.rs#Cat
            lib.rs#adopt mentions lib.rs#Dog
            lib.rs#adopt mentions lib.rs#Pet
            lib.rs#adopt calls lib.rs#Pet.from~From<Dog>
            lib.rs#guess mentions lib.rs#Pet
            lib.rs#guess calls lib.rs#Cat.default
            lib.rs#guess calls lib.rs#adopt
            lib.rs#guess possibly calls from
        "#]],
    );
}

#[test]
fn a_method_that_is_not_found_stays_possible() {
    check_uses(
        "
//- lib.rs
struct Cat; impl Iterator for Cat {}
trait Pet { fn purr(&self); }
fn direct(it: Cat) { it.purr() }
fn boxed(it: Box<Cat>) { it.purr() }
fn pinned() { Box::pin(stray()).purr() }
",
        expect![[r#"
            lib.rs#Cat~impl.Iterator mentions lib.rs#Cat
            lib.rs#direct mentions lib.rs#Cat
            lib.rs#boxed mentions lib.rs#Cat
            lib.rs#direct possibly calls purr
            lib.rs#boxed possibly calls purr
            lib.rs#pinned possibly calls purr
        "#]],
    );
}

#[test]
fn calls_and_attributes_keep_their_arguments_and_outside_paths() {
    check_calls(
        &package(
            r#"[dependencies]
axum = "1"
rocket = "1"
//- src/lib.rs
mod web { pub use axum::{routing as verbs, Router as App}; }
use web::{verbs::get, App};
#[rocket::get("/cats", rank = 2)]
fn cats() { App::new().route("/cats", get(cats)).layer(|| 1); }
#[derive(rocket::FromForm)]
struct Page { size: u8 }
fn first() { Page { size: 10 }; env!("HOME"); }
"#,
        ),
        expect![[r#"
            src/lib.rs#cats @rocket.get(`/cats`, rank=`2`)
            src/lib.rs#Page @rocket.FromForm
            src/lib.rs:3 ?
            src/lib.rs:4 axum.Router.new()
            src/lib.rs:4 axum.routing.get(#cats)
            src/lib.rs:4 axum.Router.new().route(`/cats`, axum.routing.get())
            src/lib.rs:4 axum.Router.new().route().layer(a function)
            src/lib.rs:5 ?
            src/lib.rs:7 #Page(size=`10`)
            src/lib.rs:7 env(`HOME`)
        "#]],
    );
}

#[test]
fn only_an_edit_outside_of_bodies_changes_the_interface() {
    let digest = |result: &str, body: &str| {
        let source = format!("//- lib.rs\nfn get() -> {result} {{ {body} }}\nstruct Cat;");
        tree(&source).facts(FileId(0)).interface_digest()
    };
    assert_eq!(digest("Cat", "Cat"), digest("Cat", "let cat = find(1); dbg!(cat.twin())"));
    assert_ne!(digest("Cat", "Cat"), digest("Box<Cat>", "Cat"));
}
