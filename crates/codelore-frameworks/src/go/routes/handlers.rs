//! What serves a route, and the names of what runs before it.

use crate::application::Handler;
use crate::run::{Declaration, Run, Value};

const REQUESTS: &[&str] = &[
    "net/http.Request",
    "github.com/gin-gonic/gin.Context",
    "github.com/gofiber/fiber.Ctx",
    "github.com/labstack/echo.Context",
];

/// How many layers of middleware a handler is sought in.
pub(super) const MOST_LAYERS: usize = 8;

/// A value with a `ServeHTTP` method is served by that.
pub(super) fn handler<'run, 'a>(run: &'run Run<'a>, value: Value<'run, 'a>) -> Handler {
    let innermost = layers(run, value).last().unwrap_or(value);
    let method = innermost.class().and_then(|_| innermost.field("ServeHTTP")?.symbol());
    let is_made_outside = innermost.call().is_some_and(|call| call.place() == innermost.place());
    match (method, innermost.path().filter(|_| is_made_outside)) {
        (Some(method), _) => Handler::Definition(method),
        (_, Some(path)) => Handler::Outside(path.trim_end_matches("()").to_owned()),
        _ => innermost.handler(),
    }
}

/// `auth` and `logged`, for `auth(logged(list))`.
pub(super) fn wrappers<'run, 'a>(run: &'run Run<'a>, value: Value<'run, 'a>) -> Vec<String> {
    let mut all: Vec<Value> = layers(run, value).collect();
    all.pop();
    all.into_iter().map(|layer| callee_name(run, layer)).collect()
}

/// The function that has given a handler. If that was run, the handler is a closure inside it.
pub(super) fn callee_name(run: &Run<'_>, result: Value<'_, '_>) -> String {
    if let Some(maker) = result.place().symbol().filter(|_| result.label().starts_with('(')) {
        return run.codebase().project.facts(maker.file).local_id(maker.definition);
    }
    result.written().split(['(', '{']).next().unwrap_or_default().replace(' ', "")
}

/// A value, and each handler that is wrapped in it in turn.
fn layers<'run, 'a>(
    run: &'run Run<'a>,
    value: Value<'run, 'a>,
) -> impl Iterator<Item = Value<'run, 'a>> {
    let inner =
        move |outer: &Value<'run, 'a>| wrapped_handler(with_arguments(run, *outer), MOST_LAYERS);
    std::iter::successors(Some(value), inner)
        .take(MOST_LAYERS)
        .map(move |layer| with_arguments(run, layer))
}

/// A call that was put off may show what it was given only once it is worked out.
pub(super) fn with_arguments<'run, 'a>(
    run: &'run Run<'a>,
    value: Value<'run, 'a>,
) -> Value<'run, 'a> {
    if value.wrapped().is_empty() { run.value(value.id()) } else { value }
}

/// Middleware may be among the arguments too, so one that takes a request comes first.
fn wrapped_handler<'run, 'a>(outer: Value<'run, 'a>, depth: usize) -> Option<Value<'run, 'a>> {
    let (depth, given) = (depth.checked_sub(1)?, outer.wrapped());
    let function = |inner: Value<'run, 'a>| inner.declaration().filter(|it| it.is_function());
    let serving = given.iter().rfind(|&&inner| match function(inner) {
        Some(function) => function.parts().into_iter().any(is_request),
        None if inner.class().is_some() => inner.field("ServeHTTP").is_some(),
        None => wrapped_handler(inner, depth / 2).is_some(),
    });
    // A wrapper of ours may hand on a context of its own.
    let takes_context = |inner| {
        let is_named = |written: String| {
            written.contains(['*', '.']) || written.starts_with(char::is_uppercase)
        };
        function(inner)
            .is_some_and(|it| it.parts().into_iter().filter_map(|it| it.type_text()).any(is_named))
    };
    let other = || given.iter().rfind(|&&inner| outer.path().is_none() && takes_context(inner));
    serving.or_else(other).copied()
}

fn is_request(parameter: Declaration<'_, '_>) -> bool {
    parameter.types().iter().any(|named| REQUESTS.iter().any(|path| named.is(path)))
}

pub(super) fn labels<'v, 'run: 'v, 'a: 'run>(
    run: &Run<'_>,
    middleware: impl IntoIterator<Item = &'v Value<'run, 'a>>,
) -> Vec<String> {
    middleware.into_iter().map(|&one| label(run, one)).collect()
}

/// A closure goes by the name of the function that has made it.
pub(super) fn label(run: &Run<'_>, middleware: Value<'_, '_>) -> String {
    let label = middleware.label();
    match label.starts_with('(').then(|| middleware.handler()) {
        Some(Handler::Definition(maker)) => format!("{}(…)", run.codebase().project.name_of(maker)),
        _ => label,
    }
}
