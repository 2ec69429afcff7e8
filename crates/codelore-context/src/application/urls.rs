//! From a URL as someone typed it to the routes that it means.

use codelore_frameworks::{Route, is_parameter, segments};

/// Such as `GET /users/{id}`, `/users/:id` or `get http://localhost/users/7?full=1`.
pub struct RouteName<'a> {
    method: Option<&'a str>,
    url: &'a str,
    segments: Vec<&'a str>,
}

/// The greater fits better.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    /// Whether no prefix was left out.
    is_whole: bool,
    /// For each segment, whether it is what the route has, and not a value for a parameter.
    same_segments: Vec<bool>,
    is_spelled_alike: bool,
    has_same_method: bool,
}

impl<'a> RouteName<'a> {
    pub fn parse(typed: &'a str) -> Option<RouteName<'a>> {
        let (method, url) = match typed.trim().split_once(char::is_whitespace) {
            Some((first, rest)) if is_method(&first.to_uppercase()) => (Some(first), rest.trim()),
            _ => (None, typed.trim()),
        };
        let url = match url.split_once("://") {
            Some((_, rest)) => rest.find('/').map_or("/", |slash| &rest[slash..]),
            None => url,
        };
        // A question mark elsewhere belongs to a parameter.
        let is_query = |&(at, _): &(usize, &str)| {
            url[..at].ends_with(|last| !"({".contains(last)) && url[at..].contains('=')
        };
        let url = url.match_indices('?').find(is_query).map_or(url, |(at, _)| &url[..at]);
        (method.is_some() || url.starts_with('/')).then(|| RouteName {
            method,
            url,
            segments: segments(url),
        })
    }

    /// Whether it can be nothing but a route, as a URL alone can also be a path.
    pub fn has_method(&self) -> bool {
        self.method.is_some()
    }

    /// The routes that it means. Prefixes may be left out, and a value may stand for a parameter.
    pub fn best_of<'r>(&self, routes: impl IntoIterator<Item = &'r Route>) -> Vec<&'r Route> {
        let fits: Vec<(Fit, &Route)> =
            routes.into_iter().filter_map(|route| Some((self.fit(route)?, route))).collect();
        let best = fits.iter().map(|(fit, _)| fit).max();
        fits.iter().filter(|(fit, _)| Some(fit) == best).map(|&(_, route)| route).collect()
    }

    /// Whether its segments are a stretch of the route's, of which the last may be cut short.
    pub fn is_part_of(&self, route: &Route) -> bool {
        let (theirs, count) = (segments(&route.url), self.segments.len());
        let is_alike = |(at, (typed, own)): (usize, (&&str, &&str))| {
            is_same(typed, own)
                || at + 1 == count && own.to_lowercase().starts_with(&typed.to_lowercase())
        };
        let has_it = |stretch: &[&str]| self.segments.iter().zip(stretch).enumerate().all(is_alike);
        if count == 0 { theirs.is_empty() } else { theirs.windows(count).any(has_it) }
    }

    fn fit(&self, route: &Route) -> Option<Fit> {
        let has_same_method =
            self.method.is_none_or(|method| method.eq_ignore_ascii_case(&route.method));
        if !has_same_method && route.method != Route::ANY {
            return None;
        }
        let theirs = segments(&route.url);
        let skipped = theirs.len().checked_sub(self.segments.len())?;
        let pairs = || self.segments.iter().zip(&theirs[skipped..]);
        let same_segments: Vec<bool> = pairs().map(|(typed, own)| is_same(typed, own)).collect();
        // A route of parameters alone would take any typing error for a value.
        let is_anchored = pairs().any(|(typed, own)| typed == own)
            || skipped == 0 && !same_segments.contains(&false);
        (is_anchored && pairs().all(|(typed, own)| typed == own || is_parameter(own))).then(|| {
            Fit {
                is_whole: skipped == 0,
                same_segments,
                is_spelled_alike: route.url.ends_with(self.url),
                has_same_method,
            }
        })
    }
}

fn is_same(typed: &str, own: &str) -> bool {
    typed == own || is_parameter(typed) && is_parameter(own)
}

/// Whether a word is the method of a route, as it is shown.
pub fn is_method(word: &str) -> bool {
    const OF_HTTP: [&str; 9] =
        ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE", "CONNECT"];
    OF_HTTP.contains(&word) || [Route::ANY, "RPC", "WS"].contains(&word)
}
