//! Every converter, through `convert`, on documents that the tests make.

mod direction;
mod docx;
mod generators;
mod html;
mod json;
mod meaning;
mod mhtml;
mod pdf;
mod text;
mod web;

use expect_test::Expect;

use crate::{Document, Error, Input, convert};

fn converted(name: &str, bytes: impl AsRef<[u8]>) -> Result<Document, Error> {
    convert(Input { name, bytes: bytes.as_ref(), media_type: None })
}

/// Shows the title and the warnings above the Markdown, or else the error.
fn check(name: &str, bytes: impl AsRef<[u8]>, expected: Expect) {
    expected.assert_eq(&match converted(name, bytes) {
        Err(error) => error.to_string(),
        Ok(Document { title, markdown, warnings, .. }) => {
            let title = title.iter().map(|title| format!("title: {title}\n"));
            let warnings = warnings.iter().map(|warning| format!("warning: {warning}\n"));
            title.chain(warnings).chain([markdown]).collect()
        }
    });
}
