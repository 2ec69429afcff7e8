//! Values without quotes, which are data in a file of settings and variables in code.

use super::named::Name;
use super::names::{self, Strength};
use super::randomness::{is_key, key_at, looks_random};
use super::scan::{
    QUOTES, first_line, head, is_among, is_word_character, last_line, split_run, tail,
};
use super::values::{has_symbol, is_mixed, is_no_name, is_secret};

const LONGEST_VALUE: usize = 200;
/// How much of the text on each side tells whether a line is code.
const SURROUNDINGS: usize = 400;

/// The secret at the start of `rest`, which follows the name and its operator.
pub(super) fn secret<'a>(name: Name<'a>, operator: &str, rest: &'a str) -> Option<&'a str> {
    let line = Some(first_line(rest, LONGEST_VALUE)).filter(|line| !line.starts_with(QUOTES))?;
    let lead = last_line(name.before, LONGEST_VALUE);
    let is_tight = operator == "=" && name.after.len() == rest.len() + 1;
    let is_variable_name = !name.text.contains(char::is_lowercase);
    let starts_line =
        lead.split_whitespace().all(|word| is_among("- * # // ; > export set ENV ARG", word))
            || lead.trim_start().strip_suffix(':').is_some_and(|above| above.starts_with("//"));
    let is_in_string = QUOTES.iter().any(|&quote| lead.matches(quote).count() % 2 == 1);
    let word =
        |ends: &str| split_run(line, |letter| !letter.is_whitespace() && !ends.contains(letter)).0;

    let is_variable_line = is_tight && starts_line && is_variable_name;
    if name.strength == Strength::Password
        && let Some(words) = passphrase(name, lead, line, is_variable_line, operator == ":")
    {
        return Some(words);
    }

    // Where the syntax is plainly that of data, any word is a value.
    let data = if lead.ends_with("${") {
        Some(word("}")).filter(|value| operator.starts_with(':') && !value.starts_with(['?', '+']))
    } else if is_tight && lead.ends_with(['?', '&']) {
        Some(word("&\"'`#<)\\"))
    } else if is_tight
        && lead.trim_end().ends_with(';')
        && lead.contains('=')
        && (is_in_string || name.text.starts_with(char::is_uppercase))
    {
        Some(word(";\"'`<\\"))
    } else if is_tight && starts_line && is_variable_name && !word("").ends_with([',', ')']) {
        Some(word("").trim_end_matches(';'))
    } else if is_tight
        && (name.text.starts_with('-')
            || is_in_string
            || is_variable_name && !lead.contains('(') && !starts_line)
    {
        Some(
            word(if is_in_string { ";&\"'`\\" } else { "\"'`" })
                .trim_end_matches([',', '.', ')', ']']),
        )
    } else {
        None
    };
    let key = key_at(rest);
    let is_long_key = key.len() >= LONGEST_VALUE && is_key(key);
    if let Some(value) = data.filter(|_| !is_long_key) {
        let is_variable = is_variable_name && starts_line && name.strength == Strength::Password;
        let strength =
            if is_variable && !is_amid_code(name) { Strength::Variable } else { name.strength };
        return (is_secret(value, strength) && !is_expression(value)).then_some(value);
    }

    let whole = line.split(" #").next()?.split(" ;").next()?.trim_end();
    let is_setting = starts_line && !whole.ends_with([',', ';', '{', '(', '[', '\\']);
    let value = if is_setting && !whole.contains(' ') {
        whole
    } else {
        word(",;\"'`，。、").trim_end_matches([')', '}', ']', '.'])
    };
    if is_key(key) && !rest[key.len()..].starts_with(['(', '[', '<']) && !is_expression(key) {
        return is_secret(key, name.strength).then_some(if value.len() > key.len() {
            value
        } else {
            key
        });
    } else if name.strength == Strength::Hint {
        return None;
    } else if is_expression(value) {
        let is_word = is_setting && is_dotted_word(whole) && !is_amid_code(name);
        return (is_word && is_secret(whole, name.strength)).then_some(whole);
    }
    let is_path = name.text.contains('-') || is_tight && name.text.matches('.').count() > 1;
    if is_setting
        && is_secret(whole, name.strength)
        && !is_type(whole)
        && (is_path || !is_amid_code(name))
    {
        return Some(whole);
    }
    let is_used_nearby = || tail(name.before, 10 * SURROUNDINGS).contains(value);
    (is_mixed(value)
        && is_no_name(value)
        && is_secret(value, name.strength)
        && (has_symbol(value) || !is_used_nearby()))
    .then_some(value)
}

