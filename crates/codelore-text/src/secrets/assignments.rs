//! The value that a name is given, in code, settings, markup, commands and prose.

use super::named::Name;
use super::names::{self, Strength};
use super::randomness::{is_key, key_at};
use super::scan::{
    BLANKS, QUOTES, first_line, head, is_among, is_word_character, last_line, last_word, literal,
    split_run, tail,
};
use super::values::{is_mixed, is_no_name, is_secret, is_sentence};
use super::{pairs, unquoted};
use crate::words;

const LONGEST_LINE: usize = 200;
/// The longest first, where one starts with another.
const OPERATORS: &[&str] =
    &["===", "!==", "==", "!=", "=>", ":=", ":-", "<-", "?=", "||=", "??=", "=", ":", "："];
const FALLBACKS: &[&str] = &[
    "||",
    "??",
    "?:",
    " or ",
    " else ",
    "unwrap_or(",
    "unwrap_or_else(|_|",
    "orElse(",
    "getOrElse(",
    "default=",
    "default =",
    "default:",
    "default(",
];
/// Calls whose two arguments are a name and its value or default.
const PAIR_CALLS: &str = "get getenv env fetch put set setenv setdefault define config option property \
    getproperty setproperty getordefault setitem header add append insert string fill type";
/// Calls that leave a literal what it is.
const WRAPPERS: &str = "some from new string str byte bytes secret secretstr secretstring of ok \
    buffer securestring sensitive";

pub(super) fn secret_of(name: Name<'_>) -> Option<&str> {
    if let Some(value) = pairs::in_tuple(name) {
        return assigned(name, value);
    }
    in_element(name)
        .or_else(|| given(name))
        .or_else(|| in_next_field(name))
        .or_else(|| fallback(name))
}

/// The passwords in `password = live ? "x" : "y"` and in `PASSWORDS = {"ann": "x", "bob": "y"}`.
pub(super) fn alternatives(name: Name<'_>) -> impl Iterator<Item = &str> {
    let line = first_line(after_closers(name.after), LONGEST_LINE).trim_start();
    let value = line.strip_prefix(['=', ':']).and_then(|value| value.split(';').next());
    let is_list =
        |value: &str| name.text.ends_with(['s', 'S']) && value.trim_start().starts_with(['[', '{']);
    let is_choice = |value: &str| value.contains(" ? ") && !value.contains(", ");
    let is_password = || words::split(name.text).any(|word| is_among("password passwords", word));
    let value = value
        .filter(|value| (is_list(value) || is_choice(value)) && is_password())
        .unwrap_or_default();
    let literals = value.match_indices(['?', ':', '[', ',']).filter_map(|(at, _)| {
        let item = value[at + 1..].trim_start();
        // YAML's lists need no quotes.
        let is_bare = line.starts_with(": [") && line.ends_with(']') && !item.starts_with(QUOTES);
        literal(item).or(is_bare.then(|| split_run(item, |mark| !",]".contains(mark))))
    });
    let values = literals.filter(|(_, after)| !after.starts_with(':')).map(|(value, _)| value);
    values.filter(|value| {
        (is_mixed(value) && is_no_name(value) || is_key(value))
            && is_secret(value, Strength::Password)
    })
}

/// What follows the quotes and brackets that close a name.
fn after_closers(after: &str) -> &str {
    let closers = split_run(head(after, 6), |mark| "\"'`\\])*".contains(mark)).0;
    let rest = &after[closers.len()..];
    rest.strip_prefix("[]").unwrap_or(rest)
}

/// The text after the blanks at its start. More than a screenful are not skipped.
fn skip(text: &str, is_blank: fn(char) -> bool) -> &str {
    &text[split_run(head(text, LONGEST_LINE), is_blank).0.len()..]
}

fn skip_blanks(text: &str) -> &str {
    skip(text, |letter| BLANKS.contains(&letter))
}

