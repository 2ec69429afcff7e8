//! Endpoints that the project does not serve.

use codelore_frameworks::{Route, UNKNOWN_PART, is_parameter, segments};
use codelore_pages::anchor::Anchor;
use codelore_pages::drift::Fact;

use super::Proof;
use super::sentence::Sentence;

pub const HTTP_METHODS: &[&str] = &["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

impl Proof<'_> {
    /// Gives an anchor for each endpoint, such as `POST /orders`, that is a route.
    pub(super) fn check_urls(
        &self,
        sentence: &Sentence<'_>,
        footing: &[&str],
    ) -> Result<Vec<Anchor>, String> {
        let (repo, mut anchors) = (self.exhibit.code.repo, Vec::new());
        for (at, span) in sentence.spans() {
            let method_before = || Some((sentence.word(at.checked_sub(1)?)?, span));
            let Some((method, url)) = span.split_once(' ').or_else(method_before) else { continue };
            if !HTTP_METHODS.contains(&method) || !url.starts_with('/') {
                continue;
            }
            let routes = repo.application().map_or(&[][..], |it| &it.routes);
            let stated = segments(url.split('?').next().unwrap_or(url));
            let takes = |route: &&Route| {
                route.method == method
                    || route.method == Route::ANY
                    || method == "HEAD"
                    || method == "OPTIONS"
            };
            let mut same: Vec<&Route> =
                routes.iter().filter(|it| fits(&segments(&it.url), &stated)).collect();
            same.sort_by_key(|it| {
                segments(&it.url).into_iter().filter(|it| is_parameter(it)).count()
            });
            if let Some(route) = same.iter().copied().find(takes) {
                anchors.push(Fact::route(repo, route).anchor(repo));
                continue;
            }
            let ends_so = |route: &&Route| {
                let own = segments(&route.url);
                let end = &own[own.len().saturating_sub(stated.len())..];
                !stated.is_empty() && fits(end, &stated) && end.iter().any(|it| !is_parameter(it))
            };
            let nearest =
                same.first().copied().or_else(|| routes.iter().filter(takes).find(ends_so));
            // It may be another service's, or one of a framework that is not read.
            let last = stated.iter().rfind(|it| !is_parameter(it));
            let is_written = last.is_none_or(|last| footing.iter().any(|it| it.contains(last)));
            match nearest.filter(|it| !it.url.contains(UNKNOWN_PART)) {
                _ if sentence.is_denied(at) || sentence.is_example(at) => {}
                Some(it) => {
                    return Err(format!(
                        "there is no `{method} {url}`, but there is `{} {}`",
                        it.method, it.url
                    ));
                }
                None if routes.is_empty() || is_written => {}
                None => return Err(format!("there is no `{method} {url}`")),
            }
        }
        Ok(anchors)
    }
}

fn fits(pattern: &[&str], stated: &[&str]) -> bool {
    pattern.len() == stated.len()
        && pattern.iter().zip(stated).all(|(own, stated)| own == stated || is_parameter(own))
}
