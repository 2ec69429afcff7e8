//! What Python and its test runners call by themselves.

use codelore_facts::{Definition, Facts, Kind, Unwritten, has_word, paths};

pub(crate) const UNWRITTEN: Unwritten = Unwritten {
    holds_tests,
    is_protocol_method: |name, _| name.starts_with("__") && name.ends_with("__") || is_ducks(name),
    plain_marks: "property setter deleter getter classmethod staticmethod cached_property \
        abstractmethod overload override final wraps cache lru_cache contextmanager \
        asynccontextmanager dataclass total_ordering runtime_checkable deprecated no_type_check \
        object Generic Protocol ABC NamedTuple TypedDict Exception dict list set tuple str int Mapping \
        MutableMapping Sequence Iterator Iterable click",
    module_listers: "iter_modules walk_packages",
    ..Unwritten::NOTHING
};

/// Libraries take any object with these for a file, a container, a generator or a serializer.
fn is_ducks(name: &str) -> bool {
    const NAMES: &str = "read readline readlines readinto write writelines flush close seek tell \
        fileno isatty send throw aclose find_spec create_module exec_module get keys items values \
        pop setdefault update clear copy append extend insert remove add discard dumps loads";
    has_word(NAMES, name)
}

fn holds_tests(path: &str, facts: &Facts) -> bool {
    let is_collected = crate::is_test_file(path);
    let is_test = |definition: &Definition| match (definition.kind, facts.name(definition.name)) {
        _ if definition.parent.is_some() => false,
        // It may inherit all of its tests.
        (Kind::Class, name) => definition.is_test || is_collected && name.contains("Test"),
        (_, name) => is_collected && (name.starts_with("test") || name.starts_with("Test")),
    };
    paths::stem(path) != "conftest" && facts.definitions.iter().any(is_test)
}
