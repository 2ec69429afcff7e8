//! What the methods of strings, lists and records do, under the names that any language gives them.

use std::rc::Rc;

use super::heap::{MOST_ITEMS, Object, ValueId};
use super::log::{Argument, argument};
use super::{Context, Machine};
use crate::application::UNKNOWN_PART;

impl Machine<'_> {
    pub(super) fn builtin_function(
        &mut self,
        path: &str,
        arguments: &[Argument],
        context: Context,
    ) -> Option<ValueId> {
        let (idioms, site) = (self.stage.idioms, context.site);
        if idioms.converting.contains(&path) {
            return arguments.first().map(|first| first.value);
        }
        let &(_, method) = idioms.as_methods.iter().find(|(own, _)| *own == path)?;
        let values = arguments.iter().map(|given| given.value);
        if method == "list" {
            return Some(self.list(values.collect(), site));
        } else if method == "either" {
            return Some(self.either(&values.collect::<Vec<_>>(), site));
        } else if method == "record" {
            let record = self.make(Object::Record(Rc::default()), site);
            return self.record_method(record, "update", arguments, context);
        }
        let (first, rest) = arguments.split_first()?;
        Some(match method {
            "[]" => self.index(first.value, &[rest.first()?.value], context),
            "join_path" => {
                let slash = self.text("/", site);
                let parts = values.flat_map(|part| [slash, part]).skip(1).collect();
                self.make(Object::Joined(parts), site)
            }
            // Go's `append` gives another list.
            "appended" => {
                let before = self.items(first.value).unwrap_or_default();
                self.list(before.into_iter().chain(values.skip(1)).collect(), site)
            }
            _ => {
                let of = self.force(first.value);
                self.for_each(of, site, |this, of| {
                    let of = this.exports_of(of, context).unwrap_or(of);
                    let result = this.builtin_method(of, method, rest, context);
                    result.unwrap_or_else(|| this.make_from(of, Object::Unknown, site))
                })
            }
        })
    }

    pub(super) fn builtin_method(
        &mut self,
        of: ValueId,
        name: &str,
        arguments: &[Argument],
        context: Context,
    ) -> Option<ValueId> {
        let (idioms, first) = (self.stage.idioms, argument(arguments, 0, ""));
        let result = match self.object(of) {
            Object::List(_) => self.list_method(of, name, arguments, context),
            Object::Record(entries) => {
                let has_own = entries.iter().any(
                    |&(key, _)| matches!(self.object(key), Object::Text(key) if *key == *name),
                );
                (!has_own).then(|| self.record_method(of, name, arguments, context))?
            }
            Object::Text(_) | Object::Joined(_) => self.text_method(of, name, arguments, context),
            Object::Instance { class, .. } => {
                let own =
                    self.stage.binder.inherited_member(class, name, codelore_facts::Space::Any);
                own.symbols().all(|symbol| symbol.file.is_stub()).then_some(None)?
            }
            _ => None,
        };
        match first {
            _ if result.is_some() => result,
            _ if idioms.keeping.contains(&name) => Some(of),
            Some(other) if idioms.falling_back.contains(&name) => {
                let is_function = matches!(self.object(other), Object::Function { .. });
                let other = if is_function { self.call(other, &[], context) } else { other };
                Some(self.either(&[of, other], context.site))
            }
            Some(next) if idioms.continuing.contains(&name) => {
                Some(self.call(next, &[of.into()], context))
            }
            _ => None,
        }
    }

    fn list_method(
        &mut self,
        list: ValueId,
        name: &str,
        arguments: &[Argument],
        context: Context,
    ) -> Option<ValueId> {
        let values: Vec<ValueId> = arguments.iter().map(|given| given.value).collect();
        let (site, first) = (context.site, values.first().copied());
        let added = match name {
            "append" | "push" | "add" | "unshift" => values,
            "insert" => values.get(1..)?.to_vec(),
            "extend" | "addAll" | "extend_from_slice" => self.items(first?).unwrap_or(values),
            "concat" | "chain" => {
                return Some(
                    values.into_iter().fold(list, |all, more| self.sum(all, more, context)),
                );
            }
            "filter" | "sort" | "sorted" | "reverse" | "copy" | "iter" | "into_iter" | "stream"
            | "collect" | "toList" | "values" | "cloned" | "to_vec" => return Some(list),
            "forEach" | "for_each" | "map" | "flatMap" | "flat_map" | "filter_map" | "find_map"
            | "any" => {
                let (mut items, function) = (self.items(list)?, first?);
                items.extend(items.is_empty().then(|| self.unknown(site)));
                let mut results = Vec::new();
                for item in items {
                    let result = self.call(function, &[item.into()], context);
                    let flat = matches!(name, "flatMap" | "flat_map")
                        .then(|| self.items(result))
                        .flatten();
                    results.extend(flat.unwrap_or_else(|| vec![result]));
                }
                return Some(self.list(results, site));
            }
            "fold" | "reduce" => {
                let &[start, function] = &values[..] else { return None };
                let is_swapped = matches!(self.object(start), Object::Function { .. });
                let (start, function) =
                    if is_swapped { (function, start) } else { (start, function) };
                return Some(self.items(list)?.into_iter().fold(start, |sum, item| {
                    self.call(function, &[sum.into(), item.into()], context)
                }));
            }
            "entries" | "enumerate" => {
                let mut pairs = Vec::new();
                for (position, item) in self.items(list)?.into_iter().enumerate() {
                    let position = self.make(Object::Constant(position.to_string().into()), site);
                    pairs.push(self.list(vec![position, item], site));
                }
                return Some(self.list(pairs, site));
            }
            "join" => return self.joined(list, first?, context),
            _ => return None,
        };
        added.iter().for_each(|&item| self.hold(list, item));
        if let Object::List(items) = &mut self.entry_mut(list).object {
            let room = MOST_ITEMS.saturating_sub(items.len());
            Rc::make_mut(items).extend(added.into_iter().take(room));
        }
        Some(list)
    }

    fn record_method(
        &mut self,
        record: ValueId,
        name: &str,
        arguments: &[Argument],
        context: Context,
    ) -> Option<ValueId> {
        let (site, first) = (context.site, argument(arguments, 0, ""));
        let items = match name {
            "keys" | "keySet" => self.items(record)?,
            "values" => self.entries(record)?.into_iter().map(|entry| entry.1).collect(),
            "items" | "entries" | "iter" => {
                let entries = self.entries(record)?.into_iter();
                entries.map(|(key, value)| self.list(vec![key, value], site)).collect()
            }
            "get" | "pop" | "getOrDefault" => {
                let value = self.index(record, &[first?], context);
                let default = argument(arguments, 1, "default")
                    .filter(|_| matches!(self.object(value), Object::Nothing | Object::Unknown));
                return Some(default.map_or(value, |default| self.either(&[value, default], site)));
            }
            "set" | "put" | "insert" | "setdefault" => {
                self.store(record, first?, argument(arguments, 1, "")?, context);
                return Some(record);
            }
            "update" | "assign" => {
                for Argument { keyword, value } in arguments {
                    let entries = match keyword {
                        Some(keyword) => vec![(self.text(keyword, site), *value)],
                        None => self.entries(*value).unwrap_or_default(),
                    };
                    entries
                        .into_iter()
                        .for_each(|(key, value)| self.store(record, key, value, context));
                }
                return Some(record);
            }
            "copy" => return Some(self.make(self.object(record), site)),
            _ => return None,
        };
        Some(self.list(items, site))
    }

    fn text_method(
        &mut self,
        of: ValueId,
        name: &str,
        arguments: &[Argument],
        context: Context,
    ) -> Option<ValueId> {
        let given = |this: &mut Self, position| this.known_text(argument(arguments, position, "")?);
        let change: Box<dyn Fn(&str) -> String> = match name {
            "format" | "formatted" => {
                return self.formatted(of, name == "formatted", arguments, context);
            }
            "join" => return self.joined(argument(arguments, 0, "")?, of, context),
            "concat" => return Some(self.sum(of, argument(arguments, 0, "")?, context)),
            "lower" | "toLowerCase" | "to_lowercase" => Box::new(str::to_lowercase),
            "upper" | "toUpperCase" | "to_uppercase" => Box::new(|text| text.to_uppercase()),
            "strip" | "trim" | "trim_matches" | "lstrip" | "trim_start_matches" | "rstrip"
            | "trim_end_matches" => {
                let cut = given(self, 0).unwrap_or_else(|| " \t\n".to_owned());
                let keeps_start = matches!(name, "rstrip" | "trim_end_matches");
                let keeps_end = matches!(name, "lstrip" | "trim_start_matches");
                Box::new(move |text| {
                    let text =
                        text.trim_start_matches(|letter| !keeps_start && cut.contains(letter));
                    text.trim_end_matches(|letter| !keeps_end && cut.contains(letter)).to_owned()
                })
            }
            "removeprefix" | "removesuffix" => {
                let (cut, is_prefix) = (given(self, 0)?, name == "removeprefix");
                Box::new(move |text| {
                    let rest =
                        if is_prefix { text.strip_prefix(&cut) } else { text.strip_suffix(&cut) };
                    rest.unwrap_or(text).to_owned()
                })
            }
            "replace" | "replaceAll" if let Some(regex) = self.regex_literal(arguments) => {
                let (regex, is_global) = regex?;
                let new = given(self, 1).filter(|new| new.len() <= 8)?;
                Box::new(move |text| regex.replacen(text, usize::from(!is_global), &*new).into())
            }
            "replace" | "replaceAll" => {
                let (old, new) = (given(self, 0).filter(|old| !old.is_empty())?, given(self, 1)?);
                // It could grow without bound.
                (new.len() <= old.len() + 8).then_some(())?;
                Box::new(move |text| text.replace(&old, &new))
            }
            _ => return None,
        };
        let mut changed = Vec::new();
        for text in self.texts(of) {
            self.steps += text.len() as u64 / 8;
            let object = Object::Text(change(&text).into());
            changed.push(self.make_from(of, object, self.entry(of).site));
        }
        Some(self.either(&changed, context.site))
    }

    /// If the first argument is written as `/a/g`: its pattern where that can be read, and whether it
    /// is global.
    fn regex_literal(&self, arguments: &[Argument]) -> Option<Option<(regex::Regex, bool)>> {
        let Object::Constant(written) = self.object(arguments.first()?.value) else { return None };
        let (pattern, flags) = written.strip_prefix('/')?.rsplit_once('/')?;
        let regex = regex::RegexBuilder::new(pattern).case_insensitive(flags.contains('i')).build();
        Some(regex.ok().map(|regex| (regex, flags.contains('g'))))
    }

    fn joined(&mut self, list: ValueId, separator: ValueId, context: Context) -> Option<ValueId> {
        let parts =
            self.items(list)?.into_iter().flat_map(|item| [separator, item]).skip(1).collect();
        Some(self.make(Object::Joined(parts), context.site))
    }

    /// Fills holes such as `{}` and `{name}`, or with `has_verbs` such as `%s` and `%02d`.
    fn formatted(
        &mut self,
        pattern: ValueId,
        has_verbs: bool,
        arguments: &[Argument],
        context: Context,
    ) -> Option<ValueId> {
        let (site, pattern) = (context.site, self.texts(pattern).into_iter().next()?);
        let (mut rest, mut parts, mut next) = (pattern.as_str(), Vec::new(), 0..);
        let opening = if has_verbs { '%' } else { '{' };
        while let Some((before, hole)) = rest.split_once(opening) {
            let is_end =
                |letter: char| if has_verbs { letter.is_ascii_alphabetic() } else { letter == '}' };
            let (value, after) = match (hole.strip_prefix(opening), hole.split_once(is_end)) {
                (Some(after), _) => (self.text(&opening.to_string(), site), after),
                (None, Some((inside, after))) => {
                    let name = if has_verbs { "" } else { inside.split([':', '!']).next()? };
                    let position = if name.is_empty() {
                        next.next()?
                    } else {
                        name.parse().unwrap_or(usize::MAX)
                    };
                    let value = argument(arguments, position, name);
                    (value.unwrap_or_else(|| self.text(UNKNOWN_PART, site)), after)
                }
                (None, None) => return None,
            };
            parts.extend([self.text(&before.replace("}}", "}"), site), value]);
            rest = after;
        }
        parts.push(self.text(&rest.replace("}}", "}"), site));
        Some(self.make(Object::Joined(parts.into()), site))
    }
}
