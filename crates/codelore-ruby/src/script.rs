//! Writes a file's script, in a second walk. A name's offset is where the collector noted its term.

use codelore_facts::{Op, ParameterKind, Script, Span};

use crate::collect::{Node, arguments, is_constant, word};

pub(crate) fn write(script: &mut Script, root: Node<'_, '_>) {
    let mut writer = Writer { script, is_in_class_body: false };
    root.children().for_each(|statement| writer.value(Some(statement)));
}

struct Writer<'a> {
    script: &'a mut Script,
    is_in_class_body: bool,
}

impl Writer<'_> {
    /// It is exactly one node.
    fn value(&mut self, node: Option<Node<'_, '_>>) {
        let Some(node) = node else { return self.script.leaf(Op::Nothing, Span::new(0, 0), "") };
        let (span, text, field) = (node.span(), node.text(), |name| node.field(name));
        if let Some(word) = word(node) {
            return self.script.leaf(Op::Text, span, word);
        }
        match node.kind() {
            "self" => self.script.leaf(Op::Name, span, "this"),
            "identifier" | "instance_variable" => self.script.leaf(Op::Name, span, text),
            "constant" | "scope_resolution" if is_constant(node) => {
                self.script.leaf(Op::Name, span, text)
            }
            "nil" => self.script.leaf(Op::Nothing, span, ""),
            "integer" | "float" | "true" | "false" => self.script.leaf(Op::Constant, span, text),
            "string_content" | "escape_sequence" => self.script.leaf(Op::Text, span, text),
            "string" | "chained_string" | "delimited_symbol" => {
                self.joined(Op::Join, node, node.children().map(Some))
            }
            "array" | "string_array" | "symbol_array" => {
                self.joined(Op::List, node, node.children().map(Some))
            }
            "hash" => self.joined(Op::Record, node, node.children().map(Some)),
            "pair" => self.joined(Op::Entry, node, [field("key"), field("value")]),
            "splat_argument" | "hash_splat_argument" => {
                self.joined(Op::Spread, node, [node.children().next()])
            }
            "element_reference" => self.joined(Op::Index, node, node.children().map(Some)),
            "return" => self.joined(
                Op::Return,
                node,
                [node.children().next().and_then(|it| it.children().next())],
            ),
            "binary" => {
                let op = match field("operator").map_or("", Node::kind) {
                    "+" => Op::Add,
                    "||" | "or" => Op::Either,
                    _ => Op::Unknown,
                };
                self.joined(op, node, [field("left"), field("right")]);
            }
            "if" | "elsif" | "conditional" | "if_modifier" => self.joined(
                Op::If,
                node,
                [field("condition"), field("consequence").or(field("body")), field("alternative")],
            ),
            "unless" | "unless_modifier" => self.joined(
                Op::If,
                node,
                [field("condition"), field("alternative"), field("consequence").or(field("body"))],
            ),
            "assignment" => self.assignment(node),
            "call" => self.call(node),
            "class" | "module" => self.class(node),
            "method" | "singleton_method" | "block" | "do_block" | "lambda" => self.function(node),
            "then"
            | "else"
            | "begin"
            | "body_statement"
            | "block_body"
            | "interpolation"
            | "parenthesized_statements" => {
                self.joined(Op::Sequence, node, node.children().map(Some))
            }
            _ => self.joined(Op::Unknown, node, node.children().map(Some)),
        }
    }

    fn joined<'tree, 'source: 'tree>(
        &mut self,
        op: Op,
        node: Node<'_, '_>,
        parts: impl IntoIterator<Item = Option<Node<'tree, 'source>>>,
    ) {
        let mark = self.script.mark();
        parts.into_iter().for_each(|part| self.value(part));
        self.script.close(mark, op, node.span());
    }

    /// In the body of a class, `self.table_name = …` says something of the class, as a constant does.
    fn assignment(&mut self, node: Node<'_, '_>) {
        let (mark, target) = (self.script.mark(), node.field("left"));
        let is_own = |it: &Node<'_, '_>| {
            self.is_in_class_body && it.field("receiver").is_some_and(|it| it.kind() == "self")
        };
        let name = target
            .filter(|it| it.kind() == "constant")
            .or(target.filter(is_own).and_then(|it| it.field("method")));
        match name {
            Some(name) => {
                self.joined(Op::Default, node, [node.field("right")]);
                self.script.close_named(
                    mark,
                    Op::Field,
                    node.span(),
                    name.text(),
                    name.span().start,
                );
            }
            None => self.joined(Op::Assign, node, [target, node.field("right")]),
        }
    }

    /// A block is the last argument, and a pair whose key is a symbol is a keyword.
    fn call(&mut self, node: Node<'_, '_>) {
        let (mark, span, receiver) = (self.script.mark(), node.span(), node.field("receiver"));
        let (name, block) = (node.field("method").unwrap_or(node), node.field("block"));
        match (
            name.text(),
            block.and_then(|it| it.field("parameters")).filter(|it| it.children().count() == 1),
        ) {
            ("freeze" | "to_s", _) if receiver.is_some() => return self.value(receiver),
            ("each", Some(parameters)) => {
                return self.joined(
                    Op::Loop,
                    node,
                    [parameters.children().next(), receiver, block.and_then(|it| it.field("body"))],
                );
            }
            _ => receiver.into_iter().for_each(|it| self.value(Some(it))),
        }
        let op = if receiver.is_some() { Op::Member } else { Op::Name };
        self.script.close_named(
            mark,
            op,
            Span::new(span.start, name.span().end),
            name.text(),
            name.span().start,
        );
        for argument in arguments(node) {
            let (keyword, key) = (
                self.script.mark(),
                argument.field("key").filter(|it| it.kind().ends_with("symbol")).and_then(word),
            );
            match key {
                Some(key) => {
                    self.value(argument.field("value"));
                    self.script.close_named(
                        keyword,
                        Op::Keyword,
                        argument.span(),
                        key,
                        argument.span().start,
                    );
                }
                None if argument.kind() == "pair" => {
                    self.joined(Op::Record, argument, [Some(argument)])
                }
                None => self.value(Some(argument)),
            }
        }
        block.into_iter().for_each(|block| self.function(block));
        self.script.close(mark, Op::Call, span);
    }

    fn class(&mut self, node: Node<'_, '_>) {
        let (mark, name) = (self.script.mark(), node.field("name").unwrap_or(node));
        node.field("superclass")
            .into_iter()
            .for_each(|it| self.joined(Op::Base, it, [it.children().next()]));
        let outer = std::mem::replace(&mut self.is_in_class_body, true);
        node.field("body").into_iter().flat_map(Node::children).for_each(|it| self.value(Some(it)));
        self.is_in_class_body = outer;
        self.script.close_named(
            mark,
            Op::Class,
            node.span(),
            name.field("name").unwrap_or(name).text(),
            name.span().start,
        );
    }

    fn function(&mut self, node: Node<'_, '_>) {
        let (mark, name) = (self.script.mark(), node.field("name"));
        for parameter in node.field("parameters").into_iter().flat_map(Node::children) {
            let (mark, name, default) = (
                self.script.mark(),
                parameter.field("name").unwrap_or(parameter),
                parameter.field("value"),
            );
            default.into_iter().for_each(|it| self.joined(Op::Default, it, [Some(it)]));
            let kind = if parameter.kind() == "splat_parameter" {
                ParameterKind::Rest
            } else {
                ParameterKind::Optional
            };
            self.script.close_named(
                mark,
                Op::Parameter(kind),
                parameter.span(),
                name.text(),
                name.span().start,
            );
        }
        let outer = std::mem::take(&mut self.is_in_class_body);
        self.joined(Op::Return, node, [node.field("body")]);
        self.is_in_class_body = outer;
        self.script.close_named(
            mark,
            Op::Function,
            node.span(),
            name.map_or("", Node::text),
            name.unwrap_or(node).span().start,
        );
    }
}
