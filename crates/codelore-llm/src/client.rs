//! The one way to ask a model.

use std::path::PathBuf;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use codelore_text::secrets;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::cache::Cache;
use crate::checkpoint::Checkpoint;
use crate::ledger::{Ledger, locked};
use crate::transport::Transport;
use crate::window::{CORRECTION_TOKENS, Window};
use crate::{
    DEFAULT_WINDOW, Error, ErrorKind, Request, RunLog, Settings, Spending, count_tokens, reply,
    split_to_fit,
};

/// A model for the length of one run. Threads share it by reference.
pub struct Client {
    pub(crate) settings: Settings,
    pub(crate) ledger: Ledger,
    pub(crate) log: RunLog,
    pub(crate) transport: Transport,
    pub(crate) checkpoint: Option<Checkpoint>,
    window: OnceLock<Mutex<Window>>,
    cache: Option<Cache>,
    reads_cache: bool,
}

/// What a call would take, for `--dry-run`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Estimate {
    pub prompt_tokens: usize,
    /// Whether the cache or the checkpoint answers it, so that the call would be free.
    pub is_cached: bool,
}

/// Is given each piece of a reply that someone is watching.
pub(crate) type Watcher<'a, 'b> = Option<&'a mut (dyn FnMut(&str) + 'b)>;

impl Client {
    /// A client with no cache and no log. Nothing is contacted until it is used.
    pub fn new(settings: Settings) -> Client {
        Client {
            ledger: Ledger::new(settings.max_spend, settings.concurrency),
            log: RunLog::none(),
            transport: Transport::new(&settings),
            window: OnceLock::new(),
            checkpoint: None,
            cache: None,
            reads_cache: true,
            settings,
        }
    }

    /// Keeps good replies in this folder.
    pub fn with_cache(self, folder: Option<PathBuf>) -> Client {
        Client { cache: folder.map(Cache::new), ..self }
    }

    /// With `true`, asks again even what the cache knows, as `--force` should. What the
    /// checkpoint knows is from this run's own start, and still counts.
    pub fn fresh(self, is_fresh: bool) -> Client {
        Client { reads_cache: !is_fresh, ..self }
    }

    pub fn with_log(self, log: RunLog) -> Client {
        Client { log: log.hiding(self.settings.key.as_ref()), ..self }
    }

    /// Tells `observer` of each wait before a retry, so that a slow run does not look stuck.
    pub fn on_wait(mut self, observer: impl Fn(&str, Duration) + Send + Sync + 'static) -> Client {
        self.transport.on_wait = Box::new(observer);
        self
    }

