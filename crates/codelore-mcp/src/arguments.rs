//! Checks a call's arguments against its tool's schema, and says how to mend them.

use codelore_api::{Error, ErrorKind};
use rmcp::model::Tool;
use serde_json::{Map, Value};

/// Arguments that fit the schema.
pub(crate) struct Arguments(Value);

impl Arguments {
    pub(crate) fn check(tool: &Tool, given: Value) -> Result<Arguments, Error> {
        let schema = tool.schema_as_json_value();
        conform(given, &schema, "").map(Arguments).map_err(|message| {
            Error::new(
                ErrorKind::Argument,
                message,
                format!("{} takes {}", tool.name, usage(&schema)),
            )
        })
    }

    /// An empty text counts as none, since some hosts fill in every argument.
    pub(crate) fn text(&self, name: &str) -> Option<&str> {
        self.0[name].as_str().filter(|text| !text.trim().is_empty())
    }

    pub(crate) fn number(&self, name: &str) -> Option<usize> {
        self.0[name].as_u64().map(|number| number.min(u32::MAX.into()) as usize)
    }

    /// How many entries a list may have.
    pub(crate) fn limit(&self, usual: usize) -> usize {
        Some(self.number("limit").unwrap_or(usual)).filter(|&it| it > 0).unwrap_or(usize::MAX)
    }

    pub(crate) fn get(&self, name: &str) -> &Value {
        &self.0[name]
    }
}

/// The value in the schema's types. Models often quote a number or a whole list, which is forgiven.
fn conform(value: Value, schema: &Value, name: &str) -> Result<Value, String> {
    let kind = schema["type"].as_str().unwrap_or_default();
    let least = schema["minimum"].as_u64().unwrap_or(0);
    let value = match (kind, value) {
        ("string", Value::Number(number)) => Value::String(number.to_string()),
        ("integer" | "boolean" | "array", Value::String(text)) => {
            serde_json::from_str(&text).unwrap_or(Value::String(text))
        }
        (_, value) => value,
    };
    match (kind, value) {
        // The tool itself checks an object whose fields the schema leaves open.
        ("object", value @ Value::Object(_)) if schema.get("properties").is_none() => Ok(value),
        ("object", Value::Object(fields)) => conform_fields(fields, schema, name),
        ("array", Value::Array(items)) => {
            let item = |(at, it)| conform(it, &schema["items"], &format!("{name}[{at}]"));
            items.into_iter().enumerate().map(item).collect()
        }
        ("integer", value) => {
            let whole = value.as_f64().filter(|it| it.fract() == 0.0 && *it >= least as f64);
            whole
                .map(|it| Value::from(it as u64))
                .ok_or(format!("`{name}` must be a whole number from {least} up"))
        }
        ("string", value @ Value::String(_)) | ("boolean", value @ Value::Bool(_)) => Ok(value),
        _ => Err(format!("`{name}` must be of the type {kind}")),
    }
}

fn conform_fields(fields: Map<String, Value>, schema: &Value, name: &str) -> Result<Value, String> {
    let path = |key: &str| if name.is_empty() { key.to_owned() } else { format!("{name}.{key}") };
    let mut conformed = Map::new();
    for (key, value) in fields.into_iter().filter(|(_, value)| !value.is_null()) {
        let field = schema["properties"]
            .get(&key)
            .ok_or(format!("there is no argument `{}`", path(&key)))?;
        let value = conform(value, field, &path(&key))?;
        conformed.insert(key, value);
    }
    match required(schema).find(|&key| conformed.get(key).is_none_or(|value| value == "")) {
        Some(key) => Err(format!("`{}` is missing", path(key))),
        None => Ok(Value::Object(conformed)),
    }
}

fn required(schema: &Value) -> impl Iterator<Item = &str> {
    schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str)
}

/// Such as `{task: string, budget?: integer}`.
fn usage(schema: &Value) -> String {
    match schema["type"].as_str().unwrap_or_default() {
        "array" => format!("[{}]", usage(&schema["items"])),
        "object" if schema.get("properties").is_some() => {
            let field = |(key, it): (&String, &Value)| {
                let mark = if required(schema).any(|it| it == key) { "" } else { "?" };
                format!("{key}{mark}: {}", usage(it))
            };
            let fields = schema["properties"].as_object().into_iter().flatten();
            format!("{{{}}}", fields.map(field).collect::<Vec<_>>().join(", "))
        }
        kind => kind.to_owned(),
    }
}
