//! One attempt at a reply, in each provider's protocol.

mod anthropic;
mod command;
mod dialect;
mod discovery;
mod fault;
mod frames;
mod http;
mod ollama;
mod openai;

use serde_json::{Value, json};

pub(crate) use self::command::run_command;
pub(crate) use self::dialect::{Change, Dialect};
pub(crate) use self::discovery::discover;
pub(crate) use self::fault::{Fault, Remedy};
pub(crate) use self::http::Http;
use crate::allowance::{Allowance, Meter};
use crate::window::Window;
use crate::{Error, ErrorKind, Provider, Request, Settings, count_tokens};

/// Far more than any model may write, so only one that is stuck in a loop gets here.
const LONGEST_REPLY: usize = 1 << 20;

pub(crate) struct Attempt<'a> {
    pub(crate) settings: &'a Settings,
    pub(crate) request: &'a Request,
    pub(crate) window: Window,
    pub(crate) dialect: Dialect,
    /// Absent if there is no spending limit.
    pub(crate) allowance: Option<Allowance>,
}

/// What has come of a reply so far. It outlives a failure, which is paid for too.
pub(crate) struct Received<'a> {
    pub(crate) text: String,
    pub(crate) usage: Usage,
    /// Whether the request was taken on, and so may be billed.
    pub(crate) has_begun: bool,
    /// Whether the server wrote past its allowance, and we had no chance to stop it.
    pub(crate) has_overrun: bool,
    allowance: Option<Allowance>,
    /// The text and the reasoning, which is paid for too. It runs only under an allowance.
    meter: Meter,
    finish: Option<Finish>,
    refusal: String,
    on_piece: &'a mut dyn FnMut(&str) -> Result<(), Error>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    pub(crate) input: Option<usize>,
    pub(crate) output: Option<usize>,
    pub(crate) cost: Option<f64>,
}

/// Why the model stopped.
enum Finish {
    Complete,
    CutOff,
    Refused,
    Failed(String),
    Unexpected(String),
}

/// Sends the request over HTTP and reads all of the response.
pub(crate) fn exchange(
    http: &Http,
    attempt: &Attempt<'_>,
    received: &mut Received<'_>,
) -> Result<(), Fault> {
    let (path, body) = match attempt.settings.provider {
        Provider::Anthropic => ("/v1/messages", anthropic::body(attempt)),
        Provider::Ollama => ("/api/chat", ollama::body(attempt)),
        _ => ("/chat/completions", openai::body(attempt)),
    };
    let sent = http.send(attempt.settings, path, Some(&body), None).inspect_err(|fault| {
        // A server that took the request and never answered may have worked on it all the same.
        received.has_begun = fault.is_lost();
    });
    let (head, response) = sent?.into_parts();
    if !head.status.is_success() {
        return Err(Fault::of_response(attempt, &head, &http::read_json_or_text(response)));
    }
    received.has_begun = true;
    receive(attempt, response.into_reader(), received)
}

/// Reads the body of a response that began well.
pub(crate) fn receive(
    attempt: &Attempt<'_>,
    body: impl std::io::Read,
    received: &mut Received<'_>,
) -> Result<(), Fault> {
    let read = match attempt.settings.provider {
        Provider::Anthropic => anthropic::read,
        Provider::Ollama => ollama::read,
        _ => openai::read,
    };
    let outcome = frames::each(attempt.settings, body, &mut |frame| {
        // Even keep-alives are a chance to notice that the run has ended.
        received.push("")?;
        let read = read(frame, received);
        match frame["error"].is_null() {
            true => read.and_then(|()| received.check_length()),
            false => Err(Fault::in_stream(attempt, frame)),
        }
    });
    if let (Some(allowance), Some(_)) = (attempt.allowance, &received.finish) {
        let written = received.usage.output.unwrap_or_else(|| received.tokens());
        received.has_overrun = written > allowance.room;
    }
    match outcome {
        // Only the usage can have been lost.
        Err(fault) if fault.remedy == Remedy::Retry(None) && fault.is_of_connection => {
            received.finish.as_ref().map(|_| ()).ok_or(fault)
        }
        other => other,
    }
}

