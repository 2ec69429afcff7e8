//! `init`, `ingest`, `status`, `index` and `lint`.

mod show;

use std::path::{Path, PathBuf};

use clap::Subcommand;
use codelore_api::{Codelore, Error, IngestQuery, Severity};

use crate::console::Console;
use crate::layout::Text;
use crate::render;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Make an empty wiki in .lore/ (`build` and `ingest` also make one)
    Init,
    /// Convert documents to Markdown, and store them for the next compile
    Ingest {
        /// Files (Markdown, text, code, HTML, PDF, DOCX, JSON, notebooks), folders of documents, or URLs
        #[arg(value_name = "PATH|URL", required = true)]
        inputs: Vec<String>,
        /// Take these sources out instead; each is a path, a folder, a URL, a title or an id
        #[arg(long)]
        remove: bool,
        #[arg(from_global)]
        root: Option<PathBuf>,
    },
    /// Show what the wiki holds, and what the next compile has to do
    Status {
        /// List every source, also those that are compiled
        #[arg(long)]
        all: bool,
    },
    /// Bring wiki/index.md and wiki/concepts.json up to date with the articles
    Index {
        /// Also mend the manifest and the sources, and settle merge conflicts
        #[arg(long)]
        repair: bool,
    },
    /// Check the wiki's links, citations and sources; exit with 1 if there are errors
    Lint,
}

impl Command {
    pub(crate) fn run(&self, codelore: Codelore, json: bool, _: &Console) -> Result<Text, Error> {
        Ok(match self {
            Command::Init => render(json, &codelore.init()?, |it| show::init(it, codelore.root())),
            Command::Ingest { inputs, remove, root } => {
                let is_elsewhere = root.is_some();
                let inputs =
                    inputs.iter().map(|typed| locate(typed, codelore.root(), is_elsewhere));
                let query = IngestQuery::new(inputs);
                let done =
                    if *remove { codelore.remove_sources(&query) } else { codelore.ingest(&query) };
                render(json, &done?, show::ingest)
            }
            &Command::Status { all } => {
                render(json, &codelore.status()?, |it| show::status(it, all))
            }
            &Command::Index { repair } => render(json, &codelore.reindex(repair)?, show::reindex),
            Command::Lint => {
                let lint = codelore.lint()?;
                let has_findings = lint.diagnostics.iter().any(|it| it.severity == Severity::Error);
                Text { has_findings, ..render(json, &lint, show::lint) }
            }
        })
    }
}

/// A path starts at the current folder or, with `-C`, at the root. If only the other has such a
/// file, that is the one.
fn locate(typed: &str, root: &Path, prefers_root: bool) -> String {
    let is_here = Path::new(typed).exists() && !(prefers_root && root.join(typed).exists());
    let absolute = std::path::absolute(typed).ok().filter(|it| is_here && *it != root.join(typed));
    absolute.and_then(|path| path.to_str().map(str::to_owned)).unwrap_or_else(|| typed.to_owned())
}
