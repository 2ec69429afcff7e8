//! Passwords below a label: a heading, a term, a line that ends in a colon, or the name of a list.

use super::named::Name;
use super::names::{self, Strength};
use super::pairs;
use super::randomness::{is_hex, is_key, key_at};
use super::scan::{
    BLANKS, QUOTES, after_inline_tag, after_tag, first_line, head, is_among, last_line, literal,
    split_run,
};
use super::unquoted::is_expression;
use super::values::{has_symbol, is_mixed, is_no_name, is_secret};
use crate::words;

const LONGEST_LABEL: usize = 80;
const LONGEST_LINE: usize = 200;
/// Blank lines, underlines and fences.
const MOST_LINES_BETWEEN: usize = 5;
const STATEMENTS: &str = "if elif while for def class import from return case del";

pub(super) fn values_below<'a>(name: Name<'a>, secrets: &mut Vec<&'a str>) {
    secrets.extend(after_markup(name));
    let line = first_line(name.after, LONGEST_LABEL);
    let Some(below) = after_line_end(&name.after[line.len()..]) else { return };
    let end = line.trim_matches([' ', '\t', '*', '_', '`', '"', '\'', '\\', '#']);
    let opens_list = end.ends_with([':', '：', '[', '(', '{']);
    let remark = end.trim_end_matches([':', '：', '=', '[', '(', '{', ' ', '*']);
    let is_remark = remark.starts_with("for ")
        || remark.starts_with("of ")
        || line.starts_with(" (") && remark.ends_with(')');
    if !remark.is_empty() && !is_remark && remark != "is" {
        return;
    }
    let lead = last_line(name.before, LONGEST_LABEL).trim_start();
    let first_word = lead.split(' ').next().unwrap_or(lead);
    let is_bracket = end.ends_with(['[', '(', '{']);
    if is_bracket && !is_plural(name)
        || lead.contains(['=', '(', ';', '{'])
        || lead.contains(':') && !(opens_list && lead.starts_with(char::is_uppercase))
        || first_word.starts_with(char::is_lowercase) && is_among(STATEMENTS, first_word)
    {
        return;
    }
    let (mut rest, mut is_fenced, mut is_apart) = (below, false, lead.starts_with("**"));
    for _ in 0..MOST_LINES_BETWEEN {
        let line = first_line(rest, LONGEST_LINE);
        let language = line.trim().trim_start_matches(['`', '~', '=', '-']);
        let is_fence = line.trim_start().starts_with(['`', '~']) && line.trim().len() >= 3;
        let is_fence = is_fence && line.trim().len() - language.len() >= 3;
        if !language.is_empty() && (!is_fence || language.contains('`')) {
            break;
        }
        is_fenced |= is_fence && (language.is_empty() || is_among("text txt plain", language));
        is_apart = true;
        let Some(next) = after_line_end(&rest[line.len()..]) else { return };
        rest = next;
    }
    let label = Label {
        name,
        is_marked: opens_list
            || lead.starts_with(['#', '*'])
            || is_apart && !name.text.starts_with(char::is_lowercase),
        is_bare: remark.is_empty() && words::split(lead).all(names::is_owner),
    };
    if opens_list || lead.starts_with('#') {
        label.items(rest, is_bracket, secrets);
    }
    secrets.extend(label.single(rest, is_fenced, is_apart));
}

struct Label<'a> {
    name: Name<'a>,
    /// Whether it is written as a label, and so is not one name in a column of them.
    is_marked: bool,
    /// Whether it says no more than whose password follows, as "Reset your password" does.
    is_bare: bool,
}

