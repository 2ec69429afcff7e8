//! The calls and tokens that a compile would take.

use std::collections::BTreeSet;

use codelore_llm::{Client, Request};
use codelore_pages::page::Articles;

use super::job::Job;
use super::matching::{self, Candidates, MOST_MATCHES};
use super::parts::{self, Document, Part};
use super::writing::{self, Writer};
use super::{concepts, due, resumption};
use crate::compile::{Forecast, Named, Stage};
use crate::operations::Setting;
use crate::operations::words::Words;
use crate::sources::{Resolved, Sources};

/// Later stages depend on replies, so this supposes that each part matches the articles that a
/// search finds for it, and that no reply is rejected.
pub(in crate::compile) fn forecast(
    sources: &Sources,
    articles: &Articles,
    client: &Client,
    force: bool,
) -> Forecast {
    let mut stages = ["concepts", "match", "edit", "create"].map(|name| Stage {
        name,
        calls: 0,
        prompt_tokens: 0,
    });
    let mut count = |request: Request| {
        let estimate = client.estimate(&request);
        for stage in stages.iter_mut().filter(|it| it.name == request.step && !estimate.is_cached) {
            stage.calls += 1;
            stage.prompt_tokens += estimate.prompt_tokens;
        }
    };
    let (due, candidates, size) =
        (due(sources, client, force), Candidates::new(articles), parts::size(client));
    for wave in super::waves(due.clone(), size) {
        let documents: Vec<Document<'_>> = wave.into_iter().map(Document::new).collect();
        let mut parts: Vec<Part<'_>> = documents.iter().flat_map(|it| it.parts(size)).collect();
        let mut open = Vec::new();
        for part in &mut parts {
            match resumption::concepts(client, part) {
                Some(concepts) => part.concepts = concepts,
                None => open.push(part.clone()),
            }
        }
        concepts::batches(client, &open).iter().for_each(|batch| count(concepts::request(batch)));
        for part in parts.iter_mut().filter(|_| !candidates.is_empty()) {
            if let Some(slugs) = resumption::matches(client, part, articles) {
                part.articles = slugs;
                continue;
            }
            let ranked = candidates.search(&Words::of(part.text));
            part.articles = ranked.iter().take(MOST_MATCHES).map(|it| it.slug.clone()).collect();
            count(matching::request(client, part, ranked));
        }
        for job in Job::plan(documents.iter().collect(), parts, articles, size) {
            let titles = &resumption::titles(client, job.parts())
                .unwrap_or_else(|| writing::titles_to_link(articles, job.parts()));
            let writer = Writer { client, setting: Setting { sources, today: "" }, titles };
            let calls =
                job.parts().chunks(if matches!(job, Job::Create(_)) { usize::MAX } else { 1 });
            for parts in calls {
                let matched: Vec<_> =
                    parts[0].articles.iter().filter_map(|it| articles.get(it)).collect();
                count(match matched.is_empty() {
                    true => writer.create_request(parts),
                    false => writer.edit_request(&parts[0], matched, &BTreeSet::new()).0,
                });
            }
        }
    }
    Forecast {
        pending: due.into_iter().map(|it| Named::of(Resolved::Live(it))).collect(),
        removed: sources.removed().map(|it| Named::of(Resolved::Retired(it))).collect(),
        stages: stages.into(),
        deleted: super::withdrawal::lines_to_withdraw(sources, articles),
        gap: None,
    }
}
