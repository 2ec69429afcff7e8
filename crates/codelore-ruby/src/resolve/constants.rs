//! Every constant of the repository, with the parts that all files give it.

use std::sync::OnceLock;

use codelore_facts::{FileId, Kind, Project, Scope, SymbolId, paths};
use rustc_hash::FxHashMap;

use crate::BUILT_IN;
use crate::details::{Details, Tie};

/// To open one of their classes is to add to a library, unless the file is named for that class.
const OFTEN_PATCHED: &str = "ActionCable ActionController ActionDispatch ActionMailer ActionText ActionView ActiveJob \
    ActiveModel ActiveRecord ActiveStorage ActiveSupport Arel Devise Minitest Rack Rails RSpec Sidekiq";
/// A longer line of ancestors is cut.
const MOST_ANCESTORS: usize = 128;

pub(super) type Id = usize;
pub(super) const OBJECT: Id = 0;

#[derive(Default)]
pub(super) struct Constant<'a> {
    inner: FxHashMap<String, Id>,
    /// Every part that has a body.
    pub(super) definitions: Vec<SymbolId>,
    /// Those of them that a use of it leads to.
    pub(super) homes: Vec<SymbolId>,
    /// Those of its instances, and then its own.
    pub(super) methods: [FxHashMap<&'a str, Vec<SymbolId>>; 2],
    /// In the order of lookup.
    bases: Vec<Id>,
    pub(super) extended: Vec<Id>,
    alias: Option<Id>,
    ancestors: OnceLock<Vec<Id>>,
}

pub(super) struct Constants<'a> {
    pub(super) all: Vec<Constant<'a>>,
    /// For each [`Scope`] of a file: its constant, and the scope around it.
    scopes: FxHashMap<FileId, Vec<(Id, Scope)>>,
    pub(super) by_definition: FxHashMap<SymbolId, Id>,
}

