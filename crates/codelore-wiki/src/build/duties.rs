//! What a domain does for the project: what it serves, stores, reads and offers to the others.

use codelore_context::application::entity_of_route;
use codelore_context::domains::DomainId;
use codelore_frameworks::{AccessKind, SettingKind};
use codelore_lang::{FileId, SymbolId};
use codelore_pages::drift::Fact;

use super::draft::{Cited, Draft, Quota};
use super::table::whole_snippet;
use super::topics::{Gist, Project, Subject, url_groups};

/// The verb of a duty, the page that has all of it, and the things that it is about.
type Duty = (&'static str, Subject, Gist);

impl Draft<'_> {
    /// A section with a line for each duty.
    pub(super) fn duties(&mut self, project: &Project<'_>, domain: DomainId) {
        const NAMES: Quota = Quota { most: 8, floor: 0.0 };
        self.section("What it does", |draft| {
            for (verb, subject, things) in draft.duties_of(project, domain) {
                let page = project.page(subject, Some(domain));
                let see = page
                    .map(|it| format!(". See {}", draft.page_link(&it.title, &it.path)))
                    .unwrap_or_default();
                let more = if things.len() > NAMES.most { ", among others" } else { "" };
                let names = draft.choose_names(verb, NAMES, things, |it| it.text.clone());
                let line = Cited::list(&format!("{verb} "), names, &format!("{more}{see}."));
                line.into_iter().for_each(|line| draft.add_item(verb, line));
            }
        });
    }

    /// Its first duty, or else what the others take from it, for the line with this key.
    pub(super) fn main_duty(
        &self,
        project: &Project<'_>,
        domain: DomainId,
        key: &str,
    ) -> Option<Cited> {
        const NAMES: Quota = Quota { most: 4, floor: 0.15 };
        let atlas = self.atlas;
        let mut duties = self.duties_of(project, domain).into_iter();
        if let Some((verb, _, things)) =
            duties.find(|(_, subject, things)| *subject != Subject::Settings && things.len() > 1)
        {
            let names = self.choose_names(key, NAMES, things, |it| it.text.clone());
            return Cited::list(&format!("{verb} "), names, ".");
        }
        let is_offered = |&(symbol, _): &(SymbolId, f64)| {
            let users = atlas.users_of(symbol, codelore_index::Role::Main);
            users.into_iter().any(|user| !atlas.is_in(user, domain))
        };
        let best = || {
            atlas.symbols[domain].iter().copied().filter(|it| !atlas.is_stock(it.0.file)).take(40)
        };
        let offered: Vec<_> = best().filter(is_offered).collect();
        match offered.len() > 1 {
            true => Cited::list("Offers ", self.mentions(key, NAMES, &offered), "."),
            false => {
                let own: Vec<_> = best().collect();
                let names = if own.is_empty() { &atlas.symbols[domain] } else { &own };
                Cited::list("Defines ", self.mentions(key, NAMES, names), ".")
            }
        }
    }

    fn duties_of(&self, project: &Project<'_>, domain: DomainId) -> Vec<Duty> {
        let (atlas, application) = (self.atlas, project.application);
        let is_inside = |file: FileId| atlas.is_own_file(file) && atlas.is_in(file, domain);
        let routes =
            application.routes.iter().filter(|route| is_inside(entity_of_route(route).file));
        let (mut declared, mut written, mut read) = (Gist::new(), Gist::new(), Gist::new());
        for entity in &application.entities {
            let name = || whole_snippet(&entity.name);
            let own = entity.accesses.iter().filter(|access| is_inside(access.place.file));
            let weight = own.clone().count() as f64;
            if is_inside(entity.place.file) {
                declared.push((
                    atlas.cite(name(), Fact::entity(entity)),
                    1.0 + entity.accesses.len() as f64,
                ));
            } else if let Some(&access) = own.min_by_key(|access| access.kind == AccessKind::Read) {
                let list = if access.kind == AccessKind::Write { &mut written } else { &mut read };
                list.push((atlas.cite(name(), Fact::access(atlas.repo, entity, access)), weight));
            }
        }
        let settings =
            application.settings.iter().filter(|it| it.kind != SettingKind::Flag).filter_map(
                |setting| {
                    let place = [&setting.place]
                        .into_iter()
                        .chain(&setting.also_at)
                        .find(|it| is_inside(it.file))?;
                    let weight = if setting.kind == SettingKind::Env { 1.0 } else { 0.5 };
                    Some((
                        atlas.cite(whole_snippet(&setting.name), Fact::setting(setting, *place)),
                        weight,
                    ))
                },
            );
        vec![
            ("Serves", Subject::Endpoints, url_groups(atlas, routes)),
            ("Stores", Subject::Data, declared),
            ("Writes", Subject::Data, written),
            ("Reads", Subject::Data, read),
            ("Is configured by", Subject::Settings, settings.collect()),
        ]
    }
}
