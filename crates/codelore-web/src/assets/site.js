// What the server cannot do: search while one types, pan and zoom, copy, and follow changes.
// It is a classic script, since a module cannot be loaded by a page that was opened from a folder.
// @ts-check
"use strict";

const root = document.documentElement;

/** Storage may be forbidden, and then the choice lasts only for the page. @param {string} [theme] */
function storedTheme(theme) {
  try {
    if (theme) localStorage.setItem("codelore-theme", theme);
    return localStorage.getItem("codelore-theme") ?? "";
  } catch {
    return theme ?? "";
  }
}
root.dataset.theme = storedTheme();

/** @param {string} tag @param {string} className @param {(string | Node)[]} children */
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** @typedef {[kind: string, text: string, place: number, fragment: string]} Entry */
/** @typedef {{places: [href: string, title: string][], entries: Entry[], lower?: string[]}} Index */

/** The entries that have every word, the best first. @param {Index} index @param {string[]} words */
function matches(index, words) {
  const lower = (index.lower ??= index.entries.map((entry) => entry[1].toLowerCase()));
  const phrase = words.join(" ");
  const isLine = (/** @type {Entry} */ entry) => entry[0] === "text" || entry[0] === "stale";
  /** @type {[number, Entry][]} */
  const found = [];
  index.entries.forEach((entry, position) => {
    const text = lower[position];
    if (!words.every((word) => text.includes(word))) return;
    const name = entry[0] === "file" ? text.replace(/^.*\/|\.\w+$/g, "") : text.replace(/^.*[./]/, "");
    const fit = text === phrase ? 4 : name === phrase ? 3 : name.startsWith(words[0]) ? 1.5 : 0.5;
    const bonus = (entry[0] === "page" ? 2 : 0) + (text.includes(phrase) ? 1 : 0);
    found.push([fit + bonus - position / index.entries.length, entry]);
  });
  const best = found.sort((a, b) => b[0] - a[0]).map((it) => it[1]);
  // Names go first, but never crowd out all that the wiki says.
  const [names, lines] = [best.filter((it) => !isLine(it)), best.filter(isLine)];
  return [...names.slice(0, 12 - Math.min(lines.length, 4)), ...lines].slice(0, 12);
}

/** The part of a text around its first match, with the words marked. @param {string} text @param {string[]} words */
function marked(text, words) {
  const pattern = new RegExp(`(${words.map((word) => word.replace(/[^\w]/g, "\\$&")).join("|")})`, "i");
  const start = text.search(pattern) - 30;
  const shown = start > 20 ? `…${text.slice(start)}` : text;
  return shown.split(pattern).map((part, at) => (at % 2 ? element("mark", "", part) : part));
}

/** @param {HTMLInputElement} input @param {HTMLElement} results */
function setUpSearch(input, results) {
  const action = input.form?.getAttribute("action");
  const script = Object.assign(document.createElement("script"), { src: `${root.dataset.assets}search-index.js` });
  let chosen = 0;
  /** @param {boolean} isOpen */
  const open = (isOpen) => ([results.hidden, input.ariaExpanded] = [!isOpen, String(isOpen)]);
  /** @param {number} position */
  const choose = (position) => {
    const options = [...results.querySelectorAll("a")];
    chosen = (position + options.length) % options.length || 0;
    options.forEach((option, at) => (option.ariaSelected = String(at === chosen)));
    options[chosen]?.scrollIntoView({ block: "nearest" });
    input.setAttribute("aria-activedescendant", `result-${chosen}`);
  };
  const show = () => {
    const index = /** @type {{codeloreIndex?: Index}} */ (window).codeloreIndex;
    const words = input.value.toLowerCase().split(/\s+/).filter(Boolean);
    /** @type {[string, string, (string | Node)[], string][]} */
    const rows = (index && words.length ? matches(index, words) : []).map(([kind, text, place, fragment]) => {
      const [href, title] = index?.places[place] ?? ["", ""];
      return [href + fragment, kind, marked(text, words), title === text ? "" : title];
    });
    const everywhere = `${action}?${new URLSearchParams({ text: input.value })}`;
    if (action) rows.push([everywhere, "all", [`Search all code and text for “${input.value.trim()}”`], ""]);
    const options = rows.map(([href, kind, text, title], at) => {
      const parts = [element("span", `badge ${kind}`, kind), element("span", "", ...text), element("small", "", title)];
      return Object.assign(element("a", "", ...parts), { href, id: `result-${at}`, role: "option", tabIndex: -1 });
    });
    results.replaceChildren(...(options.length ? options : [element("p", "aside", "Nothing matches.")]));
    open(words.length > 0 && document.activeElement === input);
    choose(0);
  };
  const loaded = new Promise((resolve) => (script.onload = script.onerror = resolve)).then(show);
  input.oninput = show;
  input.onfocus = () => (script.isConnected ? show() : document.head.append(script));
  input.onblur = () => open(false);
  results.onpointerdown = results.onmousedown = (event) => event.preventDefault();
  results.onclick = () => input.blur();
  input.onkeydown = (event) => {
    if (event.isComposing) return;
    else if (event.key === "ArrowDown" || event.key === "ArrowUp") choose(chosen + (event.key === "ArrowUp" ? -1 : 1));
    else if (event.key === "Enter") void loaded.then(() => results.querySelectorAll("a")[chosen]?.click());
    else if (event.key === "Escape") input.blur();
    else return;
    event.preventDefault();
  };
  addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof Element && event.target.matches("input, textarea, select");
    if ((event.key === "/" && !isTyping) || (event.key === "k" && (event.ctrlKey || event.metaKey))) {
      event.preventDefault();
      input.focus();
      input.select();
    }
  });
}

