//! The documents that were ingested: `raw/<id>/` and `manifest.json`.
//!
//! A source that was replaced or removed is *retired*: its text is gone, and its `meta.json` stays
//! until a compile has revised or withdrawn the lines that rest on it.

mod history;
mod intake;
mod manifest;
mod masking;
mod mending;
mod meta;
mod origin;
mod originals;
mod outdated;
pub mod reading;
#[cfg(test)]
mod tests;
mod wording;

use std::collections::{BTreeMap, BTreeSet};

use codelore_pages::page::{Articles, Page, is_cited_as};
use codelore_pages::store::Change;
use codelore_pages::{Error, Wiki};
use sha2::{Digest, Sha256};

use self::history::History;
pub use self::intake::{Admission, Arrival, Intake, Outcome};
use self::manifest::Manifest;
pub use self::manifest::repair as repair_manifest;
pub use self::masking::secret_lines;
pub use self::mending::{Mending, mend};
use self::meta::Meta;
pub use self::origin::Origin;

pub const MANIFEST: &str = ".lore/manifest.json";
pub(crate) const RAW: &str = ".lore/raw";
const TEXT: &str = "extracted.md";
/// Where a person's version of `extracted.md` goes when its source is retired.
const EDITED: &str = "extracted.edited.txt";
const META: &str = "meta.json";
/// How much of an id is shown and cited.
const SHORT_ID: usize = 12;

/// Every source of a wiki, as it was on disk when it was read.
#[derive(Debug, Default)]
pub struct Sources {
    /// Oldest first, so that a later document has the last word in a compile.
    pub live: Vec<Source>,
    /// By id.
    pub retired: Vec<Retired>,
    /// Files under `raw/` that are missing or cannot be understood. The other sources are whole.
    pub problems: Vec<Problem>,
}

#[derive(Clone, Debug)]
pub struct Source {
    /// It names the folder, and is the SHA-256 of the file or, if that had secrets, of its masked text.
    pub id: String,
    /// On one line, and never empty.
    pub title: String,
    /// `extracted.md`, with `\n` line ends. An edit or an earlier version may have left secrets in it.
    pub text: String,
    pub state: State,
    /// The ids of earlier versions, whose lines the next compile must revise or withdraw.
    pub replaces: Vec<String>,
    /// The text that was last compiled, if this is a new version and git has that one.
    pub earlier_text: Option<String>,
    meta: Meta,
    /// Those of `meta`, which are compared too often to be read from it each time.
    origins: Vec<Origin>,
    /// The SHA-256 of `text`.
    hash: String,
    /// Whether `text` has the words that were compiled. It may be pending all the same.
    is_as_compiled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// It was never compiled, or it replaces another source.
    Pending,
    /// It was compiled, and the words of `extracted.md` have changed since. Lines that cite it may be wrong.
    Edited,
    Compiled,
}

/// A source that was replaced or removed, on which lines may still rest.
#[derive(Clone, Debug)]
pub struct Retired {
    pub id: String,
    pub title: String,
    /// The live source that took its place. There is none if it was removed.
    pub replaced_by: Option<String>,
    meta: Meta,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub path: String,
    pub cause: String,
}