/// The plain words that fill the line after a label such as "Recovery passphrase:", or after a
/// variable's `=` if they are too many to be a command.
fn passphrase<'a>(
    name: Name<'_>,
    lead: &str,
    line: &'a str,
    is_variable: bool,
    has_colon: bool,
) -> Option<&'a str> {
    let is_plain =
        |text: &str| text.chars().all(|letter| letter.is_alphanumeric() || " -".contains(letter));
    let value = line.trim_end().trim_end_matches('.').trim_matches('*');
    if !is_plain(value) {
        return None;
    }
    let count = value.split(' ').count();
    let label = lead.trim_start_matches([' ', '\t', '-', '*', '#', '/', '>']);
    let is_label = || {
        let is_prose = label.starts_with(char::is_uppercase)
            || lead.ends_with("**")
            || !label.is_empty() && count > 2;
        let is_comment = lead.contains(['#', '/']);
        is_prose
            && is_plain(label)
            && label.split_whitespace().count() <= 3
            && !names::is_topic(label)
            && !(is_comment && is_amid_code(name))
    };
    let is_setting =
        is_variable && count > 3 && !value.contains('-') && !is_mixed(value.split(' ').next()?);
    ((is_setting || has_colon && is_label()) && is_secret(value, name.strength)).then_some(value)
}

/// `load()`, `config["x"]`, `var.admin`, `!Ref X` or `*anchor`.
pub(super) fn is_expression(value: &str) -> bool {
    let operand = value.trim_start_matches(['&', '*', '!', '@', ':', '$', '(', '[', '{']);
    let (first, rest) = split_run(operand, is_word_character);
    let is_random = || {
        value.len() >= 16
            && value.split(['.', '(', '[']).any(|part| {
                part.len() >= 8 && !part.contains('_') && is_mixed(part) && looks_random(part)
            })
    };
    let is_member = rest.strip_prefix(['.', '?']).is_some_and(|member| {
        member.starts_with(|letter: char| letter.is_alphabetic() || "_.".contains(letter))
            && (!has_symbol(member) || member.contains([',', '(']))
    });
    let is_call = rest.starts_with(['(', '[', '<'])
        && !value
            .rsplit_once([')', ']'])
            .is_some_and(|(_, after)| after.starts_with(char::is_alphanumeric));
    let goes_on =
        is_member || is_call || ["::", "->", "!("].iter().any(|mark| rest.starts_with(mark));
    let is_marked_name = operand.len() < value.len() && !is_mixed(operand);
    (is_marked_name || goes_on && !first.starts_with(|digit: char| digit.is_ascii_digit()))
        && !is_random()
}

/// Whether it is words with dots between them, and the first is no usual name of an object.
fn is_dotted_word(value: &str) -> bool {
    const OBJECTS: &str = "var local data module self this config conf cfg settings env process os args \
        options opts params props user form request req input secrets vault";
    let is_words = value.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '.');
    is_words && value.split_once('.').is_some_and(|(first, _)| !is_among(OBJECTS, first))
}

fn is_type(value: &str) -> bool {
    ["Str", "String", "Field", "Type", "Input", "String!", "String?"]
        .iter()
        .any(|end| value.ends_with(end))
}

/// Whether the lines around a name call, declare or end as those of a program do.
fn is_amid_code(name: Name<'_>) -> bool {
    const OPENINGS: &str = "def class import from return let const var val func fn if for while try: else: end package interface type";
    // A block of Markdown is in a language of its own.
    let is_inside = |line: &&str| !line.trim_start().starts_with("```");
    let above = tail(name.before, SURROUNDINGS).lines().rev().take_while(is_inside);
    let lines = above.chain(head(name.after, SURROUNDINGS).lines().take_while(is_inside));
    let mut lines = lines.map(str::trim).filter(|line| !line.starts_with(['#', ';']));
    lines.any(|line| {
        let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
        let is_call =
            |(at, _)| line[..at].ends_with(is_word_character) && !line[..at].contains(": ");
        line.ends_with(['{', '('])
            || line.ends_with(';') && line.matches(';').count() == 1
            || OPENINGS.split(' ').any(|opening| opening == first) && !rest.starts_with('=')
            || line.starts_with("self.")
            || line.match_indices('(').any(is_call)
    })
}
