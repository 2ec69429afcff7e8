//! `routes`, `entities`, `settings` and `tasks`.

mod show;

use clap::{Args, Subcommand};
use codelore_api::{ApplicationQuery, Codelore, Error};

use crate::layout::Text;
use crate::render;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// List the URLs that the application serves, with their handlers
    Routes(Selection),
    /// List the models and tables that the application stores
    Entities(Selection),
    /// List the environment variables, configuration keys and flags that the application reads
    Settings(Selection),
    /// List how to run, test, lint and build the project, with its programs and jobs
    Tasks(Selection),
}

#[derive(Args)]
pub(crate) struct Selection {
    /// Only those with all these words in their name or, if none has, in anything else
    text: Vec<String>,
    /// Show all that is known of each, as is done when few match
    #[arg(long)]
    detail: bool,
}

impl Command {
    pub(crate) fn run(&self, codelore: &Codelore, json: bool) -> Result<Text, Error> {
        use Command::{Entities, Routes, Settings, Tasks};
        let (Routes(selection) | Entities(selection) | Settings(selection) | Tasks(selection)) =
            self;
        let (query, detail) =
            (&ApplicationQuery::new().text(selection.text.join(" ")), selection.detail);
        Ok(match self {
            Routes(_) => {
                render(json, &codelore.routes(query)?, |found| show::routes(found, detail))
            }
            Entities(_) => {
                render(json, &codelore.entities(query)?, |found| show::entities(found, detail))
            }
            Settings(_) => {
                render(json, &codelore.settings(query)?, |found| show::settings(found, detail))
            }
            Tasks(_) => render(json, &codelore.tasks(query)?, |found| show::tasks(found, detail)),
        })
    }
}
