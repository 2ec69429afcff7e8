//! The lines that a page should have, and how they are chosen without churn.

use codelore_context::domains::DomainId;
use codelore_lang::{SymbolId, paths};
use codelore_pages::anchor::{Anchor, Basis, HashedPart};
use codelore_pages::merge::DraftLine;
use codelore_pages::page::{Page, Passage};
use codelore_pages::{markdown, sum};
use rustc_hash::{FxHashMap, FxHashSet};

use super::atlas::Atlas;

/// A newcomer must be this much better than what is on the page to take its place.
const INCUMBENCY: f64 = 1.5;

/// Markdown with what it rests on.
#[derive(Clone, Default)]
pub(super) struct Cited {
    pub(super) text: String,
    pub(super) anchors: Vec<Anchor>,
}

impl Cited {
    pub(super) fn new(text: String, anchor: Anchor) -> Cited {
        Cited { text, anchors: vec![anchor] }
    }

    pub(super) fn plain(text: impl Into<String>) -> Cited {
        Cited { text: text.into(), anchors: Vec::new() }
    }

    /// `before`, the items as `a, b and c`, and `after`. There is nothing without items.
    pub(super) fn list(before: &str, items: Vec<Cited>, after: &str) -> Option<Cited> {
        let (texts, anchors): (Vec<_>, Vec<_>) =
            items.into_iter().map(|it| (it.text, it.anchors)).unzip();
        let text = format!("{before}{}{after}", markdown::listed(&texts));
        (!texts.is_empty()).then(|| Cited { text, anchors: anchors.concat() })
    }

    pub(super) fn joined(items: Vec<Cited>, separator: &str) -> Cited {
        items.into_iter().reduce(|all, next| all.then(separator, Some(next))).unwrap_or_default()
    }

    /// For a sentence that goes inside another.
    pub(super) fn without_stop(self) -> Cited {
        Cited { text: self.text.trim_end_matches('.').to_owned(), ..self }
    }

    /// Appends `separator` and `more`, if there is more.
    pub(super) fn then(mut self, separator: &str, more: Option<Cited>) -> Cited {
        if let Some(more) = more {
            self.text.extend([separator, &more.text]);
            self.anchors.extend(more.anchors);
        }
        self
    }

    /// Appends the sentences after a colon.
    pub(super) fn explained(self, sentences: impl IntoIterator<Item = Option<Cited>>) -> Cited {
        let joined = sentences.into_iter().flatten().reduce(|all, next| all.then(" ", Some(next)));
        self.then(": ", joined)
    }
}

pub(super) struct Draft<'a> {
    pub(super) atlas: &'a Atlas<'a>,
    /// Keeps the ids of different pages apart, so that a line copied to another is a person's.
    salt: &'a str,
    /// From this page's folder up to the root.
    way_up: String,
    folder: &'a str,
    old: &'a Page,
    /// The ids of the old lines whose anchors all hold.
    holding: FxHashSet<String>,
    /// By id: the old lines, each with its anchors.
    old_texts: FxHashMap<&'a str, (&'a Passage, String)>,
    lines: Vec<DraftLine>,
    ids: FxHashSet<String>,
}

/// How many things a list holds at most, and how far below the best they may fall.
#[derive(Clone, Copy)]
pub(super) struct Quota {
    pub(super) most: usize,
    pub(super) floor: f64,
}

impl<'a> Draft<'a> {
    pub(super) fn new(
        atlas: &'a Atlas<'a>,
        salt: &'a str,
        path: &'a str,
        old: &'a Page,
        holding: FxHashSet<String>,
    ) -> Self {
        let way_up = "../".repeat(path.matches('/').count());
        let generated = old.passages.iter().rev();
        let old_texts =
            generated.filter_map(|it| Some((it.id.as_deref()?, (it, it.with_anchors())))).collect();
        let folder = paths::parent(path);
        let (lines, ids) = Default::default();
        Draft { atlas, salt, way_up, folder, old, holding, old_texts, lines, ids }
    }

    pub(super) fn finish(self) -> Vec<DraftLine> {
        self.lines
    }

    /// Adds a line. `key` says what it is about, and must not change when its text does.
    pub(super) fn add(&mut self, key: &str, line: Cited) {
        let mut anchors = Vec::new();
        for anchor in line.anchors {
            // A diagram has one for each arrow.
            if !anchors.contains(&anchor) || line.text.starts_with("```") {
                anchors.push(anchor);
            }
        }
        let (id, former_id) = (self.id(key), self.former_id(key));
        // Another witness of the same words would only make a diff.
        let same = self.old_texts.get(&*id).filter(|(old, _)| old.text == line.text);
        if let Some((old, _)) = same.filter(|_| self.holding.contains(&id)) {
            anchors = old.provenance.anchors.iter().map(|stored| Anchor::parse(stored)).collect();
        }
        self.ids.insert(id.clone());
        self.lines.push(DraftLine { former_id, anchors, ..DraftLine::new(id, line.text) });
    }

