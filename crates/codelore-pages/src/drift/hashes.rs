//! The hashes that the parts of the code have now, in each version that an anchor may store.

use codelore_index::git;
use codelore_lang::{FileId, Fingerprint, Kind, Outline, Span, SymbolId, paths};

use super::CurrentCode;
use crate::anchor::{Anchor, Basis, Hash, HashVersion, HashedPart};
use crate::quote;

impl CurrentCode<'_> {
    /// There is none if that part did not parse.
    pub(super) fn hash_of_symbol(
        &self,
        symbol: SymbolId,
        part: HashedPart,
        version: HashVersion,
    ) -> Option<Hash> {
        self.hash_as(symbol, part, version, self.repo.name(symbol))
    }

    /// The hash that a symbol would have under this name.
    pub(super) fn hash_as(
        &self,
        symbol: SymbolId,
        part: HashedPart,
        version: HashVersion,
        name: &str,
    ) -> Option<Hash> {
        let (definition, own_name) = (self.repo.definition(symbol), self.repo.name(symbol));
        let outline = (part != HashedPart::Body).then(|| Outline::with(definition));
        let value = match version {
            HashVersion::First => self.first_hash_as(symbol, part, name),
            HashVersion::Second if name == own_name => {
                self.parsed(symbol.file, outline)?.of_definition(definition)
            }
            HashVersion::Second => {
                self.parsed(symbol.file, outline)?.of_renamed(definition, own_name, name)
            }
        };
        // The head of an `impl` says for which types and builds its members exist.
        let parent =
            definition.parent.map(|parent| self.repo.facts(symbol.file).definition(parent));
        let value = match parent.filter(|parent| parent.kind == Kind::Implementation) {
            Some(block) if version != HashVersion::First => value?.within(
                self.parsed(symbol.file, Some(Outline::with(block)))?.of_definition(block)?,
            ),
            _ => value?,
        };
        Some(Hash { version, value })
    }

    /// The definition that an anchor's hash was taken from, if one of the last commits has it.
    pub fn as_it_was(&self, anchor: &Anchor) -> Option<String> {
        let (path, local_id) = (&anchor.target.path, anchor.target.symbol.as_ref()?);
        let Basis::Hash(HashedPart::Body, Some(hash)) = anchor.basis else { return None };
        let language = self.repo.source(self.repo.file_at(path)?)?.language;
        git::recent_versions(self.repo.root(), path).into_iter().find_map(|text| {
            let facts = language.collect(path, &text);
            let (_, definition) =
                facts.indexed_definitions().find(|it| facts.local_id(it.0) == *local_id)?;
            let mut value = language.canonical(path, &text).of_definition(definition)?;
            let parent = definition.parent.map(|it| facts.definition(it));
            if let Some(block) = parent.filter(|it| it.kind == Kind::Implementation) {
                let heads =
                    language.canonical_signatures(path, &text, &facts, Outline::with(block));
                value = value.within(heads.of_definition(block)?);
            }
            (value == hash.value).then(|| definition.span.of(&text).to_owned())
        })
    }

    /// The hashes that a part of a file may have. Where there are several, those of both versions
    /// come in the same order.
    pub fn hashes_of_file(
        &self,
        file: FileId,
        part: HashedPart,
        version: HashVersion,
    ) -> Vec<Hash> {
        let Some(text) = self.text(file) else { return Vec::new() };
        let (doc, is_first) = (self.repo.facts(file).doc, version == HashVersion::First);
        let mut values = match (part, self.repo.source(file).map(|source| source.language)) {
            (HashedPart::Text, _) => {
                let hash = if is_first { Fingerprint::of_words } else { Fingerprint::of_prose };
                quote::quotable_passages(self.repo, file, text)
                    .iter()
                    .map(|opening| hash(opening))
                    .collect()
            }
            (HashedPart::Doc, Some(language)) if is_first => {
                Vec::from_iter(doc.map(|doc| language.fingerprint(text, doc, Some(doc))))
            }
            (HashedPart::Doc, Some(_)) => {
                Vec::from_iter(doc.map(|doc| Fingerprint::of_doc(doc.of(text))))
            }
            (HashedPart::TopLevel, Some(_)) => Vec::from_iter(
                self.parsed(file, None).and_then(|it| it.of_top_level(self.repo.facts(file))),
            ),
            (_, Some(language)) if is_first => {
                vec![language.fingerprint(text, Span::new(0, text.len() as u32), None)]
            }
            (_, Some(_)) => {
                Vec::from_iter(self.parsed(file, None).and_then(|parsed| parsed.of_file()))
            }
            (_, None) if is_first => vec![Fingerprint::of_words(text)],
            (_, None) if quote::is_markdown(self.repo.path(file)) => {
                vec![Fingerprint::of_prose(text)]
            }
            (_, None) => vec![Fingerprint::of_text(text)],
        };
        if !matches!(part, HashedPart::Text | HashedPart::Doc) {
            values.extend(self.hash_as_plain_text(file, is_first));
        }
        values.into_iter().map(|value| Hash { version, value }).collect()
    }

    /// Earlier releases did not parse notebooks, Astro files and programs with no extension, so
    /// their anchors have the hash of the text.
    fn hash_as_plain_text(&self, file: FileId, is_first: bool) -> Option<Fingerprint> {
        let extension = paths::extension(self.repo.path(file));
        self.repo.source(file).filter(|_| matches!(extension, None | Some("astro" | "ipynb")))?;
        let text = self.repo.stored_text(file).ok()??;
        Some(if is_first { Fingerprint::of_words(&text) } else { Fingerprint::of_text(&text) })
    }

    fn first_hash_as(&self, symbol: SymbolId, part: HashedPart, name: &str) -> Option<Fingerprint> {
        let (language, source) = (self.repo.source(symbol.file)?.language, self.text(symbol.file)?);
        let (definition, own) = (self.repo.definition(symbol), self.repo.name(symbol));
        let code = if part == HashedPart::Body { definition.span } else { definition.signature };
        if name == own {
            return Some(language.fingerprint(source, code, definition.doc));
        }
        let is_in_name = |character: char| character.is_alphanumeric() || character == '_';
        let start = definition.span.start.min(definition.doc.map_or(u32::MAX, |doc| doc.start));
        let renamed = |end: u32| {
            let words = Span::new(start, end.max(start))
                .of(source)
                .split_inclusive(|sign| !is_in_name(sign));
            let rename = |word: &str| match word.trim_end_matches(|sign| !is_in_name(sign)) == own {
                true => word.replacen(own, name, 1),
                false => word.to_owned(),
            };
            words.map(rename).collect::<String>()
        };
        let moved = |span: Span| {
            Span::new(renamed(span.start).len() as u32, renamed(span.end).len() as u32)
        };
        Some(language.fingerprint(
            &renamed(definition.span.end),
            moved(code),
            definition.doc.map(moved),
        ))
    }
}
