//! A scripted model server on loopback, for tests.
//!
//! ```text
//! let server = Server::new(|call| match call.step() {
//!     "concepts" => Response::json(json!({"concepts": []})),
//!     _ => Response::text("Four degrees."),
//! });
//! let client = server.client(); // or, for the binary, the variables of `server.environment()`
//! assert_eq!(server.calls().len(), 1);
//! ```

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::ledger::locked;
use crate::window::Window;
use crate::wire::{self, Attempt, Dialect, Received};
use crate::{
    Client, DEFAULT_WINDOW, Provider, Request, Settings, count_tokens, reply, split_to_fit,
};

/// It stops listening when it is dropped.
pub struct Server {
    address: SocketAddr,
    calls: Arc<Mutex<Vec<Call>>>,
    is_closed: Arc<AtomicBool>,
}

/// A request as the server got it.
#[derive(Clone, Debug)]
pub struct Call {
    pub method: String,
    pub path: String,
    /// By their names in lower case.
    pub headers: BTreeMap<String, String>,
    pub body: Value,
}

/// What the server does.
#[derive(Clone, Debug)]
pub enum Response {
    /// A reply in OpenAI's protocol, streamed if the request asks for that. Each reports 100 tokens
    /// in and 10 out.
    Completion { text: String, finish_reason: &'static str },
    /// Exactly this. Each part of the body is sent by itself.
    Raw { status: u16, headers: Vec<(String, String)>, parts: Vec<Vec<u8>> },
    /// Closes the connection without a word.
    HangUp,
}

impl Server {
    /// Answers each call with what `handler` gives, on a thread for each. Questions about the
    /// model's window get a 404, and are not recorded.
    pub fn new(handler: impl Fn(&Call) -> Response + Send + Sync + 'static) -> Server {
        Server::start(handler, |call| call.method == "POST" && call.path != "/api/show")
    }

    /// The same, but `handler` gets every request.
    pub fn for_every_path(handler: impl Fn(&Call) -> Response + Send + Sync + 'static) -> Server {
        Server::start(handler, |_| true)
    }

    /// Gives these responses in turn, and after them a 400.
    pub fn scripted(responses: impl IntoIterator<Item = Response>) -> Server {
        let responses = Mutex::new(responses.into_iter().collect::<VecDeque<_>>());
        let ended = || Response::error(400, "the script has ended");
        Server::new(move |_| locked(&responses).pop_front().unwrap_or_else(ended))
    }

    fn start(
        handler: impl Fn(&Call) -> Response + Send + Sync + 'static,
        is_handled: fn(&Call) -> bool,
    ) -> Server {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a free port on loopback");
        let address = listener.local_addr().expect("a bound listener has an address");
        let server = Server { address, calls: Arc::default(), is_closed: Arc::default() };
        let (calls, is_closed) = (Arc::clone(&server.calls), Arc::clone(&server.is_closed));
        let serve = Arc::new(move |stream: TcpStream| {
            let call = Call::read(&stream)?;
            if !is_handled(&call) {
                return Response::error(404, "no such path").write(&call, stream);
            }
            locked(&calls).push(call.clone());
            handler(&call).write(&call, stream)
        });
        std::thread::spawn(move || {
            let is_open = |_: &TcpStream| !is_closed.load(Ordering::SeqCst);
            for stream in listener.incoming().flatten().take_while(is_open) {
                let serve = Arc::clone(&serve);
                std::thread::spawn(move || serve(stream));
            }
        });
        server
    }

    /// Such as `http://127.0.0.1:4321`.
    pub fn origin(&self) -> String {
        format!("http://{}", self.address)
    }

    /// The base URL for the provider `openai`.
    pub fn url(&self) -> String {
        self.origin() + "/v1"
    }

    /// The calls so far, in the order of their arrival.
    pub fn calls(&self) -> Vec<Call> {
        locked(&self.calls).clone()
    }

