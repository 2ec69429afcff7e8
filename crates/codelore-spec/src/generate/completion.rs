//! Sees to it that each route and each stored entity has a requirement. The model is asked while it
//! adds some, and the rest are written from the index alone.

use std::collections::{BTreeMap, BTreeSet};

use codelore_frameworks::{Handler, Route};
use codelore_lang::FileId;
use codelore_pages::anchor::{Basis, HashedPart, Target};
use codelore_wiki::compile::code::exhibit::Exhibit;
use codelore_wiki::compile::code::proof::Proof;

use super::declared::{self, Declared, Entry};
use super::draft::{Draft, key_of, source_line};
use super::grounds::Shown;
use super::wording::{code, title};
use super::{Desk, frame};
use crate::Stage;
use crate::area::area_of;
use crate::files::{Shelf, Stamp, Standing};
use crate::select::Pick;

impl<'a> Desk<'a> {
    /// Those that have no requirement, and never had one that a person deleted.
    pub(super) fn lacking(&self, stage: Stage, shelf: &Shelf) -> Vec<Declared<'a>> {
        // A URL or a column that is worked out from a part of the code may be wrong.
        if self.checker.unseen.is_some() {
            return Vec::new();
        }
        let mut done: BTreeSet<&str> = shelf.record.covered.iter().map(String::as_str).collect();
        let (mut names, mut subjects) = (BTreeSet::new(), BTreeSet::new());
        for (_, requirement, stamp) in shelf.generated().filter(|it| it.2.stage == stage) {
            // An earlier release did not rest a requirement on what it is about.
            match stamp.declared() {
                Some(key) => drop(done.insert(key)),
                None => {
                    names.extend(requirement.name.split(" (").next());
                    subjects.extend(stamp.anchors.first().map(|it| &it.target));
                }
            }
        }
        let has_older = |declared: Declared<'_>| match declared {
            Declared::Route(route) if route.method == Route::ANY => {
                let url = title(&route.url);
                names.iter().any(|it| it.split_once(' ').is_some_and(|it| it.1 == url))
            }
            Declared::Route(route) => names.contains(&*name_of(route)),
            Declared::Entity(it) => {
                it.symbol.is_some_and(|it| subjects.contains(&self.checker.code.target(it)))
            }
        };
        let mut all = Declared::all(self.project.application, stage);
        all.retain(|&declared| {
            let file = declared.subject(self.repo).0;
            !done.contains(declared.fact(self.repo).key())
                && !has_older(declared)
                && (self.options.domain.is_none() || area_of(&self.areas, file).is_some())
                && !shelf.was_deleted(&self.spec_for(stage, declared, shelf))
        });
        all
    }

    /// The code of those that are lacking although the stage has read their files.
    pub(super) fn left_over(&self, stage: Stage, shelf: &Shelf) -> Vec<Pick> {
        let mut by_file: BTreeMap<FileId, Vec<_>> = BTreeMap::new();
        for (file, symbol) in self.lacking(stage, shelf).iter().map(|it| it.subject(self.repo)) {
            if shelf.record.has_read(stage, self.repo.path(file)) {
                by_file.entry(file).or_default().push(symbol);
            }
        }
        let pick = |(file, symbols): (FileId, Vec<_>)| {
            let symbols: Option<BTreeSet<_>> = symbols.into_iter().collect();
            Pick {
                file,
                symbols: symbols.into_iter().flatten().collect(),
                reason: "not yet described",
            }
        };
        by_file.into_iter().map(pick).collect()
    }

    /// Writes the lacking ones whose files `is_due` accepts, and gives their number.
    pub(super) fn complete(
        &self,
        stage: Stage,
        shelf: &mut Shelf,
        is_due: impl Fn(FileId) -> bool,
    ) -> usize {
        let exhibit = &Exhibit::empty(&self.checker.code);
        let shown = self.shown(exhibit, &[], Proof::new(exhibit, &[]));
        let mut by_spec: BTreeMap<String, Vec<Draft>> = BTreeMap::new();
        for declared in self.lacking(stage, shelf) {
            if is_due(declared.subject(self.repo).0) {
                let draft = from_index(stage, declared, &shown);
                shelf.record.covered.extend(draft.stamp.declared().map(str::to_owned));
                if shelf.record.written.insert(draft.stamp.key.clone()) {
                    by_spec.entry(self.spec_for(stage, declared, shelf)).or_default().push(draft);
                }
            }
        }
        let count = by_spec.values().map(Vec::len).sum();
        for (path, drafts) in by_spec {
            shelf.record.specs.insert(path.clone());
            let new_spec = || frame::new_spec(self, stage, drafts[0].file, None);
            let spec = shelf.specs.entry(path).or_insert_with(new_spec);
            let mut taken = spec.names_but(None);
            let named = drafts.iter().map(|it| (it.free_name(&mut taken), &*it.body, &it.stamp));
            spec.add(named);
        }
        count
    }

    /// The requirement with this stamp as the index would write it now, if its subject is still declared.
    pub(super) fn again_from_index(&self, stamp: &Stamp) -> Option<Draft> {
        let (exhibit, key) = (&Exhibit::empty(&self.checker.code), stamp.declared()?);
        let all = Declared::all(self.project.application, stamp.stage).into_iter();
        let is_in_place = |it: &Declared<'_>| {
            self.repo.path(it.subject(self.repo).0) == stamp.anchors[0].target.path
        };
        let declared =
            all.filter(|it| it.fact(self.repo).key() == key).min_by_key(|it| !is_in_place(it))?;
        Some(from_index(stamp.stage, declared, &self.shown(exhibit, &[], Proof::new(exhibit, &[]))))
    }

    fn spec_for(&self, stage: Stage, declared: Declared<'_>, shelf: &Shelf) -> String {
        let file = declared.subject(self.repo).0;
        shelf.path_for(stage, if stage.spec().is_some() { "" } else { self.domain_of(file) })
    }
}

