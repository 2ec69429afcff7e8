//! Secrets that stand beside a name such as `password` or `api_key`.
//!
//! A value that the name is [given](super::assignments) may be any password. A generated key is
//! unmistakable, so that only needs to be near the name, in whatever syntax.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::names::{self, Strength};
use super::randomness::{is_hex, is_key, is_key_character, key_at};
use super::scan::{
    QUOTES, first_line, head, is_among, is_word_character, last_line, last_word, range_in,
    searcher, split_run, tail,
};
use super::values::is_secret;
use super::{assignments, labels, pairs, tables};

/// A name in its text.
#[derive(Clone, Copy)]
pub(super) struct Name<'a> {
    pub(super) before: &'a str,
    pub(super) text: &'a str,
    pub(super) after: &'a str,
    pub(super) strength: Strength,
}

const LONGEST_NAME: usize = 100;
/// How far from its name a key may start.
const REACH: usize = 120;
/// After one of these words, what looks like a key is none.
const NOT_KEYS: &str = "commit commits revision rev hash digest checksum integrity sha sha1 sha256 \
    sha512 md5 h1 id uuid guid version fingerprint etag";

static SEARCHER: LazyLock<Option<AhoCorasick>> =
    LazyLock::new(|| searcher(names::KEYWORDS.iter().copied()));

pub(super) fn find(text: &str, secrets: &mut Vec<Range<usize>>) {
    let (mut covered, mut values) = (0, Vec::new());
    let mut strengths = HashMap::new();
    let lower_case = text.to_ascii_lowercase();
    for found in SEARCHER.iter().flat_map(|searcher| searcher.find_iter(&lower_case)) {
        if found.start() < covered {
            continue;
        }
        let is_in_name = |letter| is_word_character(letter) || letter == '-' || letter == '.';
        let left = tail(&text[..found.start()], LONGEST_NAME);
        let start = found.start() - (left.len() - left.trim_end_matches(is_in_name).len());
        covered = found.end() + split_run(&text[found.end()..], is_in_name).0.len();
        // Such a word is part of a path, of base 64, or of a reference such as `token@v2`.
        let is_part = text[covered..].starts_with(['+', '/', '~', '@']);
        if is_part || covered - start > LONGEST_NAME || is_in_base64(&text[..start]) {
            continue;
        }
        let whole = text[start..covered].trim_end_matches(['.', '-']);
        let (before, after) = (&text[..start], &text[start + whole.len()..]);
        let written = without_method(whole, after);
        let strength = *strengths
            .entry(written)
            .or_insert_with(|| names::strength(written).filter(|_| !is_key(written)));
        let Some(strength) = strength else { continue };
        let Some(strength) = in_context(Name { before, text: written, after, strength }) else {
            continue;
        };

        let name = Name { before, text: written, after, strength };
        values.extend(assignments::secret_of(name));
        if strength > Strength::Hint {
            values.extend(assignments::alternatives(name));
            keys_on_line(name, &mut values);
            values.extend(key_before_comment(name));
            tables::column(name, &mut values);
            // Most names are in the middle of an expression, and so are no label.
            if !after.starts_with(['(', ')', '[', ',', ';', '.']) {
                labels::values_below(name, &mut values);
                values.extend(pairs::after_label(after));
            }
        }
        if let Some(last) = keys_below(name, &mut values) {
            covered = range_in(text, last).end;
        }
        secrets.extend(values.drain(..).map(|value| range_in(text, value)));
    }
}

/// The strength of a name, given the words around it.
fn in_context(name: Name<'_>) -> Option<Strength> {
    if name.strength >= Strength::Password {
        return Some(name.strength);
    } else if name.after.starts_with('(')
        && (name.text.ends_with("pass") || name.text.ends_with("Pass"))
    {
        // Tests and compilers have passes too.
        return None;
    }
    // In prose, the words of a name are apart: "the API key".
    let previous = tail(name.before, 20)
        .strip_suffix(' ')
        .and_then(|before| before.rsplit([' ', '\n', '*', '(']).next());
    let is_one_word = name.text.len() <= 5 || name.text.eq_ignore_ascii_case("phrase");
    match previous.filter(|word| is_one_word && word.chars().all(char::is_alphabetic)) {
        Some(word) => names::strength(&format!("{word} {}", name.text)),
        None => Some(name.strength),
    }
}

/// Whether a text ends inside encoded data, where any short word turns up by chance.
fn is_in_base64(before: &str) -> bool {
    let end = tail(before, 24);
    end.ends_with(['+', '/']) && end.chars().all(is_key_character) && is_key(end)
}

/// `password` of `password.equals(`.
fn without_method<'a>(name: &'a str, after: &str) -> &'a str {
    let owner = name.rsplit_once('.').filter(|(_, method)| {
        after.starts_with('(') && is_among("equals equalsIgnoreCase set unwrap_or orElse", method)
    });
    owner.map_or(name, |(owner, _)| owner)
}

