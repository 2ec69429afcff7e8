//! The parts of a project that run by themselves: what each is built on, and what it talks to.

use std::collections::BTreeMap;

use codelore_frameworks::stack::{self, Layer, Technology};
use codelore_frameworks::{Application, Place, Route};
use codelore_graph::Node;
use codelore_index::{Repo, Role};
use codelore_lang::{EntryKind, FileId, Language, paths};
use rayon::prelude::*;

use super::entity_of_route;
use crate::domains::Evidence;

pub struct Deployable<'a> {
    /// That of its manifest.
    pub folder: &'a str,
    pub kind: DeployableKind,
    /// The one that most of it is written in.
    pub language: Language,
    /// The project's own files in it, with those of the packages that only it uses. Sorted.
    pub nodes: Vec<Node>,
    /// Whether other code may import it, although it runs.
    pub is_library_too: bool,
    /// Where it starts.
    pub entry: Option<FileId>,
    /// Each with what shows it, the most used first within a layer.
    pub technologies: Vec<(Technology, Vec<Sign<'a>>)>,
    /// The others whose routes it requests, by their positions.
    pub requests: BTreeMap<usize, Vec<(&'a Route, Place)>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum DeployableKind {
    /// A server with its pages in the same code.
    WebApplication,
    Server,
    FrontEnd,
    Program,
    Library,
}

#[derive(Clone, Copy)]
pub enum Sign<'a> {
    Import(FileId, &'a str),
    Manifest(FileId),
}

const MANY_FILES: usize = 400;

/// A package's folder, and a family of languages.
type Key<'a> = (&'a str, usize);

/// Libraries are among them only if nothing runs. Servers come first, and then the larger.
pub fn deployables<'a>(
    evidence: Evidence<'a>,
    application: &'a Application,
) -> Vec<Deployable<'a>> {
    let repo = evidence.repo;
    let describe = |((folder, _), nodes): (Key<'a>, Vec<Node>)| {
        let has = |file| repo.node_of(file).is_some_and(|node| nodes.binary_search(&node).is_ok());
        let entry_of = |kind| {
            let entries = repo.entry_points().iter().filter(|it| it.kind == kind);
            let own = entries
                .map(|it| it.file)
                .filter(|&it| has(it) && !paths::is_test_aid(repo.path(it)));
            // The program that the package is for draws on more of it than its tools do.
            own.max_by_key(|&it| (repo.edges_from(it).len(), std::cmp::Reverse(it)))
        };
        let technologies = technologies(repo, folder, &nodes);
        let has_interface = technologies.iter().any(|(it, _)| it.layer == Layer::Interface);
        let serves = application.routes.iter().any(|route| has(entity_of_route(route).file));
        let (program, library) = (entry_of(EntryKind::Program), entry_of(EntryKind::Library));
        let kind = match (serves, has_interface, program, library) {
            (true, true, ..) => DeployableKind::WebApplication,
            (true, ..) => DeployableKind::Server,
            (_, true, Some(_), _) | (_, true, _, None) => DeployableKind::FrontEnd,
            (.., Some(_), _) => DeployableKind::Program,
            (.., Some(_)) => DeployableKind::Library,
            _ => return None,
        };
        // A server with no `main` starts where its outermost router is made.
        let mounts = application.routes.iter().filter_map(|route| route.prefixed_at.last());
        let mut mounts = mounts.map(|place| place.file).filter(|&file| has(file));
        let entry =
            if kind == DeployableKind::Library { library } else { program.or(mounts.next()) };
        let (language, is_library_too) =
            (main_language(repo, &nodes)?, kind == DeployableKind::Program && library.is_some());
        Some(Deployable {
            folder,
            kind,
            language,
            nodes,
            is_library_too,
            entry,
            technologies,
            requests: BTreeMap::new(),
        })
    };
    let mut all: Vec<Deployable<'a>> =
        groups(evidence).into_par_iter().filter_map(describe).collect();
    let largest = all.iter().map(|it| it.nodes.len()).max().unwrap_or_default();
    let runs = |it: &Deployable<'_>| it.kind != DeployableKind::Library;
    if all.iter().any(|it| runs(it) && 4 * it.nodes.len() >= largest) {
        all.retain(runs);
    }
    all.sort_by_key(|it| (it.kind > DeployableKind::Server, std::cmp::Reverse(it.nodes.len())));
    let position = |all: &[Deployable<'_>], file| {
        let source = repo.source(file)?;
        let is_around = |it: &Deployable<'_>| {
            it.folder == repo.package_folder(repo.path(file))
                && it.language.family() == source.language.family()
        };
        match source.role {
            // Such as a client that is made from the server's schema.
            Role::Generated => all.iter().position(is_around),
            _ => all.iter().position(|it| it.nodes.binary_search(&source.node).is_ok()),
        }
    };
    for route in &application.routes {
        let Some(server) = position(&all, entity_of_route(route).file) else { continue };
        for &client in &route.clients {
            if let Some(from) = position(&all, client.file).filter(|&from| from != server) {
                all[from].requests.entry(server).or_default().push((route, client));
            }
        }
    }
    all
}

