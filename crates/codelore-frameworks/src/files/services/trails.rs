//! Where a value comes from, by the names on the way to it.
//!
//! Generated code is often not in the repository, and then the binder knows nothing of what it
//! makes. `pb.NewCartClient(connection)` still has the trail of its import, followed by
//! `NewCartClient`.

use codelore_facts::{
    Binder, Facts, FileId, Import, Kind, SymbolId, Takes, Term, TermIndex, Value,
};

/// How many terms are looked at for one value.
const MOST_STEPS: u32 = 96;

#[derive(Clone, Default)]
pub(super) struct Trail {
    pub(super) names: Vec<String>,
    /// The definition that it starts from, if that is in the repository.
    pub(super) start: Option<SymbolId>,
    /// How many of the names spell that definition.
    pub(super) own_names: usize,
    /// The last call on the way that has arguments: after how many names it stands, and its first.
    pub(super) given: Option<(usize, FileId, TermIndex)>,
}

/// The parts of a path or a dotted name.
pub(super) fn words(text: &str) -> impl Iterator<Item = String> {
    let parts = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    parts.filter(|part| !part.is_empty()).map(str::to_owned)
}

pub(super) fn of(binder: &Binder<'_>, file: FileId, term: TermIndex) -> Vec<Trail> {
    let mut tracer = Tracer { binder, steps: MOST_STEPS };
    let mut trails = tracer.term(file, term);
    // Only the binder knows what a closure is given, or what a generic function gives.
    for value in binder.type_of(file, term).values {
        if let Value::Instance(class, _) = value
            && !class.file.is_stub()
        {
            trails.extend(tracer.definition(class));
        }
    }
    trails
}

fn path_of(facts: &Facts, import: &Import) -> String {
    let taken = if let Takes::Name(name) = import.takes { facts.name(name) } else { "" };
    format!("{}.{taken}", facts.name(import.specifier))
}

struct Tracer<'t> {
    binder: &'t Binder<'t>,
    steps: u32,
}

impl Tracer<'_> {
    fn term(&mut self, file: FileId, term: TermIndex) -> Vec<Trail> {
        let Some(steps) = self.steps.checked_sub(1) else { return Vec::new() };
        self.steps = steps;
        let facts = self.binder.project().facts(file);
        match facts.term(term) {
            Term::Definition(_) | Term::Import { .. } | Term::Name { .. } | Term::Member { .. } => {
                self.named(file, term)
            }
            Term::Call { callee, arguments } | Term::Construct { callee, arguments } => {
                let mut trails = self.term(file, callee);
                if let Some(&first) = facts.list(arguments).first() {
                    for trail in &mut trails {
                        trail.given = Some((trail.names.len(), file, first));
                    }
                }
                trails
            }
            // A client is often wrapped, as in `Arc<Mutex<CartClient>>`.
            Term::Specialized { of, arguments } => {
                let mut trails = self.term(file, of);
                if let Some(&first) = facts.list(arguments).first() {
                    trails
                        .iter_mut()
                        .for_each(|trail| trail.given = Some((trail.names.len(), file, first)));
                    trails.extend(self.term(file, first));
                }
                trails
            }
            Term::Position { of: inner, .. }
            | Term::Instance(inner)
            | Term::ClassOf(inner)
            | Term::Only { of: inner, .. }
            | Term::Narrowed { value: inner, .. }
            | Term::When { then: inner, .. }
            | Term::Function { result: inner, .. }
            | Term::Keyword { value: inner, .. }
            | Term::Parameter { value: inner, .. } => self.term(file, inner),
            Term::Otherwise(first, second) => {
                [first, second].iter().flat_map(|&part| self.term(file, part)).collect()
            }
            Term::Union(parts) | Term::Tuple(parts) => {
                facts.list(parts).iter().flat_map(|&part| self.term(file, part)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn named(&mut self, file: FileId, term: TermIndex) -> Vec<Trail> {
        let (found, facts) = (self.binder.evaluate(file, term), self.binder.project().facts(file));
        let own: Vec<SymbolId> = found.symbols().filter(|symbol| !symbol.file.is_stub()).collect();
        if !own.is_empty() {
            return own.into_iter().flat_map(|symbol| self.definition(symbol)).collect();
        }
        let spelled = |text: &str| Trail { names: words(text).collect(), ..Trail::default() };
        let mut trails = match facts.term(term) {
            Term::Member { of, name, .. } => {
                let mut trails = self.term(file, of);
                trails.iter_mut().for_each(|trail| trail.names.push(facts.name(name).to_owned()));
                trails
            }
            Term::Import { import, .. } => vec![spelled(&path_of(facts, facts.import(import)))],
            Term::Name { name, .. } => {
                self.imported(file, facts.name(name)).iter().map(|path| spelled(path)).collect()
            }
            _ => Vec::new(),
        };
        if !matches!(facts.term(term), Term::Member { .. }) {
            let paths = found.values.iter().filter_map(|&value: &Value| self.binder.path_of(value));
            trails.extend(paths.map(|path| spelled(&path)));
        }
        trails
    }

    /// The paths that a name which leads nowhere may have: that of its import, or else one in its
    /// own package or below each import of everything.
    fn imported(&self, file: FileId, name: &str) -> Vec<String> {
        let facts = self.binder.project().facts(file);
        let mut imports = facts.imports.iter();
        if let Some(import) =
            imports.find(|import| import.local.is_some_and(|local| facts.name(local) == name))
        {
            return vec![path_of(facts, import)];
        }
        let wide = facts.imports.iter().filter(|import| import.takes == Takes::Everything);
        let starts = wide
            .map(|import| facts.name(import.specifier))
            .chain([facts.package.map_or("", |package| facts.name(package))]);
        starts.map(|start| format!("{start}.{name}")).collect()
    }

    /// A definition has its own name, and a variable or a function also those of what it gives.
    fn definition(&mut self, symbol: SymbolId) -> Vec<Trail> {
        let project = self.binder.project();
        let (path, definition) = (project.path(symbol.file), project.definition(symbol));
        let module = path.rsplit_once('.').map_or(path, |(stem, _)| stem).trim_end_matches("/mod");
        let name = project.facts(symbol.file).qualified_name(symbol.definition);
        let names: Vec<String> = words(module).chain(words(&name)).collect();
        let mut trails =
            vec![Trail { own_names: names.len(), names, start: Some(symbol), given: None }];
        if !definition.kind.is_type() || definition.kind == Kind::Alias {
            trails.extend(self.term(symbol.file, definition.yields));
        }
        trails
    }
}
