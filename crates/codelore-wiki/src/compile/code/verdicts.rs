//! The second look at sentences that are on no page of the wiki: a requirement's, or an answer's.

use codelore_llm::{Request, schema};

use super::prose::one_line;
use super::repair::{REVIEW, operation_for};
use crate::operations::Operation;

pub enum Verdict {
    Keep,
    Replace(String),
    Delete,
}

/// How a prompt shows the sentence with this number, from 1.
pub fn to_check(number: usize, sentence: &str) -> String {
    format!("¶{number} [check] {sentence}")
}

/// `material` has `count` sentences to check, and what they cite.
pub fn request(material: String, count: usize) -> Request {
    let operation = schema::object([
        ("line", schema::one_of((1..=count).map(|number| format!("¶{number}")))),
        ("op", schema::one_of(["keep", "replace", "delete"])),
        ("content", schema::string()),
        ("sources", schema::array(schema::string())),
    ]);
    Request::new("review", REVIEW, material)
        .schema(schema::object([("operations", schema::at_most(count, operation))]))
}

/// One for each of the `count` sentences.
pub fn read(operations: &[Operation], count: usize) -> Result<Vec<Verdict>, String> {
    let verdict = |number: usize| {
        let operation = operation_for(operations, &format!("¶{number}"))?;
        match (operation.op.as_str(), one_line(&operation.content)) {
            ("keep", _) => Ok(Verdict::Keep),
            ("delete", _) => Ok(Verdict::Delete),
            ("replace", text) if text.is_empty() => Err(format!("¶{number} has no content")),
            ("replace", text) => Ok(Verdict::Replace(text)),
            (other, _) => Err(format!("{other:?} is no operation: use keep, replace or delete")),
        }
    };
    (1..=count).map(verdict).collect()
}