fn name_of(route: &Route) -> String {
    title(&format!("{} {}", route.method, route.url))
}

fn from_index(stage: Stage, declared: Declared<'_>, shown: &Shown<'_>) -> Draft {
    let (repo, (file, symbol)) = (shown.repo(), declared.subject(shown.repo()));
    let label = symbol.map_or_else(|| repo.path(file).to_owned(), |it| repo.qualified_name(it));
    let (mut paragraphs, mut anchors) = declared.particulars(shown);
    let (name, statement, when, then) = match declared {
        Declared::Route(route) => {
            let endpoint = code(&format!("{} {}", route.method, route.url));
            let handler = match &route.handler {
                Handler::Definition(_) => code(&label),
                Handler::Outside(path) => code(path),
                _ => format!("a handler in {}", code(&label)),
            };
            let guards = if route.guards.is_empty() { "" } else { " and passes the guards" };
            let statement = format!("{endpoint} SHALL be answered by {handler}.");
            let when = format!("a client requests {endpoint}{guards}");
            (name_of(route), statement, when, format!("{handler} answers"))
        }
        Declared::Entity(entity) => {
            let lists = [
                ("Fields", declared::fields(entity)),
                ("Relationships", declared::relationships(entity)),
            ];
            for (heading, entries) in lists {
                let item = |it: &Entry<'_>| code(it.name) + &it.detail;
                paragraphs
                    .extend(declared::list(heading, &Vec::from_iter(entries.iter().map(item))));
            }
            let name = code(&entity.name);
            let statement = format!("Each {name} SHALL be stored as it is declared.");
            let then = "it has what is listed above".to_owned();
            (title(&entity.name), statement, format!("one {name} is stored"), then)
        }
    };
    let subject = symbol.map_or(Target::file(repo.path(file)), |it| shown.exhibit.code.target(it));
    let is_sole = stage == Stage::Entities && symbol.is_some();
    let key = key_of(stage, &subject, if is_sole { "" } else { &name });
    // A hash is what shows that a definition has moved.
    let head = symbol.and_then(|it| shown.exhibit.code.anchor_on(it, HashedPart::Signature));
    anchors.insert(0, head.unwrap_or_else(|| subject.anchor(Basis::Presence)));
    paragraphs.insert(0, statement);
    paragraphs.push(source_line(repo, file, symbol));
    paragraphs.push(format!("#### Scenario: As declared\n\n- **WHEN** {when}\n- **THEN** {then}"));
    let stamp = Stamp { stage, key, anchors, standing: Standing::FromIndex };
    Draft { name, body: paragraphs.join("\n\n"), stamp, file, label, is_sole }
}
