//! Tells what a generator wrote from names and words.

/// For each letter, those that often follow it in the words of code.
const FOLLOWERS: [&str; 26] = [
    "bcdfgiklmnprstuvwxy",
    "aeijlorsuy",
    "acehikloprstuy",
    "abdeiorsuy",
    "abcdfglmnpqrstvwxy",
    "aefilortuy",
    "aeghilnorsu",
    "aeiortu",
    "abcdefglmnoprstvxz",
    "aeosu",
    "eis",
    "adefilostuy",
    "abeilmopsu",
    "acdefgiklnopstuvy",
    "abcdfgiklmnoprstuvw",
    "adehiloprstuy",
    "lu",
    "acdegiklmnorstuvy",
    "acehiklopqstuwy",
    "acehiloprstuy",
    "abcdefgilmnprst",
    "aeio",
    "adehinors",
    "ceipt",
    "elmnopst",
    "aeio",
];

const FOLLOWS: [u32; 26] = {
    let (mut table, mut letter) = ([0; 26], 0);
    while letter < 26 {
        let (followers, mut at) = (FOLLOWERS[letter].as_bytes(), 0);
        while at < followers.len() {
            table[letter] |= 1 << (followers[at] - b'a');
            at += 1;
        }
        letter += 1;
    }
    table
};

/// A name scores about 0.1, random small letters 0.6, and base 64 or hex 0.7 and more.
const LEAST_ODDNESS: f32 = 0.36;
const SHORTEST_KEY: usize = 16;

/// What hex, base 64 and their kin are written in, but for the padding.
pub(super) fn is_key_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '+' | '/' | '_' | '-' | '.' | '~')
}

/// The run of key characters that `text` starts with, with its padding and without a full stop.
pub(super) fn key_at(text: &str) -> &str {
    let (run, rest) = super::scan::split_run(text, is_key_character);
    let padding = rest.bytes().take(3).take_while(|&byte| byte == b'=').count();
    let is_operator = rest[padding..].starts_with(|next: char| next.is_ascii_alphanumeric());
    text[..run.len() + if is_operator { 0 } else { padding }].trim_end_matches('.')
}

/// Whether a run of key characters is a generated key, and no name, path or address.
pub(super) fn is_key(run: &str) -> bool {
    let pieces = || run.split(|character: char| !character.is_ascii_alphanumeric());
    let is_grouped = !run.contains(['.', '_', '/']) && pieces().all(|piece| piece.len() >= 4);
    let is_address = run.contains('.') && run.contains('/');
    // Abbreviations make a name such as `PBKDF2SHA1PasswordHasher` look random.
    let is_generated = |text: &str| {
        looks_random(text)
            && !["assword", "Secret", "Token", "Hasher", "Cipher", "Private"]
                .iter()
                .any(|word| text.contains(word))
    };
    run.len() >= SHORTEST_KEY
        && !is_address
        && (is_grouped || pieces().any(|piece| piece.len() >= 8))
        && (is_generated(run) || pieces().any(|piece| piece.len() >= 20 && is_generated(piece)))
}

/// Whether it could be a hash or a UUID.
pub(super) fn is_hex(run: &str) -> bool {
    run.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
}

/// Whether many of its neighbouring letters and digits would seldom be neighbours in a name.
pub(super) fn looks_random(value: &str) -> bool {
    let bytes = value.as_bytes();
    let (mut odd, mut all) = (0.0, 0.0);
    for (at, pair) in bytes.windows(2).enumerate() {
        let [first, second] = [pair[0], pair[1]];
        let digits = pair.iter().filter(|byte| byte.is_ascii_digit()).count();
        if digits == 2 || first == second || !pair.iter().all(u8::is_ascii_alphanumeric) {
            continue;
        }
        all += 1.0;
        odd += if digits == 1 {
            1.0
        } else if first.is_ascii_lowercase() && second.is_ascii_uppercase() {
            // A hump is natural if a word starts there.
            let word =
                bytes.get(at + 2..at + 4).filter(|rest| rest.iter().all(u8::is_ascii_lowercase));
            if word.is_some_and(|rest| follows(second, rest[0])) { 0.3 } else { 1.0 }
        } else {
            f32::from(!follows(first, second))
        };
    }
    odd >= 3.0 && odd >= all * LEAST_ODDNESS
}

fn follows(first: u8, second: u8) -> bool {
    let [first, second] = [first, second].map(|letter| letter.to_ascii_lowercase() - b'a');
    FOLLOWS[usize::from(first)] >> second & 1 == 1
}
