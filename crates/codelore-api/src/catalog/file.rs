//! One file's text, as it may be shown.

use codelore_context::lookup;
use codelore_lang::{FileId, Kind, Shade, SymbolId};
use codelore_text::notebook::{Listing, Part, Place};
use codelore_text::secrets;
use serde::Serialize;

use super::Catalog;
use crate::error::from_index;
use crate::{Error, ErrorKind};

/// A file of the repository, in any language or none.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SourceFile {
    /// From the root.
    pub path: String,
    /// In lower case, if it is a source file.
    pub language: Option<&'static str>,
    /// The innermost domain that it belongs to.
    pub domain: Option<String>,
    /// With secrets masked. Every line keeps its number, but of a notebook it is the cells.
    pub text: String,
    /// For a notebook: the line of its JSON, from 1, that holds each line of the text. A line that
    /// only marks a cell has none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub file_lines: Vec<Option<u32>>,
    /// Those that can be named from outside a function, in order.
    pub definitions: Vec<Definition>,
    /// In order, and never overlapping.
    pub highlights: Vec<Highlight>,
    /// The ids of the pages with a line that rests on it.
    pub cited_by: Vec<String>,
}

/// Where a definition is.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Definition {
    /// Such as `shop/cart.py#Cart.total`.
    pub id: String,
    /// Such as `Cart.total`.
    pub qualified_name: String,
    /// Such as `method`.
    pub kind: &'static str,
    /// From the root.
    pub path: String,
    /// The first and the last, from 1.
    pub lines: [u32; 2],
}

/// A stretch of a file's text.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Highlight {
    /// Its first byte, and the one after its last.
    pub bytes: [usize; 2],
    /// What it is.
    pub kind: HighlightKind,
    /// The id of the definition whose name it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symbol: Option<String>,
}

/// What a stretch of source is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum HighlightKind {
    /// A comment of any sort.
    Comment,
    /// A literal string or character.
    String,
    /// A literal number.
    Number,
    /// A word of the language.
    Keyword,
    /// The name of a definition, where it is defined.
    Definition,
}

