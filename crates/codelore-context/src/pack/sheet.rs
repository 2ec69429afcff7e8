//! One file of a pack: which of its lines are shown, and what they cost.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use codelore_lang::{FileId, LineIndex};

use super::format::Sequel;
use super::{Format, PackedFile, Rung, format};
use codelore_text::notebook::{self, Listing, Notebook, Place};
use codelore_text::{secrets, tokens, tool_output};

/// Ranges of lines, from 0.
pub(super) type Lines = Vec<Range<usize>>;

pub(super) struct Sheet<'a> {
    pub(super) file: FileId,
    pub(super) path: &'a str,
    format: Format,
    reason: String,
    /// The text that the file's facts refer to, or the listing of a notebook.
    pub(super) source: String,
    /// Where a notebook's file has each line.
    places: Vec<Place>,
    /// Whether any of its lines may be shown. If not, it is at most named.
    pub(super) is_open: bool,
    pub(super) line_index: LineIndex,
    /// The same lines, with secrets masked. Most files that are offered never need them.
    lines: OnceCell<Vec<Line>>,
    overheads: OnceCell<Overheads>,
    pub(super) choice: Choice,
}

struct Line {
    /// As it is shown, with its line end.
    text: String,
    is_masked: bool,
    is_verbatim: bool,
    cost: OnceCell<usize>,
}

#[derive(Clone, Copy)]
struct Overheads {
    frame: usize,
    gap: usize,
    gap_before_closer: usize,
}

/// What is shown of a file.
#[derive(Clone, Default)]
pub(super) struct Choice {
    /// Absent while the pack does not even name the file.
    pub(super) rung: Option<Rung>,
    /// Sorted, and apart.
    lines: Lines,
    /// The sum of the tokens of its lines and its frame. Tokens seldom span lines, so this is close.
    pub(super) cost: usize,
}

/// No token has more bytes.
const LONGEST_TOKEN: usize = 128;
/// A gap of blank lines and closing brackets is filled if it is no longer than this.
const LONGEST_TRIVIAL_GAP: usize = 3;
/// The mark for a gap is indented like what it stands for, up to this.
const DEEPEST_MARK: usize = 40;

impl<'a> Sheet<'a> {
    pub(super) fn new(
        (file, path): (FileId, &'a str),
        text: String,
        mut reason: String,
        format: Format,
    ) -> Sheet<'a> {
        let (lines, overheads, choice) = Default::default();
        let Listing { text: source, places } = Listing::of_file(path, text);
        let line_index = LineIndex::new(&source);
        let is_raw = notebook::is_notebook(path) && places.is_empty() && !source.is_empty();
        let damage = is_raw.then(|| Notebook::parse(&source).err()).flatten();
        if let Some(cause) = &damage {
            reason += &format!(", not read as a notebook since {cause}");
        }
        let is_open = damage.is_none() && !tool_output::is_tool_output(path, &source);
        Sheet {
            file,
            path,
            format,
            reason,
            source,
            places,
            is_open,
            line_index,
            lines,
            overheads,
            choice,
        }
    }

    pub(super) fn line_count(&self) -> usize {
        self.line_index.line_count() as usize
    }

    /// The choice that only names the file.
    pub(super) fn named(&self) -> Choice {
        let cost = tokens::count(&self.format.name(self.path));
        Choice { rung: Some(Rung::Name), lines: Lines::new(), cost }
    }

    /// The present choice with `more` lines, unless that would cost more than `limit` in all.
    pub(super) fn with(&self, more: &[Range<usize>], rung: Rung, limit: usize) -> Option<Choice> {
        if !self.is_open {
            return None;
        }
        let count = self.line_count();
        let lines = self.joined(self.choice.lines.iter().chain(more).cloned().collect());
        let is_whole = count == 0 || lines.first() == Some(&(0..count));
        let (first, last) = (lines.first().map(|it| it.start), lines.last().map(|it| it.end));
        if first.is_none() && !is_whole {
            return None;
        }

        let overheads = self.overheads();
        let mut cost =
            overheads.frame + if is_whole || last == Some(count) { 0 } else { overheads.gap };
        for range in lines.iter().filter(|range| range.start > 0) {
            cost += if self.is_bare(range.clone()) {
                overheads.gap_before_closer
            } else {
                overheads.gap
            };
        }
        for line in lines.iter().flat_map(|range| &self.lines()[range.clone()]) {
            if cost + line.text.len() / LONGEST_TOKEN > limit {
                return None;
            }
            // A blank line joins the token that ends the line before it.
            cost += line
                .cost
                .get_or_init(|| if line.text == "\n" { 0 } else { tokens::count(&line.text) });
        }
        let rung = if is_whole { Some(Rung::Whole) } else { self.choice.rung.max(Some(rung)) };
        (cost <= limit).then_some(Choice { rung, lines, cost })
    }

