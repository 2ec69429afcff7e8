//! The prompt of one call. All code reaches a model through [`Desk::prompt`].

use std::collections::{BTreeMap, BTreeSet};

use codelore_context::Cycle;
use codelore_context::pack::{self, Format, Pack, Rung, Shape, Want};
use codelore_index::Repo;
use codelore_lang::FileId;
use codelore_llm::{Request, count_tokens, split_to_fit};
use codelore_pages::drift::State;
use codelore_wiki::compile::code::exhibit::{Exhibit, as_they_were, element};

use super::application::stored_as;
use super::draft::suits;
use super::work::{Job, Work};
use super::{Desk, StageReport, frame, proposal};
use crate::files::{Shelf, name_of};
use crate::select::{Pick, is_properties};
use crate::{Error, Stage, window_is_too_small};

/// More than this costs money and time, and a model attends to less of it.
const MOST_CODE: usize = 24_000;
const SURVEY_CODE: usize = 8_000;
const LEAST_CODE: usize = 150;
const MOST_KNOWN: usize = 4_000;

pub(super) struct Prompt<'a> {
    pub(super) request: Request,
    pub(super) exhibit: Exhibit<'a>,
    /// What it says of the routes or the stored entities in the exhibit.
    pub(super) application: String,
    /// Those of which more than the name is shown.
    pub(super) files: Vec<FileId>,
}

