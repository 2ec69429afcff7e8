//! Writes the pages that follow one question across domains, in paragraphs, steps and quoted code.

use codelore_context::lookup::Entity;
use codelore_context::pack::{self, Format, Shape};
use codelore_index::text::TextIndex;
use codelore_llm::{Client, Request, schema};
use codelore_pages::page::{Articles, Page, Slug};
use serde_json::json;

use super::exhibit::Exhibit;
use super::grounds::{CodeGrounds, source_label};
use super::guide_list::{Guide, GuideList, MOST_GUIDES};
use super::prose::{self, Brief, Sentence, one_line, quoted_documents};
use super::{Desk, Trouble, examples, has_landed, material, prose_of, skip};
use crate::compile::draft::Draft;
use crate::compile::run::{Landing, Run};
use crate::compile::{Failure, Stage};
use crate::operations::{NewLine, Operation, Outcome, Plan, Sheet};

const PROMPT: &str = include_str!("prompts/guide.txt");
const MOST_CODE_TOKENS: usize = 10_000;
const MOST_LINES: usize = 28;
pub(crate) const TAG: &str = "guide";

impl<'a> Desk<'a> {
    pub(super) fn write_guides(&self, run: &mut Run<'_>, client: &Client) -> Result<(), Failure> {
        let mut list = GuideList::load(run.wiki)?;
        if let Some(request) = self.proposal(client, &list, &run.articles) {
            run.begin("choosing guides");
            match client.typed(&request, Ok) {
                Ok(proposed) => list.extend(self, proposed, &run.articles),
                Err(error) if error.is_fatal() => return Err(error.into()),
                Err(error) => {
                    run.warn(&format!("no guides were chosen: {error}"));
                    return Ok(());
                }
            }
            drop(run.land(Draft::default(), self.setting.sources, vec![list.change()])?);
        }
        let (articles, due) =
            (run.articles.clone(), due(&list, client, &run.articles, run.options.force));
        if due.is_empty() {
            return Ok(());
        }
        let (index, mut fatal) =
            (TextIndex::new(self.evidence.repo).map_err(codelore_pages::Error::from)?, None);
        run.begin("writing guides");
        client.each_in_order(
            &due,
            |(_, guide)| self.write_guide(client, &index, guide),
            |(at, guide), result| {
                let old = page_of(guide, &articles);
                match result.and_then(|outcome| self.in_place_of(old, outcome)) {
                    Ok(draft) => {
                        list.guides[*at].written = true;
                        client.log().info(
                            "land",
                            json!({"guide": guide.title, "declined": draft.declined}),
                        );
                        let landing = run.land(draft, self.setting.sources, vec![list.change()])?;
                        run.report.described += usize::from(landing == Landing::Done);
                        let page = page_of(guide, &run.articles);
                        page.iter().for_each(|it| {
                            client.remember(&prose_of(&run.articles, &it.slug), &true)
                        });
                    }
                    Err(Trouble::Model(error)) if error.is_fatal() => {
                        _ = fatal.get_or_insert(error)
                    }
                    Err(trouble) => {
                        skip(run, client, &Slug::new(&guide.title), &trouble.to_string())
                    }
                }
                Ok::<(), codelore_pages::Error>(())
            },
        )?;
        Ok(fatal.map_or(Ok(()), Err)?)
    }

    /// Guides that are not chosen yet are counted as many and as large as they can be.
    pub(super) fn guides_ahead(
        &self,
        client: &Client,
        list: &GuideList,
        articles: &Articles,
        force: bool,
    ) -> Stage {
        let proposal = self.proposal(client, list, articles);
        let count = due(list, client, articles, force).len() + proposal.iter().len() * MOST_GUIDES;
        let prompt_tokens = count * code_budget(client) * 5 / 4
            + proposal.iter().map(Request::tokens).sum::<usize>();
        Stage { name: "guides", calls: count + proposal.iter().len(), prompt_tokens }
    }

    fn write_guide(
        &self,
        client: &Client,
        index: &TextIndex<'_>,
        guide: &Guide,
    ) -> Result<Outcome, Trouble> {
        let brief = self.guide_brief(client, index, guide)?;
        let (lines, declined) = prose::ask(client, &brief, MOST_LINES, |_| Ok(()))?;
        let operation = Operation {
            op: "create".to_owned(),
            title: guide.title.clone(),
            description: guide.question.clone(),
            tags: vec![TAG.to_owned()],
            lines: self.laid_out(&brief.exhibit, lines),
            ..Operation::default()
        };
        let (sheet, grounds) =
            (Sheet::new(Vec::new()), CodeGrounds::new(&brief.exhibit, &brief.documents));
        let outcome =
            Plan::check(&sheet, &[operation], &grounds).and_then(|it| it.apply(self.setting));
        let mut outcome = outcome.map_err(Trouble::Other)?;
        outcome.declined.extend(declined);
        Ok(outcome)
    }