    /// The file's part of the text: its section, or its entry in the closing list.
    pub(super) fn render(&self) -> String {
        let rung = match self.choice.rung {
            None => return String::new(),
            Some(Rung::Name) => return self.format.name(self.path),
            Some(rung) => rung,
        };
        let (mut body, mut next) = (String::new(), 0);
        for range in &self.choice.lines {
            let is_closer = self.is_bare(range.clone());
            body += &self.gap(
                next..range.start,
                if is_closer { Sequel::Closer } else { self.sequel(range.start) },
            );
            body.extend(self.lines()[range.clone()].iter().map(|line| line.text.as_str()));
            next = range.end;
        }
        let last_line = self.line_count();
        let in_notebook =
            self.places.last().map(|last| Sequel::EndOfNotebook { last_cell: last.cell });
        body += &self.gap(next..last_line, in_notebook.unwrap_or(Sequel::End { last_line }));
        self.format.file(self.path, rung, &self.reason, &body)
    }

    pub(super) fn describe(&self) -> Option<PackedFile> {
        let rung = self.choice.rung?;
        let (mut lines, mut masked_lines) = (Vec::<[u32; 2]>::new(), Vec::new());
        let mut shown = Vec::<Range<u32>>::new();
        for index in self.choice.lines.iter().cloned().flatten() {
            let (line, number) = (&self.lines()[index], self.file_line(index));
            masked_lines.extend(line.is_masked.then_some(number));
            match shown.last_mut() {
                Some(last) if last.end == number => last.end += 1,
                Some(last) if last.contains(&number) => {}
                _ => shown.push(number..number + 1),
            }
            match lines.last_mut() {
                _ if !line.is_verbatim || rung == Rung::Outline => {}
                Some([_, last]) if *last + 1 == number => *last = number,
                _ => lines.push([number; 2]),
            }
        }
        Some(PackedFile {
            file: self.file,
            reason: self.reason.clone(),
            rung,
            lines,
            shown,
            masked_lines,
        })
    }

    fn file_line(&self, index: usize) -> u32 {
        self.places.get(index).map_or(index as u32 + 1, |place| place.file_line)
    }

    /// How a mark for dropped lines names the line with this index.
    fn sequel(&self, index: usize) -> Sequel {
        self.places.get(index).map_or(Sequel::Line(index + 1), |&place| Sequel::InNotebook(place))
    }

    /// Sorts ranges, and joins those that touch or that only blank lines and brackets keep apart.
    fn joined(&self, mut ranges: Lines) -> Lines {
        let count = self.line_count();
        let is_trivial = |gap: Range<usize>| {
            gap.is_empty() || gap.len() <= LONGEST_TRIVIAL_GAP && self.is_bare(gap)
        };
        ranges.retain(|range| range.start < range.end.min(count));
        ranges.sort_unstable_by_key(|range| range.start);
        let mut joined = Lines::new();
        for Range { start, end } in ranges {
            let end = end.min(count);
            match joined.last_mut() {
                Some(last) if is_trivial(last.end..start) => last.end = last.end.max(end),
                None if is_trivial(0..start) => joined.push(0..end),
                _ => joined.push(start..end),
            }
        }
        joined
            .last_mut()
            .filter(|last| is_trivial(last.end..count))
            .into_iter()
            .for_each(|last| last.end = count);
        joined
    }

    /// Whether the lines are blank, or only close something.
    fn is_bare(&self, lines: Range<usize>) -> bool {
        self.lines()[lines]
            .iter()
            .all(|line| line.text.bytes().all(|it| b" \t\n)]};,*/\"'".contains(&it)))
    }

    fn gap(&self, dropped: Range<usize>, sequel: Sequel) -> String {
        if dropped.is_empty() {
            return String::new();
        }
        let mut texts = self.lines()[dropped.clone()].iter().map(|line| line.text.as_str());
        let first = texts.find(|text| !text.trim().is_empty()).unwrap_or_default();
        let indentation = &first[..first.len() - first.trim_start_matches([' ', '\t']).len()];
        format::gap(self.path, &indentation[..indentation.len().min(DEEPEST_MARK)], sequel)
    }

    fn overheads(&self) -> Overheads {
        *self.overheads.get_or_init(|| Overheads {
            frame: tokens::count(&self.format.file(self.path, Rung::Excerpts, &self.reason, "")),
            gap: tokens::count(&format::gap(
                self.path,
                "    ",
                self.sequel(self.line_count().saturating_sub(1)),
            )),
            gap_before_closer: tokens::count(&format::gap(self.path, "    ", Sequel::Closer)),
        })
    }

    fn lines(&self) -> &[Line] {
        self.lines.get_or_init(|| {
            let masked = secrets::mask(&self.source);
            let pairs = self.source.split_terminator('\n').zip(masked.split_terminator('\n'));
            let line = |(written, masked): (&str, &str)| {
                let (shown, is_masked) = (self.format.line(masked), written != masked);
                let is_verbatim =
                    !is_masked && self.places.is_empty() && matches!(shown, Cow::Borrowed(_));
                Line {
                    text: [&shown, "\n"].concat(),
                    is_masked,
                    is_verbatim,
                    cost: OnceCell::new(),
                }
            };
            pairs.map(line).collect()
        })
    }

    /// The line, from 0, that holds the byte at `offset`.
    pub(super) fn line_of(&self, offset: u32) -> usize {
        self.line_index.line_of(offset) as usize - 1
    }
}
