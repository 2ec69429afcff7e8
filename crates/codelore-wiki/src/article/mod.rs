//! Any Markdown article, whoever wrote it: its lines, what each rests on, and who owns it.

mod collection;
mod comment;
mod derived;
mod front_matter;
mod layout;
mod links;
mod lore;
mod parse;
mod provenance;
mod reflow;
mod slug;
#[cfg(test)]
mod tests;

pub use self::collection::{Articles, LinkGraph};
pub use self::front_matter::FrontMatter;
pub use self::links::{Link, links_in, without_part};
pub(crate) use self::parse::fence;
pub use self::provenance::{Citation, Confidence, Provenance};
pub use self::slug::Slug;
use crate::anchor::Anchor;
use crate::page::{BLOCK_END, BLOCK_START, RECORD_START};
use crate::provenance::{COMPILE, MODEL, text_sum};

/// One file of the wiki. Every text is an article, and none of its bytes is forgotten.
#[derive(Clone, Debug, PartialEq)]
pub struct Article {
    pub slug: Slug,
    pub front_matter: FrontMatter,
    /// All but the blank lines, in order.
    pub passages: Vec<Passage>,
    /// Why it must not be written back, such as a merge conflict in it.
    pub defect: Option<String>,
    /// What looks like an anchor and is in no comment that can be read, each with its line.
    stray_anchors: Vec<(usize, String)>,
    /// As stored, with `\n` line ends.
    text: String,
    has_crlf: bool,
}

/// A sentence with its comment, however it is wrapped, or else one physical line, or several that
/// only make sense together: a code block, a table, the front matter, or what sits between markers.
#[derive(Clone, Debug, PartialEq)]
pub struct Passage {
    /// The number in the file of the first line of `text`, from 1.
    pub line: usize,
    /// The first and the last line of all of it, with its comments and markers.
    pub extent: [usize; 2],
    /// Without provenance comments and markers. A sentence that was wrapped is on one line.
    pub text: String,
    pub kind: Kind,
    pub owner: Owner,
    pub provenance: Provenance,
    /// As stored, without the last line end.
    pub(crate) raw: String,
    /// The blank lines above it, each with its line end.
    pub(crate) gap: String,
    /// What a line of `build`'s is about, also after a person has edited it.
    pub(crate) id: Option<String>,
    /// The sum in its comment.
    pub(crate) sum: Option<String>,
    /// The spaces before it, if it shares a line with the passage before.
    pub(crate) joint: Option<String>,
    /// Its place among the passages that it was read with.
    pub(crate) position: Option<usize>,
}

/// One physical line of a passage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line<'a> {
    /// In the file, from 1.
    pub number: usize,
    /// Without its provenance comment.
    pub text: &'a str,
    pub kind: Kind,
    pub owner: Owner,
    pub provenance: &'a Provenance,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    FrontMatter,
    Heading,
    /// A line of a paragraph, a list or a quotation.
    Prose,
    Code,
    Table,
    /// A horizontal rule.
    Rule,
    /// What does not render: an HTML comment, or the record at the end of a page.
    Comment,
    /// The heading "Related" and the links listed under it. Any other text there is prose.
    Related,
    /// The heading "References" and the sources listed under it.
    References,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// It has no provenance, or was changed after it was generated.
    Person,
    Build,
    Model,
    /// `compile` derives it from the other lines.
    Derived,
}

impl Kind {
    /// Whether it is part of what the article says.
    pub fn is_body(self) -> bool {
        self.is_statement() || matches!(self, Kind::Heading | Kind::Rule)
    }

    /// Whether it can be true or false.
    pub fn is_statement(self) -> bool {
        matches!(self, Kind::Prose | Kind::Code | Kind::Table)
    }
}

impl Article {
    pub fn parse(slug: Slug, text: &str) -> Article {
        let has_crlf = text.contains("\r\n");
        let text = text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n");
        let parse::Parsed { passages, open_fence, stray_anchors } = parse::parse(&text);
        let front_matter = passages.first().filter(|first| first.kind == Kind::FrontMatter);
        let front_matter = front_matter.map(|it| FrontMatter::parse(&it.text)).unwrap_or_default();
        let defect = crate::store::check_for_conflict("it", &text).err().map(|it| it.to_string());
        let open_fence =
            open_fence.map(|line| format!("the code block at line {line} is not closed"));
        let defect = defect.or(open_fence);
        Article { slug, front_matter, passages, defect, stray_anchors, text, has_crlf }
    }

