//! Which tokens are layout, for PHP-CS-Fixer and its kin.

use codelore_facts::CanonicalBuilder;
use codelore_tree::Node;

use crate::GRAMMAR;

pub(crate) fn canonicalize(code: &mut CanonicalBuilder<'_>) {
    let tree = GRAMMAR.parse(code.source());
    tree.root().into_iter().for_each(|root| add(code, root));
    let is_strict = |it: Node<'_, '_>| {
        it.kind() == "declare_statement" && it.text().replace(' ', "").contains("strict_types=1")
    };
    tree.root()
        .filter(|root| root.children().any(is_strict))
        .into_iter()
        .for_each(|root| mark_strict(code, root));
    tree.errors().iter().for_each(|&error| code.unparsed(error));
}

/// Under `strict_types`, a body's calls convert no argument.
fn mark_strict(code: &mut CanonicalBuilder<'_>, node: Node<'_, '_>) {
    match node
        .field("body")
        .filter(|_| matches!(node.kind(), "function_definition" | "method_declaration"))
    {
        Some(body) => code.insert(body.span().start, "strict"),
        None => node.children().for_each(|child| mark_strict(code, child)),
    }
}

fn add(code: &mut CanonicalBuilder<'_>, node: Node<'_, '_>) {
    let (span, text) = (node.span(), node.text());
    match node.kind() {
        "comment" => {}
        "string" | "encapsed_string" => match text.get(1..text.len().saturating_sub(1)) {
            Some(inside) if !inside.contains(['\\', '$', '"', '\'']) => {
                code.push_as(span, &format!("'{inside}"))
            }
            _ => code.push_as(span, &text.replace("\r\n", "\n")),
        },
        "heredoc" | "nowdoc" | "text" => code.push_as(span, &text.replace("\r\n", "\n")),
        "boolean" | "null" | "cast_type" | "primitive_type" | "relative_scope" => {
            code.push_as(span, &text.to_lowercase())
        }
        "<>" => code.push_as(span, "!="),
        "elseif" => code.push_as(span, "else"),
        "var_modifier" => code.push_as(span, "public"),
        // Keywords are in any case, and the grammar has each in lower case.
        kind if !node.is_named() => code.push_as(span, kind),
        _ if node.parts().next().is_none() => code.push(span),
        kind => {
            add_parts(code, node);
            let (first, last) = (node.parts().next(), node.parts().last());
            let signs = || first.into_iter().chain(last).map(Node::span);
            match kind {
                "array_creation_expression" | "list_literal" => {
                    let opening = node.parts().take_while(|part| !part.is_named());
                    opening.map(Node::span).chain(signs()).for_each(|sign| code.remove(sign));
                    code.insert(span.start, "[");
                    code.insert(span.end - 1, "]");
                }
                "if_statement" | "else_if_clause" | "else_clause" | "while_statement"
                | "do_statement" | "for_statement" | "foreach_statement" => {
                    let body = node.field("body").or(node.children().last());
                    let is_chained = |body: &Node<'_, '_>| {
                        kind == "else_clause" && body.kind() == "if_statement"
                    };
                    body.filter(|it| !is_chained(it))
                        .into_iter()
                        .for_each(|body| group_body(code, node, body));
                }
                "parenthesized_expression" => signs().for_each(|sign| code.remove(sign)),
                "object_creation_expression" => {
                    let arguments =
                        node.part("arguments").filter(|it| it.children().next().is_none());
                    arguments.into_iter().for_each(|it| code.remove(it.span()));
                }
                _ => {}
            }
            if kind.ends_with("expression") && kind != "parenthesized_expression" {
                code.group(span);
            }
        }
    }
}

/// One statement is the same with braces as without.
fn group_body(code: &mut CanonicalBuilder<'_>, statement: Node<'_, '_>, body: Node<'_, '_>) {
    let last = body.children().last().filter(|_| body.kind() == "compound_statement");
    // Without them, an inner `if` could take the `else`.
    let is_needed = |last: Node<'_, '_>| {
        last.field("body").is_some() && statement.field("alternative").is_some()
    };
    if last.is_some_and(|last| !is_needed(last)) {
        body.parts()
            .filter(|part| matches!(part.kind(), "{" | "}"))
            .for_each(|brace| code.remove(brace.span()));
    }
    code.group(body.span());
}

fn add_parts(code: &mut CanonicalBuilder<'_>, node: Node<'_, '_>) {
    let mut parts = node.parts().filter(|part| !part.is_comment()).peekable();
    let mut follows_item = false;
    while let Some(part) = parts.next() {
        let ends_list = parts.peek().is_none_or(|next| matches!(next.kind(), ")" | "]" | "}"));
        // In `[, $b]`, a comma counts for what it skips.
        let is_gap = part.kind() == "," && !follows_item;
        match part.kind() {
            "," if ends_list => code.push_layout(part.span()),
            "," if is_gap => code.insert(part.span().start, "gap"),
            "elseif" => {
                add(code, part);
                code.insert(part.span().end - 1, "if");
            }
            _ => add(code, part),
        }
        follows_item = part.is_named();
    }
}
