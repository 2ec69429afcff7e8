//! Calls that are not there, and denials of those that are.

use codelore_index::Role;
use codelore_lang::{Kind, Relation, SymbolId};
use rustc_hash::FxHashSet;

use super::sentence::Sentence;
use super::{Proof, mentions};

/// Code that reaches more than this may reach anything.
const MOST_REACHED: usize = 3000;

impl Proof<'_> {
    pub(super) fn check_calls(&self, sentence: &Sentence<'_>) -> Result<(), String> {
        const CALLS: [&str; 5] =
            ["calls", "invokes", "delegates to", "starts by calling", "ends by calling"];
        const DENIALS: [&str; 3] = ["never calls", "does not call", "doesn't call"];
        for (at, subject) in sentence.spans().filter(|&(at, _)| sentence.is_subject(at)) {
            let callers = self.meanings(subject);
            let is_code =
                |&it: &SymbolId| self.kind(it).is_callable() || self.kind(it) == Kind::Class;
            // What a method with no body calls depends on who implements it.
            if !callers.iter().all(is_code)
                || callers.iter().all(|&it| self.exhibit.code.repo.definition(it).body.is_none())
            {
                continue;
            }
            let objects = |verbs: &[&str]| {
                sentence.after(at + 1, verbs).map(|it| sentence.list(it)).unwrap_or_default()
            };
            for object in objects(&CALLS) {
                let callees = self.meanings(object);
                let is_function =
                    !callees.is_empty() && callees.iter().all(|&it| self.kind(it).is_callable());
                if is_function && !self.may_call(&callers, &callees) {
                    return Err(format!(
                        "`{subject}` does not call `{object}`, not even through other code"
                    ));
                }
            }
            for object in objects(&DENIALS).into_iter().filter(|_| !sentence.has_condition()) {
                let callees = self.meanings(object);
                let calls_it = |caller: &SymbolId| {
                    let mut uses = self.exhibit.code.repo.uses(caller.file).uses.iter();
                    uses.any(|it| {
                        it.from == Some(caller.definition)
                            && it.relation == Relation::Calls
                            && [it.to] == callees[..]
                    })
                };
                if callers.iter().all(calls_it) {
                    return Err(format!("`{subject}` does call `{object}`"));
                }
            }
        }
        Ok(())
    }

    /// It errs towards yes: a call may go through a base, a callback, or a value of unknown type.
    fn may_call(&self, callers: &[SymbolId], callees: &[SymbolId]) -> bool {
        let (code, repo) = (self.exhibit.code, self.exhibit.code.repo);
        let name = repo.name(callees[0]);
        let is_method = callees.iter().any(|&it| repo.owner(it).is_some());
        let (mut seen, mut pending) =
            (FxHashSet::from_iter(callers.iter().copied()), callers.to_vec());
        while let Some(user) = pending.pop() {
            let (facts, uses) = (repo.facts(user.file), repo.uses(user.file));
            let is_inside = |from: Option<_>| {
                from.is_some_and(|it| facts.ancestry(it).any(|it| it == user.definition))
            };
            let possible = uses.possible_calls.iter().filter(|it| is_inside(it.from));
            let possible: Vec<&str> = possible.map(|it| facts.name(it.name)).collect();
            let is_start = callers.contains(&user);
            if callees.contains(&user) && !is_start
                || is_method && possible.contains(&name)
                || is_start && repo.name(user) != name && mentions(self.exhibit.source(user), name)
                || seen.len() > MOST_REACHED
            {
                return true;
            }
            let guessed = possible.into_iter().filter(|_| is_start).flat_map(|it| code.named(it));
            // To name a type is not to make one.
            let used = uses.uses.iter().filter(|it| {
                is_inside(it.from)
                    && (it.relation == Relation::Calls || !self.kind(it.to).is_type())
            });
            let runs = used.flat_map(|it| self.run_by(it.to)).chain(guessed.copied());
            for next in runs {
                if callees.contains(&next) {
                    return true;
                }
                pending.extend(seen.insert(next).then_some(next));
            }
        }
        let holders: Vec<SymbolId> = seen.iter().filter_map(|&it| repo.owner(it)).collect();
        let is_near = |it: SymbolId| {
            seen.contains(&it) || repo.owner(it).is_some_and(|it| holders.contains(&it))
        };
        let calls_something = |&it: &SymbolId| {
            let body = repo.definition(it).body.zip(code.text(it.file));
            body.is_some_and(|(body, text)| body.of(text).contains('('))
        };
        seen.iter().any(calls_something)
            && callees.iter().any(|&it| self.is_handed_over(it, is_near))
    }

    /// What may run where code uses a definition: a type's constructor, or any override of a method.
    fn run_by(&self, used: SymbolId) -> Vec<SymbolId> {
        let (code, repo) = (self.exhibit.code, self.exhibit.code.repo);
        let Some(owner) = repo.owner(used).filter(|_| self.kind(used) == Kind::Method) else {
            if !self.kind(used).is_type() {
                return vec![used];
            }
            let members = |class: SymbolId| {
                repo.symbols_of(class.file).filter(move |it| it.1.parent == Some(class.definition))
            };
            let all = self.lineage(used).types.into_iter().flat_map(members);
            return all
                .filter(|it| matches!(it.1.kind, Kind::Constructor | Kind::Field))
                .map(|it| it.0)
                .collect();
        };
        let is_override = |&it: &SymbolId| {
            repo.role(it.file) == Some(Role::Main)
                && repo.owner(it).is_some_and(|heir| {
                    self.kind(owner) == Kind::Interface || self.lineage(heir).types.contains(&owner)
                })
        };
        code.named(repo.name(used)).iter().copied().filter(is_override).chain([used]).collect()
    }

    /// Whether it is registered, or passed to such code, which may then call it without naming it.
    fn is_handed_over(&self, callee: SymbolId, is_taker: impl Fn(SymbolId) -> bool) -> bool {
        let repo = self.exhibit.code.repo;
        let hands_over = |file| {
            let uses = &repo.uses(file).uses;
            let mut mentions =
                uses.iter().filter(|it| it.to == callee && it.relation == Relation::Mentions);
            mentions.any(|mention| {
                uses.iter().any(|it| it.from == mention.from && it.to != callee && is_taker(it.to))
            })
        };
        self.kind(callee) == Kind::Function && !repo.definition(callee).decorators.is_empty()
            || repo.sources().any(|(file, source)| source.role == Role::Main && hands_over(file))
    }
}
