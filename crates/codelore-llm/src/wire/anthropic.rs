//! Anthropic's messages.

use serde_json::{Value, json};

use super::dialect::Format;
use super::{Attempt, Fault, Finish, Received, count, text};

/// Gateways that speak this protocol all know this version. We send nothing that later ones removed.
pub(super) const VERSION: &str = "2023-06-01";

/// It has no temperature, which newer models refuse, and always a cap, which is required.
pub(super) fn body(attempt: &Attempt<'_>) -> Value {
    let Attempt { settings, request, dialect, window, .. } = attempt;
    let mut body = json!({
        "model": settings.model,
        "max_tokens": attempt.cap().unwrap_or(window.reply()),
        "system": attempt.system(),
        "messages": [{"role": "user", "content": request.user}],
        "stream": dialect.streams,
    });
    if let (Some(schema), Format::Schema) = (&request.schema, dialect.format) {
        body["output_config"] = json!({"format": {"type": "json_schema", "schema": crate::schema::without_bounds(schema)}});
    }
    body
}

/// Reads an event of a stream, or a whole reply.
pub(super) fn read(frame: &Value, received: &mut Received<'_>) -> Result<(), Fault> {
    let delta = &frame["delta"];
    match text(&frame["type"]) {
        // Its count of the output is only a beginning, and would be wrong for a broken stream.
        "message_start" => received.usage.input = input_tokens(&frame["message"]["usage"]),
        "content_block_start" => read_block(&frame["content_block"], received)?,
        "content_block_delta" if delta["type"] == "text_delta" => {
            received.push(text(&delta["text"]))?;
        }
        "content_block_delta" => received.count(text(&delta["thinking"])),
        "message_delta" => read_end(delta, &frame["usage"], received),
        "message" => {
            read_end(frame, &frame["usage"], received);
            let mut blocks = frame["content"].as_array().into_iter().flatten();
            blocks.try_for_each(|block| read_block(block, received))?;
        }
        _ => {}
    }
    Ok(())
}

fn read_block(block: &Value, received: &mut Received<'_>) -> Result<(), Fault> {
    if block["type"] == "text" { received.push(text(&block["text"])) } else { Ok(()) }
}

/// The usage is a running total, so the last one counts.
fn read_end(end: &Value, usage: &Value, received: &mut Received<'_>) {
    received.usage.input = input_tokens(usage).max(received.usage.input);
    received.usage.output = count(&usage["output_tokens"]).or(received.usage.output);
    received.finish = Some(match text(&end["stop_reason"]) {
        "" => return,
        "end_turn" | "stop_sequence" => Finish::Complete,
        "max_tokens" | "model_context_window_exceeded" => Finish::CutOff,
        "refusal" => {
            received.refusal.push_str(text(&end["stop_details"]["explanation"]));
            Finish::Refused
        }
        reason @ "schema_enforcement_failed" => Finish::Failed(reason.to_owned()),
        other => Finish::Unexpected(other.to_owned()),
    });
}

fn input_tokens(usage: &Value) -> Option<usize> {
    let parts = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];
    parts.into_iter().filter_map(|part| count(&usage[part])).reduce(usize::saturating_add)
}
