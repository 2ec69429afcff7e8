//! Why a list of routes, entities, settings or tasks may be incomplete.

use codelore_frameworks::{GapCause, Topic};
use codelore_index::{FileMap, Filters, Role};
use codelore_lang::paths;
use codelore_text::secrets::mask;
use serde::Serialize;

use super::Namer;
use crate::UnreadLanguage;
use crate::analyze::not_checked_out;

/// What could hide more than a list shows. It is the same whatever words filter the list.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Gaps {
    /// The frameworks that are imported and have no rule, each at its first import.
    pub frameworks: Vec<Gap>,
    /// The languages of the project's own code that are not read.
    pub languages: Vec<UnreadLanguage>,
    /// What a rule met and could not follow.
    pub not_followed: Vec<Gap>,
    /// How many files and folders are not checked out.
    pub not_checked_out: usize,
    /// Whether patterns to include or exclude are in force.
    pub has_filters: bool,
}

/// A place behind which there may be more.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Gap {
    /// A framework's name, or a phrase such as `a router that is not known`.
    pub what: String,
    /// From the root.
    pub path: String,
    /// From 1.
    pub line: u32,
}

impl Namer<'_> {
    pub(super) fn gaps(self, topic: Topic) -> Gaps {
        let mut gaps = Gaps {
            languages: unread_languages(self.map, topic),
            not_checked_out: not_checked_out(self.map).len(),
            has_filters: *self.map.filters() != Filters::default(),
            ..Gaps::default()
        };
        for gap in self.application.gaps.iter().filter(|gap| gap.topic == topic) {
            let (list, what) = match &gap.cause {
                GapCause::NoRule(name) => (&mut gaps.frameworks, name),
                GapCause::NotFollowed(what) => (&mut gaps.not_followed, what),
            };
            let (path, line) = (self.path(gap.place.file), gap.place.line);
            list.push(Gap { what: mask(what).into_owned(), path, line });
        }
        gaps.frameworks.dedup_by(|a, b| a.what == b.what);
        gaps.not_followed.dedup();
        gaps
    }
}

/// A warning that every repository earns with one script would teach people to pass over it.
fn unread_languages(map: &FileMap, topic: Topic) -> Vec<UnreadLanguage> {
    const OF_SCRIPTS: [&str; 5] = ["AWK", "Batch", "Nix", "PowerShell", "Shell"];
    const BUILD_WRAPPERS: [&str; 2] = ["gradlew", "mvnw"];
    const OF_NO_PROGRAM: [&str; 5] = ["GLSL", "HLSL", "SQL", "Terraform", "WGSL"];
    let matters = |name: &str| {
        !OF_NO_PROGRAM.contains(&name)
            && (matches!(topic, Topic::Settings | Topic::Tasks) || !OF_SCRIPTS.contains(&name))
    };
    let languages = map.unread_languages().into_iter().filter(|language| matters(language.name));
    let counted = languages.map(|language| {
        let paths = language.files.iter().map(|&file| map.path(file));
        let roles =
            paths.filter(|path| !BUILD_WRAPPERS.contains(&paths::stem(path))).map(Role::of_path);
        let own = roles.filter(|role| !matches!(role, Role::Test | Role::Example | Role::Vendored));
        UnreadLanguage { language: language.name, files: own.count() }
    });
    counted.filter(|language| language.files > 0).collect()
}
