//! The commands that run some test files, as they are typed at the root.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use codelore_facts::{FileId, paths};
use codelore_formats::shell::{self, quoted};
use codelore_formats::tree::{self, Node};
use codelore_lang::Language;
use rustc_hash::FxHashMap;

use crate::codebase::Codebase;
use crate::files::tasks::{launcher, package_manager, usual_features, wrapped};
use crate::files::{file_in, folder_with};

#[derive(Debug, Default)]
pub struct TestCommands {
    pub commands: Vec<String>,
    /// The test files for which no runner is known.
    pub left_out: Vec<FileId>,
}

/// A command without the tests that it names.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Runner<'a> {
    folder: &'a str,
    start: String,
    /// What stands between two tests, and before the first unless it is a comma.
    separator: &'static str,
}

/// Each runner's package, its program, what makes it run once, and what stands before a file.
const RUNNERS: [(&str, &str, &str, &str); 6] = [
    ("@angular/cli", "ng test", " --watch=false", " --include "),
    ("react-scripts", "react-scripts test", " --watchAll=false --runTestsByPath", " "),
    ("vitest", "vitest", " --run", " "),
    ("jest", "jest", " --runTestsByPath", " "),
    ("mocha", "mocha", "", " "),
    ("ava", "ava", "", " "),
];

/// A shell takes no longer argument, and the commands are often run by `sh -c`.
const LONGEST_COMMAND: usize = 100_000;

/// `affected` are the files whose examples in doc comments should run too.
pub fn test_commands(
    codebase: Codebase<'_>,
    tests: &[FileId],
    affected: &[FileId],
) -> TestCommands {
    let (texts, manifests, scripts) = Default::default();
    let mut finder = Finder { codebase, texts, manifests, scripts };
    let (mut runs, mut found) = (BTreeMap::<_, BTreeSet<String>>::new(), TestCommands::default());
    for &test in tests {
        match finder.runner(test) {
            Some((runner, name)) => _ = runs.entry(runner).or_default().insert(name),
            None => found.left_out.push(test),
        }
    }
    for runner in affected.iter().filter_map(|&file| finder.doc_runner(file)) {
        runs.entry(runner).or_default().insert("--doc".to_owned());
    }
    for (Runner { folder, start, separator }, names) in runs {
        let mut lines: Vec<String> = Vec::new();
        for name in names {
            match lines.last_mut().filter(|line| line.len() < LONGEST_COMMAND) {
                Some(line) => line.extend([separator, &name]),
                None => lines.push([&start, separator.trim_start_matches(','), &name].concat()),
            }
        }
        found.commands.extend(lines.iter().map(|line| match folder {
            "" => line.trim_end().to_owned(),
            _ => format!("(cd {} && {})", argument(folder), line.trim_end()),
        }));
    }
    found
}

/// A path that neither the shell nor a program takes for something else.
fn argument(path: &str) -> String {
    quoted(&if path.starts_with(['-', '@']) { format!("./{path}") } else { path.to_owned() })
}

struct Finder<'a> {
    codebase: Codebase<'a>,
    texts: FxHashMap<FileId, String>,
    manifests: RefCell<FxHashMap<String, Rc<Node>>>,
    /// By the folder of a package of JavaScript: how its tests are run.
    scripts: FxHashMap<&'a str, Option<Script>>,
}

#[derive(Clone)]
struct Script {
    start: String,
    /// It is empty if the script takes no files.
    separator: &'static str,
}

type Run<'a> = (Runner<'a>, String);

