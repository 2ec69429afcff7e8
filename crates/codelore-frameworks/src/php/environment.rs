//! `getenv`, `$_ENV`, Laravel's `env`, and Symfony's `%env(NAME)%`.

use codelore_facts::paths;

use crate::application::{Place, Setting, SettingKind};
use crate::codebase::Codebase;
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Run, Watch};

const READERS: &[&str] = &["getenv", "env", "Illuminate.Support.Env.get"];

pub(super) const RULE: Rule =
    Rule { watch: Watch { names: READERS, tables: &["$_ENV"], ..Watch::NOTHING }, apply };

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    for call in
        run.calls().filter(|call| call.is_read() || READERS.iter().any(|path| call.is(path)))
    {
        // The second argument of `getenv` says where to look.
        let default = call.argument(1, "default").filter(|_| !call.is("getenv"));
        call.at(0)
            .into_iter()
            .for_each(|name| found.read_setting(SettingKind::Env, call, name, default));
    }
}

/// The files below `config` name a variable after its processors, as in `%env(int:PORT)%`.
pub(super) fn read_placeholders(codebase: Codebase<'_>, found: &mut Findings) {
    let is_configuration = |path: &str| {
        matches!(paths::extension(path), Some("yaml" | "yml" | "xml" | "php"))
            && paths::ancestors(paths::parent(path)).any(|folder| {
                paths::file_name(folder) == "config"
                    && crate::files::file_in(codebase, folder, &["bundles.php"]).is_some()
            })
    };
    for (file, _) in codebase.own_files().filter(|(_, path)| is_configuration(path)) {
        let text = codebase.project.read(file).unwrap_or_default();
        for (number, line) in (1..)
            .zip(text.lines())
            .filter(|(_, line)| !line.trim_start().starts_with(['#', '/', '*']))
        {
            let names = line
                .split("%env(")
                .skip(1)
                .filter_map(|rest| rest.split_once(")%")?.0.rsplit(':').next());
            let place = Place::line_of(file, number);
            found
                .settings
                .extend(names.map(|name| Setting::new(SettingKind::Env, name.to_owned(), place)));
        }
    }
}
