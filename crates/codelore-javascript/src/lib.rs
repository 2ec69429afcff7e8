//! JavaScript and TypeScript, also inside Vue, Svelte and Astro components.
//!
//! [`syntax`] gets a tree out of any text, [`collect`] turns the tree into facts, and [`resolve`]
//! finds modules as the TypeScript compiler would after an install and a build.

mod canonical;
mod collect;
mod details;
mod resolve;
mod syntax;
mod unwritten;

use codelore_facts::{Customs, Dialect, Frontend, Overloads, Stubs, Syntax, TypeRules, paths};

use self::details::{Alias, ComponentFolder, Details, Form, HOLE, NuxtConfig, Pattern};

pub static FRONTEND: Frontend = Frontend {
    dialects: &[
        Dialect {
            name: "javascript",
            title: "JavaScript",
            extensions: &["js", "jsx", "mjs", "cjs"],
        },
        Dialect {
            name: "typescript",
            title: "TypeScript",
            extensions: &["ts", "tsx", "mts", "cts"],
        },
        Dialect { name: "vue", title: "Vue", extensions: &["vue"] },
        Dialect { name: "svelte", title: "Svelte", extensions: &["svelte"] },
        Dialect { name: "astro", title: "Astro", extensions: &["astro"] },
    ],
    syntax: Syntax {
        line_comment: "//",
        quotes: b"\"'`",
        raw_string: |_| None,
        has_significant_indentation: false,
        keywords: "abstract as async await break case catch class const continue declare \
            default delete do else enum export extends false finally for from function \
            if implements import in instanceof interface keyof let namespace new null of \
            private protected public readonly return satisfies static super switch this \
            throw true try typeof undefined var void while yield",
    },
    customs: Customs {
        runs_imports: true,
        index_stems: &["index"],
        built_in_names: "true false null undefined NaN Infinity Object Array Map Set WeakMap WeakSet WeakRef \
            Promise Proxy Symbol BigInt Number String Boolean Date RegExp Math JSON Intl Error \
            AggregateError RangeError ReferenceError SyntaxError TypeError URIError DOMException \
            ArrayBuffer Uint8Array AbortController AbortSignal URL URLSearchParams Request \
            Response Headers FormData Blob ReadableStream WebSocket XMLHttpRequest EventTarget \
            fetch setTimeout setInterval setImmediate clearTimeout clearInterval queueMicrotask \
            requestAnimationFrame structuredClone localStorage sessionStorage window document \
            globalThis console process then catch finally all allSettled race resolve reject \
            stringify parse is assign freeze keys entries now prototype await async",
        is_standard: |package| package.starts_with("node:"),
        interpreters: &[
            ("bun", "ts"),
            ("deno", "ts"),
            ("node", "js"),
            ("nodejs", "js"),
            ("ts-node", "ts"),
            ("tsx", "ts"),
            ("zx", "js"),
        ],
        is_tool_file: |path| {
            ["gruntfile.js", "gulpfile.js"]
                .iter()
                .any(|it| paths::file_name(path).eq_ignore_ascii_case(it))
        },
        heading_statements: &[
            "export {",
            "export type {",
            "export default ",
            "export =",
            "module.exports",
        ],
        own_field_prefixes: &["this."],
        unwritten: unwritten::UNWRITTEN,
        ..Customs::PLAIN
    },
    types: TypeRules {
        overloads: Overloads::FirstMatch,
        is_structural: true,
        constructor: Some("constructor"),
        stub_of: |path| match path {
            "react.FC" | "react.FunctionComponent" => Some("FunctionComponent"),
            _ => path
                .strip_prefix("Object.")
                .or(path.starts_with(char::is_uppercase).then_some(path)),
        },
        ..TypeRules::PLAIN
    },
    stubs: Stubs::new("standard.d.ts", include_str!("../stubs/standard.ts.txt")),
    collect: collect::collect,
    canonicalize: canonical::canonicalize,
    resolver: |project, files| Box::new(resolve::Modules::new(project, files)),
};

fn capitalized(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn is_declaration_file(path: &str) -> bool {
    let (stem, extension) = path.rsplit_once('.').unwrap_or_default();
    // `card.d.css.ts` declares what `card.css` exports.
    matches!(extension, "ts" | "mts" | "cts")
        && [".d", ".d.css", ".d.svelte", ".d.vue"].iter().any(|it| stem.ends_with(it))
}
