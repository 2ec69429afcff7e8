//! Adds, replaces and removes sources.

use codelore_lang::paths;
use codelore_pages::page::is_cited_as;
use codelore_pages::store::{Change, Lock};
use codelore_pages::{Error, Wiki};

use super::manifest::Manifest;
use super::mending::keep_formatters_off;
use super::originals::UNCOMMITTED;
use super::{
    EDITED, META, Mending, Meta, Origin, Retired, Source, Sources, TEXT, file_of, now, sha256,
    wording,
};

/// A document that was read and converted.
pub struct Arrival {
    pub origin: Origin,
    /// The SHA-256 of the file's bytes.
    pub file_hash: String,
    /// Whether secrets were taken out of the text.
    pub is_masked: bool,
    /// Of the file, in lower case and without a dot.
    pub extension: String,
    pub title: String,
    /// Markdown with `\n` line ends.
    pub text: String,
}

/// What became of a document or a source.
#[derive(Clone, Debug, PartialEq)]
pub struct Admission {
    pub id: String,
    pub title: String,
    pub origin: Option<String>,
    pub outcome: Outcome,
    /// The ids of the earlier versions that it took the place of.
    pub replaces: Vec<String>,
    /// The files in which a person's edits to the retired text were kept.
    pub kept_edits: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Added,
    Replaced,
    /// The wiki has this text already, from this place or another.
    Unchanged,
    Removed,
}

/// Changes to the sources, of which nothing is written before [`Intake::commit`]. It holds the lock.
pub struct Intake<'a> {
    wiki: &'a Wiki,
    sources: Sources,
    manifest: Manifest,
    changes: Vec<Change>,
    /// What was mended in the sources that were there.
    notes: Vec<String>,
    /// All articles in one text, once it is needed.
    articles: Option<String>,
    now: String,
    lock: Lock,
}

