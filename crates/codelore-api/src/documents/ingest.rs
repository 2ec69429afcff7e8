//! Taking documents into the wiki.

use codelore_wiki::sources::reading::{self, Item};
use codelore_wiki::sources::{Admission, Intake, Outcome};
use serde::Serialize;

use super::inputs::Inputs;
use crate::error::from_wiki;
use crate::{Codelore, Error, ErrorKind, Event};

/// So many bytes are converted side by side and then stored together.
const BATCH_BYTES: u64 = 128 << 20;

/// The arguments of [`Codelore::ingest`] and [`Codelore::remove_sources`].
#[derive(Clone)]
pub struct IngestQuery {
    pub(super) inputs: Vec<String>,
}

impl IngestQuery {
    /// Files, folders and URLs. A relative path starts at the root.
    pub fn new(inputs: impl IntoIterator<Item = impl Into<String>>) -> IngestQuery {
        IngestQuery { inputs: inputs.into_iter().map(Into::into).collect() }
    }
}

/// A URL may hold a password.
impl std::fmt::Debug for IngestQuery {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("IngestQuery").finish_non_exhaustive()
    }
}

/// What was ingested or removed.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Ingest {
    /// In the order that they were named, and those of a folder by path.
    pub sources: Vec<IngestedSource>,
    /// What could not be ingested.
    pub skipped: Vec<SkippedInput>,
    /// How many files in the folders were passed over as no documents, such as code and images.
    pub other_files: usize,
}

/// One document in the wiki.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct IngestedSource {
    /// Names its folder in `.lore/raw/`. Lines cite it by its first 12 characters.
    pub id: String,
    /// What it calls itself, or else its file's name.
    pub title: String,
    /// A path from the root, a URL without credentials, or the name of a file outside the root.
    pub origin: Option<String>,
    /// What happened to it.
    pub outcome: IngestOutcome,
    /// The ids of the earlier versions that it took the place of.
    pub replaces: Vec<String>,
}

/// What happened to a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum IngestOutcome {
    /// It is new.
    Added,
    /// It took the place of an earlier version.
    Replaced,
    /// The wiki had it already.
    Unchanged,
    /// It was taken out.
    Removed,
}

/// A file, folder or URL that gave no document.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SkippedInput {
    /// Its path or URL.
    pub source: String,
    /// The cause, and what would help.
    pub reason: String,
}

impl Codelore {
    /// Converts documents to Markdown and stores that in `.lore/raw/` for the next compile, with
    /// its secrets masked. A changed file or page replaces its earlier version. One that cannot be read is skipped, and
    /// that is an error only if all are.
    ///
    /// ```
    /// # use codelore_api::{Codelore, IngestOutcome, IngestQuery};
    /// # let folder = tempfile::tempdir()?;
    /// # let write = |name, text| std::fs::write(folder.path().join(name), text);
    /// write("limits.html", "<h1>Limits</h1><p>Parcels above 30 kg are refused.")?;
    /// # let codelore = Codelore::open(folder.path())?;
    /// let ingest = codelore.ingest(&IngestQuery::new(["limits.html"]))?;
    /// assert_eq!(ingest.sources[0].title, "Limits");
    /// assert_eq!(ingest.sources[0].outcome, IngestOutcome::Added);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn ingest(&self, query: &IngestQuery) -> Result<Ingest, Error> {
        self.begin("listing files");
        let Inputs { items, skipped, other_files } = self.gather(&query.inputs)?;
        let mut report = Ingest { sources: Vec::new(), skipped, other_files };
        let mut done = 0;
        while done < items.len() {
            let mut bytes = 0;
            let has_room = |(_, item): &&(String, Item)| {
                bytes += item.weight();
                bytes <= BATCH_BYTES
            };
            let count = items[done..].iter().take_while(has_room).count().max(1);
            (self.observer)(Event::Progress { stage: "converting", done, total: items.len() });
            self.ingest_batch(&items[done..done + count], &mut report)?;
            done += count;
        }
        let name = |it: &SkippedInput| format!("{}: {}", it.source, it.reason);
        if let ([], [only]) = (&report.sources[..], &report.skipped[..]) {
            let (cause, remedy) =
                only.reason.rsplit_once("; ").unwrap_or((&only.reason, GENERAL_HINT));
            return Err(Error::new(
                ErrorKind::Argument,
                format!("cannot ingest {}: {cause}", only.source),
                remedy,
            ));
        }
        report.skipped.iter().for_each(|it| self.warn(&format!("skipped {}", name(it))));
        match report.sources.is_empty() {
            true => Err(Error::new(ErrorKind::Argument, "nothing could be ingested", GENERAL_HINT)),
            false => Ok(report),
        }
    }

    fn ingest_batch(&self, items: &[(String, Item)], report: &mut Ingest) -> Result<(), Error> {
        let converted = reading::convert_all(self.root(), items.iter().map(|it| &it.1).collect());
        let mut arrivals = Vec::new();
        for ((name, _), converted) in items.iter().zip(converted) {
            match converted {
                Ok(converted) => arrivals.push((name, converted)),
                Err(reason) => report.skipped.push(SkippedInput { source: name.clone(), reason }),
            }
        }
        if arrivals.is_empty() {
            return Ok(());
        }
        let wiki = self.wiki();
        let (mut intake, mut admitted) = (Intake::begin(&wiki).map_err(from_wiki)?, Vec::new());
        for (name, (arrival, warnings)) in arrivals {
            admitted.push((name, warnings, intake.admit(arrival).map_err(from_wiki)?));
        }
        intake.commit().map_err(from_wiki)?.iter().for_each(|mended| self.warn(mended));
        for (name, warnings, admission) in admitted {
            warnings.iter().for_each(|warning| self.warn(&format!("{name}: {warning}")));
            report.sources.push(self.describe_admission(admission));
        }
        Ok(())
    }

    pub(super) fn describe_admission(&self, admission: Admission) -> IngestedSource {
        let Admission { id, title, origin, outcome, replaces, kept_edits } = admission;
        for path in kept_edits {
            self.warn(&format!(
                "the text that \"{title}\" had was edited by hand, and is kept as {path}"
            ));
        }
        let outcome = match outcome {
            Outcome::Added => IngestOutcome::Added,
            Outcome::Replaced => IngestOutcome::Replaced,
            Outcome::Unchanged => IngestOutcome::Unchanged,
            Outcome::Removed => IngestOutcome::Removed,
        };
        IngestedSource { id, title, origin, outcome, replaces }
    }
}

const GENERAL_HINT: &str = "give a document, a folder of documents or a URL; a path starts at the current folder, or at that of -C";
