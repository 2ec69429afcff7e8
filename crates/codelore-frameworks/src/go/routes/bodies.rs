//! The types that a handler binds a request to, and renders as its answer.

use codelore_facts::{Binder, FileId, Found, Term, TermIndex, Value};
use rustc_hash::FxHashMap;

use crate::application::{Handler, Place, Route};
use crate::findings::sorted;
use crate::go::typed_calls::{self, TypedCall};
use crate::run::Run;

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Request,
    Response,
}

/// How a callee's path starts, its names, and the position of the body among its arguments.
const CALLS: &[(&str, &[&str], usize, Side)] = &[
    (GIN, &["Bind", "BindJSON", "BindXML", "MustBindWith"], 0, Side::Request),
    (GIN, &["ShouldBind", "ShouldBindJSON", "ShouldBindWith", "ShouldBindXML"], 0, Side::Request),
    (GIN, &["ShouldBindBodyWith", "ShouldBindBodyWithJSON"], 0, Side::Request),
    (GIN, &["IndentedJSON", "JSON", "PureJSON", "SecureJSON", "XML"], 1, Side::Response),
    (ECHO, &["Bind"], 0, Side::Request),
    (ECHO, &["JSON", "JSONPretty", "XML"], 1, Side::Response),
    (FIBER, &["BodyParser"], 0, Side::Request),
    ("github.com/gofiber/fiber.Ctx().Bind()", &["Body", "Form", "JSON"], 0, Side::Request),
    (FIBER, &["JSON", "XML"], 0, Side::Response),
    (RENDER, &["Bind", "Decode", "DecodeJSON"], 1, Side::Request),
    (RENDER, &["JSON"], 2, Side::Response),
    ("encoding/json.NewDecoder()", &["Decode"], 0, Side::Request),
    ("encoding/json.NewEncoder()", &["Encode"], 0, Side::Response),
];

const GIN: &str = "github.com/gin-gonic/gin.Context()";
const ECHO: &str = "github.com/labstack/echo.Context()";
const FIBER: &str = "github.com/gofiber/fiber.Ctx()";
const RENDER: &str = "github.com/go-chi/render.";

struct Body {
    side: Side,
    type_name: String,
    place: Place,
}

pub(super) fn add(run: &Run<'_>, routes: &mut [Route]) {
    let mut by_file: FxHashMap<FileId, Vec<Body>> = FxHashMap::default();
    for route in routes {
        let (file, [first, last]) = match route.handler {
            Handler::Definition(symbol) => {
                (symbol.file, run.codebase().project.definition(symbol).lines)
            }
            Handler::Inline { file, lines } => (file, lines),
            Handler::Outside(_) | Handler::Unknown => continue,
        };
        let bodies = by_file.entry(file).or_insert_with(|| {
            typed_calls::in_file(run, file).filter_map(|call| body(run, call)).collect()
        });
        [route.request, route.response] = [Side::Request, Side::Response].map(|side| {
            let own = bodies
                .iter()
                .filter(|body| body.side == side && (first..=last).contains(&body.place.line));
            let names = sorted(own.map(|body| body.type_name.as_str()).collect());
            (!names.is_empty()).then(|| names.join(" | "))
        });
    }
}

fn body(run: &Run<'_>, call: TypedCall<'_>) -> Option<Body> {
    let mut named = CALLS.iter().filter(|(_, names, ..)| names.contains(&call.name)).peekable();
    named.peek()?;
    let path = call.path_of(run, call.callee)?;
    let &(start, _, position, side) = named.find(|(start, ..)| path.starts_with(start))?;
    let facts = run.codebase().project.facts(call.place.file);
    // The call before it in the chain, as `Status(201)` or `NewDecoder(r.Body)`.
    let Term::Member { of, .. } = facts.term(call.callee) else { return None };
    let earlier = match facts.term(of) {
        Term::Call { arguments, .. } | Term::Construct { arguments, .. } => facts.list(arguments),
        _ => &[],
    };
    let counts = match start {
        GIN | ECHO if side == Side::Response => is_success(run, call, *call.arguments.first()?),
        FIBER if path.contains(".Status()") => is_success(run, call, *earlier.first()?),
        _ if start.starts_with("encoding/json") => {
            let stream = call.path_of(run, *earlier.first()?)?;
            ["net/http.Request().Body", "net/http.ResponseWriter()"]
                .iter()
                .any(|own| stream.starts_with(own))
        }
        _ => true,
    };
    let type_name =
        type_name(run.binder(), &call.evaluate(run, *call.arguments.get(position)?), 3)?;
    counts.then_some(Body { side, type_name, place: call.place })
}

fn is_success(run: &Run<'_>, call: TypedCall<'_>, status: TermIndex) -> bool {
    let facts = run.codebase().project.facts(call.place.file);
    match facts.term(status) {
        Term::Literal { text, .. } => facts.literal(text).starts_with('2'),
        _ => call.path_of(run, status).is_some_and(|path| {
            [".StatusOK", ".StatusCreated", ".StatusAccepted"].iter().any(|end| path.ends_with(end))
        }),
    }
}

/// There is one for a type of ours, and for a slice of one.
fn type_name(binder: &Binder<'_>, found: &Found, depth: u32) -> Option<String> {
    let depth = depth.checked_sub(1)?;
    binder.settle_all(found).values.iter().find_map(|&value| {
        let Value::Instance(class, arguments) = value else { return None };
        match binder.project().name_of(class) {
            name if !class.file.is_stub() => Some(name.to_owned()),
            "slice" => {
                Some(format!("[]{}", type_name(binder, binder.types(arguments).first()?, depth)?))
            }
            _ => None,
        }
    })
}
