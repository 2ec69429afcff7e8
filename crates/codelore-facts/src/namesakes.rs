//! Gives the definitions of one file ids that differ, and not by their position.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::builder::FactsBuilder;
use crate::facts::{DefinitionIndex, Facts, Kind};
use crate::scanner::Syntax;

/// Leaves a tag only on definitions that need one, and makes those tags distinct.
pub(crate) fn tell_apart(builder: &mut FactsBuilder<'_>, syntax: &Syntax) {
    let source = builder.source();
    let facts = builder.facts();
    let mut tags = Vec::new();
    for group in groups(facts).chunk_by(|a, b| a.0 == b.0) {
        let members: Vec<DefinitionIndex> = group.iter().map(|&(_, index)| index).collect();
        if members.len() > 1 || facts.definition(members[0]).kind == Kind::Implementation {
            let distinct = distinct_tags(facts, source, syntax, &members);
            tags.extend(members.into_iter().zip(distinct));
        }
    }
    for index in 0..facts.definitions.len() {
        builder.definition_mut(DefinitionIndex(index as u32)).tag = None;
    }
    tags.sort();
    for (index, tag) in tags.into_iter().filter(|(_, tag)| !tag.is_empty()) {
        builder.definition_mut(index).tag = Some(builder.name(&tag));
    }
}

/// Every definition, sorted so that those with one qualified name are neighbours.
fn groups(facts: &Facts) -> Vec<((u64, bool), DefinitionIndex)> {
    let extend = |outer: u64, name| FxBuildHasher.hash_one((outer, name));
    let mut keys: Vec<((u64, bool), DefinitionIndex)> = Vec::new();
    for (index, definition) in facts.indexed_definitions() {
        let parent = definition.parent.and_then(|parent| keys.get(parent.0 as usize));
        let outer = parent.map_or(1, |&((key, _), _)| key);
        let outer = definition.receiver.map_or(outer, |name| extend(outer, name));
        let is_block = definition.kind == Kind::Implementation;
        keys.push(((extend(outer, definition.name), is_block), index));
    }
    keys.sort_unstable();
    keys
}

/// Tries the offered tag, then the kind, the signature and the body, and the order only when two
/// definitions are the same to the last token.
fn distinct_tags(
    facts: &Facts,
    source: &str,
    syntax: &Syntax,
    members: &[DefinitionIndex],
) -> Vec<String> {
    let definition = |member: usize| facts.definition(members[member]);
    let short_hash = |span| syntax.fingerprint(source, span, None).to_string()[..4].to_owned();
    let mut tags: Vec<String> = members.iter().map(|&index| offered_tag(facts, index)).collect();
    refine(&mut tags, |member, _| definition(member).kind.name().to_owned());
    refine(&mut tags, |member, _| short_hash(definition(member).signature));
    refine(&mut tags, |member, _| short_hash(definition(member).span));
    refine(&mut tags, |_, order| (order + 1).to_string());
    tags
}

fn offered_tag(facts: &Facts, index: DefinitionIndex) -> String {
    let inherited = facts.ancestry(index).find_map(|index| facts.definition(index).tag);
    let offered = inherited.map_or("", |tag| facts.name(tag));
    let offered: String = offered.chars().filter(|character| !character.is_whitespace()).collect();
    match facts.definition(index).kind {
        Kind::Implementation if offered.is_empty() => "impl".to_owned(),
        Kind::Implementation => format!("impl.{offered}"),
        _ => offered,
    }
}

/// Appends `detail(member, its order among equals)` to equal tags, where that parts them.
fn refine(tags: &mut [String], detail: impl Fn(usize, usize) -> String) {
    let mut equals: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for (member, tag) in tags.iter().enumerate() {
        equals.entry(tag.clone()).or_default().push(member);
    }
    for members in equals.values().filter(|members| members.len() > 1) {
        let details: Vec<String> =
            members.iter().enumerate().map(|(order, &member)| detail(member, order)).collect();
        if details.iter().any(|detail| *detail != details[0]) {
            for (&member, detail) in members.iter().zip(details) {
                let separator = if tags[member].is_empty() { "" } else { "." };
                tags[member] = format!("{}{separator}{detail}", tags[member]);
            }
        }
    }
}