    fn guide_brief(
        &self,
        client: &Client,
        index: &TextIndex<'_>,
        guide: &Guide,
    ) -> Result<Brief<'a>, Trouble> {
        let (repo, budget) = (self.evidence.repo, code_budget(client));
        let named = guide.names.iter().filter_map(|name| self.definition_named(name).ok());
        let (named, task) = (
            Vec::from_iter(named.map(Entity::definition)),
            format!("{} {}", guide.title, guide.question),
        );
        let pack =
            pack::task(repo, index, &task, &named, Shape { budget, format: Format::Markdown })?;
        let exhibit = Exhibit::new(&self.checker.code, pack);
        if exhibit.symbols.is_empty() {
            return Err(Trouble::Other("no code was found for it".to_owned()));
        }
        let documents =
            material::documents(self.setting.sources, &exhibit, &guide.title, budget / 8);
        let user = [
            format!("The guide: {:?}\nIt answers: {:?}\n", guide.title, guide.question),
            self.wishes.clone(),
            material::facts_in(
                repo,
                |file| exhibit.symbols.iter().any(|it| it.symbol.file == file),
                budget / 6,
            ),
            quoted_documents(&documents),
            exhibit.quoted(),
        ];
        let sentence = schema::object([
            ("section", schema::string()),
            ("form", schema::one_of(["paragraph", "sentence", "step", "example"])),
            ("text", schema::string()),
            ("cites", exhibit.schema((1..=documents.len()).map(source_label))),
        ]);
        let schema = schema::object([("lines", schema::at_most(MOST_LINES, sentence))]);
        Ok(Brief {
            request: Request::new("guide", PROMPT, user.concat()).schema(schema),
            exhibit,
            documents,
        })
    }

    fn laid_out(&self, exhibit: &Exhibit<'_>, sentences: Vec<Sentence>) -> Vec<NewLine> {
        let (mut lines, mut section, mut quoted) = (Vec::new(), String::new(), Vec::new());
        let mut add = |content: String, sources: &[String]| {
            lines.push(NewLine { content, sources: sources.to_vec(), confidence: String::new() })
        };
        for Sentence { section: own, form, text, cites } in sentences {
            if own != section && !own.trim().is_empty() {
                add(format!("\n## {}\n", one_line(&own)), &[]);
            }
            let start = match form.as_str() {
                "sentence" => "",
                "step" => "1. ",
                _ => "\n",
            };
            add(format!("{start}{}", one_line(&text)), &cites);
            let first = cites.first().and_then(|it| exhibit.find(it)).map(|it| it.symbol);
            if let Some(symbol) = first.filter(|it| form == "example" && !quoted.contains(it))
                && let Some((block, _)) = examples::quotation(&self.checker.code, symbol)
            {
                add(format!("\n{block}\n"), &cites[..1]);
                quoted.push(symbol);
            }
            section = own;
        }
        lines
    }

    /// What a person wrote on the old page stays.
    fn in_place_of(&self, old: Option<&Page>, outcome: Outcome) -> Result<Draft, Trouble> {
        let mut draft = Draft::of(old);
        let cleared = old.map(|it| self.without_prose(it)).transpose().map_err(Trouble::Other)?;
        cleared.flatten().into_iter().for_each(|it| draft.articles.insert(it));
        draft.absorb(outcome, self.setting);
        Ok(draft)
    }
}

fn code_budget(client: &Client) -> usize {
    (client.room(&Request::new("guide", PROMPT, "")) / 2).min(MOST_CODE_TOKENS)
}

fn page_of<'a>(guide: &Guide, articles: &'a Articles) -> Option<&'a Page> {
    articles
        .find(&guide.title)
        .filter(|it| it.defect.is_none() && it.front_matter.tags.iter().any(|it| it == TAG))
}

/// Each with its position in the list.
fn due(list: &GuideList, client: &Client, articles: &Articles, force: bool) -> Vec<(usize, Guide)> {
    let is_due = |guide: &Guide| match page_of(guide, articles) {
        Some(page) => force && !has_landed(client, articles, &page.slug),
        None => !guide.written,
    };
    list.guides.iter().cloned().enumerate().filter(|it| is_due(&it.1)).collect()
}
