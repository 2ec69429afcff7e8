//! A finished run, as the rules read it.

mod call;
mod declaration;
mod value;

use std::cell::RefCell;

use codelore_facts::{Binder, FileId, NodeId, Script, SymbolId, Use};

pub(crate) use self::call::Call;
pub(crate) use self::declaration::{Declaration, Named};
pub(crate) use self::value::Value;
use super::machine::heap::Site;
pub(crate) use super::machine::heap::ValueId;
use super::machine::log::CallId;
use super::machine::{Machine, Stage};
use crate::application::Place;
use crate::codebase::{Codebase, Purpose};

pub(crate) struct Run<'a> {
    stage: Stage<'a>,
    /// A question may have it work out a value that was deferred.
    machine: RefCell<Machine<'a>>,
    live: Vec<CallId>,
    /// The live calls that a rule watches.
    watched: Vec<CallId>,
}

impl<'a> Run<'a> {
    pub(super) fn new(machine: Machine<'a>) -> Run<'a> {
        let live = machine.live_calls();
        let is_watched = |call: &CallId| {
            let callees = machine.alternatives(machine.calls[call.0].callee);
            callees.into_iter().any(|callee| machine.is_watched(callee))
        };
        let watched = live.iter().copied().filter(is_watched).collect();
        Run { stage: machine.stage, machine: RefCell::new(machine), live, watched }
    }

    pub(crate) fn codebase(&self) -> Codebase<'a> {
        self.stage.codebase
    }

    /// For questions about types, which need no script.
    pub(crate) fn binder(&self) -> &'a Binder<'a> {
        self.stage.binder
    }

    /// The watched calls that the application makes, in the order in which it makes them.
    pub(crate) fn calls(&self) -> impl Iterator<Item = Call<'_, 'a>> {
        self.calls_of_anyone().filter(|call| call.purpose() == Purpose::Application)
    }

    /// The same, with those of tests and examples.
    pub(crate) fn calls_of_anyone(&self) -> impl Iterator<Item = Call<'_, 'a>> {
        self.watched.iter().map(|&id| Call { run: self, id })
    }

    /// Every logged call, watched or not: those that leave the repository, constructions of our
    /// classes, and all decorators.
    pub(crate) fn all_calls(&self) -> impl Iterator<Item = Call<'_, 'a>> {
        self.live.iter().map(|&id| Call { run: self, id })
    }

    /// The application's files that were run.
    pub(crate) fn files(&self) -> Vec<FileId> {
        let mut files = self.machine.borrow().plan.files.clone();
        files.retain(|&file| self.stage.codebase.purpose(file) == Purpose::Application);
        files
    }

    /// The classes, functions and variables that those files define, members too, but no tests.
    pub(crate) fn declarations(&self) -> Vec<Declaration<'_, 'a>> {
        let project = self.stage.codebase.project;
        let symbols = self.files().into_iter().flat_map(|file| {
            let all = project.facts(file).indexed_definitions().filter(|(_, it)| !it.is_test);
            all.map(move |(definition, _)| SymbolId { file, definition })
        });
        let known = |symbol| self.machine.borrow().declaration_of.get(&symbol).copied();
        symbols.filter_map(known).map(|id| Declaration { run: self, id }).collect()
    }

    /// Any definition's. Its file is run if it has not been.
    pub(crate) fn declaration(&self, symbol: SymbolId) -> Option<Declaration<'_, 'a>> {
        let mut machine = self.machine.borrow_mut();
        let node = machine.code(symbol.file).node_of(symbol.definition)?;
        let site = Site { file: symbol.file, node };
        let id = machine.within_limit(site, |machine| machine.declaration(symbol))?;
        Some(Declaration { run: self, id })
    }

    /// Parses files on all threads, ahead of questions about their declarations.
    pub(crate) fn read_ahead(&self, files: &[FileId]) {
        self.stage.library.read_ahead(files);
    }

    /// A function or a class, or what a variable holds in the end.
    pub(crate) fn value_of(&self, symbol: SymbolId) -> Option<Value<'_, 'a>> {
        let id = self.machine.borrow_mut().value_of_symbol(symbol)?;
        Some(self.value(id))
    }

    /// What a variable at the top of a file holds in the end.
    pub(crate) fn variable(&self, file: FileId, name: &str) -> Option<Value<'_, 'a>> {
        let id = self.machine.borrow_mut().variable_of(file, name)?;
        Some(self.value(id))
    }

    /// A class and its bases in the repository, in the order of lookup.
    pub(crate) fn lineage(&self, class: SymbolId) -> Vec<SymbolId> {
        self.machine.borrow().lineage(class).collect()
    }

    /// The paths of the types from outside that a class inherits from, at any depth.
    pub(crate) fn outside_bases(&self, class: SymbolId) -> Vec<String> {
        self.machine.borrow().outside_bases(class)
    }

    /// The types below a type, or the methods that replace a method, at any depth.
    pub(crate) fn descendants(&self, symbol: SymbolId) -> Vec<SymbolId> {
        self.stage.users.descendants(symbol)
    }

    /// Each use of a definition, with the file that has it.
    pub(crate) fn users(&self, symbol: SymbolId) -> &'a [(FileId, &'a Use)] {
        self.stage.users.of(symbol)
    }

    /// A file's script, for generated code whose values are too deep to follow.
    pub(crate) fn script(&self, file: FileId) -> &'a Script {
        &self.stage.library.code(file).script
    }

    pub(crate) fn place_in_script(&self, file: FileId, node: NodeId) -> Place {
        self.place(Site { file, node })
    }

    /// Where the run was given up for its length.
    pub(crate) fn cut_short(&self) -> Vec<Place> {
        let sites = self.machine.borrow().cut_short.clone();
        sites.into_iter().map(|site| self.place(site)).collect()
    }

    pub(crate) fn value(&self, id: ValueId) -> Value<'_, 'a> {
        Value { run: self, given: id, site: self.machine.borrow().site_of(id) }
    }

    /// Asks the machine something that may take work.
    fn ask<T>(&self, site: Site, question: impl FnOnce(&mut Machine<'a>) -> T) -> T {
        self.machine.borrow_mut().within_limit(site, question)
    }

    /// A call is placed at its callee's name, so that each link of a chain has its own line.
    fn place(&self, site: Site) -> Place {
        let (code, mut node) = (self.stage.library.code(site.file), site.node);
        if code.script.node(node).op == codelore_facts::Op::Call {
            node = code.script.children(node).first().copied().unwrap_or(node);
        }
        let offset = code.script.node(node).offset;
        Place {
            file: site.file,
            line: code.lines.line_of(offset),
            inside: code.definition_around(offset),
        }
    }

    /// A node as it is written, on one line.
    fn written(&self, site: Site) -> String {
        let code = self.stage.library.code(site.file);
        let words = code.script.node(site.node).span.of(&code.source).split_whitespace();
        words.collect::<Vec<_>>().join(" ")
    }
}