fn given(name: Name<'_>) -> Option<&str> {
    let closed = after_closers(name.after);
    let rest = skip_blanks(closed);
    if rest.starts_with("::") {
        return None;
    }
    // In `"Password: " + x + "y"` the quote after the colon closes a string.
    let opening = last_line(name.before, LONGEST_LINE);
    let is_in_string =
        |quote: char| closed.len() == name.after.len() && opening.matches(quote).count() % 2 == 1;
    if let Some(value) = after_type(rest).and_then(|value| assigned(name, value)) {
        return Some(value);
    }
    if let Some(operator) = OPERATORS.iter().find(|operator| rest.starts_with(**operator)) {
        let value = &rest[operator.len()..];
        let is_choice = *operator == ":" && rest.len() < closed.len() && opening.contains(" ? ");
        let is_label = skip_blanks(value)
            .chars()
            .next()
            .is_some_and(|quote| quote != '\'' && QUOTES.contains(&quote) && is_in_string(quote));
        let is_closed = value.starts_with(['"', '\''])
            && is_in_string(value.as_bytes()[0] as char)
            && !value[1..].starts_with(char::is_alphanumeric);
        if is_choice
            || is_closed
            || is_label
                && value.starts_with(' ')
                && !skip_blanks(value)[1..].starts_with(char::is_alphanumeric)
        {
            return None;
        }
        return after_operator(name, operator, value);
    }
    if let Some(arguments) = closed.strip_prefix('(') {
        let is_lookup = words::split(name.text.rsplit('.').next()?)
            .next()
            .is_some_and(|verb| is_among("get read load find fetch ask prompt parse", verb));
        return quoted(arguments, if is_lookup { Strength::Hint } else { name.strength });
    }
    if let Some(next) = rest.strip_prefix(',').filter(|_| name.after.starts_with(['"', '\'', '\\']))
    {
        // In a list of names, the next one is no value.
        let (value, after) = literal(skip(next, char::is_whitespace))?;
        let call = opening
            .trim_end_matches(|letter| letter != '(' && !QUOTES.contains(&letter))
            .trim_end_matches(QUOTES)
            .strip_suffix('(');
        let is_pair_call = call.is_some_and(|call| {
            call.ends_with(is_word_character) && is_among(PAIR_CALLS, last_word(call))
        });
        let is_pair = is_pair_call && after.starts_with(')');
        let is_tuple = !words::split(value).eq(words::split(name.text))
            && after.starts_with([')', ']', '}'])
            && opening.trim_end_matches(QUOTES).ends_with(['(', '[', '{']);
        let strength = if is_pair || name.text.starts_with("--") && !value.starts_with('-') {
            name.strength
        } else if is_tuple || is_pair_call {
            name.strength.min(Strength::Key)
        } else {
            Strength::Hint
        };
        return is_secret(value, strength).then_some(value);
    }
    (rest.len() < closed.len()).then(|| after_space(name, rest, closed.len() < name.after.len()))?
}

/// What follows the `=` in `: &str = …`, ` string = …`, `[32] = …` or ` { get; set; } = …`.
fn after_type(rest: &str) -> Option<&str> {
    let rest = rest.strip_prefix("{ get; set; }").unwrap_or(rest);
    let belongs = |letter| is_word_character(letter) || " :&*'<>[]?.|".contains(letter);
    let (written, _) = split_run(head(rest, 60), belongs);
    let value = rest[written.len()..].strip_prefix('=')?;
    let is_type = match written.trim().strip_prefix(':') {
        Some(annotation) => {
            !annotation.contains(": ")
                && !annotation.starts_with(" <")
                && annotation.matches(' ').count() <= 4
        }
        None => {
            written.starts_with('[')
                || written
                    .split(' ')
                    .all(|word| word.is_empty() || is_among("as string text varchar", word))
        }
    };
    is_type.then_some(value)
}

fn after_operator<'a>(name: Name<'a>, operator: &str, value: &'a str) -> Option<&'a str> {
    // In `**Password:** x` the emphasis closes after the colon.
    let value = value.strip_prefix("** ").map_or(value, |_| &value[2..]);
    let value = after_yaml_property(value).filter(|_| operator == ":").unwrap_or(value);
    let start = skip_blanks(value);
    let opener = first_line(start, 20).trim_end();
    let is_block =
        is_among("| |- |+ > >- >+", opener) || opener.starts_with("<<") && !opener.contains(' ');
    if is_block || first_line(start, 2).is_empty() && operator == ":" {
        let next = skip(&start[opener.len()..], char::is_whitespace);
        let line = first_line(next, LONGEST_LINE).trim_end();
        let is_scalar =
            is_block || is_mixed(line) && !line.contains([':', '(', '=', '.', ';', ',', '[']);
        if is_scalar && literal(next).is_none() {
            return is_secret(line, name.strength).then_some(line);
        }
    }
    // After a colon, the name may be the key of a message.
    let is_assignment = operator.ends_with('=') || !name.text.contains(char::is_lowercase);
    let literal = if is_assignment { assigned(name, value) } else { quoted(value, name.strength) };
    literal.or_else(|| {
        let is_comparison =
            operator.len() > 1 && operator.ends_with('=') && operator.starts_with(['=', '!']);
        (!is_comparison).then(|| unquoted::secret(name, operator, start))?
    })
}

/// What follows YAML's `&anchor` or `!!str`.
fn after_yaml_property(value: &str) -> Option<&str> {
    let rest = value.strip_prefix(" &").or(value.strip_prefix(" !!"))?;
    let name = split_run(head(rest, 40), |letter| is_word_character(letter) || letter == '-').0;
    Some(&rest[name.len()..]).filter(|after| {
        after.starts_with(' ') && !is_among("mut str", name) || value.starts_with(" !!str ")
    })
}

