//! The pass over the code: it mends stale prose, writes prose for the pages that have none, and has
//! both reviewed.

mod agent;
mod examples;
pub mod exhibit;
pub mod footing;
mod grounds;
mod guide_list;
mod guides;
mod material;
pub mod proof;
mod prose;
mod repair;
mod review;
pub mod verdicts;

use std::collections::BTreeSet;

use codelore_context::domains::{Domains, Evidence, PlannedDomain};
use codelore_context::pack;
use codelore_index::Role;
use codelore_lang::SymbolId;
use codelore_llm::{Client, Request};
use codelore_pages::anchor::{Anchor, Basis};
use codelore_pages::drift::{AnchorChecker, refreshed};
use codelore_pages::page::{Articles, Owner, Page, Passage, Provenance, Slug, written};
use codelore_pages::{Error, Wiki};
use serde_json::json;

pub use self::agent::measurer;
use self::examples::Renewal;
use self::guide_list::GuideList;
pub(crate) use self::guides::TAG as GUIDE_TAG;
use self::prose::Subject;
use self::repair::StaleLine;
use super::draft::Draft;
use super::run::{Landing, Run};
use super::{Failure, Forecast, Named, Options, Stage};
use crate::deletion::{self, Cause};
use crate::operations::{Outcome, Setting};
use crate::sources::Sources;

const LINES_IN_A_CALL: usize = 10;

/// What both jobs work from.
pub(super) struct Desk<'a> {
    evidence: Evidence<'a>,
    checker: &'a AnchorChecker<'a>,
    domains: Domains,
    /// The domains, and none for the overview, of whose own code some is out of sight.
    unseen: BTreeSet<Option<usize>>,
    setting: Setting<'a>,
    /// What the team asks of new prose, for a prompt.
    wishes: String,
}

