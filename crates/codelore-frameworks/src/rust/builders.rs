//! What the routers of Rust share: each method takes the router and gives it back.

use rustc_hash::FxHashMap;

use super::syntax::{chain, last_name};
use crate::application::{Place, Topic, UNKNOWN_PART};
use crate::findings::Findings;
use crate::routers::{Mount, RouterId, Routers};
use crate::run::{Call, Value, ValueId};

pub(super) const METHODS: [&str; 9] =
    ["get", "post", "put", "patch", "delete", "head", "options", "trace", "connect"];

pub(super) struct Builders<'run, 'a> {
    pub(super) routers: Routers<'run, 'a>,
    /// The routers that were made here, and not known by their type alone.
    pub(super) made: Vec<RouterId>,
    /// By each value that has been mounted.
    mounted: FxHashMap<ValueId, Option<OpenPrefix>>,
    /// What was met and not understood.
    lost: Vec<(&'static str, Place)>,
    latest: Option<(Place, RouterId, String, Vec<ValueId>)>,
}

/// A mount below a prefix of which nothing is known.
#[derive(Clone, Copy)]
struct OpenPrefix {
    parent: RouterId,
    /// It lies between the two, and has the prefix.
    holder: RouterId,
    place: Place,
    /// Whether the router was made outside of the branch that mounts it.
    is_optional: bool,
}

impl<'run, 'a> Builders<'run, 'a> {
    pub(super) fn new(framework: &'static str) -> Self {
        let (made, mounted, lost, latest) = Default::default();
        Builders { routers: Routers::new(framework), made, mounted, lost, latest }
    }

    pub(super) fn create(&mut self, call: Call<'run, 'a>, is_root: bool) -> RouterId {
        let router = self.routers.create(Some(call), is_root);
        self.made.push(router);
        router
    }

    /// The router that a method is called on, which its result stands for too.
    pub(super) fn continued(&mut self, call: Call<'_, '_>, is_root: bool) -> Option<RouterId> {
        self.use_again(call.receiver()?);
        let router = self.routers.receiver(call, is_root)?;
        self.routers.name(call.result(), router);
        Some(router)
    }

    /// To mount a router consumes it, so one that is used afterwards is a clone, or is on the other
    /// side of an `if`. What is done to it from then on must not reach the one that is mounted.
    pub(super) fn use_again(&mut self, value: Value<'_, '_>) {
        for one in value.alternatives() {
            match (self.mounted.remove(&one.id()), self.routers.of(one).first()) {
                // This is `if base.is_empty() { app } else { Router::new().nest(base, app) }`.
                (Some(Some(OpenPrefix { parent, holder, place, is_optional: true })), _) => {
                    self.routers.get(holder).prefixes.clear();
                    self.routers.name(one, parent);
                    self.lost.push(("a prefix that the routes may be given", place));
                }
                (Some(_), Some(&original)) => {
                    let copy = self.routers.create(None, false);
                    self.routers.mount(copy, None, original, Mount::default());
                    self.routers.name(one, copy);
                    self.made.push(copy);
                }
                _ => {}
            }
        }
    }

    /// After `if a { app = app.route(..) }`, each call is made once for each value of `app`.
    pub(super) fn is_repeated(&mut self, call: Call<'_, '_>, router: RouterId) -> bool {
        let arguments = call.arguments().into_iter().map(Value::id).collect();
        let key = Some((call.place(), router, call.name(), arguments));
        std::mem::replace(&mut self.latest, key.clone()) == key
    }

    /// Mounts each router that `child` may be, and says whether there is one.
    pub(super) fn mount(
        &mut self,
        (mut parent, call): (RouterId, Call<'run, 'a>),
        child: Value<'run, 'a>,
        prefixes: &[String],
    ) -> bool {
        self.use_again(child);
        let (children, mut mount) = (self.routers.of(child), Mount::default());
        let open = (prefixes == [UNKNOWN_PART]).then(|| {
            let holder = self.routers.create(None, false);
            self.routers.get(holder).prefixes = prefixes.to_vec();
            self.routers.mount(parent, None, holder, Mount::default());
            OpenPrefix {
                parent: std::mem::replace(&mut parent, holder),
                holder,
                place: call.place(),
                is_optional: !call.conditions_beyond(child.call()).is_empty(),
            }
        });
        mount.prefixes.extend(prefixes.iter().filter(|_| open.is_none()).cloned());
        for &router in &children {
            let mut values = child.alternatives();
            values.retain(|&one| self.routers.of(one) == [router]);
            // A router that is made on one side of an `if` is mounted on that side only.
            let is_narrower =
                |made: &Call<'run, 'a>| !made.conditions_beyond(Some(call)).is_empty();
            let made = values.iter().map(|&one| chain(one).first().copied().filter(is_narrower));
            let made = made.collect::<Option<Vec<_>>>().and_then(|all| all.first().copied());
            let cause = made.or(Some(call)).filter(|_| open.is_none());
            self.routers.mount(parent, cause, router, mount.clone());
            self.mounted.extend(values.into_iter().map(|one| (one.id(), open)));
        }
        !children.is_empty()
    }

    pub(super) fn lose(&mut self, what: &'static str, call: Call<'_, '_>) {
        self.lost.push((what, call.place()));
    }

    pub(super) fn has_lost(&self, what: &str) -> bool {
        self.lost.iter().any(|&(own, _)| own == what)
    }

    pub(super) fn finish(self, found: &mut Findings) {
        self.lost.iter().for_each(|&(what, place)| found.not_followed(Topic::Routes, what, place));
        self.routers.finish(found);
    }
}

/// Below a prefix, the root is the prefix itself, with no slash after it.
pub(super) fn without_root(urls: Vec<String>) -> Vec<String> {
    urls.into_iter().map(|url| if url == "/" { String::new() } else { url }).collect()
}

/// The method that a constant such as `Method::GET`, or a string, names.
pub(super) fn method_named(value: Value<'_, '_>) -> Option<String> {
    let name = last_name(value).trim_end_matches("()").to_lowercase();
    let is_constant = value.text().is_some() || value.path().is_some();
    (is_constant && METHODS.contains(&name.as_str())).then_some(name)
}

/// A short name for middleware: the function that it is made of, or else its type or its maker,
/// with an argument only if that is one plain word or path.
pub(super) fn middleware_label(middleware: Value<'_, '_>) -> String {
    let label = middleware.label();
    let Some((maker, rest)) = label.split_once('(').filter(|(maker, _)| !maker.is_empty()) else {
        return label;
    };
    let function = || chain(middleware).first()?.arguments().pop();
    if let Some(function) = maker.contains("from_fn").then(function).flatten() {
        return function.label();
    }
    let name = maker.trim_end_matches("::new").trim_end_matches("::default");
    let is_plain = |letter: char| letter.is_alphanumeric() || "_:".contains(letter);
    match rest.split_once(')').map(|(argument, _)| argument) {
        Some(argument) if !argument.is_empty() && argument.chars().all(is_plain) => {
            format!("{name}({argument})")
        }
        _ => name.to_owned(),
    }
}
