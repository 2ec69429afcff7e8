//! Code that a page quotes. It rests on what it quotes, and is quoted again with no model.

use codelore_lang::SymbolId;
use codelore_pages::anchor::{Anchor, HashedPart};
use codelore_pages::drift::{CurrentCode, State};
use codelore_pages::markdown;
use codelore_pages::page::{Kind, Owner, Passage, Provenance};
use codelore_text::secrets;

use super::Desk;

const MOST_LINES: usize = 40;

pub(super) fn is_example(passage: &Passage) -> bool {
    passage.kind == Kind::Code
        && passage.owner == Owner::Model
        && !passage.provenance.anchors.is_empty()
}

/// A definition as a block of code, and what that rests on.
pub(super) fn quotation(code: &CurrentCode<'_>, symbol: SymbolId) -> Option<(String, Provenance)> {
    let (text, span) = (code.text(symbol.file)?, code.repo.definition(symbol).span);
    let start = text.get(..span.start as usize)?.rfind('\n').map_or(0, |at| at + 1);
    let masked = secrets::mask(text.get(start..span.end as usize)?);
    let first = masked.lines().next()?;
    let margin = &first[..first.len() - first.trim_start().len()];
    let mut lines = Vec::from_iter(masked.lines().map(|it| it.strip_prefix(margin).unwrap_or(it)));
    if lines.len() > MOST_LINES {
        lines.splice(MOST_LINES - 1.., ["…"]);
    }
    let language = code.repo.source(symbol.file)?.language.name();
    let anchors = vec![code.anchor_on(symbol, HashedPart::Body)?.stored()];
    Some((
        markdown::code_block(language, &lines.join("\n"))?,
        Provenance { anchors, ..Provenance::default() },
    ))
}

pub(super) enum Renewal {
    Again(String, Provenance),
    Gone,
}

impl Desk<'_> {
    /// What is to become of an example whose code has changed.
    pub(super) fn renewal(&self, passage: &Passage) -> Option<Renewal> {
        let anchor =
            Anchor::parse(passage.provenance.anchors.first().filter(|_| is_example(passage))?);
        let verdict = self.checker.verdict(&anchor).filter(|it| it.state != State::Unknown)?;
        let symbol = verdict.now.and_then(|now| self.checker.symbol(&now.target));
        match symbol.and_then(|it| quotation(&self.checker.code, it)) {
            Some((text, provenance)) => Some(Renewal::Again(text, provenance)),
            // It may only have moved out of sight.
            None => self.checker.unseen.is_none().then_some(Renewal::Gone),
        }
    }
}
