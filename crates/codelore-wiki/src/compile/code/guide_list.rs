//! Which guides the wiki is to have. A model proposes them once, and again when the team's brief changes.

use codelore_llm::{Client, Request, schema, split_to_fit};
use codelore_pages::page::{Articles, Page, Slug};
use codelore_pages::store::{Change, check_for_conflict};
use codelore_pages::{Error, Wiki, sum};
use serde::{Deserialize, Serialize};

use super::exhibit::element;
use super::{Desk, is_prose, material};
use crate::operations::plain_words;

const PATH: &str = ".lore/guides.json";
const PROMPT: &str = include_str!("prompts/guide_list.txt");
pub(super) const MOST_GUIDES: usize = 5;
/// A smaller project is told well enough by its domains' pages.
const FEWEST_FILES: usize = 20;
const MOST_MAP_TOKENS: usize = 6000;

/// It lists the written guides too, so that one which a person deleted is not written again.
#[derive(Clone, Default, Deserialize, Serialize)]
pub(super) struct GuideList {
    /// A sum of the brief that they were proposed under.
    brief: Option<String>,
    pub(super) guides: Vec<Guide>,
}

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub(super) struct Guide {
    pub(super) title: String,
    pub(super) question: String,
    /// The definitions to start from.
    pub(super) names: Vec<String>,
    pub(super) written: bool,
}

impl GuideList {
    pub(super) fn load(wiki: &Wiki) -> Result<GuideList, Error> {
        let Some(text) = wiki.read_text(PATH)? else { return Ok(GuideList::default()) };
        check_for_conflict(PATH, &text)?;
        serde_json::from_str(&text)
            .map_err(|error| Error::Settings { path: PATH.into(), cause: error.to_string() })
    }

    pub(super) fn change(&self) -> Change {
        Change::write(PATH, crate::sources::pretty(self))
    }

    /// Adds those of a reply whose titles are free.
    pub(super) fn extend(&mut self, desk: &Desk<'_>, proposed: GuideList, articles: &Articles) {
        for guide in proposed.guides.into_iter().take(MOST_GUIDES) {
            let (title, question) = (plain_words(&guide.title), plain_words(&guide.question));
            let slug = Slug::new(&title);
            let is_taken = articles.find(&title).is_some()
                || self.guides.iter().any(|it| Slug::new(&it.title) == slug);
            let names = guide.names.iter().map(|it| plain_words(it)).collect();
            self.guides.extend((slug.has_words() && !is_taken).then_some(Guide {
                title,
                question,
                names,
                written: false,
            }));
        }
        self.brief = Some(sum(&desk.wishes));
    }
}

impl Desk<'_> {
    /// The call that proposes guides, if one is due.
    pub(super) fn proposal(
        &self,
        client: &Client,
        list: &GuideList,
        articles: &Articles,
    ) -> Option<Request> {
        let is_large =
            self.domains.list.len() > 1 && self.evidence.deciding_nodes().len() >= FEWEST_FILES;
        if !is_large
            || !articles.iter().any(Page::is_built)
            || list.brief == Some(sum(&self.wishes))
        {
            return None;
        }
        let budget = (client.room(&Request::new("guides", PROMPT, "")) / 2).min(MOST_MAP_TOKENS);
        let pages = Vec::from_iter(articles.iter().filter(|it| it.subject().is_some()));
        let about = |page: &&Page| {
            let prose =
                page.passages.iter().filter(|it| is_prose(it) && !self.checker.is_stale(it));
            let prose = Vec::from_iter(prose.map(|it| it.text.as_str())).join("\n");
            let opening = split_to_fit(&prose, (budget / pages.len()).max(40));
            format!("# {}\n{}\n", page.title(), opening.first().unwrap_or(&"").trim_end())
        };
        let map: String = pages.iter().map(about).collect();
        let taken = articles.iter().filter(|it| it.subject().is_none()).map(Page::title);
        let taken =
            Vec::from_iter(taken.chain(list.guides.iter().map(|it| it.title.as_str()))).join("\n");
        let start = |text: &str, tokens| {
            split_to_fit(text, tokens).first().copied().unwrap_or_default().to_owned()
        };
        let user = [
            element("parts", "", &start(&map, budget)),
            material::facts(self.evidence.repo, &self.domains, None, budget / 2),
            element("titles", "", &start(&taken, budget / 8)),
            self.wishes.clone(),
        ];
        let names = schema::at_most(8, schema::string());
        let guide = schema::object([
            ("title", schema::string()),
            ("question", schema::string()),
            ("names", names),
        ]);
        let schema = schema::object([("guides", schema::at_most(MOST_GUIDES, guide))]);
        Some(Request::new("guides", PROMPT, user.concat()).schema(schema))
    }
}
