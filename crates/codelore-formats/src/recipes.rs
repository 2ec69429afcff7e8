//! The files that are lists of commands: Makefiles, justfiles and Dockerfiles.

use std::collections::{HashMap, HashSet};

use crate::continued_lines;

#[derive(Debug, Default)]
pub struct Recipe {
    pub name: String,
    pub line: u32,
    /// The arguments that it must be given.
    pub parameters: Vec<String>,
    /// The recipes that run first.
    pub needs: Vec<String>,
    pub script: String,
}

#[derive(Debug, Default)]
pub struct Makefile {
    /// The targets that one asks for by name, without those that only make a file for another.
    pub recipes: Vec<Recipe>,
    /// The paths after `include`.
    pub includes: Vec<String>,
}

fn is_comment(line: &str) -> bool {
    line.starts_with('#')
}

pub fn makefile(text: &str) -> Makefile {
    let (mut file, mut positions) = (Makefile::default(), HashMap::<String, usize>::new());
    let (mut phony, mut current, mut is_in_define) = (HashSet::new(), Vec::new(), false);
    for (number, line) in continued_lines(text, is_comment) {
        let code = line.split('#').next().unwrap_or_default();
        let first = code.split_whitespace().next().unwrap_or_default();
        if is_in_define || first == "define" {
            is_in_define = first != "endef";
        } else if line.starts_with('\t') {
            current.iter().for_each(|&index: &usize| file.recipes[index].add_line(&line));
        } else if matches!(first, "include" | "-include" | "sinclude") {
            file.includes.extend(code.split_whitespace().skip(1).map(str::to_owned));
        } else if let Some((targets, rest)) = make_rule(code) {
            let (needs, inline) = rest.split_once(';').unwrap_or((rest, ""));
            let needs = || needs.split_whitespace().filter(|need| *need != "|").map(str::to_owned);
            phony.extend(needs().filter(|_| targets.trim() == ".PHONY"));
            current.clear();
            for name in targets.split_whitespace().take(MOST_TARGETS) {
                let index = *positions.entry(name.to_owned()).or_insert_with(|| {
                    file.recipes.push(Recipe {
                        name: name.to_owned(),
                        line: number,
                        ..Recipe::default()
                    });
                    file.recipes.len() - 1
                });
                file.recipes[index].needs.extend(needs());
                file.recipes[index].add_line(inline);
                current.push(index);
            }
        } else if code.contains('=') && !first.starts_with("if") {
            current.clear();
        }
    }
    file.recipes.retain(|Recipe { name, needs, script, .. }| {
        !(name.starts_with(['.', '_', '-']) || name.contains(['%', '$', '(', ')', '@']))
            && (phony.contains(name) || !name.contains(['/', '.']) && !script.contains("$@"))
            && !(needs.is_empty() && script.is_empty())
    });
    file
}

/// Each target of a rule gets its own copy of the script.
const MOST_TARGETS: usize = 32;

/// What stands before and after a rule's colon. An assignment may have colons too.
fn make_rule(code: &str) -> Option<(&str, &str)> {
    let (targets, rest) = code.split_once(':')?;
    let rest = rest.trim_start_matches(':');
    let is_whole = targets.matches(['(', '{']).count() == targets.matches([')', '}']).count();
    let assigns = rest.split([';', '$']).next().is_some_and(|needs| needs.contains('='));
    (is_whole && !assigns && !targets.contains('=')).then_some((targets, rest))
}

impl Recipe {
    fn add_line(&mut self, line: &str) {
        let line = line.trim().trim_start_matches(['@', '-', '+']);
        if !line.is_empty() && !is_comment(line) {
            self.script.extend([line, "\n"]);
        }
    }
}

/// The recipes that are not private.
pub fn justfile(text: &str) -> Vec<Recipe> {
    let (mut recipes, mut current) = (Vec::<Recipe>::new(), None::<usize>);
    let (mut is_private, mut is_in_string) = (false, false);
    for (number, line) in continued_lines(text, is_comment) {
        let is_indented = line.starts_with([' ', '\t']);
        let quotes = ["'''", "\"\"\"", "```"].map(|quote| line.matches(quote).count());
        if let Some(index) = current.filter(|_| is_indented) {
            recipes[index].add_line(&line);
        } else if quotes.iter().sum::<usize>() % 2 == 1 && !is_comment(&line) {
            (is_in_string, current) = (!is_in_string, None);
        } else if line.starts_with('[') {
            is_private |=
                line.split(['[', ']', ',']).any(|attribute| attribute.trim() == "private");
        } else if !(is_in_string || is_indented || line.is_empty() || is_comment(&line)) {
            let recipe = just_header(&line, number)
                .filter(|recipe| !is_private && !recipe.name.starts_with('_'));
            (current, is_private) = (recipe.is_some().then_some(recipes.len()), false);
            recipes.extend(recipe);
        }
    }
    recipes
}

fn just_header(line: &str, number: u32) -> Option<Recipe> {
    // Defaults may hold anything, so what is in quotes or brackets is left out.
    let (mut quote, mut depth) = (None, 0_usize);
    let is_bare = |&letter: &char| {
        let was_bare = quote.is_none() && depth == 0;
        match letter {
            _ if quote.is_some() => quote = quote.filter(|&quote| quote != letter),
            '"' | '\'' | '`' => quote = Some(letter),
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        was_bare && quote.is_none() && depth == 0
    };
    let bare: String = line.chars().filter(is_bare).take_while(|&letter| letter != '#').collect();
    let (head, needs) = bare.split_once(':').filter(|(_, rest)| !rest.starts_with('='))?;
    let head = head.replace(" =", "=");
    let mut words = head.trim_start_matches('@').split_whitespace();
    let name = words.next()?.to_owned();
    let required = words.take_while(|word| !word.contains('=') && !word.starts_with('*'));
    Some(Recipe {
        name,
        line: number,
        parameters: required.map(|word| word.trim_start_matches(['+', '$']).to_owned()).collect(),
        needs: needs.split_whitespace().filter(|need| *need != "&&").map(str::to_owned).collect(),
        script: String::new(),
    })
}

#[derive(Debug, Default)]
pub struct Dockerfile {
    /// The paths that it copies from its context, but for patterns.
    pub sources: Vec<String>,
    /// What the image runs.
    pub command: String,
}

pub fn dockerfile(text: &str) -> Dockerfile {
    let (mut sources, mut entry, mut command) = (Vec::new(), Vec::new(), Vec::new());
    for (_, line) in continued_lines(text, is_comment) {
        let Some((instruction, rest)) = line.trim().split_once(char::is_whitespace) else {
            continue;
        };
        let mut words: Vec<String> = serde_json::from_str(rest)
            .unwrap_or_else(|_| rest.split_whitespace().map(str::to_owned).collect());
        match instruction.to_uppercase().as_str() {
            "FROM" => (entry, command) = Default::default(),
            "ENTRYPOINT" => entry = words,
            "CMD" => command = words,
            "COPY" | "ADD" if !rest.contains("--from") => {
                words.pop();
                let is_path =
                    |word: &String| !word.starts_with("--") && !word.contains(['*', '$', ':', '<']);
                sources.extend(words.into_iter().filter(is_path));
            }
            _ => {}
        }
    }
    Dockerfile { sources, command: [entry, command].concat().join(" ") }
}
