//! The flags of the standard library, pflag, cobra and urfave/cli.

use super::commands::{COBRA, URFAVE};
use super::{in_package, last_name, only};
use crate::application::{Setting, SettingKind, Topic, UNKNOWN_PART};
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Call, Run, Value, Watch};
use crate::settings::shown;

const PFLAG: &str = "github.com/spf13/pflag";

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        names: &["flag", PFLAG, COBRA, URFAVE],
        telling: |path| {
            let is_ours =
                ["flag", PFLAG, COBRA, URFAVE].iter().any(|it| in_package(it, path).is_some());
            let is_literal = in_package(URFAVE, path).is_some_and(|name| !name.contains('.'));
            (is_ours && !is_literal).then(|| only(layout(path).map(|layout| layout.name)))
        },
        ..Watch::NOTHING
    },
    apply,
};

/// The types of values that a flag may have. Most have a slice too.
const TYPES: &[&str] = &[
    "Bool",
    "BytesBase64",
    "BytesHex",
    "Duration",
    "Float32",
    "Float64",
    "IP",
    "IPMask",
    "IPNet",
    "Int",
    "Int8",
    "Int16",
    "Int32",
    "Int64",
    "String",
    "StringArray",
    "StringToInt",
    "StringToInt64",
    "StringToString",
    "Text",
    "Uint",
    "Uint8",
    "Uint16",
    "Uint32",
    "Uint64",
];

/// The positions of the arguments of a function that defines a flag.
struct Layout {
    name: usize,
    default: Option<usize>,
    about: usize,
}

/// Such a function is named `TYPE[Var][P]`. With `Var` it takes a pointer first, and with `P` a letter too.
fn layout(path: &str) -> Option<Layout> {
    let function = last_name(path);
    let owner = path.strip_suffix(function)?.strip_suffix('.')?;
    let is_set = ["flag", PFLAG].contains(&owner)
        || ["FlagSet()", "Flags()", ".CommandLine"].iter().any(|end| owner.ends_with(end));
    let without_letter = function.strip_suffix('P').filter(|_| function != "IP");
    let rest = without_letter.unwrap_or(function);
    let (value_type, name) = rest.strip_suffix("Var").map_or((rest, 0), |rest| (rest, 1));
    let next = name + 1 + usize::from(without_letter.is_some());
    match value_type.trim_end_matches("Slice") {
        _ if !is_set => None,
        "" | "BoolFunc" | "Count" | "Func" => Some(Layout { name, default: None, about: next }),
        other => {
            TYPES.contains(&other).then_some(Layout { name, default: Some(next), about: next + 1 })
        }
    }
}

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    for call in run.calls().filter(|call| !call.is_write()) {
        let path = call.path();
        if let Some(layout) = layout(&path) {
            let dashes = if path.starts_with("flag.") { "-" } else { "--" };
            let default = layout.default.and_then(|position| call.at(position));
            declare(call, dashes, [call.at(layout.name), default, call.at(layout.about)], found);
        } else if in_package(URFAVE, &path)
            .is_some_and(|name| name.ends_with("Flag") && name != "Flag")
            && call.keyword("Name").is_some()
        {
            let flag =
                declare(call, "--", ["Name", "Value", "Usage"].map(|it| call.keyword(it)), found);
            let sources = call.keyword("Sources").and_then(Value::call);
            let sources = sources.filter(|maker| maker.name() == "EnvVars").map(Call::arguments);
            let listed = ["EnvVar", "EnvVars"].into_iter().filter_map(|field| call.keyword(field));
            for list in listed.flat_map(Value::one_or_many).chain(sources.unwrap_or_default()) {
                // The first version has them in one string.
                let list = list.text().unwrap_or_default();
                let names = list.split(',').map(str::trim).filter(|name| !name.is_empty());
                found.settings.extend(names.zip(flag.iter().cycle()).map(|(name, flag)| Setting {
                    kind: SettingKind::Env,
                    name: name.to_owned(),
                    ..flag.clone()
                }));
            }
        }
    }
}

fn declare(
    call: Call<'_, '_>,
    dashes: &str,
    [name, default, about]: [Option<Value<'_, '_>>; 3],
    found: &mut Findings,
) -> Option<Setting> {
    let (place, first) = (call.place_of(name?), found.settings.len());
    for name in name?.texts() {
        if name.contains(UNKNOWN_PART) {
            found.not_followed(Topic::Settings, "a flag whose name is not known", place);
            continue;
        }
        // In the first version of urfave/cli, its other names follow.
        let name = format!("{dashes}{}", name.split(',').next().unwrap_or_default());
        found.settings.push(Setting {
            default: default.and_then(shown_default),
            about: about.and_then(Value::text).filter(|about| !about.is_empty()),
            ..Setting::new(SettingKind::Flag, name, place)
        });
    }
    found.settings.get(first).cloned()
}

/// A span of time is shown as it is written.
fn shown_default(default: Value<'_, '_>) -> Option<String> {
    let is_time = |named: &crate::run::Named| {
        ["Millisecond", "Second", "Minute", "Hour"]
            .iter()
            .any(|unit| named.is(&format!("time.{unit}")))
    };
    let text =
        shown(default).or_else(|| default.named().iter().any(is_time).then(|| default.written()));
    text.filter(|text| !text.is_empty())
}
