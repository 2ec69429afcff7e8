//! Files of names and values: Java's properties and dotenv files, and the placeholders in values.

use crate::continued_lines;
use crate::tree::{Node, Value};

#[derive(Debug)]
pub struct Pair {
    pub name: String,
    pub value: String,
    pub line: u32,
}

/// The documents of a `.properties` file, which Spring separates by `#---`.
pub fn properties(text: &str) -> Vec<Vec<Pair>> {
    let is_comment = |line: &str| line.starts_with(['#', '!']);
    let lines = continued_lines(text, is_comment);
    let pair = |(number, line): &(u32, String)| {
        let line = Some(line.trim_start()).filter(|line| !line.is_empty() && !is_comment(line))?;
        let mut is_escaped = false;
        let end = line.find(|letter: char| {
            let is_end = !is_escaped && (letter == '=' || letter == ':' || letter.is_whitespace());
            is_escaped = letter == '\\' && !is_escaped;
            is_end
        });
        let (name, rest) = line.split_at(end.unwrap_or(line.len()));
        let rest = rest.trim_start();
        let value = rest.strip_prefix(['=', ':']).unwrap_or(rest).trim();
        Some(Pair { name: unescaped(name), value: unescaped(value), line: *number })
    };
    let documents = lines.split(|(_, line)| matches!(line.trim_end(), "#---" | "!---"));
    documents.map(|document| document.iter().filter_map(pair).collect()).collect()
}

fn unescaped(text: &str) -> String {
    let (mut units, mut letters) = (Vec::new(), text.chars());
    while let Some(letter) = letters.next() {
        let letter = match (letter == '\\').then(|| letters.next()).flatten() {
            None => letter,
            Some('n') => '\n',
            Some('r') => '\r',
            Some('t') => '\t',
            Some('u') => {
                let digits: String = letters.by_ref().take(4).collect();
                units.push(u16::from_str_radix(&digits, 16).unwrap_or(0xfffd));
                continue;
            }
            Some(other) => other,
        };
        units.extend_from_slice(letter.encode_utf16(&mut [0; 2]));
    }
    String::from_utf16_lossy(&units)
}

/// The values of a tree under dotted names, as in `servers[0].host`. A list of texts is one value.
pub fn flattened(tree: &Node) -> Vec<Pair> {
    let (mut pairs, mut waiting) = (Vec::new(), vec![(String::new(), tree)]);
    while let Some((name, node)) = waiting.pop() {
        let texts: Option<Vec<&str>> = node.items().iter().map(Node::text).collect();
        let value = match (&node.value, texts) {
            (Value::Text(text), _) => text.to_string(),
            (Value::List(_), Some(texts)) => format!("[{}]", texts.join(", ")),
            (Value::List(items), None) => {
                let items = items.iter().enumerate().rev();
                waiting.extend(items.map(|(index, item)| (format!("{name}[{index}]"), item)));
                continue;
            }
            (Value::Table(_), _) => {
                for (key, inner) in node.entries().rev() {
                    let dot = if name.is_empty() || key.starts_with('[') { "" } else { "." };
                    waiting.push((format!("{name}{dot}{key}"), inner));
                }
                continue;
            }
        };
        pairs.extend((!name.is_empty()).then_some(Pair { name, value, line: node.line }));
    }
    pairs
}

/// `${name}` or `${name:default}`.
pub struct Placeholder<'a> {
    pub name: &'a str,
    pub default: Option<&'a str>,
}

/// The placeholders of a value, with those inside their defaults.
pub fn placeholders(value: &str) -> Vec<Placeholder<'_>> {
    const MOST_NESTING: usize = 8;
    let (mut found, mut open) = (Vec::new(), Vec::new());
    for (at, brace) in value.match_indices(['{', '}']) {
        if brace == "{" {
            open.push(at);
        } else if let Some(start) = open.pop()
            && value[..start].ends_with('$')
            && !value[..start].ends_with("\\$")
            && open.len() < MOST_NESTING
        {
            let inside = &value[start + 1..at];
            let (name, default) =
                inside.split_once(':').map_or((inside, None), |(name, rest)| (name, Some(rest)));
            found.push(Placeholder { name: name.trim(), default });
        }
    }
    found
}

/// The variables of a dotenv file, even those that are commented out, each with its own comment.
pub fn dotenv(text: &str) -> Vec<(Pair, String)> {
    let (mut variables, mut comment) = (Vec::new(), Vec::new());
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        let bare = line.trim_start_matches('#').trim_start();
        let assignment = bare.strip_prefix("export ").unwrap_or(bare).split_once('=');
        let is_name = |name: &str| !name.is_empty() && name.chars().all(crate::tokens::is_in_word);
        // One that is indented in a long comment is an example in its prose.
        let is_example = line.starts_with("#  ") && comment.len() > 1;
        match assignment.filter(|(name, _)| is_name(name.trim()) && !is_example) {
            Some((name, rest)) => {
                let (value, remark) = value_and_remark(rest);
                comment.extend(remark);
                let pair = Pair { name: name.trim().into(), value: value.into(), line: number };
                variables.push((pair, comment.join(" ")));
                comment.clear();
            }
            None if line.starts_with('#') && bare.starts_with(char::is_alphanumeric) => {
                comment.push(bare);
            }
            // A rule of dashes ends a heading, and an empty comment only ends a paragraph.
            None if line == "#" => {}
            None => comment.clear(),
        }
    }
    variables
}

fn value_and_remark(rest: &str) -> (&str, Option<&str>) {
    let quoted = |quote| rest.trim_start().strip_prefix(quote)?.split_once(quote);
    match quoted('"').or_else(|| quoted('\'')) {
        Some((value, after)) => (value, after.split_once('#').map(|(_, remark)| remark.trim())),
        None => match rest.split_once(" #") {
            Some((value, remark)) => (value.trim(), Some(remark.trim())),
            None => (rest.trim(), None),
        },
    }
}
