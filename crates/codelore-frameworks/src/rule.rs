//! What a rule is, and how those of one language are applied.

use codelore_lang::Language;

use crate::application::{Gap, GapCause, Place, Topic};
use crate::codebase::{Codebase, Purpose};
use crate::findings::Findings;
use crate::run::{self, Idioms, Run, Suppliers, Watch};

/// What codelore knows of one framework.
pub(crate) struct Rule {
    pub(crate) watch: Watch,
    /// It is called whenever any rule of the language has something to read. `in_files` is what was
    /// found in the files that are not code.
    pub(crate) apply: fn(run: &Run<'_>, in_files: &Findings, found: &mut Findings),
}

/// The rules of one family of languages.
pub(crate) struct Family {
    /// The name of one of its languages.
    pub(crate) language: &'static str,
    pub(crate) rules: &'static [&'static Rule],
    /// Those that only find requests, which matter only where there are routes.
    pub(crate) clients: &'static [&'static Rule],
    pub(crate) idioms: Idioms,
    /// What can be told from the facts alone. It gives the parameters that a framework fills.
    pub(crate) prepare: fn(Codebase<'_>, found: &mut Findings) -> Suppliers,
    /// The frameworks that have no rule: how an import of each starts, its name, and what it hides.
    pub(crate) unruled: &'static [(&'static str, &'static str, Topic)],
}

impl Family {
    pub(crate) fn read(
        &self,
        codebase: Codebase<'_>,
        in_files: &Findings,
        seeks_clients: bool,
    ) -> Findings {
        let mut found = Findings::default();
        let Some(language) = Language::all().find(|language| language.name() == self.language)
        else {
            return found;
        };
        self.name_unruled(codebase, language, &mut found);
        let mut suppliers = (self.prepare)(codebase, &mut found);
        suppliers
            .retain(|it, _| seeks_clients || codebase.purpose(it.file) == Purpose::Application);
        let rules = self.needed_rules(codebase, language, seeks_clients);
        let watches: Vec<Watch> = rules.iter().map(|rule| rule.watch).collect();
        // Tests and examples are run only for what they request.
        let only_own = |&purpose: &Purpose| match purpose {
            Purpose::Application => purpose,
            _ if seeks_clients => purpose,
            _ => Purpose::Ignored,
        };
        let purposes: Vec<Purpose> = codebase.purposes.iter().map(only_own).collect();
        let codebase = Codebase { purposes: &purposes, ..codebase };
        run::follow(codebase, language.frontend(), (&watches, &self.idioms, &suppliers), |run| {
            rules.iter().for_each(|rule| (rule.apply)(run, in_files, &mut found));
            for place in run.cut_short() {
                for topic in [Topic::Routes, Topic::Entities, Topic::Settings] {
                    found.not_followed(topic, "code that takes too many steps", place);
                }
            }
        });
        found
    }

    fn needed_rules(
        &self,
        codebase: Codebase<'_>,
        language: Language,
        seeks_clients: bool,
    ) -> Vec<&'static Rule> {
        let files = codebase.sources(language.frontend()).into_iter();
        let packages = files.flat_map(|file| &codebase.imports[file.index()].external);
        let imported: rustc_hash::FxHashSet<&str> = packages.map(String::as_str).collect();
        let is_needed = |needs: &[&str]| {
            needs.is_empty() || needs.iter().any(|package| imported.contains(package))
        };
        let all = self.rules.iter().chain(if seeks_clients { self.clients } else { &[] });
        all.copied().filter(|rule| is_needed(rule.watch.needs)).collect()
    }

    /// Each is named once, at its first import.
    fn name_unruled(&self, codebase: Codebase<'_>, language: Language, found: &mut Findings) {
        let mut left = self.unruled.to_vec();
        for file in codebase.sources(language.frontend()) {
            let (facts, external) =
                (codebase.project.facts(file), &codebase.imports[file.index()].external);
            if codebase.purpose(file) != Purpose::Application || external.is_empty() {
                continue;
            }
            for import in &facts.imports {
                let specifier = facts.name(import.specifier).replace('\\', ".");
                let is_it = |&mut (start, ..): &mut (&str, &str, Topic)| {
                    let rest = specifier.strip_prefix(start);
                    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '/', ':']))
                        && external.iter().any(|it| {
                            // A crate's name has `-` where its path has `_`.
                            it.starts_with(start)
                                || start.starts_with(it)
                                || start.starts_with(&it.replace('-', "_"))
                        })
                };
                found.gaps.extend(left.extract_if(.., is_it).map(|(_, name, topic)| Gap {
                    topic,
                    cause: GapCause::NoRule(name.to_owned()),
                    place: Place::line_of(file, import.line),
                }));
            }
        }
    }
}
