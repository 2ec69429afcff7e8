//! The calls that leave the repository.

use std::rc::Rc;

use codelore_facts::Op;

use super::heap::{Object, Site, ValueId};
use super::{Context, Machine};

/// How many functions a name is followed through, on its way to a library.
const MOST_WRAPPERS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::run) struct CallId(pub(in crate::run) usize);

#[derive(Clone)]
pub(in crate::run) struct Argument {
    pub(in crate::run) keyword: Option<Rc<str>>,
    pub(in crate::run) value: ValueId,
}

impl From<ValueId> for Argument {
    fn from(value: ValueId) -> Argument {
        Argument { keyword: None, value }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::run) enum Action {
    Call,
    /// A key of a table is read. It is the only argument.
    Read,
    /// The arguments are a key or a member's name, and the value that is stored under it.
    Write,
}

pub(in crate::run) struct Logged {
    pub(in crate::run) action: Action,
    /// For a read or a write, the thing that has the key.
    pub(in crate::run) callee: ValueId,
    pub(in crate::run) arguments: Rc<[Argument]>,
    pub(in crate::run) result: ValueId,
    pub(in crate::run) context: Context,
    /// The function or class that it is a decorator of.
    pub(in crate::run) decorated: Option<ValueId>,
    /// What the code takes where this gives nothing.
    pub(in crate::run) fallback: Option<ValueId>,
    /// What it has handed to a function of ours.
    pub(in crate::run) handed_over: Option<ValueId>,
}

/// The call through which a function was entered.
pub(in crate::run) struct Caller {
    pub(in crate::run) site: Site,
    pub(super) function: Site,
    pub(in crate::run) outer: Option<usize>,
}

pub(in crate::run) fn argument(
    all: &[Argument],
    position: usize,
    keyword: &str,
) -> Option<ValueId> {
    let named = all.iter().rfind(|given| given.keyword.as_deref() == Some(keyword));
    let mut unnamed = all.iter().filter(|given| given.keyword.is_none());
    named.or_else(|| unnamed.nth(position)).map(|given| given.value)
}

impl Machine<'_> {
    pub(super) fn log(
        &mut self,
        action: Action,
        (callee, arguments): (ValueId, &[Argument]),
        result: ValueId,
        context: Context,
    ) -> CallId {
        let id = CallId(self.calls.len());
        self.calls.push(Logged {
            action,
            callee,
            arguments: arguments.into(),
            result,
            context,
            decorated: None,
            fallback: None,
            handed_over: None,
        });
        self.entry_mut(result).made_by.get_or_insert(id);
        self.want_callers(callee, arguments, context);
        id
    }

    /// Where a parameter reaches a framework, only the callers can tell what that is told.
    fn want_callers(&mut self, callee: ValueId, arguments: &[Argument], context: Context) {
        let Object::Outside { path, interest, .. } = self.object(callee) else { return };
        // Of a request or a setting, only the name matters. A body would lead to most of a program.
        let is_name = |&value: &ValueId| {
            !matches!(self.entry(value).object, Object::Record(_) | Object::Instance { .. })
        };
        let values = arguments.iter().map(|given| given.value);
        let telling: Vec<ValueId> = match interest.is_router {
            _ if !interest.is_watched => return,
            _ if let Some(positions) =
                self.stage.watches.iter().find_map(|it| (it.telling)(&path)) =>
            {
                let told =
                    positions.iter().filter_map(|&position| argument(arguments, position, ""));
                let most = MOST_WRAPPERS * if self.stage.idioms.has_plain_wrappers { 2 } else { 1 };
                let is_near = self.callers_of(context).count() < most;
                told.filter(|&value| is_near && self.has_whole_parameter(value)).collect()
            }
            true => values.chain([callee]).collect(),
            false => values.take(2).filter(is_name).collect(),
        };
        let takes_any = interest.is_router || !self.stage.idioms.has_plain_wrappers;
        let is_parameter = |site: &Site| {
            matches!(self.code(site.file).script.node(site.node).op, Op::Parameter(_))
        };
        let passed_on = telling
            .into_iter()
            .filter(|&it| takes_any || self.origins(it).iter().any(is_parameter));
        let functions: Vec<_> = passed_on.filter_map(|it| self.entry(it).parameter_of).collect();
        self.wanted.extend(functions);
    }

    /// A field of a parameter is data, as the address of a feed is. Its callers would have it from
    /// theirs, up to the start of the program.
    fn has_whole_parameter(&self, value: ValueId) -> bool {
        let is_parameter = |piece: ValueId| {
            let site = self.site_of(piece);
            let op = self.code(site.file).script.node(site.node).op;
            self.entry(piece).parameter_of.is_some()
                && matches!(op, Op::Parameter(_) | Op::Function)
        };
        let is_given_one = |piece: ValueId| {
            self.wrapped(piece).into_iter().flat_map(|given| self.pieces(given)).any(is_parameter)
        };
        self.pieces(value).into_iter().any(|piece| is_parameter(piece) || is_given_one(piece))
    }

    pub(in crate::run) fn callers_of(&self, context: Context) -> impl Iterator<Item = &Caller> {
        std::iter::successors(context.caller, |&inner| self.callers[inner].outer)
            .map(|index| &self.callers[index])
    }
}
