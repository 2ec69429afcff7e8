//! What Java's runtime, its serializers and JUnit call by themselves.

use codelore_facts::{Definition, Facts, Kind, Unwritten, has_word, paths};

const PROTOCOLS: &str = "toString equals hashCode clone finalize close readObject writeObject \
    readResolve writeReplace valueOf fromString";

pub(crate) const UNWRITTEN: Unwritten = Unwritten {
    holds_tests,
    is_protocol_method: |name, method| is_accessor(name, method) || has_word(PROTOCOLS, name),
    plain_marks: "Override Deprecated SuppressWarnings SafeVarargs FunctionalInterface Nullable \
        NonNull Nonnull NotNull CheckReturnValue CanIgnoreReturnValue VisibleForTesting \
        Transactional Object Serializable Cloneable RandomAccess",
    ..Unwritten::NOTHING
};

/// Serializers, mappers and templates call those of any bean.
fn is_accessor(name: &str, method: &Definition) -> bool {
    [("get", 0), ("is", 0), ("set", 1)].into_iter().any(|(verb, count)| {
        name.strip_prefix(verb).is_some_and(|rest| rest.starts_with(char::is_uppercase))
            && method.arity.is_none_or(|[least, _]| least == count)
    })
}

fn holds_tests(path: &str, facts: &Facts) -> bool {
    let stem = paths::stem(path);
    let is_named = ["Test", "Tests", "TestCase", "IT"].iter().any(|end| stem.ends_with(end))
        || stem.starts_with("Test");
    let is_base = stem.starts_with("Abstract") || stem.contains("Base");
    // JUnit 3 has no annotations, and a class may inherit all of its tests.
    let may_inherit = is_named && !is_base;
    facts.definitions.iter().any(|definition| {
        definition.is_test
            || may_inherit && definition.kind == Kind::Class && !definition.bases.is_empty()
    })
}
