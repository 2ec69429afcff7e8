//! The settings classes of pydantic, in its first version and in pydantic-settings.

use codelore_facts::{Relation, SymbolId};

use super::classes::{self, markers, name_in, texts_of};
use crate::application::{Place, Setting, SettingKind, Topic};
use crate::codebase::Purpose;
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Call, Declaration, Named, Run, Value, Watch};
use crate::settings::shown;

const PACKAGES: &[&str] = &["pydantic", "pydantic_settings"];
const MOST_NESTING: usize = 4;

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        needs: PACKAGES,
        names: &[
            "pydantic_settings.BaseSettings",
            "pydantic_settings.main.BaseSettings",
            "pydantic.BaseSettings",
            "pydantic.v1.BaseSettings",
        ],
        ..Watch::NOTHING
    },
    apply,
};

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let all = classes::heirs(run, &[], |class| has_base(run, class, "BaseSettings"));
    let is_made = |class| run.users(class).iter().any(|(_, used)| used.relation == Relation::Calls);
    let is_only_a_base = |class| {
        !is_made(class) && run.descendants(class).iter().any(|heir| all.binary_search(heir).is_ok())
    };
    for &class in all.iter().filter(|&&class| !is_only_a_base(class)) {
        let lineage = classes::lineage(run, class);
        let prefix = option(&lineage, "env_prefix");
        if let Some(unknown) = prefix.filter(|prefix| prefix.text().is_none()) {
            found.not_followed(
                Topic::Settings,
                "settings whose prefix is not known",
                unknown.place(),
            );
            continue;
        }
        let naming = Naming {
            run,
            delimiter: option(&lineage, "env_nested_delimiter").and_then(Value::text),
            keeps_case: option(&lineage, "case_sensitive").is_some_and(Value::is_true),
        };
        naming.read(&lineage, &prefix.and_then(Value::text).unwrap_or_default(), 0, found);
    }
}

fn has_base(run: &Run<'_>, class: SymbolId, name: &str) -> bool {
    run.outside_bases(class).iter().any(|base| name_in(PACKAGES, base) == Some(name))
}

/// An option of the class's configuration, however that is written. A class inherits each by itself.
fn option<'run, 'a>(lineage: &[Declaration<'run, 'a>], name: &str) -> Option<Value<'run, 'a>> {
    lineage.iter().find_map(|class| {
        let config = class.part("model_config").and_then(Declaration::value);
        let in_config = || config?.field(name).or_else(|| config?.call()?.keyword(name));
        class.keyword(name).or_else(in_config).or_else(|| class.part("Config")?.part(name)?.value())
    })
}

struct Naming<'run, 'a> {
    run: &'run Run<'a>,
    delimiter: Option<String>,
    keeps_case: bool,
}

impl Naming<'_, '_> {
    fn read(
        &self,
        lineage: &[Declaration<'_, '_>],
        prefix: &str,
        depth: usize,
        found: &mut Findings,
    ) {
        for field in
            classes::members(lineage).into_iter().filter(|&member| is_setting(self.run, member))
        {
            let described = markers(field)
                .into_iter()
                .find(|call| name_in(PACKAGES, &call.path()) == Some("Field"));
            // An alias takes the place of the prefix too, but not of the fields around a nested one.
            let aliases = described.map(aliases).unwrap_or_default();
            let names: Vec<String> = match aliases.is_empty() {
                true => vec![format!("{prefix}{}", field.name())],
                false => aliases
                    .iter()
                    .map(|alias| format!("{}{alias}", if depth > 0 { prefix } else { "" }))
                    .collect(),
            };
            let types = field.types().iter().filter_map(Named::symbol).collect::<Vec<_>>();
            let is_plain = field.type_text().is_some_and(|written| {
                !written.replace("Optional[", "").replace("Annotated[", "").contains('[')
            });
            let inner = types.into_iter().find(|&class| {
                is_plain
                    && ["BaseModel", "BaseSettings"]
                        .iter()
                        .any(|base| has_base(self.run, class, base))
            });
            match inner.zip(self.delimiter.as_ref()).filter(|_| depth < MOST_NESTING) {
                Some((inner, delimiter)) => self.read(
                    &classes::lineage(self.run, inner),
                    &format!("{}{delimiter}", names[0]),
                    depth + 1,
                    found,
                ),
                // Settings inside settings read their own variables.
                None if inner.is_some_and(|inner| has_base(self.run, inner, "BaseSettings")) => {}
                None => found
                    .settings
                    .extend(names.into_iter().map(|name| self.setting(name, field, described))),
            }
        }
    }

    fn setting(
        &self,
        name: String,
        field: Declaration<'_, '_>,
        described: Option<Call<'_, '_>>,
    ) -> Setting {
        let uses = field.symbol().map(|symbol| self.run.users(symbol)).unwrap_or_default().iter();
        let own =
            uses.filter(|(file, _)| self.run.codebase().purpose(*file) == Purpose::Application);
        Setting {
            default: field
                .value()
                .and_then(shown)
                .or_else(|| shown(described?.argument(0, "default")?)),
            about: described
                .and_then(|call| call.keyword("description")?.text())
                .or_else(|| field.summary()),
            also_at: own
                .map(|&(file, used)| Place { file, line: used.line, inside: used.from })
                .collect(),
            ..Setting::new(
                SettingKind::Env,
                if self.keeps_case { name } else { name.to_uppercase() },
                field.place(),
            )
        }
    }
}

/// The first version takes a variable with no written type for a field too.
fn is_setting(run: &Run<'_>, member: Declaration<'_, '_>) -> bool {
    let is_named =
        member.is_field() && !member.name().starts_with('_') && member.name() != "model_config";
    is_named
        && match member.type_text() {
            Some(written) => !classes::words(&written).any(|word| word == "ClassVar"),
            None => {
                let class =
                    member.symbol().and_then(|field| run.codebase().project.parent_of(field));
                let is_old = class.is_some_and(|class| {
                    run.outside_bases(class).iter().any(|base| base.starts_with("pydantic."))
                });
                is_old
                    && member.value().is_some_and(|value| {
                        shown(value).is_some()
                            || value.is_nothing()
                            || value.path().is_some_and(|path| path.ends_with("Field()"))
                    })
            }
        }
}

fn aliases(field: Call<'_, '_>) -> Vec<String> {
    let alias =
        ["env", "validation_alias", "alias"].into_iter().find_map(|keyword| field.keyword(keyword));
    match alias.and_then(Value::call).filter(|made| made.name() == "AliasChoices") {
        Some(choices) => choices.arguments().into_iter().filter_map(Value::text).collect(),
        None => texts_of(alias),
    }
}
