//! What a sentence about code must pass. Nothing here can show that it is true, but all that it
//! cites and names exists, and it speaks of the code that it cites.

use codelore_lang::{Relation, SymbolId};
use codelore_pages::anchor::{Anchor, Basis};
use codelore_pages::page::{Citation, Confidence, Kind, Passage, Provenance};
use rustc_hash::FxHashSet;

use super::exhibit::{Citable, Exhibit};
use crate::operations::words::Words;
use crate::operations::{Claim, Grounds};

pub const HTTP_METHODS: &[&str] = &["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

const LONGEST_SENTENCE: usize = 500;
const FEWEST_WORDS: usize = 3;
/// The share of a sentence's words that the cited code must have, unless it names that code.
const ABOUT_CITED: f64 = 0.25;
/// The share that all the material must have. An explanation brings words of its own.
const IN_MATERIAL: f64 = 0.4;
/// The same, if it names the code that it cites. A trap is told in words that the code lacks.
const IN_MATERIAL_IF_NAMED: f64 = 0.2;

pub struct CodeGrounds<'a> {
    exhibit: &'a Exhibit<'a>,
    /// The passages of ingested documents that were shown, each with its source's id.
    documents: &'a [(String, String)],
    names: FxHashSet<&'a str>,
    words: Words,
}

impl<'a> CodeGrounds<'a> {
    pub fn new(exhibit: &'a Exhibit<'a>, documents: &'a [(String, String)]) -> CodeGrounds<'a> {
        let mut words = Words::of(&exhibit.text);
        documents.iter().for_each(|(_, text)| words.absorb(&Words::of(text)));
        CodeGrounds { exhibit, documents, names: identifiers(&exhibit.text).collect(), words }
    }

    /// Checks the names in a text, and gives an anchor for each that means one definition.
    pub fn anchors_of_names(&self, text: &str) -> Result<Vec<String>, String> {
        let (code, mut anchors) = (self.exhibit.code, Vec::new());
        let spans = text.split('`').skip(1).step_by(2).map(without_http_method);
        let spans = spans.filter(|span| !self.is_path(span));
        let bare = outside_code(text).flat_map(identifiers).filter(|word| looks_like_code(word));
        let is_in_documents = |word: &str| self.documents.iter().any(|it| it.1.contains(word));
        for span in spans.chain(bare.filter(|word| word.contains('_') || !is_in_documents(word))) {
            if let Some(name) =
                identifiers(span).find(|it| !self.names.contains(it) && code.named(it).is_empty())
            {
                return Err(format!("the code has no `{name}`"));
            }
            let name = span.split('(').next().unwrap_or_default().replace("::", ".");
            if let Some((owner, member)) =
                name.rsplit_once('.').filter(|_| !self.exhibit.text.contains(&name))
                && self.lacks_member(owner, member)
            {
                return Err(format!("`{owner}` has no `{member}`"));
            }
            let symbol =
                self.exhibit.find(&name).map(|it| it.symbol).or_else(|| self.meaning(&name));
            // What is said of a field or a constant is mostly its type or its value.
            let anchor = symbol.and_then(|it| match code.repo.definition(it).kind.is_data() {
                true => code.anchor(it),
                false => Some(code.target(it).anchor(Basis::Presence)),
            });
            anchors.extend(anchor.map(|it| it.stored()));
        }
        Ok(anchors)
    }

    /// The one definition of that name that the shown code uses or, if it does not have the name at
    /// all, that the repository has.
    fn meaning(&self, name: &str) -> Option<SymbolId> {
        let (code, is_shown) = (self.exhibit.code, self.names.contains(name));
        let is_used = |symbol: SymbolId| {
            self.exhibit.symbols.iter().any(|user| code.used_in(user.symbol).any(|it| it == symbol))
        };
        let mut meanings = code.named(name).iter().copied().filter(|&it| !is_shown || is_used(it));
        meanings.next().filter(|_| meanings.next().is_none())
    }

    fn is_path(&self, span: &str) -> bool {
        let (repo, end) = (self.exhibit.code.repo, span.trim_end_matches('/'));
        span.contains(['/', '.'])
            && (repo.files_in(end).next().is_some()
                || repo.files().any(|it| {
                    it.1.path.strip_suffix(end).is_some_and(|it| it.is_empty() || it.ends_with('/'))
                }))
    }

    /// Only a type that inherits nothing is known to lack something.
    fn lacks_member(&self, owner: &str, member: &str) -> bool {
        let (code, repo) = (self.exhibit.code, self.exhibit.code.repo);
        let types: Vec<SymbolId> = code
            .named(owner)
            .iter()
            .copied()
            .filter(|&it| repo.definition(it).kind.is_type())
            .collect();
        let inherits = |class: SymbolId| {
            let mut uses = repo.uses(class.file).uses.iter();
            uses.any(|it| {
                it.from == Some(class.definition)
                    && matches!(it.relation, Relation::Extends | Relation::Implements)
            })
        };
        let is_own = |&it: &SymbolId| repo.owner(it).is_some_and(|owner| types.contains(&owner));
        !types.is_empty()
            && !types.iter().any(|&it| inherits(it))
            && !code.named(member).iter().any(is_own)
    }

    /// Gives the anchors of the constants that its figures come from.
    fn check_support(
        &self,
        text: &str,
        cited: &[&Citable],
        documents: &[&str],
    ) -> Result<Vec<Anchor>, String> {
        let (words, mut support) = (Words::of(text), Words::default());
        let sources = cited.iter().map(|it| self.exhibit.source(it.symbol));
        sources.chain(documents.iter().copied()).for_each(|it| support.absorb(&Words::of(it)));
        let is_named = |it: &&Citable| {
            identifiers(text).any(|name| name == self.exhibit.code.repo.name(it.symbol))
        };
        let constant = |figure: &str| {
            let used = cited.iter().flat_map(|it| self.exhibit.code.used_in(it.symbol));
            let missing = || format!("what it cites does not have the figure {figure}");
            self.exhibit.constant_with(figure, used).ok_or_else(missing)
        };
        let figures = words.figures().into_iter().filter(|it| !support.has_figure(it));
        let constants = figures.map(constant).collect::<Result<_, _>>()?;
        let is_named = cited.iter().any(is_named);
        let least = if is_named { IN_MATERIAL_IF_NAMED } else { IN_MATERIAL };
        if !is_named && words.share_in(&[&support]) < ABOUT_CITED {
            Err("it is not about the code that it cites: name that code in backticks".to_owned())
        } else if words.share_in(&[&self.words]) < least {
            Err("too little of it comes from the code".to_owned())
        } else {
            Ok(constants)
        }
    }
}

impl Grounds for CodeGrounds<'_> {
    fn ground(&self, claim: &Claim<'_>) -> Result<Provenance, String> {
        let (text, mut provenance) = (claim.text, Provenance::default());
        if claim.kind == Kind::Heading {
            return self.anchors_of_names(text).map(|_| provenance);
        }
        check_form(text, claim.kind)?;
        let (mut cited, mut documents) = (Vec::new(), Vec::new());
        for label in claim.cited {
            match self.documents.iter().zip(1..).find(|(_, number)| *label == source_label(*number))
            {
                Some(((id, passages), _)) => {
                    provenance
                        .sources
                        .push(Citation { id: id.clone(), confidence: Some(Confidence::Inferred) });
                    documents.push(passages.as_str());
                }
                None => cited.push(
                    self.exhibit.find(label).ok_or(format!("{label:?} is not in <symbols>"))?,
                ),
            }
        }
        if cited.is_empty() {
            return Err("it cites no symbol".to_owned());
        }
        let named = self.anchors_of_names(text)?;
        let constants = self.check_support(text, &cited, &documents)?;
        let target = |stored: &str| stored.rsplit_once('@').map(|it| it.0.to_owned());
        for anchor in
            cited.iter().map(|it| &it.anchor).chain(&constants).map(Anchor::stored).chain(named)
        {
            if provenance.anchors.iter().all(|known| target(known) != target(&anchor)) {
                provenance.anchors.push(anchor);
            }
        }
        provenance.sources.dedup();
        Ok(provenance)
    }

