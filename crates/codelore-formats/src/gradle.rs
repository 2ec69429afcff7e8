//! What a Gradle script, in Groovy or Kotlin, declares in so many words.

use crate::tokens::{self, Cursor, Kind};

/// Each name has its line.
#[derive(Debug, Default)]
pub struct Script {
    /// The ids of those that it applies.
    pub plugins: Vec<(String, u32)>,
    pub tasks: Vec<(String, u32)>,
}

pub fn parse(text: &str) -> Script {
    let (tokens, mut script) = (tokens::of_braced_language(text), Script::default());
    let mut rest = Cursor(&tokens);
    while let Some(first) = rest.peek() {
        if rest.eat("plugins") {
            let block = rest.group("{").map_or(&[][..], |block| block.0);
            let lines = block.chunk_by(|a, b| a.line == b.line);
            script.plugins.extend(
                lines.filter_map(|line| Some((plugin(Cursor(line))?.to_owned(), line[0].line))),
            );
        } else if rest.eat("apply plugin :") {
            script.plugins.extend(rest.take(Kind::Text).map(|id| (id.to_owned(), first.line)));
        } else if rest.eat("tasks . register") || rest.eat("tasks . create") {
            _ = rest.eat("<") && rest.bump().is_some() && rest.eat(">");
            let name = rest.group("(").and_then(|mut arguments| arguments.take(Kind::Text));
            let name = name.filter(|name| !name.contains('$'));
            script.tasks.extend(name.map(|name| (name.to_owned(), first.line)));
        } else if rest.eat("task") {
            script.tasks.extend(rest.take(Kind::Word).map(|name| (name.to_owned(), first.line)));
        } else {
            // What stands in a block may hold for other projects, or under a condition.
            rest.skip();
        }
    }
    script
}

fn plugin<'a>(mut line: Cursor<'_, 'a>) -> Option<&'a str> {
    if line.after("apply false").or(line.after("apply ( false")).is_some() {
        return None;
    } else if !line.eat("id") {
        return line.take(Kind::Word);
    }
    line.eat("(");
    line.take(Kind::Text)
}
