//! Checks a model's operations against the sheet that it saw and the grounds that it may cite.

use std::collections::{BTreeMap, BTreeSet};

use codelore_pages::page::{Confidence, Kind, Owner, Passage, Provenance, Slug};

use super::plan::{Edit, Head, Plan};
use super::sheet::Place;
use super::words::Words;
use super::{Claim, Grounds, Operation, Sheet, content};

/// How alike a line and its replacement must be to be about the same thing.
const SAME_SUBJECT: f64 = 0.3;
const LONGEST_TITLE: usize = 120;

struct Checker<'a, 'b> {
    plan: Plan<'a>,
    sheet: &'a Sheet<'a>,
    grounds: &'b dyn Grounds,
    /// The lines that an earlier operation replaces, deletes or moves.
    taken: BTreeSet<Place>,
    /// How many lines and removals passed.
    accepted: usize,
}

impl<'a> Plan<'a> {
    /// Every reference means the sheet's numbering. An operation that is malformed rejects them
    /// all. A line without grounds is only left out, unless more than a quarter are like that.
    pub fn check(
        sheet: &'a Sheet<'a>,
        operations: &[Operation],
        grounds: &dyn Grounds,
    ) -> Result<Plan<'a>, String> {
        let plan = Plan { sheet, edits: Vec::new(), declined: Vec::new(), unconfirmed: Vec::new() };
        let mut checker = Checker { plan, sheet, grounds, taken: BTreeSet::new(), accepted: 0 };
        for (operation, number) in operations.iter().zip(1..) {
            checker.check(operation).map_err(|reason| format!("operation {number}: {reason}"))?;
        }
        let Checker { plan, accepted, .. } = checker;
        if plan.declined.len() * 3 > accepted {
            return Err(plan.declined[..plan.declined.len().min(3)].join("; "));
        }
        Ok(plan)
    }
}

