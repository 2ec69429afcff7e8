//! Checks that take a many-file fixture in one string. A line `//- path` starts each file.

use expect_test::Expect;

use crate::{
    DefinitionIndex, Depth, Facts, FileId, Frontend, Links, Project, ProjectFile, ReferenceKind,
    Term, TermIndex, link, prose, with_binder,
};

/// Lists `from -> to` for each file edge that is not dynamic.
pub fn check_edges(frontend: &Frontend, fixture: &str, expected: Expect) {
    let tree = Tree::new(frontend, fixture);
    let edges = tree.links.edges.iter().filter(|edge| !edge.is_dynamic());
    check(
        edges.map(|edge| format!("{} -> {}", tree.path(edge.from), tree.path(edge.to))),
        expected,
    );
}

/// Lists each file edge with its line, kind, weight and flags.
pub fn check_edge_details(frontend: &Frontend, fixture: &str, expected: Expect) {
    let tree = Tree::new(frontend, fixture);
    let lines = tree.links.edges.iter().map(|edge| {
        let (from, to) = (tree.path(edge.from), tree.path(edge.to));
        let flags =
            [(edge.is_type_only, " type"), (edge.is_lazy, " lazy"), (edge.is_test_only, " test")];
        let flags: String = flags.iter().filter(|flag| flag.0).map(|flag| flag.1).collect();
        format!("{from}:{} -> {to} {} {}{flags}", edge.line, edge.kind.name(), edge.weight)
    });
    check(lines, expected);
}

/// Lists each dynamic edge with its line, those to data files too.
pub fn check_loads(frontend: &Frontend, fixture: &str, expected: Expect) {
    let tree = Tree::new(frontend, fixture);
    let edges = tree.links.edges.iter().filter(|edge| edge.is_dynamic());
    let lines = edges
        .chain(&tree.links.data_edges)
        .map(|edge| format!("{}:{} -> {}", tree.path(edge.from), edge.line, tree.path(edge.to)));
    check(lines, expected);
}

/// Lists the symbol graph, and the calls that are only possible.
pub fn check_uses(frontend: &Frontend, fixture: &str, expected: Expect) {
    let tree = Tree::new(frontend, fixture);
    let mut lines = Vec::new();
    for (file, uses) in (0..).map(FileId).zip(&tree.links.uses) {
        for it in &uses.uses {
            let to = tree.id(it.to.file, Some(it.to.definition));
            lines.push(format!("{} {} {to}", tree.id(file, it.from), it.relation.name()));
        }
        for call in &uses.possible_calls {
            let name = tree.facts(file).name(call.name);
            lines.push(format!("{} possibly calls {name}", tree.id(file, call.from)));
        }
    }
    check(lines, expected);
}

/// Lists each definition with its kind, visibility, lines, signature and summary, and each problem.
pub fn check_definitions(frontend: &Frontend, fixture: &str, expected: Expect) {
    let tree = Tree::new(frontend, fixture);
    let mut lines = Vec::new();
    for (path, source, facts) in &tree.files {
        let Some(facts) = facts else { continue };
        let summary =
            |doc: Option<crate::Span>| prose::first_sentence(&prose::doc_text(doc?.of(source)));
        lines.extend(summary(facts.doc).map(|text| format!("{path}: {text}")));
        for (index, definition) in facts.indexed_definitions() {
            let [first, last] = definition.lines;
            let mut line = format!(
                "{} {} {:?}{} {first}-{last} `{}`",
                facts.local_id(index),
                definition.kind.name(),
                definition.visibility,
                if definition.is_test { " test" } else { "" },
                frontend.syntax.one_line(definition.signature.of(source)),
            );
            if let Some(text) = summary(definition.doc) {
                line += &format!(" {text}");
            }
            lines.push(line);
        }
        lines.extend(facts.problems.iter().map(|it| format!("{path}:{} problem", it.line)));
    }
    check(lines, expected);
}

/// Lists external and unresolved imports, packages, entry points, test files and bad manifests.
pub fn check_project(frontend: &Frontend, fixture: &str, expected: Expect) {
    let tree = Tree::new(frontend, fixture);
    let links = &tree.links;
    let mut lines = Vec::new();
    for (file, imports) in (0..).map(FileId).zip(&links.imports) {
        let path = tree.path(file);
        lines.extend(imports.external.iter().map(|package| format!("{path} external {package}")));
        for it in &imports.unresolved {
            lines.push(format!("{path}:{} unresolved {}: {}", it.line, it.specifier, it.reason));
        }
    }
    for it in &links.packages {
        lines.push(format!("{} package {} {:?}", tree.path(it.manifest), it.name, it.description));
    }
    for it in &links.entry_points {
        lines.push(format!("{} {} {:?}", tree.path(it.file), it.kind.name(), it.name));
    }
    lines.extend(links.test_files.iter().map(|&file| format!("{} test", tree.path(file))));
    for (file, problem) in &links.manifest_problems {
        lines.push(format!("{} problem: {problem}", tree.path(*file)));
    }
    check(lines, expected);
}

