//! Whether a source says what a line says, judged by words, numbers, names and negation.
//!
//! This catches invention and gross distortion. It does not understand either text.

use codelore_pages::markdown::single_spaced;
use codelore_pages::page::{Confidence, Kind, fence};
use pulldown_cmark::{Event, Parser, Tag};

use crate::operations::quantities::{Quantity, quantities};
use crate::operations::words::Words;

/// The share of a line's words that one stretch of the source must have for `extracted`.
const STATED: f64 = 0.7;
/// The share that the whole source and the line's context must have for `inferred`.
const IMPLIED: f64 = 0.6;
/// The least that the source must give by itself.
const OWN: f64 = 0.2;
/// How alike two sentences are if a "not" makes them contradict each other.
const TWINS: f64 = 0.75;
const SENTENCES_IN_A_STRETCH: usize = 3;
/// A date such as 2026-01-05 has these names too.
const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

pub(super) struct Support {
    pub(super) words: Words,
    /// In lower case, with single spaces, and without the backslashes of Markdown.
    plain: String,
    quantities: Vec<Quantity>,
    title: Words,
    headings: Vec<Words>,
    /// Each with the index of the heading above it.
    sentences: Vec<(Words, usize)>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Verdict {
    pub(super) confidence: Confidence,
    /// The share of the line's words in the stretch that fits it best.
    pub(super) closeness: f64,
}

impl Support {
    pub(super) fn new(title: &str, text: &str) -> Support {
        let (mut headings, mut sentences, mut words) =
            (vec![Words::default()], Vec::new(), Words::of(title));
        for sentence in split_sentences(text) {
            let own = Words::of(sentence);
            words.absorb(&own);
            if sentence.trim_start().starts_with('#') {
                headings.push(own.clone());
            }
            sentences.push((own, headings.len() - 1));
        }
        Support {
            words,
            plain: plain(&format!("{title} {text}")),
            quantities: quantities(text),
            title: Words::of(title),
            headings,
            sentences,
        }
    }

    /// The most that can be said for a line, or why nothing can. `context` and the words of
    /// `others`, which the line also cites, need not be in this source.
    pub(super) fn judge(
        &self,
        text: &str,
        kind: Kind,
        context: &str,
        others: &[&Support],
    ) -> Result<Verdict, String> {
        let (line, known, context) = (Words::of(text), Words::of(context), plain(context));
        let all: Vec<&Support> = others.iter().copied().chain([self]).collect();
        let has =
            |part: &str| context.contains(part) || all.iter().any(|it| it.plain.contains(part));
        let vocabularies: Vec<&Words> = all.iter().map(|it| &it.words).chain([&known]).collect();
        if let Some(address) = addresses(text).into_iter().find(|it| !has(&plain(it))) {
            return Err(format!("the source does not have the address {address}"));
        }
        let is_new = |number: &&String| vocabularies.iter().all(|it| !it.numbers.contains(*number));
        if let Some(number) = line.numbers.iter().filter(is_new).min() {
            return Err(format!("the source does not have the number {number:0>1}"));
        }
        let is_distorted = |stated: &Quantity| {
            let own = all.iter().flat_map(|it| &it.quantities);
            let mut own = own.filter(|it| it.number == stated.number).peekable();
            own.peek().is_some() && own.all(|it| it.contradicts(stated))
        };
        if let Some(Quantity { number, .. }) = quantities(text).into_iter().find(is_distorted) {
            return Err(format!(
                "the source has {number:0>1} with another sign, unit or comparison"
            ));
        }
        if kind == Kind::Heading {
            return Ok(Verdict { confidence: Confidence::Inferred, closeness: 0.0 });
        }
        if kind == Kind::Code {
            let mut lines = text.lines().filter(|line| fence(line).is_none());
            return match lines.find(|line| !has(&plain(line))) {
                Some(line) => Err(format!(
                    "code must be copied, and the source does not have `{}`",
                    line.trim()
                )),
                None => Ok(Verdict { confidence: Confidence::Extracted, closeness: 1.0 }),
            };
        }
        let is_known = |name: &&str| {
            let month = MONTHS.iter().position(|it| it == name);
            has(&plain(without_ending(name)))
                || month.is_some_and(|it| has(&format!("-{:02}-", it + 1)))
        };
        if let Some(name) = names(text).into_iter().find(|it| !is_known(it)) {
            return Err(format!("the source does not have the name {name}"));
        }
        let has_own =
            line.share_in(&[&self.words]) >= OWN || !line.numbers.is_disjoint(&self.words.numbers);
        if !has_own || line.share_in(&vocabularies) < IMPLIED {
            return Err("the source does not say this; keep to its facts and its words".to_owned());
        }
        let is_borrowed = |number: &&String| {
            !known.numbers.contains(*number) && all.iter().all(|it| !it.relates(number, &line))
        };
        if let Some(number) =
            line.numbers.iter().filter(|it| kind != Kind::Table && is_borrowed(it)).min()
        {
            return Err(format!("the source has the number {number:0>1} about something else"));
        }
        if split_sentences(text).into_iter().any(|it| self.contradicts(&Words::of(it))) {
            return Err("the source says the opposite".to_owned());
        }
        let closeness = match kind {
            Kind::Table if line.numbers.is_subset(&self.words.numbers) => {
                line.share_in(&[&self.words])
            }
            _ => self.closeness(&line),
        };
        let confidence =
            if closeness >= STATED { Confidence::Extracted } else { Confidence::Inferred };
        Ok(Verdict { confidence, closeness })
    }

