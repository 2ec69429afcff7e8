//! The keys that we know in front matter.
//!
//! Models and people write it, so it is often not valid YAML. Each key is read on its own, and
//! the text is never written back from what was read.

use super::{Confidence, Kind, Passage};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FrontMatter {
    pub title: Option<String>,
    pub tags: Vec<String>,
    pub confidence: Option<Confidence>,
    /// From `summary`, or else `description`.
    pub summary: Option<String>,
    /// The sources of the whole article, as early versions of Lore listed them.
    pub sources: Vec<String>,
}

impl FrontMatter {
    pub(super) fn of(passages: &[Passage]) -> FrontMatter {
        let first = passages.first().filter(|first| first.kind == Kind::FrontMatter);
        let text = first.map_or("", |first| &first.text);
        let scalar = |key| scalar(&value_lines(text, key));
        FrontMatter {
            title: scalar("title"),
            tags: list(&value_lines(text, "tags")),
            confidence: scalar("confidence").and_then(|word| Confidence::parse(&word)),
            summary: scalar("summary").or_else(|| scalar("description")),
            sources: list(&value_lines(text, "sources")),
        }
    }
}

/// What follows the key on its line, and the lines that continue it.
fn value_lines<'a>(text: &'a str, key: &str) -> Vec<&'a str> {
    let mut lines = text.lines();
    let first = lines.find_map(|line| line.strip_prefix(key)?.trim_start().strip_prefix(':'));
    let rest = lines.take_while(|line| line.starts_with([' ', '\t']) || line.starts_with("- "));
    first.into_iter().chain(rest).map(str::trim).filter(|line| !line.is_empty()).collect()
}

fn scalar(lines: &[&str]) -> Option<String> {
    match lines {
        [">" | ">-" | ">+" | "|" | "|-" | "|+", rest @ ..] => Some(rest.join(" ")),
        _ => Some(unquote(&lines.join(" "))),
    }
    .filter(|value| !value.is_empty())
}

fn list(lines: &[&str]) -> Vec<String> {
    let joined = lines.join(" ");
    let items: Vec<String> = if joined.starts_with("- ") {
        lines.iter().filter_map(|line| line.strip_prefix("- ")).map(unquote).collect()
    } else {
        let inside = joined
            .strip_prefix('[')
            .map(|rest| rest.rsplit_once(']').map_or(rest, |(list, _)| list));
        inside.unwrap_or(&joined).split(',').map(unquote).collect()
    };
    items.into_iter().filter(|item| !item.is_empty()).collect()
}

fn unquote(value: &str) -> String {
    let value = value.trim();
    let inside = |quote| Some(value.strip_prefix(quote)?.rsplit_once(quote)?.0);
    if let Some(inside) = inside('"') {
        serde_json::from_str(&format!("\"{inside}\"")).unwrap_or_else(|_| inside.to_owned())
    } else if let Some(inside) = inside('\'') {
        inside.replace("''", "'")
    } else {
        value.split(" #").next().unwrap_or(value).trim().to_owned()
    }
}
