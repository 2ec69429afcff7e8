//! Tables in which each row has its own anchors and its own owner.

use codelore_pages::markdown;
use codelore_text::secrets;

use super::draft::{Cited, Draft};

const LONGEST_CODE: usize = 90;

pub(super) struct Row {
    /// What it is about, within its table.
    pub(super) key: String,
    pub(super) cells: Vec<Cited>,
}

impl Draft<'_> {
    /// A column in which all cells are empty is left out.
    pub(super) fn table(&mut self, key: &str, columns: &[&str], rows: Vec<Row>) {
        let is_used = |column: usize| rows.iter().any(|row| !row.cells[column].text.is_empty());
        let used: Vec<usize> = (0..columns.len()).filter(|&column| is_used(column)).collect();
        if used.is_empty() {
            return;
        }
        let line = |cell: &dyn Fn(usize) -> String| {
            let cells = used.iter().map(|&column| cell(column));
            cells.fold("|".to_owned(), |line, cell| {
                format!("{line} {cell}").trim_end().to_owned() + " |"
            })
        };
        let head = line(&|column| columns[column].to_owned());
        let rule = "|---".repeat(used.len()) + "|";
        self.add(&format!("table {key}"), Cited::plain(format!("{head}\n{rule}")));
        for Row { key: own, cells } in rows {
            let text = line(&|column| cells[column].text.replace('|', "\\|"));
            let anchors = cells.into_iter().flat_map(|cell| cell.anchors).collect();
            self.add_distinct(format!("row {key} {own}"), Cited { text, anchors });
        }
    }
}

/// Something from the code as a code span: masked, on one line, and cut short if it is long.
pub(super) fn snippet(code: &str) -> String {
    let whole = markdown::single_spaced(&secrets::mask(code));
    let start = &whole[..whole.floor_char_boundary(LONGEST_CODE)];
    match whole.len() - start.len() {
        _ if whole.is_empty() => markdown::code("\"\""),
        0 => markdown::code(start),
        _ => markdown::code(&format!("{start}…")),
    }
}

/// The same for what is of no use unless it is whole, such as a URL or a command.
pub(super) fn whole_snippet(code: &str) -> String {
    markdown::code(&secrets::mask(code))
}
