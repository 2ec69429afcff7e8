// Headless Chromium drives the site, served and exported.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync, renameSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

import { PROSE, SECRET, project } from "./project.js";

let browser;

before(async () => {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const places = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? places.find(existsSync);
  assert.ok(executablePath, "install Chromium, or set CHROMIUM to its path");
  browser = await chromium.launch({ executablePath });
});
after(() => browser?.close());

/** A tab that fails the test if anything is logged, thrown or loaded from elsewhere. */
async function open(t, url, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  const [page, problems] = [await context.newPage(), []];
  const home = url.startsWith("file:") ? "file:" : new URL(url).origin;
  await context.route((it) => !it.href.startsWith(home), (route) => problems.push(route.request().url()) && route.abort());
  page.on("console", (message) => problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("dialog", (dialog) => problems.push(dialog.message()) && dialog.dismiss());
  await page.goto(url);
  const close = async () => {
    await context.close();
    assert.deepEqual(problems, []);
  };
  return { page, close };
}

async function withProse(shop) {
  shop.run("build");
  const { call, fetch } = await shop.agent();
  await call("wiki_edit", { id: (await fetch("prose:pricing")).id, operations: PROSE });
}

const heading = (page, name) => page.getByRole("heading", { level: 1, name, exact: true }).waitFor();

/** Another address of the site that `serve` printed, with its token. */
function at(url, path) {
  const address = new URL(path, url);
  address.searchParams.set("token", new URL(url).searchParams.get("token"));
  return address.href;
}

/** What a site with code must allow, served or exported. */
async function searchReadAndDrill(page) {
  await page.keyboard.press("/");
  await page.keyboard.type("pricing");
  await page.locator("#result-0", { hasText: /^page/ }).waitFor();
  await page.keyboard.press("Enter");
  await heading(page, "pricing");

  const line = page.locator(".line", { hasText: "turns a net price" });
  await line.getByRole("button", { name: "2 sources" }).click();
  assert.match(await line.locator(".sources").innerText(), /Written by a model\s*inferred/);
  await line.locator(".sources").getByRole("link", { name: "add_tax" }).click();
  await heading(page, "tax.py");
  await page.locator("#L10.chosen").waitFor();
  assert.deepEqual(await page.locator(".chosen").evaluateAll((all) => all.map((it) => it.id)), ["L8", "L9", "L10"]);
  assert.equal(await page.locator("#L8 .keyword").first().innerText(), "def");

  await page.getByRole("navigation", { name: "Sections" }).getByRole("link", { name: "Map" }).click();
  await page.locator(".node", { hasText: "pricing" }).click();
  await heading(page, "pricing");
  assert.equal(await page.locator(".arrow.cycle.mutual").count(), 1);
  await page.locator(".node", { hasText: "tax.py" }).click();
  await heading(page, "tax.py");
  const labels = await page.locator(".node > text:not(.note)").allTextContents();
  assert.deepEqual(labels.slice(0, 3), ["tax.py", "rounding.py", "cart.py"]);
}

test("search, open a page, follow a citation, and drill into the map", async (t) => {
  const shop = project(t);
  await withProse(shop);
  const { page, close } = await open(t, await shop.start("serve", "--port", "0"));
  await searchReadAndDrill(page);

  const node = page.locator(".node.focus");
  const start = await node.boundingBox();
  await page.getByRole("button", { name: "Zoom in" }).click();
  const zoomed = await node.boundingBox();
  assert.ok(zoomed.width > start.width * 1.2);
  await page.mouse.move(zoomed.x + 20, zoomed.y + 20);
  await page.mouse.down();
  await page.mouse.move(zoomed.x + 120, zoomed.y + 20, { steps: 4 });
  await page.mouse.up();
  assert.ok(Math.abs((await node.boundingBox()).x - zoomed.x - 100) < 2, "a drag pans, and follows no link");
  await page.keyboard.press("0");
  await page.mouse.move(0, 0);
  assert.ok(Math.abs((await node.boundingBox()).x - start.x) < 2);
  await close();
});

test("rankings, a symbol, the pack builder, the full search and a question", async (t) => {
  const shop = project(t);
  shop.run("build");
  const permissions = ["clipboard-read", "clipboard-write"];
  const { page, close } = await open(t, await shop.start("serve", "--port", "0"), { permissions });
  const go = (name) => page.getByRole("link", { name, exact: true }).first().click();

  await go("Rankings");
  await go("Most used");
  await page.locator("[aria-current]", { hasText: "Most used" }).waitFor();
  const [top] = JSON.parse(shop.run("rank", "--by", "in-degree", "--json")).files;
  assert.equal(await page.locator("tbody .path").first().innerText(), top.path);

  await go("Symbols");
  await page.getByLabel("A definition or a file").fill("add_tax");
  await page.keyboard.press("Enter");
  assert.match(await page.locator("section", { hasText: "Covering set" }).innerText(), /rounding\.py/);
  assert.match(await page.locator("section", { hasText: "Impact" }).innerText(), /Tests to run[^]*test_cart\.py/);

  await go("Pack");
  await page.getByLabel("Task").fill("taxes are not rounded");
  await page.getByLabel("Tokens").fill("700");
  await page.getByRole("button", { name: "Build the pack" }).click();
  await page.getByRole("button", { name: "Copy" }).click();
  await page.getByRole("button", { name: "Copied" }).waitFor();
  const pack = shop.run("pack", "--task", "taxes are not rounded", "--budget", "700");
  assert.equal(await page.evaluate("navigator.clipboard.readText()"), pack);

  await page.keyboard.press("Control+k");
  await page.keyboard.type("money");
  await page.getByRole("option", { name: /Search all code/ }).click();
  await page.locator(".hit mark", { hasText: "money" }).first().waitFor();

  await go("Ask");
  await page.getByLabel("Question").fill("How is the tax added?");
  await page.keyboard.press("Enter");
  await page.locator(".card", { hasText: "Adds the tax" }).first().waitFor();
  await close();
});

test("with watch, an open page follows a save, and prose is marked stale", async (t) => {
  const shop = project(t);
  await withProse(shop);
  const [url] = await Promise.all([shop.start("serve", "--port", "0"), shop.start("watch")]);
  const { page, close } = await open(t, at(url, "wiki/pricing"));
  shop.replace("shop/pricing/tax.py", "Adds the tax to a net price.", "Puts the levy on top.");
  await page.locator(".line:not(.stale)", { hasText: "Puts the levy on top." }).waitFor();
  await page.locator(".line.stale", { hasText: "turns a net price" }).waitFor();
  await page.getByRole("link", { name: "2 stale lines" }).click();
  await page.locator(".rows li", { hasText: "ignores the rate" }).waitFor();
  await close();
});

test("dark and light, and a narrow screen", async (t) => {
  const shop = project(t);
  shop.run("build");
  const url = await shop.start("serve", "--port", "0");
  const { page, close } = await open(t, url, { colorScheme: "dark", viewport: { width: 360, height: 700 } });
  const red = async () => Number((await page.evaluate("getComputedStyle(document.documentElement).backgroundColor")).match(/\d+/));
  assert.ok((await red()) < 60);
  await page.locator("#theme").click();
  await page.getByRole("button", { name: "Contents" }).click();
  await page.locator("#side").getByRole("link", { name: "pricing" }).click();
  await heading(page, "pricing");
  assert.ok((await red()) > 200);
  for (const path of ["", "map", "rank", "code/shop/pricing/tax.py", "symbol?entity=add_tax", "pack?task=tax", "search?text=tax"]) {
    await page.goto(new URL(path, url).href);
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360, path);
  }
  await close();
});

