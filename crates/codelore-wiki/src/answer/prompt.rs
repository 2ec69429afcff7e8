//! Fits the findings into a model's window: the index, the articles, and then the code.

use codelore_context::pack::{self, Format, Pack, Rung, Shape};
use codelore_context::{Usage, importance};
use codelore_llm::{Client, ErrorKind, Request, count_tokens, split_to_fit};
use codelore_pages::page::Page;

use super::findings::{Findings, Task};
use super::lines::{self, Quoted};
use super::{Error, Reference};

/// With less room than this, no answer would rest on anything.
pub(super) const LEAST_MATERIAL: usize = 120;
const MOST_CODE: usize = 12_000;
const MOST_DOCUMENT_EXCERPTS: usize = 8;
/// Of a generated page that is not the subject, little but the fitting rows is worth its tokens.
const MOST_OF_A_BUILT_PAGE: usize = 800;
const FACTS_WITH_CODE: usize = 3;
const LEFT_OUT: &str = "[…]";
const TAGS: [&str; 7] = ["index", "facts", "article", "document", "pack", "question", "concept"];

/// What a prompt shows, and so what an answer may cite.
#[derive(Default)]
pub(super) struct Material {
    text: String,
    pub(super) tokens: usize,
    /// The paths of articles.
    pub(super) articles: Vec<String>,
    /// Facts, and excerpts of specs and of documents that are not compiled yet, each with the name to cite it by.
    pub(super) documents: Vec<(String, Reference)>,
    pub(super) pack: Option<Pack>,
    /// All but the pack, each with the paths by which it is cited.
    pub(super) parts: Vec<(Vec<String>, String)>,
}

pub(super) fn build(
    findings: &Findings<'_>,
    client: &Client,
    budget: usize,
) -> Result<(Request, Material), Error> {
    let (step, task, tag) = match findings.task {
        Task::Query => ("query", include_str!("prompts/query.txt"), "question"),
        Task::Explain => ("explain", include_str!("prompts/explain.txt"), "concept"),
    };
    let system = task.replace("{material}", include_str!("prompts/material.txt").trim_end());
    let bare = Request::new(step, system, element(tag, "", findings.question));
    // Parts that are counted one by one may come to a little more when they are joined.
    let budget = budget.min(client.room(&bare).saturating_sub(20));
    if budget < LEAST_MATERIAL {
        let (needed, window) = (bare.tokens(), client.context_window());
        let message = format!(
            "the {tag} and the instructions take {needed} tokens, which leaves a context of \
             {window} no room for the wiki and the reply"
        );
        return Err(codelore_llm::Error { kind: ErrorKind::Overflow, message }.into());
    }
    let material = gather(findings, budget)?;
    Ok((Request { user: material.text.clone() + &bare.user, ..bare }, material))
}

fn gather(findings: &Findings<'_>, budget: usize) -> Result<Material, Error> {
    let mut material = Material::default();
    let wants_code = findings.is_about_code();
    let for_wiki =
        if wants_code && !findings.in_files.is_empty() { budget * 2 / 5 } else { budget };
    if let Some(index) =
        findings.library.index_page.as_ref().filter(|_| findings.task == Task::Query)
    {
        let text = within(&findings.library.quote(index), &[], for_wiki / 8);
        material.add("index", "", &text, Vec::new(), for_wiki);
    }
    material.add_facts(findings, for_wiki / 4);
    let for_documents = if findings.hits.is_empty() { for_wiki } else { for_wiki / 3 };
    let material_before = material.tokens.min(for_wiki - for_documents);
    for excerpt in findings.in_documents.iter().take(MOST_DOCUMENT_EXCERPTS) {
        let name = format!("document-{}", material.documents.len() + 1);
        let attributes = attribute("name", &name) + &attribute("title", &excerpt.title);
        let text =
            split_to_fit(&excerpt.text, for_documents / 2).first().copied().unwrap_or_default();
        if material.add(
            "document",
            &attributes,
            text,
            vec![excerpt.path.clone()],
            for_documents + material_before,
        ) {
            let line = Some(excerpt.lines[0]);
            material.documents.push((name, Reference { path: excerpt.path.clone(), line }));
        }
    }
    // Nearly all generated pages are neighbours, so those count only if they have the words.
    let fits = |page: &&&Page| {
        !page.is_built()
            || findings.hits.is_empty()
            || findings.subject.is_some()
            || findings.in_articles.iter().any(|it| it.path == page.path())
    };
    let articles = Vec::from_iter(
        findings.hits.iter().chain(findings.neighbours.iter().filter(fits)).copied(),
    );
    for (rank, article) in articles.iter().enumerate() {
        // One long article must leave something for those behind it.
        let room = for_wiki.saturating_sub(material.tokens);
        let share = if rank + 1 == articles.len() { room } else { room * 3 / 5 };
        let is_minor = article.is_built() && findings.subject != Some(article) && rank > 0;
        let share = if is_minor { share.min(MOST_OF_A_BUILT_PAGE) } else { share };
        let attributes =
            attribute("name", article.slug.as_str()) + &attribute("title", article.title());
        let path = article.path();
        let fitting = findings.in_articles.iter().filter(|excerpt| excerpt.path == path);
        let wanted: Vec<[usize; 2]> = fitting.map(|excerpt| excerpt.lines).collect();
        let share = share.saturating_sub(count_tokens(&attributes) + 10);
        let text = within(&findings.library.quote(article), &wanted, share);
        if material.add("article", &attributes, &text, vec![path.clone()], for_wiki) {
            material.articles.push(path);
        }
    }
    if wants_code {
        material.pack = code(findings, MOST_CODE.min(budget.saturating_sub(material.tokens)))?;
        if let Some(pack) = &material.pack {
            material.text.extend([&pack.text, "\n"]);
            material.tokens += pack.tokens;
        }
    }
    Ok(material)
}