/** Lights all that a box uses and is used by, also where no arrow is drawn. @param {SVGSVGElement} svg */
function setUpLighting(svg) {
  const nodes = /** @type {SVGElement[]} */ ([...svg.querySelectorAll(".node")]);
  const uses = (/** @type {number} */ from, /** @type {number} */ to) =>
    nodes[from]?.dataset.uses?.split(" ").includes(String(to)) ?? false;
  const light = (/** @type {number} */ lit) => {
    svg.classList.toggle("lighting", lit >= 0);
    nodes.forEach((node, at) => {
      node.classList.toggle("lit", at === lit);
      node.classList.toggle("used", uses(lit, at));
      node.classList.toggle("user", uses(at, lit));
    });
    for (const arrow of svg.querySelectorAll(".arrow")) {
      arrow.classList.toggle("lit", arrow.matches(`[data-from="${lit}"], [data-to="${lit}"]`));
    }
  };
  nodes.forEach((node, at) => {
    node.onpointerenter = () => light(at);
    node.onpointerleave = () => light(-1);
  });
  svg.addEventListener("focusin", (event) => light(nodes.findIndex((node) => node === event.target)));
  svg.addEventListener("focusout", () => light(-1));
}

/** @param {SVGSVGElement} svg */
function setUpPanAndZoom(svg) {
  const { width, height } = svg.viewBox.baseVal;
  let [x, y, scale, least, dragged] = [0, 0, 1, 1, 0];
  const draw = () => svg.setAttribute("viewBox", `${x} ${y} ${svg.clientWidth / scale} ${svg.clientHeight / scale}`);
  /** @param {number} dx @param {number} dy */
  const pan = (dx, dy) => {
    [x, y] = [x - dx / scale, y - dy / scale];
    draw();
  };
  /** Zooms about a point of the screen. @param {number} factor @param {{clientX: number, clientY: number}} [about] */
  const zoom = (factor, about) => {
    const frame = svg.getBoundingClientRect();
    const [left, top] = about ? [about.clientX - frame.x, about.clientY - frame.y] : [frame.width / 2, frame.height / 2];
    [x, y, scale] = [x + left / scale, y + top / scale, Math.min(4, Math.max(least / 2, scale * factor))];
    pan(left, top);
  };
  const fit = () => {
    least = scale = Math.min((svg.clientWidth - (svg.clientWidth > 700 ? 96 : 8)) / width, (svg.clientHeight - 24) / height, 1.2);
    [x, y] = [(width - svg.clientWidth / scale) / 2, (height - svg.clientHeight / scale) / 2];
    draw();
  };
  /** @type {Record<string, () => void>} */
  const keys = {
    "+": () => zoom(1.3),
    "=": () => zoom(1.3),
    "-": () => zoom(1 / 1.3),
    0: fit,
    ArrowLeft: () => pan(60, 0),
    ArrowRight: () => pan(-60, 0),
    ArrowUp: () => pan(0, 60),
    ArrowDown: () => pan(0, -60),
  };
  // A page that follows a save keeps its zoom.
  new ResizeObserver(() => {
    fit();
    if (history.state?.width !== width) return;
    ({ x, y, scale } = history.state);
    draw();
  }).observe(svg);
  addEventListener("beforeunload", () => history.replaceState(scale === least ? null : { x, y, scale, width }, ""));
  for (const button of svg.parentElement?.querySelectorAll("button") ?? []) button.onclick = keys[button.dataset.key ?? ""];
  svg.onkeydown = (event) => {
    if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  };
  // The wheel scrolls the page until the map has been touched. A pinch comes as a wheel with Ctrl.
  svg.onwheel = (event) => {
    if (!event.ctrlKey && !event.metaKey && !svg.contains(document.activeElement)) return;
    event.preventDefault();
    zoom(Math.exp(Math.max(-40, Math.min(40, -event.deltaY)) / 200), event);
  };
  /** @type {Map<number, PointerEvent>} */
  const pointers = new Map();
  svg.onpointerdown = (event) => {
    if (event.button === 0) pointers.set(event.pointerId, event);
    dragged = 0;
  };
  svg.onpointerup = svg.onpointercancel = svg.onpointerleave = (event) => void pointers.delete(event.pointerId);
  svg.onpointermove = (event) => {
    const before = pointers.get(event.pointerId);
    if (!before) return;
    const other = [...pointers.values()].find((it) => it !== before);
    const apart = (/** @type {PointerEvent} */ a, /** @type {PointerEvent} */ b) =>
      Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    pointers.set(event.pointerId, event);
    dragged += apart(event, before);
    if (other) zoom(apart(event, other) / apart(before, other) || 1, other);
    else pan(event.clientX - before.clientX, event.clientY - before.clientY);
    if (dragged > 5) svg.setPointerCapture(event.pointerId);
  };
  svg.ondragstart = (event) => event.preventDefault();
}