    /// Settings for this server, with one call at a time so that a script is followed in order.
    pub fn settings(&self) -> Settings {
        let usual = Settings::new(Provider::OpenAi, "scripted");
        let context_window = Some(DEFAULT_WINDOW);
        Settings { base_url: self.url(), context_window, concurrency: 1, ..usual }
    }

    pub fn client(&self) -> Client {
        client(self.settings())
    }

    /// The variables that point the binary at this server, with one call at a time.
    pub fn environment(&self) -> [(&'static str, String); 4] {
        [
            ("CODELORE_PROVIDER", "openai".to_owned()),
            ("CODELORE_MODEL", "scripted".to_owned()),
            ("CODELORE_BASE_URL", self.url()),
            ("CODELORE_CONCURRENCY", "1".to_owned()),
        ]
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.is_closed.store(true, Ordering::SeqCst);
        // The listener looks at the flag only when someone connects.
        let _ = TcpStream::connect(self.address);
    }
}

/// What a client makes of the body of a response, with no server: the JSON in it, if it is whole.
pub fn replay(provider: Provider, body: &[u8]) -> Option<Value> {
    let (settings, request) = (&Settings::new(provider, "model"), &Request::new("replay", "", ""));
    let window = Window::new(DEFAULT_WINDOW, None);
    let dialect = Dialect::new(settings);
    let attempt = Attempt { settings, request, window, dialect, allowance: None };
    let mut filter = reply::ReasoningFilter::default();
    let mut on_piece = |piece: &str| {
        filter.pass(piece, &mut |_| {});
        Ok(())
    };
    let mut received = Received::new(&attempt, &mut on_piece);
    wire::receive(&attempt, body, &mut received).and_then(|()| received.verdict()).ok()?;
    reply::parse(reply::without_reasoning(&received.text), None).ok()
}

/// A client that does not wait before it retries.
pub fn client(settings: Settings) -> Client {
    let mut client = Client::new(settings);
    client.transport.really_waits = false;
    client
}

impl Call {
    /// The request's step if it has a schema, and else nothing.
    pub fn step(&self) -> &str {
        self.body["response_format"]["json_schema"]["name"].as_str().unwrap_or_default()
    }

    pub fn system(&self) -> &str {
        self.body["system"].as_str().unwrap_or_else(|| self.message("system"))
    }

    pub fn user(&self) -> &str {
        self.message("user")
    }

    /// The most tokens that the reply may have, under any provider's name for that.
    pub fn cap(&self) -> Option<usize> {
        let body = &self.body;
        let caps =
            [&body["max_tokens"], &body["max_completion_tokens"], &body["options"]["num_predict"]];
        caps.into_iter().find_map(Value::as_u64).map(|cap| cap as usize)
    }

    fn message(&self, role: &str) -> &str {
        let mut messages = self.body["messages"].as_array().into_iter().flatten();
        let message = messages.find(|message| message["role"] == role);
        message.and_then(|message| message["content"].as_str()).unwrap_or_default()
    }

    fn read(stream: &TcpStream) -> io::Result<Call> {
        let mut reader = BufReader::new(stream);
        let mut lines =
            reader.by_ref().lines().map_while(Result::ok).take_while(|it| !it.is_empty());
        let first = lines.next().unwrap_or_default();
        let mut words = first.split(' ').map(str::to_owned);
        let header = |line: String| {
            line.split_once(':').map(|(name, value)| (name.to_lowercase(), value.trim().to_owned()))
        };
        let headers: BTreeMap<String, String> = lines.filter_map(header).collect();
        let mut body =
            vec![0; headers.get("content-length").map_or(0, |it| it.parse().unwrap_or(0))];
        reader.read_exact(&mut body)?;
        Ok(Call {
            method: words.next().unwrap_or_default(),
            path: words.next().unwrap_or_default(),
            headers,
            body: serde_json::from_slice(&body).unwrap_or_default(),
        })
    }
}

impl Response {
    /// A complete reply.
    pub fn text(text: impl Into<String>) -> Response {
        Response::Completion { text: text.into(), finish_reason: "stop" }
    }

