//! What a rule can ask of a value.

use codelore_facts::{Op, SymbolId};

use super::{Call, Declaration, Named, Run};
use crate::application::{Handler, Place};
use crate::run::machine::heap::{Object, Site, ValueId};

#[derive(Clone, Copy)]
pub(crate) struct Value<'run, 'a> {
    pub(super) run: &'run Run<'a>,
    /// It may still be deferred.
    pub(super) given: ValueId,
    /// Where that was made.
    pub(super) site: Site,
}

impl<'run, 'a> Value<'run, 'a> {
    /// The same wherever the value has been passed to.
    pub(crate) fn id(self) -> ValueId {
        self.run.ask(self.site, |machine| machine.force(self.given))
    }

    /// Each thing that it may be. Most values are one.
    pub(crate) fn alternatives(self) -> Vec<Value<'run, 'a>> {
        let id = self.id();
        let all = self.run.machine.borrow().alternatives(id);
        all.into_iter().map(|given| Value { given, ..self }).collect()
    }

    /// Each string that it may be, with `{?}` for what is not known. There is at least one.
    pub(crate) fn texts(self) -> Vec<String> {
        self.run.ask(self.site, |machine| machine.texts(self.given))
    }

    /// The string, number or truth value, if all of it is known.
    pub(crate) fn text(self) -> Option<String> {
        self.run.ask(self.site, |machine| machine.known_text(self.given))
    }

    /// Whether it is a string, even one with parts that are not known.
    pub(crate) fn is_text(self) -> bool {
        self.find(|object, _| matches!(object, Object::Text(_) | Object::Joined(_)).then_some(()))
            .is_some()
    }

    pub(crate) fn is_true(self) -> bool {
        self.text().is_some_and(|text| text.eq_ignore_ascii_case("true"))
    }

    pub(crate) fn is_false(self) -> bool {
        self.text().is_some_and(|text| text.eq_ignore_ascii_case("false"))
    }

    pub(crate) fn is_nothing(self) -> bool {
        self.find(|object, _| matches!(object, Object::Nothing).then_some(())).is_some()
    }

    pub(crate) fn items(self) -> Option<Vec<Value<'run, 'a>>> {
        self.find(|object, _| matches!(object, Object::List(_)).then_some(()))?;
        let items = self.run.ask(self.site, |machine| machine.items(self.given))?;
        Some(items.into_iter().map(|item| self.run.value(item)).collect())
    }

    /// The two sides of a sum that is no known list, or the pieces of a formatted string.
    pub(crate) fn pieces(self) -> Option<Vec<Value<'run, 'a>>> {
        self.find(|object, _| match object {
            Object::Joined(parts) => Some(parts.iter().map(|&part| self.run.value(part)).collect()),
            _ => None,
        })
    }

    /// The items of a list, or else the value itself.
    pub(crate) fn one_or_many(self) -> Vec<Value<'run, 'a>> {
        self.items().unwrap_or_else(|| if self.is_nothing() { Vec::new() } else { vec![self] })
    }

    /// The keys and values of a record.
    pub(crate) fn entries(self) -> Option<Vec<(Value<'run, 'a>, Value<'run, 'a>)>> {
        self.find(|object, _| matches!(object, Object::Record(_)).then_some(()))?;
        let entries = self.run.ask(self.site, |machine| machine.entries(self.given))?;
        Some(
            entries
                .into_iter()
                .map(|(key, value)| (self.run.value(key), self.run.value(value)))
                .collect(),
        )
    }

    /// A field of a record, or a member of one of our classes or of its instance.
    pub(crate) fn field(self, name: &str) -> Option<Value<'run, 'a>> {
        let is_ours = |object: &Object| {
            matches!(
                object,
                Object::Record(_)
                    | Object::Instance { .. }
                    | Object::Symbol { .. }
                    | Object::Module(_)
            )
        };
        let of = self.find(|object, one| is_ours(&object).then_some(one.given))?;
        let field =
            self.run.value(self.run.ask(self.site, |machine| machine.member_for_rule(of, name))?);
        let is_inherited = field.receiver().is_some_and(|owner| owner.id() == of);
        let is_absent = field
            .find(|it, _| (!matches!(it, Object::Nothing | Object::Unknown)).then_some(()))
            .is_none();
        (!is_inherited && (!is_absent || field.call().is_some())).then_some(field)
    }

