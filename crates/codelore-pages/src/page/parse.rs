//! Splits a text into passages, and finds the kind and the owner of each.

use std::ops::Range;

use super::comment::{BUILD, Comment, comments, fields};
use super::layout::{Block, Layout, line_end, line_start};
use super::{Kind, Owner, Passage, Provenance, derived, reflow};
use crate::lore;

pub(super) struct Parsed {
    pub(super) passages: Vec<Passage>,
    /// The line of a code block that is not closed before the next generated line.
    pub(super) open_fence: Option<usize>,
    /// What looks like an anchor and is in no comment that can be read, each with its line.
    pub(super) stray_anchors: Vec<(usize, String)>,
}

/// A comment that is not inside code.
struct Mark<'a> {
    range: Range<usize>,
    /// Present if it is one of ours.
    comment: Option<Comment<'a>>,
}

struct Splitter<'a> {
    text: &'a str,
    layout: &'a Layout,
    marks: &'a [Mark<'a>],
    passages: Vec<Passage>,
    /// Where each of them is in the text.
    ranges: Vec<Range<usize>>,
    /// How far the text has been split, and the number of that line.
    done: usize,
    line: usize,
}

pub(super) fn parse(text: &str) -> Parsed {
    let layout = &Layout::of(text);
    let is_example = |range: &Range<usize>| {
        // A stray backtick can draw a comment into a span, but no span ends with its line open.
        let ends_line = || text[range.end..line_end(text, range.end)].trim().is_empty();
        layout.is_in_code_block(range.start) || layout.is_in_code_span(range.start) && !ends_line()
    };
    let found = comments(text).filter(|range| !is_example(range) && !lore::is_prefix(text, range));
    let marks: Vec<Mark<'_>> =
        found.map(|range| Mark { comment: Comment::parse(&text[range.clone()]), range }).collect();
    let (passages, ranges) = Default::default();
    let mut splitter = Splitter { text, layout, marks: &marks, passages, ranges, done: 0, line: 1 };
    splitter.split();
    let stray_anchors = splitter.stray_anchors();
    let mut passages = splitter.passages;
    lore::mark_edited(&mut passages);
    derived::mark_sections(&mut passages);
    passages.iter_mut().enumerate().for_each(|(index, passage)| passage.position = Some(index));
    let open_fence = layout.open_fence.map(|at| 1 + count_lines(&text[..at]));
    Parsed { passages, open_fence, stray_anchors }
}

impl<'a> Splitter<'a> {
    fn split(&mut self) {
        let mut blocks = self.layout.blocks.iter().peekable();
        for (index, mark) in self.marks.iter().enumerate() {
            while let Some(block) = blocks.next_if(|block| block.range.start <= mark.range.start) {
                self.block(block);
            }
            match &mark.comment {
                _ if mark.range.start < self.done => {}
                Some(comment) if comment.begins => self.marked_block(index, comment),
                Some(comment) if let Some(row) = self.row_around(mark, comment) => {
                    self.push_row(row)
                }
                Some(comment) => self.sentence(mark.range.clone(), comment),
                None => self.other_comment(mark.range.clone()),
            }
        }
        blocks.for_each(|block| self.block(block));
        self.lines_up_to(self.text.len());
    }

    fn block(&mut self, block: &Block) {
        // Each row of a generated table is a passage, which its comment makes.
        let has_id = |mark: &Mark<'_>| mark.comment.as_ref().is_some_and(|it| it.id.is_some());
        let is_generated =
            block.kind == Kind::Table && self.marks_in(block.range.clone()).any(has_id);
        if block.range.start >= self.done && !is_generated {
            let mut passage = self.unstamped(block.range.clone(), block.kind);
            if !self.text[block.range.clone()].lines().all(lore::could_have_written) {
                passage.owner = Owner::Person;
            }
            self.lines_up_to(block.range.start);
            self.push(block.range.clone(), passage);
        }
    }

