//! Calls, and the ones among them that declare something.

use codelore_facts::{Draft, ReferenceKind, Space, Term, Visibility, has_word};

use super::{Collector, Node, arguments, is_constant, word};
use crate::details::{OF_CLASS, OF_INSTANCE, Tie};

/// Their first argument is the name of a method of their receiver.
const SENDERS: &str = "send public_send __send__ method try";

impl<'source> Collector<'_, '_, 'source> {
    /// `node` is the name itself for a call with nothing else.
    pub(super) fn call(
        &mut self,
        node: Node<'_, 'source>,
        receiver: Option<Node<'_, 'source>>,
        name: Node<'_, 'source>,
    ) -> Draft {
        let text = if node.kind() == "call" && node.field("method").is_none() {
            "call"
        } else {
            name.text()
        };
        if receiver.is_none_or(|it| it.text() == "Kernel") {
            self.require(node, text);
        }
        if receiver.is_none() && self.at.result.is_none() && self.declares(node, text) {
            let own = self.own_value();
            let maker = self.drafts.member(own, text, OF_CLASS);
            self.refer(maker, ReferenceKind::Mention, name);
            return Draft::UNKNOWN;
        }
        let (of, space) = self.receiver(receiver);
        let given = self.given(node);
        if let Some(sent) =
            arguments(node).next().filter(|_| has_word(SENDERS, text)).and_then(word)
        {
            let method = self.drafts.member(of, sent, space);
            let call = self.drafts.call(method, &[]);
            return self.refer(call, ReferenceKind::Call, name);
        }
        let callee = match text {
            "new" if space == OF_CLASS => {
                let made = self.drafts.construct(of, &given);
                return self.refer(made, ReferenceKind::Call, name);
            }
            "class" if space == OF_INSTANCE => return self.drafts.add(Term::ClassOf(of)),
            "freeze" | "dup" | "clone" | "tap" => return of,
            "super" => self.replaced(),
            _ if receiver.is_none() && self.instance().is_none() => {
                self.drafts.name(text, Space::Value, self.at.scope)
            }
            _ => self.drafts.member(of, text, space),
        };
        let call = self.drafts.call(callee, &given);
        self.refer(call, ReferenceKind::Call, name)
    }

    pub(super) fn call_on(&mut self, of: Draft, name: &'source str, at: Node<'_, 'source>) {
        let call = self.drafts.method_result(of, name);
        self.refer(call, ReferenceKind::Call, at);
    }

    /// `a.name = …` calls `name=`.
    pub(super) fn set_attribute(&mut self, target: Node<'_, 'source>, value: Draft) {
        let (of, space) = self.receiver(target.field("receiver"));
        if let Some(name) = target.field("method") {
            let setter = self.drafts.member(of, self.setter_name(name.text()), space);
            let call = self.drafts.call(setter, &[value]);
            self.refer(call, ReferenceKind::Call, name);
        }
    }

    /// The values of a call's arguments. Its block is walked too.
    pub(super) fn given(&mut self, call: Node<'_, 'source>) -> Vec<Draft> {
        let given = Vec::from_iter(arguments(call).map(|argument| self.value(argument)));
        self.value_of(call.field("block"));
        given
    }

    pub(super) fn receiver(&mut self, written: Option<Node<'_, 'source>>) -> (Draft, Space) {
        let Some(node) = written.filter(|it| it.kind() != "self") else {
            return (self.own_value(), if self.at.is_class_side { OF_CLASS } else { OF_INSTANCE });
        };
        // By custom, a constant in capitals holds something other than a class.
        let last = node.field("name").unwrap_or(node).text();
        let is_class = is_constant(node) && (last.len() <= 4 || last.contains(char::is_lowercase))
            || node.field("method").is_some_and(|it| it.text() == "class");
        (self.value(node), if is_class { OF_CLASS } else { OF_INSTANCE })
    }

    /// What `super` calls.
    fn replaced(&mut self) -> Draft {
        let (Some(instance), Some(method)) = (self.instance(), self.at.method) else {
            return Draft::UNKNOWN;
        };
        let bases = self.drafts.add(Term::Super(instance));
        self.drafts.member(bases, method, Space::Any)
    }

    /// Takes in a call in the body of a class. Gives whether nothing is left to do for it.
    fn declares(&mut self, call: Node<'_, 'source>, name: &'source str) -> bool {
        let visibility = match name {
            "private" => Some(Visibility::Private),
            "protected" => Some(Visibility::Internal),
            _ => (name == "public").then_some(Visibility::Public),
        };
        match (name, visibility, arguments(call).next()) {
            (_, Some(visibility), None) => self.at.visibility = visibility,
            (_, Some(visibility), Some(method)) if method.kind() == "method" => {
                self.method(method, visibility)
            }
            ("class_methods", ..) => {
                self.own_methods(call.field("block").and_then(|it| it.field("body")))
            }
            ("module_function", ..) => {
                self.part().ties.push((Tie::Extends, "self".to_owned()));
                return false;
            }
            ("include" | "prepend" | "extend", ..) => {
                let tie = if name == "extend" || self.at.defines_own {
                    Tie::Extends
                } else {
                    Tie::Includes
                };
                let named = arguments(call).filter(|it| is_constant(*it) || it.kind() == "self");
                // In a block at the top of a file, as in a spec, it is some other class that includes.
                let named = Vec::from_iter(named.map(|it| (tie, it.text().to_owned())));
                if self.instance().is_some() {
                    self.part().ties.extend(named);
                }
                return false;
            }
            _ if self.instance().is_none() => return false,
            _ => {
                self.name_callbacks(call);
                return self.made_methods(call, name);
            }
        }
        true
    }

    /// In `before_save :tidy, if: :open?`, the symbols are methods that will be called.
    fn name_callbacks(&mut self, call: Node<'_, 'source>) {
        const TAKERS: [&str; 6] =
            ["before_", "after_", "around_", "validate", "helper_method", "rescue_from"];
        let takes_methods = call
            .field("method")
            .is_some_and(|name| TAKERS.iter().any(|it| name.text().starts_with(it)));
        let instance = self.instance().unwrap_or_default();
        for argument in arguments(call) {
            let key = argument.field("key").and_then(word);
            let symbol = if key.is_some_and(|it| has_word("if unless with", it)) {
                argument.field("value")
            } else {
                Some(argument).filter(|_| takes_methods)
            };
            if let Some(symbol) = symbol.filter(|it| it.kind() == "simple_symbol") {
                let method = self.drafts.member(instance, &symbol.text()[1..], OF_INSTANCE);
                self.refer(method, ReferenceKind::Mention, symbol);
            }
        }
    }
}
