//! Nuxt's pages and server routes.

use codelore_facts::paths;

use super::{Framework, METHODS, SCRIPTS, Site, segments_of};
use crate::application::Route;
use crate::run::Value;

pub(super) const FRAMEWORK: Framework =
    Framework { name: "Nuxt", package: "nuxt", config: "nuxt.config", owns_config: true, read };

fn read(site: &mut Site<'_, '_>) {
    site.base = site.setting(&["app", "baseURL"]).or_else(|| site.setting(&["router", "base"]));
    let chosen = |keys: &[&str]| site.setting(keys).and_then(Value::text);
    let (source, server) = (chosen(&["srcDir"]), chosen(&["serverDir"]));
    let pages = chosen(&["dir", "pages"]).unwrap_or_else(|| "pages".to_owned());
    let in_source = |inner: &str| format!("{}/{inner}", source.as_deref().unwrap_or("app"));
    let pages = site.first_folder(&[&in_source(&pages), &pages]);
    let server = site.first_folder(&[server.as_deref().unwrap_or("server"), &in_source("server")]);
    read_pages(site, pages);
    read_server(site, server);
}

fn read_pages(site: &mut Site<'_, '_>, folder: Option<String>) {
    let files = site.files(folder);
    for &(file, path) in &files {
        let Some((bare, "vue" | "tsx" | "jsx")) = path.rsplit_once('.') else { continue };
        // A page beside a folder of its name is the frame around that folder's pages.
        let index = format!("{bare}/index.vue");
        let is_frame = files.binary_search_by_key(&index.as_str(), |&(_, other)| other).is_ok();
        if !is_frame && !paths::file_name(path).starts_with('-') {
            let bare = bare.trim_end_matches(".client").trim_end_matches(".server");
            site.add(file, "GET", &segments_of(bare), site.page(file));
        }
    }
}

fn read_server(site: &mut Site<'_, '_>, folder: Option<String>) {
    let (mut guards, first) = (Vec::new(), site.routes.len());
    for (file, path) in site.files(folder) {
        let Some((bare, _)) = path.rsplit_once('.').filter(|it| SCRIPTS.contains(&it.1)) else {
            continue;
        };
        let named = bare.rsplit_once('.').filter(|it| METHODS.contains(&&*it.1.to_uppercase()));
        let (bare, method) = named.unwrap_or((bare, Route::ANY));
        let served = match bare.split_once('/') {
            Some(("api", _)) => bare,
            Some(("routes", inner)) => inner,
            Some(("middleware", name)) => {
                guards.push(name.to_owned());
                continue;
            }
            _ => continue,
        };
        if let Some(handler) = site.export(file, "default") {
            site.add(file, method, &segments_of(served), handler);
        }
    }
    site.routes[first..].iter_mut().for_each(|route| route.guards = guards.clone());
}
