//! The routes that `Route::resource` and its kin stand for.

use super::routes::Chain;
use crate::plurals::singular;
use crate::run::Value;

/// Each method of a controller, its verbs, whether it is about one item, and the end of its URL.
const ACTIONS: [(&str, &str, bool, &str); 7] = [
    ("index", "GET", false, ""),
    ("create", "GET", false, "/create"),
    ("store", "POST", false, ""),
    ("show", "GET", true, ""),
    ("edit", "GET", true, "/edit"),
    ("update", "PUT PATCH", true, ""),
    ("destroy", "DELETE", true, ""),
];

/// `kind` is the router's method. Dots in `name` nest one resource in another.
pub(super) fn actions(
    name: &str,
    kind: &str,
    chain: &Chain<'_, '_>,
) -> Vec<(&'static str, Vec<String>, String)> {
    let listed = |option| Vec::from_iter(chain.given(option).into_iter().filter_map(Value::text));
    let (only, except, is_single) = (listed("only"), listed("except"), kind.ends_with("ingleton"));
    let renamed =
        Vec::from_iter(chain.given("parameters").into_iter().filter_map(Value::entries).flatten());
    let parameter = |resource: &str| {
        let given = renamed
            .iter()
            .find(|(key, _)| key.text().as_deref() == Some(resource))
            .and_then(|(_, it)| it.text());
        format!("{{{}}}", given.unwrap_or_else(|| singular(resource)).replace('-', "_"))
    };
    let (prefix, nested) = name.rsplit_once('/').unwrap_or(("", name));
    let (parents, own) = nested.rsplit_once('.').unwrap_or(("", nested));
    let parents = String::from_iter(
        parents.split_terminator('.').map(|it| format!("{it}/{}/", parameter(it))),
    );
    let is_offered = |action: &str| match action {
        "create" | "edit" if kind.starts_with("api") => false,
        "index" => !is_single,
        "create" | "store" => !is_single || chain.has("creatable"),
        "destroy" => !is_single || chain.has("creatable") || chain.has("destroyable"),
        _ => true,
    };
    let is_chosen = |action: &str| {
        (only.is_empty() || only.iter().any(|it| it == action))
            && except.iter().all(|it| it != action)
    };
    let chosen = ACTIONS.into_iter().filter(|it| is_offered(it.0) && is_chosen(it.0));
    let routes = chosen.map(|(action, methods, is_of_item, end)| {
        let parents = if is_of_item && chain.has("shallow") { "" } else { &parents };
        let item =
            if is_of_item && !is_single { format!("/{}", parameter(own)) } else { String::new() };
        (
            action,
            methods.split(' ').map(str::to_owned).collect(),
            format!("{prefix}/{parents}{own}{item}{end}"),
        )
    });
    routes.collect()
}
