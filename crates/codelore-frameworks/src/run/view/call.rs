//! What a rule can ask of a call.

use super::{Declaration, Run, Value};
use crate::application::Place;
use crate::codebase::Purpose;
use crate::run::machine::log::{Action, CallId, Logged, argument};

#[derive(Clone, Copy)]
pub(crate) struct Call<'run, 'a> {
    pub(super) run: &'run Run<'a>,
    pub(super) id: CallId,
}

impl<'run, 'a> Call<'run, 'a> {
    /// For a key that is read or written, the thing that has it.
    pub(crate) fn callee(self) -> Value<'run, 'a> {
        self.run.value(self.read(|call| call.callee))
    }

    /// Whether it calls that thing from outside.
    pub(crate) fn is(self, path: &str) -> bool {
        self.read(|call| call.action) == Action::Call && self.callee().is(path)
    }

    /// The path of its callee, which is empty for one of ours.
    pub(crate) fn path(self) -> String {
        self.callee().path().unwrap_or_default()
    }

    /// The last name of its callee. It is empty for a key that is read or written.
    pub(crate) fn name(self) -> String {
        let own = |symbol| self.run.stage.binder.project().name_of(symbol).to_owned();
        match self.read(|call| call.action) {
            Action::Call => self
                .callee()
                .symbol()
                .map_or_else(|| self.path().rsplit('.').next().unwrap_or_default().to_owned(), own),
            _ => String::new(),
        }
    }

    /// Whether it reads a key of a watched table. The key is its argument.
    pub(crate) fn is_read(self) -> bool {
        self.read(|call| call.action) == Action::Read
    }

    /// Whether it stores into something from outside. The arguments are the key and the value.
    pub(crate) fn is_write(self) -> bool {
        self.read(|call| call.action) == Action::Write
    }

    /// What it is a method of.
    pub(crate) fn receiver(self) -> Option<Value<'run, 'a>> {
        self.callee().receiver()
    }

    /// Those with no keyword.
    pub(crate) fn arguments(self) -> Vec<Value<'run, 'a>> {
        let all = self.read(|call| call.arguments.clone());
        all.iter()
            .filter(|given| given.keyword.is_none())
            .map(|given| self.run.value(given.value))
            .collect()
    }

    pub(crate) fn keywords(self) -> Vec<(String, Value<'run, 'a>)> {
        let all = self.read(|call| call.arguments.clone());
        all.iter()
            .filter_map(|given| {
                Some((given.keyword.as_deref()?.to_owned(), self.run.value(given.value)))
            })
            .collect()
    }

    pub(crate) fn at(self, position: usize) -> Option<Value<'run, 'a>> {
        self.argument(position, "")
    }

    pub(crate) fn keyword(self, keyword: &str) -> Option<Value<'run, 'a>> {
        self.argument(usize::MAX, keyword)
    }

    /// One that may be given either way. `None` and `null` count as not given.
    pub(crate) fn argument(self, position: usize, keyword: &str) -> Option<Value<'run, 'a>> {
        let id = self.read(|call| argument(&call.arguments, position, keyword))?;
        Some(self.run.value(id)).filter(|value| !value.is_nothing())
    }

    pub(crate) fn result(self) -> Value<'run, 'a> {
        self.run.value(self.read(|call| call.result))
    }

    /// The function or class that it is a decorator of.
    pub(crate) fn decorated(self) -> Option<Value<'run, 'a>> {
        self.read(|call| call.decorated).map(|id| self.run.value(id))
    }

    /// The declaration of that.
    pub(crate) fn decorates(self) -> Option<Declaration<'run, 'a>> {
        self.decorated()?.declaration()
    }

    /// What the code takes where the call gives nothing, as in `getenv("A") or "b"`.
    pub(crate) fn fallback(self) -> Option<Value<'run, 'a>> {
        self.read(|call| call.fallback).map(|id| self.run.value(id))
    }

    /// The router that one of [`crate::run::Watch::callbacks`] has handed to a function of ours.
    pub(crate) fn handed_over(self) -> Option<Value<'run, 'a>> {
        self.read(|call| call.handed_over).map(|id| self.run.value(id))
    }

    /// Where it is written in its file, with its arguments.
    pub(crate) fn span(self) -> codelore_facts::Span {
        let site = self.read(|call| call.context.site);
        self.run.script(site.file).node(site.node).span
    }

    /// Whether a function makes it that `other` has called, at any depth.
    pub(crate) fn is_made_during(self, other: Call<'_, '_>) -> bool {
        let machine = self.run.machine.borrow();
        let site = machine.calls[other.id.0].context.site;
        machine.callers_of(machine.calls[self.id.0].context).any(|caller| caller.site == site)
    }

    /// Whether the application, a test or an example makes it.
    pub(crate) fn purpose(self) -> Purpose {
        let machine = self.run.machine.borrow();
        machine.purpose_of(machine.calls[self.id.0].context)
    }

    pub(crate) fn place(self) -> Place {
        self.run.place(self.read(|call| call.context.site))
    }

    /// Where a value was handed over on its way here. For a call inside a wrapper, that is the call
    /// of the wrapper.
    pub(crate) fn place_of(self, value: Value<'_, '_>) -> Place {
        let machine = self.run.machine.borrow();
        let (context, origins) = (machine.calls[self.id.0].context, machine.origins(value.given));
        let sites =
            [context.site].into_iter().chain(machine.callers_of(context).map(|caller| caller.site));
        let sites: Vec<super::Site> = sites.collect();
        let function = |site: super::Site| {
            let code = machine.code(site.file);
            (site.file, code.definition_around(code.script.node(site.node).span.start))
        };
        let has_one =
            |&&site: &&_| origins.iter().any(|&origin| function(origin) == function(site));
        // A constant stands outside of the function that hands it over.
        let is_near = |site: &&super::Site| origins.iter().any(|origin| origin.file == site.file);
        let found = sites.iter().rfind(has_one).or_else(|| sites.iter().find(is_near));
        self.run.place(found.copied().unwrap_or(context.site))
    }

    /// The tests that must hold for it to be made, apart from those that also hold for `other`.
    pub(crate) fn conditions_beyond(self, other: Option<Call<'_, '_>>) -> Vec<String> {
        let machine = self.run.machine.borrow();
        let around = |call: CallId| machine.branches_around(machine.calls[call.0].context.branch);
        let shared: Vec<_> =
            other.into_iter().flat_map(|other| around(other.id)).map(|(id, _)| id).collect();
        let own = around(self.id).filter(|(id, _)| !shared.contains(id));
        let mut tests: Vec<String> = own
            .map(|(_, branch)| match self.run.written(branch.test) {
                test if branch.holds => test,
                test => negated(&test),
            })
            .collect();
        tests.reverse();
        tests
    }

    fn read<T>(self, part: impl FnOnce(&Logged) -> T) -> T {
        part(&self.run.machine.borrow().calls[self.id.0])
    }
}

fn negated(test: &str) -> String {
    let is_name = |text: &&str| text.chars().all(|it| it.is_alphanumeric() || "_.".contains(it));
    let positive = test.strip_prefix('!').or_else(|| test.strip_prefix("not ")).filter(is_name);
    positive.map_or_else(|| format!("not ({test})"), str::to_owned)
}
