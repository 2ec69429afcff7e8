//! The full-text index. It is brought up to date only when a command asks for it.
//!
//! The cache holds a few segments, each of which names the versions of the documents that it was
//! made from. A document that no segment has in its present version goes into a new one. Counts
//! are taken over present versions only, so no result depends on how the segments came about.

mod lexicon;
mod segment;
mod tally;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::cmp::Reverse;
use std::fs;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::SystemTime;

use codelore_lang::FileId;
use codelore_text::notebook::Listing;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub use self::lexicon::{Lexicon, Term};
use self::segment::{Lengths, Segment, SegmentBuilder};
use crate::cache::{Blob, Key, digest};
use crate::source::{self, Stamp};
use crate::{Error, Repo, walk};

/// Which documents hold which terms.
pub struct TextIndex<'a> {
    repo: &'a Repo,
    documents: Vec<Document<'a>>,

    segments: Vec<PlacedSegment>,
}

/// A segment, with the position among the documents of each of its own that is current.
type PlacedSegment = (Segment, Vec<Option<usize>>);

/// A file of the repository, or a page of our own output.
pub struct Document<'a> {
    pub path: Cow<'a, str>,
    /// Absent for our own output.
    pub file: Option<FileId>,
    /// A digest of the path and the content, unless the file is too fresh to tell by its stamp.
    version: Option<u64>,
    lengths: Lengths,
}

/// A part of a document that is counted apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Text,
    Path,
    /// The names of its definitions.
    Names,
}

impl Field {
    const COUNT: usize = 3;
}

const MOST_SEGMENTS: usize = 24;
/// How many threads index at once. Each makes a segment.
const MOST_WRITERS: usize = 8;
const FEWEST_DOCUMENTS_PER_WRITER: usize = 64;

