//! The binary as users meet it. Edge cases are tested in the libraries, and here only the wiring.

#![cfg(test)]

mod answers;
mod application;
mod callers;
mod check;
mod claims;
mod compile;
mod documents;
mod drift;
mod faults;
mod format;
mod guides;
mod map;
mod packs;
mod prose;
mod reflow;
mod regressions;
mod review;
mod selection;
mod serve;
mod sight;
mod spec;
mod surface;
mod symbols;
mod topics;
mod unread;
mod wiki;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use expect_test::Expect;
use tempfile::TempDir;

/// A tree in a temporary folder, with a cache and user settings of its own. Of the environment,
/// commands get only `PATH` and what the test sets, so they never find a real model or key.
struct Project {
    folder: TempDir,
    variables: BTreeMap<String, String>,
}

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Project {
    /// In the fixture, a line `//- path` starts each file.
    fn new(fixture: &str) -> Project {
        let project = Project { folder: tempfile::tempdir().unwrap(), variables: BTreeMap::new() };
        fs::create_dir(project.root()).unwrap();
        for part in format!("\n{fixture}").split("\n//- ").skip(1) {
            let (path, text) = part.split_once('\n').unwrap_or((part, ""));
            project.write(path, format!("{}\n", text.trim_end_matches('\n')));
        }
        project
    }

    /// The same, as the first commit of a branch `main`.
    fn committed(fixture: &str) -> Project {
        let project = Project::new(fixture);
        project.git(&["init", "-q", "-b", "main"]);
        project.commit();
        project
    }

    fn commit(&self) {
        self.git(&["add", "--all"]);
        self.git(&["commit", "-qm", "Work"]);
    }

    /// A wiki that Lore wrote, with the three notes that it came from.
    fn lore_wiki() -> Project {
        Project::copy_of("lore-wiki")
    }

    /// A folder of `tests/fixtures`, in whose names `dot-` stands for a dot.
    fn copy_of(name: &str) -> Project {
        let project = Project::new("");
        let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name);
        let mut pending = vec![fixture.clone()];
        while let Some(path) = pending.pop() {
            let name = path.strip_prefix(&fixture).unwrap().to_string_lossy();
            match fs::read_dir(&path) {
                Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
                Err(_) if name.ends_with(".sqlite") => {}
                Err(_) => project.write(&name.replace("dot-", "."), fs::read(&path).unwrap()),
            }
        }
        project
    }

    /// Sets environment variables for later commands, such as those of `Server::environment`.
    fn set_variables(
        &mut self,
        variables: impl IntoIterator<Item = (&'static str, impl ToString)>,
    ) {
        self.variables
            .extend(variables.into_iter().map(|(name, it)| (name.into(), it.to_string())));
    }

    fn root(&self) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join("tree")
    }

    fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root().join(path)).unwrap()
    }

    fn replace(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{old} is not in {text}");
        self.write(path, text.replace(old, new));
    }

    /// Every file below a folder, by its path from there.
    fn files_in(&self, folder: &str) -> BTreeMap<String, String> {
        let (mut files, mut pending) = (BTreeMap::new(), vec![folder.to_owned()]);
        while let Some(current) = pending.pop() {
            for entry in fs::read_dir(self.root().join(&current)).unwrap().map(Result::unwrap) {
                let path = format!("{current}/{}", entry.file_name().to_string_lossy());
                match entry.path().is_dir() {
                    true => pending.push(path),
                    false => {
                        drop(files.insert(path[folder.len() + 1..].to_owned(), self.read(&path)))
                    }
                }
            }
        }
        files
    }

    fn command(&self, program: &str, folder: &Path) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(folder)
            .env_clear()
            .envs(std::env::var_os("PATH").map(|it| ("PATH", it)));
        command.env("CODELORE_CACHE_DIR", self.folder.path().join("cache"));
        command.env("CODELORE_CONFIG", self.folder.path().join("user/config.json"));
        command.envs(&self.variables);
        command
    }

    fn git(&self, arguments: &[&str]) {
        let identity = ["-c", "user.name=t", "-c", "user.email=t@example.com"];
        let output = self.command("git", &self.root()).args(identity).args(arguments).output();
        assert!(output.as_ref().unwrap().status.success(), "{output:?}");
    }

    /// Runs in a subfolder. The root's own path is shown as `ROOT`.
    fn run_in(&self, folder: &str, arguments: &[&str]) -> Run {
        let mut command = self.command(env!("CARGO_BIN_EXE_codelore"), &self.root().join(folder));
        let output = command.args(arguments).output().unwrap();
        let text = |bytes| {
            String::from_utf8(bytes).unwrap().replace(&*self.root().to_string_lossy(), "ROOT")
        };
        Run {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    fn run(&self, arguments: &[&str]) -> Run {
        self.run_in("", &[&["-C", "."], arguments].concat())
    }

    fn json(&self, arguments: &[&str]) -> serde_json::Value {
        let run = self.run(&[arguments, &["--json"]].concat());
        assert_eq!(run.status, 0, "{}", run.stderr);
        serde_json::from_str(&run.stdout).unwrap()
    }

    /// Compares the whole outcome: stdout, then stderr, then the status if it is not 0.
    fn check(&self, arguments: &[&str], expected: Expect) {
        let Run { status, stdout, stderr } = self.run(arguments);
        let stderr = if stderr.is_empty() { stderr } else { format!("--- stderr\n{stderr}") };
        let status = if status == 0 { String::new() } else { format!("--- status {status}\n") };
        expected.assert_eq(&[stdout, stderr, status].concat());
    }
}

/// A small shop with two packages, a lazy cycle, a test and a document.
const SHOP: &str = r#"
//- pyproject.toml
[project]
name = "shop"
description = "Sells parcels."
scripts = { shop = "shop.orders.cart:main" }
//- README.md
# Shop

Shop takes orders and works out what they cost.
//- docs/pricing.md
# How prices work

`add_tax` takes a `Rate`, and `round_price` runs last. Call `add_tax` once for each `Rate`.
//- shop/__init__.py
//- shop/orders/__init__.py
"""Carts and checkout."""
//- shop/orders/cart.py
"""What a customer is about to buy."""
import requests
from shop.pricing.tax import Rate, add_tax
from .missing import helper


class Cart:
    """A customer's items. Never shared."""

    def total(self, rate: Rate) -> int:
        return add_tax(1, rate)


def main():
    Cart().total(Rate())
//- shop/orders/checkout.py
from .cart import Cart


def pay(cart: Cart):
    """Takes the money."""
    return cart.total(None)
//- shop/pricing/__init__.py
"""Prices and taxes."""
//- shop/pricing/tax.py
from .rounding import round_price


class Rate:
    """A share of the price."""


def add_tax(price: int, rate: Rate) -> int:
    """Adds the tax to a net price."""
    return round_price(price)
//- shop/pricing/rounding.py
def round_price(price):
    from .tax import Rate
    return price
//- tests/test_cart.py
from shop.orders.cart import Cart


def test_total():
    Cart().total(None)
"#;
