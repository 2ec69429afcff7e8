//! Jupyter notebooks.

use codelore_text::notebook::Notebook;

use crate::{Document, Error, markup};

pub(crate) fn convert(json: &str) -> Result<Document, Error> {
    let notebook = Notebook::parse(json)
        .map_err(|error| Error::Damaged { kind: "notebook", cause: error.to_string() })?;
    let markdown = notebook.to_markdown();
    Ok(Document { title: markup::title(&markdown, true), markdown, ..Document::default() })
}
