//! Refuses what the index contradicts. Each check reads a few plain forms of English, and passes
//! whatever it cannot read or cannot disprove, which is left to the review.

mod calls;
mod figures;
mod names;
mod sentence;
mod types;
mod urls;
mod values;

use codelore_index::Role;
use codelore_lang::{FileId, Kind, SymbolId};
use codelore_pages::anchor::Anchor;
use rustc_hash::FxHashSet;

pub use self::names::{identifiers, looks_like_code};
use self::sentence::Sentence;
pub use self::urls::HTTP_METHODS;
use super::exhibit::Exhibit;

pub struct Proof<'a> {
    pub(super) exhibit: &'a Exhibit<'a>,
    /// The passages of ingested documents that were shown, each with its source's id.
    pub(super) documents: &'a [(String, String)],
    shown_names: FxHashSet<&'a str>,
    /// The files whose text must not bear anything out.
    withheld: Vec<FileId>,
}

impl<'a> Proof<'a> {
    pub fn new(exhibit: &'a Exhibit<'a>, documents: &'a [(String, String)]) -> Proof<'a> {
        let shown_names = identifiers(&exhibit.text).collect();
        Proof { exhibit, documents, shown_names, withheld: Vec::new() }
    }

    pub fn withholding(self, files: impl IntoIterator<Item = FileId>) -> Proof<'a> {
        Proof { withheld: files.into_iter().collect(), ..self }
    }

    /// Checks a text that rests on this code, and gives anchors for the routes and the definitions
    /// that it names.
    pub fn check(&self, text: &str, footing: &[&str]) -> Result<Vec<Anchor>, String> {
        let sentence = Sentence::new(text);
        let named = self.check_names(text)?;
        self.check_bases(&sentence)?;
        self.check_calls(&sentence)?;
        self.check_values(&sentence)?;
        let mut anchors = self.check_urls(&sentence, footing)?;
        let documents = self.documents.iter().map(|(_, passages)| passages.as_str());
        let values = named.iter().filter(|&&it| self.kind(it).is_data());
        let values = values.map(|&it| self.exhibit.source(it));
        figures::check(&sentence, footing.iter().copied().chain(values).chain(documents))?;
        anchors.extend(named.into_iter().filter_map(|symbol| self.anchor_of_mention(symbol)));
        Ok(anchors)
    }

    /// Every definition that a name such as `Cart.total` or `cart::total()` may mean. A member may
    /// be an inherited one.
    fn meanings(&self, name: &str) -> Vec<SymbolId> {
        let Some(path) = sentence::path_of(name) else { return Vec::new() };
        let (code, last) = (self.exhibit.code, path[path.len() - 1]);
        let all = self.named(last).into_iter();
        let all = all.filter(|&it| self.kind(it) != Kind::Implementation);
        let [.., owner, _] = path[..] else { return all.collect() };
        let owners = self.types_named(owner);
        if owners.is_empty() {
            let is_in_module =
                |it: &SymbolId| identifiers(code.repo.path(it.file)).any(|it| it == owner);
            return all.filter(|&it| code.repo.owner(it).is_none()).filter(is_in_module).collect();
        }
        let nearest = |&owner: &SymbolId| {
            let members = |class| all.clone().filter(move |&it| code.repo.owner(it) == Some(class));
            let mut found =
                self.lineage(owner).types.into_iter().map(|it| Vec::from_iter(members(it)));
            found.find(|members| !members.is_empty()).unwrap_or_default()
        };
        owners.iter().flat_map(nearest).collect()
    }

    /// The definitions with a bare name. Tests and built copies count only if nothing else has it.
    fn named(&self, name: &str) -> Vec<SymbolId> {
        let (repo, mut all) = (self.exhibit.code.repo, self.exhibit.code.named(name).to_vec());
        let counts = |it: &SymbolId| {
            repo.role(it.file) == Some(Role::Main)
                || self.exhibit.symbols.iter().any(|shown| shown.symbol == *it)
        };
        if all.iter().any(counts) {
            all.retain(counts);
        }
        all
    }

    fn kind(&self, symbol: SymbolId) -> Kind {
        self.exhibit.code.repo.definition(symbol).kind
    }

    /// A definition's head, as it is written.
    fn head(&self, symbol: SymbolId) -> &'a str {
        let code = self.exhibit.code;
        code.repo.definition(symbol).signature.of(code.text(symbol.file).unwrap_or_default())
    }
}

/// Whether `name` is in `text` as a whole identifier.
pub fn mentions(text: &str, name: &str) -> bool {
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    text.match_indices(name).any(|(at, _)| {
        !text[..at].ends_with(is_in_name) && !text[at + name.len()..].starts_with(is_in_name)
    })
}
