//! Merges the pending sources into articles: concepts, matching, edits and new articles.

pub(super) mod agent;
mod concepts;
mod excerpt;
mod forecast;
mod grounds;
mod job;
mod matching;
mod parts;
mod resumption;
mod support;
mod withdrawal;
mod writing;

use std::collections::{BTreeMap, BTreeSet};

use codelore_llm::Client;
use codelore_pages::page::Slug;
use serde_json::json;

pub(super) use self::forecast::forecast;
use self::job::{Done, Job};
use self::matching::Candidates;
use self::parts::{Document, Part};
pub(super) use self::withdrawal::withdraw_removed;
pub(super) use self::writing::LINES;
use super::run::{Landing, Run};
use super::{Failure, Named};
use crate::operations::Setting;
use crate::sources::{Resolved, Source, Sources, State};

/// Sources go through the stages in waves, so that later ones can be merged into the articles that
/// earlier ones made. The size is fixed, since the result must not depend on the concurrency.
const PARTS_IN_A_WAVE: usize = 8;
const MOST_SOURCES_IN_A_WAVE: usize = 64;
/// Withdrawing a line can make another source pending again, and so on.
const MOST_SWEEPS: usize = 3;

pub(super) fn compile(run: &mut Run<'_>, client: &Client) -> Result<(), Failure> {
    withdraw_removed(run, &Sources::load(run.wiki)?)?;
    for sweep in 0..MOST_SWEEPS {
        let sources = Sources::load(run.wiki)?;
        let mut due = due(&sources, client, run.options.force && sweep == 0);
        due.retain(|source| run.report.skipped.iter().all(|(it, _)| it.id != source.id));
        if due.is_empty() {
            break;
        }
        let (size, total) = (parts::size(client), due.len());
        let mut done = 0;
        for wave in waves(due, size) {
            let documents: Vec<Document<'_>> = wave.into_iter().map(Document::new).collect();
            let counted = format!("sources {} to {} of {total}", done + 1, done + documents.len());
            Wave { run, client, sources: &sources, counted }.compile(&documents, size)?;
            done += documents.len();
        }
    }
    Ok(())
}

fn due<'a>(sources: &'a Sources, client: &Client, force: bool) -> Vec<&'a Source> {
    let is_due = |source: &&Source| {
        source.state != State::Compiled || force && !resumption::has_landed(client, source)
    };
    sources.live.iter().filter(is_due).collect()
}

fn waves(sources: Vec<&Source>, part_size: usize) -> Vec<Vec<&Source>> {
    // A token is about four bytes, which is near enough here.
    parts::batches(sources, part_size * PARTS_IN_A_WAVE, MOST_SOURCES_IN_A_WAVE, |it| {
        it.text.len() / 4
    })
}

struct Wave<'a, 'b> {
    run: &'a mut Run<'b>,
    client: &'a Client,
    sources: &'a Sources,
    /// Which sources these are, for the progress line.
    counted: String,
}

