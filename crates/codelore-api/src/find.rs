//! Definitions by name.

use codelore_context::Entity;
use codelore_context::application::{RouteName, entity_of_route, entity_of_table, tables_named};
use codelore_context::lookup::{self, Fit};
use codelore_index::Repo;
use codelore_lang::{FileId, Kind, LineIndex, SymbolId};
use codelore_text::notebook::Listing;
use codelore_text::secrets;
use serde::Serialize;

use crate::cover::target_id;
use crate::entity::{ROUTE, TABLE, kind_filter, sort_matches, wants};
use crate::error::from_index;
use crate::{Codelore, Error, Snapshot};

/// The arguments of [`Codelore::find`].
#[derive(Clone, Debug)]
pub struct FindQuery {
    name: String,
    kind: Option<String>,
    top: usize,
}

impl FindQuery {
    /// The 20 best matches for a name, a qualified name, a part of one, or a misspelling. A route
    /// such as `GET /users/{id}` finds its handler, and a table's name its model.
    pub fn new(name: impl Into<String>) -> FindQuery {
        FindQuery { name: name.into(), kind: None, top: 20 }
    }

    /// Only definitions of this kind, such as `function`. `type` stands for every kind of type.
    pub fn kind(self, kind: Option<String>) -> FindQuery {
        FindQuery { kind, ..self }
    }

    /// How many to give, with 0 for all.
    pub fn top(self, top: usize) -> FindQuery {
        FindQuery { top, ..self }
    }
}

/// The definitions that fit a name.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Found {
    /// The best fits first, then the project's own code, then what is used most.
    pub symbols: Vec<Symbol>,
    /// How many there are in all.
    pub total: usize,
}

/// A definition.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Symbol {
    /// Such as `shop/cart.py#Cart.total`. Every operation takes it as an entity.
    pub id: String,
    /// Such as `total`.
    pub name: String,
    /// Such as `Cart.total`.
    pub qualified_name: String,
    /// Such as `method`. It is `route` for a handler with no name, and `table` for one in a schema.
    pub kind: &'static str,
    /// From the root.
    pub path: String,
    /// The first and the last, from 1, with the doc comment and decorators.
    pub lines: [u32; 2],
    /// The line on which the signature starts.
    pub line: u32,
    /// On one line.
    pub signature: String,
    /// The first sentence of its doc comment.
    pub doc: Option<String>,
    /// `public`, `internal` or `private`.
    pub visibility: &'static str,
    /// How its name fits the one that was asked for.
    pub fit: NameFit,
}

/// How well a name fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum NameFit {
    /// It is the same.
    Exact,
    /// It is the same but for case and underscores.
    Spelling,
    /// What was asked for is a part of it.
    Part,
    /// What was asked for may be a misspelling of it.
    Fuzzy,
}

impl Codelore {
    /// Finds definitions by name. Fuzzy matches are given only if no name is exactly right.
    ///
    /// ```
    /// # use codelore_api::{Codelore, FindQuery};
    /// # let folder = tempfile::tempdir()?;
    /// # std::fs::write(folder.path().join("cart.py"), "class Cart:\n    def total(self): ...")?;
    /// # let codelore = Codelore::open(folder.path())?.cache_folder(None);
    /// let found = codelore.find(&FindQuery::new("Cart.total"))?;
    /// assert_eq!(found.symbols[0].id, "cart.py#Cart.total");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn find(&self, query: &FindQuery) -> Result<Found, Error> {
        self.with_snapshot(|snapshot| snapshot.find(query))
    }
}

impl Snapshot {
    /// See [`Codelore::find`].
    pub fn find(&self, query: &FindQuery) -> Result<Found, Error> {
        let admits = kind_filter(query.kind.as_deref())?;
        let repo = self.repo()?;
        let mut found = lookup::matches(repo, &query.name, admits);
        let mut symbols = in_application(repo, query, &found)?;
        let is_route = !symbols.is_empty() && RouteName::parse(&query.name).is_some();
        found.retain(|&(symbol, _)| !is_route && symbols.iter().all(|it| it.id != repo.id(symbol)));
        if !symbols.is_empty() || found.iter().any(|&(_, fit)| fit <= Fit::ThroughModules) {
            found.retain(|&(_, fit)| fit < Fit::Fuzzy);
        }
        if found.len() > 1 {
            sort_matches(repo, self.usage(repo), &mut found);
        }
        let total = symbols.len() + found.len();
        let top = if query.top == 0 { usize::MAX } else { query.top };
        symbols.truncate(top);
        for &(symbol, fit) in found.iter().take(top - symbols.len()) {
            symbols.push(describe(repo, symbol, fit)?);
        }
        Ok(Found { symbols, total })
    }
}