    /// Only stretches that have the line's numbers, and its negation, count.
    fn closeness(&self, line: &Words) -> f64 {
        let stretches =
            self.sentences.windows(SENTENCES_IN_A_STRETCH.min(self.sentences.len()).max(1));
        let share = |stretch: &[(Words, usize)]| {
            let around = [&self.title, &self.headings[stretch[0].1]];
            let all: Vec<&Words> = stretch.iter().map(|it| &it.0).chain(around).collect();
            let agrees =
                line.numbers.iter().all(|number| all.iter().any(|it| it.numbers.contains(number)))
                    && (!line.is_negated || all.iter().any(|it| it.is_negated));
            if agrees { line.share_in(&all) } else { 0.0 }
        };
        stretches.map(share).fold(0.0, f64::max)
    }

    /// Whether the number stands near any of the line's words.
    fn relates(&self, number: &str, line: &Words) -> bool {
        let is_near = |index: usize| {
            let around =
                self.sentences[index.saturating_sub(1)..].iter().take(SENTENCES_IN_A_STRETCH);
            let heading = &self.headings[self.sentences[index].1];
            line.share_in(&around.map(|it| &it.0).chain([heading]).collect::<Vec<_>>()) > 0.0
        };
        let mut places =
            (0..self.sentences.len()).filter(|&it| self.sentences[it].0.numbers.contains(number));
        self.title.numbers.contains(number) || places.any(is_near)
    }

    fn contradicts(&self, line: &Words) -> bool {
        let near =
            || self.sentences.iter().map(|it| &it.0).filter(|it| line.share_in(&[it]) >= TWINS);
        line.stems.len() > 1
            && near().any(|it| it.share_in(&[line]) >= TWINS)
            && near().all(|it| it.is_negated != line.is_negated)
    }
}

/// A line end divides only where a new block begins, since prose is often wrapped.
fn split_sentences(text: &str) -> Vec<&str> {
    let (mut sentences, mut start) = (Vec::new(), 0);
    for (index, character) in text.char_indices() {
        let (end, sentence) = (index + character.len_utf8(), &text[start..index]);
        let ends = match character {
            '.' | '!' | '?' => {
                text[end..].starts_with(char::is_whitespace)
                    && sentence.contains(char::is_alphabetic)
            }
            '。' | '！' | '？' => true,
            '\n' => {
                sentence.trim_start().starts_with('#')
                    || text[end..].trim_start_matches(' ').starts_with(['\n', '#', '-', '*', '|'])
            }
            _ => false,
        };
        if ends || end == text.len() {
            sentences
                .extend(Some(&text[start..end]).filter(|it| it.contains(char::is_alphanumeric)));
            start = end;
        }
    }
    sentences
}

fn plain(text: &str) -> String {
    let text = text.replace('\\', "").replace("&lt;", "<").replace('’', "'").to_lowercase();
    single_spaced(&text)
}

/// Where a line links to or loads from, other than `[[links]]`.
fn addresses(text: &str) -> Vec<String> {
    let linked = Parser::new(text).filter_map(|event| match event {
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
            Some(dest_url.to_string())
        }
        _ => None,
    });
    let words = text.split(|it: char| it.is_whitespace() || "()<>[]`\"'".contains(it));
    let bare = words.filter(|word| word.contains("://") || word.starts_with("www."));
    linked
        .chain(bare.map(|it| it.trim_matches(|it: char| !it.is_alphanumeric()).to_owned()))
        .collect()
}

