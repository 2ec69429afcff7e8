//! Whether code that the wiki was written from is out of sight.

use codelore_context::domains::{self, PlannedDomain};
use codelore_index::{Repo, Unseen};
use codelore_lang::Language;

use crate::Wiki;
use crate::anchor::{Anchor, Basis};
use crate::article::{Article, Owner};

/// While there is one, ranks and uses are those of a part of the code, and prove nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Gap {
    /// One of the files or folders, if one is known.
    pub path: Option<String>,
    pub cause: Unseen,
}

impl Gap {
    pub(super) fn of(repo: &Repo, articles: &[&Article]) -> Option<Gap> {
        let plan: Vec<PlannedDomain> =
            articles.iter().filter_map(|it| it.record()?.domain).collect();
        let written_from = Wiki::at(repo.root()).coverage().ok()?;
        let is_filtered_anew = written_from.filters != *repo.filters();
        let gap_at = |path: &str| {
            // A manifest outside the filters is read all the same.
            let is_read = !is_filtered_anew && repo.file_at(path).is_some();
            let cause = out_of_sight(repo, path).filter(|_| !is_read)?;
            // One file that has grown too large takes nothing else with it.
            let is_lone = cause == Unseen::Skipped
                && repo.skipped().iter().any(|it| it.path == path && !path.ends_with('/'));
            (!is_lone).then(|| Gap { path: Some(path.to_owned()), cause })
        };
        let of_domains = || plan.iter().flat_map(|domain| &domain.paths).find_map(|it| gap_at(it));
        let of_lines = || {
            let lines =
                articles.iter().flat_map(|it| &it.passages).filter(|it| it.owner == Owner::Build);
            let mut anchors =
                lines.flat_map(|it| &it.provenance.anchors).map(|it| Anchor::parse(it));
            anchors.find_map(|anchor| match &anchor.basis {
                Basis::UsedBy(user) => gap_at(user).or_else(|| gap_at(&anchor.target.path)),
                _ => gap_at(&anchor.target.path),
            })
        };
        let of_filters = || {
            let is_narrower = is_filtered_anew
                && !plan.is_empty()
                && repo.hides_sources_of(&written_from.filters);
            is_narrower.then_some(Gap { path: None, cause: Unseen::Filtered })
        };
        let of_checkout = || {
            let is_planned = domains::covered(&plan);
            let mut lacking = left_out_by_checkout(repo).filter(|_| !written_from.is_sparse);
            lacking.find(|path| is_planned(path)).and_then(gap_at)
        };
        of_domains().or_else(of_lines).or_else(of_filters).or_else(of_checkout)
    }
}

/// Why a file, or all the code in a folder, is out of sight.
fn out_of_sight(repo: &Repo, path: &str) -> Option<Unseen> {
    let is_code = |file: &codelore_index::File| {
        let is_unread =
            || repo.file_at(&file.path).and_then(|it| repo.unread_language(it)).is_some();
        file.source.is_some() || file.is_included && is_unread()
    };
    let shows_code = path.strip_suffix('/').is_some_and(|it| repo.files_in(it).any(is_code));
    if shows_code { None } else { repo.out_of_sight(path.trim_start_matches('/')) }
}

/// The source files and the folders that a sparse checkout lacks.
pub(crate) fn left_out_by_checkout(repo: &Repo) -> impl Iterator<Item = &str> {
    repo.not_checked_out().iter().map(String::as_str).filter(|path| {
        (path.ends_with('/') || Language::of(path).is_some())
            && repo.out_of_sight(path) == Some(Unseen::NotCheckedOut)
    })
}

impl std::fmt::Display for Gap {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} is {}", self.path.as_deref().unwrap_or("some of it"), self.cause)
    }
}
