//! Workflow commands, which GitHub shows beside the lines.

use codelore_api::{Check, InterfaceAction, Review};

use crate::layout::{Text, printable};

#[derive(Clone, Copy)]
pub(crate) enum Level {
    Error,
    Warning,
    Notice,
}

pub(crate) struct Annotations {
    pub(crate) text: Text,
    /// GitHub takes paths from the top of the checkout, which may be above our root.
    prefix: String,
}

impl Annotations {
    pub(crate) fn new(prefix: String) -> Annotations {
        Annotations { text: Text::default(), prefix }
    }

    /// `place` is a path from the root, and a line or 0.
    pub(crate) fn add(
        &mut self,
        level: Level,
        place: Option<(&str, usize)>,
        title: &str,
        message: &str,
    ) {
        let data = |text: &str| printable(text).replace('%', "%25");
        let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
        let level = match level {
            Level::Error => "error",
            Level::Warning => "warning",
            Level::Notice => "notice",
        };
        let place = place.map(|(path, line)| {
            let line = if line > 0 { format!("line={line},") } else { String::new() };
            format!("file={},{line}", property(&format!("{}{path}", self.prefix)))
        });
        self.text.line(&format!(
            "::{level} {}title={}::{}",
            place.unwrap_or_default(),
            property(title),
            data(message)
        ));
    }
}

pub(crate) fn check_annotations(check: &Check, prefix: String) -> Text {
    let mut all = Annotations::new(prefix);
    for violation in &check.violations {
        let message = format!("{}{}", super::check::subject(violation), violation.reason);
        let place = Some((violation.from.as_str(), violation.line as usize));
        all.add(Level::Error, place, super::check::title(violation.rule), &message);
    }
    for clause in &check.unchecked {
        all.add(Level::Warning, None, "Not checked", &codelore_api::wording::sentence(clause));
    }
    all.text.note(check.headline());
    all.text
}

pub(crate) fn review_annotations(review: &Review, prefix: String) -> Text {
    let (mut all, impact) = (Annotations::new(prefix), &review.impact);
    if impact.why_empty().is_none() {
        all.add(Level::Notice, None, "Impact", &impact.headline().join(" "));
    }
    for change in &review.interface {
        let is_removed = change.action == InterfaceAction::Removes;
        let lost =
            change.parts.iter().filter(|part| part.after.is_none()).map(|part| part.name.as_str());
        let lost = lost.collect::<Vec<_>>().join(", ");
        let message = format!("{} {} {}", change.verb(), change.noun(), change.name);
        // What is gone has no line in the file as it is.
        let place = Some((change.path.as_str(), if is_removed { 0 } else { change.line as usize }));
        if is_removed || !lost.is_empty() {
            let lost = if is_removed { lost } else { format!(": removes {lost}") };
            all.add(Level::Warning, place, "Removal", &format!("{message}{lost}."));
        }
    }
    for steps in &review.new_cycles {
        let files: Vec<&str> = steps.iter().chain(steps.first()).map(|edge| &*edge.from).collect();
        all.add(
            Level::Warning,
            Some((files[0], steps[0].line as usize)),
            "New import cycle",
            &files.join(" → "),
        );
    }
    for it in &review.new_dependencies {
        let message = format!("{} now depends on {}.", it.from, it.to);
        all.add(Level::Notice, Some((&it.path, it.line as usize)), "New dependency", &message);
    }
    for it in impact.untested.iter().filter(|_| impact.summary.all_tests > 0) {
        all.add(
            Level::Notice,
            Some((&it.path, it.line as usize)),
            "Untested",
            &format!("No test is known to reach {}.", it.symbol),
        );
    }
    for it in &review.usually_changed {
        let message = format!(
            "{} changed in {} of the last {} commits to this file.",
            it.path, it.together, it.commits
        );
        all.add(Level::Notice, Some((&it.with, 0)), "Usually changes too", &message);
    }
    for it in &review.stale {
        all.add(
            Level::Warning,
            Some((&it.file, it.line)),
            "Stale line",
            &format!("It rests on {}; {}", it.fact.as_ref().unwrap_or(&it.anchor), it.remedy()),
        );
    }
    all.text
}
