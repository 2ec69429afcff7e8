//! One spec: its requirements, who owns each, and edits that leave every other byte alone.

use std::collections::BTreeSet;
use std::ops::Range;

use codelore_pages::anchor::{Anchor, Basis};
use codelore_pages::page::{Kind, Owner, Page, Passage, Slug};
use codelore_pages::{sum, text_sum};

use crate::Stage;

const PART_END: &str = "<!-- end -->";

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Spec {
    /// As stored, with its line ends and any byte order mark.
    text: String,
    is_utf8: bool,
    article: Page,
    requirements: Vec<Requirement>,
    /// Where the section "Requirements" ends, if there is one.
    end_of_requirements: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Requirement {
    pub(crate) name: String,
    /// All below its heading, without the stamp and with `\n` line ends. The statement is first.
    pub(crate) body: String,
    /// That of its stamp, or else of its heading, from 1.
    pub(crate) line: usize,
    pub(crate) stamp: Option<Stamp>,
    /// Whether it is as it was generated.
    pub(crate) is_ours: bool,
    range: Range<usize>,
}

/// What the comment behind a generated statement says.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stamp {
    pub(crate) stage: Stage,
    /// What the requirement is about. It stays the same when the text changes.
    pub(crate) key: String,
    /// Its subject first.
    pub(crate) anchors: Vec<Anchor>,
    pub(crate) standing: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Standing {
    /// No model had a part in it.
    FromIndex,
    Unreviewed,
    Reviewed,
}

/// A generated block outside the requirements, between two markers.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Part {
    pub(crate) name: &'static str,
    pub(crate) author: &'static str,
    pub(crate) text: String,
    pub(crate) anchors: Vec<Anchor>,
}

impl Spec {
    pub(super) fn decode(bytes: Vec<u8>) -> Option<Spec> {
        match String::from_utf8(bytes) {
            Ok(text) => Some(Spec::parse(text)),
            Err(error) => codelore_text::decode(error.into_bytes())
                .map(|text| Spec { is_utf8: false, ..Spec::parse(text) }),
        }
    }

    pub(crate) fn parse(text: String) -> Spec {
        let article = Page::parse(Slug::new("spec"), &text);
        let lines = text.split_inclusive('\n');
        let starts: Vec<usize> =
            lines.scan(0, |at, line| Some(std::mem::replace(at, *at + line.len()))).collect();
        let start = |passage: Option<&Passage>| {
            passage.and_then(|it| starts.get(it.extent[0] - 1)).map_or(text.len(), |&start| start)
        };
        let is_above = |it: &Passage, level| it.heading_level().is_some_and(|own| own <= level);
        let (passages, mut requirements, mut end_of_requirements) =
            (&article.passages, Vec::new(), None);
        for (index, heading) in passages.iter().enumerate() {
            let Some(level) = heading.heading_level() else { continue };
            let below = &passages[index + 1..];
            let length = below.iter().position(|it| is_above(it, level)).unwrap_or(below.len());
            let end = text[..start(below.get(length))].trim_end().len();
            let title = heading.heading_text();
            if level == 2 && title.eq_ignore_ascii_case("requirements") {
                end_of_requirements.get_or_insert(end);
            } else if let Some(name) = title.strip_prefix("Requirement:").filter(|_| level == 3) {
                let range = start(Some(heading))..end;
                let (name, passages) = (name.trim(), &below[..length]);
                requirements.push(Requirement::parse(name, heading, passages, range));
            }
        }
        Spec { text, is_utf8: true, article, requirements, end_of_requirements }
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn is_utf8(&self) -> bool {
        self.is_utf8
    }

    pub(crate) fn article(&self) -> &Page {
        &self.article
    }

    pub(crate) fn requirements(&self) -> &[Requirement] {
        &self.requirements
    }

    /// The requirements, and the text before, between and behind them, in order.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = &str> {
        let cuts = self.requirements.iter().flat_map(|it| [it.range.start, it.range.end]);
        let ends = cuts.chain([self.text.len()]);
        ends.scan(0, |start, end| self.text.get(std::mem::replace(start, end)..end))
    }

    /// The names of the other requirements, in lower case.
    pub(crate) fn names_but(&self, replaced: Option<&Requirement>) -> BTreeSet<String> {
        let others = self.requirements.iter().filter(|it| Some(*it) != replaced);
        others.map(|it| it.name.to_lowercase()).collect()
    }

