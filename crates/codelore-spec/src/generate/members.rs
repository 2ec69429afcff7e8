//! Whether the cited code has a field, a relationship, a parameter, a route or a command.

use codelore_context::words;
use codelore_lang::{FileId, SymbolId, paths};
use codelore_pages::anchor::{Anchor, Basis, HashedPart};
use codelore_wiki::compile::code::grounds::identifiers;

use super::endpoint::Declarations;
use super::grounds::{Subject, mentions};
use super::wording::code;
use crate::select::routes::is_routed_by_path;

/// Looks for a name in the cited code, and gives the anchor that it adds, if any.
pub(super) type Finder = fn(&Subject<'_>, &str) -> Result<Option<Anchor>, String>;

pub(super) fn field(subject: &Subject<'_>, name: &str) -> Result<Option<Anchor>, String> {
    let (repo, code) = (subject.shown.repo(), subject.shown.exhibit.code);
    let is_own =
        |&it: &SymbolId| repo.definition(it).kind.is_data() && repo.owner(it) == subject.symbol;
    let mut fields = repo.symbols_of(subject.file).map(|it| it.0).filter(is_own).peekable();
    // The index lists no fields for some types, such as an alias of a union.
    if fields.peek().is_none() && mentions(subject.source, name) {
        return Ok(None);
    }
    let field = fields.find(|&it| repo.name(it) == name).ok_or("the type has no such field")?;
    // The anchor of a type without methods covers its fields already.
    let is_covered = matches!(subject.anchors[0].basis, Basis::Hash(HashedPart::Body, _));
    Ok(code.anchor(field).filter(|_| !is_covered))
}

pub(super) fn relationship(subject: &Subject<'_>, name: &str) -> Result<Option<Anchor>, String> {
    let anchors = subject.shown.check_names(&code(name))?;
    let exhibit = subject.shown.exhibit;
    let bare = identifiers(name).last().unwrap_or_default();
    let refers_back = exhibit.find(name).zip(subject.symbol).is_some_and(|(other, own)| {
        mentions(exhibit.source(other.symbol), subject.shown.repo().name(own))
    });
    match mentions(subject.source, bare) || refers_back {
        true => Ok(anchors.into_iter().next()),
        false => Err("neither type names the other".to_owned()),
    }
}

/// A parameter is in the handler, or in a type that the handler names.
pub(super) fn parameter(subject: &Subject<'_>, name: &str) -> Result<Option<Anchor>, String> {
    let (repo, exhibit) = (subject.shown.repo(), subject.shown.exhibit);
    // `--dry-run`, `dry_run` and `dryRun` are one name.
    let spelled =
        |text: &str| format!(" {} ", words::normalized(text).collect::<Vec<_>>().join(" "));
    let has_it = |source: &str| spelled(source).contains(&spelled(name));
    if has_it(subject.source) {
        return Ok(None);
    }
    let mut types = subject.used().filter(|&it| repo.definition(it).kind.is_type());
    let holder = types.find(|&it| has_it(exhibit.source(it)));
    holder.map(|it| exhibit.code.anchor(it)).ok_or("the code that it cites does not take it".into())
}

pub(super) fn check_route(
    subject: &mut Subject<'_>,
    method: &str,
    route: &str,
) -> Result<(), String> {
    let (shown, repo) = (subject.shown, subject.shown.repo());
    let text = |file| shown.exhibit.code.text(file).unwrap_or_default();
    // Where the file's place is the route, its exports name the methods.
    let path = repo.path(subject.file);
    let by_place = is_routed_by_path(path).then(|| {
        let place = match paths::stem(path) {
            "route" | "+server" | "index" => paths::parent(path).to_owned(),
            stem => paths::child(paths::parent(path), stem),
        };
        let tail = ["app/", "pages/", "routes/"].iter().find_map(|it| place.split_once(it));
        format!("(\"/{}\")", tail.map_or("", |it| it.1))
    });
    let own = subject.source.lines().chain(by_place.as_deref());
    let mut lines: Vec<(&str, Option<(FileId, u32)>)> = own.map(|line| (line, None)).collect();
    // A table of routes names the handler from elsewhere.
    for (file, _) in repo.sources().filter(|it| !shown.held_out.contains(&it.0)) {
        let is_subject =
            |to| subject.symbol.is_some_and(|it| it == to || repo.owner(it) == Some(to));
        for user in repo.uses(file).uses.iter().filter(|it| is_subject(it.to)) {
            let line = text(file).lines().nth((user.line as usize).saturating_sub(1));
            lines.extend(line.map(|line| (line, Some((file, user.line)))));
        }
    }
    // Its own file is the likeliest to have its prefix.
    let mut files = shown.files.to_vec();
    files.sort_by_key(|&file| file != subject.file);
    let surroundings = files.iter().map(|&file| text(file)).collect();
    let declarations = Declarations { lines: lines.iter().map(|it| it.0).collect(), surroundings };
    let declared = declarations.find(method, route)?;
    let prefixes = declared.prefixes.iter().map(|&(file, line)| (files[file], line));
    for (file, line) in lines[declared.line].1.into_iter().chain(prefixes) {
        let around =
            repo.symbols_of(file).filter(|it| (it.1.lines[0]..=it.1.lines[1]).contains(&line));
        let anchor = around.last().and_then(|(symbol, definition)| {
            let code = shown.exhibit.code;
            let written = text(file).lines().nth((line as usize).saturating_sub(1))?.trim();
            // The signature of a class may leave out the annotation that has the prefix.
            match definition.signature.of(text(file)).contains(written) {
                true => code.anchor(symbol),
                false => code.anchor_on(symbol, HashedPart::Body),
            }
        });
        anchor.or_else(|| shown.file_anchor(file)).into_iter().for_each(|it| subject.rest_on(it));
    }
    Ok(())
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
