//! Which names of the standard library lead to which items of `stubs/standard.pyi.txt`.

const MODULES: &[&str] = &[
    "asyncio",
    "builtins",
    "collections",
    "concurrent",
    "contextlib",
    "contextvars",
    "copy",
    "dataclasses",
    "enum",
    "functools",
    "itertools",
    "queue",
    "types",
    "typing",
    "typing_extensions",
    "weakref",
];

pub(super) fn item_at(path: &str) -> Option<&str> {
    let (module, name) = path.rsplit_once('.')?;
    let is_module = MODULES.contains(&module.trim_end_matches(".abc").trim_end_matches(".futures"));
    is_module.then(|| match name {
        "IntEnum" | "StrEnum" | "Flag" | "IntFlag" => "Enum",
        "TypeIs" => "TypeGuard",
        "ReferenceType" => "ref",
        "reversed" | "islice" | "cycle" => "iter",
        "zip_longest" | "product" => "zip",
        "AsyncExitStack" => "ExitStack",
        "min" => "max",
        "deepcopy" | "replace" => "copy",
        "wait_for" | "shield" | "ensure_future" => "create_task",
        _ => container_named(name).unwrap_or(name),
    })
}

/// The item for a generic type whose subscript makes an assignment a type alias.
pub(super) fn container_named(name: &str) -> Option<&'static str> {
    Some(match name {
        "list" | "List" | "deque" | "Deque" | "MutableSequence" | "UserList" => "list",
        "set" | "Set" | "frozenset" | "FrozenSet" | "MutableSet" | "WeakSet" => "set",
        "dict" | "Dict" | "defaultdict" | "DefaultDict" | "OrderedDict" | "ChainMap" => "dict",
        "MutableMapping" | "UserDict" | "WeakKeyDictionary" | "WeakValueDictionary" => "dict",
        "Mapping" | "MappingProxyType" => "Mapping",
        "tuple" | "Tuple" => "AnyTuple",
        "Sequence" => "Sequence",
        "Iterable" | "Collection" | "Reversible" | "AbstractSet" => "Iterable",
        "KeysView" | "ValuesView" => "Iterable",
        "Iterator" => "Iterator",
        "Generator" => "Generator",
        "AsyncIterable" | "AsyncIterator" | "AsyncGenerator" => "AsyncIterator",
        "Awaitable" => "Awaitable",
        "Coroutine" => "Coroutine",
        "Future" | "Task" => "Future",
        "ContextManager" | "AbstractContextManager" => "ContextManager",
        "AsyncContextManager" | "AbstractAsyncContextManager" => "AsyncContextManager",
        "ContextVar" => "ContextVar",
        _ => return None,
    })
}
