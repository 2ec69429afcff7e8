//! Verifying specs by what a model can predict from them.

use codelore_spec::verify::{self, DomainReport, Exam, FileReport, rounded};
use serde::Serialize;

use super::from_spec;
use crate::{Codelore, Error, ErrorKind, RunSummary};

/// How to verify.
#[derive(Clone, Debug)]
pub struct VerifyQuery {
    samples: Option<usize>,
    threshold: f64,
}

/// How well the specs describe code that they were written without. Scores run from 0 to 1.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Verification {
    /// The mean over the files.
    pub score: f64,
    /// The score in a word.
    pub grade: Grade,
    /// The score of the same predictions from the paths alone.
    pub baseline: f64,
    /// The least score that passes.
    pub threshold: f64,
    /// Whether the score reaches it, and is above the baseline.
    pub passed: bool,
    /// Whether generation set the files aside. If not, the specs' authors may have known them.
    pub blind: bool,
    /// Each file that was predicted.
    pub files: Vec<VerifiedFile>,
    /// Their domains, the weakest first.
    pub domains: Vec<VerifiedDomain>,
    /// The calls that failed.
    pub failures: Vec<FailedCall>,
    /// The run's id, log and spending.
    #[serde(flatten)]
    pub run: RunSummary,
}

/// A score in a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Grade {
    /// From 0.8.
    Excellent,
    /// From 0.6.
    Good,
    /// From 0.4.
    Fair,
    /// Below that.
    Poor,
}

/// How one file was predicted. An item that is empty in both it and the prediction has no score.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct VerifiedFile {
    /// From the root.
    pub path: String,
    /// Its top-level domain.
    pub domain: String,
    /// With the specs.
    pub score: f64,
    /// Without them, unless a call for that failed.
    pub baseline: Option<f64>,
    /// F1 of the imported modules.
    pub imports: Option<f64>,
    /// F1 of the exported names.
    pub exports: Option<f64>,
    /// F1 of the names of functions and methods.
    pub functions: Option<f64>,
    /// F1 of the names of types.
    pub classes: Option<f64>,
    /// The model's rating of the predicted business logic.
    pub logic: Option<f64>,
    /// The model's rating of the predicted data transformations.
    pub transformations: Option<f64>,
    /// The real names and imports that were not predicted.
    pub missed: Vec<String>,
}

/// How the files of one domain were predicted.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct VerifiedDomain {
    /// As [`Codelore::domains`] gives it.
    pub name: String,
    /// With the specs.
    pub score: f64,
    /// Without them.
    pub baseline: f64,
    /// What the specs did not convey: the model's remarks, and then names.
    pub misses: Vec<String>,
}

/// A call that gave no usable reply.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FailedCall {
    /// The file that it was about.
    pub path: String,
    /// `predict` or `judge`.
    pub step: String,
    /// Whether it was for the baseline.
    pub baseline: bool,
    /// What went wrong.
    pub reason: String,
}

impl Default for VerifyQuery {
    fn default() -> VerifyQuery {
        VerifyQuery { samples: None, threshold: VerifyQuery::DEFAULT_THRESHOLD }
    }
}

impl VerifyQuery {
    /// The least score that is [`Grade::Good`].
    pub const DEFAULT_THRESHOLD: f64 = 0.6;

    /// Every held-out file, or five files if the specs are hand-written.
    pub fn new() -> VerifyQuery {
        VerifyQuery::default()
    }

    /// Predicts this many files, or as many as there are.
    pub fn samples(self, count: usize) -> VerifyQuery {
        VerifyQuery { samples: Some(count), ..self }
    }

    /// The least score that passes, from 0 to 1.
    pub fn threshold(self, threshold: f64) -> VerifyQuery {
        VerifyQuery { threshold, ..self }
    }
}

impl Codelore {
    /// Has a model predict source files from the specs and their paths alone, and scores that
    /// against the real files. A failed call is reported, and never raises the score.
    pub fn verify_specs(&self, query: &VerifyQuery) -> Result<Verification, Error> {
        let &VerifyQuery { samples, threshold } = query;
        if !(0.0..=1.0).contains(&threshold) {
            let message = format!("no score can be compared with a threshold of {threshold}");
            return Err(Error::new(ErrorKind::Argument, message, "give a number from 0 to 1"));
        } else if samples == Some(0) {
            let message = "a score needs at least one sample";
            return Err(Error::new(ErrorKind::Argument, message, "give 1 or more"));
        }
        let client = self.client(self.required_model("spec verify")?);
        let (blind, (report, run)) = self.with_project(|project| {
            let exam = Exam::prepare(project, samples).map_err(from_spec)?;
            let work = |client: &_| exam.run(project, client).map_err(from_spec);
            Ok((exam.is_held_out, self.run_model("spec-verify", client, work)?))
        })?;
        if let Some(wanted) = samples.filter(|&wanted| wanted > report.files.len()) {
            let count = report.files.len();
            self.warn(&format!("{wanted} samples were asked for, but only {count} can be had"));
        }
        let domains = report.domains.into_iter().map(|it| {
            let DomainReport { name, score, baseline, misses } = it;
            VerifiedDomain { name, score, baseline, misses }
        });
        Ok(Verification {
            score: report.score,
            grade: match verify::Grade::of(report.score) {
                verify::Grade::Excellent => Grade::Excellent,
                verify::Grade::Good => Grade::Good,
                verify::Grade::Fair => Grade::Fair,
                verify::Grade::Poor => Grade::Poor,
            },
            baseline: report.baseline,
            threshold,
            passed: report.score >= threshold && report.score > report.baseline,
            blind,
            failures: report.files.iter().flat_map(failures).collect(),
            files: report.files.into_iter().map(describe).collect(),
            domains: domains.collect(),
            run,
        })
    }
}

fn describe(file: FileReport) -> VerifiedFile {
    let marks = file.with_specs.marks;
    VerifiedFile {
        score: rounded(marks.score()),
        baseline: file.baseline().map(rounded),
        imports: marks.imports.map(rounded),
        exports: marks.exports.map(rounded),
        functions: marks.functions.map(rounded),
        classes: marks.classes.map(rounded),
        logic: marks.logic,
        transformations: marks.transformations,
        path: file.path,
        domain: file.domain,
        missed: file.with_specs.missed,
    }
}

fn failures(file: &FileReport) -> impl Iterator<Item = FailedCall> {
    [(&file.with_specs, false), (&file.without_specs, true)].into_iter().filter_map(
        |(it, baseline)| {
            let (step, reason) = it.failure.clone()?;
            Some(FailedCall { path: file.path.clone(), step: step.to_owned(), baseline, reason })
        },
    )
}
