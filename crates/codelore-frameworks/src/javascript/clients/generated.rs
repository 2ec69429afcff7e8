//! The clients that are generated from an OpenAPI file.
//!
//! Each operation hands a record with its URL to a runtime that is copied into the project, and that
//! is too deep to follow. The generators agree on the shape of that record.

use codelore_facts::{Facts, FileId, LiteralKind, NodeId, Op, Script, Term};

use crate::application::UNKNOWN_PART;
use crate::findings::Findings;
use crate::javascript::shared::METHODS;
use crate::javascript::{is_script, written};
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
        for (call, callee) in written::calls(script) {
            // A library that is given such a record declares a route or a mock, or has a rule of its own.
            let is_ours =
                || written::bound_callee(run, file, callee).symbols().any(|it| !it.file.is_stub());
            if let Some((method, url)) = operation(script, call, is_generated)
                && (is_generated || is_ours())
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
    let url = written::text(script, URL_KEYS.iter().find_map(|key| field(key))?);
    let method = script.text(field("method").or(is_generated.then_some(callee))?);
    let is_request = url.starts_with('/') && field("handler").is_none();
    (is_request && METHODS.iter().any(|own| own.eq_ignore_ascii_case(method)))
        .then_some((method, url))
}
