//! `manifest.json`: when each source was ingested, and which text of it was compiled.

use std::collections::BTreeMap;

use codelore_pages::store::Change;
use codelore_pages::{Error, Wiki};
use serde_json::{Map, Value};

use super::history::Record;
use super::{MANIFEST, Mending, RAW, Source, Sources, is_id, now, pretty, sha256, wording};

/// Where `repair` keeps a file that it could not fully understand.
const DAMAGED: &str = ".lore/manifest.damaged.json";

/// Sorted by id, which scatters new entries over the file, so that branches seldom touch one place.
type Entries = BTreeMap<String, Value>;

#[derive(Default)]
pub(super) struct Manifest {
    entries: Entries,
    stored: Entries,
}

impl Manifest {
    pub(super) fn load(wiki: &Wiki) -> Result<Manifest, Error> {
        let Some(bytes) = wiki.read(MANIFEST)? else { return Ok(Manifest::default()) };
        let entries = parse(&codelore_text::decode(bytes).unwrap_or_default())
            .map_err(|cause| Error::Settings { path: MANIFEST.to_owned(), cause })?;
        Ok(Manifest { stored: entries.clone(), entries })
    }

    /// The text that was compiled. Its hash is empty if that was not recorded.
    pub(super) fn compiled(&self, id: &str) -> Option<Record<'_>> {
        let entry = self.entries.get(id).filter(|entry| entry["compiledAt"].is_string())?;
        let hash = entry["extractedHash"].as_str().unwrap_or_default();
        Some(Record { hash, words_hash: entry["wordsHash"].as_str() })
    }

    pub(super) fn mark_ingested(&mut self, id: &str, now: &str) {
        self.entry(id, now)["mtime"] = now.into();
    }

    pub(super) fn mark_compiled(&mut self, source: &Source, now: &str) {
        if self.compiled(&source.id).is_none_or(|compiled| compiled.hash != source.hash) {
            self.entry(&source.id, now)["compiledAt"] = now.into();
        }
        self.set_compiled_text(&source.id, &source.text);
    }

    pub(super) fn set_compiled_text(&mut self, id: &str, text: &str) {
        if let Some(entry) = self.entries.get_mut(id) {
            entry["extractedHash"] = sha256(text.as_bytes()).into();
            entry["wordsHash"] = wording::hash(text).into();
        }
    }

    pub(super) fn reopen(&mut self, id: &str) {
        if let Some(entry) = self.entries.get_mut(id).and_then(Value::as_object_mut) {
            entry.shift_remove("compiledAt");
        }
    }

    pub(super) fn forget(&mut self, id: &str) {
        self.entries.remove(id);
    }

    /// What writes the manifest, unless it is as it was read.
    pub(super) fn change(&self) -> Option<Change> {
        (self.entries != self.stored).then(|| Change::write(MANIFEST, pretty(&self.entries)))
    }

    fn entry(&mut self, id: &str, now: &str) -> &mut Value {
        self.entries.entry(id.to_owned()).or_insert_with(|| serde_json::json!({ "mtime": now }))
    }
}

fn parse(text: &str) -> Result<Entries, String> {
    const REMEDY: &str = "`codelore index --repair` mends it";
    if let Some(index) = text.lines().position(|line| line.starts_with("<<<<<<<")) {
        return Err(format!("it has a merge conflict at line {}; {REMEDY}", index + 1));
    }
    let entries: Entries = serde_json::from_str(text).map_err(|it| format!("{it}; {REMEDY}"))?;
    match entries.iter().find(|(key, entry)| is_id(key) && !entry.is_object()) {
        Some((id, _)) => Err(format!("the entry of {id} is not an object; {REMEDY}")),
        None => Ok(entries),
    }
}

/// The changes that make the manifest readable, give it one entry for each source and mend the
/// sources, and a sentence for each thing that they do.
pub fn repair(wiki: &Wiki) -> Result<(Vec<Change>, Vec<String>), Error> {
    let (mut changes, mut mended) = (Vec::new(), Vec::new());
    let bytes = wiki.read(MANIFEST)?.unwrap_or_else(|| b"{}".to_vec());
    let text = codelore_text::decode(bytes.clone()).unwrap_or_default();
    let mut entries = parse(&text).unwrap_or_else(|_| {
        let sides = [side(&text, true), side(&text, false)];
        if let [Ok(ours), Ok(theirs)] = sides.each_ref().map(|side| parse(side)) {
            mended.push("joined both sides of the merge conflict in the manifest".to_owned());
            return union(ours.into_iter().chain(theirs));
        }
        changes.push(Change::write(DAMAGED, bytes));
        mended.push(format!("rebuilt the manifest, and kept the damaged one as {DAMAGED}"));
        union(sides.iter().flat_map(|side| salvage(side)))
    });
    let (folders, count) = (wiki.folders(RAW)?, entries.len());
    entries.retain(|key, _| !is_id(key) || folders.contains(key));
    if entries.len() < count {
        mended.push(format!("dropped entries that have no source: {}", count - entries.len()));
    }
    let count = entries.len();
    for source in Sources::load_without_manifest(wiki)?.live {
        let time = source.meta.date().map_or_else(now, str::to_owned);
        entries.entry(source.id).or_insert_with(|| serde_json::json!({ "mtime": time }));
    }
    if entries.len() > count {
        mended.push(format!(
            "added sources that had no entry, as pending: {}",
            entries.len() - count
        ));
    }
    changes.extend((!mended.is_empty()).then(|| Change::write(MANIFEST, pretty(&entries))));
    let mut manifest = Manifest { stored: entries.clone(), entries };
    let mut sources = Sources::load_with(wiki, &manifest)?;
    let mending = Mending::of(wiki, &mut sources, &mut manifest)?;
    changes.extend(mending.changes.into_iter().chain(manifest.change()));
    mended.extend(mending.notes);
    // Of two changes to one file the later counts, and each file is reported once.
    let last: BTreeMap<String, Change> =
        changes.into_iter().map(|change| (change.path.clone(), change)).collect();
    Ok((last.into_values().collect(), mended))
}

/// The text with every merge conflict settled for one side.
fn side(text: &str, is_ours: bool) -> String {
    let (mut kept, mut is_kept) = (String::new(), true);
    for line in text.lines() {
        match line.get(..7) {
            Some("<<<<<<<") => is_kept = is_ours,
            Some("|||||||") => is_kept = false,
            Some("=======") => is_kept = !is_ours,
            Some(">>>>>>>") => is_kept = true,
            _ if is_kept => kept.extend([line, "\n"]),
            _ => {}
        }
    }
    kept
}

/// The entries that are whole in a text that is not.
fn salvage(text: &str) -> Vec<(String, Value)> {
    let entry_at = |quote: usize| {
        let id = text.get(quote + 1..quote + 65).filter(|id| is_id(id))?;
        let value = text[quote + 65..].strip_prefix('"')?.trim_start().strip_prefix(':')?;
        let mut values = serde_json::Deserializer::from_str(value).into_iter::<Map<_, _>>();
        Some((id.to_owned(), Value::Object(values.next()?.ok()?)))
    };
    text.match_indices('"').filter_map(|(quote, _)| entry_at(quote)).collect()
}

/// Of two entries for one source, the one that was compiled last wins.
fn union(all: impl Iterator<Item = (String, Value)>) -> Entries {
    let mut entries = Entries::new();
    for (key, entry) in all {
        let time = entry["compiledAt"].as_str();
        if entries.get(&key).is_none_or(|known| known["compiledAt"].as_str() < time) {
            entries.insert(key, entry);
        }
    }
    entries
}
