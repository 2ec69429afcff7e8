//! Interfaces whose methods make requests: Feign's, Spring's HTTP interfaces and MicroProfile's.

use codelore_facts::{Kind, SymbolId};

use super::annotated::Annotated;
use super::configuration::joined;
use super::jax_rs;
use super::spring_controllers::{FEIGN_CLIENTS, MAPPINGS, Mapping};
use crate::application::UNKNOWN_PART;
use crate::findings::{Findings, sorted};
use crate::requests::Request;

const REQUEST_LINE: &str = "feign.RequestLine";
const REST_CLIENT: &str = "org.eclipse.microprofile.rest.client.inject.RegisterRestClient";

pub(super) fn read(annotated: &Annotated<'_, '_>, found: &mut Findings) {
    let mapped = annotated.bearers(&MAPPINGS.map(|it| it.0));
    for client in annotated.bearers(&FEIGN_CLIENTS).into_iter().chain(http_interfaces(annotated)) {
        let feign = FEIGN_CLIENTS.iter().find_map(|path| annotated.find_first(&[client], path));
        let [host, prefix] = ["url", "path"].map(|element| {
            let written =
                feign.as_ref().and_then(|feign| feign.text(&[element])).unwrap_or_default();
            annotated.configuration.expand(client.file, &written)
        });
        let outer = Mapping::of(annotated, &mapped, &annotated.run.lineage(client));
        for methods in annotated.methods(client) {
            let Some(mapping) = Mapping::of(annotated, &mapped, &methods) else { continue };
            for (method, path) in mapping.below(outer.as_ref()) {
                let method = method.or_else(|| Some("GET".to_owned()));
                let url = format!("{}{}", host.trim_end_matches('/'), joined(&[&prefix, &path]));
                found.requests.push(Request { method, url, place: mapping.annotation.place() });
            }
        }
    }
    for (_, method) in annotated.declarations(&[REQUEST_LINE]) {
        let line = annotated.find(method, REQUEST_LINE).and_then(|line| line.text(&["value"]));
        if let Some((verb, path)) = line.as_ref().and_then(|line| line.split_once(' ')) {
            let url = format!("{UNKNOWN_PART}{}", path.trim());
            found.requests.push(Request {
                method: Some(verb.to_owned()),
                url,
                place: method.place(),
            });
        }
    }
    annotated
        .bearers(&[REST_CLIENT])
        .into_iter()
        .for_each(|it| read_rest_client(annotated, it, found));
}

/// One that a class implements is a controller's.
fn http_interfaces(annotated: &Annotated<'_, '_>) -> Vec<SymbolId> {
    let paths: Vec<&str> =
        MAPPINGS.iter().map(|it| it.0).filter(|it| it.ends_with("Exchange")).collect();
    let owners =
        annotated.bearers(&paths).into_iter().filter_map(|method| annotated.parent(method));
    let mut interfaces = sorted(owners.collect());
    interfaces.retain(|&owner| {
        annotated.definition(owner).kind == Kind::Interface
            && annotated.implementations(owner).is_empty()
    });
    interfaces
}

fn read_rest_client(annotated: &Annotated<'_, '_>, client: SymbolId, found: &mut Findings) {
    let base = annotated.find_first(&[client], REST_CLIENT).and_then(|it| it.text(&["baseUri"]));
    let base = base.unwrap_or_else(|| UNKNOWN_PART.to_owned());
    let prefix = jax_rs::path_of(annotated, &[client]).unwrap_or_default();
    for method in annotated.methods(client).into_iter().flatten() {
        let Some((verb, annotation)) = jax_rs::verb_of(annotated, method) else { continue };
        let path = joined(&[&prefix, &jax_rs::path_of(annotated, &[method]).unwrap_or_default()]);
        let url = format!("{}{path}", base.trim_end_matches('/'));
        found.requests.push(Request { method: Some(verb), url, place: annotation.place() });
    }
}
