//! Expressions, each as a term for its value. Ruby has no other statements.

use codelore_facts::{Draft, ScopeKind, Space};

use super::{Collector, Node, is_constant};

impl<'source> Collector<'_, '_, 'source> {
    pub(super) fn value_of(&mut self, node: Option<Node<'_, 'source>>) -> Draft {
        node.map_or(Draft::NOTHING, |node| self.value(node))
    }

    pub(super) fn last_value(&mut self, node: Node<'_, 'source>) -> Draft {
        node.children().fold(Draft::NOTHING, |_, child| self.value(child))
    }

    pub(super) fn value(&mut self, node: Node<'_, 'source>) -> Draft {
        let field = |name| node.field(name);
        match node.kind() {
            "identifier" if self.drafts.scopes.latest(node.text(), Space::Value).is_some() => {
                return self.drafts.read(node.text(), Space::Value);
            }
            "identifier" | "super" => return self.call(node, None, node),
            "call" => return self.call(node, field("receiver"), field("method").unwrap_or(node)),
            "constant" | "scope_resolution" if is_constant(node) => return self.constant(node),
            "scope_resolution" => _ = self.value_of(field("scope")),
            "self" => return self.own_value(),
            "nil" => return Draft::NOTHING,
            "instance_variable" => return self.variable(node.text(), self.at.is_class_side),
            "class" | "module" => self.class(node),
            "singleton_class" => {
                self.value_of(field("value"));
                self.own_methods(field("body"));
            }
            "method" | "singleton_method" => self.method(node, self.at.visibility),
            "lambda" | "block" | "do_block" => {
                let result = self.drafts.slot();
                return self
                    .within(self.at, ScopeKind::Function, |this| this.callable(node, result));
            }
            "assignment" | "operator_assignment" => return self.assignment(node),
            "return" => {
                let value = self.value_of(node.children().next());
                self.at.result.into_iter().for_each(|result| self.drafts.fill(result, value));
                return Draft::NOTHING;
            }
            "argument_list" if node.children().count() == 1 => return self.last_value(node),
            "then" | "else" | "parenthesized_statements" | "block_body" => {
                return self.last_value(node);
            }
            "body_statement" | "begin" => {
                let is_plain = node.part("rescue").is_none() && node.part("ensure").is_none();
                let last = self.last_value(node);
                return if is_plain { last } else { Draft::UNKNOWN };
            }
            "if" | "unless" | "elsif" | "conditional" | "if_modifier" | "unless_modifier" => {
                self.value_of(field("condition"));
                let sides = [field("consequence").or(field("body")), field("alternative")];
                let values = sides.map(|side| self.in_branch(false, |this| this.value_of(side)));
                return self.drafts.union(&values);
            }
            "binary" => {
                let values = [
                    self.value_of(field("left")),
                    self.in_branch(false, |this| this.value_of(field("right"))),
                ];
                if field("operator").is_some_and(|it| matches!(it.kind(), "||" | "or")) {
                    return self.drafts.union(&values);
                }
            }
            "exception_variable" => node.children().for_each(|it| self.assign(it, Draft::UNKNOWN)),
            "for" | "in_clause" | "match_pattern" | "test_pattern" => {
                field("pattern").into_iter().for_each(|it| self.assign(it, Draft::UNKNOWN));
                self.in_branch(true, |this| {
                    ["value", "guard", "body"].map(|name| this.value_of(field(name)))
                });
            }
            "while" | "until" | "while_modifier" | "until_modifier" => {
                _ = self.in_branch(true, |this| this.last_value(node))
            }
            "when" | "rescue" | "rescue_modifier" => {
                _ = self.in_branch(false, |this| this.last_value(node))
            }
            "alias" => self.alias(node, field("name"), field("alias")),
            "undef" => {}
            "block_argument"
                if let Some(name) =
                    node.children().next().filter(|it| it.kind() == "simple_symbol") =>
            {
                self.call_on(Draft::UNKNOWN, &name.text()[1..], name);
            }
            kind => {
                self.last_value(node);
                if matches!(
                    kind,
                    "string"
                        | "integer"
                        | "float"
                        | "simple_symbol"
                        | "true"
                        | "false"
                        | "regex"
                        | "array"
                        | "hash"
                ) {
                    return Draft::EXTERNAL;
                }
            }
        }
        Draft::UNKNOWN
    }

    fn in_branch<T>(&mut self, is_loop: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        self.drafts.scopes.open_branch(is_loop);
        let result = work(self);
        self.drafts.scopes.close_branch();
        result
    }

    fn assignment(&mut self, node: Node<'_, 'source>) -> Draft {
        let (Some(target), written) = (node.field("left"), node.field("right")) else {
            return Draft::UNKNOWN;
        };
        if is_constant(target) {
            self.assign_constant(node, target, written);
            return Draft::UNKNOWN;
        }
        let value = self.value_of(written);
        if node.field("operator").is_some() && target.kind() == "call" {
            self.value(target);
        }
        match node.field("operator").map(Node::kind) {
            None => self.assign(target, value),
            Some("||=") => self.in_branch(false, |this| this.assign(target, value)),
            Some(_) => self.assign(target, Draft::UNKNOWN),
        }
        value
    }

    pub(super) fn assign(&mut self, target: Node<'_, 'source>, value: Draft) {
        match target.kind() {
            // A block assigns to the variable around it.
            "identifier"
                if self
                    .drafts
                    .scopes
                    .latest(target.text(), Space::Value)
                    .is_some_and(|it| it.1 != self.drafts.scopes.current()) =>
            {
                self.drafts.scopes.assign(target.text(), value)
            }
            "identifier" => self.drafts.scopes.bind(target.text(), Space::Value, value),
            "instance_variable" => {
                let slot = self.variable(target.text(), self.at.is_class_side);
                self.drafts.fill(slot, value);
            }
            "call" => self.set_attribute(target, value),
            kind if kind.ends_with("pattern")
                || kind.contains("assignment")
                || kind == "destructured_parameter" =>
            {
                target.children().for_each(|inner| self.assign(inner, Draft::UNKNOWN))
            }
            _ => _ = self.value(target),
        }
    }
}
