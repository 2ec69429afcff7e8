//! Every place that calls a definition.

use std::collections::HashMap;

use codelore_context::Place;
use codelore_context::application::Wiring;
use codelore_context::callers::{self, Way};
use codelore_index::{Repo, Role};
use codelore_lang::{FileId, Relation, SymbolId};
use serde::Serialize;

use crate::cover::{cut, target_id};
use crate::error::from_index;
use crate::find::Describer;
use crate::wording::on_one_line;
use crate::{Codelore, Error, ErrorKind, Snapshot, entity};

/// The arguments of [`Codelore::callers`].
#[derive(Clone, Debug)]
pub struct CallersQuery {
    entity: String,
    kind: Option<String>,
    top: usize,
}

impl CallersQuery {
    /// Of a definition or a route: see [`CoverQuery::new`](crate::CoverQuery::new).
    pub fn new(entity: impl Into<String>) -> CallersQuery {
        CallersQuery { entity: entity.into(), kind: None, top: 0 }
    }

    /// Settles which namesake is meant by its kind, such as `class`.
    pub fn kind(self, kind: Option<String>) -> CallersQuery {
        CallersQuery { kind, ..self }
    }

    /// How long each list may be. The default, 0, is no limit.
    pub fn top(self, top: usize) -> CallersQuery {
        CallersQuery { top, ..self }
    }
}

/// Who calls a definition.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Callers {
    /// The id of the symbol that was meant.
    pub target: String,
    /// The certain ones first, and among those the project's own code before its tests.
    pub calls: Vec<CallSite>,
    /// Where it is named and not called, as a callback or a type is. Of one definition, only the first line.
    pub mentions: Vec<CallSite>,
    /// The methods and types that implement it, at any depth.
    pub implementations: Vec<CallSite>,
    /// The methods that override it or the types that extend it, at any depth.
    pub overrides: Vec<CallSite>,
    /// The counts, whatever the lists leave out.
    pub summary: CallersSummary,
}

/// [`Callers`] in numbers.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CallersSummary {
    /// How many calls are certain.
    pub certain: usize,
    /// How many are not.
    pub possible: usize,
    /// How many mentions there are.
    pub mentions: usize,
    /// How many implementations.
    pub implementations: usize,
    /// How many overrides.
    pub overrides: usize,
    /// The routes that it handles, such as `GET /users/{id}`, which anyone may request.
    pub routes: Vec<String>,
}

/// A line that uses a definition.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CallSite {
    /// The id of the definition that it is in, or the path for a file's top level.
    pub symbol: String,
    /// From the root.
    pub path: String,
    /// From 1.
    pub line: u32,
    /// The line itself, cut to 200 characters and with secrets masked.
    pub text: String,
    /// Whether it is bound to the target, by its language's rules or by its framework's.
    pub certain: bool,
    /// The id of the method that it is bound to, if the target overrides or implements that.
    pub through: Option<String>,
}

impl Codelore {
    /// Every call site of a definition, those in its own file too.
    ///
    /// ```
    /// # use codelore_api::{CallersQuery, Codelore};
    /// # let folder = tempfile::tempdir()?;
    /// std::fs::write(folder.path().join("tax.py"), "def add(): ...\ndef total(): return add()")?;
    /// # let codelore = Codelore::open(folder.path())?.cache_folder(None);
    /// let call = &codelore.callers(&CallersQuery::new("add"))?.calls[0];
    /// assert_eq!((call.symbol.as_str(), call.line), ("tax.py#total", 2));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn callers(&self, query: &CallersQuery) -> Result<Callers, Error> {
        self.with_snapshot(|snapshot| snapshot.callers(query))
    }
}