/// The literal that a variable is set to, where a whole sentence may be the password.
fn assigned<'a>(name: Name<'_>, text: &'a str) -> Option<&'a str> {
    quoted(text, name.strength).or_else(|| {
        let (value, _) =
            (name.strength == Strength::Password).then(|| literal(skip_blanks(text)))??;
        (is_sentence(value) && !names::is_topic(name.text)).then_some(value)
    })
}

/// The literal that comes next, perhaps on the next line or inside a call such as `Some(`.
fn quoted(text: &str, mut strength: Strength) -> Option<&str> {
    let mut rest = skip(text.strip_prefix(" \\\n").unwrap_or(text), char::is_whitespace);
    let is_below = text[..text.len() - rest.len()].contains('\n');
    for _ in 0..3 {
        if let Some((value, after)) = literal(rest) {
            // Below `if password:` comes a docstring, and below `password:` perhaps another key.
            let is_other = is_below && (skip_blanks(after).starts_with(':') || value.contains(' '));
            return (!is_other && is_secret(value, strength)).then_some(value);
        } else if let Some(inside) = rest.strip_prefix(QUOTES) {
            // The string is very long, or was cut off.
            let is_cut =
                |key: &&str| is_mixed(key) && first_line(&inside[key.len()..], 2).is_empty();
            return Some(key_at(inside))
                .filter(|key| (is_key(key) || is_cut(key)) && is_secret(key, strength));
        }
        let belongs = |letter| is_word_character(letter) || ":.[]!".contains(letter);
        let callee = rest
            .strip_prefix("new ")
            .or(rest.strip_prefix("ConvertTo-SecureString "))
            .unwrap_or(rest);
        let call = split_run(head(callee, 40), belongs).0;
        rest = match callee[call.len()..].strip_prefix('(') {
            Some(inside) if call.is_empty() || is_among(WRAPPERS, last_word(call)) => {
                skip(inside, char::is_whitespace)
            }
            // Another call may take a name or a prompt, so only a generated key counts there.
            Some(inside) => {
                strength = Strength::Hint;
                skip(inside, char::is_whitespace)
            }
            None if callee.len() < rest.len() => callee,
            _ => return None,
        };
    }
    None
}

/// `PASSWORD 'x'`, `--password x`, `ENV TOKEN x`, `| password | x |` and "the password is x".
fn after_space<'a>(name: Name<'a>, rest: &'a str, is_closed: bool) -> Option<&'a str> {
    let lead = last_line(name.before, LONGEST_LINE).trim();
    let is_flag = name.text.starts_with('-') && !is_closed;
    let is_directive = is_among("ENV ARG #define setenv", lead)
        || lead.is_empty() && is_among("requirepass masterauth rootpw bindpw", name.text);
    let rest = after_purpose(rest).filter(|_| !is_flag).unwrap_or(rest);
    let verb = [": ", "is ", "was ", "to ", "| ", "- ", "-> "]
        .iter()
        .find_map(|verb| rest.strip_prefix(verb));
    let is_cell = rest.starts_with("| ") && name.text.ends_with("phrase");
    let rest = verb.map_or(rest, skip_blanks);
    if is_cell
        && let Some((cell, _)) = first_line(rest, LONGEST_LINE).split_once(" |")
        && cell.split(' ').count() > 3
    {
        return is_secret(cell, name.strength).then_some(cell);
    }
    if let Some((value, _)) = literal(rest) {
        let is_statement = verb.is_none()
            && (lead.is_empty() || name.text == "PASSWORD" || is_among("with", last_word(lead)));
        let is_certain = !is_closed && (is_flag || is_directive || is_statement)
            || verb.is_some() && rest.starts_with('"') && name.after.starts_with(" is ");
        return (is_secret(value, name.strength)
            && (is_certain || is_mixed(value) && is_no_name(value) || is_key(value)))
        .then_some(value);
    }
    let (word, after) = split_run(head(rest, LONGEST_LINE), |letter| {
        !letter.is_whitespace() && !QUOTES.contains(&letter)
    });
    let ends_argument = first_line(after, 3).trim().is_empty()
        || after.starts_with(" -")
        || after.starts_with(" \\");
    let is_certain = is_directive && lead != "#define"
        || is_flag
            && ends_argument
            && !lead.is_empty()
            && !is_among("the and or", last_word(lead))
            && word.contains(char::is_lowercase)
            && !word.ends_with(['.', ',']);
    let word = if is_certain {
        word
    } else {
        word.trim_end_matches(['.', ',', ')', ';']).trim_matches('*')
    };
    let is_likely =
        (is_flag || verb.is_some() || name.strength == Strength::Password && !is_closed)
            && is_mixed(word)
            && is_no_name(word);
    let is_value = verb.is_none() && is_certain || is_likely || is_flag && is_key(word);
    (is_value && !word.starts_with('-') && is_secret(word, name.strength)).then_some(word)
}

