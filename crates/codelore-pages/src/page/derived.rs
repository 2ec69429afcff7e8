//! Tells what `compile` or Lore listed under Related and References from what a person put there.

use super::{Kind, Owner, Passage, Slug};
use crate::lore;

pub(super) fn mark_sections(passages: &mut [Passage]) {
    let (mut section, mut linked) = (None, Vec::new());
    for passage in passages.iter_mut() {
        if passage.kind == Kind::Heading {
            section = match passage.text.trim_end() {
                _ if passage.owner == Owner::Build => None,
                "## Related" => Some(Kind::Related),
                "## References" => Some(Kind::References),
                _ => None,
            };
            if let Some(kind) = section {
                (passage.kind, passage.owner) = (kind, Owner::Derived);
            }
        } else if passage.owner == Owner::Derived
            || section == Some(Kind::References) && lore::is_reference(passage)
        {
            (passage.kind, passage.owner) = (Kind::References, Owner::Derived);
        } else if section == Some(Kind::Related) && is_bare_link(&passage.raw) {
            passage.kind = Kind::Related;
        }
    }
    if passages.iter().any(|passage| passage.kind == Kind::Related) {
        let body = passages.iter().filter(|passage| passage.kind.is_body());
        linked.extend(body.flat_map(Passage::links).map(|link| Slug::new(&link.target)));
    }
    // A link that is nowhere in the body was listed by a person.
    for passage in passages.iter_mut().filter(|passage| passage.kind == Kind::Related) {
        if passage.links().iter().any(|link| linked.contains(&Slug::new(&link.target))) {
            passage.owner = Owner::Derived;
        }
    }
}

fn is_bare_link(line: &str) -> bool {
    let link =
        line.trim_end().strip_prefix(['-', '*', '+']).and_then(|rest| rest.strip_prefix(" [["));
    link.and_then(|rest| rest.strip_suffix("]]")).is_some_and(|target| !target.contains("]]"))
}
