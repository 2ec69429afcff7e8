//! Reads what Gradle's settings and build scripts state literally, in Groovy or Kotlin.
//!
//! Both have Java's comments and strings, so its lexer serves. Nothing is evaluated.

use codelore_facts::{FileId, Project, paths};
use rustc_hash::FxHashMap;

use super::{Dependency, Module};
use crate::lexer::{self, Token};

pub(super) struct Script<'a> {
    is_settings: bool,
    /// In settings, the root project.
    module: Module<'a>,
    /// The paths of the projects that settings include, such as `:data:store`.
    includes: Vec<String>,
    /// The folder of each project that does not lie where its path says.
    moved: FxHashMap<String, String>,
}

/// Settings, or a build script with the usual name or that of its folder.
pub(super) fn is_script(path: &str) -> bool {
    let name = paths::file_name(path);
    let stem = name.strip_suffix(".kts").unwrap_or(name).strip_suffix(".gradle");
    stem.is_some_and(|stem| {
        matches!(stem, "build" | "settings") || stem == paths::file_name(paths::parent(path))
    })
}

/// One module for each folder that has a script or that settings include.
pub(super) fn modules<'a>(project: &Project<'a>, scripts: Vec<Script<'a>>) -> Vec<Module<'a>> {
    let (settings, builds): (Vec<_>, Vec<_>) = scripts.into_iter().partition(|it| it.is_settings);
    let mut modules: FxHashMap<&str, Module<'a>> =
        builds.into_iter().map(|script| (script.module.folder, script.module)).collect();
    for Script { module: root, includes, moved, .. } in settings {
        for path in includes {
            let relative = moved.get(&path).cloned().unwrap_or_else(|| path.replace(':', "/"));
            if let Some(folder) = existing_folder(project, root.folder, &relative) {
                let module = modules.entry(folder).or_default();
                module.folder = folder;
                module.name = path.rsplit(':').next().unwrap_or_default().to_owned();
                module.alias = Some(path);
            }
        }
        let module = modules.entry(root.folder).or_default();
        (module.folder, module.name) = (root.folder, root.name);
        module.manifest = module.manifest.or(root.manifest);
    }
    modules.into_values().collect()
}

fn existing_folder<'a>(project: &Project<'a>, root: &str, relative: &str) -> Option<&'a str> {
    let folder = paths::join(root, relative)?;
    let inside = project.path(project.files_below(&folder).next()?);
    paths::ancestors(inside).find(|&ancestor| ancestor == folder)
}

impl<'a> Script<'a> {
    pub(super) fn parse(file: FileId, path: &'a str, text: &str) -> Script<'a> {
        let folder = paths::parent(path);
        let name = paths::file_name(folder).to_owned();
        let mut script = Script {
            is_settings: paths::file_name(path).starts_with("settings."),
            module: Module { folder, manifest: Some(file), name, ..Module::default() },
            includes: Vec::new(),
            moved: FxHashMap::default(),
        };
        let lexemes = lexer::tokenize(text).lexemes;
        let words: Vec<Word<'_>> = lexemes.iter().map(|it| (it.token, it.span.of(text))).collect();
        let mut depth = 0;
        for (at, &(token, word)) in words.iter().enumerate() {
            depth += i32::from(token == Token::OpenBrace) - i32::from(token == Token::CloseBrace);
            let follows_dot = at > 0 && words[at - 1].0 == Token::Dot;
            script.note(word, &words[at + 1..], depth == 0 && !follows_dot);
        }
        script
    }

    /// Notes what `word` and the words after it declare.
    fn note(&mut self, word: &str, rest: &[Word<'_>], is_top_level: bool) {
        let module = &mut self.module;
        match (word, rest) {
            ("include", _) => {
                let list = rest.iter().take_while(|&&(token, word)| {
                    matches!(token, Token::Comma | Token::OpenParenthesis) || quoted(word).is_some()
                });
                self.includes.extend(list.filter_map(|word| quoted(word.1)).map(project_path));
            }
            ("rootProject", [_, (_, "name"), (Token::Assign, _), (_, name), ..]) => {
                module.name = quoted(name).unwrap_or(&module.name).to_owned();
            }
            ("project", [_, (_, path), _, _, (_, "projectDir"), rest @ ..]) => {
                let folder = rest.iter().take(8).find_map(|word| quoted(word.1));
                if let Some((path, folder)) = quoted(path).zip(folder) {
                    // It often starts with a variable that holds the root, as in `"$rootDir/app"`.
                    let below = folder.split_once('/').filter(|_| folder.starts_with('$'));
                    self.moved.insert(project_path(path), below.map_or(folder, |it| it.1).into());
                }
            }
            ("project", [(Token::OpenParenthesis, _), ..]) => {
                let path = rest.iter().take(4).find_map(|word| quoted(word.1));
                module
                    .dependencies
                    .extend(path.map(|it| Dependency { group: None, name: it.into() }));
            }
            ("projects", [(Token::Dot, _), ..]) => {
                let parts =
                    rest.chunks_exact(2).take(16).take_while(|pair| pair[0].0 == Token::Dot);
                let name = parts.map(|pair| pair[1].1).collect();
                module.dependencies.push(Dependency { group: None, name });
            }
            ("description", _) if is_top_level => module.description = assigned(rest),
            ("group", _) if is_top_level => module.group = assigned(rest),
            ("mainClass" | "mainClassName" | "'Main-Class'" | "\"Main-Class\"", _) => {
                module.main_classes.extend(assigned(rest));
            }
            _ => {
                let coordinates = quoted(word).and_then(|text| text.split_once(':'));
                if let Some((group, rest)) = coordinates.filter(|it| it.0.contains('.')) {
                    let name = rest.split(':').next().unwrap_or_default().to_owned();
                    module.dependencies.push(Dependency { group: Some(group.to_owned()), name });
                }
            }
        }
    }
}

type Word<'text> = (Token, &'text str);

fn quoted(word: &str) -> Option<&str> {
    word.starts_with(['"', '\'']).then(|| word.trim_matches(['"', '\'']))
}

fn project_path(written: &str) -> String {
    written.trim_start_matches(':').to_owned()
}

/// The string in `= "x"`, `.set("x")`, `: "x"`, `to "x"` or `"x"`, on one line.
fn assigned(rest: &[Word<'_>]) -> Option<String> {
    let is_glue = |word: &&Word<'_>| matches!(word.1, "=" | "." | "set" | "(" | ":" | "to" | "]");
    let text = quoted(rest.iter().take(5).find(|word| !is_glue(word))?.1)?;
    let words: Vec<&str> = text.split_whitespace().collect();
    (!words.is_empty()).then(|| words.join(" "))
}