impl<'a> Finder<'a> {
    fn runner(&mut self, test: FileId) -> Option<Run<'a>> {
        let path = self.codebase.project.path(test);
        match Language::of(path)?.frontend().dialects[0].name {
            "python" => self.python(path),
            "go" => self.go(path),
            "rust" => self.cargo(path),
            "java" => self.java(test, path),
            "ruby" => self.ruby(path),
            "php" => self.php(path),
            _ => self.javascript(test, path),
        }
    }

    fn nearest(&self, path: &'a str, names: &[&str]) -> Option<&'a str> {
        folder_with(self.codebase, paths::parent(path), names)
    }

    fn has(&self, folder: &str, name: &str) -> bool {
        file_in(self.codebase, folder, &[name]).is_some()
    }

    fn text(&mut self, folder: &str, name: &str) -> &str {
        let project = self.codebase.project;
        let Some(file) = file_in(self.codebase, folder, &[name]) else { return "" };
        self.texts.entry(file).or_insert_with(|| project.read(file).unwrap_or_default())
    }

    fn python(&mut self, path: &'a str) -> Option<Run<'a>> {
        const SETTINGS: [&str; 5] =
            ["pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg", "setup.py"];
        let mut above = paths::ancestors(paths::parent(path));
        let has_pytest = self.nearest(path, &["conftest.py", "pytest.ini"]).is_some()
            || above.any(|it| SETTINGS.iter().any(|name| self.text(it, name).contains("pytest")));
        let script = ["manage.py", "runtests.py"]
            .into_iter()
            .filter(|_| !has_pytest)
            .find_map(|name| Some((self.nearest(path, &[name])?, name)));
        let folder = script.map(|it| it.0).or(self.nearest(path, &SETTINGS)).unwrap_or_default();
        let (below, launcher) = (paths::below(folder, path)?, launcher(self.codebase, folder));
        let (start, name) = match script {
            Some((_, script)) => {
                let command = if script == "manage.py" { " test" } else { "" };
                (
                    format!("{launcher}python {script}{command}"),
                    below.strip_suffix(".py")?.replace('/', "."),
                )
            }
            None => (format!("{launcher}pytest"), below.to_owned()),
        };
        Some((Runner { folder, start, separator: " " }, argument(&name)))
    }

    fn go(&self, path: &'a str) -> Option<Run<'a>> {
        let folder = self.nearest(path, &["go.mod"])?;
        let package = format!("./{}", paths::below(folder, paths::parent(path))?);
        let runner = Runner { folder, start: "go test".to_owned(), separator: " " };
        Some((runner, quoted(package.trim_end_matches('/'))))
    }

    fn cargo(&mut self, path: &'a str) -> Option<Run<'a>> {
        let folder = self.nearest(path, &["Cargo.toml"])?;
        let parts: Vec<&str> = paths::below(folder, path)?.split('/').collect();
        let manifest = tree::toml(self.text(folder, "Cargo.toml")).value;
        let declared = manifest.get("test").map(Node::items).unwrap_or_default();
        let has_usual_tests = manifest.text_at("package.autotests") != Some("false")
            && declared.iter().all(|test| {
                let usual = test.text_at("name").map(|name| format!("tests/{name}.rs"));
                test.text_at("path").is_none_or(|path| Some(path) == usual.as_deref())
            });
        let has_program = self.has(folder, "src/main.rs");
        let target = match parts[..] {
            ["tests", name] if has_usual_tests => format!("--test {}", quoted(paths::stem(name))),
            ["tests", name, ..]
                if has_usual_tests && self.has(folder, &format!("tests/{name}/main.rs")) =>
            {
                format!("--test {}", quoted(name))
            }
            ["src", "main.rs"] | ["src", "bin", ..] => "--bins".to_owned(),
            ["src", ..] if self.has(folder, "src/lib.rs") && !has_program => "--lib".to_owned(),
            ["src", ..] if has_program && !self.has(folder, "src/lib.rs") => "--bins".to_owned(),
            ["examples", ..] => "--examples".to_owned(),
            ["benches", ..] => "--benches".to_owned(),
            _ => "--tests".to_owned(),
        };
        let start = format!("cargo test{}", usual_features(&manifest));
        Some((Runner { folder, start, separator: " " }, target))
    }

    /// Cargo runs the examples in doc comments only in a call of their own.
    fn doc_runner(&mut self, file: FileId) -> Option<Runner<'a>> {
        let path = self.codebase.project.path(file);
        let folder = self.nearest(path, &["Cargo.toml"]).filter(|_| path.ends_with(".rs"))?;
        let is_in_library =
            paths::below(folder, path)?.starts_with("src/") && self.has(folder, "src/lib.rs");
        let text = self.codebase.project.read(file).filter(|_| is_in_library)?;
        let has_example = text.contains("/// ```") || text.contains("//! ```");
        has_example.then(|| {
            let features = usual_features(&tree::toml(self.text(folder, "Cargo.toml")).value);
            Runner { folder, start: format!("cargo test{features} "), separator: "" }
        })
    }

    fn java(&self, test: FileId, path: &'a str) -> Option<Run<'a>> {
        const GRADLE: [&str; 2] = ["build.gradle", "build.gradle.kts"];
        const SETTINGS: [&str; 2] = ["settings.gradle", "settings.gradle.kts"];
        let facts = self.codebase.project.facts(test);
        let package =
            facts.package.map(|name| format!("{}.", facts.name(name))).unwrap_or_default();
        let class = format!("{package}{}", paths::stem(path));
        let folder = self.nearest(path, &[&["pom.xml"], &GRADLE[..], &SETTINGS[..]].concat())?;
        if !self.has(folder, "pom.xml") {
            // The root's build script may configure a module that has none.
            let (module, in_sources) =
                path.rsplit_once("/src/").or(path.strip_prefix("src/").map(|it| ("", it)))?;
            let start = wrapped(self.codebase, module, "gradlew", "gradle");
            let start = format!("{start} {}", argument(in_sources.split('/').next()?));
            return Some((
                Runner { folder: module, start, separator: " --tests " },
                quoted(&class),
            ));
        }
        let top = paths::ancestors(folder).filter(|it| self.has(it, "pom.xml")).last()?;
        let mut start = wrapped(self.codebase, top, "mvnw", "mvn");
        if top != folder {
            start += &format!(" -am -pl {}", argument(paths::below(top, folder)?));
        }
        start += match paths::stem(path).ends_with("IT") {
            true => " verify -Dfailsafe.failIfNoSpecifiedTests=false -Dit.test=",
            false => " test -Dsurefire.failIfNoSpecifiedTests=false -Dtest=",
        };
        // With the star, its nested classes run too.
        Some((Runner { folder: top, start, separator: "," }, quoted(&format!("{class}*"))))
    }

    /// PHPUnit before 10.4, and Pest on top of it, run the first file and silently pass over the rest.
    fn php(&mut self, path: &'a str) -> Option<Run<'a>> {
        const SETTINGS: [&str; 3] = ["phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"];
        let folder = self.nearest(path, &SETTINGS).or(self.nearest(path, &["composer.json"]))?;
        let top = folder_with(self.codebase, folder, &["composer.json"]).unwrap_or(folder);
        let manifest = tree::json(self.text(top, "composer.json")).value;
        let oldest = |package: &str| -> Option<u32> {
            let releases = manifest.get("require-dev")?.get(package)?.text()?.split('|');
            let major = |it: &str| {
                it.trim_matches([' ', '^', '~', '>', '=']).split('.').next()?.parse().ok()
            };
            releases.filter(|it| !it.is_empty()).map(|it| major(it).unwrap_or(0)).min()
        };
        let (program, takes_several) = match oldest("pestphp/pest") {
            Some(major) => ("pest", major >= 3),
            None => ("phpunit", oldest("phpunit/phpunit").is_some_and(|major| major >= 11)),
        };
        let (start, name) = (format!("vendor/bin/{program}"), argument(paths::below(top, path)?));
        let start = match paths::below(top, folder)? {
            "" => start,
            inner => format!("{start} -c {}", argument(inner)),
        };
        Some(match takes_several {
            true => (Runner { folder: top, start, separator: " " }, name),
            false => (
                Runner { folder: top, start: format!("{start} {name}"), separator: "" },
                String::new(),
            ),
        })
    }

    fn ruby(&self, path: &'a str) -> Option<Run<'a>> {
        let folder = self.nearest(path, &["Gemfile", "Rakefile", ".rspec"]).unwrap_or_default();
        let bundler = if self.has(folder, "Gemfile") { "bundle exec " } else { "" };
        let name = argument(paths::below(folder, path)?);
        let (start, separator, name) = match () {
            _ if path.ends_with("_spec.rb") => (format!("{bundler}rspec"), " ", name),
            _ if self.has(folder, "bin/rails") => ("bin/rails test".to_owned(), " ", name),
            // Ruby runs one file, and hands it the rest.
            _ => (format!("{bundler}ruby -Ilib -Itest {name}"), "", String::new()),
        };
        Some((Runner { folder, start, separator }, name))
    }

    fn javascript(&mut self, test: FileId, path: &'a str) -> Option<Run<'a>> {
        let facts = self.codebase.project.facts(test);
        let imports = |name: &str| facts.imports.iter().any(|it| facts.name(it.specifier) == name);
        let nearest =
            self.nearest(path, &["package.json", "deno.json", "deno.jsonc"]).unwrap_or_default();
        let tool = |folder, command: &str| format!("{} {command}", self.executor(folder));
        let own = if imports("@playwright/test") {
            Some((tool(nearest, "playwright test"), " "))
        } else if paths::stem(path).ends_with(".cy") {
            Some((tool(nearest, "cypress run --spec="), ","))
        } else if imports("bun:test") {
            Some(("bun test".to_owned(), " "))
        } else if self.has(nearest, "deno.json") || self.has(nearest, "deno.jsonc") {
            Some(("deno test".to_owned(), " "))
        } else {
            imports("node:test").then(|| ("node --test".to_owned(), " "))
        };
        let own = own.map(|(start, separator)| (nearest, Script { start, separator }));
        let own = own.or_else(|| Some((nearest, self.special_script(nearest, path)?)));
        let (folder, Script { start, separator }) =
            own.or_else(|| paths::ancestors(nearest).find_map(|it| Some((it, self.script(it)?))))?;
        // Jest passes over a file outside of its root without a word.
        let manifest = self.manifest(folder);
        let root = manifest.text_at("jest.rootDir").and_then(|root| paths::join(folder, root));
        let is_usual =
            self.scripts.get(folder).and_then(Option::as_ref).is_some_and(|it| it.start == start);
        if is_usual && root.is_some_and(|root| paths::below(&root, path).is_none()) {
            return None;
        }
        let name = if separator.is_empty() {
            String::new()
        } else {
            argument(paths::below(folder, path)?)
        };
        Some((Runner { folder, start, separator }, name))
    }

    fn manifest(&self, folder: &str) -> Rc<Node> {
        let parse = || {
            let file = file_in(self.codebase, folder, &["package.json"]);
            let text = file.and_then(|file| self.codebase.project.read(file)).unwrap_or_default();
            Rc::new(tree::json(&text).value)
        };
        self.manifests.borrow_mut().entry(folder.to_owned()).or_insert_with(parse).clone()
    }

    fn manager(&self, folder: &str) -> &'static str {
        package_manager(self.codebase, folder, &self.manifest(folder))
    }

    /// A script for one kind of test, as `test:e2e` is for `app.e2e-spec.ts`, or one that prepares
    /// the tests that it names. It runs whole, as its settings or its patterns choose the files.
    fn special_script(&self, folder: &str, path: &str) -> Option<Script> {
        let (manifest, below) = (self.manifest(folder), paths::below(folder, path)?);
        let is_for_it = |&(name, script): &(&str, &Node)| {
            let commands = shell::commands(script.text().unwrap_or_default());
            let Some(words) = commands.last().map(|last| &last.words) else { return false };
            let is_kind = |kind| below.split(['/', '.', '-', '_']).any(|word| word == kind);
            let is_named = name.strip_prefix("test:").is_some_and(is_kind)
                && words.iter().any(|it| {
                    it == "-c" || it.starts_with("--config") || it.starts_with("--project")
                });
            let covers = |word: &String| {
                let fixed = paths::fixed_part(word).trim_end_matches('/');
                word.contains('*') && !fixed.is_empty() && paths::below(fixed, below).is_some()
            };
            name != "test"
                && words.iter().any(|word| RUNNERS.iter().any(|runner| runner.1 == word))
                && (is_named || commands.len() > 1 && words.iter().any(covers))
        };
        let (name, _) = manifest.entries_at("scripts").find(is_for_it)?;
        Some(Script {
            start: format!("{} run {}", self.manager(folder), argument(name)),
            separator: "",
        })
    }

    fn executor(&self, folder: &str) -> &'static str {
        match self.manager(folder) {
            "pnpm" => "pnpm exec",
            "yarn" => "yarn",
            "bun" => "bunx",
            _ => "npx",
        }
    }

    fn script(&mut self, folder: &'a str) -> Option<Script> {
        if !self.scripts.contains_key(folder) {
            let script = self.find_script(folder);
            self.scripts.insert(folder, script);
        }
        self.scripts[folder].clone()
    }

    fn find_script(&mut self, folder: &str) -> Option<Script> {
        let manifest = self.manifest(folder);
        let (manager, script) =
            (self.manager(folder), manifest.text_at("scripts.test").unwrap_or_default());
        let commands = shell::commands(script);
        let runs = |program: &str| {
            format!(" {} ", script.replace('/', " ")).contains(&format!(" {program} "))
        };
        let is_needed = |package: &str| {
            ["devDependencies", "dependencies"]
                .iter()
                .any(|it| manifest.get(it).is_some_and(|it| it.get(package).is_some()))
        };
        let named = RUNNERS.iter().find(|it| runs(it.1));
        let Some(&(_, program, once, separator)) =
            named.or(RUNNERS.iter().find(|it| is_needed(it.0)))
        else {
            let is_real = !script.is_empty() && !script.contains("no test specified");
            return is_real.then(|| Script { start: format!("{manager} run test"), separator: "" });
        };
        // The script may set what the tests need, unless it chooses them itself.
        let chooses = |word: &String| word.contains('*') || word.starts_with("--watch");
        let start = match &commands[..] {
            [only] if named.is_some() && !only.words.iter().any(chooses) => {
                format!("{manager} run test{}", if manager == "npm" { " --" } else { "" })
            }
            _ => format!("{} {program}", self.executor(folder)),
        };
        Some(Script { start: start + once, separator })
    }
}
