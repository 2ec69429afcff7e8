//! What a handler's parameters and result say of a route.

use codelore_facts::{Kind, SymbolId};

use super::syntax::Type;
use crate::application::{Handler, Place, Route};
use crate::run::{Declaration, Named, Run, Value, below};

/// How many aliases are seen through.
const MOST_ALIASES: u32 = 4;

/// The types and traits by which one framework hands data to a handler and takes it back.
pub(super) struct Extractors {
    pub(super) crates: &'static [&'static str],
    /// The names of its types whose argument is the type of a body.
    pub(super) bodies: &'static [&'static str],
    /// The names of the traits that make a type of ours a guard, a request or a response.
    pub(super) guard: &'static [&'static str],
    pub(super) request: &'static str,
    pub(super) response: &'static str,
}

impl Extractors {
    /// A route that is declared at `place`, with all that its handler tells.
    pub(super) fn route<'run, 'a>(
        &self,
        run: &'run Run<'a>,
        handler: Value<'run, 'a>,
        place: Place,
    ) -> Route {
        // In `handler.layer(..)`, which gives nothing that is known, the first name is the
        // function.
        let layered = (handler.handler() == Handler::Unknown).then(|| handler.written());
        let layer = layered
            .as_deref()
            .and_then(|text| text.split_once(".layer(")?.1.split(['(', ')']).next());
        let inner =
            layer.and_then(|_| run.value_of(handler.named().iter().find_map(Named::symbol)?));
        let handler = inner
            .filter(|inner| inner.declaration().is_some_and(Declaration::is_function))
            .unwrap_or(handler);
        let mut route = Route::new(handler.handler(), place);
        route.guards.extend(layer.map(|layer| layer.trim().to_owned()));
        let Some(function) = handler.declaration().filter(|it| it.is_function()) else {
            return route;
        };
        for parameter in function.parts().into_iter().filter_map(Type::of) {
            let is_guard = |own| self.guard.iter().any(|name| self.implements(run, own, name));
            match self.request(run, parameter) {
                Some(body) => route.request = Some(body),
                None if parameter.own(run).is_some_and(is_guard) => {
                    route.guards.push(parameter.text())
                }
                None => {}
            }
        }
        Route { response: self.response(run, function), ..route }
    }

    pub(super) fn request(&self, run: &Run<'_>, parameter: Type<'_, '_>) -> Option<String> {
        self.body(run, parameter, self.request, MOST_ALIASES).map(|(text, _)| text)
    }

    pub(super) fn response(&self, run: &Run<'_>, function: Declaration<'_, '_>) -> Option<String> {
        self.body(run, Type::of(function)?, self.response, MOST_ALIASES).map(|(text, _)| text)
    }

    /// The type of the body that a type holds, and whether that is a path which leads somewhere.
    fn body(
        &self,
        run: &Run<'_>,
        written: Type<'_, '_>,
        wrapper_trait: &str,
        aliases: u32,
    ) -> Option<(String, bool)> {
        let arguments = written.arguments();
        let first = || arguments.first().map(|first| (first.text(), first.head().is_some()));
        let inside = |&argument: &Type<'_, '_>| self.body(run, argument, wrapper_trait, aliases);
        let is_alias = |symbol| run.codebase().project.definition(symbol).kind == Kind::Alias;
        match written.head() {
            Some(Named::Outside(path)) if self.bodies.iter().any(|name| self.is(&path, name)) => {
                first()
            }
            Some(Named::Own(alias)) if is_alias(alias) => {
                arguments.first().and_then(inside).or_else(|| {
                    let meaning = Type::of(run.declaration(alias)?)?;
                    let body = self.body(run, meaning, wrapper_trait, aliases.checked_sub(1)?)?;
                    // What leads nowhere is the alias's own parameter.
                    if arguments.is_empty() { Some(body) } else { first().filter(|_| !body.1) }
                })
            }
            Some(Named::Own(own)) if self.implements(run, own, wrapper_trait) => {
                let is_body =
                    |&only: &&Type<'_, '_>| only.own(run).is_some() || !only.arguments().is_empty();
                let only = arguments.first().filter(|_| arguments.len() == 1).filter(is_body)?;
                inside(only).or_else(first)
            }
            Some(_) => arguments.first().and_then(inside),
            None => arguments.iter().find_map(inside),
        }
    }

    fn implements(&self, run: &Run<'_>, own: SymbolId, name: &str) -> bool {
        let blocks = run.binder().hierarchy().extensions(own).iter();
        blocks.flat_map(|&block| run.outside_bases(block)).any(|path| self.is(&path, name))
    }

    /// A crate offers each of its items under several paths.
    fn is(&self, path: &str, name: &str) -> bool {
        path.rsplit('.').next() == Some(name)
            && self.crates.iter().any(|top| below(top, path).is_some())
    }
}
