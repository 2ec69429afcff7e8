//! Prisma's schema language.

use crate::tokens::{self, Cursor, Kind, Token};
use crate::{Parsed, Problem};

#[derive(Debug, Default)]
pub struct Schema {
    pub models: Vec<Model>,
    /// The variables that `env(…)` reads, with their lines.
    pub variables: Vec<(String, u32)>,
}

/// A model or a view.
#[derive(Debug)]
pub struct Model {
    pub name: String,
    pub table: String,
    pub line: u32,
    pub fields: Vec<Field>,
}

#[derive(Debug)]
pub struct Field {
    pub name: String,
    /// With its `?` or `[]`.
    pub type_name: String,
    pub column: Option<String>,
    pub is_key: bool,
    pub line: u32,
}

const BLOCKS: &str = "model view type enum datasource generator";

pub fn parse(text: &str) -> Parsed<Schema> {
    let tokens = tokens::of_braced_language(text);
    let lines: Vec<&[Token]> = tokens.chunk_by(|a, b| a.line == b.line).collect();
    let mut parsed = Parsed::<Schema>::default();
    // A block is found by its first line, so that a lost brace does not take the next block along.
    for block in lines.chunk_by(|_, next| !starts_block(next)) {
        match block[0] {
            [keyword, name, ..] if starts_block(block[0]) && keyword.is_among("model view") => {
                let model = model(name, &block[1..], &mut parsed.problems);
                parsed.value.models.push(model);
            }
            first if starts_block(first) => {}
            first => parsed.problems.push(Problem::new(first[0].line, "a block is expected")),
        }
    }
    for call in tokens.windows(3) {
        if call[0].is("env") && call[1].is("(") && call[2].kind == Kind::Text {
            parsed.value.variables.push((call[2].text.to_owned(), call[2].line));
        }
    }
    parsed
}

fn starts_block(line: &[Token]) -> bool {
    matches!(line, [keyword, _, brace, ..] if keyword.is_among(BLOCKS) && brace.is("{"))
}

fn model(name: &Token, lines: &[&[Token]], problems: &mut Vec<Problem>) -> Model {
    let (line, name) = (name.line, name.text.to_owned());
    let mut model = Model { table: name.clone(), name, line, fields: Vec::new() };
    let (mut keys, mut depth) = (Vec::new(), 0);
    let statements = lines.chunk_by(|line, _| {
        depth = 0.max(depth + line.iter().map(Token::nesting).sum::<isize>());
        depth > 0
    });
    let mut is_closed = false;
    for statement in statements.map(<[_]>::concat) {
        let mut rest = Cursor(&statement);
        is_closed |= statement.last().is_some_and(|last| last.is("}"));
        if rest.eat("@ @ map") {
            model.table = mapped_name(rest).unwrap_or(model.table);
        } else if rest.eat("@ @ id") {
            let list = rest
                .group("(")
                .and_then(|arguments| arguments.after("fields :").unwrap_or(arguments).group("["));
            let names = list.into_iter().flat_map(Cursor::items).filter_map(|item| item.peek());
            keys.extend(names.map(|name| name.text));
        } else if let Some(field) = field(rest) {
            model.fields.push(field);
        } else if !rest.is_at("@ @") && !rest.is_at("}") {
            problems.push(Problem::new(statement[0].line, "a field with a type is expected"));
        }
    }
    if !is_closed && !lines.is_empty() {
        problems.push(Problem::new(line, format!("a bracket in `{}` is not closed", model.name)));
    }
    for field in &mut model.fields {
        field.is_key |= keys.contains(&field.name.as_str());
    }
    model
}

fn field(mut rest: Cursor) -> Option<Field> {
    let line = rest.peek()?.line;
    let name = rest.take(Kind::Word)?.to_owned();
    let mut type_name = rest.take(Kind::Word)?.to_owned();
    // This is `Unsupported("point")`, whose argument is the database's own type.
    if let Some(native) = rest.group("(").and_then(|mut inside| inside.take(Kind::Text)) {
        type_name = format!("{type_name}(\"{native}\")");
    }
    if rest.eat("[ ]") {
        type_name.push_str("[]");
    }
    if rest.eat("?") {
        type_name.push('?');
    }
    let column = rest.after("@ map").and_then(mapped_name).filter(|column| *column != name);
    Some(Field { name, type_name, column, is_key: rest.after("@ id").is_some(), line })
}

fn mapped_name(mut rest: Cursor) -> Option<String> {
    let mut arguments = rest.group("(")?;
    arguments.eat("name :");
    arguments.take(Kind::Text).map(str::to_owned)
}
