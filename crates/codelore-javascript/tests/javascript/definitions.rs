use expect_test::expect;

use crate::check_definitions;
use codelore_javascript::FRONTEND;

#[test]
fn typescript_declarations() {
    check_definitions(
        r#"
//- cart.ts
// Copyright The Shop. MIT licence.

/** Carts and what is in them. */

import { Store } from "./store";

/** Holds items. Nothing more. */
@Component({ id: 1 })
export class Cart<T> extends Store<T> {
  static readonly limit: number = 9;
  #secret = 1;
  constructor(private owner: string, plain: number) { super(); }
  get size() { return 0; }
  set size(value) {}
  /** Adds one. */
  add(item: T): void;
  add(items: T[]): void;
  // eslint-disable-next-line
  @logged add(input: unknown) {}
  clear = async () => {};
  *[Symbol.iterator]() {}
}
export interface Priced { price: number; discount(rate: number): number }
type Line = { count: number };
export type Id = string | number;
export const enum Size { Small = 1, Large }
export namespace Tax.Rates { export const full = 20; const hidden = 0; }
// The most that fits.
export const LIMIT = 3, other = 4;
let { width, height } = screen;
export default function () {}
"#,
        expect![[r#"
            cart.ts: Carts and what is in them.
            Cart class Public 7-22 `export class Cart<T> extends Store<T>` Holds items.
            Cart.limit field Public 10-10 `static readonly limit: number`
            Cart.#secret field Private 11-11 `#secret`
            Cart.constructor constructor Public 12-12 `constructor(private owner: string, plain: number)`
            Cart.owner field Private 12-12 `private owner: string`
            Cart.size property Public 13-13 `get size()`
            Cart.size~set property Public 14-14 `set size(value)`
            Cart.add method Public 15-19 `add(input: unknown)` Adds one.
            Cart.clear method Public 20-20 `clear = async () =>`
            Cart.[Symbol.iterator] method Public 21-21 `*[Symbol.iterator]()`
            Priced interface Public 23-23 `export interface Priced`
            Priced.price field Public 23-23 `price: number`
            Priced.discount method Public 23-23 `discount(rate: number): number`
            Line type Private 24-24 `type Line`
            Line.count field Public 24-24 `count: number`
            Id alias Public 25-25 `export type Id`
            Size enum Public 26-26 `export const enum Size`
            Size.Small variant Public 26-26 `Small`
            Size.Large variant Public 26-26 `Large`
            Tax module Public 27-27 `export namespace Tax`
            Tax.Rates module Public 27-27 `export namespace Tax.Rates`
            Tax.Rates.full constant Public 27-27 `export const full`
            Tax.Rates.hidden constant Private 27-27 `const hidden`
            LIMIT constant Public 28-29 `export const LIMIT` The most that fits.
            other constant Public 29-29 `other`
            width variable Private 30-30 `width`
            height variable Private 30-30 `height`
            default function Public 31-31 `export default function ()`
        "#]],
    );
}

#[test]
fn functions_bound_to_names() {
    check_definitions(
        r#"
//- page.tsx
export const total = (items: Item[]): number => {
  const sum = 0;
  const add = (item: Item) => sum;
  function round() {}
};
export const Card = memo(forwardRef(({ title }: Props, ref) => <b />));
const Box = styled.div`color: red`;
const names = items.map((item) => item.name);
const api = { base: "/", load() {}, save: () => {}, total, admin: { ban() {} } };
describe("cart", () => { function makeCart() {} });
export { Box };
"#,
        expect![[r#"
            total function Public 1-5 `export const total = (items: Item[]): number =>`
            total.add function Private 3-3 `const add = (item: Item) =>`
            total.round function Private 4-4 `function round()`
            Card function Public 6-6 `export const Card = memo(forwardRef(({ title }: Props, ref) =>`
            Box function Public 7-7 `const Box`
            names constant Private 8-8 `const names`
            api constant Private 9-9 `const api`
            api.load method Public 9-9 `load()`
            api.save method Public 9-9 `save: () =>`
            api.total field Public 9-9 `total`
            api.admin field Public 9-9 `admin`
            api.admin.ban method Public 9-9 `ban()`
            makeCart function Private test 10-10 `function makeCart()`
        "#]],
    );
}

#[test]
fn commonjs_prototypes_and_jsdoc() {
    check_definitions(
        r#"
//- till.js
const { round } = require("./money");
/** @typedef {import("./cart")} Cart */
/**
 * How to print.
 * @typedef {object} Options
 * @property {number} [width] In columns.
 */

/** Rings things up. */
function Till() { this.total = 0; }
Till.prototype.add = function (price) { this.last = price; };
Till.open = () => new Till();
class Drawer { constructor() { this.coins = []; this.shut = this.shut.bind(this); } shut() {} }
exports.VERSION = 2;
module.exports = { Till, print(options) {} };
"#,
        expect![[r#"
            Options type Public 3-7 `@typedef {object} Options` How to print.
            Options.width field Public 6-6 `@property {number} [width]`
            Till class Public 9-10 `function Till()` Rings things up.
            Till.total field Public 10-10 `this.total`
            Till.add method Public 11-11 `Till.prototype.add = function (price)`
            Till.open method Public 12-12 `Till.open = () =>`
            Drawer class Private 13-13 `class Drawer`
            Drawer.constructor constructor Public 13-13 `constructor()`
            Drawer.coins field Public 13-13 `this.coins`
            Drawer.shut method Public 13-13 `shut()`
            VERSION constant Public 14-14 `exports.VERSION`
            print function Public 15-15 `print(options)`
        "#]],
    );
}

#[test]
fn a_component_holds_its_script() {
    check_definitions(
        r#"
//- Cart.vue
<template><p /></template>
<script>
export default { name: "cart", methods: { clear() {} } };
</script>
//- Till.svelte
<script lang="ts">
  let total = 0;
  function add() {}
</script>
"#,
        expect![[r#"
            Cart class Public 1-4 `<script>`
            Cart.methods field Public 3-3 `methods`
            Cart.methods.clear method Public 3-3 `clear()`
            Till class Public 1-4 `<script lang="ts">`
            Till.total variable Private 2-2 `let total`
            Till.add function Private 3-3 `function add()`
        "#]],
    );
}

#[test]
fn a_body_is_what_an_outline_may_drop() {
    let source = "function a() { one }\nconst b = (x) => two;\nconst c = [3];\nclass D { e = 5 }\n";
    let facts = FRONTEND.facts_of("a.js", source);
    let bodies: Vec<_> = facts.definitions.iter().map(|it| it.body.unwrap().of(source)).collect();
    assert_eq!(bodies, ["{ one }", "two", "[3]", "{ e = 5 }", "5"]);
}
