//! Text for people: headings and aligned columns, safe to show on a terminal.

use anstyle::Style;
pub(crate) use codelore_api::wording::{counted, number};
use unicode_width::UnicodeWidthStr;

/// What a command has to say.
#[derive(Default)]
pub(crate) struct Text {
    /// The result, for stdout. Its styles are dropped where there is no terminal.
    pub(crate) body: String,
    /// Remarks about the result, for stderr.
    pub(crate) notes: Vec<String>,
    /// Whether the result is one that should fail a check, with exit status 1.
    pub(crate) has_findings: bool,
}

/// How a column is set.
#[derive(Clone, Copy)]
pub(crate) enum Column {
    Left,
    Right,
    /// To the left, and dimmed.
    Aside,
}

/// One very long cell must not push a column off the screen for every row.
const WIDEST_PADDING: usize = 90;

impl Text {
    pub(crate) fn verbatim(body: String) -> Text {
        Text { body, ..Text::default() }
    }

    pub(crate) fn line(&mut self, line: &str) {
        self.body.extend([&printable(line), "\n"]);
    }

    pub(crate) fn heading(&mut self, heading: &str) {
        let (gap, bold) = (if self.body.is_empty() { "" } else { "\n" }, Style::new().bold());
        self.body.push_str(&format!("{gap}{bold}{}{bold:#}\n", printable(heading)));
    }

    pub(crate) fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    /// Rows after `indent`, with two spaces between columns.
    pub(crate) fn table<const N: usize>(
        &mut self,
        indent: &str,
        columns: [Column; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) {
        self.narrow_table(WIDEST_PADDING, indent, columns, rows);
    }

    /// The same, but a cell that is wider than `most` sticks out of its column.
    pub(crate) fn narrow_table<const N: usize>(
        &mut self,
        most: usize,
        indent: &str,
        columns: [Column; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) {
        let rows: Vec<[String; N]> =
            rows.into_iter().map(|row| row.map(|cell| printable(&cell))).collect();
        let widest = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
        let widths: [usize; N] = std::array::from_fn(|column| widest(column).min(most));
        let dim = Style::new().dimmed();
        for row in &rows {
            let mut line = indent.to_owned();
            for ((cell, column), width) in row.iter().zip(columns).zip(widths).filter(|it| it.1 > 0)
            {
                let padding = " ".repeat(width.saturating_sub(cell.width()));
                line += &match column {
                    Column::Right => format!("{padding}{cell}  "),
                    Column::Aside if !cell.is_empty() => format!("{dim}{cell}{dim:#}{padding}  "),
                    _ => format!("{cell}{padding}  "),
                };
            }
            self.body.extend([line.trim_end(), "\n"]);
        }
    }
}

/// File names and source text may hold characters that a terminal would obey.
pub(crate) fn printable(text: &str) -> String {
    let is_unsafe = |it: char| {
        it.is_control() || matches!(it, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if is_unsafe(character) {
            safe.extend(character.escape_default())
        } else {
            safe.push(character)
        }
    }
    safe
}
