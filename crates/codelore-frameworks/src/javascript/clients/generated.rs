//! The clients that are generated from an OpenAPI file.
//!
//! Each operation hands a record with its URL to a runtime that is copied into the project, and that
//! is too deep to follow. The generators agree on the shape of that record.

use codelore_facts::{Facts, FileId, LiteralKind, NodeId, Op, Script, Term};

use crate::application::UNKNOWN_PART;
use crate::findings::Findings;
use crate::javascript::is_script;
use crate::javascript::shared::METHODS;
use crate::requests::Request;
use crate::run::Run;

const URL_KEYS: &[&str] = &["url", "path"];

pub(super) fn read(run: &Run<'_>, found: &mut Findings) {
    let codebase = run.codebase();
    let files =
        codebase.project.files().map(|(file, _)| file).filter(|&it| is_script(codebase, it));
    let is_candidate = |&file: &FileId| {
        let is_generated = codebase.project.path(file).contains(".gen.");
        has_operations(codebase.project.facts(file), is_generated)
    };
    let files: Vec<FileId> = files.filter(is_candidate).collect();
    run.read_ahead(&files);
    for file in files {
        let (script, is_generated) =
            (run.script(file), codebase.project.path(file).contains(".gen."));
        for (call, _) in script.nodes().filter(|(_, node)| node.op == Op::Call) {
            if let Some((method, url)) = operation(script, call, is_generated)
                && !calls_library(run, file, call)
            {
                let place = run.place_in_script(file, call);
                let url = format!("{UNKNOWN_PART}{url}");
                found.requests.push(Request { method: Some(method.to_uppercase()), url, place });
            }
        }
    }
}

fn has_operations(facts: &Facts, is_generated: bool) -> bool {
    let mut keys = facts.indexed_terms().filter_map(|(_, term)| match term {
        Term::Keyword { name, value } => Some((facts.name(name), facts.term(value))),
        _ => None,
    });
    match is_generated {
        true => keys.any(|(name, _)| name == "url"),
        false => {
            facts.names().any(|name| URL_KEYS.contains(&name))
                && keys.any(|(name, value)| {
                    name == "method"
                        && matches!(value, Term::Literal { kind: LiteralKind::Text, .. })
                })
        }
    }
}

/// A library that is given such a record declares a route or a mock, or has a rule of its own.
fn calls_library(run: &Run<'_>, file: FileId, call: NodeId) -> bool {
    let (script, binder) = (run.script(file), run.binder());
    let Some(&callee) = script.children(call).first() else { return true };
    let offset = script.node(callee).offset;
    let terms = script.terms_in(codelore_facts::Span::new(offset, offset + 1));
    let callee =
        terms.first().and_then(|&(.., term)| match binder.project().facts(file).term(term) {
            Term::Call { callee, .. } => Some(binder.evaluate(file, callee)),
            _ => None,
        });
    let is_generated = binder.project().path(file).contains(".gen.");
    !is_generated && !callee.is_some_and(|found| found.symbols().any(|own| !own.file.is_stub()))
}

/// The method and the URL of `request({ method, url })`, or of `client.post({ url })`.
fn operation(script: &Script, call: NodeId, is_generated: bool) -> Option<(&str, String)> {
    let (&callee, arguments) = script.children(call).split_first()?;
    let records = arguments.iter().filter(|&&given| script.node(given).op == Op::Record);
    let field = |key: &str| {
        let mut fields = records.clone().flat_map(|&record| script.children(record)).copied();
        let field =
            fields.find(|&it| script.node(it).op == Op::Keyword && script.text(it) == key)?;
        script.children(field).first().copied()
    };
    let url = text(script, URL_KEYS.iter().find_map(|key| field(key))?);
    let method = script.text(field("method").or(is_generated.then_some(callee))?);
    let is_request = url.starts_with('/') && field("handler").is_none();
    (is_request && METHODS.iter().any(|own| own.eq_ignore_ascii_case(method)))
        .then_some((method, url))
}

/// A string as it is written, before `replace` fills in its parameters.
fn text(script: &Script, node: NodeId) -> String {
    match (script.node(node).op, script.children(node)) {
        (Op::Text, _) => script.text(node).to_owned(),
        (Op::Join | Op::Add, parts) => parts.iter().map(|&part| text(script, part)).collect(),
        (Op::Call, &[callee, ..]) if script.text(callee) == "replace" => {
            script.children(callee).first().map(|&of| text(script, of)).unwrap_or_default()
        }
        _ => UNKNOWN_PART.to_owned(),
    }
}
