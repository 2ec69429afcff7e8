//! What the wiki and the repository have on a question, before any model sees it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use codelore_index::Repo;
use codelore_index::text::TextIndex;
use codelore_pages::drift::AnchorChecker;
use codelore_pages::page::{Articles, Page, Slug};
use codelore_pages::store::INDEX;
use codelore_pages::{Error, Wiki};

use super::excerpts::{self, Excerpt};
use super::in_application::{self, Found};
use super::lines::{self, Quoted};
use super::terms::Terms;
use crate::sources::{Resolved, Sources};

/// All that can be consulted. Filed answers are not: a model's guess must not become a source.
pub struct Library<'a> {
    pub(super) repo: &'a Repo,
    pub(super) index: &'a TextIndex<'a>,
    pub(super) articles: Articles,
    pub(super) index_page: Option<Page>,
    /// The specs, and ingested documents that wait to be compiled, each with its path.
    documents: Vec<(String, Page)>,
    sources: Sources,
    /// The ids of those whose files have changed since they were ingested.
    outdated: Vec<String>,
    checker: AnchorChecker<'a>,
}

pub struct Findings<'a> {
    pub(super) library: &'a Library<'a>,
    pub(super) task: Task,
    pub(super) question: &'a str,
    /// The article that a concept names.
    pub(super) subject: Option<&'a Page>,
    /// Those that fit, the best first.
    pub(super) hits: Vec<&'a Page>,
    pub(super) neighbours: Vec<&'a Page>,
    /// In each of these, the best are first.
    pub(super) in_articles: Vec<Excerpt>,
    pub(super) in_documents: Vec<Excerpt>,
    pub(super) in_files: Vec<Excerpt>,
    pub(super) in_application: Vec<Found>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Task {
    Query,
    Explain,
}

const MOST_HITS: usize = 5;
const MOST_ARTICLES: usize = 10;
const EXPLAINED_NEIGHBOURS: usize = 8;
const MOST_PASSAGES: usize = 6;
const FEW_PASSAGES: usize = 3;
/// What fits less than this share of the best is noise.
const WORTH_SHOWING: f64 = 0.45;