    /// The function or class of ours that it is.
    pub(crate) fn symbol(self) -> Option<SymbolId> {
        self.find(|object, _| match object {
            Object::Symbol { symbol, .. } => Some(symbol),
            Object::Function { declaration, .. } => {
                self.run.machine.borrow().declarations[declaration.0].symbol
            }
            Object::Indexed { of, .. } => self.run.value(of).symbol(),
            _ => None,
        })
    }

    /// The class of ours that it is an instance of.
    pub(crate) fn class(self) -> Option<SymbolId> {
        self.find(
            |object, _| {
                if let Object::Instance { class, .. } = object { Some(class) } else { None }
            },
        )
    }

    /// That of a function or a class, with a name or without.
    pub(crate) fn declaration(self) -> Option<Declaration<'run, 'a>> {
        let function = self.find(|object, _| match object {
            Object::Function { declaration, .. } => {
                Some(Declaration { run: self.run, id: declaration })
            }
            _ => None,
        });
        function.or_else(|| self.run.declaration(self.symbol()?))
    }

    /// What a function of ours gives when it is called with nothing, as `() => User` is.
    pub(crate) fn result(self) -> Option<Value<'run, 'a>> {
        self.result_given(None)
    }

    /// The same when it is handed a thing from outside with that path.
    pub(crate) fn result_for(self, path: &str) -> Option<Value<'run, 'a>> {
        self.result_given(Some(path))
    }

    fn result_given(self, path: Option<&str>) -> Option<Value<'run, 'a>> {
        let id = self.declaration().filter(|function| function.is_function())?.id;
        Some(self.run.value(self.run.ask(self.site, |machine| machine.result_for_rule(id, path))))
    }

    /// Runs a function of ours as a framework does that finds it by its file. Gives the new router with
    /// that path which it is handed, and the watched calls that it then makes.
    pub(crate) fn run_with(self, path: &str) -> (Value<'run, 'a>, Vec<Call<'run, 'a>>) {
        let (run, function) = (self.run, self.id());
        let (router, calls) =
            run.ask(self.site, |machine| machine.hand_over_for_rule(function, path));
        (run.value(router), calls.into_iter().map(|id| Call { run, id }).collect())
    }

    /// The path of something from outside. That of a result or an instance ends in `()`.
    pub(crate) fn path(self) -> Option<String> {
        let mut paths = self.paths();
        paths.sort_by_key(|(is_watched, _)| !is_watched);
        paths.into_iter().next().map(|(_, path)| path)
    }

    /// Whether it is that thing from outside. A name from a wildcard import may be one of several.
    pub(crate) fn is(self, path: &str) -> bool {
        self.paths().iter().any(|(_, own)| own == path)
    }

    /// Whether it is that, or one of its members or results at any depth.
    pub(crate) fn is_below(self, top: &str) -> bool {
        self.paths().iter().any(|(_, own)| crate::run::below(top, own).is_some())
    }

    fn paths(self) -> Vec<(bool, String)> {
        let of_one = |one: Value<'run, 'a>| match one.object() {
            Object::Outside { path, interest, .. } => vec![(interest.is_watched, path.to_string())],
            Object::Indexed { of, .. } => self.run.value(of).paths(),
            _ => Vec::new(),
        };
        self.alternatives().into_iter().flat_map(of_one).collect()
    }

    /// What a member from outside, or a method of ours, was taken from.
    pub(crate) fn receiver(self) -> Option<Value<'run, 'a>> {
        self.find(|object, _| match object {
            Object::Outside { of, .. } => of.map(|of| self.run.value(of)),
            _ => None,
        })
    }