    /// The same where a key may come twice, or where there are so many lines that two ids may clash.
    pub(super) fn add_distinct(&mut self, key: String, line: Cited) {
        let numbered = (2..).map(|number| format!("{number} {key}"));
        let free =
            [key.clone()].into_iter().chain(numbered).find(|it| !self.ids.contains(&self.id(it)));
        self.add(&free.unwrap_or(key), line);
    }

    pub(super) fn length(&self) -> usize {
        self.lines.len()
    }

    /// Sets the items that `fill` adds apart by blank lines. That is for lists with lines about
    /// several domains, as git cannot merge changes to two lines that touch.
    pub(super) fn spaced(&mut self, fill: impl FnOnce(&mut Self)) {
        let start = self.lines.len();
        fill(self);
        self.lines[start..].iter_mut().for_each(|line| line.is_spaced = true);
    }

    /// Adds a quotation as a paragraph of its own.
    pub(super) fn add_paragraph(&mut self, key: &str, quote: Cited) {
        self.add(key, Cited { text: markdown::paragraph(&quote.text), ..quote });
    }

    pub(super) fn add_item(&mut self, key: &str, item: Cited) {
        self.add(key, Cited::plain("- ").then("", Some(item)));
    }

    /// Adds a heading and what `fill` adds under it, or nothing if that is nothing.
    pub(super) fn section(&mut self, heading: &str, fill: impl FnOnce(&mut Self)) {
        self.section_as(heading, &format!("## {heading}"), fill);
    }

    /// The same with a heading in Markdown.
    pub(super) fn section_as(&mut self, key: &str, heading: &str, fill: impl FnOnce(&mut Self)) {
        self.add(key, Cited::plain(heading));
        let count = self.lines.len();
        fill(self);
        if self.lines.len() == count {
            self.lines.pop();
        }
    }

    /// A section that lists the best of `candidates`, each under its key.
    pub(super) fn list<T>(
        &mut self,
        heading: &str,
        quota: Quota,
        candidates: impl IntoIterator<Item = (T, f64)>,
        subject: impl Fn(&T) -> String,
        describe: impl Fn(&Self, &T, &str) -> Cited,
    ) -> Vec<T> {
        let key = |candidate: &T| format!("{heading} {}", subject(candidate));
        let chosen = choose_list(quota, candidates, |candidate| self.had(&key(candidate)));
        self.section(heading, |draft| {
            for candidate in &chosen {
                let key = key(candidate);
                draft.add_item(&key, describe(draft, candidate, &key));
            }
        });
        chosen
    }

    /// What [`Draft::list`] would add to the page.
    pub(super) fn newcomers<T>(
        &self,
        heading: &str,
        quota: Quota,
        candidates: Vec<(T, f64)>,
        subject: impl Fn(&T) -> String,
    ) -> Vec<T> {
        let had = |candidate: &T| self.had(&format!("{heading} {}", subject(candidate)));
        choose_list(quota, candidates, had).into_iter().filter(|it| !had(it)).collect()
    }

    /// The symbols whose signatures the page quotes.
    pub(super) fn quoted_symbols(&self) -> impl Iterator<Item = SymbolId> {
        let generated = self.old.passages.iter().filter(|passage| passage.id.is_some());
        let anchors = generated.flat_map(|it| &it.provenance.anchors).map(|it| Anchor::parse(it));
        let quoted =
            anchors.filter(|it| matches!(it.basis, Basis::Hash(HashedPart::Signature, ..)));
        quoted.filter_map(|anchor| self.atlas.repo.symbol_with_id(&anchor.target.to_string()))
    }

    /// Whether the page has the line with this key, and its anchors all hold.
    pub(super) fn holds(&self, key: &str) -> bool {
        self.holding.contains(&self.id(key))
    }

    /// Whether the page has, or a person deleted, the line with this key.
    pub(super) fn had(&self, key: &str) -> bool {
        self.has_id(&self.id(key)) || self.former_id(key).is_some()
    }

    /// The line with this key as it stands on the page, with its anchors.
    pub(super) fn old_text(&self, key: &str) -> &str {
        let id = self.former_id(key).unwrap_or_else(|| self.id(key));
        self.old_texts.get(id.as_str()).map_or("", |(_, text)| text)
    }