    /// Takes each one's name, body and stamp.
    pub(crate) fn add<'a>(&mut self, all: impl IntoIterator<Item = (String, &'a str, &'a Stamp)>) {
        let blocks = all.into_iter().map(|(name, body, stamp)| stamp.on(&name, body));
        let block = Vec::from_iter(blocks).join("\n\n");
        match self.end_of_requirements {
            Some(end) => self.splice(end..end, &format!("\n\n{block}")),
            None => {
                let end = self.text.trim_end().len();
                self.splice(end..end, &format!("\n\n## Requirements\n\n{block}"));
            }
        }
    }

    pub(crate) fn replace(&mut self, old: &Requirement, name: &str, body: &str, stamp: &Stamp) {
        self.splice(old.range.clone(), &stamp.on(name, body));
    }

    pub(crate) fn remove(&mut self, old: &Requirement) {
        self.splice(self.text[..old.range.start].trim_end().len()..old.range.end, "");
    }

    /// The part of that name, even if a person has changed it.
    pub(crate) fn part(&self, name: &str) -> Option<&Passage> {
        self.article.passages.iter().find(|passage| field(passage, "part:") == Some(name))
    }

    /// Takes the place of its namesake, unless a person has changed or deleted that.
    pub(crate) fn replace_part(&mut self, part: &Part) {
        if let Some(old) = self.part(part.name).filter(|old| old.owner != Owner::Person) {
            let end_of =
                |line: usize| self.text.split_inclusive('\n').take(line).map(str::len).sum();
            let (start, end): (usize, usize) = (end_of(old.extent[0] - 1), end_of(old.extent[1]));
            self.splice(start..self.text[..end].trim_end().len(), &part.marked());
        }
    }

    /// Whether it has no requirement, and nothing else that a person wrote.
    pub(crate) fn is_husk(&self) -> bool {
        let is_frame = |it: &Passage| match it.heading_level() {
            Some(2) => ["Purpose", "Components", "Requirements"].contains(&it.heading_text()),
            Some(1) => it.text.ends_with(" Specification"),
            _ => it.owner != Owner::Person,
        };
        self.article.passages.iter().all(is_frame)
    }

    fn splice(&mut self, range: Range<usize>, new: &str) {
        let mut text = std::mem::take(&mut self.text);
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        text.replace_range(range, &new.replace('\n', line_end));
        *self = Spec::parse(text);
    }
}

impl Requirement {
    fn parse(
        name: &str,
        heading: &Passage,
        passages: &[Passage],
        range: Range<usize>,
    ) -> Requirement {
        let stamped = passages.iter().filter(|it| it.kind == Kind::Prose).find_map(|it| {
            let (stage, key) = (Stage::named(field(it, "stage:")?)?, field(it, "key:")?.to_owned());
            let anchors = it.provenance.anchors.iter().map(|it| Anchor::parse(it)).collect();
            let standing = match field(it, "review:") {
                _ if it.owner == Owner::Build => Standing::FromIndex,
                Some("none") => Standing::Unreviewed,
                _ => Standing::Reviewed,
            };
            Some((it, Stamp { stage, key, anchors, standing }))
        });
        let statement = stamped.as_ref().map(|it| it.0);
        let body = unwrapped(passages);
        Requirement {
            name: name.to_owned(),
            line: statement.unwrap_or(heading).line,
            is_ours: statement.and_then(|it| field(it, "whole:")) == Some(&whole_sum(name, &body)),
            stamp: stamped.map(|it| it.1),
            body,
            range,
        }
    }

    pub(crate) fn statement(&self) -> &str {
        self.body.lines().next().unwrap_or_default()
    }
}

impl Stamp {
    /// The key of the route or the stored entity that the requirement is about.
    pub(crate) fn declared(&self) -> Option<&str> {
        let kind = match self.stage {
            Stage::Api => "route:",
            Stage::Entities => "model:",
            _ => return None,
        };
        self.anchors.iter().find_map(|anchor| match &anchor.basis {
            Basis::Fact(key, _) if key.starts_with(kind) => Some(key.as_str()),
            _ => None,
        })
    }

    /// A whole requirement. The heading gets no comment, since OpenSpec would take it into the name.
    fn on(&self, name: &str, body: &str) -> String {
        let (statement, rest) = body.split_at(body.find('\n').unwrap_or(body.len()));
        let author = match self.standing {
            Standing::FromIndex => "by:build",
            Standing::Unreviewed => "review:none by:model",
            Standing::Reviewed => "by:model",
        };
        format!(
            "### Requirement: {name}\n\n{statement} <!-- {}stage:{} key:{} whole:{} {author} sum:{} -->{rest}",
            fields(&self.anchors),
            self.stage.name(),
            self.key,
            whole_sum(name, body),
            text_sum(statement),
        )
    }
}

