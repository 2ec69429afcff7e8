//! What can be quoted from a document or a doc comment. An anchor on a document holds for as long
//! as one of these quotations has its hash.

mod markup;
mod sections;

use codelore_index::Repo;
use codelore_lang::{FileId, opening, paths};
use codelore_text::secrets;
use pulldown_cmark::{Event, Parser, Tag, TagEnd};

pub use self::markup::{Origin, quotation};
pub use self::sections::{Block, Section, sections};

/// Room for a short paragraph, in bytes.
pub const PARAGRAPH: usize = 420;
const LONGEST_SENTENCE: usize = 260;

/// The opening of a text as safe Markdown that ends like a sentence: see [`opening`].
pub fn quoted_opening(text: &str, room: usize, origin: Origin) -> Option<String> {
    let masked = secrets::mask(text);
    let mut quoted = quotation(&opening(&masked, room)?, origin);
    let limit = room.max(LONGEST_SENTENCE);
    if quoted.len() > limit {
        let end = quoted.floor_char_boundary(limit);
        let spaces = quoted[..end].rmatch_indices(' ').map(|(at, _)| at);
        let mut outside_code =
            spaces.filter(|&at| quoted[..at].matches('`').count().is_multiple_of(2));
        quoted.truncate(outside_code.next().unwrap_or(end));
        quoted.push('…');
    }
    let quoted = quoted.trim_end_matches([':', ',', ';']);
    let stop = if quoted.ends_with(['.', '!', '?', '…', '。']) { "" } else { "." };
    let says_something = quoted.contains(char::is_alphabetic) && !is_boilerplate(quoted);
    says_something.then(|| format!("{quoted}{stop}"))
}

fn is_boilerplate(sentence: &str) -> bool {
    let sentence = sentence.to_lowercase();
    let openings =
        ["copyright", "licensed ", "spdx", "mit license", "todo", "eslint", "author", "init file"];
    openings.iter().any(|opening| sentence.starts_with(opening))
}

/// The opening of each passage that could be quoted from a document or a manifest, the likeliest
/// first.
pub(crate) fn quotable_passages(repo: &Repo, file: FileId, text: &str) -> Vec<String> {
    let packages = repo.packages().iter().filter(|package| package.manifest == file);
    let is_markdown = is_markdown(repo.path(file));
    let passages = packages.filter_map(|package| package.description.as_deref());
    let passages =
        passages.chain(lead_paragraph(text, is_markdown)).chain(paragraphs(text, is_markdown));
    let openings =
        passages.flat_map(|text| [PARAGRAPH, 0].map(|room| opening(text, room))).flatten();
    openings.collect()
}

pub fn is_markdown(path: &str) -> bool {
    matches!(paths::extension(path), Some("md" | "markdown"))
}

fn paragraphs(text: &str, is_markdown: bool) -> Vec<&str> {
    match is_markdown {
        true => markdown_paragraphs(text),
        false => text.split("\n\n").map(|block| block.trim_matches('\n')).collect(),
    }
}

/// The first paragraph that describes something. Badges, lists of links, notices and instructions do not.
pub fn lead_paragraph(text: &str, is_markdown: bool) -> Option<&str> {
    const MOST_PARAGRAPHS: usize = 24;
    let is_prose = |paragraph: &&str| {
        let is_markup = paragraph.starts_with(['.', ':', '|', ' ', '=', '-', '*', '/'])
            && !paragraph.starts_with("**");
        let is_enough = |words: String| {
            words.split(' ').count() >= 5
                || words.chars().filter(|letter| !letter.is_ascii()).count() >= 10
        };
        !is_markup
            && !is_mostly_links(paragraph)
            && quoted_opening(paragraph, PARAGRAPH, Origin::Document).is_some_and(is_enough)
    };
    let is_appeal = |paragraph: &&str| {
        let lower = paragraph.to_lowercase();
        ["sponsor", "donat", "funding", "subscription"].iter().any(|word| lower.contains(word))
    };
    let prose = paragraphs(text, is_markdown).into_iter().take(MOST_PARAGRAPHS).filter(is_prose);
    let mut prose = prose.peekable();
    let first = *prose.peek()?;
    // After an appeal or an instruction, only a paragraph that defines something is surely not more of it.
    let defines = |text: &&str| {
        !is_appeal(text)
            && !is_instruction(text)
            && [" is a ", " is an "]
                .iter()
                .any(|verb| text[..text.floor_char_boundary(60)].contains(verb))
    };
    if is_appeal(&first) || is_instruction(first) { prose.find(defines) } else { Some(first) }
}

