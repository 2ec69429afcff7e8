//! What each kind of node does.

use std::rc::Rc;

use codelore_facts::{NodeId, Op};

use super::heap::{MOST_ITEMS, Object, Pending, Site, ValueId};
use super::log::Argument;
use super::{Context, Machine, with_stack};

impl<'a> Machine<'a> {
    pub(super) fn run_all(&mut self, nodes: &[NodeId], context: Context) -> Option<ValueId> {
        nodes.iter().fold(None, |_, &node| Some(self.value_of(node, context)))
    }

    pub(super) fn value_of(&mut self, node: NodeId, context: Context) -> ValueId {
        let context = Context { site: Site { node, ..context.site }, ..context };
        self.steps += 1;
        if self.steps >= self.last_step {
            return self.unknown(context.site);
        }
        with_stack(|| self.step(context))
    }

    fn step(&mut self, context: Context) -> ValueId {
        let (site, script) = (context.site, &self.code(context.site.file).script);
        let (text, children) = (script.text(site.node), script.children(site.node));
        match (script.node(site.node).op, children) {
            (Op::Nothing, _) => self.make(Object::Nothing, site),
            (Op::Text, _) => self.text(text, site),
            (Op::Constant, _) => self.make(Object::Constant(text.into()), site),
            (Op::Name, _) => self.name(text, context),
            (Op::Super, _) => self.bases_of_receiver(context),
            (Op::Member, &[of, ..]) => {
                let of = self.value_of(of, context);
                self.member(of, text, context)
            }
            (Op::Index, [of, keys @ ..]) => {
                let (of, keys) = (self.value_of(*of, context), self.items_of(keys, context));
                self.index(of, &keys, context)
            }
            (Op::Call, [callee, arguments @ ..]) => self.call_node(*callee, arguments, context),
            (Op::List, _) => {
                let items = self.items_of(children, context);
                self.list(items, site)
            }
            (Op::Record, _) => {
                let entries = self.entries_of(children, context);
                self.make(Object::Record(Rc::new(entries)), site)
            }
            (Op::Join, _) => {
                let parts = self.items_of(children, context);
                self.make(Object::Joined(parts.into()), site)
            }
            (Op::Add, &[left, right]) => {
                let [left, right] = [left, right].map(|side| self.value_of(side, context));
                self.sum(left, right, context)
            }
            (Op::Either, _) => {
                let values = self.items_of(children, context);
                self.either(&values, site)
            }
            (Op::Sequence | Op::Default | Op::Keyword | Op::Spread | Op::Base, [_, ..]) => {
                self.run_all(children, context).unwrap_or_else(|| self.unknown(site))
            }
            (Op::Block, _) => {
                let frame = self.new_frame(Some(context.frame), false);
                let last = self.run_all(children, Context { frame, ..context });
                last.unwrap_or_else(|| self.make(Object::Nothing, site))
            }
            (op @ (Op::Declare | Op::Assign), &[target, value]) => {
                let value = self.value_of(value, context);
                self.assign(target, value, op == Op::Declare, context);
                value
            }
            (Op::If, [test, sides @ ..]) => self.choose(*test, sides, context),
            (Op::Loop, [pattern, items, body @ ..]) => self.repeat(*pattern, *items, body, context),
            (Op::Return, _) => {
                let value = self.run_all(children, context);
                let returned = value.map(|value| (value, self.calls.len()));
                self.frames[context.function_frame.0].returned.extend(returned);
                self.make(Object::Nothing, site)
            }
            (Op::Function | Op::Class | Op::Field | Op::InstanceField, _) => self.declare(context),
            _ => {
                self.run_all(children, context);
                self.unknown(site)
            }
        }
    }

    fn call_node(&mut self, callee: NodeId, arguments: &[NodeId], context: Context) -> ValueId {
        let script = &self.code(context.site.file).script;
        match (script.node(callee).op, script.children(callee)) {
            (Op::Member, &[of, ..]) => {
                let of = self.value_of(of, context);
                let arguments = self.arguments_of(arguments, context);
                self.call_method(of, script.text(callee), &arguments, context)
            }
            _ => {
                let callee = self.value_of(callee, context);
                let arguments = self.arguments_of(arguments, context);
                self.call(callee, &arguments, context)
            }
        }
    }

