//! Measures specs by what a model can predict from them about files that it has never seen.

mod actual;
mod brief;
mod score;

use std::collections::BTreeMap;

use codelore_context::pack::{self, Format, Shape, Want};
use codelore_lang::FileId;
use codelore_llm::schema::{at_most, object, one_of, string};
use codelore_llm::{Client, Request, split_to_fit};
use codelore_pages::markdown::single_spaced;
use codelore_text::secrets;
use codelore_wiki::compile::code::exhibit::element;
use serde::Deserialize;

use self::actual::{Actual, Prediction};
pub use self::score::{Grade, Marks, rounded};
use self::score::{RATINGS, Rating, mean};
use crate::area::area_of;
use crate::files::Shelf;
use crate::{Error, Progress, Project, held_out, window_is_too_small};

/// More than this costs money and time, and a model attends to less of it.
const MOST_MATERIAL: usize = 24_000;
const LEAST_MATERIAL: usize = 150;
/// In each list of a prediction.
const MOST_GUESSES: usize = 60;
/// Joined texts may count a little more than their parts.
const MARGIN: usize = 40;

/// The specs and the files to predict.
pub struct Exam {
    shelf: Shelf,
    /// Each with the name of its domain.
    files: Vec<(FileId, String)>,
    /// Whether generation set the files aside. If not, people wrote the specs and may know them.
    pub is_held_out: bool,
}

#[derive(Debug)]
pub struct Report {
    pub score: f64,
    pub baseline: f64,
    pub files: Vec<FileReport>,
    /// The weakest first.
    pub domains: Vec<DomainReport>,
}

#[derive(Debug)]
pub struct FileReport {
    pub path: String,
    pub domain: String,
    pub with_specs: Attempt,
    pub without_specs: Attempt,
}

/// One prediction of one file.
#[derive(Debug)]
pub struct Attempt {
    pub marks: Marks,
    /// The real names and imports that it lacks.
    pub missed: Vec<String>,
    /// What the judge found lacking.
    pub remark: Option<String>,
    /// The step whose call failed, and why. Its items have no marks above 0.
    pub failure: Option<(&'static str, String)>,
}

#[derive(Debug)]
pub struct DomainReport {
    pub name: String,
    pub score: f64,
    pub baseline: f64,
    /// The judge's remarks, and then names.
    pub misses: Vec<String>,
}

#[derive(Deserialize)]
struct Judgement {
    #[serde(default)]
    missing: String,
    logic: Rating,
    transformations: Rating,
}

impl Exam {
    /// With `samples`, no more than that many files.
    pub fn prepare(project: Project<'_>, samples: Option<usize>) -> Result<Exam, Error> {
        let (shelf, areas) = (Shelf::load(project.wiki, project.evidence.repo)?, project.areas());
        if shelf.specs.values().all(|spec| spec.text().trim().is_empty()) {
            return Err(Error::NoSpecs);
        }
        let mut files = held_out::stored(project.evidence.repo, &shelf);
        let is_held_out = !files.is_empty();
        if !is_held_out {
            files = held_out::choose(project, &areas, &shelf, samples.unwrap_or(held_out::FEWEST));
        }
        files.truncate(samples.unwrap_or(usize::MAX));
        if files.is_empty() {
            return Err(Error::NothingToPredict);
        }
        let domain =
            |file| area_of(&areas, file).map(|it| areas[it].name.clone()).unwrap_or_default();
        Ok(Exam {
            shelf,
            files: files.into_iter().map(|it| (it, domain(it))).collect(),
            is_held_out,
        })
    }

    pub fn run(&self, project: Project<'_>, client: &Client) -> Result<Report, Error> {
        let (total, mut files) = (self.files.len(), Vec::new());
        let show = |done| (project.observer)(Progress::Calls { step: "predicting", done, total });
        show(0);
        let examine =
            |(file, domain): &(FileId, String)| self.examine(project, client, *file, domain);
        client.each_in_order(&self.files, examine, |_, report| {
            files.push(report?);
            show(files.len());
            Ok::<(), Error>(())
        })?;
        let mut by_domain: BTreeMap<&str, Vec<&FileReport>> = BTreeMap::new();
        files.iter().for_each(|it| by_domain.entry(&it.domain).or_default().push(it));
        let mut domains: Vec<DomainReport> = by_domain.into_iter().map(DomainReport::of).collect();
        domains.sort_by(|a, b| a.score.total_cmp(&b.score));
        let (score, baseline) = means(&files.iter().collect::<Vec<_>>());
        Ok(Report { score, baseline, files, domains })
    }

