//! Passwords that come after a user's name: `admin / x`, and `user, password = "admin", "x"`.

use super::named::Name;
use super::names::Strength;
use super::randomness::{is_key, key_at};
use super::scan::{
    QUOTES, first_line, head, is_among, is_word_character, last_line, literal, split_run, tail,
};
use super::values::{has_symbol, is_mixed, is_no_name, is_secret};

const LONGEST_LINE: usize = 200;

/// The password in what follows a word such as "Credentials" or "Log in".
pub(super) fn after_label(after: &str) -> Option<&str> {
    let rest = head(after, LONGEST_LINE).trim_start_matches(['*', ' ']);
    let purpose = || {
        let line = rest.starts_with("for ").then(|| first_line(rest, 60))?;
        Some(line.find(": ").or(line.find(" are "))? + 1).map(|end| rest[end..].trim_start())
    };
    let start = purpose().unwrap_or(rest);
    let verbs = [":", "| ", "are ", "is ", "with ", "as ", "using "];
    let login = verbs.iter().find_map(|verb| start.strip_prefix(verb));
    let login = login.or((start.len() < rest.len()).then_some(start))?;
    after_user(first_line(login.trim_start_matches(['*', ' ', ':']), LONGEST_LINE))
}

/// The password in a line that starts with `admin / x`, `admin/x` or `admin:x`.
pub(super) fn after_user(line: &str) -> Option<&str> {
    let is_wrapper = |mark| QUOTES.contains(&mark) || mark == '*';
    let belongs = |letter| is_word_character(letter) || "@.-".contains(letter);
    let (user, rest) = split_run(line.trim_start_matches(is_wrapper), belongs);
    let rest = rest.trim_start_matches(is_wrapper);
    let spaced = rest.strip_prefix(" / ").or(rest.strip_prefix(" : "));
    let rest = spaced.or(rest.strip_prefix(['/', ':'])).filter(|_| !user.is_empty())?;
    let bare = || {
        let word = split_run(rest, |letter| !letter.is_whitespace() && !QUOTES.contains(&letter)).0;
        word.trim_end_matches(['.', ',', ')', ';']).trim_matches('*')
    };
    let password = literal(rest).map_or_else(bare, |(content, _)| content);
    // Without spaces it may be a path, and with a plain word a choice such as "read / write".
    let is_usual_user = is_among("admin administrator root guest postgres sa", user);
    let is_odd = is_mixed(password) && is_no_name(password);
    let is_likely = match spaced {
        Some(_) => is_odd || is_usual_user || key_at(password) == password && is_key(password),
        None => is_odd && (is_usual_user || has_symbol(password) && !password.contains('.')),
    };
    (is_likely && is_secret(password, Strength::Password)).then_some(password)
}

/// The expression that a name gets where several are assigned at once.
pub(super) fn in_tuple(name: Name<'_>) -> Option<&str> {
    let follows_comma = tail(name.before, 4).trim_end_matches([' ', '$']).ends_with(',');
    if !follows_comma && !name.after.starts_with(',') {
        return None;
    }
    let is_in_targets = |letter| is_word_character(letter) || " \t,.$@".contains(letter);
    let (later, rest) = split_run(first_line(name.after, LONGEST_LINE), is_in_targets);
    let is_bracketed = rest.starts_with([')', ']']);
    let rest = rest[usize::from(is_bracketed)..].trim_start();
    let values = rest.strip_prefix(":=").or(rest.strip_prefix('='))?.trim();
    let lead = last_line(name.before, LONGEST_LINE);
    let outside = lead.trim_end_matches(is_in_targets);
    // In `connect(user, password="x")` the bracket stays open.
    if outside.ends_with(['(', '[']) != is_bracketed || outside.ends_with(QUOTES) {
        return None;
    }
    let place = lead[outside.len()..].matches(',').count();
    let values = split_values(values.strip_prefix(['(', '[']).unwrap_or(values))?;
    let is_whole = values.len() == place + 1 + later.matches(',').count();
    values.get(place).copied().filter(|_| is_whole)
}

/// The expressions between commas, unless one is itself an assignment.
fn split_values(list: &str) -> Option<Vec<&str>> {
    let (mut values, mut start, mut rest, mut depth) = (Vec::new(), list, list, 0);
    while let Some(mark) = rest.chars().next() {
        if let Some((_, after)) = literal(rest) {
            rest = after;
            continue;
        }
        let after = &rest[mark.len_utf8()..];
        match mark {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' if depth > 0 => depth -= 1,
            ')' | ']' | '}' | ';' | '#' => break,
            '=' if depth == 0 => return None,
            ',' if depth == 0 => {
                values.push(&start[..start.len() - rest.len()]);
                start = after;
            }
            _ => {}
        }
        rest = after;
    }
    values.extend(Some(&start[..start.len() - rest.len()]).filter(|last| !last.trim().is_empty()));
    Some(values)
}
