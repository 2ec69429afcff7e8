//! Every reader, on files as other editors save them and as they are while one types.

use std::cell::RefCell;

use codelore_frameworks::{Topic, listing};
use expect_test::expect;

use crate::check;

const SAMPLES: [(&str, &str); 14] = [
    ("a.prisma", "model Café {\n  id Int @id @map(\"é\")\n  @@map(\"c\")\n}\n"),
    (
        "a.proto",
        "package é.v1;\nservice Café {\n  rpc É(A) returns (B) { option (google.api.http) = { get: \"/é\" }; }\n}\n",
    ),
    (
        "a.sql",
        "-- +goose Up\nCREATE TABLE [é] (a enum('é', E'\\''), `b` int REFERENCES ${é}x);\nDO $é$ BEGIN\nALTER TABLE é RENAME a TO c; END $é$;\n-- +goose Down\nDROP TABLE é;\n",
    ),
    ("src/main/resources/application.properties", "é=a \\\n  \\u00e9${É:b}\n#---\nc: d\n"),
    ("src/main/resources/application.yml", "é: &a\n  b: [\n    @é@x\n  ]\nc: *a\n"),
    ("package.json", "{\n  \"scripts\": {\n    \"é\": \"jest 'é' # é\"\n  }\n}\n"),
    ("pyproject.toml", "[tool.poe.tasks]\n\"é\" = \"\"\"\npytest \\\n  é\n\"\"\"\n"),
    ("tox.ini", "[testenv:é]\ncommands =\n  mypy é\n"),
    (
        "pom.xml",
        "<project>\n<!-- é -->\n<build><plugins><plugin>\n<artifactId>jetty-maven-plugin</artifactId>\n</plugin></plugins></build></project>\n",
    ),
    ("build.gradle", "plugins {\n  id 'application'\n}\ntask é { }\n"),
    ("Makefile", ".PHONY: é\né: a \\\n  b\n\tgo test \\\n\t  é\n"),
    ("justfile", "é a b='é':\n  cargo test\n"),
    ("Dockerfile", "FROM é\nCMD [\"é\", \\\n  \"b\"]\n"),
    (
        ".github/workflows/a.yml",
        "on: push\njobs:\n  é:\n    steps:\n      - run: |\n          cat <<é\n          é\n          pytest \\\n            \"é\"\n",
    ),
];

fn all_found(path: &str, text: &str) -> Vec<String> {
    let lines = RefCell::new(Vec::new());
    check(&format!("//- {path}\n{text}"), expect![""], |project, found| {
        let topics = [Topic::Routes, Topic::Entities, Topic::Settings, Topic::Tasks];
        lines.replace(topics.map(|topic| listing::of_topic(project, found, topic)).concat());
        Vec::new()
    });
    lines.take()
}

#[test]
fn the_line_ends_of_windows_change_nothing() {
    for (path, text) in SAMPLES {
        let plain = all_found(path, text);
        assert!(!plain.is_empty() && !plain.concat().contains("not followed"), "{path}: {plain:?}");
        assert_eq!(all_found(path, &text.replace('\n', "\r\n")), plain);
    }
}

#[test]
fn a_file_that_is_cut_or_lacks_a_letter_gives_the_same_each_time() {
    for (path, text) in SAMPLES {
        for (at, letter) in text.char_indices() {
            let without = text[..at].to_owned() + &text[at + letter.len_utf8()..];
            for broken in [&text[..at], &without] {
                assert_eq!(all_found(path, broken), all_found(path, broken));
            }
        }
    }
}
