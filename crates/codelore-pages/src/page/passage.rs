//! The pieces of a page, each with one owner and one provenance.

use rustc_hash::FxHashMap;

use super::build_record::RECORD_START;
use super::comment::{self, BLOCK_END, BLOCK_START, BUILD, COMPILE, MODEL};
use super::{Link, Provenance, links_in, parse};
use crate::anchor::Anchor;
use crate::text_sum;

/// A sentence with its comment, however it is wrapped, or else one physical line, or several that
/// only make sense together: a code block, a table, the front matter, or what sits between markers.
/// In a table of `build`'s, each row is one.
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
    pub raw: String,
    /// The blank lines above it, each with its line end.
    pub gap: String,
    /// What a line of `build`'s is about, also after a person has edited it.
    pub id: Option<String>,
    /// The sum in its comment.
    pub sum: Option<String>,
    /// The spaces before it, if it shares a line with the passage before.
    pub joint: Option<String>,
    /// Its place among the passages that it was read with.
    pub position: Option<usize>,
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

impl Passage {
    /// A passage that the model or `compile` owns, with the comment that says so.
    pub fn stamped(text: &str, kind: Kind, owner: Owner, provenance: Provenance) -> Passage {
        let author = if owner == Owner::Derived { COMPILE } else { MODEL };
        let passage = Passage { provenance, ..Passage::plain(text, kind, owner) };
        passage.with_comment(author, kind == Kind::Rule)
    }

    /// A passage that `build` owns.
    pub(crate) fn built(id: &str, text: &str, anchors: &[Anchor]) -> Passage {
        let kind = match text.chars().next() {
            Some('#') => Kind::Heading,
            Some('|') => Kind::Table,
            Some('`') if text.contains('\n') => Kind::Code,
            _ => Kind::Prose,
        };
        let mut passage =
            Passage { id: Some(id.into()), ..Passage::plain(text, kind, Owner::Build) };
        passage.provenance.anchors = anchors.iter().map(Anchor::stored).collect();
        // Other programs read a title from the first heading, and would take a comment along.
        passage.with_comment(BUILD, text.starts_with("# "))
    }

    fn with_comment(self, author: &str, needs_markers: bool) -> Passage {
        let (text, sum) = (&self.text, text_sum(&self.text));
        let id = self.id.as_ref().map(|id| format!("id:{id} ")).unwrap_or_default();
        let fields = format!("{}by:{author} {id}sum:{sum}", self.provenance.fields());
        let raw = match needs_markers || text.contains('\n') {
            // Text after a row's last bar would be a cell of its own.
            _ if self.is_generated_row() => {
                let (cells, rest) = text.split_at(text.find('\n').unwrap_or(text.len()) - 1);
                format!("{cells}<!-- {fields} --> {rest}")
            }
            true => format!("{BLOCK_START}{fields} -->\n{text}\n{BLOCK_END}"),
            false => format!("{text} <!-- {fields} -->"),
        };
        Passage { raw, sum: Some(sum), ..self }
    }

    /// Whether it is the head or one row of a table of `build`'s, also after a person has edited it.
    pub(crate) fn is_generated_row(&self) -> bool {
        self.kind == Kind::Table && self.id.is_some()
    }

    /// Whether it is one row of a table, other than its head.
    pub(crate) fn is_single_row(&self) -> bool {
        self.kind == Kind::Table && !self.text.contains('\n')
    }

    /// A passage with no comment.
    pub fn plain(text: &str, kind: Kind, owner: Owner) -> Passage {
        let (text, raw, provenance) = (text.to_owned(), text.to_owned(), Provenance::default());
        let (line, extent, gap, id, sum, joint, position) = Default::default();
        Passage { line, extent, text, kind, owner, provenance, raw, gap, id, sum, joint, position }
    }

    /// `new`, standing where this one stands.
    pub fn replaced_by(&self, new: Passage) -> Passage {
        let Passage { line, extent, position, .. } = *self;
        Passage { line, extent, position, gap: self.gap.clone(), joint: self.joint.clone(), ..new }
    }

    /// Whether it came directly after `previous` when both were read.
    pub fn follows(&self, previous: &Passage) -> bool {
        previous.position.is_some_and(|position| self.position == Some(position + 1))
    }

    /// Whether a blank line or a marker parts it from the text above.
    pub fn starts_block(&self) -> bool {
        !self.gap.is_empty() || self.line > self.extent[0]
    }

    /// Its anchors as they are stored, each with its line. In a table that is the line of its row.
    pub fn anchors(&self) -> Vec<(usize, &str)> {
        let anchors = self.provenance.anchors.iter().map(String::as_str);
        if self.kind != Kind::Table || self.id.is_some() {
            return anchors.map(|stored| (self.line, stored)).collect();
        }
        let fields = comment::fields(&self.raw).filter_map(|(at, field)| {
            let stored = field.strip_prefix("code:")?;
            anchors.clone().any(|anchor| anchor == stored).then(|| (self.line_of_field(at), stored))
        });
        fields.collect()
    }

    /// As it is stored, but with each field of its comments that `replace` has another for. That
    /// gets the line as [`Passage::anchors`] gives it, and takes a field out with an empty string.
    pub fn with_fields(&self, mut replace: impl FnMut(usize, &str) -> Option<String>) -> String {
        comment::with_fields(&self.raw, |at, field| replace(self.line_of_field(at), field))
    }

    fn line_of_field(&self, at: usize) -> usize {
        match self.kind {
            Kind::Table if self.id.is_none() => {
                self.line.max(self.extent[0] + parse::count_lines(&self.raw[..at]))
            }
            _ => self.line,
        }
    }

    /// Its text and its anchors, as if no formatter had been at them.
    pub fn with_anchors(&self) -> String {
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

    pub fn is_build_record(&self) -> bool {
        let rest = self.raw.strip_prefix(RECORD_START).filter(|_| self.kind == Kind::Comment);
        rest.is_some_and(|rest| {
            let words = rest.trim_start_matches([' ', '\t']);
            ["\n", "topic:", "domain:", "lines:"].iter().any(|start| words.starts_with(start))
        })
    }
}

/// The text of these passages. Two that shared a line, and are still neighbours, share it again.
pub fn render(passages: &[Passage]) -> String {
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

/// Where the line of `build`'s with this id is.
pub(crate) fn position_of(passages: &[Passage], id: &str) -> Option<usize> {
    passages.iter().position(|passage| passage.id.as_deref() == Some(id))
}

/// The same for all of them at once.
pub(crate) fn positions_by_id(passages: &[Passage]) -> FxHashMap<&str, usize> {
    let numbered = passages.iter().enumerate().rev();
    numbered.filter_map(|(position, passage)| Some((passage.id.as_deref()?, position))).collect()
}

/// How many passages the front matter takes.
pub fn front_matter_length(passages: &[Passage]) -> usize {
    usize::from(passages.first().is_some_and(|first| first.kind == Kind::FrontMatter))
}
