//! From each `ROOT_URLCONF` down through the lists of URL patterns.

use codelore_facts::FileId;
use rustc_hash::FxHashSet;

use super::rest::RestRouters;
use super::settings::Settings;
use super::views::Views;
use crate::application::{Handler, Place, Route, Topic, UNKNOWN_PART};
use crate::findings::{Findings, sorted};
use crate::python::classes::name_in;
use crate::python::clients::{NamedRequests, RouteName};
use crate::python::modules::{Modules, top_level};
use crate::run::{Call, Run, Value, ValueId};

const PACKAGES: &[&str] = &["django.urls", "django.conf.urls", "rest_framework.urlpatterns"];
const REVERSING: &[&str] = &[
    "django.urls.reverse",
    "django.urls.reverse_lazy",
    "django.shortcuts.reverse",
    "rest_framework.reverse.reverse",
];
/// Lists that are each included twice in the next make twice the patterns at each level.
const MOST_PATTERNS: usize = 200_000;

pub(super) fn read(
    run: &Run<'_>,
    modules: &Modules<'_>,
    settings: &Settings<'_, '_>,
    found: &mut Findings,
) {
    let codebase = run.codebase();
    let (views, routers) = (&Views::new(run, settings), &RestRouters::new(run));
    let new_walk = |skipped| {
        let (found, names, seen, around) = Default::default();
        Walk {
            run,
            modules,
            views,
            routers,
            found,
            names,
            seen,
            skipped,
            around,
            room: MOST_PATTERNS,
        }
    };
    let mut walk = new_walk(FxHashSet::default());
    let named = settings.values("ROOT_URLCONF").into_iter();
    let roots = sorted(
        named
            .flat_map(|name| {
                name.texts()
                    .into_iter()
                    .filter_map(move |dotted| modules.find(name.place().file, &dotted))
            })
            .collect(),
    );
    roots.iter().for_each(|&root| walk.module(root, &Mounting::at("/")));
    // The prefix of what no root leads to is not known. Whatever includes another is the larger.
    let others = codebase.own_files().map(|(file, _)| file).filter(|file| !roots.contains(file));
    let mut others: Vec<FileId> =
        others.filter(|&file| top_level(codebase, file, "urlpatterns").is_some()).collect();
    others.sort_by_cached_key(|&file| {
        let mut trial = new_walk(FxHashSet::default());
        trial.module(file, &Mounting::at(UNKNOWN_PART));
        trial.room
    });
    for file in others {
        walk.skipped.extend(walk.seen.drain());
        walk.module(file, &Mounting::at(&format!("{UNKNOWN_PART}/")));
    }
    NamedRequests::read(run, REVERSING, "viewname").attach(&mut walk.found.routes, &walk.names);
    found.routes.extend(walk.found.routes);
    found.gaps.extend(walk.found.gaps);
}

/// What the lists around a pattern add to it.
#[derive(Clone)]
pub(super) struct Mounting {
    pub(super) prefix: String,
    /// With a colon after each part.
    namespace: String,
    conditions: Vec<String>,
}

impl Mounting {
    fn at(prefix: &str) -> Mounting {
        Mounting { prefix: prefix.to_owned(), namespace: String::new(), conditions: Vec::new() }
    }

    pub(super) fn below(&self, prefix: &str, call: Call<'_, '_>) -> Mounting {
        let mut inner = Mounting { prefix: format!("{}{prefix}", self.prefix), ..self.clone() };
        inner.conditions.extend(
            call.conditions_beyond(None).into_iter().filter(|test| !self.conditions.contains(test)),
        );
        inner
    }

    fn named(&self, namespace: Option<Value<'_, '_>>) -> Mounting {
        let added = namespace.map(|name| name.texts().swap_remove(0) + ":").unwrap_or_default();
        Mounting { namespace: format!("{}{added}", self.namespace), ..self.clone() }
    }
}

pub(super) struct Walk<'walk, 'run, 'a> {
    pub(super) run: &'run Run<'a>,
    modules: &'walk Modules<'walk>,
    pub(super) views: &'walk Views<'run, 'a>,
    pub(super) routers: &'walk RestRouters<'run, 'a>,
    pub(super) found: Findings,
    names: Vec<RouteName>,
    seen: FxHashSet<ValueId>,
    /// What an earlier start has led to.
    skipped: FxHashSet<ValueId>,
    around: Vec<ValueId>,
    room: usize,
}

