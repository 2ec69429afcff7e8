//! Which route a call in the repository requests.

use rustc_hash::FxHashMap;

use crate::application::{Place, Route, UNKNOWN_PART};
use crate::findings::{Findings, sorted};
use crate::run::{Call, Value};

pub(crate) struct Request {
    /// In upper case, and absent where it is not known.
    pub(crate) method: Option<String>,
    /// With `{?}` for each part that is not known. It may have a host and a query.
    pub(crate) url: String,
    pub(crate) place: Place,
}

impl Findings {
    /// Notes that a call requests `url`. `base` is what its client puts before a relative one.
    pub(crate) fn request(
        &mut self,
        call: Call<'_, '_>,
        method: Option<&str>,
        base: &str,
        url: Value<'_, '_>,
    ) {
        let (place, method) = (call.place_of(url), method.map(str::to_uppercase));
        self.requests.extend(url.texts().into_iter().map(|url| {
            let url = match base.is_empty() || url.contains("://") {
                true => url,
                false => format!("{}/{}", base.trim_end_matches('/'), url.trim_start_matches('/')),
            };
            Request { method: method.clone(), url, place }
        }));
    }
}

/// How well a route suits a request. Routers try fixed segments before parameters.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Rest,
    Parameter,
    Exact,
}

pub(crate) fn attach(routes: &mut [Route], requests: &[Request]) {
    let urls: Vec<String> = routes.iter().map(|route| route.url.clone()).collect();
    let patterns: Vec<Vec<&str>> = urls.iter().map(|url| segments(url)).collect();
    // A match needs one fixed segment in common, unless the URL is the root.
    let mut having: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (index, pattern) in patterns.iter().enumerate() {
        let last_fixed = pattern.iter().rfind(|segment| !is_parameter(segment));
        having.entry(last_fixed.unwrap_or(&"")).or_default().push(index);
    }
    for request in requests {
        let Some((path, has_unknown_start)) = local_path(&request.url) else { continue };
        let asked = segments(path);
        let keys =
            sorted(asked.iter().copied().chain((!has_unknown_start).then_some("")).collect());
        let mut fitting = Vec::new();
        for &index in keys.iter().filter_map(|key| having.get(key)).flatten() {
            let (method, pattern) = (routes[index].method.as_str(), &patterns[index][..]);
            let skipped =
                if has_unknown_start { pattern.len().saturating_sub(asked.len()) } else { 0 };
            if request.method.as_deref().is_none_or(|own| own == method || method == Route::ANY)
                && !pattern[..skipped].iter().any(|segment| is_parameter(segment))
                && let Some(fits) = fit(&pattern[skipped..], &asked)
                && (fits.contains(&Fit::Exact)
                    || !has_unknown_start
                        && !path.contains(UNKNOWN_PART)
                        && !fits.contains(&Fit::Rest))
            {
                let is_own_method = request.method.as_deref() == Some(method);
                fitting.push(((skipped == 0, fits, is_own_method), index));
            }
        }
        let Some(best) = fitting.iter().map(|(fits, _)| fits.clone()).max() else { continue };
        fitting.retain(|(fits, _)| *fits == best);
        // Two routes with one handler are one for this purpose, as with and without a last slash.
        let same =
            |index: usize| (&routes[index].handler, routes[index].place, &routes[index].method);
        if fitting.iter().all(|&(_, index)| same(index) == same(fitting[0].1)) {
            fitting.into_iter().for_each(|(_, index)| routes[index].clients.push(request.place));
        }
    }
    routes.iter_mut().for_each(|route| route.clients = sorted(std::mem::take(&mut route.clients)));
}

/// The path of a URL that may lead to this application, and whether an unknown base stands before it.
fn local_path(url: &str) -> Option<(&str, bool)> {
    let is_query = |&(at, _): &(usize, &str)| !url[..at].ends_with('{');
    let url = url.match_indices(['?', '#']).find(is_query).map_or(url, |(at, _)| &url[..at]);
    let Some((_, rest)) = url.split_once("://") else {
        return Some(url.strip_prefix(UNKNOWN_PART).map_or((url, false), |path| (path, true)));
    };
    let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
    let name = host.split(':').next().unwrap_or(host);
    // A name with no dot is this machine's, a test's or a container's.
    (!name.contains('.') || ["127.0.0.1", "0.0.0.0"].contains(&name)).then_some((path, false))
}

/// A slash inside a parameter's pattern separates nothing.
pub fn segments(url: &str) -> Vec<&str> {
    let mut depth = 0_i32;
    let is_separator = move |letter: char| {
        depth += i32::from("([{".contains(letter)) - i32::from(")]}".contains(letter));
        letter == '/' && depth <= 0
    };
    url.trim_end_matches(['$', '?'])
        .split(is_separator)
        .filter(|segment| !segment.is_empty())
        .collect()
}

pub fn is_parameter(segment: &str) -> bool {
    segment.contains(['{', '<', '[', '(', ':', '*'])
}

fn fit(pattern: &[&str], asked: &[&str]) -> Option<Vec<Fit>> {
    let takes_rest = |segment: &str| {
        segment.contains("..")
            || segment.contains("path:")
            || segment.contains(":path")
            || segment.contains('*')
    };
    let mut fits = Vec::new();
    for (position, &wanted) in pattern.iter().enumerate() {
        if position + 1 == pattern.len() && takes_rest(wanted) && asked.len() > pattern.len() {
            fits.push(Fit::Rest);
            return Some(fits);
        }
        let given = *asked.get(position)?;
        // An unknown end of the last segment is a query as often as not.
        let bare = given.strip_suffix(UNKNOWN_PART).filter(|_| position + 1 == asked.len());
        let start = &wanted[..wanted.find(['{', '<', '[', '(', ':', '*']).unwrap_or(wanted.len())];
        let end = wanted
            .rfind(['}', '>', ']', ')'])
            .map_or("", |at| &wanted[at + 1..])
            .trim_start_matches(['?', '*', '+', '\\']);
        fits.push(match is_parameter(wanted) {
            true if wanted.contains(UNKNOWN_PART) => return None,
            true if takes_rest(wanted) => Fit::Rest,
            true if given.starts_with(start) && given.ends_with(end) => Fit::Parameter,
            false if given == wanted || bare == Some(wanted) => Fit::Exact,
            _ => return None,
        });
    }
    (pattern.len() == asked.len()).then_some(fits)
}
