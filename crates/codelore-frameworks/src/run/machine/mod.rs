//! Goes through scripts, with values that are known, unknown or any of several.

mod builtins;
mod calls;
pub(super) mod declarations;
mod deferred;
mod entering;
mod frames;
pub(super) mod heap;
mod instances;
pub(super) mod log;
mod members;
mod names;
mod nodes;
mod questions;
mod texts;

use std::collections::VecDeque;
use std::rc::Rc;

use codelore_facts::{Binder, DefinitionIndex, FileId, SymbolId};
use rustc_hash::{FxHashMap, FxHashSet};

use self::declarations::{DeclarationId, Declared};
use self::frames::{Branch, BranchId, Frame, FrameId};
use self::heap::{Entry, Site, ValueId};
use self::log::{Argument, CallId, Caller, Logged};
use super::Plan;
use super::code::{Code, Library};
use super::seeds::outside_path;
use super::users::Users;
use super::watch::{Idioms, Interest, Suppliers, Watch};
use crate::codebase::{Codebase, Purpose};

/// For one file's top level or one function, with all that it calls.
const MOST_STEPS: u64 = 400_000;
/// Once this many have been given up, the others get a fiftieth of that, so that cost stays in step with size.
const MOST_CUT_SHORT: usize = 8;
/// A closure that nothing calls is run once for each time that it is made, up to this.
const MOST_RUNS_OF_A_CLOSURE: u32 = 8;

/// What stays the same from round to round.
#[derive(Clone, Copy)]
pub(super) struct Stage<'a> {
    pub(super) codebase: Codebase<'a>,
    pub(super) binder: &'a Binder<'a>,
    pub(super) library: &'a Library<'a>,
    pub(super) users: &'a Users<'a>,
    pub(super) watches: &'a [Watch],
    pub(super) idioms: &'a Idioms,
    pub(super) suppliers: &'a Suppliers,
}

pub(super) struct Machine<'a> {
    pub(super) stage: Stage<'a>,
    pub(super) plan: Plan,
    /// What this round has found to belong in [`Plan::wanted`].
    pub(super) wanted: FxHashSet<SymbolId>,
    /// Where a run was given up for its length.
    pub(super) cut_short: Vec<Site>,
    heap: Vec<Entry>,
    /// Of instances, and of what is unknown or from outside.
    fields: FxHashMap<(ValueId, Rc<str>), ValueId>,
    /// The function of ours whose call gave a value, with the arguments of that call.
    returned_by: FxHashMap<ValueId, (Option<SymbolId>, Rc<[Argument]>)>,
    interests: FxHashMap<Rc<str>, Interest>,
    frames: Vec<Frame<'a>>,
    /// The frame of each file that has been run, and of each class in it.
    containers: FxHashMap<(FileId, Option<DefinitionIndex>), FrameId>,
    branches: Vec<Branch>,
    pub(super) calls: Vec<Logged>,
    callers: Vec<Caller>,
    pub(super) declarations: Vec<Declared>,
    declared_at: FxHashMap<(Site, FrameId), DeclarationId>,
    pub(super) declaration_of: FxHashMap<SymbolId, DeclarationId>,
    /// What a decorator has put in the place of a function.
    replacements: FxHashMap<DeclarationId, ValueId>,
    /// The variables of [`Idioms::mirror`] by name, once something has asked for one.
    mirrored: Option<FxHashMap<&'a str, Vec<SymbolId>>>,
    roots: Vec<Root>,
    /// Functions that are run with unknown arguments unless something calls them first.
    waiting: VecDeque<DeclarationId>,
    /// The functions that a call has entered, whose runs with unknown arguments do not count.
    entered: FxHashSet<Site>,
    /// How often a function was run for no sure reason.
    trials: FxHashMap<Site, u32>,
    steps: u64,
    last_step: u64,
    /// How many deferred values wait for each other.
    forcing: u32,
}

/// Where the machine is.
#[derive(Clone, Copy)]
pub(super) struct Context {
    pub(super) site: Site,
    frame: FrameId,
    /// The frame that takes what is returned.
    function_frame: FrameId,
    /// The class whose method is running.
    class: Option<SymbolId>,
    pub(super) branch: Option<BranchId>,
    caller: Option<usize>,
    root: usize,
}

/// The run of a file's top level, or of a function with no caller.
struct Root {
    function: Option<Site>,
    /// That in which the function was made.
    parent: Option<usize>,
    purpose: Purpose,
}

impl<'a> Machine<'a> {
    pub(super) fn new(stage: Stage<'a>, plan: Plan) -> Machine<'a> {
        let (wanted, cut_short, heap, fields, interests, frames, containers) = Default::default();
        let (branches, calls, callers, declarations, declared_at) = Default::default();
        let (declaration_of, roots, waiting, entered, trials, returned_by) = Default::default();
        Machine {
            stage,
            plan,
            wanted,
            cut_short,
            heap,
            fields,
            returned_by,
            interests,
            frames,
            containers,
            branches,
            calls,
            callers,
            declarations,
            declared_at,
            declaration_of,
            replacements: FxHashMap::default(),
            mirrored: None,
            roots,
            waiting,
            entered,
            trials,
            steps: 0,
            last_step: 0,
            forcing: 0,
        }
    }

    pub(super) fn run(&mut self) {
        let mut files = self.plan.running().to_vec();
        files.sort_by_key(|&file| self.stage.codebase.purpose(file) != Purpose::Application);
        files.into_iter().for_each(|file| _ = self.load(file));
        // Those that need their callers go last, and are then mostly done already.
        let mut last = VecDeque::new();
        loop {
            match self.waiting.pop_front() {
                Some(function) if self.is_wanted(self.declarations[function.0].symbol) => {
                    last.push_back(function)
                }
                Some(function) => self.run_alone(function),
                None => match last.pop_front() {
                    Some(function) => self.run_alone(function),
                    None => return,
                },
            }
        }
    }

    /// Notes that a file would have to be run again, after the last round.
    pub(super) fn give_up(&mut self, file: FileId) {
        let first = self.code(file).script.statements().first();
        self.cut_short.extend(first.map(|&node| Site { file, node }));
    }

    pub(super) fn code(&self, file: FileId) -> &'a Code {
        self.stage.library.code(file)
    }

