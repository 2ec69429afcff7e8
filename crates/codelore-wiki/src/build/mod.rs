//! Writes the pages that need no model: an index, an overview, the pages on the whole project, and one for each domain.

mod atlas;
mod deployable_parts;
mod diagram;
mod documents;
mod domain_page;
mod draft;
mod duties;
mod first_files;
mod grouping;
mod index_page;
mod notes;
mod overview;
mod page_names;
mod purpose;
mod quote;
mod review;
mod stored;
mod table;
mod ties;
mod topics;
mod uncovered;
mod unread;
mod update;
mod written_pages;

use std::collections::BTreeMap;

use codelore_context::domains::{Domains, Evidence};
use codelore_index::git;
use codelore_index::text::TextIndex;
use codelore_pages::drift::{self, AnchorChecker, Redraft, StaleAnchor, State, UnseenCode};
use codelore_pages::merge::{DraftLine, merge};
use codelore_pages::page::{Owner, Page, Scope};
use codelore_pages::store::{AnchoredPage, Coverage, INDEX};
use codelore_pages::{Error, Wiki, lore};
use rayon::prelude::*;

use self::atlas::Atlas;
use self::documents::Documents;
use self::draft::Draft;
use self::grouping::Grouping;
use self::page_names::PageNames;
use self::review::{Review, review};
pub use self::stored::stored_plan;
use self::stored::{PagesByPath, read_pages, read_retired_pages, scope_of};
pub use self::topics::topic_rank;
use self::topics::{Project, Topic, Written};
pub use self::uncovered::{Uncovered, uncovered};
use self::update::Update;
pub use self::update::{Outcome, PageReport};
use self::written_pages::WrittenPages;
use crate::deletion::Deletion;
use crate::upkeep;

#[derive(Clone, Copy, Debug, Default)]
pub struct BuildOptions {
    /// Whether to replace the stored grouping.
    pub regroups: bool,
    /// Whether to treat code that is out of sight as gone.
    pub prunes: bool,
    /// Whether to give up, and write nothing, if git is at work or the wiki has been removed.
    pub yields_to_git: bool,
    /// Whether only to report, and write nothing.
    pub is_dry: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BuildReport {
    /// The index, the overview, the domains' pages, and then the other pages that were written.
    pub pages: Vec<PageReport>,
    pub overview: String,
    /// How many of the project's own files the stored grouping did not cover.
    pub newcomers: usize,
    pub domains: Domains,
    /// Present if only stale lines were written, since some of the code is out of sight.
    pub gap: Option<UnseenCode>,
    pub deleted: Vec<Deletion>,
    /// Only a dry run has it.
    redraft: Redraft,
}

/// What the pages are drafted from and merged into.
struct Builder<'a> {
    atlas: &'a Atlas<'a>,
    checker: &'a AnchorChecker<'a>,
    stored: &'a PagesByPath,
    reviews: &'a BTreeMap<String, Review>,
    options: BuildOptions,
    no_page: Page,
}

