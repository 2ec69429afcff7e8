//! The flags, variables and subcommands that clap and StructOpt derive from types.

use codelore_facts::{Kind, SymbolId};
use rustc_hash::FxHashSet;

use super::programs::{MOST_SUBCOMMANDS, Program};
use super::syntax::{Options, Type, derives, in_style};
use crate::application::{Setting, SettingKind, Task, Topic};
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Declaration, Run, Watch};
use crate::settings::shown;

const ATTRIBUTES: &[&str] = &["arg", "command", "clap", "structopt"];

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        names: paths! {
            "clap": "Parser" "Args" "Subcommand" "Clap" "StructOpt";
            "clap_derive": "Parser" "Args" "Subcommand";
            "structopt": "StructOpt";
        },
        ..Watch::NOTHING
    },
    apply,
};

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let has_derive = |class, names: &[&str]| {
        ["clap", "clap_derive", "structopt"].iter().any(|top| derives(class, top, names))
    };
    let mut classes = run.declarations();
    classes.retain(|&it| {
        it.is_class() && has_derive(it, &["Parser", "Args", "Subcommand", "Clap", "StructOpt"])
    });
    let mut inner = FxHashSet::default();
    for &class in &classes {
        let variants = class.parts().into_iter().filter(|part| part.is_class());
        for owner in [class].into_iter().chain(variants) {
            for field in owner.parts().into_iter().filter(|part| part.is_field()) {
                read_field(field, [owner, class], found);
                inner.extend(included(run, field));
            }
        }
    }
    for class in classes.into_iter().filter(|&it| has_derive(it, &["Parser", "Clap", "StructOpt"]))
    {
        let Some(symbol) = class.symbol().filter(|symbol| !inner.contains(symbol)) else {
            continue;
        };
        let name = Options::of(class, ATTRIBUTES).text("name");
        let program = Program::of(run, symbol.file, Some(symbol), name);
        let mut walk = Walk {
            run,
            program,
            around: Vec::new(),
            room: MOST_SUBCOMMANDS,
            tasks: &mut found.tasks,
        };
        walk.type_(symbol, &[]);
    }
}

/// `owners` are the variant or struct that has the field, and then the type around that.
fn read_field(field: Declaration<'_, '_>, owners: [Declaration<'_, '_>; 2], found: &mut Findings) {
    let options = Options::of(field, ATTRIBUTES);
    let style = |key: &str, usual: &str| {
        let inherited = owners.iter().find_map(|&owner| Options::of(owner, ATTRIBUTES).text(key));
        options.text(key).or(inherited).unwrap_or_else(|| usual.to_owned())
    };
    let id = options.text("id").or_else(|| options.text("name"));
    let name = |key: &str, style: String| match options.value(key) {
        Some(given) => given.text(),
        None => Some(id.clone().unwrap_or_else(|| in_style(field.name(), &style))),
    };
    let mut names = Vec::new();
    if options.has("long") {
        names.push((
            SettingKind::Flag,
            name("long", style("rename_all", "kebab"))
                .map(|it| format!("--{}", it.trim_start_matches('-'))),
        ));
    } else if options.has("short") {
        let letter = name("short", style("rename_all", "kebab"))
            .and_then(|it| it.chars().find(|&it| it != '-'));
        names.push((SettingKind::Flag, letter.map(|letter| format!("-{letter}"))));
    }
    if options.has("env") {
        names.push((SettingKind::Env, name("env", style("rename_all_env", "screaming_snake"))));
    }
    let defaults = [
        "default_value",
        "default_value_t",
        "default_value_os_t",
        "default_values",
        "default_values_t",
    ];
    let default = defaults.iter().find_map(|key| options.value(key)).and_then(shown);
    let about = options.text("help").or_else(|| field.summary());
    for (kind, name) in names {
        match name {
            Some(name) => found.settings.push(Setting {
                default: default.clone(),
                about: about.clone(),
                ..Setting::new(kind, name, field.place())
            }),
            None => found.not_followed(
                Topic::Settings,
                "a setting whose name is not known",
                field.place(),
            ),
        }
    }
}

/// The type whose arguments or subcommands a field adds to its command.
fn included(run: &Run<'_>, field: Declaration<'_, '_>) -> Option<SymbolId> {
    let options = Options::of(field, ATTRIBUTES);
    let is_included = field.name() == "0" || options.has("flatten") || options.has("subcommand");
    Type::of(field).filter(|_| is_included)?.own(run)
}

struct Walk<'w, 'a> {
    run: &'w Run<'a>,
    program: Program,
    around: Vec<SymbolId>,
    room: usize,
    tasks: &'w mut Vec<Task>,
}

impl Walk<'_, '_> {
    /// Lists the subcommands that a type adds after `words`.
    fn type_(&mut self, symbol: SymbolId, words: &[String]) {
        let Some(class) = self.run.declaration(symbol) else { return };
        if self.around.contains(&symbol) || self.room == 0 {
            return;
        }
        self.room -= 1;
        self.around.push(symbol);
        if self.run.codebase().project.definition(symbol).kind == Kind::Enum {
            let style = Options::of(class, ATTRIBUTES).text("rename_all");
            for variant in class.parts() {
                self.variant(variant, style.as_deref().unwrap_or("kebab"), words);
            }
        } else {
            self.fields(class, words);
        }
        self.around.pop();
    }

    fn variant(&mut self, variant: Declaration<'_, '_>, style: &str, words: &[String]) {
        let options = Options::of(variant, ATTRIBUTES);
        if options.has("flatten") {
            self.fields(variant, words);
        } else if !options.has("skip") && !options.has("external_subcommand") {
            let name = options.text("name").unwrap_or_else(|| in_style(variant.name(), style));
            let (words, about) =
                ([words, &[name]].concat(), options.text("about").or_else(|| variant.summary()));
            self.tasks.push(self.program.subcommand(&words, variant.place(), about));
            self.fields(variant, &words);
        }
    }

    fn fields(&mut self, owner: Declaration<'_, '_>, words: &[String]) {
        for inner in owner.parts().into_iter().filter_map(|field| included(self.run, field)) {
            self.type_(inner, words);
        }
    }
}
