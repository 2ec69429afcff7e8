//! The requests that net/http and httptest make.

use super::last_name;
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Run, Watch, below};

const CLIENTS: &[&str] = &[
    "net/http.Client().Get",
    "net/http.Client().Head",
    "net/http.Client().Post",
    "net/http.Client().PostForm",
    "net/http.DefaultClient.Get",
    "net/http.DefaultClient.Post",
    "net/http.Get",
    "net/http.Head",
    "net/http.NewRequest",
    "net/http.NewRequestWithContext",
    "net/http.Post",
    "net/http.PostForm",
    "net/http/httptest.NewRequest",
    "net/http/httptest.NewRequestWithContext",
    "net/http/httptest.NewServer().Client().Get",
    "net/http/httptest.NewServer().Client().Post",
    "net/http/httptest.Server().Client().Get",
    "net/http/httptest.Server().Client().Post",
];

pub(super) const RULE: Rule =
    Rule { watch: Watch { names: CLIENTS, telling, ..Watch::NOTHING }, apply };

/// The last is that of the URL.
fn telling(path: &str) -> Option<&'static [usize]> {
    let rest = CLIENTS.iter().find_map(|client| below(client, path))?;
    Some(match last_name(path) {
        _ if !rest.is_empty() => &[],
        "NewRequest" => &[0, 1],
        "NewRequestWithContext" => &[1, 2],
        _ => &[0],
    })
}

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    for call in run.calls_of_anyone().filter(|call| !call.is_write()) {
        let (method, url) = match telling(&call.path()) {
            Some(&[method, url]) => (call.at(method).and_then(|method| method.text()), url),
            Some(&[url]) => (Some(call.name().replace("Form", "")), url),
            _ => continue,
        };
        // An empty method means GET.
        let method = method.as_deref().map(|method| if method.is_empty() { "GET" } else { method });
        call.at(url).into_iter().for_each(|url| found.request(call, method, "", url));
    }
}
