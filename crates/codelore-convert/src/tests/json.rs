use expect_test::expect;

use super::{check, converted};
use crate::Error;

#[test]
fn chatgpt_gives_the_branch_that_was_shown() {
    let export = r#"[{"title": "Limits", "current_node": "d", "mapping": {
        "a": {"message": null, "parent": null},
        "b": {"parent": "a", "message": {"author": {"role": "user"}, "content": {"parts": ["How heavy?"]}}},
        "c": {"parent": "b", "message": {"author": {"role": "assistant"}, "content": {"parts": ["Retried."]}}},
        "d": {"parent": "b", "message": {"author": {"role": "assistant"}, "content": {"parts": ["30 kg."]}}}}}]"#;
    check(
        "conversations.json",
        export,
        expect![[r#"
        title: Limits
        # Limits

        **User:**

        How heavy?

        **Assistant:**

        30 kg.
    "#]],
    );
}

#[test]
fn claude_and_slack_give_transcripts() {
    let claude = r#"[{"name": "Vans", "chat_messages": [{"sender": "human", "text": "Stops?"},
        {"sender": "assistant", "text": "", "content": [{"type": "text", "text": "120."}]}]},
        {"name": "", "chat_messages": []}]"#;
    check(
        "a.json",
        claude,
        expect![[r#"
        title: Vans
        # Vans

        **User:**

        Stops?

        **Assistant:**

        120.
    "#]],
    );
    let slack = r#"[{"type": "message", "ts": "1.0", "user": "U1", "user_profile": {"real_name": "Depot"}, "text": "a &lt; b"}]"#;
    check(
        "a.json",
        slack,
        expect![[r#"
        # Conversation

        **Depot:**

        a < b
    "#]],
    );
}

#[test]
fn a_log_that_is_cut_off_gives_its_whole_lines() {
    let log = r#"{"type": "summary", "summary": "x"}
{"type": "user", "message": {"role": "user", "content": "Why?"}}
{"role": "system", "content": "Be brief."}
{"role": "assistant", "content": [{"type": "text", "text": "Because."}, {"type": "tool_use"}]}
{"role": "us"#;
    check(
        "a.jsonl",
        log,
        expect![[r#"
        warning: it is not valid JSON (EOF while parsing a string at line 5 column 12), so only its whole lines were read
        # Conversation

        **User:**

        Why?

        **Assistant:**

        Because.
    "#]],
    );
}

#[test]
fn other_json_is_a_code_block() {
    check(
        "a.json",
        r#"[{"role": "admin", "content": "all"}]"#,
        expect![[r#"
        ```json
        [{"role": "admin", "content": "all"}]
        ```
    "#]],
    );
    check(
        "a.json",
        "{ // why\n}",
        expect![[r#"
        warning: it is not valid JSON (key must be a string at line 1 column 3), so it was kept as written
        ```json
        { // why
        }
        ```
    "#]],
    );
    let long = "x".repeat(500);
    let minified = format!(r#"{{"a":[],"b":"\",{long}","c":[123456789012345678901234567890]}}"#);
    let indented = converted("a.json", minified).unwrap().markdown.replace(&long, "");
    expect![[r#"
        ```json
        {
          "a": [],
          "b": "\",",
          "c": [
            123456789012345678901234567890
          ]
        }
        ```
    "#]]
    .assert_eq(&indented);
}

#[test]
fn nesting_is_limited() {
    assert_eq!(converted("a.json", "[".repeat(100_000)), Err(Error::TooDeep(127)));
}

#[test]
fn a_notebook_gives_its_cells_and_no_image() {
    let notebook =
        br##"{"metadata": {"kernelspec": {"language": "python"}}, "nbformat": 4, "cells": [
        {"cell_type": "markdown", "source": ["# Rain\n"]},
        {"cell_type": "code", "source": ["sum(row[\"mm\"])"],
         "outputs": [{"output_type": "display_data", "data": {"image/png": "iVBORw0KGgo"}}]}]}"##;
    for media_type in [None, Some("application/json"), Some("text/plain")] {
        let document =
            crate::convert(crate::Input { name: "a.ipynb", bytes: notebook, media_type }).unwrap();
        assert_eq!(document.title.as_deref(), Some("Rain"));
        assert_eq!(document.markdown, "# Rain\n\n```python\nsum(row[\"mm\"])\n```\n");
    }
    check(
        "a.ipynb",
        &notebook[..100],
        expect![
            "it is not a readable notebook (its JSON is broken at line 2); save or export it again"
        ],
    );
}
