//! Symbols and files in Markdown, each with its anchor and with secrets masked.

use codelore_context::application::is_method;
use codelore_context::words;
use codelore_graph::Node;
use codelore_lang::{FileId, Fingerprint, Language, SymbolId, paths};
use codelore_pages::anchor::{Anchor, Basis, HashVersion, HashedPart, Target};
use codelore_pages::drift::Fact;
use codelore_pages::escape::escape;
use codelore_pages::markdown;
use codelore_pages::quote::{Origin, quoted_opening};
use codelore_text::secrets;

use super::atlas::Atlas;
use super::draft::{Cited, Draft, Quota};

const LONGEST_SIGNATURE: usize = 110;
const LONGEST_PATH: usize = 56;
pub(super) const FEW_NAMES: Quota = Quota { most: 3, floor: 0.25 };

impl<'a> Atlas<'a> {
    pub(super) fn target(&self, symbol: SymbolId) -> Target {
        self.code.target(symbol)
    }

    /// A symbol's bare name.
    pub(super) fn mention(&self, symbol: SymbolId) -> Cited {
        Cited::new(
            markdown::code(self.repo.name(symbol)),
            self.target(symbol).anchor(Basis::Presence),
        )
    }

    /// The opening of a symbol's doc comment.
    pub(super) fn symbol_doc(&self, symbol: SymbolId, room: usize) -> Option<Cited> {
        let (language, source) = self.source(symbol.file)?;
        let doc = language.doc_text(source, self.repo.definition(symbol).doc?);
        Some(Cited::new(
            quoted_opening(&doc, room, Origin::Comment)?,
            self.signature_anchor(symbol)?,
        ))
    }

    /// The first sentence of a symbol's doc comment, unless that only spells out its name.
    pub(super) fn telling_doc(&self, symbol: SymbolId) -> Option<Cited> {
        let name: Vec<String> = words::normalized(&self.repo.qualified_name(symbol)).collect();
        let is_filler =
            |word: &str| matches!(word, "a" | "an" | "the" | "is" | "class" | "struct" | "type");
        self.symbol_doc(symbol, 0).filter(|doc| {
            words::normalized(&doc.text).any(|word| !name.contains(&word) && !is_filler(&word))
        })
    }

    pub(super) fn cite(&self, text: String, fact: Fact) -> Cited {
        Cited::new(text, fact.anchor(self.repo))
    }

    /// For what is quoted from anywhere in a file.
    pub(super) fn whole_file(&self, file: FileId) -> Option<Anchor> {
        let hash =
            *self.code.hashes_of_file(file, HashedPart::Body, HashVersion::NEWEST).first()?;
        Some(Target::file(self.repo.path(file)).hashed(HashedPart::Body, hash.value))
    }

    /// The opening of a file's own doc comment.
    pub(super) fn file_doc(&self, file: FileId, room: usize) -> Option<Cited> {
        let doc = self.repo.facts(file).doc?;
        let (language, source) = self.source(file)?;
        let hash = Fingerprint::of_doc(doc.of(source));
        let text = quoted_opening(&language.doc_text(source, doc), room, Origin::Comment)?;
        Some(Cited::new(text, Target::file(self.repo.path(file)).hashed(HashedPart::Doc, hash)))
    }

    /// The definition that a file is named for.
    pub(super) fn namesake_of(&self, node: Node) -> Option<SymbolId> {
        let letters = |name: &str| name.replace(['_', '-'], "").to_lowercase();
        let stem = letters(paths::stem(self.path(node)));
        let mut symbols = self.symbols_of(node).iter().map(|&(symbol, _)| symbol);
        symbols.find(|&symbol| letters(self.repo.name(symbol)) == stem)
    }

    fn signature_anchor(&self, symbol: SymbolId) -> Option<Anchor> {
        self.code.anchor_on(symbol, HashedPart::Signature)
    }

    fn source(&self, file: FileId) -> Option<(Language, &str)> {
        Some((self.repo.source(file)?.language, self.text(file)?))
    }
}