test("the token leaves the address, and one browser can use two servers", async (t) => {
  const shop = project(t);
  shop.run("build");
  const urls = await Promise.all([shop.start("serve", "--port", "0"), shop.start("serve", "--port", "0")]);
  const homes = urls.map((url) => new URL("/", url).href);
  const context = await browser.newContext();
  const page = await context.newPage();
  for (const [index, url] of urls.entries()) {
    assert.equal((await page.goto(homes[index])).status(), 401);
    assert.match(await page.locator("body").innerText(), /open the whole address/);
    // A link on another site's page, as in a terminal that runs in a browser.
    await page.goto(`data:text/html,<a href="${url}">wiki</a>`);
    await page.getByRole("link").click();
    await page.getByRole("heading", { level: 1, name: "Overview" }).waitFor();
    assert.deepEqual([page.url(), await page.evaluate("document.cookie")], [homes[index], ""]);
  }
  assert.equal((await page.goto(homes[0])).status(), 200);
  await context.close();
});

const EVIL = `<img src=x onerror=alert(1)>"'&`;
const HOSTILE = {
  [`shop/pricing/${EVIL}.py`]: `from .tax import add_tax\n\nclass Evil:\n    """</pre><script>alert(2)</script> ${EVIL}"""\n`,
  ".lore/wiki/articles/evil.md": `# ${EVIL}

<script>alert(3)</script>

Inline <b onmouseover=alert(4)>tag</b>, [a link](javascript:alert(5)), ![a picture](http://localhost:9/a.png).

| left | right |
|:--|--:|
| <svg onload=alert(6)> | ${SECRET} |

\`\`\`mermaid
flowchart LR
  a["</text><script>alert(7)</script>"] --> b
\`\`\`
`,
};