    fn examine(
        &self,
        project: Project<'_>,
        client: &Client,
        file: FileId,
        domain: &str,
    ) -> Result<FileReport, Error> {
        let repo = project.evidence.repo;
        let (path, source) = (repo.path(file), repo.text(file)?.unwrap_or_default());
        let names = || at_most(MOST_GUESSES.min(client.reply_limit() / 50), string());
        let schema = object([
            ("imports", names()),
            ("exports", names()),
            ("functions", names()),
            ("classes", names()),
            ("logic", string()),
            ("transformations", string()),
        ]);
        let system = include_str!("prompts/predict.txt");
        let bare = Request::new("predict", system, format!("The file: {path}")).schema(schema);
        let brief = brief::brief(&self.shelf, path, domain, &source, room(client, &bare)?);
        let informed = Request { user: element("specs", "", &brief) + &bare.user, ..bare.clone() };
        Ok(FileReport {
            path: path.to_owned(),
            domain: domain.to_owned(),
            with_specs: attempt(project, client, file, &informed)?,
            without_specs: attempt(project, client, file, &bare)?,
        })
    }
}

fn attempt(
    project: Project<'_>,
    client: &Client,
    file: FileId,
    request: &Request,
) -> Result<Attempt, Error> {
    let predicted = unless_fatal(client.typed(request, |it: Prediction| Ok(it)))?;
    let repo = project.evidence.repo;
    let language = repo.source(file).ok_or(Error::NothingToPredict)?.language;
    let (empty, actual) = (Prediction::default(), Actual::of(language, repo.facts(file)));
    let (marks, missed) = actual.compare(predicted.as_ref().unwrap_or(&empty));
    let marks = Marks { logic: Some(0.0), transformations: Some(0.0), ..marks };
    let mut attempt = Attempt { marks, missed, remark: None, failure: None };
    let prediction = match predicted {
        Ok(prediction) => prediction,
        Err(reason) => return Ok(Attempt { failure: Some(("predict", reason)), ..attempt }),
    };
    let request = judging(project, client, file, &prediction)?;
    match unless_fatal(client.typed(&request, |it: Judgement| Ok(it)))? {
        Ok(Judgement { missing, logic, transformations }) => {
            attempt.marks.logic = logic.mark(&prediction.logic);
            attempt.marks.transformations = transformations.mark(&prediction.transformations);
            let remark = single_spaced(&secrets::mask(&missing));
            attempt.remark = Some(remark).filter(|it| !it.is_empty());
        }
        Err(reason) => attempt.failure = Some(("judge", reason)),
    }
    Ok(attempt)
}

/// The only prompt with the real file. It does not tell whether the prediction had the specs.
fn judging(
    project: Project<'_>,
    client: &Client,
    file: FileId,
    prediction: &Prediction,
) -> Result<Request, Error> {
    let rating = || one_of(RATINGS);
    let schema =
        object([("missing", string()), ("logic", rating()), ("transformations", rating())]);
    let mut request = Request::new("judge", include_str!("prompts/judge.txt"), "").schema(schema);
    let longest = room(client, &request)? / 6;
    for (name, text) in
        [("logic", &prediction.logic), ("transformations", &prediction.transformations)]
    {
        request.user += &element(name, "", split_to_fit(text, longest).first().unwrap_or(&""));
    }
    let wants = [Want {
        file,
        symbols: Vec::new(),
        lines: None,
        reason: "real".to_owned(),
        is_target: true,
    }];
    let shape = Shape { budget: room(client, &request)?, format: Format::Xml };
    let code = match pack::wanted(project.evidence.repo, &wants, shape) {
        Ok(pack) => element("code", "", &pack.text),
        Err(pack::Error::Index(error)) => return Err(error.into()),
        Err(_) => return Err(window_is_too_small(client)),
    };
    Ok(Request { user: code + &request.user, ..request })
}

fn room(client: &Client, request: &Request) -> Result<usize, Error> {
    match client.room(request).saturating_sub(MARGIN).min(MOST_MATERIAL) {
        room if room < LEAST_MATERIAL => Err(window_is_too_small(client)),
        room => Ok(room),
    }
}

fn unless_fatal<T>(result: Result<T, codelore_llm::Error>) -> Result<Result<T, String>, Error> {
    match result {
        Err(error) if error.is_fatal() => Err(error.into()),
        other => Ok(other.map_err(|error| error.message)),
    }
}

impl FileReport {
    /// Nothing if a call for it failed.
    pub fn baseline(&self) -> Option<f64> {
        self.without_specs.failure.is_none().then(|| self.without_specs.marks.score())
    }
}

impl DomainReport {
    fn of((name, files): (&str, Vec<&FileReport>)) -> DomainReport {
        const MOST_NAMES: usize = 8;
        let (score, baseline) = means(&files);
        let attempts = || files.iter().map(|file| &file.with_specs);
        let names =
            attempts().flat_map(|it| it.missed.iter().take(MOST_NAMES.div_ceil(files.len())));
        let misses = attempts().filter_map(|it| it.remark.as_ref()).chain(names).cloned().collect();
        DomainReport { name: name.to_owned(), score, baseline, misses }
    }
}

/// The score and the baseline. A baseline that failed must not flatter the specs, so it counts as
/// no less than the score.
fn means(files: &[&FileReport]) -> (f64, f64) {
    let over = |value: &dyn Fn(&FileReport) -> f64| {
        rounded(mean(files.iter().map(|file| (Some(value(file)), 1.0))).unwrap_or(0.0))
    };
    let score = |file: &FileReport| file.with_specs.marks.score();
    let baseline = |file: &FileReport| {
        file.baseline().unwrap_or_else(|| score(file).max(file.without_specs.marks.score()))
    };
    (over(&score), over(&baseline))
}
