//! Calls as a script has them, for libraries whose code is generated and so cannot be followed.

use codelore_facts::{FileId, Found, NodeId, Op, Script, Span, Term};

use crate::application::UNKNOWN_PART;
use crate::run::Run;

/// Each call, with its callee.
pub(super) fn calls(script: &Script) -> impl Iterator<Item = (NodeId, NodeId)> {
    let calls = script.nodes().filter(|(_, node)| node.op == Op::Call);
    calls.filter_map(|(call, _)| Some((call, *script.children(call).first()?)))
}

/// What the binder takes a callee for.
pub(super) fn bound_callee(run: &Run<'_>, file: FileId, callee: NodeId) -> Found {
    let (script, binder) = (run.script(file), run.binder());
    let offset = script.node(callee).offset;
    let term = script.terms_in(Span::new(offset, offset + 1)).first();
    match term.map(|&(.., term)| binder.project().facts(file).term(term)) {
        Some(Term::Call { callee, .. }) => binder.evaluate(file, callee),
        _ => Found::default(),
    }
}

/// A string as it is written, before `replace` fills in its parameters.
pub(super) fn text(script: &Script, node: NodeId) -> String {
    match (script.node(node).op, script.children(node)) {
        (Op::Text, _) => script.text(node).to_owned(),
        (Op::Join | Op::Add, parts) => parts.iter().map(|&part| text(script, part)).collect(),
        (Op::Call, &[callee, ..]) if script.text(callee) == "replace" => {
            script.children(callee).first().map(|&of| text(script, of)).unwrap_or_default()
        }
        _ => UNKNOWN_PART.to_owned(),
    }
}