/// What a cited id stands for.
#[derive(Clone, Copy, Debug)]
pub enum Resolved<'a> {
    Live(&'a Source),
    Retired(&'a Retired),
}

impl Sources {
    /// A damaged manifest is an error, since taking it for empty would compile everything again.
    pub fn load(wiki: &Wiki) -> Result<Sources, Error> {
        Sources::load_with(wiki, &Manifest::load(wiki)?)
    }

    /// For readers that can do without knowing what was compiled: every source is pending.
    pub fn load_without_manifest(wiki: &Wiki) -> Result<Sources, Error> {
        Sources::load_with(wiki, &Manifest::default())
    }

    fn load_with(wiki: &Wiki, manifest: &Manifest) -> Result<Sources, Error> {
        let (mut sources, history) = (Sources::default(), History::of(wiki));
        for id in wiki.folders(RAW)?.into_iter().filter(|name| is_id(name)) {
            sources.read_folder(wiki, manifest, &history, id);
        }
        // Those of one run go by path, which is often by date too. The folders came sorted by id.
        sources.live.sort_by_cached_key(|it| (it.meta.date().map(str::to_owned), it.origin()));
        sources.link_versions();
        for source in sources.live.iter_mut().filter(|it| it.state != State::Compiled) {
            let compiled =
                source.replaces.iter().chain([&source.id]).find_map(|id| manifest.compiled(id));
            source.earlier_text = compiled.and_then(|it| history.text_with(it.hash));
        }
        Ok(sources)
    }

    fn read_folder(&mut self, wiki: &Wiki, manifest: &Manifest, history: &History<'_>, id: String) {
        let mut problem = |name: &str, cause: String| {
            self.problems.push(Problem { path: file_of(&id, name), cause });
        };
        let meta = Meta::load(wiki, &id).unwrap_or_else(|cause| {
            problem(META, cause);
            Some(Meta::damaged())
        });
        let bytes = match (wiki.read(&file_of(&id, TEXT)), meta.as_ref()) {
            (Ok(None), Some(meta)) if meta.is_retired() => {
                let (title, replaced_by) = (meta.title(&id, ""), meta.replaced_by());
                return self.retired.push(Retired { id, title, replaced_by, meta: meta.clone() });
            }
            (Ok(Some(bytes)), _) => bytes,
            (Ok(None), Some(_)) => return problem(TEXT, "it is missing".to_owned()),
            (Ok(None), None) => return,
            (Err(error), _) => return problem(TEXT, error.to_string()),
        };
        // Lore hashes the bytes. We hash the text, so that a checkout with CRLF is no edit.
        let hash_of_bytes = sha256(&bytes);
        let Some(text) = codelore_text::decode(bytes) else {
            return problem(TEXT, "it is not text".to_owned());
        };
        let mut source = Source::new(id, text, meta.unwrap_or_default());
        if let Some(compiled) = manifest.compiled(&source.id) {
            source.is_as_compiled =
                compiled.hash == hash_of_bytes || history.is_as_recorded(&source, compiled);
            source.state = if source.is_as_compiled { State::Compiled } else { State::Edited };
        }
        self.live.push(source);
    }

    /// Follows each retired source to the live one that stands for it now, if any does.
    fn link_versions(&mut self) {
        let next: BTreeMap<String, Option<String>> =
            self.retired.iter().map(|it| (it.id.clone(), it.replaced_by.clone())).collect();
        for retired in &mut self.retired {
            let later = |id: &String| next.get(id).cloned().flatten();
            // A merge can leave a circle.
            let chain = std::iter::successors(retired.replaced_by.take(), later);
            let last = chain.take(next.len() + 1).last();
            if let Some(source) = self.live.iter_mut().find(|it| Some(&it.id) == last.as_ref()) {
                retired.replaced_by = last;
                source.replaces.push(retired.id.clone());
                if source.state == State::Compiled {
                    source.state = State::Pending;
                }
            }
        }
    }

    /// The sources that the next compile must read, oldest first.
    pub fn pending(&self) -> impl Iterator<Item = &Source> {
        self.live.iter().filter(|source| source.state != State::Compiled)
    }

    /// The sources that nothing replaces, whose lines the next compile must withdraw.
    pub fn removed(&self) -> impl Iterator<Item = &Retired> {
        self.retired.iter().filter(|retired| retired.replaced_by.is_none())
    }

    /// The compiled sources that no line cites. Lore marks a source compiled even if that failed.
    pub fn uncited(&self, articles: &Articles) -> Vec<&Source> {
        let of_lines = articles.iter().flat_map(Page::citations).map(|it| &it.id);
        let cited = of_lines.chain(articles.iter().flat_map(|it| &it.front_matter.sources));
        let cited: BTreeSet<&String> = cited.collect();
        let cited: BTreeSet<&str> =
            cited.iter().filter_map(|id| Some(self.resolve(id)?.id())).collect();
        let compiled = self.live.iter().filter(|source| source.state == State::Compiled);
        compiled.filter(|source| !cited.contains(source.id.as_str())).collect()
    }

    /// The one source whose id is or starts with `cited`.
    pub fn resolve(&self, cited: &str) -> Option<Resolved<'_>> {
        let all = self.live.iter().map(Resolved::Live);
        let all = all.chain(self.retired.iter().map(Resolved::Retired));
        let mut matches = all.filter(|source| is_cited_as(source.id(), cited));
        matches.next().filter(|_| matches.next().is_none())
    }

    /// The changes that mark `compiled` as compiled, and forget both their earlier versions and the
    /// `withdrawn` sources. Other sources whose ids are in `reopened` become pending again. The
    /// changes go into one transaction with the edits to the articles.
    ///
    /// The manifest is read afresh, so call this under the lock and once for each transaction.
    pub fn settle(
        wiki: &Wiki,
        compiled: &[&Source],
        withdrawn: &[&Retired],
        reopened: &BTreeSet<String>,
    ) -> Result<Vec<Change>, Error> {
        let (mut manifest, now) = (Manifest::load(wiki)?, now());
        let mut changes = Vec::new();
        let replaced = compiled.iter().flat_map(|source| &source.replaces);
        for id in replaced.chain(withdrawn.iter().map(|retired| &retired.id)) {
            // It may have been ingested again since it was read.
            if !wiki.is_taken(&file_of(id, TEXT)) && wiki.is_taken(&file_of(id, META)) {
                manifest.forget(id);
                changes.push(Change::remove(file_of(id, META)));
            }
        }
        for source in compiled {
            manifest.mark_compiled(source, &now);
        }
        for id in reopened.iter().filter(|id| compiled.iter().all(|it| it.id != **id)) {
            manifest.reopen(id);
        }
        changes.extend(manifest.change());
        Ok(changes)
    }
}

