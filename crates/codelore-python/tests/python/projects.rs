//! Manifests and entry points.

use expect_test::expect;

use crate::check_project;

#[test]
fn pyproject_gives_the_package_and_its_commands() {
    check_project(
        r#"
//- pyproject.toml
[project]
name = "Pot-Wheel"
description = "Throws pots."
scripts = { throw = "pot_wheel.cli:main" }
//- pot_wheel/__init__.py
//- pot_wheel/__main__.py
//- pot_wheel/cli.py
if __name__ == "__main__": ...
//- docs/__init__.py
//- tests/test_cli.py
if __name__ == "__main__": ...
//- tools/glaze.py
if "__main__" == __name__: ...
"#,
        expect![[r#"
            pyproject.toml package Pot-Wheel Some("Throws pots.")
            pot_wheel/__init__.py library Some("Pot-Wheel")
            pot_wheel/__main__.py program Some("python -m pot_wheel")
            pot_wheel/cli.py program Some("throw")
            tools/glaze.py script None
        "#]],
    );
}

#[test]
fn setuptools_is_read_in_both_its_forms() {
    check_project(
        r#"
//- a/setup.cfg
[metadata]
name = alder
description = A tree.
[options.entry_points]
console_scripts =
    fell = alder.axe:swing [extra]
//- a/alder/__init__.py
//- a/alder/axe.py
//- b/setup.py
import setuptools
NAME = "birch"
if __name__ == "__main__":
    setuptools.setup(name=NAME, py_modules=["bark"], scripts=["bin/peel.py"],
                     entry_points={"console_scripts": ["tap=bark:tap"]})
//- b/bark.py
//- b/bin/peel.py
//- c/setup.py
setup(name="only a function of that name")
"#,
        expect![[r#"
            b/setup.py external setuptools
            a/setup.cfg package alder Some("A tree.")
            b/setup.py package birch None
            a/alder/__init__.py library Some("alder")
            a/alder/axe.py program Some("fell")
            b/bark.py program Some("tap")
            b/bark.py library Some("birch")
            b/bin/peel.py program Some("peel.py")
        "#]],
    );
}

#[test]
fn a_broken_manifest_still_gives_what_it_can() {
    check_project(
        r#"
//- a/pyproject.toml
[project]
name = "half"
description = "never closed
//- a/src/half/__init__.py
//- b/setup.cfg
[metadata]
stray words
name = other
"#,
        expect![[r#"
            a/pyproject.toml package half None
            b/setup.cfg package other None
            a/src/half/__init__.py library Some("half")
            a/pyproject.toml problem: line 3: invalid basic string, expected `"`
            b/setup.cfg problem: line 2 is neither a section nor a setting
        "#]],
    );
}