/// Lists each call and each decorator with what its callee and its arguments evaluate to.
pub fn check_calls(frontend: &Frontend, fixture: &str, expected: Expect) {
    let tree = Tree::new(frontend, fixture);
    let mut lines = Vec::new();
    tree.with_project(|project| {
        with_binder(project, frontend, |binder| {
            for (file, ProjectFile { path, .. }) in project.files() {
                let facts = project.facts(file);
                let show = |term| show(binder, facts, file, term);
                for (index, definition) in facts.indexed_definitions() {
                    let decorators = facts.list(definition.decorators).iter();
                    lines
                        .extend(decorators.map(|&term| {
                            format!("{} @{}", tree.id(file, Some(index)), show(term))
                        }));
                }
                let calls = facts.references().iter().filter(|it| it.kind == ReferenceKind::Call);
                lines.extend(calls.map(|call| format!("{path}:{} {}", call.line, show(call.term))));
            }
        });
    });
    check(lines, expected);
}

fn show(binder: &crate::Binder<'_>, facts: &Facts, file: FileId, term: TermIndex) -> String {
    fn argument(
        binder: &crate::Binder<'_>,
        facts: &Facts,
        file: FileId,
        term: TermIndex,
    ) -> String {
        match facts.term(term) {
            Term::Literal { text, .. } => format!("`{}`", facts.literal(text)),
            Term::Keyword { name, value } => {
                format!("{}={}", facts.name(name), argument(binder, facts, file, value))
            }
            _ => binder.describe(&binder.evaluate(file, term)),
        }
    }
    let (Term::Call { callee, arguments } | Term::Construct { callee, arguments }) =
        facts.term(term)
    else {
        return argument(binder, facts, file, term);
    };
    let shown: Vec<String> =
        facts.list(arguments).iter().map(|&it| argument(binder, facts, file, it)).collect();
    format!("{}({})", binder.describe(&binder.callees(file, callee, arguments)), shown.join(", "))
}

fn check(lines: impl IntoIterator<Item = String>, expected: Expect) {
    expected.assert_eq(&lines.into_iter().map(|line| line + "\n").collect::<String>());
}

/// A fixture, collected and linked.
pub struct Tree {
    files: Vec<(String, String, Option<Facts>)>,
    pub links: Links,
}

impl Tree {
    pub fn new(frontend: &Frontend, fixture: &str) -> Tree {
        let mut files = Vec::new();
        for part in format!("\n{fixture}").split("\n//- ").skip(1) {
            let (path, source) = part.split_once('\n').unwrap_or((part, ""));
            let source = format!("{source}\n");
            let is_source =
                frontend.reads(path) || frontend.implied_extension(path, &source).is_some();
            let facts = is_source.then(|| frontend.facts_of(path, &source));
            files.push((path.to_owned(), source, facts));
        }
        files.sort_by(|a, b| a.0.cmp(&b.0));
        let mut tree = Tree { files, links: Links::default() };
        tree.links = tree.with_project(|project| link(project, &[frontend], Depth::Symbols));
        tree
    }

    fn with_project<T>(&self, ask: impl FnOnce(&Project<'_>) -> T) -> T {
        let listed =
            self.files.iter().map(|(path, _, facts)| ProjectFile { path, facts: facts.as_ref() });
        let read = |file: FileId| Some(self.files[file.index()].1.clone());
        ask(&Project::new(listed.collect(), [], &read))
    }

    /// What a file's calls of `method` lead to: each definition's owner, and `?` if it may be another.
    pub fn owners_called(&self, file: FileId, method: &str) -> String {
        let uses = &self.links.uses[file.index()];
        let names = uses
            .uses
            .iter()
            .map(|used| self.facts(used.to.file).qualified_name(used.to.definition));
        let mut owners: Vec<String> = names
            .filter_map(|name| Some(name.strip_suffix(method)?.trim_end_matches('.').to_owned()))
            .collect();
        owners.sort();
        let is_open =
            uses.possible_calls.iter().any(|call| self.facts(file).name(call.name) == method);
        owners.extend(is_open.then(|| "?".to_owned()));
        owners.join(" ")
    }

    pub fn facts(&self, file: FileId) -> &Facts {
        self.files[file.index()].2.as_ref().expect("the file is source")
    }

    fn path(&self, file: FileId) -> &str {
        &self.files[file.index()].0
    }

    fn id(&self, file: FileId, definition: Option<DefinitionIndex>) -> String {
        match definition {
            Some(index) => format!("{}#{}", self.path(file), self.facts(file).local_id(index)),
            None => self.path(file).to_owned(),
        }
    }
}

/// Defines each check of this module, and `tree`, for one language.
#[macro_export]
macro_rules! checks_for {
    ($frontend:expr) => {
        $crate::checks_for!($frontend; check_calls check_definitions check_edge_details check_edges check_loads check_project check_uses);

        #[allow(dead_code)]
        fn tree(fixture: &str) -> $crate::testing::Tree {
            $crate::testing::Tree::new(&$frontend, fixture)
        }
    };
    ($frontend:expr; $($check:ident)*) => {$(
        #[allow(dead_code)]
        fn $check(fixture: &str, expected: ::expect_test::Expect) {
            $crate::testing::$check(&$frontend, fixture, expected);
        }
    )*};
}
