//! What every view works from, and how it links to other pages.

use std::collections::BTreeSet;

pub(crate) use codelore_api::wording::counted;
use codelore_api::{Catalog, Error, ForgeLinks, LinkTarget, MapScope, PageSummary, Snapshot};
use maud::{Markup, Render, html};

use crate::route::{Route, Tool};

pub(crate) struct Site<'a> {
    pub(crate) snapshot: &'a Snapshot,
    pub(crate) catalog: &'a Catalog,
    pub(crate) name: String,
    pub(crate) pages: Vec<PageSummary>,
    /// Sorted.
    page_ids: Vec<String>,
    pub(crate) mode: Mode,
    /// Sorted.
    pub(crate) files: Vec<&'a str>,
}

pub(crate) enum Mode {
    /// `version` counts the changes to the tree, so that an open page can tell that it is outdated.
    Served { version: u64 },
    /// Only these files and folders have pages. With `forge`, none of those pages has code.
    Exported { paths: BTreeSet<String>, forge: Option<ForgeLinks> },
}

impl<'a> Site<'a> {
    pub(crate) fn new(snapshot: &'a Snapshot, mode: Mode) -> Result<Site<'a>, Error> {
        let catalog = snapshot.catalog()?;
        Ok(Site::with_pages(snapshot, catalog, catalog.pages().pages, mode))
    }

    /// A site that has only some of the catalog's pages.
    pub(crate) fn with_pages(
        snapshot: &'a Snapshot,
        catalog: &'a Catalog,
        pages: Vec<PageSummary>,
        mode: Mode,
    ) -> Site<'a> {
        let mut page_ids: Vec<String> = pages.iter().map(|page| page.id.clone()).collect();
        page_ids.sort_unstable();
        let (name, files) = (catalog.name(), catalog.files().collect());
        Site { snapshot, catalog, name, pages, page_ids, mode, files }
    }

    /// Where links to code lead, if the site has none of its own.
    pub(crate) fn forge(&self) -> Option<&ForgeLinks> {
        match &self.mode {
            Mode::Exported { forge, .. } => forge.as_ref(),
            Mode::Served { .. } => None,
        }
    }

    /// Nothing if there is no such page.
    pub(crate) fn href(&self, route: &Route) -> Option<String> {
        match (&self.mode, route) {
            (_, Route::Code(path)) if self.files_at(path).next().is_none() => None,
            (Mode::Served { .. }, _) => Some(route.address()),
            (Mode::Exported { .. }, Route::Tool(_)) => None,
            (Mode::Exported { .. }, Route::Page(id))
                if self.page_ids.binary_search(id).is_err() =>
            {
                None
            }
            (Mode::Exported { forge: Some(forge), .. }, Route::Code(path)) => forge.to(path, None),
            (
                Mode::Exported { paths, .. },
                Route::Code(path) | Route::Map(MapScope::File(path)),
            ) => paths.contains(path).then(|| route.file_name()),
            (Mode::Exported { .. }, _) => Some(route.file_name()),
        }
    }

    /// The file with this path, or those in the folder.
    pub(crate) fn files_at<'b>(&'b self, path: &'b str) -> impl Iterator<Item = &'a str> + 'b {
        let later = self.files[self.files.partition_point(|it| *it < path)..].iter().copied();
        later.take_while(move |it| if is_folder(path) { it.starts_with(path) } else { *it == path })
    }

    pub(crate) fn asset(&self, name: &str) -> String {
        format!("{}{name}", if matches!(self.mode, Mode::Served { .. }) { "/" } else { "" })
    }

    /// Some lines of a file, or of the page that is stored there.
    pub(crate) fn place(&self, path: &str, lines: Option<[u32; 2]>) -> Option<String> {
        let page = self.pages.iter().find(|page| page.path == path);
        let route =
            page.map_or_else(|| Route::Code(path.to_owned()), |it| Route::Page(it.id.clone()));
        let href = self.href(&route)?;
        match self.forge().filter(|_| page.is_none()) {
            Some(forge) => forge.to(path, lines),
            None => Some(href + &lines.map(fragment).unwrap_or_default()),
        }
    }

    pub(crate) fn tool(&self, tool: Tool, name: &str, value: &str) -> Option<String> {
        let query =
            form_urlencoded::Serializer::new(String::new()).append_pair(name, value).finish();
        Some(format!("{}?{query}", self.href(&Route::Tool(tool))?))
    }

    pub(crate) fn target(&self, target: &LinkTarget<'_>) -> Option<String> {
        match target {
            LinkTarget::Page(page) => self.href(&Route::Page(page.summary.id.clone())),
            LinkTarget::Path(path) => {
                self.place(path, None).or_else(|| self.place(&format!("{path}/"), None))
            }
            LinkTarget::Web(url) => Some(url.clone()),
            _ => None,
        }
    }

    pub(crate) fn link(&self, route: &Route, label: impl Render) -> Markup {
        link(self.href(route), label)
    }
}

/// The label alone, if it leads nowhere.
pub(crate) fn link(href: Option<String>, label: impl Render) -> Markup {
    html! { @if let Some(href) = href { a href=(href) { (label) } } @else { span { (label) } } }
}

pub(crate) fn fragment([first, last]: [u32; 2]) -> String {
    if first == last { format!("#L{first}") } else { format!("#L{first}-{last}") }
}

pub(crate) fn is_folder(path: &str) -> bool {
    path.is_empty() || path.ends_with('/')
}

/// A path as its folder, with the final `/`, and its name.
pub(crate) fn split_path(path: &str) -> (&str, &str) {
    path.split_at(path.trim_end_matches('/').rfind('/').map_or(0, |at| at + 1))
}

/// A path whose folder is set more lightly than its name.
pub(crate) fn path_label(path: &str) -> Markup {
    let (folder, name) = split_path(path);
    html! { span.path { span.folder { (folder) } (name) } }
}
