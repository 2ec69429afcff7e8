//! The links from one article to another.

use codelore_lang::paths;
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};

use super::ARTICLES;
use crate::escape::unescape;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    /// The name in a `[[link]]`, or the file name without `.md`. It has no label and no `#part`.
    pub target: String,
    /// Whether it is a `[[link]]`, and not a relative Markdown link.
    pub is_wikilink: bool,
    /// In the file, from 1.
    pub line: usize,
}

/// The links to articles in one line of an article. Code spans hold none.
pub fn links_in(text: &str, line: usize) -> Vec<Link> {
    if !text.contains("[[") && !text.contains(".md") {
        return Vec::new();
    }
    let to_file = |url: &str| Some(Link { target: article_at(url)?, is_wikilink: false, line });
    let parser = Parser::new_ext(text.trim_start(), Options::ENABLE_WIKILINKS);
    let definitions = parser.reference_definitions().iter();
    let mut links: Vec<Link> = definitions.filter_map(|(_, link)| to_file(&link.dest)).collect();
    links.extend(parser.filter_map(|event| match event {
        Event::Start(Tag::Link { link_type: LinkType::WikiLink { .. }, dest_url, .. }) => {
            // In a table, the bar before a label is escaped.
            let target = without_part(&dest_url).trim_end_matches('\\').trim();
            (!target.is_empty()).then(|| Link {
                target: target.to_owned(),
                is_wikilink: true,
                line,
            })
        }
        Event::Start(Tag::Link { dest_url, .. }) => to_file(&dest_url),
        _ => None,
    }));
    links
}

/// A name without its `#part`. The sign in "C#" starts none.
pub fn without_part(target: &str) -> &str {
    let starts_part = |&(at, _): &(usize, &str)| {
        target[at + 1..].starts_with(|next: char| !"# \\".contains(next))
    };
    target.match_indices('#').find(starts_part).map_or(target, |(at, _)| &target[..at])
}

fn article_at(url: &str) -> Option<String> {
    let path = url
        .split(['#', '?'])
        .next()
        .filter(|path| !path.contains(':') && !path.starts_with('/'))?;
    let path = paths::join(ARTICLES, &unescape(path))?;
    let name = paths::file_name(&path).strip_suffix(".md")?;
    (paths::parent(&path) == ARTICLES).then(|| name.to_owned())
}
