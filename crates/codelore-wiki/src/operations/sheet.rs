//! Articles as a model sees them: numbered, with no provenance, Related or References.

use std::fmt::Write;

use codelore_pages::page::{Owner, Page, Passage};

/// The numbers run on from one article to the next, so a number alone names a line. A code block
/// or a table has one number, so no operation can cut into it.
#[derive(Clone, Debug)]
pub struct Sheet<'a> {
    pub(super) articles: Vec<&'a Page>,
    /// The first is ¶1.
    places: Vec<Place>,
}

/// A passage that was shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    pub(super) number: usize,
    pub(super) article: usize,
    pub(super) passage: usize,
}

impl<'a> Sheet<'a> {
    pub fn new(articles: Vec<&'a Page>) -> Sheet<'a> {
        Sheet::showing(articles, |_, _| true)
    }

    /// Shows only some passages, chosen by the index of the article and of the passage in it. No
    /// operation touches the others, even if they lie inside its range.
    pub fn showing(articles: Vec<&'a Page>, is_shown: impl Fn(usize, usize) -> bool) -> Sheet<'a> {
        let mut places = Vec::new();
        for (article, content) in articles.iter().enumerate() {
            for (passage, content) in content.passages.iter().enumerate() {
                if content.kind.is_body() && is_shown(article, passage) {
                    places.push(Place { number: places.len() + 1, article, passage });
                }
            }
        }
        Sheet { articles, places }
    }

    /// The text for a prompt. `mark` may give a line a label, which is put in brackets.
    pub fn text(&self, mark: impl Fn(&Passage) -> Option<&'static str>) -> String {
        let (mut text, mut places) = (String::new(), self.places.iter().peekable());
        for (index, article) in self.articles.iter().enumerate() {
            let _ = writeln!(text, "{}", Sheet::opening(article));
            for (at, passage) in
                article.passages.iter().enumerate().filter(|it| it.1.kind.is_body())
            {
                match places.next_if(|place| (place.article, place.passage) == (index, at)) {
                    Some(place) => {
                        let label = mark(passage).map(|it| format!(" [{it}]")).unwrap_or_default();
                        let shown = passage.text.replace("</article", "<\\/article");
                        let _ = writeln!(text, "¶{}{label} {shown}", place.number);
                    }
                    None if !text.ends_with("\n…\n") => text.push_str("…\n"),
                    None => {}
                }
            }
            text.push_str("</article>\n");
        }
        text
    }

    /// The line that introduces an article.
    pub fn opening(article: &Page) -> String {
        let about = article.front_matter.summary.as_deref().map(|it| format!(" about={it:?}"));
        format!(
            "<article slug={:?} title={:?}{}>",
            article.slug.as_str(),
            article.title(),
            about.unwrap_or_default()
        )
    }

    /// The mark that tells a model which lines it cannot change.
    pub fn locked(passage: &Passage) -> Option<&'static str> {
        (passage.owner != Owner::Model).then_some("locked")
    }

    pub(super) fn passage(&self, place: Place) -> &'a Passage {
        &self.articles[place.article].passages[place.passage]
    }

    /// The lines from `first` to `last`, which is `first` again if it is empty. There is at least
    /// one, and all are in one article.
    pub(super) fn range(&self, first: &str, last: &str) -> Result<&[Place], String> {
        let start = self.place(first)?;
        let end = if last.trim().is_empty() { start } else { self.place(last)? };
        if start.number > end.number {
            Err(format!("the range ¶{} to ¶{} runs backwards", start.number, end.number))
        } else if start.article != end.article {
            Err(format!("¶{} and ¶{} are in different articles", start.number, end.number))
        } else if let Some(defect) = &self.articles[start.article].defect {
            Err(format!("the article with ¶{} cannot be changed: {defect}", start.number))
        } else {
            Ok(&self.places[start.number - 1..end.number])
        }
    }

    fn place(&self, reference: &str) -> Result<Place, String> {
        let number = reference.trim().trim_start_matches('¶').trim().parse::<usize>().ok();
        let place = number.and_then(|number| self.places.get(number.checked_sub(1)?));
        place.copied().ok_or_else(|| match self.places.len() {
            0 => "no line was shown, so only \"create\" is possible".to_owned(),
            last => format!("there is no line {reference:?}: the lines are ¶1 to ¶{last}"),
        })
    }
}
