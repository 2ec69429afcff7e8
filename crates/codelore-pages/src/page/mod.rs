//! Any Markdown page, whoever wrote it: its lines, what each rests on, and who owns it.

mod articles;
mod build_record;
pub(crate) mod comment;
mod derived;
mod front_matter;
pub(crate) mod layout;
mod links;
pub(crate) mod parse;
mod passage;
mod provenance;
mod reflow;
mod slug;
#[cfg(test)]
mod tests;
pub mod written;

pub use self::articles::{Articles, LinkGraph};
pub use self::build_record::{BuildRecord, Scope};
pub use self::front_matter::FrontMatter;
pub use self::links::{Link, links_in, without_part};
pub use self::parse::fence;
pub use self::passage::{Kind, Line, Owner, Passage, front_matter_length, render};
pub(crate) use self::passage::{position_of, positions_by_id};
pub use self::provenance::{Citation, Confidence, Provenance, is_cited_as};
pub use self::slug::{ARTICLES, Slug};
use crate::Error;
use crate::anchor::Anchor;
use crate::text_file::{check_for_conflict, has_crlf, is_unicode};

/// An article, the index or a spec. Every text is a page, and none of its bytes is forgotten.
#[derive(Clone, Debug, PartialEq)]
pub struct Page {
    pub slug: Slug,
    pub front_matter: FrontMatter,
    /// All but the blank lines, in order.
    pub passages: Vec<Passage>,
    /// Why it must not be written back, such as a merge conflict in it.
    pub defect: Option<String>,
    /// What the last passage that is a build record says.
    record: Option<BuildRecord>,
    /// What looks like an anchor and is in no comment that can be read, each with its line.
    stray_anchors: Vec<(usize, String)>,
    /// As stored, with `\n` line ends.
    text: String,
    has_crlf: bool,
}

impl Page {
    pub fn parse(slug: Slug, text: &str) -> Page {
        let has_crlf = text.contains("\r\n");
        let text = text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n");
        let parse::Parsed { passages, open_fence, stray_anchors } = parse::parse(&text);
        let (front_matter, record) = (FrontMatter::of(&passages), BuildRecord::of(&passages));
        let conflict = check_for_conflict("it", &text).err().map(|error| error.to_string());
        let open_fence =
            open_fence.map(|line| format!("the code block at line {line} is not closed"));
        let defect = conflict.or(open_fence);
        Page { slug, front_matter, passages, defect, record, stray_anchors, text, has_crlf }
    }

    /// A page whose slug does not matter.
    pub fn unnamed(text: &str) -> Page {
        Page::parse(Slug::new("page"), text)
    }

    /// The content of a file, in whichever encoding it was saved.
    pub fn decode(slug: Slug, bytes: Vec<u8>) -> Page {
        let (has_crlf, is_unicode) = (has_crlf(&bytes), is_unicode(&bytes));
        let text = codelore_text::decode(bytes);
        let mut page = Page::parse(slug, text.as_deref().unwrap_or_default());
        page.has_crlf = has_crlf;
        if !is_unicode || text.is_none() {
            page.defect = Some(Error::Encoding { path: "it".into() }.to_string());
        }
        page
    }

    /// Lets `change` work on the build record and on all the other passages, which keep the line
    /// numbers that they were read with. The record then goes to the end of the page.
    pub fn edit<T>(
        &mut self,
        change: impl FnOnce(&mut Vec<Passage>, &mut Option<BuildRecord>) -> T,
    ) -> T {
        if self.record.is_some() {
            build_record::take_out(&mut self.passages);
        }
        let result = change(&mut self.passages, &mut self.record);
        let comment = self.record.as_ref().map(|record| record.passage(&self.passages));
        self.passages.extend(comment);
        (self.front_matter, self.text) = (FrontMatter::of(&self.passages), render(&self.passages));
        result
    }

    /// The page as `build` would write it, were it to change no line.
    pub fn with_record_last(mut self) -> Page {
        self.edit(|_, _| ());
        self
    }

    /// The same file with another text.
    pub fn with_text(&self, text: &str) -> Page {
        Page { has_crlf: self.has_crlf, ..Page::parse(self.slug.clone(), text) }
    }

    /// From the root.
    pub fn path(&self) -> String {
        self.slug.path()
    }

    /// The title in the front matter, or else the first top-level heading, or else the slug.
    pub fn title(&self) -> &str {
        let heading = || {
            let title = self.passages.iter().find(|passage| passage.heading_level() == Some(1))?;
            Some(title.heading_text()).filter(|text| !text.is_empty())
        };
        self.front_matter.title.as_deref().or_else(heading).unwrap_or(self.slug.as_str())
    }

    /// The whole file with its comments, and with `\n` line ends.
    pub fn stored_text(&self) -> &str {
        &self.text
    }

    /// The file's content, with the line ends that it was saved with.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.encoded(&self.text)
    }

    /// Another text for the same file.
    pub fn encoded(&self, text: &str) -> Vec<u8> {
        if self.has_crlf { text.replace('\n', "\r\n").into() } else { text.into() }
    }

    /// Every line but markers, and blank ones between passages.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        self.passages.iter().flat_map(Passage::lines)
    }

    /// What it says, as Markdown: no front matter, comments, Related or References.
    pub fn body(&self) -> String {
        let mut body = String::new();
        for passage in self.passages.iter().filter(|passage| passage.kind.is_body()) {
            body.extend((!body.is_empty() && !passage.gap.is_empty()).then_some('\n'));
            body.extend([&passage.text, "\n"]);
        }
        body
    }

    /// The links to other articles, in order. Those that Related only repeats are left out.
    pub fn links(&self) -> Vec<Link> {
        let written = self.passages.iter().filter(|passage| passage.owner != Owner::Derived);
        written.flat_map(Passage::links).collect()
    }

    /// Every citation of a source, in order and with repeats.
    pub fn citations(&self) -> impl Iterator<Item = &Citation> {
        self.passages.iter().flat_map(|passage| &passage.provenance.sources)
    }

    /// What was meant as an anchor and watches nothing, each with its line.
    pub fn unreadable_anchors(&self) -> Vec<(usize, &str)> {
        let read = self.passages.iter().flat_map(Passage::anchors);
        let strays = self.stray_anchors.iter().map(|(line, stored)| (*line, stored.as_str()));
        read.filter(|(_, stored)| !Anchor::is_readable(stored)).chain(strays).collect()
    }

    pub fn record(&self) -> Option<&BuildRecord> {
        self.record.as_ref()
    }

    pub fn scope(&self) -> Option<&Scope> {
        self.record()?.scope.as_ref()
    }

    pub fn topic(&self) -> Option<&str> {
        self.record()?.topic.as_deref()
    }

    /// For the page of a domain its name, and for the overview none.
    pub fn subject(&self) -> Option<Option<String>> {
        let record = self.record().filter(|record| record.topic.is_none())?;
        Some(record.scope.as_ref().map(|scope| scope.name.clone()))
    }

    /// Whether `build` wrote any of it, even if a person has changed all of that.
    pub fn is_generated(&self) -> bool {
        self.record.is_some() || self.passages.iter().any(|passage| passage.id.is_some())
    }

    /// Whether `build` keeps this page.
    pub fn is_built(&self) -> bool {
        self.record.is_some() || self.passages.iter().any(|passage| passage.owner == Owner::Build)
    }
}