impl<'a> Intake<'a> {
    pub fn begin(wiki: &'a Wiki) -> Result<Intake<'a>, Error> {
        let lock = wiki.lock()?;
        let mut manifest = Manifest::load(wiki)?;
        let mut sources = Sources::load_with(wiki, &manifest)?;
        let Mending { mut changes, notes } = Mending::of(wiki, &mut sources, &mut manifest)?;
        changes.extend(wiki.scaffold()?);
        Ok(Intake { wiki, sources, manifest, changes, notes, articles: None, now: now(), lock })
    }

    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// Stores a document, in place of what came from the same place before.
    pub fn admit(&mut self, arrival: Arrival) -> Result<Admission, Error> {
        let (origin, root) = (arrival.origin.clone(), self.wiki.root());
        let is_from_here = |source: &Source| source.origins.iter().any(|it| it.is(&origin, root));
        let hash = sha256(arrival.text.as_bytes());
        // With the rest of the file on show, its hash would let anyone try passwords against it.
        let id = if arrival.is_masked { hash.clone() } else { arrival.file_hash.clone() };
        let live = &self.sources.live;
        let known =
            live.iter().position(|source| source.id == id || source.id == arrival.file_hash);
        let known = known.or_else(|| {
            live.iter().position(|source| is_from_here(source) && source.has_text_of(&arrival))
        });
        let (id, title, mut outcome) = match known {
            Some(index) => {
                let outcome = match is_from_here(&live[index]) {
                    true => self.renew(index, arrival),
                    false => Outcome::Unchanged,
                };
                let known = &self.sources.live[index];
                (known.id.clone(), known.title.clone(), outcome)
            }
            None => (id.clone(), self.add(id, arrival), Outcome::Added),
        };
        let earlier = self.sources.live.iter().filter(|it| it.id != id && is_from_here(it));
        let earlier: Vec<String> = earlier.map(|it| it.id.clone()).collect();
        self.move_origin(&id, &origin, true);
        let (mut replaces, mut kept_edits) = (Vec::new(), Vec::new());
        for earlier in earlier {
            if !self.move_origin(&earlier, &origin, false) {
                kept_edits.extend(self.retire(&earlier, Some(&id))?);
                replaces.push(earlier);
                outcome = Outcome::Replaced;
            }
        }
        Ok(Admission { id, title, origin: Some(origin.to_string()), outcome, replaces, kept_edits })
    }

    /// The live sources that came from `origin` or, if that is a folder in the root, from below it.
    pub fn ids_from(&self, origin: &Origin) -> Vec<String> {
        self.ids_where(|source| source.origins.iter().any(|it| self.is_at(it, origin)))
    }

    /// Forgets that a source came from `origin` or from below it, if it also came from elsewhere.
    /// Gives the source as it then stays.
    pub fn detach(&mut self, id: &str, origin: &Origin) -> Option<Admission> {
        let source = self.sources.live.iter().find(|it| it.id == id)?;
        let (named, others): (Vec<_>, Vec<_>) =
            source.origins.iter().cloned().partition(|it| self.is_at(it, origin));
        if others.is_empty() || !named.iter().all(|it| self.move_origin(id, it, false)) {
            return None;
        }
        let source = self.sources.live.iter().find(|it| it.id == id)?;
        let (id, title, origin) = (id.to_owned(), source.title.clone(), source.origin());
        let (replaces, kept_edits) = Default::default();
        Some(Admission { id, title, origin, outcome: Outcome::Unchanged, replaces, kept_edits })
    }

    /// The live sources that have this id, title or file name.
    pub fn ids_called(&self, name: &str) -> Vec<String> {
        self.ids_where(|source| {
            let is_it = |origin: &Origin| match origin {
                Origin::Absolute(path) => path.ends_with(&format!("/{name}")),
                _ => origin.name() == name,
            };
            is_cited_as(&source.id, name)
                || source.title.to_lowercase() == name.to_lowercase()
                || source.origins.iter().any(is_it)
        })
    }

    /// Deletes a live source's text, and leaves word for the next compile.
    pub fn remove(&mut self, id: &str) -> Result<Option<Admission>, Error> {
        let Some(source) = self.sources.live.iter().find(|it| it.id == id) else { return Ok(None) };
        let (title, origin) = (source.title.clone(), source.origin());
        let kept_edits = self.retire(id, None)?.into_iter().collect();
        let (id, outcome) = (id.to_owned(), Outcome::Removed);
        Ok(Some(Admission { id, title, origin, outcome, replaces: Vec::new(), kept_edits }))
    }

    /// Writes all changes or none. Gives a sentence for each thing that was mended on the way.
    pub fn commit(mut self) -> Result<Vec<String>, Error> {
        self.changes.extend(self.manifest.change());
        self.lock.apply(&self.changes).map(|()| self.notes)
    }

    fn is_at(&self, stored: &Origin, named: &Origin) -> bool {
        match (stored, named) {
            (Origin::Inside(path), Origin::Inside(folder)) => paths::below(folder, path).is_some(),
            _ => stored.is(named, self.wiki.root()),
        }
    }

    fn ids_where(&self, is_wanted: impl Fn(&Source) -> bool) -> Vec<String> {
        self.sources.live.iter().filter(|it| is_wanted(it)).map(|it| it.id.clone()).collect()
    }

    /// Gives a source the text that its document has now: laid out anew, or better converted. A text
    /// that a person edited stays.
    fn renew(&mut self, index: usize, arrival: Arrival) -> Outcome {
        let source = &mut self.sources.live[index];
        let hash = sha256(arrival.text.as_bytes());
        let is_new = source.meta.converted().is_some_and(|converted| converted.hash != hash);
        // Copies under other names may be converted in other ways, and would take turns.
        let is_first = source.origins.first() == Some(&arrival.origin);
        if !is_new || !is_first || source.is_edited(self.wiki) {
            return Outcome::Unchanged;
        }
        let is_same = wording::agree(&wording::hash(&source.text), &wording::hash(&arrival.text));
        source.set_text(arrival.text);
        source.meta.set_converted(&source.text);
        source.meta.set_title(&arrival.title);
        source.title = source.meta.title(&source.id, &source.text);
        if is_same && source.is_as_compiled {
            self.manifest.set_compiled_text(&source.id, &source.text);
        }
        self.changes.extend([
            Change::write(source.path(), source.text.clone()),
            source.meta.change(&source.id),
        ]);
        if is_same { Outcome::Unchanged } else { Outcome::Replaced }
    }

    /// Gives the new source's title.
    fn add(&mut self, id: String, arrival: Arrival) -> String {
        let Arrival { origin, extension, title, text, .. } = arrival;
        let format = if matches!(origin, Origin::Url(_)) { "url" } else { &extension };
        let mut meta = Meta::new(&id, format, &title, &self.now, &text);
        meta.set_origins(&[origin]);
        self.changes.extend([Change::write(file_of(&id, TEXT), text.clone()), meta.change(&id)]);
        self.changes.extend(keep_formatters_off(self.wiki));
        // If it comes back from retirement, some of its lines may be gone, so it is compiled again.
        self.sources.retired.retain(|retired| retired.id != id);
        self.manifest.forget(&id);
        self.manifest.mark_ingested(&id, &self.now);
        let source = Source::new(id, text, meta);
        let title = source.title.clone();
        self.sources.live.push(source);
        title
    }

    /// Adds an origin to a source or takes it away, and says whether any is left.
    fn move_origin(&mut self, id: &str, origin: &Origin, is_added: bool) -> bool {
        let Some(source) = self.sources.live.iter_mut().find(|it| it.id == id) else {
            return false;
        };
        let before = source.origins.clone();
        if source.meta.is_damaged || is_added && before.contains(origin) {
            return true;
        }
        // A file that is gone was renamed, and must not keep an old version alive.
        let is_gone = |it: &Origin| match it {
            Origin::Inside(path) => paths::join("", path).is_none_or(|it| !self.wiki.is_taken(&it)),
            // These cannot be looked at. A download that turns up in the root was moved there.
            Origin::Outside { .. } => is_added && matches!(origin, Origin::Inside(_)),
            Origin::Absolute(_) => is_added,
            Origin::Url(_) => false,
        };
        let others =
            before.into_iter().filter(|it| !it.is(origin, self.wiki.root()) && !is_gone(it));
        let origins: Vec<Origin> = others.chain(is_added.then(|| origin.clone())).collect();
        if origins.is_empty() {
            return false;
        }
        source.meta.set_origins(&origins);
        source.origins = origins;
        self.changes.push(source.meta.change(id));
        true
    }

    /// Gives the path at which a person's edits to the text were kept, if there were any.
    fn retire(&mut self, id: &str, successor: Option<&str>) -> Result<Option<String>, Error> {
        let Some(index) = self.sources.live.iter().position(|it| it.id == id) else {
            return Ok(None);
        };
        let is_edited = self.sources.live[index].is_edited(self.wiki);
        let Source { id, title, text, mut meta, .. } = self.sources.live.remove(index);
        let set_aside = format!("{UNCOMMITTED}/{id}");
        self.changes.retain(|change| paths::parent(&change.path) != set_aside);
        self.changes.extend(self.wiki.removal_of(&set_aside)?);
        self.changes.push(Change::remove(file_of(&id, TEXT)));

        let kept = is_edited.then(|| file_of(&id, EDITED));
        self.changes.extend(kept.clone().map(|path| Change::write(path, text)));

        for earlier in &mut self.sources.retired {
            if earlier.replaced_by.as_ref() == Some(&id) {
                earlier.replaced_by = successor.map(str::to_owned);
                earlier.meta.retire(successor);
                self.changes.push(earlier.meta.change(&earlier.id));
            }
        }
        if self.manifest.compiled(&id).is_some() || self.is_cited(&id)? {
            meta.retire(successor);
            self.changes.push(meta.change(&id));
            let replaced_by = successor.map(str::to_owned);
            self.sources.retired.push(Retired { id, title, replaced_by, meta });
        } else {
            self.manifest.forget(&id);
            self.changes.push(Change::remove(file_of(&id, META)));
        }
        Ok(kept)
    }

    /// The manifest may have lost the record of a compile, so the articles have the last word.
    fn is_cited(&mut self, id: &str) -> Result<bool, Error> {
        if self.articles.is_none() {
            self.articles = Some(self.wiki.articles()?.iter().map(|it| it.stored_text()).collect());
        }
        Ok(self.articles.as_ref().is_some_and(|text| text.contains(super::short(id))))
    }
}