impl<'a> Constants<'a> {
    pub(super) fn new(project: &'a Project<'a>, files: &[(FileId, Details)]) -> Constants<'a> {
        let (scopes, by_definition) = Default::default();
        let mut constants = Constants { all: vec![Constant::default()], scopes, by_definition };
        // `class A::B` looks `A` up, so the files that need no lookup go first.
        let is_plain =
            |details: &Details| details.parts.iter().all(|part| !part.name.contains("::"));
        let (plain, others): (Vec<_>, Vec<_>) = files.iter().partition(|it| is_plain(&it.1));
        plain
            .into_iter()
            .chain(others)
            .for_each(|(file, details)| constants.declare(project, *file, details));
        // A base may be found through another base.
        for _ in 0..2 {
            let ties = Vec::from_iter(
                files.iter().flat_map(|(file, details)| constants.ties(*file, details)),
            );
            constants.tie(&ties);
        }
        constants.choose_homes(project);
        constants
    }

    fn declare(&mut self, project: &'a Project<'a>, file: FileId, details: &Details) {
        self.scopes.insert(file, Vec::new());
        for part in &details.parts {
            let mut names = part.name.split("::");
            let first = names.next().unwrap_or_default();
            let start = match first {
                "" => OBJECT,
                _ if !part.name.contains("::") => {
                    self.inner_or_new(self.scopes[&file][part.around.0 as usize].0, first)
                }
                "self" => self.scopes[&file][part.around.0 as usize].0,
                // An autoloader makes a module for each folder.
                _ => {
                    let near = self.nesting(file, part.around).find_map(|it| self.inner(it, first));
                    near.unwrap_or_else(|| self.inner_or_new(OBJECT, first))
                }
            };
            let id = names.fold(start, |outer, name| self.inner_or_new(outer, name));
            self.scopes.entry(file).or_default().push((id, part.around));
            let (symbol, constant) =
                (|definition| SymbolId { file, definition }, &mut self.all[id]);
            constant.definitions.extend(part.definition.map(symbol));
            self.by_definition.extend(part.definition.map(|it| (symbol(it), id)));
            for &(method, is_own) in &part.methods {
                let name = project.name_of(symbol(method));
                constant.methods[usize::from(is_own)].entry(name).or_default().push(symbol(method));
            }
        }
    }

    fn inner_or_new(&mut self, outer: Id, name: &str) -> Id {
        self.inner(outer, name).unwrap_or_else(|| {
            let id = self.all.len();
            self.all.push(Constant::default());
            self.all[outer].inner.insert(name.to_owned(), id);
            id
        })
    }

    fn ties(&self, file: FileId, details: &Details) -> Vec<(Id, Tie, Option<Id>)> {
        let mut ties = Vec::new();
        for ((scope, part), &(id, _)) in
            (0..).map(Scope).zip(&details.parts).zip(&self.scopes[&file])
        {
            ties.extend(part.ties.iter().map(|(tie, name)| {
                let from =
                    if matches!(tie, Tie::Superclass | Tie::Is) { part.around } else { scope };
                let to = if name == "self" {
                    Some(id)
                } else {
                    self.find(file, from, name).filter(|&to| to != id)
                };
                (id, *tie, to)
            }));
        }
        ties
    }

    fn tie(&mut self, ties: &[(Id, Tie, Option<Id>)]) {
        for constant in &mut self.all {
            (constant.bases, constant.extended, constant.ancestors) = Default::default();
        }
        for &(id, tie, to) in ties {
            let constant = &mut self.all[id];
            match (tie, to) {
                (Tie::Is, _) => constant.alias = to,
                (Tie::Superclass, Some(to)) => constant.bases.push(to),
                (Tie::Includes, Some(to)) => constant.bases.insert(0, to),
                (Tie::Extends, Some(to)) => constant.extended.insert(0, to),
                (_, None) => {}
            }
        }
    }

    /// Of several files that give a constant a body, an autoloader takes the one that is named for it.
    fn choose_homes(&mut self, project: &Project<'_>) {
        let plain = |name: &str| name.replace('_', "").to_lowercase();
        let is_named = |it: &SymbolId| {
            plain(paths::stem(project.path(it.file))) == plain(project.name_of(*it))
        };
        let is_main = |it: &SymbolId| {
            !paths::has_test_part(project.path(it.file)) && !crate::is_spec(project.path(it.file))
        };
        for constant in &mut self.all {
            constant.homes.clone_from(&constant.definitions);
            for is_preferred in [&is_named as &dyn Fn(&SymbolId) -> bool, &is_main] {
                if constant.homes.len() > 1 && constant.homes.iter().any(is_preferred) {
                    constant.homes.retain(is_preferred);
                }
            }
        }
        let tops = |names: &str| {
            Vec::from_iter(names.split(' ').filter_map(|name| self.inner(OBJECT, name)))
        };
        let (built_in, mut patched) = (tops(BUILT_IN), tops(OFTEN_PATCHED));
        built_in.into_iter().for_each(|id| self.all[id].homes.clear());
        while let Some(id) = patched.pop() {
            let constant = &mut self.all[id];
            let is_own = |it: &SymbolId| {
                is_named(it) && !project.path(it.file).contains("config/")
                    || project.definition(*it).kind == Kind::Constant
            };
            constant.homes.retain(is_own);
            patched.extend(constant.inner.values());
        }
    }

    pub(super) fn inner(&self, outer: Id, name: &str) -> Option<Id> {
        self.all[outer].inner.get(name).copied()
    }

    /// The classes and modules around a scope, the innermost first.
    fn nesting(&self, file: FileId, scope: Scope) -> impl Iterator<Item = Id> {
        let scopes = self.scopes.get(&file).map_or(&[][..], Vec::as_slice);
        let outward = std::iter::successors(Some(scope), |it| Some(scopes.get(it.0 as usize)?.1));
        outward
            .take_while(|&it| it != Scope::FILE)
            .filter_map(|it| Some(scopes.get(it.0 as usize)?.0))
    }

    /// Itself first.
    pub(super) fn ancestors(&self, id: Id) -> &[Id] {
        self.all[id].ancestors.get_or_init(|| {
            let (mut all, mut pending) = (Vec::new(), vec![id]);
            while let Some(next) = pending.pop().filter(|_| all.len() < MOST_ANCESTORS) {
                if !all.contains(&next) {
                    all.push(next);
                    pending.extend(self.all[next].bases.iter().rev().chain(&self.all[next].alias));
                }
            }
            all
        })
    }

    /// The first name is sought in the nesting, then in the innermost's ancestors, and then at the top.
    pub(super) fn find(&self, file: FileId, scope: Scope, written: &str) -> Option<Id> {
        let inherited = |outer: Id, name: &str| {
            self.ancestors(outer).iter().find_map(|&it| self.inner(it, name))
        };
        let mut names = written.split("::").map(str::trim);
        let start = match names.next()? {
            "" => OBJECT,
            name => (self.nesting(file, scope).find_map(|it| self.inner(it, name)))
                .or_else(|| inherited(self.nesting(file, scope).next()?, name))
                .or_else(|| inherited(OBJECT, name))?,
        };
        names.try_fold(start, inherited)
    }
}