impl Part {
    pub(crate) fn marked(&self) -> String {
        let Part { name, author, text, anchors } = self;
        let (anchors, sum) = (fields(anchors), text_sum(text));
        format!("<!-- begin {anchors}part:{name} by:{author} sum:{sum} -->\n{text}\n{PART_END}")
    }
}

/// Makes a requirement's statement a person's if they have changed any line of the requirement.
pub fn mark_edited(page: &mut Page) {
    if page.passages.iter().any(|it| field(it, "whole:").is_some()) {
        let spec = Spec::parse(page.stored_text().to_owned());
        for edited in spec.requirements.iter().filter(|it| !it.is_ours) {
            let statements = page
                .passages
                .iter_mut()
                .filter(|it| it.line == edited.line && field(it, "whole:").is_some());
            statements.for_each(|it| it.owner = Owner::Person);
        }
    }
}

/// The text of the passages, with each paragraph and item on one line as it was generated.
fn unwrapped(passages: &[Passage]) -> String {
    let mut text = String::new();
    for (index, passage) in passages.iter().enumerate() {
        let goes_on = passages[..index].last().is_some_and(|previous| previous.kind == Kind::Prose)
            && passage.kind == Kind::Prose
            && !passage.is_item();
        match (passage.starts_block(), goes_on) {
            (true, _) => text.extend(["\n\n", &passage.text]),
            (false, true) => text.extend([" ", passage.text.trim_start()]),
            (false, false) => text.extend(["\n", &passage.text]),
        }
    }
    text.trim().to_owned()
}

fn fields(anchors: &[Anchor]) -> String {
    anchors.iter().map(|anchor| format!("{anchor} ")).collect()
}

fn field<'a>(passage: &'a Passage, key: &str) -> Option<&'a str> {
    passage.provenance.others.iter().find_map(|field| field.strip_prefix(key))
}

/// Blind to what a Markdown formatter changes: white space, bullets and escapes.
fn whole_sum(name: &str, body: &str) -> String {
    let lines = body.lines().map(|line| line.trim_start_matches(['-', '*', '+', ' ']));
    let characters = name.chars().chain(lines.flat_map(str::chars));
    sum(&characters.filter(|&it| !it.is_whitespace() && it != '\\').collect::<String>())
}

/// What a reader of the rendered text sees.
pub(crate) fn without_comments(mut text: &str) -> String {
    let mut shown = String::new();
    while let Some((before, after)) =
        text.split_once("<!--").and_then(|(before, it)| Some((before, it.split_once("-->")?.1)))
    {
        shown.push_str(before);
        text = after;
    }
    shown + text
}

#[cfg(test)]
mod tests {
    use super::*;

    const BODY: &str = "It SHALL weigh.\n\n#### Scenario: Heavy\n\n- **WHEN** a > b\n- **THEN** no";

    fn stamp() -> Stamp {
        Stamp {
            stage: Stage::Api,
            key: "1f".into(),
            anchors: vec![Anchor::parse("a.py#f@p1")],
            standing: Standing::Unreviewed,
        }
    }

    #[test]
    fn adding_and_removing_leave_every_other_byte() {
        let plain = "# A\n\n## Requirements\n\n### Requirement: Mine\nText\n```\n## Fenced\n```\n\n## Notes\nx";
        for original in [plain.to_owned(), format!("\u{feff}{}", plain.replace('\n', "\r\n"))] {
            let mut spec = Spec::parse(original.clone());
            spec.add([("Weight".to_owned(), BODY, &stamp())]);
            let [mine, added] = spec.requirements() else { panic!("{}", spec.text()) };
            assert!(!mine.is_ours && added.is_ours);
            assert_eq!((added.body.as_str(), &added.stamp), (BODY, &Some(stamp())));
            assert_eq!(spec.pieces().collect::<String>(), spec.text());
            spec.remove(&added.clone());
            assert_eq!(spec.text(), original);
        }
    }

    #[test]
    fn any_edit_makes_a_requirement_a_persons_and_formatting_does_not() {
        let text = stamp().on("Weight", BODY);
        let is_ours = |old, new| Spec::parse(text.replace(old, new)).requirements()[0].is_ours;
        assert!(is_ours("- **", "*   **") && is_ours("Heavy\n\n", "Heavy\n"));
        assert!(!is_ours("a > b", "a < b") && !is_ours("Weight", "Mass"));
        assert!(!is_ours("** no", "** no\n\n<!-- ask Finance -->"));
    }
}