impl<'run, 'a> Walk<'_, 'run, 'a> {
    fn module(&mut self, file: FileId, mounting: &Mounting) {
        match self.variable(file, "urlpatterns") {
            Some(patterns) => self.patterns(patterns, mounting),
            None => self.unknown(Place::line_of(file, 1)),
        }
    }

    /// A variable of a module, which may have been imported into it.
    fn variable(&self, file: FileId, name: &str) -> Option<Value<'run, 'a>> {
        self.run.variable(file, name).or_else(|| {
            let codebase = self.run.codebase();
            let imported = codebase.uses[file.index()]
                .uses
                .iter()
                .filter(|used| used.from.is_none())
                .map(|used| used.to);
            let starred = self
                .modules
                .starred(file)
                .into_iter()
                .filter_map(|base| top_level(codebase, base, name));
            self.run.value_of(
                imported.chain(starred).find(|&symbol| codebase.project.name_of(symbol) == name)?,
            )
        })
    }

    fn patterns(&mut self, patterns: Value<'run, 'a>, mounting: &Mounting) {
        let id = patterns.id();
        if self.room == 0
            || self.around.contains(&id)
            || self.skipped.contains(&id)
            || patterns.is_nothing()
        {
            return;
        }
        self.room -= 1;
        if self.room == 0 {
            self.found.not_followed(
                Topic::Routes,
                "patterns that are included too many times",
                patterns.place(),
            );
        }
        self.seen.insert(id);
        self.around.push(id);
        let mut parts = patterns.alternatives();
        if parts.len() > 1 {
            parts.retain(|part| part.items().is_none());
            parts.extend(patterns.items().unwrap_or_default());
        }
        let parts = if parts.len() == 1 && parts[0].id() == id {
            patterns.items().or_else(|| patterns.pieces())
        } else {
            Some(parts)
        };
        stacker::maybe_grow(128 << 10, 2 << 20, || match parts {
            Some(parts) => parts.into_iter().for_each(|part| self.patterns(part, mounting)),
            None => self.pattern(patterns, mounting),
        });
        self.around.pop();
    }

    fn pattern(&mut self, pattern: Value<'run, 'a>, mounting: &Mounting) {
        if self.rest_router(pattern, mounting) {
            return;
        }
        let Some(call) = pattern.call() else { return self.library(pattern, mounting) };
        match name_in(PACKAGES, &call.path()) {
            Some(kind @ ("path" | "re_path" | "url")) => {
                let Some((url, view)) = call
                    .argument(0, "route")
                    .or(call.keyword("regex"))
                    .zip(call.argument(1, "view"))
                else {
                    return;
                };
                // A route may be marked for translation.
                let translated =
                    url.call().filter(|made| made.callee().is_below("django.utils.translation"));
                let mut texts = translated.and_then(|made| made.at(0)).unwrap_or(url).texts();
                if texts.len() > 1 && texts.iter().any(|text| text.contains(UNKNOWN_PART)) {
                    // A pattern with neither a sure URL nor a view comes from a list that is not known.
                    let is_made = view
                        .call()
                        .is_some_and(|made| matches!(made.name().as_str(), "include" | "as_view"));
                    if !is_made && !matches!(view.handler(), Handler::Definition(_)) {
                        return self.unknown(call.place());
                    }
                    // A prefix that is optional has its default, which is none.
                    let bare = texts.iter().find(|text| !text.contains(UNKNOWN_PART)).cloned();
                    texts.retain(|text| {
                        !text.contains(UNKNOWN_PART)
                            || bare.as_ref().is_none_or(|bare| !text.ends_with(bare.as_str()))
                    });
                }
                for text in texts {
                    let text = if kind == "path" { text } else { plain_regex(&text) };
                    self.view(view, (call, call.place_of(url)), &mounting.below(&text, call));
                }
            }
            Some("i18n_patterns") => {
                let is_optional =
                    call.keyword("prefix_default_language").is_some_and(Value::is_false);
                let inner = mounting.below(if is_optional { "" } else { "<language>/" }, call);
                call.arguments().into_iter().for_each(|patterns| self.patterns(patterns, &inner));
            }
            Some("format_suffix_patterns") => {
                call.at(0).into_iter().for_each(|patterns| self.patterns(patterns, mounting))
            }
            Some("include") => self.include(call, mounting),
            _ => self.library(pattern, mounting),
        }
    }

    fn view(
        &mut self,
        view: Value<'run, 'a>,
        (call, place): (Call<'run, 'a>, Place),
        mounting: &Mounting,
    ) {
        let is_include =
            view.call().is_some_and(|made| name_in(PACKAGES, &made.path()) == Some("include"));
        if is_include || view.path().is_some_and(|path| path.ends_with(".urls")) {
            return self.pattern(view, mounting);
        } else if let Some(triple) = view.items() {
            return triple.first().into_iter().for_each(|&patterns| {
                self.patterns(patterns, &mounting.named(triple.get(2).copied()))
            });
        }
        let name = call.argument(3, "name").and_then(Value::text);
        self.views
            .routes(view, place)
            .into_iter()
            .for_each(|route| self.add(route, name.as_deref(), mounting));
    }

    fn include(&mut self, call: Call<'run, 'a>, mounting: &Mounting) {
        let Some(mut target) = call.argument(0, "arg") else { return };
        let mut namespace = call.argument(1, "namespace");
        if let Some(&[patterns, name]) =
            target.items().as_deref().filter(|pair| pair.len() == 2 && pair[1].is_text())
        {
            (target, namespace) = (patterns, namespace.or(Some(name)));
        }
        let loaded = target
            .call()
            .filter(|made| made.is("importlib.import_module"))
            .and_then(|made| made.at(0));
        let target = loaded.unwrap_or(target);
        if let Some(patterns) = target.field("urlpatterns") {
            return self.patterns(
                patterns,
                &mounting.named(namespace.or_else(|| target.field("app_name"))),
            );
        } else if !target.is_text()
            || target.pieces().is_some_and(|pieces| !pieces.into_iter().any(Value::is_text))
        {
            return self.patterns(target, &mounting.named(namespace));
        }
        for dotted in target.texts() {
            match self.modules.find(call.place().file, &dotted) {
                Some(file) => self.module(
                    file,
                    &mounting.named(namespace.or_else(|| self.variable(file, "app_name"))),
                ),
                None if dotted.contains(UNKNOWN_PART) => self.unknown(call.place()),
                None => self.library_named(&dotted, call.place(), mounting),
            }
        }
    }

    fn library(&mut self, patterns: Value<'_, '_>, mounting: &Mounting) {
        match patterns.path() {
            Some(path) => {
                self.library_named(path.trim_end_matches("()"), patterns.place(), mounting)
            }
            None => self.unknown(patterns.place()),
        }
    }

    fn library_named(&mut self, path: &str, place: Place, mounting: &Mounting) {
        let what = format!("the routes of `{path}` below `{}`", mounting.prefix);
        self.found.not_followed(Topic::Routes, &what, place);
    }

    fn unknown(&mut self, place: Place) {
        self.found.not_followed(Topic::Routes, "URL patterns that are not known", place);
    }

    pub(super) fn add(&mut self, route: Route, name: Option<&str>, mounting: &Mounting) {
        // A prefix that is a setting may be empty by default, and is then not used.
        let url = mounting.prefix.strip_prefix('/').filter(|rest| rest.starts_with('/'));
        let (url, place) = (url.unwrap_or(&mounting.prefix).to_owned(), route.place);
        let condition =
            (!mounting.conditions.is_empty()).then(|| mounting.conditions.join(" and "));
        let name = name.map(|name| format!("{}{name}", mounting.namespace));
        self.names.extend(name.map(|name| RouteName { name, place, url: Some(url.clone()) }));
        if route.handler == Handler::Unknown {
            self.found.not_followed(Topic::Routes, "a view that is not known", place);
        }
        self.found.routes.push(Route { url, condition, ..route });
    }
}

/// A regular expression with no anchors, and no escapes outside its groups.
pub(super) fn plain_regex(regex: &str) -> String {
    let regex = regex.strip_prefix('^').unwrap_or(regex);
    let regex = regex.strip_suffix('$').or_else(|| regex.strip_suffix("\\Z")).unwrap_or(regex);
    let (mut plain, mut depth, mut letters) = (String::new(), 0, regex.chars());
    while let Some(letter) = letters.next() {
        match (letter, (letter == '\\').then(|| letters.next()).flatten()) {
            (_, Some(escaped @ ('.' | '-' | '/' | '_'))) if depth == 0 => plain.push(escaped),
            (_, Some(escaped)) => plain.extend([letter, escaped]),
            (_, None) => {
                depth += i32::from("([".contains(letter)) - i32::from(")]".contains(letter));
                plain.push(letter);
            }
        }
    }
    plain
}
