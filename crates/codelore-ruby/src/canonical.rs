//! Which tokens are layout, for RuboCop and its kin. A line's end is no token, so each node is a group.

use codelore_facts::CanonicalBuilder;

use crate::GRAMMAR;
use crate::collect::{Node, word};

pub(crate) fn canonicalize(code: &mut CanonicalBuilder<'_>) {
    let tree = GRAMMAR.parse(code.source());
    tree.root().into_iter().for_each(|root| add(code, root));
    tree.errors().iter().for_each(|&error| code.unparsed(error));
}

fn add(code: &mut CanonicalBuilder<'_>, node: Node<'_, '_>) {
    let (span, text, kind) = (node.span(), node.text(), node.kind());
    match kind {
        // Without it, a string may be changed.
        "comment" if text.contains("frozen_string_literal") => code.push(span),
        "comment" => {}
        "hash_key_symbol" | "simple_symbol" => {
            code.push_as(span, &format!(":{}", text.trim_start_matches(':')))
        }
        "string" if let Some(inside) = word(node).filter(|it| !it.contains(['\\', '#', '\r'])) => {
            code.push_as(span, &format!("'{inside}"))
        }
        "string" | "heredoc_body" | "regex" | "subshell" | "delimited_symbol" | "uninterpreted" => {
            code.push_as(span, &text.replace("\r\n", "\n"))
        }
        "integer" => code.push_as(span, &text.replace('_', "")),
        _ if node.parts().next().is_none() => code.push(span),
        _ => {
            let (count, mut parts) =
                (node.children().count(), node.parts().filter(|it| !it.is_comment()).peekable());
            let mut visibility = "public";
            while let Some(part) = parts.next() {
                // A bare `private` is a part of each method below it.
                match (part.kind(), part.text()) {
                    ("identifier", word @ ("public" | "protected" | "private")) => {
                        visibility = word
                    }
                    ("method", _) if visibility != "public" => {
                        code.insert(part.span().start, visibility)
                    }
                    _ => {}
                }
                let ends_list =
                    parts.peek().is_none_or(|next| matches!(next.kind(), ")" | "]" | "}"));
                match (kind, Some(part.kind()).filter(|_| !part.is_named()).unwrap_or_default()) {
                    (_, ";") | ("then", "then") | ("method_parameters", "(" | ")") => {
                        code.push_layout(part.span())
                    }
                    ("argument_list" | "array" | "hash", ",") if ends_list => {
                        code.push_layout(part.span())
                    }
                    // `super()` is not `super`.
                    ("argument_list", "(" | ")") if count > 0 => code.push_layout(part.span()),
                    ("parenthesized_statements", "(" | ")") if count == 1 => {
                        code.push_layout(part.span())
                    }
                    ("block" | "do_block", "{" | "do") => code.push_as(part.span(), "do"),
                    ("block" | "do_block", "}" | "end") => code.push_as(part.span(), "end"),
                    ("pair", ":") if count == 2 && node.part("hash_key_symbol").is_some() => {
                        code.push_as(part.span(), "=>")
                    }
                    _ => add(code, part),
                }
            }
            if !matches!(
                kind,
                "parenthesized_statements"
                    | "program"
                    | "argument_list"
                    | "method_parameters"
                    | "then"
                    | "body_statement"
                    | "block_body"
            ) {
                code.group(span);
            }
        }
    }
}
