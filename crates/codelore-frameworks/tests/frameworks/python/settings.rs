//! The libraries that read the environment.

use expect_test::expect;

use crate::check_settings;

#[test]
fn pydantic_names_its_variables() {
    check_settings(
        r#"
//- new.py
from typing import ClassVar
from pydantic import AliasChoices, BaseModel, Field
from pydantic_settings import BaseSettings, SettingsConfigDict
class Database(BaseModel):
    port: int = 5432
class Shared(BaseSettings):
    debug: bool = False
class Settings(Shared):
    model_config = SettingsConfigDict(env_prefix="shop_", env_nested_delimiter="__")
    database: Database
    home: str = Field("/srv", validation_alias=AliasChoices("HOME_DIR", "ROOT"), description="Where it lives.")
    kind: ClassVar[str] = "no"
    _hidden: int = 1
def show(settings: Settings): return settings.debug
//- old.py
import pydantic
class Old(pydantic.BaseSettings):
    retries = 3
    host: str = pydantic.Field(env="SERVER")
    class Config:
        env_prefix = "OLD_"
"#,
        expect![[r#"
            Env HOME_DIR = "/srv" new.py:11 # Where it lives.
            Env OLD_RETRIES = "3" old.py:3
            Env ROOT = "/srv" new.py:11 # Where it lives.
            Env SERVER old.py:4
            Env SHOP_DATABASE__PORT = "5432" new.py:5
            Env SHOP_DEBUG = "False" new.py:7 and new.py:14
        "#]],
    );
}

#[test]
fn the_small_libraries() {
    check_settings(
        r#"
//- app.py
import os
from decouple import config
from dynaconf import Dynaconf
from environs import Env
env, settings = Env(), Dynaconf(envvar_prefix="SHOP")
env.read_env()
config("SIZE", default=3, cast=int), env.bool("LOUD", False), settings.theme, settings.get("db.port", 1)
if "CI" in os.environ: ...
with env.prefixed("MAIL_"):
    env("HOST")
"#,
        expect![[r#"
            Env CI app.py:8
            Env LOUD = "False" app.py:7
            Env SHOP_DB__PORT = "1" app.py:7
            Env SHOP_THEME app.py:7
            Env SIZE = "3" app.py:7
            Config DB.PORT = "1" app.py:7
            Config THEME app.py:7
            app.py:10 not followed: a setting that may have a prefix
        "#]],
    );
}

#[test]
fn what_is_returned_before_a_variable_is_read_is_not_its_default() {
    check_settings(
        r#"
//- limits.py
import os
def workers(is_small):
    if is_small():
        return 1
    return os.environ["WORKERS"]
def retries(is_small):
    if is_small():
        return 1
    found = os.environ.get("RETRIES")
    if found:
        return found
    return 5
"#,
        expect![[r#"
            Env RETRIES = "5" limits.py:9
            Env WORKERS limits.py:5
        "#]],
    );
}
