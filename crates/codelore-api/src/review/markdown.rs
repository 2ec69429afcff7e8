//! A review as a comment for a pull request, which fits a screen until its folds are opened.

use std::collections::HashSet;

use codelore_pages::markdown::{self, code};

use super::{ChangedPart, InterfaceAction, InterfaceChange, InterfaceKind, Review};
use crate::wording::{counted, number, on_one_line, sentence};
use crate::{Change, ChangeKind, Touch};

const MOST_ROWS: usize = 8;
const MOST_NAMES: usize = 6;
/// GitHub refuses a comment of more than 65,536 characters.
const MOST_FOLDED_ROWS: usize = 100;
const LONGEST_COMMANDS: usize = 20_000;

impl Review {
    /// What a reviewer would post.
    pub fn to_markdown(&self) -> String {
        let impact = &self.impact;
        if let Some(why) = impact.why_empty() {
            return sentence(why) + "\n";
        }
        let headline = impact.brief_headline().join(" ");
        let mut text = format!("### Impact\n\n{}\n", markdown::text(&headline));
        let of_kind = |kind| impact.changes.iter().filter(move |change| change.kind == kind);
        section(&mut text, "Interface", self.interface_rows(), MOST_ROWS);
        section(
            &mut text,
            "Migrations",
            of_kind(ChangeKind::Migration).map(change_row).collect(),
            usize::MAX,
        );
        section(&mut text, "Also reaches", self.reached_rows(), MOST_ROWS);
        section(&mut text, "Worth a look", self.concerns(), usize::MAX);
        self.write_tests(&mut text);
        let listed = impact.changes.iter().filter(|change| change.kind != ChangeKind::Generated);
        let mut rows = capped(listed.map(change_row).collect(), MOST_FOLDED_ROWS);
        let generated: Vec<&str> = of_kind(ChangeKind::Generated).map(|it| &*it.path).collect();
        rows.extend((!generated.is_empty()).then(|| {
            format!("{}: {}", counted(generated.len(), "generated file"), names(&generated, 3))
        }));
        fold(&mut text, &counted(impact.summary.changes, "changed file"), &list(&rows));
        text
    }

    /// Removals and changes have a row each, and the rest a row for each sort.
    fn interface_rows(&self) -> Vec<String> {
        let is_plain = |it: &&InterfaceChange| {
            it.parts.is_empty()
                || it.action == InterfaceAction::Adds && it.kind == InterfaceKind::Route
        };
        let mut rows = Vec::new();
        let mut done = Vec::new();
        for change in &self.interface {
            let (verb, noun) = (change.verb(), change.noun());
            if !is_plain(&change) {
                let parts: Vec<String> =
                    change.parts.iter().take(MOST_NAMES).map(|it| part(change, it)).collect();
                let more = change.parts.len() - parts.len();
                let more =
                    if more > 0 { format!("; and {} more", number(more)) } else { String::new() };
                rows.push(format!(
                    "{verb} {noun} {}: {}{more}",
                    code(&change.name),
                    parts.join("; ")
                ));
            } else if !done.contains(&(change.action, change.kind)) {
                done.push((change.action, change.kind));
                let alike = self
                    .interface
                    .iter()
                    .filter(is_plain)
                    .filter(|it| (it.action, it.kind) == (change.action, change.kind));
                let all: Vec<&str> = alike.map(|it| &*it.name).collect();
                let is_handler = change.action == InterfaceAction::Changes;
                let noun = if all.len() == 1 { noun.to_owned() } else { counted(all.len(), noun) };
                let lead = if is_handler { "the code of " } else { "" };
                let most = if change.action == InterfaceAction::Removes {
                    4 * MOST_NAMES
                } else {
                    MOST_NAMES
                };
                rows.push(format!(
                    "{verb} {lead}{noun}{} {}",
                    if all.len() == 1 { "" } else { ":" },
                    names(&all, most)
                ));
            }
        }
        rows
    }

