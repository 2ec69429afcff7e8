//! The site as a folder of files.

use std::collections::BTreeSet;
use std::path::Path;

use codelore_api::{
    Catalog, Codelore, Error, ErrorKind, Export, MapNodeKind, MapScope, PageKind, Snapshot,
};
use rayon::prelude::*;

use crate::frame::{self, View};
use crate::route::{MEASURES, Route};
use crate::server::parameters::Parameters;
use crate::site::{Mode, Site, is_folder, split_path};
use crate::views::{self, map::MOST_DRAWN};
use crate::{ASSETS, search_index};

/// What an export has besides the wiki, the map and the rankings. It is made to be published, so
/// by default it has neither.
#[derive(Clone, Copy, Debug, Default)]
pub struct Included {
    /// The files that a page cites or a domain's map draws: all of a large repository would be
    /// hundreds of megabytes.
    pub code: bool,
    /// The texts that were ingested.
    pub documents: bool,
}

/// Writes the site into `out`, or else into `.lore/exports/site`.
pub fn export(
    codelore: &Codelore,
    out: Option<&Path>,
    included: Included,
) -> Result<Export, Error> {
    codelore.save_site(codelore.with_snapshot(|snapshot| site_files(snapshot, included))?, out)
}

/// Each with its name.
fn site_files(snapshot: &Snapshot, included: Included) -> Result<Vec<(String, String)>, Error> {
    let catalog = snapshot.catalog()?;
    let mut routes = vec![Route::Home, Route::Drift];
    routes.extend(MEASURES.map(|it| Route::Rank(it.0)));
    let mut paths = BTreeSet::new();
    let mut pages = catalog.pages().pages;
    pages.retain(|page| included.documents || page.kind != PageKind::Document);
    for summary in &pages {
        let cited = catalog.page(&summary.path)?.lines.iter().flat_map(|line| &line.code);
        paths.extend(cited.filter_map(|citation| citation.path.clone()));
        routes.push(Route::Page(summary.id.clone()));
    }
    routes.extend(domain_maps(catalog, &mut paths)?.into_iter().map(Route::Map));
    let folders = |path: &String| {
        let above = std::iter::successors(Some(path.as_str()), |it| {
            (!it.is_empty()).then(|| split_path(it).0)
        });
        above.map(str::to_owned).collect::<Vec<_>>()
    };
    if included.code {
        paths = paths.iter().flat_map(folders).collect();
        routes.extend(paths.iter().cloned().map(Route::Code));
    } else {
        // The others have no map, and so no page at all.
        paths.retain(|path| catalog.is_source(path));
    }
    let files = paths.iter().filter(|path| !is_folder(path));
    routes.extend(files.cloned().map(MapScope::File).map(Route::Map));

    // The catalog has given the warnings that each ranking would repeat.
    let quiet = snapshot.clone().observe(|_| {});
    let forge = (!included.code).then(|| catalog.forge_links());
    let site = &Site::with_pages(&quiet, catalog, pages, Mode::Exported { paths, forge });
    let page = |route: &Route| {
        let view = match views::of(site, route, &Parameters::default()) {
            // Only a source file has a map, and nothing links to that of any other.
            Err(error) if error.kind() == ErrorKind::Argument && matches!(route, Route::Map(_)) => {
                return None;
            }
            // Such as a picture that a page cites.
            Err(error) if error.kind() == ErrorKind::Argument => {
                View::wide("Not shown", frame::failure(&error))
            }
            Err(error) => return Some(Err(error)),
            Ok(view) => view,
        };
        Some(Ok((route.file_name(), frame::framed(site, route, &view))))
    };
    let mut files = routes.par_iter().filter_map(page).collect::<Result<Vec<_>, Error>>()?;
    files.extend(ASSETS.map(|(name, _, text)| (name.to_owned(), text.to_owned())));
    files.push((search_index::NAME.to_owned(), search_index::script(site)));
    Ok(files)
}

/// Also adds the files that they draw to `paths`.
fn domain_maps(catalog: &Catalog, paths: &mut BTreeSet<String>) -> Result<Vec<MapScope>, Error> {
    let (mut scopes, mut waiting) = (Vec::new(), vec![MapScope::Top]);
    while let Some(scope) = waiting.pop() {
        for (node, position) in catalog.map(&scope)?.nodes.into_iter().zip(0..) {
            match node.kind {
                MapNodeKind::Domain => waiting.push(MapScope::Domain(node.name)),
                _ => paths.extend((position < MOST_DRAWN && node.is_main).then_some(node.name)),
            }
        }
        scopes.push(scope);
    }
    Ok(scopes)
}
