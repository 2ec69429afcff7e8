//! A Jupyter notebook as text: its code and Markdown as written, and the start of what it printed.
//!
//! Images, attachments and other data are left out.

mod read;
#[cfg(test)]
mod tests;

#[derive(Clone, Debug, PartialEq)]
pub struct Notebook {
    /// That of its code, as one word in lower case. It is empty if the notebook names none.
    pub language: String,
    cells: Vec<Cell>,
}

#[derive(Clone, Debug, PartialEq)]
struct Cell {
    kind: Kind,
    source: Vec<Line>,
    output: Vec<Line>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Code,
    Markdown,
    Raw,
}

#[derive(Clone, Debug, PartialEq)]
struct Line {
    text: String,
    file_line: u32,
}

/// A notebook as one listing, with a line above each cell and each output.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Listing {
    pub text: String,
    /// One for each line of the text, or none if the lines are the file's own.
    pub places: Vec<Place>,
}

/// Where a line of a [`Listing`] comes from. Numbers are from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// Cells of every kind count, and so do empty ones.
    pub cell: u32,
    pub part: Part,
    /// The line of the notebook's file that holds it or, for a heading, the line below it.
    pub file_line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// A line that the listing adds.
    Heading,
    Source {
        line_in_cell: u32,
    },
    Output,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("its JSON is broken at line {line}")]
    Json { line: usize },
    #[error("it has no list of cells")]
    NoCells,
}

/// Whether a file is named like a notebook.
pub fn is_notebook(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("ipynb"))
}

impl Notebook {
    /// Reads version 4 or 3 of the format.
    pub fn parse(json: &str) -> Result<Notebook, Error> {
        read::notebook(json)
    }

    /// Markdown cells as they are, and code and output in fences.
    pub fn to_markdown(&self) -> String {
        let mut blocks = Vec::new();
        for cell in &self.cells {
            if !cell.source.is_empty() {
                blocks.push(match cell.kind {
                    Kind::Markdown => with_fences_closed(&cell.source),
                    Kind::Code => fenced(&cell.source, &self.language),
                    Kind::Raw => fenced(&cell.source, "text"),
                });
            }
            if !cell.output.is_empty() {
                blocks.push(format!("Output:\n\n{}", fenced(&cell.output, "text")));
            }
        }
        blocks.join("\n")
    }

    /// The cells below lines such as `# %% cell 2`, which is how editors mark cells in a script.
    pub fn to_listing(&self) -> Listing {
        let mut listing = Listing::default();
        for (cell, number) in self.cells.iter().zip(1..) {
            let label = match cell.kind {
                Kind::Code => "",
                Kind::Markdown => " [markdown]",
                Kind::Raw => " [raw]",
            };
            listing.add(number, label, &cell.source, |line_in_cell| Part::Source { line_in_cell });
            listing.add(number, " [output]", &cell.output, |_| Part::Output);
        }
        listing
    }
}

impl Listing {
    /// What a reader is shown of a file: the cells of a notebook, and any other text as it is.
    pub fn of_file(path: &str, text: String) -> Listing {
        match is_notebook(path).then(|| Notebook::parse(&text)) {
            Some(Ok(notebook)) => notebook.to_listing(),
            _ => Listing { text, places: Vec::new() },
        }
    }

    /// The same lines with the headings made blank, so that a search finds only what was written.
    /// Every byte keeps its offset.
    pub fn without_headings(mut self) -> Listing {
        if !self.places.is_empty() {
            let lines = self.text.split_inclusive('\n').zip(&self.places);
            self.text = lines
                .map(|(line, place)| match place.part {
                    Part::Heading => " ".repeat(line.len() - 1) + "\n",
                    _ => line.to_owned(),
                })
                .collect();
        }
        self
    }

    /// The line of the file, from 1, that holds the line of the text with this index.
    pub fn file_line(&self, index: usize) -> u32 {
        self.places.get(index).map_or(index as u32 + 1, |place| place.file_line)
    }

    fn add(&mut self, cell: u32, label: &str, lines: &[Line], part: fn(u32) -> Part) {
        let Some(first) = lines.first() else { return };
        if let Some(&last) = self.places.last() {
            self.text.push('\n');
            self.places.push(Place { part: Part::Heading, ..last });
        }
        self.text += &format!("# %% cell {cell}{label}\n");
        self.places.push(Place { cell, part: Part::Heading, file_line: first.file_line });
        self.text += &joined(lines);
        let place = |(line, number): (&Line, u32)| Place {
            cell,
            part: part(number),
            file_line: line.file_line,
        };
        self.places.extend(lines.iter().zip(1..).map(place));
    }
}

fn joined(lines: &[Line]) -> String {
    lines.iter().flat_map(|line| [&line.text, "\n"]).collect()
}

fn fenced(lines: &[Line], language: &str) -> String {
    let body = joined(lines);
    let longest = body.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{body}{fence}\n")
}

/// In Jupyter a fence ends with its cell. Left open here, it would swallow the cells below.
fn with_fences_closed(lines: &[Line]) -> String {
    let mut open: Option<&str> = None;
    for line in lines {
        let text = line.text.trim();
        let Some(mark) = text.chars().next().filter(|mark| "`~".contains(*mark)) else { continue };
        let info = text.trim_start_matches(mark);
        let fence = &text[..text.len() - info.len()];
        match open {
            Some(opening) if fence.starts_with(opening.trim()) && info.is_empty() => open = None,
            None if fence.len() >= 3 && !info.contains('`') => {
                open = Some(&line.text[..line.text.trim_end().len() - info.len()]);
            }
            _ => {}
        }
    }
    joined(lines) + &open.map(|fence| format!("{fence}\n")).unwrap_or_default()
}
