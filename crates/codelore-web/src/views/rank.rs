//! The files that matter most, by each measure.

use codelore_api::{Error, ErrorKind, FileRole, MapScope, Measure, RankQuery};
use maud::html;

use crate::frame::{View, caveat};
use crate::route::{MEASURES, Route};
use crate::site::{Site, link, path_label};

const MOST_FILES: usize = 100;

pub(super) fn ranking(site: &Site<'_>, by: Measure) -> Result<View, Error> {
    let ranking = match site.snapshot.rank(&RankQuery::new(by).top(MOST_FILES)) {
        Err(error) if error.kind() == ErrorKind::NoSource => {
            let body = html! { h1 { "Rankings" } p.lead { "There are no source files to rank." } };
            return Ok(View::wide("Rankings", body));
        }
        other => other?,
    };
    let best = ranking.files.first().map_or(1.0, |file| file.score.max(f64::MIN_POSITIVE));
    let is_whole = ranking.files.iter().all(|file| file.score.fract() == 0.0);
    let decimals = if is_whole { 0 } else { (2.0 - best.log10().floor()).clamp(3.0, 8.0) as usize };
    let body = html! {
        h1 { "Rankings" }
        nav.tabs aria-label="Measures" {
            @for (measure, _, title, _) in MEASURES {
                a href=[site.href(&Route::Rank(measure))] aria-current=[(measure == by).then_some("page")] { (title) }
            }
        }
        p.lead {
            (MEASURES.iter().find(|it| it.0 == by).map_or("", |it| it.3))
            " The first " (ranking.headline()) "."
            @if let Some(text) = ranking.caveat() { " " (caveat(&text)) }
        }
        table.list {
            thead { tr { th.figure { "#" } th { "File" } th.figure { "Score" } th.optional {} th.optional {} } }
            tbody {
                @for (file, position) in ranking.files.iter().zip(1..) {
                    tr {
                        td.figure.aside { (position) }
                        td {
                            (link(site.place(&file.path, None), path_label(&file.path)))
                            @if file.role != FileRole::Main { " " span.badge { (file.role) } }
                        }
                        td.figure { (format!("{:.decimals$}", file.score)) }
                        td.optional { meter value=(format!("{:.3}", file.score / best)) aria-hidden="true" {} }
                        td.optional {
                            @if let Some(href) = site.href(&Route::Map(MapScope::File(file.path.clone()))) { a href=(href) { "map" } }
                        }
                    }
                }
            }
        }
    };
    Ok(View::wide("Rankings", body))
}
