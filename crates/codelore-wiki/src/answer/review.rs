//! The second look at an answer that is to be filed: a call of its own sees its sentences with just
//! what they cite.

use codelore_context::pack::{self, Format, Shape, Want};
use codelore_llm::Client;
use codelore_pages::page::fence;

use super::citations::Checker;
use super::prompt::Material;
use super::{Error, Findings, Written};
use crate::compile::code::exhibit::element;
use crate::compile::code::verdicts::{self, Verdict};
use crate::operations::Operations;

const NOTE: &str = "The lines are an answer to a question, and each cites its sources in double brackets. Those that are no code count as the team's documents. A line may say that something is not covered. A replacement keeps the citations that still apply, and needs no \"sources\".\n";

const ABBREVIATIONS: [&str; 6] = ["e.g. ", "i.e. ", "E.g. ", " cf. ", " vs. ", " approx. "];

/// A sentence that the second look found unsupported.
#[derive(Clone, Debug, PartialEq)]
pub struct Correction {
    pub old: String,
    /// None if it was left out.
    pub new: Option<String>,
}

/// A stretch of the reply, and the sentence in it if that is to be checked.
type Stretch<'a> = (&'a str, Option<&'a str>);

impl Findings<'_> {
    pub(super) fn review(
        &self,
        client: &Client,
        (material, prompt): (&Material, &str),
        (reply, written): (&str, Written),
    ) -> Result<Written, Error> {
        let stretches = stretches(reply);
        let (mut sheet, mut count) = (String::new(), 0);
        for &(whole, sentence) in stretches.iter().filter(|it| !it.0.trim().is_empty()) {
            count += usize::from(sentence.is_some());
            sheet +=
                &sentence.map_or(whole.trim_end().to_owned(), |it| verdicts::to_check(count, it));
            sheet.push('\n');
        }
        if count == 0 {
            return Ok(written);
        }
        let user = element("article", "", &sheet) + &self.cited(material, &written)? + NOTE;
        let read = |reply: Operations| verdicts::read(&reply.operations, count);
        let mut verdicts = client.typed(&verdicts::request(user, count), read)?.into_iter();
        let (mut text, mut corrections) = (String::new(), Vec::new());
        for (whole, sentence) in stretches {
            let (old, new) = match sentence.and_then(|it| Some((it, verdicts.next()?))) {
                Some((old, Verdict::Replace(new))) => (old, Some(new)),
                Some((old, Verdict::Delete)) => (old, None),
                _ => {
                    text += whole;
                    continue;
                }
            };
            let rest = whole.replacen(old, new.as_deref().unwrap_or_default(), 1);
            // An item's mark goes with its only sentence.
            let is_kept = new.is_some() || !whole.starts_with(old) && !whole.ends_with('\n');
            let ends_line = whole.ends_with('\n') && !text.ends_with('\n');
            text += if is_kept {
                &rest
            } else if ends_line {
                "\n"
            } else {
                ""
            };
            corrections.push(Correction { old: old.to_owned(), new });
        }
        let mut checker = Checker::new(self.library, material, prompt);
        checker.push(text.trim_start(), &mut |_| {});
        Ok(Written { corrections, ..checker.finish(&mut |_| {}) })
    }

    /// The parts of the material that the answer cites.
    fn cited(&self, material: &Material, written: &Written) -> Result<String, Error> {
        let is_cited = |path: &str| written.cited.iter().any(|it| it.path == path);
        let parts = material.parts.iter().filter(|(paths, _)| paths.iter().any(|it| is_cited(it)));
        let text: String = parts.map(|(_, text)| element("source", "", text)).collect();
        let (repo, Some(shown)) = (self.library.repo, &material.pack) else { return Ok(text) };
        let mut wants = Vec::new();
        for file in shown.files.iter().filter(|it| is_cited(repo.path(it.file))) {
            let stretches = file.shown.iter().map(|it| Some([it.start, it.end.saturating_sub(1)]));
            let want = |lines| Want {
                file: file.file,
                symbols: Vec::new(),
                lines,
                reason: "cited".into(),
                is_target: true,
            };
            wants.extend(stretches.map(want));
        }
        match pack::wanted(repo, &wants, Shape { budget: shown.tokens, format: Format::Markdown }) {
            Ok(pack) if !wants.is_empty() => Ok(text + &element("code", "", &pack.text)),
            Err(pack::Error::Index(error)) => Err(error.into()),
            _ => Ok(text),
        }
    }
}

/// They add up to the reply. Headings and blocks of code have no sentence.
fn stretches(reply: &str) -> Vec<Stretch<'_>> {
    let (mut all, mut is_in_code) = (Vec::new(), false);
    for line in reply.split_inclusive('\n') {
        let is_fence = fence(line.trim_start()).is_some();
        is_in_code ^= is_fence;
        if is_in_code || is_fence || line.starts_with('#') || !line.contains(char::is_alphabetic) {
            all.push((line, None));
            continue;
        }
        let body = line.trim_start_matches([' ', '>']);
        let marked = body.trim_start_matches(|it: char| it.is_ascii_digit());
        let unmarked = ["- ", "* ", ". "].iter().find_map(|mark| marked.strip_prefix(mark));
        let opening = line.len() - unmarked.unwrap_or(body).len();
        let is_end = |&at: &usize| {
            at > opening
                && !ABBREVIATIONS.iter().any(|it| line[..at].ends_with(it))
                && line[..at].matches('`').count().is_multiple_of(2)
                && line[at..].starts_with(|it: char| it.is_uppercase() || it == '`')
        };
        let ends = line.match_indices(". ").map(|it| it.0 + 2).filter(is_end).chain([line.len()]);
        let mut start = 0;
        for end in ends {
            all.push((&line[start..end], Some(line[start.max(opening)..end].trim_end())));
            start = end;
        }
    }
    all
}
