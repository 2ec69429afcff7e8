//! SvelteKit's pages, actions and endpoints.

use std::collections::BTreeMap;

use codelore_facts::{FileId, SymbolId, paths};

use super::{Framework, Site};
use crate::application::{Handler, Route};
use crate::codebase::Codebase;
use crate::javascript::clients::SVELTEKIT_EVENT;
use crate::javascript::shared::{exported_value, fields};
use crate::run::{Supplier, Suppliers, Value};

pub(super) const FRAMEWORK: Framework = Framework {
    name: "SvelteKit",
    package: "@sveltejs/kit",
    config: "svelte.config",
    owns_config: false,
    read,
};

fn read(site: &mut Site<'_, '_>) {
    site.base = site.setting(&["kit", "paths", "base"]);
    let chosen = site.setting(&["kit", "files", "routes"]).and_then(Value::text);
    // For each folder, what is known to serve its page and how well it stands for that.
    let mut pages = BTreeMap::<&str, (u8, FileId, Handler)>::new();
    for (file, path) in site.files(site.first_folder(&[chosen.as_deref().unwrap_or("src/routes")]))
    {
        let (folder, name) = (paths::parent(path), paths::file_name(path));
        let segments: Vec<&str> = folder.split('/').collect();
        let load = |rank| site.export(file, "load").map(|load| (rank, file, load));
        let page = match name.rsplit_once('.') {
            Some(("+server", "ts" | "js")) => {
                site.add_exported(file, &segments);
                if let Some(handler) = site.export(file, "fallback") {
                    site.add(file, Route::ANY, &segments, handler);
                }
                None
            }
            Some(("+page.server", "ts" | "js")) => {
                let page = load(2);
                add_actions(site, file, &segments);
                page
            }
            Some(("+page", "ts" | "js")) => load(0),
            Some((stem, _)) if stem == "+page" || stem.starts_with("+page@") => {
                Some((1, file, site.page(file)))
            }
            _ => None,
        };
        pages.extend(
            page.filter(|page| pages.get(folder).is_none_or(|other| other.0 < page.0))
                .map(|page| (folder, page)),
        );
    }
    for (folder, (_, file, handler)) in pages {
        site.add(file, "GET", &folder.split('/').collect::<Vec<_>>(), handler);
    }
}

/// A form posts to its page, and names any action but the default one in the query.
fn add_actions(site: &mut Site<'_, '_>, file: FileId, segments: &[&str]) {
    let Some(whole) = site.export(file, "actions") else { return };
    let actions = exported_value(site.run, file, "actions").map(fields).unwrap_or_default();
    if actions.is_empty() {
        site.add(file, "POST", segments, whole);
    }
    for (name, action) in actions {
        let before = site.routes.len();
        site.add(file, "POST", segments, action.handler());
        for route in site.routes[before..].iter_mut().filter(|_| name != "default") {
            route.url = format!("{}?/{name}", route.url);
        }
    }
}

/// The functions of a route's files are given an event, whose `fetch` requests other routes.
pub(in crate::javascript) fn supply_events(codebase: Codebase<'_>, suppliers: &mut Suppliers) {
    let is_route = |path: &str| {
        ["+page.", "+layout.", "+server."].iter().any(|it| paths::file_name(path).starts_with(it))
    };
    for (file, path) in codebase.own_files() {
        if !is_route(path) || !codebase.project.is_source(file) {
            continue;
        }
        let facts = codebase.project.facts(file);
        for (definition, function) in facts.indexed_definitions() {
            let name = facts.name(function.name);
            if name == "load" || super::METHODS.contains(&name) {
                // A parameter that is a pattern has no name.
                let given =
                    ["", "event"].map(|it| (it.to_owned(), Supplier::Outside(SVELTEKIT_EVENT)));
                suppliers.insert(SymbolId { file, definition }, given.to_vec());
            }
        }
    }
}
