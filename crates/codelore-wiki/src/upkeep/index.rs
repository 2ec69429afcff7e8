//! The list of articles in `wiki/index.md`. The list of domains there is `build`'s alone.

use codelore_lang::paths;
use codelore_pages::merge::{DraftLine, MergeLimits, merge};
use codelore_pages::page::{Articles, Owner, Page, Passage};
use codelore_pages::store::{self, Change, INDEX};
use codelore_pages::{Error, Wiki, lore, markdown, sum};

/// What `build` and this module must agree on. An article's line has its path as its key.
pub(crate) mod keys {
    pub(crate) const TITLE: &str = "title";
    pub(crate) const HEADING: &str = "# Index";
    pub(crate) const OVERVIEW: &str = "overview";
    pub(crate) const ARTICLES: &str = "Articles";
}

/// A merge conflict is an error unless `joins_conflicts` is set.
pub(super) fn change(
    wiki: &Wiki,
    articles: &Articles,
    joins_conflicts: bool,
) -> Result<Option<Change>, Error> {
    let bytes = wiki.read(INDEX)?.unwrap_or_default();
    let (has_crlf, is_unicode) = (store::has_crlf(&bytes), store::is_unicode(&bytes));
    let stored = codelore_text::decode(bytes).filter(|_| is_unicode);
    let stored = stored.ok_or(Error::Encoding { path: INDEX.to_owned() })?;
    let mut page = match store::check_for_conflict(INDEX, &stored) {
        Err(_) if joins_conflicts => Page::unnamed(&both_sides(&stored)),
        other => other.map(|()| Page::unnamed(&stored))?,
    };
    lore::take_over_index(&mut page, articles);
    let kept =
        page.passages.iter().filter(|it| is_about_domains(it)).filter_map(|it| it.id.clone());
    let limits = MergeLimits { kept: kept.collect(), adds_nothing: false };
    let merged = merge(&page, &draft(&page, articles), &limits, None);
    let text = merged.stored_text();
    let saved = || if has_crlf { text.replace('\n', "\r\n") } else { text.to_owned() };
    Ok((text != stored).then(|| Change::write(INDEX, saved())))
}

fn draft(old: &Page, articles: &Articles) -> Vec<DraftLine> {
    let line = |key: &str, text: String| DraftLine::new(id(key), text);
    let was_written = |key: &str| old.record().is_some_and(|it| it.lines.contains(&id(key)));
    let mut items = Vec::new();
    for article in articles.iter() {
        let path = article.path();
        // The pages that `build` keeps are listed as domains, unless it took one for a copy.
        if article.record().is_none() || !was_written(keys::OVERVIEW) || was_written(&path) {
            items.push((path, item(article)));
        }
    }
    items.sort();

    let mut lines = vec![line(keys::TITLE, keys::HEADING.to_owned())];
    // These only say where the articles go.
    let of_build = old.passages.iter().filter(|passage| is_about_domains(passage));
    lines.extend(of_build.filter_map(|it| Some(DraftLine::new(it.id.clone()?, it.text.clone()))));
    if !items.is_empty() {
        lines.push(line(keys::ARTICLES, format!("## {}", keys::ARTICLES)));
    }
    lines.extend(items.into_iter().map(|(path, text)| line(&path, text)));
    lines
}

fn item(article: &Page) -> String {
    let title = markdown::text(article.title());
    let path = article.path();
    format!(
        "- {}",
        markdown::link(&title, paths::below(paths::parent(INDEX), &path).unwrap_or(&path))
    )
}

/// Whether it is a generated line that only `build` writes.
pub(crate) fn is_about_domains(passage: &Passage) -> bool {
    let is_article = passage.is_item() && passage.text[1..].trim_start().starts_with('[');
    let is_other = |own: &String| *own != id(keys::TITLE) && *own != id(keys::ARTICLES);
    !is_article && passage.id.as_ref().is_some_and(is_other)
}

/// As `build` makes it for this page.
fn id(key: &str) -> String {
    sum(&format!("/\t{key}"))
}

/// The text with the lines of both sides of each conflict, and a generated one only once.
fn both_sides(text: &str) -> String {
    let (mut lines, mut start, mut is_base) = (Vec::<&str>::new(), None, false);
    for line in text.lines() {
        match (line.get(..7), start) {
            (Some("<<<<<<<"), _) => start = Some(lines.len()),
            (Some("|||||||"), Some(_)) => is_base = true,
            (Some("======="), Some(_)) => is_base = false,
            (Some(">>>>>>>"), Some(_)) => start = None,
            (_, Some(_)) if is_base => {}
            (_, Some(start)) if !line.is_empty() => {
                let id = generated_id(line);
                let is_same = |it: &&str| *it == line || id.is_some() && generated_id(it) == id;
                if !lines[start..].iter().any(is_same) {
                    lines.push(line);
                }
            }
            _ => lines.push(line),
        }
    }
    lines.join("\n") + "\n"
}

fn generated_id(line: &str) -> Option<String> {
    Page::unnamed(line).passages.pop().filter(|passage| passage.owner == Owner::Build)?.id
}
