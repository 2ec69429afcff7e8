//! Every place that calls a definition.

use codelore_index::Repo;
use codelore_lang::{FileId, Kind, Relation, SymbolId, Use};
use rustc_hash::FxHashSet;

use crate::Entity;
use crate::application::Wiring;
use crate::reach::{self, Place, Users, Visit};

/// Each list is sorted by how sure it is, and then by file and line.
#[derive(Default)]
pub struct Callers {
    pub calls: Vec<Call>,
    /// Where it is named and not called, as a callback is. Of one definition, only the first line.
    pub mentions: Vec<(Place, u32)>,
    /// What replaces, fulfils or extends it, at any depth.
    pub heirs: Vec<(SymbolId, Relation)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Call {
    pub way: Way,
    pub file: FileId,
    pub line: u32,
    pub from: Place,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Way {
    Bound,
    /// A request of its route, a test that asks for it as a fixture, or a container's doing.
    Framework,
    /// The call is of a method that it overrides or implements.
    Through(SymbolId),
    /// The receiver's type is not known.
    ByName,
}

pub fn of(wiring: &Wiring<'_>, entity: &Entity) -> Callers {
    let (repo, mut found) = (wiring.repo, Callers::default());
    let users = Users::new(repo, wiring);
    let mut called: Vec<(SymbolId, Way)> =
        entity.symbols.iter().map(|&it| (it, Way::Bound)).collect();
    for &symbol in &entity.symbols {
        called.extend(users.overridden_by(symbol).into_iter().map(|it| (it, Way::Through(it))));
        called.extend(makers(repo, &users, symbol).into_iter().map(|it| (it, Way::Bound)));
        found.heirs.extend(users.heirs_of(symbol));
    }
    let is_property = entity.symbols.iter().any(|&it| repo.definition(it).kind == Kind::Property);
    let is_method = |&&it: &&SymbolId| is_property || repo.definition(it).kind == Kind::Method;
    let names: Vec<&str> =
        entity.symbols.iter().filter(is_method).map(|&it| repo.name(it)).collect();
    let family = |file| repo.source(file).map(|source| source.language.family());
    for (file, _) in repo.sources().filter(|&(file, _)| family(file) == family(entity.file)) {
        let (uses, at) = (repo.uses(file), |definition| Place { file, definition });
        let way_of = |used: &Use| Some(called.iter().find(|(it, _)| *it == used.to)?.1);
        let is_asked = |name| names.contains(&repo.facts(file).name(name));
        let is_used = uses.uses.iter().any(|used| way_of(used).is_some());
        if !is_used
            && !is_property
            && file != entity.file
            && !uses.possible_calls.iter().any(|it| is_asked(it.name))
        {
            continue;
        }
        for used in
            uses.uses.iter().chain(&uses.others().repeated_calls).chain(&uses.others().reads)
        {
            match (used.relation, way_of(used)) {
                // A call of the base's method from an override is `super`'s, and ends in no heir.
                (Relation::Calls, Some(Way::Through(base)))
                    if users.overrides(at(used.from), base) => {}
                (Relation::Calls, Some(way)) => {
                    found.calls.push(Call { way, file, line: used.line, from: at(used.from) })
                }
                (Relation::Mentions, Some(_)) if entity.symbols.contains(&used.to) => {
                    found.mentions.push((at(used.from), used.line))
                }
                _ => {}
            }
        }
        let possible = uses.possible_calls.iter().chain(&uses.others().repeated_possible_calls);
        let possible = possible.chain(uses.others().possible_reads.iter().filter(|_| is_property));
        let possible = possible.filter(|call| is_asked(call.name));
        found.calls.extend(possible.map(|it| Call {
            way: Way::ByName,
            file,
            line: it.line,
            from: at(it.from),
        }));
    }
    for start in reach::Walk::of(repo, entity).visits.into_iter().filter(|it| is_head(entity, it)) {
        let wired = wiring.callers_of(start).into_iter();
        found.calls.extend(wired.map(|(from, line)| Call {
            way: Way::Framework,
            file: from.file,
            line,
            from,
        }));
    }
    found.calls.sort_unstable();
    let mut seen = FxHashSet::default();
    found.calls.retain(|call| seen.insert((call.file, call.line)));
    found.mentions.retain(|(place, line)| seen.insert((place.file, *line)));
    found.mentions.sort_by_key(|&(place, line)| (place.file, line));
    found.heirs.sort_unstable();
    found.heirs.dedup_by_key(|heir| heir.0);
    found
}

fn is_head(entity: &Entity, visit: &Visit) -> bool {
    visit.lines.is_some() || visit.place.symbol().is_some_and(|it| entity.symbols.contains(&it))
}

/// What else is written to run a constructor, or to make a value of a class.
fn makers(repo: &Repo, users: &Users<'_>, symbol: SymbolId) -> Vec<SymbolId> {
    let constructors = |class: SymbolId| {
        let members =
            repo.symbols_of(class.file).filter(move |(_, it)| it.parent == Some(class.definition));
        members.filter(|(_, it)| it.kind == Kind::Constructor).map(|(it, _)| it)
    };
    match repo.owner(symbol).filter(|_| repo.definition(symbol).kind == Kind::Constructor) {
        // Where there are overloads, each call is bound to its own.
        Some(class) if repo.definition(symbol).arity.is_none() => {
            let heirs = users.heirs_of(class).into_iter().map(|(heir, _)| heir);
            heirs.filter(|&heir| constructors(heir).next().is_none()).chain([class]).collect()
        }
        Some(_) => Vec::new(),
        None => constructors(symbol).collect(),
    }
}
