//! Brings the cache up to date with the tree, and assembles the snapshot.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use codelore_lang::{Facts, FileId, FileUses, Project, ProjectFile, link, link_files};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::cache::{Blob, Cache, Key, digest};
use crate::repo::{Connections, discard};
use crate::sight::Sight;
use crate::source::{self, Record, Summary};
use crate::walk::{self, CompiledFilters, Entry, Listing};
use crate::{Error, File, FileMap, Filters, Repo, Skipped, Source, text};

/// How far a refresh has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Listing,
    Parsing { done: usize, total: usize },
    Linking,
}

/// Where a repository and its cache are, and what to leave out.
pub struct Indexer<'a> {
    pub root: &'a Path,
    pub filters: &'a Filters,
    /// With none, everything is computed and nothing is kept.
    pub cache_folder: Option<&'a Path>,
    pub on_progress: &'a (dyn Fn(Progress) + Sync),
}

impl Indexer<'_> {
    /// The files and their edges, as they are now.
    pub fn map(&self) -> Result<FileMap, Error> {
        let mut refresh = Refresh::start(self)?;
        let connections = refresh.cached_connections().unwrap_or_else(|| {
            refresh.load_facts();
            refresh.link(false).0
        });
        let (map, facts) = refresh.finish(connections);
        discard(facts);
        Ok(map)
    }

    /// The files, their definitions and both graphs, as they are now.
    pub fn repo(&self) -> Result<Repo, Error> {
        Ok(Refresh::start(self)?.into_repo())
    }

    /// For what is cached, but is worked out from a [`Repo`]: the map alone if the cache has it, and
    /// else all, so that nothing is linked twice.
    pub fn map_or_repo(&self) -> Result<MapOrRepo, Error> {
        let refresh = Refresh::start(self)?;
        Ok(match refresh.cached_connections() {
            Some(connections) => MapOrRepo::Map(Box::new(refresh.finish(connections).0)),
            None => MapOrRepo::Repo(Box::new(refresh.into_repo())),
        })
    }
}

pub enum MapOrRepo {
    Map(Box<FileMap>),
    Repo(Box<Repo>),
}

const FACTS_AT_ONCE: usize = 64;
/// When no more than this has changed, someone is editing, and may save again at any moment.
const MOST_KEPT_BYTES: u64 = 2 << 20;

struct Refresh<'a> {
    root: PathBuf,
    filters: &'a Filters,
    compiled_filters: CompiledFilters,
    on_progress: &'a (dyn Fn(Progress) + Sync),
    cache: Cache,
    listing: Listing,
    /// One for each entry of the listing.
    slots: Vec<Slot>,
    /// Whether the records differ from those in the cache.
    has_new_records: bool,
    has_lost_files: bool,
}

#[derive(Default)]
struct Slot {
    record: Option<Record>,
    facts: Option<Facts>,
    /// Whether the facts were parsed just now, and so are not in the cache.
    is_parsed: bool,
    kept: Option<Vec<u8>>,
}

impl Slot {
    fn summary(&self) -> Option<&Summary> {
        self.record.as_ref()?.content.as_ref().ok()?.as_ref()
    }
}

