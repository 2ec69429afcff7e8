//! Code in languages that are not parsed.

use expect_test::{Expect, expect};

use crate::Tree;

fn check(paths: &str, expected: Expect) {
    let repo = Tree::new(&paths.split(' ').map(|path| (path, "")).collect::<Vec<_>>()).repo();
    let mut lines = String::new();
    for language in repo.unread_languages() {
        assert!(
            language.files.iter().all(|&file| repo.unread_language(file) == Some(language.name))
        );
        let paths: Vec<&str> = language.files.iter().map(|&file| repo.path(file)).collect();
        lines += &format!("{}: {}\n", language.name, paths.join(" "));
    }
    expected.assert_eq(&lines);
}

#[test]
fn only_program_code_counts() {
    check(
        "a.py a.md a.json a.html Makefile build.gradle.kts A.kt B.kt run.sh fit.m",
        expect![[r#"
        Kotlin: A.kt B.kt
        MATLAB: fit.m
        Shell: run.sh
    "#]],
    );
}

#[test]
fn a_header_goes_with_the_nearest_code() {
    check(
        "include/api.h core/a.c core/b.c core/a.h ui/view.cpp ui/include/view.h ios/App.m ios/App.h",
        expect![[r#"
            C: core/a.c core/a.h core/b.c include/api.h
            C++: ui/include/view.h ui/view.cpp
            Objective-C: ios/App.h ios/App.m
        "#]],
    );
}
