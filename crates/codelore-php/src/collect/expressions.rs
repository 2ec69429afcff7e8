//! Expressions, each as a term for its value.

use codelore_facts::{Draft, Kind, ReferenceKind, Scope, Space, Term, has_word};

use super::{Collector, INCLUDE, Node, is_name, string_value};
use crate::details::Table;

/// The functions of PHP and of WordPress that take the name of a function.
const TAKE_CALLABLES: &str = "call_user_func call_user_func_array array_map array_filter array_reduce array_walk \
    array_walk_recursive usort uasort uksort preg_replace_callback register_shutdown_function spl_autoload_register \
    set_error_handler set_exception_handler ob_start add_action add_filter add_shortcode remove_action remove_filter \
    register_activation_hook register_deactivation_hook";
/// An array with more kinds of values than this may hold anything.
const MOST_ITEMS: usize = 8;

impl<'source> Collector<'_, 'source> {
    pub(super) fn value_of(&mut self, node: Option<Node<'_, 'source>>) -> Draft {
        node.map_or(Draft::UNKNOWN, |node| self.value(node))
    }

    pub(super) fn value(&mut self, node: Node<'_, 'source>) -> Draft {
        match node.kind() {
            "variable_name" if node.text() == "$this" => self.this(),
            "variable_name"
                if matches!(node.text(), "$_ENV" | "$_GET" | "$_POST" | "$_REQUEST") =>
            {
                let table = self.drafts.name(node.text(), Space::Value, Scope::FILE);
                self.mention(table, node)
            }
            "variable_name" => self.drafts.read(node.text(), Space::Value),
            "string" | "integer" | "float" | "boolean" | "nowdoc" | "string_content" | "text" => {
                Draft::EXTERNAL
            }
            "null" => Draft::NOTHING,
            "name" | "qualified_name" | "relative_name" => {
                let constant = self.global(node.text(), Table::Constant);
                self.mention(constant, node)
            }
            "member_access_expression" | "nullsafe_member_access_expression" => {
                let object = self.value_of(node.field("object"));
                self.access(object, node.field("name"))
            }
            "scoped_property_access_expression" => {
                let class = self.class_or_value(node.field("scope"));
                let Some(name) = node.field("name") else { return Draft::UNKNOWN };
                let property =
                    self.drafts.member(class, name.text().trim_start_matches('$'), Space::Field);
                self.mention(property, name)
            }
            "class_constant_access_expression" => {
                let (class, name) =
                    (self.class_or_value(node.children().next()), node.children().nth(1));
                if name.is_some_and(|it| it.text().eq_ignore_ascii_case("class")) {
                    class
                } else {
                    self.access(class, name)
                }
            }
            "member_call_expression" | "nullsafe_member_call_expression" => {
                let object = self.value_of(node.field("object"));
                self.method_call(object, node)
            }
            "scoped_call_expression" => {
                let class = self.class_or_value(node.field("scope"));
                self.method_call(class, node)
            }
            "function_call_expression" => self.function_call(node),
            "object_creation_expression" => self.creation(node),
            "anonymous_function" | "arrow_function" => self.closure(node),
            "assignment_expression" | "reference_assignment_expression" => {
                let value = self.value_of(node.field("right"));
                node.field("left").into_iter().for_each(|target| self.assign(target, value));
                value
            }
            "augmented_assignment_expression" if node.part("??=").is_some() => {
                let (old, new) =
                    (self.value_of(node.field("left")), self.value_of(node.field("right")));
                self.in_branch(false, |this| {
                    node.field("left").into_iter().for_each(|it| this.assign(it, new))
                });
                self.drafts.union(&[old, new])
            }
            "binary_expression" => self.binary(node),
            "conditional_expression" => {
                let condition = self.value_of(node.field("condition"));
                let first =
                    self.assuming(node.field("condition"), node.field("body")).unwrap_or(condition);
                let second = self.assuming(None, node.field("alternative")).unwrap_or_default();
                self.drafts.union(&[first, second])
            }
            "array_creation_expression" => self.array(node),
            "subscript_expression" => {
                let array = self.value_of(node.children().next());
                node.children().skip(1).for_each(|key| _ = self.value(key));
                self.item_of(array)
            }
            "parenthesized_expression"
            | "clone_expression"
            | "error_suppression_expression"
            | "by_ref" => self.value_of(node.children().next()),
            "match_expression" => {
                self.value_of(node.field("condition"));
                let arms = node.field("body").into_iter().flat_map(Node::children);
                let results = Vec::from_iter(
                    arms.map(|arm| self.in_branch(false, |this| this.last_value(arm))),
                );
                self.drafts.union(&results)
            }
            "include_expression"
            | "include_once_expression"
            | "require_expression"
            | "require_once_expression" => {
                self.include(node);
                let function = self.drafts.name(INCLUDE, Space::Value, Scope::FILE);
                self.mention(function, node);
                self.last_value(node);
                Draft::UNKNOWN
            }
            "throw_expression" => {
                self.last_value(node);
                Draft::NOTHING
            }
            "encapsed_string" | "heredoc_body" => {
                // In `"$row[key]"`, without braces, the key is a string.
                let mut is_braced = false;
                for part in node.parts() {
                    let is_bare = part.kind() == "subscript_expression" && !is_braced;
                    self.value_of(if is_bare {
                        part.children().next()
                    } else {
                        Some(part).filter(|it| it.is_named())
                    });
                    is_braced = part.kind() == "{";
                }
                Draft::EXTERNAL
            }
            "argument" => {
                let value = self.value_of(node.children().last());
                let name = node.field("name").map(Node::text);
                name.map_or(value, |name| self.drafts.add(Term::Keyword { name, value }))
            }
            kind => {
                self.last_value(node);
                if matches!(kind, "heredoc" | "unary_op_expression") {
                    Draft::EXTERNAL
                } else {
                    Draft::UNKNOWN
                }
            }
        }
    }

    fn last_value(&mut self, node: Node<'_, 'source>) -> Draft {
        node.children().fold(Draft::UNKNOWN, |_, child| self.value(child))
    }

    /// The value of code that runs only if a condition holds.
    fn assuming(
        &mut self,
        condition: Option<Node<'_, 'source>>,
        node: Option<Node<'_, 'source>>,
    ) -> Option<Draft> {
        let node = node?;
        Some(self.in_branch(false, |this| {
            condition.into_iter().for_each(|it| this.assume(it));
            this.value(node)
        }))
    }

    fn binary(&mut self, node: Node<'_, 'source>) -> Draft {
        let (left, right) = (self.value_of(node.field("left")), node.field("right"));
        match node.field("operator").map_or("", Node::kind) {
            "instanceof" => _ = self.class_or_value(right),
            "&&" | "and" => _ = self.assuming(node.field("left"), right),
            "??" | "+" => {
                let right = self.assuming(None, right).unwrap_or_default();
                return self.drafts.union(&[left, right]);
            }
            _ => _ = self.assuming(None, right),
        }
        Draft::EXTERNAL
    }

    pub(super) fn assign(&mut self, target: Node<'_, 'source>, value: Draft) {
        match target.kind() {
            "variable_name" => self.drafts.scopes.bind(target.text(), Space::Value, value),
            "by_ref" => target.children().for_each(|inner| self.assign(inner, value)),
            "list_literal" | "array_creation_expression" | "array_element_initializer" => {
                target.children().for_each(|inner| self.assign(inner, Draft::UNKNOWN))
            }
            // `$a[…] = value` adds to what the array holds.
            "subscript_expression" => {
                let (array, held) = (target.children().next(), self.array_of(value));
                target.children().skip(1).for_each(|key| _ = self.value(key));
                self.in_branch(false, |this| {
                    array.into_iter().for_each(|it| this.assign(it, held))
                });
            }
            _ => {
                self.value(target);
                let is_own = target.field("object").or(target.field("scope"));
                let is_own =
                    is_own.is_some_and(|it| matches!(it.text(), "$this" | "self" | "static"));
                let name = target
                    .field("name")
                    .filter(|_| is_own)
                    .map(|it| it.text().trim_start_matches('$'));
                let slot = name.and_then(|name| self.class.as_ref()?.properties.get(name).copied());
                slot.into_iter().for_each(|slot| self.drafts.fill(slot, value));
            }
        }
    }

    fn class_or_value(&mut self, node: Option<Node<'_, 'source>>) -> Draft {
        match node {
            Some(name) if is_name(name) || name.kind() == "relative_scope" => {
                self.class_named(name)
            }
            other => self.value_of(other),
        }
    }

    fn access(&mut self, object: Draft, name: Option<Node<'_, 'source>>) -> Draft {
        let property = self.named_member(object, name, Space::Field);
        name.map_or(property, |name| self.mention(property, name))
    }

    /// A member whose name is worked out may be anything.
    fn named_member(&mut self, of: Draft, name: Option<Node<'_, 'source>>, space: Space) -> Draft {
        match name {
            Some(name) if name.kind() == "name" && name.children().next().is_none() => {
                self.drafts.member(of, name.text(), space)
            }
            _ => {
                name.into_iter().for_each(|it| {
                    _ = if it.kind() == "name" { self.last_value(it) } else { self.value(it) }
                });
                Draft::UNKNOWN
            }
        }
    }

    fn method_call(&mut self, object: Draft, node: Node<'_, 'source>) -> Draft {
        let name = node.field("name");
        let method = self.named_member(object, name, Space::Method(0));
        self.call(method, name.unwrap_or(node), node.field("arguments"))
    }

    fn function_call(&mut self, node: Node<'_, 'source>) -> Draft {
        let (Some(callee), arguments) = (node.field("function"), node.field("arguments")) else {
            return Draft::UNKNOWN;
        };
        if !is_name(callee) {
            let function = self.value(callee);
            return self.call(function, callee, arguments);
        }
        let name = callee.text().trim_start_matches('\\');
        let mut given =
            arguments.into_iter().flat_map(Node::children).filter_map(|it| it.children().last());
        if name.eq_ignore_ascii_case("define")
            && let Some(constant) = given.next().and_then(string_value)
        {
            self.defined_constant(node, constant, given.next());
            return Draft::EXTERNAL;
        }
        if has_word(TAKE_CALLABLES, name) {
            // The first argument of WordPress's is the name of a hook.
            for argument in
                given.skip(usize::from(name.starts_with("add_") || name.starts_with("remove_")))
            {
                let function = string_value(argument)
                    .map(|name| self.drafts.name(name, Space::Value, Scope::FILE));
                function.into_iter().for_each(|function| _ = self.mention(function, argument));
            }
        }
        let function = self.global(callee.text(), Table::Function);
        self.call(function, callee, arguments)
    }

    fn call(
        &mut self,
        callee: Draft,
        at: Node<'_, 'source>,
        arguments: Option<Node<'_, 'source>>,
    ) -> Draft {
        // `strlen(...)` makes a closure, and calls nothing.
        if arguments.is_some_and(|it| it.part("variadic_placeholder").is_some()) {
            return self.mention(callee, at);
        }
        let arguments = self.arguments(arguments);
        let call = self.drafts.call(callee, &arguments);
        self.refer(call, ReferenceKind::Call, at)
    }

    pub(super) fn arguments(&mut self, list: Option<Node<'_, 'source>>) -> Vec<Draft> {
        list.into_iter().flat_map(Node::children).map(|argument| self.value(argument)).collect()
    }

    fn creation(&mut self, node: Node<'_, 'source>) -> Draft {
        let Some(written) = node.children().next() else { return Draft::UNKNOWN };
        let is_anonymous = written.kind() == "anonymous_class";
        let arguments = self.arguments(if is_anonymous { written } else { node }.part("arguments"));
        let class = match () {
            _ if is_anonymous => self.class(written, Kind::Class),
            _ => self.class_or_value(Some(written)),
        };
        // A class that a variable names may be any, where one that is written and not found is from outside.
        let made = if is_anonymous || is_name(written) {
            self.drafts.construct(class, &arguments)
        } else {
            self.drafts.call(class, &arguments)
        };
        self.refer(made, ReferenceKind::Call, written)
    }

    fn array(&mut self, node: Node<'_, 'source>) -> Draft {
        let mut values = Vec::from_iter(node.children().map(|element| self.last_value(element)));
        // `[$object, 'name']` and `[Class::class, 'name']` are methods.
        if let ([owner, _], Some(second)) = (&values[..], node.children().nth(1))
            && let Some(name) = second
                .children()
                .next()
                .and_then(string_value)
                .filter(|_| second.children().count() == 1)
            && *owner != Draft::EXTERNAL
        {
            let method = self.drafts.member(*owner, name, Space::Method(0));
            self.mention(method, second);
        }
        values.dedup();
        match values.len() {
            0 => Draft::NOTHING,
            1..=MOST_ITEMS => {
                let value = self.drafts.union(&values);
                self.array_of(value)
            }
            _ => Draft::UNKNOWN,
        }
    }
}
