//! What Cargo runs by itself.

use codelore_facts::{Definition, Facts, Kind, ReferenceKind, Unwritten, paths};

pub(crate) const UNWRITTEN: Unwritten = Unwritten {
    holds_tests,
    // `write!` calls it.
    is_protocol_method: |name, _| name == "write_fmt",
    plain_marks: "instrument async_trait async_recursion",
    prepares_tests: |path| paths::file_name(path) == "build.rs" && !path.contains("src/"),
    ..Unwritten::NOTHING
};

fn holds_tests(path: &str, facts: &Facts) -> bool {
    let is_test =
        |it: &Definition| it.is_test && it.kind == Kind::Function && !it.decorators.is_empty();
    let is_test_file = path.split('/').any(|part| matches!(part, "tests" | "tests.rs"));
    // A macro that is called among the items of a module of tests is taken to write some.
    let writes_tests = || {
        let calls = facts.references().iter().filter(|it| it.kind == ReferenceKind::Call);
        { calls }.any(|call| match call.from.map(|from| facts.definition(from)) {
            Some(module) => module.kind == Kind::Module && module.is_test,
            None => is_test_file,
        })
    };
    facts.definitions.iter().any(is_test)
        || (is_test_file || facts.definitions.iter().any(|it| it.is_test)) && writes_tests()
}
