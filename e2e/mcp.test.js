// The official MCP client drives every tool.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { PROSE, SECRET, project } from "./project.js";

const PAGE = ".lore/wiki/articles/pricing.md";

test("there are eight small tools, and context is the first", async (t) => {
  const { client } = await project(t).agent();
  const { tools } = await client.listTools();
  const names = ["context", "read", "impact", "search", "map", "application", "wiki_read", "wiki_work", "wiki_edit"];
  assert.deepEqual(tools.map((tool) => tool.name), names);
  assert.ok(Buffer.byteLength(JSON.stringify(tools)) <= 8000);
  await assert.rejects(client.callTool({ name: "nothing" }), /there is no tool/);
});

test("the tools that read are fresh, mask secrets and write nothing", async (t) => {
  const shop = project(t);
  const { call } = await shop.agent();
  assert.match(await call("context", { task: "taxes are not rounded", budget: 600 }), /round_price\(price \* 1\.2\)/);
  assert.match(await call("read", { entity: "Cart.total" }), /def total[^]*def add_tax/);
  assert.match(await call("read", { entity: "shop/pricing/tax.py:8-9" }), /lines\.\n8\tdef add_tax.*\n9\t.*\n$/);
  assert.match(await call("read", { entity: "README.md:3" }), /3\tShop takes orders/);
  assert.match(await call("impact", { entity: "add_tax" }), /Tests to run.*\n- tests\/test_cart\.py/);
  assert.match(await call("impact", { entity: "add_tax", limit: 1 }), /and 1 more: raise limit/);
  assert.match(await call("search", { query: "add_tax" }), /- shop\/pricing\/tax\.py#add_tax \(line 8\)/);
  assert.match(await call("map"), /- orders \(domain, files: \d+\) uses pricing[^]*Cycles/);
  assert.match(await call("map", { focus: "shop/pricing" }), /shop\/pricing\/tax\.py \(lines: 10\)/);
  assert.match(await call("map", { focus: "tax.py" }), /It is used by:[^]*cart\.py/);
  assert.match(await call("wiki_read"), /There is no wiki yet/);

  const checkout = await call("read", { entity: "shop/orders/checkout.py" });
  assert.ok(!checkout.includes(SECRET) && checkout.includes("Warning: masked a secret"));

  const git = (...words) => execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@t", ...words], { cwd: shop.root });
  ["init -q", "add .", "commit -qm start"].forEach((words) => git(...words.split(" ")));
  shop.replace("shop/pricing/tax.py", "1.2", "1.3");
  assert.match(await call("read", { entity: "add_tax" }), /1\.3/);
  assert.match(await call("impact"), /modified shop\/pricing\/tax\.py; changes add_tax/);
  assert.ok(!existsSync(join(shop.root, ".lore")));
});

test("a mistake in the arguments gets a result that says how to mend it", async (t) => {
  const { call, refusal } = await project(t).agent();
  assert.match(await refusal("context"), /`task` is missing\nHint: context takes \{task: string, budget\?: integer/);
  assert.match(await refusal("search", { text: "tax" }), /there is no argument `text`[^]*query: string/);
  assert.match(await refusal("context", { task: "tax", budget: -1 }), /`budget` must be a whole number from 1 up/);
  assert.match(await refusal("read", { entity: "add_tex" }), /these are close:\n {2}shop\/pricing\/tax\.py#add_tax/);
  assert.match(await refusal("read", { entity: "../../etc/passwd" }), /Error: /);
  assert.match(await refusal("wiki_edit", { id: "new", operations: [{ op: "add", text: "x" }] }), /`operations\[0\]\.text`/);
  assert.match(await refusal("wiki_edit", { id: "prose:pricing" }), /was not fetched/);
  assert.match(await call("context", { task: "tax", budget: "500" }), /add_tax/);
});

test("a long answer comes in parts that add up to the whole", async (t) => {
  const many = Array.from({ length: 150 }, (_, it) => `def discount_${it}(price):\n    return price - ${it}\n`);
  const shop = project(t, { "shop/pricing/discounts.py": many.join("\n") });
  const [whole, small] = await Promise.all([shop.agent(), shop.agent("--max-answer", "2000")]);
  const request = { entity: "discounts.py" };
  const count = Number((await small.call("read", request)).match(/\[Part 1 of (\d+)\. .* part: 2\.\]$/)[1]);
  const parts = await Promise.all(Array.from({ length: count }, (_, at) => small.call("read", { ...request, part: at + 1 })));
  assert.ok(parts.every((part) => Buffer.byteLength(part) <= 2000));
  assert.equal(parts.map((part) => part.replace(/\n\[Part .*$/, "")).join(""), await whole.call("read", request));
});

test("an agent writes a page through the work list, and is refused a false citation", async (t) => {
  const shop = project(t);
  const { call, fetch, refusal } = await shop.agent();
  assert.match(await call("wiki_work"), /^- build: /m);
  await call("wiki_edit", { id: (await fetch("build")).id });
  assert.match(await call("wiki_work"), /- prose:pricing: [^]*- prose:overview: /);

  const { id, text } = await fetch("prose:pricing");
  assert.match(text, /<code>[^]*def add_tax[^]*<symbols>/);
  const before = shop.read(PAGE);
  const falsehoods = [
    [{ sources: ["apply_discount"] }, /"apply_discount" is not in <symbols>/],
    [{ content: "`add_tax` passes the price to `send_invoice` for the tax." }, /the code has no `send_invoice`/],
    [{ content: "`add_tax` multiplies the price by 1.5 for the tax." }, /does not have the figure 1\.5/],
    [{ sources: [] }, /it cites no symbol/],
  ];
  for (const [change, reason] of falsehoods) {
    const operations = [...PROSE, ...PROSE, { ...PROSE[0], ...change }];
    assert.match(await refusal("wiki_edit", { id, operations }), reason);
    assert.equal(shop.read(PAGE), before);
  }
  assert.match(await call("wiki_edit", { id, operations: PROSE }), /Wrote \.lore\/wiki\/articles\/pricing\.md/);
  assert.match(shop.read(PAGE), /with tax\. <!-- code:shop\/pricing\/tax\.py#add_tax@b2:\w{8} .*review:none by:model sum:/);
  assert.match(await call("wiki_read", { page: "pricing" }), /with tax\. \[from shop\/pricing\/tax\.py#add_tax, .*#round_price\]/);
  assert.doesNotMatch(await call("wiki_work"), /prose:pricing/);
  const review = await fetch("review:pricing");
  const checked = [...review.text.matchAll(/^(¶\d+) \[check\]/gm)].map((it) => ({ op: "keep", line: it[1] }));
  await call("wiki_edit", { id: review.id, operations: checked });
  assert.doesNotMatch(shop.read(PAGE), /review:none/);
  assert.match(await refusal("wiki_edit", { id, operations: PROSE }), /not waiting for prose/);

  shop.replace("shop/pricing/tax.py", "1.2", "1.25");
  assert.match(await call("wiki_read", { page: "pricing" }), /ignores the rate\..*\[stale: /);
  assert.match(await call("wiki_work"), /- repair:pricing: check 2 stale lines/);
  const repair = await fetch("repair:pricing");
  const [first, second] = [...repair.text.matchAll(/^(¶\d+) \[stale\]/gm)].map((it) => it[1]);
  const keep = (line) => ({ op: "keep", line });
  assert.match(await refusal("wiki_edit", { id: repair.id, operations: [keep(first), keep(second)] }), /figure 1\.2/);
  const corrected = { op: "replace", line: second, content: PROSE[1].content.replace("1.2", "1.25") };
  await call("wiki_edit", { id: repair.id, operations: [keep(first), corrected] });
  assert.deepEqual(JSON.parse(shop.run("drift", "--json")).stale, []);
});

test("any page can be edited, but not a person's lines nor from an outdated copy", async (t) => {
  const shop = project(t);
  shop.run("build");
  shop.replace(PAGE, "\n## ", "\nAsk finance before you touch this.\n\n## ");
  const { call, fetch, refusal } = await shop.agent();
  const { id, text } = await fetch("edit:pricing");
  const line = text.match(/^(¶\d+) \[locked\] Ask finance/m)[1];
  const sentence = { content: "`Cart.total` calls `add_tax` with its rate.", sources: ["Cart.total"] };
  assert.match(await refusal("wiki_edit", { id, operations: [{ op: "replace", line, ...sentence }] }), /is locked/);
  const insertion = { op: "insert-after", line, ...sentence };
  assert.match(await refusal("wiki_edit", { id, operations: [{ ...insertion, sources: ["Cart.sum"] }] }), /no definition/);
  await call("wiki_edit", { id, operations: [insertion] });
  assert.match(shop.read(PAGE), /touch this\.\n+`Cart\.total` calls .*cart\.py#Cart\.total@b2/);
  assert.match(await refusal("wiki_edit", { id, operations: [insertion] }), /has changed since this work was fetched/);

  const again = await fetch("edit:pricing");
  await call("wiki_edit", { id: again.id, operations: [{ op: "delete", line: again.text.match(/^(¶\d+) `Cart/m)[1] }] });
  assert.doesNotMatch(shop.read(PAGE), /calls `add_tax`/);

  const twin = [{ op: "create", title: "Pricing", ...sentence }];
  assert.match(await refusal("wiki_edit", { id: (await fetch("new")).id, operations: twin }), /change edit:pricing/);
  await call("wiki_edit", { id: (await fetch("new")).id, operations: [{ op: "create", title: "Totals", ...sentence }] });
  assert.match(await call("wiki_read"), /- totals "Totals": `Cart\.total` calls/);
});

test("an agent merges a document, its next version and its removal", async (t) => {
  const notes = "# Refunds\n\nA refund is paid within 14 days.\n\nGift cards are never refunded.\n";
  const shop = project(t, { "notes.md": notes });
  shop.run("build");
  shop.run("ingest", join(shop.root, "notes.md"));
  const { call, fetch, refusal } = await shop.agent();
  const next = async () => fetch((await call("wiki_work")).match(/- (source:\w+): merge the document "Refunds"/)[1]);
  const create = (content) => [{ op: "create", title: "Refund rules", content }];
  const first = await next();
  assert.match(await refusal("wiki_edit", { id: first.id, operations: create("A refund is paid within 30 days.") }), /30/);
  await call("wiki_edit", { id: first.id, operations: create(notes.replace("# Refunds\n\n", "")) });
  assert.equal(JSON.parse(shop.run("status", "--json")).pending, 0);

  shop.write("notes.md", "# Refunds\n\nA refund is paid within 7 days.\n");
  shop.run("ingest", join(shop.root, "notes.md"));
  const second = await next();
  const line = second.text.match(/^(¶\d+) \[recheck\] A refund/m)[1];
  assert.match(await refusal("wiki_edit", { id: second.id, operations: [{ op: "append-source", line }] }), /¶\d+: .*14/);
  await call("wiki_edit", { id: second.id, operations: [{ op: "replace", line, content: "A refund is paid within 7 days." }] });
  const page = await call("wiki_read", { page: "Refund rules" });
  assert.ok(page.includes("within 7 days. [from Refunds]") && !/14|Gift/.test(page), page);

  shop.run("ingest", "--remove", join(shop.root, "notes.md"));
  assert.match(await call("wiki_work"), /- build: /);
  await call("wiki_edit", { id: "build" });
  assert.doesNotMatch(await call("wiki_read"), /refund/i);
});

test("a long document is merged part by part, and is done with its last", async (t) => {
  const rules = Array.from({ length: 300 }, (_, it) => `Parcels to zone ${it} go by the carrier number ${it + 1000}.`);
  const shop = project(t, { "zones.md": `# Zones\n\n${rules.join("\n\n")}\n` });
  shop.run("ingest", join(shop.root, "zones.md"));
  const { call, fetch } = await shop.agent();
  let [next, parts] = [(await call("wiki_work")).match(/source:\w+/)[0], 0];
  for (; next; parts++) {
    assert.equal(JSON.parse(shop.run("status", "--json")).pending, 1);
    const { id, text } = await fetch(next);
    const content = text.match(/<source id[^]*?(Parcels to .*)/)[1];
    next = (await call("wiki_edit", { id, operations: [{ op: "create", title: "Zones", content }] })).match(/Next: (source:\S+)/)?.[1];
  }
  assert.ok(parts > 1);
  assert.equal(shop.read(".lore/wiki/articles/zones.md").match(/Parcels to/g).length, parts);
  assert.equal(JSON.parse(shop.run("status", "--json")).pending, 0);
});

test("of several servers that submit the same work at once, exactly one lands it", async (t) => {
  const shop = project(t);
  shop.run("build");
  const agents = await Promise.all([1, 2, 3, 4].map(() => shop.agent()));
  const { id } = await agents[0].fetch("prose:pricing");
  const submissions = agents.map((agent) => agent.call("wiki_edit", { id, operations: PROSE }));
  shop.run("build");
  const results = await Promise.allSettled(submissions);
  assert.equal(results.filter((it) => it.status === "fulfilled").length, 1);
  assert.equal(shop.read(PAGE).match(/by:model.*\n/g).filter((it) => it.includes("sum:")).length, 3);
  assert.deepEqual(JSON.parse(shop.run("drift", "--json")).stale, []);
});
