//! Routers that are given to another as a handler.
//!
//! Such a router sees the whole path, less what `http.StripPrefix` takes away. Only chi and Fiber
//! hand the rest of a path on, and only to routers of their own.

use codelore_facts::SymbolId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::handlers::{self, MOST_LAYERS};
use super::libraries::Library;
use super::{Endpoint, Reader};
use crate::application::{Handler, Route, Topic};
use crate::codebase::Purpose;
use crate::findings::Findings;
use crate::go::structs;
use crate::routers::{Mount, RouterId};
use crate::run::{Call, Value};

pub(super) const STRIP_PREFIX: &str = "net/http.StripPrefix";

impl<'run, 'a> Reader<'run, 'a> {
    /// Mounts the routers that a handler leads to, and says whether there are any.
    pub(super) fn delegate(
        &mut self,
        parent: RouterId,
        call: Call<'run, 'a>,
        handler: Value<'run, 'a>,
        guards: &[String],
    ) -> bool {
        let top = self.top_of(parent);
        let mut inner = self.routers_inside(handler, MOST_LAYERS);
        inner.retain(|&(child, _)| self.top_of(child) != top);
        for (child, mut mount) in inner.iter().cloned() {
            mount.guards.splice(0..0, guards.iter().cloned());
            self.mount(top, call, child, mount);
        }
        !inner.is_empty()
    }

    pub(super) fn read_mount(
        &mut self,
        parent: RouterId,
        library: Library,
        call: Call<'run, 'a>,
        (prefix, handler): (Option<Value<'run, 'a>>, Option<Value<'run, 'a>>),
    ) {
        let Some(handler) = handler else { return };
        let prefixes = prefix.map(Value::texts).unwrap_or_default();
        let mut own = self.routers_inside(handler, MOST_LAYERS);
        own.retain(|&(child, _)| {
            let top = self.top_of(child);
            self.made.iter().all(|made| made.0 != top || made.1 == library)
        });
        if own.is_empty() {
            if handlers::handler(self.run, handler) == Handler::Unknown || is_unknown(handler) {
                self.lost_mounts.push((self.top_of(parent), call.place()));
            }
            let endpoint = Endpoint {
                library,
                methods: vec![Route::ANY.to_owned()],
                urls: prefixes.into_iter().map(|prefix| prefix + "/*").collect(),
                handler: Some(handler),
                guards: Vec::new(),
                place: call.place(),
            };
            return self.add(parent, call, endpoint);
        }
        for (child, mount) in own {
            let mount = Mount { prefixes: prefixes.clone(), ..mount };
            self.mount(parent, call, child, mount);
        }
    }

    /// Where something that is not known has been mounted, it may be any router that seems not to be.
    pub(super) fn finish_mounts(&mut self, found: &mut Findings) {
        for &(_, place) in &self.lost_mounts {
            found.not_followed(Topic::Routes, "a router that is not known", place);
        }
        let made = self.made.iter().filter(|made| self.mounted.contains(&made.0));
        let mounted_from: FxHashSet<_> = made.map(|made| made.2).collect();
        for &(router, library, place) in &self.made {
            let may_be_lost = library == Library::Chi
                && !self.lost_mounts.is_empty()
                && self.lost_mounts.iter().all(|&(parent, _)| parent != router);
            // A constructor may be run for several callers, of which only one mounts the result.
            let is_twin = mounted_from.contains(&place) && !self.hosts.contains(&router);
            if !self.mounted.contains(&router) && (may_be_lost || is_twin) {
                self.routers.get(router).is_root = false;
            }
        }
    }

    fn mount(&mut self, parent: RouterId, call: Call<'run, 'a>, child: RouterId, mount: Mount) {
        self.routers.mount(parent, Some(call), child, mount);
        self.mounted.insert(child);
        self.hosts.insert(self.top_of(parent));
    }