impl<'a> Received<'a> {
    pub(crate) fn new(
        attempt: &Attempt<'_>,
        on_piece: &'a mut dyn FnMut(&str) -> Result<(), Error>,
    ) -> Received<'a> {
        Received {
            text: String::new(),
            usage: Usage::default(),
            has_begun: false,
            has_overrun: false,
            allowance: attempt.allowance,
            meter: Meter::default(),
            finish: None,
            refusal: String::new(),
            on_piece,
        }
    }

    fn push(&mut self, piece: &str) -> Result<(), Fault> {
        if self.text.len() + piece.len() > LONGEST_REPLY {
            return Err(Fault::new(ErrorKind::CutOff, "the reply was cut off at 1 MiB"));
        }
        self.text.push_str(piece);
        self.count(piece);
        (self.on_piece)(piece).map_err(|error| Fault::new(error.kind, error.message))
    }

    fn count(&mut self, piece: &str) {
        if self.allowance.is_some() {
            self.meter.add(piece);
        }
    }

    /// Our own count of what has come.
    pub(crate) fn tokens(&self) -> usize {
        self.allowance.map_or_else(|| count_tokens(&self.text), |_| self.meter.tokens())
    }

    /// A reply that has ended is paid for, and is kept whatever its length.
    fn check_length(&self) -> Result<(), Fault> {
        match self.allowance.filter(|_| self.finish.is_none()) {
            Some(Allowance { readable, .. }) if self.meter.tokens() > readable => {
                let message = format!("the reply was cut off at {readable} tokens");
                Err(Fault { is_our_cut: true, ..Fault::new(ErrorKind::CutOff, message) })
            }
            _ => Ok(()),
        }
    }

    /// A reply that was cut off may still parse, so this is asked first.
    pub(crate) fn verdict(&self) -> Result<(), Fault> {
        let refused = |words: &str| {
            let message = format!("the model declined to answer: {}", fault::shortened(words));
            Err(Fault::new(ErrorKind::Refused, message))
        };
        match &self.finish {
            _ if !self.refusal.is_empty() => refused(&self.refusal),
            Some(Finish::Complete) => Ok(()),
            Some(Finish::Refused) => refused("its content filter stopped the reply"),
            Some(Finish::CutOff) => Err(Fault::new(
                ErrorKind::CutOff,
                "the reply was cut off at the limit on its length",
            )),
            Some(Finish::Unexpected(reason)) => {
                let message = format!("the reply ended with `{}`", fault::shortened(reason));
                Err(Fault::new(ErrorKind::Invalid, message))
            }
            Some(Finish::Failed(reason)) => {
                Err(Fault::passing(format!("the model failed: {}", fault::shortened(reason))))
            }
            None => Err(Fault::passing("the reply broke off before its end")),
        }
    }
}

/// The instructions and the material, as OpenAI and Ollama take them.
fn messages(attempt: &Attempt<'_>) -> Value {
    json!([
        {"role": "system", "content": attempt.system()},
        {"role": "user", "content": attempt.request.user},
    ])
}

impl Attempt<'_> {
    /// The most tokens that the server is to write.
    fn cap(&self) -> Option<usize> {
        let cap = self.allowance.map(|allowance| allowance.cap).or(self.settings.max_tokens);
        cap.filter(|_| self.dialect.sends_cap)
    }

    /// OpenAI's JSON mode is refused unless a message asks for JSON.
    fn system(&self) -> String {
        let Request { system, schema, .. } = self.request;
        match schema.is_some() && !system.contains("JSON") {
            true => format!("{system}\n\nReply with one JSON object."),
            false => system.clone(),
        }
    }
}

fn count(value: &Value) -> Option<usize> {
    value.as_u64().and_then(|count| usize::try_from(count).ok())
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