impl<'a> Checker<'a, '_> {
    fn check(&mut self, operation: &Operation) -> Result<(), String> {
        let sheet = self.sheet;
        let range = || sheet.range(operation.first_line(), &operation.end);
        match operation.op.trim().to_lowercase().replace('_', "-").as_str() {
            "replace" | "replace-range" => self.replace(range()?, operation),
            "insert-after" => {
                let after = sheet.range(operation.first_line(), "")?[0];
                let lines =
                    self.new_lines(operation, self.title(after), "", Confidence::Inferred)?;
                self.plan.edits.push(Edit::Insert { after, lines });
                Ok(())
            }
            "append-source" => self.confirm(range()?, operation),
            "delete" | "delete-range" => self.delete(range()?),
            "create" => {
                let head = self.head(operation)?;
                let lines = self.new_lines(operation, &head.title, "", Confidence::Extracted)?;
                self.plan.edits.push(Edit::Create { head, lines });
                Ok(())
            }
            "split" => self.split(range()?, operation),
            "soft-delete" => self.soft_delete(operation),
            other => Err(format!(
                "{other:?} is no operation: use replace, replace-range, insert-after, \
                 append-source, delete-range, create, split or soft-delete"
            )),
        }
    }

    fn replace(&mut self, places: &'a [Place], operation: &Operation) -> Result<(), String> {
        self.take(places)?;
        let old: Vec<&Passage> = places.iter().map(|&place| self.sheet.passage(place)).collect();
        let old_text: String = old.iter().flat_map(|it| [&it.text, "\n"]).collect();
        let declined = self.plan.declined.len();
        let mut lines =
            self.new_lines(operation, self.title(places[0]), &old_text, Confidence::Inferred)?;
        // Half a replacement would lose what the other half was to say.
        if self.plan.declined.len() > declined {
            return Ok(());
        }
        let words: Vec<Words> = lines.iter().map(|line| Words::of(&line.text)).collect();
        let mut inherited = BTreeMap::<usize, Provenance>::new();
        let mut replaced = Vec::new();
        for (&place, passage) in places.iter().zip(old) {
            let own = Words::of(&passage.text);
            let heirs = (0..lines.len())
                .filter(|&it| lines[it].kind.is_statement() == passage.kind.is_statement());
            let heirs: Vec<(usize, f64)> = heirs.map(|it| (it, own.likeness(&words[it]))).collect();
            let best = heirs.iter().map(|heir| heir.1).fold(0.0, f64::max);
            // A line that nothing new is about stays, and the new lines go after it.
            let is_bare = !passage.kind.is_statement() && passage.provenance.is_empty();
            if best >= SAME_SUBJECT || is_bare {
                replaced.push(place);
                for (index, _) in heirs.into_iter().filter(|heir| heir.1 >= best.min(0.6)) {
                    let carried = self.grounds.carry(passage, &lines[index].text);
                    inherited.entry(index).or_default().absorb(&carried);
                }
            }
        }
        inherited.iter().for_each(|(&index, carried)| lines[index].provenance.absorb(carried));
        self.plan.edits.push(Edit::Insert { after: places[places.len() - 1], lines });
        self.plan.edits.push(Edit::Delete(replaced));
        Ok(())
    }

    /// A range may hold lines that the grounds do not speak of. Those stay as they are.
    fn confirm(&mut self, places: &[Place], operation: &Operation) -> Result<(), String> {
        let confidence = confidence(&operation.confidence, Confidence::Inferred)?;
        for &place in places {
            let Passage { text, kind, owner, .. } = self.sheet.passage(place);
            let claim = Claim {
                text,
                kind: *kind,
                cited: &operation.sources,
                confidence,
                context: self.title(place),
            };
            match (*owner == Owner::Model && kind.is_statement())
                .then(|| self.grounds.ground(&claim))
            {
                None => {}
                Some(Ok(provenance)) => {
                    self.accepted += 1;
                    self.plan.edits.push(Edit::Cite(place, provenance));
                }
                Some(Err(reason)) => {
                    self.plan.unconfirmed.push(format!("¶{}: {reason}", place.number))
                }
            }
        }
        Ok(())
    }

    fn delete(&mut self, places: &[Place]) -> Result<(), String> {
        self.take(places)?;
        for &place in places {
            let Passage { text, kind, provenance, .. } = self.sheet.passage(place);
            if !kind.is_statement() || self.grounds.may_remove(text, provenance) {
                self.accepted += 1;
                self.plan.edits.push(Edit::Delete(vec![place]));
            } else {
                self.decline(text, "nothing that was given says to delete it");
            }
        }
        Ok(())
    }

    /// The lines move as they are, so a split can lose no word and no provenance.
    fn split(&mut self, places: &[Place], operation: &Operation) -> Result<(), String> {
        let head = self.head(operation)?;
        let parent = self.sheet.articles[places[0].article];
        if [parent.slug.as_str(), parent.title()].map(Slug::new).contains(&Slug::new(&head.title)) {
            return Err("the new article needs another title than the one that is split".to_owned());
        }
        self.take(places)?;
        self.accepted += places.len();
        self.plan.edits.push(Edit::Move { head, places: places.to_vec() });
        Ok(())
    }

    fn soft_delete(&mut self, operation: &Operation) -> Result<(), String> {
        let (name, articles) = (Slug::new(&operation.name()), &self.sheet.articles);
        let named = articles
            .iter()
            .position(|it| [it.slug.as_str(), it.title()].map(Slug::new).contains(&name));
        let index = named.ok_or("give the \"title\" of an article that was shown")?;
        let article = articles[index];
        let is_foreign = |it: &Passage| it.kind.is_statement() && it.owner != Owner::Model;
        if article.is_built() || article.defect.is_some() || article.passages.iter().any(is_foreign)
        {
            return Err(format!("{:?} has locked lines, so it stays", article.title()));
        }
        if self.grounds.may_remove(article.title(), &Provenance::default()) {
            self.accepted += 1;
            self.plan.edits.push(Edit::Deprecate(index));
        } else {
            self.decline(article.title(), "nothing that was given says to delete this article");
        }
        Ok(())
    }

    fn take(&mut self, places: &[Place]) -> Result<(), String> {
        for place in places {
            if self.sheet.passage(*place).owner != Owner::Model {
                return Err(format!("¶{} is locked: leave it, and use insert-after", place.number));
            } else if !self.taken.insert(*place) {
                return Err(format!("an earlier operation already changes ¶{}", place.number));
            }
        }
        Ok(())
    }

    /// The passages of the content that have grounds.
    fn new_lines(
        &mut self,
        operation: &Operation,
        title: &str,
        replaced: &str,
        usual: Confidence,
    ) -> Result<Vec<Passage>, String> {
        let (context, usual) =
            (&format!("{title}\n{replaced}"), confidence(&operation.confidence, usual)?);
        // A code block or a table may come as one entry for each of its lines.
        let (mut text, mut origins) = (String::new(), Vec::new());
        let whole =
            (!operation.content.is_empty()).then_some((&operation.content, &operation.sources, ""));
        let own =
            operation.lines.iter().map(|it| (&it.content, &it.sources, it.confidence.as_str()));
        for (content, sources, word) in whole.into_iter().chain(own) {
            let cited = if sources.is_empty() { &operation.sources } else { sources };
            let origin = (cited, confidence(word, usual)?);
            origins.extend(content.split('\n').map(|_| origin));
            text.extend([content, "\n"]);
        }
        let passages = content::passages(&text, title);
        if passages.is_empty() {
            return Err("its content is empty; to remove lines, use delete-range".to_owned());
        }
        let mut lines = Vec::new();
        for mut passage in passages {
            let (cited, confidence) = origins[passage.line.clamp(1, origins.len()) - 1];
            let Passage { text, kind, .. } = &passage;
            match self.grounds.ground(&Claim { text, kind: *kind, cited, confidence, context }) {
                // A heading says nothing that a source could take back.
                Ok(_) if *kind == Kind::Heading => lines.push(passage),
                Ok(provenance) => {
                    self.accepted += 1;
                    passage.provenance = provenance;
                    lines.push(passage);
                }
                Err(reason) => self.decline(text, &reason),
            }
        }
        Ok(lines)
    }

    fn head(&self, operation: &Operation) -> Result<Head, String> {
        let title = operation.name();
        if !Slug::new(&title).has_words()
            || title.chars().count() > LONGEST_TITLE
            || title.contains("://")
        {
            return Err("give the article a \"title\" of a few words".to_owned());
        }
        // A summary has no provenance and is never withdrawn, so it must state no figure.
        let text = &content::plain_words(&operation.description);
        let claim = Claim {
            text,
            kind: Kind::Heading,
            cited: &[],
            confidence: Confidence::Inferred,
            context: &title,
        };
        let is_safe = Words::of(text).numbers.is_subset(&Words::of(&title).numbers)
            && self.grounds.ground(&claim).is_ok();
        let summary = (is_safe && !text.is_empty()).then(|| text.clone());
        let mut tags: Vec<Slug> =
            operation.tags.iter().map(|tag| Slug::new(tag)).filter(Slug::has_words).collect();
        tags.dedup();
        tags.truncate(5);
        Ok(Head { title, summary, tags })
    }

    fn title(&self, place: Place) -> &'a str {
        self.sheet.articles[place.article].title()
    }

    fn decline(&mut self, text: &str, reason: &str) {
        let start = &text[..text.floor_char_boundary(60)];
        let more = if start.len() < text.len() { "…" } else { "" };
        self.plan.declined.push(format!("\"{}{more}\": {reason}", start.replace('\n', " ")));
    }
}

fn confidence(word: &str, usual: Confidence) -> Result<Confidence, String> {
    match word.trim() {
        "" => Ok(usual),
        word => Confidence::parse(word).ok_or_else(|| {
            format!("{word:?} is no confidence: use extracted, inferred or ambiguous")
        }),
    }
}
