//! The commands that run the selected tests.

use expect_test::{Expect, expect};

use crate::Project;

/// With no commit, every file is new.
fn check(fixture: &str, expected: Expect) {
    let project = Project::new(fixture);
    project.git(&["init", "-q"]);
    let impact = project.json(&["impact", "--diff"]);
    let commands = impact["test_commands"].as_array().unwrap().iter();
    let mut text: String = commands.map(|it| format!("{}\n", it.as_str().unwrap())).collect();
    text += &format!("{} left out\n", impact["summary"]["tests_without_command"]);
    expected.assert_eq(&text);
}

#[test]
fn python_runs_pytest_or_django_in_the_project_s_environment() {
    check(
        "
//- api/pyproject.toml
[tool.pytest.ini_options]
//- api/uv.lock
//- api/tests/test_a b.py
def test_it(): ...
//- api/tests/test_$(x).py
def test_it(): ...
//- site/manage.py
//- site/shop/tests/test_views.py
def test_it(): ...",
        expect![[r#"
            (cd api && uv run pytest 'tests/test_$(x).py' 'tests/test_a b.py')
            (cd site && python manage.py test shop.tests.test_views)
            0 left out
        "#]],
    );
}

#[test]
fn javascript_runs_the_runner_of_each_package() {
    check(
        r#"
//- pnpm-lock.yaml
//- package.json
{"name": "top", "scripts": {"test": "TZ=UTC vitest"}}
//- lib/package.json
{"name": "lib"}
//- lib/a.test.ts
test("a", () => {});
//- old/package-lock.json
//- old/package.json
{"name": "old", "scripts": {"test": "eslint . && jest"}}
//- old/[id].test.js
test("a", () => {});
//- e2e/shop.spec.ts
import { test } from "@playwright/test";
test("a", () => {});
//- odd/package.json
{"name": "odd", "scripts": {"test": "node run.js"}}
//- odd/test/a.js
describe("a", () => {});"#,
        expect![[r#"
            pnpm exec playwright test e2e/shop.spec.ts
            pnpm run test --run lib/a.test.ts
            (cd odd && pnpm run test)
            (cd old && npx jest --runTestsByPath '[id].test.js')
            0 left out
        "#]],
    );
}

#[test]
fn a_test_that_the_usual_script_passes_over_gets_its_own_or_none() {
    check(
        r#"
//- package.json
{"name": "shop", "jest": {"rootDir": "src"}, "scripts": {"test": "jest", "test:e2e": "jest --config test/jest-e2e.json",
 "check:packed": "npm pack && jest packed/*.test.js"}}
//- src/a.spec.js
test("a", () => {});
//- test/app.e2e-spec.js
test("a", () => {});
//- packed/a.test.js
test("a", () => {});
//- other/a.test.js
test("a", () => {});"#,
        expect![[r#"
            npm run check:packed
            npm run test -- --runTestsByPath src/a.spec.js
            npm run test:e2e
            1 left out
        "#]],
    );
}

#[test]
fn go_runs_packages_and_cargo_runs_targets() {
    check(
        "
//- go.mod
module shop
//- a_test.go
package shop
func TestA() {}
//- tax/a_test.go
package tax
func TestA() {}
//- tax/b_test.go
package tax
func TestB() {}
//- helpers/help_test.go
package helpers
func help() {}
//- core/Cargo.toml
[package]
name = \"core\"
//- core/src/lib.rs
/// ```
/// core::add();
/// ```
pub fn add() {}
#[test] fn adds() {}
//- core/tests/cli/main.rs
mod words;
//- core/tests/cli/words.rs
#[test] fn words() {}",
        expect![[r#"
            go test . ./tax
            (cd core && cargo test --lib --test cli)
            (cd core && cargo test --doc)
            0 left out
        "#]],
    );
}

#[test]
fn java_runs_classes_by_maven_or_gradle() {
    check(
        "
//- shop/mvnw
//- shop/pom.xml
<project><artifactId>shop</artifactId></project>
//- shop/tax/pom.xml
<project><artifactId>tax</artifactId></project>
//- shop/tax/src/test/java/tax/RateTest.java
package tax; class RateTest { @Test void a() {} }
//- shop/tax/src/test/java/tax/VatTest.java
package tax; class VatTest { @LocaleTest void a() {} }
//- till/gradlew
//- till/settings.gradle
//- till/app/build.gradle
//- till/app/src/test/java/till/CoinTest.java
package till; class CoinTest { @Test void a() {} }
//- loose/LooseTest.java
class LooseTest { @Test void a() {} }",
        expect![[r#"
            (cd shop && ./mvnw -am -pl tax test -Dsurefire.failIfNoSpecifiedTests=false -Dtest='tax.RateTest*','tax.VatTest*')
            (cd till/app && ../gradlew test --tests till.CoinTest)
            1 left out
        "#]],
    );
}

#[test]
fn ruby_runs_by_rspec_rails_or_one_file_at_a_time() {
    check(
        "
//- app/Gemfile
//- app/bin/rails
//- app/test/a_test.rb
class ATest < Minitest::Test; def test_a; end; end
//- app/spec/b_spec.rb
describe('b') {}
//- gem/Rakefile
//- gem/test/test_c.rb
class CTest < Minitest::Test; def test_c; end; end
//- gem/test/test_helper.rb
require 'minitest'",
        expect![[r#"
            (cd app && bin/rails test test/a_test.rb)
            (cd app && bundle exec rspec spec/b_spec.rb)
            (cd gem && ruby -Ilib -Itest test/test_c.rb)
            0 left out
        "#]],
    );
}

#[test]
fn only_a_new_phpunit_is_given_several_files() {
    check(
        r#"
//- new/composer.json
{"require-dev": {"phpunit/phpunit": "^11.5|^12.0"}}
//- new/tests/ATest.php
<?php class ATest extends TestCase { function testA() {} }
//- new/tests/BTest.php
<?php class BTest extends TestCase { function testB() {} }
//- old/composer.json
{"require-dev": {"phpunit/phpunit": "^9.6 || ^11.0"}}
//- old/tests/CTest.php
<?php class CTest extends TestCase { function testC() {} }
//- old/tests/DTest.php
<?php class DTest extends TestCase { function testD() {} }
//- pest/composer.json
{"require-dev": {"pestphp/pest": "^3.0"}}
//- pest/tests/ETest.php
<?php it('works', fn() => true);"#,
        expect![[r#"
            (cd new && vendor/bin/phpunit tests/ATest.php tests/BTest.php)
            (cd old && vendor/bin/phpunit tests/CTest.php)
            (cd old && vendor/bin/phpunit tests/DTest.php)
            (cd pest && vendor/bin/pest tests/ETest.php)
            0 left out
        "#]],
    );
}
