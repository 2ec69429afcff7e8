//! Brings stored sources to what `ingest` stores today: masked text with the hash of its words, and
//! no original. No source changes its state by this.

use codelore_pages::store::Change;
use codelore_pages::{Error, Wiki};
use rayon::prelude::*;

use super::history::History;
use super::manifest::Manifest;
use super::masking::masked;
use super::originals::{self, UNCOMMITTED};
use super::{EDITED, RAW, Source, Sources, TEXT, file_of, is_id, short};

/// Prettier rewrites more than layout: `__init__` in plain text, and the code in code blocks.
const PRETTIER: &str = ".lore/raw/.prettierrc";
const KEEP_OFF: &str = "{ \"requirePragma\": true }\n";

#[derive(Default)]
pub struct Mending {
    pub changes: Vec<Change>,
    /// A sentence for each thing that a person should know of.
    pub notes: Vec<String>,
}

/// What mends the sources of a wiki. Call it under the lock.
pub fn mend(wiki: &Wiki) -> Result<Mending, Error> {
    let mut manifest = Manifest::load(wiki)?;
    let mut sources = Sources::load_with(wiki, &manifest)?;
    let mut mending = Mending::of(wiki, &mut sources, &mut manifest)?;
    mending.changes.extend(manifest.change());
    Ok(mending)
}

pub(super) fn keep_formatters_off(wiki: &Wiki) -> Option<Change> {
    (!wiki.is_taken(PRETTIER)).then(|| Change::write(PRETTIER, KEEP_OFF))
}

impl Mending {
    /// It also mends the two values. Writing the manifest is left to the caller.
    pub(super) fn of(
        wiki: &Wiki,
        sources: &mut Sources,
        manifest: &mut Manifest,
    ) -> Result<Mending, Error> {
        let (mut mending, history) = (Mending::default(), History::of(wiki));
        let texts =
            sources.live.par_iter().map(|source| masked(&source.text, source.origins.first()));
        let texts: Vec<Option<String>> = texts.collect();
        for (source, masked) in sources.live.iter_mut().zip(texts) {
            mending.mend_source(source, masked, manifest, &history);
        }
        for retired in &mut sources.retired {
            if retired.meta.mask() {
                retired.title = retired.meta.title(&retired.id, "");
                mending.masked(retired.meta.change(&retired.id));
            }
        }
        let mut count = 0;
        for id in wiki.folders(RAW)?.into_iter().filter(|name| is_id(name)) {
            let removal =
                originals::removal(wiki, &id, sources.live.iter().find(|live| live.id == id))?;
            count += usize::from(!removal.is_empty());
            mending.changes.extend(removal);
            let edited = wiki.read(&file_of(&id, EDITED))?.and_then(codelore_text::decode);
            if let Some((masked, text)) = edited.and_then(|text| Some((masked(&text, None)?, text)))
            {
                mending.changes.extend(originals::set_aside(&id, EDITED, text));
                mending.masked(Change::write(file_of(&id, EDITED), masked));
            }
        }
        if count > 0 {
            mending.notes.push(format!(
                "took originals out of {RAW}/, as they may hold secrets: {count}; any that may be the last copy is in {UNCOMMITTED}/"
            ));
        }
        mending.changes.extend(keep_formatters_off(wiki).filter(|_| !sources.live.is_empty()));
        Ok(mending)
    }

    /// `masked` is its text without the secrets, if it has any.
    fn mend_source(
        &mut self,
        source: &mut Source,
        masked: Option<String>,
        manifest: &mut Manifest,
        history: &History<'_>,
    ) {
        let (id, meta) = (source.id.clone(), source.meta.clone());
        let is_outdated = |words_hash: Option<&str>| masked.is_some() || words_hash.is_none();
        let renews_meta = meta.converted().is_some_and(|converted| {
            is_outdated(converted.words_hash) && history.is_as_recorded(source, converted)
        });
        let renews_manifest = source.is_as_compiled
            && manifest.compiled(&id).is_some_and(|compiled| is_outdated(compiled.words_hash));
        if let Some(masked) = masked {
            // What looks like a secret in a person's edit may be none.
            if !renews_meta {
                let name = format!("extracted.{}.md", short(&source.hash));
                self.changes.extend(originals::set_aside(&id, &name, source.text.clone()));
            }
            source.set_text(masked);
            self.masked(Change::write(file_of(&id, TEXT), source.text.clone()));
        }
        // A model is only ever given masked text, so what it compiled is the same.
        if renews_manifest {
            manifest.set_compiled_text(&id, &source.text);
        }
        if renews_meta {
            source.meta.set_converted(&source.text);
            self.changes.push(source.meta.change(&id));
        }
        if source.meta.mask() {
            self.masked(source.meta.change(&id));
        }
        (source.title, source.origins) =
            (source.meta.title(&id, &source.text), source.meta.origins());
    }

    fn masked(&mut self, change: Change) {
        self.notes
            .push(format!("masked a secret in {}; if that was committed, revoke it", change.path));
        self.changes.push(change);
    }
}
