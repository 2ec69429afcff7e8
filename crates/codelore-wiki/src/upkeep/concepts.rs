//! `wiki/concepts.json`: each article with the other names that it may go by, as Lore lists them.

use codelore_pages::page::{Articles, Page, Slug};
use codelore_pages::store::Change;
use codelore_pages::{Error, Wiki};
use serde_json::{Value, json};

use crate::sources::{now, pretty};

const CONCEPTS: &str = ".lore/wiki/concepts.json";

/// The file is all derived, so one that cannot be understood is simply written again.
pub(super) fn change(wiki: &Wiki, articles: &Articles) -> Result<Option<Change>, Error> {
    let stored = wiki.read(CONCEPTS)?.and_then(codelore_text::decode);
    let stored = stored.and_then(|text| serde_json::from_str::<Value>(&text).ok());
    let mut file = stored.filter(Value::is_object).unwrap_or_else(|| json!({}));
    let concepts: Value = articles.iter().map(concept).collect();
    if file["concepts"] == concepts {
        return Ok(None);
    }
    file["updatedAt"] = now().into();
    file["concepts"] = concepts;
    Ok(Some(Change::write(CONCEPTS, pretty(&file))))
}

fn concept(article: &Page) -> Value {
    json!({
        "slug": article.slug.as_str(),
        "canonical": article.title(),
        "title": article.title(),
        "aliases": aliases(article.title()),
        "tags": article.front_matter.tags,
        "confidence": article.front_matter.confidence.map_or("unknown", |it| it.as_str()),
    })
}

/// The title as a slug, "B and A" for "A and B", and the initials of three words or more.
fn aliases(title: &str) -> Vec<String> {
    let slug = Some(Slug::new(title)).filter(Slug::has_words).map(|slug| slug.to_string());
    let swapped = [" and ", " or "].into_iter().find_map(|word| {
        title.split_once(word).map(|(first, second)| format!("{second}{word}{first}"))
    });
    let initials =
        title.split_whitespace().filter_map(|word| word.chars().find(|it| it.is_alphanumeric()));
    let initials = Some(initials.collect::<String>()).filter(|it| it.chars().count() >= 3);
    [slug, swapped, initials.map(|it| it.to_uppercase())].into_iter().flatten().collect()
}
