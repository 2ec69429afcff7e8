//! The commands that ask questions, and the one that sets up a model.

mod config;
mod model_flags;

use anstyle::Style;
use clap::Subcommand;
use codelore_api::{Answer, Codelore, Error, Question};

pub(crate) use self::model_flags::ModelFlags;
use crate::console::{Console, printable_lines};
use crate::layout::{Text, printable};
use crate::render;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Answer a question from the wiki and the code; with no model, show the best passages
    Query {
        /// The question, in plain words
        #[arg(required = true)]
        question: Vec<String>,
        /// Do not keep the answer in .lore/wiki/derived/qa/
        #[arg(long)]
        no_file_back: bool,
        /// Mend spacing and typos first, but never a technical token [env: LORE_QUERY_NORMALIZE]
        #[arg(long, overrides_with = "no_normalize_question")]
        normalize_question: bool,
        /// Take the question exactly as it is typed
        #[arg(long)]
        no_normalize_question: bool,
        #[command(flatten)]
        model: ModelFlags,
    },
    /// Explain a concept at length; with no model, show its article and the best passages
    Explain {
        /// An article's name or title, or any words
        #[arg(required = true)]
        concept: Vec<String>,
        #[command(flatten)]
        model: ModelFlags,
    },
    /// Show or change the model and its settings
    #[command(subcommand, after_help = config::EXAMPLES)]
    Config(config::Command),
}

impl Command {
    pub(crate) fn run(
        &self,
        codelore: Codelore,
        json: bool,
        console: &Console,
    ) -> Result<Text, Error> {
        if !json {
            console.stream_answers();
        }
        let answer = match self {
            Command::Config(command) => return command.run(&codelore, json, console),
            Command::Explain { concept, model } => {
                model.apply(codelore).explain(&concept.join(" "))?
            }
            Command::Query {
                question,
                no_file_back,
                normalize_question,
                no_normalize_question,
                model,
            } => {
                let mut question = Question::new(question.join(" ")).file_back(!no_file_back);
                if *normalize_question || *no_normalize_question {
                    question = question.normalize(*normalize_question);
                }
                model.apply(codelore).query(&question)?
            }
        };
        Ok(render(
            json,
            &answer,
            |it| if it.model.is_some() { after_stream(it) } else { passages(it) },
        ))
    }
}

/// What follows an answer that has been printed already.
fn after_stream(answer: &Answer) -> Text {
    let mut text = Text::default();
    let place =
        |path: &str, line: Option<usize>| line.map_or(path.into(), |it| format!("{path}:{it}"));
    if !answer.citations.is_empty() {
        text.line("");
    }
    list(&mut text, "Sources", answer.citations.iter().map(|it| place(&it.path, it.line)));
    answer.filed.iter().for_each(|path| text.note(format!("filed as {path}")));
    text
}

fn passages(answer: &Answer) -> Text {
    let mut text = Text::default();
    let dim = Style::new().dimmed();
    for passage in &answer.passages {
        let [first, last] = passage.lines;
        let lines = if first == last { first.to_string() } else { format!("{first}-{last}") };
        text.heading(&format!("{}:{lines}", passage.path));
        if !passage.title.is_empty() {
            text.body.pop();
            text.body += &format!("  {dim}{}{dim:#}\n", printable(&passage.title));
        }
        for line in printable_lines(&passage.text).lines() {
            text.body.extend([format!("  {line}").trim_end(), "\n"]);
        }
    }
    if let Some(why) = answer.why_empty() {
        text.note(why);
    } else {
        text.body.extend((!answer.related.is_empty()).then_some('\n'));
        list(&mut text, "See also", answer.related.iter().cloned());
    }
    text
}

fn list(text: &mut Text, heading: &str, items: impl ExactSizeIterator<Item = String>) {
    if items.len() > 0 {
        let bold = Style::new().bold();
        text.body += &format!("{bold}{heading}{bold:#}\n");
        items.for_each(|item| text.line(&format!("  {item}")));
    }
}