impl Desk<'_> {
    /// The rest of the room is for earlier results and the list of symbols.
    pub(super) fn code_budget(&self, stage: Stage) -> Result<usize, Error> {
        let most = if stage == Stage::Survey { SURVEY_CODE } else { MOST_CODE };
        match (self.room(stage) * 2 / 3).min(most) {
            budget if budget < LEAST_CODE => Err(window_is_too_small(self.client)),
            budget => Ok(budget),
        }
    }

    /// Nothing if there is no code to show.
    pub(super) fn prompt(&self, job: &Job, shelf: &Shelf) -> Result<Option<Prompt<'_>>, Error> {
        let (context, order) = (self.context(job, shelf), self.order(job));
        self.fitted(&job.picks, job.budget, |exhibit, files| {
            let labels = self.labels(job.stage, exhibit, files);
            let (code, symbols) =
                (element("code", "", &exhibit.text), element("symbols", "", &labels.join(", ")));
            let application = self.application_in(job, exhibit, files);
            let user = format!("{context}{code}{application}{symbols}{order}");
            (!labels.is_empty()).then(|| (request(job.stage, user, &labels, job.most), application))
        })
    }

    /// Shows less code until the request that `ask` makes of it fits. That also gives what it says of
    /// the application, or nothing if there is nothing to ask.
    pub(super) fn fitted(
        &self,
        picks: &[Pick],
        mut budget: usize,
        ask: impl Fn(&Exhibit<'_>, &[FileId]) -> Option<(Request, String)>,
    ) -> Result<Option<Prompt<'_>>, Error> {
        loop {
            let Some(pack) = self.pack(picks, budget)? else { return Ok(None) };
            let shown = pack.files.iter().filter(|it| it.rung > Rung::Name);
            let (files, tokens): (Vec<FileId>, _) =
                (shown.map(|it| it.file).collect(), pack.tokens);
            let exhibit = Exhibit::new(&self.checker.code, pack);
            let Some((request, application)) = ask(&exhibit, &files) else { return Ok(None) };
            match request.tokens().saturating_sub(self.client.prompt_limit()) {
                0 => return Ok(Some(Prompt { request, exhibit, application, files })),
                excess => budget = tokens.saturating_sub(excess.min(tokens / 3).max(20)),
            }
        }
    }

    /// Each file is packed by itself, so that a huge class cannot crowd out the files behind it.
    /// The short ones go first, and leave what they do not need to the others.
    fn pack(&self, picks: &[Pick], budget: usize) -> Result<Option<Pack>, Error> {
        let mut files: Vec<Vec<&Pick>> = Vec::new();
        for pick in picks.iter().filter(|pick| !self.held_out.contains(&pick.file)) {
            match files.iter_mut().find(|it| it[0].file == pick.file) {
                Some(file) => file.push(pick),
                None => files.push(vec![pick]),
            }
        }
        let mut order: Vec<usize> = (0..files.len()).collect();
        order.sort_by_cached_key(|&it| files[it].iter().map(|it| self.size(it)).sum::<usize>());
        let (mut packs, mut left) = (BTreeMap::new(), budget);
        for (turn, &index) in order.iter().enumerate() {
            let want = |pick: &&Pick| Want {
                file: pick.file,
                symbols: pick.symbols.clone(),
                lines: None,
                reason: pick.reason.to_owned(),
                is_target: true,
            };
            let wants: Vec<Want> = files[index].iter().map(want).collect();
            let shape = Shape { budget: left / (order.len() - turn), format: Format::Xml };
            match pack::wanted(self.repo, &wants, shape) {
                Ok(pack) => {
                    left -= pack.tokens;
                    packs.insert(index, pack);
                }
                Err(pack::Error::Index(error)) => return Err(error.into()),
                Err(pack::Error::Budget { .. }) => return Err(window_is_too_small(self.client)),
                Err(_) => {}
            }
        }
        let bare = |pack: Pack| {
            let inside =
                pack.text.strip_prefix("<pack>\n").and_then(|it| it.strip_suffix("</pack>\n"));
            Pack { text: inside.unwrap_or(&pack.text).to_owned(), ..pack }
        };
        Ok(packs.into_values().map(bare).reduce(Pack::followed_by))
    }

    /// Adds the calls of some work to a report.
    pub(super) fn measure(
        &self,
        work: &Work,
        shelf: &Shelf,
        report: &mut StageReport,
    ) -> Result<(), Error> {
        work.jobs
            .iter()
            .try_for_each(|job| self.prompt(job, shelf).map(|it| self.count(it, report)))
    }

    /// A forecast leaves out the calls that are paid for already.
    pub(super) fn count(&self, prompt: Option<Prompt<'_>>, report: &mut StageReport) {
        let is_due =
            |it: &Prompt<'_>| !(self.is_forecast && self.client.estimate(&it.request).is_cached);
        let Some(prompt) = prompt.filter(is_due) else { return };
        report.calls += 1;
        report.tokens += prompt.request.tokens();
        for path in prompt.files.iter().map(|&file| self.repo.path(file).to_owned()) {
            report.files.extend((!report.files.contains(&path)).then_some(path));
        }
    }

    fn room(&self, stage: Stage) -> usize {
        self.client.room(&request(stage, String::new(), &[], 1))
    }

    fn labels(&self, stage: Stage, exhibit: &Exhibit<'_>, files: &[FileId]) -> Vec<String> {
        let symbols = exhibit.symbols.iter().filter(|it| {
            let definition = self.repo.definition(it.symbol);
            let is_detail = definition.kind.is_data() && definition.parent.is_some();
            let is_stored = stored_as(self.project.application, Some(it.symbol)).is_some();
            suits(stage, Some(definition.kind), is_stored)
                && !definition.is_test
                && !is_detail
                && (is_stored
                    || stage != Stage::Entities
                    || !is_properties(self.project, it.symbol))
        });
        let files =
            files.iter().filter(|&&it| suits(stage, None, false) && self.repo.source(it).is_some());
        let paths = files.map(|&file| self.repo.path(file).to_owned());
        symbols.map(|it| it.label.clone()).chain(paths).collect()
    }

    /// What comes before the code: the cycles, the components, and the earlier stages' results.
    fn context(&self, job: &Job, shelf: &Shelf) -> String {
        let room = self.room(job.stage);
        let components =
            (job.stage == Stage::Architecture).then(|| frame::components_in_words(self));
        let parts = [
            ("known", self.known(job, shelf), (room / 8).min(MOST_KNOWN)),
            ("cycles", self.cycles.clone(), room / 25),
            ("components", components.unwrap_or_default(), room / 15),
        ];
        let part = |(name, text, most): &(&str, String, usize)| {
            split_to_fit(text, *most).first().map(|text| element(name, "", text))
        };
        parts.iter().filter_map(part).collect()
    }

    /// The profile and the statements of earlier stages, those on the job's own domains first.
    fn known(&self, job: &Job, shelf: &Shelf) -> String {
        let domains: BTreeSet<String> = (job.picks.iter())
            .map(|pick| shelf.path_for(Stage::Entities, self.domain_of(pick.file)))
            .collect();
        let earlier = shelf.generated().filter(|(_, _, stamp)| {
            stamp.stage < job.stage
                && stamp.anchors.iter().all(|it| self.checker.verdict(it).is_none())
        });
        let (mut ranked, mut turns) = (Vec::new(), BTreeMap::new());
        for (path, requirement, stamp) in earlier {
            // Specs and stages take turns, so that a cut leaves some of each.
            let turn = *turns.entry((path, stamp.stage)).and_modify(|it| *it += 1).or_insert(0);
            let is_near =
                job.stage.is_global() || stamp.stage.is_global() || domains.contains(path);
            let (name, statement) = (&requirement.name, requirement.statement());
            ranked.push(((!is_near, turn), format!("- {}, {name}: {statement}\n", name_of(path))));
        }
        ranked.sort_by_key(|it| it.0);
        let overview = shelf.specs.get(&shelf.path_for(Stage::Survey, ""));
        let profile = overview.and_then(|it| it.part(frame::PROFILE));
        let profile =
            profile.filter(|_| job.stage > Stage::Survey).map(|it| format!("{}\n", it.text));
        profile.into_iter().chain(ranked.into_iter().map(|it| it.1)).collect()
    }

    fn order(&self, job: &Job) -> String {
        let Some(stale) = &job.stale else {
            let rest = job.only.as_ref().map_or(
                "",
                |_| " Give them only for the entries of <routes> or <stored>: the rest is done.",
            );
            return format!(
                "Give at most {} requirements, the most important first.{rest}",
                job.most
            );
        };
        let text = format!("{}\n\n{}", stale.name, stale.body);
        let most = (self.room(job.stage) / 4).min(count_tokens(&text));
        let text = split_to_fit(&text, most).first().copied().unwrap_or_default();
        let anchors = stale.stamp.iter().flat_map(|it| &it.anchors);
        let changed = anchors
            .filter(|it| self.checker.verdict(it).is_some_and(|it| it.state == State::Changed));
        let before = as_they_were(&self.checker.code, changed, self.room(job.stage) / 8);
        before + &element("stale", "", text) + include_str!("prompts/repair.txt")
    }
}

