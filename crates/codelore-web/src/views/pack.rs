//! The pack builder.

use codelore_api::{Error, Pack, PackQuery, Shown};
use maud::{Markup, html};

use crate::frame::{View, failure};
use crate::route::{Route, Tool};
use crate::server::parameters::Parameters;
use crate::site::{Site, link, path_label};

/// A form gives its entities on one line, with commas between them.
pub(crate) fn query(given: &Parameters) -> Result<PackQuery, Error> {
    let query = PackQuery::new()
        .budget(given.number("budget", PackQuery::DEFAULT_BUDGET)?)
        .format(given.format()?);
    let query = given.all("entity").flat_map(|it| it.split(", ")).fold(query, PackQuery::entity);
    Ok(given.text("task").into_iter().fold(query, PackQuery::task))
}

pub(super) fn pack(site: &Site<'_>, given: &Parameters) -> Result<View, Error> {
    let is_asked = given.is_posted || given.text("task").or(given.text("entity")).is_some();
    let pack = is_asked.then(|| site.snapshot.pack(&query(given)?));
    let pack = pack.map(Error::unless_outdated).transpose()?;
    let usual = PackQuery::DEFAULT_BUDGET.to_string();
    let body = html! {
        h1 { "Pack" }
        p.lead { "The code that a task needs, inside a budget of tokens, to paste into any chat." }
        form.fields method="post" action=[site.href(&Route::Tool(Tool::Pack))] {
            label.full {
                "Task"
                textarea name="task" rows="3" autofocus[!is_asked]
                    placeholder="What is to be done, or a whole bug report. Leave it empty for an overview." { (given.text("task").unwrap_or_default()) }
            }
            label.grow {
                "Show first"
                input name="entity" value=(given.all("entity").collect::<Vec<_>>().join(", ")) spellcheck="false"
                    placeholder="Files or definitions, with commas between them";
            }
            label { "Tokens" input name="budget" type="number" min="1" value=(given.text("budget").unwrap_or(&usual)); }
            label {
                "Format"
                select name="format" {
                    option value="markdown" { "Markdown" }
                    option value="xml" selected[given.text("format") == Some("xml")] { "XML" }
                }
            }
            button.primary { "Build the pack" }
        }
        @match pack {
            None => {}
            Some(Ok(pack)) => (result(site, &pack)),
            Some(Err(error)) => (failure(&error)),
        }
    };
    Ok(View::wide("Pack", body))
}

fn result(site: &Site<'_>, pack: &Pack) -> Markup {
    let shown = pack.files.iter().filter(|file| file.shown != Shown::Name);
    html! {
        div.about {
            span { (pack.headline()) }
            button.primary data-copy="pack" { "Copy" }
        }
        div.halves.uneven {
            ul.rows {
                @for file in shown {
                    li {
                        (link(site.place(&file.path, file.lines.first().copied().filter(|_| file.shown != Shown::Whole)), path_label(&file.path)))
                        " " span.badge { (file.shown) }
                        div.aside { (file.reason) }
                    }
                }
            }
            pre #pack tabindex="0" { (pack.text) }
        }
    }
}
