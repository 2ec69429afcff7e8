//! How much a file has for the stages of entities and of services.

use codelore_context::words;
use codelore_lang::{Definition, FileId, Kind, SymbolId, Visibility, paths};

use super::{Pick, Selector};
use crate::Project;

const DATA_WORDS: &[&str] = &["model", "schema", "entity", "type", "domain", "dto", "record"];
const SERVICE_WORDS: &[&str] =
    &["service", "handler", "controller", "manager", "store", "reducer", "action", "engine"];
const CHORE_WORDS: &[&str] =
    &["util", "helper", "constant", "compat", "mock", "test", "testing", "migration", "macro"];
/// Types with these last words carry data for the code's own sake.
const PLUMBING_WORDS: &[&str] = &["error", "exception", "builder", "guard", "iter"];

/// Whether a type only says what a component of a user interface is given.
pub(crate) fn is_properties(project: Project<'_>, symbol: SymbolId) -> bool {
    let repo = project.evidence.repo;
    let is_view =
        matches!(paths::extension(repo.path(symbol.file)), Some("tsx" | "jsx" | "vue" | "svelte"));
    repo.name(symbol).ends_with("Props")
        || is_view && repo.definition(symbol).visibility == Visibility::Private
}

impl Selector<'_> {
    /// What the application stores, before any other types that hold data, which count more the less
    /// else they do.
    pub(super) fn data_types(&self, file: FileId) -> Option<(f64, Pick)> {
        const STORED: f64 = 1e6;
        let entities = self.project.application.entities.iter();
        let mut stored: Vec<SymbolId> = entities
            .filter_map(|entity| entity.symbol)
            .filter(|symbol| symbol.file == file)
            .collect();
        stored.sort_by(|&a, &b| self.weight(b).total_cmp(&self.weight(a)));
        if !stored.is_empty() {
            let weight =
                STORED * (1.0 + stored.iter().map(|&symbol| self.weight(symbol)).sum::<f64>());
            stored.retain(|_| self.repo.facts(file).line_count > super::SHORT_FILE);
            return Some((weight, Pick { file, symbols: stored, reason: "stored entities" }));
        }
        let types = self.repo.symbols_of(file).filter(|(symbol, it)| {
            it.kind.is_type()
                && !it.is_test
                && !self.is_local(*symbol)
                && !is_properties(self.project, *symbol)
        });
        let weigh = |(symbol, _): (SymbolId, &Definition)| {
            let members =
                self.repo.symbols_of(file).filter(|it| self.repo.owner(it.0) == Some(symbol));
            let (fields, methods) =
                members.fold((0.0, 0.0), |(fields, methods), (_, it)| match it.kind {
                    Kind::Field | Kind::Variant | Kind::Property => (fields + 1.0, methods),
                    kind if kind.is_callable() => (fields, methods + 1.0),
                    _ => (fields, methods),
                });
            let purity: f64 = fields / (fields + 0.3 * methods + 1.0);
            let last_word = words::normalized(self.repo.name(symbol)).last().unwrap_or_default();
            let standing = if PLUMBING_WORDS.contains(&last_word.as_str()) { 0.2 } else { 1.0 };
            (fields > 0.0).then(|| (self.weight(symbol) * purity * standing, symbol))
        };
        let (weight, pick) = self.pick(file, types.filter_map(weigh).collect(), "data types");
        // The types beside a React hook are mostly its arguments and its result.
        let is_hook = words::split(paths::stem(self.repo.path(file))).next() == Some("use");
        let standing = if is_hook { 0.3 } else { 1.0 };
        (weight > 0.0).then(|| (weight.sqrt() * standing * self.merit(file, DATA_WORDS), pick))
    }

    /// Functions with some logic in them, which others can call.
    pub(super) fn operations(&self, file: FileId) -> Option<(f64, Pick)> {
        let text = self.code.text(file)?;
        let weigh = |(symbol, definition): (SymbolId, &Definition)| {
            let body = definition.body.filter(|_| definition.kind.is_callable())?.of(text);
            let steps = body.lines().filter(|it| it.contains(char::is_alphanumeric)).count();
            let openness = match definition.visibility {
                _ if definition.kind == Kind::Constructor => 0.3,
                Visibility::Private => 0.4,
                _ => 1.0,
            };
            let users = self.project.evidence.usage.users(symbol);
            let weight = (steps.min(60) as f64).sqrt() * (2.0 + users).ln() * openness;
            (!definition.is_test && !self.is_local(symbol)).then_some((weight, symbol))
        };
        let weighed = self.repo.symbols_of(file).filter_map(weigh).collect();
        let (weight, pick) = self.pick(file, weighed, "operations");
        // A component mostly lays out what other code has decided.
        let is_view = matches!(paths::extension(self.repo.path(file)), Some("tsx" | "jsx"));
        let standing = if is_view { 0.7 } else { 1.0 };
        (weight > 0.0).then(|| (weight.sqrt() * standing * self.merit(file, SERVICE_WORDS), pick))
    }

    /// Whether a definition is inside a function.
    fn is_local(&self, symbol: SymbolId) -> bool {
        let facts = self.repo.facts(symbol.file);
        facts.ancestry(symbol.definition).skip(1).any(|it| facts.definition(it).kind.is_callable())
    }

    /// What a file's rank, its significance and the words of its path say for it.
    fn merit(&self, file: FileId, suited: &[&str]) -> f64 {
        let path = self.repo.path(file);
        let says = |name, known: &[&str]| words::normalized(name).any(|it| known.contains(&&*it));
        let names = [paths::stem(path), paths::file_name(paths::parent(path))];
        let fit = match () {
            _ if names.iter().any(|name| says(name, CHORE_WORDS)) => 0.5,
            _ if says(names[0], suited) => 1.5,
            _ if says(names[1], suited) => 1.25,
            _ => 1.0,
        };
        let significance =
            self.repo.node_of(file).map_or(0, |node| self.significance[node as usize].total());
        self.importance(file) * fit * (1.0 + f64::from(significance) / 200.0)
    }
}
