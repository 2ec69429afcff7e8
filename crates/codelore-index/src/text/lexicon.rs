//! Text to terms.
//!
//! A word is a run of letters, digits and underscores. Its terms are the stem of each of its parts
//! and, if there are several, of all of them joined: `parse_args` and `ParseArgs` both give `pars`,
//! `arg` and `parsearg`. A script that is written without spaces gives each character and each
//! pair of neighbours. Accents are folded first, so `café` gives what `cafe` does.

use std::borrow::Cow;
use std::ops::Range;

use codelore_text::fold;
use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

/// A term as the index knows it: by a hash, so that it needs to store no strings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Term(pub(super) u64);

/// Numbers terms from 0 as they are first seen. Nearly every word of a text has occurred before,
/// and then costs one lookup.
#[derive(Clone, Default)]
pub struct Lexicon {
    terms: Vec<Term>,
    numbers: FxHashMap<Term, u32>,
    /// By the hash of a word as it is written: its stretch of `spellings`.
    words: FxHashMap<u64, [u32; 2]>,
    spellings: Vec<u32>,
    /// By the hash of a part in lower case: the number of its stem.
    stems: FxHashMap<u64, u32>,
    lower_case: String,
    /// A bit for the first byte of each term.
    initials: u64,
    /// The same for the parts that need not be told apart.
    unwanted_initials: u64,
}

/// Longer runs are encoded data.
const LONGEST_WORD: usize = 100;

impl Lexicon {
    /// Calls `visit` with the position of each word of `text`, and the numbers of its terms. The
    /// term for a whole word comes last.
    pub fn read(&mut self, text: &str, mut visit: impl FnMut(Range<usize>, &[u32])) {
        let mut at = 0;
        while let Some(word) = next_word(text, at) {
            at = word.end;
            let hash = xxh3_64(&text.as_bytes()[word.clone()]);
            let [start, end] = match self.words.get(&hash) {
                Some(&stretch) => stretch,
                None => self.learn(&text[word.clone()], hash),
            };
            visit(word, &self.spellings[start as usize..end as usize]);
        }
    }

    /// A copy for finding the terms so far in other texts. Stemming keeps a word's first letter, so
    /// a part that starts like none of them is not stemmed, and gets a number that is none of theirs.
    pub fn closed(&self) -> Lexicon {
        Lexicon { unwanted_initials: !self.initials, ..self.clone() }
    }

    /// The terms so far, by their numbers.
    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    /// Appends the numbers of the terms of `text`, without remembering its words.
    pub(super) fn spell(&mut self, text: &str, numbers: &mut Vec<u32>) {
        let mut at = 0;
        while let Some(word) = next_word(text, at) {
            at = word.end;
            self.spell_word(&text[word], numbers);
        }
    }

    fn learn(&mut self, word: &str, hash: u64) -> [u32; 2] {
        let mut spellings = std::mem::take(&mut self.spellings);
        let start = spellings.len() as u32;
        self.spell_word(word, &mut spellings);
        let stretch = [start, spellings.len() as u32];
        self.spellings = spellings;
        self.words.insert(hash, stretch);
        stretch
    }

    fn spell_word(&mut self, word: &str, numbers: &mut Vec<u32>) {
        let Cow::Owned(folded) = fold::accents(word) else {
            return self.spell_folded(word, numbers);
        };
        // Folding can make several words of one, as of `½`.
        let mut at = 0;
        while let Some(word) = next_word(&folded, at) {
            at = word.end;
            self.spell_folded(&folded[word], numbers);
        }
    }

    fn spell_folded(&mut self, word: &str, numbers: &mut Vec<u32>) {
        if word.starts_with(is_unspaced) {
            let mut previous = None;
            for (at, character) in word.char_indices() {
                let end = at + character.len_utf8();
                let starts = [Some(at), previous.replace(at)].into_iter().flatten();
                numbers.extend(starts.map(|start| self.number_of(&word[start..end])));
            }
        } else if word.len() <= LONGEST_WORD {
            let before = numbers.len();
            numbers.extend(parts(word).map(|part| self.number_of_stem(part)));
            if numbers.len() > before + 1 {
                numbers.push(self.number_of_stem(word));
            }
        }
    }

    fn number_of_stem(&mut self, part: &str) -> u32 {
        if part.starts_with(|first: char| first.is_ascii_alphanumeric())
            && self.unwanted_initials & initial(part) != 0
        {
            return u32::MAX;
        }
        let mut lower_case = std::mem::take(&mut self.lower_case);
        lower_case.clear();
        if part.is_ascii() {
            lower_case.extend(part.split('_'));
            lower_case.make_ascii_lowercase();
        } else {
            lower_case.extend(part.chars().filter(|&it| it != '_').flat_map(char::to_lowercase));
        }
        let number = if may_have_ending(&lower_case) {
            let hash = xxh3_64(lower_case.as_bytes());
            self.stems.get(&hash).copied().unwrap_or_else(|| {
                let number = self.number_of(&Stemmer::create(Algorithm::English).stem(&lower_case));
                self.stems.insert(hash, number);
                number
            })
        } else {
            self.number_of(&lower_case)
        };
        self.lower_case = lower_case;
        number
    }

