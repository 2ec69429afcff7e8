//! Takes the offers that fit, and keeps the promise that the budget holds.

use std::ops::Range;

use codelore_index::Repo;
use codelore_lang::FileId;

use super::outline::Outliner;
use super::sheet::{Choice, Lines, Sheet};
use super::{Error, Pack, Rung, Shape};
use codelore_text::secrets;
use codelore_text::tokens;

pub(super) struct Packer<'a> {
    repo: &'a Repo,
    shape: Shape,
    /// The most relevant first.
    sheets: Vec<Sheet<'a>>,
    /// Each offer that was taken: its sheet, and the choice that it replaced.
    history: Vec<(usize, Choice)>,
    spent: usize,
    /// What the closing list says of the files that it does not name, given those that it does.
    remark: &'a dyn Fn(&[FileId]) -> Option<String>,
    withheld: Vec<FileId>,
}

/// The position of a file in a [`Packer`].
pub(super) type Slot = usize;

/// With less than this left, hardly a line would fit.
const SMALLEST_OFFER: usize = 12;

impl<'a> Packer<'a> {
    pub(super) fn new(
        repo: &'a Repo,
        shape: Shape,
        remark: &'a dyn Fn(&[FileId]) -> Option<String>,
    ) -> Packer<'a> {
        let spent = tokens::count(&shape.format.pack("", "", remark(&[]).as_deref()));
        let (sheets, history, withheld) = Default::default();
        Packer { repo, shape, sheets, history, spent, remark, withheld }
    }

    /// Makes a file the next in relevance, unless it is no text or exists to hold secrets. One
    /// that is here already keeps its place and its reason. A tool's output will at most be named.
    pub(super) fn add(&mut self, file: FileId, reason: &str) -> Result<Option<Slot>, Error> {
        let path = self.repo.path(file);
        if let Some(slot) = self.sheets.iter().position(|sheet| sheet.file == file) {
            return Ok(Some(slot));
        } else if secrets::is_secret_file(path) {
            self.withheld.extend((!self.withheld.contains(&file)).then_some(file));
            return Ok(None);
        }
        Ok(self.repo.stored_text(file)?.map(|source| {
            self.sheets.push(Sheet::new(
                (file, path),
                source,
                reason.to_owned(),
                self.shape.format,
            ));
            self.sheets.len() - 1
        }))
    }

    /// Adds a file that was asked for by name, which is shown even if it is a tool's output.
    pub(super) fn add_target(&mut self, file: FileId, reason: &str) -> Result<Option<Slot>, Error> {
        Ok(self.add(file, reason)?.inspect(|&slot| self.sheets[slot].is_open = true))
    }

    /// Whether lines of the file may be offered.
    pub(super) fn is_open(&self, slot: Slot) -> bool {
        self.sheets[slot].is_open
    }

    pub(super) fn outliner(&self, slot: Slot) -> Outliner<'_> {
        Outliner::new(&self.sheets[slot], self.repo.facts(self.sheets[slot].file))
    }

    pub(super) fn left(&self) -> usize {
        self.shape.budget.saturating_sub(self.spent)
    }

    pub(super) fn is_full(&self) -> bool {
        self.left() < SMALLEST_OFFER
    }

    pub(super) fn spent_on(&self, slot: Slot) -> usize {
        self.sheets[slot].choice.cost
    }

    /// Names the first `most` files, as far as `allowance` goes. The very first may cost more.
    pub(super) fn name_first(&mut self, most: usize, allowance: usize) {
        let floor = self.left().saturating_sub(allowance);
        for slot in 0..most.min(self.sheets.len()) {
            if self.sheets[slot].choice.rung.is_none() {
                let choice = self.sheets[slot].named();
                if choice.cost + if slot == 0 { 0 } else { floor } > self.left() {
                    break;
                }
                self.take(slot, choice);
            }
        }
    }

    /// Shows `lines` of a file if they fit, and add no more than `allowance` tokens.
    pub(super) fn offer(
        &mut self,
        slot: Slot,
        lines: &[Range<usize>],
        rung: Rung,
        allowance: usize,
    ) -> bool {
        let limit = self.spent_on(slot) + allowance.min(self.left());
        let choice = self.sheets[slot].with(lines, rung, limit);
        choice.map(|choice| self.take(slot, choice)).is_some()
    }

    pub(super) fn offer_whole(&mut self, slot: Slot, allowance: usize) -> bool {
        let all = 0..self.sheets[slot].line_count();
        self.offer(slot, &[all], Rung::Whole, allowance)
    }

    /// Shows as many of `lines` as fit, in the order in which they are given.
    pub(super) fn offer_start(&mut self, slot: Slot, lines: &[Range<usize>], allowance: usize) {
        let limit = self.spent_on(slot) + allowance.min(self.left());
        let lines: Lines = lines.iter().cloned().flatten().map(|line| line..line + 1).collect();
        let first = |count: usize| self.sheets[slot].with(&lines[..count], Rung::Excerpts, limit);
        let counts: Vec<usize> = (1..=lines.len()).collect();
        let fitting = counts.partition_point(|&count| first(count).is_some());
        if let Some(choice) = first(fitting).filter(|_| fitting > 0) {
            self.take(slot, choice);
        }
    }

    fn take(&mut self, slot: Slot, choice: Choice) {
        self.spent = self.spent - self.spent_on(slot) + choice.cost;
        self.history.push((slot, std::mem::replace(&mut self.sheets[slot].choice, choice)));
    }

    /// Counts the real text, and takes back the last offers for as long as it is over the budget.
    pub(super) fn finish(mut self) -> Result<Pack, Error> {
        let Some(first) = self.sheets.first() else {
            return Err(Error::NoText { withheld: self.withheld });
        };
        let least = self.shape.format.name(self.repo.path(first.file));
        let least = self.shape.format.pack("", &least, (self.remark)(&[]).as_deref());
        while !self.history.is_empty() {
            let files: Vec<_> = self.sheets.iter().filter_map(Sheet::describe).collect();
            let text = self.render(&files.iter().map(|it| it.file).collect::<Vec<_>>());
            let tokens = tokens::count(&text);
            if tokens <= self.shape.budget {
                return Ok(Pack { text, tokens, files, withheld: self.withheld });
            }
            let goal = self.spent.saturating_sub(tokens - self.shape.budget).max(self.spent / 2);
            while let Some((slot, before)) = self.history.pop_if(|_| self.spent > goal) {
                self.spent = self.spent - self.spent_on(slot) + before.cost;
                self.sheets[slot].choice = before;
            }
        }
        Err(Error::Budget { budget: self.shape.budget, needed: tokens::count(&least) })
    }

    fn render(&self, listed: &[FileId]) -> String {
        let (mut files, mut names) = (String::new(), String::new());
        for sheet in &self.sheets {
            let is_named = sheet.choice.rung == Some(Rung::Name);
            *(if is_named { &mut names } else { &mut files }) += &sheet.render();
        }
        self.shape.format.pack(&files, &names, (self.remark)(listed).as_deref())
    }
}

/// `3 more files`, if there are more than the `listed` ones.
pub(super) fn more_files(total: usize, listed: &[FileId]) -> Option<String> {
    match total.saturating_sub(listed.len()) {
        0 => None,
        1 => Some("1 more file".to_owned()),
        count => Some(format!("{count} more files")),
    }
}
