//! The keys of viper, and the environment variables that it takes them from.

use codelore_facts::SymbolId;
use rustc_hash::FxHashMap;

use super::structs::{self, MOST_NESTING};
use super::{in_package, is_of_package, last_name};
use crate::application::{Setting, SettingKind, Topic, UNKNOWN_PART};
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Call, Run, Value, ValueId, Watch};

const VIPER: &str = "github.com/spf13/viper";

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        objects: &["github.com/spf13/viper.New", "github.com/spf13/viper.Viper"],
        names: &[VIPER, "github.com/spf13/viper.Viper().GetString"],
        telling: |path| {
            let name = last_name(in_package(VIPER, path)?);
            let is_told = takes_key(name) || ["SetEnvPrefix", "Sub", "Unmarshal"].contains(&name);
            Some(if is_told { &[0] } else { &[] })
        },
        ..Watch::NOTHING
    },
    apply,
};

fn takes_key(name: &str) -> bool {
    name.starts_with("Get") && !["GetViper", "GetEnvPrefix"].contains(&name)
        || ["BindEnv", "BindPFlag", "IsSet", "MustBindEnv", "SetDefault", "UnmarshalKey"]
            .contains(&name)
}

/// The package's own, or one that `viper.New` has made.
#[derive(Default)]
struct Instance {
    keys: Findings,
    /// The keys that `BindEnv` was given with no variable.
    bound: Vec<String>,
    is_automatic: bool,
    prefix: String,
    replacements: Vec<(String, String)>,
}

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let mut instances: Vec<Instance> = Vec::new();
    let mut positions: FxHashMap<Option<ValueId>, usize> = FxHashMap::default();
    for call in run.calls().filter(|&call| is_of_package(call, VIPER)) {
        let (instance, section) = instance_of(call);
        let position = *positions.entry(instance).or_insert(instances.len());
        instances.resize_with(instances.len().max(position + 1), Instance::default);
        instances[position].read(run, call, &section, found);
    }
    instances.into_iter().for_each(|instance| instance.finish(found));
}

/// With the keys that `Sub` has put before those of the call.
fn instance_of(mut call: Call<'_, '_>) -> (Option<ValueId>, String) {
    let mut section = String::new();
    loop {
        let receiver = call.receiver().filter(|_| call.path().contains('('));
        match receiver.and_then(Value::call) {
            Some(sub) if sub.name() == "Sub" && section.len() < 1000 => {
                let name = sub.at(0).and_then(Value::text);
                section = format!("{}.{section}", name.as_deref().unwrap_or(UNKNOWN_PART));
                call = sub;
            }
            Some(maker) if maker.name() == "GetViper" => return (None, section),
            _ => return (receiver.map(Value::id), section),
        }
    }
}

impl Instance {
    fn read(&mut self, run: &Run<'_>, call: Call<'_, '_>, section: &str, found: &mut Findings) {
        let (name, first) = (call.name(), self.keys.settings.len());
        match (name.as_str(), call.at(0)) {
            ("AutomaticEnv", _) => self.is_automatic = true,
            ("SetEnvPrefix", Some(prefix)) => self.prefix = prefix.texts().swap_remove(0),
            ("SetEnvKeyReplacer" | "EnvKeyReplacer", Some(replacer)) => {
                self.read_replacer(replacer)
            }
            ("Unmarshal" | "UnmarshalExact", Some(target)) => match structs::struct_of(run, target)
            {
                Some(owner) => self.read_struct(run, owner, "", &mut Vec::new()),
                None => found.not_followed(
                    Topic::Settings,
                    "a struct of settings that is not known",
                    call.place(),
                ),
            },
            ("UnmarshalKey", Some(key))
                if let Some(owner) = call.at(1).and_then(|it| structs::struct_of(run, it))
                    && let Some(key) = key.text() =>
            {
                self.read_struct(run, owner, &format!("{key}."), &mut Vec::new())
            }
            (name, Some(key)) if takes_key(name) => {
                let default = call.at(1).filter(|_| name == "SetDefault");
                self.keys.read_setting(SettingKind::Config, call, key, default);
            }
            _ => {}
        }
        self.keys.settings[first..].iter_mut().for_each(|key| key.name.insert_str(0, section));
        match (name.ends_with("BindEnv"), &call.arguments()[..]) {
            (true, [key]) => self.bound.extend(key.texts().iter().map(|key| key.to_lowercase())),
            (true, [_, variables @ ..]) => variables
                .iter()
                .for_each(|&name| found.read_setting(SettingKind::Env, call, name, None)),
            _ => {}
        }
    }

    fn read_replacer(&mut self, replacer: Value<'_, '_>) {
        let maker = replacer.call().filter(|maker| maker.is("strings.NewReplacer"));
        let texts: Option<Vec<String>> =
            maker.and_then(|maker| maker.arguments().into_iter().map(Value::text).collect());
        match texts {
            Some(texts) => {
                let pairs = texts.chunks_exact(2).filter(|pair| !pair[0].is_empty());
                self.replacements = pairs.map(|pair| (pair[0].clone(), pair[1].clone())).collect();
            }
            None => self.replacements = vec![(".".to_owned(), UNKNOWN_PART.to_owned())],
        }
    }

    fn read_struct(
        &mut self,
        run: &Run<'_>,
        owner: SymbolId,
        prefix: &str,
        around: &mut Vec<SymbolId>,
    ) {
        around.push(owner);
        for field in structs::fields(run, owner) {
            let tag = field.tag("mapstructure").unwrap_or_default();
            let (written, options) = tag.split_once(',').unwrap_or((&tag, ""));
            let name =
                if written.is_empty() { field.name.to_lowercase() } else { written.to_owned() };
            let key = format!("{prefix}{name}");
            match field
                .nested()
                .filter(|inner| !around.contains(inner) && around.len() < MOST_NESTING)
            {
                _ if written == "-" || options.contains("remain") => {}
                Some(inner) if options.contains("squash") => {
                    self.read_struct(run, inner, prefix, around)
                }
                Some(inner) => self.read_struct(run, inner, &format!("{key}."), around),
                None => {
                    self.keys.settings.push(Setting::new(SettingKind::Config, key, field.place()))
                }
            }
        }
        around.pop();
    }

    fn finish(mut self, found: &mut Findings) {
        found.gaps.append(&mut self.keys.gaps);
        // Keys ignore case, so each goes by its first spelling.
        let mut spellings: FxHashMap<String, String> = FxHashMap::default();
        for key in &self.keys.settings {
            let lower = key.name.to_lowercase();
            let is_read = self.is_automatic || self.bound.contains(&lower);
            let variable = is_read.then(|| (SettingKind::Env, self.variable_of(&key.name)));
            let spelling = spellings.entry(lower).or_insert_with(|| key.name.clone()).clone();
            for (kind, name) in [(SettingKind::Config, spelling)].into_iter().chain(variable) {
                if name.contains(UNKNOWN_PART) {
                    let what = format!("the settings that are named `{name}`");
                    found.not_followed(Topic::Settings, &what, key.place);
                } else {
                    found.settings.push(Setting { kind, name, ..key.clone() });
                }
            }
        }
    }

    fn variable_of(&self, key: &str) -> String {
        let whole =
            if self.prefix.is_empty() { key.to_owned() } else { format!("{}_{key}", self.prefix) };
        self.replacements
            .iter()
            .fold(whole.to_uppercase(), |name, (old, new)| name.replace(old, new))
    }
}