impl<'a> TextIndex<'a> {
    /// The index of `repo` as it is now. Only what has changed since the last time is read.
    pub fn new(repo: &'a Repo) -> Result<TextIndex<'a>, Error> {
        let keys: Vec<Key> = keys().collect();
        let (documents, blobs) = rayon::join(|| list(repo), || repo.cache.get_all(&keys));
        let mut index = TextIndex { repo, documents: documents?, segments: Vec::new() };
        let (free, due) = index.reuse(blobs);
        let written = index.write(&due)?;
        if !written.is_empty() {
            // Empty blobs take the place of the segments that were given up.
            let bytes = written.iter().map(|(segment, _)| &segment.bytes[..]);
            repo.cache.put_bytes(free.into_iter().zip(bytes.chain(std::iter::repeat(&[][..]))));
        }
        index.segments.extend(written);
        for (segment, positions) in &index.segments {
            for ((_, lengths), position) in segment.documents().zip(positions) {
                position.iter().for_each(|&it| index.documents[it].lengths = lengths);
            }
        }
        Ok(index)
    }

    /// The repository's files by path, then our own output by path.
    pub fn documents(&self) -> &[Document<'a>] {
        &self.documents
    }

    /// The position of each document that has `term` in `field`, and how often it does. They come
    /// in no particular order.
    pub fn postings(&self, term: Term, field: Field) -> impl Iterator<Item = (usize, u32)> {
        self.segments.iter().flat_map(move |(segment, positions)| {
            let postings = segment.postings(term, field);
            postings.filter_map(|(number, count)| Some(((*positions.get(number)?)?, count)))
        })
    }

    /// What is searched of a document, or nothing if it is no text.
    pub fn listing(&self, document: &Document<'_>) -> Result<Option<Listing>, Error> {
        let text = match document.file {
            Some(file) => self.repo.stored_text(file)?,
            None => source::read_text(&self.repo.root.join(&*document.path)),
        };
        Ok(text.map(|text| Listing::of_file(&document.path, text).without_headings()))
    }

    /// Takes over the stored segments that are still worth reading. Returns the keys of the
    /// others, and the documents that are left to index.
    fn reuse(&mut self, blobs: Vec<Option<Blob>>) -> (Vec<Key>, Vec<usize>) {
        let versions = self.documents.iter().enumerate();
        let mut lacking: FxHashMap<u64, usize> =
            versions.filter_map(|(position, it)| Some((it.version?, position))).collect();
        let segments =
            blobs.into_iter().map(|it| Segment { bytes: it.map_or(vec![], |it| it.bytes) });
        let mut stored: Vec<(Key, Segment)> = keys().zip(segments).collect();
        stored.sort_by_key(|(_, segment)| Reverse(segment.bytes.len()));
        // Once small edits have used up the room, the smaller half is folded into one segment.
        let room = MOST_SEGMENTS - MOST_WRITERS;
        let room = if stored[room].1.document_count() > 0 { MOST_WRITERS } else { room };
        let mut free = Vec::new();
        for (key, segment) in stored {
            let current = segment.documents().filter(|it| lacking.contains_key(&it.0)).count();
            if self.segments.len() < room && current * 2 > segment.document_count() {
                let positions = segment.documents().map(|it| lacking.remove(&it.0)).collect();
                self.segments.push((segment, positions));
            } else {
                free.push(key);
            }
        }
        let is_due = |it: &Document<'_>| it.version.is_none_or(|it| lacking.contains_key(&it));
        (free, (0..self.documents.len()).filter(|&it| is_due(&self.documents[it])).collect())
    }

    fn write(&self, due: &[usize]) -> Result<Vec<PlacedSegment>, Error> {
        let writers = due.len().div_ceil(FEWEST_DOCUMENTS_PER_WRITER);
        let writers = writers.min(rayon::current_num_threads()).min(MOST_WRITERS);
        let next = AtomicUsize::new(0);
        let write = |_| {
            let (mut builder, mut positions) = (SegmentBuilder::default(), Vec::new());
            while let Some(&position) = due.get(next.fetch_add(1, Ordering::Relaxed)) {
                self.add(&self.documents[position], &mut builder)?;
                positions.push(Some(position));
            }
            Ok((builder.finish(), positions))
        };
        (0..writers).into_par_iter().map(write).collect()
    }

    fn add(&self, document: &Document<'_>, builder: &mut SegmentBuilder) -> Result<(), Error> {
        if let Some(listing) = self.listing(document)? {
            builder.add(Field::Text, &listing.text);
            builder.add(Field::Path, &document.path);
            let symbols = document.file.iter().flat_map(|&it| self.repo.symbols_of(it));
            let names: String = symbols.flat_map(|(it, _)| [self.repo.name(it), " "]).collect();
            builder.add(Field::Names, &names);
        }
        builder.end_document(document.version.unwrap_or_default());
        Ok(())
    }
}

impl Document<'_> {
    /// How many terms a field has. A binary file has none, even in its path.
    pub fn length(&self, field: Field) -> u32 {
        self.lengths[field as usize]
    }
}

/// Where the segments are kept.
pub(crate) fn keys() -> impl Iterator<Item = Key> {
    (0..MOST_SEGMENTS).map(|slot| Key::new(("text", slot), ()))
}

fn list(repo: &Repo) -> Result<Vec<Document<'_>>, Error> {
    let files = repo.files().map(|(id, file)| (Cow::from(&file.path), Some(id)));
    let pages = walk::output_pages(&repo.root, &repo.filters)?;
    let all: Vec<_> = files.chain(pages.into_iter().map(|path| (path.into(), None))).collect();
    let now = SystemTime::now();
    let version = |path: &str, file: Option<FileId>| match file.and_then(|it| repo.source(it)) {
        Some(source) => Some(digest((path, source.hash))),
        None => {
            let stamp = Stamp::of(&fs::metadata(repo.root.join(path)).ok()?);
            stamp.is_settled(now).then(|| digest((path, stamp)))
        }
    };
    let documents = all.into_par_iter().map(|(path, file)| Document {
        version: version(&path, file),
        path,
        file,
        lengths: Lengths::default(),
    });
    Ok(documents.collect())
}
