//! The words for an impact, for callers, and for the gate.

use codelore_index::Repo;

use super::{counted, number};
use crate::{
    Callers, Change, ChangeKind, Check, Drift, DriftState, Impact, LineOwner, StaleLine,
    UnknownReason,
};

impl Impact {
    /// The remark on a diff that is empty, which has no headline.
    pub fn why_empty(&self) -> Option<&'static str> {
        (self.target.is_none() && self.summary.changes == 0).then_some("nothing has changed")
    }

    /// The impact in a few sentences, of which the first says what is not known.
    pub fn headline(&self) -> Vec<String> {
        let (summary, mut sentences) = (&self.summary, self.brief_headline());
        sentences.extend(self.application_reached());
        let possible = (summary.possible_callers > 0).then(|| {
            format!("{} could not be bound.", counted(summary.possible_callers, "possible caller"))
        });
        sentences.extend(possible);
        sentences
    }

    /// The part of it on files and tests.
    pub(crate) fn brief_headline(&self) -> Vec<String> {
        let summary = &self.summary;
        let (unknown, mut sentences) = (summary.unknown_changes, Vec::new());
        if unknown > 0 {
            let subject = match &self.target {
                Some(target) => format!("changing {target}"),
                None => format!("the changes in {}", counted(unknown, "file")),
            };
            let tests = match summary.widened_tests {
                0 => String::new(),
                _ if unknown == 1 => ", so all the tests of its package are listed".to_owned(),
                _ => ", so all the tests of their packages are listed".to_owned(),
            };
            sentences.push(format!("The effect of {subject} is not known{tests}."));
        }
        let (known, followed) =
            (summary.changes.saturating_sub(unknown), summary.tests - summary.widened_tests);
        let subject = match &self.target {
            _ if unknown > 0 && known == 0 && summary.affected_files() + followed == 0 => {
                return sentences;
            }
            _ if unknown > 0 && known == 0 => "As far as is known, that".to_owned(),
            Some(target) => format!("Changing {target}"),
            None if unknown > 0 => format!("The changes in {}", counted(known, "more file")),
            None => format!("The changes in {}", counted(known, "file")),
        };
        let files = match summary.other_files {
            0 => "no other file".to_owned(),
            count => format!(
                "{} ({} directly)",
                counted(count, "other file"),
                number(summary.other_files_direct)
            ),
        };
        let tests = match (followed, summary.all_tests) {
            (_, 0) => "the repository has no test that codelore can read".to_owned(),
            (0, 1) => "the only test file cannot reach the change".to_owned(),
            (0, all) => format!("none of the {} can reach the change", counted(all, "test file")),
            (count, all) => {
                format!("{} of {} can reach the change", number(count), counted(all, "test file"))
            }
        };
        sentences.push(format!("{subject} can affect {files}, and {tests}."));
        sentences
    }

    /// What could hide more than the lists show.
    pub fn caveats(&self) -> Vec<String> {
        let summary = &self.summary;
        let mut caveats = Vec::new();
        if summary.unresolved_imports > 0 {
            let count = counted(summary.unresolved_imports, "unresolved import");
            caveats.push(format!(
                "{count} could hide more; `codelore analyze --unresolved` lists them"
            ));
        }
        caveats.extend(self.test_caveats());
        caveats
    }

    /// Those that are about the tests.
    pub(crate) fn test_caveats(&self) -> Vec<String> {
        let (summary, mut caveats) = (&self.summary, Vec::new());
        if summary.not_checked_out > 0 {
            caveats.push(
                "what is not checked out could hide more; `codelore analyze` lists it".to_owned(),
            );
        }
        if summary.has_filters {
            caveats
                .push("--include or --exclude leaves out files, and so perhaps tests".to_owned());
        }
        if summary.unread_tests > 0 {
            let count = counted(summary.unread_tests, "file");
            caveats
                .push(format!("tests in languages that are not read ({count}) are never listed"));
        }
        if summary.tests_without_command > 0 {
            let count = counted(summary.tests_without_command, "test file");
            caveats.push(format!("no runner is known for {count}, which the commands leave out"));
        }
        caveats
    }
}

impl Change {
    /// Why what it affects is not known, if so, or else what sort of file it is where that is news.
    pub fn caveat(&self) -> Option<String> {
        let unknown = self.unknown.as_ref().map(|why| format!("{why}: its effect is not known"));
        let is_news = matches!(self.kind, ChangeKind::Migration | ChangeKind::Documentation);
        let parts: Vec<String> =
            is_news.then(|| self.kind.to_string()).into_iter().chain(unknown).collect();
        (!parts.is_empty()).then(|| parts.join("; "))
    }
}

