//! Changes to one article, by the indices of its passages as they were.

use codelore_pages::page::{Kind, Owner, Page, Passage, Provenance, render, written};

use super::{Setting, sections};

/// It changes only a model's passages: asked to change another, it does nothing.
#[derive(Debug)]
pub struct Revision<'a> {
    old: &'a Page,
    /// One for each old passage.
    slots: Vec<Slot>,
    /// What goes at the end of the body.
    appended: Vec<Passage>,
    /// Titles that Related is to list, though no line links to them.
    related: Vec<String>,
}

#[derive(Debug)]
struct Slot {
    passage: Option<Passage>,
    added: Vec<Passage>,
}

/// Shorter lines, such as "None.", may rightly stand twice in an article.
const FEWEST_WORDS_OF_A_REPEAT: usize = 3;

impl<'a> Revision<'a> {
    pub fn of(old: &'a Page) -> Revision<'a> {
        let slot = |passage: &Passage| Slot { passage: Some(passage.clone()), added: Vec::new() };
        Revision {
            old,
            slots: old.passages.iter().map(slot).collect(),
            appended: Vec::new(),
            related: Vec::new(),
        }
    }

    pub fn remove(&mut self, index: usize) -> Option<Passage> {
        self.slots.get_mut(index)?.passage.take_if(|passage| passage.owner == Owner::Model)
    }

    /// Gives a passage another text or provenance.
    pub fn rewrite(&mut self, index: usize, text: &str, provenance: Provenance) {
        if let Some(passage) = self.slots.get_mut(index).and_then(|slot| slot.passage.as_mut()) {
            restamp(passage, text, provenance);
        }
    }

    /// Adds to what a passage rests on.
    pub fn cite(&mut self, index: usize, added: &Provenance) {
        if let Some(passage) = self.slots.get_mut(index).and_then(|slot| slot.passage.as_mut()) {
            cite(passage, added);
        }
    }

    /// Gives the texts that now stand for the lines, some of which the article may have had.
    pub(super) fn insert_after(&mut self, mut index: usize, lines: Vec<Passage>) -> Vec<String> {
        // A person's sentence may run over several lines, and an item may have items below it.
        let depth = |it: &Passage| it.text.len() - it.text.trim_start().len();
        let own_depth = lines.first().map_or(0, depth);
        let is_replacement = self.slots[index].passage.is_none();
        while let Some([this, next]) = self.old.passages.get(index..index + 2)
            && !is_replacement
            && next.gap.is_empty()
            && this.kind == Kind::Prose
            && next.kind == Kind::Prose
            && (depth(next) > own_depth
                || [this, next].iter().all(|it| it.owner == Owner::Person) && !next.is_item())
        {
            index += 1;
        }
        self.add(Some(index), lines)
    }

    pub(super) fn append(&mut self, lines: Vec<Passage>) {
        self.add(None, lines);
    }

    pub(super) fn take_with_additions(&mut self, index: usize) -> Vec<Passage> {
        self.remove(index).into_iter().chain(std::mem::take(&mut self.slots[index].added)).collect()
    }

    pub(super) fn relate(&mut self, title: &str) {
        self.related.push(title.to_owned());
    }

    /// Whether an article has nothing left but its front matter, its headings and what is derived.
    pub fn is_hollow(article: &Page) -> bool {
        !article.is_built() && article.passages.iter().all(|it| !it.kind.is_statement())
    }

    /// The new article, if anything changed. It fails if what was written would not be read back
    /// the same, as below a code block that a person left open.
    pub fn finish(self, setting: Setting<'_>) -> Result<Option<Page>, String> {
        let Revision { old, slots, mut appended, related } = self;
        let is_same = |(slot, old): (&Slot, &Passage)| {
            slot.added.is_empty() && slot.passage.as_ref() == Some(old)
        };
        if appended.is_empty() && slots.iter().zip(&old.passages).all(is_same) {
            return Ok(None);
        }
        if let Some(defect) = &old.defect {
            return Err(format!("{} cannot be changed: {defect}", old.path()));
        }
        let (mut passages, mut freed_gap) = (Vec::new(), String::new());
        for (slot, before) in slots.into_iter().zip(&old.passages) {
            if slot.passage.is_none() && freed_gap.is_empty() {
                freed_gap.clone_from(&before.gap);
            }
            for mut passage in slot.passage.into_iter().chain(slot.added) {
                let freed = std::mem::take(&mut freed_gap);
                if passage.gap.is_empty() {
                    passage.gap = freed;
                }
                passages.push(passage);
            }
        }
        passages.retain(|passage| !written::is_record(passage));
        let end = sections::end_of_body(&passages);
        appended.iter_mut().take(1).for_each(|first| first.gap = "\n".to_owned());
        passages.splice(end..end, appended);
        drop_empty_headings(&mut passages);
        sections::derive(&mut passages, old, &related, setting.sources);
        let end = passages.iter().position(Passage::is_build_record).unwrap_or(passages.len());
        passages.splice(end..end, written::record(old, &passages));
        mend_seams(&mut passages);
        set_updated(&mut passages, setting.today);

        let new = old.with_text(&render(&passages));
        let of_model = |passages: &[Passage]| -> Vec<String> {
            passages.iter().filter(|it| it.owner == Owner::Model).map(|it| it.raw.clone()).collect()
        };
        let is_read_back = new.defect.is_none() && of_model(&new.passages) == of_model(&passages);
        match is_read_back {
            true => Ok(Some(new)),
            false => Err(format!("the new lines would break the Markdown of {}", old.path())),
        }
    }

    /// A line that a person deleted is not written again, and one that is there gains the sources.
    fn add(&mut self, index: Option<usize>, lines: Vec<Passage>) -> Vec<String> {
        let (deleted, mut texts) = (written::deleted(self.old), Vec::new());
        let above = index.map_or(&[][..], |index| &self.old.passages[..=index]);
        let mut section = above.iter().rev().find_map(section_of);
        for line in lines {
            let key = written::key(&line.text);
            section = section_of(&line).or(section);
            if let Some(twin) = self.twin_of(&line, section.as_deref()) {
                cite(twin, &line.provenance);
                texts.push(twin.text.clone());
            } else if !deleted.contains(&key) {
                let stamped =
                    Passage::stamped(&line.text, line.kind, Owner::Model, line.provenance);
                let list = index.map_or(&mut self.appended, |index| &mut self.slots[index].added);
                list.push(Passage { gap: line.gap, ..stamped });
                texts.push(line.text);
            }
        }
        texts
    }

    /// The passage that says the same already. Under another heading, a step of a list is no
    /// repeat, and neither is a line that the same reply gives twice.
    fn twin_of(&mut self, line: &Passage, section: Option<&str>) -> Option<&mut Passage> {
        if !line.kind.is_statement()
            || line.text.split_whitespace().count() < FEWEST_WORDS_OF_A_REPEAT
        {
            return None;
        }
        let slots = self.slots.iter_mut().flat_map(|slot| {
            let old = slot.passage.iter_mut().map(|it| (it, false));
            old.chain(slot.added.iter_mut().map(|it| (it, true)))
        });
        let mut present = slots.chain(self.appended.iter_mut().map(|it| (it, true)));
        let mut around = None;
        present.find_map(|(passage, is_new)| {
            around = section_of(passage).or(around.take());
            let is_apart = section.is_some() && section != around.as_deref();
            // Lines that differ only in signs, such as `a < b` and `a > b`, are no repeats.
            let is_same = unlinked(&passage.text) == unlinked(&line.text);
            (is_same && !(is_apart && (is_new || line.is_item()))).then_some(passage)
        })
    }
}

/// The name of the section that a passage opens, if it is a heading below the title.
fn section_of(passage: &Passage) -> Option<String> {
    passage
        .heading_level()
        .filter(|&level| level > 1)
        .map(|_| passage.heading_text().to_lowercase())
}

fn unlinked(text: &str) -> String {
    text.trim_start_matches("- ")
        .trim_end_matches('.')
        .replace("[[", "")
        .replace("]]", "")
        .to_lowercase()
}

fn cite(passage: &mut Passage, added: &Provenance) {
    let mut provenance = passage.provenance.clone();
    for own in &mut provenance.sources {
        let again = added.sources.iter().find(|it| it.is_same_source(own));
        own.confidence = own.confidence.max(again.and_then(|it| it.confidence));
    }
    provenance.absorb(added);
    restamp(passage, &passage.text.clone(), provenance);
}

fn restamp(passage: &mut Passage, text: &str, provenance: Provenance) {
    if passage.owner == Owner::Model && (passage.text != text || passage.provenance != provenance) {
        *passage =
            passage.replaced_by(Passage::stamped(text, passage.kind, Owner::Model, provenance));
    }
}

/// Drops each of a model's headings that has nothing below it, unless it carries provenance.
fn drop_empty_headings(passages: &mut Vec<Passage>) {
    for index in (0..passages.len()).rev() {
        let this = &passages[index];
        let Some(level) = this
            .heading_level()
            .filter(|_| this.owner == Owner::Model && this.provenance.is_empty())
        else {
            continue;
        };
        let next = passages[index + 1..].iter().find(|next| next.kind != Kind::Comment);
        if next.is_none_or(|next| {
            !next.kind.is_body() || next.heading_level().is_some_and(|it| it <= level)
        }) {
            passages.remove(index);
        }
    }
}

/// Sets the blank line between passages that were not neighbours before.
fn mend_seams(passages: &mut [Passage]) {
    for index in 1..passages.len() {
        let (previous, this) = (&passages[index - 1], &passages[index]);
        if this.follows(previous) {
            continue;
        }
        let is_paragraph =
            |it: &Passage| it.kind == Kind::Prose && it.owner == Owner::Model && !it.is_item();
        let is_in_list =
            previous.is_item() || previous.kind == Kind::Prose && previous.text.starts_with(' ');
        let is_joined = is_in_list && this.is_item() && this.kind == previous.kind
            || this.gap.is_empty()
                && is_paragraph(this)
                && (is_paragraph(previous)
                    && this.text.starts_with('>') == previous.text.starts_with('>')
                    || is_in_list && this.text.starts_with(' '));
        passages[index].gap = if is_joined { "" } else { "\n" }.to_owned();
    }
}

fn set_updated(passages: &mut [Passage], today: &str) {
    if let Some(front_matter) = passages.first_mut().filter(|it| it.kind == Kind::FrontMatter) {
        let is_date = |line: &str| {
            line.strip_prefix("updated:").is_some_and(|it| {
                it.trim_start_matches([' ', '"', '\'']).starts_with(|it: char| it.is_ascii_digit())
            })
        };
        let update =
            |line: &str| if is_date(line) { format!("updated: {today}") } else { line.to_owned() };
        front_matter.raw = front_matter.raw.lines().map(update).collect::<Vec<_>>().join("\n");
    }
}
