//! The overview's list of the few files to read first.

use std::collections::BTreeMap;

use codelore_frameworks::SettingKind;
use codelore_graph::Node;
use codelore_lang::FileId;
use codelore_pages::drift::Fact;

use super::draft::{Cited, Draft, Quota};
use super::topics::Project;

const FIRST_FILES: Quota = Quota { most: 9, floor: 0.18 };
/// In all but a small project, a shorter file is a helper, however many use it.
const FEWEST_LINES: u32 = 30;
const MOST_STARTS: usize = 3;

/// The files with a part of their own to play, and then the most important ones of each domain, so
/// that the list is a tour.
pub(super) fn write(draft: &mut Draft<'_>, project: &Project<'_>) {
    let atlas = draft.atlas;
    let mut candidates: BTreeMap<FileId, f64> = BTreeMap::new();
    for domain in atlas.domains.children(None) {
        let has_content = |&node: &Node| {
            let file = atlas.repo.file_of(node);
            let is_slight = atlas.repo.source(file).is_some_and(|it| it.line_count < FEWEST_LINES)
                && atlas.repo.source_count() > 50;
            !atlas.symbols_of(node).is_empty() && !atlas.is_stock(file) && !is_slight
        };
        let own = atlas.own_members[domain].iter().copied().filter(has_content);
        let mut files: Vec<(Node, f64)> =
            own.map(|it| (it, atlas.importance[it as usize])).collect();
        files.sort_by(|a, b| b.1.total_cmp(&a.1));
        let damped = files.into_iter().zip(0..FIRST_FILES.most as i32);
        candidates.extend(damped.map(|((node, score), rank)| {
            (atlas.repo.file_of(node), score.powi(2) * 0.8_f64.powi(rank))
        }));
    }
    let (parts, best) = (parts(draft, project), candidates.values().copied().fold(0.01, f64::max));
    for (rank, &(file, _)) in parts.iter().enumerate().rev() {
        candidates.insert(file, best * (1.7 - 0.01 * rank as f64));
    }
    let subject = |&file: &FileId| atlas.repo.path(file).to_owned();
    draft.list("Where to start reading", FIRST_FILES, candidates, subject, |draft, &file, key| {
        let own_parts = parts.iter().filter(|part| part.0 == file).map(|part| part.1.clone());
        let part = Cited::list("It ", own_parts.collect(), ".");
        let about = atlas
            .repo
            .node_of(file)
            .filter(|&it| !atlas.symbols_of(it).is_empty())
            .map(|node| draft.about_file(key, node));
        let [doc, names] = about.unwrap_or_default();
        let place = atlas
            .domain_of(file)
            .map(|domain| Cited::plain(format!("in {}", draft.domain_link(domain))));
        draft.path_of(file).then(", ", place).explained([doc, part.or(names)])
    });
}

/// Each file with what it does for the whole.
fn parts(draft: &Draft<'_>, project: &Project<'_>) -> Vec<(FileId, Cited)> {
    let (atlas, application) = (draft.atlas, project.application);
    let running = project
        .deployables
        .iter()
        .filter(|it| it.kind < codelore_context::application::deployables::DeployableKind::Library);
    let entries = running
        .filter(|it| 10 * it.nodes.len() >= project.deployables[0].nodes.len())
        .filter_map(|it| it.entry);
    let mut parts: Vec<_> = entries
        .take(MOST_STARTS)
        .map(|file| (file, Cited::plain("is where a program starts")))
        .collect();
    let mut add = |words: &str, facts: Vec<(FileId, Fact)>, total: usize| {
        let mut by_file: BTreeMap<FileId, Vec<Fact>> = BTreeMap::new();
        facts.into_iter().for_each(|(file, fact)| by_file.entry(file).or_default().push(fact));
        let is_written =
            |file: FileId| atlas.is_own_file(file) || atlas.repo.source(file).is_none();
        let most =
            by_file.into_iter().filter(|it| is_written(it.0)).max_by_key(|(_, facts)| facts.len());
        if let Some((file, mut facts)) =
            most.filter(|(_, facts)| facts.len() > 1 && 2 * facts.len() > total)
        {
            parts.push((file, atlas.cite(words.to_owned(), facts.swap_remove(0))));
        }
    };
    let mounts = application.routes.iter().flat_map(|route| {
        let mut files: Vec<FileId> =
            route.prefixed_at.iter().chain([&route.place]).map(|it| it.file).collect();
        files.sort_unstable();
        files.dedup();
        files.into_iter().map(move |file| (file, Fact::route(atlas.repo, route)))
    });
    add("puts most of the routes in place", mounts.collect(), application.routes.len());
    let entities = application.entities.iter().map(|it| (it.place.file, Fact::entity(it)));
    add("declares most of the data model", entities.collect(), application.entities.len());
    let settings = application.settings.iter().filter(|it| it.kind != SettingKind::Flag);
    let declared = settings.clone().map(|it| (it.place.file, Fact::setting(it, it.place)));
    add("declares most of the settings", declared.collect(), settings.count());
    parts
}
