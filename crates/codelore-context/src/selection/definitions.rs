//! The steps from and to one file's definitions.
//!
//! A method runs if a call is bound to it. Otherwise it needs two things: a value of its type, and
//! a reason, such as a call of what it overrides, an unbound use of its name or a base from outside.

use codelore_facts::{TermIndex, Unwritten, has_word};
use codelore_index::Repo;
use codelore_lang::{
    Definition, Facts, FileId, Kind, Language, Relation, SymbolId, Takes, Use, Visibility, paths,
};
use rustc_hash::FxHashSet;

use super::Survey;
use super::graph::{Node, Steps};
use super::nodes::Nodes;
use super::strings::word;
use crate::Place;
use crate::reach::{is_override, uses_from};

pub(super) fn add_steps(survey: &Survey<'_>, file: FileId, language: Language, steps: &mut Steps) {
    let Survey { repo, nodes, .. } = survey;
    let (facts, unwritten) = (repo.facts(file), &language.customs().unwritten);
    let path = repo.path(file);
    let hands_on =
        !facts.exports.is_empty() || language.is_folder_index(path) || (unwritten.has_markup)(path);
    let only_types = only_types(facts);
    let module_name = if language.is_folder_index(path) {
        paths::file_name(paths::parent(path))
    } else {
        paths::stem(path)
    };
    let mut own = Definitions {
        survey,
        repo,
        nodes,
        file,
        facts,
        language,
        unwritten,
        hands_on,
        only_types,
        module_name,
        steps,
    };
    repo.symbols_of(file).for_each(|(symbol, definition)| own.definition(symbol, definition));
    repo.uses(file).uses.iter().for_each(|used| own.usage(used));
    let at = |definition| nodes.at(Place { file, definition });
    let others = repo.uses(file).others();
    for &(from, name) in &others.open_members {
        nodes.member(word(facts.name(name))).into_iter().for_each(|to| steps.add(at(from), to));
    }
    others.open_modules.iter().for_each(|&(from, module)| steps.add(at(from), nodes.whole(module)));
}

struct Definitions<'a> {
    survey: &'a Survey<'a>,
    repo: &'a Repo,
    nodes: &'a Nodes<'a>,
    file: FileId,
    facts: &'a Facts,
    language: Language,
    unwritten: &'a Unwritten,
    /// Whether others may take from the file what it imports.
    hands_on: bool,
    only_types: FxHashSet<&'a str>,
    module_name: &'a str,
    steps: &'a mut Steps,
}

/// The names that a file imports for a type checker alone, so that it cannot make values of them.
fn only_types(facts: &Facts) -> FxHashSet<&str> {
    let taken = |are_types| {
        let imports = facts.imports.iter().filter(move |it| it.is_type_only == are_types);
        imports.filter_map(|it| {
            if let Takes::Name(name) = it.takes { Some(facts.name(name)) } else { None }
        })
    };
    let mut names: FxHashSet<&str> = taken(true).collect();
    if !names.is_empty() {
        let defined = facts.definitions.iter().map(|definition| facts.name(definition.name));
        taken(false).chain(defined).for_each(|name| _ = names.remove(name));
    }
    names
}

