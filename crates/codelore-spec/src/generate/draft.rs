//! Turns a proposal into a requirement, without whatever the code does not bear out.

use std::collections::BTreeSet;

use codelore_context::application::is_method;
use codelore_frameworks::Route;
use codelore_index::Repo;
use codelore_lang::{FileId, Kind, SymbolId};
use codelore_pages::anchor::Target;
use codelore_pages::markdown::mermaid_label;
use codelore_wiki::operations::words::Words;
use xxhash_rust::xxh3::xxh3_64;

use super::application::stored_as;
use super::declared::{self, Declared, Entry};
use super::grounds::{Shown, Subject};
use super::members::{Finder, check_command, field, is_used, parameter, relationship};
use super::proposal::{CALL, COMMAND, MOST_EVIDENCE, Named, Proposal, Scenario};
use super::wording::{code, inline, normative, sentence, title};
use super::{Dropped, endpoint};
use crate::Stage;
use crate::files::{Stamp, Standing};
use crate::select::SHORT_FILE;

/// Longer lists are a model repeating itself.
const MOST_ITEMS: usize = 24;
const MOST_SCENARIOS: usize = 4;

/// A requirement that has passed every check.
#[derive(Clone, Debug)]
pub(super) struct Draft {
    pub(super) name: String,
    pub(super) body: String,
    pub(super) stamp: Stamp,
    /// The file of its subject, and the subject's name.
    pub(super) file: FileId,
    pub(super) label: String,
    /// Whether its subject can have no other requirement of this stage.
    pub(super) is_sole: bool,
}

struct Drafter<'a, 'b> {
    stage: Stage,
    subject: Subject<'a>,
    declared: Option<Declared<'a>>,
    /// What stands between the statement and the scenarios.
    paragraphs: Vec<String>,
    dropped: &'b mut Vec<Dropped>,
}

/// A part that fails is added to `dropped`. The error is why the whole fails.
pub(super) fn draft<'a>(
    stage: Stage,
    shown: &'a Shown<'a>,
    proposal: &Proposal,
    dropped: &mut Vec<Dropped>,
) -> Result<Draft, String> {
    if proposal.symbol.is_empty() {
        return Err("a requirement has no \"symbol\"".to_owned());
    }
    let mut subject =
        shown.subject(&proposal.symbol).ok_or("it is not in the code that was shown")?;
    let kind = subject.symbol.map(|it| shown.repo().definition(it).kind);
    if !suits(stage, kind, stored_as(shown.application, subject.symbol).is_some()) {
        let wanted = if stage == Stage::Entities { "type" } else { "function or method" };
        return Err(format!("it is no {wanted}"));
    }
    let statement = normative(&proposal.statement).ok_or("its statement has no SHALL")?;
    if Words::of(&statement.replace("SHALL", "").replace("MUST", "")).stems.len() < 2 {
        return Err("its statement says nothing".to_owned());
    }
    let method = proposal.method.trim().to_uppercase();
    let declared = match stage {
        Stage::Entities => stored_as(shown.application, subject.symbol).map(Declared::Entity),
        Stage::Api if is_method(&method) => {
            Some(Declared::Route(endpoint::meant(&subject, &method, proposal.route.trim())?))
        }
        _ => None,
    };
    let (paragraphs, anchors) = declared.map(|it| it.particulars(shown)).unwrap_or_default();
    anchors.into_iter().for_each(|anchor| subject.rest_on(anchor));
    subject.may_name_routes = stage != Stage::Api || declared.is_some();
    let evidence = proposal.evidence.iter().filter_map(|cited| shown.subject(cited));
    // A requirement that rested on all of a long file would be stale after any edit there.
    let evidence = evidence
        .filter(|it| it.symbol.is_some() || shown.repo().facts(it.file).line_count <= SHORT_FILE);
    evidence
        .take(MOST_EVIDENCE)
        .flat_map(|it| it.anchors)
        .for_each(|anchor| subject.rest_on(anchor));
    subject.check(&statement)?;
    let mut drafter = Drafter { stage, subject, declared, paragraphs, dropped };
    let own_name = Some(&proposal.name).filter(|it| shown.check_names(it).is_ok());
    let own_name = own_name.map(|it| title(it)).filter(|it| it.contains(char::is_alphanumeric));
    let own_name = own_name.unwrap_or_else(|| title(&drafter.subject.label));
    // What tells it from other requirements on the same subject.
    let (name, aspect) = match stage {
        Stage::Survey => (own_name.clone(), own_name),
        Stage::Entities => (drafter.entity(proposal), String::new()),
        Stage::Services => {
            drafter.operation(proposal);
            (own_name, String::new())
        }
        Stage::Api => drafter
            .endpoint(proposal, &method)?
            .map_or((own_name, String::new()), |it| (it.clone(), it)),
        Stage::Architecture => {
            let name = format!("{}: {own_name}", drafter.structure(proposal)?);
            (name.clone(), name)
        }
    };
    let scenarios = drafter.scenarios(&proposal.scenarios, &name)?;
    let Drafter { subject: Subject { file, symbol, label, anchors, .. }, paragraphs, .. } = drafter;
    let paragraphs = [sentence(&statement)].into_iter().chain(paragraphs);
    let paragraphs = paragraphs.chain([source_line(shown.repo(), file, symbol)]).chain(scenarios);
    let key = key_of(stage, &anchors[0].target, &aspect);
    Ok(Draft {
        name,
        body: paragraphs.collect::<Vec<_>>().join("\n\n"),
        stamp: Stamp { stage, key, anchors, standing: Standing::Unreviewed },
        file,
        label,
        is_sole: aspect.is_empty(),
    })
}

