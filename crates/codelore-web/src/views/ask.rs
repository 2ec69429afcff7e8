//! The box for questions.

use codelore_api::{Answer, Error, Passage, Question};
use maud::{Markup, html};

use crate::frame::{View, caveat, failure, with_code};
use crate::markdown;
use crate::route::{Route, Tool};
use crate::server::parameters::Parameters;
use crate::site::{Site, link, path_label};

pub(super) fn ask(site: &Site<'_>, given: &Parameters) -> Result<View, Error> {
    let question = given.text("question");
    let asked = question.filter(|_| given.is_posted).map(|it| Question::new(it).file_back(false));
    let answer =
        asked.map(|question| Error::unless_outdated(site.snapshot.query(&question))).transpose()?;
    let body = html! {
        div.prose {
            h1 { "Ask" }
            p.lead { "A question about this repository, answered from its wiki and its code." }
            form.fields method="post" action=[site.href(&Route::Tool(Tool::Ask))] {
                input.grow name="question" value=[question] required autofocus[answer.is_none()]
                    aria-label="Question" placeholder="How does…?";
                button.primary { "Ask" }
            }
            @match answer {
                None => {}
                Some(Err(error)) => (failure(&error)),
                Some(Ok(answer)) if answer.model.is_some() => (written(site, &answer)),
                Some(Ok(answer)) => {
                    @if let Some(why) = answer.why_empty() { p.lead { (caveat(why)) } } @else {
                        p.aside { (caveat(Answer::WITHOUT_MODEL)) (with_code(" `codelore config` sets one.")) }
                    }
                    @for it in &answer.passages { (passage(site, it)) }
                }
            }
        }
    };
    Ok(View::wide("Ask", body))
}

fn written(site: &Site<'_>, answer: &Answer) -> Markup {
    html! {
        div.answer { (markdown::text(site, "", &answer.answer)) }
        @if let Some(text) = answer.caveat() { p.notice { (caveat(&text)) } }
        @if !answer.citations.is_empty() { h2 { "Sources" } }
        ul.rows {
            @for citation in &answer.citations {
                @let label = html! { (path_label(&citation.path)) @if let Some(line) = citation.line { span.path.folder { ":" (line) } } };
                li { (link(site.place(&citation.path, citation.line.map(|line| [line as u32; 2])), label)) }
            }
        }
        p.aside { "Written by " (answer.model.as_deref().unwrap_or_default()) "." }
    }
}

fn passage(site: &Site<'_>, passage: &Passage) -> Markup {
    let href = site.place(&passage.path, Some(passage.lines.map(|line| line as u32)));
    html! {
        section.card {
            h3 { (link(href, html! { (passage.title) " " span.path.folder { (passage.path) ":" (passage.lines[0]) } })) }
            @if passage.path.ends_with(".md") {
                div.quote { (markdown::text(site, &passage.path, &passage.text)) }
            } @else {
                pre { (passage.text) }
            }
        }
    }
}
