//! Questions and explanations.

mod answer;

use codelore_llm::Settings;
use codelore_text::secrets;
use codelore_wiki::answer::{self as wiki, Correction, Findings, Library, Written};

pub use self::answer::{Answer, Citation, Passage};
use crate::error::{from_index, from_wiki};
use crate::models::{HOW_TO_SET_A_MODEL, from_llm};
use crate::wording::misread;
use crate::{Codelore, Error, ErrorKind, Event, Snapshot};

/// The arguments of [`Codelore::query`].
#[derive(Clone, Debug)]
pub struct Question {
    text: String,
    file_back: bool,
    normalize: Option<bool>,
}

impl Question {
    /// A question in plain words.
    pub fn new(text: impl Into<String>) -> Question {
        Question { text: text.into(), file_back: true, normalize: None }
    }

    /// Whether a model's answer gets a second look and is then kept in `.lore/wiki/derived/qa/`, as it is by default.
    pub fn file_back(self, file_back: bool) -> Question {
        Question { file_back, ..self }
    }

    /// Whether spacing and slips of typing are mended first. Technical tokens never are. The
    /// default is that of `LORE_QUERY_NORMALIZE`, or else not.
    pub fn normalize(self, normalize: bool) -> Question {
        Question { normalize: Some(normalize), ..self }
    }
}

impl Codelore {
    /// Answers from the wiki and the code. A model's answer comes piece by piece as
    /// [`Event::Text`], with its citations checked. With no model set, the answer is the passages
    /// that fit best.
    ///
    /// ```no_run
    /// # use codelore_api::{Codelore, ModelChoice, Question};
    /// let choice = ModelChoice::new().provider("ollama").model("qwen3");
    /// let answer = Codelore::open(".")?.model(choice).query(&Question::new("How is tax added?"))?;
    /// println!("{} (from {:?})", answer.answer, answer.sources);
    /// # Ok::<(), codelore_api::Error>(())
    /// ```
    pub fn query(&self, question: &Question) -> Result<Answer, Error> {
        self.with_snapshot(|snapshot| snapshot.query(question))
    }

    fn query_in(&self, snapshot: &Snapshot, question: &Question) -> Result<Answer, Error> {
        let model = self.model_for(&question.text, "there is no question")?;
        let repo = snapshot.any_repo()?;
        let index = &snapshot.text_index(repo)?;
        let by_default = || {
            let chosen = std::env::var("LORE_QUERY_NORMALIZE").unwrap_or_default();
            ["true", "1"].contains(&chosen.trim().to_lowercase().as_str())
        };
        let mut text = question.text.trim().to_owned();
        if question.normalize.unwrap_or_else(by_default) {
            text = wiki::normalize(&text, index);
            if text != question.text.trim() {
                (self.observer)(Event::Note(&format!("read the question as: {text}")));
            }
        }
        let library = &self.library(repo, index)?;
        let findings = library.query(&text).map_err(from_wiki)?;
        let (mut answer, written) =
            self.answer("query", &text, &findings, model, question.file_back)?;
        if let Some(written) = written
            .filter(|it| question.file_back && it.unreviewed.is_none() && !it.text.is_empty())
        {
            // The answer is paid for, and is not lost with the folder's failure.
            let filed = wiki::file_answer(&self.wiki(), &text, &written);
            let warn = |error: &_| self.warn(&format!("the answer was not filed: {error}"));
            answer.filed = filed.inspect_err(warn).ok();
        }
        Ok(answer)
    }

    /// A long account of a concept, from the article of that name or else the best hit, its
    /// neighbours and the code. It comes as the answer of [`Codelore::query`] does, and is not filed.
    pub fn explain(&self, concept: &str) -> Result<Answer, Error> {
        self.with_snapshot(|snapshot| snapshot.explain(concept))
    }

    fn explain_in(&self, snapshot: &Snapshot, concept: &str) -> Result<Answer, Error> {
        let model = self.model_for(concept, "there is nothing to explain")?;
        let repo = snapshot.any_repo()?;
        let index = &snapshot.text_index(repo)?;
        let library = &self.library(repo, index)?;
        let findings = library.explain(concept.trim()).map_err(from_wiki)?;
        Ok(self.answer("explain", concept.trim(), &findings, model, false)?.0)
    }

    fn model_for(&self, text: &str, if_empty: &str) -> Result<Option<Settings>, Error> {
        if text.trim().is_empty() {
            return Err(Error::new(ErrorKind::Argument, if_empty, "give some words"));
        }
        self.model_settings()
    }

    fn library<'a>(
        &self,
        repo: &'a codelore_index::Repo,
        index: &'a codelore_index::text::TextIndex<'a>,
    ) -> Result<Library<'a>, Error> {
        self.begin("reading the wiki");
        let library = Library::open(&self.wiki(), repo, index).map_err(from_wiki)?;
        for (path, defect) in library.defects() {
            self.warn(&misread(path, defect));
        }
        Ok(library)
    }

    fn answer(
        &self,
        command: &str,
        question: &str,
        findings: &Findings<'_>,
        model: Option<Settings>,
        reviews: bool,
    ) -> Result<(Answer, Option<Written>), Error> {
        let has_model = model.is_some();
        let Some(settings) = model.filter(|_| findings.has_material()) else {
            let answer = Answer::of_passages(question, findings);
            if !has_model {
                let note = format!(
                    "{}; for a written answer, {HOW_TO_SET_A_MODEL}",
                    Answer::WITHOUT_MODEL
                );
                (self.observer)(Event::Note(&note));
            }
            return Ok((answer, None));
        };
        let model = settings.title();
        let (written, run) = self.run_model(command, self.client(settings), |client| {
            self.begin("waiting for the model");
            client.log().info(command, serde_json::json!({"question": question}));
            let written =
                findings.write(client, reviews, &mut |text| (self.observer)(Event::Text(text)));
            written.map_err(|error| match error {
                wiki::Error::Model(error) => from_llm(error),
                wiki::Error::Index(error) => from_index(error),
            })
        })?;
        let answer = Answer::of_model(question, &written, model, run);
        answer.caveat().iter().for_each(|caveat| self.warn(caveat));
        for Correction { old, new } in &written.corrections {
            let fate =
                new.as_ref().map_or("is left out".to_owned(), |new| format!("should be: {new}"));
            self.warn(&secrets::mask(&format!("on a second look, \"{old}\" {fate}")));
        }
        written.unreviewed.iter().for_each(|it| {
            self.warn(&format!("the answer was not filed, since its second look failed: {it}"))
        });
        Ok((answer, Some(written)))
    }
}

impl Snapshot {
    /// See [`Codelore::query`].
    pub fn query(&self, question: &Question) -> Result<Answer, Error> {
        self.codelore.query_in(self, question)
    }

    /// See [`Codelore::explain`].
    pub fn explain(&self, concept: &str) -> Result<Answer, Error> {
        self.codelore.explain_in(self, concept)
    }
}
