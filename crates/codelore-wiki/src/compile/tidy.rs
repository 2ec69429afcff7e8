//! Turns a model's links to articles that do not exist into plain words.
//!
//! This comes last, since a line may link to an article that a later source brings.

use codelore_pages::Error;
use codelore_pages::page::{Kind, Owner, Passage, Slug, without_part};
use codelore_pages::store::DEPRECATED;

use super::draft::Draft;
use super::run::Run;
use crate::operations::Setting;
use crate::sources::Sources;

pub(super) fn unlink_missing_articles(run: &mut Run<'_>, sources: &Sources) -> Result<(), Error> {
    // Lore links on purpose to what has yet to be written, and `lint` lists that as a gap.
    let is_dead = |passage: &Passage, target: &str| {
        run.articles.find(target).is_none()
            && (!passage.is_by_lore()
                || run.wiki.is_taken(&format!("{DEPRECATED}/{}.md", Slug::new(target))))
    };
    let dead = |passage: &Passage| -> Vec<String> {
        let links = passage
            .links()
            .into_iter()
            .filter(|it| it.is_wikilink && passage.owner == Owner::Model);
        links.map(|link| link.target).filter(|target| is_dead(passage, target)).collect()
    };
    let affected = run
        .articles
        .iter()
        .filter(|it| it.defect.is_none() && it.passages.iter().any(|it| !dead(it).is_empty()));
    let mut draft = Draft::of(affected);
    let revised = draft.revise(Setting { sources, today: &run.today }, |article, revision| {
        for (index, passage) in
            article.passages.iter().enumerate().filter(|it| it.1.kind != Kind::Code)
        {
            revision.rewrite(
                index,
                &unlinked(&passage.text, &dead(passage)),
                passage.provenance.clone(),
            );
        }
    });
    revised.unwrap_or_else(|reason| run.warn(&reason));
    // This also brings the index up to date. If it is outdated, the next compile does both.
    run.land(draft, sources, Vec::new()).map(drop)
}

fn unlinked(text: &str, targets: &[String]) -> String {
    let mut parts = text.split("[[");
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let target = |link: &str| {
            without_part(link.split(['|', '\\']).next().unwrap_or_default()).trim().to_owned()
        };
        match part.split_once("]]").filter(|(link, _)| targets.contains(&target(link))) {
            Some((link, rest)) => plain.extend([link.rsplit('|').next().unwrap_or(link), rest]),
            None => plain.extend(["[[", part]),
        }
    }
    plain
}
