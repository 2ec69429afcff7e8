//! From a file's text, as it is stored, to its facts.

use codelore_facts::Facts;
use codelore_text::notebook::{self, Notebook};

use crate::Language;

pub struct Reading {
    pub language: Language,
    /// What the spans of the facts refer to. For a notebook it is the listing of its cells.
    pub text: String,
    pub facts: Facts,
}

/// Gives nothing for a file in a language that is not read.
pub fn read(path: &str, stored: String) -> Result<Option<Reading>, notebook::Error> {
    let Some(language) = Language::of_text(path, &stored) else { return Ok(None) };
    if !notebook::is_notebook(path) {
        return Ok(Some(Reading {
            language,
            facts: language.collect(path, &stored),
            text: stored,
        }));
    }
    let notebook = Notebook::parse(&stored)?;
    // One that names no language runs on Jupyter's usual kernel.
    if !notebook.language.is_empty() && !notebook.language.contains("python") {
        return Ok(None);
    }
    let listing = notebook.to_listing();
    let lines: Vec<u32> = listing.places.iter().map(|place| place.file_line).collect();
    let facts = language.frontend().facts_of_listing(path, &listing.text, &lines);
    Ok(Some(Reading { language, text: listing.text, facts }))
}
