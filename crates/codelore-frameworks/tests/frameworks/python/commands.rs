//! argparse, click and Typer.

use expect_test::expect;

use crate::{check_settings, check_tasks};

#[test]
fn argparse_has_flags_and_nested_subcommands() {
    let fixture = r#"
//- pyproject.toml
[project]
name = "shop"
scripts = { shop = "shop.cli:main" }
//- shop/__init__.py
//- shop/cli.py
import argparse
from . import db
def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("path")
    parser.add_argument("-v", "--verbose", help="Say more.")
    db.register(parser.add_subparsers())
//- shop/db.py
def migrate(arguments): ...
def register(commands):
    inner = commands.add_parser("db", help="The database.").add_subparsers()
    parser = inner.add_parser("migrate")
    parser.add_argument("--steps", default=1)
    parser.set_defaults(func=migrate)
"#;
    check_settings(
        fixture,
        expect![[r#"
        Flag --steps = "1" shop/db.py:5
        Flag --verbose shop/cli.py:6 # Say more.
    "#]],
    );
    check_tasks(
        fixture,
        expect![[r#"
        Program shop shop/cli.py:3 $ shop
        Program shop db shop/db.py:3 $ shop db # The database.
        Program shop db migrate shop/db.py:4 $ shop db migrate runs shop/db.py#migrate
    "#]],
    );
}

#[test]
fn click_groups_are_followed_across_files() {
    let fixture = r#"
//- pyproject.toml
[project]
name = "shop"
scripts = { shop = "shop.cli:main" }
//- shop/__init__.py
//- shop/cli.py
import click
from .db import db
@click.group
@click.option("--color/--no-color", default=True, envvar="SHOP_COLOR")
def main(): ...
main.add_command(db)
//- shop/db.py
import click
@click.group(name="database")
def db(): ...
//- shop/more.py
from .db import db
@db.command()
def drop_all():
    """Drops each table."""
"#;
    check_settings(
        fixture,
        expect![[r#"
        Env SHOP_COLOR = "True" shop/cli.py:4
        Flag --color = "True" shop/cli.py:4
    "#]],
    );
    check_tasks(
        fixture,
        expect![[r#"
            Program shop shop/cli.py:3 $ shop
            Program shop database shop/db.py:3 $ shop database runs shop/db.py#db
            Program shop database drop-all shop/more.py:3 $ shop database drop-all runs shop/more.py#drop_all # Drops each table.
        "#]],
    );
}

#[test]
fn typer_reads_signatures() {
    let fixture = r#"
//- pyproject.toml
[project]
name = "shop"
scripts = { shop = "shop.cli:main" }
//- shop/__init__.py
//- shop/cli.py
from typing import Annotated
import typer
main, users = typer.Typer(), typer.Typer()
main.add_typer(users, name="users")
@users.command()
def add_one(name: str, dry_run: bool = False, age: int = typer.Option(3, "--years"), city: Annotated[str, typer.Option(help="Where.")] = "Oslo", file=typer.Argument("a")): ...
"#;
    check_settings(
        fixture,
        expect![[r#"
        Flag --city = "Oslo" shop/cli.py:6 # Where.
        Flag --dry-run = "False" shop/cli.py:6
        Flag --years = "3" shop/cli.py:6
    "#]],
    );
    check_tasks(
        fixture,
        expect![[r#"
        Program shop shop/cli.py:1 $ shop
        Program shop users shop/cli.py:3 $ shop users
        Program shop users add-one shop/cli.py:6 $ shop users add-one runs shop/cli.py#add_one
    "#]],
    );
}
