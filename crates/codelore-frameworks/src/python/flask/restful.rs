//! The resources of Flask-RESTful, and of Flask-RESTX, which adds namespaces to it.

use super::{Reader, listed_methods};
use crate::application::{Handler, Route, Topic};
use crate::python::classes::{label, method_in, name_in};
use crate::python::mount_all;
use crate::routers::{Mount, RouterId};
use crate::run::{Call, Value};

const PACKAGES: &[&str] = &["flask_restful", "flask_restx", "flask_restplus"];

impl<'run, 'a> Reader<'run, 'a, '_> {
    pub(super) fn extension(&mut self, call: Call<'run, 'a>, path: &str) {
        match (method_in(PACKAGES, path), name_in(PACKAGES, path)) {
            (Some((_, method)), _) => {
                self.extension_method(call, method.trim_start_matches("namespace()."))
            }
            (None, Some("Api")) => {
                let position = if path.starts_with("flask_restful") { 1 } else { usize::MAX };
                let api = self.part(
                    call,
                    call.argument(position, "prefix").map(Value::texts).unwrap_or_default(),
                );
                self.attach(api, call);
            }
            (None, Some("Namespace")) => _ = self.namespace(call),
            _ => {}
        }
    }

    fn extension_method(&mut self, call: Call<'run, 'a>, method: &str) {
        let known = ["init_app", "namespace", "add_namespace", "add_resource", "resource", "route"];
        let Some(owner) =
            known.contains(&method).then(|| self.routers.receiver(call, false)).flatten()
        else {
            return;
        };
        match method {
            "init_app" => self.attach(owner, call),
            "namespace" => {
                let namespace = self.namespace(call);
                self.routers.mount(owner, Some(call), namespace, Mount::default());
            }
            "add_namespace" => {
                let prefixes = call.argument(1, "path").map(Value::texts).unwrap_or_default();
                let mount =
                    Mount { replaces_prefix: !prefixes.is_empty(), prefixes, ..Mount::default() };
                mount_all(
                    &mut self.routers,
                    (owner, call),
                    call.argument(0, "ns"),
                    &mount,
                    self.found,
                );
            }
            "add_resource" => self.resource(
                owner,
                call,
                call.at(0),
                call.arguments().get(1..).unwrap_or_default(),
            ),
            _ => self.resource(owner, call, call.decorated(), &call.arguments()),
        }
    }

    /// An API or a namespace.
    fn part(&mut self, call: Call<'run, 'a>, prefixes: Vec<String>) -> RouterId {
        let decorators = call.keyword("decorators").map(Value::one_or_many).unwrap_or_default();
        let id = self.routers.create(Some(call), false);
        let router = self.routers.get(id);
        router.guards = decorators.into_iter().rev().map(|guard| label(self.run, guard)).collect();
        router.prefixes = prefixes;
        id
    }

    fn namespace(&mut self, call: Call<'run, 'a>) -> RouterId {
        let paths = call
            .argument(2, "path")
            .or(call.argument(0, "name"))
            .map(Value::texts)
            .unwrap_or_default();
        let prefixes = paths.iter().map(|path| format!("/{}", path.trim_matches('/')));
        self.part(call, prefixes.collect())
    }

    /// Mounts an API in the application or blueprint that a call gives it.
    fn attach(&mut self, api: RouterId, call: Call<'run, 'a>) {
        for parent in call.argument(0, "app").map(|app| self.routers.of(app)).unwrap_or_default() {
            self.routers.mount(parent, Some(call), api, Mount::default());
            let name = self
                .blueprints
                .iter()
                .find(|(own, _)| *own == parent)
                .map(|(_, name)| name.clone());
            self.blueprints.extend(name.map(|name| (api, name)));
        }
    }

    fn resource(
        &mut self,
        api: RouterId,
        call: Call<'run, 'a>,
        class: Option<Value<'_, '_>>,
        urls: &[Value<'_, '_>],
    ) {
        let Some((class, &first)) = class.and_then(Value::symbol).zip(urls.first()) else {
            return self.found.not_followed(
                Topic::Routes,
                "a resource that is not known",
                call.place(),
            );
        };
        let route = Route::new(Handler::Unknown, call.place_of(first));
        let own_name = || self.run.codebase().project.name_of(class).to_lowercase();
        let name = call.keyword("endpoint").and_then(Value::text).unwrap_or_else(own_name);
        self.name_endpoint(api, Some(name), &route);
        let urls: Vec<String> = urls.iter().flat_map(|url| url.texts()).collect();
        self.class_routes(
            (api, call),
            class,
            (listed_methods(call.keyword("methods")), &urls),
            &route,
        );
    }
}
