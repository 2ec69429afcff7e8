//! Has lines of prose kept, mended or deleted: those whose code has changed, or those that wait for
//! their review. The model sees only those lines and the code that they rest on.

use std::collections::BTreeSet;

use codelore_context::pack::{self, Format, Pack, Shape, Want};
use codelore_lang::{FileId, SymbolId};
use codelore_llm::{Client, Request, schema};
use codelore_pages::anchor::{Anchor, Basis, HashedPart};
use codelore_pages::drift::{Fact, State};
use codelore_pages::page::{Articles, Page, Passage, Slug};
use rustc_hash::FxHashSet;

use super::exhibit::{Exhibit, as_they_were, element};
use super::grounds::{CodeGrounds, cited_count};
use super::prose::{one_line, quoted_documents};
use super::review::is_unreviewed;
use super::{Desk, Trouble, is_prose, material};
use crate::deletion::SAME_SUBJECT;
use crate::operations::words::Words;
use crate::operations::{Operation, Operations, Outcome, Plan, Sheet};

const REPAIR: &str = include_str!("prompts/repair.txt");
pub(super) const REVIEW: &str = include_str!("prompts/review.txt");
const MOST_CODE_TOKENS: usize = 12_000;

/// A line of prose that is not known to hold.
#[derive(Clone)]
pub(in crate::compile) struct StaleLine {
    pub(super) slug: Slug,
    /// Indices shift as other lines are mended, so a line is known by what it says.
    pub(super) text: String,
    /// The code that it rests on, or what has taken its place.
    pub(super) symbols: Vec<SymbolId>,
    /// Those of them that it cites itself.
    pub(super) cited: Vec<SymbolId>,
    /// The files whose top-level statements it cites.
    pub(super) files: Vec<FileId>,
    /// A sentence for each anchor that does not hold. A line with none only waits for its review.
    pub(super) changes: Vec<String>,
    /// The anchors whose code has changed.
    outdated: Vec<Anchor>,
}

pub(super) struct Brief<'a, 'b> {
    pub(super) request: Request,
    exhibit: Exhibit<'a>,
    sheet: Sheet<'b>,
    /// Each line with its reference on the sheet.
    lines: Vec<(String, &'b StaleLine)>,
    documents: Vec<(String, String)>,
}

impl StaleLine {
    /// Whether any of the code that it cites is left.
    pub(super) fn has_code(&self) -> bool {
        !self.cited.is_empty() || !self.files.is_empty()
    }

    pub(super) fn is(&self, article: &Page, passage: &Passage) -> bool {
        self.slug == article.slug && self.text == passage.text && is_prose(passage)
    }
}

impl<'a> Desk<'a> {
    pub(super) fn stale_lines(&self, articles: &Articles) -> Vec<StaleLine> {
        let mut lines = Vec::new();
        for article in articles.iter().filter(|it| it.defect.is_none()) {
            lines.extend(
                article
                    .passages
                    .iter()
                    .filter(|it| is_prose(it))
                    .filter_map(|it| self.line_of(article, it))
                    .filter(|it| !it.changes.is_empty()),
            );
        }
        lines
    }

    /// None if nothing can be said of it, or if nothing is to be done with it.
    pub(super) fn line_of(&self, article: &Page, passage: &Passage) -> Option<StaleLine> {
        let (mut symbols, mut changes, mut outdated) = (Vec::new(), Vec::new(), Vec::new());
        let (cited_count, mut cited, mut files) =
            (cited_count(&passage.provenance), Vec::new(), Vec::new());
        for (stored, at) in passage.provenance.anchors.iter().zip(0..) {
            let anchor = Anchor::parse(stored);
            let (verdict, old) = (self.checker.verdict(&anchor), &anchor.target);
            let now =
                verdict.as_ref().map_or(Some(old), |it| it.now.as_ref().map(|now| &now.target));
            match (verdict.as_ref().map(|it| it.state), now) {
                (None, _) => {}
                (Some(State::Unknown), _) => return None,
                // It may only have moved out of sight.
                (Some(State::Gone), None) if self.checker.unseen.is_some() => return None,
                (_, Some(now)) if now != old => changes.push(format!("{old} is now {now}.")),
                (Some(state), _) if let Basis::Fact(key, _) = &anchor.basis => {
                    let fate = if state == State::Gone { "is gone" } else { "has changed" };
                    changes.push(format!("The {} {fate}.", Fact::in_words(key)))
                }
                (Some(State::Gone), _) => changes.push(format!("{old} is gone.")),
                _ => changes.push(format!("{old} has changed.")),
            }
            // A name that is only mentioned needs no code, unless it is a new one.
            let is_needed = anchor.basis != Basis::Presence || verdict.is_some();
            let symbol = now.filter(|_| is_needed).and_then(|it| self.checker.symbol(it));
            symbols.extend(symbol);
            let top_level =
                now.filter(|_| matches!(anchor.basis, Basis::Hash(HashedPart::TopLevel, _)));
            files.extend(top_level.and_then(|it| self.evidence.repo.file_at(&it.path)));
            cited.extend(symbol.filter(|_| cited_count.is_none_or(|count| at < count)));
            outdated.extend(verdict.is_some_and(|it| it.state == State::Changed).then_some(anchor));
        }
        if changes.is_empty() && !is_unreviewed(passage) {
            return None;
        }

        let (slug, text) = (article.slug.clone(), passage.text.clone());
        Some(StaleLine { slug, text, symbols, cited, files, changes, outdated })
    }