/// Brings the wiki up to date.
pub fn build(
    wiki: &Wiki,
    evidence: Evidence<'_>,
    options: BuildOptions,
) -> Result<BuildReport, Error> {
    let (repo, BuildOptions { regroups, prunes, .. }) = (evidence.repo, options);
    check_git_is_idle(wiki, options)?;
    let lock = (!options.is_dry).then(|| wiki.lock()).transpose()?;
    let (mut stored, retired, specs) =
        (read_pages(wiki)?, read_retired_pages(wiki)?, wiki.other_anchored_pages()?);
    let mut checker =
        AnchorChecker::of(repo, stored.values().chain(specs.iter().map(|spec| &spec.article)));
    checker.unseen.take_if(|_| prunes);
    if let Some(gap) = checker.unseen.clone().filter(|_| regroups) {
        return Err(Error::OutOfSight(gap));
    }
    let declared = crate::project_file::declared_domains(wiki, repo)?;
    let group = || {
        let grouping = Grouping::of(evidence, &checker, (&stored, &retired), &declared, regroups);
        // The application keeps one core busy, so the first search is prepared on the others.
        if stored.is_empty() && !options.is_dry {
            drop(TextIndex::new(repo));
        }
        grouping
    };
    let (application, grouping) = rayon::join(|| repo.application(), group);
    let application = application?;
    let (overview_path, domain_paths) =
        PageNames::new(wiki, &stored, Vec::new()).of_plan(&grouping.plan);
    let mut update = Update::of(&stored);
    for (domain, path) in grouping.plan.iter().zip(&domain_paths) {
        update.bring_back(&domain.name, path, &retired, &mut stored);
    }
    let reviews = review(&checker, &mut stored);
    if let Some(index) = stored.get_mut(INDEX).filter(|index| index.record().is_none()) {
        lore::take_over_index(index, &wiki.articles()?);
    }
    let mut heirs = grouping.heirs(evidence, &stored, &reviews, regroups);
    heirs.retain(|_, _| checker.unseen.is_none());
    let mut carried = Vec::new();
    for (path, page) in stored.iter_mut().filter(|(path, _)| heirs.contains_key(*path)) {
        carried.push((path.clone(), &domain_paths[heirs[path]], page.edit(notes::take)));
    }

    let Grouping { domains, plan, newcomers, .. } = grouping;
    let atlas =
        &Atlas::new(evidence, application, &checker, &domains, &overview_path, &domain_paths);
    let documents = Documents::new(repo, &domains, &atlas.symbols);
    let written = &WrittenPages::new(atlas, &checker, &documents, &stored);
    let taken = domain_paths.iter().chain([&overview_path]).cloned().collect();
    let mut names = PageNames::new(wiki, &stored, taken);
    let has_page = |name: &str| stored.values().any(|page| page.topic() == Some(name));
    let mut project = Project::new(atlas, application, has_page, |name| names.of_topic(name));
    // A URL or a column that is worked out from a part of the code may be wrong.
    project.topics.retain(|topic| checker.unseen.is_none() || has_page(&topic.name));
    let builder = Builder {
        atlas,
        checker: &checker,
        stored: &stored,
        reviews: &reviews,
        options,
        no_page: Page::unnamed(""),
    };
    let topics: Vec<Written> = project
        .topics
        .par_iter()
        .with_max_len(1)
        .filter_map(|it| builder.topic(&project, it))
        .collect();
    project.topics = topics.iter().map(|written| written.topic.clone()).collect();
    let project = &project;
    let is_new = |domain: usize| !update.had(&domain_paths[domain]);
    let write_domain = |(domain, planned): (usize, _)| {
        let has_news = domains.children(Some(domain)).any(is_new);
        builder.page(
            &domain_paths[domain],
            atlas.name(domain),
            Some(scope_of(planned)),
            has_news,
            |draft| domain_page::write(draft, project, domain, &documents, written),
        )
    };
    let has_news = domains.children(None).any(is_new);
    let (overview, domain_pages): (Page, Vec<Page>) = rayon::join(
        || {
            builder.page(&overview_path, "", None, has_news, |draft| {
                overview::write(draft, project, &topics, written)
            })
        },
        || plan.into_par_iter().with_max_len(1).enumerate().map(write_domain).collect(),
    );
    update.put(&overview_path, overview);
    for Written { topic, lines, .. } in &topics {
        let mut page = builder.merged(&topic.path, lines, None, false);
        page.edit(|_, record| record.iter_mut().for_each(|it| it.topic = Some(topic.name.clone())));
        update.put(&topic.path, page);
    }
    domain_paths.iter().zip(domain_pages).for_each(|(path, page)| update.put(path, page));
    for (path, old) in stored.iter().filter(|(path, _)| *path != INDEX) {
        builder.settle_other_page(path, old, heirs.contains_key(path), &mut update);
    }
    carried.into_iter().for_each(|(from, to, notes)| update.carry(&from, to, notes));
    if prunes {
        update.prune_prose(wiki, &checker, &stored)?;
    }
    let topic_paths = project.topics.iter().map(|topic| &topic.path);
    let listed: Vec<&String> =
        domain_paths.iter().chain([&overview_path]).chain(topic_paths).collect();
    let index = builder.index(&project.topics, &update.other_articles(&stored, &listed, &checker));
    update.put_first(INDEX, index);

    let coverage = match checker.unseen {
        Some(_) => wiki.coverage()?,
        None => Coverage::of(repo),
    };
    let mut changes = wiki.settings_changes(repo.filters(), coverage)?;
    changes.extend(specs.iter().filter_map(|page| drift::upgraded(&checker, page)));
    let redraft = if options.is_dry { update.redraft() } else { Redraft::default() };
    let (pages, deleted) = update.finish(&mut changes);
    checker.code.check_is_unchanged()?;
    check_git_is_idle(wiki, options)?;
    // Only a page that is all generated can be made again.
    let is_precious = pages.iter().any(|it| it.outcome == Outcome::Removed) || !retired.is_empty();
    match lock {
        Some(lock) if is_precious => lock.apply(&changes)?,
        Some(lock) => lock.apply_rebuildable(&changes)?,
        None => {}
    }
    let gap = checker.unseen.clone();
    Ok(BuildReport { pages, overview: overview_path, newcomers, domains, gap, deleted, redraft })
}