    fn number_of(&mut self, stem: &str) -> u32 {
        let term = Term(xxh3_64(stem.as_bytes()));
        *self.numbers.entry(term).or_insert_with(|| {
            self.initials |= initial(stem);
            self.terms.push(term);
            self.terms.len() as u32 - 1
        })
    }
}

fn initial(word: &str) -> u64 {
    1 << (word.bytes().next().unwrap_or(0).to_ascii_lowercase() % 64)
}

/// Every ending that the English stemmer removes has one of these last letters, so the stemmer,
/// which is slow, need not see the other words.
fn may_have_ending(word: &str) -> bool {
    word.ends_with(['c', 'd', 'e', 'g', 'i', 'l', 'm', 'n', 'r', 's', 't', 'y'])
        && word.bytes().all(|byte| byte.is_ascii_lowercase())
}

/// The first word at or after `from`. ASCII is read without decoding, since most text is.
fn next_word(text: &str, from: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let character_at = |at: usize| text[at..].chars().next();
    let mut start = from;
    let unspaced = loop {
        start += bytes[start..].iter().position(|&it| !it.is_ascii() || IS_WORD[it as usize])?;
        if bytes[start].is_ascii() {
            break false;
        }
        match character_at(start)? {
            letter if is_letter(letter) => break is_unspaced(letter),
            other => start += other.len_utf8(),
        }
    };
    let mut end = start;
    loop {
        if !unspaced {
            end += bytes[end..].iter().take_while(|&&it| IS_WORD[it as usize]).count();
        }
        if bytes.get(end).is_none_or(u8::is_ascii) {
            return Some(start..end);
        }
        match character_at(end)? {
            letter if is_letter(letter) && is_unspaced(letter) == unspaced => {
                end += letter.len_utf8()
            }
            _ => return Some(start..end),
        }
    }
}

static IS_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

/// The blocks of alphabets count whole, bar their commas and stops. That keeps a word together with
/// its marks, and spares a slow search in Unicode's tables.
fn is_letter(character: char) -> bool {
    match character {
        '\u{589}' | '\u{5be}' | '\u{60c}' | '\u{61b}' | '\u{61f}' | '\u{6d4}' | '\u{964}'
        | '\u{965}' | '\u{104a}' | '\u{104b}' | '\u{1362}' | '\u{17d4}' => false,
        '\u{f8}'..='\u{1fff}'
        | '\u{3041}'..='\u{30fa}'
        | '\u{4e00}'..='\u{9fff}'
        | '\u{ac00}'..='\u{d7a3}'
        | '＿' => true,
        '\u{c0}'..='\u{f7}' => !matches!(character, '×' | '÷'),
        _ => character.is_alphanumeric(),
    }
}

/// Thai, Lao, Burmese, Khmer, Chinese and Japanese, and Korean, whose words carry their particles.
fn is_unspaced(character: char) -> bool {
    matches!(
        u32::from(character),
        0xe00..=0xeff | 0x1000..=0x109f | 0x1100..=0x11ff | 0x1780..=0x17ff | 0x3005..=0x9fff
            | 0xac00..=0xd7af | 0xf900..=0xfaff | 0xff66..=0xff9f | 0x20000..=0x3ffff
    )
}

/// Splits at underscores, around digits and where the case changes.
fn parts(word: &str) -> impl Iterator<Item = &str> {
    word.split('_').flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let mut characters = rest.char_indices().peekable();
            let (_, mut previous) = characters.next()?;
            let mut length = rest.len();
            while let Some((at, current)) = characters.next() {
                // The `s` of `URLs` starts no word.
                let starts_word =
                    |next: &(usize, char)| next.1.is_lowercase() && &rest[next.0..] != "s";
                if current.is_numeric() != previous.is_numeric()
                    || current.is_uppercase()
                        && (!previous.is_uppercase() || characters.peek().is_some_and(starts_word))
                {
                    length = at;
                    break;
                }
                previous = current;
            }
            let part;
            (part, rest) = rest.split_at(length);
            Some(part)
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(text: &str, stems: &str) {
        let (mut lexicon, mut numbers) = (Lexicon::default(), Vec::new());
        lexicon.read(text, |_, terms| numbers.extend_from_slice(terms));
        let expected: Vec<u32> = stems.split(' ').map(|stem| lexicon.number_of(stem)).collect();
        assert_eq!(numbers, expected, "{text}");
    }

    #[test]
    fn a_name_gives_its_parts_and_itself() {
        check("parse_args(ParseArgs)", "pars arg parsearg pars arg parsearg");
        check("HTTPServer URLs", "http server httpserver url");
        check("__init__ utf8 404", "init utf 8 utf8 404");
    }

    #[test]
    fn every_form_of_a_word_gives_the_same_terms() {
        check("café cafe\u{301} ＣＡＦＥ", "cafe cafe cafe");
        check("ｐａｒｓｅ＿ａｒｇｓ", "pars arg parsearg");
        check("API\u{1107}\u{1162}\u{1109}\u{1169}\u{11bc}", "api 배 송 배송");
        check("ｶﾞｽ カ\u{3099}ス", "ガ ス ガス ガ ス ガス");
    }

    #[test]
    fn other_scripts_are_read() {
        check("Größe—Файл", "gross файл");
        check("हिन्दी।", "हिन्दी");
        check("税率をtax。", "税 率 税率 を 率を tax");
    }
}