/// The keys after the name, up to where the line turns to something else.
fn keys_on_line<'a>(name: Name<'a>, keys: &mut Vec<&'a str>) {
    let line = first_line(name.after, REACH);
    let (line, mut at) = (line.split("<!--").next().unwrap_or(line), 0);
    // A string such as "Secret key" may be a label, but only for the next one.
    let is_label = name.before.ends_with(' ') && line.starts_with(QUOTES)
        || name.before.ends_with(QUOTES) && line.starts_with(' ');
    let most_quotes = if is_label { 2 } else { 5 };
    while let Some(gap) = line.get(at..).and_then(|rest| rest.find(is_key_character)) {
        // The `n` of `\n` and the dash of a shell's `${NAME:-default}` are no part of a value.
        let is_escaped =
            line[..at + gap].ends_with('\\') && line[at + gap..].starts_with(['n', 't']);
        let gap = gap + usize::from(is_escaped || at == 0 && line.starts_with(":-"));
        let (passed, run) = (&line[..at + gap], key_at(&name.after[at + gap..]));
        at += gap + run.len().max(1);
        if !is_key(run) {
            continue;
        }
        let (lead, label) =
            (passed.trim_end_matches([' ', '"', '\'', '`', '\\', '*']), last_word(passed));
        let is_given_to_another = lead.ends_with([':', '='])
            && (passed.contains([',', '&', ';', '{', '?'])
                || passed.ends_with([':', '=']) && !label.is_empty())
            && !is_among("value default defaultValue fallback", label);
        let is_far = keys.is_empty() && passed.matches(['"', '\'']).count() > most_quotes;
        if is_given_to_another || is_far || passed.ends_with('$') || is_among(NOT_KEYS, label) {
            return;
        }
        // A commit is hex too, and change logs put it after any words.
        let is_announced = !passed.contains(char::is_alphabetic)
            && !passed.contains(['(', '[', '@', '#'])
            || passed.ends_with(['"', '\''])
            || lead.ends_with([':', '=', '|', '>'])
            || label == "is";
        let is_code = name.after[at..].starts_with('(') || run.contains("mnopqrst");
        if !is_code
            && (is_announced || !is_hex(run) && run.contains(char::is_numeric))
            && is_secret(run, Strength::Hint)
        {
            keys.push(run);
        }
    }
}

/// The key in `connect("…")  # the API key`.
fn key_before_comment(name: Name<'_>) -> Option<&str> {
    const LONGEST_COMMENT: usize = 30;
    if !tail(name.before, LONGEST_COMMENT).bytes().any(|byte| byte == b'#' || byte == b'/') {
        return None;
    }
    let line = last_line(name.before, REACH + 80);
    let comment =
        line.rfind(" #").or(line.rfind(" //")).filter(|&at| line.len() - at < LONGEST_COMMENT)?;
    let code = line[..comment].trim_end_matches([' ', ',', ';', ')']);
    let (lead, run) = code.strip_suffix(['"', '\''])?.rsplit_once(['"', '\''])?;
    (key_at(run) == run && is_key(run) && !is_among(NOT_KEYS, last_word(lead))).then_some(run)
}

/// The lines below the name that hold nothing but a key: the items of a list, the pieces of a long
/// string, or a block of Markdown. Returns the last.
fn keys_below<'a>(name: Name<'a>, keys: &mut Vec<&'a str>) -> Option<&'a str> {
    const MOST_LINES_BETWEEN: usize = 3;
    let reach = head(name.after, if name.strength == Strength::Hint { 8 } else { REACH });
    let end = reach.find('\n')?;
    let is_continued = reach[..end]
        .trim_end()
        .ends_with([':', '=', '(', '[', '{', '|', '>', '-', '+', '\\', '"', '\'', '`', '*', ']']);
    let is_heading =
        last_line(name.before, REACH).starts_with('#') && name.strength > Strength::Hint;
    if !(is_continued || is_heading || end == 0 && name.strength > Strength::Hint) {
        return None;
    }
    let (mut rest, mut between, count) = (&name.after[end + 1..], 0, keys.len());
    loop {
        let start = rest.trim_start_matches([' ', '\t']);
        let start = start
            .strip_prefix("- ")
            .or(start.strip_prefix("+ "))
            .or(start.strip_prefix("* "))
            .unwrap_or(start);
        let start = start.strip_prefix("b\"").unwrap_or(start).trim_start_matches(['"', '\'', '`']);
        let run = key_at(start);
        let after = &start[run.len()..];
        let line = first_line(after, REACH);
        let is_alone = line.split(['#', '/']).next().is_some_and(|code| {
            !code.contains(char::is_alphanumeric) && !code.contains([':', '(', '='])
        });
        // The end of a wrapped key may be of any length.
        let is_last_piece = keys.len() > count && between == 0 && run.ends_with('=');
        if is_alone && (is_secret(run, Strength::Hint) || is_last_piece) {
            keys.push(run);
        } else if keys.len() == count
            && between < MOST_LINES_BETWEEN
            && (run.is_empty() && is_alone || rest.starts_with("```"))
        {
            between += 1;
        } else {
            break;
        }
        match after[line.len()..].trim_start_matches('\r').strip_prefix('\n') {
            Some(next) => rest = next,
            None => break,
        }
    }
    keys[count..].last().copied()
}
