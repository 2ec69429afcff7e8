//! Makes a page's Markdown fit to stand somewhere else.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};

use crate::markdown;

/// Where a link in a page leads, as it is written.
#[derive(Clone, Copy, Debug)]
pub enum Destination<'a> {
    /// The name in a `[[link]]`.
    Article(&'a str),
    Url(&'a str),
}

/// The text with each link leading where `target` says, or reduced to its label. HTML becomes
/// text, and an image a link, so that whatever shows the result loads and runs nothing.
pub fn relinked(text: &str, mut target: impl FnMut(Destination<'_>) -> Option<String>) -> String {
    let options = Options::ENABLE_WIKILINKS | Options::ENABLE_TABLES;
    let mut events = Parser::new_ext(text, options).into_offset_iter();
    let (mut result, mut copied) = (String::new(), 0);
    let mut replace = |range: Range<usize>, with: &str| {
        result.extend([&text[copied..range.start.max(copied)], with]);
        copied = copied.max(range.end);
    };
    while let Some((event, range)) = events.next() {
        match event {
            Event::Start(
                Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. },
            ) => {
                let url = target(match link_type {
                    LinkType::WikiLink { .. } => Destination::Article(&dest_url),
                    _ => Destination::Url(&dest_url),
                });
                let label = label(&mut events);
                replace(range, &url.map_or(label.clone(), |url| format!("[{label}]({url})")));
            }
            Event::InlineHtml(html) if html.starts_with("<!--") => replace(range, ""),
            Event::Html(_) | Event::InlineHtml(_) => {
                replace(range.clone(), &text[range].replace('<', "&lt;"))
            }
            _ => {}
        }
    }
    result + &text[copied..]
}

/// Takes the events up to the end of a link, and gives its words and code.
fn label<'a>(events: &mut impl Iterator<Item = (Event<'a>, Range<usize>)>) -> String {
    let (mut label, mut depth) = (String::new(), 0_usize);
    for (event, _) in events {
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) if depth == 0 => break,
            Event::End(_) => depth -= 1,
            Event::Code(code) => label += &markdown::code(&code),
            Event::Text(words) | Event::InlineHtml(words) => label += &markdown::text(&words),
            _ => label.push(' '),
        }
    }
    label
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_are_moved_and_nothing_loads() {
        let text = "[`a[0]`](a.md), [[Tax|the tax]], ![b](http://x/b.png) <img src=x> `<i>` <!-- d -->[c](c)";
        let target = |to: Destination<'_>| match to {
            Destination::Article(name) => Some(format!("#{name}")),
            Destination::Url(url) => url.contains('.').then(|| format!("/{url}")),
        };
        assert_eq!(
            relinked(text, target),
            "[`a[0]`](/a.md), [the tax](#Tax), [b](/http://x/b.png) &lt;img src=x> `<i>` c"
        );
    }
}