    fn reached_rows(&self) -> Vec<String> {
        let is_listed = |name: &str| self.interface.iter().any(|change| change.name == name);
        let routes =
            self.impact.routes.iter().map(|route| format!("{} {}", route.method, route.url));
        let mut routes: Vec<String> = routes.filter(|name| !is_listed(name)).collect();
        let mut seen = HashSet::new();
        routes.retain(|name| seen.insert(name.clone()));
        let mut rows = Vec::new();
        rows.extend((!routes.is_empty()).then(|| {
            format!("{}: {}", counted(routes.len(), "route"), names(&routes, MOST_NAMES))
        }));
        // Any change to a schema touches all that it declares, and the interface has what really differs.
        for (touch, verb) in [(Touch::Written, "writes"), (Touch::Read, "reads")] {
            let touched = self.impact.entities.iter().filter(|entity| entity.touch == touch);
            let tables: Vec<&str> = touched
                .map(|it| it.table.as_deref().unwrap_or(&it.name))
                .filter(|it| !is_listed(it))
                .collect();
            rows.extend(
                (!tables.is_empty())
                    .then(|| format!("Code that {verb} {}", names(&tables, MOST_NAMES))),
            );
        }
        rows
    }

    fn concerns(&self) -> Vec<String> {
        let (impact, mut rows) = (&self.impact, Vec::new());
        for steps in self.new_cycles.iter().take(MOST_ROWS) {
            let files = steps.iter().chain(steps.first()).map(|edge| code(&edge.from));
            rows.push(format!("New import cycle: {}", files.collect::<Vec<_>>().join(" → ")));
        }
        let dependencies = self.new_dependencies.iter().map(|it| {
            format!(
                "New dependency of {} on {}, at {}",
                code(&it.from),
                code(&it.to),
                code(&format!("{}:{}", it.path, it.line))
            )
        });
        rows.extend(capped(dependencies.collect(), 3));
        if !impact.untested.is_empty() && impact.summary.all_tests > 0 {
            let local: Vec<&str> = impact
                .untested
                .iter()
                .map(|it| it.symbol.split_once('#').map_or(&*it.symbol, |it| it.1))
                .collect();
            rows.push(format!(
                "No test is known to reach {}: {}",
                counted(local.len(), "changed function"),
                names(&local, MOST_NAMES)
            ));
        }
        let usual = self.usually_changed.iter().take(3).map(|it| {
            format!(
                "{} changed in {} of the last {} commits to {}, but not here",
                code(&it.path),
                it.together,
                it.commits,
                code(&it.with)
            )
        });
        rows.extend(usual);
        let unknown = impact
            .changes
            .iter()
            .filter(|it| it.unknown.is_some() && it.kind != ChangeKind::Migration);
        let unknown: Vec<&str> = unknown.map(|change| &*change.path).collect();
        rows.extend(
            (!unknown.is_empty()).then(|| format!("Not followed: {}", names(&unknown, MOST_NAMES))),
        );
        let mut stale: Vec<String> =
            self.stale.iter().map(|it| format!("{}:{}", it.file, it.line)).collect();
        stale.dedup();
        rows.extend((!stale.is_empty()).then(|| {
            format!("{} of the wiki went stale: {}", counted(stale.len(), "line"), names(&stale, 3))
        }));
        rows
    }

    fn write_tests(&self, text: &mut String) {
        let impact = &self.impact;
        let mut rows = Vec::new();
        rows.extend(
            (!impact.likely_tests.is_empty())
                .then(|| format!("First: {}", names(&impact.likely_tests, 3))),
        );
        rows.extend(impact.test_caveats().iter().map(|caveat| markdown::text(&sentence(caveat))));
        section(text, "Tests", rows, MOST_ROWS);
        let commands = impact.test_commands.join("\n");
        let title = format!(
            "Run {} of {}",
            number(impact.summary.tests),
            counted(impact.summary.all_tests, "test file")
        );
        if commands.len() > LONGEST_COMMANDS {
            fold(
                text,
                &title,
                "The commands are too long for a comment. `codelore impact --diff --json` has them.\n",
            );
        } else if !commands.is_empty() {
            let fence = "`".repeat(
                commands.split(|letter| letter != '`').map(str::len).max().unwrap_or(0).max(2) + 1,
            );
            fold(text, &title, &format!("{fence}sh\n{commands}\n{fence}\n"));
        }
    }
}

