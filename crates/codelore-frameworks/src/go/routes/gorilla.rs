//! gorilla/mux, where each call of a chain adds to one route.

use rustc_hash::FxHashMap;

use super::libraries::Library;
use super::{Endpoint, Reader, handlers, texts_of};
use crate::application::Route;
use crate::routers::{Mount, RouterId};
use crate::run::{Call, Value, ValueId};

#[derive(Default)]
pub(super) struct Builders<'run, 'a> {
    all: Vec<Builder<'run, 'a>>,
    by_value: FxHashMap<ValueId, usize>,
    /// The route that each subrouter is made from, whose methods and way of matching it inherits.
    origins: FxHashMap<RouterId, usize>,
}

struct Builder<'run, 'a> {
    router: RouterId,
    first_call: Call<'run, 'a>,
    path: Option<Value<'run, 'a>>,
    urls: Vec<String>,
    /// Whether it matches whatever follows its URL too.
    is_prefix: bool,
    methods: Vec<String>,
    handler: Option<Value<'run, 'a>>,
}

impl<'run, 'a> Reader<'run, 'a> {
    pub(super) fn read_gorilla(&mut self, router: Option<RouterId>, call: Call<'run, 'a>) {
        let index = match (router, call.name().as_str()) {
            (Some(router), "Use") => {
                let labels = handlers::labels(self.run, &call.arguments());
                return self.routers.get(router).guards.extend(labels);
            }
            (Some(router), "StrictSlash" | "SkipClean" | "UseEncodedPath") => {
                return self.routers.name(call.result(), router);
            }
            (Some(_), "Get" | "GetRoute") => return,
            (Some(router), _) => Some(self.gorilla.open(router, call)),
            (None, _) => {
                let known =
                    call.receiver().and_then(|route| self.gorilla.by_value.get(&route.id()));
                known.copied().or_else(|| {
                    let is_typed = call.path().ends_with(&format!("mux.Route().{}", call.name()));
                    is_typed.then(|| self.gorilla.open(self.routers.create(None, false), call))
                })
            }
        };
        let Some(index) = index else { return };
        let builder = &mut self.gorilla.all[index];
        if call.name() != "Subrouter" {
            builder.read(call);
            self.gorilla.by_value.insert(call.result().id(), index);
            return;
        }
        let mount = Mount { prefixes: builder.urls.clone(), ..Mount::default() };
        let subrouter = self.routers.group(builder.router, call, mount);
        self.parents.insert(subrouter, builder.router);
        self.gorilla.origins.insert(subrouter, index);
    }

    pub(super) fn finish_gorilla(&mut self) {
        for builder in std::mem::take(&mut self.gorilla.all) {
            let Builder { router, first_call, path, urls, is_prefix, methods, handler } = builder;
            let ending = if is_prefix { "*" } else { "" };
            let endpoint = Endpoint {
                library: Library::Gorilla,
                methods: if methods.is_empty() { vec![Route::ANY.to_owned()] } else { methods },
                urls: urls.into_iter().map(|url| url + ending).collect(),
                handler,
                guards: Vec::new(),
                place: path.map_or(first_call.place(), |path| first_call.place_of(path)),
            };
            if handler.is_some() {
                self.add(router, first_call, endpoint);
            }
        }
    }
}

impl<'run, 'a> Builders<'run, 'a> {
    fn open(&mut self, router: RouterId, first_call: Call<'run, 'a>) -> usize {
        let origin = self.origins.get(&router).map(|&index| &self.all[index]);
        let is_prefix = origin.is_none_or(|origin| origin.is_prefix);
        let methods = origin.map(|origin| origin.methods.clone()).unwrap_or_default();
        self.all.push(Builder {
            router,
            first_call,
            path: None,
            urls: vec![String::new()],
            is_prefix,
            methods,
            handler: None,
        });
        self.all.len() - 1
    }
}

impl<'run, 'a> Builder<'run, 'a> {
    fn read(&mut self, call: Call<'run, 'a>) {
        match call.name().as_str() {
            "Handle" | "HandleFunc" => {
                self.extend_path(call.at(0), false);
                self.handler = call.at(1);
            }
            "Handler" | "HandlerFunc" => self.handler = call.at(0),
            name @ ("Path" | "PathPrefix") => self.extend_path(call.at(0), name == "PathPrefix"),
            "Methods" => self.methods = texts_of(&call.arguments()),
            _ => {}
        }
    }

    fn extend_path(&mut self, path: Option<Value<'run, 'a>>, is_prefix: bool) {
        let ends = texts_of(path.as_slice());
        let starts = self.urls.iter().map(|start| start.trim_end_matches('/'));
        let urls = starts.flat_map(|start| ends.iter().map(move |end| format!("{start}{end}")));
        self.urls = urls.take(ends.len().max(self.urls.len())).collect();
        (self.path, self.is_prefix) = (path, is_prefix);
    }
}
