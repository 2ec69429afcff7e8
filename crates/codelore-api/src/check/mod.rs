//! One gate for CI: a team's rules, and a wiki that is true and current.

mod accepted;
mod rules;

use std::collections::{BTreeSet, HashSet};

use codelore_pages::store::INDEX;
use codelore_wiki::{BuildOptions, Outcome, project_file};
use serde::{Deserialize, Serialize};

use self::accepted::Entry;
use self::rules::Rules;
use crate::error::from_wiki;
use crate::{Codelore, DriftState, Error, ErrorKind, Snapshot};

/// What the gate has found.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// Those that are not accepted, by rule, file and line.
    pub violations: Vec<Violation>,
    /// How many rules `.lore/project.toml` has.
    pub rules: usize,
    /// How many lines of the wiki and the specs rest on code.
    pub wiki_lines: usize,
    /// How many dependencies break a rule and are accepted.
    pub accepted: usize,
    /// How many accepted ones are gone, and could come back unnoticed until the list is renewed.
    pub mended: usize,
    /// What could hide a violation, each as a clause.
    pub unchecked: Vec<String>,
}

/// One thing that fails the gate.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Violation {
    /// What it breaks.
    pub rule: Rule,
    /// The file or the page, from the root.
    pub from: String,
    /// The file that it depends on, a link's target, or the code that a stale line rests on. For `build` it is empty.
    pub to: String,
    /// In `from`, from 1.
    pub line: u32,
    /// The team's own, or else what is wrong.
    pub reason: String,
}

/// What a violation breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Rule {
    /// A `[[forbid]]`.
    Forbid,
    /// A `[[layers]]`.
    Layers,
    /// `[cycles]`.
    Cycle,
    /// A link in the repository's Markdown leads nowhere.
    Link,
    /// A line of the wiki or of a spec is stale.
    Drift,
    /// A build would change the page.
    Build,
}

impl Codelore {
    /// Checks the rules of `.lore/project.toml` and, where there is a wiki, that it is true and current.
    pub fn check_project(&self) -> Result<Check, Error> {
        self.with_snapshot(|snapshot| snapshot.check_project(false))
    }

    /// The same, after storing the present violations of the rules as accepted. Those of the wiki cannot be.
    pub fn accept_violations(&self) -> Result<Check, Error> {
        self.with_snapshot(|snapshot| snapshot.check_project(true))
    }
}

impl Snapshot {
    fn check_project(&self, accepts: bool) -> Result<Check, Error> {
        let wiki = self.codelore.wiki();
        let ((file, lines), mut accepted) =
            (project_file::read(&wiki).map_err(from_wiki)?, accepted::read(&wiki)?);
        let repo = self.any_repo()?;
        let rules =
            Rules { snapshot: self, repo, file: &file, lines: &lines, domains: Default::default() };
        let has_pages = !self.codelore.any_anchored_pages(repo)?.is_empty();
        if rules.count() == 0 && !has_pages {
            let message = format!(
                "there is nothing to {}: {} has no rule",
                if accepts { "accept" } else { "check" },
                project_file::PATH
            );
            return Err(Error::new(
                ErrorKind::Wiki,
                message,
                "add a `[[forbid]]` with `from` and `to` there, or write a wiki with `codelore build`",
            ));
        }
        let mut violations = rules.violations()?;
        let links = if has_pages { crate::drift::broken_links(repo)? } else { Vec::new() };
        violations.extend(links.into_iter().map(|link| Violation {
            rule: Rule::Link,
            reason: link.cause().to_owned(),
            from: link.file,
            to: link.target,
            line: link.line,
        }));
        let present: BTreeSet<Entry> =
            violations.iter().chain(&rules.imports_in_cycles()).map(Entry::of).collect();
        let is_hidden = |entry: &Entry| {
            [&entry.from, &entry.to].iter().any(|it| repo.out_of_sight(it).is_some())
        };
        if accepts {
            accepted.retain(is_hidden);
            accepted.extend(present.iter().cloned());
            accepted::write(&wiki, &accepted)?;
        }
        violations.retain(|violation| !accepted.contains(&Entry::of(violation)));
        let in_cycles = accepted.iter().filter(|entry| entry.rule == Rule::Cycle);
        violations.extend(rules.cycles(&in_cycles.map(|it| (&*it.from, &*it.to)).collect()));
        let mut check = Check {
            violations,
            rules: rules.count(),
            wiki_lines: 0,
            accepted: accepted.intersection(&present).count(),
            mended: accepted.difference(&present).filter(|entry| !is_hidden(entry)).count(),
            unchecked: if rules.count() > 0 {
                crate::wording::hidden_dependencies(repo)
            } else {
                Vec::new()
            },
        };
        if has_pages {
            self.check_wiki(&mut check)?;
        }
        check.violations.sort_by(|a, b| {
            (a.rule, &a.from, a.line, &a.to).cmp(&(b.rule, &b.from, b.line, &b.to))
        });
        check.violations.dedup();
        Ok(check)
    }

    fn check_wiki(&self, check: &mut Check) -> Result<(), Error> {
        let drift = self.drift()?;
        check.wiki_lines = drift.checked;
        check.unchecked.extend(drift.why_unchecked());
        let stale = drift.stale.iter().filter(|line| line.state != DriftState::Unknown);
        check.violations.extend(stale.map(|line| Violation {
            rule: Rule::Drift,
            from: line.file.clone(),
            to: line.anchor.clone(),
            line: line.line as u32,
            reason: format!("Its code {}; {}.", line.what_happened(), line.remedy()),
        }));
        check.violations.extend(drift.changed_documents.iter().map(|document| Violation {
            rule: Rule::Drift,
            from: document.origin.clone(),
            to: String::new(),
            line: 1,
            reason: format!("It has changed under lines of the wiki; {}.", document.remedy()),
        }));
        if !self.codelore.wiki().is_taken(INDEX) {
            return Ok(());
        }
        let stale_pages: HashSet<String> =
            check.violations.iter().map(|it| it.from.clone()).collect();
        let options = BuildOptions { is_dry: true, ..BuildOptions::default() };
        let report = codelore_wiki::build(&self.codelore.wiki(), self.evidence()?, options);
        for page in report.map_err(from_wiki)?.pages {
            let verb = match page.outcome {
                Outcome::Created => "create",
                Outcome::Removed => "remove",
                Outcome::Updated if page.shows_change && !stale_pages.contains(&page.path) => {
                    "change"
                }
                _ => continue,
            };
            let reason = format!("`codelore build` would {verb} this page.");
            check.violations.push(Violation {
                rule: Rule::Build,
                from: page.path,
                to: String::new(),
                line: 1,
                reason,
            });
        }
        Ok(())
    }
}
