use serde_json::{Value, json};

use super::*;

fn survey() -> Value {
    let image = "iVBORw0K".repeat(40);
    json!({
        "cells": [
            {
                "attachments": {"map.png": {"image/png": image}},
                "cell_type": "markdown",
                "source": ["# Rainfall\n", format!("![map](data:image/png;base64,{image}) \"é\"")],
            },
            {"cell_type": "code", "outputs": [], "source": []},
            {
                "cell_type": "code",
                "outputs": [
                    {"output_type": "stream", "text": ["10%\r100%\n", "\u{1b}[31mdry\u{1b}[0m\n"]},
                    {"data": {"image/png": image, "text/plain": ["<Figure>"]}},
                    {"data": {"text/html": "<b>7</b>", "text/plain": "7"}},
                    {"ename": "KeyError", "evalue": "'mm'", "traceback": ["long"]},
                ],
                "source": ["def total(rows):\r\n", "    return ", "sum(rows) \\\n"],
            },
        ],
        "metadata": {"kernelspec": {"language": "Python"}},
        "nbformat": 4,
    })
}

fn markdown_of(cells: Value) -> String {
    Notebook::parse(&json!({"cells": cells}).to_string()).unwrap().to_markdown()
}

#[test]
fn markdown_has_the_cells_and_no_image_data() {
    let expected = "# Rainfall\n![map](data:image/png;base64,…) \"é\"\n\n\
        ```python\ndef total(rows):\n    return sum(rows) \\\n```\n\n\
        Output:\n\n```text\n100%\ndry\n7\nKeyError: 'mm'\n```\n";
    for json in [format!("{}", survey()), format!("\u{feff}{:#}", survey())] {
        assert_eq!(Notebook::parse(&json).unwrap().to_markdown(), expected);
    }
}

#[test]
fn a_listing_knows_the_cell_and_the_line_of_the_file() {
    let json = format!("{:#}", survey());
    let listing = Notebook::parse(&json).unwrap().to_listing();
    let headings: Vec<&str> = listing.text.lines().filter(|line| line.contains("%%")).collect();
    assert_eq!(headings, ["# %% cell 1 [markdown]", "# %% cell 3", "# %% cell 3 [output]"]);
    assert_eq!(listing.text.lines().count(), listing.places.len());
    for (text, cell, part) in [
        ("# Rainfall", 1, Part::Source { line_in_cell: 1 }),
        ("    return ", 3, Part::Source { line_in_cell: 2 }),
        ("KeyError", 3, Part::Output),
    ] {
        let position = |all: &str| all.lines().position(|line| line.contains(text)).unwrap();
        let file_line = position(&json) as u32 + 1;
        assert_eq!(listing.places[position(&listing.text)], Place { cell, part, file_line });
    }
}

#[test]
fn version_3_is_read() {
    let cells = json!([
        {"cell_type": "heading", "level": 2, "source": ["Rain"]},
        {"cell_type": "code", "language": "python", "input": ["1 + 1"], "outputs": [{"text": ["2"]}]},
    ]);
    let notebook = Notebook::parse(&json!({"worksheets": [{"cells": cells}]}).to_string());
    let expected = "## Rain\n\n```python\n1 + 1\n```\n\nOutput:\n\n```text\n2\n```\n";
    assert_eq!(notebook.unwrap().to_markdown(), expected);
}

#[test]
fn long_output_is_cut_but_never_through_a_secret() {
    let token = format!("ghp_{}", "q7Zp".repeat(9));
    let text = format!("{} {token}\n{}", "-".repeat(280), "row\n".repeat(99));
    let markdown = markdown_of(json!([{"cell_type": "code", "outputs": [{"text": text}]}]));
    assert!(markdown.contains("- [masked]\n") && markdown.ends_with("… 80 more lines\n```\n"));
    assert_eq!(markdown.matches("row").count(), 19);
}

#[test]
fn no_cell_runs_into_the_next() {
    let cells = json!([
        {"cell_type": "markdown", "source": "```sh\nls"},
        {"cell_type": "code", "source": "'```'"},
    ]);
    assert_eq!(markdown_of(cells), "```sh\nls\n```\n\n````\n'```'\n````\n");
}

#[test]
fn what_is_no_notebook_says_why() {
    assert_eq!(Notebook::parse("{\n<<<<<<< HEAD\n"), Err(Error::Json { line: 2 }));
    assert_eq!(Notebook::parse("{\"cells\": [\"a\\"), Err(Error::Json { line: 1 }));
    assert_eq!(Notebook::parse("[\"\\é\"]"), Err(Error::Json { line: 1 }));
    assert_eq!(Notebook::parse("[1]"), Err(Error::NoCells));
}