impl Draft<'_> {
    /// A link to a file or folder, shown by its path below `home`.
    pub(super) fn path_link(&self, path: &str, home: &str) -> Cited {
        let shown =
            &abridged(paths::below(home, path).filter(|rest| !rest.is_empty()).unwrap_or(path));
        Cited::new(
            self.code_link(&markdown::code(shown), path),
            Target::file(path).anchor(Basis::Presence),
        )
    }

    /// A link to a file, shown by its path.
    pub(super) fn path_of(&self, file: FileId) -> Cited {
        self.path_link(self.atlas.repo.path(file), "")
    }

    /// A link to a file, shown by its name and that of its folder.
    pub(super) fn file_link(&self, file: FileId) -> Cited {
        let path = self.atlas.repo.path(file);
        self.path_link(path, paths::parent(paths::parent(path)))
    }

    /// A symbol's name as a link to its file.
    pub(super) fn symbol_link(&self, symbol: SymbolId) -> Cited {
        let repo = self.atlas.repo;
        // Where a framework finds a function by its file, the name is the same for all.
        if matches!(repo.name(symbol), "default" | "handler" | "load")
            || is_method(repo.name(symbol)) && repo.owner(symbol).is_none()
        {
            return Cited { text: self.file_link(symbol.file).text, ..self.atlas.mention(symbol) };
        }
        let link =
            self.code_link(&markdown::code(&repo.qualified_name(symbol)), repo.path(symbol.file));
        Cited { text: link, ..self.atlas.mention(symbol) }
    }

    /// A link to the definition around a place, or else to its file.
    pub(super) fn place_link(&self, place: codelore_frameworks::Place) -> Cited {
        place.symbol().map_or_else(|| self.file_link(place.file), |symbol| self.symbol_link(symbol))
    }

    /// A symbol's signature as a link to its file.
    pub(super) fn signature(&self, symbol: SymbolId) -> Cited {
        let atlas = self.atlas;
        let Some(((language, source), anchor)) =
            atlas.source(symbol.file).zip(atlas.signature_anchor(symbol))
        else {
            return atlas.mention(symbol);
        };
        let signature = language.signature(source, atlas.repo.definition(symbol));
        let signature = shortened(&secrets::mask(&signature), atlas.repo.name(symbol));
        Cited::new(
            self.code_link(&markdown::code(&signature), atlas.repo.path(symbol.file)),
            anchor,
        )
    }

    /// The heaviest few of `symbols` by name, for the line with this key.
    pub(super) fn mentions(
        &self,
        key: &str,
        quota: Quota,
        symbols: &[(SymbolId, f64)],
    ) -> Vec<Cited> {
        let mark = |&symbol: &SymbolId| {
            let Target { path, symbol } = self.atlas.target(symbol);
            format!("code:{}#{}@p1", escape(&path), escape(&symbol.unwrap_or_default()))
        };
        let names_a_symbol = |field: &str| field.contains('#') && field.ends_with("@p1");
        if self.holds(key) && !self.old_text(key).split_whitespace().any(names_a_symbol) {
            return Vec::new();
        }
        let chosen = self.choose_names(key, quota, symbols.iter().copied(), mark);
        chosen.into_iter().map(|symbol| self.atlas.mention(symbol)).collect()
    }

    /// What a file is for: its own words if it has any, and what it defines.
    pub(super) fn about_file(&self, key: &str, node: Node) -> [Option<Cited>; 2] {
        let (atlas, file) = (self.atlas, self.atlas.repo.file_of(node));
        let symbols = atlas.symbols_of(node);
        let namesake = atlas.namesake_of(node).filter(|&it| symbols[0].0 == it);
        // In Go, the comment at the top of any file describes the whole package.
        let has_own_doc =
            atlas.repo.source(file).is_some_and(|it| !it.language.has_folder_packages());
        let doc = has_own_doc.then(|| atlas.file_doc(file, 0)).flatten();
        let namesake_doc = namesake.filter(|_| doc.is_none()).and_then(|it| atlas.telling_doc(it));
        // A file that is named for all that it has needs no word on that.
        let is_all_said = namesake.is_some()
            && symbols.get(1).is_none_or(|second| second.1 < symbols[0].1 * FEW_NAMES.floor);
        let names = Cited::list("Defines ", self.mentions(key, FEW_NAMES, symbols), ".");
        let (doc, names) = (doc.or(namesake_doc), names.filter(|_| !is_all_said));
        [doc, names]
    }
}

/// A long path without its middle, which in deep trees is the same for every file.
fn abridged(path: &str) -> String {
    let parts: Vec<&str> = path.split('/').collect();
    match &parts[..] {
        [first, second, _, _, .., folder, name] if path.len() > LONGEST_PATH && parts.len() > 7 => {
            format!("{first}/{second}/…/{folder}/{name}")
        }
        _ => path.to_owned(),
    }
}

/// A signature without the keywords that nearly all share, and cut short if it is long.
fn shortened(signature: &str, name: &str) -> String {
    let keywords = ["export ", "default ", "declare ", "pub ", "public "];
    let signature =
        keywords.iter().fold(signature, |rest, it| rest.strip_prefix(it).unwrap_or(rest));
    let signature = signature.trim_end_matches(" =>").trim_end_matches(" =");
    // The props that a component takes apart are many, and change often.
    if let Some((before, rest)) = signature.split_once("({ ")
        && let Some((_, after)) = rest
            .split_once("}: ")
            .or(rest.split_once("})").map(|(_, it)| ("", it)).filter(|it| it.1.is_empty()))
    {
        let after = if after.is_empty() { ")".to_owned() } else { format!(": {after}") };
        return shortened(&format!("{before}({{…}}{after}"), name);
    }
    if !signature.contains(name) {
        return shortened(&format!("{name}: {signature}"), name);
    }
    let mut head = &signature[..signature.floor_char_boundary(LONGEST_SIGNATURE)];
    if head.len() < signature.len() {
        let cuts = [" where ", " implements ", ", ", " "].map(|separator| head.rfind(separator));
        head = &head[..cuts.into_iter().flatten().next().unwrap_or(head.len())];
    }
    // That of a function which is an argument ends inside the call.
    let mut closers = Vec::new();
    for character in head.chars() {
        match "([{".find(character) {
            Some(kind) => closers.push([')', ']', '}'][kind]),
            None if closers.last() == Some(&character) => drop(closers.pop()),
            None => {}
        }
    }
    if head.len() == signature.len() && closers.is_empty() {
        return signature.to_owned();
    }
    let comma = if signature[head.len()..].starts_with(',') { "," } else { "" };
    format!("{head}{comma} …{}", closers.iter().rev().collect::<String>())
}
