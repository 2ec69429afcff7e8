//! Follows the values that a program hands to its frameworks, without executing anything.
//!
//! The [`machine`] goes through the scripts of the files that use a framework, takes both sides of
//! each branch, and logs each call that leaves the repository. A function of ours is entered only
//! if it is given a router, or if an earlier round found that a framework sees its arguments or that
//! it returns a router. Any other call waits until something needs its result. The rules then read
//! the log through [`view`].

mod code;
mod machine;
mod seeds;
mod users;
mod view;
mod watch;

use codelore_facts::{FileId, Frontend, Kind, Relation, SymbolId, with_binder};
use rustc_hash::FxHashSet;

use self::code::Library;
use self::machine::{Machine, Stage};
use self::seeds::Candidates;
use self::users::Users;
pub(crate) use self::view::{Call, Declaration, Named, Run, Value, ValueId};
pub(crate) use self::watch::{Idioms, Supplier, Suppliers, Watch, below, plain_path};
use crate::codebase::{Codebase, Purpose};
use crate::findings::sorted;

/// Each round follows a router or a wrapper one file further.
const MOST_ROUNDS: usize = 10;

/// Runs the files of one language that the watches ask for. `read` is not called if there are none.
pub(crate) fn follow(
    codebase: Codebase<'_>,
    frontend: &Frontend,
    (watches, idioms, suppliers): (&[Watch], &Idioms, &Suppliers),
    read: impl FnOnce(&Run<'_>),
) {
    let files = codebase.sources(frontend);
    let candidates = Candidates::new(codebase, &files, watches);
    let has_package = seeds::imports_package(codebase, &files, watches);
    let is_outside = |(_, supplier): &(String, Supplier)| matches!(supplier, Supplier::Outside(_));
    let supplied = suppliers.iter().filter(|(_, supplied)| supplied.iter().any(is_outside));
    let mut seeds: Vec<FileId> = supplied.map(|(function, _)| function.file).collect();
    if candidates.is_empty() && seeds.is_empty() && !has_package {
        return;
    }
    with_binder(codebase.project, frontend, |binder| {
        seeds.extend(candidates.confirm(binder));
        let files_to_run = sorted(seeds);
        let mut plan = Plan { files: files_to_run, wanted: FxHashSet::default(), frontier: None };
        if plan.files.is_empty() && !has_package {
            return;
        }
        let (library, users) =
            (&Library::new(codebase.project, frontend), &Users::new(codebase, &files));
        let stage = Stage { codebase, binder, library, users, watches, idioms, suppliers };
        for round in 1..=MOST_ROUNDS {
            library.read_ahead(&plan.files);
            let mut machine = Machine::new(stage, plan.clone());
            machine.run();
            let changed = plan.widen(stage, &machine.wanted);
            if plan.frontier.is_none() && (changed.is_empty() || round == MOST_ROUNDS) {
                changed.into_iter().for_each(|file| machine.give_up(file));
                return read(&Run::new(machine));
            }
            let is_small = (1..plan.files.len() / 2).contains(&changed.len());
            plan.frontier = (is_small && round + 1 < MOST_ROUNDS).then_some(changed);
        }
    });
}

/// What one round runs.
#[derive(Clone)]
struct Plan {
    /// Sorted. Every function in them is run.
    files: Vec<FileId>,
    /// The functions that are entered wherever they are called, and the variables that hold routers.
    wanted: FxHashSet<SymbolId>,
    /// Sorted. A round that only looks for more to want runs just the files that the last one has
    /// changed something for. The rules never read such a round.
    frontier: Option<Vec<FileId>>,
}

impl Plan {
    /// Adds the users of what a round has found to matter. Gives the files that would now run differently.
    fn widen(&mut self, stage: Stage<'_>, found: &FxHashSet<SymbolId>) -> Vec<FileId> {
        let project = stage.codebase.project;
        let new: FxHashSet<SymbolId> = found.difference(&self.wanted).copied().collect();
        let mut added = Vec::new();
        for &symbol in &new {
            let definition = project.definition(symbol);
            let class = project.parent_of(symbol).filter(|_| definition.kind == Kind::Constructor);
            let classes = class.into_iter().flat_map(|class| stage.users.descendants(class));
            let names = [symbol].into_iter().chain(class).chain(classes);
            for name in names.chain(stage.users.originals(symbol)) {
                // Another override of the same method calls nothing of this one.
                let users = stage
                    .users
                    .of(name)
                    .iter()
                    .filter(|(_, it)| it.relation != Relation::Overrides);
                let users = users.map(|&(file, _)| file);
                added.extend(users.filter(|&file| !definition.kind.is_data() || !self.has(file)));
            }
        }
        for (function, supplied) in stage.suppliers {
            if supplied.iter().any(|(_, by)| matches!(by, Supplier::Own(own) if new.contains(own)))
            {
                added.push(function.file);
            }
        }
        added.retain(|&file| stage.codebase.purpose(file) != Purpose::Ignored);
        self.wanted.extend(new);
        self.files = sorted([&self.files[..], &added].concat());
        sorted(added)
    }

    /// The files whose functions are all run in this round.
    fn running(&self) -> &[FileId] {
        self.frontier.as_deref().unwrap_or(&self.files)
    }

    fn has(&self, file: FileId) -> bool {
        self.files.binary_search(&file).is_ok()
    }
}
