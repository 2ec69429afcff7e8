//! Mends the prose whose code has changed. The model sees only those lines, their neighbours, and
//! the code that they rest on.

use codelore_context::pack::{self, Format, Shape};
use codelore_lang::SymbolId;
use codelore_llm::{Client, Request, schema};
use codelore_pages::anchor::{Anchor, Basis};
use codelore_pages::drift::State;
use codelore_pages::page::{Articles, Page, Passage, Slug};

use super::exhibit::{Exhibit, element};
use super::grounds::CodeGrounds;
use super::prose::one_line;
use super::{Desk, Trouble, is_prose};
use crate::deletion::SAME_SUBJECT;
use crate::operations::words::Words;
use crate::operations::{Operation, Operations, Outcome, Plan, Sheet};

const PROMPT: &str = include_str!("prompts/repair.txt");
const MOST_CODE_TOKENS: usize = 12_000;

/// A line of prose that no longer rests on the code.
#[derive(Clone)]
pub(in crate::compile) struct StaleLine {
    pub(super) slug: Slug,
    /// Indices shift as other lines are mended, so a line is known by what it says.
    pub(super) text: String,
    /// The code that it cites, or what has taken its place.
    pub(super) symbols: Vec<SymbolId>,
    /// A sentence for each anchor that does not hold.
    changes: Vec<String>,
}

pub(super) struct Brief<'a, 'b> {
    pub(super) request: Request,
    exhibit: Exhibit<'a>,
    sheet: Sheet<'b>,
    /// Each line with its reference on the sheet.
    lines: Vec<(String, &'b StaleLine)>,
}

impl StaleLine {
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
                    .filter_map(|it| self.stale_line(article, it)),
            );
        }
        lines
    }

    fn stale_line(&self, article: &Page, passage: &Passage) -> Option<StaleLine> {
        let (mut symbols, mut changes) = (Vec::new(), Vec::new());
        for anchor in passage.provenance.anchors.iter().map(|stored| Anchor::parse(stored)) {
            let (verdict, old) = (self.checker.verdict(&anchor), &anchor.target);
            let now =
                verdict.as_ref().map_or(Some(old), |it| it.now.as_ref().map(|now| &now.target));
            match (verdict.as_ref().map(|it| it.state), now) {
                (None, _) => {}
                (Some(State::Unknown), _) => return None,
                // It may only have moved out of sight.
                (Some(State::Gone), None) if self.checker.unseen.is_some() => return None,
                (_, Some(now)) if now != old => changes.push(format!("{old} is now {now}.")),
                (Some(State::Gone), _) => changes.push(format!("{old} is gone.")),
                _ => changes.push(format!("{old} has changed.")),
            }
            // A name that is only mentioned needs no code, unless it is a new one.
            let is_needed = anchor.basis != Basis::Presence || verdict.is_some();
            symbols.extend(now.filter(|_| is_needed).and_then(|it| self.checker.symbol(it)));
        }
        let (slug, text) = (article.slug.clone(), passage.text.clone());
        (!changes.is_empty()).then_some(StaleLine { slug, text, symbols, changes })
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
        let is_shown = |page: usize, index: usize| {
            let is_near =
                (index.saturating_sub(1)..=index + 1).any(|it| line_at(page, it).is_some());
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
        let user = sheet.text(|it| Some(if is_stale(it) { "stale" } else { "locked" }))
            + &element("changes", "", &changes.join("\n"));

        let room = client.room(&Request::new("repair", PROMPT, &user));
        let exhibit = self.exhibit_of(
            lines.iter().flat_map(|it| it.symbols.clone()).collect(),
            (room * 3 / 4).min(MOST_CODE_TOKENS),
        )?;
        let operation = schema::object([
            ("line", schema::one_of(numbered.iter().map(|it| it.0.clone()))),
            ("op", schema::one_of(["keep", "replace", "delete"])),
            ("content", schema::string()),
            ("sources", exhibit.schema(std::iter::empty())),
        ]);
        let request = Request::new("repair", PROMPT, user + &exhibit.quoted())
            .schema(schema::object([("operations", schema::at_most(numbered.len(), operation))]));
        Ok(Brief { request, exhibit, sheet, lines: numbered })
    }

    pub(super) fn exhibit_of(
        &self,
        mut symbols: Vec<SymbolId>,
        budget: usize,
    ) -> Result<Exhibit<'a>, Trouble> {
        let repo = self.evidence.repo;
        symbols.sort_unstable();
        symbols.dedup();
        let pack = pack::definitions(repo, &symbols, Shape { budget, format: Format::Markdown })?;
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
        let grounds = CodeGrounds::new(&brief.exhibit, &[]);
        let outcome =
            Plan::check(&brief.sheet, &brief.operations(reply)?, &grounds)?.apply(self.setting)?;
        if outcome.declined.is_empty() { Ok(outcome) } else { Err(outcome.declined.join("; ")) }
    }
}

impl Brief<'_, '_> {
    /// A line that is kept is written again as it is, so that it passes the same checks.
    fn operations(&self, reply: Operations) -> Result<Vec<Operation>, String> {
        let is_for = |it: &Operation, reference: &str| {
            it.line.trim().trim_start_matches('¶') == reference.trim_start_matches('¶')
        };
        if let Some(odd) =
            reply.operations.iter().find(|it| !self.lines.iter().any(|line| is_for(it, &line.0)))
        {
            return Err(format!("{:?} is not a stale line", odd.line));
        }
        let mut operations = Vec::new();
        for (reference, line) in &self.lines {
            let asked = reply
                .operations
                .iter()
                .find(|it| is_for(it, reference))
                .ok_or(format!("{reference} has no operation"))?;
            let cited = self.exhibit.symbols.iter().filter(|it| line.symbols.contains(&it.symbol));
            let old_sources: Vec<String> = cited.map(|it| it.label.clone()).collect();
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