impl Callers {
    /// How many calls there are, and who else may call it.
    pub fn headline(&self) -> Vec<String> {
        let summary = &self.summary;
        let possible = counted(summary.possible, "possible call");
        let mut sentences = vec![match (summary.certain, summary.possible) {
            (0, 0) => format!("No call of {} is written in this repository.", self.target),
            (0, _) => format!("{} has no certain call, and {possible}.", self.target),
            (certain, 0) => format!("{} has {}.", self.target, counted(certain, "call")),
            (certain, _) => {
                format!("{} has {} and {possible}.", self.target, counted(certain, "certain call"))
            }
        }];
        if !summary.routes.is_empty() {
            sentences.push(format!("It handles {}.", super::some_of(&summary.routes, 3)));
        } else if summary.certain + summary.possible == 0 {
            sentences
                .push("A library, a callback or reflection may call it all the same.".to_owned());
        }
        sentences
    }
}

impl crate::BrokenLink {
    /// What is wrong, as a sentence.
    pub fn cause(&self) -> &'static str {
        if self.lacks_heading { "There is no such heading." } else { "There is no such file." }
    }
}

impl Check {
    /// The verdict, and what it is of.
    pub fn headline(&self) -> String {
        let rules = (self.rules > 0).then(|| counted(self.rules, "rule"));
        let lines = (self.wiki_lines > 0)
            .then(|| format!("{} of the wiki", counted(self.wiki_lines, "line")));
        let checked: Vec<String> = rules.into_iter().chain(lines).collect();
        let verdict = match (self.violations.len(), self.accepted) {
            (0, 0) => "No violation".to_owned(),
            (0, _) => "No new violation".to_owned(),
            (count, 0) => counted(count, "violation"),
            (count, _) => counted(count, "new violation"),
        };
        let accepted =
            (self.accepted > 0).then(|| format!(", with {} accepted", number(self.accepted)));
        format!("{verdict}. Checked {}{}.", checked.join(" and "), accepted.unwrap_or_default())
    }
}

/// What could hide a dependency from a rule.
pub(crate) fn hidden_dependencies(repo: &Repo) -> Vec<String> {
    let unparsed = repo.sources().filter(|(_, source)| source.problem.is_some()).count();
    let is_own = |file| repo.role(file) == Some(codelore_index::Role::Main);
    let unresolved = repo
        .sources()
        .filter(|it| is_own(it.0))
        .map(|(file, _)| repo.imports(file).unresolved.len())
        .sum();
    let counts = [
        (unresolved, "unresolved import", "`codelore analyze --unresolved` lists them"),
        (unparsed, "syntax error", "`codelore analyze` lists them"),
        (repo.not_checked_out().len(), "path", "they are not checked out"),
    ];
    let present = counts.into_iter().filter(|&(count, ..)| count > 0);
    let mut clauses: Vec<String> = present
        .map(|(count, noun, more)| {
            format!("{} could hide a dependency; {more}", counted(count, noun))
        })
        .collect();
    clauses.extend(
        (*repo.filters() != Default::default())
            .then(|| "--include or --exclude leaves out files".to_owned()),
    );
    clauses
}

impl Drift {
    pub(crate) fn why_unchecked(&self) -> Option<String> {
        let lines = counted(self.unknown, "line");
        (self.unknown > 0)
            .then(|| format!("{lines} of the wiki could not be checked; `codelore drift` says why"))
    }
}

impl StaleLine {
    pub(crate) fn what_happened(&self) -> &'static str {
        match self.state {
            DriftState::Moved => "has moved",
            DriftState::Gone => "is gone",
            _ => "has changed",
        }
    }

    /// The next step, as a clause.
    pub fn remedy(&self) -> &'static str {
        let is_spec = self.file.starts_with("openspec/");
        match (self.state, self.owner) {
            (state, _) if state != DriftState::Unknown && !crate::drift::is_ours(&self.file) => {
                "check the text, then run `codelore drift --accept` with the document's path"
            }
            (DriftState::Unknown, _) => match self.reason {
                Some(UnknownReason::Filtered) => {
                    "their code is left out by --include or --exclude, which `build` remembers"
                }
                Some(UnknownReason::Ignored) => {
                    "their code is ignored by .gitignore or .loreignore"
                }
                Some(UnknownReason::NotCheckedOut) => "their code is not in this sparse checkout",
                Some(UnknownReason::InAbsentSubmodule) => {
                    "their code is in a submodule; run `git submodule update --init`"
                }
                Some(UnknownReason::Skipped) => "their code is skipped; see `codelore analyze`",
                Some(UnknownReason::UnreadableAnchor) => {
                    "the anchor cannot be read; see `codelore lint`"
                }
                Some(UnknownReason::LaterVersion) => {
                    "a later codelore wrote the anchor; upgrade this one"
                }
                _ => "left alone until the file parses; see `codelore analyze`",
            },
            (_, LineOwner::Person) => "check the text, then run `codelore drift --accept`",
            _ if is_spec => "run `codelore spec generate`",
            (DriftState::Moved, _) | (_, LineOwner::Build) => "run `codelore build`",
            _ => "run `codelore compile`",
        }
    }
}
