//! Tells a formatter's change from an edit where only the hash of the exact text was recorded, as
//! by version 0.1 and by Lore. For that, the text with this hash has to be found again.

use std::cell::OnceCell;
use std::collections::HashMap;

use codelore_convert::Input;
use codelore_index::git;
use codelore_pages::Wiki;

use super::{RAW, Source, TEXT, originals, sha256, wording};

/// What was recorded of a text.
#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    pub(super) hash: &'a str,
    pub(super) words_hash: Option<&'a str>,
}

pub(super) struct History<'a> {
    wiki: &'a Wiki,
    /// The texts that git has of the sources, by their hashes.
    committed: OnceCell<HashMap<String, String>>,
}

impl<'a> History<'a> {
    pub(super) fn of(wiki: &'a Wiki) -> History<'a> {
        History { wiki, committed: OnceCell::new() }
    }

    /// Whether the source's text is the recorded one, however it is laid out.
    pub(super) fn is_as_recorded(&self, source: &Source, record: Record<'_>) -> bool {
        if record.hash == source.hash {
            return true;
        }
        let found = || {
            let committed = self.committed().get(record.hash).map(|text| wording::hash(text));
            committed.or_else(|| Some(wording::hash(&self.converted_again(source, record.hash)?)))
        };
        let words_hash = record.words_hash.map(str::to_owned).or_else(found);
        words_hash.is_some_and(|recorded| wording::agree(&recorded, &wording::hash(&source.text)))
    }

    /// The text with this hash, if git has it.
    pub(super) fn text_with(&self, hash: &str) -> Option<String> {
        self.committed().get(hash).cloned()
    }

    fn committed(&self) -> &HashMap<String, String> {
        self.committed.get_or_init(|| {
            // Without git there is no such text, and the source then counts as edited.
            let texts = git::versions(&self.wiki.root().join(RAW), TEXT).unwrap_or_default();
            texts.into_iter().map(|text| (sha256(text.as_bytes()), text)).collect()
        })
    }

    /// The text of the source's original, if that is the text with this hash.
    fn converted_again(&self, source: &Source, hash: &str) -> Option<String> {
        let name = originals::names(self.wiki, &source.id).ok()?.pop()?;
        let bytes = self.wiki.read(&super::file_of(&source.id, &name)).ok()??;
        let input = Input { name: &name, bytes: &bytes, media_type: None };
        let text = codelore_convert::convert(input).ok()?.markdown;
        // Another converter laid the same words out in its own way, and so got another hash.
        let is_untouched = sha256(&bytes) == source.id
            && source.meta.converted().is_none_or(|converted| converted.hash == hash);
        (is_untouched || sha256(text.as_bytes()) == hash).then_some(text)
    }
}