    /// The arguments of a generic type, as in `Mapped[int]`.
    pub(crate) fn type_arguments(self) -> Vec<Value<'run, 'a>> {
        let keys =
            self.find(
                |object, _| {
                    if let Object::Indexed { keys, .. } = object { Some(keys) } else { None }
                },
            );
        keys.iter().flat_map(|keys| keys.iter()).map(|&key| self.run.value(key)).collect()
    }

    /// The call that made it: one that leaves the repository, or the construction of an instance.
    pub(crate) fn call(self) -> Option<Call<'run, 'a>> {
        let id = self.find(|_, one| self.run.machine.borrow().entry(one.given).made_by)?;
        Some(Call { run: self.run, id })
    }

    /// All that the names in its source lead to, in order. That is how a type is read.
    pub(crate) fn named(self) -> Vec<Named> {
        Named::inside(self.run, self.site)
    }

    /// Where it was made.
    pub(crate) fn place(self) -> Place {
        self.run.place(self.site)
    }

    /// The source that made it, on one line.
    pub(crate) fn written(self) -> String {
        self.run.written(self.site)
    }

    /// A short name for a guard. Strings and bodies among its arguments are left out, as they may
    /// be long or secret.
    pub(crate) fn label(self) -> String {
        let script = &self.run.stage.library.code(self.site.file).script;
        let written = self.written();
        match (script.node(self.site.node).op, script.children(self.site.node)) {
            (Op::Function | Op::Class, _) => match script.text(self.site.node) {
                "" => "(inline)".to_owned(),
                name => name.to_owned(),
            },
            _ => match written.find(['"', '\'', '`', '{', '|']) {
                Some(cut) => {
                    written[..cut]
                        .split_once('(')
                        .map_or(&written[..cut], |it| it.0)
                        .trim()
                        .to_owned()
                        + "(…)"
                }
                None => written,
            },
        }
    }

    /// What serves a route that is given this. A function that is wrapped is seen through.
    pub(crate) fn handler(self) -> Handler {
        self.handler_within(4)
    }

    /// The arguments of the call that gave it, among which is what a middleware wraps.
    pub(crate) fn wrapped(self) -> Vec<Value<'run, 'a>> {
        let wrapped = self.run.machine.borrow().wrapped(self.given);
        wrapped.into_iter().map(|id| self.run.value(id)).collect()
    }

    fn handler_within(self, depth: u32) -> Handler {
        let wrapped = self.run.machine.borrow().wrapped(self.given);
        let inner = wrapped
            .into_iter()
            .rev()
            .filter(|_| depth > 0)
            .map(|it| self.run.value(it).handler_within(depth - 1));
        if let Some(inner) =
            { inner }.find(|it| matches!(it, Handler::Definition(_) | Handler::Inline { .. }))
        {
            return inner;
        }
        // A function that makes the handler is where people look for it.
        let maker = self.run.machine.borrow().maker(self.given);
        let maker = maker.filter(|_| !self.is_text());
        let is_callable = |&symbol: &SymbolId| {
            self.run.stage.binder.project().definition(symbol).kind.is_callable()
        };
        match (self.symbol().filter(is_callable).or(maker), self.declaration(), self.path()) {
            // What the maker is given, such as a database, is made by some function too.
            (Some(_), None, _) if depth < 4 => Handler::Unknown,
            (Some(symbol), ..) => Handler::Definition(symbol),
            (_, Some(function), _) if function.is_function() => {
                Handler::Inline { file: function.place().file, lines: function.lines() }
            }
            _ if depth < 4 => Handler::Unknown,
            (.., Some(path)) => Handler::Outside(path.trim_end_matches("()").to_owned()),
            _ => self.symbol().or(self.class()).map_or(Handler::Unknown, Handler::Definition),
        }
    }

    fn object(self) -> Object {
        self.run.machine.borrow().object(self.given)
    }

    fn find<T>(self, pick: impl Fn(Object, Value<'run, 'a>) -> Option<T>) -> Option<T> {
        self.alternatives().into_iter().find_map(|one| pick(one.object(), one))
    }
}
