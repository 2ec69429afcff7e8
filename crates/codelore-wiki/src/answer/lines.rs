//! The one way by which the wiki's lines enter a prompt or a passage.

use codelore_lang::paths;
use codelore_pages::drift::AnchorChecker;
use codelore_pages::escape::unescape;
use codelore_pages::page::{Confidence, Kind, Page, Passage, links_in};
use codelore_pages::store::ARTICLES;
use codelore_text::secrets;
use pulldown_cmark::{Event, Parser, Tag};

/// A line, a code block or a table, as a reader who has only this text needs it.
#[derive(Clone, Debug)]
pub(super) struct Quoted {
    /// The first and the last line in the file, from 1.
    pub(super) lines: [usize; 2],
    pub(super) text: String,
    pub(super) is_heading: bool,
    pub(super) starts_paragraph: bool,
}

/// What an article says, below its title, without the lines whose code has changed.
pub(super) fn quote(
    article: &Page,
    is_outdated: impl Fn(&str) -> bool,
    checker: &AnchorChecker<'_>,
) -> Vec<Quoted> {
    let is_title =
        |it: &Passage| it.heading_level() == Some(1) && it.heading_text() == article.title();
    let is_built = article.is_built();
    let passages = article.passages.iter().filter(|it| {
        let says_something = it.kind.is_statement() || it.kind == Kind::Heading && !is_title(it);
        says_something && !(is_built && is_ornament(it)) && !checker.is_stale(it)
    });
    let passages: Vec<&Passage> = passages.collect();
    let texts: Vec<String> = passages.iter().map(|passage| text_of(passage)).collect();
    // A private key spans passages, and masking keeps every line in its place.
    let whole = texts.join("\n");
    let masked = secrets::mask(&whole);
    let mut lines = masked.split('\n');
    let mut quoted = Vec::new();
    for (passage, text) in passages.into_iter().zip(&texts) {
        let own: Vec<&str> = lines.by_ref().take(text.split('\n').count()).collect();
        quoted.push(Quoted {
            lines: [passage.line, passage.line + own.len().saturating_sub(1)],
            text: own.join("\n") + &caveat(passage, &is_outdated),
            is_heading: passage.kind == Kind::Heading,
            starts_paragraph: !passage.gap.is_empty(),
        });
    }
    quoted
}

/// The lines as Markdown, with a blank one where the article has one.
pub(super) fn join<'a>(lines: impl IntoIterator<Item = &'a Quoted>) -> String {
    let mut text = String::new();
    for line in lines {
        if !text.is_empty() {
            text.push_str(if line.starts_paragraph { "\n\n" } else { "\n" });
        }
        text.push_str(&line.text);
    }
    text
}

/// Why a reader must not take a line at its word.
fn caveat(passage: &Passage, is_outdated: impl Fn(&str) -> bool) -> String {
    let cited = &passage.provenance.sources;
    let reason = match cited.iter().map(|source| source.confidence).max() {
        _ if !passage.kind.is_statement() => return String::new(),
        Some(_) if cited.iter().all(|source| is_outdated(&source.id)) => {
            "(may be outdated: its source has changed or was removed)"
        }
        Some(Some(Confidence::Ambiguous)) => "(uncertain)",
        _ => return String::new(),
    };
    [if passage.kind == Kind::Prose { " " } else { "\n" }, reason].concat()
}

/// The diagrams, their captions and the trail at the top of a page repeat what its lists say.
fn is_ornament(passage: &Passage) -> bool {
    ["```mermaid", "_An arrow ", "[Overview](overview.md) ›"]
        .iter()
        .any(|start| passage.text.starts_with(start))
}

fn text_of(passage: &Passage) -> String {
    match passage.kind {
        Kind::Code => passage.text.clone(),
        _ => passage.text.split('\n').map(with_plain_links).collect::<Vec<_>>().join("\n"),
    }
}

/// Relative links lead nowhere from a terminal or a prompt. One to an article becomes a `[[link]]`,
/// and one to a file gives its path from the root.
fn with_plain_links(line: &str) -> String {
    if !line.contains("](") {
        return line.to_owned();
    }
    let (indentation, line) = line.split_at(line.len() - line.trim_start().len());
    let (mut plain, mut copied) = (indentation.to_owned(), 0);
    for (event, range) in Parser::new(line).into_offset_iter() {
        let Event::Start(Tag::Link { dest_url, .. }) = event else { continue };
        let written = &line[range.clone()];
        let label = written.strip_prefix('[').and_then(|it| Some(it.rsplit_once("](")?.0));
        let file = dest_url.split('#').next().filter(|it| !it.is_empty() && !it.contains(':'));
        let path = file
            .and_then(|file| paths::join(ARTICLES, unescape(file).trim_start_matches("articles/")));
        let (Some(label), Some(path)) = (label, path.filter(|_| range.start >= copied)) else {
            continue;
        };
        let name = label.trim_matches('`').trim_end_matches('/');
        plain.push_str(&line[copied..range.start]);
        plain.push_str(&match links_in(written, 0).first() {
            Some(link) if link.target.eq_ignore_ascii_case(name) => format!("[[{name}]]"),
            Some(link) => format!("[[{}|{label}]]", link.target),
            None if name == path || path.is_empty() || line[range.end..].starts_with(" in [") => {
                label.to_owned()
            }
            None if path.ends_with(&format!("/{name}")) => format!("`{path}`"),
            None => format!("{label} in `{path}`"),
        });
        copied = range.end;
    }
    plain + &line[copied..]
}