/// A checker for these pages, and their anchors that do not hold. A generated line that a build would
/// write just as it stands is not among them.
pub fn judge<'a>(
    wiki: &Wiki,
    evidence: Evidence<'a>,
    pages: &[AnchoredPage],
) -> Result<(AnchorChecker<'a>, Vec<StaleAnchor>), Error> {
    let mut checker = AnchorChecker::of(evidence.repo, pages.iter().map(|page| &page.article));
    let mut stale = drift::stale(&checker, pages)?;
    let is_in_doubt =
        |it: &StaleAnchor| it.owner == Owner::Build && it.verdict.state != State::Unknown;
    let options = BuildOptions { is_dry: true, ..BuildOptions::default() };
    // A wiki that cannot be built, as with a merge conflict in it, is judged by its anchors alone.
    if stale.iter().any(is_in_doubt)
        && let Ok(report) = build(wiki, evidence, options)
    {
        checker.redraft = report.redraft;
        stale = drift::stale(&checker, pages)?;
    }
    Ok((checker, stale))
}

fn check_git_is_idle(wiki: &Wiki, options: BuildOptions) -> Result<(), Error> {
    let is_busy = || git::operation_in_progress(wiki.root()).is_some() || !wiki.is_taken(INDEX);
    if options.yields_to_git && is_busy() { Err(Error::Interrupted) } else { Ok(()) }
}

impl Builder<'_> {
    fn old(&self, path: &str) -> &Page {
        self.stored.get(path).unwrap_or(&self.no_page)
    }

    /// The page at `path`, with what `write` drafts. `has_news` says that a domain below it is new.
    fn page(
        &self,
        path: &str,
        salt: &str,
        scope: Option<Scope>,
        has_news: bool,
        write: impl FnOnce(&mut Draft<'_>),
    ) -> Page {
        self.merged(path, &self.draft(path, salt, write), scope, has_news)
    }

    fn draft(&self, path: &str, salt: &str, write: impl FnOnce(&mut Draft<'_>)) -> Vec<DraftLine> {
        let review = self.reviews.get(path).filter(|_| !self.options.regroups);
        let holding = review.map(|review| review.holding.clone()).unwrap_or_default();
        let mut draft = Draft::new(self.atlas, salt, path, self.old(path), holding);
        write(&mut draft);
        draft.finish()
    }

    /// Nothing if it has nothing to say, unless that is because code is out of sight.
    fn topic(&self, project: &Project<'_>, topic: &Topic) -> Option<Written> {
        let mut gist = None;
        let lines = self.draft(&topic.path, &format!("/{}", topic.name), |draft| {
            gist = project.write(draft, topic)
        });
        let is_kept = self.checker.unseen.is_some();
        Some(Written { topic: topic.clone(), lines, gist: gist.or(is_kept.then(Vec::new))? })
    }

    fn merged(
        &self,
        path: &str,
        draft: &[DraftLine],
        scope: Option<Scope>,
        has_news: bool,
    ) -> Page {
        let (old, no_review) = (self.old(path), Review::default());
        let review = self.reviews.get(path).unwrap_or(&no_review);
        let mut limits = match self.checker.unseen {
            Some(_) => review.partial_limits(old, has_news),
            None => review.full_limits(self.checker, old, self.options.prunes),
        };
        // The list of articles owes nothing to the code.
        let articles =
            old.passages.iter().filter(|it| path == INDEX && !upkeep::is_about_domains(it));
        articles.filter_map(|it| it.id.as_ref()).for_each(|id| _ = limits.kept.remove(id));
        merge(old, draft, &limits, scope)
    }

    fn index(&self, topics: &[Topic], other_articles: &[(&str, String)]) -> Page {
        self.page(INDEX, "/", None, true, |draft| index_page::write(draft, topics, other_articles))
    }

    /// A page that no domain has: a person's article, or that of a domain which is not to be seen.
    fn settle_other_page(&self, path: &str, old: &Page, has_heir: bool, update: &mut Update) {
        let is_unwritten = |name: &str| !update.has_topic(name);
        if old.topic().is_some_and(is_unwritten) {
            // What a person or a model wrote there stays, and so do rows that cannot be checked.
            let page = self.merged(path, &[], None, false);
            let is_bare = page.passages.iter().all(|it| it.is_build_record());
            return update.put_rest(path, if is_bare { self.no_page.clone() } else { page });
        }
        let is_live = |name: &str| self.atlas.domains.list.iter().any(|live| live.name == name);
        let Some(scope) = old.scope().filter(|scope| !is_live(&scope.name)) else {
            if self.reviews.get(path).is_some_and(|review| review.is_refreshed) && !update.has(path)
            {
                update.put(path, old.clone().with_record_last());
            }
            return;
        };
        let mut page = self.merged(path, &[], Some(scope.clone()), false);
        if self.checker.unseen.is_some() {
            update.put(path, page);
        } else if has_heir {
            page.edit(|_, record| *record = None);
            update.put_rest(path, page);
        } else if notes::has_own_text(&page) {
            update.put(path, page);
        } else {
            update.retire(path);
        }
    }
}
