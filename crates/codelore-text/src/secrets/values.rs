//! Tells a secret from what else is given to its name: labels, names, patterns and placeholders.

use super::MASK;
use super::names::Strength;
use super::randomness::{is_hex, is_key, key_at, looks_random};
use super::scan::{is_among, is_word_character};
use crate::words;

/// A value that has such a word speaks of a secret, as a label or a field's name does.
const SECRET_WORDS: &str = "password passwords passwd pass pwd pw passphrase passcode secret secrets key \
    apikey token auth authorization credential credentials passwort kennwort wachtwoord senha passe \
    clave salasana heslo haslo parola parole parool adgangskode kodeord passord lozinka geslo sandi \
    laluan contrasenya contrasinal pasahitza wagwoord nenosiri cyfrinair pasvorto";
/// A value that has such a word asks to be replaced.
const STAND_INS: &str = "your yourpassword example changeme change replace placeholder redacted dummy fake \
    sample todo insert here";
/// Whole values that are types, states or the usual nonsense.
const NON_VALUES: &str = "true false none null nil undefined empty required optional string text char \
    varchar bytes bool boolean number integer object hidden secure enabled disabled default value \
    test testing foobar unknown invalid wrong incorrect inherit include omit write read auto always never";
const GRAMMAR: &str =
    "the a an is are was be not no of to for in on or and if must with from this that it too";
/// Words of the messages that a form shows beside a password.
const MESSAGES: &str = "must should cannot please enter required invalid incorrect wrong match least \
    min max minimum maximum characters chars letters digits length short long weak empty blank missing";

/// Whether a value that is given to a name of this strength is a secret.
pub(super) fn is_secret(value: &str, strength: Strength) -> bool {
    if value.len() < 4 || value.contains(MASK) || is_hash(value) || is_filler(value) {
        return false;
    } else if key_at(value) == value && is_key(value) {
        return true;
    } else if is_reference(value)
        || is_pattern(value)
        || is_location(value)
        || is_version_or_colour(value)
    {
        return false;
    } else if value.len() >= 20 && value.is_ascii() && is_mixed(value) && looks_random(value) {
        // Such keys have any punctuation, also what looks like a format.
        return strength > Strength::Hint;
    }
    let digits = value.bytes().filter(u8::is_ascii_digit).count();
    let is_credible = match strength {
        Strength::Hint => false,
        Strength::Key => {
            let is_joined = digits < 3 && value.contains(['.', '-', '_', ':', '/']);
            let is_name = (is_joined || is_of_words(value)) && !has_symbol(value);
            // Random small letters may be pronounceable by chance, but no word is so long.
            let is_endless =
                value.len() >= 24 && value.bytes().all(|byte| byte.is_ascii_lowercase());
            is_endless || value.len() >= 7 && digits > 0 && is_mixed(value) && !is_name
        }
        // Words of another alphabet are a translation.
        _ if !value.is_ascii() => digits > 0 && !value.contains(' '),
        _ if value.contains(' ') => is_passphrase(value),
        _ => value.contains(char::is_alphanumeric),
    };
    is_credible && !is_template(value) && !is_placeholder(value, digits, strength)
}

/// Whether it has letters and also digits or symbols, as no word has.
pub(super) fn is_mixed(value: &str) -> bool {
    value.len() >= 6
        && !value.contains(char::is_whitespace)
        && value.contains(|letter: char| letter.is_ascii_alphabetic())
        && (value.contains(|digit: char| digit.is_ascii_digit()) || has_symbol(value))
}

/// Whether a word with digits or symbols in it is unlike `utf8`, `Base64String` or `user_1`.
pub(super) fn is_no_name(word: &str) -> bool {
    const TERMS: &[&str] = &[
        "sha", "md5", "base", "utf", "int", "oauth", "pkcs", "argon", "aes", "rsa", "x509", "rfc",
        "v1", "v2", "pbkdf",
    ];
    let lower_case = word.to_lowercase();
    let is_plain = !word.contains(['(', '[', '<', '=', '{', '/', ':', '\\', '|']);
    is_plain
        && (has_symbol(word)
            || !word.contains(['_', '.'])
                && (looks_random(word) && word.len() > 9
                    || !TERMS.iter().any(|term| lower_case.contains(term))))
}

/// Whether it has punctuation that people put into passwords, and not between the words of a name.
pub(super) fn has_symbol(value: &str) -> bool {
    value
        .trim_start_matches(['#', '@', '&', '*', '$', '!'])
        .trim_end_matches('!')
        .contains(['!', '@', '#', '$', '%', '^', '&', '*'])
}

/// Whether it is a name of several words, such as `oauth2AccessTokenV2`.
fn is_of_words(value: &str) -> bool {
    words::split(value).filter(|word| word.len() >= 3).count() >= 3 && !looks_random(value)
}

/// Whether some words are a passphrase, and no label or message.
fn is_passphrase(value: &str) -> bool {
    let parts = || value.split(' ');
    let is_small =
        |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_title = |part: &str| part.strip_prefix(char::is_uppercase).is_some_and(is_small);
    let is_odd = |part: &str| {
        part.starts_with(char::is_alphabetic)
            && part.contains(char::is_numeric)
            && part.len() > 3
            && is_no_name(part)
    };
    let is_number = |part: &str| {
        let digits = part.trim_end_matches('!');
        !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
    };
    let is_numbered = parts().count() > 2
        && parts().any(is_number)
        && parts().any(|part| !is_number(part))
        && parts().all(|part| is_small(part) || is_title(part) || is_number(part))
        && !parts().any(|part| is_among(MESSAGES, part));
    (parts().all(is_small)
        || parts().count() > 2 && parts().all(is_title)
        || parts().any(is_odd)
        || is_numbered)
        && !parts().any(|part| is_among(GRAMMAR, part) || is_among(NON_VALUES, part))
}

