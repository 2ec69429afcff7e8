//! The `config` command.

use std::io::{self, IsTerminal};

use clap::{Subcommand, ValueEnum};
use codelore_api::{Codelore, Config, ConfigScope, Error, Event, Setting, SettingOrigin};

use crate::console::Console;
use crate::layout::{Column, Text};
use crate::render;

pub(super) const EXAMPLES: &str = "\
To use a model, set a provider and a model:
  codelore config set provider ollama
  codelore config set model NAME

Each provider needs one more thing:
  openrouter  OPENROUTER_API_KEY (this is the default provider)
  anthropic   ANTHROPIC_API_KEY
  openai      OPENAI_API_KEY, or the baseUrl of any compatible server
  ollama      a running server, at OLLAMA_HOST if it is not local
  command     a command that reads the prompt on stdin and prints the reply

A flag wins over the environment, that over your settings, and those over .lore/config.json.";

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Show every setting, and where its value comes from
    List,
    /// Print the value that is in force
    Get {
        /// Such as `model`; `config list` shows them all
        key: String,
    },
    /// Keep a value
    Set {
        /// Such as `model`; `config list` shows them all
        key: String,
        /// The value, or `-` to read it from stdin, which keeps a key out of the shell's history
        #[arg(allow_negative_numbers = true)]
        value: String,
        /// Where to keep it
        #[arg(long, default_value = "user")]
        scope: Scope,
    },
    /// Forget a value
    Unset {
        /// Such as `model`
        key: String,
        /// Where it is kept
        #[arg(long, default_value = "user")]
        scope: Scope,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Scope {
    /// Your own settings, for every repository
    #[value(alias = "global")]
    User,
    /// .lore/config.json, for model, temperature and maxTokens
    Repo,
}

impl Command {
    pub(super) fn run(
        &self,
        codelore: &Codelore,
        json: bool,
        console: &Console,
    ) -> Result<Text, Error> {
        Ok(match self {
            Command::List => render(json, &codelore.config_list()?, list),
            Command::Get { key } => render(json, &codelore.config_get(key)?, |setting| {
                let mut text = Text::default();
                match &setting.value {
                    Some(value) => text.line(value),
                    None => text.note(in_force(setting)),
                }
                text
            }),
            Command::Set { key, value, scope } => {
                let value = if value == "-" { read_line(console) } else { value.clone() };
                let setting = codelore.config_set(key, &value, (*scope).into())?;
                render(json, &setting, |setting| after_set(setting, *scope))
            }
            Command::Unset { key, scope } => {
                render(json, &codelore.config_unset(key, (*scope).into())?, |setting| {
                    let mut text = Text::default();
                    text.line(&in_force(setting));
                    text
                })
            }
        })
    }
}

impl From<Scope> for ConfigScope {
    fn from(scope: Scope) -> ConfigScope {
        match scope {
            Scope::User => ConfigScope::User,
            Scope::Repo => ConfigScope::Repo,
        }
    }
}

fn list(config: &Config) -> Text {
    let mut text = Text::default();
    let row = |it: &Setting| [it.key.clone(), it.value.clone().unwrap_or("-".into()), origin(it)];
    text.table("", [Column::Left, Column::Left, Column::Aside], config.settings.iter().map(row));
    config.user_file.iter().for_each(|file| text.note(format!("your settings are kept in {file}")));
    text
}

fn after_set(setting: &Setting, scope: Scope) -> Text {
    let mut text = Text::default();
    match (scope, setting.origin) {
        (Scope::User, Some(SettingOrigin::User)) | (Scope::Repo, Some(SettingOrigin::Repo)) => {
            text.line(&in_force(setting))
        }
        (Scope::Repo, None) => {
            text.note("the model is saved, and counts for whoever has set a provider or a key");
        }
        (_, None) => {
            text.note(format!("{} is saved, but is not for the provider in force", setting.key))
        }
        _ => text.note(format!("the value is saved, but for now {}", in_force(setting))),
    }
    text
}

fn in_force(setting: &Setting) -> String {
    match &setting.value {
        Some(value) => format!("{} is {value} ({})", setting.key, origin(setting)),
        None => format!("{} is not set", setting.key),
    }
}

fn origin(setting: &Setting) -> String {
    match setting.origin {
        None => String::new(),
        Some(SettingOrigin::User) => "your settings".to_owned(),
        Some(SettingOrigin::Repo) => ".lore/config.json".to_owned(),
        Some(other) => other.to_string(),
    }
}

fn read_line(console: &Console) -> String {
    let mut line = String::new();
    if io::stdin().is_terminal() {
        console.end_progress();
        console.note("type the value, and end it with Enter");
    }
    if let Err(error) = io::stdin().read_line(&mut line) {
        console.event(Event::Warning(&format!("cannot read stdin: {error}")));
    }
    line
}