    fn choose(&mut self, test: NodeId, sides: &[NodeId], context: Context) -> ValueId {
        let tested = self.value_of(test, context);
        if let Some(holds) = self.switch_of_caller(tested, context) {
            let taken = sides.get(usize::from(!holds)).map(|&side| self.value_of(side, context));
            return taken.unwrap_or_else(|| self.make(Object::Nothing, context.site));
        }
        let branches = self.new_branches(Site { node: test, ..context.site }, context.branch);
        let sides = sides.iter().zip(branches);
        let values: Vec<ValueId> = sides
            .map(|(&side, branch)| self.value_of(side, Context { branch: Some(branch), ..context }))
            .collect();
        self.either(&values, context.site)
    }

    /// A truth value that is written in the call of the running function leaves no choice.
    fn switch_of_caller(&self, tested: ValueId, context: Context) -> Option<bool> {
        let (Object::Constant(text), site) = (self.object(tested), self.site_of(tested)) else {
            return None;
        };
        let is_argument = |call: Site| {
            call.file == site.file
                && self.code(call.file).script.children(call.node).contains(&site.node)
        };
        self.callers_of(context).find(|caller| is_argument(caller.site))?;
        text.to_lowercase().parse().ok()
    }

    fn repeat(
        &mut self,
        pattern: NodeId,
        items: NodeId,
        body: &[NodeId],
        context: Context,
    ) -> ValueId {
        let (source, mut results) = (self.value_of(items, context), Vec::new());
        let is_in_function = self.roots[context.root].function.is_some();
        let source = if is_in_function { self.force_nearby(source) } else { source };
        let known = self.items(source).filter(|items| !items.is_empty());
        let items =
            known.unwrap_or_else(|| vec![self.make_from(source, Object::Unknown, context.site)]);
        for item in items {
            self.assign(pattern, item, true, context);
            results.extend(self.items_of(body, context));
        }
        self.list(results, context.site)
    }

    pub(super) fn assign(
        &mut self,
        target: NodeId,
        value: ValueId,
        is_new: bool,
        context: Context,
    ) {
        let script = &self.code(context.site.file).script;
        let context = Context { site: Site { node: target, ..context.site }, ..context };
        let name = script.text(target);
        with_stack(|| match (script.node(target).op, script.children(target)) {
            (Op::Name, _) if is_new => self.write(context.frame, name, value, context),
            (Op::Name, _) => self.reassign(name, value, context),
            (Op::Member, &[of, ..]) => {
                let (of, key) = (self.value_of(of, context), self.text(name, context.site));
                self.store(of, key, value, context)
            }
            (Op::Index, &[of, key]) => {
                let [of, key] = [of, key].map(|part| self.value_of(part, context));
                self.store(of, key, value, context)
            }
            (Op::List, patterns) => {
                for (position, &pattern) in patterns.iter().enumerate() {
                    let part = self.position(value, position, context);
                    self.assign(pattern, part, is_new, context);
                }
            }
            (Op::Record, fields) => {
                for &field in fields {
                    let context = Context { site: Site { node: field, ..context.site }, ..context };
                    let part = match script.node(field).op {
                        Op::Keyword => self.member(value, script.text(field), context),
                        _ => value,
                    };
                    let patterns = script.children(field).last();
                    patterns.into_iter().for_each(|&it| self.assign(it, part, is_new, context));
                }
            }
            (Op::Either, &[pattern, default]) => {
                let default = self.value_of(default, context);
                let value = self.either(&[value, default], context.site);
                self.assign(pattern, value, is_new, context)
            }
            _ => {}
        })
    }

    /// The values of some nodes, with lists spread out where they are known.
    fn items_of(&mut self, nodes: &[NodeId], context: Context) -> Vec<ValueId> {
        let (script, mut items) = (&self.code(context.site.file).script, Vec::new());
        for &node in nodes {
            let value = self.value_of(node, context);
            let spread = (script.node(node).op == Op::Spread).then(|| self.items(value)).flatten();
            match spread {
                Some(all) if items.len() < MOST_ITEMS => items.extend(all),
                _ => items.push(value),
            }
        }
        items
    }

