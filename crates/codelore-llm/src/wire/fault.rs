//! What a server's complaint means, and what can be done about it.

use std::time::Duration;

use jiff::Timestamp;
use serde_json::Value;
use ureq::http::HeaderMap;
use ureq::http::response::Parts;

use super::dialect::{Change, change_for};
use super::{Attempt, count, text};
use crate::ErrorKind;

/// A failed attempt. Its kind is that of the error if the remedy does not help.
#[derive(Debug)]
pub(crate) struct Fault {
    pub(crate) kind: ErrorKind,
    pub(crate) message: String,
    pub(crate) remedy: Remedy,
    /// Whether the connection failed, and not the server behind it.
    pub(super) is_of_connection: bool,
    /// Whether we stopped reading a reply that had used up its allowance.
    pub(crate) is_our_cut: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Remedy {
    None,
    /// Try again, after as long as the server asked for if it did.
    Retry(Option<Duration>),
    /// No connection was made.
    Reconnect,
    Adapt(Change),
    /// The server's own figures for its window and for the prompt, where it gave them.
    Shrink {
        window: Option<usize>,
        prompt: Option<usize>,
    },
}

const OVERFLOW: [&str; 9] = [
    "context_length_exceeded",
    "exceed_context_size_error",
    "prompt is too long",
    "maximum context length",
    "exceeds the context",
    "exceed context limit",
    "exceeds the available context",
    "longer than the context length",
    "request_too_large",
];
const NO_CREDIT: [&str; 5] = [
    "insufficient_quota",
    "enforced_spend_limit_reached",
    "credit balance",
    "api usage limits",
    "billing_error",
];
const MODERATION: [&str; 4] = ["moderation", "flagged", "content_policy", "content_filter"];
const NO_MODEL: [&str; 3] = ["model_not_found", "not a valid model", "invalid model"];

impl Fault {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Fault {
        let (message, remedy) = (message.into(), Remedy::None);
        Fault { kind, message, remedy, is_of_connection: false, is_our_cut: false }
    }

    /// Whether the server may have gone on working, unseen.
    pub(crate) fn is_lost(&self) -> bool {
        self.is_of_connection || self.kind == ErrorKind::Timeout
    }

    /// One that may be gone at the next attempt.
    pub(super) fn passing(message: impl Into<String>) -> Fault {
        Fault { remedy: Remedy::Retry(None), ..Fault::new(ErrorKind::Failed, message) }
    }

    pub(super) fn of_response(attempt: &Attempt<'_>, head: &Parts, body: &Value) -> Fault {
        let (status, provider) = (head.status.as_u16(), attempt.settings.provider.name());
        if head.status.is_redirection() {
            // Following it would hand the key and the prompt to a host that the user never chose.
            let target = shortened(header(&head.headers, "location").unwrap_or("another address"));
            let message = format!("{provider} answered {status}, a redirect to {target}");
            return Fault::new(ErrorKind::NotFound, message);
        }
        let message = format!("{provider} answered {status}: {}", words(body));
        classify(attempt, status, &head.headers, body, message)
    }

