//! What a model replies, before any of it is believed.

use codelore_llm::schema::{at_most, object, one_of, string};
use codelore_wiki::compile::code::proof::HTTP_METHODS;
use serde::Deserialize;
use serde_json::Value;

use crate::Stage;

pub(super) const KINDS: &[&str] =
    &["library", "framework", "command-line tool", "web service", "web application", "application"];
pub(super) const STYLES: &[&str] =
    &["monolith", "layered", "modular", "microservices", "serverless", "event-driven", "pipeline"];
pub(super) const MOST_EVIDENCE: usize = 5;
pub(super) const COMMAND: &str = "COMMAND";
pub(super) const CALL: &str = "CALL";

#[derive(Deserialize)]
pub(super) struct Reply {
    pub(super) requirements: Vec<Proposal>,
    #[serde(flatten)]
    pub(super) profile: Profile,
}

/// What the survey says of the project.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Profile {
    pub(super) kind: String,
    pub(super) framework: Option<String>,
    pub(super) style: String,
    pub(super) summary: String,
}

/// One requirement, with the fields of every stage.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Proposal {
    pub(super) symbol: String,
    /// Other code that bears it out.
    pub(super) evidence: Vec<String>,
    pub(super) name: String,
    pub(super) statement: String,
    pub(super) scenarios: Vec<Scenario>,
    pub(super) fields: Vec<Named>,
    pub(super) relationships: Vec<Named>,
    pub(super) rules: Vec<String>,
    pub(super) dependencies: Vec<String>,
    pub(super) method: String,
    pub(super) route: String,
    pub(super) request: Vec<Named>,
    pub(super) response: String,
    pub(super) kind: String,
    pub(super) steps: Vec<Named>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scenario {
    pub(super) name: String,
    pub(super) when: String,
    pub(super) then: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Named {
    pub(super) name: String,
    pub(super) meaning: String,
}

/// The shape of a stage's reply, in which only `labels` can be cited.
pub(super) fn schema(stage: Stage, labels: &[String], most: usize) -> Value {
    let named = || at_most(24, object([("name", string()), ("meaning", string())]));
    let choice = |choices: &[&str]| one_of(choices.iter().copied());
    let (name, statement) = (("name", string()), ("statement", string()));
    let own = match stage {
        Stage::Survey => vec![name, statement],
        Stage::Entities => vec![statement, ("fields", named()), ("relationships", named())],
        Stage::Services => {
            vec![
                name,
                statement,
                ("rules", at_most(8, string())),
                ("dependencies", at_most(8, string())),
            ]
        }
        Stage::Api => vec![
            name,
            ("method", choice(&[HTTP_METHODS, &["ANY", "RPC", "WS", COMMAND, CALL]].concat())),
            ("route", string()),
            statement,
            ("request", named()),
            ("response", string()),
        ],
        Stage::Architecture => vec![
            ("kind", choice(&["component", "flow", "decision"])),
            name,
            statement,
            ("steps", named()),
            ("rules", at_most(8, string())),
        ],
    };
    let scenario = object([("name", string()), ("when", string()), ("then", string())]);
    let fields = [("symbol", one_of(labels)), ("evidence", at_most(MOST_EVIDENCE, string()))]
        .into_iter()
        .chain(own);
    let requirements = at_most(most, object(fields.chain([("scenarios", at_most(2, scenario))])));
    let profile = [
        ("kind", choice(KINDS)),
        ("framework", string()),
        ("style", choice(STYLES)),
        ("summary", string()),
    ];
    let profile = profile.into_iter().filter(|_| stage == Stage::Survey);
    object(profile.chain([("requirements", requirements)]))
}