/// Why one piece of work failed.
#[derive(Debug, thiserror::Error)]
enum Trouble {
    #[error(transparent)]
    Model(#[from] codelore_llm::Error),
    #[error(transparent)]
    Pack(#[from] pack::Error),
    #[error("{0}")]
    Other(String),
}

/// Whether any article is, or rests on, code.
pub fn is_needed(articles: &Articles) -> bool {
    articles.iter().any(|it| it.is_built() || it.passages.iter().any(is_prose))
}

pub(super) fn compile(
    run: &mut Run<'_>,
    client: &Client,
    sources: &Sources,
) -> Result<(), Failure> {
    let Some(evidence) = run.options.code else { return Ok(()) };
    let (checker, today) =
        (AnchorChecker::of(evidence.repo, run.articles.iter()), run.today.clone());
    let desk = Desk::new(run.wiki, evidence, &checker, Setting { sources, today: &today })?;
    run.report.gap.clone_from(&checker.unseen);
    let stale = desk.mend_without_a_model(run)?;
    for (batch, number) in stale.chunks(LINES_IN_A_CALL).zip(0..) {
        run.begin(&format!("repairing line {} of {}", number * LINES_IN_A_CALL + 1, stale.len()));
        desk.repair_all(run, client, batch)?;
    }
    let mut reviewed = Vec::new();
    desk.review(run, client, &mut reviewed)?;
    let mut levels = desk.levels(&run.articles, run.options.force);
    for level in &mut levels {
        level.retain(|subject| !has_landed(client, &run.articles, &subject.slug));
    }
    levels.retain(|level| run.options.writes_prose && !level.is_empty());
    for mut level in levels {
        let (articles, mut done, mut fatal) = (run.articles.clone(), 0, None);
        let progress =
            |done: usize| format!("writing prose for page {} of {}", done + 1, level.len());
        run.begin(&progress(0));
        client.each_in_order(
            &level,
            |subject| desk.write(client, subject, &articles),
            |subject, result| {
                done += 1;
                run.begin(&progress(done.min(level.len() - 1)));
                match result {
                    Ok(outcome) if outcome.edited.is_empty() => {}
                    Ok(outcome) => {
                        let landed = desk.land(run, client, &articles, outcome)?;
                        client.remember(&prose_of(&run.articles, &subject.slug), &(landed > 0));
                        run.report.described += landed
                    }
                    // What other pages have finished is paid for, and should still land.
                    Err(Trouble::Model(error)) if error.is_fatal() => {
                        _ = fatal.get_or_insert(error)
                    }
                    Err(trouble) => skip(run, client, &subject.slug, &trouble.to_string()),
                }
                Ok::<(), Error>(())
            },
        )?;
        fatal.map_or(Ok(()), Err)?;
        // The pages above are shown this prose, so it is made true first.
        level.retain(|subject| has_landed(client, &run.articles, &subject.slug));
        reviewed.retain(|line| level.iter().all(|subject| subject.slug != line.slug));
        let outcome = desk.review(run, client, &mut reviewed);
        level.iter().for_each(|it| client.remember(&prose_of(&run.articles, &it.slug), &true));
        outcome?;
    }
    if run.options.writes_prose && checker.unseen.is_none() {
        desk.write_guides(run, client)?;
        let guides = run
            .articles
            .iter()
            .filter(|it| !it.is_built() && has_landed(client, &run.articles, &it.slug));
        let guides = Vec::from_iter(guides.map(|it| it.slug.clone()));
        reviewed.retain(|line| !guides.contains(&line.slug));
        let outcome = desk.review(run, client, &mut reviewed);
        guides.iter().for_each(|it| client.remember(&prose_of(&run.articles, it), &true));
        outcome?;
    }
    Ok(())
}

/// A page above others is measured without their prose, which does not exist yet.
pub(super) fn forecast(
    wiki: &Wiki,
    client: &Client,
    (articles, sources): (&Articles, &Sources),
    options: Options<'_>,
    forecast: &mut Forecast,
) -> Result<(), Error> {
    let Some(evidence) = options.code else { return Ok(()) };
    let checker = AnchorChecker::of(evidence.repo, articles.iter());
    let desk = Desk::new(wiki, evidence, &checker, Setting { sources, today: "" })?;
    let stage = |name, requests: Vec<Request>| {
        let estimates = requests.iter().map(|it| client.estimate(it));
        let due: Vec<usize> =
            estimates.filter(|it| !it.is_cached).map(|it| it.prompt_tokens).collect();
        Stage { name, calls: due.len(), prompt_tokens: due.iter().sum() }
    };
    let (draft, stale, _) = desk.mended_without_a_model(articles);
    forecast.deleted.extend(draft.deletions());
    forecast.gap.clone_from(&checker.unseen);
    let articles = &draft.articles;
    let requests = |lines| desk.briefs(client, lines, articles).into_iter().map(|it| it.1);
    let repairs = stage("repair", stale.chunks(LINES_IN_A_CALL).flat_map(requests).collect());
    let waiting = desk.reviews(articles);
    let mut reviews = stage("review", waiting.iter().flat_map(|it| requests(it)).collect());
    let subjects = desk.levels(articles, options.force).into_iter().flatten();
    let subjects = subjects
        .filter(|subject| options.writes_prose && !has_landed(client, articles, &subject.slug));
    let mut prose = Vec::new();
    for subject in subjects {
        let Ok(Some(brief)) = desk.brief(client, &subject, articles, 1.0) else { continue };
        prose.push(brief.request);
        if let Some(old) = articles.get(&subject.slug)
            && let Ok(Some(cleared)) = desk.without_prose(old)
        {
            forecast.deleted.extend(deletion::between([old], [&cleared], Cause::Revised));
        }
    }
    // What is not written yet is reviewed with about as much code as it is written from.
    let prose = stage("prose", prose);
    reviews.calls += prose.calls + stale.chunk_by(|a, b| a.slug == b.slug).count();
    reviews.prompt_tokens += prose.prompt_tokens + repairs.prompt_tokens;
    let guides = desk.guides_ahead(client, &GuideList::load(wiki)?, articles, options.force);
    let guides =
        Some(guides).filter(|it| it.calls > 0 && options.writes_prose && checker.unseen.is_none());
    reviews.calls += guides.as_ref().map_or(0, |it| it.calls);
    reviews.prompt_tokens += guides.as_ref().map_or(0, |it| it.prompt_tokens);
    forecast.stages.extend(
        [repairs, prose].into_iter().chain(guides).chain(options.reviews.then_some(reviews)),
    );
    Ok(())
}

impl<'a> Desk<'a> {
    pub(super) fn new(
        wiki: &Wiki,
        evidence: Evidence<'a>,
        checker: &'a AnchorChecker<'a>,
        setting: Setting<'a>,
    ) -> Result<Desk<'a>, Error> {
        let plan = crate::stored_plan(wiki, evidence.repo)?;
        let domains = Domains::from_plan(evidence, &plan).unwrap_or_default();
        let is_unseen = |path: &String| {
            Role::of_path(&format!("{path}{}", if path.ends_with('/') { "_" } else { "" }))
                == Role::Main
                && evidence.repo.out_of_sight(path.trim_start_matches('/')).is_some()
        };
        let parent =
            |inner: &&PlannedDomain| plan.iter().find(|it| Some(&it.name) == inner.parent.as_ref());
        let hidden =
            plan.iter().filter(|it| checker.unseen.is_some() && it.paths.iter().any(is_unseen));
        // People can edit the plan, so parents may form a loop.
        let around = hidden.flat_map(|it| std::iter::successors(Some(it), parent).take(plan.len()));
        let ids =
            around.filter_map(|planned| domains.list.iter().position(|it| it.name == planned.name));
        let unseen = ids.map(Some).chain(checker.unseen.as_ref().map(|_| None)).collect();
        let wishes = material::wishes(&crate::project_file::read(wiki)?.0);
        Ok(Desk { evidence, checker, domains, unseen, setting, wishes })
    }

    fn after_moves(&self, article: &Page) -> Page {
        refreshed(self.checker, article)
            .map_or_else(|| article.clone(), |it| article.with_text(&it))
    }

    /// Follows code that only moved, and takes out lines whose code is all gone. Gives the rest.
    pub(super) fn mend_without_a_model(&self, run: &mut Run<'_>) -> Result<Vec<StaleLine>, Error> {
        let (draft, stale, revised) = self.mended_without_a_model(&run.articles);
        match revised {
            // If it is outdated, the next compile does it.
            Ok(()) => drop(run.land(draft, self.setting.sources, Vec::new())?),
            Err(reason) => run.warn(&reason),
        }
        Ok(stale)
    }

    fn mended_without_a_model(
        &self,
        articles: &Articles,
    ) -> (Draft, Vec<StaleLine>, Result<(), String>) {
        let mut draft = Draft { cause: Cause::CodeGone, ..Draft::of(articles.iter()) };
        draft.articles = articles.iter().map(|it| self.after_moves(it)).collect();
        let (orphans, stale): (Vec<_>, Vec<_>) =
            self.stale_lines(&draft.articles).into_iter().partition(|it| !it.has_code());
        let revised = draft.revise(self.setting, |article, revision| {
            let is_orphan =
                |&index: &usize| orphans.iter().any(|it| it.is(article, &article.passages[index]));
            (0..article.passages.len())
                .filter(is_orphan)
                .for_each(|index| drop(revision.remove(index)));
            for (index, passage) in article.passages.iter().enumerate() {
                self.deepened(passage)
                    .into_iter()
                    .for_each(|it| revision.rewrite(index, &passage.text, it));
                match self.renewal(passage) {
                    Some(Renewal::Again(text, provenance)) => {
                        revision.rewrite(index, &text, provenance)
                    }
                    Some(Renewal::Gone) => drop(revision.remove(index)),
                    None => {}
                }
            }
        });
        (draft, stale, revised)
    }

    /// A line that an earlier release wrote may rest on a signature alone, and on no helper. While
    /// it holds, it is given the footing that a new one has.
    fn deepened(&self, passage: &Passage) -> Option<Provenance> {
        let is_shallow = is_prose(passage) && grounds::cited_count(&passage.provenance).is_none();
        if !is_shallow
            || self.checker.unseen.is_some()
            || !self.checker.verdicts(passage).is_empty()
        {
            return None;
        }
        let (code, mut deeper) = (&self.checker.code, passage.provenance.clone());
        let stored: Vec<Anchor> = deeper.anchors.iter().map(|it| Anchor::parse(it)).collect();
        let hashed = stored.iter().filter(|it| matches!(it.basis, Basis::Hash(..)));
        let cited: Vec<SymbolId> =
            hashed.filter_map(|it| self.checker.symbol(&it.target)).collect();
        cited.first()?;
        let below = footing::footing(code, &passage.text, &cited);
        grounds::rest_on(&mut deeper, code, &[], [&cited, &below], stored);
        Some(deeper)
    }

    /// A batch that fails is split, so that one line cannot keep the others stale.
    fn repair_all(
        &self,
        run: &mut Run<'_>,
        client: &Client,
        lines: &[StaleLine],
    ) -> Result<(), Failure> {
        let articles = run.articles.clone();
        match (self.repair(client, lines, &articles), lines) {
            (Ok(outcome), _) => self.land_mended(run, client, &articles, lines, outcome)?,
            (Err(Trouble::Model(error)), _) if error.is_fatal() => return Err(error.into()),
            (Err(trouble), [line]) => skip_line(run, client, line, &trouble),
            (Err(_), _) => lines
                .chunks(lines.len().div_ceil(2))
                .try_for_each(|half| self.repair_all(run, client, half))?,
        }
        Ok(())
    }

    fn land_mended(
        &self,
        run: &mut Run<'_>,
        client: &Client,
        before: &Articles,
        lines: &[StaleLine],
        outcome: Outcome,
    ) -> Result<(), Error> {
        let deleted = run.report.deleted.len();
        let stale = lines.iter().filter(|line| !line.changes.is_empty()).count();
        let settled = stale * self.land(run, client, before, outcome)?;
        run.report.repaired += settled.saturating_sub(run.report.deleted.len() - deleted);
        Ok(())
    }

    /// Gives 1 if it landed, and 0 if a person changed the page meanwhile.
    fn land(
        &self,
        run: &mut Run<'_>,
        client: &Client,
        before: &Articles,
        outcome: Outcome,
    ) -> Result<usize, Error> {
        let slugs: Vec<Slug> =
            outcome.edited.iter().chain(&outcome.deprecated).map(|it| it.slug.clone()).collect();
        let mut draft = Draft::of(slugs.iter().filter_map(|slug| before.get(slug)));
        client.log().info("land", json!({"pages": slugs.iter().map(Slug::path).collect::<Vec<_>>(), "declined": outcome.declined}));
        draft.absorb(outcome, self.setting);
        if run.land(draft, self.setting.sources, Vec::new())? == Landing::Done {
            return Ok(1);
        }
        slugs.iter().for_each(|slug| skip(run, client, slug, "it was edited meanwhile"));
        Ok(0)
    }

    /// The pages that are to get prose, in groups of which each needs only those before it.
    fn levels(&self, articles: &Articles, force: bool) -> Vec<Vec<Subject>> {
        let mut pages: Vec<(Option<usize>, &Page)> = Vec::new();
        for article in articles.iter().filter(|it| it.defect.is_none()) {
            let Some(subject) = article.subject() else { continue };
            let live = |name: &str| self.domains.list.iter().position(|it| it.name == name);
            let domain = subject.map_or(Some(None), |name| live(&name).map(Some));
            pages.extend(
                domain
                    .filter(|domain| pages.iter().all(|it| it.0 != *domain))
                    .map(|it| (it, article)),
            );
        }
        let depth =
            |domain: Option<usize>| domain.map_or(0, |it| self.domains.ancestry(it).count());
        let mut levels: Vec<Vec<Subject>> = Vec::new();
        // Prose is written once, so it waits until it can be written from all of the code.
        let seen = pages.iter().filter(|it| !self.unseen.contains(&it.0));
        for &(domain, article) in seen.filter(|it| force || !had_prose(it.1)) {
            let parts = pages
                .iter()
                .filter(|it| it.0.is_some_and(|part| self.domains.list[part].parent == domain));
            let parts = parts.map(|it| it.1.slug.clone()).collect();
            levels.resize_with(levels.len().max(depth(domain) + 1), Vec::new);
            levels[depth(domain)].push(Subject { slug: article.slug.clone(), domain, parts });
        }
        levels.into_iter().rev().filter(|level| !level.is_empty()).collect()
    }
}

/// Whether a model wrote it about code, and may still change it.
fn is_prose(passage: &Passage) -> bool {
    passage.owner == Owner::Model
        && !passage.provenance.anchors.is_empty()
        && !examples::is_example(passage)
}

/// Prose that a person edited or deleted counts too, so that it is not written again.
fn had_prose(article: &Page) -> bool {
    let was_prose = |it: &Passage| !it.provenance.anchors.is_empty() && it.raw.contains("by:model");
    article.passages.iter().any(was_prose) || written::has_deleted_lines(article)
}

/// Whether a page's prose is what this run wrote before it was stopped.
fn has_landed(client: &Client, articles: &Articles, slug: &Slug) -> bool {
    client.recall(&prose_of(articles, slug)).unwrap_or(false)
}

fn prose_of<'a>(articles: &'a Articles, slug: &'a Slug) -> (&'a str, Vec<&'a str>) {
    let passages = articles.get(slug).into_iter().flat_map(|article| &article.passages);
    let prose = passages.filter(|passage| is_prose(passage));
    (slug.as_str(), prose.map(|passage| passage.text.as_str()).collect())
}

fn skip_line(run: &mut Run<'_>, client: &Client, line: &StaleLine, trouble: &Trouble) {
    let failure = if line.changes.is_empty() {
        "a line was not reviewed"
    } else {
        "a stale line was not repaired"
    };
    skip(run, client, &line.slug, &format!("{failure}: {trouble}"))
}

fn skip(run: &mut Run<'_>, client: &Client, slug: &Slug, reason: &str) {
    client.log().info("skip", json!({"page": slug.path(), "reason": reason}));
    run.report.skipped.push((Named { id: slug.to_string(), name: slug.path() }, reason.to_owned()));
}
