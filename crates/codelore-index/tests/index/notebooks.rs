//! Notebooks as Python source.

use crate::{Tree, edges};

const SURVEY: &str = r#"{"cells": [
{"cell_type": "markdown", "source": ["Größe isn't code:\n", "import old"]},
{"cell_type": "code", "source": [
  "%%time\n",
  "files = !ls\n",
  "%run helpers.py\n",
  "def mean(rows):\n",
  "    return (sum(rows)\n",
  "            % 2)\n",
  "mean?"],
 "outputs": [{"text": ["import old\n"]}]},
{"cell_type": "code", "source": ["%%bash\n", "import old; ls -l | wc"]},
{"cell_type": "code", "source": "pip install rain\nimport gauges"}
]}"#;

#[test]
fn lines_are_those_of_the_json_and_spans_are_in_the_listing() {
    let files = [("gauges.py", ""), ("helpers.py", ""), ("old.py", ""), ("survey.ipynb", SURVEY)];
    let repo = Tree::new(&files).repo();
    let file = repo.file_at("survey.ipynb").unwrap();
    assert_eq!(repo.facts(file).problems, []);
    assert_eq!(edges(&repo), ["survey.ipynb -> gauges.py", "survey.ipynb -> helpers.py"]);
    assert_eq!(repo.edges_from(file).iter().map(|edge| edge.line).collect::<Vec<_>>(), [13, 6]);
    let mean = repo.definition(repo.symbol_with_id("survey.ipynb#mean").unwrap());
    let text = repo.text(file).unwrap().unwrap();
    assert_eq!((mean.lines, mean.signature.of(&text)), ([7, 9], "def mean(rows)"));
    assert_eq!(repo.stored_text(file).unwrap().unwrap(), SURVEY);
}

#[test]
fn running_a_notebook_again_changes_no_hash() {
    let hash = |json: &str| {
        let repo = Tree::new(&[("a.ipynb", json)]).repo();
        let (file, source) = repo.sources().next().unwrap();
        source.language.canonical("a.ipynb", &repo.text(file).unwrap().unwrap()).of_file().unwrap()
    };
    assert_eq!(hash(SURVEY), hash(&SURVEY.replace(r#"["import old\n"]"#, r#"["1\n", "2\n"]"#)));
    assert_ne!(hash(SURVEY), hash(&SURVEY.replace("% 2", "% 3")));
}

#[test]
fn one_in_another_language_is_not_read_and_a_damaged_one_is_reported() {
    let in_r = r#"{"cells": [], "metadata": {"kernelspec": {"language": "R"}}}"#;
    let repo = Tree::new(&[("a.ipynb", in_r), ("b.ipynb", "{\"cells\": [\n<<<<<<<")]).repo();
    assert_eq!(repo.source_count(), 0);
    assert_eq!(repo.unread_language(repo.file_at("a.ipynb").unwrap()), Some("Jupyter Notebook"));
    let skipped: Vec<_> = repo.skipped().iter().map(|it| [&it.path, &it.reason]).collect();
    assert_eq!(skipped, [["b.ipynb", "its JSON is broken at line 2"]]);
}