/// The routes or tables of that name. A search that has `found` a type or a function does not wait
/// for the application to be worked out.
fn in_application(
    repo: &Repo,
    query: &FindQuery,
    found: &[(SymbolId, Fit)],
) -> Result<Vec<Symbol>, Error> {
    let (name, kind) = (query.name.trim(), query.kind.as_deref());
    let is_answer = |&(symbol, fit): &(SymbolId, Fit)| {
        let kind = repo.definition(symbol).kind;
        fit <= Fit::ThroughModules && (kind.is_type() || kind == Kind::Function)
    };
    let application = || repo.application().map_err(from_index);
    let mut symbols: Vec<Symbol> = Vec::new();
    let mut add = |entity: Entity, label: String, kind: &'static str, signature: String| {
        let symbol = match entity.symbols.first() {
            Some(&symbol) => describe(repo, symbol, Fit::Exact)?,
            None => describe_lines(repo, &entity, label, kind, signature),
        };
        symbols.extend(symbols.iter().all(|known| known.id != symbol.id).then_some(symbol));
        Ok::<(), Error>(())
    };
    if let Some(route_name) = RouteName::parse(name).filter(|_| wants(kind, ROUTE)) {
        for route in route_name.best_of(&application()?.routes) {
            let label = format!("{} {}", route.method, route.url);
            add(entity_of_route(route), label, ROUTE, route.framework.clone())?;
        }
    } else if wants(kind, TABLE) && !found.iter().any(is_answer) {
        for table in tables_named(application()?, name) {
            let fields: Vec<&str> = table.fields.iter().map(|field| &*field.name).collect();
            add(entity_of_table(table), table.name.clone(), TABLE, fields.join(", "))?;
        }
    }
    Ok(symbols)
}

fn describe_lines(
    repo: &Repo,
    entity: &Entity,
    name: String,
    kind: &'static str,
    signature: String,
) -> Symbol {
    let lines = entity.lines.unwrap_or_default();
    Symbol {
        id: target_id(repo, entity),
        qualified_name: name.clone(),
        name,
        kind,
        path: repo.path(entity.file).to_owned(),
        lines,
        line: lines[0],
        signature,
        doc: None,
        visibility: "public",
        fit: NameFit::Exact,
    }
}

fn describe(repo: &Repo, symbol: SymbolId, fit: Fit) -> Result<Symbol, Error> {
    Ok(Describer::new(repo, symbol.file)?.symbol(symbol, fit))
}

/// Describes the definitions of one file, which it reads once.
pub(crate) struct Describer<'a> {
    repo: &'a Repo,
    listing: Listing,
    lines: LineIndex,
}

impl<'a> Describer<'a> {
    pub(crate) fn new(repo: &'a Repo, file: FileId) -> Result<Describer<'a>, Error> {
        let listing = repo.listing(file).map_err(from_index)?.unwrap_or_default();
        Ok(Describer { repo, lines: LineIndex::new(&listing.text), listing })
    }

    /// The line on which a definition's signature starts.
    pub(crate) fn line_of(&self, symbol: SymbolId) -> u32 {
        let start = self.repo.definition(symbol).signature.start;
        self.listing.file_line(self.lines.line_of(start) as usize - 1)
    }

    /// Each line with its number in the file, and with secrets masked.
    pub(crate) fn masked_lines(&self) -> impl Iterator<Item = (u32, String)> {
        let masked = secrets::mask(&self.listing.text);
        let lines = masked.lines().enumerate();
        lines
            .map(|(at, line)| (self.listing.file_line(at), line.to_owned()))
            .collect::<Vec<_>>()
            .into_iter()
    }

    pub(crate) fn symbol(&self, symbol: SymbolId, fit: Fit) -> Symbol {
        let (repo, text) = (self.repo, &self.listing.text);
        let definition = repo.definition(symbol);
        let language = repo.source(symbol.file).map(|source| source.language);
        let masked = |text: String| secrets::mask(&text).into_owned();
        Symbol {
            id: repo.id(symbol),
            name: repo.name(symbol).to_owned(),
            qualified_name: repo.qualified_name(symbol),
            kind: definition.kind.name(),
            path: repo.path(symbol.file).to_owned(),
            lines: definition.lines,
            line: self.line_of(symbol),
            signature: language
                .map(|it| masked(it.signature(text, definition)))
                .unwrap_or_default(),
            doc: language
                .zip(definition.doc)
                .and_then(|(it, doc)| it.doc_summary(text, doc))
                .map(masked),
            visibility: definition.visibility.name(),
            fit: match fit {
                Fit::Exact | Fit::ThroughModules => NameFit::Exact,
                Fit::Spelling => NameFit::Spelling,
                Fit::Part => NameFit::Part,
                Fit::Fuzzy => NameFit::Fuzzy,
            },
        }
    }
}
