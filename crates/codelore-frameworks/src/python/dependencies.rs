//! What FastAPI reads from a function's signature: its dependencies and its two bodies.

use codelore_facts::SymbolId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::classes::{self, label, markers, name_in, place_of, plain_type};
use crate::application::{Handler, Link, LinkKind, Route};
use crate::run::{Call, Declaration, Named, Run, Value};

pub(super) struct Dependencies<'run, 'a> {
    run: &'run Run<'a>,
    /// The definitions that each label of a router's or a route's list has stood for.
    listed: FxHashMap<String, FxHashSet<SymbolId>>,
}

impl<'run, 'a> Dependencies<'run, 'a> {
    pub(super) fn new(run: &'run Run<'a>) -> Self {
        Dependencies { run, listed: FxHashMap::default() }
    }

    /// The labels of `dependencies=[…]`.
    pub(super) fn listed(&mut self, call: Call<'_, '_>) -> Vec<String> {
        let listed = call.keyword("dependencies").map(Value::one_or_many).unwrap_or_default();
        let supplied = listed
            .into_iter()
            .map(|item| item.call().and_then(|it| it.argument(0, "dependency")).unwrap_or(item));
        let labels = supplied.map(|dependency| {
            let label = label(self.run, dependency);
            self.listed.entry(label.clone()).or_default().extend(definition_of(dependency));
            label
        });
        labels.collect()
    }

    /// Adds what a handler's signature says to its route.
    pub(super) fn describe(
        &self,
        function: Declaration<'run, 'a>,
        call: Call<'_, '_>,
        route: &mut Route,
    ) {
        let mut bodies = Vec::new();
        for parameter in function.parts() {
            match dependency_of(parameter) {
                Some(dependency) => route.guards.push(label(self.run, dependency)),
                None => bodies.extend(plain_type(parameter).filter(|_| self.is_body(parameter))),
            }
        }
        route.guards.extend(classes::guards_below(self.run, function, route.place));
        route.request = (!bodies.is_empty()).then(|| bodies.join(", "));
        let model = call.keywords().into_iter().find(|(keyword, _)| keyword == "response_model");
        route.response = match model {
            Some((_, model)) => (!model.is_nothing()).then(|| {
                model
                    .symbol()
                    .filter(|_| model.type_arguments().is_empty())
                    .map_or_else(|| model.written(), |_| label(self.run, model))
            }),
            None => {
                function.type_text().filter(|written| !matches!(written.as_str(), "Any" | "None"))
            }
        };
    }

    fn is_body(&self, parameter: Declaration<'_, '_>) -> bool {
        let paths: Vec<String> = markers(parameter).into_iter().map(Call::path).collect();
        if let Some(source) = paths.iter().find_map(|path| name_in(&["fastapi"], path)) {
            return matches!(source, "Body" | "Form" | "File");
        }
        let is_model = |base: &String| {
            matches!(
                name_in(&["pydantic", "sqlmodel"], base),
                Some("BaseModel" | "RootModel" | "SQLModel")
            )
        };
        let mut classes = parameter.types().into_iter().filter_map(|named| Named::symbol(&named));
        classes.any(|class| self.run.outside_bases(class).iter().any(is_model))
    }

    /// From each function to what it is given, and from each handler to what its routers list.
    pub(super) fn links(self, routes: &[Route]) -> Vec<Link> {
        let (run, mut links) = (self.run, Vec::new());
        for route in routes {
            let Handler::Definition(handler) = route.handler else { continue };
            let listed = route.guards.iter().filter_map(|guard| self.listed.get(guard));
            let (from, sure) =
                (place_of(run.codebase(), handler), listed.filter(|all| all.len() == 1));
            links.extend(sure.flatten().map(|&to| Link { from, to, kind: LinkKind::Injection }));
        }
        let handlers = routes.iter().filter_map(|route| match route.handler {
            Handler::Definition(handler) => Some(handler),
            _ => None,
        });
        let mut pending: Vec<SymbolId> = handlers.chain(links.iter().map(|link| link.to)).collect();
        let mut seen = FxHashSet::default();
        while let Some(symbol) = pending.pop() {
            let Some(declared) = seen.insert(symbol).then(|| run.declaration(symbol)).flatten()
            else {
                continue;
            };
            for parameter in self.parameters(declared) {
                let to = dependency_of(parameter).and_then(definition_of);
                links.extend(to.map(|to| Link {
                    from: parameter.place(),
                    to,
                    kind: LinkKind::Injection,
                }));
                pending.extend(to);
            }
        }
        links
    }

    /// A class is given its dependencies when it is made, and its instance when that is called.
    fn parameters(&self, declared: Declaration<'run, 'a>) -> Vec<Declaration<'run, 'a>> {
        let Some(class) = declared.symbol().filter(|_| declared.is_class()) else {
            return declared.parts();
        };
        let lineage = classes::lineage(self.run, class);
        let methods =
            ["__init__", "__call__"].into_iter().filter_map(|name| classes::member(&lineage, name));
        let fields = classes::members(&lineage).into_iter().filter(|member| member.is_field());
        methods.flat_map(Declaration::parts).chain(fields).collect()
    }
}

/// With no argument, `Depends()` makes a value of the parameter's own type.
fn dependency_of<'run, 'a>(parameter: Declaration<'run, 'a>) -> Option<Value<'run, 'a>> {
    let is_marker =
        |call: &Call| matches!(name_in(&["fastapi"], &call.path()), Some("Depends" | "Security"));
    markers(parameter).into_iter().find(is_marker)?.argument(0, "dependency").or_else(|| {
        let annotation = parameter.annotation()?;
        Some(
            annotation
                .type_arguments()
                .first()
                .copied()
                .filter(|_| parameter.value().is_none())
                .unwrap_or(annotation),
        )
    })
}

fn definition_of(dependency: Value<'_, '_>) -> Option<SymbolId> {
    dependency.symbol().or(dependency.class())
}