/// `aspect` is what tells a requirement from others on the same subject.
pub(super) fn key_of(stage: Stage, subject: &Target, aspect: &str) -> String {
    let about = format!("{} {subject} {}", stage.name(), aspect.to_lowercase());
    format!("{:010x}", xxh3_64(about.as_bytes()) >> 24)
}

pub(super) fn source_line(repo: &Repo, file: FileId, symbol: Option<SymbolId>) -> String {
    let name = symbol.map(|it| format!("{} in ", code(&repo.qualified_name(it))));
    format!("**Source**: {}{}", name.unwrap_or_default(), code(repo.path(file)))
}

impl Draft {
    /// The validator refuses two requirements of one name. `taken` is in lower case, and gains this one.
    pub(super) fn free_name(&self, taken: &mut BTreeSet<String>) -> String {
        let Draft { name, label, .. } = self;
        let told_apart =
            Some(title(label)).filter(|it| it != name).map(|it| format!("{name} ({it})"));
        let numbered = (2..).map(|number: usize| format!("{name} ({number})"));
        let mut names = [name.clone()].into_iter().chain(told_apart).chain(numbered);
        names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
    }
}

/// Whether a stage may be about a definition of this kind or, with none, about a whole file. Some
/// frameworks declare what is stored with a variable.
pub(super) fn suits(stage: Stage, kind: Option<Kind>, is_stored: bool) -> bool {
    match stage {
        Stage::Entities => is_stored || kind.is_some_and(Kind::is_type),
        Stage::Services => kind.is_some_and(|it| it.is_callable() || it == Kind::Macro),
        _ => true,
    }
}

impl Drafter<'_, '_> {
    fn entity(&mut self, proposal: &Proposal) -> String {
        let (fields, relationships) = match self.declared {
            Some(Declared::Entity(it)) => (declared::fields(it), declared::relationships(it)),
            _ => Default::default(),
        };
        self.named_list("Fields", &fields, &proposal.fields, field);
        self.named_list("Relationships", &relationships, &proposal.relationships, relationship);
        title(&self.subject.label)
    }

    fn operation(&mut self, proposal: &Proposal) {
        self.sentences("Rules", &proposal.rules);
        let dependencies = self.kept(
            &proposal.dependencies,
            |it| it,
            |subject, name| {
                let name = name.trim().trim_matches('`').trim_end_matches("()");
                if !is_used(subject, name) {
                    return Err("the code that it cites does not use it".to_owned());
                }
                subject.check(&code(name)).map(|()| code(name))
            },
        );
        if !dependencies.is_empty() {
            self.paragraphs.push(format!("**Depends on**: {}", dependencies.join(", ")));
        }
    }

    /// Gives the name of an endpoint or a command.
    fn endpoint(&mut self, proposal: &Proposal, method: &str) -> Result<Option<String>, String> {
        let route = proposal.route.trim();
        let name = if let Some(Declared::Route(route)) = self.declared {
            let method = if route.method == Route::ANY { method } else { &route.method };
            Some(format!("{method} {}", route.url))
        } else if method == COMMAND {
            check_command(&self.subject, route)?;
            Some(format!("Command {route}"))
        } else if method == CALL {
            None
        } else {
            return Err(format!("`{method}` is no method"));
        };
        self.named_list("Request", &[], &proposal.request, parameter);
        let response = std::slice::from_ref(&proposal.response);
        let response =
            self.kept(response, |it| it, |it, text| it.check(text).map(|()| inline(text)));
        self.paragraphs.extend(response.iter().map(|it| format!("**Response**: {it}")));
        Ok(name.map(|it| title(&it)))
    }

