//! What the program serves.

use codelore_context::application::{RouteName, is_method};
use codelore_frameworks::{self as frameworks, Handler, Place, Topic};
use serde::Serialize;

use super::{Namer, Searchable, select};
use crate::{ApplicationQuery, Codelore, Error, Gaps, Location, Snapshot};

/// The routes that match a query.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Routes {
    /// By URL, then by method.
    pub routes: Vec<Route>,
    /// The words that they were chosen by.
    pub filter: Option<String>,
    /// How many there are without the filter.
    pub total: usize,
    /// What could hide more.
    pub gaps: Gaps,
}

/// A method and a URL that the program answers.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Route {
    /// In upper case. It is `ANY` where the router ignores it, `RPC` for a remote procedure, and
    /// `WS` for a WebSocket.
    pub method: String,
    /// With every prefix. `{?}` stands for a part that could not be worked out.
    pub url: String,
    /// The id of the definition that answers it, if that has a name.
    pub handler: Option<String>,
    /// Where the handler starts, named or not.
    pub handler_at: Option<Location>,
    /// The dotted path of a handler that is a library's.
    pub library_handler: Option<String>,
    /// The file that declares the route.
    pub path: String,
    /// From 1.
    pub line: u32,
    /// As its makers write it, such as `FastAPI`.
    pub framework: String,
    /// What must hold for it to be mounted, as the code writes it.
    pub condition: Option<String>,
    /// The type of the request's body.
    pub request: Option<String>,
    /// The type of the response's body.
    pub response: Option<String>,
    /// The guards, dependencies and middleware that run first, the outermost first.
    pub guards: Vec<String>,
    /// The calls in the repository that request it, those in tests last.
    pub clients: Vec<Location>,
}

impl Codelore {
    /// The routes that the program serves, with their whole URLs.
    ///
    /// In the query's text, a method in upper case selects by method. A word that starts with `/`
    /// is a part of a URL, however its parameters are written, or a URL that a client could request.
    ///
    /// ```
    /// # use codelore_api::{ApplicationQuery, Codelore};
    /// # let folder = tempfile::tempdir()?;
    /// let code = "import fastapi\napp = fastapi.FastAPI()\n@app.get('/users/{id}')\ndef user(id): ...";
    /// std::fs::write(folder.path().join("web.py"), code)?;
    /// # let codelore = Codelore::open(folder.path())?.cache_folder(None);
    /// let found = codelore.routes(&ApplicationQuery::new().text("GET /users/7"))?;
    /// assert_eq!(found.routes[0].handler.as_deref(), Some("web.py#user"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn routes(&self, query: &ApplicationQuery) -> Result<Routes, Error> {
        self.with_snapshot(|snapshot| snapshot.routes(query))
    }
}

impl Snapshot {
    /// See [`Codelore::routes`].
    pub fn routes(&self, query: &ApplicationQuery) -> Result<Routes, Error> {
        let namer = Namer::of(self)?;
        let all = &namer.application.routes;
        let (methods, words): (Vec<&str>, Vec<&str>) =
            query.words().into_iter().partition(|word| is_method(word));
        let mut routes: Vec<&frameworks::Route> = all.iter().collect();
        if !methods.is_empty() {
            routes.retain(|route| {
                methods.contains(&&*route.method) || route.method == frameworks::Route::ANY
            });
        }
        let mut plain_words = Vec::new();
        for word in words {
            match RouteName::parse(word) {
                Some(url) if all.iter().any(|route| url.is_part_of(route)) => {
                    routes.retain(|route| url.is_part_of(route));
                }
                Some(url) => routes = url.best_of(routes),
                None => plain_words.push(word),
            }
        }
        let routes = routes.into_iter().map(|route| namer.route(route)).collect();
        Ok(Routes {
            routes: select(routes, &plain_words),
            filter: query.filter(),
            total: all.len(),
            gaps: namer.gaps(Topic::Routes),
        })
    }
}

impl Namer<'_> {
    fn route(self, route: &frameworks::Route) -> Route {
        let (handler_at, library_handler) = match &route.handler {
            Handler::Definition(symbol) => (self.start_of(*symbol), None),
            Handler::Inline { file, lines } => {
                (Some(self.location(Place::line_of(*file, lines[0]))), None)
            }
            Handler::Outside(path) => (None, Some(path.clone())),
            Handler::Unknown => (None, None),
        };
        Route {
            method: route.method.clone(),
            url: route.url.clone(),
            handler: handler_at.as_ref().and_then(|start| start.symbol.clone()),
            handler_at,
            library_handler,
            path: self.path(route.place.file),
            line: route.place.line,
            framework: route.framework.clone(),
            condition: route.condition.clone(),
            request: route.request.clone(),
            response: route.response.clone(),
            guards: route.guards.clone(),
            clients: self.locations(route.clients.iter().copied()),
        }
    }
}

impl Searchable for Route {
    fn names(&self) -> Vec<&str> {
        vec![&self.method, &self.url]
    }

    fn other_texts(&self) -> Vec<&str> {
        let optional =
            [&self.handler, &self.library_handler, &self.condition, &self.request, &self.response];
        let texts = optional.into_iter().flatten().chain([&self.path, &self.framework]);
        texts.chain(&self.guards).map(String::as_str).collect()
    }
}