    /// Makes every call that the cache cannot answer fail with [`ErrorKind::DryRun`].
    pub fn dry_run(self) -> Client {
        self.ledger.stop(&Error::new(ErrorKind::DryRun, "a dry run calls no model"));
        self
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// For the caller's own events.
    pub fn log(&self) -> &RunLog {
        &self.log
    }

    pub fn spending(&self) -> Spending {
        self.ledger.spent()
    }

    /// The fatal error that has ended the run, if one has.
    pub fn stopped(&self) -> Option<Error> {
        self.ledger.check().err()
    }

    /// The size of the model's context, in its own tokens. The first use may ask the server.
    pub fn context_window(&self) -> usize {
        self.window().size
    }

    /// The most that [`Request::tokens`] may be. It leaves room for the reply, for a retry, and for
    /// the model's way of counting. It shrinks when a server's complaint shows that it was too much.
    pub fn prompt_limit(&self) -> usize {
        self.window().prompt().saturating_sub(CORRECTION_TOKENS)
    }

    /// The tokens that are kept free for a reply.
    pub fn reply_limit(&self) -> usize {
        self.window().reply()
    }

    /// How many more tokens of material `request` can take.
    pub fn room(&self, request: &Request) -> usize {
        self.prompt_limit().saturating_sub(request.tokens())
    }

    pub fn fits(&self, request: &Request) -> bool {
        request.tokens() <= self.prompt_limit()
    }

    pub fn estimate(&self, request: &Request) -> Estimate {
        let sent = &masked(request);
        let is_cached = self.replay(sent).is_some() || self.cached(sent).is_some();
        Estimate { prompt_tokens: request.tokens(), is_cached }
    }

    /// Asks for JSON, reads it as a `T`, and has `check` turn that into the result or into a reason
    /// for rejecting it, such as "line ¶9 does not exist". A reply that is cut off, unparsable or
    /// rejected is asked for once more, with the reason. Only accepted replies are cached.
    pub fn typed<T: DeserializeOwned, U>(
        &self,
        request: &Request,
        mut check: impl FnMut(T) -> Result<U, String>,
    ) -> Result<U, Error> {
        self.call(request, None, &mut |text| check(reply::parse(text, request.schema.as_ref())?))
    }

    /// Asks for prose, and gives it to `show` piece by piece. Once a piece has been shown, a
    /// failure is final, since a second reply would not continue the first.
    pub fn text(&self, request: &Request, mut show: impl FnMut(&str)) -> Result<String, Error> {
        self.call(request, Some(&mut show), &mut |text| Ok(text.to_owned()))
    }

    fn call<U>(
        &self,
        request: &Request,
        mut watcher: Watcher<'_, '_>,
        accept: &mut dyn FnMut(&str) -> Result<U, String>,
    ) -> Result<U, Error> {
        let request = &masked(request);
        // A check may be milder the second time, so a call that is replayed is so from its start.
        if self.replay(request).is_none()
            && let Some(text) = self.cached(request)
            && let Ok(value) = accept(&text)
        {
            self.count_as_cached(request);
            watcher.iter_mut().for_each(|show| show(&text));
            return Ok(value);
        }
        let mut correction: Option<Request> = None;
        loop {
            let (asked, mut was_shown) = (correction.as_ref().unwrap_or(request), false);
            let sent = self.obtain(asked, watcher.as_deref_mut(), &mut was_shown);
            let (error, rejected) = match sent.map(|text| (accept(&text), text)) {
                Ok((Ok(value), text)) => {
                    self.cache.iter().for_each(|cache| cache.put(&self.settings, request, &text));
                    return Ok(value);
                }
                Ok((Err(reason), text)) => {
                    let message = format!("the reply was rejected: {reason}");
                    (Error::new(ErrorKind::Invalid, message), text)
                }
                Err(error) => (error, String::new()),
            };
            let is_bad_reply = matches!(error.kind, ErrorKind::Invalid | ErrorKind::CutOff);
            if !is_bad_reply || was_shown || correction.is_some() {
                self.log.error(&request.step, &format!("{:?}", error.kind), &error.message);
                if !error.is_fatal() {
                    correction.iter().chain([request]).for_each(|asked| self.mark_failed(asked));
                }
                return Err(error);
            }
            self.log.event("retry", &request.step, json!({"reason": error.message}));
            correction = Some(self.corrected(request, &error, &rejected));
        }
    }

    /// A reply from the checkpoint, or else from the model.
    fn obtain(
        &self,
        request: &Request,
        watcher: Watcher<'_, '_>,
        was_shown: &mut bool,
    ) -> Result<String, Error> {
        if let Some(result) = self.replay(request) {
            self.count_as_cached(request);
            if let (Ok(text), Some(show)) = (&result, watcher) {
                show(text);
            }
            return result;
        }
        let result = self.send(request, watcher, was_shown);
        self.keep_result(request, &result);
        result
    }

    fn count_as_cached(&self, request: &Request) {
        self.ledger.record(&Spending { cached: 1, ..Spending::default() });
        self.log.info(&request.step, json!({"cached": true}));
    }

    /// The same prompt, which a server may have cached, and after it what was wrong.
    fn corrected(&self, request: &Request, error: &Error, rejected: &str) -> Request {
        let reason = split_to_fit(&error.message, CORRECTION_TOKENS - 60);
        let advice = if error.kind == ErrorKind::CutOff { "more briefly" } else { "corrected" };
        let complaint = format!(
            "Your last attempt failed: {}\nGive the whole reply again, {advice}, in the form that \
             the instructions ask for.",
            reason.first().unwrap_or(&"")
        );
        let mut quoted = format!("<rejected_reply>\n{rejected}\n</rejected_reply>\n\n");
        if rejected.is_empty() || count_tokens(&quoted) > self.room(request) {
            quoted.clear();
        }
        Request { user: format!("{}\n\n{quoted}{complaint}", request.user), ..request.clone() }
    }

    fn cached(&self, request: &Request) -> Option<String> {
        self.cache.as_ref().filter(|_| self.reads_cache)?.get(&self.settings, request)
    }

    pub(crate) fn window(&self) -> Window {
        *locked(self.shared_window())
    }

    pub(crate) fn shared_window(&self) -> &Mutex<Window> {
        self.window.get_or_init(|| {
            let Settings { context_window, max_tokens, .. } = self.settings;
            let offered = context_window.is_none().then(|| self.transport.discover(&self.settings));
            let (size, longest_reply) = offered.unwrap_or_default();
            let size = context_window.or(size).unwrap_or(DEFAULT_WINDOW);
            let lower = longest_reply.filter(|&it| it < Window::new(size, None).reply());
            Mutex::new(Window::new(size, max_tokens.or(lower)))
        })
    }
}

/// Callers mask what they quote. This is for the day when one forgets.
fn masked(request: &Request) -> Request {
    let mask = |text| secrets::mask(text).into_owned();
    Request { system: mask(&request.system), user: mask(&request.user), ..request.clone() }
}