impl<'a> Label<'a> {
    /// The value that has the first line of `text` to itself.
    fn single(&self, text: &'a str, is_fenced: bool, is_apart: bool) -> Option<&'a str> {
        let line = first_line(text, LONGEST_LINE);
        let next = first_line(after_line_end(&text[line.len()..])?, LONGEST_LINE).trim();
        let line = line.trim();
        let line = ["> ", ": ", "- ", "* "]
            .iter()
            .find_map(|mark| line.strip_prefix(mark))
            .map_or(line, str::trim_start);
        if let Some(password) = pairs::after_user(line).filter(|_| self.is_marked) {
            return Some(password);
        }
        let value = unwrapped(line);
        let is_alone = match is_fenced {
            true => next.starts_with(['`', '~']),
            false => is_apart && next.is_empty() && value.starts_with(char::is_lowercase),
        };
        let may_be_words = is_alone
            && self.is_marked
            && self.is_bare
            && self.name.strength == Strength::Password
            && (is_fenced || self.name.text.starts_with(char::is_uppercase) || value.contains(' '))
            && value.chars().all(|letter| letter.is_alphanumeric() || " -".contains(letter));
        let is_certain = self.is_marked && self.name.strength == Strength::Password;
        (may_be_words && is_secret(value, Strength::Password) || is_password(value, is_certain))
            .then_some(value)
    }

    /// The items of a list, or the values of a map from users to their passwords.
    fn items(&self, mut rest: &'a str, is_bracket: bool, secrets: &mut Vec<&'a str>) {
        let is_plural = is_plural(self.name);
        let is_map = is_plural || is_among("secrets credentials tokens", self.name.text);
        let lead = last_line(self.name.before, LONGEST_LABEL);
        let indent = |line: &str| line.len() - line.trim_start().len();
        // "Passwords:" may head a list of facts about them, and `passwords:` is a setting.
        let is_setting = is_plural && lead.trim().is_empty() && !self.name.text.starts_with("Pa");
        loop {
            let line = first_line(rest, LONGEST_LINE);
            let item = line.split(" #").next().unwrap_or(line).trim().trim_end_matches(',');
            let listed = item.strip_prefix("- ").or(item.strip_prefix("* "));
            let is_inside = is_map && indent(line) > indent(lead);
            // A line that opens a list of its own is read when its name is.
            let opens =
                |line: &str| line.trim_end_matches([' ', '*']).ends_with([':', '[', '(', '{']);
            if listed.is_none() && !is_inside || opens(line) {
                return;
            }
            let item = listed.unwrap_or(item).trim_start();
            let mapped = item.split_once(": ").filter(|_| is_map).map(|(_, value)| value.trim());
            let written = mapped.unwrap_or(item);
            let value = unwrapped(written);
            let is_word = is_setting && listed.is_some() && mapped.is_none();
            let is_variable = is_bracket && value == written;
            // Among secrets are also the names of some, such as `stripe2024` and `id: 7f3a…`.
            let is_generated =
                is_map && is_key(value) && !is_hex(value) && !value.contains(['-', '/', '.']);
            let is_certain = is_plural || is_generated || self.name.strength == Strength::Password;
            if !is_variable
                && (is_word && is_secret(value, Strength::Password)
                    || is_password(value, is_certain))
            {
                secrets.push(value);
            }
            match after_line_end(&rest[line.len()..]).filter(|next| !next.is_empty()) {
                Some(next) => rest = next,
                None => return,
            }
        }
    }
}

/// `**Password** x` and `<b>Password</b><br>x`, where markup does the work of a colon.
fn after_markup(name: Name<'_>) -> Option<&str> {
    const BLOCKS: &str = "br p pre div dt dd h1 h2 h3 h4 h5 h6";
    let after_any_tag = |text| after_inline_tag(text).or_else(|| after_tag(text, BLOCKS));
    let start = name.after.strip_prefix(':').unwrap_or(name.after);
    let mut rest = start.strip_prefix("**").or_else(|| after_any_tag(start))?;
    for _ in 0..4 {
        let gap = split_run(head(rest, 20), |mark| mark == ':' || mark.is_whitespace()).0;
        rest = after_any_tag(&rest[gap.len()..]).unwrap_or(&rest[gap.len()..]);
    }
    let belongs = |letter: char| !letter.is_whitespace() && letter != '<';
    let value = unwrapped(split_run(head(rest, LONGEST_LINE), belongs).0);
    is_password(value, name.strength == Strength::Password).then_some(value)
}

/// Whether a word by itself is a password. Unless the label is certain, digits do not make it one.
fn is_password(value: &str, is_certain: bool) -> bool {
    if is_certain && key_at(value) == value && is_key(value) {
        return is_secret(value, Strength::Password);
    } else if !is_mixed(value) || value.ends_with([',', ';', ':']) {
        return false;
    }
    // Markdown escapes some of a password's symbols.
    let value = &value.replace('\\', "");
    let is_address = value.split_once('@').is_some_and(|(_, host)| {
        host.contains('.') && !host.contains(|letter: char| letter.is_uppercase() || letter == '!')
    });
    let has_digit = value.contains(|digit: char| digit.is_ascii_digit());
    let is_unlike_code = is_no_name(value) && (is_certain || has_symbol(value) && has_digit)
        || is_certain && has_symbol(value) && has_digit && !value.contains(['=', '/', '<']);
    is_unlike_code && !is_address && !is_expression(value) && is_secret(value, Strength::Password)
}

fn is_plural(name: Name<'_>) -> bool {
    words::split(name.text).last().is_some_and(|word| is_among("passwords passphrases", word))
}

/// Without the quotes or the emphasis around it.
fn unwrapped(value: &str) -> &str {
    let value = value.strip_prefix("**").and_then(|rest| rest.strip_suffix("**")).unwrap_or(value);
    let quoted = literal(value).filter(|(_, after)| value.starts_with(QUOTES) && after.is_empty());
    quoted.map_or(value, |(content, _)| content).trim_matches(BLANKS)
}

/// The next line and all after it, if `text` starts with a line end or is empty.
fn after_line_end(text: &str) -> Option<&str> {
    text.strip_prefix("\r\n").or(text.strip_prefix('\n')).or(text.is_empty().then_some(text))
}
