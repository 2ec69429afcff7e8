//! Gives an operation its model, with a log and the summaries around it.

use std::sync::mpsc;

use codelore_llm::{Client, DEFAULT_WINDOW, Provider, RunLog, Settings};
use serde::Serialize;
use serde_json::json;

use super::files::{from_problem, variable};
use crate::{Codelore, Error, ErrorKind, Event};

pub(crate) const HOW_TO_SET_A_MODEL: &str = "set OPENROUTER_API_KEY and run `codelore config set \
    model NAME`, or use a local one with `--provider ollama --model NAME`; `codelore config --help` \
    shows the other providers";

const USUALLY_KEPT_LOGS: usize = 200;

/// What an operation's use of a model came to.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RunSummary {
    /// The time of its start and some random characters.
    #[serde(rename = "runId")]
    pub run_id: String,
    /// From the root, unless no log could be written.
    #[serde(rename = "logPath")]
    pub log_path: Option<String>,
    /// The calls that a model worked on, failed ones included.
    pub calls: usize,
    /// The replies that came from the cache, for nothing.
    pub cached_calls: usize,
    /// The tokens of all prompts.
    pub input_tokens: usize,
    /// The tokens of all replies.
    pub output_tokens: usize,
    /// In US dollars, if the provider reported it for every call.
    pub cost: Option<f64>,
}

impl Codelore {
    /// The settings of the model, if one is set.
    pub(crate) fn model_settings(&self) -> Result<Option<Settings>, Error> {
        self.layers()?.resolve().map_err(from_problem)
    }

    /// The same for a command that cannot do without one.
    pub(crate) fn required_model(&self, command: &str) -> Result<Settings, Error> {
        let message = format!("`{command}` needs a model, and none is set");
        self.model_settings()?.ok_or(Error::new(ErrorKind::Model, message, HOW_TO_SET_A_MODEL))
    }

    /// A client with the reply cache, to hand to [`Codelore::run_model`].
    pub(crate) fn client(&self, settings: Settings) -> Client {
        let replies = self.cache_folder.as_ref().map(|folder| folder.join("replies"));
        self.resuming(Client::new(settings).with_cache(replies), "", false)
    }

    /// Has `client` take up an unfinished run of the same `task`, and leave its own to be taken up.
    /// With `force`, it uses no reply from before that run began.
    pub(crate) fn resuming(&self, client: Client, task: &str, force: bool) -> Client {
        let folder = self.cache_folder.as_ref().map(|folder| folder.join("unfinished"));
        let name = json!([self.root().to_string_lossy(), task, force]).to_string();
        let client = client.fresh(force).with_checkpoint(folder, &name);
        if let Some(folder) = client.resumed_from().filter(|_| force) {
            (self.observer)(Event::Note(&format!(
                "an earlier run with --force did not finish, so this one goes on with it; to start \
                 over, delete {}",
                folder.display()
            )));
        }
        client
    }

    /// A client for `--dry-run`, which measures prompts, writes nothing and calls no model. It
    /// needs no model or key to be set.
    pub(crate) fn planning_client(&self) -> Result<Client, Error> {
        let layers = self.layers()?;
        let get = |name| layers.get(name).map_err(from_problem);
        codelore_llm::config::Name::all().try_for_each(|name| get(name).map(drop))?;
        let window = get(codelore_llm::config::Name::ContextWindow)?.and_then(|it| it.0.as_u64());
        let context_window = Some(window.map_or(DEFAULT_WINDOW, |size| size as usize));
        let absent = Settings { context_window, ..Settings::new(Provider::Command, "") };
        Ok(self.client(layers.resolve().ok().flatten().unwrap_or(absent)).dry_run())
    }

    /// Runs `work` as one logged run. Its start and its end are announced, even if it fails.
    pub(crate) fn run_model<T>(
        &self,
        command: &str,
        client: Client,
        work: impl FnOnce(&Client) -> Result<T, Error>,
    ) -> Result<(T, RunSummary), Error> {
        let (waits, waited) = mpsc::channel();
        let client = client.with_log(self.new_log(command)).on_wait(move |reason, time| {
            let _ = waits.send(format!("{reason}; trying again in {:.1} s", time.as_secs_f64()));
        });
        let (log, settings) = (client.log(), client.settings());
        let details = json!({"provider": settings.provider.name(), "model": settings.model});
        log.event("run_start", "run", details);
        let logged = log.path().map(|path| format!("; log: {path}")).unwrap_or_default();
        (self.observer)(Event::Note(&format!(
            "run {} uses {}{logged}",
            log.id(),
            settings.title()
        )));
        // The client outlives no borrow, so its warnings reach the observer by way of a thread.
        let (result, summary, spending) = std::thread::scope(|scope| {
            let relay = || waited.into_iter().for_each(|warning: String| self.warn(&warning));
            let _ = std::thread::Builder::new().spawn_scoped(scope, relay);
            let client = client;
            let result = work(&client);
            if let Err(error) = &result {
                client.log().error("run", &format!("{:?}", error.kind()), &error.to_string());
            }
            if let Err(trouble) = client.end(result.is_ok()) {
                self.warn(&format!(
                    "the next run cannot go on from here: {trouble}; set CODELORE_CACHE_DIR to a writable folder"
                ));
            }
            client.log().end(&client.spending());
            (result, RunSummary::of(&client), client.spending())
        });
        let outcome = if result.is_ok() { "finished" } else { "failed" };
        let note = format!("run {} {outcome}: {spending}{logged}", summary.run_id);
        (self.observer)(Event::Note(&note));
        result.map(|value| (value, summary))
    }

    fn new_log(&self, command: &str) -> RunLog {
        let kept = variable("LORE_LOG_MAX_FILES").and_then(|count| count.trim().parse().ok());
        let log = RunLog::none();
        match self
            .wiki()
            .start_log(log.id(), kept.filter(|&it| it > 0).unwrap_or(USUALLY_KEPT_LOGS))
        {
            Ok(file) => log.into_file(command, self.root(), file),
            Err(error) => {
                self.warn(&format!("this run has no log: {error}"));
                log
            }
        }
    }
}

impl RunSummary {
    fn of(client: &Client) -> RunSummary {
        let spending = client.spending();
        RunSummary {
            run_id: client.log().id().to_owned(),
            log_path: client.log().path(),
            calls: spending.calls,
            cached_calls: spending.cached,
            input_tokens: spending.input_tokens,
            output_tokens: spending.output_tokens,
            cost: spending.cost(),
        }
    }
}

pub(crate) fn from_llm(error: codelore_llm::Error) -> Error {
    Error::new(ErrorKind::Model, &error, error.hint())
}
