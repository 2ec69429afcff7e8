//! Important code that the wiki does not speak of yet.

use codelore_context::domains::{self, Domains, Evidence};
use codelore_pages::anchor::{Anchor, Target};
use codelore_pages::drift::AnchorChecker;
use codelore_pages::page::Page;
use codelore_pages::store::AnchoredPage;
use codelore_pages::{Error, Wiki};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::atlas::Atlas;
use super::domain_page::key_code;
use super::draft::Draft;
use super::page_names::PageNames;
use super::stored::{plan_of, read_pages};

#[derive(Clone, Debug, PartialEq)]
pub struct Uncovered {
    pub target: Target,
    /// The page that the next build would add it to.
    pub page: String,
}

/// What the next build would list among a domain's key files and symbols, and the more important
/// files in no stored domain, unless a line rests on them already.
pub fn uncovered(
    wiki: &Wiki,
    evidence: Evidence<'_>,
    checker: &AnchorChecker<'_>,
    pages: &[AnchoredPage],
) -> Result<Vec<Uncovered>, Error> {
    // The ranks of a part of the code say nothing of what matters.
    if checker.unseen.is_some() {
        return Ok(Vec::new());
    }
    let stored = read_pages(wiki)?;
    let kept = plan_of(&stored, checker);
    let Some(domains) = Domains::from_plan(evidence, &kept) else { return Ok(Vec::new()) };
    let (overview_path, domain_paths) =
        PageNames::new(wiki, &stored, Vec::new()).of_plan(&domains.plan(evidence));
    let atlas = Atlas::new(
        evidence,
        evidence.repo.application()?,
        checker,
        &domains,
        &overview_path,
        &domain_paths,
    );
    let no_page = Page::unnamed("");
    let of_domain = |(domain, path): (usize, &String)| {
        let old = stored.get(path).unwrap_or(&no_page);
        let draft = Draft::new(&atlas, atlas.name(domain), path, old, FxHashSet::default());
        key_code(&draft, domain).into_iter().map(|target| (domain, target)).collect::<Vec<_>>()
    };
    let mut found: Vec<_> = domain_paths.par_iter().enumerate().flat_map_iter(of_domain).collect();

    let mut scores: Vec<f64> =
        evidence.deciding_nodes().iter().map(|&it| evidence.importance[it as usize]).collect();
    scores.sort_by(f64::total_cmp);
    let median = scores.get(scores.len() / 2).copied().unwrap_or_default();
    let unplanned = domains::unplanned(evidence, &kept)
        .into_iter()
        .filter(|&it| evidence.importance[it as usize] >= median);
    found
        .extend(unplanned.map(|it| (domains.domain_of[it as usize], Target::file(atlas.path(it)))));

    let passages = pages.iter().flat_map(|page| &page.article.passages);
    let anchors = passages.flat_map(|it| &it.provenance.anchors).map(|it| Anchor::parse(it).target);
    let mut seen: FxHashSet<Target> = anchors.flat_map(|it| [Target::file(&it.path), it]).collect();
    // A part comes after the domain around it, and is the nearer page.
    found.sort_by_key(|it| std::cmp::Reverse(domains.ancestry(it.0).count()));
    found.retain(|(_, target)| seen.insert(target.clone()));
    found.sort_by_key(|(_, target)| target.to_string());
    Ok(found
        .into_iter()
        .map(|(domain, target)| Uncovered { target, page: domain_paths[domain].clone() })
        .collect())
}
