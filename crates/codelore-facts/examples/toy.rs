//! A whole language, to start a new one from. Each line is a keyword and some names:
//!
//! - `use FILE` imports all of `FILE.toy`.
//! - `type NAME PARAMETER…` starts a type, and `method NAME RESULT` adds to it.
//! - `var NAME TYPE ARGUMENT…` declares a variable, and `call VARIABLE METHOD…` is a chain of calls.

use codelore_facts::*;

static FRONTEND: Frontend = Frontend {
    dialects: &[Dialect { name: "toy", title: "Toy", extensions: &["toy"] }],
    syntax: Syntax {
        line_comment: "#",
        quotes: b"",
        raw_string: |_| None,
        has_significant_indentation: false,
        keywords: "use type method var call",
    },
    customs: Customs::PLAIN,
    types: TypeRules::PLAIN,
    stubs: Stubs::new("standard.toy", "type List T\nmethod first T"),
    collect: |_, facts| collect(facts),
    canonicalize: |_, code| {
        words(Span::new(0, u32::MAX), code.source()).for_each(|word| code.push(word))
    },
    resolver: |project, _| Box::new(ToyResolver(project)),
};

fn words(line: Span, text: &str) -> impl Iterator<Item = Span> {
    let ends = text.split_inclusive(char::is_whitespace).scan(line.start, |start, word| {
        let span = Span::new(*start, *start + word.trim_end().len() as u32);
        *start += word.len() as u32;
        Some(span)
    });
    ends.filter(|word| word.start < word.end)
}

fn collect(facts: &mut FactsBuilder<'_>) {
    let (mut drafts, mut class, mut end) = (Drafts::default(), None, 0);
    for line in facts.source().split_inclusive('\n') {
        let span = Span::new(end, end + line.len() as u32);
        end = span.end;
        let words: Vec<&str> = line.split_whitespace().collect();
        let [keyword, name, ref rest @ ..] = words[..] else { continue };
        let stored = facts.name(name);
        match (keyword, rest) {
            ("use", []) => _ = facts.import(Import::new(stored, Takes::Everything, span)),
            ("type", parameters) => {
                let owner = facts.define(Definition::new(stored, Kind::Class, span));
                let declare = |(position, &name)| {
                    let value = drafts.add(Term::TypeParameter { owner, position });
                    drafts.scopes.bind(name, Space::Type, value);
                    drafts.parameter(name, ParameterKind::Type, Draft::UNKNOWN)
                };
                let parameters: Vec<Draft> = (0..).zip(parameters).map(declare).collect();
                drafts.typing(owner).type_parameters = drafts.list(&parameters);
                class = Some(owner);
            }
            ("method", result) => {
                let method =
                    Definition { parent: class, ..Definition::new(stored, Kind::Method, span) };
                let result = value_of(&mut drafts, result);
                drafts.typing(facts.define(method)).yields = drafts.function(&[], result);
            }
            ("var", class) => {
                let value = value_of(&mut drafts, class);
                drafts.scopes.bind(name, Space::Value, value);
            }
            ("call", methods) => {
                let mut value = drafts.read(name, Space::Value);
                for method in methods {
                    value = drafts.method_result(value, method);
                    drafts.refer(None, value, ReferenceKind::Call, span.start);
                }
            }
            _ => facts.problem(span.start, "this is no statement"),
        }
    }
    drafts.finish(facts);
}

/// `List Box Cat` is a list of boxes of cats.
fn value_of<'a>(drafts: &mut Drafts<'a>, names: &[&'a str]) -> Draft {
    let value = names.iter().rfold(None, |argument, name| {
        let class = drafts.read(name, Space::Type);
        Some(drafts.instance(class, Option::as_slice(&argument)))
    });
    value.unwrap_or(Draft::UNKNOWN)
}

struct ToyResolver<'a>(&'a Project<'a>);

impl ToyResolver<'_> {
    fn target(&self, file: FileId, import: &Import) -> Option<FileId> {
        self.0.file_at(&format!("{}.toy", self.0.facts(file).name(import.specifier)))
    }
}

impl Resolver for ToyResolver<'_> {
    fn edge_rule(&self) -> EdgeRule {
        EdgeRule::Imports
    }

    fn import_target(&self, _: &Binder<'_>, file: FileId, import: ImportIndex) -> ImportTarget {
        match self.target(file, self.0.facts(file).import(import)) {
            Some(target) => ImportTarget::Files([target].into()),
            None => ImportTarget::Unresolved("there is no such file".to_owned()),
        }
    }

    fn name(&self, binder: &Binder<'_>, file: FileId, _: Scope, name: &str, space: Space) -> Found {
        let imported =
            self.0.facts(file).imports.iter().filter_map(|import| self.target(file, import));
        let symbols = imported.chain([file]).flat_map(|file| {
            self.0
                .facts(file)
                .indexed_definitions()
                .map(move |(definition, _)| SymbolId { file, definition })
        });
        let named = symbols
            .filter(|&symbol| self.0.parent_of(symbol).is_none() && self.0.name_of(symbol) == name);
        named.map(Value::Symbol).collect::<Found>().or_else(|| binder.standard(name, space))
    }
}

fn main() {
    let fixture = "
//- zoo.toy
type Cat
method purr
type Box T
method get T
//- main.toy
use zoo
var boxes List Box Cat
call boxes first get purr
";
    let expected = expect_test::expect![[r#"
        main.toy calls zoo.toy#Cat.purr
        main.toy calls zoo.toy#Box.get
    "#]];
    testing::check_uses(&FRONTEND, fixture, expected);
}

#[test]
fn a_chain_is_bound_through_stubs_and_type_arguments() {
    main();
}