    /// The row that a comment is in, even if an editor has wrapped it or the table is broken. The head
    /// of a table has the rule below it.
    fn row_around(
        &self,
        mark: &Mark<'_>,
        comment: &Comment<'_>,
    ) -> Option<(Range<usize>, Passage)> {
        const MOST_LINES: usize = 64;
        let text = self.text;
        let below = |end: usize| {
            &text[(end + 1).min(text.len())..line_end(text, (end + 1).min(text.len()))]
        };
        let mut end = line_end(text, mark.range.end);
        if text[mark.range.end..end].trim().is_empty() && below(end).trim() == "|" {
            end += 1 + below(end).len();
        }
        let (cells, rule) = (end, below(end));
        if rule.starts_with('|') && rule.contains('-') && rule.chars().all(|it| "|-: ".contains(it))
        {
            end += 1 + rule.len();
        }
        let own_line = line_start(text, mark.range.start);
        let above = |&start: &usize| Some(line_start(text, start.checked_sub(1)?));
        let starts = std::iter::successors(Some(own_line), above).take(MOST_LINES);
        let starts =
            starts.take_while(|&start| start >= self.done && !text[start..].starts_with('\n'));
        let mut rows = starts.filter(|&start| text[start..].starts_with('|')).map(|start| {
            let mut passage = self.unstamped(start..cells, Kind::Table);
            if passage.text.contains('\n') {
                passage.text = crate::markdown::single_spaced(&passage.text);
            }
            passage.text += &text[cells..end];
            let is_alone = self.marks_in(start..end).count() == 1;
            passage.owner = if is_alone { comment.owner_of(&passage.text) } else { Owner::Person };
            (start..end, passage)
        });
        let nearest = rows.next()?;
        let (range, passage) = match nearest.1.owner {
            Owner::Person => rows
                .find(|(_, it)| it.owner != Owner::Person)
                .or(Some(nearest).filter(|it| it.0.start == own_line))?,
            _ => nearest,
        };
        // A person may have put an anchor of their own before ours.
        let ours = self
            .marks_in(range.clone())
            .filter_map(|it| it.comment.as_ref())
            .find(|it| it.id.is_some());
        Some((range, stamped(passage, ours.unwrap_or(comment))))
    }

    fn push_row(&mut self, (range, passage): (Range<usize>, Passage)) {
        self.lines_up_to(range.start);
        self.push(range, passage);
    }

