//! Gets one complete reply, through whatever goes wrong on the way.

use std::hash::{BuildHasher, RandomState};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use serde_json::json;

use crate::allowance::{Allowance, Demand, PromptSize, SHORTEST_REPLY};
use crate::checkpoint::Outcome;
use crate::client::Watcher;
use crate::ledger::{Bill, Permit, locked};
use crate::log::without_key;
use crate::reply::{ReasoningFilter, without_reasoning};
use crate::window::Window;
use crate::wire::{self, Attempt, Change, Dialect, Fault, Http, Received, Remedy};
use crate::{Client, Error, ErrorKind, Provider, Request, Settings, Spending};

const RETRIES: u32 = 4;
const FIRST_WAIT: Duration = Duration::from_millis(500);
/// A server that asks for more than this is better left for another run.
const LONGEST_WAIT: Duration = Duration::from_secs(300);
/// So many calls in a row that fail for good mean that the server is down. Fewer can come from one
/// bad source, while the batch that holds it is halved again and again.
const MOST_FAILURES: usize = 8;

type WaitObserver = Box<dyn Fn(&str, Duration) + Send + Sync>;

pub(crate) struct Transport {
    http: Http,
    dialect: Mutex<Dialect>,
    has_connected: AtomicBool,
    failures: AtomicUsize,
    pub(crate) on_wait: WaitObserver,
    /// Tests learn of waits through `on_wait`, and need not sit through them.
    pub(crate) really_waits: bool,
}

impl Transport {
    pub(crate) fn new(settings: &Settings) -> Transport {
        Transport {
            http: Http::default(),
            dialect: Mutex::new(Dialect::new(settings)),
            has_connected: AtomicBool::new(false),
            failures: AtomicUsize::new(0),
            on_wait: Box::new(|_, _| {}),
            really_waits: true,
        }
    }

    /// The model's window and its longest reply, as far as the server tells.
    pub(crate) fn discover(&self, settings: &Settings) -> (Option<usize>, Option<usize>) {
        wire::discover(&self.http, settings)
    }
}

impl Client {
    /// The text of a reply that is complete and not empty.
    pub(crate) fn send(
        &self,
        request: &Request,
        mut watcher: Watcher<'_, '_>,
        was_shown: &mut bool,
    ) -> Result<String, Error> {
        let (prompt, mut retries) = (PromptSize::of(request), 0);
        let tokens = prompt.tokens;
        loop {
            self.ledger.check()?;
            let window = self.window();
            if tokens > window.prompt() {
                let message = format!(
                    "the prompt needs {tokens} tokens, and a context of {} leaves it {}",
                    window.size,
                    window.prompt()
                );
                return Err(Error::new(ErrorKind::Overflow, message));
            }
            let demand = self.demand(request, prompt, window);
            let permit = self.ledger.admit(&demand)?;
            // What another call has learned while this one waited may make it dearer.
            if self.demand(request, prompt, window).uncapped != demand.uncapped {
                continue;
            }
            let (dialect, allowance) = (*locked(&self.transport.dialect), permit.allowance);
            let attempt = Attempt { settings: &self.settings, request, window, dialect, allowance };
            let result = self.attempt(&attempt, prompt, &permit, watcher.as_deref_mut(), was_shown);
            let fault = match result {
                Ok(text) => {
                    self.transport.failures.store(0, Relaxed);
                    return Ok(text);
                }
                Err(fault) => fault,
            };
            let message = without_key(&fault.message, self.settings.key.as_ref());
            let error = match allowance.filter(|&allowance| is_for_want(&fault, allowance, &demand))
            {
                Some(Allowance { readable, .. }) => {
                    self.keep_outcome(request, &Outcome::Stopped(readable));
                    self.ledger.cut_short(&Demand { shortest_reply: readable + 1, ..demand })
                }
                None => Error::new(fault.kind, message),
            };
            if error.is_fatal() && fault.remedy == Remedy::None {
                // While the permit is held, no call that waits for it can slip through.
                return Err(self.give_up(error));
            }
            drop(permit);
            match fault.remedy {
                Remedy::Adapt(change) if !*was_shown => {
                    locked(&self.transport.dialect).apply(change);
                    let details = json!({"reason": error.message, "change": format!("{change:?}")});
                    self.log.event("retry", &request.step, details);
                }
                Remedy::Retry(asked) if !*was_shown && retries < RETRIES => {
                    self.wait(&request.step, &error, asked, retries)?;
                    retries += 1;
                }
                // A server that has never answered is not running, or is somewhere else.
                Remedy::Reconnect
                    if self.transport.has_connected.load(Relaxed) && retries < RETRIES =>
                {
                    self.wait(&request.step, &error, None, retries)?;
                    retries += 1;
                }
                Remedy::Shrink { window, prompt } => {
                    locked(self.shared_window()).learn(window, prompt, tokens);
                    return Err(error);
                }
                _ => return Err(self.give_up(error)),
            }
        }
    }

