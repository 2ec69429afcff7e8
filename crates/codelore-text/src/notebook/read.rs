//! A notebook's JSON to cells, whose lines each know where the file has them.

use std::sync::LazyLock;

use regex::bytes::Regex;
use serde_json::Value;

use super::{Cell, Error, Kind, Line, Notebook, joined};
use crate::secrets;

const MOST_OUTPUT_LINES: usize = 20;
const LONGEST_OUTPUT_LINE: usize = 300;

pub(super) fn notebook(json: &str) -> Result<Notebook, Error> {
    let root: Value = serde_json::from_str(&numbered(json.trim_start_matches('\u{feff}')))
        .map_err(|error| Error::Json { line: error.line() })?;
    // Version 3 keeps its cells in worksheets, and names the language in each cell.
    let cells: Vec<&Value> = match (root["cells"].as_array(), root["worksheets"].as_array()) {
        (Some(cells), _) => cells.iter().collect(),
        (_, Some(sheets)) => sheets.iter().flat_map(|sheet| items(&sheet["cells"])).collect(),
        _ => return Err(Error::NoCells),
    };
    let metadata = &root["metadata"];
    let names = [&metadata["language_info"]["name"], &metadata["kernelspec"]["language"]];
    let mut names = names.into_iter().chain(cells.iter().map(|cell| &cell["language"]));
    let name = names.find_map(string).unwrap_or_default().to_lowercase();
    let mut words = name.split(|letter: char| !letter.is_alphanumeric() && !"+#".contains(letter));
    let language = words.next().unwrap_or_default().to_owned();
    Ok(Notebook { language, cells: cells.into_iter().map(cell).collect() })
}

/// The same JSON with `LINE:` at the start of each string but the keys, since the parser does not
/// say where it found a value.
fn numbered(json: &str) -> String {
    let (mut numbered, mut rest, mut line) = (String::with_capacity(json.len()), json, 1);
    while let Some((before, inside)) = rest.split_once('"') {
        let mut end = 0;
        while let Some(tail) = inside.as_bytes().get(end..) {
            end += memchr::memchr2(b'"', b'\\', tail).unwrap_or(tail.len());
            if inside.as_bytes().get(end) != Some(&b'\\') {
                break;
            }
            end += 2;
        }
        let string;
        (string, rest) = inside.split_at((end + 1).min(inside.len()));
        line += before.matches('\n').count();
        let is_key = rest.trim_start().starts_with(':');
        numbered.extend([before, "\"", &if is_key { String::new() } else { format!("{line}:") }]);
        numbered.push_str(string);
    }
    numbered + rest
}

fn numbered_string(value: &Value) -> Option<(u32, &str)> {
    let (line, text) = value.as_str()?.split_once(':')?;
    Some((line.parse().ok()?, text))
}

fn string(value: &Value) -> Option<&str> {
    numbered_string(value).map(|(_, text)| text)
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn cell(cell: &Value) -> Cell {
    let mut source = lines(cell.get("source").unwrap_or(&cell["input"]));
    let kind = match string(&cell["cell_type"]) {
        Some("code") => Kind::Code,
        Some("markdown") => Kind::Markdown,
        Some("heading") => {
            let level = cell["level"].as_u64().unwrap_or(1).clamp(1, 6) as usize;
            if let Some(first) = source.first_mut() {
                first.text = format!("{} {}", "#".repeat(level), first.text);
            }
            Kind::Markdown
        }
        _ => Kind::Raw,
    };
    for line in source.iter_mut().filter(|line| line.text.contains(";base64,")) {
        line.text = without_data(&line.text);
    }
    Cell { kind, source, output: shortened(items(&cell["outputs"]).iter().flat_map(output)) }
}

/// The lines of a text that is one string, or a list of strings that are to be joined.
fn lines(value: &Value) -> Vec<Line> {
    let (mut lines, mut is_open) = (Vec::<Line>::new(), false);
    for (file_line, text) in items(value).iter().filter_map(numbered_string) {
        for piece in text.split_inclusive('\n') {
            let text = piece.trim_end_matches(['\n', '\r']);
            match lines.last_mut().filter(|_| is_open) {
                Some(line) => line.text.push_str(text),
                None => lines.push(Line { text: text.to_owned(), file_line }),
            }
            is_open = !piece.ends_with('\n');
        }
    }
    while lines.pop_if(|line| line.text.trim().is_empty()).is_some() {}
    lines
}

/// Cuts the data out of each `data:` address, such as that of a pasted image.
fn without_data(line: &str) -> String {
    const LONGEST_KEPT: usize = 100;
    let is_data = |letter: char| letter.is_ascii_alphanumeric() || "+/=".contains(letter);
    let pieces = line.split(";base64,").enumerate().map(|(index, piece)| {
        let rest = piece.trim_start_matches(is_data);
        let is_long = index > 0 && piece.len() - rest.len() > LONGEST_KEPT;
        if is_long { format!("…{rest}") } else { piece.to_owned() }
    });
    pieces.collect::<Vec<_>>().join(";base64,")
}

fn output(output: &Value) -> Vec<Line> {
    if let Some((file_line, name)) = numbered_string(&output["ename"]) {
        let message = format!("{name}: {}", string(&output["evalue"]).unwrap_or_default());
        return message.lines().map(|text| Line { text: text.to_owned(), file_line }).collect();
    }
    let data = &output["data"];
    let text = data.get("text/markdown").or(data.get("text/plain")).unwrap_or(&output["text"]);
    let mut lines = lines(text);
    // `<Figure size 640x480>` only stands in for what is left out.
    let is_stand_in = |line: &Line| line.text.starts_with('<') && line.text.ends_with('>');
    let is_rich = data.as_object().is_some_and(|forms| forms.len() > 1)
        || ["png", "jpeg", "svg", "html"].iter().any(|form| output.get(form).is_some());
    if is_rich && lines.len() == 1 && is_stand_in(&lines[0]) {
        lines.clear();
    }
    lines
}

/// The start of what a terminal would show. Secrets are masked before anything is cut, since half
/// of one might not be known again.
fn shortened(lines: impl Iterator<Item = Line>) -> Vec<Line> {
    let shown = |line: Line| Line { text: as_in_a_terminal(&line.text), ..line };
    let mut lines: Vec<Line> = lines.map(shown).collect();
    let text = joined(&lines);
    let (masked, more) = (secrets::mask(&text), lines.len().saturating_sub(MOST_OUTPUT_LINES));
    lines.truncate(MOST_OUTPUT_LINES + 1);
    for (line, masked) in lines.iter_mut().zip(masked.split('\n')) {
        let text = without_data(masked);
        let end = text.floor_char_boundary(LONGEST_OUTPUT_LINE);
        line.text = [&text[..end], if end < text.len() { "…" } else { "" }].concat();
    }
    if let Some(last) = lines.last_mut().filter(|_| more > 1) {
        last.text = format!("… {more} more lines");
    }
    lines
}

/// Without colours, and without what a progress bar wrote over.
fn as_in_a_terminal(line: &str) -> String {
    static ESCAPE: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"(?-u)\x1b\[[0-?]*[ -/]*[@-~]").ok());
    let line = line.rsplit('\r').next().unwrap_or(line);
    match line.contains('\u{1b}').then(|| ESCAPE.as_ref()).flatten() {
        Some(escape) => String::from_utf8_lossy(&escape.replace_all(line.as_bytes(), b"")).into(),
        None => line.to_owned(),
    }
}
