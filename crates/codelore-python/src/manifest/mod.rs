//! What the packaging and test tools are told about a project.

mod ini;
mod pyproject;

use serde::{Deserialize, Serialize};

/// The settings of one folder. Its paths are relative to that folder.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Manifest {
    pub(super) name: Option<String>,
    pub(super) description: Option<String>,
    /// The folders whose contents are installed.
    pub(super) roots: Vec<String>,
    /// The folders that only tests and type checkers import from.
    pub(super) local_roots: Vec<String>,
    /// Each package that is installed from a folder of another name, with that folder.
    pub(super) placed_packages: Vec<(String, String)>,
    /// The dotted names of the packages and modules that it lists.
    pub(super) packages: Vec<String>,
    /// Each command with the module that it starts in.
    pub(super) commands: Vec<(String, String)>,
    pub(super) script_files: Vec<String>,
    /// The names of the distributions that it needs, normalized.
    pub(super) requirements: Vec<String>,
}

/// Adds a file's settings to a manifest, and says what is wrong with the file.
pub(super) type Reader = fn(&mut Manifest, &str) -> Result<(), String>;

/// How a file of that name is read, if it holds settings. `setup.py` is read as source.
pub(super) fn reader(file_name: &str) -> Option<Reader> {
    match file_name {
        "pyproject.toml" => Some(pyproject::read),
        "pytest.toml" | ".pytest.toml" => Some(pyproject::read_pytest),
        "setup.cfg" | "pytest.ini" | ".pytest.ini" | "tox.ini" | "mypy.ini" => Some(ini::read),
        _ => None,
    }
}

impl Manifest {
    /// Adds what a `setup.py` says. The other files have the last word on the name.
    pub(super) fn absorb(&mut self, other: Manifest) {
        self.name = self.name.take().or(other.name);
        self.description = self.description.take().or(other.description);
        self.roots.extend(other.roots);
        self.local_roots.extend(other.local_roots);
        self.placed_packages.extend(other.placed_packages);
        self.packages.extend(other.packages);
        self.commands.extend(other.commands);
        self.script_files.extend(other.script_files);
        self.requirements.extend(other.requirements);
    }

    /// Notes an entry of setuptools' `package_dir`, where the empty name means all packages.
    pub(super) fn place_package(&mut self, package: &str, folder: &str) {
        if package.is_empty() {
            self.roots.push(folder.to_owned());
        } else {
            self.placed_packages.push((package.to_owned(), folder.to_owned()));
            self.packages.push(package.to_owned());
        }
    }

    pub(super) fn require(&mut self, requirement: &str) {
        self.requirements.extend(required_name(requirement));
    }

    /// Notes a line such as `name = module:function`.
    pub(super) fn add_command_line(&mut self, line: &str) {
        if let Some((name, target)) = line.split_once('=') {
            self.add_command(name.trim(), target);
        }
    }

    fn add_command(&mut self, name: &str, target: &str) {
        let module = target.split([':', '[']).next().unwrap_or_default();
        self.commands.push((name.to_owned(), module.trim().to_owned()));
    }
}

/// The normalized name that a line such as `Flask-Login>=0.6` starts with.
pub(super) fn required_name(requirement: &str) -> Option<String> {
    let is_in_name = |character: char| character.is_alphanumeric() || "-_.".contains(character);
    let name = requirement.trim_start().split(|character| !is_in_name(character)).next()?;
    name.starts_with(char::is_alphanumeric).then(|| normalized(name))
}

/// A distribution's name in the form in which it is usually imported.
pub(super) fn normalized(name: &str) -> String {
    name.to_lowercase().replace(['-', '.'], "_")
}
