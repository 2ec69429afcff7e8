//! Which bindings of a name can reach the place where it is read.
//!
//! A clock ticks at each binding and at both ends of each branch. A binding hides the earlier ones
//! for as long as its branch lasts, and a loop carries later ones back to its start.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Draft;
use crate::term::Space;

/// A name with more bindings in reach than this has no known value.
const MOST_BINDINGS: usize = 16;
/// No code that people write nests its scopes more deeply.
const MOST_LEVELS: usize = 1024;

pub struct Scopes<'a> {
    scopes: Vec<Scope>,
    branches: Vec<Branch>,
    variables: FxHashMap<Key<'a>, Variable>,
    /// By name, in order.
    narrowings: FxHashMap<&'a str, SmallVec<[Binding; 1]>>,
    assignments: Vec<(&'a str, Place, Draft)>,
    here: Place,
}

/// The flag says that the name is a type's, in a language that keeps those apart.
type Key<'a> = (ScopeId, &'a str, bool);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ScopeId(u32);

impl ScopeId {
    pub const FILE: ScopeId = ScopeId(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScopeKind {
    /// It runs where it stands: the file, a block, a comprehension.
    Block,
    /// It runs at any later time.
    Function,
    /// A function that sees no variable or type parameter from around it.
    Isolated,
    /// Its names are hidden from the scopes inside it, other than those of type parameters. One
    /// that it has not bound yet is looked for further out.
    Class,
    TypeParameters,
}

struct Scope {
    kind: ScopeKind,
    parent: ScopeId,
    /// A bit for each name that it may have, which spares most lookups.
    names: u64,
}

struct Branch {
    parent: u32,
    start: u32,
    end: u32,
    is_loop: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Place {
    scope: ScopeId,
    branch: u32,
    time: u32,
}

/// One name in one scope.
#[derive(Default)]
struct Variable {
    /// By time.
    bindings: SmallVec<[Binding; 1]>,
    declared: Option<Draft>,
    /// The slot that takes what is assigned to it, if it is a definition.
    store: Option<Draft>,
    /// The scope that the name is handed to.
    owner: Option<ScopeId>,
    /// Whether another function binds it, which may happen at any time.
    is_shared: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Binding {
    pub(super) value: Draft,
    /// Whether the value is a definition or an import, so that reading the name refers to that.
    pub(super) is_item: bool,
    time: u32,
    /// The branch in which it has surely happened, if there is one.
    branch: Option<u32>,
}

/// What a name may stand for at some place.
pub(super) struct Reach {
    pub(super) bindings: SmallVec<[Binding; 2]>,
    /// Its declared or narrowed type, which wins over them.
    pub(super) known: Option<Draft>,
}

/// The file's scope, after the file has run.
const END: Place = Place { scope: ScopeId::FILE, branch: 0, time: u32::MAX - 1 };

impl Default for Scopes<'_> {
    fn default() -> Self {
        let (variables, narrowings, assignments) = Default::default();
        Scopes {
            scopes: vec![Scope { kind: ScopeKind::Block, parent: ScopeId::FILE, names: 0 }],
            branches: vec![Branch { parent: 0, start: 0, end: u32::MAX, is_loop: false }],
            here: Place { time: 0, ..END },
            variables,
            narrowings,
            assignments,
        }
    }
}

impl<'a> Scopes<'a> {
    pub fn current(&self) -> ScopeId {
        self.here.scope
    }

    pub fn kind(&self, scope: ScopeId) -> ScopeKind {
        self.scopes[scope.0 as usize].kind
    }

    /// A scope and those around it, innermost first.
    pub fn outward(&self, start: ScopeId) -> impl Iterator<Item = ScopeId> {
        let parent = |&scope: &ScopeId| {
            (scope != ScopeId::FILE).then(|| self.scopes[scope.0 as usize].parent)
        };
        std::iter::successors(Some(start), parent).take(MOST_LEVELS)
    }

    /// A scope is a branch too.
    pub fn enter(&mut self, kind: ScopeKind) {
        self.scopes.push(Scope { kind, parent: self.here.scope, names: 0 });
        self.here.scope = ScopeId(self.scopes.len() as u32 - 1);
        self.open_branch(false);
    }

    pub fn leave(&mut self) {
        if self.here.scope != ScopeId::FILE {
            self.close_branch();
            self.here.scope = self.scopes[self.here.scope.0 as usize].parent;
        }
    }

    /// Starts code that may be skipped or left early.
    pub fn open_branch(&mut self, is_loop: bool) {
        let start = self.tick();
        self.branches.push(Branch { parent: self.here.branch, start, end: u32::MAX, is_loop });
        self.here.branch = self.branches.len() as u32 - 1;
    }

    pub fn close_branch(&mut self) {
        let end = self.tick();
        let branch = &mut self.branches[self.here.branch as usize];
        branch.end = end;
        self.here.branch = branch.parent;
    }

    /// Gives a local variable of the current scope a value. Only `Space::Type` is kept apart.
    pub fn bind(&mut self, name: &'a str, space: Space, value: Draft) {
        self.bind_in(self.here.scope, name, space, value, false);
    }

    /// The same in a scope around here. `is_item` says that the value is a definition or an import.
    pub fn bind_in(
        &mut self,
        scope: ScopeId,
        name: &'a str,
        space: Space,
        value: Draft,
        is_item: bool,
    ) {
        let place = Place { time: self.tick(), ..self.here };
        let owner = self.owner(scope, name);
        self.add_binding((owner, name, space == Space::Type), place, value, is_item);
    }

    /// Gives a value to whichever variable the name means here, once all are declared.
    pub fn assign(&mut self, name: &'a str, value: Draft) {
        let place = Place { time: self.tick(), ..self.here };
        self.assignments.push((name, place, value));
    }

    /// Sends what [`Scopes::assign`] gives a name to a slot, as for a variable that is a definition.
    pub fn store_in(&mut self, scope: ScopeId, name: &'a str, slot: Draft) {
        self.variable_mut((scope, name, false)).store = Some(slot);
    }

    /// Gives a variable a type, which wins over its values.
    pub fn declare(&mut self, scope: ScopeId, name: &'a str, declared: Draft) {
        self.variable_mut((self.owner(scope, name), name, false)).declared = Some(declared);
    }

    /// Lets a name stand for `value` until the current branch ends or it is bound again.
    pub fn narrow(&mut self, name: &'a str, value: Draft) {
        let binding =
            Binding { value, is_item: false, time: self.tick(), branch: Some(self.here.branch) };
        self.narrowings.entry(name).or_default().push(binding);
    }

    /// Makes the name in the current scope that of another, as Python's `global` does.
    pub fn hand_over(&mut self, name: &'a str, owner: ScopeId) {
        if owner != self.here.scope {
            self.variable_mut((self.here.scope, name, false)).owner = Some(owner);
        }
    }

    /// The scope that `scope` has handed the name to, or else itself.
    pub fn owner(&self, scope: ScopeId, name: &'a str) -> ScopeId {
        self.variable((scope, name, false)).and_then(|variable| variable.owner).unwrap_or(scope)
    }

    /// The last binding of a name that the walk has met, as seen from here, and its scope.
    pub fn latest(&self, name: &'a str, space: Space) -> Option<(Draft, ScopeId)> {
        self.visible(self.here.scope)
            .find_map(|(scope, _)| Some((self.latest_in(scope, name, space)?, scope)))
    }

    pub fn latest_in(&self, scope: ScopeId, name: &'a str, space: Space) -> Option<Draft> {
        Some(self.in_space(scope, name, space)?.bindings.last()?.value)
    }

    /// The names that a scope binds, sorted.
    pub fn names_in(&self, scope: ScopeId) -> Vec<&'a str> {
        let own = self
            .variables
            .iter()
            .filter(|(key, variable)| key.0 == scope && variable.owner.is_none());
        let mut names: Vec<&str> = own.map(|(key, _)| key.1).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    pub(super) fn here(&self) -> Place {
        self.here
    }

    /// Hands each assignment to its variable. It gives those that go to slots.
    pub(super) fn settle_assignments(&mut self) -> Vec<(Draft, Draft)> {
        let mut stored = Vec::new();
        for (name, place, value) in std::mem::take(&mut self.assignments) {
            let keys = self.visible(place.scope).map(|(scope, _)| (scope, name, false));
            let Some((key, variable)) = { keys }.find_map(|key| Some((key, self.variable(key)?)))
            else {
                continue;
            };
            match variable.store {
                Some(slot) => stored.push((slot, value)),
                None => self.add_binding(key, place, value, false),
            }
        }
        for variable in self.variables.values_mut().filter(|variable| variable.bindings.len() > 1) {
            variable.bindings.sort_by_key(|binding| binding.time);
        }
        stored
    }

    /// What `name` may stand for at `place`, unless the file binds it nowhere in sight.
    pub(super) fn reach(&self, name: &'a str, space: Space, place: Place) -> Option<Reach> {
        for (scope, runs_later) in self.visible(place.scope) {
            let Some(variable) = self.in_space(scope, name, space) else { continue };
            let (scope, variable) = match variable.owner {
                Some(owner) => (owner, self.in_space(owner, name, space)?),
                None => (scope, variable),
            };
            let from = if scope == ScopeId::FILE && runs_later { END } else { place };
            let bindings = match (self.reaching(variable, from, runs_later), self.kind(scope)) {
                (bindings, _) if !bindings.is_empty() => bindings,
                // A class body falls back on the outer name, as in `limit = limit`.
                (_, ScopeKind::Class | ScopeKind::TypeParameters) => continue,
                // It is hoisted, or is named by an annotation above its definition.
                _ => self.reaching(variable, END, true),
            };
            let narrowed = self.narrowed(name, variable, place).filter(|_| space != Space::Type);
            return Some(Reach { bindings, known: narrowed.or(variable.declared) });
        }
        None
    }

    fn narrowed(&self, name: &str, variable: &Variable, place: Place) -> Option<Draft> {
        let all = self.narrowings.get(name)?;
        let earlier = all[..all.partition_point(|it| it.time <= place.time)].iter().rev();
        let last = earlier.take(MOST_BINDINGS).find(|narrowing| self.is_sure(narrowing, place))?;
        let count_until = |time| variable.bindings.partition_point(|binding| binding.time <= time);
        (count_until(last.time) == count_until(place.time)).then_some(last.value)
    }

    fn reaching(
        &self,
        variable: &Variable,
        place: Place,
        runs_later: bool,
    ) -> SmallVec<[Binding; 2]> {
        let bindings = &variable.bindings[..];
        let count_until = |time: u32| bindings.partition_point(|binding| binding.time <= time);
        let mut earlier = (0..count_until(place.time)).rev().take(MOST_BINDINGS);
        let sure = earlier.find(|&index| self.is_sure(&bindings[index], place));
        let reaching = match runs_later {
            _ if variable.is_shared => bindings,
            true => &bindings[sure.unwrap_or(0)..],
            false => {
                let since = sure.map_or(0, |index| bindings[index].time);
                &bindings[sure.unwrap_or(0)..count_until(self.horizon(place, since))]
            }
        };
        match reaching.len() {
            0..=MOST_BINDINGS => SmallVec::from_slice(reaching),
            _ => SmallVec::from_slice(&[Binding {
                value: Draft::UNKNOWN,
                is_item: false,
                ..reaching[0]
            }]),
        }
    }

    fn is_sure(&self, binding: &Binding, place: Place) -> bool {
        binding.branch.is_some_and(|branch| place.time < self.branches[branch as usize].end)
    }

    /// The end of the outermost loop around `place` that started after `since`, or else its time.
    fn horizon(&self, place: Place, since: u32) -> u32 {
        let first = &self.branches[place.branch as usize];
        let around = std::iter::successors(Some(first), |it| self.branches.get(it.parent as usize));
        let around = around.take(MOST_LEVELS).take_while(|branch| branch.start > since);
        around.filter(|branch| branch.is_loop).last().map_or(place.time, |branch| branch.end)
    }

    /// The scopes whose names `start` sees, each with whether a function lies in between.
    fn visible(&self, start: ScopeId) -> impl Iterator<Item = (ScopeId, bool)> {
        let (mut runs_later, mut sees_class, mut is_isolated) = (false, true, false);
        self.outward(start).filter_map(move |scope| {
            let kind = self.kind(scope);
            let is_seen = (kind != ScopeKind::Class || sees_class)
                && (!is_isolated || scope == ScopeId::FILE);
            let seen = is_seen.then_some((scope, runs_later));
            is_isolated |= kind == ScopeKind::Isolated;
            runs_later |= matches!(kind, ScopeKind::Function | ScopeKind::Isolated);
            sees_class &= kind == ScopeKind::TypeParameters;
            seen
        })
    }

    fn add_binding(&mut self, key: Key<'a>, place: Place, value: Draft, is_item: bool) {
        let between = self.outward(place.scope).take_while(|&scope| scope != key.0);
        let is_shared = { between }
            .any(|scope| matches!(self.kind(scope), ScopeKind::Function | ScopeKind::Isolated));
        let variable = self.variable_mut(key);
        variable.is_shared |= is_shared;
        // A variable that is a definition is bound to that at each assignment.
        if !is_item || variable.bindings.last().is_none_or(|last| last.value != value) {
            let branch = (!is_shared).then_some(place.branch);
            variable.bindings.push(Binding { value, is_item, time: place.time, branch });
        }
    }

    /// `Space::Any` means the type if there are both.
    fn in_space(&self, scope: ScopeId, name: &'a str, space: Space) -> Option<&Variable> {
        match space {
            Space::Any => {
                self.variable((scope, name, true)).or_else(|| self.variable((scope, name, false)))
            }
            _ => self.variable((scope, name, space == Space::Type)),
        }
    }

    fn variable(&self, key: Key<'a>) -> Option<&Variable> {
        let may_have = self.scopes[key.0.0 as usize].names & bit_of(key) != 0;
        may_have.then(|| self.variables.get(&key)).flatten()
    }

    fn variable_mut(&mut self, key: Key<'a>) -> &mut Variable {
        self.scopes[key.0.0 as usize].names |= bit_of(key);
        self.variables.entry(key).or_default()
    }

    fn tick(&mut self) -> u32 {
        self.here.time += 1;
        self.here.time
    }
}

fn bit_of((_, name, is_type): Key<'_>) -> u64 {
    let first = usize::from(name.bytes().next().unwrap_or(0));
    1 << ((name.len() * 7 + first + usize::from(is_type) * 31) % 64)
}
