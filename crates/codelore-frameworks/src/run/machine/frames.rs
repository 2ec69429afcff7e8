//! Variables, and the conditions under which they got their values.

use rustc_hash::FxHashMap;

use super::heap::{Site, ValueId};
use super::{Context, Machine};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::run) struct FrameId(pub(super) usize);

pub(super) struct Frame<'a> {
    pub(super) parent: Option<FrameId>,
    /// The functions inside a class do not see its variables by their bare names.
    pub(super) is_class: bool,
    variables: FxHashMap<&'a str, Variable>,
    /// Each with how many calls were logged when it was returned.
    pub(super) returned: Vec<(ValueId, usize)>,
}

#[derive(Clone, Copy)]
struct Variable {
    value: ValueId,
    branch: Option<BranchId>,
    /// What it is if that branch is not taken.
    before: Option<ValueId>,
}

/// The two sides of one `if` differ in the lowest bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::run) struct BranchId(usize);

pub(in crate::run) struct Branch {
    pub(in crate::run) parent: Option<BranchId>,
    pub(in crate::run) test: Site,
    pub(in crate::run) holds: bool,
}

impl<'a> Machine<'a> {
    pub(super) fn new_frame(&mut self, parent: Option<FrameId>, is_class: bool) -> FrameId {
        let (variables, returned) = Default::default();
        self.frames.push(Frame { parent, is_class, variables, returned });
        FrameId(self.frames.len() - 1)
    }

    pub(super) fn new_branches(&mut self, test: Site, parent: Option<BranchId>) -> [BranchId; 2] {
        [true, false].map(|holds| {
            self.branches.push(Branch { parent, test, holds });
            BranchId(self.branches.len() - 1)
        })
    }

    /// A branch and those around it, the innermost first.
    pub(in crate::run) fn branches_around(
        &self,
        branch: Option<BranchId>,
    ) -> impl Iterator<Item = (BranchId, &Branch)> {
        std::iter::successors(branch, |inner| self.branches[inner.0].parent)
            .map(|id| (id, &self.branches[id.0]))
    }

    pub(super) fn frame_with(&self, name: &str, start: FrameId) -> Option<FrameId> {
        std::iter::successors(Some(start), |inner| self.frames[inner.0].parent)
            .find(|frame| self.frames[frame.0].variables.contains_key(name))
    }

    pub(super) fn read(&mut self, frame: FrameId, name: &str, context: Context) -> Option<ValueId> {
        let Variable { value, branch, before } = *self.frames[frame.0].variables.get(name)?;
        let Some((branch, before)) = branch.zip(before) else { return Some(value) };
        let side = self.branches_around(context.branch).find(|(id, _)| id.0 | 1 == branch.0 | 1);
        Some(match side {
            Some((same, _)) if same == branch => value,
            Some(_) => before,
            None => self.either(&[before, value], self.entry(value).site),
        })
    }

    pub(super) fn write(
        &mut self,
        frame: FrameId,
        name: &'a str,
        value: ValueId,
        context: Context,
    ) {
        let (old, branch) = (self.frames[frame.0].variables.get(name).copied(), context.branch);
        let before = match old {
            None => None,
            Some(old) if old.branch == branch => old.before,
            Some(old) => match old.before {
                Some(before) => Some(self.either(&[before, old.value], context.site)),
                None => Some(old.value),
            },
        };
        self.frames[frame.0].variables.insert(name, Variable { value, branch, before });
    }
}
