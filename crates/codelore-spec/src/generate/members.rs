//! Whether the cited code has a field, a relationship, a parameter or a command.

use codelore_context::words;
use codelore_pages::anchor::{Anchor, Basis, HashedPart};
use codelore_wiki::compile::code::proof::{identifiers, mentions};

use super::application::stored_as;
use super::grounds::Subject;
use super::wording::code;

/// Looks for a name in the cited code, and gives the anchor that it adds, if any.
pub(super) type Finder = fn(&Subject<'_>, &str) -> Result<Option<Anchor>, String>;

pub(super) fn field(subject: &Subject<'_>, name: &str) -> Result<Option<Anchor>, String> {
    let (shown, repo) = (subject.shown, subject.shown.repo());
    let ancestry = subject.symbol.map(|it| shown.names.ancestry(it)).unwrap_or_default();
    let mut fields =
        shown.fields_of(&ancestry).filter(|it| !shown.held_out.contains(&it.file)).peekable();
    // The index lists no fields for some types, such as an alias of a union.
    let is_unlisted = fields.peek().is_none() && mentions(subject.source, name);
    let stored = stored_as(shown.application, subject.symbol).into_iter().flat_map(|it| &it.fields);
    match fields.filter(|&it| repo.name(it) == name).last() {
        Some(field) => {
            // The anchor of a type without methods covers its own fields already.
            let is_covered = repo.owner(field) == subject.symbol
                && matches!(subject.anchors[0].basis, Basis::Hash(HashedPart::Body, _));
            Ok(shown.exhibit.code.anchor(field).filter(|_| !is_covered))
        }
        None if is_unlisted || { stored }.any(|it| it.name == name) => Ok(None),
        None => Err("the type has no such field".to_owned()),
    }
}

pub(super) fn relationship(subject: &Subject<'_>, name: &str) -> Result<Option<Anchor>, String> {
    let anchors = subject.shown.check_names(&code(name))?;
    let exhibit = subject.shown.exhibit;
    let bare = identifiers(name).last().unwrap_or_default();
    let refers_back = exhibit.find(name).zip(subject.symbol).is_some_and(|(other, own)| {
        mentions(exhibit.source(other.symbol), subject.shown.repo().name(own))
    });
    let stored = stored_as(subject.shown.application, subject.symbol);
    let is_related = stored.is_some_and(|entity| entity.relations.iter().any(|it| it.to == bare));
    let mut bases = subject.symbol.into_iter().flat_map(|it| subject.shown.names.ancestry(it));
    let is_base = bases.any(|it| subject.shown.repo().name(it) == bare);
    match is_related || is_base || mentions(subject.source, bare) || refers_back {
        true => Ok(anchors.into_iter().next()),
        false => Err("neither type names the other".to_owned()),
    }
}

/// A parameter is in the handler, or in a type that the handler names or a base of that.
pub(super) fn parameter(subject: &Subject<'_>, name: &str) -> Result<Option<Anchor>, String> {
    let (repo, exhibit) = (subject.shown.repo(), subject.shown.exhibit);
    // `--dry-run`, `dry_run` and `dryRun` are one name.
    let spelled =
        |text: &str| format!(" {} ", words::normalized(text).collect::<Vec<_>>().join(" "));
    let has_it = |source: &str| spelled(source).contains(&spelled(name));
    if has_it(subject.source) {
        return Ok(None);
    }
    let types = subject.used().filter(|&it| repo.definition(it).kind.is_type());
    let mut types = types
        .flat_map(|it| subject.shown.names.ancestry(it))
        .filter(|it| !subject.shown.held_out.contains(&it.file));
    let holder = types.find(|&it| has_it(exhibit.source(it)));
    holder.map(|it| exhibit.code.anchor(it)).ok_or("the code that it cites does not take it".into())
}

/// Whether the cited code names it, or the function around that does. For something from outside the
/// project, it is enough that the file does.
pub(super) fn is_used(subject: &Subject<'_>, name: &str) -> bool {
    let (exhibit, facts) = (subject.shown.exhibit, subject.shown.repo().facts(subject.file));
    let Some(bare) = identifiers(name).last() else { return false };
    let around = subject.symbol.into_iter().flat_map(|it| facts.ancestry(it.definition));
    let around = around.map(|it| facts.definition(it)).filter(|it| it.kind.is_callable());
    let (text, is_outside) =
        (exhibit.code.text(subject.file).unwrap_or_default(), exhibit.code.named(bare).is_empty());
    let mut sources =
        around.map(|it| it.span.of(text)).chain([subject.source]).chain(is_outside.then_some(text));
    sources.any(|source| mentions(source, bare))
}

pub(super) fn check_command(subject: &Subject<'_>, command: &str) -> Result<(), String> {
    let repo = subject.shown.repo();
    let programs = repo.entry_points().iter().filter_map(|it| it.name.as_deref());
    let known = [subject.source, repo.path(subject.file)].into_iter().chain(programs);
    let known: Vec<String> = known.flat_map(words::normalized).collect();
    let mut words = words::normalized(command).peekable();
    match words.peek().is_some() && words.all(|word| known.contains(&word)) {
        true => Ok(()),
        false => Err(format!("the code that it cites has no command `{command}`")),
    }
}
