//! The lines of a model's that a command takes away.

use codelore_api::DeletedLine;

use crate::layout::Column::{Aside, Left};
use crate::layout::{Text, counted, number};

/// The rest are in the JSON.
const MOST_LISTED: usize = 20;
const LONGEST_TEXT: usize = 70;

/// `verb` is `Deleted` or `Would delete`.
pub(crate) fn deletions(text: &mut Text, verb: &str, lines: &[DeletedLine]) {
    if lines.is_empty() {
        return;
    }
    text.line(&format!("{verb} {} that a model wrote:", counted(lines.len(), "line")));
    let rows = lines.iter().take(MOST_LISTED).map(|line| {
        let first = line.text.lines().next().unwrap_or_default();
        let start = &first[..first.floor_char_boundary(LONGEST_TEXT)];
        let more = if start.len() < line.text.len() { "…" } else { "" };
        [format!("{}:{}", line.file, line.line), line.reason.to_string(), format!("{start}{more}")]
    });
    text.table("  ", [Left, Aside, Left], rows);
    if lines.len() > MOST_LISTED {
        text.line(&format!("  and {} more, which --json lists", number(lines.len() - MOST_LISTED)));
    }
}
