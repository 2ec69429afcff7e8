//! Ollama's own protocol. Through its OpenAI one, a long prompt silently loses its beginning.

use serde_json::{Value, json};

use super::dialect::Format;
use super::{Attempt, Fault, Finish, Received, count, messages, text};

pub(super) fn body(attempt: &Attempt<'_>) -> Value {
    let Attempt { settings, request, dialect, window, .. } = attempt;
    let mut body = json!({
        "model": settings.model,
        "messages": messages(attempt),
        "stream": dialect.streams,
        "truncate": false,
        "shift": false,
        "options": {"num_ctx": window.size},
    });
    if let Some(temperature) = settings.temperature.filter(|_| dialect.sends_temperature) {
        body["options"]["temperature"] = temperature.into();
    }
    if let Some(cap) = attempt.cap() {
        body["options"]["num_predict"] = cap.into();
    }
    match (&request.schema, dialect.format) {
        (Some(schema), Format::Schema) => body["format"] = schema.clone(),
        (Some(_), Format::Json) => body["format"] = "json".into(),
        _ => {}
    }
    body
}

/// Reads a line of a stream, or a whole reply.
pub(super) fn read(frame: &Value, received: &mut Received<'_>) -> Result<(), Fault> {
    received.push(text(&frame["message"]["content"]))?;
    received.count(text(&frame["message"]["thinking"]));
    if frame["done"] == true {
        received.usage.input = count(&frame["prompt_eval_count"]);
        received.usage.output = count(&frame["eval_count"]);
        received.finish = match text(&frame["done_reason"]) {
            "" => None,
            "stop" => Some(Finish::Complete),
            "length" => Some(Finish::CutOff),
            other => Some(Finish::Unexpected(other.to_owned())),
        };
    }
    Ok(())
}
