//! Prints what the resolvers make of a folder, to compare before and after a change to one.
//!
//! `cargo run -p codelore-lang --example dump -- FOLDER edges|uses|imports|definitions|hashes|project`
//!
//! With `script`, it prints the script of one file.

use std::error::Error;
use std::io::{BufWriter, Write};
use std::path::Path;

use codelore_lang::{
    DefinitionIndex, Facts, FileId, Fingerprint, Language, Outline, Project, ProjectFile, link,
};
use rayon::prelude::*;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [root, topic] = &arguments[..] else {
        return Err(
            "give a folder, and edges, uses, imports, definitions, hashes or project".into()
        );
    };
    if let Some(language) = Language::of(root).filter(|_| topic == "script") {
        let script = language.frontend().script_of(root, &std::fs::read_to_string(root)?);
        return Ok(std::io::stdout().write_all(script.outline().as_bytes())?);
    }
    let mut paths = Vec::new();
    list(Path::new(root), "", &mut paths)?;
    paths.sort();
    let read_path = |path: &str| {
        let bytes = std::fs::read(Path::new(root).join(path)).ok()?;
        Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').replace("\r\n", "\n"))
    };
    let reading = |path: &String| {
        let may_be_source =
            Language::of(path).is_some() || codelore_lang::paths::extension(path).is_none();
        codelore_lang::read(path, may_be_source.then(|| read_path(path))??).ok()?
    };
    let collect = |path: &String| Some(reading(path)?.facts);
    let facts: Vec<Option<Facts>> = paths.par_iter().map(collect).collect();
    let mut out = BufWriter::new(std::io::stdout());
    if topic == "hashes" {
        let lines = |(path, facts): (&String, &Option<Facts>)| {
            hashes(path, &reading(path)?.text, facts.as_ref()?)
        };
        let lines: String = paths.par_iter().zip(&facts).filter_map(lines).collect();
        return Ok(out.write_all(lines.as_bytes())?);
    }
    let files = paths.iter().zip(&facts).map(|(path, it)| ProjectFile { path, facts: it.as_ref() });
    let read = |file: FileId| read_path(&paths[file.index()]);
    let links = link(&Project::new(files.collect(), [], &read));

    let id = |file: usize, definition: Option<DefinitionIndex>| match (&facts[file], definition) {
        (Some(facts), Some(index)) => format!("{}#{}", paths[file], facts.local_id(index)),
        _ => paths[file].clone(),
    };
    let sources = facts.iter().enumerate().filter_map(|(file, it)| Some((file, it.as_ref()?)));
    match topic.as_str() {
        "edges" => {
            for edge in links.edges.iter().chain(&links.data_edges) {
                let (from, to) = (&paths[edge.from.index()], &paths[edge.to.index()]);
                writeln!(
                    out,
                    "{from}\t{to}\t{}\t{}\t{}",
                    edge.kind.name(),
                    edge.weight,
                    edge.line
                )?;
            }
        }
        "uses" => {
            for (file, facts) in sources {
                for it in &links.uses[file].uses {
                    let (from, to) =
                        (id(file, it.from), id(it.to.file.index(), Some(it.to.definition)));
                    writeln!(out, "{from}\t{}\t{}\t{to}", it.line, it.relation.name())?;
                }
                for it in &links.uses[file].possible_calls {
                    writeln!(
                        out,
                        "{}\t{}\tpossibly\t{}",
                        id(file, it.from),
                        it.line,
                        facts.name(it.name)
                    )?;
                }
            }
        }
        "imports" => {
            for (file, _) in sources {
                writeln!(out, "{}\t{:?}", paths[file], links.imports[file])?;
            }
        }
        "definitions" => {
            for (file, facts) in sources {
                for (index, it) in facts.indexed_definitions() {
                    writeln!(out, "{}\t{}\t{:?}", id(file, Some(index)), it.kind.name(), it.lines)?;
                }
                for it in &facts.problems {
                    writeln!(out, "{}\tproblem\t{}: {}", paths[file], it.line, it.message)?;
                }
            }
        }
        _ => {
            let packages = links.packages.iter().map(|it| (it.manifest, format!("{it:?}")));
            let entries = links.entry_points.iter().map(|it| (it.file, format!("{it:?}")));
            let tests = links.test_files.iter().map(|&file| (file, "test".to_owned()));
            for (file, text) in packages.chain(entries).chain(tests).chain(links.manifest_problems)
            {
                writeln!(out, "{}\t{text}", paths[file.index()])?;
            }
        }
    }
    Ok(())
}

/// A line for the file and for each definition: its name, kind and first line, and the hashes of its
/// signature and its body. Names have no tags, as those may change with the layout.
fn hashes(path: &str, source: &str, facts: &Facts) -> Option<String> {
    let language = Language::of_facts(path, facts)?;
    let file = language.canonical(path, source);
    let outlines = [Outline::TopLevel, Outline::WithMembers]
        .map(|depth| language.canonical_signatures(path, source, facts, depth));
    let show = |hash: Option<Fingerprint>| hash.map_or("?".to_owned(), |hash| hash.to_string());
    let mut lines = format!("{path}\tfile\t1\t-\t{}\n", show(file.of_file()));
    for (index, definition) in facts.indexed_definitions() {
        let [signature, body] = [&outlines[Outline::with(definition) as usize], &file]
            .map(|parsed| show(parsed.of_definition(definition)));
        let (name, kind) = (facts.qualified_name(index), definition.kind.name());
        let (name, line) = (name.escape_debug(), definition.lines[0]);
        lines += &format!("{path}#{name}\t{kind}\t{line}\t{signature}\t{body}\n");
    }
    Some(lines)
}

fn list(root: &Path, folder: &str, paths: &mut Vec<String>) -> std::io::Result<()> {
    for entry in std::fs::read_dir(root.join(folder))? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        let path = codelore_lang::paths::child(folder, &name);
        if entry.file_type()?.is_file() {
            paths.push(path);
        } else if entry.file_type()?.is_dir() && name != ".git" && name != "node_modules" {
            list(root, &path, paths)?;
        }
    }
    Ok(())
}