    /// The best of `candidates` for the inside of the line with this key. Those that it names
    /// already, by the text that `mark` gives, are favoured and keep their order.
    pub(super) fn choose_inline<T>(
        &self,
        key: &str,
        quota: Quota,
        candidates: impl IntoIterator<Item = (T, f64)>,
        mark: impl Fn(&T) -> String,
    ) -> Vec<T> {
        let old = self.old_text(key);
        let position =
            |candidate: &T| (!old.is_empty()).then(|| old.find(&mark(candidate))).flatten();
        let mut chosen = choose(quota, candidates, |candidate| position(candidate).is_some());
        chosen.sort_by_cached_key(|candidate| position(candidate).unwrap_or(usize::MAX));
        chosen
    }

    /// Like [`Draft::choose_inline`], for names that are only examples. A line that still holds keeps
    /// those that it has.
    pub(super) fn choose_names<T>(
        &self,
        key: &str,
        quota: Quota,
        candidates: impl IntoIterator<Item = (T, f64)>,
        mark: impl Fn(&T) -> String,
    ) -> Vec<T> {
        if !self.holds(key) {
            return self.choose_inline(key, quota, candidates, mark);
        }
        let old = self.old_text(key);
        let (named, others): (Vec<_>, Vec<_>) =
            candidates.into_iter().partition(|it| old.contains(&mark(&it.0)));
        match named.is_empty() {
            true => self.choose_inline(key, quota, others, mark),
            false => self.choose_inline(key, Quota { most: named.len(), floor: 0.0 }, named, mark),
        }
    }

    /// A link to a file or folder of the repository. `label` is Markdown.
    pub(super) fn code_link(&self, label: &str, path: &str) -> String {
        markdown::link(label, &format!("{}{path}", self.way_up))
    }

    pub(super) fn page_link(&self, title: &str, path: &str) -> String {
        markdown::link(&markdown::text(title), paths::below(self.folder, path).unwrap_or(path))
    }

    pub(super) fn domain_link(&self, domain: DomainId) -> String {
        self.page_link(self.atlas.name(domain), &self.atlas.domain_paths[domain])
    }

    fn has_id(&self, id: &str) -> bool {
        self.old.record().is_some_and(|record| record.lines.contains(id))
    }

    /// The id that the line had before the code moved that its key ends with.
    fn former_id(&self, key: &str) -> Option<String> {
        if self.atlas.moves.is_empty() || self.has_id(&self.id(key)) {
            return None;
        }
        key.match_indices(' ').find_map(|(at, _)| {
            let origin = self.atlas.moves.origin(&key[at + 1..])?;
            Some(self.id(&format!("{} {origin}", &key[..at]))).filter(|id| self.has_id(id))
        })
    }

    fn id(&self, key: &str) -> String {
        sum(&format!("{}\t{key}", self.salt))
    }
}

/// Like [`choose`], but the list grows by up to a half before it drops a line.
pub(super) fn choose_list<T>(
    quota: Quota,
    candidates: impl IntoIterator<Item = (T, f64)>,
    is_incumbent: impl Fn(&T) -> bool,
) -> Vec<T> {
    let mut ranked: Vec<(T, f64)> = candidates.into_iter().collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let scores = || ranked.iter().map(|it| it.1).enumerate();
    let mut chosen = choose(quota, scores(), |&it| is_incumbent(&ranked[it].0));
    let lingering =
        (0..ranked.len()).filter(|&it| !chosen.contains(&it) && is_incumbent(&ranked[it].0));
    chosen.extend(lingering.take(quota.most.div_ceil(2)).collect::<Vec<_>>());
    let mut candidates: Vec<Option<T>> = ranked.into_iter().map(|it| Some(it.0)).collect();
    chosen.into_iter().filter_map(|it| candidates[it].take()).collect()
}

/// The best candidates, best first. Ties keep the order that they came in.
pub(super) fn choose<T>(
    quota: Quota,
    candidates: impl IntoIterator<Item = (T, f64)>,
    is_incumbent: impl Fn(&T) -> bool,
) -> Vec<T> {
    let mut ranked: Vec<(T, f64)> = candidates.into_iter().filter(|it| it.1 > 0.0).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let floor = ranked.first().map_or(0.0, |best| best.1 * quota.floor);
    let bar = ranked.get(quota.most.saturating_sub(1)).map_or(0.0, |last| last.1).max(floor);
    ranked.retain(|candidate| candidate.1 * INCUMBENCY >= bar);
    for (candidate, score) in &mut ranked {
        *score *= if is_incumbent(candidate) { INCUMBENCY } else { 1.0 };
    }
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    ranked.into_iter().filter(|it| it.1 >= floor).take(quota.most).map(|it| it.0).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_is_kept_until_it_is_clearly_lost() {
        let top = |rival| {
            choose(Quota { most: 1, floor: 0.0 }, [("old", 1.0), ("new", rival)], |it| *it == "old")
        };
        assert_eq!(top(1.4), ["old"]);
        assert_eq!(top(1.6), ["new"]);
    }
}
