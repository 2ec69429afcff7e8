//! What runs in a language although no code names it.

use crate::facts::{Definition, Facts};

/// It serves to choose tests, so each entry errs on the side of "may run".
pub struct Unwritten {
    /// Whether a test runner would find a test in a file that is, or has, test code.
    pub holds_tests: fn(path: &str, facts: &Facts) -> bool,
    /// Whether the language or its common libraries call a method of this name on any value.
    pub is_protocol_method: fn(name: &str, method: &Definition) -> bool,
    /// The decorators, annotations and bases from outside that register and call nothing, by their
    /// first or last names and with spaces between them.
    pub plain_marks: &'static str,
    /// The functions that run when their package is loaded.
    pub load_hooks: &'static [&'static str],
    /// The names by which code lists the modules of a package, with spaces between them.
    pub module_listers: &'static str,
    /// Whether a type can fulfil a library's interface with no trace in the code.
    pub hides_interfaces: bool,
    /// Whether frameworks and templates call methods by convention, so that a running application may call any.
    pub is_reflective: bool,
    /// Whether code so often works out the name of what it calls that any test may run any of it.
    pub computes_calls: bool,
    /// Whether a file is run ahead of its package's tests.
    pub prepares_tests: fn(path: &str) -> bool,
    /// Whether markup in the file may use all that it defines and imports.
    pub has_markup: fn(path: &str) -> bool,
}

impl Unwritten {
    pub const NOTHING: Unwritten = Unwritten {
        holds_tests: |_, facts| facts.definitions.iter().any(|definition| definition.is_test),
        is_protocol_method: |_, _| false,
        plain_marks: "",
        load_hooks: &[],
        module_listers: "",
        hides_interfaces: false,
        is_reflective: false,
        computes_calls: false,
        prepares_tests: |_| false,
        has_markup: |_| false,
    };
}

/// Whether a list with spaces between its words has this one.
pub fn has_word(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}