/// The files by package and family. A package with no program of its own is part of those that use it.
fn groups(evidence: Evidence<'_>) -> Vec<(Key<'_>, Vec<Node>)> {
    let repo = evidence.repo;
    let key_of = |file: FileId| {
        Some((repo.package_folder(repo.path(file)), repo.source(file)?.language.family()))
    };
    let mut own: BTreeMap<Key<'_>, Vec<Node>> = BTreeMap::new();
    for node in evidence.deciding_nodes() {
        key_of(repo.file_of(node))
            .into_iter()
            .for_each(|key| own.entry(key).or_default().push(node));
    }
    let mut keys = vec![None; repo.source_count()];
    own.values()
        .zip(0..)
        .for_each(|(nodes, at)| nodes.iter().for_each(|&it| keys[it as usize] = Some(at)));
    let groups = Vec::from_iter(own);
    let mut uses: Vec<Vec<usize>> = vec![Vec::new(); groups.len()];
    for (from, to, _) in evidence.usage.graph.edges() {
        let pair = keys[from as usize].zip(keys[to as usize]);
        if let Some((from, to)) =
            pair.filter(|&(from, to): &(usize, usize)| from != to && !uses[from].contains(&to))
        {
            uses[from].push(to);
        }
    }
    let programs = repo.entry_points().iter().filter(|it| it.kind == EntryKind::Program);
    let programs: Vec<usize> =
        programs.filter_map(|it| keys[repo.node_of(it.file)? as usize]).collect();
    let is_top =
        |&at: &usize| programs.contains(&at) || uses.iter().all(|used| !used.contains(&at));
    let with_its_parts = |top: usize| {
        let (mut parts, mut next) = (vec![top], 0);
        while let Some(&part) = parts.get(next) {
            let more = uses[part].iter().filter(|it| !parts.contains(it) && !programs.contains(it));
            parts.extend(more.copied().collect::<Vec<_>>());
            next += 1;
        }
        let mut nodes: Vec<Node> =
            parts.into_iter().flat_map(|it| groups[it].1.iter().copied()).collect();
        nodes.sort_unstable();
        (groups[top].0, nodes)
    };
    (0..groups.len()).filter(is_top).map(with_its_parts).collect()
}

fn main_language(repo: &Repo, nodes: &[Node]) -> Option<Language> {
    let sources = || nodes.iter().filter_map(|&node| repo.source(repo.file_of(node)));
    let count = |language: &Language| {
        sources().filter(|it| it.language.title() == language.title()).count()
    };
    Language::all().filter(|it| count(it) > 0).max_by_key(count)
}

/// Each import of a file that shows a technology.
pub(super) fn technologies_in(
    repo: &Repo,
    file: FileId,
) -> impl Iterator<Item = (Technology, &str, &codelore_lang::Import)> {
    let (facts, external) = (repo.facts(file), &repo.imports(file).external);
    let imports =
        facts.imports.iter().filter(|import| !external.is_empty() && !import.is_type_only);
    imports.filter_map(move |import| {
        let specifier = facts.name(import.specifier);
        let is_outside = || {
            external.iter().any(|it| {
                specifier.starts_with(&**it) || specifier.starts_with(&it.replace('-', "_"))
            })
        };
        Some((stack::technology_of(specifier).filter(|_| is_outside())?, specifier, import))
    })
}

fn technologies<'a>(
    repo: &'a Repo,
    folder: &str,
    nodes: &[Node],
) -> Vec<(Technology, Vec<Sign<'a>>)> {
    let mut signs: BTreeMap<Technology, Vec<Sign<'a>>> = BTreeMap::new();
    for file in nodes.iter().map(|&node| repo.file_of(node)) {
        for (technology, specifier, _) in technologies_in(repo, file) {
            signs.entry(technology).or_default().push(Sign::Import(file, specifier));
        }
    }
    let is_built_on = |layer| signs.keys().any(|it| it.layer == layer);
    let may_store =
        is_built_on(Layer::Server) || !is_built_on(Layer::Interface) && is_built_on(Layer::Library);
    let manifests = repo.packages().iter().map(|package| package.manifest);
    for manifest in manifests.filter(|&it| may_store && paths::parent(repo.path(it)) == folder) {
        for database in stack::databases_in(&repo.text(manifest).ok().flatten().unwrap_or_default())
        {
            signs.entry(database).or_default().push(Sign::Manifest(manifest));
        }
    }
    // One file of very many only adapts to a library, and is not built on it.
    signs.retain(|it, signs| it.layer != Layer::Library || MANY_FILES * signs.len() > nodes.len());
    let mut all = Vec::from_iter(signs);
    all.sort_by_key(|(technology, signs)| (technology.layer, std::cmp::Reverse(signs.len())));
    all
}
