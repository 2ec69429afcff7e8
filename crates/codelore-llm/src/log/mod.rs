//! The record of one run: a JSON object on each line of a file.

mod scrub;

use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use self::scrub::Scrubber;
pub(crate) use self::scrub::without_key;
use crate::ledger::locked;
use crate::{Key, Spending};

/// Every string that it writes is first cleared of keys, secrets and absolute paths. A log that
/// cannot be written never fails a run.
pub struct RunLog {
    id: String,
    command: String,
    start: Instant,
    file: Option<Mutex<File>>,
    path: Option<String>,
    scrubber: Scrubber,
    calls: AtomicUsize,
}

impl RunLog {
    /// The same run, written from now on to `file`, which is at `path` below `root`.
    pub fn into_file(self, command: &str, root: &Path, (file, path): (File, String)) -> RunLog {
        let (file, path) = (Some(Mutex::new(file)), Some(path));
        RunLog { command: command.to_owned(), file, path, scrubber: Scrubber::new(root), ..self }
    }

    /// A run with an id and no file.
    pub fn none() -> RunLog {
        RunLog {
            id: new_id(&now()),
            command: String::new(),
            start: Instant::now(),
            file: None,
            path: None,
            scrubber: Scrubber::default(),
            calls: AtomicUsize::new(0),
        }
    }

    pub(crate) fn hiding(mut self, key: Option<&Key>) -> RunLog {
        self.scrubber.key = key.cloned();
        self
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    /// From the root, if there is a file.
    pub fn path(&self) -> Option<String> {
        self.path.clone()
    }

    /// Writes one of `run_start`, `step_start`, `step_end`, `progress`, `retry` and `info`.
    pub fn event(&self, event: &str, step: &str, details: Value) {
        self.write([(event, step, json!({"details": details}))]);
    }

    pub fn info(&self, step: &str, details: Value) {
        self.event("info", step, details);
    }

    pub fn error(&self, step: &str, name: &str, message: &str) {
        self.write([("error", step, json!({"error": {"name": name, "message": message}}))]);
    }

    /// Writes `run_end`.
    pub fn end(&self, spending: &Spending) {
        let mut details = usage(spending);
        details["calls"] = spending.calls.into();
        details["cached"] = spending.cached.into();
        self.write([("run_end", "run", timed(details, self.start.elapsed()))]);
    }

    /// Gives the number by which the events of concurrent calls are told apart.
    pub(crate) fn call_started(&self, step: &str, prompt_tokens: usize) -> usize {
        let call = self.calls.fetch_add(1, Ordering::Relaxed) + 1;
        self.event("step_start", step, json!({"call": call, "promptTokens": prompt_tokens}));
        call
    }

    /// The pieces are written only now, since a secret can be seen only in their whole.
    pub(crate) fn call_ended(
        &self,
        step: &str,
        call: usize,
        pieces: &[(String, Duration)],
        spending: &Spending,
        elapsed: Duration,
    ) {
        if self.file.is_none() {
            return;
        }
        let whole: String = pieces.iter().map(|piece| piece.0.as_str()).collect();
        let scrubbed = [(self.scrubber.text(&whole), elapsed)];
        let pieces = if scrubbed[0].0 == whole { pieces } else { &scrubbed };
        let tokens = pieces.iter().map(|(text, time)| {
            ("token", step, timed(json!({"call": call, "token": text}), *time))
        });
        let mut details = usage(spending);
        details["call"] = call.into();
        self.write(tokens.chain([("step_end", step, timed(details, elapsed))]));
    }

    fn write<'a>(&self, events: impl IntoIterator<Item = (&'a str, &'a str, Value)>) {
        let Some(file) = &self.file else { return };
        let (timestamp, mut lines) = (now(), String::new());
        for (event, step, mut fields) in events {
            if event != "token" {
                self.scrubber.value(&mut fields);
            }
            let mut line = json!({
                "runId": self.id,
                "command": self.command,
                "event": event,
                "timestamp": timestamp,
                "step": self.scrubber.text(step),
            });
            for (name, value) in fields.as_object_mut().into_iter().flatten() {
                line[name] = value.take();
            }
            lines.extend([line.to_string().as_str(), "\n"]);
        }
        let _ = locked(file).write_all(lines.as_bytes());
    }
}

fn usage(spending: &Spending) -> Value {
    json!({
        "inputTokens": spending.input_tokens,
        "outputTokens": spending.output_tokens,
        "estimated": spending.is_estimated,
        "cost": spending.cost(),
    })
}

fn timed(details: Value, elapsed: Duration) -> Value {
    json!({"details": details, "elapsedMs": elapsed.as_millis() as u64})
}

/// The time and eight random characters, so that ids sort by age.
fn new_id(timestamp: &str) -> String {
    let random = RandomState::new().hash_one(timestamp);
    let digit = |place| char::from_digit((random / 36_u64.pow(place) % 36) as u32, 36);
    format!("{}-{}", timestamp.replace([':', '.'], "-"), String::from_iter((0..8).flat_map(digit)))
}

fn now() -> String {
    format!("{:.3}", jiff::Timestamp::now())
}
