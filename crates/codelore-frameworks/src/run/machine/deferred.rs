//! Working out a value once something needs it, so that most files are never read.

use super::heap::{Object, Pending, ValueId};
use super::log::Argument;
use super::{Context, Machine, with_stack};

/// How many deferred values may wait for each other.
const MOST_FORCING: u32 = 12;
const MOST_FORCING_FOR_A_LOOP: u32 = 3;

impl Machine<'_> {
    /// Works out a value that was deferred, and each that it may be.
    pub(in crate::run) fn force(&mut self, value: ValueId) -> ValueId {
        let value = self.current(value);
        let is_deferred = |&one: &ValueId| matches!(self.entry(one).object, Object::Deferred(_));
        let result = match self.object(value) {
            _ if self.forcing >= MOST_FORCING => return value,
            Object::Either(all) if all.iter().any(is_deferred) => {
                let all: Vec<ValueId> = all.iter().map(|&one| self.force(one)).collect();
                return self.either(&all, self.entry(value).site);
            }
            Object::Deferred(deferred) => {
                // One that needs itself meets this.
                self.entry_mut(value).object = Object::Unknown;
                self.forcing += 1;
                let result = with_stack(|| self.work_out(&deferred.0, deferred.1));
                let result = self.force(result);
                self.forcing -= 1;
                result
            }
            _ => return value,
        };
        if !self.alternatives(result).contains(&value) {
            self.entry_mut(value).object = Object::Forced(result);
        }
        result
    }

    /// The same for the items of a loop. Most loops go over data, and to work that out would enter
    /// all of a program. What is still deferred after a few levels counts as not known.
    pub(super) fn force_nearby(&mut self, value: ValueId) -> ValueId {
        let outer = self.forcing;
        self.forcing = (outer + 1).max(MOST_FORCING - MOST_FORCING_FOR_A_LOOP);
        let result = self.force(value);
        self.forcing = outer;
        match self.object(result) {
            Object::Deferred(_) => self.make_from(result, Object::Unknown, self.entry(result).site),
            _ => result,
        }
    }

    fn work_out(&mut self, pending: &Pending, context: Context) -> ValueId {
        let mut known = |value: ValueId| {
            let value = self.force(value);
            (!matches!(self.object(value), Object::Deferred(_))).then_some(value)
        };
        let result = match pending {
            Pending::Global(symbol) => self.global(*symbol, context),
            Pending::Member(of, name) => known(*of).map(|of| self.member(of, name, context)),
            Pending::Index(of, key) => known(*of).map(|of| self.index(of, &[*key], context)),
            Pending::Position(of, at) => known(*of).map(|of| self.position(of, *at, context)),
            Pending::Sum(left, right) => {
                known(*left).zip(known(*right)).map(|(left, right)| self.sum(left, right, context))
            }
            Pending::Method(of, name, arguments) => {
                known(*of).map(|of| self.call_method(of, name, arguments, context))
            }
            Pending::Call(callee, arguments) => known(*callee).map(|callee| {
                self.for_each(callee, context.site, |this, one| {
                    this.call_now(one, arguments, context)
                })
            }),
        };
        result.unwrap_or_else(|| self.unknown(context.site))
    }

    fn call_now(&mut self, callee: ValueId, arguments: &[Argument], context: Context) -> ValueId {
        let is_class = |symbol| self.stage.binder.project().definition(symbol).kind.is_type();
        let (symbol, receiver) = match self.object(callee) {
            Object::Symbol { symbol, receiver } if !is_class(symbol) => (Some(symbol), receiver),
            Object::Function { declaration, receiver } => {
                (self.declarations[declaration.0].symbol, receiver)
            }
            _ => return self.call(callee, arguments, context),
        };
        let bodies = self.bodies(callee).into_iter();
        let results: Vec<ValueId> =
            bodies.map(|body| self.enter(body, receiver, arguments, context)).collect();
        match self.either(&results, context.site) {
            nothing if matches!(self.object(nothing), Object::Nothing) => {
                self.unknown(context.site)
            }
            result => {
                if matches!(self.object(result), Object::Function { .. }) {
                    self.returned_by.entry(result).or_insert_with(|| (symbol, arguments.into()));
                }
                result
            }
        }
    }
}
