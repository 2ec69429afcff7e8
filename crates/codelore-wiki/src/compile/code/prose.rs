//! Writes the prose of one page.

use codelore_context::domains::DomainId;
use codelore_llm::{Client, Request, count_tokens, schema, split_to_fit};
use codelore_pages::page::{Articles, Confidence, Kind, Owner, Page, Slug};
use serde::Deserialize;

use super::examples::is_example;
use super::exhibit::{Exhibit, element};
use super::grounds::{CodeGrounds, source_label};
use super::{Desk, Trouble, is_prose, material};
use crate::operations::{Claim, Grounds, NewLine, Operation, Outcome, Plan, Revision, Sheet};

const PROMPT: &str = include_str!("prompts/prose.txt");
const OVERVIEW: &str = include_str!("prompts/overview.txt");
const AGAIN: &str = "Your other sentences were accepted. Those in <refused> were not, for the reason after each. Reply with only their corrections, in the same sections, and leave out any that the code cannot bear out.\n";
/// More code than this makes the prose dearer, and no better for a page of a few sentences.
const MOST_CODE_TOKENS: usize = 8000;
const LEAST_CODE_TOKENS: usize = 300;
pub(super) const MOST_LINES: usize = 14;
/// Each with its heading, and what starts its lines.
const SECTIONS: [(&str, &str, &str); 4] = [
    ("purpose", "", ""),
    ("concepts", "## Main concepts", "- "),
    ("flow", "## How it flows", "1. "),
    ("rules", "## Rules and traps", "- "),
];

/// A page that `build` keeps.
pub(super) struct Subject {
    pub(super) slug: Slug,
    /// None for the overview.
    pub(super) domain: Option<DomainId>,
    /// The pages directly below it.
    pub(super) parts: Vec<Slug>,
}

pub(super) struct Brief<'a> {
    pub(super) request: Request,
    pub(super) exhibit: Exhibit<'a>,
    pub(super) documents: Vec<(String, String)>,
}

#[derive(Deserialize)]
pub(super) struct Reply {
    pub(super) lines: Vec<Sentence>,
}

#[derive(Clone, Deserialize)]
pub(super) struct Sentence {
    pub(super) section: String,
    /// How a guide lays it out.
    #[serde(default)]
    pub(super) form: String,
    pub(super) text: String,
    #[serde(default)]
    pub(super) cites: Vec<String>,
}

