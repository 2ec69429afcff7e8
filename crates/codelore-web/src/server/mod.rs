//! Serves the site and the JSON API on loopback.

mod api;
mod guard;
pub(crate) mod parameters;
mod token;

use std::net::{Ipv4Addr, TcpListener};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::{Request, State};
use axum::http::{HeaderName, HeaderValue, Method, StatusCode, header};
use axum::response::Response;
use codelore_api::{Codelore, Error, ErrorKind};
use serde_json::json;

use self::parameters::Parameters;
use self::token::{Access, Token};
use crate::frame::{self, View};
use crate::route::Route;
use crate::site::{Mode, Site};
use crate::{ASSETS, search_index, views};

const USUAL_PORTS: std::ops::Range<u16> = 7410..7510;
const MOST_REQUEST_BYTES: usize = 1 << 20;

/// A port that is bound, and not yet served.
pub struct Server {
    listener: TcpListener,
    repository: Arc<Repository>,
}

struct Repository {
    codelore: Codelore,
    token: Token,
    /// Counts the changes to the tree, for open pages. Freshness never depends on it.
    version: AtomicU64,
}

struct Reply {
    status: StatusCode,
    media_type: &'static str,
    body: String,
    headers: Vec<(HeaderName, String)>,
}

impl Server {
    /// Takes `port` on 127.0.0.1, or else the first of the usual ones that is free. Every
    /// request will need `token`, or else a random one.
    pub fn bind(
        codelore: Codelore,
        port: Option<u16>,
        token: Option<&str>,
    ) -> Result<Server, Error> {
        let token = Token::new(token)?;
        let bind = |port: u16| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let usual =
            || USUAL_PORTS.into_iter().find_map(|port| bind(port).ok()).map_or_else(|| bind(0), Ok);
        let listener = port.map_or_else(usual, bind).map_err(|cause| {
            let message = format!("cannot listen on port {}: {cause}", port.unwrap_or(0));
            Error::new(ErrorKind::Io, message, "give another --port, or none")
        })?;
        let codelore = codelore.keep_snapshot();
        // A tree that cannot be served is refused before an address is printed.
        codelore.snapshot()?;
        Ok(Server {
            listener,
            repository: Arc::new(Repository { codelore, token, version: 0.into() }),
        })
    }

    /// The address for a browser, with the token.
    pub fn url(&self) -> String {
        let port = self.listener.local_addr().map_or(0, |address| address.port());
        format!("http://127.0.0.1:{port}/?{}", self.repository.token.query())
    }

    pub fn token(&self) -> &str {
        self.repository.token.as_str()
    }

    /// Serves until the process ends.
    pub fn run(self) -> Result<(), Error> {
        let Server { listener, repository } = self;
        let watched = Arc::clone(&repository);
        let watch = move || {
            let mut changes = 0..;
            watched.codelore.watch(|_| {
                watched.version.store(changes.next().unwrap_or(0), Relaxed);
                ControlFlow::<()>::Continue(())
            })
        };
        let serve = || {
            std::thread::Builder::new().spawn(watch)?;
            listener.set_nonblocking(true)?;
            tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
                let router = Router::new().fallback(respond).with_state(repository);
                axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await
            })
        };
        serve().map_err(|cause| {
            Error::new(ErrorKind::Io, format!("cannot serve: {cause}"), "start it again")
        })
    }
}

async fn respond(State(repository): State<Arc<Repository>>, request: Request) -> Response {
    let (head, body) = request.into_parts();
    let reply = async {
        guard::admit(&head)?;
        match repository.token.access(&head) {
            Access::Granted => {}
            Access::Trade { location, cookie } => {
                let headers = vec![(header::LOCATION, location), (header::SET_COOKIE, cookie)];
                return Ok(Reply {
                    headers,
                    ..Reply::new("text/plain", StatusCode::SEE_OTHER, String::new())
                });
            }
            Access::Denied => return Ok(unauthorized(head.uri.path())),
        }
        let too_large = "a request may have 1 MiB at most";
        let body = to_bytes(body, MOST_REQUEST_BYTES)
            .await
            .map_err(|_| (StatusCode::PAYLOAD_TOO_LARGE, too_large))?;
        let reply = tokio::task::spawn_blocking(move || {
            let is_json = head
                .headers
                .get(header::CONTENT_TYPE)
                .is_some_and(|it| it.as_bytes().starts_with(b"application/json"));
            let body = (head.method == Method::POST).then_some((&body[..], is_json));
            repository.reply(
                head.uri.path(),
                Parameters::read(head.uri.query().unwrap_or_default(), body),
            )
        });
        reply.await.map_err(|_| {
            (StatusCode::INTERNAL_SERVER_ERROR, "this is a fault in codelore: please report it")
        })
    };
    let Reply { status, media_type, body, headers: own } = reply
        .await
        .unwrap_or_else(|(status, why)| Reply::new("text/plain", status, format!("{why}\n")));
    let mut response = Response::new(Body::from(body));
    *response.status_mut() = status;
    let headers = response.headers_mut();
    headers
        .extend(own.into_iter().filter_map(|(name, value)| Some((name, value.try_into().ok()?))));
    headers.extend(
        HeaderValue::try_from(format!("{media_type}; charset=utf-8"))
            .map(|it| (header::CONTENT_TYPE, it)),
    );
    guard::HEADERS
        .into_iter()
        .for_each(|(name, value)| drop(headers.insert(name, HeaderValue::from_static(value))));
    response
}

