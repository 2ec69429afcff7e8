//! OpenAI's chat completions, which OpenRouter, llama.cpp, vLLM and many others speak too.

use serde_json::{Value, json};

use super::dialect::Format;
use super::{Attempt, Fault, Finish, Received, count, messages, text};

pub(super) fn body(attempt: &Attempt<'_>) -> Value {
    let Attempt { settings, request, dialect, .. } = attempt;
    let mut body =
        json!({"model": settings.model, "messages": messages(attempt), "stream": dialect.streams});
    if dialect.streams && dialect.asks_for_usage {
        body["stream_options"] = json!({"include_usage": true});
    }
    if let Some(temperature) = settings.temperature.filter(|_| dialect.sends_temperature) {
        body["temperature"] = temperature.into();
    }
    if let Some(cap) = attempt.cap() {
        body[dialect.cap_name()] = cap.into();
    }
    if dialect.forbids_compression {
        // Otherwise OpenRouter silently cuts the middle out of a prompt for a small model.
        body["plugins"] = json!([{"id": "context-compression", "enabled": false}]);
    }
    match (&request.schema, dialect.format) {
        (Some(schema), Format::Schema) => {
            let name =
                request.step.replace(|it: char| !it.is_ascii_alphanumeric() && it != '-', "_");
            let is_routed = settings.provider == crate::Provider::OpenRouter;
            let schema =
                if is_routed { crate::schema::without_bounds(schema) } else { schema.clone() };
            let schema = json!({"name": name, "strict": true, "schema": schema});
            body["response_format"] = json!({"type": "json_schema", "json_schema": schema});
        }
        (Some(_), Format::Json) => body["response_format"] = json!({"type": "json_object"}),
        _ => {}
    }
    body
}

/// Reads a chunk of a stream, or a whole reply.
pub(super) fn read(frame: &Value, received: &mut Received<'_>) -> Result<(), Fault> {
    let (usage, known) = (&frame["usage"], &mut received.usage);
    known.input = count(&usage["prompt_tokens"]).or(known.input);
    known.output = count(&usage["completion_tokens"]).or(known.output);
    known.cost = usage["cost"].as_f64().or(known.cost);

    let choice = &frame["choices"][0];
    let message = if choice["delta"].is_object() { &choice["delta"] } else { &choice["message"] };
    match &message["content"] {
        Value::Array(parts) => {
            let mut parts = parts.iter().filter(|part| part["type"] == "text");
            parts.try_for_each(|part| received.push(text(&part["text"])))?;
        }
        content => received.push(text(content))?,
    }
    // Some servers send the same reasoning under both names.
    let reasoning = message["reasoning_content"].as_str().or(message["reasoning"].as_str());
    received.count(reasoning.unwrap_or_default());
    received.refusal.push_str(text(&message["refusal"]));
    received.finish = Some(match text(&choice["finish_reason"]) {
        "" => return Ok(()),
        "stop" => Finish::Complete,
        "length" => Finish::CutOff,
        "content_filter" => Finish::Refused,
        "error" => {
            let words = choice["error"]["message"].as_str();
            let words = words.or(choice["native_finish_reason"].as_str());
            Finish::Failed(words.unwrap_or("no reason was given").to_owned())
        }
        other => Finish::Unexpected(other.to_owned()),
    });
    Ok(())
}