impl Catalog {
    /// The paths that [`Catalog::file`] takes, sorted: all that is indexed, but for files that
    /// exist to hold secrets.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.repo
            .files()
            .map(|(_, file)| file.path.as_str())
            .filter(|path| !secrets::is_secret_file(path))
    }

    /// The file with this path. Only what the index lists is ever read.
    pub fn file(&self, path: &str) -> Result<SourceFile, Error> {
        let refused =
            |why: &str, hint: &str| Error::new(ErrorKind::Argument, format!("{path} {why}"), hint);
        let file = self.repo.files().find(|(_, file)| file.path == path).map(|it| it.0);
        let file = file.filter(|_| !secrets::is_secret_file(path));
        let file = file.ok_or_else(|| {
            let hint = "paths start at the root; ignored files and files of secrets are not shown";
            refused("is not a file that can be shown", hint)
        })?;
        let original = self.repo.stored_text(file).map_err(from_index)?;
        let original = original.ok_or_else(|| {
            refused("is not text, or is over 4 MiB", "open it with another program")
        })?;
        let Listing { text: original, places } = Listing::of_file(path, original);
        let file_line = |place: &Place| (place.part != Part::Heading).then_some(place.file_line);
        let (text, source) = (secrets::mask(&original).into_owned(), self.repo.source(file));
        let symbols: Vec<SymbolId> = source.iter().flat_map(|_| self.outline(file)).collect();
        let shades = source.map(|it| it.language.highlight(&text)).unwrap_or_default();
        let mut highlights: Vec<Highlight> = shades.into_iter().map(shaded).collect();
        highlights.extend(self.names(&symbols, &original, &text));
        highlights.sort_by_key(|it| (it.bytes[0], it.symbol.is_none()));
        highlights.dedup_by(|later, earlier| later.bytes[0] < earlier.bytes[1]);
        let citing = self.pages.iter().filter(|page| {
            page.lines.iter().flat_map(|it| &it.code).any(|it| it.path.as_deref() == Some(path))
        });
        let domain = source.map(|it| self.domains.domain_of[it.node as usize]);
        Ok(SourceFile {
            path: path.to_owned(),
            language: source.map(|it| it.language.name()),
            domain: domain.map(|it| self.domains.list[it].name.clone()),
            definitions: symbols.iter().map(|&it| self.definition(it)).collect(),
            cited_by: citing.map(|page| page.summary.id.clone()).collect(),
            highlights,
            file_lines: places.iter().map(file_line).collect(),
            text,
        })
    }

    /// At most `top` of the project's own definitions, the most used first.
    pub fn key_definitions(&self, top: usize) -> Vec<Definition> {
        let all = self.repo.sources().flat_map(|(file, _)| self.outline(file));
        let own = all.filter(|&it| !lookup::is_aside(&self.repo, it));
        let mut weighed: Vec<_> = own.map(|it| (self.usage.weight(&self.repo, it), it)).collect();
        weighed.sort_by(|a, b| b.0.total_cmp(&a.0));
        weighed.into_iter().take(top).map(|(_, symbol)| self.definition(symbol)).collect()
    }

    fn outline(&self, file: FileId) -> impl Iterator<Item = SymbolId> {
        let facts = self.repo.facts(file);
        let listed = self.repo.symbols_of(file).filter(|(_, it)| {
            let parent = it.parent.map(|parent| facts.definition(parent).kind);
            it.kind != Kind::Implementation
                && parent.is_none_or(|kind| {
                    kind == Kind::Module || kind.has_members() && !it.kind.is_data()
                })
        });
        listed.map(|it| it.0)
    }

    fn definition(&self, symbol: SymbolId) -> Definition {
        let definition = self.repo.definition(symbol);
        Definition {
            id: self.repo.id(symbol),
            qualified_name: self.repo.qualified_name(symbol),
            kind: definition.kind.name(),
            path: self.repo.path(symbol.file).to_owned(),
            lines: definition.lines,
        }
    }

    /// Masking moves bytes but no lines, so each name is looked for on its signature's first line.
    fn names(&self, symbols: &[SymbolId], original: &str, text: &str) -> Vec<Highlight> {
        const REACH: usize = 300;
        let starts = |text: &str| -> Vec<usize> {
            std::iter::once(0).chain(text.match_indices('\n').map(|it| it.0 + 1)).collect()
        };
        let (old_starts, new_starts) = (starts(original), starts(text));
        let name = |&symbol: &SymbolId| {
            let (name, signature) =
                (self.repo.name(symbol), self.repo.definition(symbol).signature);
            let line = old_starts.partition_point(|&start| start <= signature.start as usize) - 1;
            let from = new_starts.get(line)? + signature.start as usize - old_starts.get(line)?;
            let near = text.get(from..text.floor_char_boundary(from + REACH))?.lines().next()?;
            let is_word = |it: char| it.is_alphanumeric() || it == '_';
            let (at, _) = near.match_indices(name).find(|&(at, _)| {
                !near[..at].ends_with(is_word) && !near[at + name.len()..].starts_with(is_word)
            })?;
            let bytes = [from + at, from + at + name.len()];
            Some(Highlight {
                bytes,
                kind: HighlightKind::Definition,
                symbol: Some(self.repo.id(symbol)),
            })
        };
        symbols.iter().filter_map(name).collect()
    }
}

fn shaded((range, shade): (std::ops::Range<usize>, Shade)) -> Highlight {
    let kind = match shade {
        Shade::Comment => HighlightKind::Comment,
        Shade::String => HighlightKind::String,
        Shade::Number => HighlightKind::Number,
        Shade::Keyword => HighlightKind::Keyword,
    };
    Highlight { bytes: [range.start, range.end], kind, symbol: None }
}
