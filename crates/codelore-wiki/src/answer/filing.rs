//! Keeps an answer in the wiki, in Lore's form.

use codelore_lang::paths;
use codelore_pages::markdown::single_spaced;
use codelore_pages::page::Slug;
use codelore_pages::store::{ARTICLES, Change};
use codelore_pages::{Error, Wiki, markdown};
use codelore_text::secrets;
use pulldown_cmark::{Event, Parser, Tag};
use serde_json::json;

use super::Written;

const FOLDER: &str = ".lore/wiki/derived/qa";
const LONGEST_NAME: usize = 60;

/// Gives the answer's path. No file is ever replaced, and an answer that is there already is
/// not filed again.
pub fn file_answer(wiki: &Wiki, question: &str, answer: &Written) -> Result<String, Error> {
    let question = single_spaced(&secrets::mask(question));
    let text = inert(&secrets::mask(&answer.filed_text));
    let body = format!("# {}\n\n{text}\n", markdown::text(&question));
    let name: String = Slug::new(&question).as_str().chars().take(LONGEST_NAME).collect();
    let path_of = |slug: &Slug| format!("{FOLDER}/{slug}.md");
    let lock = wiki.lock()?;
    let holds_it =
        |path: &str| wiki.read_text(path).is_ok_and(|it| it.is_some_and(|it| it.ends_with(&body)));
    let is_another = |slug: &Slug| wiki.is_taken(&path_of(slug)) && !holds_it(&path_of(slug));
    let path = path_of(&Slug::new(&name).first_free(is_another));
    if !wiki.is_taken(&path) {
        let mut changes = wiki.scaffold()?;
        changes.push(Change::write(&path, front_matter(&question, answer) + &body));
        lock.apply(&changes)?;
    }
    Ok(path)
}

/// JSON's strings and lists are YAML too.
fn front_matter(question: &str, answer: &Written) -> String {
    let (articles, files): (Vec<&str>, Vec<&str>) =
        answer.shown.iter().map(String::as_str).partition(|path| paths::parent(path) == ARTICLES);
    let slugs: Vec<&str> = articles.into_iter().map(paths::stem).collect();
    let files = if files.is_empty() { String::new() } else { format!("files: {}\n", json!(files)) };
    let (title, date) = (json!(question), jiff::Timestamp::now());
    format!("---\ntitle: {title}\ndate: {date:.3}\nsources: {}\n{files}---\n\n", json!(slugs))
}

/// A source can talk a model into writing HTML or an image, which a viewer would load unasked.
fn inert(markdown: &str) -> String {
    let mut text = markdown.to_owned();
    // What was inside a block of HTML is read as Markdown once the block is text.
    loop {
        let marks =
            Parser::new(&text).into_offset_iter().filter_map(|(event, range)| match event {
                Event::Start(Tag::Image { .. }) => Some(range.start),
                Event::InlineHtml(_) | Event::Start(Tag::HtmlBlock) => {
                    Some(range.start + text[range].find('<')?)
                }
                _ => None,
            });
        let marks: Vec<usize> = marks.collect();
        if marks.is_empty() {
            return text;
        }
        for mark in marks.into_iter().rev() {
            text.replace_range(
                mark..=mark,
                if text[mark..].starts_with('<') { "&lt;" } else { "&#33;" },
            );
        }
    }
}
