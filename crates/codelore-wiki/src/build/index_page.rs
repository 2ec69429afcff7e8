//! The list of all pages. `upkeep` writes its title and its articles too, to the same bytes.

use codelore_context::domains::DomainId;

use super::draft::{Cited, Draft};
use super::topics::Topic;
use crate::upkeep::index_keys;

/// `other_articles` are the paths and titles of the pages that `build` does not keep.
pub(super) fn write(draft: &mut Draft<'_>, topics: &[Topic], other_articles: &[(&str, String)]) {
    let atlas = draft.atlas;
    draft.add(index_keys::TITLE, Cited::plain(index_keys::HEADING));
    let overview = draft.page_link("the overview", atlas.overview_path);
    draft.add(index_keys::OVERVIEW, Cited::plain(format!("Start with {overview}.")));
    draft.section_as("/ topics", "## The whole project", |draft| {
        for topic in topics.iter().filter(|topic| topic.domain.is_none()) {
            let item = Cited::plain(format!("**{}**", draft.page_link(&topic.title, &topic.path)));
            draft.add_item(&format!("/ topic {}", topic.name), item);
        }
    });
    draft.section("Domains", |draft| {
        for domain in atlas.children(None) {
            let item = Cited::plain(format!("**{}**", draft.domain_link(domain)));
            // A domain may be called like one of the index's own lines.
            let own = [index_keys::TITLE, index_keys::OVERVIEW, index_keys::ARTICLES, "Domains"];
            let key = format!(
                "{}{}",
                atlas.name(domain),
                if own.contains(&atlas.name(domain)) { "/" } else { "" }
            );
            draft.add_item(&key, item.then(": ", parts_of(draft, domain)));
        }
    });
    draft.section(index_keys::ARTICLES, |draft| {
        for (path, title) in other_articles {
            draft.add_item(path, Cited::plain(draft.page_link(title, path)));
        }
    });
}

/// Links to the domains below one, by name, with those below them in parentheses.
fn parts_of(draft: &Draft<'_>, domain: DomainId) -> Option<Cited> {
    let part = |child| match parts_of(draft, child) {
        Some(inner) => format!("{} ({})", draft.domain_link(child), inner.text),
        None => draft.domain_link(child),
    };
    let parts: Vec<String> = draft.atlas.domains.children(Some(domain)).map(part).collect();
    (!parts.is_empty()).then(|| Cited::plain(parts.join(", ")))
}
