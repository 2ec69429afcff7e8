//! Answers from the wiki and the code: a model's, with its citations checked, or else the passages
//! that fit best.

mod citations;
mod excerpts;
mod filing;
mod findings;
mod in_application;
mod in_files;
mod lines;
mod normalize;
mod prompt;
mod review;
mod specs;
mod terms;
#[cfg(test)]
mod tests;

use codelore_llm::{Client, ErrorKind};

use self::citations::Checker;
pub use self::citations::Reference;
pub use self::excerpts::{Excerpt, to_markdown};
pub use self::filing::file_answer;
pub use self::findings::{Findings, Library};
pub use self::normalize::normalize;
pub use self::review::Correction;

/// What a model wrote.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Written {
    /// With a file cited as `[path:line]`, and a citation that does not hold marked as such.
    pub text: String,
    /// The same, with links that work from the folder of filed answers.
    filed_text: String,
    /// The paths of all that the model was shown.
    pub shown: Vec<String>,
    /// What it cited of that, in order and without repeats.
    pub cited: Vec<Reference>,
    /// What it cited although there is no such thing, or it was not shown.
    pub unverified: Vec<String>,
    /// What the second look changed after the text was first shown.
    pub corrections: Vec<Correction>,
    /// Why the second look failed, if it did.
    pub unreviewed: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Model(#[from] codelore_llm::Error),
    #[error(transparent)]
    Index(#[from] codelore_index::Error),
}

/// More than this costs money and time, and seldom makes an answer better.
const MOST_MATERIAL: usize = 24_000;
/// How often the material is halved for a server whose window is smaller than it was said to be.
const MOST_HALVINGS: usize = 4;

impl Findings<'_> {
    /// Has the model answer, and gives each checked piece to `show` as it comes.
    pub fn write(
        &self,
        client: &Client,
        reviews: bool,
        show: &mut dyn FnMut(&str),
    ) -> Result<Written, Error> {
        let (mut budget, mut halvings) = (MOST_MATERIAL, 0);
        loop {
            let (request, material) = prompt::build(self, client, budget)?;
            let mut checker = Checker::new(self.library, &material, &request.user);
            match client.text(&request, |piece| checker.push(piece, show)) {
                Ok(_) if !reviews => return Ok(checker.finish(show)),
                Ok(reply) => {
                    let written = checker.finish(show);
                    let reviewed =
                        self.review(client, (&material, &request.user), (&reply, written.clone()));
                    // The answer is paid for, and has been shown.
                    return Ok(reviewed.unwrap_or_else(|it| Written {
                        unreviewed: Some(it.to_string()),
                        ..written
                    }));
                }
                Err(error) if error.kind == ErrorKind::Overflow && halvings < MOST_HALVINGS => {
                    (budget, halvings) = (material.tokens / 2, halvings + 1);
                    if budget < prompt::LEAST_MATERIAL {
                        return Err(error.into());
                    }
                }
                Err(error) => return Err(error.into()),
            }
        }
    }
}