    fn marks_in(&self, range: Range<usize>) -> impl Iterator<Item = &'a Mark<'a>> + use<'a> {
        let first = self.marks.partition_point(|mark| mark.range.start < range.start);
        self.marks[first..].iter().take_while(move |mark| mark.range.end <= range.end)
    }

    /// What stands between the marker at `index` and the next one.
    fn marked_block(&mut self, index: usize, comment: &Comment<'_>) {
        let (text, marker) = (self.text, self.marks[index].range.clone());
        let is_end =
            |mark: &Mark<'_>| fields(&text[mark.range.clone()]).map(|(_, field)| field).eq(["end"]);
        let is_marker = |mark: &&Mark<'_>| {
            is_end(mark) || mark.comment.as_ref().is_some_and(|comment| comment.begins)
        };
        let end = self.marks[index + 1..].iter().find(is_marker).filter(|mark| is_end(mark));
        let inside = marker.end..end.map_or(marker.end, |end| end.range.start);
        // Formatters put blank lines inside the markers.
        let first = inside.end - text[inside.clone()].trim_start().len();
        let start =
            Some(line_start(text, first)).filter(|&start| start >= inside.start).unwrap_or(first);
        let words = text[start..inside.end].trim_end();
        let kind = match self.layout.block_at(first) {
            Some(block) if !words.is_empty() => block.kind,
            _ => kind_of_line(words),
        };
        let mut passage = self.unstamped(start..start + words.len(), kind);
        let last = end.map_or(marker.end, |end| end.range.end);
        let beside = [line_start(text, marker.start)..marker.start, last..line_end(text, last)];
        // What a person typed beside a marker must not be left without it.
        if beside.into_iter().all(|range| text[range].trim().is_empty()) {
            passage.owner = comment.owner_of(words);
        }
        passage.line = if words.is_empty() { 0 } else { count_lines(&text[marker.start..start]) };
        self.lines_up_to(marker.start);
        self.push(marker.start..last, stamped(passage, comment));
    }

    /// The sentence that a comment ends.
    fn sentence(&mut self, mark: Range<usize>, comment: &Comment<'_>) {
        let before = &self.text[self.done..mark.start];
        let follows_directly = before.trim().is_empty() && count_lines(before) < 2;
        if let Some((last, range)) = self.passages.last_mut().zip(self.ranges.last_mut())
            && follows_directly
            && last.kind.is_body()
        {
            // A person has added an anchor to a block, or to a line that has a comment already.
            let end = past_trailing_space(self.text, mark.end);
            last.raw.push_str(&self.text[self.done..end]);
            last.provenance.absorb(&comment.provenance);
            self.line += count_lines(&self.text[self.done..end]);
            (last.owner, last.extent[1], range.end, self.done) =
                (Owner::Person, self.line, end, end);
            return;
        }
        let (start, text, owner) = match before.trim().is_empty() {
            true => (mark.start, String::new(), Owner::Person),
            false => reflow::sentence(self.text, self.done..mark.start, comment),
        };
        let starts_line = self.text[line_start(self.text, start)..start].trim().is_empty();
        let kind = if starts_line || text.is_empty() { kind_of_line(&text) } else { Kind::Prose };
        let provenance = lore::split_prefix(&self.text[start..mark.start]).0.unwrap_or_default();
        self.lines_up_to(start);
        let passage = Passage { provenance, ..Passage::plain(&text, kind, owner) };
        self.push(start..mark.end, stamped(passage, comment));
    }

    /// A comment with no provenance is a passage unless it is only a part of a line.
    fn other_comment(&mut self, mark: Range<usize>) {
        let start = line_start(self.text, mark.start).max(self.done);
        let ends_line = self.text[mark.end..line_end(self.text, mark.end)].trim().is_empty();
        let source = &self.text[mark.clone()];
        if self.text[start..mark.start].trim().is_empty() && (ends_line || source.contains('\n')) {
            self.lines_up_to(mark.start);
            self.push(mark, Passage::plain(source, Kind::Comment, Owner::Person));
        }
    }

    /// Each line up to `end` that is not blank is a passage.
    fn lines_up_to(&mut self, end: usize) {
        loop {
            let first = end - self.text[self.done..end].trim_start().len();
            if first == end {
                return;
            }
            let start = Some(line_start(self.text, first)).filter(|&start| start >= self.done);
            let is_joined = start.is_none();
            let start = start.unwrap_or(first);
            let line = self.text[start..end].split('\n').next().unwrap_or_default().trim_end();
            let kind =
                if is_joined { Kind::Prose } else { kind_of_line(lore::split_prefix(line).1) };
            let passage = self.unstamped(start..start + line.len(), kind);
            self.push(start..start + line.len(), passage);
        }
    }

    /// Text that no sum vouches for, with the provenance of the comments in it.
    fn unstamped(&self, range: Range<usize>, kind: Kind) -> Passage {
        let (mut provenance, mut text, mut copied) =
            (Provenance::default(), String::new(), range.start);
        for mark in self.marks_in(range.clone()) {
            if let Some(comment) = &mark.comment {
                provenance.absorb(&comment.provenance);
                text.push_str(self.text[copied..mark.range.start].trim_end_matches(' '));
                copied = mark.range.end;
            }
        }
        text.push_str(&self.text[copied..range.end]);
        let has_own_comment = copied > range.start;
        let lines = text.split('\n').map(lore::split_prefix).map(|(prefix, line)| {
            provenance.absorb(&prefix.unwrap_or_default());
            line
        });
        let text = lines.collect::<Vec<_>>().join("\n");
        let is_by_lore = !provenance.is_empty() && !has_own_comment;
        let owner = if is_by_lore { Owner::Model } else { Owner::Person };
        Passage { provenance, ..Passage::plain(&text, kind, owner) }
    }

    /// Adds a passage, with the white space that shares its first and last line.
    fn push(&mut self, mut range: Range<usize>, mut passage: Passage) {
        let text = self.text;
        let first_line = line_start(text, range.start);
        if first_line >= self.done {
            range.start = first_line;
            let above = &text[self.done..first_line];
            let is_first = self.passages.is_empty();
            passage.gap =
                above.split_once('\n').filter(|_| !is_first).map_or(above, |(_, gap)| gap).into();
        } else {
            passage.joint = Some(text[self.done..range.start].to_owned());
        }
        range.end = past_trailing_space(text, range.end);
        let first = self.line + count_lines(&text[self.done..range.start]);
        (self.line, self.done) = (first + count_lines(&text[range.clone()]), range.end);
        passage.line += first;
        passage.extent = [first, self.line];
        passage.raw = text[range.clone()].to_owned();
        self.passages.push(passage);
        self.ranges.push(range);
    }

    fn stray_anchors(&self) -> Vec<(usize, String)> {
        let mut strays = Vec::new();
        let suspects = self.passages.iter().zip(&self.ranges).filter(|(passage, _)| {
            passage.owner == Owner::Person
                && passage.kind != Kind::Code
                && passage.raw.contains('@')
                // That is how a model's text in a spec is kept from being a comment.
                && !passage.raw.contains("\\<!–")
        });
        for (passage, range) in suspects {
            let (mut at, mut line) = (range.start, passage.extent[0]);
            for word in passage.raw.split_inclusive(char::is_whitespace) {
                let inside = word.rsplit("<!--").next().and_then(|rest| rest.split("-->").next());
                let bare = inside.unwrap_or(word).trim_end().trim_end_matches(['-', '>']);
                let stored = bare.strip_prefix("code:").unwrap_or(bare);
                let is_read = bare != stored
                    && passage.provenance.anchors.iter().any(|anchor| anchor == stored);
                let is_example = self.layout.is_in_code_span(at + word.find('@').unwrap_or(0));
                if looks_like_anchor(stored) && !is_read && !is_example {
                    strays.push((line, stored.to_owned()));
                }
                (at, line) = (at + word.len(), line + count_lines(word));
            }
        }
        strays
    }
}