/// The words that are set as code, or capitalized inside a sentence and outside a `[[link]]`.
fn names(text: &str) -> Vec<&str> {
    let (mut names, mut opens_sentence, mut in_link, mut in_code) =
        (Vec::new(), true, false, false);
    for token in text.split_inclusive(|it: char| !it.is_alphanumeric() && it != '_') {
        let word = token.trim_end_matches(|it: char| !it.is_alphanumeric() && it != '_');
        if word.contains(char::is_alphabetic) {
            if word.len() > 1
                && !in_link
                && (in_code || !opens_sentence && word.starts_with(char::is_uppercase))
            {
                names.push(word.trim_matches('_'));
            }
            opens_sentence = false;
        }
        match &token[word.len()..] {
            "." | "!" | "?" | ":" | "|" | "\n" | "\"" | "“" | "—" => opens_sentence = true,
            "`" => in_code = !in_code,
            mark @ ("[" | "]") => in_link = mark == "[",
            _ => {}
        }
    }
    names
}

/// A name may be inflected in the line.
fn without_ending(name: &str) -> &str {
    let kept = name.chars().count().saturating_sub(2).max(4);
    let is_plural = name.len() > 2 && name.ends_with('s');
    let end = name.char_indices().nth(kept).map_or(name.len() - usize::from(is_plural), |it| it.0);
    &name[..end]
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOURCE: &str = "# Intake\n\nEvery parcel is weighed\nat the counter. Parcels above 30 kg are refused.\n\n\
        Glass is not insured. Codes have ten characters.\n\n## Vans\n\n- Each takes 1,200 stops\n- Fuel comes from Nordoil\n\n\
        Run `van --load` first, or see https://depot.example/vans.\n\n倉庫は毎晩二時に閉まる。\n";

    #[test]
    fn a_date_may_be_spelled_out() {
        let support = Support::new("", "The depot opens on 2026-01-05.");
        let holds = |line| support.judge(line, Kind::Prose, "", &[]).is_ok();
        assert!(
            holds("The depot opens on 5 January 2026.")
                && !holds("The depot opens on 5 June 2026.")
        );
    }

    #[test]
    fn an_escaped_tag_is_as_close_as_the_tag() {
        let support = Support::new("", "It returns List<String> values.");
        let verdict = support.judge("It returns List&lt;String> values.", Kind::Prose, "", &[]);
        assert_eq!(verdict.unwrap().closeness, 1.0);
    }

    #[test]
    fn a_line_gets_the_confidence_that_its_source_bears_out() {
        let support = Support::new("Depot", SOURCE);
        let verdict = |line: &str| {
            let kind = if line.starts_with("```") { Kind::Code } else { Kind::Prose };
            let verdict = support.judge(line, kind, "", &[]).map(|it| it.confidence.to_string());
            format!("{line:?}: {}\n", verdict.unwrap_or_else(|reason| reason))
        };
        let lines = [
            "The counter weighs all parcels.",
            "A code has 10 characters.",
            "1. A van takes 1200 stops.",
            "倉庫は二時に閉まる。",
            "```sh\nvan --load\n```",
            "Every parcel is weighed at the counter. Not glass.",
            "Parcels above 1200 kg are refused.",
            // A known gap: the source's words in a new order pass, though never as extracted.
            "Refused parcels get no fuel code.",
            "Parcels above 25 kg are refused.",
            "Parcels above 30 g are refused.",
            "Parcels above -30 kg are refused.",
            "Glass is insured.",
            "Parcels are not weighed at the counter.",
            "Fuel for vans comes from Shell.",
            "The depot was founded to delight its customers.",
            "See ![vans](https://depot.example/vans?leak).",
            "```sh\nvan --wipe\n```",
        ];
        expect_test::expect![[r#"
            "The counter weighs all parcels.": extracted
            "A code has 10 characters.": extracted
            "1. A van takes 1200 stops.": extracted
            "倉庫は二時に閉まる。": extracted
            "```sh\nvan --load\n```": extracted
            "Every parcel is weighed at the counter. Not glass.": extracted
            "Parcels above 1200 kg are refused.": the source has the number 1200 about something else
            "Refused parcels get no fuel code.": inferred
            "Parcels above 25 kg are refused.": the source does not have the number 25
            "Parcels above 30 g are refused.": the source has 30 with another sign, unit or comparison
            "Parcels above -30 kg are refused.": the source has 30 with another sign, unit or comparison
            "Glass is insured.": the source says the opposite
            "Parcels are not weighed at the counter.": the source says the opposite
            "Fuel for vans comes from Shell.": the source does not have the name Shell
            "The depot was founded to delight its customers.": the source does not say this; keep to its facts and its words
            "See ![vans](https://depot.example/vans?leak).": the source does not have the address https://depot.example/vans?leak
            "```sh\nvan --wipe\n```": code must be copied, and the source does not have `van --wipe`
        "#]].assert_eq(&lines.map(verdict).concat());
    }
}