    fn demand(&self, request: &Request, prompt: PromptSize, window: Window) -> Demand {
        let too_few = match self.earlier_outcome(request) {
            Some(Outcome::Stopped(tokens)) => tokens,
            _ => 0,
        };
        let is_uncapped = locked(&self.transport.dialect).is_uncapped();
        Demand {
            prompt,
            longest_reply: self.settings.max_tokens.unwrap_or(window.reply()),
            shortest_reply: SHORTEST_REPLY.max(too_few + 1),
            uncapped: is_uncapped.then_some(window.size),
        }
    }

    fn attempt(
        &self,
        attempt: &Attempt<'_>,
        prompt: PromptSize,
        permit: &Permit<'_>,
        mut watcher: Watcher<'_, '_>,
        was_shown: &mut bool,
    ) -> Result<String, Fault> {
        let (step, start) = (&attempt.request.step, Instant::now());
        let call = self.log.call_started(step, prompt.tokens);
        let (mut filter, mut pieces) = (ReasoningFilter::default(), Vec::new());
        let mut on_piece = |piece: &str| {
            if !piece.is_empty() {
                pieces.push((piece.to_owned(), start.elapsed()));
                watcher.iter_mut().for_each(|show| filter.pass(piece, show));
            }
            self.ledger.check()
        };
        let mut received = Received::new(attempt, &mut on_piece);
        let outcome = match self.settings.provider {
            Provider::Command => wire::run_command(attempt, &mut received),
            _ => wire::exchange(&self.transport.http, attempt, &mut received),
        };
        let outcome = outcome.and_then(|()| received.verdict());
        if !outcome.as_ref().is_err_and(|fault| fault.remedy == Remedy::Reconnect) {
            self.transport.has_connected.store(true, Relaxed);
        }
        let counted = received.tokens();
        let Received { text, usage, has_begun, has_overrun, .. } = received;
        if has_overrun {
            locked(&self.transport.dialect).apply(Change::DistrustCap);
        }
        if has_begun {
            let was_lost = outcome.as_ref().is_err_and(Fault::is_lost);
            let (input, output) = (usage.input, usage.output);
            permit.charge(&Bill { prompt, input, output, received: counted, was_lost });
        }
        let spending = match has_begun {
            false => Spending::default(),
            true => Spending {
                calls: 1,
                cached: 0,
                input_tokens: usage.input.unwrap_or(prompt.tokens),
                output_tokens: usage.output.unwrap_or(counted),
                is_estimated: usage.input.is_none() || usage.output.is_none(),
                reported_cost: usage.cost.unwrap_or(0.0),
                unpriced_calls: usage.cost.map_or(1, |_| 0),
            },
        };
        self.ledger.record(&spending);
        self.log.call_ended(step, call, &pieces, &spending, start.elapsed());
        *was_shown = filter.is_open;
        outcome?;
        match without_reasoning(&text) {
            "" => Err(Fault::new(ErrorKind::Invalid, "the reply was empty")),
            answer => Ok(answer.to_owned()),
        }
    }

    fn wait(
        &self,
        step: &str,
        error: &Error,
        asked: Option<Duration>,
        retries: u32,
    ) -> Result<(), Error> {
        // Calls that failed together must not all come back together.
        let jitter = 1.0 - (RandomState::new().hash_one(retries) % 256) as f64 / 1024.0;
        let time = asked.unwrap_or((FIRST_WAIT * (1 << retries)).mul_f64(jitter));
        if time > LONGEST_WAIT {
            let message = format!("{error} (it asks for a wait of {} s)", time.as_secs());
            return Err(self.give_up(Error::new(ErrorKind::Credit, message)));
        }
        let details = json!({"reason": error.message, "waitMs": time.as_millis() as u64});
        self.log.event("retry", step, details);
        (self.transport.on_wait)(&error.message, time);
        if self.transport.really_waits {
            self.ledger.pause(time);
        }
        Ok(())
    }

    fn give_up(&self, mut error: Error) -> Error {
        let weight = match error.kind {
            ErrorKind::Failed => 1,
            // Nobody wants to sit through as many of these.
            ErrorKind::Timeout => 3,
            _ => 0,
        };
        if weight > 0
            && self.transport.failures.fetch_add(weight, Relaxed) + weight >= MOST_FAILURES
        {
            let is_command = self.settings.provider == Provider::Command;
            let kind = if is_command { ErrorKind::Command } else { ErrorKind::Unreachable };
            error = Error::new(kind, format!("one call after another failed; the last: {error}"));
        }
        if error.is_fatal() {
            self.ledger.stop(&error);
        }
        error
    }
}

/// Whether a reply was cut off because the spending limit left it less than its usual room.
fn is_for_want(fault: &Fault, allowance: Allowance, demand: &Demand) -> bool {
    let room = if fault.is_our_cut { allowance.readable } else { allowance.cap };
    fault.kind == ErrorKind::CutOff && room < demand.longest_reply
}