impl<'a> Desk<'a> {
    /// The prompt, with as much code as fits in `share` of the usual. There is none for a page whose
    /// code defines nothing that could be cited.
    pub(super) fn brief(
        &self,
        client: &Client,
        subject: &Subject,
        articles: &Articles,
        share: f64,
    ) -> Result<Option<Brief<'a>>, Trouble> {
        let title = articles.get(&subject.slug).map_or("", Page::title);
        let room = client.room(&Request::new("prose", PROMPT, ""));
        let mut budget = ((room * 2 / 3).min(MOST_CODE_TOKENS) as f64 * share) as usize;
        while budget >= LEAST_CODE_TOKENS {
            let exhibit = Exhibit::new(
                &self.checker.code,
                material::code(self.evidence, &self.domains, subject.domain, budget)?,
            );
            if exhibit.symbols.is_empty() {
                return Ok(None);
            }
            let documents = material::documents(self.setting.sources, &exhibit, title, budget / 5);
            let mut user =
                format!("The page: {title:?}\n{}", self.parts(subject, articles, budget / 4));
            user += if subject.domain.is_none() { OVERVIEW } else { "" };
            user += &self.wishes;
            user += &material::facts(self.evidence.repo, &self.domains, subject.domain, budget / 4);
            user += &quoted_documents(&documents);
            let sentence = schema::object([
                ("section", schema::one_of(SECTIONS.map(|it| it.0))),
                ("text", schema::string()),
                ("cites", exhibit.schema((1..=documents.len()).map(source_label))),
            ]);
            let request = Request::new("prose", PROMPT, user + &exhibit.quoted())
                .schema(schema::object([("lines", schema::at_most(MOST_LINES, sentence))]));
            if client.fits(&request) {
                return Ok(Some(Brief { request, exhibit, documents }));
            }
            budget = budget * 3 / 4;
        }
        Err(Trouble::Other("the model's window is too small for its code".to_owned()))
    }

    pub(super) fn write(
        &self,
        client: &Client,
        subject: &Subject,
        articles: &Articles,
    ) -> Result<Outcome, Trouble> {
        match self.write_from(client, subject, articles, 1.0) {
            Err(Trouble::Model(error)) if error.wants_less_input() => {
                self.write_from(client, subject, articles, 0.5)
            }
            other => other,
        }
    }

    fn write_from(
        &self,
        client: &Client,
        subject: &Subject,
        articles: &Articles,
        share: f64,
    ) -> Result<Outcome, Trouble> {
        let (Some(old), Some(brief)) =
            (articles.get(&subject.slug), self.brief(client, subject, articles, share)?)
        else {
            return Ok(Outcome::default());
        };
        let check = |lines: &[Sentence]| insertion(Reply { lines: lines.to_vec() }).map(drop);
        let (lines, declined) = ask(client, &brief, MOST_LINES, check)?;
        let mut outcome =
            self.accept_prose(old, &brief, Reply { lines }).map_err(Trouble::Other)?;
        outcome.declined.extend(declined);
        Ok(outcome)
    }

    /// The page with these sentences in place of the prose that it has.
    pub(super) fn accept_prose(
        &self,
        old: &Page,
        brief: &Brief<'_>,
        reply: Reply,
    ) -> Result<Outcome, String> {
        let cleared = self.without_prose(old)?;
        let article = cleared.as_ref().unwrap_or(old);
        // The prose goes between the introduction and the first of build's sections.
        let mut introduction = article
            .passages
            .iter()
            .enumerate()
            .take_while(|(_, it)| it.owner != Owner::Build || it.heading_level() != Some(2));
        let last =
            introduction.by_ref().filter(|(_, it)| it.kind.is_body()).last().map_or(0, |it| it.0);
        let (sheet, grounds) = (
            Sheet::showing(vec![article], |_, passage| passage == last),
            CodeGrounds::new(&brief.exhibit, &brief.documents),
        );
        let outcome = Plan::check(&sheet, &[insertion(reply)?], &grounds)?.apply(self.setting)?;
        let has_prose = outcome.edited.iter().flat_map(|it| &it.passages).any(is_prose);
        if has_prose { Ok(outcome) } else { Err("no sentence could be used".to_owned()) }
    }

    /// What rests on code that cannot be seen could not be written again, and stays.
    pub(super) fn without_prose(&self, old: &Page) -> Result<Option<Page>, String> {
        let mut revision = Revision::of(old);
        let passages = old.passages.iter().enumerate();
        let prose = passages
            .filter(|(_, it)| (is_prose(it) || is_example(it)) && !self.checker.is_unknown(it));
        prose.for_each(|(index, _)| drop(revision.remove(index)));
        revision.finish(self.setting)
    }

    /// How each page below this one begins.
    fn parts(&self, subject: &Subject, articles: &Articles, budget: usize) -> String {
        let mut text = String::new();
        for part in subject.parts.iter().filter_map(|slug| articles.get(slug)) {
            let lines = part
                .passages
                .iter()
                .filter(|it| is_prose(it) && it.kind == Kind::Prose && !self.checker.is_stale(it));
            let prose = lines.map(|it| it.text.as_str()).collect::<Vec<_>>().join("\n");
            let opening = split_to_fit(&prose, budget / subject.parts.len());
            text += &format!("# {}\n{}\n", part.title(), opening.first().unwrap_or(&"").trim_end());
        }
        if text.is_empty() || count_tokens(&text) > 2 * budget {
            String::new()
        } else {
            element("parts", "", &text)
        }
    }
}

pub(super) fn quoted_documents(documents: &[(String, String)]) -> String {
    let quote = |((_, text), number): (&(String, String), usize)| {
        element("source", &format!(" id={:?}", source_label(number)), text)
    };
    documents.iter().zip(1..).map(quote).collect()
}