    fn entries_of(&mut self, nodes: &[NodeId], context: Context) -> Vec<(ValueId, ValueId)> {
        let (script, mut entries) = (&self.code(context.site.file).script, Vec::new());
        for &node in nodes {
            let site = Site { node, ..context.site };
            match (script.node(node).op, script.children(node)) {
                (Op::Keyword, _) => {
                    entries.push((self.text(script.text(node), site), self.value_of(node, context)))
                }
                (Op::Entry, &[key, value]) => {
                    entries.push((self.value_of(key, context), self.value_of(value, context)))
                }
                _ => {
                    let other = self.value_of(node, context);
                    let room = MOST_ITEMS.saturating_sub(entries.len());
                    entries.extend(self.entries(other).into_iter().flatten().take(room));
                }
            }
        }
        entries
    }

    pub(super) fn arguments_of(&mut self, nodes: &[NodeId], context: Context) -> Vec<Argument> {
        let (script, mut arguments) = (&self.code(context.site.file).script, Vec::new());
        for &node in nodes {
            let (op, value) = (script.node(node).op, self.value_of(node, context));
            let spread = (op == Op::Spread).then(|| self.force(value));
            match spread.map(|all| self.object(all)) {
                Some(Object::List(items)) => {
                    arguments.extend(items.iter().copied().map(Argument::from))
                }
                Some(Object::Record(entries)) => {
                    for &(key, value) in entries.iter() {
                        let keyword = Some(self.known_text(key).unwrap_or_default().into());
                        arguments.push(Argument { keyword, value });
                    }
                }
                _ => {
                    let keyword = (op == Op::Keyword).then(|| script.text(node).into());
                    arguments.push(Argument { keyword, value })
                }
            }
        }
        arguments
    }

    pub(super) fn sum(&mut self, left: ValueId, right: ValueId, context: Context) -> ValueId {
        let is_list = |this: &Self, value| {
            this.alternatives(value).iter().any(|&one| matches!(this.object(one), Object::List(_)))
        };
        let is_deferred = |value| matches!(self.object(value), Object::Deferred(_));
        if is_list(self, left) || is_list(self, right) {
            let items = [left, right].map(|side| self.items(side).unwrap_or_else(|| vec![side]));
            self.list(items.concat(), context.site)
        } else if is_deferred(left) && is_deferred(right) {
            self.defer(Pending::Sum(left, right), context)
        } else {
            self.make(Object::Joined([left, right].into()), context.site)
        }
    }

    /// What a loop would take from a value, if that is known. Of several lists, it is what any has.
    pub(in crate::run) fn items(&mut self, value: ValueId) -> Option<Vec<ValueId>> {
        let (value, mut all) = (self.force(value), None::<Vec<ValueId>>);
        for one in self.alternatives(value) {
            let items = match self.object(one) {
                Object::List(items) => items.to_vec(),
                Object::Record(entries) => entries.iter().map(|entry| entry.0).collect(),
                _ => continue,
            };
            self.steps += items.len() as u64;
            let all = all.get_or_insert_default();
            let earlier: rustc_hash::FxHashSet<ValueId> = all.iter().copied().collect();
            all.extend(items.into_iter().filter(|item| !earlier.contains(item)));
        }
        all
    }

    /// The keys and values of a record, or of a list of pairs.
    pub(in crate::run) fn entries(&mut self, value: ValueId) -> Option<Vec<(ValueId, ValueId)>> {
        let (value, mut all) = (self.force(value), None::<Vec<(ValueId, ValueId)>>);
        for one in self.alternatives(value) {
            let pair = |&item: &ValueId| match &self.entry(item).object {
                Object::List(pair) if pair.len() == 2 => Some((pair[0], pair[1])),
                _ => None,
            };
            match &self.entry(one).object {
                Object::Record(entries) => all.get_or_insert_default().extend(entries.iter()),
                Object::List(items) => {
                    all.get_or_insert_default().extend(items.iter().filter_map(pair))
                }
                _ => {}
            }
        }
        self.steps += all.as_ref().map_or(0, Vec::len) as u64;
        all
    }
}
