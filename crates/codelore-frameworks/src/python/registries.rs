//! The project's own decorators that keep what they are given, and the code that reads what they keep.

use codelore_facts::{FileId, NodeId, Op, Relation, Script, SymbolId, Term};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::modules::call_parts;
use crate::application::{Link, LinkKind, Place};
use crate::codebase::{Codebase, Purpose};
use crate::findings::{Findings, sorted};

/// With more readers than this, the links start at the registry itself, which they all use.
const MOST_READERS: usize = 8;
const ADDING: &[&str] =
    &["append", "add", "insert", "setdefault", "extend", "update", "appendleft"];

/// One use of a decorator of ours.
struct Decoration {
    decorator: SymbolId,
    /// The variable whose method the decorator is.
    owner: Option<SymbolId>,
    target: SymbolId,
}

pub(super) fn link(codebase: Codebase<'_>, found: &mut Findings) {
    let files: Vec<FileId> = codebase
        .own_files()
        .filter(|(_, path)| path.ends_with(".py"))
        .map(|(file, _)| file)
        .collect();
    let decorations: Vec<Decoration> =
        files.par_iter().flat_map_iter(|&file| decorations(codebase, file)).collect();
    let decorators = sorted(decorations.iter().map(|decoration| decoration.decorator).collect());
    let by_file: Vec<&[SymbolId]> = decorators.chunk_by(|a, b| a.file == b.file).collect();
    let keeping: FxHashMap<SymbolId, Vec<SymbolId>> =
        by_file.par_iter().flat_map_iter(|decorators| containers(codebase, decorators)).collect();
    let mut registered: FxHashMap<SymbolId, Vec<SymbolId>> = FxHashMap::default();
    for Decoration { decorator, owner, target } in &decorations {
        let Some(containers) = keeping.get(decorator) else { continue };
        // Each instance of a registry has contents of its own.
        let registries = owner.as_ref().map_or(&containers[..], std::slice::from_ref);
        registries
            .iter()
            .for_each(|&registry| registered.entry(registry).or_default().push(*target));
    }
    link_readers(codebase, &registered, &keeping.into_keys().collect(), found);
}

/// Links the code that reads each registry to all that is in it. `writers` only put things in.
pub(super) fn link_readers(
    codebase: Codebase<'_>,
    registered: &FxHashMap<SymbolId, Vec<SymbolId>>,
    writers: &FxHashSet<SymbolId>,
    found: &mut Findings,
) {
    let mut readers: FxHashMap<SymbolId, Vec<Place>> = FxHashMap::default();
    let members: FxHashSet<(SymbolId, SymbolId)> = registered
        .iter()
        .flat_map(|(&registry, all)| all.iter().map(move |&one| (registry, one)))
        .collect();
    for (file, _) in codebase.project.files().filter(|&(file, _)| {
        !registered.is_empty() && codebase.purpose(file) == Purpose::Application
    }) {
        let uses = codebase.uses[file.index()].uses.iter();
        for used in uses
            .filter(|used| used.relation != Relation::Imports && registered.contains_key(&used.to))
        {
            let around =
                used.from.into_iter().flat_map(|from| codebase.project.facts(file).ancestry(from));
            if !around
                .map(|definition| SymbolId { file, definition })
                .any(|own| writers.contains(&own) || members.contains(&(used.to, own)))
            {
                readers.entry(used.to).or_default().push(Place {
                    file,
                    line: used.line,
                    inside: used.from,
                });
            }
        }
    }
    for (&registry, all) in registered {
        let few = readers.remove(&registry).filter(|readers| readers.len() <= MOST_READERS);
        for from in few.unwrap_or_else(|| vec![super::classes::place_of(codebase, registry)]) {
            found.links.extend(all.iter().map(|&to| Link {
                from,
                to,
                kind: LinkKind::Registration,
            }));
        }
    }
}

fn decorations(codebase: Codebase<'_>, file: FileId) -> Vec<Decoration> {
    let (project, facts, mut all) = (codebase.project, codebase.project.facts(file), Vec::new());
    let is_decorated = |definition| !facts.list(facts.definition(definition).decorators).is_empty();
    let mut used_by: FxHashMap<_, Vec<SymbolId>> = FxHashMap::default();
    for used in
        codebase.uses[file.index()].uses.iter().filter(|used| used.from.is_some_and(is_decorated))
    {
        used_by.entry(used.from).or_default().push(used.to);
    }
    for (definition, own) in facts.indexed_definitions().filter(|(_, own)| !own.is_test) {
        let Some(used) = used_by.get(&Some(definition)) else { continue };
        let meaning = |term| {
            let name = last_name(facts, term)?;
            used.iter().copied().find(|&symbol| project.name_of(symbol) == name)
        };
        for &written in facts.list(own.decorators) {
            let callee = call_parts(facts, written).0;
            let owner =
                if let Term::Member { of, .. } = facts.term(callee) { meaning(of) } else { None };
            let owner = owner.filter(|&variable| project.definition(variable).kind.is_data());
            let decorator =
                meaning(callee).filter(|&function| project.definition(function).kind.is_callable());
            all.extend(decorator.map(|decorator| Decoration {
                decorator,
                owner,
                target: SymbolId { file, definition },
            }));
        }
    }
    all
}

