//! Which item of the stubs stands for a path from outside the repository.

/// Many types pass values on in the same way, and share one stub.
pub(super) fn stub_of(path: &str) -> Option<&str> {
    let (module, name) = path.rsplit_once('.')?;
    let package = module.split('.').next()?;
    let is_standard = matches!(package, "std" | "core" | "alloc");
    Some(match name {
        "Arc" | "Rc" => "Arc",
        "Mutex" | "RwLock" => match package {
            "parking_lot" | "lock_api" | "spin" => "RefCell",
            "tokio" | "futures" | "async_std" | "async_lock" => "AsyncMutex",
            _ => "Mutex",
        },
        "MutexGuard" | "RwLockReadGuard" | "RwLockWriteGuard" | "Lazy" => "Guard",
        "HashMap" | "BTreeMap" | "FxHashMap" | "IndexMap" => "HashMap",
        "HashSet" | "BTreeSet" | "FxHashSet" | "IndexSet" => "Vec",
        "OnceLock" | "OnceCell" => "OnceLock",
        "Future" | "BoxFuture" => "Future",
        // By convention this is an alias of `Result` with the package's own error.
        _ if name.ends_with("Result") => "Result",
        _ if !is_standard => return None,
        "Cow" | "Ref" | "RefMut" | "ManuallyDrop" | "LazyLock" | "LazyCell" | "Peekable" => "Guard",
        "VecDeque" | "LinkedList" | "BinaryHeap" => "Vec",
        "DoubleEndedIterator" | "ExactSizeIterator" => "Iterator",
        "Iter" | "IterMut" | "IntoIter" if module.ends_with("slice") || module.ends_with("vec") => {
            "Iterator"
        }
        "take" | "replace" if module.ends_with(".mem") => "Taken",
        _ => name,
    })
}
