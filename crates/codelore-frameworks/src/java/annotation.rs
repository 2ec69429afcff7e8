//! One annotation with its elements, as Spring merges them through composed annotations.

use crate::application::Place;
use crate::run::{Call, Declaration, Run, Value};

const ALIAS_FOR: &str = "org.springframework.core.annotation.AliasFor";
/// Annotations may bear each other in a circle.
const MOST_COMPOSITION: u32 = 3;

#[derive(Clone)]
pub(super) struct Annotation<'run, 'a> {
    /// What is written on the declaration: the annotation itself, or one that is composed of it.
    written: Call<'run, 'a>,
    /// A later one replaces an earlier one.
    elements: Vec<(String, Value<'run, 'a>)>,
}

impl<'run, 'a> Annotation<'run, 'a> {
    pub(super) fn new(written: Call<'run, 'a>) -> Self {
        let unnamed = written.at(0).map(|value| ("value".to_owned(), value));
        Annotation { written, elements: unnamed.into_iter().chain(written.keywords()).collect() }
    }

    /// Those that are written directly come first.
    pub(super) fn all_on(run: &'run Run<'a>, on: Declaration<'run, 'a>, path: &str) -> Vec<Self> {
        Self::all_within(run, on, path, MOST_COMPOSITION)
    }

    fn all_within(
        run: &'run Run<'a>,
        on: Declaration<'run, 'a>,
        path: &str,
        depth: u32,
    ) -> Vec<Self> {
        let (mut direct, mut composed) = (Vec::new(), Vec::new());
        for call in on.decorators() {
            match call.callee().symbol().and_then(|own| run.declaration(own)) {
                Some(own) if depth > 0 => {
                    let inner = Self::all_within(run, own, path, depth - 1).into_iter();
                    composed.extend(inner.map(|inner| inner.through(Self::new(call), own, path)));
                }
                None if is(call.callee(), path) => direct.push(Self::new(call)),
                _ => {}
            }
        }
        direct.extend(composed);
        direct
    }

    /// Takes over the elements of `outer`, whose type is `composed`, that stand for its own.
    fn through(mut self, outer: Self, composed: Declaration<'run, 'a>, path: &str) -> Self {
        for element in composed.parts().into_iter().filter(|part| part.is_function()) {
            let alias = element.decorator(ALIAS_FOR).map(Self::new);
            let target = alias.as_ref().and_then(|alias| alias.element(&["annotation"]));
            let is_for_it = |target: Value<'_, '_>| {
                target.is(path)
                    || target.symbol().is_some()
                    || path.ends_with("Mapping")
                        && target.path().is_some_and(|it| it.ends_with("Mapping"))
            };
            let other_name = alias.and_then(|alias| alias.text(&["value", "attribute"]));
            let name = match target {
                Some(target) if !is_for_it(target) => continue,
                None if element.name() == "value" && other_name.is_none() => continue,
                Some(_) => other_name,
                None => other_name.filter(|_| element.name() == "value"),
            };
            let default = element.value().filter(|value| {
                value.declaration().is_none_or(|it| !it.is_function()) && !is_empty(*value)
            });
            let name = name.unwrap_or_else(|| element.name().to_owned());
            self.elements
                .extend(outer.element(&[element.name()]).or(default).map(|value| (name, value)));
        }
        Annotation { written: outer.written, ..self }
    }

    /// The element that has any of these names, which are aliases of each other.
    pub(super) fn element(&self, names: &[&str]) -> Option<Value<'run, 'a>> {
        self.elements.iter().rfind(|(name, _)| names.contains(&name.as_str())).map(|it| it.1)
    }

    /// An array may be written as its only item.
    pub(super) fn items(&self, names: &[&str]) -> Vec<Value<'run, 'a>> {
        self.element(names).map(Value::one_or_many).unwrap_or_default()
    }

    /// The strings of an element, with `{?}` for what is not known.
    pub(super) fn texts(&self, names: &[&str]) -> Vec<String> {
        self.items(names).into_iter().flat_map(Value::texts).collect()
    }

    /// The first, unless it is empty, which is how annotations say that there is none.
    pub(super) fn text(&self, names: &[&str]) -> Option<String> {
        self.texts(names).into_iter().next().filter(|text| !text.is_empty())
    }

    /// The annotations in an element.
    pub(super) fn nested(&self, names: &[&str]) -> Vec<Self> {
        self.items(names).into_iter().filter_map(Value::call).map(Self::new).collect()
    }

    /// The names of the constants of a library's enum in an element.
    pub(super) fn constants(&self, names: &[&str]) -> Vec<String> {
        self.items(names).into_iter().filter_map(constant_name).collect()
    }

    pub(super) fn place(&self) -> Place {
        self.written.place()
    }

    /// Its name and arguments as they stand on the declaration, with constants worked out.
    pub(super) fn shown(&self) -> String {
        let shown = |value: Value<'_, '_>| {
            let items =
                value.one_or_many().into_iter().map(|it| it.text().unwrap_or_else(|| it.written()));
            items.collect::<Vec<_>>().join(", ")
        };
        let arguments = Self::new(self.written).elements.into_iter().map(|(name, value)| {
            if name == "value" { shown(value) } else { format!("{name} = {}", shown(value)) }
        });
        match arguments.collect::<Vec<_>>().join(", ") {
            none if none.is_empty() => format!("@{}", self.written.name()),
            arguments => format!("@{}({arguments})", self.written.name()),
        }
    }
}

/// Whether a value is that thing from outside, under `jakarta` or under its older name in `javax`.
pub(super) fn is(value: Value<'_, '_>, path: &str) -> bool {
    value.is(path)
        || path.strip_prefix("jakarta.").is_some_and(|rest| value.is(&format!("javax.{rest}")))
}

/// The `GET` of a library's `HttpMethod.GET`.
pub(super) fn constant_name(value: Value<'_, '_>) -> Option<String> {
    let path = value.path().filter(|path| !path.ends_with(')'))?;
    path.rsplit('.').next().map(str::to_owned)
}

fn is_empty(value: Value<'_, '_>) -> bool {
    value.one_or_many().iter().all(|item| item.text().as_deref() == Some(""))
}
