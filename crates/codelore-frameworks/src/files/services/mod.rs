//! The services in .proto files, with the code that handles and calls them.

mod generators;
mod names;
mod ties;
mod trails;

use std::collections::BTreeMap;

use codelore_facts::{FileId, paths};
use codelore_formats::proto::{self, Method};

use crate::application::{Handler, Place, Route, Topic};
use crate::codebase::Codebase;
use crate::findings::{Findings, sorted};

struct Service {
    name: String,
    package: String,
    /// Words of its package, its options and its path, by which generated code is named and placed.
    marks: Vec<String>,
    procedures: Vec<Procedure>,
}

struct Procedure {
    file: FileId,
    method: Method,
    handlers: Vec<Handler>,
    clients: Vec<Place>,
}

pub(super) fn read(codebase: Codebase<'_>, found: &mut Findings) {
    let mut services = declared(codebase, found);
    if services.is_empty() {
        return;
    }
    ties::tie(codebase, &mut services, found);
    // Projects keep copies of these to build against, and a library serves them, if anything does.
    let is_common = |service: &Service| {
        ["google.", "grpc."].iter().any(|start| service.package.starts_with(start))
    };
    let is_handled = |service: &Service| {
        service.procedures.iter().any(|procedure| !procedure.handlers.is_empty())
    };
    if !services.iter().all(is_common) {
        services.retain(|service| !is_common(service) || is_handled(service));
    }
    for Service { name, package, procedures, .. } in services {
        let service = if package.is_empty() { name } else { format!("{package}.{name}") };
        procedures.into_iter().for_each(|procedure| add_routes(&service, procedure, found));
    }
}

/// Each part of a project may have its own copy of a file, and the outermost stands for all.
fn declared(codebase: Codebase<'_>, found: &mut Findings) -> Vec<Service> {
    let mut files: Vec<_> =
        codebase.own_files().filter(|(_, path)| path.ends_with(".proto")).collect();
    files.sort_by_key(|(_, path)| path.matches('/').count());
    let mut services: BTreeMap<(String, String), Service> = BTreeMap::new();
    for (file, path) in files {
        let Some(schema) = found.parse(codebase, file, Topic::Routes, proto::parse) else {
            continue;
        };
        let names = [&schema.package, paths::parent(path), paths::stem(path)].into_iter();
        let names = names.chain(schema.code_packages.iter().map(String::as_str));
        let marks: Vec<String> = sorted(names.flat_map(trails::words).collect());
        for proto::Service { name, methods } in schema.services {
            let (package, marks) = (schema.package.clone(), marks.clone());
            let service = services.entry((package.clone(), name.clone())).or_insert(Service {
                name,
                package,
                marks,
                procedures: Vec::new(),
            });
            let known =
                sorted(service.procedures.iter().map(|known| known.method.name.clone()).collect());
            for method in
                methods.into_iter().filter(|method| known.binary_search(&method.name).is_err())
            {
                service.procedures.push(Procedure {
                    file,
                    method,
                    handlers: Vec::new(),
                    clients: Vec::new(),
                });
            }
        }
    }
    services.into_values().collect()
}

fn add_routes(service: &str, procedure: Procedure, found: &mut Findings) {
    let Procedure { file, method, handlers, clients } = procedure;
    let handlers = if handlers.is_empty() { vec![Handler::Unknown] } else { sorted(handlers) };
    for handler in handlers {
        let route = Route {
            url: format!("/{service}/{}", method.name),
            method: "RPC".to_owned(),
            place: Place::line_of(file, method.line),
            prefixed_at: Vec::new(),
            handler,
            framework: "gRPC".to_owned(),
            condition: None,
            request: Some(method.request.clone()),
            response: Some(method.response.clone()),
            guards: Vec::new(),
            clients: Vec::new(),
        };
        for (verb, url) in &method.http {
            let method = if verb == "*" { Route::ANY } else { verb }.to_owned();
            found.routes.push(Route { method, url: url.clone(), ..route.clone() });
        }
        found.routes.push(Route { clients: clients.clone(), ..route });
    }
}
