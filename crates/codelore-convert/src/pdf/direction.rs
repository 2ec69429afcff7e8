//! Puts Hebrew and Arabic into the order in which they are read.
//!
//! A PDF says where each glyph is, and programs draw them in any order. So a line is first sorted
//! from left to right, and Unicode's bidirectional algorithm is then undone. That algorithm reverses
//! runs of text, so it undoes itself once it finds the same runs.

use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo, bidi_class};

use super::lines::{Line, WORD_GAP};
use crate::markup;

const BRACKETS: [(char, char); 4] = [('(', ')'), ('[', ']'), ('{', '}'), ('«', '»')];
/// `30 kg` and `kg 30` look alike in such a line, as do `Windows 11` and `11 Windows`. A number is
/// taken to follow a Latin word, unless that is one of these.
const UNITS: &str = "mg g kg mm cm m km ml ms s min h Hz kHz MHz GHz KB MB GB TB Mbps Gbps W kW \
    kWh V mAh px USD EUR GBP ILS NIS SAR AED";
/// How many more words must read rightly from the left than from the right to overrule the page.
const LEAST_EVIDENCE: isize = 2;

pub(super) fn is_right_to_left(character: char) -> bool {
    !character.is_ascii() && matches!(bidi_class(character), BidiClass::R | BidiClass::AL)
}

pub(super) fn put_in_reading_order(pages: &mut [Vec<Line>]) {
    let mixed = || pages.iter().flatten().filter(|line| !line.glyphs.is_empty());
    if mixed().next().is_none() {
        return;
    }
    let is_usual = pages.iter().flatten().map(|line| leaning(&line.text)).sum::<isize>() > 0;
    // A program that knows nothing of direction draws the first letter leftmost.
    let evidence: isize = mixed().map(|line| forwardness(&from_the_left(line))).sum();
    for page in pages {
        for line in page.iter_mut().filter(|line| !line.glyphs.is_empty()) {
            line.left = line.glyphs.iter().map(|glyph| glyph.left).fold(f64::MAX, f64::min);
            line.right = line.glyphs.iter().map(|glyph| glyph.right).fold(f64::MIN, f64::max);
        }
        let left = page.iter().map(|line| line.left).fold(f64::MAX, f64::min);
        let right = page.iter().map(|line| line.right).fold(f64::MIN, f64::max);
        for line in page.iter_mut().filter(|line| !line.glyphs.is_empty()) {
            if evidence < LEAST_EVIDENCE {
                let clusters = from_the_left(line);
                let is_flush = [line.left - left, right - line.right].map(|gap| gap < line.size);
                line.text = as_read(&clusters, starts_right(&clusters, is_flush, is_usual));
            }
            (line.text, line.glyphs) = (markup::one_line(&line.text), Vec::new());
        }
    }
}

/// Whether a line belongs to a paragraph that is read from the right. `is_flush` says which of the
/// page's margins it touches, and `is_usual` whether most of the document is read so.
fn starts_right(clusters: &[String], is_flush: [bool; 2], is_usual: bool) -> bool {
    let mut letters = clusters.iter().map(|text| leaning(text)).filter(|&leaning| leaning != 0);
    let is_mostly = letters.clone().sum::<isize>() > 0;
    let (leftmost, rightmost) = (letters.next(), letters.next_back());
    let is_stop =
        |text: Option<&String>| text.is_some_and(|text| text.ends_with(['.', '!', '?', '؟']));
    let marks = || clusters.iter().filter(|text| !text.trim().is_empty());
    match (is_stop(marks().next()), is_stop(marks().next_back())) {
        _ if leftmost > Some(0) && rightmost.is_none_or(|last| last > 0) && is_mostly => true,
        (true, false) => true,
        (false, true) => false,
        _ if is_flush == [false, true] && is_usual => true,
        _ if is_flush == [true, false] => is_mostly,
        _ => is_mostly || is_usual && rightmost > Some(0),
    }
}

/// Each letter with the marks on it, and a space for each gap.
fn from_the_left(line: &Line) -> Vec<String> {
    let text = |index: usize| &line.text[line.glyphs[index].text.clone()];
    let is_mark = |index: &usize| {
        let is_mark = |character| bidi_class(character) == BidiClass::NSM;
        !text(*index).is_empty() && text(*index).chars().all(is_mark)
    };
    let (marks, letters): (Vec<usize>, Vec<usize>) = (0..line.glyphs.len()).partition(is_mark);
    let mut clusters: Vec<_> =
        letters.iter().map(|&index| (&line.glyphs[index], text(index).to_owned())).collect();
    for mark in marks {
        // It is drawn just before or just after its letter, and starts near that letter's left end.
        let (next, x) = (letters.partition_point(|&letter| letter < mark), line.glyphs[mark].left);
        let distance = |index: &usize| (x - clusters[*index].0.left).abs();
        let near = next.saturating_sub(1)..clusters.len().min(next + 1);
        let near = near.filter(|&index| !clusters[index].1.trim().is_empty());
        if let Some(letter) = near.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            clusters[letter].1.push_str(text(mark));
        }
    }
    clusters.sort_by(|(a, _), (b, _)| (a.left + a.right).total_cmp(&(b.left + b.right)));
    let (mut texts, mut edge) = (Vec::new(), f64::MAX);
    for (glyph, text) in clusters {
        texts.extend((glyph.left > edge + WORD_GAP * line.size).then(|| " ".to_owned()));
        edge = if texts.is_empty() { glyph.right } else { edge.max(glyph.right) };
        texts.push(text);
    }
    texts.retain(|text| !text.is_empty());
    texts
}

