//! The third and fourth stages: line operations on the matched articles, and new articles.

use std::collections::BTreeSet;

use codelore_llm::{Client, Error, Request, count_tokens, schema};
use codelore_pages::page::{Articles, Owner, Page, Passage};

use super::concepts::{confidences, labels};
use super::excerpt;
use super::grounds::Shown;
use super::parts::Part;
use crate::operations::words::Words;
use crate::operations::{Operations, Outcome, Plan, Setting, Sheet};

const EDIT: &str = include_str!("prompts/edit.txt");
const CREATE: &str = include_str!("prompts/create.txt");
/// How to write a line, which both prompts end with.
pub(in crate::compile) const LINES: &str = include_str!("prompts/lines.txt");
const MOST_TITLES: usize = 40;
const MOST_TAGS: usize = 5;

pub(super) struct Writer<'a> {
    pub(super) client: &'a Client,
    pub(super) setting: Setting<'a>,
    /// Of the articles that lines may link to.
    pub(super) titles: &'a [String],
}

/// What the larger of the two prompts takes before any material.
pub(super) fn fixed_tokens() -> usize {
    bare_edit_request().tokens()
}

/// The titles that these parts come closest to naming.
pub(super) fn titles_to_link(articles: &Articles, parts: &[Part<'_>]) -> Vec<String> {
    let mut words = Words::default();
    parts.iter().for_each(|part| words.absorb(&Words::of(part.text)));
    let scored = articles.iter().map(|it| (Words::of(it.title()).share_in(&[&words]), it.title()));
    let mut scored: Vec<_> = scored.filter(|(share, _)| *share >= 0.5).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().take(MOST_TITLES).map(|(_, title)| title.to_owned()).collect()
}

impl Writer<'_> {
    /// `doubted` has the texts of the lines that rested on the source's earlier version.
    pub(super) fn edit(
        &self,
        part: &Part<'_>,
        articles: Vec<&Page>,
        doubted: &BTreeSet<String>,
    ) -> Result<Outcome, Error> {
        let (request, sheet) = self.edit_request(part, articles, doubted);
        self.client.typed(&request, |reply: Operations| {
            Plan::check(&sheet, &reply.operations, &Shown(vec![part.document]))?.apply(self.setting)
        })
    }

    pub(super) fn create(&self, parts: &[Part<'_>]) -> Result<Outcome, Error> {
        let (sheet, shown) =
            (Sheet::new(Vec::new()), Shown(parts.iter().map(|it| it.document).collect()));
        self.client.typed(&self.create_request(parts), |reply: Operations| {
            let outcome = Plan::check(&sheet, &reply.operations, &shown)?.apply(self.setting)?;
            let is_cited = |part: &Part<'_>| {
                outcome
                    .created
                    .iter()
                    .flat_map(Page::citations)
                    .any(|it| part.document.is_cited_by(it))
            };
            match parts.iter().position(|part| !part.concepts.is_empty() && !is_cited(part)) {
                Some(index) => Err(format!("no line states what source_{} says", index + 1)),
                None => Ok(outcome),
            }
        })
    }

    pub(super) fn edit_request<'a>(
        &self,
        part: &Part<'_>,
        articles: Vec<&'a Page>,
        doubted: &BTreeSet<String>,
    ) -> (Request, Sheet<'a>) {
        let request = bare_edit_request();
        let source = part.changes(self.client.room(&request) / 10) + &with_concepts(part, 1);
        let room = self.client.room(&request).saturating_sub(count_tokens(&source) + 1);
        let titles = self.titles_within(room / 8);
        let is_doubted = |it: &Passage| it.owner == Owner::Model && doubted.contains(&it.text);
        let sheet =
            excerpt::fit(articles, &Words::of(part.text), room - count_tokens(&titles), is_doubted);
        let shown = sheet.text(|it| Sheet::locked(it).or(is_doubted(it).then_some("recheck")));
        (Request { user: format!("{titles}{shown}\n{source}"), ..request }, sheet)
    }

    pub(super) fn create_request(&self, parts: &[Part<'_>]) -> Request {
        let line = schema::object([
            ("content", schema::string()),
            ("sources", schema::at_most(parts.len(), labels(parts.len()))),
            ("confidence", confidences()),
        ]);
        let operation = schema::object([
            ("op", schema::one_of(["create"])),
            ("title", schema::string()),
            ("description", schema::string()),
            ("tags", schema::at_most(MOST_TAGS, schema::string())),
            ("lines", schema::array(line)),
        ]);
        let sources: String =
            parts.iter().zip(1..).map(|(part, number)| with_concepts(part, number)).collect();
        let request = Request::new("create", [CREATE, LINES].join("\n"), sources)
            .schema(schema::object([("operations", schema::array(operation))]));
        Request {
            user: self.titles_within(self.client.room(&request) / 2) + &request.user,
            ..request
        }
    }

    fn titles_within(&self, tokens: usize) -> String {
        let list =
            |count: usize| format!("<titles>\n{}\n</titles>\n", self.titles[..count].join("\n"));
        (1..=self.titles.len())
            .rev()
            .map(list)
            .find(|it| count_tokens(it) <= tokens)
            .unwrap_or_default()
    }
}

fn bare_edit_request() -> Request {
    let kinds = [
        "replace",
        "replace-range",
        "insert-after",
        "append-source",
        "delete-range",
        "create",
        "split",
        "soft-delete",
    ];
    let texts = ["line", "end", "title", "content"].map(|name| (name, schema::string()));
    let fields = [("op", schema::one_of(kinds))]
        .into_iter()
        .chain(texts)
        .chain([("confidence", confidences())]);
    Request::new("edit", [EDIT, LINES].join("\n"), "")
        .schema(schema::object([("operations", schema::array(schema::object(fields)))]))
}

fn with_concepts(part: &Part<'_>, number: usize) -> String {
    let names: Vec<String> =
        part.concepts.iter().map(|it| format!("{} ({})", it.name, it.confidence)).collect();
    match names.is_empty() {
        true => part.quoted(number),
        false => format!("{}<concepts>{}</concepts>\n", part.quoted(number), names.join("; ")),
    }
}
