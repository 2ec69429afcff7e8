//! The services of a Protocol Buffers file, in any edition.

use crate::tokens::{self, Cursor, Kind, Token};
use crate::{Parsed, Problem};

#[derive(Debug, Default)]
pub struct File {
    pub package: String,
    /// The packages that its options give to generated code, such as `go_package`.
    pub code_packages: Vec<String>,
    pub services: Vec<Service>,
}

#[derive(Debug)]
pub struct Service {
    pub name: String,
    pub methods: Vec<Method>,
}

#[derive(Debug)]
pub struct Method {
    pub name: String,
    pub line: u32,
    /// Each as it is written, with `stream` before it if it is one.
    pub request: String,
    pub response: String,
    /// The methods, in upper case, and the paths of its `google.api.http` option.
    pub http: Vec<(String, String)>,
}

pub fn parse(text: &str) -> Parsed<File> {
    let (tokens, mut parsed) = (tokens::of_braced_language(text), Parsed::<File>::default());
    // Each part is found by its own first words, so that a fault in one does not reach the next.
    let starts = (0..tokens.len()).filter(|&at| starts_part(&tokens[at..]));
    let starts: Vec<usize> = starts.chain([tokens.len()]).collect();
    let file = &mut parsed.value;
    for ends in starts.windows(2) {
        let (mut rest, line) = (Cursor(&tokens[ends[0] + 1..ends[1]]), tokens[ends[0]].line);
        let name = dotted_name(&mut rest);
        match tokens[ends[0]].text {
            "package" => file.package = name,
            "option" if rest.eat("=") => {
                file.code_packages.extend(rest.take(Kind::Text).map(str::to_owned))
            }
            "service" => file.services.push(Service { name, methods: Vec::new() }),
            "rpc" => match (method(name, line, rest), file.services.last_mut()) {
                (Some(method), Some(service)) => service.methods.push(method),
                (None, _) => {
                    parsed.problems.push(Problem::new(line, "an rpc lacks one of its types"))
                }
                (_, None) => parsed.problems.push(Problem::new(line, "an rpc is in no service")),
            },
            _ => {}
        }
    }
    parsed
}

/// No keyword is reserved, so each may also be the type of a field, whose name `=` follows.
fn starts_part(tokens: &[Token]) -> bool {
    let [keyword, name, next, ..] = tokens else { return false };
    keyword.kind == Kind::Word
        && name.kind == Kind::Word
        && match keyword.text {
            "package" => next.is_among("; ."),
            "option" => name.text.ends_with("_package"),
            "service" | "message" => next.is("{"),
            "rpc" => !next.is("="),
            _ => false,
        }
}

fn dotted_name(rest: &mut Cursor) -> String {
    rest.eat(".");
    let mut parts = Vec::from_iter(rest.take(Kind::Word));
    while rest.eat(".") {
        parts.extend(rest.take(Kind::Word));
    }
    parts.join(".")
}

fn method(name: String, line: u32, mut rest: Cursor) -> Option<Method> {
    let message = |mut inside: Cursor| {
        let is_stream = inside.0.len() > 1 && inside.0[0].text == "stream" && inside.eat("stream");
        let name = Some(dotted_name(&mut inside)).filter(|name| !name.is_empty())?;
        Some(if is_stream { format!("stream {name}") } else { name })
    };
    let request = message(rest.group("(")?)?;
    rest.eat("returns");
    let response = message(rest.group("(")?)?;
    let (mut options, mut http) = (rest.group("{").unwrap_or(Cursor(&[])), Vec::new());
    while let Some(after) = options.after("option") {
        options = after;
        if options.group("(").is_some_and(|mut name| dotted_name(&mut name) == "google.api.http") {
            let length = options.0.len() - options.after(";").map_or(0, |after| after.0.len());
            http.extend(http_rules(Cursor(&options.0[..length])));
        }
    }
    Some(Method { name, line, request, response, http })
}

/// Every pair of a method and a path, however deep among `additional_bindings` it stands.
fn http_rules(mut rest: Cursor) -> Vec<(String, String)> {
    let (mut rules, mut custom_kind, mut custom_path) = (Vec::new(), None, None);
    while let Some(key) = rest.bump() {
        if key.kind == Kind::Word && (rest.eat(":") || rest.eat("=")) {
            // Strings that follow each other are one.
            let value: String = std::iter::from_fn(|| rest.take(Kind::Text)).collect();
            match key.text {
                "get" | "put" | "post" | "delete" | "patch" => {
                    rules.push((key.text.to_uppercase(), value))
                }
                "kind" => custom_kind = Some(value.to_uppercase()),
                "path" => custom_path = Some(value),
                _ => {}
            }
            if custom_kind.is_some() && custom_path.is_some() {
                rules.extend(custom_kind.take().zip(custom_path.take()));
            }
        }
    }
    rules
}
