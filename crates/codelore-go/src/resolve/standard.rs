//! What comes with Go itself.

/// The first element of each import path of the standard library.
const ROOTS: &[&str] = &[
    "archive",
    "arena",
    "bufio",
    "builtin",
    "bytes",
    "cmp",
    "compress",
    "container",
    "context",
    "crypto",
    "database",
    "debug",
    "embed",
    "encoding",
    "errors",
    "expvar",
    "flag",
    "fmt",
    "go",
    "hash",
    "html",
    "image",
    "index",
    "internal",
    "io",
    "iter",
    "log",
    "maps",
    "math",
    "mime",
    "net",
    "os",
    "path",
    "plugin",
    "reflect",
    "regexp",
    "runtime",
    "simd",
    "slices",
    "sort",
    "strconv",
    "strings",
    "structs",
    "sync",
    "syscall",
    "testing",
    "text",
    "time",
    "unicode",
    "unique",
    "unsafe",
    "uuid",
    "weak",
];

pub(crate) fn is_standard(import_path: &str) -> bool {
    ROOTS.binary_search(&first_element(import_path)).is_ok()
}

pub(super) fn first_element(import_path: &str) -> &str {
    import_path.split_once('/').map_or(import_path, |(first, _)| first)
}

/// Whether a package may have generic functions, which can return a type of the caller's.
pub(crate) fn may_be_generic(import_path: &str) -> bool {
    let packages = ["cmp", "errors", "iter", "maps", "slices", "sync", "unique", "weak"];
    packages.contains(&import_path) || !is_standard(import_path)
}

/// The name in the stubs of an item such as `slices.Clone`.
pub(crate) fn stub_of(path: &str) -> Option<&str> {
    match path.split_once('.').unwrap_or(("", path)) {
        ("maps", "All") => Some("MapAll"),
        ("maps", "Collect") => Some("MapCollect"),
        ("maps", "Keys") => Some("MapKeys"),
        ("maps", "Values") => Some("MapValues"),
        ("cmp" | "errors" | "iter" | "slices" | "sync" | "sync/atomic", name)
        | ("maps", name @ "Clone")
        | ("", name @ ("append" | "make" | "max" | "min" | "new")) => Some(name),
        _ => None,
    }
}

pub(super) fn is_predeclared(name: &str) -> bool {
    let sized = name.trim_end_matches(|digit: char| digit.is_ascii_digit());
    matches!(sized, "int" | "uint" | "float" | "complex")
        || matches!(name, "any" | "bool" | "byte" | "comparable" | "error" | "rune" | "string")
        || matches!(name, "uintptr" | "iota" | "nil" | "cap" | "len" | "copy")
        || stub_of(name).is_some()
}

/// The methods of the standard interfaces that others often embed.
pub(super) fn interface_methods(path: &str) -> Option<&'static [&'static str]> {
    Some(match path.split_once('.').unwrap_or(("", path)) {
        ("", "any") => &[],
        ("", "error") => &["Error"],
        ("context", "Context") => &["Deadline", "Done", "Err", "Value"],
        ("fmt", "Stringer") => &["String"],
        ("io", "Closer") => &["Close"],
        ("io", "Reader") => &["Read"],
        ("io", "ReaderAt") => &["ReadAt"],
        ("io", "ReadCloser") => &["Read", "Close"],
        ("io", "ReadSeeker") => &["Read", "Seek"],
        ("io", "ReadSeekCloser") => &["Read", "Seek", "Close"],
        ("io", "ReadWriter") => &["Read", "Write"],
        ("io", "ReadWriteCloser") => &["Read", "Write", "Close"],
        ("io", "Seeker") => &["Seek"],
        ("io", "Writer") => &["Write"],
        ("io", "WriteCloser") => &["Write", "Close"],
        ("net/http", "Handler") => &["ServeHTTP"],
        ("sort", "Interface") => &["Len", "Less", "Swap"],
        ("sync", "Locker") => &["Lock", "Unlock"],
        _ => return None,
    })
}
