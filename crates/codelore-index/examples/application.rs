//! Prints what the framework rules make of a folder, with no cache and without building the program.
//!
//! `cargo run -p codelore-index --example application -- FOLDER routes|entities|settings|tasks|links`

use std::error::Error;
use std::io::Write;
use std::path::Path;

use codelore_frameworks::{Topic, listing};
use codelore_index::{Filters, Indexer};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [root, topic] = &arguments[..] else {
        return Err("give a folder, and routes, entities, settings, tasks or links".into());
    };
    let (root, filters) = (Path::new(root), &Filters::default());
    let repo = Indexer { root, filters, cache_folder: None, on_progress: &|_| {} }.repo()?;
    let (project, application) = (&repo.project(&|_| None), repo.application()?);
    let lines = match topic.as_str() {
        "routes" => listing::of_topic(project, application, Topic::Routes),
        "entities" => listing::of_topic(project, application, Topic::Entities),
        "settings" => listing::of_topic(project, application, Topic::Settings),
        "tasks" => listing::of_topic(project, application, Topic::Tasks),
        _ => listing::links(project, application),
    };
    Ok(writeln!(std::io::stdout(), "{}", lines.join("\n"))?)
}