    /// A `ServeHTTP` of ours may choose a router by hand, and strip a prefix for it. Which router a
    /// field then holds is known by the field's type.
    pub(super) fn read_stripped_by_hand(&mut self) {
        let (run, mounted) = (self.run, self.mounted.clone());
        let stripping: Vec<Call> = run.calls().filter(|call| call.is(STRIP_PREFIX)).collect();
        let mut instances: FxHashMap<SymbolId, Vec<Value>> = FxHashMap::default();
        for call in run.all_calls().take_while(|_| !stripping.is_empty()) {
            if let (Some(class), Purpose::Application) = (call.result().class(), call.purpose()) {
                instances.entry(class).or_default().push(call.result());
            }
        }
        for call in stripping {
            let (Some(prefix), Some(handler)) = (call.at(0), call.at(1)) else { continue };
            let mut inner = self.routers_inside(handler, MOST_LAYERS);
            if inner.is_empty() {
                let same_type = structs::struct_of(run, handler).and_then(|it| instances.get(&it));
                let all = same_type.into_iter().flatten();
                inner = all.flat_map(|&it| self.routers_inside(it, MOST_LAYERS)).collect();
            }
            for (child, mount) in inner.into_iter().filter(|(child, _)| !mounted.contains(child)) {
                let mount = Mount { prefixes: prefix.texts(), ..mount };
                self.mount(self.default_mux, call, child, mount);
            }
        }
    }

    fn top_of(&self, group: RouterId) -> RouterId {
        let outward = std::iter::successors(Some(group), |inner| self.parents.get(inner).copied());
        outward.last().unwrap_or(group)
    }

    /// Each with the prefix that is stripped and the middleware that runs on the way to it.
    fn routers_inside(&self, handler: Value<'run, 'a>, depth: usize) -> Vec<(RouterId, Mount)> {
        let direct = self.routers_of(handler);
        if !direct.is_empty() || depth == 0 {
            return direct.into_iter().map(|router| (router, Mount::default())).collect();
        }
        let inside = |inner| self.routers_inside(inner, depth - 1);
        let made_by = handler.call();
        if let Some(call) = made_by.filter(|call| call.is(STRIP_PREFIX)) {
            let stripped = call.at(0).map(Value::texts).unwrap_or_default();
            let mut all = call.at(1).map(inside).unwrap_or_default();
            for (_, mount) in &mut all {
                let rests =
                    if mount.prefixes.is_empty() { &[String::new()][..] } else { &mount.prefixes };
                let joined = stripped
                    .iter()
                    .flat_map(|start| rests.iter().map(move |rest| format!("{start}{rest}")));
                mount.prefixes = joined.collect();
            }
            return all;
        }
        if let Some(class) = handler.class() {
            let (project, fields) =
                (self.run.codebase().project, structs::field_symbols(self.run, class));
            let mut held =
                fields.into_iter().filter_map(|field| handler.field(project.name_of(field)));
            let serves = structs::method(self.run, class, "ServeHTTP").is_some()
                || self.run.outside_bases(class).iter().any(|base| Library::of(base).is_some());
            let holding =
                |value| Some(self.routers_inside(value, depth / 4)).filter(|all| !all.is_empty());
            return serves.then(|| held.find_map(holding)).flatten().unwrap_or_default();
        }
        // `router.ServeHTTP`, and Gin's `engine.Handler()`.
        let method = made_by.map_or(handler, Call::callee);
        let owner = method.receiver().map(|owner| self.routers_of(owner)).unwrap_or_default();
        if !owner.is_empty() {
            return owner.into_iter().map(|router| (router, Mount::default())).collect();
        }
        let layers = handlers::with_arguments(self.run, handler);
        let mut all: Vec<_> = layers.wrapped().into_iter().flat_map(inside).collect();
        all.iter_mut()
            .for_each(|(_, mount)| mount.guards.insert(0, handlers::callee_name(self.run, layers)));
        all
    }
}

/// What a call gives may not be known, although the function that is called is.
fn is_unknown(value: Value<'_, '_>) -> bool {
    match value.class() {
        Some(_) => value.field("ServeHTTP").and_then(Value::symbol).is_none(),
        None => value.path().is_none() && value.declaration().is_none(),
    }
}
