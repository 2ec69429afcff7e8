//! What JavaScript and its test runners call by themselves.

use codelore_facts::{Facts, Unwritten, has_word, paths};

const PROTOCOLS: &str = "toString toJSON toLocaleString valueOf then next return throw handleEvent";
/// How a test starts, in the runners' globals or imports.
const TEST_WORDS: &str = "it test describe suite specify context Feature node:test tap tape ava";

pub(crate) const UNWRITTEN: Unwritten = Unwritten {
    holds_tests,
    // A key in brackets, such as `Symbol.iterator`, is never written after a dot.
    is_protocol_method: |name, _| name.contains(['[', '.']) || has_word(PROTOCOLS, name),
    plain_marks: "Error Object",
    prepares_tests,
    has_markup: |path| matches!(paths::extension(path), Some("vue" | "svelte" | "astro")),
    ..Unwritten::NOTHING
};

fn holds_tests(path: &str, facts: &Facts) -> bool {
    let is_named = paths::stem(path).split(['-', '_']).any(|word| matches!(word, "test" | "spec"));
    let is_script = is_named && facts.exports.is_empty() && !prepares_tests(path);
    let starts_tests = || {
        let called = facts.references().iter().filter_map(|it| facts.first_name(it.term));
        let imported = facts.imports.iter().map(|import| facts.name(import.specifier));
        called.chain(imported).any(|name| has_word(TEST_WORDS, name))
    };
    paths::has_test_part(path) || facts.exports.is_empty() && starts_tests() || is_script
}

fn prepares_tests(path: &str) -> bool {
    const RUNNERS: &str = "jest vitest vite karma mocha mocharc playwright cypress babel ava";
    let name = paths::file_name(path).trim_start_matches('.').to_ascii_lowercase();
    let is_setup = name.contains("setup") && (name.contains("test") || path.contains("test"));
    let runner = name.split('.').next().unwrap_or_default();
    let is_configuration = ["conf", "setup", "mocharc"].iter().any(|word| name.contains(word));
    !paths::has_test_part(path) && (is_setup || has_word(RUNNERS, runner) && is_configuration)
}
