use expect_test::expect;

use crate::check_tasks;

#[test]
fn scripts_run_by_the_package_manager_of_their_workspace() {
    check_tasks(
        r#"
//- package.json
{
  "packageManager": "pnpm@9.0.0",
  "bin": { "shop": "./cli.js" },
  "scripts": {
    "//": "A heading.",
    "postinstall": "husky",
    "prebuild": "rm -r dist",
    "build": "tsc && vite build",
    "preview": "vite preview",
    "verify": "npm run build && cross-env CI=1 vitest run",
    "types": "tsc -p . --noEmit",
    "db:start": "docker compose up db",
    "push docs": "curl -u ann:tr0ub4dor-and-3 https://docs.shop.test"
  }
}
//- cli.js
//- web/package.json
{ "scripts": { "dev": "next", "test": "echo \"Error: no test specified\" && exit 1" } }
//- old/yarn.lock
//- old/package.json
{ "scripts": { "start": "node ." } }
//- edge/deno.jsonc
{ /* Two
  lines. */ "tasks": {
    "check": { "command": "deno lint" }, // A last comma follows.
} }"#,
        expect![[r#"
            Run dev web/package.json:1 $ pnpm run dev in web # next
            Run preview package.json:9 $ pnpm run preview # vite preview
            Run start old/package.json:1 $ yarn run start in old # node .
            Test verify package.json:10 $ pnpm run verify # npm run build && cross-env CI=1 vitest run
            Lint check edge/deno.jsonc:3 $ deno task check in edge # deno lint
            Lint types package.json:11 $ pnpm run types # tsc -p . --noEmit
            Build build package.json:8 $ pnpm run build # tsc && vite build
            Program shop cli.js:1 $ node cli.js
            Other db:start package.json:12 $ pnpm run db:start # docker compose up db
            Other push docs package.json:13 $ pnpm run 'push docs' # curl -u ann:[masked] https://docs.shop.test
        "#]],
    );
}

#[test]
fn a_script_that_many_packages_have_is_listed_once() {
    let scripts = r#"{ "scripts": { "test": "jest", "dev": "tsc --watch" } }"#;
    let members =
        ["a", "b", "c", "d", "e"].map(|name| format!("//- libs/{name}/package.json\n{scripts}\n"));
    let top = r#"
//- package.json
{ "scripts": { "test": "turbo run test", "dev": "turbo run dev" } }
//- site/package.json
{ "scripts": { "dev": "astro dev" } }
"#;
    check_tasks(
        &(top.to_owned() + &members.concat()),
        expect![[r#"
        Run dev package.json:1 $ npm run dev # turbo run dev (also in 5 folders below libs)
        Run dev site/package.json:1 $ npm run dev in site # astro dev
        Test test package.json:1 $ npm run test # turbo run test (also in 5 folders below libs)
    "#]],
    );
}

#[test]
fn python_tools_run_in_the_projects_environment() {
    check_tasks(
        r#"
//- uv.lock
//- pyproject.toml
[build-system]
requires = ["hatchling"]
[project]
name = "shop"
scripts = { shop = "shop.cli:main" }
[tool.pytest.ini_options]
[tool.ruff.lint]
[tool.mypy]
files = ["shop"]
[tool.poe.tasks]
api = "uvicorn shop:app"
_hidden = "true"
[tool.pdm.scripts]
style = { cmd = ["ruff", "format"] }
[tool.hatch.envs.docs.scripts]
build = ["mkdocs build"]
//- shop/__init__.py
//- shop/cli.py
def main(): ...
//- shop/try.py
if __name__ == "__main__": ...
//- tox.ini
[testenv]
commands =
    pytest {posargs}
[testenv:py{311,312}-old]
[testenv:typing]
commands = mypy shop
//- noxfile.py
import nox
@nox.session(name="unit-tests")
def units(session): ...
@nox.session
def docs(session): ...
@other.session
def helper(): ..."#,
        expect![[r#"
            Run api pyproject.toml:11 $ uv run poe api # uvicorn shop:app
            Test pytest pyproject.toml:6 $ uv run pytest
            Test tox tox.ini:1 $ tox # pytest {posargs}
            Test unit-tests noxfile.py:2 $ nox -s unit-tests
            Lint mypy pyproject.toml:8 $ uv run mypy
            Lint ruff pyproject.toml:7 $ uv run ruff check
            Lint style pyproject.toml:14 $ pdm run style # ruff format
            Lint typing tox.ini:5 $ tox -e typing # mypy shop
            Build build pyproject.toml:1 $ uv build
            Build docs:build pyproject.toml:16 $ hatch run docs:build # mkdocs build
            Program shop shop/cli.py:1 $ uv run shop
            Other docs noxfile.py:4 $ nox -s docs
        "#]],
    );
}

#[test]
fn cargo_and_go_list_a_workspace_once_and_each_program() {
    check_tasks(
        r#"
//- Cargo.toml
[workspace]
members = ["till"]
//- .cargo/config.toml
[alias]
tidy = ["clippy", "--fix"]
//- till/Cargo.toml
[package]
name = "till"
//- till/src/main.rs
fn main() {}
//- api/go.mod
module shop.test/api
//- api/.golangci.yml
//- api/cmd/serve/main.go
package main
func main() {}
//- theme/go.mod
module shop.test/theme"#,
        expect![[r#"
            Test test Cargo.toml:1 $ cargo test --workspace
            Test test api/go.mod:1 $ go test ./... in api
            Lint clippy Cargo.toml:1 $ cargo clippy --workspace
            Lint golangci-lint api/go.mod:1 $ golangci-lint run in api
            Lint tidy .cargo/config.toml:2 $ cargo tidy # cargo clippy --fix
            Lint vet api/go.mod:1 $ go vet ./... in api
            Build build Cargo.toml:1 $ cargo build --workspace
            Build build api/go.mod:1 $ go build ./... in api
            Program serve api/cmd/serve/main.go:2 $ go run ./cmd/serve in api
            Program till till/src/main.rs:1 $ cargo run --bin till in till
        "#]],
    );
}

#[test]
fn maven_and_gradle_run_through_their_wrappers() {
    check_tasks(
        r#"
//- m/mvnw
//- m/pom.xml
<project><packaging>pom</packaging>
  <build><plugins><plugin><artifactId>spring-boot-maven-plugin</artifactId></plugin></plugins></build>
</project>
//- m/app/pom.xml
<project><build><plugins>
  <!-- <plugin><artifactId>jetty-maven-plugin</artifactId></plugin> -->
  <plugin><artifactId>quarkus-maven-plugin</artifactId></plugin>
</plugins></build></project>
//- g/gradlew
//- g/settings.gradle.kts
//- g/build.gradle.kts
plugins {
    id("org.springframework.boot") version "3.3.0" apply false
}
tasks.register<Test>("slowTest") { }
//- g/app/build.gradle
plugins {
    id 'org.springframework.boot'
}
task copyIcons(type: Copy) { }"#,
        expect![[r#"
            Run bootRun g/app/build.gradle:2 $ ../gradlew bootRun in g/app
            Run quarkus:dev m/app/pom.xml:3 $ ../mvnw quarkus:dev in m/app
            Test slowTest g/build.gradle.kts:4 $ ./gradlew slowTest in g
            Test test g/build.gradle.kts:1 $ ./gradlew test in g
            Test test m/pom.xml:1 $ ./mvnw test in m
            Build build g/build.gradle.kts:1 $ ./gradlew build in g
            Build package m/pom.xml:1 $ ./mvnw package in m
        "#]],
    );
}

#[test]
fn make_lists_what_one_asks_for_and_not_files_or_variables() {
    check_tasks(
        "
//- Makefile
include .env rules.mk
URL := http://localhost:80
.PHONY: check docs/site
define HELP
usage: make
endef
all: shop
check: FLAGS = -race
check: ## Runs them all.
\t@go test $(FLAGS) \\
\t  ./...
shop: main.o
\tcc -o $@ main.o
%.o: %.c
\tcc -c $<
docs/site: ; hugo
//- .env
secret: never
//- rules.mk
fmt:
\tgofmt -w .",
        expect![[r#"
            Test check Makefile:9 $ make check # go test $(FLAGS) ./...
            Lint fmt rules.mk:1 $ make fmt # gofmt -w .
            Build all Makefile:7 $ make all # make shop
            Other docs/site Makefile:16 $ make docs/site # hugo
        "#]],
    );
}

#[test]
fn just_task_and_procfiles() {
    check_tasks(
        r#"
//- justfile
set shell := ["bash", "-c"]
alias t := test
[private]
helper:
    true
@test filter='a:b' *rest: helper
    cargo test {{filter}}
deploy stage:
    ./deploy {{stage}}
//- Taskfile.yml
includes:
  ui: ./tasks/ui.yml
tasks:
  style:
    cmds: [golangci-lint run, {task: inner}]
  inner: {internal: true}
//- tasks/ui.yml
tasks:
  build: vite build
//- Procfile
# web: old
web: gunicorn shop:app
release: ./migrate"#,
        expect![[r#"
            Run web Procfile:2 $ gunicorn shop:app
            Test test justfile:6 $ just test # cargo test {{filter}}
            Lint style Taskfile.yml:4 $ task style # golangci-lint run; inner
            Build ui:build tasks/ui.yml:2 $ task ui:build # vite build
            Other deploy justfile:8 $ just deploy <stage> # ./deploy {{stage}}
            Other release Procfile:3 $ ./migrate
        "#]],
    );
}

#[test]
fn an_image_is_built_where_its_sources_are_and_an_overlay_needs_its_base() {
    check_tasks(
        r#"
//- api/Dockerfile
FROM python
COPY --chown=app api/needs.txt \
     /app/
CMD ["shop", "serve"]
//- api/needs.txt
//- .devcontainer/Dockerfile
FROM debian
//- compose.yml
services:
  api:
    build: .
    command: [
      "serve"
    ]
  debug: {image: tools, profiles: [debug]}
//- compose.override.yml
services: {api: {ports: [80]}}
//- compose.live.yml
services: {api: {restart: always}}"#,
        expect![[r#"
            Run compose.live.yml compose.live.yml:1 $ docker compose -f compose.yml -f compose.live.yml up # api
            Run compose.yml compose.yml:1 $ docker compose up # api
            Build Dockerfile api/Dockerfile:1 $ docker build -f api/Dockerfile . # shop serve
        "#]],
    );
}

#[test]
fn workflows_add_only_commands_that_are_new_and_can_be_typed() {
    check_tasks(
        r#"
//- web/package.json
{ "scripts": { "test": "vitest" } }
//- .github/workflows/check.yml
on: [push]
jobs:
  web:
    defaults: {run: {working-directory: web}}
    steps:
      - run: npm ci && npm test && npx vitest --coverage
      - run: npx playwright install
      - run: |
          cat <<END
          pytest
          END
          npx playwright test \
            --retries 2 | tee log # The slow ones.
          cd ..
          shellcheck -x *.sh
          shellcheck *.sh
          eslint ${{ matrix.folder }}
//- .github/workflows/release.yml
on: {push: {tags: [v*]}}
jobs: {ship: {steps: [{run: cargo build}]}}
//- .gitlab-ci.yml
.start: &start [pip install .]
unit:
  script: [*start, python -m pytest -q]"#,
        expect![[r#"
            Test test web/package.json:1 $ npm run test in web # vitest
            Test unit .gitlab-ci.yml:3 $ python -m pytest -q
            Test web .github/workflows/check.yml:8 $ npx playwright test --retries 2 in web
            Lint web .github/workflows/check.yml:8 $ shellcheck *.sh
        "#]],
    );
}

#[test]
fn a_file_that_cannot_be_read_names_the_cause() {
    let levels: String =
        (1..40).map(|level| format!("- &a{level} [*a{0}, *a{0}]\n", level - 1)).collect();
    let (lists, tags) = ("[".repeat(50_000), "<a>".repeat(50_000));
    check_tasks(
        &format!(
            "//- compose.yml\n- &a0 [x]\n{levels}//- Taskfile.yml\n{}\n//- deno.json\n{lists}\n\
             //- pom.xml\n{tags}\n//- hatch.toml\na = {lists}\n//- package.json\n{{\n\"a\": 1 \"b\"",
            "- ".repeat(50_000)
        ),
        expect![[r#"
            Test test pom.xml:1 $ mvn test
            Build package pom.xml:1 $ mvn package
            Taskfile.yml:1 not followed: a part of Taskfile.yml that cannot be read: it is nested too deeply
            compose.yml:16 not followed: a part of compose.yml that cannot be read: its aliases repeat too much
            deno.json:1 not followed: a part of deno.json that cannot be read: recursion limit exceeded
            hatch.toml:1 not followed: a part of hatch.toml that cannot be read: cannot recurse further; max recursion depth met
            package.json:2 not followed: a part of package.json that cannot be read: expected `,` or `}`
            pom.xml:1 not followed: a part of pom.xml that cannot be read: it is nested too deeply
        "#]],
    );
}

#[test]
fn a_crate_with_the_feature_full_is_tested_with_it() {
    check_tasks(
        "//- Cargo.toml\n[package]\nname = \"shop\"\n[features]\nfull = []\n//- src/lib.rs\n",
        expect![[r#"
            Test test Cargo.toml:1 $ cargo test --features full
            Lint clippy Cargo.toml:1 $ cargo clippy --features full
            Build build Cargo.toml:1 $ cargo build --features full
        "#]],
    );
}
