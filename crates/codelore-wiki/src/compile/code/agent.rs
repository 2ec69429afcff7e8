//! The pieces of work about code that an agent can take on.

use std::collections::BTreeSet;

use codelore_context::lookup;
use codelore_lang::SymbolId;
use codelore_llm::{Client, Provider, Settings};
use codelore_pages::drift::State;
use codelore_pages::page::{Articles, Owner, Page, Passage, Slug};
use codelore_pages::{Error, Wiki, sum};

use super::examples::is_example;
use super::grounds::CodeGrounds;
use super::prose::{MOST_LINES, Reply, Sentence};
use super::repair::StaleLine;
use super::{Desk, LINES_IN_A_CALL, Trouble, is_prose, material};
use crate::compile::draft::Draft;
use crate::compile::work::{Accepted, Piece, Refusal, Task, check_locks, whole};
use crate::operations::{Operation, Operations, Outcome, Plan, Sheet};

/// Material is sized as for a model with this window, so that it fits in one answer of a tool.
const WINDOW: usize = 12_000;
/// The agent never sees this pack, so it may be large enough for all that one edit cites.
const CITED_CODE_TOKENS: usize = 50_000;

impl<'a> Desk<'a> {
    pub(in crate::compile) fn needs_build(
        &self,
        wiki: &Wiki,
        articles: &Articles,
    ) -> Result<bool, Error> {
        let is_outdated = |passage: &Passage| {
            let states = || self.checker.verdicts(passage).into_iter().map(|it| it.1.state);
            passage.owner == Owner::Build && states().min() > Some(State::Unknown)
                || self.renewal(passage).is_some()
        };
        let mut sound = articles.iter().filter(|it| it.defect.is_none());
        Ok(!articles.iter().any(Page::is_built)
            || sound.any(|it| it.passages.iter().any(is_outdated) || self.after_moves(it) != *it)
            || self.stale_lines(articles).iter().any(|line| !line.has_code())
            || !crate::uncovered(wiki, self.evidence, self.checker, &wiki.anchored_pages()?)?
                .is_empty())
    }

    /// Repairs come first, and a page after those below it, whose prose it is shown.
    pub(in crate::compile) fn pending(&self, articles: &Articles) -> Vec<(Task, String)> {
        let mut stale = self.stale_lines(articles);
        stale.retain(|line| line.has_code());
        let repairs = stale.chunk_by(|a, b| a.slug == b.slug).map(|lines| {
            let noun = if lines.len() == 1 { "line" } else { "lines" };
            (Task::Repair(lines[0].slug.clone()), format!("check {} stale {noun}", lines.len()))
        });
        let described = material::domains_with_code(self.evidence, &self.domains);
        let subjects = self.levels(articles, false).into_iter().flatten();
        let prose = subjects.filter(|it| described.contains(&it.domain)).map(|subject| {
            let title = articles.get(&subject.slug).map_or("", Page::title);
            let about = format!("write the prose of {title:?}");
            (Task::Prose(subject.slug), about)
        });
        let reviews = articles.iter().filter_map(|page| {
            let count = Some(self.unreviewed(page).len()).filter(|&it| it > 0)?;
            let noun = if count == 1 { "line" } else { "lines" };
            Some((Task::Review(page.slug.clone()), format!("take a second look at {count} {noun}")))
        });
        repairs.chain(prose).chain(reviews).collect()
    }

