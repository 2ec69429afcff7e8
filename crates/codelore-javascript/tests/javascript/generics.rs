use expect_test::expect;

use crate::{check_calls, tree};
use codelore_javascript::FRONTEND;

const PETS: &str = "
//- pets.ts
export class Dog { purr() {} }
export class Cat { purr() {} }
export class Box<T> {
  constructor(public item: T) {}
  get(): T { return this.item; }
  same(): this { return this; }
  pipe<A>(first: Step<T, A>): Box<A>;
  pipe<A, B>(first: Step<T, A>, second: Step<A, B>): Box<B>;
  pipe(...steps: any[]): any {}
}
export class Crate<T> extends Box<T[]> { first() { return this.get()[0]; } }
export interface Step<T, R> { (source: Box<T>): Box<R> }
export declare function map<T, R>(convert: (value: T) => R): Step<T, R>;
export declare function isCat(value: unknown): value is Cat;
export const of = <T>(value: T) => new Box(value);
";

/// Each line of `bodies` is a function of its own, which must call `Cat.purr` and no other `purr`.
fn check_purrs(path: &str, bodies: &str) {
    for body in bodies.trim().lines() {
        let imports = "import { Box, Cat, Crate, Dog, isCat, map, of } from './pets';";
        let tree = tree(&format!("//- {path}\n{imports}\n{body}{PETS}"));
        let (uses, pets) = (&tree.links.uses[0], tree.facts(codelore_facts::FileId(1)));
        let used = uses.uses.iter().filter(|used| used.to.file.index() == 1);
        let names = used.map(|used| pets.qualified_name(used.to.definition));
        assert_eq!(
            Vec::from_iter(names.filter(|name| name.ends_with("purr"))),
            ["Cat.purr"],
            "{body}"
        );
        assert_eq!(uses.possible_calls, [], "{body}");
    }
}

#[test]
fn type_arguments_reach_members_and_closures() {
    check_purrs(
        "main.ts",
        "
(box: Box<Cat>) => box.get().purr();
(crate: Crate<Cat>) => crate.same().first().purr();
new Box(new Cat()).item.purr();
of(1).pipe(map(() => new Cat())).get().purr();
of(new Dog()).pipe(map(() => new Cat()), map((cat) => cat.purr()));
(pets: Map<Dog, Cat>) => { for (const [dog, cat] of pets) cat.purr(); };
(pets: Record<string, Cat>) => pets.tom.purr();
(pets: Record<string, Cat>) => Object.values(pets).map((cat) => ({ cat }))[0].cat.purr();
async (load: () => Promise<Cat[]>) => (await load()).at(0)?.purr();
const table: { visit(cat: Cat): void } = { visit: (cat) => cat.purr() };
function make<T>(kind: new () => T): T {} make(Cat).purr();
import { FC } from 'react'; const Card: FC<{ cat: Cat }> = ({ cat }) => cat.purr();
",
    );
}

#[test]
fn a_test_narrows_a_variable() {
    check_purrs(
        "main.ts",
        "
(pet: Cat | Dog) => pet instanceof Cat && pet.purr();
(pet: Cat | Dog) => { if (pet instanceof Dog) return; pet.purr(); };
(pet) => { if (!isCat(pet)) throw 1; pet.purr(); };
function isFed(cat): boolean {} (cat: Cat) => isFed(cat) && cat.purr();
function friends(cat): Record<string, Dog> {} (cat: Cat) => friends(cat) && cat.purr();
function likes(cat, pet): pet is Dog {} (cat: Cat) => likes(cat, 1) && cat.purr();
() => { let pet = new Dog(); pet = new Cat(); pet.purr(); };
",
    );
}

#[test]
fn jsdoc_has_generics_functions_and_records() {
    check_purrs(
        "main.js",
        "
/** @template T @param {T[]} all @returns {T} */ function last(all) {} last([new Cat()]).purr();
/** @extends {Box<Cat>} */ class Bed extends Box { rest() { this.get().purr(); } }
/** @callback Visit @param {Cat} cat */ /** @type {Visit} */ const visit = (cat) => cat.purr();
/** @param {(dog: Dog, cat?: Cat) => void} visit */ function each(visit) {} each((a, b) => b.purr());
/** @param {object} options @param {Cat} options.cat */ function feed({ cat }) { cat.purr(); }
/** @param {{ [name: string]: [Dog, Cat] }} pairs */ function pick(pairs) { pairs.a[1].purr(); }
Box.Lid = class { constructor() { this.cat = new Cat(); } lift() { this.cat.purr(); } };
",
    );
}

#[test]
fn calls_and_decorators_keep_their_arguments_and_outside_paths() {
    check_calls(
        r#"
//- main.ts
import { web, Get } from "./framework";
const router = web.Router({ strict: true });
class Shop { @Get("/carts", 2) list() {} }
router.get("/carts", Shop, (request) => fetch(`/prices`));
//- framework.ts
export { default as web } from "express";
export * from "@nestjs/common";
"#,
        expect![[r#"
            main.ts#Shop.list @@nestjs/common.Get(`/carts`, `2`)
            main.ts:2 express.Router(a record)
            main.ts:3 @nestjs/common.Get(`/carts`, `2`)
            main.ts:4 fetch(`/prices`)
            main.ts:4 express.Router().get(`/carts`, #Shop, a function)
        "#]],
    );
}

#[test]
fn only_a_signature_changes_the_interface() {
    let digest = |source| FRONTEND.facts_of("a.ts", source).interface_digest();
    let first = digest("export function load(id: Id): Cat { return find(id); }");
    assert_eq!(first, digest("export function load(id: Id): Cat { const log = () => 1; }"));
    assert_ne!(first, digest("export function load(id: Id): Dog { return find(id); }"));
}

#[test]
fn no_value_that_a_receiver_may_have_is_dropped() {
    let cases = [
        (
            "a.ts",
            "Dog",
            "async (a: Promise<Cat>, b: Promise<Dog>) => (await Promise.all([a, b]))[1].purr()",
        ),
        (
            "a.ts",
            "Cat Dog",
            "(a: Promise<Cat>) => a.catch(() => new Dog()).then((pet) => pet.purr())",
        ),
        ("a.ts", "?", "(cats: Cat[]) => cats.reduce((dog, cat) => { dog.purr() }, new Dog())"),
        ("a.ts", "?", "(pet: { purr(): void }) => pet.purr()"),
        ("a.ts", "Cat ?", "(more) => ({ pet: new Cat(), ...more }).pet.purr()"),
        ("a.js", "?", "(pet) => { const home = { pet: false }; home.pet = pet; home.pet.purr() }"),
        ("a.js", "?", "(pet) => { const all = ['x']; all.push(pet); all[1].purr() }"),
    ];
    for (path, owners, code) in cases {
        let tree = tree(&format!("//- {path}\nimport {{ Cat, Dog }} from './pets';\n{code}{PETS}"));
        assert_eq!(tree.owners_called(codelore_facts::FileId(0), "purr"), owners, "{code}");
    }
}
