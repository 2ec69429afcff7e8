//! The specifiers that name something from outside the repository.

use super::packages::split_specifier;

/// The package of `node:fs`, `npm:chalk@5`, a URL or the like.
pub(super) fn by_scheme(specifier: &str) -> Option<String> {
    let (scheme, rest) = specifier.split_once(':')?;
    if scheme.is_empty() || !scheme.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-') {
        return None;
    }
    let name = split_specifier(rest.trim_start_matches('/')).0;
    // The name ends up in pages, and an address may hold a password or a token.
    let host = name.rsplit('@').next().and_then(|host| host.split(['?', '#']).next());
    let name = host.filter(|_| rest.starts_with("//")).unwrap_or(name);
    Some(match scheme {
        "npm" | "jsr" => {
            name.rsplit_once('@').filter(|it| !it.0.is_empty()).map_or(name, |it| it.0).to_owned()
        }
        "http" | "https" => name.to_owned(),
        "data" => "data:".to_owned(),
        _ => format!("{scheme}:{name}"),
    })
}

pub(super) fn is_package_name(name: &str) -> bool {
    let is_word = |word: &str| word.starts_with(|first: char| first.is_ascii_alphanumeric());
    match name.strip_prefix('@') {
        Some(scoped) => is_word(scoped) && scoped.contains('/'),
        None => is_word(name),
    }
}

/// Whether Node has a module of this name that needs no `node:` before it.
pub(super) fn is_builtin(name: &str) -> bool {
    const BUILTINS: [&str; 42] = [
        "assert",
        "async_hooks",
        "buffer",
        "child_process",
        "cluster",
        "console",
        "constants",
        "crypto",
        "dgram",
        "diagnostics_channel",
        "dns",
        "domain",
        "events",
        "fs",
        "http",
        "http2",
        "https",
        "inspector",
        "module",
        "net",
        "os",
        "path",
        "perf_hooks",
        "process",
        "punycode",
        "querystring",
        "readline",
        "repl",
        "stream",
        "string_decoder",
        "sys",
        "timers",
        "tls",
        "trace_events",
        "tty",
        "url",
        "util",
        "v8",
        "vm",
        "wasi",
        "worker_threads",
        "zlib",
    ];
    BUILTINS.binary_search(&name).is_ok()
}
