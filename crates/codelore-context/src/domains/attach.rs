//! Finds a domain for each file that has none: tests, examples, and files that are new.

use std::collections::BTreeMap;

use codelore_graph::Node;
use codelore_index::Role;
use codelore_lang::paths;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Domain, DomainId, Domains, Evidence};
use crate::words;

/// How strongly each domain draws a file. The votes of one kind of evidence sum to 1.
type Votes = BTreeMap<DomainId, f64>;

/// Completes an assignment, by node, that gives a domain to at least one file.
pub(super) fn complete(
    evidence: Evidence<'_>,
    list: Vec<Domain>,
    assigned: Vec<Option<DomainId>>,
) -> Domains {
    let voter = Voter::new(evidence, &list, &assigned);
    let open: Vec<Node> = (0..).zip(&assigned).filter(|it| it.1.is_none()).map(|it| it.0).collect();
    let ballots: Vec<Votes> = open.par_iter().map(|&node| voter.votes(node)).collect();

    // A folder of tests is mostly about one thing, which also places its helpers and empty files.
    let mut by_folder: FxHashMap<&str, Votes> = FxHashMap::default();
    for (&node, ballot) in open.iter().zip(&ballots) {
        for folder in paths::ancestors(paths::parent(evidence.path(node))) {
            add(by_folder.entry(folder).or_default(), ballot, 1.0);
        }
    }
    let mut domain_of: Vec<DomainId> = assigned.iter().map(|it| it.unwrap_or_default()).collect();
    for (&node, mut ballot) in open.iter().zip(ballots) {
        let mut around = paths::ancestors(paths::parent(evidence.path(node)));
        if let Some(votes) = around.find_map(|it| by_folder.get(it).filter(|it| !it.is_empty())) {
            add(&mut ballot, votes, 0.7);
        }
        if let Some(home) = voter.home_of(node, &list) {
            let is_inside = |domain| {
                std::iter::successors(Some(domain), |&it: &DomainId| list[it].parent)
                    .any(|it| it == home)
            };
            ballot.retain(|&domain, _| is_inside(domain));
            ballot.entry(home).or_default();
        }
        let best = ballot.into_iter().rev().max_by(|a, b| a.1.total_cmp(&b.1));
        domain_of[node as usize] = best.map_or(0, |(domain, _)| domain);
    }
    Domains { list, domain_of, unread: Vec::new() }
}

fn add(sum: &mut Votes, votes: &Votes, weight: f64) {
    let total: f64 = votes.values().sum();
    for (&domain, vote) in votes {
        *sum.entry(domain).or_default() += weight * vote / total;
    }
}

struct Voter<'a> {
    evidence: Evidence<'a>,
    assigned: &'a [Option<DomainId>],
    /// The domains of the project's own files that lie directly in each folder.
    beside: FxHashMap<&'a str, Votes>,
    /// The same, at any depth below each folder.
    below: FxHashMap<&'a str, Votes>,
    /// The domains of the files and folders of each name, as its words.
    by_name: FxHashMap<Vec<String>, Votes>,
}

impl<'a> Voter<'a> {
    fn new(evidence: Evidence<'a>, list: &[Domain], assigned: &'a [Option<DomainId>]) -> Voter<'a> {
        let (mut beside, mut below) = <(FxHashMap<_, Votes>, FxHashMap<_, Votes>)>::default();
        let mut by_name: FxHashMap<_, Votes> = FxHashMap::default();
        let vote = |votes: &mut Votes, domain, weight| *votes.entry(domain).or_default() += weight;
        for node in evidence.deciding_nodes() {
            let Some(domain) = assigned[node as usize] else { continue };
            let (path, folder) = (evidence.path(node), paths::parent(evidence.path(node)));
            vote(beside.entry(folder).or_default(), domain, 1.0);
            paths::ancestors(folder).for_each(|it| vote(below.entry(it).or_default(), domain, 1.0));
            for name in [paths::stem(path), paths::file_name(folder)] {
                vote(by_name.entry(subject(name)).or_default(), domain, 1.0);
            }
        }
        for (id, domain) in list.iter().enumerate() {
            vote(by_name.entry(subject(&domain.name)).or_default(), id, 100.0);
        }
        by_name.remove(&Vec::new());
        Voter { evidence, assigned, beside, below, by_name }
    }

    fn votes(&self, node: Node) -> Votes {
        let path = self.evidence.path(node);
        let folder = paths::parent(path);
        let mut votes = Votes::new();
        add(&mut votes, &self.by_edges(node), 1.0);
        if let Some(beside) = self.beside.get(folder) {
            add(&mut votes, beside, 3.0);
        } else if let Some(below) = paths::ancestors(folder).find_map(|it| self.below.get(it)) {
            // Only a folder that is mostly one domain's says much.
            let share = below.values().copied().fold(0.0, f64::max) / below.values().sum::<f64>();
            if share > 0.5 || self.is_main(node) {
                add(&mut votes, below, 2.0 * share);
            }
        }
        for name in [paths::stem(path), paths::file_name(folder)] {
            let subject = subject(name);
            // `admin_views` is about `admin` if nothing is called `admin_views`.
            let mut starts = (1..=subject.len()).rev().map(|length| &subject[..length]);
            if let Some(namesakes) = starts.find_map(|start| self.by_name.get(start)) {
                add(&mut votes, namesakes, 0.6);
            }
        }
        votes
    }

    /// The innermost domain that has nearly all of the nearest folder around a file of the project's
    /// own. What the file uses, or who uses it, cannot draw it out of there.
    fn home_of(&self, node: Node, list: &[Domain]) -> Option<DomainId> {
        const NEARLY_ALL: f64 = 0.8;
        let folder = paths::parent(self.evidence.path(node));
        let below = paths::ancestors(folder)
            .find_map(|it| self.below.get(it))
            .filter(|_| self.is_main(node))?;
        let ancestry =
            |domain| std::iter::successors(Some(domain), |&it: &DomainId| list[it].parent);
        let mut totals = Votes::new();
        for (&domain, count) in below {
            ancestry(domain).for_each(|outer| *totals.entry(outer).or_default() += count);
        }
        let all: f64 = below.values().sum();
        let holders = totals.into_iter().filter(|&(_, count)| count >= NEARLY_ALL * all);
        holders.map(|(domain, _)| domain).max_by_key(|&domain| ancestry(domain).count())
    }

    /// What nearly every test uses, such as the test framework, says little about this one.
    fn by_edges(&self, node: Node) -> Votes {
        let graph = &self.evidence.usage.graph;
        let used = graph
            .successors(node)
            .iter()
            .map(|&to| (to, graph.weight(node, to), graph.in_degree(to)));
        let users = graph.predecessors(node).iter();
        let users = users.map(|&from| (from, graph.weight(from, node), graph.out_degree(from)));
        let mut votes = Votes::new();
        for (other, weight, degree) in used.chain(users).filter(|it| self.is_main(it.0)) {
            if let Some(domain) = self.assigned[other as usize] {
                *votes.entry(domain).or_default() += weight.unwrap_or(1.0) / degree as f64;
            }
        }
        votes
    }

    fn is_main(&self, node: Node) -> bool {
        self.evidence.repo.role(self.evidence.repo.file_of(node)) == Some(Role::Main)
    }
}

/// The words of a name, without those that only say that it is a test.
fn subject(name: &str) -> Vec<String> {
    let is_filler = |word: &str| matches!(word, "test" | "spec" | "init" | "index" | "mod" | "src");
    words::normalized(name).filter(|word| !is_filler(word)).collect()
}