    /// An error that came under HTTP 200.
    pub(super) fn in_stream(attempt: &Attempt<'_>, frame: &Value) -> Fault {
        let error = &frame["error"];
        let code = error["code"].as_u64().or_else(|| text(&error["code"]).parse().ok());
        let status = match (code, text(&error["type"])) {
            (Some(code @ 400..600), _) => code as u16,
            (_, "invalid_request_error") => 400,
            (_, "authentication_error") => 401,
            (_, "permission_error") => 403,
            _ => 500,
        };
        let message = format!("{} failed: {}", attempt.settings.provider.name(), words(frame));
        classify(attempt, status, &HeaderMap::new(), frame, message)
    }
}

fn classify(
    attempt: &Attempt<'_>,
    status: u16,
    headers: &HeaderMap,
    body: &Value,
    message: String,
) -> Fault {
    let error = error_of(body);
    let labels = [
        &error["type"],
        &error["code"],
        &error["metadata"]["error_type"],
        &error["details"]["error_code"],
    ];
    let all = format!("{} {}", labels.map(text).join(" "), words(body)).to_lowercase();
    let says = |signs: &[&str]| signs.iter().any(|sign| all.contains(sign));
    let change = change_for(attempt, text(&error["param"])).or_else(|| change_for(attempt, &all));
    let wait = retry_after(headers);
    let (kind, remedy) = match (status, change) {
        _ if says(&NO_CREDIT) => (ErrorKind::Credit, Remedy::None),
        (401, _) => (ErrorKind::Key, Remedy::None),
        // OpenRouter holds credit for the calls in flight, and frees it when they end.
        (402, _) => (ErrorKind::Credit, wait.map_or(Remedy::None, |it| Remedy::Retry(Some(it)))),
        _ if status == 413 || says(&OVERFLOW) => (ErrorKind::Overflow, shrink(error, &all)),
        (400 | 403, _) if says(&MODERATION) || error["metadata"]["reasons"].is_array() => {
            (ErrorKind::Refused, Remedy::None)
        }
        (403 | 407, _) => (ErrorKind::Key, Remedy::None),
        _ if matches!(status, 404 | 405) || says(&NO_MODEL) => (ErrorKind::NotFound, Remedy::None),
        (400 | 422, Some(change)) => (ErrorKind::Failed, Remedy::Adapt(change)),
        // llama.cpp answers so when it cannot make a grammar of a schema.
        (500 | 501, Some(change @ Change::Loosen(_))) => (ErrorKind::Failed, Remedy::Adapt(change)),
        _ => match (header(headers, "x-should-retry"), status) {
            (Some("false"), _) => (ErrorKind::Failed, Remedy::None),
            (Some("true"), _) | (_, 408 | 409 | 429 | 500..) => {
                (ErrorKind::Failed, Remedy::Retry(wait))
            }
            _ => (ErrorKind::Failed, Remedy::None),
        },
    };
    Fault { remedy, ..Fault::new(kind, message) }
}

fn shrink(error: &Value, words: &str) -> Remedy {
    let number_after = |sign: &str| {
        words.split_once(sign)?.1.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()
    };
    let window = count(&error["n_ctx"]).or_else(|| number_after("maximum context length is "));
    let prompt = count(&error["n_prompt_tokens"]).or_else(|| number_after("prompt is too long: "));
    let window = window.or_else(|| number_after(" tokens > ")).filter(|&size| size > 0);
    Remedy::Shrink { window, prompt }
}

/// Some servers put the fields of an error at the top, and some put it all in a list.
fn error_of(body: &Value) -> &Value {
    let body = body.get(0).unwrap_or(body);
    if body["error"].is_null() { body } else { &body["error"] }
}

/// The provider's own words.
fn words(body: &Value) -> String {
    let error = error_of(body);
    let message = error.as_str().or(error["message"].as_str()).or(error["detail"].as_str());
    // OpenRouter says only that its provider failed, and passes on that one's words here.
    let upstream = text(&error["metadata"]["raw"]);
    match message.map_or_else(|| error.to_string(), |it| format!("{it} {upstream}")) {
        words if words.trim().is_empty() => "no reason was given".to_owned(),
        words => shortened(&words),
    }
}

/// One line of bounded length, and of a proxy's HTML page only the text.
pub(super) fn shortened(words: &str) -> String {
    const LONGEST: usize = 600;
    let between_tags = words.split('<').filter_map(|part| Some(part.split_once('>')?.1));
    let parts: Vec<&str> = match words.trim_start().starts_with('<') {
        true => between_tags.flat_map(str::split_whitespace).collect(),
        false => words.split_whitespace().collect(),
    };
    let line = codelore_text::secrets::mask(&parts.join(" ")).into_owned();
    if line.len() <= LONGEST {
        return line;
    }
    // A key that is cut in two would no longer be recognized, so the cut is between words.
    let start = &line[..line.floor_char_boundary(LONGEST)];
    format!("{}…", start.rsplit_once(' ').map_or(start, |it| it.0))
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let number = |name| header(headers, name)?.parse::<f64>().ok().filter(|it| it.is_finite());
    let until_date = || {
        let parser = jiff::fmt::rfc2822::DateTimeParser::new();
        let date = parser.parse_timestamp(header(headers, "retry-after")?).ok()?;
        Some(date.duration_since(Timestamp::now()).as_secs_f64())
    };
    let milliseconds = number("retry-after-ms").map(|it| it / 1e3);
    let seconds = milliseconds.or_else(|| number("retry-after")).or_else(until_date)?;
    Some(Duration::from_secs_f64(seconds.clamp(0.0, 1e9)))
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok().map(str::trim)
}