    /// Gives the kind of an architectural requirement.
    fn structure(&mut self, proposal: &Proposal) -> Result<&'static str, String> {
        if proposal.kind != "flow" {
            self.sentences("Consequences", &proposal.rules);
            return Ok(if proposal.kind == "decision" { "Decision" } else { "Component" });
        }
        let mut stations = Vec::new();
        let steps = self.kept(
            &proposal.steps,
            |it| &it.name,
            |subject, step| {
                let found = subject.shown.subject(&step.name);
                let mut station = found.ok_or("it is not in the code that was shown")?;
                station.check(&step.meaning)?;
                station.anchors.into_iter().for_each(|anchor| subject.rest_on(anchor));
                let text = item(&station.label, &step.meaning);
                stations.push(format!(
                    "s{}[{}]",
                    stations.len() + 1,
                    mermaid_label(&station.label)
                ));
                Ok(text)
            },
        );
        if steps.len() < 2 {
            return Err("fewer than two of its steps are in the code".to_owned());
        }
        let steps: Vec<String> = (1..).zip(steps).map(|(at, it)| format!("{at}. {it}")).collect();
        self.paragraphs.push(steps.join("\n"));
        self.paragraphs
            .push(format!("```mermaid\nflowchart LR\n  {}\n```", stations.join(" --> ")));
        Ok("Data flow")
    }

    fn scenarios(&mut self, scenarios: &[Scenario], name: &str) -> Result<Vec<String>, String> {
        let scenarios = &scenarios[..scenarios.len().min(MOST_SCENARIOS)];
        let kept = self.kept(
            scenarios,
            |it| &it.when,
            |subject, scenario| {
                let clause = |keyword: &str, text: &str| {
                    subject.shown.check_example(text)?;
                    let opening = text.trim().split_once(' ');
                    let rest = opening.filter(|it| it.0.eq_ignore_ascii_case(keyword));
                    match inline(rest.map_or(text, |it| it.1)) {
                        text if text.is_empty() => Err(format!("its scenario has no {keyword}")),
                        text => Ok(format!("- **{keyword}** {text}")),
                    }
                };
                let own = Some(&scenario.name).filter(|it| subject.shown.check_names(it).is_ok());
                let own = own.map(|it| title(it)).filter(|it| !it.is_empty());
                let (when, then) =
                    (clause("WHEN", &scenario.when)?, clause("THEN", &scenario.then)?);
                Ok(format!("#### Scenario: {}\n\n{when}\n{then}", own.as_deref().unwrap_or(name)))
            },
        );
        if kept.is_empty() { Err("it has no scenario".to_owned()) } else { Ok(kept) }
    }

    fn sentences(&mut self, heading: &str, texts: &[String]) {
        let kept = self.kept(texts, |it| it, |it, text| it.check(text).map(|()| sentence(text)));
        self.paragraphs.extend(declared::list(heading, &kept));
    }

    /// All of `known`, each with the model's meaning for it, and then the model's other items.
    fn named_list(&mut self, heading: &str, known: &[Entry<'_>], items: &[Named], find: Finder) {
        let mut kept = self.kept(
            items,
            |it| &it.name,
            |subject, Named { name, meaning }| {
                let name = name.trim().trim_matches('`');
                let anchor = find(subject, name)?;
                anchor.into_iter().for_each(|anchor| subject.rest_on(anchor));
                subject.check(meaning)?;
                Ok(item(name, meaning))
            },
        );
        let mut with_meaning = |entry: &Entry<'_>| {
            let name = code(entry.name);
            let own = kept.iter().position(|it| it.starts_with(&name)).map(|at| kept.remove(at));
            format!("{name}{}{}", entry.detail, own.as_ref().map_or("", |it| &it[name.len()..]))
        };
        let known = Vec::from_iter(known.iter().map(&mut with_meaning));
        self.paragraphs.extend(declared::list(heading, &[known, kept].concat()));
    }

    /// The texts of the items that pass `check`. Blank and repeated items are passed over.
    fn kept<T>(
        &mut self,
        items: &[T],
        name: fn(&T) -> &String,
        mut check: impl FnMut(&mut Subject<'_>, &T) -> Result<String, String>,
    ) -> Vec<String> {
        let mut kept = Vec::new();
        for item in
            items.iter().filter(|it| name(it).contains(char::is_alphanumeric)).take(MOST_ITEMS)
        {
            match check(&mut self.subject, item) {
                Ok(text) if kept.contains(&text) => {}
                Ok(text) => kept.push(text),
                Err(reason) => {
                    let what = format!("{}: {}", self.subject.label, name(item));
                    self.dropped.push(Dropped::new(self.stage, &what, &reason));
                }
            }
        }
        kept
    }
}

fn item(name: &str, meaning: &str) -> String {
    match inline(meaning) {
        meaning if meaning.is_empty() => code(name),
        meaning => format!("{}: {meaning}", code(name)),
    }
}