    /// Runs a file's top level, once.
    pub(super) fn load(&mut self, file: FileId) -> FrameId {
        if let Some(&frame) = self.containers.get(&(file, None)) {
            return frame;
        }
        let frame = self.new_frame(None, false);
        self.containers.insert((file, None), frame);
        if let Some(context) = self.top_context(file, frame) {
            let forcing = std::mem::take(&mut self.forcing);
            self.within_limit(context.site, |this| {
                this.run_all(this.code(file).script.statements(), context)
            });
            self.forcing = forcing;
        }
        frame
    }

    /// There is none for an empty file.
    fn top_context(&mut self, file: FileId, frame: FrameId) -> Option<Context> {
        let site = Site { file, node: *self.code(file).script.statements().first()? };
        let purpose = self.stage.codebase.purpose(file);
        self.roots.push(Root { function: None, parent: None, purpose });
        let root = self.roots.len() - 1;
        Some(Context {
            site,
            frame,
            function_frame: frame,
            class: None,
            branch: None,
            caller: None,
            root,
        })
    }

    fn run_alone(&mut self, function: DeclarationId) {
        let Declared { context, is_entered, .. } = self.declarations[function.0];
        if is_entered
            || self.is_idle(context.site)
            || !self.may_try(context.site, MOST_RUNS_OF_A_CLOSURE)
        {
            return;
        }
        let (project, code) = (self.stage.codebase.project, self.code(context.site.file));
        let around = code.definition_around(code.script.node(context.site.node).offset);
        let is_test =
            around.is_some_and(|it| project.facts(context.site.file).definition(it).is_test);
        let purpose = if is_test { Purpose::Test } else { self.roots[context.root].purpose };
        self.roots.push(Root { function: Some(context.site), parent: Some(context.root), purpose });
        let context = Context { root: self.roots.len() - 1, ..context };
        self.within_limit(context.site, |this| this.enter_blindly(function, context));
    }

    /// Whether a function names nothing that is watched or wanted, where types would show that.
    fn is_idle(&self, function: Site) -> bool {
        let matters = |value: codelore_facts::Value| match outside_path(self.stage.binder, value) {
            Some(path) => match self.interests.get(path.as_str()) {
                Some(interest) => interest.is_watched,
                None => Interest::of(self.stage.watches, &path).is_watched,
            },
            // To name a class may be to call its constructor.
            None => value.symbol().is_some_and(|named| {
                let is_class = self.stage.binder.project().definition(named).kind
                    == codelore_facts::Kind::Class;
                let constructors =
                    is_class.then(|| self.members(named, codelore_facts::Kind::Constructor));
                let mut all = constructors.into_iter().flatten().chain([named]);
                all.any(|it| self.is_wanted(Some(it)) || self.wanted.contains(&it))
            }),
        };
        self.stage.idioms.is_typed && !self.named_in(function).into_iter().any(matters)
    }

    fn may_try(&mut self, function: Site, most: u32) -> bool {
        let count = self.trials.entry(function).or_default();
        *count += 1;
        *count <= most
    }

    pub(super) fn within_limit<T>(&mut self, site: Site, work: impl FnOnce(&mut Self) -> T) -> T {
        let left = self.last_step.saturating_sub(self.steps);
        let share = if self.cut_short.len() < MOST_CUT_SHORT { 1 } else { 50 };
        self.last_step = self.steps + MOST_STEPS / share;
        let result = work(self);
        if self.steps >= self.last_step {
            self.cut_short.push(site);
        }
        self.last_step = self.steps + left;
        result
    }

    fn is_wanted(&self, symbol: Option<SymbolId>) -> bool {
        symbol.is_some_and(|symbol| self.plan.wanted.contains(&symbol))
    }

    pub(super) fn purpose_of(&self, context: Context) -> Purpose {
        self.roots[context.root].purpose
    }

    /// The calls of all runs that no better run has replaced.
    pub(super) fn live_calls(&self) -> Vec<CallId> {
        let mut is_live: Vec<bool> = Vec::with_capacity(self.roots.len());
        for root in &self.roots {
            let is_replaced =
                root.function.is_some_and(|function| self.entered.contains(&function));
            is_live.push(!is_replaced && root.parent.is_none_or(|parent| is_live[parent]));
        }
        (0..self.calls.len())
            .filter(|&id| is_live[self.calls[id].context.root])
            .map(CallId)
            .collect()
    }
}

fn with_stack<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 2 << 20, level)
}
