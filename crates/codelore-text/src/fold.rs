//! One spelling for the texts that a reader takes to be the same.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The text without accents, and with one form for composed, decomposed, full-width and joined
/// letters. Case is kept.
///
/// Marks go only where writers leave them out too: in Latin, Greek, Hebrew and Arabic, and stress
/// and `ё` in Cyrillic. In Devanagari, Thai or kana, a mark makes another word.
pub fn accents(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || text.chars().all(is_settled) {
        return Cow::Borrowed(text);
    }
    let mut base = ' ';
    let kept = text.nfkd().filter(|&character| {
        if is_combining_mark(character) || character == ARABIC_STRETCH {
            return !is_optional(base, character);
        }
        base = character;
        true
    });
    let mut folded = String::with_capacity(text.len());
    for character in kept.nfc() {
        match plain_letters(character) {
            Some(letters) => folded.push_str(letters),
            None => folded.push(character),
        }
    }
    Cow::Owned(folded)
}

/// The same, in lower case.
pub fn accents_and_case(text: &str) -> String {
    match text.is_ascii() {
        true => text.to_ascii_lowercase(),
        false => accents(text).chars().flat_map(char::to_lowercase).collect(),
    }
}

const ARABIC_STRETCH: char = '\u{640}';

/// The common characters that folding leaves alone, which spares most words Unicode's tables.
fn is_settled(character: char) -> bool {
    matches!(
        character,
        '\0'..='\u{7f}' | 'А'..='я' | 'ぁ'..='ゖ' | 'ァ'..='ヺ' | 'ー' | '一'..='\u{9fff}' | '가'..='힣'
    )
}

fn is_optional(base: char, mark: char) -> bool {
    match base {
        'A'..='Z' | 'a'..='z' | 'À'..='\u{3ff}' | 'ẞ' => true,
        '\u{400}'..='\u{52f}' => {
            matches!((base, mark), (_, '\u{300}') | ('е' | 'Е', '\u{308}'))
                || mark == '\u{301}' && !"гГкК".contains(base)
        }
        '\u{5d0}'..='\u{5f2}' | '\u{620}'..='\u{6d5}' => true,
        _ => false,
    }
}

/// Unicode does not take these apart, but people without the key type them so.
fn plain_letters(letter: char) -> Option<&'static str> {
    Some(match letter {
        'ß' => "ss",
        'ẞ' => "SS",
        'æ' => "ae",
        'Æ' => "Ae",
        'œ' => "oe",
        'Œ' => "Oe",
        'ø' => "o",
        'Ø' => "O",
        'đ' | 'ð' => "d",
        'Đ' | 'Ð' => "D",
        'ł' => "l",
        'Ł' => "L",
        'ħ' => "h",
        'Ħ' => "H",
        'ı' => "i",
        'ς' => "σ",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_word_meet() {
        for (text, folded) in [
            ("Café Größe İstanbul Łódź Việt", "cafe grosse istanbul lodz viet"),
            ("ＡＰＩ＿２ ﬁle ｶﾞｲﾄﾞ", "api_2 file ガイド"),
            ("ΟΔΌΣ οδός", "οδοσ οδοσ"),
            ("ёлка за́мок", "елка замок"),
            ("שָׁלוֹם كَتَـبَ", "שלום كتب"),
        ] {
            assert_eq!(accents_and_case(text), folded);
            assert_eq!(accents_and_case(&text.nfd().collect::<String>()), folded);
        }
    }

    #[test]
    fn marks_that_make_another_word_stay() {
        for text in ["कुल काल हिन्दी", "ข้าว ข่าว", "がき パン", "배송", "мой її ѓ", "a ≠ b"]
        {
            assert_eq!(accents(text), text);
            assert_eq!(accents(&text.nfd().collect::<String>()), text);
        }
    }
}
