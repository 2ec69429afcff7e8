//! Remembers the values of terms across files, and ends the lookups that would not end.
//!
//! An answer must not depend on what was asked before it, or threads would change the result. So a
//! term that is part of a cycle is never remembered, a remembered term still counts with its depth,
//! and a lookup that passes a limit fails as a whole.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use super::value::{Found, Value};
use crate::project::FileId;
use crate::term::TermIndex;

/// How many terms may wait for each other.
const MOST_DEPTH: u32 = 1000;
/// How many may be worked out to go round one cycle.
const MOST_CYCLE_STEPS: u32 = 256;
/// Within one term: aliases, re-exports and bases can form loops, which these two limits end.
const MOST_LOOKUP_DEPTH: u32 = 96;
const MOST_LOOKUP_STEPS: u32 = 4096;

#[derive(Default)]
pub(super) struct Memo {
    entries: RefCell<Entries>,
    depth: Cell<u32>,
    frame: Cell<Frame>,
    has_failed: Cell<bool>,
}

/// A file's terms are mostly asked for together, so they lie together.
#[derive(Default)]
struct Entries(FxHashMap<FileId, Vec<Entry>>);

impl Entries {
    fn at(&mut self, (file, term): (FileId, TermIndex)) -> &mut Entry {
        let (entries, index) = (self.0.entry(file).or_default(), term.0 as usize);
        if entries.len() <= index {
            entries.resize_with(index + 1, || Entry::Absent);
        }
        &mut entries[index]
    }
}

enum Entry {
    Absent,
    /// It is being worked out, at this depth.
    Open(u32),
    /// With how many terms waited for each other below it.
    Done(Found, u32),
}

/// What has happened while one term is worked out.
#[derive(Clone, Copy, Default)]
struct Frame {
    height: u32,
    /// The least depth of an open term that was met.
    cycle: Option<u32>,
    cycle_steps: u32,
    lookup_depth: u32,
    lookup_steps: u32,
    was_cut: bool,
}

impl Memo {
    pub(super) fn value_of(&self, key: (FileId, TermIndex), work: impl FnOnce() -> Found) -> Found {
        let (depth, mut outer) = (self.depth.get(), self.frame.get());
        if depth == 0 {
            self.has_failed.set(false);
        }
        match self.entries.borrow_mut().at(key) {
            _ if self.has_failed.get() => return Found::default(),
            &mut Entry::Open(at) => {
                self.frame
                    .set(Frame { cycle: Some(outer.cycle.map_or(at, |it| it.min(at))), ..outer });
                return Found::default();
            }
            Entry::Done(found, height) => {
                self.frame.set(Frame { height: outer.height.max(*height), ..outer });
                return found.clone();
            }
            entry if depth < MOST_DEPTH => *entry = Entry::Open(depth),
            _ => {
                self.has_failed.set(true);
                return Found::default();
            }
        }
        self.frame.take();
        self.depth.set(depth + 1);
        let mut found = crate::with_stack(work);
        self.depth.set(depth);
        let own = self.frame.get();
        if own.height >= MOST_DEPTH {
            // It is too deep, and would have failed if nothing had been remembered.
            found = Found::default();
        } else if own.was_cut && !found.is_unknown() {
            found.extend([Value::Unknown]);
        }
        outer.height = outer.height.max(own.height + 1);
        if let Some(cycle) = own.cycle {
            outer.cycle = outer.cycle.into_iter().chain((cycle < depth).then_some(cycle)).min();
            outer.cycle_steps = outer.cycle_steps.saturating_add(own.cycle_steps + 1);
            let is_endless = outer.cycle.is_some() && outer.cycle_steps > MOST_CYCLE_STEPS;
            self.has_failed.set(self.has_failed.get() || is_endless);
        }
        self.frame.set(if depth == 0 { Frame { cycle_steps: 0, ..outer } } else { outer });
        *self.entries.borrow_mut().at(key) =
            if depth == 0 && own.cycle.is_none() && self.has_failed.get() {
                // It is too deep for any asker, and each later link of a chain need not find that out.
                Entry::Done(Found::default(), MOST_DEPTH + 1)
            } else if own.cycle.is_some() || self.has_failed.get() {
                Entry::Absent
            } else {
                Entry::Done(found.clone(), own.height + 1)
            };
        if self.has_failed.get() { Found::default() } else { found }
    }

    /// Other files ask only for the terms of its interface, which come first.
    pub(super) fn forget_bodies(&self, file: FileId, interface_length: usize) {
        if let Some(entries) = self.entries.borrow_mut().0.get_mut(&file) {
            entries.truncate(interface_length);
            entries.shrink_to_fit();
        }
    }

    /// Runs one step of a lookup, unless too many have been taken.
    pub(super) fn bounded<T: Default>(&self, lookup: impl FnOnce() -> T) -> T {
        let mut frame = self.frame.get();
        frame.lookup_steps =
            if frame.lookup_depth == 0 { 0 } else { frame.lookup_steps.saturating_add(1) };
        if frame.lookup_depth >= MOST_LOOKUP_DEPTH || frame.lookup_steps >= MOST_LOOKUP_STEPS {
            self.frame.set(Frame { was_cut: true, ..frame });
            return T::default();
        }
        self.frame.set(Frame { lookup_depth: frame.lookup_depth + 1, ..frame });
        let found = crate::with_stack(lookup);
        self.frame.set(Frame { lookup_depth: frame.lookup_depth, ..self.frame.get() });
        found
    }
}
