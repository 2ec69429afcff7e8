//! Writes a file's script, in a second walk. A name's offset is where the collector noted its term.

mod expressions;

use codelore_facts::{Mark, Op, ParameterKind, Script};

use crate::collect::{Node, attributes, bare_name, is_name};

pub(crate) struct Writer<'a> {
    pub(crate) script: &'a mut Script,
    /// From the root.
    pub(crate) path: &'a str,
}

impl Writer<'_> {
    pub(crate) fn statements(&mut self, node: Node<'_, '_>) {
        node.children().for_each(|child| self.statement(child));
    }

    fn statement(&mut self, node: Node<'_, '_>) {
        let mark = self.script.mark();
        match node.kind() {
            "namespace_definition" => {
                node.field("body").into_iter().for_each(|it| self.statements(it))
            }
            "class_declaration"
            | "interface_declaration"
            | "trait_declaration"
            | "enum_declaration" => self.class(node),
            "function_definition" | "method_declaration" => self.function(node),
            "property_declaration" | "const_declaration" => self.fields(node),
            "enum_case" => self.field(Op::Field, node, node, node.field("value")),
            "return_statement" => {
                self.statements(node);
                self.script.close(mark, Op::Return, node.span());
            }
            "if_statement" => self.branches(
                node,
                &Vec::from_iter(node.children().filter(|it| it.kind().starts_with("else"))),
            ),
            "foreach_statement" => self.foreach(node),
            "namespace_use_declaration"
            | "use_declaration"
            | "declare_statement"
            | "php_tag"
            | "text_interpolation"
            | "text" => {}
            "expression_statement" => self.statements(node),
            kind if ["statement", "block", "clause"].iter().any(|end| kind.ends_with(end)) => {
                self.statements(node);
                self.script.close(mark, Op::Sequence, node.span());
            }
            _ => self.value(Some(node)),
        }
    }

    /// An `elseif` is an `if` inside an `else`.
    fn branches(&mut self, first: Node<'_, '_>, later: &[Node<'_, '_>]) {
        let mut open = Vec::new();
        for &branch in std::iter::once(&first).chain(later) {
            if let Some(condition) = branch.field("condition") {
                open.push((self.script.mark(), branch.span()));
                self.value(condition.children().next());
            }
            let mark = self.script.mark();
            branch.field("body").into_iter().for_each(|body| self.statement(body));
            self.script.close(mark, Op::Sequence, branch.span());
        }
        open.into_iter().rev().for_each(|(mark, span)| self.script.close(mark, Op::If, span));
    }

    /// A loop over a record gives its keys, so `$key => $value` reads the value by its key.
    fn foreach(&mut self, node: Node<'_, '_>) {
        let (mark, mut parts) = (self.script.mark(), node.children());
        let (items, target) = (parts.next(), parts.next());
        let pair = target
            .filter(|it| it.kind() == "pair")
            .map(|it| (it.children().next(), it.children().last()));
        self.value(pair.map_or(target, |(key, _)| key));
        self.value(items);
        let body = self.script.mark();
        if let Some((key, value)) = pair {
            self.value(value);
            let index = self.script.mark();
            // What is iterated is not worked out twice, if that takes a call.
            self.value(items.filter(|it| !it.text().contains('(')));
            self.value(key);
            self.script.close(index, Op::Index, node.span());
            self.script.close(body, Op::Assign, node.span());
        }
        parts.for_each(|statement| self.statement(statement));
        self.script.close(body, Op::Sequence, node.span());
        self.script.close(mark, Op::Loop, node.span());
    }

    fn class(&mut self, node: Node<'_, '_>) {
        let mark = self.script.mark();
        self.decorators(node);
        let members = || node.field("body").into_iter().flat_map(Node::children);
        let traits = members().filter(|it| it.kind() == "use_declaration");
        let clauses =
            ["base_clause", "class_interface_clause"].into_iter().filter_map(|it| node.part(it));
        for base in clauses.chain(traits).flat_map(Node::children).filter(|it| is_name(*it)) {
            self.wrapped(Op::Base, base);
        }
        members().for_each(|member| self.statement(member));
        self.close_definition(
            mark,
            Op::Class,
            node,
            node.field("name").map_or("class", Node::text),
        );
    }

    fn function(&mut self, node: Node<'_, '_>) {
        let mark = self.script.mark();
        self.decorators(node);
        self.written_type(node.field("return_type"));
        let parameters = || node.field("parameters").into_iter().flat_map(Node::children);
        for parameter in parameters() {
            let (mark, default) = (self.script.mark(), parameter.field("default_value"));
            self.decorators(parameter);
            self.written_type(parameter.field("type"));
            default.into_iter().for_each(|it| self.wrapped(Op::Default, it));
            let kind = match parameter.kind() {
                "variadic_parameter" => ParameterKind::Rest,
                _ if default.is_some() => ParameterKind::Optional,
                _ => ParameterKind::Required,
            };
            let name = parameter.field("name").map_or("", Node::text);
            self.close_definition(mark, Op::Parameter(kind), parameter, name);
        }
        let promoted = || parameters().filter(|it| it.kind() == "property_promotion_parameter");
        promoted().for_each(|parameter| self.promote(parameter));
        match node.field("body") {
            Some(body) if body.kind() == "compound_statement" => self.statement(body),
            body => body.into_iter().for_each(|it| self.wrapped(Op::Return, it)),
        }
        self.close_definition(mark, Op::Function, node, bare_name(node));
        promoted().for_each(|parameter| self.field(Op::InstanceField, parameter, parameter, None));
    }

    /// `$this->name = $name`
    fn promote(&mut self, parameter: Node<'_, '_>) {
        let (mark, span) = (self.script.mark(), parameter.span());
        self.script.leaf(Op::Name, span, "this");
        self.script.close_named(mark, Op::Member, span, bare_name(parameter), span.start);
        self.value(parameter.field("name"));
        self.script.close(mark, Op::Assign, span);
    }

    fn fields(&mut self, node: Node<'_, '_>) {
        let is_shared =
            node.kind() == "const_declaration" || node.part("static_modifier").is_some();
        for element in node.children().filter(|it| it.kind().ends_with("_element")) {
            let op = if is_shared { Op::Field } else { Op::InstanceField };
            self.field(op, node, element, element.children().nth(1));
        }
    }

    fn field(
        &mut self,
        op: Op,
        declaration: Node<'_, '_>,
        element: Node<'_, '_>,
        value: Option<Node<'_, '_>>,
    ) {
        let mark = self.script.mark();
        self.decorators(declaration);
        self.written_type(declaration.field("type"));
        value.into_iter().for_each(|it| self.wrapped(Op::Default, it));
        let name = element.field("name").or(element.children().next()).unwrap_or(element);
        let text = name.text().trim_start_matches('$');
        self.script.close_named(mark, op, declaration.span(), text, name.span().start);
    }

    fn decorators(&mut self, node: Node<'_, '_>) {
        for attribute in attributes(node) {
            let mark = self.script.mark();
            self.value(attribute.children().next());
            self.close_call(mark, attribute, attribute.field("parameters"));
            self.script.close(mark, Op::Decorator, attribute.span());
        }
    }

    fn written_type(&mut self, node: Option<Node<'_, '_>>) {
        node.into_iter().for_each(|it| self.script.leaf(Op::Type, it.span(), ""));
    }

    fn wrapped(&mut self, op: Op, value: Node<'_, '_>) {
        let mark = self.script.mark();
        self.value(Some(value));
        self.script.close(mark, op, value.span());
    }

    fn close_definition(&mut self, mark: Mark, op: Op, node: Node<'_, '_>, name: &str) {
        let offset = node.field("name").unwrap_or(node).span().start;
        self.script.close_named(mark, op, node.span(), name, offset);
    }
}