    /// A complete reply whose text is this JSON.
    pub fn json(value: Value) -> Response {
        Response::text(value.to_string())
    }

    /// A reply that reached the limit on its length.
    pub fn cut_off(text: impl Into<String>) -> Response {
        Response::Completion { text: text.into(), finish_reason: "length" }
    }

    /// The complaint that a prompt is too long.
    pub fn overflow() -> Response {
        let error = json!({"code": "context_length_exceeded", "message": "too many tokens"});
        Response::raw(400, json!({"error": error}))
    }

    /// An error which, if its status can be retried, asks for that at once.
    pub fn error(status: u16, message: &str) -> Response {
        let response = Response::raw(status, json!({"error": {"message": message}}));
        if status < 408 { response } else { response.header("retry-after-ms", "0") }
    }

    pub fn raw(status: u16, body: impl ToString) -> Response {
        Response::Raw { status, headers: Vec::new(), parts: vec![body.to_string().into_bytes()] }
    }

    /// Server-sent events with this data.
    pub fn events(data: impl IntoIterator<Item = impl ToString>) -> Response {
        let parts = data.into_iter().map(|it| format!("data: {}\n\n", it.to_string()).into_bytes());
        Response::Raw { status: 200, headers: Vec::new(), parts: parts.collect() }
            .header("content-type", "text/event-stream")
    }

    /// Adds a header to a raw response.
    pub fn header(mut self, name: &str, value: &str) -> Response {
        if let Response::Raw { headers, .. } = &mut self {
            headers.push((name.to_owned(), value.to_owned()));
        }
        self
    }

    /// A completion as a real server would give it: cut at the call's cap, and with its usage. The
    /// server's vocabulary needs `factor` tokens for each of ours. It also gives the tokens billed.
    pub fn billed(self, call: &Call, factor: f64) -> (Response, usize) {
        let Response::Completion { mut text, mut finish_reason } = self else { return (self, 0) };
        let count = |text: &str| (count_tokens(text) as f64 * factor) as usize;
        if let Some(cap) = call.cap().filter(|&cap| count(&text) > cap) {
            let kept = split_to_fit(&text, (cap as f64 / factor) as usize)[0].len();
            text.truncate(kept);
            finish_reason = "length";
        }
        let format = &call.body["response_format"];
        let input = count(call.system()) + count(call.user()) + count(&format.to_string());
        let output = count(&text);
        let usage = json!({"prompt_tokens": input, "completion_tokens": output});
        (Response::completion(call, &text, finish_reason, usage), input + output)
    }

    fn completion(call: &Call, text: &str, finish_reason: &str, usage: Value) -> Response {
        if call.body["stream"] != true {
            let choice = json!({"message": {"content": text}, "finish_reason": finish_reason});
            return Response::raw(200, json!({"choices": [choice], "usage": usage}));
        }
        let characters: Vec<char> = text.chars().collect();
        let pieces = characters.chunks(7).map(String::from_iter);
        let pieces = pieces.map(|piece| json!({"choices": [{"delta": {"content": piece}}]}));
        let last = json!({"choices": [{"delta": {}, "finish_reason": finish_reason}]});
        let all = pieces.chain([last, json!({"choices": [], "usage": usage})]);
        Response::events(all.map(|event| event.to_string()).chain(["[DONE]".to_owned()]))
    }

    fn write(self, call: &Call, mut stream: TcpStream) -> io::Result<()> {
        match self {
            Response::HangUp => Ok(()),
            Response::Completion { text, finish_reason } => {
                let usage = json!({"prompt_tokens": 100, "completion_tokens": 10});
                Response::completion(call, &text, finish_reason, usage).write(call, stream)
            }
            Response::Raw { status, headers, parts } => {
                let headers = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n"));
                let headers: String = headers.collect();
                let head =
                    format!("HTTP/1.1 {status} Scripted\r\nconnection: close\r\n{headers}\r\n");
                stream.set_nodelay(true)?;
                stream.write_all(head.as_bytes())?;
                parts.iter().try_for_each(|part| stream.write_all(part))
            }
        }
    }
}