fn request(stage: Stage, user: String, labels: &[String], most: usize) -> Request {
    let system = instructions(stage) + "Reply with one JSON object and nothing else.\n";
    Request::new(stage.name(), system, user).schema(proposal::schema(stage, labels, most))
}

pub(super) fn instructions(stage: Stage) -> String {
    let task = match stage {
        Stage::Survey => include_str!("prompts/survey.txt"),
        Stage::Entities => include_str!("prompts/entities.txt"),
        Stage::Services => include_str!("prompts/services.txt"),
        Stage::Api => include_str!("prompts/api.txt"),
        Stage::Architecture => include_str!("prompts/architecture.txt"),
    };
    include_str!("prompts/common.txt").replace("{task}", task.trim_end())
}

/// The most harmful loops. One through a held-out file would tell what that file imports.
pub(super) fn describe_cycles(
    repo: &Repo,
    cycles: &[Cycle],
    held_out: &BTreeSet<FileId>,
) -> String {
    const MOST_CYCLES: usize = 8;
    let visible = cycles.iter().filter(|it| it.steps.iter().all(|it| !held_out.contains(&it.from)));
    let describe = |cycle: &Cycle| {
        let files = cycle.steps.iter().chain(cycle.steps.first()).map(|step| repo.path(step.from));
        format!("- {}: {}\n", cycle.kind.name(), files.collect::<Vec<_>>().join(" -> "))
    };
    visible.take(MOST_CYCLES).map(describe).collect()
}