impl InterfaceChange {
    /// `Removes`, `Changes` or `Adds`.
    #[doc(hidden)]
    pub fn verb(&self) -> &'static str {
        match self.action {
            InterfaceAction::Removes => "Removes",
            InterfaceAction::Changes => "Changes",
            InterfaceAction::Adds => "Adds",
        }
    }

    /// What it is, in a word or two.
    #[doc(hidden)]
    pub fn noun(&self) -> &'static str {
        match self.kind {
            InterfaceKind::Route => "route",
            InterfaceKind::Entity => "table",
            InterfaceKind::Setting => "setting",
            InterfaceKind::Definition => "public definition",
        }
    }
}

fn part(of: &InterfaceChange, part: &ChangedPart) -> String {
    let value = |text: &str| code(&on_one_line(text, 100));
    let name = if of.kind == InterfaceKind::Entity { code(&part.name) } else { part.name.clone() };
    match (&part.before, &part.after) {
        (Some(_), Some(after)) if part.name.is_empty() => format!("now {}", value(after)),
        (Some(before), Some(after)) if !before.is_empty() && !after.is_empty() => {
            format!("{name} from {} to {}", value(before), value(after))
        }
        (Some(_), Some(_)) => format!("changes {name}"),
        (Some(_), None) if of.kind == InterfaceKind::Entity => format!("**removes** {name}"),
        (Some(before), None) => format!("**removes** {name} {}", value(before)),
        (None, Some(after)) if of.action == InterfaceAction::Adds && !after.is_empty() => {
            format!("{name} {}", value(after))
        }
        (None, Some(after)) if of.kind != InterfaceKind::Entity && !after.is_empty() => {
            format!("adds {name} {}", value(after))
        }
        _ => format!("adds {name}"),
    }
}

fn change_row(change: &Change) -> String {
    let mut row = format!("{} {}", change.status, code(&change.path));
    row.extend(change.from.iter().map(|from| format!(" from {}", code(from))));
    if change.kind == ChangeKind::Code && change.status == crate::ChangeStatus::Modified {
        row.extend(
            (!change.changed.is_empty()).then(|| format!(": {}", names(&change.changed, 3))),
        );
        row.extend(
            (!change.removed.is_empty())
                .then(|| format!("; removes {}", names(&change.removed, 3))),
        );
    }
    row
}

fn names(all: &[impl AsRef<str>], most: usize) -> String {
    let shown: Vec<String> = all.iter().take(most).map(|name| code(name.as_ref())).collect();
    match all.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {} more", shown.join(", "), number(more)),
    }
}

fn capped(mut rows: Vec<String>, most: usize) -> Vec<String> {
    if rows.len() > most.saturating_add(1) {
        let more = rows.split_off(most).len();
        rows.push(format!("and {} more", number(more)));
    }
    rows
}

fn list(rows: &[String]) -> String {
    rows.iter().map(|row| format!("- {row}\n")).collect()
}

fn section(text: &mut String, title: &str, mut rows: Vec<String>, most: usize) {
    if rows.is_empty() {
        return;
    }
    let rest = if rows.len() > most.saturating_add(1) { rows.split_off(most) } else { Vec::new() };
    text.push_str(&format!("\n**{title}**\n\n{}", list(&rows)));
    if !rest.is_empty() {
        fold(text, &format!("{} more", number(rest.len())), &list(&capped(rest, MOST_FOLDED_ROWS)));
    }
}

/// `title` is our own words, since it stands in HTML.
fn fold(text: &mut String, title: &str, body: &str) {
    text.push_str(&format!("\n<details><summary>{title}</summary>\n\n{body}\n</details>\n"));
}
