//! What a run has spent, which calls may start, and whether the run has been stopped.

use std::fmt;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::allowance::{Allowance, Demand, Margin, PromptSize};
use crate::{Error, ErrorKind};

/// What a run has used so far. Failed attempts count.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spending {
    /// The attempts that a model worked on.
    pub calls: usize,
    /// The replies that came from the cache, for nothing.
    pub cached: usize,
    pub input_tokens: usize,
    pub output_tokens: usize,
    /// Whether some tokens were counted by us, because the provider did not.
    pub is_estimated: bool,
    /// In US dollars, over the calls whose cost was reported.
    pub reported_cost: f64,
    /// The calls whose cost was not.
    pub unpriced_calls: usize,
}

impl Spending {
    pub fn tokens(&self) -> usize {
        self.input_tokens.saturating_add(self.output_tokens)
    }

    /// In US dollars, if that of every call is known.
    pub fn cost(&self) -> Option<f64> {
        (self.unpriced_calls == 0).then_some(self.reported_cost)
    }

    fn add(&mut self, other: &Spending) {
        self.calls += other.calls;
        self.cached += other.cached;
        self.input_tokens = self.input_tokens.saturating_add(other.input_tokens);
        self.output_tokens = self.output_tokens.saturating_add(other.output_tokens);
        self.is_estimated |= other.is_estimated;
        self.reported_cost += other.reported_cost;
        self.unpriced_calls += other.unpriced_calls;
    }
}

impl fmt::Display for Spending {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} call{}", self.calls, if self.calls == 1 { "" } else { "s" })?;
        if self.cached > 0 {
            write!(out, " and {} from the cache", self.cached)?;
        }
        let about = if self.is_estimated { "about " } else { "" };
        write!(out, ", {about}{} tokens in, {} out, ", self.input_tokens, self.output_tokens)?;
        match self.cost() {
            Some(cost) => write!(out, "cost ${cost:.4}"),
            None if self.reported_cost > 0.0 => write!(out, "cost over ${:.4}", self.reported_cost),
            None => write!(out, "cost unknown"),
        }
    }
}

pub(crate) struct Ledger {
    limit: Option<usize>,
    concurrency: usize,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    spent: Spending,
    /// What counts against the limit: as much as `spent`, but at worst where that is an estimate.
    charged: usize,
    margin: Margin,
    longest_reply: usize,
    running: usize,
    /// What the running calls may come to.
    reserved: usize,
    stop: Option<Error>,
}

/// The right to make one attempt, which ends when it is dropped.
pub(crate) struct Permit<'a> {
    ledger: &'a Ledger,
    /// Absent if there is no limit.
    pub(crate) allowance: Option<Allowance>,
}

/// What an attempt used, as far as that is known.
pub(crate) struct Bill {
    pub(crate) prompt: PromptSize,
    /// As the server reported them.
    pub(crate) input: Option<usize>,
    pub(crate) output: Option<usize>,
    /// Our count of what came of the reply.
    pub(crate) received: usize,
    /// Whether we lost sight of the server, which may have gone on writing.
    pub(crate) was_lost: bool,
}

impl Ledger {
    pub(crate) fn new(limit: Option<usize>, concurrency: usize) -> Ledger {
        let concurrency = concurrency.max(1);
        Ledger { limit, concurrency, state: Mutex::default(), changed: Condvar::new() }
    }

