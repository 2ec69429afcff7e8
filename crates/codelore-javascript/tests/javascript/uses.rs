use expect_test::expect;

use crate::{check_uses, tree};

#[test]
fn names_are_followed_through_barrels() {
    check_uses(
        r#"
//- main.ts
import pay, { sum, money, Price } from "./index";
function run() { pay(); sum(); money.round(); }
function parse() { return Price; }
let price: Price;
//- index.ts
export * from "./loop";
export * as money from "./money";
export { default } from "./money";
//- loop.ts
export * from "./index";
export { add as sum, Price } from "./money";
//- money.ts
export function add() {}
export function round() {}
export const Price = 1;
export type Price = number;
export default function pay() {}
"#,
        expect![[r#"
            index.ts imports money.ts#pay
            loop.ts imports money.ts#add
            loop.ts imports money.ts#Price~constant
            loop.ts imports money.ts#Price~alias
            main.ts imports money.ts#add
            main.ts imports money.ts#Price~constant
            main.ts imports money.ts#Price~alias
            main.ts imports money.ts#pay
            main.ts#run calls money.ts#add
            main.ts#run calls money.ts#round
            main.ts#run calls money.ts#pay
            main.ts#parse mentions money.ts#Price~constant
            main.ts#price mentions money.ts#Price~alias
        "#]],
    );
}

#[test]
fn commonjs_exports_of_every_shape() {
    check_uses(
        r#"
//- main.js
const Cart = require("./cart");
const { add, spread } = require("./math");
const round = require("./math").round;
const app = require("./app");
function run() { new Cart().clear(); new Cart.Item(); add(); round(); spread(); app.listen(); }
//- app.js
var app = exports = module.exports = {};
app.listen = function () { this.start(); };
app.start = function () {};
//- cart.js
module.exports = class Cart { clear() {} };
module.exports.Item = class {};
//- math.js
function add() {}
module.exports = { add, round() {}, ...require("./more") };
//- more.js
exports.spread = () => {};
"#,
        expect![[r#"
            app.js mentions app.js#app
            app.js#app.listen calls app.js#app.start
            main.js imports app.js#app
            main.js imports cart.js#Cart
            main.js imports math.js#add
            main.js mentions math.js#round
            main.js imports math.js#round
            main.js imports more.js#spread
            main.js#run mentions app.js#app
            main.js#run calls app.js#app.listen
            main.js#run calls cart.js#Cart
            main.js#run calls cart.js#Cart.clear
            main.js#run calls cart.js#Item
            main.js#run calls math.js#add
            main.js#run calls math.js#round
            main.js#run calls more.js#spread
            math.js mentions math.js#add
        "#]],
    );
}

#[test]
fn a_method_is_bound_only_where_its_receiver_is_plain() {
    check_uses(
        r#"
//- shop.ts
class Cart { total() {} }
class Till { total() {} }
declare function load(): Promise<Cart>;
function annotated(cart: Cart | null) { cart?.total(); }
function constructed() { const cart = new Cart(); cart.total(); }
function cast(it) { (it as Cart).total(); }
async function awaited() { (await load()).total(); }
function looped(carts: Cart[]) { for (const cart of carts) cart.total(); }
function mapped(carts: Set<Cart>) { carts.forEach((cart) => cart.total()); }
function fetched(carts: Map<string, Cart>) { carts.get("a").total(); }
function bounded<T extends Cart>(cart: T) { cart.total(); }
function untyped(cart) { cart.total(); }
function changed() { let it = new Cart(); it.total(); it = new Till(); }
export function foreign() { new Intl.Collator().total(); }
"#,
        expect![[r#"
            shop.ts#load mentions shop.ts#Cart
            shop.ts#annotated mentions shop.ts#Cart
            shop.ts#annotated calls shop.ts#Cart.total
            shop.ts#constructed calls shop.ts#Cart
            shop.ts#constructed calls shop.ts#Cart.total
            shop.ts#cast mentions shop.ts#Cart
            shop.ts#cast calls shop.ts#Cart.total
            shop.ts#awaited calls shop.ts#Cart.total
            shop.ts#awaited calls shop.ts#load
            shop.ts#looped mentions shop.ts#Cart
            shop.ts#looped calls shop.ts#Cart.total
            shop.ts#mapped mentions shop.ts#Cart
            shop.ts#mapped calls shop.ts#Cart.total
            shop.ts#fetched mentions shop.ts#Cart
            shop.ts#fetched calls shop.ts#Cart.total
            shop.ts#bounded mentions shop.ts#Cart
            shop.ts#bounded calls shop.ts#Cart.total
            shop.ts#changed calls shop.ts#Cart
            shop.ts#changed calls shop.ts#Cart.total
            shop.ts#changed calls shop.ts#Till
            shop.ts#untyped possibly calls total
        "#]],
    );
}

#[test]
fn inner_names_hide_outer_ones() {
    check_uses(
        r#"
//- a.ts
function tax() {}
class Item {}
function parameter(tax) { tax(); }
function hoisted() { tax(); if (1) { var tax; } }
function caught() { try {} catch ({ tax }) { tax(); } }
function generic<Item>(item: Item) {}
function outside() { { let tax; } tax(); }
function key() { return { tax: 1 }.tax; }
"#,
        expect![[r#"
            a.ts#outside calls a.ts#tax
        "#]],
    );
}

#[test]
fn classes_inherit_and_fields_have_types() {
    check_uses(
        r#"
//- a.ts
interface Printer { print(): void }
interface Printer { feed(): void }
class Device { start() {} stop() {} }
class Till extends Device implements Printer {
  #spare = new Device();
  constructor(private paper: Printer) {}
  print() { this.paper.feed(); this.#spare.stop(); }
  start() { super.start(); const later = () => this.print(); }
}
//- b.js
function Base() {}
Base.prototype = { open() {} };
function Shop() { this.base = new Base(); }
util.inherits(Shop, Base);
Shop.prototype.run = function () { var self = this; later(function () { self.open(); this.run(); }); };
"#,
        expect![[r#"
            a.ts#Till implements a.ts#Printer~9f21
            a.ts#Till extends a.ts#Device
            a.ts#Till.#spare calls a.ts#Device
            a.ts#Till.constructor mentions a.ts#Printer~9f21
            a.ts#Till.print implements a.ts#Printer.print
            a.ts#Till.print calls a.ts#Printer.feed
            a.ts#Till.print calls a.ts#Device.stop
            a.ts#Till.print mentions a.ts#Till.#spare
            a.ts#Till.print mentions a.ts#Till.paper
            a.ts#Till.start overrides a.ts#Device.start
            a.ts#Till.start calls a.ts#Device.start
            a.ts#Till.start.later calls a.ts#Till.print
            b.js mentions b.js#Base
            b.js mentions b.js#Shop
            b.js#Shop extends b.js#Base
            b.js#Shop calls b.js#Base
            b.js#Shop mentions b.js#Shop.base
            b.js#Shop.run calls b.js#Base.open
            b.js#Shop.run possibly calls run
        "#]],
    );
}

#[test]
fn objects_and_factories_have_members() {
    check_uses(
        r#"
//- a.js
function load() {}
const api = { load, save() { this.load(); } };
function makeTimer() { function stop() {} function hidden() {} return { stop, start() {} }; }
function run() { api.save(); const { stop } = makeTimer(); stop(); makeTimer().start(); makeTimer().hidden(); }
"#,
        expect![[r#"
            a.js#api.load mentions a.js#load
            a.js#api.save calls a.js#load
            a.js#makeTimer mentions a.js#makeTimer.stop
            a.js#run mentions a.js#api
            a.js#run calls a.js#api.save
            a.js#run calls a.js#makeTimer
            a.js#run calls a.js#makeTimer.stop
            a.js#run calls a.js#makeTimer.start
        "#]],
    );
}

#[test]
fn jsdoc_types_are_receiver_types() {
    check_uses(
        r#"
//- cart.js
/** @typedef {{ a: 1 }} Options */
module.exports = class Cart { a() {} b() {} c() {} d() {} e() {} };
//- main.js
/** @typedef {import("./cart")} Cart */
/** @import { Options } from "./cart" */

/**
 * @param {Options} options Not a {@link Cart}.
 * @param {Array<Cart>=} carts
 * @returns {?Cart}
 */
function first(options, carts) { carts[0].a(); }
function second(it) { first().b(); /** @type {Cart} */ (it).c(); }
class Till {
  constructor() { /** @type {Cart | undefined} */ this.cart = undefined; }
  third() { this.cart.d(); }
}
/** @template Cart @param {Cart} it */
function generic(it) { it.e(); }
"#,
        expect![[r#"
            main.js imports cart.js#Options
            main.js imports cart.js#Cart
            main.js#first mentions cart.js#Options
            main.js#first mentions cart.js#Cart
            main.js#first calls cart.js#Cart.a
            main.js#second mentions cart.js#Cart
            main.js#second calls cart.js#Cart.b
            main.js#second calls cart.js#Cart.c
            main.js#second calls main.js#first
            main.js#Till.constructor mentions cart.js#Cart
            main.js#Till.constructor mentions main.js#Till.cart
            main.js#Till.third calls cart.js#Cart.d
            main.js#Till.third mentions main.js#Till.cart
            main.js#generic possibly calls e
        "#]],
    );
}

#[test]
fn tags_call_components() {
    check_uses(
        r#"
//- App.tsx
import * as ui from "./ui";
const Page = lazy(() => import("./ui"));
const main = 1;
const App = () => <main><ui.Button /><Page /></main>;
//- ui.tsx
export const Button = () => null;
export default function Home() {}
//- Shop.vue
<script setup>
import PriceTag from "./PriceTag.svelte";
const items = [], item = 1;
function buy() {}
</script>
<template><price-tag v-for="item in items" :item="item" @click="buy()" /></template>
//- PriceTag.svelte
<script>
import { Button } from "./ui";
let rows = [], row;
</script>
{#each rows as row}<Button on:click={() => row} />{/each}
"#,
        expect![[r#"
            App.tsx#Page calls ui.tsx#Home
            App.tsx#Page imports ui.tsx#Home
            App.tsx#App calls App.tsx#Page
            App.tsx#App calls ui.tsx#Button
            PriceTag.svelte#PriceTag mentions PriceTag.svelte#PriceTag.rows
            PriceTag.svelte#PriceTag calls ui.tsx#Button
            PriceTag.svelte#PriceTag imports ui.tsx#Button
            Shop.vue#Shop calls PriceTag.svelte#PriceTag
            Shop.vue#Shop imports PriceTag.svelte#PriceTag
            Shop.vue#Shop mentions Shop.vue#Shop.items
            Shop.vue#Shop calls Shop.vue#Shop.buy
        "#]],
    );
}

#[test]
fn declaration_files_add_types_and_globals() {
    check_uses(
        r#"
//- chart.d.ts
export interface Options {}
export function draw(): void;
//- chart.js
export function draw() {}
//- env.d.ts
declare const BUILD: string;
//- main.ts
import { draw, Options } from "./chart";
function run(options: Options) { draw(BUILD); }
//- other/package.json
{}
//- other/main.ts
BUILD;
"#,
        expect![[r#"
            main.ts imports chart.d.ts#Options
            main.ts imports chart.js#draw
            main.ts#run mentions chart.d.ts#Options
            main.ts#run calls chart.js#draw
            main.ts#run mentions env.d.ts#BUILD
        "#]],
    );
}

#[test]
fn a_long_chain_of_modules_fits_a_small_stack() {
    let mut fixture = "//- main.js\nimport { starred, named } from './m0';\n".to_owned();
    for index in 0..1000 {
        let next = index + 1;
        fixture += &format!(
            "//- m{index}.js\nexport * from './m{next}'; export {{ named }} from './m{next}';\n"
        );
    }
    fixture += "//- m1000.js\nexport function starred() {}\n";
    let thread = std::thread::Builder::new().stack_size(2 << 20);
    let links = thread.spawn(move || tree(&fixture).links).unwrap().join().unwrap();
    assert_eq!(links.edges.len(), 1001);
    assert_eq!(links.uses.iter().map(|file| file.uses.len()).sum::<usize>(), 1);
}
