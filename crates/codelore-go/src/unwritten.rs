//! What Go and its standard library call by themselves.

use codelore_facts::{Facts, Unwritten, has_word};

/// The methods of the standard interfaces that code calls by their names too.
const PROTOCOLS: &str = "String GoString Format Error Unwrap Is As Read ReadAt ReadFrom ReadByte \
    Write WriteAt WriteTo WriteString Close Seek Flush Len Less Swap Push Pop ServeHTTP RoundTrip \
    Header WriteHeader Scan Value Set Get Open Stat ReadDir Name Size Mode ModTime IsDir Sys Lock \
    Unlock Done Err Deadline Sum Reset Handle Enabled LogValue Visit GobEncode GobDecode";

pub(crate) const UNWRITTEN: Unwritten = Unwritten {
    holds_tests,
    is_protocol_method: |name, _| {
        name.starts_with("Marshal") || name.starts_with("Unmarshal") || has_word(PROTOCOLS, name)
    },
    plain_marks: "Mutex RWMutex WaitGroup Once",
    load_hooks: &["init", "TestMain"],
    hides_interfaces: true,
    ..Unwritten::NOTHING
};

fn holds_tests(path: &str, facts: &Facts) -> bool {
    let is_test = |name: &str| {
        name != "TestMain" && ["Test", "Fuzz", "Example"].iter().any(|it| name.starts_with(it))
    };
    let is_ginkgo = || facts.imports.iter().any(|it| facts.name(it.specifier).contains("/ginkgo"));
    let mut functions = facts.definitions.iter().filter(|definition| definition.kind.is_callable());
    crate::is_test_file(path) && (functions.any(|it| is_test(facts.name(it.name))) || is_ginkgo())
}
