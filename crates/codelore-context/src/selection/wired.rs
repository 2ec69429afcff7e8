//! The steps that frameworks make, and those through files that are no source.

use codelore_frameworks::{Application, Handler, TaskKind};
use codelore_index::Role;
use codelore_lang::{FileId, paths};
use rayon::prelude::*;

use super::Survey;
use super::graph::Steps;
use super::strings::{self, word};
use crate::Place;
use crate::application::Wiring;

pub(super) fn add_steps(survey: &Survey<'_>, wiring: &Wiring<'_>, steps: &mut Steps) {
    let Survey { repo, nodes, .. } = survey;
    let family = |file: FileId| repo.source(file).map(|source| source.language.family());
    for (from, to) in wiring.uses() {
        // A page's unit test does not run the server that the page asks.
        let is_remote = family(to.file).is_some() && family(from.file) != family(to.file);
        if !is_remote || repo.role(from.file) == Some(Role::Test) {
            steps.add(nodes.at(from), nodes.at(to));
        }
    }
    add_handlers(survey, wiring.application, steps);
    let mut loaded: Vec<FileId> =
        repo.sources().flat_map(|(file, _)| repo.data_loaded_by(file)).map(|it| it.to).collect();
    loaded.sort_unstable();
    loaded.dedup();
    let names: Vec<_> = loaded.par_iter().map(|&file| strings::in_template(repo, file)).collect();
    for (file, names) in loaded.into_iter().zip(names) {
        names
            .into_iter()
            .filter_map(|it| nodes.member(it))
            .for_each(|it| steps.add(nodes.loaded(file), it));
    }
    for (file, other) in repo.all_files().filter(|(_, file)| file.source.is_none()) {
        let name = nodes.spelled(word(paths::file_name(&other.path)));
        name.into_iter().for_each(|name| steps.add(name, nodes.loaded(file)));
    }
}

fn add_handlers(survey: &Survey<'_>, application: &Application, steps: &mut Steps) {
    let Survey { repo, nodes, .. } = survey;
    let routes = application.routes.iter().map(|route| match route.handler {
        Handler::Definition(handler) => (route.place, Some(handler), true),
        _ => (route.place, None, true),
    });
    let tasks = application.tasks.iter().filter(|task| task.handler.is_some());
    let tasks = tasks.map(|task| (task.place, task.handler, task.kind == TaskKind::Job));
    for (declared, handler, is_served) in routes.chain(tasks) {
        let Some(source) = repo.source(declared.file) else { continue };
        let declaring = nodes.at(Place::from(declared));
        steps.add(nodes.application(source.language), declaring);
        if let Some(handler) = handler {
            [nodes.used(handler), nodes.open(handler)]
                .into_iter()
                .for_each(|it| steps.add(declaring, it));
            // A decorator registers its function as soon as the file is loaded.
            if is_served && declared.symbol() == Some(handler) && source.language.runs_imports() {
                let outermost =
                    repo.owner(handler).map_or(nodes.loaded(handler.file), |it| nodes.used(it));
                steps.add(outermost, declaring);
            }
        }
    }
    for route in &application.routes {
        let is_local = |file: FileId| {
            let family = |file| repo.source(file).map(|source| source.language.family());
            repo.role(file) == Some(Role::Test) || family(file) == family(route.place.file)
        };
        for &client in route.clients.iter().filter(|client| is_local(client.file)) {
            for &declared in route.prefixed_at.iter().chain([&route.place]) {
                steps.add(nodes.at(client.into()), nodes.at(declared.into()));
            }
        }
    }
}