/// It tells nothing of the repository, not even its name.
fn unauthorized(path: &str) -> Reply {
    let error = "this needs the token of the running `codelore serve`";
    let hint = "open the whole address that it printed, or send `Authorization: Bearer TOKEN` with \
                the token from that address; each start makes a new one, unless CODELORE_SERVE_TOKEN is set";
    let (media_type, body) = match path == "/api" || path.starts_with("/api/") {
        true => ("application/json", format!("{}\n", json!({"error": error, "hint": hint}))),
        false => ("text/plain", format!("error: {error}\nhint: {hint}\n")),
    };
    let headers = vec![(header::WWW_AUTHENTICATE, "Bearer realm=\"codelore\"".to_owned())];
    Reply { headers, ..Reply::new(media_type, StatusCode::UNAUTHORIZED, body) }
}

impl Reply {
    fn new(media_type: &'static str, status: StatusCode, body: String) -> Reply {
        Reply { status, media_type, body, headers: Vec::new() }
    }
}

impl Repository {
    fn reply(&self, path: &str, parameters: Result<Parameters, Error>) -> Reply {
        let reply = |media_type, (status, body)| Reply::new(media_type, status, body);
        let ok = |body: String| (StatusCode::OK, body);
        let as_json = |result: Result<String, Error>| {
            result.map_or_else(
                |it| (status(&it), json!({"error": it.to_string(), "hint": it.hint()}).to_string()),
                ok,
            )
        };
        let version = self.version.load(Relaxed);
        let name = path.trim_start_matches('/');
        if let Some((_, media_type, text)) = ASSETS.iter().find(|asset| asset.0 == name) {
            reply(media_type, ok((*text).to_owned()))
        } else if name == "version" {
            reply("text/plain", ok(version.to_string()))
        } else if name == search_index::NAME {
            reply(
                "text/javascript",
                as_json(self.with_site(version, |site| Ok(search_index::script(site)))),
            )
        } else if let Some(operation) = name.strip_prefix("api/").or((name == "api").then_some(""))
        {
            let (status, body) =
                as_json(parameters.and_then(|it| api::answer(&self.codelore, operation, &it)));
            reply(
                "application/json",
                (if api::exists(operation) { status } else { StatusCode::NOT_FOUND }, body + "\n"),
            )
        } else {
            let page =
                parameters.and_then(|it| self.with_site(version, |site| page(site, path, &it)));
            reply(
                "text/html",
                page.unwrap_or_else(|it| (status(&it), frame::bare_failure(&it, version))),
            )
        }
    }

    fn with_site<T>(
        &self,
        version: u64,
        work: impl Fn(&Site<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.codelore
            .with_snapshot(|snapshot| work(&Site::new(snapshot, Mode::Served { version })?))
    }
}

fn page(
    site: &Site<'_>,
    path: &str,
    parameters: &Parameters,
) -> Result<(StatusCode, String), Error> {
    let nowhere = || {
        Error::new(
            ErrorKind::Argument,
            "there is no such page",
            "search for it, or start from the wiki",
        )
    };
    let route = Route::parse(path);
    let view =
        route.as_ref().ok_or_else(nowhere).and_then(|route| views::of(site, route, parameters));
    let (status, view) = match Error::unless_outdated(view)? {
        Ok(view) => (StatusCode::OK, view),
        Err(error) => {
            let status = if error.kind() == ErrorKind::Argument {
                StatusCode::NOT_FOUND
            } else {
                status(&error)
            };
            (status, View::wide("Not shown", frame::failure(&error)))
        }
    };
    Ok((status, frame::framed(site, &route.unwrap_or(Route::Drift), &view)))
}

fn status(error: &Error) -> StatusCode {
    match error.kind() {
        ErrorKind::Argument => StatusCode::BAD_REQUEST,
        ErrorKind::NoSource | ErrorKind::Wiki | ErrorKind::Changed => StatusCode::CONFLICT,
        ErrorKind::Model => StatusCode::BAD_GATEWAY,
        _ => StatusCode::INTERNAL_SERVER_ERROR,
    }
}
