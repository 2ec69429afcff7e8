//! Copies of the wiki for other readers and tools.

mod file;
mod folder;
mod text;

use std::path::Path;

use serde::Serialize;

use crate::{Codelore, Error, ErrorKind};

/// An export that is one text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExportFormat {
    /// The wiki and the specs as one document.
    Markdown,
    /// The files and the pages, with dependencies, links and citations.
    Graphml,
    /// An index of the pages, as llms.txt has it.
    LlmsTxt,
}

/// What was exported.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Export {
    /// The file or the folder that was written, as it was named.
    pub path: Option<String>,
    /// How many files were written.
    pub files: usize,
    /// The export itself, if nothing was written.
    pub text: Option<String>,
}

impl Codelore {
    /// Gives the text or, with `out`, writes it to that file. Links in it start at the root. A file
    /// that is there is replaced only if it is empty, or an export that nobody has edited.
    pub fn export(&self, format: ExportFormat, out: Option<&Path>) -> Result<Export, Error> {
        self.export_text(format, out, false)
    }

    /// The same, but replaces any file other than source code or a page.
    pub fn force_export(&self, format: ExportFormat, out: &Path) -> Result<Export, Error> {
        self.export_text(format, Some(out), true)
    }

    fn export_text(
        &self,
        format: ExportFormat,
        out: Option<&Path>,
        force: bool,
    ) -> Result<Export, Error> {
        let text = self.with_snapshot(|snapshot| {
            let catalog = snapshot.catalog()?;
            if format != ExportFormat::Graphml && catalog.pages().pages.is_empty() {
                return Err(self.no_wiki());
            }
            Ok(match format {
                ExportFormat::Markdown => text::markdown(catalog),
                ExportFormat::LlmsTxt => text::llms_txt(catalog),
                ExportFormat::Graphml => match snapshot.graph() {
                    Err(error) if error.kind() == ErrorKind::NoSource => {
                        text::graphml(catalog, None)
                    }
                    files => text::graphml(catalog, Some(files?)),
                },
            })
        })?;
        let Some(out) = out else {
            return Ok(Export { path: None, files: 0, text: Some(file::sealed(&text)) });
        };
        file::save(self.root(), out, &text, force)?;
        Ok(Export { path: Some(out.display().to_string()), files: 1, text: None })
    }
}

fn unwritable(path: &Path) -> impl FnOnce(std::io::Error) -> Error {
    move |cause| {
        let hint = "check the path after --out, its permissions, and that the disk has room";
        Error::new(ErrorKind::Io, format!("cannot write {}: {cause}", path.display()), hint)
    }
}
