//! What the program reads from its environment, its configuration and its command line.

use codelore_frameworks::{self as frameworks, Topic};
use serde::Serialize;

use super::{Namer, Searchable, select};
use crate::{ApplicationQuery, Codelore, Error, Gaps, Location, Snapshot};

/// The settings that match a query.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Settings {
    /// By kind, then by name.
    pub settings: Vec<ApplicationSetting>,
    /// The words that they were chosen by.
    pub filter: Option<String>,
    /// How many there are without the filter.
    pub total: usize,
    /// What could hide more.
    pub gaps: Gaps,
}

/// A setting of the program in the repository, and not one of codelore's own.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ApplicationSetting {
    /// Such as `DATABASE_URL`, `server.port` or `--verbose`.
    pub name: String,
    /// Where its value comes from.
    pub kind: SettingKind,
    /// What the code falls back on. A secret is masked.
    pub default: Option<String>,
    /// Its help text.
    pub about: Option<String>,
    /// The file that declares it, or else first reads it.
    pub path: String,
    /// From 1.
    pub line: u32,
    /// The id of the innermost definition around that line.
    pub symbol: Option<String>,
    /// The other places that read it.
    pub also_at: Vec<Location>,
}

/// Where the value of a setting comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum SettingKind {
    /// An environment variable.
    Env,
    /// A key of configuration.
    Config,
    /// A flag on the command line.
    Flag,
}

impl Codelore {
    /// The environment variables, keys of configuration and flags that the program reads.
    pub fn settings(&self, query: &ApplicationQuery) -> Result<Settings, Error> {
        self.with_snapshot(|snapshot| snapshot.settings(query))
    }
}

impl Snapshot {
    /// See [`Codelore::settings`].
    pub fn settings(&self, query: &ApplicationQuery) -> Result<Settings, Error> {
        let namer = Namer::of(self)?;
        let all = &namer.application.settings;
        let settings = all.iter().map(|setting| namer.setting(setting)).collect();
        Ok(Settings {
            settings: select(settings, &query.words()),
            filter: query.filter(),
            total: all.len(),
            gaps: namer.gaps(Topic::Settings),
        })
    }
}

impl Namer<'_> {
    fn setting(self, setting: &frameworks::Setting) -> ApplicationSetting {
        let Location { path, line, symbol, .. } = self.location(setting.place);
        ApplicationSetting {
            name: setting.name.clone(),
            kind: match setting.kind {
                frameworks::SettingKind::Env => SettingKind::Env,
                frameworks::SettingKind::Config => SettingKind::Config,
                frameworks::SettingKind::Flag => SettingKind::Flag,
            },
            default: setting.default.clone(),
            about: setting.about.clone(),
            path,
            line,
            symbol,
            also_at: self.locations(setting.also_at.iter().copied()),
        }
    }
}

impl Searchable for ApplicationSetting {
    fn names(&self) -> Vec<&str> {
        vec![&self.name]
    }

    fn other_texts(&self) -> Vec<&str> {
        let paths = self.also_at.iter().map(|place| &place.path).chain([&self.path]);
        paths.chain(&self.default).chain(&self.about).map(String::as_str).collect()
    }
}