impl Definitions<'_> {
    fn definition(&mut self, symbol: SymbolId, definition: &Definition) {
        let (nodes, own) = (self.nodes, self.nodes.used(symbol));
        self.steps.add(own, nodes.loaded(self.file));
        if !definition.bases.is_empty()
            && definition.kind != Kind::Trait
            && self.has_outside_base(symbol, definition)
        {
            self.steps.add(own, nodes.open(symbol));
        }
        let owner = self.repo.owner(symbol).map(|owner| (owner, self.repo.definition(owner).kind));
        match owner {
            _ if definition.kind == Kind::Implementation => self.block(symbol),
            None | Some((_, Kind::Module)) => self.item(symbol, definition),
            Some((owner, kind)) if kind.is_type() || kind == Kind::Implementation => {
                self.member(symbol, definition, owner)
            }
            // What a function or a variable holds may be handed to anyone.
            Some((holder, _)) => self.steps.add(nodes.used(holder), own),
        }
    }

    /// A block for a type from outside, as in `impl From<Cat> for String`, needs any type in its head.
    fn block(&mut self, block: SymbolId) {
        let owners = &self.repo.uses(self.file).owners;
        let later = &owners[owners.partition_point(|(it, _)| *it < block.definition)..];
        let owners = later.iter().take_while(|(it, _)| *it == block.definition).map(|it| it.1);
        let mut needs: Vec<SymbolId> = owners.collect();
        if needs.is_empty() {
            needs.extend(uses_from(self.repo, block.into()).iter().map(|used| used.to));
        }
        needs
            .into_iter()
            .for_each(|it| self.steps.add(self.nodes.used(it), self.nodes.used(block)));
    }

    fn member(&mut self, symbol: SymbolId, definition: &Definition, owner: SymbolId) {
        let (nodes, name) = (self.nodes, self.facts.name(definition.name));
        let (own, class) = (nodes.used(symbol), nodes.used(owner));
        // For a method in an `impl` block, it is the block that has a base.
        let holder =
            definition.parent.map_or(owner, |definition| SymbolId { definition, ..symbol });
        self.steps.add(own, class);
        let is_hidden = definition.visibility == Visibility::Private
            && !self.language.runs_imports()
            && holder == owner;
        if !is_hidden && self.repo.definition(owner).kind != Kind::Interface {
            self.steps.add(nodes.open(holder), own);
        }
        let is_stored = definition.kind.is_data() && definition.kind != Kind::Property;
        if is_stored
            || self.facts.is_local(symbol.definition)
            || definition.kind == Kind::Constructor
            || (self.unwritten.is_protocol_method)(name, definition)
            || self.is_marked(symbol, definition)
        {
            return self.steps.add(class, own);
        }
        if !self.survey.is_named(symbol)
            && !self.survey.is_taken_somewhere(name)
            && self.survey.may_be_reflected(self.language)
        {
            self.steps.guess([class, class], own);
        }
        // A trait may be implemented for types that no code names.
        let is_of_trait = self.repo.definition(owner).kind == Kind::Trait;
        if let Some(name) = nodes.member(word(name)) {
            self.steps.gated([name, if is_of_trait { name } else { class }], own);
        }
    }

    /// A definition that stands directly in a module.
    fn item(&mut self, symbol: SymbolId, definition: &Definition) {
        let (nodes, name) = (self.nodes, self.facts.name(definition.name));
        let (own, loaded) = (nodes.used(symbol), nodes.loaded(self.file));
        if self.survey.fixtures.contains(&symbol) {
            return;
        }
        self.steps.add(nodes.whole(self.file), own);
        let (is_dynamic, is_named) = (self.language.runs_imports(), self.survey.is_named(symbol));
        let if_loaded = |node: Node| [node, if is_dynamic { loaded } else { node }];
        let spelled = nodes.spelled(word(name)).filter(|_| is_dynamic || !is_named);
        spelled.into_iter().for_each(|it| self.steps.gated(if_loaded(it), own));
        // What a function gives for the name of a module is of no known type.
        let module = nodes.spelled(word(self.module_name)).filter(|_| is_dynamic);
        module
            .zip(nodes.member(word(name)))
            .into_iter()
            .for_each(|(it, name)| self.steps.gated([it, name], own));
        if self.is_marked(symbol, definition) && !definition.is_test {
            let cause = if is_dynamic { loaded } else { nodes.application(self.language) };
            self.steps.add(cause, own);
        }
        let uses = uses_from(self.repo, symbol.into());
        let is_for_effect = !is_named && definition.kind.is_data() && !definition.is_test;
        // A module's `__getattr__` runs for any name that it lacks.
        let is_protocol = is_dynamic && definition.kind.is_callable() && name.ends_with("__");
        if self.unwritten.load_hooks.contains(&name)
            || is_protocol
            || is_for_effect && (name == "_" || self.facts.is_made_by_call(definition))
        {
            self.steps
                .add(nodes.on_line(self.repo, Place::top_of(self.file), definition.lines[0]), own);
        }
        // Its base may keep a list of its heirs, or a service loader may find it.
        let is_heir =
            |used: &&Use| matches!(used.relation, Relation::Extends | Relation::Implements);
        for base in uses.iter().filter(|_| !is_named && !definition.is_test).filter(is_heir) {
            self.steps.guess(if_loaded(nodes.used(base.to)), own);
        }
    }

    fn usage(&mut self, used: &Use) {
        let (repo, nodes) = (self.repo, self.nodes);
        let place = Place { file: self.file, definition: used.from };
        let (from, to) = (nodes.on_line(repo, place, used.line), nodes.used(used.to));
        match (used.relation, place.symbol()) {
            (Relation::Imports, _) if self.hands_on => self.steps.add(nodes.whole(self.file), to),
            (Relation::Imports, _) => {}
            (Relation::Mentions, _) if self.is_only_annotated(used.to) => {}
            (_, Some(method)) if is_override(repo, used) => {
                let class = repo.owner(method).map_or(to, |class| nodes.used(class));
                self.steps.gated([to, class], from);
            }
            (Relation::Extends | Relation::Implements, Some(class)) => {
                self.steps.add(from, to);
                self.steps.gated([nodes.open(used.to), from], nodes.open(class));
                if used.relation == Relation::Extends {
                    self.steps.add(nodes.open(class), nodes.open(used.to));
                }
            }
            // A macro among the items may write methods for the types that it is given.
            (_, None)
                if !self.language.runs_imports() && repo.definition(used.to).kind.is_type() =>
            {
                self.steps.add(to, from);
                self.steps.add(from, to);
            }
            _ => {
                // An annotation binds the call, and other code must have made the value.
                let class = repo.owner(used.to).filter(|&it| self.is_only_annotated(it));
                self.steps.gated([from, class.map_or(from, |class| nodes.used(class))], to);
                let name = self.is_only_a_promise(used.to).then(|| word(repo.name(used.to)));
                name.and_then(|it| nodes.member(it))
                    .into_iter()
                    .for_each(|it| self.steps.add(from, it));
            }
        }
    }

    fn is_only_annotated(&self, class: SymbolId) -> bool {
        self.repo.definition(class).kind == Kind::Class
            && self.only_types.contains(self.repo.name(class))
    }

    /// Whether a value of another type may stand in, with a member of the same name.
    fn is_only_a_promise(&self, member: SymbolId) -> bool {
        self.language.frontend().types.is_structural
            && self.repo.owner(member).is_some_and(|owner| {
                let kind = self.repo.definition(owner).kind;
                matches!(kind, Kind::Interface | Kind::Alias) || self.language.runs_imports()
            })
    }

    /// Whether a decorator or an annotation may register it. Those of our own have links if they do,
    /// but are the only reason that is left for what nothing names.
    fn is_marked(&self, symbol: SymbolId, definition: &Definition) -> bool {
        if definition.decorators.is_empty() {
            return false;
        }
        let is_named =
            self.survey.is_named(symbol) || self.survey.is_taken_somewhere(self.repo.name(symbol));
        let is_known = |kind| is_named && matches!(kind, Kind::Function | Kind::Variable);
        let is_plain = |mark| {
            self.facts.first_name(mark).is_some_and(|it| has_word(self.unwritten.plain_marks, it))
        };
        let mut marks = self.facts.list(definition.decorators).iter();
        marks.any(|&it| !is_plain(it) && !self.is_harmless(symbol, it, is_known))
    }

    fn has_outside_base(&self, symbol: SymbolId, definition: &Definition) -> bool {
        let mut bases = self.facts.list(definition.bases).iter();
        bases.any(|&base| !self.is_harmless(symbol, base, |_| true))
    }

    /// Whether a base or a decorator is plain, or is a definition of ours of a known kind.
    fn is_harmless(
        &self,
        symbol: SymbolId,
        mark: TermIndex,
        is_known: impl Fn(Kind) -> bool,
    ) -> bool {
        self.facts.last_name(mark).is_some_and(|name| {
            let mut used = uses_from(self.repo, symbol.into()).iter().map(|used| used.to);
            has_word(self.unwritten.plain_marks, name)
                || used
                    .any(|it| self.repo.name(it) == name && is_known(self.repo.definition(it).kind))
        })
    }
}