impl<'a> Refresh<'a> {
    /// Lists the tree, and parses each source file whose content is new.
    fn start(indexer: &Indexer<'a>) -> Result<Refresh<'a>, Error> {
        let root = dunce::canonicalize(indexer.root)
            .map_err(|cause| Error::Root { path: indexer.root.to_owned(), cause })?;
        (indexer.on_progress)(Progress::Listing);
        let open_cache = || {
            let cache = Cache::open(indexer.cache_folder, &root);
            let known: FxHashMap<String, Record> = cache.get(records_key()).unwrap_or_default();
            (cache, known)
        };
        let (listing, (cache, mut known)) =
            rayon::join(|| walk::walk(&root, indexer.filters), open_cache);
        let listing = listing?;
        let recall = |entry: &Entry| Slot {
            record: entry.stamp.and_then(|_| known.remove(&entry.path)),
            ..Slot::default()
        };
        let mut refresh = Refresh {
            slots: listing.entries.iter().map(recall).collect(),
            has_lost_files: !known.is_empty(),
            has_new_records: !known.is_empty(),
            filters: indexer.filters,
            compiled_filters: CompiledFilters::new(indexer.filters)?,
            on_progress: indexer.on_progress,
            root,
            cache,
            listing,
        };
        refresh
            .read_where(|entry, slot| entry.stamp != slot.record.as_ref().and_then(|it| it.stamp));
        Ok(refresh)
    }

    fn into_repo(mut self) -> Repo {
        self.load_facts();
        let cached = self.cached_connections().and_then(|connections| {
            let uses = self.cache.get(uses_key(self.state(), &connections))?;
            Some((connections, uses))
        });
        let (connections, uses) = cached.unwrap_or_else(|| self.link(true));
        let (map, facts) = self.finish(connections);
        Repo { map, facts, uses, application: OnceLock::new() }
    }

    fn read_where(&mut self, is_due: impl Fn(&Entry, &Slot) -> bool) {
        let pairs = self.listing.entries.iter().zip(&mut self.slots);
        let due = pairs.filter(|(entry, slot)| is_due(entry, slot));
        let mut due: Vec<_> =
            due.filter_map(|(it, slot)| Some((&it.path, it.stamp?, slot))).collect();
        // The largest go first, so that no core is left alone with one at the end.
        due.sort_by_key(|(_, stamp, _)| std::cmp::Reverse(stamp.size));
        let (total, done) = (due.len(), AtomicUsize::new(0));
        let keeps = due.iter().map(|(_, stamp, _)| stamp.size).sum::<u64>() <= MOST_KEPT_BYTES;
        let has_news = AtomicBool::new(self.has_new_records);
        due.into_iter().par_bridge().for_each(|(path, stamp, slot)| {
            let mut kept = None;
            let read = || {
                let bytes = source::read_if_source(&self.root, path);
                bytes.inspect(|bytes| kept = bytes.as_ref().filter(|_| keeps).cloned())
            };
            let (record, facts) = source::load(path, stamp, slot.summary(), read);
            has_news.fetch_or(slot.record.as_ref() != Some(&record), Ordering::Relaxed);
            *slot = Slot { record: Some(record), is_parsed: facts.is_some(), facts, kept };
            let done = done.fetch_add(1, Ordering::Relaxed) + 1;
            (self.on_progress)(Progress::Parsing { done, total });
        });
        self.has_new_records = has_news.into_inner();
    }

    /// Gives every source file its facts, by parsing it again if the cache has lost them.
    fn load_facts(&mut self) {
        let pairs = self.listing.entries.iter().zip(&mut self.slots);
        let lacking = pairs.filter(|(_, slot)| slot.facts.is_none());
        let (keys, mut slots): (Vec<Key>, Vec<&mut Slot>) =
            lacking.filter_map(|(entry, slot)| Some((facts_key(entry, slot)?, slot))).unzip();
        // In portions, so that one thread reads while the others decode.
        keys.par_chunks(FACTS_AT_ONCE).zip(slots.par_chunks_mut(FACTS_AT_ONCE)).for_each(
            |(keys, slots)| {
                for (slot, blob) in slots.iter_mut().zip(self.cache.get_all(keys)) {
                    slot.facts = blob.and_then(|blob| blob.decode());
                    slot.record.take_if(|_| slot.facts.is_none());
                }
            },
        );
        self.read_where(|_, slot| slot.record.is_none());
    }

    /// A digest of all that linking depends on, except the text of the manifests.
    fn state(&self) -> u64 {
        let files = self.listing.entries.iter().zip(&self.slots);
        let files = files.map(|(entry, slot)| (&entry.path, slot.summary().map(|it| it.hash)));
        digest((files.collect::<Vec<_>>(), &self.listing.symlinks))
    }

    fn read_manifest(&self, file: FileId) -> Option<String> {
        source::read_text(&self.root.join(&self.listing.entries[file.index()].path))
    }

    fn cached_connections(&self) -> Option<Connections> {
        let connections: Connections = self.cache.get(connections_key(self.state()))?;
        let is_unchanged = |&(file, sum): &(FileId, u64)| digest(self.read_manifest(file)) == sum;
        connections.manifests.par_iter().all(is_unchanged).then_some(connections)
    }

    fn link(&mut self, with_uses: bool) -> (Connections, Vec<FileUses>) {
        (self.on_progress)(Progress::Linking);
        let manifests = Mutex::new(Vec::new());
        let read = |file: FileId| {
            let text = self.read_manifest(file);
            manifests.lock().unwrap_or_else(PoisonError::into_inner).push((file, digest(&text)));
            text
        };
        let files = self.listing.entries.iter().zip(&self.slots);
        let files =
            files.map(|(it, slot)| ProjectFile { path: &it.path, facts: slot.facts.as_ref() });
        let symlinks = self.listing.symlinks.iter().map(|(link, to)| (link.as_str(), to.as_str()));
        let project = Project::new(files.collect(), symlinks, &read);
        let (links, ()) = rayon::join(
            || if with_uses { link(&project) } else { link_files(&project) },
            || self.store_files(),
        );
        let mut manifests = manifests.into_inner().unwrap_or_else(PoisonError::into_inner);
        manifests.sort_unstable();
        manifests.dedup();
        let (connections, all_uses) = Connections::of(links, manifests);
        let state = self.state();
        let (edges, uses) = rayon::join(
            || Blob::encode(connections_key(state), &connections),
            || with_uses.then(|| Blob::encode(uses_key(state, &connections), &all_uses)),
        );
        self.cache.put(&[edges].into_iter().chain(uses).collect::<Vec<_>>());
        self.has_new_records = false;
        (connections, all_uses)
    }

    /// Writes the records and the new facts, and drops those of files that are gone.
    fn store_files(&self) {
        if !self.has_new_records {
            return;
        }
        let files = || self.listing.entries.iter().zip(&self.slots);
        let parsed = files().filter(|(_, slot)| slot.is_parsed);
        let mut blobs: Vec<Blob> = parsed
            .filter_map(|(it, slot)| Some(Blob::encode(facts_key(it, slot)?, slot.facts.as_ref()?)))
            .collect();
        let records: Vec<(&str, &Record)> =
            files().filter_map(|(it, slot)| Some((&*it.path, slot.record.as_ref()?))).collect();
        blobs.push(Blob::encode(records_key(), &records));
        if self.has_lost_files {
            let facts = files().filter_map(|(entry, slot)| facts_key(entry, slot));
            self.cache.keep_only(facts.chain(text::keys()));
        }
        self.cache.put(&blobs);
    }

    fn finish(mut self, connections: Connections) -> (FileMap, Vec<Facts>) {
        self.store_files();
        let state = digest((self.state(), &connections.manifests));
        let slots = (0..).map(FileId).zip(&mut self.slots);
        let kept = slots.filter_map(|(file, slot)| Some((file, slot.kept.take()?))).collect();
        let pairs = || self.listing.entries.iter().zip(&self.slots);
        let summaries: Vec<_> =
            pairs().map(|(entry, slot)| (&*entry.path, slot.summary())).collect();
        let (described, sources) = Source::all(&summaries, &connections.test_files);
        for (entry, slot) in pairs() {
            if let Some(Record { content: Err(reason), .. }) = &slot.record {
                self.listing.skipped.push(Skipped::new(entry.path.clone(), reason));
            }
        }
        let files = self.listing.entries.into_iter().zip(described);
        let files =
            files.map(|(it, source)| File { path: it.path, source, is_included: it.is_included });
        self.listing.skipped.sort();
        let map = FileMap {
            kept,
            root: self.root,
            filters: self.filters.clone(),
            files: files.collect(),
            sources,
            skipped: self.listing.skipped,
            symlinks: self.listing.symlinks,
            sight: Arc::new(Sight {
                filters: self.compiled_filters,
                left_out: self.listing.left_out,
                sparse: self.listing.sparse,
                absent_submodules: self.listing.submodules,
                unindexed: self.listing.unindexed,
                not_checked_out: OnceLock::new(),
            }),
            repositories: self.listing.repositories,
            unread: OnceLock::new(),
            connections,
            graph: OnceLock::new(),
            data_edges: OnceLock::new(),
            cache: Arc::new(self.cache),
            state,
            generation: 0,
            absent: Vec::new(),
        };
        (map, self.slots.into_iter().map(|slot| slot.facts.unwrap_or_default()).collect())
    }
}

fn records_key() -> Key {
    Key::new("records", ())
}

fn facts_key(entry: &Entry, slot: &Slot) -> Option<Key> {
    Some(Key::new(("facts", &entry.path), slot.summary()?.hash))
}

fn connections_key(state: u64) -> Key {
    Key::new("connections", state)
}

fn uses_key(state: u64, connections: &Connections) -> Key {
    Key::new("uses", (state, &connections.manifests))
}
