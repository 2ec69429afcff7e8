//! The violations of a team's rules.

use std::cell::OnceCell;
use std::collections::HashSet;

use codelore_context::domains::Domains;
use codelore_context::load_time_loops;
use codelore_context::rules::{self, FileSet};
use codelore_index::Repo;
use codelore_lang::{Edge, LineIndex};
use codelore_pages::markdown::listed;
use codelore_wiki::project_file::{self, ProjectFile, Side};

use super::{Rule, Violation};
use crate::error::from_wiki;
use crate::{Error, Snapshot};

pub(super) struct Rules<'a> {
    pub(super) snapshot: &'a Snapshot,
    pub(super) repo: &'a Repo,
    pub(super) file: &'a ProjectFile,
    pub(super) lines: &'a LineIndex,
    pub(super) domains: OnceCell<Domains>,
}

impl Rules<'_> {
    pub(super) fn count(&self) -> usize {
        self.file.forbid.len() + self.file.layers.len() + usize::from(self.file.cycles.forbid)
    }

    /// Those of all rules but the one on cycles.
    pub(super) fn violations(&self) -> Result<Vec<Violation>, Error> {
        let mut all = Vec::new();
        for rule in &self.file.forbid {
            let (from, to) = (self.files(&rule.from)?, self.files(&rule.to)?);
            if from.iter().zip(&to).all(|(from, to)| !from || *to) {
                let cause = "each file of `from` is in `to` too, so nothing can break this rule";
                return Err(invalid(self.line_of(&rule.from), cause, "leave `from` out of `to`"));
            }
            let reason =
                || format!("{} must not depend on {}.", label(&rule.from), label(&rule.to));
            all.extend(self.crossing(
                Rule::Forbid,
                [&from, &to],
                &rule.reason.clone().unwrap_or_else(reason),
            ));
        }
        for rule in &self.file.layers {
            let order = rule.order.get_ref();
            if order.len() < 2 {
                let line = self.lines.line_of(rule.order.span().start as u32);
                return Err(invalid(
                    line,
                    "`order` needs two layers or more",
                    "list them from the top down",
                ));
            }
            let layers = self.layers(order)?;
            for (lower, upper) in
                (0..order.len()).flat_map(|lower| (0..lower).map(move |upper| (lower, upper)))
            {
                let mut reason =
                    format!("{} is below {}.", label(&order[lower]), label(&order[upper]));
                reason.extend(rule.reason.iter().map(|more| format!(" {more}")));
                all.extend(self.crossing(Rule::Layers, [&layers[lower], &layers[upper]], &reason));
            }
        }
        Ok(all)
    }

    /// One for each tangle of files that has a loop through an import which is not accepted.
    pub(super) fn cycles(&self, accepted: &HashSet<(&str, &str)>) -> Vec<Violation> {
        let is_new =
            |edge: &Edge| !accepted.contains(&(self.repo.path(edge.from), self.repo.path(edge.to)));
        let loops =
            if self.file.cycles.forbid { load_time_loops(self.repo, is_new) } else { Vec::new() };
        let describe = |steps: Vec<Edge>| {
            let files: Vec<&str> =
                steps.iter().chain(steps.first()).map(|it| self.repo.path(it.from)).collect();
            let mut reason =
                format!("These import each other as they load: {}.", files.join(" → "));
            reason.extend(self.file.cycles.reason.iter().map(|more| format!(" {more}")));
            self.violation(Rule::Cycle, (steps[0].from, steps[0].to, steps[0].line), &reason)
        };
        loops.into_iter().map(describe).collect()
    }

    /// Every import that is part of a loop, so that accepting them leaves only new loops.
    pub(super) fn imports_in_cycles(&self) -> Vec<Violation> {
        let edges = if self.file.cycles.forbid {
            codelore_context::edges_in_load_time_loops(self.repo)
        } else {
            Vec::new()
        };
        edges.iter().map(|it| self.violation(Rule::Cycle, (it.from, it.to, it.line), "")).collect()
    }

    fn crossing(&self, rule: Rule, [from, to]: [&FileSet; 2], reason: &str) -> Vec<Violation> {
        let found = rules::crossing(self.repo, from, to).into_iter();
        found.map(|it| self.violation(rule, (it.from, it.to, it.line), reason)).collect()
    }

    fn violation(
        &self,
        rule: Rule,
        (from, to, line): (codelore_lang::FileId, codelore_lang::FileId, u32),
        reason: &str,
    ) -> Violation {
        let [from, to] = [from, to].map(|file| self.repo.path(file).to_owned());
        Violation { rule, from, to, line, reason: reason.to_owned() }
    }

    /// A file that several layers match is in the smallest, so that `shop/` can hold `shop/db/`.
    fn layers(&self, order: &[Side]) -> Result<Vec<FileSet>, Error> {
        let mut layers =
            order.iter().map(|side| self.files(side)).collect::<Result<Vec<_>, _>>()?;
        let mut by_size: Vec<usize> = (0..layers.len()).collect();
        by_size.sort_by_cached_key(|&at| layers[at].iter().filter(|&&it| it).count());
        let mut is_taken = vec![false; layers[0].len()];
        for at in by_size {
            for (own, is_taken) in layers[at].iter_mut().zip(&mut is_taken) {
                (*own, *is_taken) = (*own && !*is_taken, *own || *is_taken);
            }
            if !layers[at].contains(&true) {
                let cause = format!("each file of {} is in another layer too", label(&order[at]));
                return Err(invalid(
                    self.line_of(&order[at]),
                    &cause,
                    "give each layer files of its own",
                ));
            }
        }
        Ok(layers)
    }

    /// Each entry adds its files, and one that starts with `!` takes them away.
    fn files(&self, side: &Side) -> Result<FileSet, Error> {
        let mut files = vec![false; self.repo.all_files().count()];
        for entry in side.get_ref().all() {
            let name = entry.strip_prefix('!').unwrap_or(entry);
            let own = self.named(name, self.line_of(side))?;
            files.iter_mut().zip(own).filter(|it| it.1).for_each(|(file, _)| *file = name == entry);
        }
        match files.contains(&true) {
            true => Ok(files),
            false => Err(invalid(
                self.line_of(side),
                "this side has no source file",
                "give a pattern as in .gitignore",
            )),
        }
    }

    fn named(&self, name: &str, line: u32) -> Result<FileSet, Error> {
        let matching = |patterns: &[String], line| {
            let mut files = vec![false; self.repo.all_files().count()];
            let matched = project_file::matching(self.repo, patterns, line).map_err(from_wiki)?;
            matched.into_iter().for_each(|file| files[file.index()] = true);
            Ok::<FileSet, Error>(files)
        };
        let files = match self.file.domains.get(name) {
            Some(patterns) => matching(patterns.get_ref().all(), self.line_of(patterns))?,
            None => Some(matching(&[name.to_owned()], line)?)
                .filter(|it| it.contains(&true))
                .map_or_else(|| self.domain(name), Ok)?,
        };
        if files.contains(&true) {
            return Ok(files);
        }
        let domains = self.domains()?.list.iter().map(|domain| domain.name.clone()).take(12);
        let hint = match self.repo.not_checked_out().is_empty()
            && *self.repo.filters() == Default::default()
        {
            true => format!(
                "give a pattern as in .gitignore, or a domain such as {}",
                listed(&domains.collect::<Vec<_>>())
            ),
            false => {
                "check all of the code out, and clear the filters with --include '' --exclude ''"
                    .to_owned()
            }
        };
        Err(invalid(line, &format!("`{name}` matches no source file"), hint))
    }

    fn domain(&self, name: &str) -> Result<FileSet, Error> {
        let domains = self.domains()?;
        let is_in = |node: u32| {
            domains
                .ancestry(domains.domain_of[node as usize])
                .any(|it| domains.list[it].name == name)
        };
        Ok(self
            .repo
            .all_files()
            .map(|(_, file)| file.source.as_ref().is_some_and(|it| is_in(it.node)))
            .collect())
    }

    fn domains(&self) -> Result<&Domains, Error> {
        let (evidence, warn) =
            (self.snapshot.evidence()?, |it: String| self.snapshot.codelore.warn(&it));
        Ok(self.domains.get_or_init(|| crate::domains::architecture(evidence, warn).0))
    }

    fn line_of(&self, side: &Side) -> u32 {
        self.lines.line_of(side.span().start as u32)
    }
}

fn label(side: &Side) -> String {
    crate::wording::some_of(side.get_ref().all(), 3)
}

fn invalid(line: u32, cause: &str, hint: impl Into<String>) -> Error {
    from_wiki(project_file::invalid(line, cause, hint))
}