impl<'a> Library<'a> {
    pub fn open(
        wiki: &Wiki,
        repo: &'a Repo,
        index: &'a TextIndex<'a>,
    ) -> Result<Library<'a>, Error> {
        let index_page = wiki.read(INDEX)?.and_then(codelore_text::decode);
        let articles = wiki.articles()?;
        // A damaged manifest is for `compile` to report, and need not keep anyone from asking.
        let sources = Sources::load(wiki).or_else(|_| Sources::load_without_manifest(wiki))?;
        let (checker, mut documents) =
            (AnchorChecker::new(repo), pending(&sources, &articles, repo));
        documents.extend(super::specs::current(wiki, &checker)?);
        Ok(Library {
            repo,
            index,
            checker,
            documents,
            outdated: sources.outdated(wiki).iter().map(|it| it.0.id.clone()).collect(),
            sources,
            articles,
            index_page: index_page.map(|text| Page::parse(Slug::new("index"), &text)),
        })
    }

    /// The articles that cannot be trusted to read as they were meant, each with the cause.
    pub fn defects(&self) -> impl Iterator<Item = (String, &str)> {
        self.articles.iter().filter_map(|it| Some((it.path(), it.defect.as_deref()?)))
    }

    /// The best hits, and then the articles that they link to or are linked from.
    pub fn query(&'a self, question: &'a str) -> Result<Findings<'a>, Error> {
        let mut findings = self.search(Task::Query, question)?;
        findings.hits.truncate(MOST_HITS);
        findings.add_neighbours(MOST_ARTICLES - findings.hits.len());
        Ok(findings)
    }

    /// The article of that name, or else the best hit, and its neighbours.
    pub fn explain(&'a self, concept: &'a str) -> Result<Findings<'a>, Error> {
        let mut findings = self.search(Task::Explain, concept)?;
        findings.subject = self.articles.find(concept.trim_matches(['[', ']']));
        findings.hits = findings.subject.or(findings.hits.first().copied()).into_iter().collect();
        findings.add_neighbours(EXPLAINED_NEIGHBOURS);
        Ok(findings)
    }

    pub(super) fn quote(&self, article: &Page) -> Vec<Quoted> {
        let is_outdated = |id: &str| match self.sources.resolve(id) {
            Some(Resolved::Live(source)) => self.outdated.contains(&source.id),
            other => other.is_some(),
        };
        lines::quote(article, is_outdated, &self.checker)
    }

    fn search(&'a self, task: Task, question: &'a str) -> Result<Findings<'a>, Error> {
        let terms = &mut Terms::new(question, self.index);
        let (mut in_articles, mut in_documents, mut hits) = (Vec::new(), Vec::new(), Vec::new());
        for article in self.articles.iter() {
            let quoted = self.quote(article);
            let tags = article.front_matter.tags.join(" ");
            let summary = article.front_matter.summary.as_deref().unwrap_or_default();
            let label = terms.fit(&[article.title(), article.slug.as_str(), &tags, summary], 8.0);
            let whole = terms.fit(&[article.title(), &lines::join(&quoted)], 400.0);
            if label.coverage + whole.coverage > 0.0 {
                let found = excerpts::of_article(article, &quoted, terms);
                let best = found.iter().map(|(_, fit)| fit.score).fold(0.0, f64::max);
                hits.push((article, label.score + whole.score + best));
                in_articles.extend(found);
            }
        }
        hits.sort_by(|a, b| b.1.total_cmp(&a.1));
        for (path, document) in &self.documents {
            let found = excerpts::of_article(document, &self.quote(document), terms).into_iter();
            in_documents.extend(found.map(|(it, fit)| (Excerpt { path: path.clone(), ..it }, fit)));
        }
        let in_files =
            if terms.is_empty() { Vec::new() } else { super::in_files::excerpts(self, terms)? };
        // Such as "What does this project do?"
        let subject = self.articles.find("overview").filter(|_| terms.is_empty());
        Ok(Findings {
            library: self,
            task,
            question,
            subject,
            hits: subject.into_iter().chain(hits.into_iter().map(|hit| hit.0)).collect(),
            neighbours: Vec::new(),
            in_articles: excerpts::ranked(in_articles),
            in_documents: excerpts::ranked(in_documents),
            in_files: excerpts::ranked(in_files),
            in_application: in_application::search(self.repo, terms),
        })
    }
}

/// The sources that the articles do not reflect. Those that are files of the repository are left
/// out, since they are found there as they are now.
fn pending(sources: &Sources, articles: &Articles, repo: &Repo) -> Vec<(String, Page)> {
    let all = sources.pending().chain(sources.uncited(articles));
    let is_text_in_repo = |path: String| {
        repo.file_at(&path).is_some_and(|file| matches!(repo.text(file), Ok(Some(_))))
    };
    let documents = all.filter(|it| !it.origin().is_some_and(is_text_in_repo)).map(|source| {
        let mut document = Page::parse(Slug::new(&source.title), &source.text);
        document.front_matter.title = Some(source.title.clone());
        (source.path(), document)
    });
    documents.collect()
}