    /// The same file with another text.
    pub(crate) fn with_text(&self, text: &str) -> Article {
        Article { has_crlf: self.has_crlf, ..Article::parse(self.slug.clone(), text) }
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
    pub(crate) fn encoded(&self, text: &str) -> Vec<u8> {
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

    /// Whether `build` keeps this page.
    pub fn is_built(&self) -> bool {
        self.passages.iter().any(|it| it.owner == Owner::Build || it.is_build_record())
    }
}

impl Passage {
    /// A passage that the model or `compile` owns, with the comment that says so.
    pub(crate) fn stamped(text: &str, kind: Kind, owner: Owner, provenance: Provenance) -> Passage {
        let author = if owner == Owner::Derived { COMPILE } else { MODEL };
        let fields = format!("{}by:{author} sum:{}", provenance.fields(), text_sum(text));
        let raw = match text.contains('\n') || kind == Kind::Rule {
            true => format!("{BLOCK_START}{fields} -->\n{text}\n{BLOCK_END}"),
            false => format!("{text} <!-- {fields} -->"),
        };
        Passage { raw, provenance, sum: Some(text_sum(text)), ..Passage::plain(text, kind, owner) }
    }

    /// A passage with no comment.
    pub(crate) fn plain(text: &str, kind: Kind, owner: Owner) -> Passage {
        let (text, raw, provenance) = (text.to_owned(), text.to_owned(), Provenance::default());
        let (line, extent, gap, id, sum, joint, position) = Default::default();
        Passage { line, extent, text, kind, owner, provenance, raw, gap, id, sum, joint, position }
    }

    /// `new`, standing where this one stands.
    pub(crate) fn replaced_by(&self, new: Passage) -> Passage {
        let Passage { line, extent, position, .. } = *self;
        Passage { line, extent, position, gap: self.gap.clone(), joint: self.joint.clone(), ..new }
    }

    /// Whether it came directly after `previous` when both were read.
    pub(crate) fn follows(&self, previous: &Passage) -> bool {
        previous.position.is_some_and(|position| self.position == Some(position + 1))
    }

    /// Whether a blank line or a marker parts it from the text above.
    pub fn starts_block(&self) -> bool {
        !self.gap.is_empty() || self.line > self.extent[0]
    }

    /// Its anchors as they are stored, each with its line. In a table that is the line of its row.
    pub fn anchors(&self) -> Vec<(usize, &str)> {
        let anchors = self.provenance.anchors.iter().map(String::as_str);
        if self.kind != Kind::Table {
            return anchors.map(|stored| (self.line, stored)).collect();
        }
        let fields = comment::fields(&self.raw).filter_map(|(at, field)| {
            let stored = field.strip_prefix("code:")?;
            anchors.clone().any(|it| it == stored).then(|| (self.line_of_field(at), stored))
        });
        fields.collect()
    }

    /// As it is stored, but with each field of its comments that `replace` has another for. That
    /// gets the line as [`Passage::anchors`] gives it, and takes a field out with an empty string.
    pub(crate) fn with_fields(
        &self,
        mut replace: impl FnMut(usize, &str) -> Option<String>,
    ) -> String {
        comment::with_fields(&self.raw, |at, field| replace(self.line_of_field(at), field))
    }

    fn line_of_field(&self, at: usize) -> usize {
        match self.kind {
            Kind::Table => self.line.max(self.extent[0] + parse::count_lines(&self.raw[..at])),
            _ => self.line,
        }
    }

    /// Its text and its anchors, as if no formatter had been at them.
    pub(crate) fn with_anchors(&self) -> String {
        format!("{}\n{}", self.text, self.provenance.fields())
    }

    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        let Passage { kind, owner, ref provenance, .. } = *self;
        let numbered = self.text.split('\n').zip(self.line..);
        numbered.map(move |(text, number)| Line { number, text, kind, owner, provenance })
    }

    pub fn links(&self) -> Vec<Link> {
        if matches!(self.kind, Kind::FrontMatter | Kind::Code | Kind::Comment) {
            return Vec::new();
        }
        self.lines().flat_map(|line| links_in(line.text, line.number)).collect()
    }

    /// From 1 to 6, also for the headings of Related and References.
    pub fn heading_level(&self) -> Option<usize> {
        match self.kind {
            Kind::Heading if self.text.trim_end().ends_with('=') && self.text.contains('\n') => {
                Some(1)
            }
            Kind::Heading => parse::heading_level(&self.text).or(Some(2)),
            Kind::Related | Kind::References => parse::heading_level(&self.text),
            _ => None,
        }
    }

    /// The words of a heading.
    pub fn heading_text(&self) -> &str {
        self.text.lines().next().unwrap_or_default().trim().trim_start_matches('#').trim()
    }

    /// Whether it opens an item of a list.
    pub fn is_item(&self) -> bool {
        parse::is_item(&self.text)
    }

    pub(crate) fn is_build_record(&self) -> bool {
        let rest = self.raw.strip_prefix(RECORD_START).filter(|_| self.kind == Kind::Comment);
        rest.is_some_and(|rest| {
            let words = rest.trim_start_matches([' ', '\t']);
            ["\n", "domain:", "lines:"].iter().any(|start| words.starts_with(start))
        })
    }
}

/// The text of these passages. Two that shared a line, and are still neighbours, share it again.
pub(crate) fn render(passages: &[Passage]) -> String {
    let mut text = String::new();
    for (index, passage) in passages.iter().enumerate() {
        let is_in_place = passage.gap.is_empty()
            && passages[..index].last().is_some_and(|previous| passage.follows(previous));
        match passage.joint.as_ref().filter(|_| is_in_place) {
            Some(joint) => text.replace_range(text.len() - 1.., joint),
            None => text.push_str(&passage.gap),
        }
        text.extend([&passage.raw, "\n"]);
    }
    text
}