/// The name of the definition that a term may lead to.
fn last_name(facts: &codelore_facts::Facts, term: codelore_facts::TermIndex) -> Option<&str> {
    Some(facts.name(match facts.term(term) {
        Term::Definition(own) => facts.definition(own).name,
        Term::Name { name, .. } | Term::Member { name, .. } => name,
        Term::Import { import, .. }
            if let codelore_facts::Takes::Name(name) = facts.import(import).takes =>
        {
            name
        }
        _ => return None,
    }))
}

/// For those of one file's decorators that keep their argument, the variables that they keep it in.
fn containers(codebase: Codebase<'_>, decorators: &[SymbolId]) -> Vec<(SymbolId, Vec<SymbolId>)> {
    let (project, file) = (codebase.project, decorators[0].file);
    let script = super::script_of(project.path(file), &project.read(file).unwrap_or_default());
    let functions: Vec<NodeId> =
        script.nodes().filter(|(_, node)| node.op == Op::Function).map(|(id, _)| id).collect();
    let of_one = |&decorator: &SymbolId| {
        let signature = project.definition(decorator).signature;
        let function = functions.iter().find(|&&id| {
            (signature.start..signature.end).contains(&script.node(id).offset)
                && !script.text(id).is_empty()
        })?;
        let names = kept_in(&script, *function);
        let is_inside =
            |from| project.facts(file).ancestry(from).any(|own| own == decorator.definition);
        let uses =
            codebase.uses[file.index()].uses.iter().filter(|used| used.from.is_some_and(is_inside));
        let variables = uses.map(|used| used.to).filter(|&to| {
            project.definition(to).kind.is_data() && names.contains(&project.name_of(to))
        });
        let variables = if names.is_empty() { Vec::new() } else { sorted(variables.collect()) };
        (!variables.is_empty() || names.contains(&"self")).then_some((decorator, variables))
    };
    decorators.iter().filter_map(of_one).collect()
}

/// The names of what a function stores the decorated thing in. That thing is the first parameter of
/// the function itself, or of one directly inside it.
fn kept_in(script: &Script, function: NodeId) -> Vec<&str> {
    let (mut names, mut pending) = (Vec::new(), vec![(function, 0, "")]);
    while let Some((node, mut depth, mut given)) = pending.pop() {
        let children = script.children(node);
        let holds =
            |values: &[NodeId]| values.iter().any(|&value| holds_name(script, value, given, 3));
        match (script.node(node).op, children) {
            (Op::Function, _) => {
                let mut parameters = children.iter().filter(|&&child| matches!(script.node(child).op, Op::Parameter(kind) if kind != codelore_facts::ParameterKind::Receiver));
                let is_plain = |&&first: &&NodeId| {
                    matches!(
                        script.node(first).op,
                        Op::Parameter(
                            codelore_facts::ParameterKind::Required
                                | codelore_facts::ParameterKind::Optional
                        )
                    )
                };
                let first = parameters
                    .next()
                    .filter(is_plain)
                    .filter(|_| depth == 0 || parameters.next().is_none());
                // Inside a function that calls what it is given, another is a wrapper.
                let first = first.filter(|_| depth == 0 || !calls(script, node, given));
                let Some(&first) = first.filter(|_| depth < 2).or((depth == 0).then_some(&node))
                else {
                    continue;
                };
                (depth, given) = (depth + 1, script.text(first));
            }
            (Op::Assign, &[target, value])
                if script.node(target).op == Op::Index && holds(&[value]) =>
            {
                names.extend(container(script, target))
            }
            (Op::Call, [callee, arguments @ ..])
                if script.node(*callee).op == Op::Member
                    && ADDING.contains(&script.text(*callee))
                    && holds(arguments) =>
            {
                names.extend(script.children(*callee).first().and_then(|&of| container(script, of)))
            }
            _ => {}
        }
        pending.extend(children.iter().map(|&child| (child, depth, given)));
    }
    names
}

fn calls(script: &Script, inside: NodeId, name: &str) -> bool {
    let mut pending = vec![inside];
    while let Some(node) = pending.pop() {
        let is_named =
            |&callee: &NodeId| script.node(callee).op == Op::Name && script.text(callee) == name;
        if script.node(node).op == Op::Call && script.children(node).first().is_some_and(is_named) {
            return true;
        }
        pending.extend(script.children(node));
    }
    false
}

/// Whether a value is that variable, or a list, a record or an object that is made of it.
fn holds_name(script: &Script, value: NodeId, name: &str, depth: u32) -> bool {
    let parts = match (script.node(value).op, script.children(value)) {
        (Op::Name, _) => return script.text(value) == name,
        (Op::Call | Op::Entry, [_, rest @ ..]) => rest,
        (Op::List | Op::Record | Op::Keyword, all) => all,
        _ => &[],
    };
    depth > 0 && parts.iter().any(|&part| holds_name(script, part, name, depth - 1))
}

/// The name before the keys and calls in `HANDLERS[kind]` or `self.hooks.setdefault(kind, [])`.
fn container(script: &Script, mut node: NodeId) -> Option<&str> {
    loop {
        node = match (script.node(node).op, script.children(node)) {
            (Op::Name | Op::Member, _) => return Some(script.text(node)),
            (Op::Index, &[of, ..]) => of,
            (Op::Call, &[callee, ..]) => *script.children(callee).first()?,
            _ => return None,
        };
    }
}
