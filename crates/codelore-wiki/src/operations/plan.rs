//! Edits that have passed every check, and the articles that they give.

use codelore_pages::page::{Confidence, Kind, Page, Passage, Provenance, Slug};
use serde_json::Value;

use super::sheet::Place;
use super::{Revision, Setting, Sheet};

/// Made by [`Plan::check`].
#[derive(Debug)]
pub struct Plan<'a> {
    pub(super) sheet: &'a Sheet<'a>,
    pub(super) edits: Vec<Edit>,
    pub(super) declined: Vec<String>,
    pub(super) unconfirmed: Vec<String>,
}

/// Only a model's lines are ever deleted, moved or cited, and none is deleted or moved twice.
#[derive(Debug)]
pub(super) enum Edit {
    Insert {
        after: Place,
        lines: Vec<Passage>,
    },
    Delete(Vec<Place>),
    Cite(Place, Provenance),
    Create {
        head: Head,
        lines: Vec<Passage>,
    },
    Move {
        head: Head,
        places: Vec<Place>,
    },
    /// By the article's index on the sheet.
    Deprecate(usize),
}

#[derive(Debug)]
pub(super) struct Head {
    pub(super) title: String,
    pub(super) summary: Option<String>,
    pub(super) tags: Vec<Slug>,
}

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// Articles of the sheet that changed.
    pub edited: Vec<Page>,
    /// Articles of the sheet that are to move to `deprecated/`, as they are to be kept there.
    pub deprecated: Vec<Page>,
    /// New articles. Their slugs may be taken: see [`join`].
    pub created: Vec<Page>,
    /// The text of each line that was written or confirmed.
    pub confirmed: Vec<String>,
    /// A sentence for each line or removal that was left out for want of grounds.
    pub declined: Vec<String>,
    /// A sentence for each line that was to be confirmed, and that its source does not bear out.
    pub unconfirmed: Vec<String>,
}

impl Plan<'_> {
    pub fn apply(self, setting: Setting<'_>) -> Result<Outcome, String> {
        let Plan { sheet, edits, declined, unconfirmed } = self;
        let mut outcome = Outcome { declined, unconfirmed, ..Outcome::default() };
        let mut revisions: Vec<Revision<'_>> =
            sheet.articles.iter().map(|it| Revision::of(it)).collect();
        let (mut deprecated, mut moves, mut inserts, mut new) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for edit in edits {
            match edit {
                Edit::Delete(places) => {
                    places.iter().for_each(|it| drop(revisions[it.article].remove(it.passage)))
                }
                Edit::Cite(place, provenance) => {
                    revisions[place.article].cite(place.passage, &provenance);
                    outcome.confirmed.push(sheet.passage(place).text.clone());
                }
                Edit::Insert { after, lines } => inserts.push((after, lines)),
                Edit::Create { head, lines } => {
                    outcome.confirmed.extend(lines.iter().map(|line| line.text.clone()));
                    new.push((head, lines));
                }
                Edit::Move { head, places } => moves.push((head, places)),
                Edit::Deprecate(article) => deprecated.push(article),
            }
        }
        for (after, lines) in inserts {
            outcome.confirmed.extend(revisions[after.article].insert_after(after.passage, lines));
        }
        for (head, places) in moves {
            let parent = &mut revisions[places[0].article];
            let lines =
                places.iter().flat_map(|place| parent.take_with_additions(place.passage)).collect();
            parent.relate(&head.title);
            new.push((head, lines));
        }
        for (index, revision) in revisions.into_iter().enumerate() {
            match revision.finish(setting)? {
                changed if deprecated.contains(&index) => outcome
                    .deprecated
                    .push(changed.unwrap_or_else(|| sheet.articles[index].clone())),
                Some(article) if Revision::is_hollow(&article) => outcome.deprecated.push(article),
                changed => outcome.edited.extend(changed),
            }
        }
        for (head, lines) in
            new.into_iter().filter(|it| it.1.iter().any(|it| it.kind.is_statement()))
        {
            let empty = Page::parse(Slug::new(&head.title), &head.text(&lines));
            let mut revision = Revision::of(&empty);
            revision.append(lines);
            outcome.created.extend(revision.finish(setting)?);
        }
        Ok(outcome)
    }
}

/// Adds the lines of a new article to its namesake, so that neither is lost. There is no result if
/// the two only look alike, or if `existing` takes no lines. The new one then needs another slug.
pub fn join(existing: &Page, new: &Page, setting: Setting<'_>) -> Option<Page> {
    let is_same = existing.title().to_lowercase() == new.title().to_lowercase();
    if !is_same || existing.is_built() || existing.defect.is_some() {
        return None;
    }
    let lines = new.passages.iter().filter(|it| it.kind.is_body() && it.heading_level() != Some(1));
    let mut revision = Revision::of(existing);
    revision.append(lines.cloned().collect());
    revision.finish(setting).ok().map(|joined| joined.unwrap_or_else(|| existing.clone()))
}

impl Head {
    /// The front matter and the title. A JSON string is valid YAML, whatever it holds.
    fn text(&self, lines: &[Passage]) -> String {
        let quoted = |text: &str| Value::from(text).to_string();
        let mut text = format!("---\ntitle: {}\n", quoted(&self.title));
        text.extend(self.summary.iter().map(|summary| format!("summary: {}\n", quoted(summary))));
        if !self.tags.is_empty() {
            let tags: Vec<String> = self.tags.iter().map(|tag| quoted(tag.as_str())).collect();
            text += &format!("tags: [{}]\n", tags.join(", "));
        }
        let best =
            |line: &Passage| line.provenance.sources.iter().filter_map(|it| it.confidence).max();
        let mut all: Vec<Confidence> =
            lines.iter().filter(|it| it.kind != Kind::Heading).filter_map(best).collect();
        all.sort();
        text.extend(all.get(all.len() / 2).map(|median| format!("confidence: {median}\n")));
        format!("{text}---\n\n# {}\n", self.title)
    }
}
