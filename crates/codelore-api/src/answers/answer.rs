//! The result of a question.

use codelore_text::secrets;
use codelore_wiki::answer::{Findings, Written, to_markdown};
use serde::Serialize;

use crate::RunSummary;

/// What the wiki and the code say to a question, or of a concept.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// As it was searched for, with secrets masked.
    pub question: String,
    /// Markdown: what the model wrote, or else the passages. It is empty if nothing was found.
    pub answer: String,
    /// The paths of the articles and files that the model was shown, or that the passages are in.
    pub sources: Vec<String>,
    /// The places among the sources that the answer cites.
    pub citations: Vec<Citation>,
    /// What the model cited without having been shown it. The answer marks each.
    pub unverified: Vec<String>,
    /// The passages that fit best, if no model wrote the answer.
    pub passages: Vec<Passage>,
    /// With the passages, the paths of further articles to read.
    pub related: Vec<String>,
    /// The model that wrote the answer, if one did.
    pub model: Option<String>,
    /// The path at which the answer was kept, if it was.
    pub filed: Option<String>,
    /// What the model's run came to, if there was one.
    #[serde(flatten)]
    pub run: Option<RunSummary>,
}

/// A place that an answer rests on.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Citation {
    /// From the root.
    pub path: String,
    /// From 1, unless the whole file is meant.
    pub line: Option<usize>,
}

/// Some lines of an article, a document or the code.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Passage {
    /// From the root.
    pub path: String,
    /// The first and the last, from 1.
    pub lines: [usize; 2],
    /// The article and its section, or the definition. It may be empty.
    pub title: String,
    /// With secrets masked, and without the wiki's comments.
    pub text: String,
}

impl Answer {
    pub(super) fn of_passages(question: &str, findings: &Findings<'_>) -> Answer {
        let excerpts = findings.passages();
        let mut answer = Answer::new(question, to_markdown(&excerpts));
        answer.related = findings.related(&excerpts);
        for excerpt in excerpts {
            let (path, lines) = (excerpt.path, excerpt.lines);
            if !answer.sources.contains(&path) {
                answer.sources.push(path.clone());
            }
            answer.citations.push(Citation { path: path.clone(), line: Some(lines[0]) });
            answer.passages.push(Passage { path, lines, title: excerpt.title, text: excerpt.text });
        }
        answer
    }

    pub(super) fn of_model(
        question: &str,
        written: &Written,
        model: String,
        run: RunSummary,
    ) -> Answer {
        let cited =
            written.cited.iter().map(|it| Citation { path: it.path.clone(), line: it.line });
        Answer {
            sources: written.shown.clone(),
            citations: cited.collect(),
            unverified: written.unverified.clone(),
            model: Some(model),
            run: Some(run),
            ..Answer::new(question, written.text.clone())
        }
    }

    fn new(question: &str, answer: String) -> Answer {
        Answer {
            question: secrets::mask(question).into_owned(),
            answer,
            sources: Vec::new(),
            citations: Vec::new(),
            unverified: Vec::new(),
            passages: Vec::new(),
            related: Vec::new(),
            model: None,
            filed: None,
            run: None,
        }
    }
}
