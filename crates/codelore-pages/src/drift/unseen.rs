//! Whether code that the wiki was written from is out of sight.

use std::collections::BTreeSet;

use codelore_index::{Repo, Unseen};
use codelore_lang::{Language, paths};

use crate::Wiki;
use crate::anchor::{Anchor, Basis};
use crate::page::{Owner, Page};
use crate::store::Coverage;

/// While there is one, ranks and uses are those of a part of the code, and prove nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct UnseenCode {
    /// One of the files or folders, if one is known.
    pub path: Option<String>,
    pub cause: Unseen,
}

impl UnseenCode {
    pub(super) fn of(repo: &Repo, pages: &[&Page]) -> Option<UnseenCode> {
        let scopes: Vec<_> = pages.iter().filter_map(|page| page.scope()).collect();
        let covered = || scopes.iter().flat_map(|scope| &scope.paths);
        let written_from = Wiki::at(repo.root()).coverage().ok()?;
        let is_filtered_anew = written_from.filters != *repo.filters();
        let unseen_at = |path: &str| {
            // A manifest outside the filters is read all the same.
            let is_read = !is_filtered_anew && repo.file_at(path).is_some();
            let cause = out_of_sight(repo, path).filter(|_| !is_read)?;
            // One file that has grown too large takes nothing else with it.
            let is_lone = cause == Unseen::Skipped
                && repo.skipped().iter().any(|file| file.path == path && !path.ends_with('/'));
            (!is_lone).then(|| UnseenCode { path: Some(path.to_owned()), cause })
        };
        let of_scopes = || covered().find_map(|path| unseen_at(path));
        let of_lines = || {
            let lines = pages
                .iter()
                .flat_map(|page| &page.passages)
                .filter(|line| line.owner == Owner::Build);
            let mut anchors =
                lines.flat_map(|line| &line.provenance.anchors).map(|stored| Anchor::parse(stored));
            anchors.find_map(|anchor| match &anchor.basis {
                Basis::UsedBy(user) => unseen_at(user).or_else(|| unseen_at(&anchor.target.path)),
                _ => unseen_at(&anchor.target.path),
            })
        };
        let of_filters = || {
            let is_narrower = is_filtered_anew
                && !scopes.is_empty()
                && repo.hides_sources_of(&written_from.filters);
            is_narrower.then_some(UnseenCode { path: None, cause: Unseen::Filtered })
        };
        let of_checkout = || {
            let covered: BTreeSet<&str> =
                covered().map(|path| path.trim_end_matches('/')).collect();
            let mut lacking = left_out_by_checkout(repo).filter(|_| !written_from.is_sparse);
            lacking
                .find(|path| paths::ancestors(path).any(|outer| covered.contains(outer)))
                .and_then(unseen_at)
        };
        of_scopes().or_else(of_lines).or_else(of_filters).or_else(of_checkout)
    }
}

impl Coverage {
    pub fn of(repo: &Repo) -> Coverage {
        let is_sparse = left_out_by_checkout(repo).next().is_some();
        Coverage { filters: repo.filters().clone(), is_sparse }
    }
}

/// Why a file, or all the code in a folder, is out of sight.
fn out_of_sight(repo: &Repo, path: &str) -> Option<Unseen> {
    let is_code = |file: &codelore_index::File| {
        let is_unread =
            || repo.file_at(&file.path).and_then(|id| repo.unread_language(id)).is_some();
        file.source.is_some() || file.is_included && is_unread()
    };
    let shows_code =
        path.strip_suffix('/').is_some_and(|folder| repo.files_in(folder).any(is_code));
    if shows_code { None } else { repo.out_of_sight(path.trim_start_matches('/')) }
}

/// The source files and the folders that a sparse checkout lacks.
fn left_out_by_checkout(repo: &Repo) -> impl Iterator<Item = &str> {
    repo.not_checked_out().iter().map(String::as_str).filter(|path| {
        (path.ends_with('/') || Language::of(path).is_some())
            && repo.out_of_sight(path) == Some(Unseen::NotCheckedOut)
    })
}

impl std::fmt::Display for UnseenCode {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} is {}", self.path.as_deref().unwrap_or("some of it"), self.cause)
    }
}
