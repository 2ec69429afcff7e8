//! The Model Context Protocol server, over stdin and stdout.
//!
//! `tools.json` is the list of tools exactly as an agent gets it, and arguments are checked against
//! it. Answers are plain text, which takes about half the tokens of the same in JSON.

mod application;
mod arguments;
mod code;
mod input;
mod map;
mod parts;
mod wiki;

use std::sync::{Arc, Mutex, PoisonError};

use codelore_api::{Codelore, Error, ErrorKind, Event, Snapshot};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::Value;

use crate::arguments::Arguments;

/// The most bytes in an answer, unless another limit is given. It is within what most hosts pass on
/// to their model uncut.
pub const USUAL_ANSWER_BYTES: usize = 40_000;

const INSTRUCTIONS: &str = "codelore knows this repository's code as its compiler does, and every \
    answer reflects the files as they are now. Call context with the task before you search or \
    open files, and impact before you change a definition.";

/// What the command line's hints call a thing, and what it is called here.
const SYNONYMS: [(&str, &str); 10] = [
    ("`codelore routes`", "the tool application"),
    ("`codelore entities`", "the tool application"),
    ("--diff", "a call with no entity"),
    ("`codelore search`", "the tool search"),
    ("`codelore find`", "the tool search"),
    ("`codelore rank --top 0`", "the tool map"),
    ("`codelore build`", "the work `build` (see wiki_work)"),
    ("list the work again", "call wiki_work with no id for what is pending"),
    ("fetch the work again", "call wiki_work with this id again"),
    ("or give no task for an overview", "or call map for an overview"),
];

#[derive(Clone)]
struct Server {
    codelore: Codelore,
    tools: Arc<[Tool]>,
    answer_bytes: usize,
}

/// Serves one client until it closes stdin. A longer answer than `answer_bytes` comes in parts.
pub fn serve(codelore: Codelore, answer_bytes: usize) -> Result<(), Error> {
    let failed = |cause: &dyn ToString| {
        let message = format!("cannot serve MCP: {}", cause.to_string());
        Error::new(
            ErrorKind::Io,
            message,
            "have an MCP host start this command; the README shows how",
        )
    };
    let codelore = codelore.keep_snapshot();
    let server =
        Server { codelore, tools: tools().map_err(|it| failed(&it))?.into(), answer_bytes };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build();
    let runtime = runtime.map_err(|it| failed(&it))?;
    let input = input::messages(runtime.handle().clone()).map_err(|it| failed(&it))?;
    let result = runtime.block_on(async {
        match server.serve((input, tokio::io::stdout())).await {
            Ok(running) => running.waiting().await.map(drop).map_err(|it| failed(&it)),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(failed(&error)),
        }
    });
    // A call that nobody waits for any more must not keep the process.
    runtime.shutdown_background();
    result
}

fn tools() -> serde_json::Result<Vec<Tool>> {
    serde_json::from_str(include_str!("tools.json"))
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("codelore", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools.to_vec()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(tool) = self.tools.iter().find(|tool| tool.name == request.name).cloned() else {
            let names: Vec<&str> = self.tools.iter().map(|tool| &*tool.name).collect();
            let message = format!("there is no tool {:?}, only {}", request.name, names.join(", "));
            return Err(ErrorData::invalid_params(message, None));
        };
        let (server, given) = (self.clone(), Value::Object(request.arguments.unwrap_or_default()));
        let result = tokio::task::spawn_blocking(move || server.call(&tool, given)).await;
        Ok(result.map_err(|error| ErrorData::internal_error(error.to_string(), None))?.into())
    }
}

impl Server {
    fn call(&self, tool: &Tool, given: Value) -> CallToolResult {
        let warnings = Arc::new(Mutex::new(Vec::new()));
        let noted = Arc::clone(&warnings);
        let codelore = self.codelore.clone().observe(move |event| {
            if let Event::Warning(warning) = event {
                noted.lock().unwrap_or_else(PoisonError::into_inner).push(warning.to_owned());
            }
        });
        let answer = Arguments::check(tool, given).and_then(|arguments| {
            let mut text =
                codelore.with_snapshot(|snapshot| answer(snapshot, &tool.name, &arguments))?;
            let mut warnings = warnings.lock().unwrap_or_else(PoisonError::into_inner).clone();
            warnings.sort();
            warnings.dedup();
            text.extend(warnings.iter().map(|warning| format!("\nWarning: {warning}")));
            parts::part(&text, arguments.number("part").unwrap_or(1), self.answer_bytes)
        });
        match answer {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(error) => {
                let hint =
                    SYNONYMS.iter().fold(error.hint().to_owned(), |it, (a, b)| it.replace(a, b));
                let text =
                    [error.to_string(), hint].map(|it| parts::start(&it, self.answer_bytes / 3));
                CallToolResult::error(vec![ContentBlock::text(format!(
                    "Error: {}\nHint: {}",
                    text[0], text[1]
                ))])
            }
        }
    }
}

fn answer(snapshot: &Snapshot, tool: &str, arguments: &Arguments) -> Result<String, Error> {
    match tool {
        "context" => code::context(snapshot, arguments),
        "read" => code::read(snapshot, arguments),
        "impact" => code::impact(snapshot, arguments),
        "search" => code::search(snapshot, arguments),
        "map" => map::map(snapshot, arguments),
        "application" => application::application(snapshot, arguments),
        "wiki_read" => wiki::read(snapshot, arguments),
        "wiki_work" => wiki::work(snapshot, arguments),
        _ => wiki::edit(snapshot, arguments),
    }
}

/// A heading and its entries, of which `total` exist. Nothing if there are none.
fn list(heading: &str, entries: impl Iterator<Item = String>, total: usize) -> String {
    let entries: Vec<String> = entries.map(|entry| format!("- {entry}\n")).collect();
    let more = match total.saturating_sub(entries.len()) {
        0 => String::new(),
        count => format!("- and {count} more: raise limit, or set it to 0 for all\n"),
    };
    if total == 0 { String::new() } else { format!("\n{heading}:\n{}{more}", entries.concat()) }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_tools_are_few_and_small() {
        let tools = super::tools().unwrap();
        assert_eq!((tools.len(), &*tools[0].name), (9, "context"));
        assert!(serde_json::to_string(&tools).unwrap().len() <= 8000);
    }
}