impl Wave<'_, '_> {
    fn compile(&mut self, documents: &[Document<'_>], size: usize) -> Result<(), Failure> {
        let client = self.client;
        let mut parts: Vec<Part<'_>> = documents.iter().flat_map(|it| it.parts(size)).collect();

        self.run.begin(&format!("finding the concepts of {}", self.counted));
        let found = concepts::of_all(client, &parts);
        self.fill(&mut parts, found, |part, found| part.concepts = found)?;

        self.run.begin(&format!("matching articles to {}", self.counted));
        let candidates = Candidates::new(&self.run.articles);
        let articles = &self.run.articles;
        let found = client.each(&parts, |part| match resumption::matches(client, part, articles) {
            Some(slugs) => Ok(slugs),
            None => candidates
                .matches(client, part)
                .inspect(|slugs| resumption::note_matches(client, part, slugs)),
        });
        self.fill(&mut parts, found, |part, found| part.articles = found)?;

        self.run.begin(&format!("writing the lines of {}", self.counted));
        let documents = documents.iter().filter(|it| !self.is_skipped(it.source));
        let jobs = Job::plan(documents.collect(), parts, &self.run.articles, size);
        rounds(jobs).into_iter().try_for_each(|round| self.write(&round, true))
    }

    /// Gives each part its result, and drops all the parts of a source of which one failed.
    fn fill<'p, T>(
        &mut self,
        parts: &mut Vec<Part<'p>>,
        results: impl IntoIterator<Item = Result<T, codelore_llm::Error>>,
        set: impl Fn(&mut Part<'p>, T),
    ) -> Result<(), Failure> {
        for (part, result) in parts.iter_mut().zip(results) {
            match result {
                Ok(value) => set(part, value),
                Err(error) if error.is_fatal() => return Err(error.into()),
                Err(error) => self.skip(part.document.source, &error.to_string()),
            }
        }
        parts.retain(|part| !self.is_skipped(part.document.source));
        Ok(())
    }

    /// Runs jobs that share no article at once, and lands them in order.
    fn write(&mut self, jobs: &[Job<'_>], may_repeat: bool) -> Result<(), Failure> {
        let (client, sources, today) = (self.client, self.sources, self.run.today.clone());
        let setting = Setting { sources, today: &today };
        let begun: Vec<_> =
            jobs.iter().map(|job| (job, job.begin(client, &self.run.articles))).collect();
        let mut fatal = None;
        client.each_in_order(
            &begun,
            |(job, start)| job.run(client, start, setting),
            |(job, _), results| {
                for (documents, result) in results {
                    let reason = match result {
                        Ok(done) => match self.land(&documents, done)? {
                            Landing::Done => continue,
                            Landing::Outdated if may_repeat => {
                                return self.write(&[(*job).clone()], false);
                            }
                            Landing::Outdated => "its articles kept changing meanwhile".to_owned(),
                        },
                        // What other jobs have finished is paid for, and should still land.
                        Err(error) if error.is_fatal() => {
                            fatal.get_or_insert(error);
                            continue;
                        }
                        Err(error) => error.to_string(),
                    };
                    documents.iter().for_each(|it| self.skip(it.source, &reason));
                }
                Ok(())
            },
        )?;
        fatal.map_or(Ok(()), |error| Err(error.into()))
    }

    fn land(&mut self, documents: &[&Document<'_>], done: Done) -> Result<Landing, Failure> {
        let compiled: Vec<&Source> = documents.iter().map(|it| it.source).collect();
        let changes = Sources::settle(self.run.wiki, &compiled, &[], &done.reopened)?;
        let declined = done.draft.declined.clone();
        let landing = self.run.land(done.draft, self.sources, changes)?;
        if landing == Landing::Done {
            compiled.iter().for_each(|source| resumption::note_landed(self.client, source));
            let ids: Vec<&str> = compiled.iter().map(|source| source.short_id()).collect();
            self.client.log().info("land", json!({"sources": ids, "declined": declined}));
            for named in compiled.into_iter().map(|it| Named::of(Resolved::Live(it))) {
                self.run.report.compiled.retain(|earlier| *earlier != named);
                self.run.report.compiled.push(named);
            }
        }
        Ok(landing)
    }

    fn is_skipped(&self, source: &Source) -> bool {
        self.run.report.skipped.iter().any(|(skipped, _)| skipped.id == source.id)
    }

    fn skip(&mut self, source: &Source, reason: &str) {
        if !self.is_skipped(source) {
            self.client.log().info("skip", json!({"source": source.short_id(), "reason": reason}));
            self.run.report.skipped.push((Named::of(Resolved::Live(source)), reason.to_owned()));
        }
    }
}

/// Groups jobs so that each comes after every earlier one with which it shares an article.
fn rounds(jobs: Vec<Job<'_>>) -> Vec<Vec<Job<'_>>> {
    let (mut rounds, mut free_from) = (Vec::<Vec<Job<'_>>>::new(), BTreeMap::<Slug, usize>::new());
    for job in jobs {
        let slugs: BTreeSet<Slug> = job.articles();
        let round = slugs.iter().filter_map(|slug| free_from.get(slug)).copied().max().unwrap_or(0);
        free_from.extend(slugs.into_iter().map(|slug| (slug, round + 1)));
        rounds.resize_with(rounds.len().max(round + 1), Vec::new);
        rounds[round].push(job);
    }
    rounds
}