/// What follows the words in "the password for the old server is x".
fn after_purpose(rest: &str) -> Option<&str> {
    let line = first_line(rest, 40);
    let end = line.find(": ").or(line.find(" is ").map(|at| at + 1))?;
    let is_purpose =
        (line.starts_with("for ") || line.starts_with("of ")) && !line[..end].contains([',', ';']);
    is_purpose.then(|| &rest[end..])
}

/// `<password>x</password>` and `<entry key="password">x</entry>`.
fn in_element(name: Name<'_>) -> Option<&str> {
    let is_tag = tail(name.before, 20)
        .trim_end_matches(|letter| is_word_character(letter) || letter == ':')
        .ends_with('<');
    let is_key = ["name=\"", "key=\""].iter().any(|start| name.before.ends_with(start))
        && name.after.starts_with('"');
    let end = (is_tag || is_key).then(|| head(name.after, LONGEST_LINE).find('>'))??;
    let value = text_of(&name.after[end + 1..])?;
    is_secret(value, name.strength).then_some(value)
}

/// The one line of text in an element, given what follows its opening tag.
fn text_of(content: &str) -> Option<&str> {
    let content = head(content, 2 * LONGEST_LINE).trim_start();
    let (text, _) = match content.strip_prefix("<![CDATA[") {
        Some(data) => data.split_once("]]>")?,
        None => content.split_once('<').filter(|(_, tag)| tag.starts_with('/'))?,
    };
    Some(text.trim()).filter(|text| !text.contains('\n'))
}

/// The name is itself the value of one field, and its own value is in a later one: `name: X` above
/// `value: x`, `key="X" value="x"`, `<key>X</key><string>x</string>` or Terraform's `default`.
fn in_next_field(name: Name<'_>) -> Option<&str> {
    let mut rest = after_closers(name.after);
    if name.before.ends_with("variable \"") {
        let block = head(rest, 2 * LONGEST_LINE).split('}').next()?;
        rest = &rest[block.find(" default ")?..];
    } else if rest.starts_with("</") {
        rest = &rest[head(rest, 20).find('>')? + 1..];
    }
    let start = skip(rest, |letter| letter.is_whitespace() || ",<>\"\\".contains(letter));
    let is_tag = rest[..rest.len() - start.len()].ends_with('<');
    let start = start.strip_prefix("android:").unwrap_or(start);
    let field = split_run(head(start, 20), is_word_character).0;
    let after = &start[field.len()..];
    if is_tag && is_among("value string td dd", field) {
        let strength =
            if is_among("td dd", field) { name.strength.min(Strength::Key) } else { name.strength };
        return text_of(after.strip_prefix('>')?).filter(|value| is_secret(value, strength));
    }
    let value = skip_blanks(after_closers(after)).strip_prefix([':', '=']);
    let value = value.filter(|_| is_among("value default defaultValue ParameterValue", field))?;
    let before = &name.before[..0];
    let field = Name {
        before: if rest.trim_start_matches(BLANKS).starts_with(['\n', '\r']) {
            before
        } else {
            name.before
        },
        after,
        ..name
    };
    after_operator(field, &after_closers(after).trim_start()[..1], value)
}

/// `password = given || "x"`, in any language's spelling.
fn fallback(name: Name<'_>) -> Option<&str> {
    let line = first_line(name.after, LONGEST_LINE / 2);
    let last_quote = line.rfind(QUOTES)?;
    let statement = line[..last_quote].split([';', '{']).next()?;
    // `contains` is much quicker than `find`, and nearly always says no.
    let present = FALLBACKS.iter().filter(|word| statement.contains(**word));
    let end = present.filter_map(|word| Some(statement.find(word)? + word.len())).min()?;
    // After a comma outside of brackets, another field or argument has begun.
    let mut depth = 0;
    let is_same_value = statement[..end].chars().all(|mark| {
        depth += i32::from("([".contains(mark)) - i32::from(")]".contains(mark));
        mark != ',' || depth > 0 || statement[..end].contains("default")
    });
    let is_prose = statement[..end].ends_with(" or ")
        && !statement[..end].contains(['=', ')', ']'])
        || line.strip_prefix(' ').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    let is_comparison = statement[..end].contains("==");
    (is_same_value && !is_prose && !is_comparison)
        .then(|| quoted(&name.after[end..], name.strength))?
}
