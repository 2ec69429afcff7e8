//! The help that `.env.example` and its kin give on the variables that an application reads.
//!
//! Such a file also names variables of other programs, and its values are examples and no defaults.

use codelore_facts::paths;
use codelore_formats::pairs;
use codelore_text::secrets::{MASK, is_secret_file, mask};
use rustc_hash::FxHashMap;

use crate::application::{SettingKind, Topic};
use crate::codebase::Codebase;
use crate::findings::Findings;
use crate::settings::masked;

const MARKS: [&str; 5] = ["example", "sample", "template", "tmpl", "dist"];

pub(super) fn explain(codebase: Codebase<'_>, found: &mut Findings) {
    if !found.settings.iter().any(|setting| setting.kind == SettingKind::Env) {
        return;
    }
    let mut helps: FxHashMap<String, String> = FxHashMap::default();
    for (file, _) in codebase.own_files().filter(|&(_, path)| is_example(path)) {
        let text = found.text_of(codebase, file, Topic::Settings).unwrap_or_default();
        for (pair, comment) in pairs::dotenv(&text) {
            let value = masked(&pair.name, &pair.value);
            let example = (!value.is_empty() && !value.contains(MASK))
                .then(|| format!("(for example {value})"));
            let comment = Some(mask(&comment).into_owned()).filter(|comment| !comment.is_empty());
            let parts: Vec<String> = comment.into_iter().chain(example).collect();
            if !parts.is_empty() {
                helps.entry(pair.name).or_insert(parts.join(" "));
            }
        }
    }
    // A help text in the code wins, wherever it stands.
    let variables = found.settings.iter().filter(|setting| setting.kind == SettingKind::Env);
    for setting in variables.filter(|setting| setting.about.is_some()) {
        helps.remove(&setting.name);
    }
    for setting in found.settings.iter_mut().filter(|setting| setting.kind == SettingKind::Env) {
        setting.about = setting.about.take().or_else(|| helps.get(&setting.name).cloned());
    }
}

fn is_example(path: &str) -> bool {
    let parts = || paths::file_name(path).split(['.', '-', '_']);
    let ends_well = |last: &str| last == "env" || MARKS.contains(&last);
    path.contains("env")
        && parts().any(|part| part == "env")
        && parts().any(|part| MARKS.contains(&part))
        && (paths::file_name(path).starts_with(".env")
            || parts().next_back().is_some_and(ends_well))
        && !is_secret_file(path)
}