    pub(super) fn repair_brief<'b>(
        &self,
        client: &Client,
        lines: &'b [StaleLine],
        articles: &'b Articles,
    ) -> Result<Brief<'a, 'b>, Trouble> {
        let pages: Vec<&Page> =
            articles.iter().filter(|it| lines.iter().any(|line| line.slug == it.slug)).collect();
        let line_at = |page: usize, index: usize| {
            let passage = pages[page].passages.get(index)?;
            lines.iter().find(|line| line.is(pages[page], passage))
        };
        let is_review = is_review(lines);
        let (step, prompt) = if is_review { ("review", REVIEW) } else { ("repair", REPAIR) };
        let is_shown = |page: usize, index: usize| {
            // A reviewer sees nothing that could stand in for the code.
            let reach = usize::from(!is_review);
            let is_near =
                (index.saturating_sub(reach)..=index + reach).any(|it| line_at(page, it).is_some());
            is_near && pages[page].passages[index].kind.is_body()
        };
        let places = (0..pages.len())
            .flat_map(|page| (0..pages[page].passages.len()).map(move |it| (page, it)));
        let numbered = places.filter(|it| is_shown(it.0, it.1)).zip(1..);
        let numbered: Vec<_> = numbered
            .filter_map(|((page, index), number)| {
                Some((format!("¶{number}"), line_at(page, index)?))
            })
            .collect();
        let sheet = Sheet::showing(pages.clone(), is_shown);
        let is_stale = |it: &Passage| is_prose(it) && lines.iter().any(|line| line.text == it.text);
        let mut changes: Vec<&str> =
            lines.iter().flat_map(|it| &it.changes).map(String::as_str).collect();
        changes.sort_unstable();
        changes.dedup();
        let due = if is_review { "check" } else { "stale" };
        let mut user = sheet.text(|it| Some(if is_stale(it) { due } else { "locked" }));
        if !is_review {
            user += &element("changes", "", &changes.join("\n"));
            user += &as_they_were(
                &self.checker.code,
                lines.iter().flat_map(|it| &it.outdated),
                client.room(&Request::new(step, prompt, &user)) / 6,
            );
        }
        let room = client.room(&Request::new(step, prompt, &user));
        let most = if is_review { 2 * MOST_CODE_TOKENS } else { MOST_CODE_TOKENS };
        let (cited, all) =
            (lines.iter().flat_map(|it| &it.cited), lines.iter().flat_map(|it| &it.symbols));
        let exhibit = self.exhibit_of(
            cited.clone().chain(all).copied().collect(),
            lines.iter().flat_map(|it| it.files.clone()).collect(),
            (room * 2 / 3).min(most),
        )?;
        let label = |symbol: &SymbolId| {
            exhibit.symbols.iter().find(|it| it.symbol == *symbol).map(|it| &*it.label)
        };
        if lines.len() > 1 && { cited }.any(|it| label(it).is_none()) {
            return Err(Trouble::Other("their code does not fit in one prompt".to_owned()));
        }
        let rests_on_documents = pages
            .iter()
            .flat_map(|it| &it.passages)
            .any(|it| is_stale(it) && !it.provenance.sources.is_empty());
        let budget = if rests_on_documents { room / 8 } else { 0 };
        let documents =
            material::documents(self.setting.sources, &exhibit, pages[0].title(), budget);
        user += &quoted_documents(&documents);
        if is_review {
            let cites = numbered.iter().map(|(reference, line)| {
                format!("{reference} {}\n", labels_of(line, &exhibit).join(", "))
            });
            user += &element("cites", "", &cites.collect::<String>());
        }
        let operation = schema::object([
            ("line", schema::one_of(numbered.iter().map(|it| it.0.clone()))),
            ("op", schema::one_of(["keep", "replace", "delete"])),
            ("content", schema::string()),
            ("sources", exhibit.schema(std::iter::empty())),
        ]);
        let request = Request::new(step, prompt, user + &exhibit.quoted())
            .schema(schema::object([("operations", schema::at_most(numbered.len(), operation))]));
        Ok(Brief { request, exhibit, sheet, lines: numbered, documents })
    }

