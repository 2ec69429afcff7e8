//! The client against a scripted server on loopback.

#![cfg(test)]

#[cfg(unix)]
mod command;
mod config;
mod faults;
mod limits;
mod log;
mod replies;
mod spending;
mod wire;

use codelore_llm::testing::{self, Response, Server};
use codelore_llm::{Client, Error, Key, Provider, Request, Settings, schema};
use serde::Deserialize;
use serde_json::json;

#[derive(Debug, PartialEq, Deserialize)]
struct Names {
    names: Vec<String>,
}

const KEY: &str = "the-key-of-this-test";

fn prose() -> Request {
    Request::new("query", "Be brief.", "How cold?")
}

fn listing() -> Request {
    let shape = schema::object([("names", schema::array(schema::one_of(["Ada", "Bo"])))]);
    Request::new("names", "Reply in JSON.", "Who?").schema(shape)
}

fn good() -> Response {
    Response::json(json!({"names": ["Ada"]}))
}

fn names(client: &Client) -> Result<Vec<String>, Error> {
    client.typed(&listing(), |reply: Names| Ok(reply.names))
}

fn text(client: &Client) -> Result<String, Error> {
    client.text(&prose(), |_| {})
}

fn settings(server: &Server, provider: Provider) -> Settings {
    let is_native = matches!(provider, Provider::Anthropic | Provider::Ollama);
    let base_url = if is_native { server.origin() } else { server.url() };
    Settings { provider, base_url, key: Some(Key::new(KEY)), ..server.settings() }
}

fn client(server: &Server, provider: Provider) -> Client {
    testing::client(settings(server, provider))
}
