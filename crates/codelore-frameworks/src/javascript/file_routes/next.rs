//! Both routers of Next.js.

use super::{Framework, Site, segments_of};
use crate::application::{Route, UNKNOWN_PART};
use crate::javascript::shared::texts;

pub(super) const FRAMEWORK: Framework =
    Framework { name: "Next.js", package: "next", config: "next.config", owns_config: true, read };

/// The files that give metadata, each with the name that it is served under.
const METADATA: &[(&str, &str)] =
    &[("sitemap", "sitemap.xml"), ("robots", "robots.txt"), ("manifest", "manifest.webmanifest")];

fn read(site: &mut Site<'_, '_>) {
    site.base = site.setting(&["basePath"]);
    let listed = site.setting(&["pageExtensions"]).map(texts);
    let extensions = listed
        .filter(|listed| !listed.iter().any(|extension| extension.contains(UNKNOWN_PART)))
        .unwrap_or_else(|| ["tsx", "ts", "jsx", "js"].map(str::to_owned).to_vec());
    let pages = |folders: &[&str]| -> Vec<_> {
        let files = site.files(site.first_folder(folders)).into_iter();
        let bare = files.filter_map(|(file, path)| {
            let stems = extensions.iter().filter_map(|it| path.strip_suffix(it)?.strip_suffix('.'));
            Some((file, stems.min_by_key(|stem| stem.len())?))
        });
        bare.collect()
    };
    let (in_app, in_pages) = (pages(&["app", "src/app"]), pages(&["pages", "src/pages"]));
    read_app(site, in_app);
    for (file, path) in in_pages {
        let segments = segments_of(path);
        let method = if segments.first() == Some(&"api") { Route::ANY } else { "GET" };
        let is_special = matches!(path, "_app" | "_document" | "_error" | "404" | "500");
        let is_helper = site.run.codebase().project.is_source(file)
            && site.export(file, "default").is_none()
            && !site.run.codebase().project.facts(file).exports.is_empty();
        if !is_special && !is_helper {
            site.add(file, method, &segments, site.page(file));
        }
    }
}

fn read_app(site: &mut Site<'_, '_>, mut files: Vec<(codelore_facts::FileId, &str)>) {
    // The page of a slot has a URL of its own only where no other page has that.
    files.sort_by_key(|(_, path)| path.contains('@'));
    for (file, path) in files {
        let mut folders: Vec<&str> = path.split('/').collect();
        let Some(name) = folders.pop() else { continue };
        // These folders are private, or show another route's page in place.
        if folders.iter().any(|folder| folder.starts_with('_') || folder.starts_with("(.")) {
            continue;
        }
        let is_slot = folders.extract_if(.., |folder| folder.starts_with('@')).count() > 0;
        let decoded: Vec<String> = folders.iter().map(|it| it.replace("%5F", "_")).collect();
        let mut segments: Vec<&str> = decoded.iter().map(String::as_str).collect();
        let metadata = METADATA.iter().find(|(own, _)| *own == name);
        if name == "route" {
            site.add_exported(file, &segments);
        } else if name == "page" || metadata.is_some() && site.export(file, "default").is_some() {
            segments.extend(metadata.map(|(_, served)| served));
            let before = site.routes.len();
            site.add(file, "GET", &segments, site.page(file));
            let (earlier, added) = site.routes.split_at(before);
            if is_slot && earlier.iter().any(|route| route.url == added[0].url) {
                site.routes.truncate(before);
            }
        }
    }
}