impl Findings<'_> {
    /// Whether a model would have anything to go on. For a question it may find, in the articles
    /// that are linked to most, what was asked for in other words.
    pub fn has_material(&self) -> bool {
        let has_any = !self.library.articles.is_empty() || self.library.repo.source_count() > 0;
        self.task == Task::Query && has_any
            || !(self.hits.is_empty() && self.in_documents.is_empty() && self.in_files.is_empty())
    }

    /// The passages to show where there is no model, the best first.
    pub fn passages(&self) -> Vec<Excerpt> {
        let whole = if self.task == Task::Explain { 40 } else { 12 };
        let opening = self
            .subject
            .and_then(|subject| excerpts::opening(subject, &self.library.quote(subject), whole));
        let mut chosen: Vec<Excerpt> = opening.into_iter().collect();
        let mut all: Vec<&Excerpt> =
            [&self.in_articles, &self.in_documents, &self.in_files].into_iter().flatten().collect();
        let facts = self.in_application.iter().take(FEW_PASSAGES);
        all.splice(0..0, facts.map(|it| &it.excerpt));
        all.sort_by(|a, b| b.merit.total_cmp(&a.merit));
        let best = all.first().map_or(0.0, |best| best.merit);
        // What was compiled or written on the subject is shown, even where a file has more of the words.
        let article = self.hits.first().filter(|hit| !hit.is_built()).map(|hit| hit.path());
        let in_article = self.in_articles.iter().find(|it| Some(&it.path) == article.as_ref());
        for (rank, excerpt) in all.into_iter().enumerate() {
            let least = if rank < FEW_PASSAGES { WORTH_SHOWING / 2.0 } else { WORTH_SHOWING };
            if excerpt.merit < best * least && Some(excerpt) != in_article {
                continue;
            }
            let count = |same: fn(&Excerpt, &Excerpt) -> bool| {
                chosen.iter().filter(|earlier| same(earlier, excerpt)).count()
            };
            let is_new = count(|a, b| a.overlaps(b) || a.text == b.text) == 0;
            let is_varied = count(|a, b| a.path == b.path) < 2
                && count(|a, b| a.is_verbatim == b.is_verbatim) < MOST_PASSAGES - 2;
            if chosen.len() < MOST_PASSAGES && is_new && is_varied {
                chosen.push(excerpt.clone());
            }
        }
        chosen
    }

    /// The articles near the hits that `passages` do not show. Of the pages that `build` made,
    /// nearly all are neighbours, so those count only if they have the words.
    pub fn related(&self, passages: &[Excerpt]) -> Vec<String> {
        let fits = |path: &str| self.in_articles.iter().any(|it| it.path == path && it.merit > 0.5);
        let near = self.hits.iter().chain(&self.neighbours).filter(|_| !self.hits.is_empty());
        let near = near.filter(|it| self.subject.is_some() || !it.is_built() || fits(&it.path()));
        near.map(|it| it.path()).filter(|path| passages.iter().all(|it| it.path != *path)).collect()
    }

    /// Whether the repository's own files have much to add to what the wiki says.
    pub(super) fn is_about_code(&self) -> bool {
        let best = |excerpts: &[Excerpt]| excerpts.first().map_or(0.0, |best| best.merit);
        match self.hits.first() {
            None => true,
            Some(hit) if hit.is_built() || !self.in_application.is_empty() => true,
            Some(_) => best(&self.in_files) > 0.7 * best(&self.in_articles),
        }
    }

    /// Neighbours that fit the question come first, and then those of several hits. With no hit,
    /// every article is a neighbour, by how many link to it.
    fn add_neighbours(&mut self, most: usize) {
        let (articles, graph) = (&self.library.articles, self.library.articles.link_graph());
        let mut ties: BTreeMap<&Slug, usize> = BTreeMap::new();
        for (rank, hit) in self.hits.iter().enumerate() {
            for slug in graph.neighbours(&hit.slug) {
                *ties.entry(slug).or_default() += MOST_ARTICLES - rank;
            }
        }
        if self.hits.is_empty() && self.task == Task::Query {
            ties.extend(graph.incoming.iter().map(|(slug, linkers)| (slug, linkers.len())));
        }
        ties.retain(|slug, _| self.hits.iter().all(|hit| hit.slug != **slug));
        let mut ranked: Vec<(&Slug, usize)> = ties.into_iter().collect();
        ranked.sort_by_cached_key(|&(slug, ties)| {
            let path = slug.path();
            let fit = self.in_articles.iter().position(|excerpt| excerpt.path == path);
            (fit.unwrap_or(usize::MAX), Reverse(ties))
        });
        self.neighbours = ranked.iter().filter_map(|it| articles.get(it.0)).take(most).collect();
    }
}
