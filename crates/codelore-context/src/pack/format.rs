//! What stands around the code in a pack. Nothing in a file or its name can break out of it.

use std::borrow::Cow;

use codelore_lang::{Language, paths};
use codelore_text::notebook::{self, Part, Place};

use super::{Format, Rung};

impl Format {
    /// A whole pack, from its files and the names of those that were left out.
    pub(super) fn pack(self, files: &str, names: &str, remark: Option<&str>) -> String {
        let is_complete = names.is_empty() && remark.is_none();
        match self {
            Format::Markdown if is_complete => files.trim_end().to_owned() + "\n",
            Format::Markdown => {
                let remark = remark.map(|it| format!("- {}\n", one_line(it))).unwrap_or_default();
                format!("{files}## Left out\n\n{names}{remark}")
            }
            Format::Xml if is_complete => format!("<pack>\n{files}</pack>\n"),
            Format::Xml => {
                let remark = remark.map(|it| escaped(it) + "\n").unwrap_or_default();
                format!("<pack>\n{files}<left-out>\n{names}{remark}</left-out>\n</pack>\n")
            }
        }
    }

    /// A file's `body`, whose lines have each been through [`Format::line`].
    pub(super) fn file(self, path: &str, rung: Rung, reason: &str, body: &str) -> String {
        let rung = rung.name();
        match self {
            Format::Markdown => {
                let fence = "`".repeat(longest_backticks(body).max(2) + 1);
                let is_plain = |it: &&str| it.bytes().all(|byte| byte.is_ascii_alphanumeric());
                let extension = paths::extension(path).filter(is_plain);
                // `ipynb` would promise JSON.
                let extension = extension.filter(|_| !notebook::is_notebook(path));
                let language = Language::of(path).map(Language::name).or(extension);
                let (path, language) = (code_span(path), language.unwrap_or_default());
                let reason = one_line(reason);
                format!("## {path} ({rung}; {reason})\n\n{fence}{language}\n{body}{fence}\n\n")
            }
            Format::Xml => {
                let (path, reason) = (escaped(path), escaped(reason));
                let attributes = format!("path=\"{path}\" shown=\"{rung}\" reason=\"{reason}\"");
                format!("<file {attributes}><![CDATA[\n{body}]]></file>\n")
            }
        }
    }

    /// The changes to a file, whose lines have each been through [`Format::line`].
    pub(super) fn patch(self, path: &str, status: &str, body: &str) -> String {
        match self {
            Format::Markdown => {
                let fence = "`".repeat(longest_backticks(body).max(2) + 1);
                let block = if body.is_empty() {
                    String::new()
                } else {
                    format!("{fence}diff\n{body}{fence}\n\n")
                };
                format!("## {} (patch; {})\n\n{block}", code_span(path), one_line(status))
            }
            Format::Xml => {
                let (path, status) = (escaped(path), escaped(status));
                format!("<patch path=\"{path}\" status=\"{status}\"><![CDATA[\n{body}]]></patch>\n")
            }
        }
    }

    /// A pack, which may be empty, with more at its start.
    pub(super) fn with_opening(self, opening: &str, pack: &str) -> String {
        match (self, pack.strip_prefix("<pack>\n")) {
            (Format::Xml, Some(rest)) => format!("<pack>\n{opening}{rest}"),
            _ if pack.trim().is_empty() => self.pack(opening, "", None),
            _ => format!("{opening}{pack}"),
        }
    }

    /// An entry in the list of what was left out.
    pub(super) fn name(self, path: &str) -> String {
        match self {
            Format::Markdown => format!("- {}\n", code_span(path)),
            Format::Xml => format!("<file path=\"{}\"/>\n", escaped(path)),
        }
    }

    /// A line of a file, which is borrowed if it can stand as it is written.
    pub(super) fn line(self, line: &str) -> Cow<'_, str> {
        match one_line(line) {
            line if self == Format::Xml && line.contains("]]>") => {
                line.replace("]]>", "]]]]><![CDATA[>").into()
            }
            line => line,
        }
    }
}

/// What follows some dropped lines. Numbers are from 1.
#[derive(Clone, Copy)]
pub(super) enum Sequel {
    Line(usize),
    /// Only what closes a block or a comment, which nobody looks up.
    Closer,
    End {
        last_line: usize,
    },
    InNotebook(Place),
    EndOfNotebook {
        last_cell: u32,
    },
}

/// The comment that stands for dropped lines.
pub(super) fn gap(path: &str, indentation: &str, sequel: Sequel) -> String {
    let (open, close) = comment_markers(path);
    let space = if open.is_empty() { "" } else { " " };
    let position = match sequel {
        Sequel::Line(line) => format!(" line {line}:"),
        Sequel::Closer => String::new(),
        Sequel::End { last_line } => format!(" to line {last_line}"),
        Sequel::InNotebook(Place { cell, part, .. }) => match part {
            Part::Heading => String::new(),
            Part::Source { line_in_cell } => format!(" line {line_in_cell} of cell {cell}:"),
            Part::Output => format!(" in the output of cell {cell}:"),
        },
        Sequel::EndOfNotebook { last_cell } => format!(" to the end of cell {last_cell}"),
    };
    format!("{indentation}{open}{space}...{position}{close}\n")
}

fn comment_markers(path: &str) -> (&'static str, &'static str) {
    const MARKERS: &[(&str, (&str, &str))] = &[
        ("pyx rb sh bash zsh pl r ex exs jl nix tf toml yaml yml cfg cmake ipynb", ("#", "")),
        ("c h cc cpp hpp cs kt kts scala swift dart php zig proto groovy gradle scss", ("//", "")),
        ("sql lua hs elm", ("--", "")),
        ("md mdx html htm xml svg vue svelte", ("<!--", " -->")),
        ("css", ("/*", " */")),
    ];
    let extension = paths::extension(path).unwrap_or_default();
    let listed = MARKERS.iter().find(|it| it.0.split(' ').any(|it| it == extension));
    match Language::of(path) {
        Some(language) => (language.line_comment(), ""),
        None => listed.map_or(("", ""), |it| it.1),
    }
}

/// Replaces what a terminal would obey, what XML forbids, and what would end the line.
fn one_line(text: &str) -> Cow<'_, str> {
    let is_unsafe =
        |it: char| it.is_control() && it != '\t' || matches!(it, '\u{fffe}' | '\u{ffff}');
    if text.contains(is_unsafe) { text.replace(is_unsafe, "\u{fffd}").into() } else { text.into() }
}

fn escaped(text: &str) -> String {
    let text = one_line(text).replace('&', "&amp;");
    text.replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn code_span(text: &str) -> String {
    let ticks = "`".repeat(longest_backticks(text) + 1);
    let space = if ticks.len() > 1 { " " } else { "" };
    format!("{ticks}{space}{}{space}{ticks}", one_line(text))
}

fn longest_backticks(text: &str) -> usize {
    text.as_bytes().split(|&byte| byte != b'`').map(<[u8]>::len).max().unwrap_or(0)
}
