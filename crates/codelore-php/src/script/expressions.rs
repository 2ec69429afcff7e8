//! Expressions, each as exactly one node.

use codelore_facts::{Mark, Op, Span, paths};

use super::Writer;
use crate::collect::{INCLUDE, Node, is_name};

impl Writer<'_> {
    pub(super) fn value(&mut self, node: Option<Node<'_, '_>>) {
        let Some(node) = node else { return self.script.leaf(Op::Unknown, Span::new(0, 0), "") };
        let (mark, span, text) = (self.script.mark(), node.span(), node.text());
        let (first, field) = (node.children().next(), |name| node.field(name));
        match node.kind() {
            "variable_name" if text == "$this" => self.script.leaf(Op::Name, span, "this"),
            "relative_scope" if text == "parent" => self.script.leaf(Op::Super, span, text),
            // The root stands for the repository's.
            "name" if text == "__DIR__" => {
                self.script.leaf(Op::Text, span, &format!("/{}", paths::parent(self.path)))
            }
            "variable_name" | "name" | "qualified_name" | "relative_name" | "relative_scope" => {
                self.script.leaf(Op::Name, span, text)
            }
            "null" => self.script.leaf(Op::Nothing, span, ""),
            "integer" | "float" | "boolean" => self.script.leaf(Op::Constant, span, text),
            "string_content" | "nowdoc_string" => self.script.leaf(Op::Text, span, text),
            "escape_sequence" => self.script.leaf(Op::Text, span, unescaped(text)),
            "string" | "encapsed_string" | "heredoc" | "nowdoc" => self.string(node),
            "parenthesized_expression" | "error_suppression_expression" | "by_ref" => {
                self.value(first)
            }
            "cast_expression" => self.value(field("value")),
            "member_access_expression" | "nullsafe_member_access_expression" => {
                self.member(node, field("object"), field("name"))
            }
            "scoped_property_access_expression" => self.member(node, field("scope"), field("name")),
            "class_constant_access_expression" => match node.children().nth(1) {
                Some(name) if name.text() == "class" => self.value(first),
                name => self.member(node, first, name),
            },
            "member_call_expression"
            | "nullsafe_member_call_expression"
            | "scoped_call_expression" => {
                self.member(node, field("object").or(field("scope")), field("name"));
                self.close_call(mark, node, field("arguments"));
            }
            "function_call_expression" | "object_creation_expression" => {
                self.value(first);
                self.close_call(mark, node, node.part("arguments"));
            }
            "include_expression"
            | "include_once_expression"
            | "require_expression"
            | "require_once_expression" => {
                self.script.leaf(Op::Name, span, INCLUDE);
                self.value(first);
                self.script.close(mark, Op::Call, span);
            }
            "anonymous_function" | "arrow_function" => self.function(node),
            "anonymous_class" => self.class(node),
            "assignment_expression" | "reference_assignment_expression" => {
                self.joined(Op::Assign, node, [field("left"), field("right")])
            }
            "binary_expression" => {
                let op = match field("operator").map_or("", Node::kind) {
                    "." => Op::Join,
                    "??" => Op::Either,
                    _ => Op::Unknown,
                };
                self.joined(op, node, [field("left"), field("right")]);
            }
            "conditional_expression" => match field("body") {
                Some(body) => self.joined(
                    Op::If,
                    node,
                    [field("condition"), Some(body), field("alternative")],
                ),
                None => self.joined(Op::Either, node, [field("condition"), field("alternative")]),
            },
            "subscript_expression" => self.joined(Op::Index, node, [first, node.children().nth(1)]),
            "variadic_unpacking" => self.joined(Op::Spread, node, [first]),
            "array_creation_expression" | "list_literal" => self.array(node),
            "array_element_initializer" => self.value(node.children().last()),
            "argument" => {
                self.value(node.children().last());
                if let Some(name) = field("name") {
                    self.script.close_named(mark, Op::Keyword, span, name.text(), span.start);
                }
            }
            _ => {
                self.statements(node);
                self.script.close(mark, Op::Unknown, span);
            }
        }
    }

    pub(super) fn close_call(
        &mut self,
        mark: Mark,
        node: Node<'_, '_>,
        arguments: Option<Node<'_, '_>>,
    ) {
        arguments
            .into_iter()
            .flat_map(Node::children)
            .for_each(|argument| self.value(Some(argument)));
        self.script.close(mark, Op::Call, node.span());
    }

    fn joined<const N: usize>(
        &mut self,
        op: Op,
        node: Node<'_, '_>,
        parts: [Option<Node<'_, '_>>; N],
    ) {
        let mark = self.script.mark();
        parts.into_iter().for_each(|part| self.value(part));
        self.script.close(mark, op, node.span());
    }

    fn member(&mut self, node: Node<'_, '_>, of: Option<Node<'_, '_>>, name: Option<Node<'_, '_>>) {
        let is_plain =
            |it: &Node<'_, '_>| is_name(*it) || node.kind() == "scoped_property_access_expression";
        let Some(name) = name.filter(is_plain) else {
            return self.joined(Op::Index, node, [of, name]);
        };
        let (mark, span) = (self.script.mark(), Span::new(node.span().start, name.span().end));
        self.value(of);
        self.script.close_named(
            mark,
            Op::Member,
            span,
            name.text().trim_start_matches('$'),
            name.span().start,
        );
    }

    fn string(&mut self, node: Node<'_, '_>) {
        let (mark, inside) = (self.script.mark(), node.field("value").unwrap_or(node));
        let parts = || inside.children().filter(|it| !it.kind().starts_with("heredoc_"));
        let plain = parts().map(|part| match part.kind() {
            "string_content" | "nowdoc_string" => Some(part.text()),
            "escape_sequence" => Some(unescaped(part.text())),
            _ => None,
        });
        match plain.collect::<Option<String>>() {
            Some(text) => self.script.leaf(Op::Text, node.span(), &text),
            None => {
                parts().for_each(|part| self.value(Some(part)));
                self.script.close(mark, Op::Join, node.span());
            }
        }
    }

    /// One with any key is a record, in which an item with none has its position.
    fn array(&mut self, node: Node<'_, '_>) {
        let (mark, has_key) = (self.script.mark(), |it: Node<'_, '_>| it.part("=>").is_some());
        let is_record = node.children().any(has_key);
        for (position, element) in node.children().enumerate() {
            let entry = self.script.mark();
            if has_key(element) {
                self.joined(
                    Op::Entry,
                    element,
                    [element.children().next(), element.children().last()],
                );
                continue;
            }
            self.value(Some(element));
            if is_record && element.part("variadic_unpacking").is_none() {
                self.script.close_named(
                    entry,
                    Op::Keyword,
                    element.span(),
                    &position.to_string(),
                    element.span().start,
                );
            }
        }
        self.script.close(mark, if is_record { Op::Record } else { Op::List }, node.span());
    }
}

/// The numeric escapes stay as they are written.
fn unescaped(sequence: &str) -> &str {
    match sequence {
        "\\n" => "\n",
        "\\t" => "\t",
        "\\\\" | "\\'" | "\\\"" | "\\$" => &sequence[1..],
        _ => sequence,
    }
}