impl Source {
    /// A pending one.
    fn new(id: String, text: String, meta: Meta) -> Source {
        let (title, origins, hash) =
            (meta.title(&id, &text), meta.origins(), sha256(text.as_bytes()));
        let (state, replaces) = (State::Pending, Vec::new());
        Source {
            id,
            title,
            text,
            state,
            replaces,
            earlier_text: None,
            meta,
            origins,
            hash,
            is_as_compiled: false,
        }
    }

    fn set_text(&mut self, text: String) {
        (self.hash, self.text) = (sha256(text.as_bytes()), text);
    }

    /// A page's bytes change with every request, and a file's with its line ends or its layout.
    fn has_text_of(&self, arrival: &Arrival) -> bool {
        self.meta.converted().is_some_and(|converted| {
            let agrees = |words_hash| wording::agree(words_hash, &wording::hash(&arrival.text));
            converted.hash == sha256(arrival.text.as_bytes())
                || codelore_convert::has_free_layout(&arrival.extension)
                    && converted.words_hash.is_some_and(agrees)
        })
    }

    /// Whether a person has changed the words since they were converted.
    fn is_edited(&self, wiki: &Wiki) -> bool {
        match self.meta.converted() {
            Some(converted) => !History::of(wiki).is_as_recorded(self, converted),
            None => self.state == State::Edited,
        }
    }

    /// The form of the id that lines cite.
    pub fn short_id(&self) -> &str {
        short(&self.id)
    }

    /// The path of `extracted.md` from the root.
    pub fn path(&self) -> String {
        file_of(&self.id, TEXT)
    }

    /// Where it came from, for people: a path from the root, a URL, or the name of an outside file.
    pub fn origin(&self) -> Option<String> {
        self.origins.first().map(Origin::to_string)
    }

    /// Whether a file or a URL gave both, which are then two versions of one document.
    pub fn shares_origin_with(&self, other: &Source) -> bool {
        self.origins.iter().any(|origin| other.origins.contains(origin))
    }

    /// The day that it was ingested, as `2026-03-02`.
    pub fn day(&self) -> Option<&str> {
        self.meta.date()?.get(..10)
    }

    /// The kind of the original, such as `md`, `pdf` or `url`.
    pub fn format(&self) -> Option<&str> {
        self.meta.format()
    }
}

impl Retired {
    pub fn origin(&self) -> Option<String> {
        self.meta.origins().first().map(Origin::to_string)
    }
}

impl<'a> Resolved<'a> {
    pub fn id(self) -> &'a str {
        match self {
            Resolved::Live(source) => &source.id,
            Resolved::Retired(retired) => &retired.id,
        }
    }

    pub fn title(self) -> &'a str {
        match self {
            Resolved::Live(source) => &source.title,
            Resolved::Retired(retired) => &retired.title,
        }
    }
}

/// The first 12 characters of an id.
pub fn short(id: &str) -> &str {
    id.get(..SHORT_ID).unwrap_or(id)
}

/// The time as Lore writes it.
pub(crate) fn now() -> String {
    format!("{:.3}", jiff::Timestamp::now())
}

fn is_id(name: &str) -> bool {
    name.len() == 64 && name.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn file_of(id: &str, name: &str) -> String {
    format!("{RAW}/{id}/{name}")
}

fn sha256(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

/// Such as `2026-03-02`.
pub(crate) fn today() -> String {
    now().chars().take("2026-03-02".len()).collect()
}

/// JSON as it is stored: indented, with a final line end.
pub(crate) fn pretty(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).unwrap_or_default() + "\n"
}