test("file names, code and pages stay text, and secrets stay hidden", async (t) => {
  const shop = project(t, HOSTILE);
  shop.run("build");
  const url = await shop.start("serve", "--port", "0");
  const { page, close } = await open(t, url);
  const file = `shop/pricing/${encodeURIComponent(EVIL)}.py`;
  const paths = ["wiki/evil", "wiki/pricing", `code/${file}`, `map/file/${file}`, "map/domain/pricing", "code/shop/pricing/", "rank"];
  for (const path of [...paths, "symbol?entity=Evil", "pack?task=Evil", `search?text=${encodeURIComponent(EVIL)}`]) {
    await page.goto(new URL(path, url).href);
    assert.equal(await page.locator("main :is(script, img, [onload], [onmouseover], [href^=javascript])").count(), 0, path);
    assert.match(await page.locator("body").textContent(), /<img src=x|<script>/, path);
  }
  await page.locator("#search").fill("onerror");
  await page.locator("#results a", { hasText: EVIL }).first().waitFor();
  for (const path of ["wiki/evil", "code/shop/orders/checkout.py", "search-index.js", "code/.env", "search?text=TOKEN"]) {
    const reply = await page.request.get(new URL(path, url).href);
    assert.ok(reply.status() !== 401 && !(await reply.text()).includes(SECRET), path);
  }
  await close();
});

test("an export with code works from any folder, with search", async (t) => {
  const shop = project(t, HOSTILE);
  await withProse(shop);
  shop.run("export", "html", "--with-code", "--out", join(shop.folder, "out"));
  const folder = join(shop.folder, "moved é #1");
  renameSync(join(shop.folder, "out"), folder);
  const { page, close } = await open(t, pathToFileURL(join(folder, "index.html")).href);
  await searchReadAndDrill(page);
  await close();
  checkFiles(shop, folder);
});

test("by default, an export shows a signature and links to the forge", async (t) => {
  const shop = project(t, HOSTILE);
  await withProse(shop);
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const git = (words) => execFileSync("git", [...identity, ...words.split(" ")], { cwd: shop.root, env: shop.env, stdio: "pipe" });
  ["init", "add .", "commit -m first", "remote add origin git@github.com:acme/shop.git"].forEach(git);
  const folder = join(shop.folder, "out");
  shop.run("export", "html", "--out", folder);
  const { page, close } = await open(t, pathToFileURL(join(folder, "index.html")).href);
  await page.keyboard.press("/");
  await page.keyboard.type("add_tax");
  await page.locator("#result-0", { hasText: /^function/ }).waitFor();
  await page.keyboard.press("Enter");
  await heading(page, "pricing");
  const line = page.locator(".line", { hasText: "turns a net price" });
  await line.getByRole("button", { name: "2 sources" }).click();
  assert.equal(await line.locator(".signature").first().innerText(), "def add_tax(price: int, rate: Rate) -> int");
  const link = await line.locator(".sources").getByRole("link", { name: "add_tax" }).getAttribute("href");
  assert.match(link, /^https:\/\/github\.com\/acme\/shop\/blob\/[0-9a-f]{40}\/shop\/pricing\/tax\.py#L8-L10$/);
  await close();
  checkFiles(shop, folder);
});

/** An export has no secret, no path of this machine and no broken link. */
function checkFiles(shop, folder) {
  for (const name of readdirSync(folder)) {
    const text = readFileSync(join(folder, name), "utf8");
    assert.ok(!text.includes(SECRET) && !text.includes(shop.folder), name);
    for (const [, link] of name.endsWith(".html") ? text.matchAll(/ (?:href|src|action)="(?!http)([^"#]+)/g) : []) {
      assert.ok(existsSync(join(folder, link)), `${name} links to ${link}`);
    }
  }
}
