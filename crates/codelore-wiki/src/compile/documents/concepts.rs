//! The first stage: what each source is about.

use codelore_llm::{Client, Error, Request, count_tokens, schema};
use codelore_pages::markdown::single_spaced;
use codelore_pages::page::Confidence;
use serde::Deserialize;
use serde_json::Value;

use super::parts::{self, Part, find_source};
use super::resumption;

const PROMPT: &str = include_str!("prompts/concepts.txt");
const MOST_CONCEPTS: usize = 8;
/// What one source's concepts may take of a reply.
const REPLY_TOKENS: usize = 400;

#[derive(Clone, Debug)]
pub(super) struct Concept {
    pub(super) name: String,
    pub(super) description: String,
    pub(super) confidence: Confidence,
}

#[derive(Deserialize)]
struct Reply {
    concepts: Vec<Proposed>,
}

#[derive(Deserialize)]
struct Proposed {
    name: String,
    #[serde(default)]
    description: String,
    confidence: String,
    #[serde(default)]
    for_source: Value,
}

/// The concepts of each part, from the run's notes or else from the model.
pub(super) fn of_all(client: &Client, parts: &[Part<'_>]) -> Vec<Result<Vec<Concept>, Error>> {
    let noted: Vec<_> = parts.iter().map(|part| resumption::concepts(client, part)).collect();
    let open = parts.iter().zip(&noted).filter(|(_, noted)| noted.is_none());
    let open: Vec<Part<'_>> = open.map(|(part, _)| part.clone()).collect();
    let found = client.each(&batches(client, &open), |batch| {
        let found = extract(client, batch);
        // A batch that is split and unfinished must come again as it was, to be replayed.
        if !found.iter().any(|concepts| concepts.as_ref().is_err_and(Error::is_fatal)) {
            for (part, concepts) in batch.iter().zip(&found) {
                concepts
                    .iter()
                    .for_each(|concepts| resumption::note_concepts(client, part, concepts));
            }
        }
        found
    });
    let mut found = found.into_iter().flatten();
    noted.into_iter().filter_map(|noted| noted.map(Ok).or_else(|| found.next())).collect()
}

/// As many parts in each as the window and the reply have room for.
pub(super) fn batches<'a>(client: &Client, parts: &[Part<'a>]) -> Vec<Vec<Part<'a>>> {
    let (room, most) = (client.room(&request(&[])), client.reply_limit() / REPLY_TOKENS);
    // The rest is for its label in the schema.
    parts::batches(parts.iter().cloned(), room, most.max(1), |it| {
        count_tokens(&it.quoted(100)) + 10
    })
}

/// The concepts of each part. A batch that fails is split, so that one source cannot sink others.
fn extract(client: &Client, batch: &[Part<'_>]) -> Vec<Result<Vec<Concept>, Error>> {
    match (client.typed(&request(batch), |reply| check(reply, batch)), batch) {
        (Ok(found), _) => found.into_iter().map(Ok).collect(),
        (Err(error), _) if error.is_fatal() => vec![Err(error); batch.len()],
        (Err(error), [part]) => vec![part.halves(error).and_then(|halves| {
            let found = halves.chunks(1).flat_map(|half| extract(client, half));
            Ok(found
                .collect::<Result<Vec<_>, _>>()?
                .concat()
                .into_iter()
                .take(MOST_CONCEPTS)
                .collect())
        })],
        (Err(_), _) => {
            batch.chunks(batch.len().div_ceil(2)).flat_map(|it| extract(client, it)).collect()
        }
    }
}

pub(super) fn request(batch: &[Part<'_>]) -> Request {
    let sources: String = batch.iter().zip(1..).map(|(part, number)| part.quoted(number)).collect();
    let concept = schema::object([
        ("for_source", labels(batch.len())),
        ("name", schema::string()),
        ("description", schema::string()),
        ("confidence", confidences()),
    ]);
    Request::new("concepts", PROMPT, sources).schema(schema::object([(
        "concepts",
        schema::at_most(MOST_CONCEPTS * batch.len(), concept),
    )]))
}

pub(super) fn labels(sources: usize) -> Value {
    schema::one_of((1..=sources).map(|number| format!("source_{number}")))
}

pub(super) fn confidences() -> Value {
    schema::one_of(["extracted", "inferred", "ambiguous"])
}

fn check(reply: Reply, batch: &[Part<'_>]) -> Result<Vec<Vec<Concept>>, String> {
    let mut found = vec![Vec::<Concept>::new(); batch.len()];
    for Proposed { name, description, confidence, for_source } in reply.concepts {
        let label = for_source.as_str().map_or_else(|| for_source.to_string(), str::to_owned);
        let source = find_source(&label, batch.iter().map(|part| part.document));
        let source = source.or((batch.len() == 1).then_some(0));
        let source =
            source.ok_or(format!("\"for_source\" must be the id of a source, not {label}"))?;
        let confidence = Confidence::parse(&confidence).ok_or(format!(
            "{confidence:?} is no confidence: use extracted, inferred or ambiguous"
        ))?;
        let (name, own) = (short(&name, 60), &mut found[source]);
        if !name.is_empty() && own.len() < MOST_CONCEPTS && own.iter().all(|it| it.name != name) {
            own.push(Concept { name, description: short(&description, 160), confidence });
        }
    }
    Ok(found)
}

/// On one line, and short enough that later prompts have room for it.
fn short(text: &str, most: usize) -> String {
    single_spaced(text).chars().take(most).collect()
}
