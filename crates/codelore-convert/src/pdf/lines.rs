//! From characters at positions to lines.

use std::ops::Range;

use pdf_extract::{ColorSpace, MediaBox, OutputDev, OutputError, Path, PathOp, Transform};
use unicode_normalization::UnicodeNormalization;

use super::direction::is_right_to_left;
use crate::markup;

// Distances are in units of the font's size.
pub(super) const WORD_GAP: f64 = 0.12;
const LINE_STEP: f64 = 0.6;

#[derive(Default)]
pub(super) struct Line {
    pub(super) text: String,
    pub(super) left: f64,
    pub(super) right: f64,
    pub(super) y: f64,
    /// That of its first letter.
    pub(super) size: f64,
    /// In the order of drawing. They are kept only for a line with right-to-left letters.
    pub(super) glyphs: Vec<Glyph>,
}

#[derive(Clone)]
pub(super) struct Glyph {
    /// Where in the line's text it is. A ligature has several letters.
    pub(super) text: Range<usize>,
    pub(super) left: f64,
    pub(super) right: f64,
}

/// Collects the lines of a page in the order that they are drawn, which is as a rule that of reading.
pub(super) struct Lines<'a> {
    lines: Vec<Line>,
    has_letter: bool,
    actual_texts: &'a [String],
    /// The stretch of glyphs for which one of those stands.
    stretch: Option<Stretch<'a>>,
}

struct Stretch<'a> {
    /// None once it is written.
    text: Option<&'a str>,
    /// How many stretches are open inside it.
    depth: usize,
}

impl<'a> Lines<'a> {
    pub(super) fn new(actual_texts: &'a [String]) -> Lines<'a> {
        Lines { lines: Vec::new(), has_letter: false, actual_texts, stretch: None }
    }

    pub(super) fn finish(mut self) -> Vec<Line> {
        for line in self.lines.iter_mut().filter(|line| !line.text.contains(is_right_to_left)) {
            (line.text, line.glyphs) = (markup::one_line(&line.text), Vec::new());
        }
        self.lines.retain(|line| !line.text.is_empty());
        self.lines
    }
}

impl OutputDev for Lines<'_> {
    fn output_character(
        &mut self,
        matrix: &Transform,
        width: f64,
        _spacing: f64,
        font_size: f64,
        character: &str,
    ) -> Result<(), OutputError> {
        // OCR programs write right-to-left words in mirror image, so that they advance leftwards.
        let is_mirrored = matrix.m11 < 0.0 && matrix.m11 * matrix.m22 < matrix.m12 * matrix.m21;
        let sign = if is_mirrored { -1.0 } else { 1.0 };
        // Measured along the baseline, so that a page that is turned reads like any other.
        let scale = matrix.m11.hypot(matrix.m12).max(f64::MIN_POSITIVE);
        let (along, across) = (sign * matrix.m11 / scale, sign * matrix.m12 / scale);
        let (x, y) =
            (matrix.m31 * along + matrix.m32 * across, matrix.m32 * along - matrix.m31 * across);
        let width = width * font_size * scale;
        let (left, right) = if is_mirrored { (x - width, x) } else { (x, x + width) };
        let size = (font_size * matrix.m21.hypot(matrix.m22)).abs();

        let text = self.stretch.as_mut().map_or(Some(character), |stretch| stretch.text.take());
        let is_beside = |line: &Line| (y - line.y).abs() <= LINE_STEP * size.max(line.size);
        let Some(text) = text else {
            if let Some(line) = self.lines.last_mut().filter(|line| is_beside(line)) {
                line.widen(left, right);
            }
            return Ok(());
        };
        if !self.lines.last().is_some_and(is_beside) {
            self.lines.push(Line { left, right: left, y, size, ..Line::default() });
            self.has_letter = false;
        }
        let Some(line) = self.lines.last_mut() else { return Ok(()) };
        if left > line.right + WORD_GAP * size || left < line.right - 2.0 * size {
            line.text.push(' ');
        }
        if !self.has_letter && text.contains(char::is_alphabetic) {
            (line.size, line.y, self.has_letter) = (size, y, true);
        }
        let start = line.text.len();
        text.chars().for_each(|character| push_plain(&mut line.text, character));
        line.glyphs.push(Glyph { text: start..line.text.len(), left, right });
        line.right = right;
        Ok(())
    }

    /// Opens a stretch: see [`super::prepare::Prepared::actual_texts`].
    fn stroke(
        &mut self,
        _: &Transform,
        _: &ColorSpace,
        _: &[f64],
        path: &Path,
    ) -> Result<(), OutputError> {
        match (&mut self.stretch, path.ops.first()) {
            (Some(outer), _) => outer.depth += 1,
            (None, Some(&PathOp::MoveTo(index, _))) => {
                let text = self.actual_texts.get(index as usize).map(String::as_str);
                self.stretch = Some(Stretch { text, depth: 0 });
            }
            _ => {}
        }
        Ok(())
    }

    /// Closes a stretch.
    fn fill(
        &mut self,
        _: &Transform,
        _: &ColorSpace,
        _: &[f64],
        _: &Path,
    ) -> Result<(), OutputError> {
        match &mut self.stretch {
            Some(open) if open.depth > 0 => open.depth -= 1,
            _ => self.stretch = None,
        }
        Ok(())
    }

    fn begin_page(
        &mut self,
        _: u32,
        _: &MediaBox,
        _: Option<(f64, f64, f64, f64)>,
    ) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_page(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn begin_word(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_word(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_line(&mut self) -> Result<(), OutputError> {
        Ok(())
    }
}

impl Line {
    /// Takes a glyph that has no text of its own as part of the one before it.
    fn widen(&mut self, left: f64, right: f64) {
        if let Some(last) = self.glyphs.last_mut().filter(|_| right > left) {
            // A mark has no width, and says little about where its letter is.
            let is_mark = last.right <= last.left;
            last.left = if is_mark { left } else { last.left.min(left) };
            last.right = if is_mark { right } else { last.right.max(right) };
            self.right = last.right;
        }
    }
}

/// Writes ligatures, and the shapes that Arabic and Hebrew letters take, as the letters themselves.
fn push_plain(text: &mut String, character: char) {
    match character {
        '\u{ad}' => text.push('-'),
        '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' => {
            // A vowel sign that stands alone is defined as one above a space.
            text.extend(std::iter::once(character).nfkc().skip_while(|&first| first == ' '));
        }
        _ => text.push(character),
    }
}