/// Whether some words could be a password that is a sentence, since they do not speak of one.
pub(super) fn is_sentence(value: &str) -> bool {
    let lists = [SECRET_WORDS, STAND_INS, MESSAGES, NON_VALUES];
    value.is_ascii()
        && value.starts_with(char::is_alphanumeric)
        && value.trim_end().contains(' ')
        && !value.ends_with([':', ' '])
        && !value.contains(['=', '(', '[', '/', '\\', '$', '+'])
        && !is_filler(value)
        && !is_template(value)
        && !words::split(value).any(|word| lists.iter().any(|list| is_among(list, word)))
}

fn is_placeholder(value: &str, digits: usize, strength: Strength) -> bool {
    let has = |list| words::split(value).any(|word| is_among(list, word));
    let is_plain = !has_symbol(value)
        && (digits <= usize::from(words::split(value).count() > 1) || is_of_words(value));
    let is_own_choice = strength == Strength::Variable
        && words::split(value)
            .any(|word| !is_among(SECRET_WORDS, word) && !is_among("my the a api", word));
    let may_be_name = !is_own_choice && !has("super top very");
    is_among(NON_VALUES, value)
        || has(STAND_INS) && !has_symbol(value) && digits < 4
        || is_plain && has(SECRET_WORDS) && may_be_name
}

/// `xxxx`, `sk-...` or `****`.
fn is_filler(value: &str) -> bool {
    ["xxxx", "XXXX", "***", "...", "…", "00000000"].iter().any(|filler| value.contains(filler))
        && value.len() < 64
        && !(value.len() >= 20 && looks_random(&value.replace(['x', 'X', '0'], "")))
}

/// A password as it is stored, such as `$2b$12$…` or `pbkdf2_sha256$…`, or a checksum.
fn is_hash(value: &str) -> bool {
    const SCHEMES: &[&str] =
        &["sha1", "sha256", "sha384", "sha512", "md5", "pbkdf2", "argon2", "bcrypt", "scrypt"];
    let names_scheme = |scheme: &&str| {
        let rest = value.trim_start_matches(['$', '{']).strip_prefix(scheme);
        rest.is_some_and(|rest| rest.contains(['$', ':', '}']) || rest.starts_with('-'))
    };
    let is_crypt = value.strip_prefix('$').and_then(|rest| rest.split_once('$'));
    SCHEMES.iter().any(names_scheme)
        || is_crypt.is_some_and(|(id, _)| is_among("1 2a 2b 2y 5 6 y apr1", id))
}

/// What stands for a value that is kept elsewhere.
fn is_reference(value: &str) -> bool {
    const OPENINGS: &[&str] =
        &["${", "$(", "{{", "{%", "#{", "<%", "%(", "%{", "((", "ENC[", "ENC(", "arn:", "$env:"];
    let is_name =
        |name: &str| name.chars().all(|letter| is_word_character(letter) || ".-".contains(letter));
    let is_between =
        |open, close| value.strip_prefix(open).and_then(|rest| rest.strip_suffix(close));
    OPENINGS.iter().any(|opening| value.starts_with(opening))
        || value
            .strip_prefix('$')
            .is_some_and(|name| is_name(name.trim_start_matches('$')) && !looks_random(name))
        || [("<", ">"), ("{", "}"), ("[", "]")]
            .into_iter()
            .any(|(open, close)| is_between(open, close).is_some())
        || ["%", "@", "__"].into_iter().any(|mark| is_between(mark, mark).is_some_and(is_name))
}

/// A text with a hole for a value, or a piece of code that a stray quote made look like a string.
fn is_template(value: &str) -> bool {
    let has_pair =
        |open, close| value.split_once(open).is_some_and(|(_, rest)| rest.contains(close));
    has_pair('{', '}') && !value.starts_with("{noop}")
        || has_pair('<', '>')
        || value.starts_with([',', ')', ';', ':', '+', ']', '.'])
        || ["%s", "%d", "%v", "%(", "${", "$(", "\\n", "\\u", "\\x"]
            .iter()
            .any(|hole| value.contains(hole))
}

fn is_pattern(value: &str) -> bool {
    const SIGNS: &[&str] = &[
        "a-z", "A-Z", "0-9]", "\\d", "\\w", "\\s", "\\S", "(?:", "(?=", "(?P<", "[^", ".*", "(.+",
        "]+", ".{",
    ];
    value.starts_with("1*")
        || SIGNS.iter().any(|sign| value.contains(sign))
            && (value.contains(['[', '\\', '{']) || !looks_random(value))
}

fn is_version_or_colour(value: &str) -> bool {
    let is_version = value.contains('.')
        && value.chars().all(|mark| mark.is_ascii_digit() || "^~.".contains(mark));
    is_version || value.strip_prefix('#').is_some_and(|hex| hex.len() == 6 && is_hex(hex))
}

/// A path or an address. A password inside an address is found by its place there.
fn is_location(value: &str) -> bool {
    const EXTENSIONS: &str =
        "txt pem key json yml yaml toml html js ts py xml env crt gpg gz md png svg";
    ["./", "../", "~/"].iter().any(|start| value.starts_with(start))
        || value.strip_prefix('/').is_some_and(|below| below.contains('/'))
        || value.contains("://")
        || value.contains(":\\")
        || value.rsplit_once('.').is_some_and(|(_, extension)| is_among(EXTENSIONS, extension))
        || value.contains('/') && !is_mixed(value)
}