/** Marks the lines of a fragment such as #L10-24. @param {boolean} scrolls */
function markLines(scrolls) {
  const [, first, last = first] = location.hash.match(/^#L(\d+)(?:-(\d+))?$/) ?? [];
  const lines = [...document.querySelectorAll(".listing > span, .line[id]")];
  const number = (/** @type {Element} */ line) => Number(line.id.slice(1));
  const start =
    lines.find((line) => line.id === `L${first}`) ??
    lines.findLast((line) => line.id !== "" && number(line) <= Number(first));
  for (const line of lines) {
    line.classList.toggle("chosen", line === start || (number(line) >= Number(first) && number(line) <= Number(last)));
  }
  if (scrolls) start?.scrollIntoView();
}

/** Loads the page again when the tree has changed. @param {number} pause */
async function follow(pause) {
  const isBusy = document.hidden || document.activeElement?.id === "search";
  const version = isBusy ? root.dataset.version : await fetch("/version").then((it) => it.text(), () => undefined);
  if (version !== undefined && version !== root.dataset.version) return location.reload();
  setTimeout(follow, pause, version === undefined ? Math.min(pause * 2, 30_000) : 500);
}

addEventListener("DOMContentLoaded", () => {
  const [input, results] = [document.querySelector("#search"), document.getElementById("results")];
  if (input instanceof HTMLInputElement && results) setUpSearch(input, results);
  for (const svg of document.querySelectorAll(".diagram > svg")) {
    if (!(svg instanceof SVGSVGElement)) continue;
    setUpLighting(svg);
    if (svg.closest(".stage")) setUpPanAndZoom(svg);
  }
  document.getElementById("theme")?.addEventListener("click", () => {
    const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    root.dataset.theme = storedTheme(isDark ? "light" : "dark");
  });
  for (const button of document.querySelectorAll("[data-copy]")) {
    button.addEventListener("click", async () => {
      const text = document.getElementById(button.getAttribute("data-copy") ?? "")?.textContent ?? "";
      button.textContent = await navigator.clipboard.writeText(text).then(() => "Copied", () => "Select it to copy");
    });
  }
  for (const form of document.querySelectorAll("form[method=post]")) {
    form.addEventListener("submit", () => (form.ariaBusy = "true"));
    addEventListener("pageshow", () => (form.ariaBusy = null));
  }
  const [side, current] = [document.getElementById("side"), document.querySelector("#side [aria-current]")];
  if (side && current) side.scrollTop = current.getBoundingClientRect().top - innerHeight / 2;
  side?.addEventListener("click", (event) => event.target instanceof HTMLAnchorElement && side.togglePopover(false));
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  markLines(navigation?.type === "navigate");
  addEventListener("hashchange", () => markLines(true));
  if (root.dataset.version) setTimeout(follow, 500, 500);
});