fn code(findings: &Findings<'_>, budget: usize) -> Result<Option<Pack>, Error> {
    let (library, shape) = (findings.library, Shape { budget, format: Format::Xml });
    let best = findings
        .in_application
        .iter()
        .filter(|it| it.excerpt.merit >= 0.5 && !it.code.symbols.is_empty());
    let handlers = Vec::from_iter(best.take(FACTS_WITH_CODE).map(|it| it.code.clone()));
    let packed = if !findings.in_files.is_empty() || !handlers.is_empty() {
        pack::task(library.repo, library.index, findings.question, &handlers, shape)
    } else if library.repo.source_count() > 0 && findings.task == Task::Query {
        let usage = &Usage::new(library.repo);
        pack::overview(library.repo, usage, &importance(library.repo, usage), shape)
    } else {
        return Ok(None);
    };
    match packed {
        Ok(pack) => Ok(Some(pack).filter(|it| it.files.iter().any(|file| file.rung > Rung::Name))),
        Err(pack::Error::Index(error)) => Err(error.into()),
        Err(_) => Ok(None),
    }
}

/// As many lines as fit: first those in the `wanted` ranges, and then from the top.
fn within(quoted: &[Quoted], wanted: &[[usize; 2]], mut budget: usize) -> String {
    let rank = |line: &Quoted| {
        let is_in = |range: &[usize; 2]| (range[0]..=range[1]).contains(&line.lines[0]);
        wanted.iter().position(is_in).unwrap_or(wanted.len())
    };
    let mut order: Vec<usize> = (0..quoted.len()).collect();
    order.sort_by_key(|&line| rank(&quoted[line]));
    let mut kept: Vec<Option<Quoted>> = vec![None; quoted.len()];
    // Besides its text, a line may bring a line end and the mark for a gap.
    const OVERHEAD: usize = 4;
    for line in order {
        let text = &quoted[line].text;
        let Some(room) = budget.checked_sub(OVERHEAD).filter(|&room| room > 0) else { break };
        let text = match count_tokens(text) {
            tokens if tokens <= room => text.clone(),
            _ if room < 50 => break,
            _ => format!("{}{LEFT_OUT}", split_to_fit(text, room / 2)[0]),
        };
        budget = room.saturating_sub(count_tokens(&text));
        kept[line] = Some(Quoted { text, ..quoted[line].clone() });
    }
    if kept.iter().flatten().all(|line| line.is_heading) {
        return String::new();
    }
    let runs = kept.chunk_by(|a, b| a.is_some() == b.is_some()).map(|run| match run[0] {
        Some(_) => lines::join(run.iter().flatten()),
        None => LEFT_OUT.to_owned(),
    });
    runs.collect::<Vec<_>>().join("\n")
}

impl Material {
    fn add_facts(&mut self, findings: &Findings<'_>, mut budget: usize) {
        let (limit, mut text, mut places) = (self.tokens + budget + 20, String::new(), Vec::new());
        for excerpt in findings.in_application.iter().map(|it| &it.excerpt) {
            let line = format!("{} [[{}]]\n", excerpt.text, excerpt.place());
            let Some(left) = budget.checked_sub(count_tokens(&line)) else { break };
            (budget, text) = (left, text + &line);
            places.push((
                excerpt.place(),
                Reference { path: excerpt.path.clone(), line: Some(excerpt.lines[0]) },
            ));
        }
        let paths = places.iter().map(|it| it.1.path.clone()).collect();
        if self.add("facts", "", text.trim_end(), paths, limit) {
            self.documents.extend(places);
        }
    }

    /// Adds a part unless it is empty, or would take the whole past `limit`.
    fn add(
        &mut self,
        tag: &str,
        attributes: &str,
        text: &str,
        paths: Vec<String>,
        limit: usize,
    ) -> bool {
        let element = element(tag, attributes, text) + "\n\n";
        let tokens = self.tokens + count_tokens(&element);
        let fits = !text.is_empty() && tokens <= limit;
        if fits {
            self.text.push_str(&element);
            self.tokens = tokens;
            self.parts.push((paths, element));
        }
        fits
    }
}

/// Nothing in `text` can end the element, or pass for another part of the prompt.
fn element(tag: &str, attributes: &str, text: &str) -> String {
    let mut parts = text.split('<');
    let mut safe = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let mut words = part.trim_start_matches(['/', ' ']).split(|it: char| !it.is_alphanumeric());
        let is_ours = words.next().is_some_and(|name| TAGS.contains(&name.to_lowercase().as_str()));
        safe.extend([if is_ours { "&lt;" } else { "<" }, part]);
    }
    format!("<{tag}{attributes}>\n{safe}\n</{tag}>")
}

fn attribute(name: &str, value: &str) -> String {
    let value = value.replace('"', "'").replace('<', "&lt;").replace('\n', " ");
    format!(" {name}=\"{value}\"")
}
