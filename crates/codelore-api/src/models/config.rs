//! Shows and changes the settings.

use codelore_llm::Provider;
use codelore_llm::config::{KEYS, Layers, Name, Origin, shown_url};
use codelore_pages::markdown::listed;
use codelore_text::secrets::{self, MASK};
use serde::Serialize;
use serde_json::{Map, Value};

use super::files::{REPOSITORY_FILE, SettingsFile, from_problem};
use crate::{Codelore, Error, ErrorKind};

/// Every setting, as it is in force.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Config {
    /// Always in the same order.
    pub settings: Vec<Setting>,
    /// Where the user's own settings are kept, if the user has a folder for them.
    pub user_file: Option<String>,
}

/// One setting, as it is in force.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Setting {
    /// Such as `baseUrl`.
    pub key: String,
    /// As text, if it has a valid one. A secret is never in it.
    pub value: Option<String>,
    /// Where its value comes from, if it has one.
    pub origin: Option<SettingOrigin>,
}

/// Where a setting's value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum SettingOrigin {
    /// A flag, or [`Codelore::model`].
    Flag,
    /// The user's own settings.
    User,
    /// `.lore/config.json`.
    Repo,
    /// Nobody has set it.
    Default,
    /// The environment variable with this name.
    #[serde(untagged)]
    Environment(&'static str),
}

/// The file that a setting is kept in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ConfigScope {
    /// The user's own, for every repository.
    User,
    /// `.lore/config.json`, which takes only `model`, `temperature` and `maxTokens`.
    Repo,
}

impl Codelore {
    /// Every setting. One whose value is invalid gets a warning.
    pub fn config_list(&self) -> Result<Config, Error> {
        let layers = self.layers()?;
        let mut problems = Vec::new();
        let shown = |name: Name| {
            setting(&layers, name).unwrap_or_else(|error| {
                problems.push(format!("{error}; {}", error.hint()));
                Setting { key: name.key().to_owned(), value: None, origin: None }
            })
        };
        let settings = Name::all().map(shown).collect();
        problems.dedup();
        problems.iter().for_each(|problem| self.warn(problem));
        let is_barred =
            |key: &&String| *key == KEYS || Name::of(key).is_some_and(|it| !it.is_for_repository());
        let barred: Vec<String> = layers.repository.keys().filter(is_barred).cloned().collect();
        if !barred.is_empty() {
            self.warn(&format!(
                "a repository cannot set {}, so that part of {REPOSITORY_FILE} is ignored",
                listed(&barred)
            ));
        }
        Ok(Config { settings, user_file: SettingsFile::of_user().map(|file| file.title) })
    }

    /// One setting.
    pub fn config_get(&self, key: &str) -> Result<Setting, Error> {
        setting(&self.layers()?, name_of(key)?)
    }

    /// Keeps a value, and gives the setting as it then is in force, which may be from elsewhere.
    /// A key is kept for the provider in force.
    pub fn config_set(&self, key: &str, value: &str, scope: ConfigScope) -> Result<Setting, Error> {
        let name = name_of(key)?;
        let refused = |message: String, hint| Err(Error::new(ErrorKind::Argument, message, hint));
        let key = name.key();
        if scope == ConfigScope::Repo && !name.is_for_repository() {
            let message =
                format!("a repository can set model, temperature and maxTokens, but not {key}");
            return refused(message, "leave out --scope, to keep it in your own settings");
        }
        if name == Name::Model && secrets::mask(value) != value {
            let message = "that looks like a key, and not like a model's name".to_owned();
            return refused(message, "give a key to `codelore config set apiKey -`");
        }
        match name.parse(value) {
            Ok(value) => self.change(name, Some(value), scope),
            Err(wanted) => refused(format!("{key} must be {wanted}"), "give another value"),
        }
    }

    /// Forgets a value, and gives the setting as it then is in force.
    pub fn config_unset(&self, key: &str, scope: ConfigScope) -> Result<Setting, Error> {
        self.change(name_of(key)?, None, scope)
    }

    fn change(
        &self,
        name: Name,
        value: Option<Value>,
        scope: ConfigScope,
    ) -> Result<Setting, Error> {
        // Both files are read first, so that a broken one stops the change and not its report.
        let layers = self.layers()?;
        match (scope, name) {
            (ConfigScope::Repo, _) => {
                self.edit_repository_file(|all| put(all, name.key(), value.clone()))?
            }
            (ConfigScope::User, Name::ApiKey) => {
                let provider = layers.provider().map_err(from_problem)?.name();
                SettingsFile::edit_user_file(|all| {
                    let mut keys =
                        all.get(KEYS).and_then(Value::as_object).cloned().unwrap_or_default();
                    put(&mut keys, provider, value);
                    put(all, KEYS, (!keys.is_empty()).then_some(keys.into()));
                })?;
            }
            (ConfigScope::User, Name::Provider) => {
                let mut forgotten = Vec::new();
                SettingsFile::edit_user_file(|all| {
                    let new = value.clone().unwrap_or_else(|| Provider::OpenRouter.name().into());
                    let is_switch = all.get(name.key()).is_some_and(|old| *old != new);
                    // The new provider's key must not be sent to the old one's endpoint.
                    for own in [Name::Model, Name::BaseUrl, Name::ContextWindow] {
                        let old = is_switch.then(|| all.shift_remove(own.key())).flatten();
                        forgotten.extend(old.map(|it| format!("{} {}", own.key(), shown(own, it))));
                    }
                    put(all, name.key(), value);
                })?;
                if !forgotten.is_empty() {
                    self.warn(&format!(
                        "unset {}, which the earlier provider had",
                        listed(&forgotten)
                    ));
                }
            }
            (ConfigScope::User, _) => {
                SettingsFile::edit_user_file(|all| put(all, name.key(), value))?
            }
        }
        setting(&self.layers()?, name)
    }
}

fn put(settings: &mut Map<String, Value>, key: &str, value: Option<Value>) {
    match value {
        Some(value) => settings.insert(key.to_owned(), value),
        None => settings.shift_remove(key),
    };
}

fn setting(layers: &Layers<'_>, name: Name) -> Result<Setting, Error> {
    let (value, origin) = layers.get(name).map_err(from_problem)?.unzip();
    let provider = layers.provider().map_err(from_problem)?.name();
    let value = value.map(|value| match name {
        Name::ApiKey => format!("{MASK} for {provider}"),
        _ => shown(name, value),
    });
    let origin = origin.map(|origin| match origin {
        Origin::Flag => SettingOrigin::Flag,
        Origin::Environment(variable) => SettingOrigin::Environment(variable),
        Origin::User => SettingOrigin::User,
        Origin::Repository => SettingOrigin::Repo,
        Origin::Default => SettingOrigin::Default,
    });
    Ok(Setting { key: name.key().to_owned(), value, origin })
}

fn shown(name: Name, value: Value) -> String {
    match value {
        Value::String(url) if name == Name::BaseUrl => shown_url(&url),
        Value::String(text) => secrets::mask(&text).into_owned(),
        other => other.to_string(),
    }
}

fn name_of(key: &str) -> Result<Name, Error> {
    Name::of(key).ok_or_else(|| {
        let keys: Vec<String> = Name::all().map(|name| name.key().to_owned()).collect();
        let message = format!("there is no setting `{}`", secrets::mask(key));
        Error::new(ErrorKind::Argument, message, format!("the settings are {}", listed(&keys)))
    })
}
