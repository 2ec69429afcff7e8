//! What a claim is checked against: the code that it cites, and the rest of what was shown.

use std::collections::BTreeSet;

use codelore_frameworks::Application;
use codelore_index::Repo;
use codelore_lang::{FileId, SymbolId};
use codelore_pages::anchor::{Anchor, Basis, HashVersion, HashedPart, Target};
use codelore_wiki::compile::code::exhibit::Exhibit;
use codelore_wiki::compile::code::footing::footing;
use codelore_wiki::compile::code::proof::{Proof, identifiers, looks_like_code, mentions};

use super::Desk;

const LONGEST_TEXT: usize = 500;

/// All that one call showed.
pub(super) struct Shown<'a> {
    pub(super) exhibit: &'a Exhibit<'a>,
    pub(super) application: &'a Application,
    pub(super) files: &'a [FileId],
    pub(super) held_out: &'a BTreeSet<FileId>,
    pub(super) names: Proof<'a>,
}

/// The definition or file that a requirement is about.
pub(super) struct Subject<'a> {
    pub(super) shown: &'a Shown<'a>,
    pub(super) file: FileId,
    pub(super) symbol: Option<SymbolId>,
    /// Its qualified name, or its path.
    pub(super) label: String,
    pub(super) source: &'a str,
    /// Its own first, and then those of whatever else the requirement rests on.
    pub(super) anchors: Vec<Anchor>,
    /// If not, a route that it names gets no anchor, since that would pass for the one that it is about.
    pub(super) may_name_routes: bool,
}

impl Desk<'_> {
    pub(super) fn shown<'a>(
        &'a self,
        exhibit: &'a Exhibit<'a>,
        files: &'a [FileId],
        names: Proof<'a>,
    ) -> Shown<'a> {
        let names = names.withholding(self.held_out.iter().copied());
        Shown {
            exhibit,
            application: self.project.application,
            files,
            held_out: &self.held_out,
            names,
        }
    }
}

impl<'a> Shown<'a> {
    pub(super) fn repo(&self) -> &'a Repo {
        self.exhibit.code.repo
    }

    pub(super) fn subject(&'a self, cited: &str) -> Option<Subject<'a>> {
        let repo = self.repo();
        let (file, symbol, source, anchor) = match self.exhibit.find(cited) {
            Some(it) => (
                it.symbol.file,
                Some(it.symbol),
                self.exhibit.source(it.symbol),
                self.exhibit.code.anchor(it.symbol)?,
            ),
            None => {
                let file = *self.files.iter().find(|&&file| repo.path(file) == cited.trim())?;
                (file, None, self.exhibit.code.text(file)?, self.file_anchor(file)?)
            }
        };
        let label = symbol.map_or_else(|| repo.path(file).to_owned(), |it| repo.qualified_name(it));
        Some(Subject {
            shown: self,
            file,
            symbol,
            label,
            source,
            anchors: vec![anchor],
            may_name_routes: false,
        })
    }

    pub(super) fn file_anchor(&self, file: FileId) -> Option<Anchor> {
        self.repo().source(file)?;
        let hash = self
            .exhibit
            .code
            .hashes_of_file(file, HashedPart::Body, HashVersion::NEWEST)
            .pop()?
            .value;
        Some(Target::file(self.repo().path(file)).hashed(HashedPart::Body, hash))
    }

    /// Checks that each code name in a text exists, and gives anchors for those that are plain.
    pub(super) fn check_names(&self, text: &str) -> Result<Vec<Anchor>, String> {
        if text.len() > LONGEST_TEXT {
            return Err("it is too long".to_owned());
        }
        // A guess at what a held-out file defines fares alike whether it is right or wrong.
        let in_spans = text.split('`').skip(1).step_by(2).flat_map(identifiers);
        let mut names = in_spans.chain(identifiers(text).filter(|it| looks_like_code(it)));
        if let Some(name) = names.find(|name| self.is_hidden(name)) {
            return Err(format!("the code has no `{name}`"));
        }
        let named = self.names.check_names(text)?.into_iter();
        let is_visible = |anchor: &Anchor| {
            self.repo().file_at(&anchor.target.path).is_some_and(|it| !self.held_out.contains(&it))
        };
        Ok(named.filter_map(|it| self.names.anchor_of_mention(it)).filter(is_visible).collect())
    }

    /// An example has values of its own, so only what is spelled like code is checked.
    pub(super) fn check_example(&self, text: &str) -> Result<(), String> {
        self.check_names(&text.replace('`', " ")).map(drop)
    }

    fn is_hidden(&self, name: &str) -> bool {
        let definitions = self.exhibit.code.named(name);
        !definitions.is_empty()
            && definitions.iter().all(|it| self.held_out.contains(&it.file))
            && !mentions(&self.exhibit.text, name)
    }
}

impl Subject<'_> {
    /// Checks a text against the index, and rests the requirement on what bears it out.
    pub(super) fn check(&mut self, text: &str) -> Result<(), String> {
        let Shown { exhibit, names, held_out, .. } = self.shown;
        let named = self.shown.check_names(text)?;
        let mut below = match self.symbol {
            Some(symbol) => footing(exhibit.code, text, &[symbol]),
            None => {
                self.used().filter(|&it| self.shown.repo().definition(it).kind.is_data()).collect()
            }
        };
        below.retain(|it| !held_out.contains(&it.file));
        let hashed = self.anchors.iter().filter(|it| matches!(it.basis, Basis::Hash(..)));
        let earlier =
            hashed.filter_map(|it| self.shown.repo().symbol_with_id(&it.target.to_string()));
        let sources: Vec<&str> = below
            .iter()
            .copied()
            .chain(earlier)
            .map(|it| exhibit.source(it))
            .chain([self.source])
            .collect();
        let mut routes = names.check(text, &sources)?;
        routes.retain(|it| self.may_name_routes && matches!(it.basis, Basis::Fact(..)));
        below
            .into_iter()
            .filter_map(|it| exhibit.code.anchor(it))
            .chain(named)
            .chain(routes)
            .for_each(|it| self.rest_on(it));
        Ok(())
    }

    pub(super) fn rest_on(&mut self, anchor: Anchor) {
        match self.anchors.iter_mut().find(|known| is_same(known, &anchor)) {
            Some(known)
                if known.basis == Basis::Presence
                    || matches!(anchor.basis, Basis::Hash(HashedPart::Body, _)) =>
            {
                *known = anchor
            }
            Some(_) => {}
            None => self.anchors.push(anchor),
        }
    }

    /// What it uses, itself or through its members, outside the held-out files.
    pub(super) fn used(&self) -> impl Iterator<Item = SymbolId> {
        let used: Vec<SymbolId> = match self.symbol {
            Some(symbol) => self.shown.exhibit.code.used_in(symbol).collect(),
            None => self.shown.repo().uses(self.file).uses.iter().map(|it| it.to).collect(),
        };
        used.into_iter().filter(|it| !self.shown.held_out.contains(&it.file))
    }
}

/// A file may declare many facts, and a definition needs one anchor.
fn is_same(a: &Anchor, b: &Anchor) -> bool {
    let is_fact = |it: &Anchor| matches!(it.basis, Basis::Fact(..));
    if is_fact(a) || is_fact(b) { a == b } else { a.target == b.target }
}
