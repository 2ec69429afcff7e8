//! Settles which domains there are, which page each has, and where the notes of the others go.

use std::collections::BTreeMap;

use codelore_context::domains::{self, DeclaredDomain, DomainId, Domains, Evidence, PlannedDomain};
use codelore_graph::Node;
use codelore_lang::paths;
use codelore_pages::drift::AnchorChecker;
use codelore_pages::page::{Owner, Page};
use codelore_pages::store::{ARTICLES, INDEX};
use codelore_pages::{Wiki, markdown};

use super::notes::heir;
use super::review::Review;
use super::stored::{PagesByPath, domain_of, plan_of};

/// Fewer new files join the nearest domain.
const FEWEST_FILES_FOR_A_PAGE: usize = 5;

pub(super) struct Grouping {
    pub(super) domains: Domains,
    /// By domain.
    pub(super) plan: Vec<PlannedDomain>,
    /// What the pages had stored, after the moves of their code.
    pub(super) stored: Vec<PlannedDomain>,
    /// How many of the project's own files joined the nearest domain.
    pub(super) newcomers: usize,
}

impl Grouping {
    /// The stored domains, with those of `retired` whose code is back and those of new code.
    pub(super) fn of(
        evidence: Evidence<'_>,
        checker: &AnchorChecker<'_>,
        (pages, retired): (&PagesByPath, &PagesByPath),
        declared: &[DeclaredDomain],
        regroups: bool,
    ) -> Grouping {
        let stored = plan_of(pages, checker);
        let mut kept = if regroups { Vec::new() } else { stored.clone() };
        if !kept.is_empty() {
            revive(evidence, &mut kept, pages, retired);
            if !has_lost_a_page(pages) {
                // What a filter had kept out is no small addition, however few files it has.
                let written_with = Wiki::at(evidence.repo.root()).coverage().map(|it| it.filters);
                let is_same_view = written_with.is_ok_and(|it| it == *evidence.repo.filters());
                let fewest = if is_same_view { FEWEST_FILES_FOR_A_PAGE } else { 1 };
                kept.extend(domains::for_newcomers(evidence, &kept, fewest));
            }
        }
        // A fresh grouping also goes through its plan, so that the first build is like every later one.
        let fresh = || Domains::from_plan(evidence, &Domains::find(evidence).plan(evidence));
        let may_start_over = checker.unseen.is_none();
        let domains = Domains::from_plan(evidence, &kept);
        let domains = domains.or_else(|| may_start_over.then(fresh)?).unwrap_or_default();
        let domains = domains.with_declared(evidence, if may_start_over { declared } else { &[] });
        let mut plan = domains.plan(evidence);
        // Paths that are made from a part of the files would give away the rest.
        for domain in plan.iter_mut().filter(|_| checker.unseen.is_some()) {
            kept.iter()
                .find(|it| it.name == domain.name)
                .into_iter()
                .for_each(|it| domain.clone_from(it));
        }
        let is_new = kept.is_empty() || checker.unseen.is_some();
        let newcomers = if is_new { 0 } else { domains::unplanned(evidence, &kept).len() };
        Grouping { domains, plan, stored, newcomers }
    }

    /// By the path of a page: the other domain that now has most of its code.
    pub(super) fn heirs(
        &self,
        evidence: Evidence<'_>,
        pages: &PagesByPath,
        reviews: &BTreeMap<String, Review>,
        regroups: bool,
    ) -> BTreeMap<String, DomainId> {
        let own = evidence.deciding_nodes();
        let only_own = |mut nodes: Vec<Node>| {
            nodes.retain(|node| own.binary_search(node).is_ok());
            nodes
        };
        let members: Vec<_> = self.domains.members().into_iter().map(only_own).collect();
        let former = regroups.then(|| Domains::from_plan(evidence, &self.stored)).flatten();
        let former = former.map(|it| (it.members(), it.list)).unwrap_or_default();
        let heir_of = |path: &String, domain: &PlannedDomain| {
            let itself = self.domains.list.iter().position(|it| it.name == domain.name);
            let Review { hashed, destinations, .. } = reviews.get(path)?;
            let repo = evidence.repo;
            // A page that stays gives its notes up only if nearly all that it quotes has left.
            let needed = if itself.is_some() { 0.75 } else { 0.5 } * *hashed as f64;
            let files: Vec<Node> = match former.1.iter().position(|it| it.name == domain.name) {
                Some(id) => only_own(former.0[id].clone()),
                None if !destinations.is_empty() && destinations.len() as f64 >= needed => {
                    let mut nodes: Vec<Node> = destinations
                        .iter()
                        .filter_map(|it| repo.node_of(repo.file_at(it)?))
                        .collect();
                    nodes.sort_unstable();
                    nodes.dedup();
                    only_own(nodes)
                }
                None if itself.is_some() => return None,
                // A person has given its files to other pages.
                None => {
                    let is_covered = domains::covered(std::slice::from_ref(domain));
                    own.iter().copied().filter(|&node| is_covered(evidence.path(node))).collect()
                }
            };
            let count_in = |id: DomainId| {
                files.iter().filter(|it| members[id].binary_search(it).is_ok()).count()
            };
            let stays = itself.is_some_and(|id| 2 * count_in(id) >= files.len());
            heir(&files, &self.domains, &members).filter(|&id| !stays && Some(id) != itself)
        };
        let found = pages
            .iter()
            .filter_map(|(path, page)| Some((path.clone(), heir_of(path, &domain_of(page)?)?)));
        found.collect()
    }
}

/// Adds the retired domains whose code is back. Of two domains with one path the later has it, and
/// one that is back comes last, so that it gets back its tests too.
fn revive(
    evidence: Evidence<'_>,
    plan: &mut Vec<PlannedDomain>,
    pages: &PagesByPath,
    retired: &PagesByPath,
) {
    let is_cut_down = |page: &&Page| {
        let mut generated = page.passages.iter().filter(|it| it.owner == Owner::Build);
        generated.all(|line| line.provenance.is_empty())
    };
    let cut_down = pages.values().filter(is_cut_down).filter_map(Page::scope);
    let mut waiting: Vec<PlannedDomain> = Vec::new();
    waiting.extend(plan.extract_if(.., |it| cut_down.clone().any(|other| other.name == it.name)));
    for domain in retired.values().filter_map(domain_of) {
        if plan.iter().chain(&waiting).all(|other| other.name != domain.name) {
            waiting.push(domain);
        }
    }
    if !waiting.is_empty() {
        let all = [&waiting[..], plan].concat();
        let alive = Domains::from_plan(evidence, &all).map(|it| it.list).unwrap_or_default();
        plan.extend(waiting.into_iter().filter(|it| alive.iter().any(|live| live.name == it.name)));
    }
}

/// Deleting a page is how a person hands its files to the nearest domains.
fn has_lost_a_page(pages: &PagesByPath) -> bool {
    let lines = pages.get(INDEX).into_iter().flat_map(|index| &index.passages);
    let lines = lines.filter(|it| it.owner == Owner::Build && crate::upkeep::is_about_domains(it));
    let mut linked = lines.flat_map(|line| line.text.split("](articles/").skip(1));
    linked.any(|rest| {
        let name = markdown::decoded(rest.split(')').next().unwrap_or_default());
        !pages.contains_key(&paths::child(ARTICLES, &name))
    })
}