    /// The new line has anchors of its own, on the code as it is now.
    fn carry(&self, old: &Passage, _: &str) -> Provenance {
        Provenance { anchors: Vec::new(), ..old.provenance.clone() }
    }

    fn may_remove(&self, _: &str, provenance: &Provenance) -> bool {
        !provenance.anchors.is_empty()
    }
}

pub fn source_label(number: usize) -> String {
    format!("source_{number}")
}

fn check_form(text: &str, kind: Kind) -> Result<(), String> {
    let has =
        |signs: &[&str]| outside_code(text).any(|part| signs.iter().any(|it| part.contains(it)));
    let words = outside_code(text)
        .flat_map(str::split_whitespace)
        .filter(|it| it.contains(char::is_alphabetic));
    let has_words = words.count() >= FEWEST_WORDS || outside_code(text).any(|it| !it.is_ascii());
    if kind != Kind::Prose
        || !has_words
        || has(&["{", "}", " = ", "=>", "->"])
        || text.matches('`').count() % 2 == 1
    {
        Err("it is not a plain sentence".to_owned())
    } else if has(&["://", "](", "[[", "www."]) {
        Err("it has a link".to_owned())
    } else if text.len() > LONGEST_SENTENCE {
        Err("it is too long".to_owned())
    } else {
        Ok(())
    }
}

/// Code spells the `POST` of `POST /orders` in its own way.
fn without_http_method(span: &str) -> &str {
    let (first, route) = span.split_once(' ').unwrap_or((span, ""));
    if HTTP_METHODS.contains(&first) && route.starts_with('/') { route } else { span }
}

fn outside_code(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').step_by(2)
}

pub fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|it: char| !it.is_alphanumeric() && it != '_');
    words.filter(|word| word.starts_with(|it: char| !it.is_numeric()))
}

/// Such as `add_tax` and `TaxRate`.
pub fn looks_like_code(word: &str) -> bool {
    word.trim_matches('_').contains('_')
        || word
            .as_bytes()
            .windows(2)
            .any(|it| it[0].is_ascii_lowercase() && it[1].is_ascii_uppercase())
}