/// Whether a paragraph tells the reader what to do.
fn is_instruction(paragraph: &str) -> bool {
    const OPENINGS: &str = "click run install see follow clone download please check make open copy \
        fork visit read join first then if you for to note from once before after";
    let words = quotation(paragraph, Origin::Document).to_lowercase();
    let first = words.split(|letter: char| !letter.is_alphabetic()).find(|word| !word.is_empty());
    let is_defined = words.split(' ').nth(1) == Some("is");
    let is_lead_in = words.ends_with(':') && !words.contains(". ") && !words.contains(" is ");
    is_lead_in
        || !is_defined
            && first.is_some_and(|first| OPENINGS.split(' ').any(|opening| opening == first))
}

/// The paragraphs that stand by themselves, also those that are written in HTML.
fn markdown_paragraphs(text: &str) -> Vec<&str> {
    let (mut paragraphs, mut depth) = (Vec::new(), 0_usize);
    let options = pulldown_cmark::Options::ENABLE_TABLES
        | pulldown_cmark::Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    for (event, range) in Parser::new_ext(text, options).into_offset_iter() {
        match event {
            Event::Start(Tag::Paragraph) if depth == 0 => paragraphs.push(&text[range]),
            Event::Start(Tag::HtmlBlock) => {
                let elements =
                    text[range].split("<p").skip(1).filter(|rest| rest.starts_with(['>', ' ']));
                let contents =
                    elements.filter_map(|rest| rest.split_once('>')?.1.split("</p>").next());
                paragraphs.extend(contents.map(str::trim));
            }
            Event::Start(Tag::List(_) | Tag::BlockQuote(_)) => depth += 1,
            Event::End(TagEnd::List(_) | TagEnd::BlockQuote(_)) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    paragraphs
}

fn is_mostly_links(paragraph: &str) -> bool {
    let (mut linked, mut plain, mut depth) = (0, 0, 0);
    let mut any_reference = |_| Some(("".into(), "".into()));
    let options = pulldown_cmark::Options::empty();
    for event in Parser::new_with_broken_link_callback(paragraph, options, Some(&mut any_reference))
    {
        match event {
            Event::Start(Tag::Link { .. } | Tag::Image { .. }) => depth += 1,
            Event::End(TagEnd::Link | TagEnd::Image) => depth -= 1,
            Event::InlineHtml(tag) => {
                depth += i32::from(tag.starts_with("<a ")) - i32::from(&*tag == "</a>")
            }
            Event::Text(words) if depth > 0 => linked += words.len(),
            Event::Text(words) => plain += words.trim_matches([' ', '|']).len(),
            _ => {}
        }
    }
    plain <= linked
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lead_follows_badges_and_links() {
        let lead = "Shop is a small store for [large](l.md) parcels.";
        let badges = "# Shop\n\n[![Build status of it all](a.svg)](b)\n\n[Home page](a) | [All of the docs](b)";
        assert_eq!(
            lead_paragraph(&format!("{badges}\n\n> A notice of no interest here.\n\n{lead}"), true),
            Some(lead)
        );
        assert_eq!(
            lead_paragraph(&format!("<p align=\"center\">\n  {lead}\n</p>\n"), true),
            Some(lead)
        );
        let appeal = format!(
            "Please become a sponsor of our work.\n\nWe thank all of you for it.\n\n{lead}"
        );
        assert_eq!(lead_paragraph(&appeal, true), Some(lead));
        let instruction = "Click the **Use this template** button at the top.";
        assert_eq!(
            lead_paragraph(&format!("{instruction}\n\nThat gives you a copy of it all."), true),
            None
        );
        assert_eq!(lead_paragraph(&format!("{instruction}\n\n{lead}"), true), Some(lead));
        let rst = format!("====\nShop\n====\n\n.. image:: a b c d e.svg\n\n{lead}");
        assert_eq!(lead_paragraph(&rst, false), Some(lead));
    }
}
