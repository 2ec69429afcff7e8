//! Derives Related and References from the lines. What a person wrote under them stays.

use std::collections::BTreeSet;

use codelore_pages::markdown;
use codelore_pages::page::{Citation, Kind, Owner, Page, Passage, Provenance, Slug};

use crate::sources::{self, Resolved, Sources};

/// Where the text ends, and Related, References or the records begin.
pub(super) fn end_of_body(passages: &[Passage]) -> usize {
    let is_after =
        |it: &Passage| matches!(it.kind, Kind::Related | Kind::References) || it.is_build_record();
    passages.iter().position(is_after).unwrap_or(passages.len())
}

/// Related gains only links that are new, so an entry that a person took out stays out.
pub(super) fn derive(
    passages: &mut Vec<Passage>,
    old: &Page,
    related: &[String],
    sources: &Sources,
) {
    let (linked, was_linked) =
        (wikilinks(passages, Kind::is_body), wikilinks(&old.passages, Kind::is_body));
    let slugs =
        |targets: &[String]| targets.iter().map(|it| Slug::new(it)).collect::<BTreeSet<_>>();
    let (now, mut known) = (slugs(&linked), slugs(&was_linked));
    known.extend(slugs(&wikilinks(passages, |kind| kind == Kind::Related)));
    known.insert(old.slug.clone());
    let new = linked.iter().chain(related).filter(|target| known.insert(Slug::new(target)));
    let new =
        new.map(|target| Passage::plain(&format!("- [[{target}]]"), Kind::Related, Owner::Derived));
    let is_linked =
        |entry: &Passage| entry.links().iter().any(|it| now.contains(&Slug::new(&it.target)));
    rewrite(passages, Kind::Related, is_linked, new.collect());

    let mut seen = BTreeSet::new();
    let citations = passages.iter().flat_map(|passage| &passage.provenance.sources);
    let entries =
        citations.map(|it| reference(it, sources)).filter(|entry| seen.insert(entry.clone()));
    let entries = entries.map(|text| {
        Passage::stamped(&text, Kind::References, Owner::Derived, Provenance::default())
    });
    let entries = entries.collect();
    rewrite(passages, Kind::References, |_| false, entries);
}

fn wikilinks(passages: &[Passage], is_wanted: impl Fn(Kind) -> bool) -> Vec<String> {
    let links = passages.iter().filter(|it| is_wanted(it.kind)).flat_map(Passage::links);
    links.filter(|link| link.is_wikilink).map(|link| link.target).collect()
}

fn reference(citation: &Citation, sources: &Sources) -> String {
    let Some(Resolved::Live(source)) = sources.resolve(&citation.id) else {
        return format!(
            "- {}, which is not among the sources",
            markdown::code(sources::short(&citation.id))
        );
    };
    let path = source.path().replacen(".lore", "../..", 1);
    let title = markdown::text(&codelore_text::secrets::mask(&source.title));
    format!("- {}", markdown::link(&title, &path))
}

/// Drops the derived entries of a section that are not to be kept, and adds `new`.
fn rewrite(
    passages: &mut Vec<Passage>,
    kind: Kind,
    keeps: impl Fn(&Passage) -> bool,
    new: Vec<Passage>,
) {
    let is_heading = |it: &Passage| it.kind == kind && it.heading_level().is_some();
    let count = passages.len();
    passages
        .retain(|it| it.kind != kind || it.owner != Owner::Derived || is_heading(it) || keeps(it));
    match passages.iter().position(is_heading) {
        Some(heading) => {
            let entries =
                passages[heading + 1..].iter().take_while(|it| it.kind == kind && !is_heading(it));
            let end = heading + 1 + entries.count();
            let is_emptied = end == heading + 1 && new.is_empty() && passages.len() < count;
            if is_emptied
                && passages
                    .get(end)
                    .is_none_or(|it| it.heading_level().is_some() || it.kind == Kind::Comment)
            {
                passages.remove(heading);
            } else {
                passages.splice(end..end, new);
            }
        }
        None if new.is_empty() => {}
        None => {
            let is_later = |it: &Passage| {
                it.is_build_record() || kind == Kind::Related && it.kind == Kind::References
            };
            let place = passages.iter().position(is_later).unwrap_or(passages.len());
            let heading = if kind == Kind::Related { "## Related" } else { "## References" };
            passages.splice(
                place..place,
                [Passage::plain(heading, kind, Owner::Derived)].into_iter().chain(new),
            );
        }
    }
}
