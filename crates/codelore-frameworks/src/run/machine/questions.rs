//! What only rules ask, once the run is over.

use codelore_facts::SymbolId;

use super::declarations::DeclarationId;
use super::heap::{Object, Site, ValueId};
use super::log::{CallId, Logged};
use super::{Context, Machine};

impl Machine<'_> {
    pub(in crate::run) fn member_for_rule(&mut self, of: ValueId, name: &str) -> Option<ValueId> {
        let site = self.entry(of).site;
        let frame = self.load(site.file);
        let context = self.top_context(site.file, frame)?;
        Some(self.member(of, name, context))
    }

    pub(in crate::run) fn result_for_rule(
        &mut self,
        function: DeclarationId,
        path: Option<&str>,
    ) -> ValueId {
        let context: Context = self.declarations[function.0].context;
        let given = path.map(|path| self.outside(path, None, context.site).into());
        self.enter(function, None, given.as_slice(), context)
    }

    /// Hands a new router with that path to a function. Gives it, and the watched calls that follow.
    pub(in crate::run) fn hand_over_for_rule(
        &mut self,
        function: ValueId,
        path: &str,
    ) -> (ValueId, Vec<CallId>) {
        let site = self.site_of(function);
        let (frame, router) = (self.load(site.file), self.outside(path, None, site));
        let Some(context) = self.top_context(site.file, frame) else { return (router, Vec::new()) };
        let first = self.calls.len();
        self.call_back(function, &[router.into()], context);
        let is_own =
            |call: &Logged| call.context.root == context.root && self.is_watched(call.callee);
        (
            router,
            (first..self.calls.len()).filter(|&id| is_own(&self.calls[id])).map(CallId).collect(),
        )
    }

    /// The arguments of the call that a value came from, which may be a function that it wraps.
    pub(in crate::run) fn wrapped(&self, value: ValueId) -> Vec<ValueId> {
        let logged = self.entry(value).made_by.map(|call| &self.calls[call.0].arguments);
        let arguments = self.returned_by.get(&value).map(|(_, arguments)| arguments).or(logged);
        arguments.into_iter().flat_map(|all| all.iter().map(|given| given.value)).collect()
    }

    /// The function of ours that returned a value.
    pub(in crate::run) fn maker(&self, value: ValueId) -> Option<SymbolId> {
        self.returned_by.get(&value)?.0
    }

    /// Where the parts of a string were written.
    pub(in crate::run) fn origins(&self, value: ValueId) -> Vec<Site> {
        self.pieces(value).into_iter().map(|part| self.site_of(part)).collect()
    }

    /// A string, and all that it is joined from or may be.
    pub(super) fn pieces(&self, value: ValueId) -> Vec<ValueId> {
        const MOST_PARTS: usize = 64;
        let (mut all, mut next) = (vec![value], 0);
        while let Some(&part) = all.get(next).filter(|_| all.len() < MOST_PARTS) {
            if let Object::Joined(parts) | Object::Either(parts) = &self.entry(part).object {
                all.extend(parts.iter());
            }
            next += 1;
        }
        all
    }
}