    /// The lines in groups whose code fits in one prompt, each with that prompt.
    pub(super) fn briefs<'b>(
        &self,
        client: &Client,
        lines: &'b [StaleLine],
        articles: &'b Articles,
    ) -> Vec<(&'b [StaleLine], Request)> {
        match self.repair_brief(client, lines, articles) {
            Ok(brief) => vec![(lines, brief.request)],
            Err(_) if lines.len() == 1 => Vec::new(),
            Err(_) => lines
                .chunks(lines.len().div_ceil(2))
                .flat_map(|half| self.briefs(client, half, articles))
                .collect(),
        }
    }

    pub(super) fn exhibit_of(
        &self,
        mut symbols: Vec<SymbolId>,
        files: BTreeSet<FileId>,
        budget: usize,
    ) -> Result<Exhibit<'a>, Trouble> {
        let repo = self.evidence.repo;
        let mut seen = FxHashSet::default();
        symbols.retain(|&symbol| seen.insert(symbol));
        let shape = |budget| Shape { budget, format: Format::Markdown };
        let whole = |&file: &FileId| Want {
            file,
            symbols: Vec::new(),
            lines: None,
            reason: "cited".to_owned(),
            is_target: true,
        };
        let wants = Vec::from_iter(files.iter().map(whole));
        symbols.retain(|it| !files.contains(&it.file));
        let share = if wants.is_empty() || symbols.is_empty() { budget } else { budget / 2 };
        let mut packs = Vec::new();
        packs.extend(
            (!wants.is_empty()).then(|| pack::wanted(repo, &wants, shape(share))).transpose()?,
        );
        packs.extend(
            (!symbols.is_empty())
                .then(|| pack::definitions(repo, &symbols, shape(share)))
                .transpose()?,
        );
        let Some(pack) = packs.into_iter().reduce(Pack::followed_by) else {
            return Ok(Exhibit::empty(&self.checker.code));
        };
        Ok(Exhibit::new(&self.checker.code, pack))
    }

    pub(super) fn repair(
        &self,
        client: &Client,
        lines: &[StaleLine],
        articles: &Articles,
    ) -> Result<Outcome, Trouble> {
        let brief = self.repair_brief(client, lines, articles)?;
        Ok(client.typed(&brief.request, |reply| self.accept_repair(&brief, reply))?)
    }

    pub(super) fn accept_repair(
        &self,
        brief: &Brief<'_, '_>,
        reply: Operations,
    ) -> Result<Outcome, String> {
        let mut grounds = CodeGrounds::new(&brief.exhibit, &brief.documents);
        grounds.is_review = brief.lines.iter().all(|(_, line)| line.changes.is_empty());
        let outcome =
            Plan::check(&brief.sheet, &brief.operations(reply)?, &grounds)?.apply(self.setting)?;
        if outcome.declined.is_empty() { Ok(outcome) } else { Err(outcome.declined.join("; ")) }
    }
}

/// What a line cites, as the exhibit calls it.
fn labels_of(line: &StaleLine, exhibit: &Exhibit<'_>) -> Vec<String> {
    let shown = line
        .cited
        .iter()
        .filter_map(|&symbol| exhibit.symbols.iter().find(|it| it.symbol == symbol));
    let files = line.files.iter().filter(|it| exhibit.files.contains(it));
    let paths = files.map(|&file| exhibit.code.repo.path(file).to_owned());
    shown.map(|it| it.label.clone()).chain(paths).collect()
}

fn is_for(operation: &Operation, reference: &str) -> bool {
    operation.line.trim().trim_start_matches('¶') == reference.trim_start_matches('¶')
}

pub(super) fn operation_for<'a>(
    all: &'a [Operation],
    reference: &str,
) -> Result<&'a Operation, String> {
    all.iter().find(|it| is_for(it, reference)).ok_or(format!("{reference} has no operation"))
}

fn is_review(lines: &[StaleLine]) -> bool {
    lines.iter().all(|line| line.changes.is_empty())
}

impl Brief<'_, '_> {
    /// A line that is kept is written again as it is, so that it passes the same checks.
    fn operations(&self, reply: Operations) -> Result<Vec<Operation>, String> {
        if let Some(odd) =
            reply.operations.iter().find(|it| !self.lines.iter().any(|line| is_for(it, &line.0)))
        {
            return Err(format!("{:?} is not a stale line", odd.line));
        }
        let mut operations = Vec::new();
        for (reference, line) in &self.lines {
            let asked = operation_for(&reply.operations, reference)?;
            let old_sources = labels_of(line, &self.exhibit);
            let with = |op: &str, content: String, sources| Operation {
                op: op.to_owned(),
                line: reference.clone(),
                content,
                sources,
                ..Operation::default()
            };
            let deletion = with("delete-range", String::new(), Vec::new());
            let sources =
                if asked.sources.is_empty() { old_sources.clone() } else { asked.sources.clone() };
            let marker = line.text.strip_suffix(&one_line(&line.text)).unwrap_or_default();
            let content = format!("{marker}{}", one_line(&asked.content));
            match asked.op.as_str() {
                "keep" | "append-source" => {
                    operations.push(with("replace", line.text.clone(), old_sources))
                }
                "replace"
                    if Words::of(&content).likeness(&Words::of(&line.text)) >= SAME_SUBJECT =>
                {
                    operations.push(with("replace", content, sources))
                }
                "replace" => operations.extend([with("insert-after", content, sources), deletion]),
                "delete" | "delete-range" => operations.push(deletion),
                other => {
                    return Err(format!("{other:?} is no operation: use keep, replace or delete"));
                }
            }
        }
        Ok(operations)
    }
}
