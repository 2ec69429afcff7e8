//! Takes prose and people's notes along when their code goes to another page.

use codelore_context::domains::{DomainId, Domains};
use codelore_graph::Node;
use codelore_pages::anchor::Anchor;
use codelore_pages::merge::{gap_between, remove_passage};
use codelore_pages::page::{BuildRecord, Kind, Owner, Page, Passage, front_matter_length, written};

/// A passage that `build` did not write, with where it stood.
pub(super) struct Note {
    passage: Passage,
    /// The words of the heading above it, and whether that heading is `build`'s.
    section: Option<(String, bool)>,
    /// What the generated item that it was attached to is about.
    subject: Option<String>,
}

/// The domain that has most of these files. Of a domain and its part that both have over half of
/// them, it is the one that is more like them.
pub(super) fn heir(files: &[Node], domains: &Domains, members: &[Vec<Node>]) -> Option<DomainId> {
    let mut shared = vec![0_usize; domains.list.len()];
    for &file in files {
        domains.ancestry(domains.domain_of[file as usize]).for_each(|domain| shared[domain] += 1);
    }
    let likeness =
        |id: DomainId| shared[id] as f64 / (files.len() + members[id].len() - shared[id]) as f64;
    let claim = |id: DomainId| shared[id].min(files.len() / 2 + 1);
    let candidates = (0..shared.len()).filter(|&id| shared[id] > 0).rev();
    candidates.max_by(|&a, &b| claim(a).cmp(&claim(b)).then(likeness(a).total_cmp(&likeness(b))))
}

/// Whether a person wrote or changed anything on a page that was just merged.
pub(super) fn has_own_text(page: &Page) -> bool {
    let record = page.passages.iter().rposition(Passage::is_build_record);
    let above = &page.passages[..record.unwrap_or(page.passages.len())];
    above.iter().any(|passage| passage.owner == Owner::Person && !written::is_record(passage))
}

/// Takes the notes off a page. Front matter describes the file, and stays.
pub(super) fn take(passages: &mut Vec<Passage>, record: &mut Option<BuildRecord>) -> Vec<Note> {
    let (mut notes, mut section, mut subject) = (Vec::new(), None, None);
    let mut index = front_matter_length(passages);
    while let Some(passage) = passages.get(index) {
        let is_generated = passage.owner == Owner::Build;
        if passage.heading_level().is_some_and(|level| level > 1) {
            section = Some((passage.heading_text().to_owned(), is_generated));
        }
        if is_generated {
            subject = subject_of(passage);
            index += 1;
            continue;
        }
        let is_attached = passage.gap.is_empty() || passage.raw.starts_with([' ', '\t']);
        subject = subject.filter(|_| is_attached && passage.id.is_none());
        let mut passage = remove_passage(passages, index);
        // The line that this was made from may be written again, should the page stay.
        if let Some((id, record)) = passage.id.take().zip(record.as_mut()) {
            record.lines.remove(&id);
            passage.raw =
                passage.with_fields(|_, field| field.starts_with("id:").then(String::new));
        }
        notes.push(Note { passage, section: section.clone(), subject: subject.clone() });
    }
    notes
}

/// Puts each note below the same item or heading as before, or else at the end of the introduction.
pub(super) fn put(passages: &mut Vec<Passage>, notes: Vec<Note>) {
    let mut last: Option<(Option<usize>, usize)> = None;
    for Note { mut passage, section, subject } in notes {
        let is_section = |it: &Passage| it.heading_level().is_some_and(|level| level > 1);
        let is_its_heading = |it: &Passage| {
            is_section(it) && section.as_ref().is_some_and(|(words, _)| it.heading_text() == words)
        };
        let (heading, is_heading) =
            (passages.iter().position(is_its_heading), is_section(&passage));
        if is_heading && heading.is_some() && passage.owner != Owner::Person {
            continue;
        }
        let end_from = |start: usize, ends: &dyn Fn(&Passage) -> bool| {
            let mut below = passages[start..].iter();
            below
                .position(|it| ends(it) || written::is_record(it))
                .map_or(passages.len(), |at| start + at)
        };
        let goes_on =
            last.filter(|last| last.0.map(|it| it + 1) == passage.position && !is_heading);
        let item = || {
            let start = heading?;
            let items = &passages[start..end_from(start + 1, &is_section)];
            Some(
                start
                    + items.iter().position(|it| subject.is_some() && subject_of(it) == subject)?,
            )
        };
        let place = match (goes_on, item(), heading) {
            _ if written::is_record(&passage) => passages.len(),
            (Some((_, at)), ..)
                if !passages[at].is_item() || !passage.is_item() || passage.gap.is_empty() =>
            {
                at + 1
            }
            (_, Some(item), _) => item + 1,
            _ if matches!(passage.kind, Kind::Related | Kind::References) && heading.is_none() => {
                passages.len()
            }
            (.., Some(heading)) => end_from(heading + 1, &is_section),
            _ if is_heading => end_from(0, &|it| is_section(it) && it.owner == Owner::Build),
            _ => end_from(0, &is_section),
        };
        let is_attached = item().is_some() || goes_on.is_some_and(|(_, at)| at + 1 == place);
        if let Some(previous) = passages[..place].last().filter(|_| !is_attached) {
            passage.gap = gap_between(previous, &passage);
        }
        last = Some((passage.position.take(), place));
        passages.insert(place, passage);
    }
}

fn subject_of(passage: &Passage) -> Option<String> {
    let first = passage.provenance.anchors.first().filter(|_| passage.is_item())?;
    Some(Anchor::parse(first).target.to_string())
}
