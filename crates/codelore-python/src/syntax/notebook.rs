//! The Python in the listing of a notebook, which has a line such as `# %% cell 2` above each cell.

use std::borrow::Cow;

/// A cell that starts with another magic of two signs, such as `%%bash`, holds no Python.
const PYTHON_MAGICS: [&str; 8] =
    ["capture", "debug", "ipytest", "prun", "python", "python3", "time", "timeit"];
/// IPython runs these without their `%`, if they start a cell.
const BARE_MAGICS: &str = "cat cd conda cp env ls mkdir mv pip pwd rm run";

pub(crate) fn is_notebook(path: &str) -> bool {
    path.ends_with(".ipynb")
}

/// The text with prose, output and the cells of other languages blanked, so that offsets stay.
pub(crate) fn code<'source>(path: &str, source: &'source str) -> Cow<'source, str> {
    if !is_notebook(path) {
        return Cow::Borrowed(source);
    }
    let mut code = String::with_capacity(source.len());
    let (mut is_code, mut is_first) = (false, false);
    for line in source.split_inclusive('\n') {
        let mut is_shown = is_code;
        if let Some(label) = heading(line) {
            (is_code, is_first, is_shown) = (label.is_empty(), true, false);
        } else if is_first && !line.trim().is_empty() {
            is_code &= !starts_other_language(line);
            (is_first, is_shown) = (false, is_code && !is_bare_magic(line));
        }
        match is_shown {
            true => code.push_str(line),
            false => code.extend(line.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' })),
        }
    }
    Cow::Owned(code)
}

/// What follows the number of the cell, which is nothing for code.
fn heading(line: &str) -> Option<&str> {
    let rest = line.strip_prefix("# %% cell ")?;
    let label = rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let is_known = matches!(label.trim(), "" | "[markdown]" | "[raw]" | "[output]");
    (label.len() < rest.len() && is_known).then_some(label.trim())
}

fn starts_other_language(line: &str) -> bool {
    let magic = line.trim_start().strip_prefix("%%").and_then(|it| it.split_whitespace().next());
    magic.is_some_and(|name| !PYTHON_MAGICS.contains(&name))
}

fn is_bare_magic(line: &str) -> bool {
    let (name, rest) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
    let is_assigned = rest.split_whitespace().next().is_some_and(|next| next.ends_with('='));
    BARE_MAGICS.split(' ').any(|magic| magic == name)
        && !is_assigned
        && !rest.starts_with(['=', '(', '[', ':'])
}
