//! Taking documents out of the wiki.

use std::path::PathBuf;

use codelore_wiki::sources::reading::Url;
use codelore_wiki::sources::{self, Admission, Intake, Origin, Outcome};

use super::{Ingest, IngestQuery};
use crate::error::from_wiki;
use crate::files::choices;
use crate::{Codelore, Error, ErrorKind};

impl Codelore {
    /// Deletes sources, and has the next compile withdraw the lines that rest on them. Each is named
    /// by its path (the file need not exist any more), a folder above it, its URL, its title, its
    /// file's name or the start of its id. If one names nothing, none is removed. A document that
    /// came from several places stays until each of them is named.
    pub fn remove_sources(&self, query: &IngestQuery) -> Result<Ingest, Error> {
        let wiki = self.existing_wiki()?;
        let mut intake = Intake::begin(&wiki).map_err(from_wiki)?;
        let named: Result<Vec<_>, _> =
            query.inputs.iter().map(|typed| self.sources_named(&intake, typed)).collect();
        let mut removed: Vec<Admission> = Vec::new();
        for (ids, origin) in named? {
            for id in ids {
                let admission = match origin.as_ref().and_then(|it| intake.detach(&id, it)) {
                    Some(copy) => Some(copy),
                    None => intake.remove(&id).map_err(from_wiki)?,
                };
                removed.retain(|earlier| earlier.id != id || admission.is_none());
                removed.extend(admission);
            }
        }
        intake.commit().map_err(from_wiki)?.iter().for_each(|mended| self.warn(mended));
        for copy in removed.iter().filter(|it| it.outcome == Outcome::Unchanged) {
            let (title, origin) = (&copy.title, copy.origin.as_deref().unwrap_or_default());
            self.warn(&format!("\"{title}\" stays, as the same document also came from {origin}"));
        }
        let sources = removed.into_iter().map(|it| self.describe_admission(it)).collect();
        Ok(Ingest { sources, ..Ingest::default() })
    }

    /// Their ids, and the place if that is what names them.
    fn sources_named(
        &self,
        intake: &Intake<'_>,
        typed: &str,
    ) -> Result<(Vec<String>, Option<Origin>), Error> {
        let url = Url::parse(typed);
        let shown = url.as_ref().map_or(typed, Url::public);
        let origin = match &url {
            Some(url) => Origin::Url(url.public().to_owned()),
            None => Origin::of_file(self.root(), &self.real_path(typed)),
        };
        let (by_origin, by_name) = (intake.ids_from(&origin), intake.ids_called(typed));
        // An empty argument would mean the root, and so every source.
        if !by_origin.is_empty() && !typed.is_empty() {
            return Ok((by_origin, Some(origin)));
        } else if by_name.len() == 1 {
            return Ok((by_name, None));
        }
        let namesakes = intake.sources().live.iter().filter(|source| by_name.contains(&source.id));
        let namesakes = namesakes
            .map(|it| format!("{}  {}", sources::short(&it.id), it.origin().unwrap_or_default()));
        let namesakes: Vec<String> = namesakes.collect();
        let (message, hint) = match namesakes.len() {
            0 => (
                format!("there is no source `{shown}`"),
                "`codelore status --all` lists the sources".to_owned(),
            ),
            count => (
                format!("{count} sources are called {shown}"),
                choices("name one by its id", namesakes.iter().map(String::as_str)),
            ),
        };
        Err(Error::new(ErrorKind::Argument, message, hint))
    }

    /// The real path of as much as exists, followed by the rest.
    fn real_path(&self, typed: &str) -> PathBuf {
        let path = self.root().join(typed);
        let resolved = path.ancestors().find_map(|existing| {
            let (real, rest) =
                (dunce::canonicalize(existing).ok()?, path.strip_prefix(existing).ok()?);
            Some(real.iter().chain(rest).collect())
        });
        resolved.unwrap_or(path)
    }
}