    /// Waits for a turn, and reserves the most that the attempt may come to. Near the limit calls
    /// go one at a time, so that none is cut short or refused for what the others only might spend.
    pub(crate) fn admit(&self, demand: &Demand) -> Result<Permit<'_>, Error> {
        let must_wait = |state: &mut State| {
            let whole = state.margin.total(demand, demand.longest_reply);
            let at_worst = state.charged.saturating_add(state.reserved).saturating_add(whole);
            let is_crowded = state.running >= self.concurrency
                || self.limit.is_some_and(|limit| at_worst > limit);
            state.stop.is_none() && state.running > 0 && is_crowded
        };
        let waited = self.changed.wait_while(self.state(), must_wait);
        let mut state = waited.unwrap_or_else(PoisonError::into_inner);
        state.stop.clone().map_or(Ok(()), Err)?;
        let mut allowance = None;
        if let Some(limit) = self.limit {
            let left = limit.saturating_sub(state.charged).saturating_sub(state.reserved);
            // A reply that is cut short is paid for in vain, and replies of a run are much alike.
            let likely = demand.shortest_reply.max(state.longest_reply);
            if state.margin.total(demand, likely) > left {
                let error = self.refusal(&state, demand, likely, "the next call may take");
                state.stop = Some(error.clone());
                self.changed.notify_all();
                return Err(error);
            }
            allowance = Some(state.margin.allowance(demand, left));
        }
        state.running += 1;
        state.reserved += allowance.map_or(0, |allowance| allowance.total);
        Ok(Permit { ledger: self, allowance })
    }

    /// Why the run ends, after a reply was cut short for want of tokens.
    pub(crate) fn cut_short(&self, demand: &Demand) -> Error {
        self.refusal(
            &self.state(),
            demand,
            0,
            "a reply reached the spending limit; its call may take",
        )
    }

    fn refusal(&self, state: &State, demand: &Demand, likely: usize, start: &str) -> Error {
        let limit = self.limit.unwrap_or(usize::MAX);
        // What the call would need as the first of another run.
        let is_stuck = Margin::default().total(demand, demand.shortest_reply) > limit;
        // Twice the least, so that a limit of this size is not at once too low again.
        let need = state.margin.total(demand, likely.max(2 * demand.shortest_reply));
        let spent = state.charged.min(limit).max(state.spent.tokens());
        let about = if spent > state.spent.tokens() { "up to " } else { "" };
        let kind = if is_stuck { ErrorKind::LimitTooLow } else { ErrorKind::SpendingLimit };
        let message =
            format!("{start} {need} tokens, and {about}{spent} of the {limit} allowed are spent");
        Error::new(kind, message)
    }

    pub(crate) fn record(&self, spending: &Spending) {
        self.state().spent.add(spending);
    }

    pub(crate) fn spent(&self) -> Spending {
        self.state().spent
    }

    /// Ends the run, unless an earlier error has.
    pub(crate) fn stop(&self, error: &Error) {
        self.state().stop.get_or_insert_with(|| error.clone());
        self.changed.notify_all();
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        self.state().stop.clone().map_or(Ok(()), Err)
    }

    /// Sleeps, but no longer than the run lasts.
    pub(crate) fn pause(&self, time: Duration) {
        drop(self.changed.wait_timeout_while(self.state(), time, |state| state.stop.is_none()));
    }

    fn state(&self) -> MutexGuard<'_, State> {
        locked(&self.state)
    }
}

impl Permit<'_> {
    /// Counts the attempt against the limit, before its reservation is given back.
    pub(crate) fn charge(&self, bill: &Bill) {
        let Some(allowance) = self.allowance else { return };
        let mut state = self.ledger.state();
        if let Some(reported) = bill.input {
            state.margin.learn(bill.prompt, reported);
        }
        let input = bill.input.unwrap_or(state.margin.prompt(bill.prompt));
        let output = bill.output.unwrap_or(state.margin.reply(bill.received));
        let unseen = if bill.was_lost && bill.output.is_none() { allowance.cap } else { 0 };
        let total = input.saturating_add(output.max(unseen));
        state.charged = state.charged.saturating_add(total);
        state.longest_reply = state.longest_reply.max(bill.output.unwrap_or(bill.received));
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        let mut state = self.ledger.state();
        state.running -= 1;
        state.reserved -= self.allowance.map_or(0, |allowance| allowance.total);
        self.ledger.changed.notify_all();
    }
}

/// What our mutexes guard is valid after every step, so a panic elsewhere spoils nothing.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
