//! What a change does to code whose own lines are as they were: by imports, by order, and at load time.

use codelore_index::Repo;
use codelore_lang::{Definition, DefinitionIndex, Facts, FileId, Import, Kind, Language, Takes};
use rustc_hash::{FxHashMap, FxHashSet};

/// One version of a file.
#[derive(Clone, Copy)]
pub(super) struct Version<'a> {
    pub(super) facts: &'a Facts,
    pub(super) text: &'a str,
}

/// The same definition in the old version and in the new.
pub(super) type Pair = [DefinitionIndex; 2];

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.split(|letter: char| !letter.is_alphanumeric() && !"_$".contains(letter));
    pieces.filter(|word| word.starts_with(|first: char| !first.is_numeric()))
}

/// Whether its place among its neighbours can decide its value, or what a framework does with it.
pub(super) fn is_placed(definition: &Definition) -> bool {
    definition.kind.is_data() || definition.kind == Kind::Class || !definition.decorators.is_empty()
}

/// The members that have changed places, and the constants whose value comes from their place.
pub(super) fn displaced(
    (language, path): (Language, &str),
    [old, new]: [Version<'_>; 2],
    same: &[Pair],
) -> Vec<DefinitionIndex> {
    let is_member = |&&[_, now]: &&Pair| {
        let definition = new.facts.definition(now);
        let has_order = language.runs_imports() || definition.kind.is_data();
        definition.parent.is_some()
            && !new.facts.is_local(now)
            && has_order
            && is_placed(definition)
    };
    let mut last = FxHashMap::default();
    let moved = same.iter().filter(is_member).filter(|&&[was, now]| {
        last.insert(new.facts.definition(now).parent, was).is_some_and(|before| before > was)
    });
    let mut found: Vec<DefinitionIndex> = moved.map(|&[_, now]| now).collect();
    let is_counted = |&&[_, now]: &&Pair| {
        matches!(new.facts.definition(now).kind, Kind::Constant | Kind::Variant)
    };
    if !language.runs_imports() && same.iter().any(|pair| is_counted(&pair)) {
        let [before, after] = [old, new].map(|it| language.canonical(path, it.text));
        let differs = |&&[was, now]: &&Pair| {
            before.of_definition(old.facts.definition(was))
                != after.of_definition(new.facts.definition(now))
        };
        found.extend(same.iter().filter(is_counted).filter(differs).map(|&[_, now]| now));
    }
    found
}

/// Whether a new or changed definition may fail, or act, as its file loads. `texts` are its own
/// lines before and after.
pub(super) fn acts_at_load(
    language: Language,
    new: Version<'_>,
    index: DefinitionIndex,
    [before, after]: [&str; 2],
) -> bool {
    let definition = new.facts.definition(index);
    let has_new_name = |text: &str| {
        let known: FxHashSet<&str> = words(before).collect();
        words(text).any(|word| !known.contains(word))
    };
    let head = codelore_lang::Span::new(definition.span.start, definition.signature.end);
    let head = head.of(new.text).trim_end().trim_end_matches(':');
    match definition.kind {
        _ if !language.runs_imports() || new.facts.is_local(index) => false,
        Kind::Interface | Kind::Alias if language.has_braces() => false,
        Kind::Function | Kind::Method | Kind::Constructor | Kind::Property => {
            // Python works out defaults and annotations when it meets the function.
            let has_expressions = !language.has_braces() && head.contains(['=', ':', '>']);
            (has_expressions || !definition.decorators.is_empty()) && has_new_name(head)
        }
        Kind::Field if language.has_braces() && definition.decorators.is_empty() => false,
        Kind::Field => true,
        _ => new.facts.name(definition.name).ends_with("__") || has_new_name(after),
    }
}

/// The names that the old version imported, and the new one does not.
pub(super) fn lost_names<'a>(old: &'a Facts, new: &Facts) -> FxHashSet<&'a str> {
    let kept: FxHashSet<_> = new.imports.iter().map(|import| identity(new, import)).collect();
    let lost = old.imports.iter().filter(|import| !kept.contains(&identity(old, import)));
    let name = |import: &Import| match identity(old, import) {
        [_, _, local] if !local.is_empty() => words(local).next(),
        [specifier, "", _] => words(specifier).last(),
        [_, taken, _] => Some(taken),
    };
    lost.filter_map(name).collect()
}

/// A module that is new to a file may be missing, may close a loop, or may lack the name that is
/// taken from it. One that is gone no longer runs its top level.
pub(super) fn loads_otherwise(repo: &Repo, file: FileId, old: &Facts) -> bool {
    let Some(language) = repo.source(file).map(|source| source.language) else { return false };
    let new = repo.facts(file);
    let [was, is] = [old, new].map(|facts| {
        let at_load = facts.imports.iter().filter(|it| !it.is_type_only && !it.is_lazy);
        // A compiler has checked the others.
        let may_matter = at_load.filter(|it| language.runs_imports() || it.takes == Takes::Nothing);
        may_matter.map(|import| identity(facts, import)).collect::<FxHashSet<_>>()
    });
    let [old_modules, modules] =
        [&was, &is].map(|all| all.iter().map(|it| it[0]).collect::<FxHashSet<_>>());
    let is_standard =
        |module: &str| language.is_standard(module.split('.').next().unwrap_or_default());
    let bound: FxHashSet<&str> = repo.uses(file).uses.iter().map(|it| repo.name(it.to)).collect();
    let is_safe = |&[module, taken, _]: &[&str; 3]| match taken {
        "" => is_standard(module),
        _ => old_modules.contains(module) && bound.contains(taken),
    };
    // A name that is taken from a package may be a module of it.
    let may_be_module =
        |taken: &str| taken.starts_with(char::is_lowercase) && !language.has_braces();
    let ran_code = |&[module, taken, _]: &[&str; 3]| {
        !is_standard(module) && (!modules.contains(module) || may_be_module(taken))
    };
    new.problems.len() > old.problems.len()
        || !is.difference(&was).all(is_safe)
        || was.difference(&is).any(ran_code)
}

/// Its module, the name that it takes, and the name that it gives.
fn identity<'a>(facts: &'a Facts, import: &Import) -> [&'a str; 3] {
    let taken = if let Takes::Name(name) = import.takes { facts.name(name) } else { "" };
    [facts.name(import.specifier), taken, import.local.map_or("", |local| facts.name(local))]
}
