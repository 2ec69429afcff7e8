//! Turns the text that a model wrote into passages that are safe to store.

use codelore_pages::markdown::single_spaced;
use codelore_pages::page::{Kind, Owner, Page, Passage, Slug, fence};
use codelore_text::secrets;
use pulldown_cmark::{Event, Parser};

/// The passages of `content`, with nothing that only we may write: no comment, front matter,
/// title, Related or References. HTML becomes text, and an open code block is closed.
pub(super) fn passages(content: &str, title: &str) -> Vec<Passage> {
    let content = secrets::mask(content).replace("\r\n", "\n");
    let content = content.replace(|it: char| it.is_control() && !matches!(it, '\n' | '\t'), " ");
    let lines: Vec<&str> = content.split('\n').map(without_number).collect();
    let mut passages = Vec::new();
    for found in Page::parse(Slug::new(title), &lines.join("\n")).passages {
        let text = match found.kind {
            Kind::Heading if found.heading_text().eq_ignore_ascii_case(title) => continue,
            Kind::Heading => heading(&found),
            Kind::Prose | Kind::Table => without_html(&found.text),
            Kind::Code => closed(&found.text),
            _ => continue,
        };
        let text = text.trim_end();
        if text.contains(char::is_alphanumeric) {
            let Passage { line, gap, kind, .. } = found;
            passages.push(Passage { line, gap, ..Passage::plain(text, kind, Owner::Model) });
        }
    }
    passages
}

/// Text for a title, a tag or a summary: one line, with no markup that could lead elsewhere.
pub(crate) fn plain_words(text: &str) -> String {
    let is_markup = |it: char| it.is_control() || "[]<>|\\\"".contains(it);
    let text = secrets::mask(text).replace(is_markup, " ");
    single_spaced(text.trim_start_matches(['#', ' ']))
}

/// A model may copy a line together with its number and its mark.
fn without_number(line: &str) -> &str {
    let Some(rest) = line.strip_prefix('¶') else { return line };
    let text = rest.trim_start_matches(|it: char| it.is_ascii_digit());
    let Some(text) = text.strip_prefix(' ').filter(|_| text.len() < rest.len()) else {
        return line;
    };
    ["[locked] ", "[recheck] "].iter().find_map(|mark| text.strip_prefix(mark)).unwrap_or(text)
}

fn heading(found: &Passage) -> String {
    let level = found.heading_level().unwrap_or(2).max(2);
    match without_html(found.heading_text()).trim() {
        "Related" | "References" => String::new(),
        words => format!("{} {words}", "#".repeat(level)),
    }
}

fn closed(code: &str) -> String {
    let code = code.trim_end();
    match (fence(code.lines().next().unwrap_or_default()), code.rsplit_once('\n')) {
        (Some(opening), Some((_, last)))
            if fence(last).is_some_and(|it| it.starts_with(opening) && it == last.trim()) =>
        {
            code.to_owned()
        }
        (Some(opening), _) => format!("{code}\n{opening}"),
        // The fence opens an item of a list, or stands in a quotation.
        (None, _) if !code.starts_with([' ', '\t']) => code.to_owned(),
        (None, _) => format!("```\n{code}\n```"),
    }
}

/// Drops comments and escapes tags, except in code spans.
fn without_html(text: &str) -> String {
    let clean = |line: &str| {
        // The leading word keeps the line from being read as a block of code or HTML.
        let mut line = format!("a {line}");
        let events = Parser::new(&line).into_offset_iter();
        let tags: Vec<_> =
            events.filter(|it| matches!(it.0, Event::InlineHtml(_))).map(|it| it.1).collect();
        for tag in tags.into_iter().rev() {
            match line[tag.clone()].starts_with("<!--") {
                true => line.replace_range(tag, ""),
                false => line.replace_range(tag.clone(), &line[tag].replace('<', "&lt;")),
            }
        }
        let parts = line[2..].split('`').enumerate();
        let parts = parts.map(|(index, part)| {
            if index % 2 == 0 { part.replace("<!--", "&lt;!--") } else { part.to_owned() }
        });
        parts.collect::<Vec<_>>().join("`")
    };
    text.lines().map(clean).collect::<Vec<_>>().join("\n")
}