impl Snapshot {
    /// See [`Codelore::callers`].
    pub fn callers(&self, query: &CallersQuery) -> Result<Callers, Error> {
        let repo = self.repo()?;
        let entity = entity::resolve(repo, &query.entity, query.kind.as_deref())?;
        if entity.symbols.is_empty() && entity.lines.is_none() {
            let path = repo.path(entity.file);
            let hint = "name a definition, which `codelore outline` lists; `codelore deps --reverse` gives a file's users";
            return Err(Error::new(
                ErrorKind::Argument,
                format!("`{}` stands for all of {path}", query.entity),
                hint,
            ));
        }
        let wiring = Wiring::new(repo).map_err(from_index)?;
        let mut found = callers::of(&wiring, &entity);
        let is_test = |file| repo.role(file) == Some(Role::Test);
        found.calls.sort_by_key(|call| {
            (
                call.way > Way::Framework,
                call.way == Way::ByName,
                is_test(call.file),
                call.file,
                call.line,
            )
        });
        found.mentions.sort_by_key(|(place, _)| is_test(place.file));
        let (mut implementations, mut overrides): (Vec<_>, Vec<_>) =
            found.heirs.into_iter().partition(|&(_, relation)| relation == Relation::Implements);
        let certain = found.calls.iter().filter(|call| call.way <= Way::Framework).count();
        let summary = CallersSummary {
            certain,
            possible: found.calls.len() - certain,
            mentions: found.mentions.len(),
            implementations: implementations.len(),
            overrides: overrides.len(),
            routes: wiring
                .routes_handled_by(&entity)
                .map(|it| format!("{} {}", it.method, it.url))
                .collect(),
        };
        let mut possible = found.calls.split_off(certain);
        [&mut found.calls, &mut possible].into_iter().for_each(|list| _ = cut(list, query.top));
        [&mut implementations, &mut overrides]
            .into_iter()
            .for_each(|list| _ = cut(list, query.top));
        cut(&mut found.mentions, query.top);
        let mut quoter = Quoter { repo, files: HashMap::new() };
        let mut calls = Vec::new();
        for call in found.calls.iter().chain(&possible) {
            let through =
                if let Way::Through(base) = call.way { Some(repo.id(base)) } else { None };
            calls.push(CallSite {
                certain: call.way <= Way::Framework,
                through,
                ..quoter.site(call.from, call.line)?
            });
        }
        let mentions = found.mentions.iter().map(|&(place, line)| quoter.site(place, line));
        let mentions = mentions.collect::<Result<_, _>>()?;
        let mut heads = |heirs: Vec<(SymbolId, Relation)>| {
            heirs.into_iter().map(|(heir, _)| quoter.head(heir)).collect::<Result<_, _>>()
        };
        let (implementations, overrides) = (heads(implementations)?, heads(overrides)?);
        Ok(Callers {
            target: target_id(repo, &entity),
            calls,
            mentions,
            implementations,
            overrides,
            summary,
        })
    }
}

/// Reads each file once.
struct Quoter<'a> {
    repo: &'a Repo,
    /// Each with its lines, by their numbers in the file.
    files: HashMap<FileId, (Describer<'a>, HashMap<u32, String>)>,
}

impl<'a> Quoter<'a> {
    fn file(&mut self, file: FileId) -> Result<&(Describer<'a>, HashMap<u32, String>), Error> {
        if !self.files.contains_key(&file) {
            let describer = Describer::new(self.repo, file)?;
            let lines = describer.masked_lines().collect();
            self.files.insert(file, (describer, lines));
        }
        Ok(&self.files[&file])
    }

    fn site(&mut self, place: Place, line: u32) -> Result<CallSite, Error> {
        let text = self.file(place.file)?.1.get(&line).map(|text| on_one_line(text, 200));
        Ok(CallSite {
            symbol: place.id(self.repo),
            path: self.repo.path(place.file).to_owned(),
            line,
            text: text.unwrap_or_default(),
            certain: true,
            through: None,
        })
    }

    /// The line on which a definition's signature starts.
    fn head(&mut self, symbol: SymbolId) -> Result<CallSite, Error> {
        let line = self.file(symbol.file)?.0.line_of(symbol);
        self.site(symbol.into(), line)
    }
}