fn as_read(clusters: &[String], starts_right: bool) -> String {
    let mut units: Vec<(char, &String)> = stand_ins(clusters).into_iter().zip(clusters).collect();
    // How a number binds depends on the letter that is read before it.
    if starts_right {
        units.reverse();
    }
    let stand_ins: String = units.iter().map(|(stand_in, _)| stand_in).collect();
    let base = if starts_right { Level::rtl() } else { Level::ltr() };
    let levels = ParagraphBidiInfo::new(&stand_ins, Some(base))
        .reordered_levels_per_char(0..stand_ins.len());
    let mut order = ParagraphBidiInfo::reorder_visual(&levels);
    if starts_right {
        order.reverse();
    }
    let read: Vec<_> =
        order.iter().map(|&index| (units[index].1.as_str(), levels[index].is_rtl())).collect();
    with_brackets_righted(&read)
}

/// One character for each cluster, of the class that it had when the line was laid out. Figures and
/// closing brackets after Latin letters count as Latin, which the reversed line would not show.
fn stand_ins(clusters: &[String]) -> Vec<char> {
    let (mut stand_ins, mut is_latin, mut open) = (Vec::new(), false, 0_usize);
    for text in clusters {
        let first = text.chars().find(|&character| is_right_to_left(character));
        let first = first.or(text.chars().next()).unwrap_or(' ');
        stand_ins.push(match bidi_class(first) {
            BidiClass::L => {
                is_latin = true;
                'a'
            }
            BidiClass::R | BidiClass::AL => {
                (is_latin, open) = (false, 0);
                first
            }
            BidiClass::EN if is_latin => 'a',
            BidiClass::ON if BRACKETS.iter().any(|(opening, _)| *opening == first) => {
                open += usize::from(is_latin);
                '!'
            }
            BidiClass::ON if open > 0 && BRACKETS.iter().any(|(_, closing)| *closing == first) => {
                open -= 1;
                'a'
            }
            BidiClass::EN | BidiClass::AN | BidiClass::ES | BidiClass::ET | BidiClass::CS => first,
            _ => '!',
        });
    }
    let mut start = 0;
    let words: Vec<&[String]> = clusters.split(|text| text.trim().is_empty()).collect();
    for (index, word) in words.iter().enumerate() {
        let is_unit = |word: &[String]| UNITS.split(' ').any(|unit| unit == word.concat());
        if index > 0 && is_unit(words[index - 1]) {
            for (stand_in, text) in stand_ins[start..].iter_mut().zip(*word) {
                *stand_in = text.chars().find(char::is_ascii_digit).unwrap_or(*stand_in);
            }
        }
        start += word.len() + 1;
    }
    stand_ins
}

/// A bracket in right-to-left text is drawn in mirror image, and programs differ in which of the two
/// they say it is. The spaces around them tell. Each cluster comes with whether it is in such text.
fn with_brackets_righted(read: &[(&str, bool)]) -> String {
    let mirrored = |text: &str| {
        BRACKETS.iter().find_map(|&(opening, closing)| match text.parse::<char>().ok()? {
            found if found == opening => Some((closing, 1)),
            found if found == closing => Some((opening, -1)),
            _ => None,
        })
    };
    let is_letter = |index: usize| {
        isize::from(read.get(index).is_some_and(|(text, _)| text.contains(char::is_alphanumeric)))
    };
    let fit = read.iter().enumerate().filter(|(_, (_, is_turned))| *is_turned).filter_map(
        |(index, (text, _))| {
            Some(mirrored(text)?.1 * (is_letter(index + 1) - is_letter(index.wrapping_sub(1))))
        },
    );
    let are_swapped = fit.sum::<isize>() < 0;
    let righted = |&(text, is_turned): &(&str, bool)| match mirrored(text) {
        Some((other, _)) if is_turned && are_swapped => other.to_string(),
        _ => text.to_owned(),
    };
    read.iter().map(righted).collect()
}

/// How many more letters are of a right-to-left script than of another.
fn leaning(text: &str) -> isize {
    let side = |character| match bidi_class(character) {
        BidiClass::R | BidiClass::AL => 1,
        BidiClass::L => -1,
        _ => 0,
    };
    text.chars().map(side).sum()
}

/// How many more words have a letter that only ends words on their right than on their left.
fn forwardness(clusters: &[String]) -> isize {
    let is_final = |text: Option<&String>| {
        isize::from(text.is_some_and(|text| text.starts_with(['ך', 'ם', 'ן', 'ף', 'ץ', 'ة', 'ى'])))
    };
    let words = clusters.split(|text| !text.contains(is_right_to_left));
    words.map(|word| is_final(word.last()) - is_final(word.first())).sum()
}
