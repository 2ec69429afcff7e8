//! What Cargo, Go, Maven and Gradle do of themselves, and what a project adds to them.

use codelore_facts::paths;
use codelore_formats::gradle;
use codelore_formats::tree::{self, Node};

use super::{TaskFile, file_in, folder_with, kinds};
use crate::application::TaskKind::{self, Build, Lint, Run, Test};
use crate::codebase::Codebase;

pub(super) fn cargo(file: &mut TaskFile) {
    let manifest = file.tree(tree::toml);
    let (line, scope) = match (manifest.get("workspace"), manifest.get("package")) {
        (Some(workspace), _) => (workspace.line, " --workspace"),
        // The commands of the workspace above cover it.
        (None, Some(package)) if file.folder_above(&["Cargo.toml"]).is_none() => (package.line, ""),
        _ => return,
    };
    for (kind, name) in [(Build, "build"), (Test, "test"), (Lint, "clippy")] {
        file.add_standard(
            kind,
            name,
            line,
            &format!("cargo {name}{scope}{}", usual_features(&manifest)),
        );
    }
}

/// A crate with the feature `full` leaves most of its code and its tests out without it, and those
/// tests may need its `test-util`.
pub(crate) fn usual_features(manifest: &Node) -> &'static str {
    let has = |feature| manifest.entries_at("features").any(|(name, _)| name == feature);
    match (has("full"), has("test-util")) {
        (true, true) => " --features full,test-util",
        (true, false) => " --features full",
        _ => "",
    }
}

pub(super) fn cargo_aliases(file: &mut TaskFile) {
    file.folder = paths::parent(file.folder);
    for (name, alias) in file.tree(tree::toml).entries_at("alias") {
        let words: Vec<&str> = alias.items().iter().chain([alias]).filter_map(Node::text).collect();
        file.add_named("cargo", name, alias.line, &format!("cargo {}", words.join(" ")));
    }
}

pub(super) fn go(file: &mut TaskFile) {
    let project = file.codebase.project;
    // A module may be there only to pin tools or themes.
    if !project.files_below(file.folder).any(|inner| project.path(inner).ends_with(".go")) {
        return;
    }
    for (kind, name) in [(Build, "build"), (Test, "test"), (Lint, "vet")] {
        file.add_standard(kind, name, 1, &format!("go {name} ./..."));
    }
    if file.is_beside(&[".golangci.yml", ".golangci.yaml", ".golangci.toml", ".golangci.json"]) {
        file.add_standard(Lint, "golangci-lint", 1, "golangci-lint run");
    }
}

/// The nearest wrapper, such as `../mvnw`, or else the tool itself.
pub(crate) fn wrapped(codebase: Codebase<'_>, folder: &str, wrapper: &str, tool: &str) -> String {
    let has_it = |folder| file_in(codebase, folder, &[wrapper]).is_some();
    match paths::ancestors(folder).position(has_it) {
        Some(0) => format!("./{wrapper}"),
        Some(levels) => "../".repeat(levels) + wrapper,
        None => tool.to_owned(),
    }
}

const MAVEN_PLUGINS: [(&str, TaskKind, &str); 8] = [
    ("spring-boot-maven-plugin", Run, "spring-boot:run"),
    ("quarkus-maven-plugin", Run, "quarkus:dev"),
    ("micronaut-maven-plugin", Run, "mn:run"),
    ("jetty-maven-plugin", Run, "jetty:run"),
    ("maven-failsafe-plugin", Test, "verify"),
    ("spotless-maven-plugin", Lint, "spotless:check"),
    ("spring-javaformat-maven-plugin", Lint, "spring-javaformat:validate"),
    ("spotbugs-maven-plugin", Lint, "spotbugs:check"),
];

pub(super) fn maven(file: &mut TaskFile) {
    let (pom, maven) = (file.tree(tree::xml), wrapped(file.codebase, file.folder, "mvnw", "mvn"));
    let is_top = file.folder_above(&["pom.xml"]).is_none();
    if is_top {
        for (kind, goal) in [(Build, "package"), (Test, "test")] {
            file.add_standard(kind, goal, pom.line.max(1), &format!("{maven} {goal}"));
        }
    }
    // A parent's plugins are there for its modules, and it has nothing to run itself.
    let has_code = pom.text_at("packaging") != Some("pom");
    for (_, plugin) in pom.entries_at("build.plugins") {
        let known =
            MAVEN_PLUGINS.iter().find(|(name, ..)| plugin.text_at("artifactId") == Some(name));
        if let Some(&(_, kind, goal)) =
            known.filter(|&&(_, kind, _)| if kind == Run { has_code } else { is_top })
        {
            file.add_standard(kind, goal, plugin.line, &format!("{maven} {goal}"));
        }
    }
}

const GRADLE_PLUGINS: [(&str, TaskKind, &str); 6] = [
    ("org.springframework.boot", Run, "bootRun"),
    ("io.quarkus", Run, "quarkusDev"),
    ("io.micronaut.application", Run, "run"),
    ("application", Run, "run"),
    ("com.diffplug.spotless", Lint, "spotlessCheck"),
    ("checkstyle", Lint, "checkstyleMain"),
];
const GRADLE_SETTINGS: [&str; 2] = ["settings.gradle", "settings.gradle.kts"];
const GRADLE_BUILDS: [&str; 2] = ["build.gradle", "build.gradle.kts"];

pub(super) fn gradle(file: &mut TaskFile) {
    let is_settings = GRADLE_SETTINGS.contains(&file.name());
    if is_settings && file.is_beside(&GRADLE_BUILDS) || paths::file_name(file.folder) == "buildSrc"
    {
        return;
    }
    let gradle = wrapped(file.codebase, file.folder, "gradlew", "gradle");
    let is_top = folder_with(file.codebase, file.folder, &GRADLE_SETTINGS)
        .is_none_or(|top| top == file.folder);
    let add = |file: &mut TaskFile, kind, name: &str, line| {
        file.add_standard(kind, name, line, &format!("{gradle} {name}"))
    };
    if is_top {
        add(file, Build, "build", 1);
        add(file, Test, "test", 1);
    }
    if is_settings {
        return;
    }
    let script = gradle::parse(&file.text());
    for (plugin, line) in &script.plugins {
        let known = GRADLE_PLUGINS
            .iter()
            .find(|(name, kind, _)| name == plugin && (is_top || *kind == Run));
        known.into_iter().for_each(|&(_, kind, name)| add(file, kind, name, *line));
    }
    for (name, line) in &script.tasks {
        // The many small tasks of a module are steps of its build.
        let kind = kinds::of_task(name, "");
        if is_top || matches!(kind, Run | Test) {
            add(file, kind, name, *line);
        }
    }
}