/// The end of the line if only white space is left of it, or else `at`.
fn past_trailing_space(text: &str, at: usize) -> usize {
    let rest = text[at..].trim_start_matches(|next: char| next != '\n' && next.is_whitespace());
    if rest.is_empty() || rest.starts_with('\n') { text.len() - rest.len() } else { at }
}

fn stamped(mut passage: Passage, comment: &Comment<'_>) -> Passage {
    passage.provenance.absorb(&comment.provenance);
    passage.sum = comment.sum.map(str::to_owned);
    passage.id = comment.id.filter(|_| comment.author == Some(BUILD)).map(str::to_owned);
    passage
}

/// Whether a word is a path, an `@` and a basis.
fn looks_like_anchor(word: &str) -> bool {
    word.rsplit_once('@').is_some_and(|(target, basis)| {
        let kind = basis.split(':').next().unwrap_or_default().as_bytes();
        target.contains(['.', '/', '#'])
            && !target.contains("://")
            && matches!(kind, [b'p' | b's' | b'b' | b'd' | b't' | b'u' | b'x' | b'f', b'1' | b'2'])
    })
}

fn kind_of_line(line: &str) -> Kind {
    match heading_level(line) {
        Some(_) => Kind::Heading,
        None if line.trim().is_empty() => Kind::Comment,
        None if line.starts_with('|') && line.ends_with('|') => Kind::Table,
        None => Kind::Prose,
    }
}

pub(super) fn count_lines(text: &str) -> usize {
    memchr::memchr_iter(b'\n', text.as_bytes()).count()
}

/// The run of backticks or tildes with which a line opens or closes a code block.
pub fn fence(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let mark = line.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let (run, rest) = line.split_at(line.len() - line.trim_start_matches(mark).len());
    (run.len() >= 3 && !(mark == '`' && rest.contains('`'))).then_some(run)
}

pub(super) fn heading_level(line: &str) -> Option<usize> {
    let level = line.bytes().take_while(|&byte| byte == b'#').count();
    ((1..=6).contains(&level) && line[level..].starts_with([' ', '\t'])).then_some(level)
}

pub(crate) fn is_item(line: &str) -> bool {
    let line = line.trim_start();
    let number = line.trim_start_matches(|character: char| character.is_ascii_digit());
    let marks: &[char] = if number.len() < line.len() { &['.', ')'] } else { &['-', '*', '+'] };
    number.strip_prefix(marks).is_some_and(|rest| rest.starts_with([' ', '\t']))
}