/// Up to `most` sentences that pass the checks, and a note on each that did not.
pub(super) fn ask(
    client: &Client,
    brief: &Brief<'_>,
    most: usize,
    check_form: impl Fn(&[Sentence]) -> Result<(), String>,
) -> Result<(Vec<Sentence>, Vec<String>), Trouble> {
    let mut lines = client.typed(&brief.request, |Reply { mut lines }| {
        lines.truncate(most);
        check_form(&lines)?;
        match refusals(brief, &lines).into_iter().collect::<Option<Vec<String>>>() {
            Some(reasons) if reasons.is_empty() => Err("\"lines\" is empty".to_owned()),
            Some(reasons) => Err(reasons[..reasons.len().min(3)].join("; ")),
            None => Ok(lines),
        }
    })?;
    let declined = mend_refused(client, brief, &mut lines)?;
    Ok((lines, declined))
}

/// Why each sentence is refused, if it is.
fn refusals(brief: &Brief<'_>, sentences: &[Sentence]) -> Vec<Option<String>> {
    let grounds = CodeGrounds::new(&brief.exhibit, &brief.documents);
    let refusal = |sentence: &Sentence| {
        let (text, cited) = (&one_line(&sentence.text), &sentence.cites);
        let claim =
            Claim { text, kind: Kind::Prose, cited, confidence: Confidence::Inferred, context: "" };
        grounds.ground(&claim).err()
    };
    sentences.iter().map(refusal).collect()
}

/// Asks once more for the refused sentences alone, and puts what passes in their places. Gives a
/// note on each of the others, which it takes out.
fn mend_refused(
    client: &Client,
    brief: &Brief<'_>,
    sentences: &mut Vec<Sentence>,
) -> Result<Vec<String>, Trouble> {
    let reasons = refusals(brief, sentences);
    let notes = sentences.iter().zip(&reasons).filter_map(|(it, reason)| {
        Some(format!("{:?}: {}\n", one_line(&it.text), reason.as_ref()?))
    });
    let notes: String = notes.collect();
    let mut request = brief.request.clone();
    request.user += &(element("refused", "", &notes) + AGAIN);
    let asked = (!notes.is_empty() && client.fits(&request))
        .then(|| client.typed(&request, |it: Reply| Ok(it.lines)));
    let mut offered = match asked {
        Some(Err(error)) if error.is_fatal() => return Err(error.into()),
        other => other.and_then(Result::ok).unwrap_or_default(),
    };
    let mut faults = refusals(brief, &offered).into_iter();
    offered.retain(|new| {
        faults.next() == Some(None) && sentences.iter().all(|old| old.text != new.text)
    });
    let mut declined = Vec::new();
    for (old, reason) in std::mem::take(sentences).into_iter().zip(reasons) {
        match (reason, offered.iter().position(|new| new.section == old.section)) {
            (None, _) => sentences.push(old),
            (Some(_), Some(new)) => sentences.push(offered.remove(new)),
            (Some(reason), None) => declined.push(format!("{:?}: {reason}", one_line(&old.text))),
        }
    }
    Ok(declined)
}

fn insertion(Reply { lines: mut sentences }: Reply) -> Result<Operation, String> {
    if let Some(odd) =
        sentences.iter().find(|it| SECTIONS.iter().all(|section| section.0 != it.section))
    {
        return Err(format!(
            "{:?} is no section: use purpose, concepts, flow or rules",
            odd.section
        ));
    } else if sentences.is_empty() {
        return Err("\"lines\" is empty".to_owned());
    }
    sentences.truncate(MOST_LINES);
    let mut lines = Vec::new();
    for (section, heading, marker) in SECTIONS {
        let line =
            |content: String, sources| NewLine { content, sources, confidence: String::new() };
        lines.push(line(format!("\n{heading}\n"), Vec::new()));
        let own = sentences.iter().filter(|it| it.section == section);
        lines.extend(
            own.map(|it| line(format!("{marker}{}", one_line(&it.text)), it.cites.clone())),
        );
    }
    Ok(Operation {
        op: "insert-after".to_owned(),
        line: "¶1".to_owned(),
        lines,
        ..Operation::default()
    })
}

/// A sentence on one line, without a mark that would make it a heading, an item or a quotation.
pub(super) fn one_line(text: &str) -> String {
    let is_mark = |word: &&str| {
        word.trim_end_matches(['.', ')']).len() < word.len()
            && word.trim_end_matches(['.', ')']).parse::<u32>().is_ok()
            || word.chars().all(|it| "#->*+".contains(it))
    };
    text.split_whitespace().skip_while(is_mark).collect::<Vec<_>>().join(" ")
}