    pub(in crate::compile) fn piece<'b>(
        &'b self,
        task: &Task,
        articles: &'b Articles,
    ) -> Result<Piece<'b>, Refusal> {
        let page = |slug: &Slug| match articles.get(slug) {
            None => Err(Refusal::NoSuchWork(format!("there is no page {slug}"))),
            Some(Page { defect: Some(defect), .. }) => {
                Err(Refusal::NoSuchWork(format!("{} cannot be changed: {defect}", slug.path())))
            }
            Some(article) => Ok(article),
        };
        match task {
            Task::Prose(slug) => self.prose_piece(page(slug)?, articles),
            Task::Repair(slug) => {
                let mut lines = self.stale_lines(articles);
                lines.retain(|line| line.slug == *slug && line.has_code());
                self.repair_piece(page(slug)?, lines, "stale prose", articles)
            }
            Task::Review(slug) => self.repair_piece(
                page(slug)?,
                self.unreviewed(page(slug)?),
                "prose to review",
                articles,
            ),
            Task::Edit(slug) => Ok(self.edit_piece(slug.as_ref().map(page).transpose()?, articles)),
            Task::Build | Task::Source(..) => {
                Err(Refusal::NoSuchWork(format!("{task} is no page")))
            }
        }
    }

    fn prose_piece<'b>(
        &'b self,
        page: &'b Page,
        articles: &Articles,
    ) -> Result<Piece<'b>, Refusal> {
        let slug = &page.slug;
        let none = || {
            Refusal::NoSuchWork(format!("{slug} is not waiting for prose; edit:{slug} changes it"))
        };
        let mut subjects = self.levels(articles, false).into_iter().flatten();
        let subject = subjects.find(|it| it.slug == *slug).ok_or_else(none)?;
        let brief = self.brief(&measurer(), &subject, articles, 1.0)?.ok_or_else(none)?;
        // What the pages below say may change, as other agents write them.
        let seal = sum(&brief.exhibit.text);
        let piece = Piece::new(brief.request.user.clone(), move |operations| {
            if let Some(odd) = operations.iter().find(|it| it.op != "add") {
                return Err(Refusal::Rejected(format!(
                    "this work takes \"add\", not {:?}",
                    odd.op
                )));
            } else if !(1..=MOST_LINES).contains(&operations.len()) {
                return Err(Refusal::Rejected(format!("give 1 to {MOST_LINES} sentences")));
            }
            let sentence = |it: Operation| Sentence {
                section: it.section,
                form: String::new(),
                text: it.content,
                cites: it.sources,
            };
            let reply = Reply { lines: operations.into_iter().map(sentence).collect() };
            self.accepted(Some(page), self.accept_prose(page, &brief, reply))
        });
        Ok(Piece { seal, ..piece })
    }

    fn repair_piece<'b>(
        &'b self,
        page: &'b Page,
        mut lines: Vec<StaleLine>,
        kind: &str,
        articles: &'b Articles,
    ) -> Result<Piece<'b>, Refusal> {
        if lines.is_empty() {
            return Err(Refusal::NoSuchWork(format!("{} has no {kind}", page.slug)));
        }
        lines.truncate(LINES_IN_A_CALL);
        lines.truncate(
            self.briefs(&measurer(), &lines, articles).first().map_or(1, |it| it.0.len()),
        );
        let material = self.repair_brief(&measurer(), &lines, articles)?.request.user;
        Ok(Piece::new(material, move |operations| {
            let brief = self.repair_brief(&measurer(), &lines, articles)?;
            self.accepted(Some(page), self.accept_repair(&brief, Operations { operations }))
        }))
    }

    fn edit_piece<'b>(&'b self, page: Option<&'b Page>, articles: &'b Articles) -> Piece<'b> {
        let is_from_document =
            |it: &Passage| !it.provenance.is_empty() && !is_prose(it) && !is_example(it);
        let sheet = Sheet::new(page.into_iter().collect());
        let material = sheet.text(|it| {
            let stale = self.checker.is_stale(it).then_some("stale");
            Sheet::locked(it).or(is_from_document(it).then_some("locked")).or(stale)
        });
        Piece::new(material, move |mut operations| {
            let (mut cited, mut files) = (Vec::new(), BTreeSet::new());
            for source in operations.iter_mut().flat_map(|it| &mut it.sources) {
                if let Some(file) = self.evidence.repo.file_at(source.trim()) {
                    files.insert(file);
                    continue;
                }
                let symbol = self.definition_named(source).map_err(Refusal::Rejected)?;
                *source = self.evidence.repo.id(symbol);
                cited.push(symbol);
            }
            let exhibit = self.exhibit_of(cited, files, CITED_CODE_TOKENS)?;
            let is_built = |title: &str| articles.find(title).filter(|it| it.is_built());
            if let Some(Page { slug, .. }) = operations.iter().find_map(|it| is_built(&it.title)) {
                return Err(Refusal::Rejected(format!("that title is taken: change edit:{slug}")));
            }
            let plan = Plan::check(&sheet, &operations, &CodeGrounds::new(&exhibit, &[]));
            let accepted = self.accepted(page, plan.and_then(|it| it.apply(self.setting)))?;
            check_locks(&accepted.draft, is_from_document).map(|()| accepted)
        })
    }

    pub(super) fn definition_named(&self, name: &str) -> Result<SymbolId, String> {
        let repo = self.evidence.repo;
        let found = lookup::matches(repo, name.trim().trim_matches('`'), |_| true);
        let candidates = lookup::candidates(repo, &found);
        let symbols: Vec<SymbolId> =
            candidates.iter().filter_map(|it| it.symbols.first().copied()).collect();
        match symbols[..] {
            [] => Err(format!("the code has no definition {name:?}")),
            [only] => Ok(only),
            [first, second, ..] => Err(format!(
                "{name:?} could be {} definitions: cite one by its id, such as {} or {}",
                symbols.len(),
                repo.id(first),
                repo.id(second)
            )),
        }
    }

    fn accepted(
        &self,
        page: Option<&Page>,
        outcome: Result<Outcome, String>,
    ) -> Result<Accepted, Refusal> {
        let mut draft = Draft::of(page);
        draft.absorb(whole(outcome)?, self.setting);
        self.checker.code.check_is_unchanged()?;
        Ok(Accepted { draft, ..Accepted::default() })
    }
}

/// A client that only measures prompts.
pub fn measurer() -> Client {
    Client::new(Settings { context_window: Some(WINDOW), ..Settings::new(Provider::Command, "") })
}

impl From<Trouble> for Refusal {
    fn from(trouble: Trouble) -> Refusal {
        Refusal::NoSuchWork(trouble.to_string())
    }
}
