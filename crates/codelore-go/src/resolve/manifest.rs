//! Reads `go.mod` and `go.work`, which share one syntax.

/// What a manifest says about where modules are.
#[derive(Default)]
pub(super) struct Manifest {
    pub(super) module: Option<String>,
    /// The paths of the required modules, sorted.
    pub(super) required: Vec<String>,
    /// Each replaced module with its folder as written, or none if another module replaces it.
    pub(super) replaced: Vec<(String, Option<String>)>,
    /// The folders of a workspace, as written.
    pub(super) used: Vec<String>,
    /// The first thing that is wrong with it. The other lines still count.
    pub(super) problem: Option<String>,
}

impl Manifest {
    pub(super) fn parse(text: &str) -> Manifest {
        let mut manifest = Manifest::default();
        let mut block: Option<(&str, usize)> = None;
        for (number, line) in (1..).zip(text.lines()) {
            let outcome = match (block, &words(line)[..]) {
                (_, [] | [_, "(", ")"]) => Ok(()),
                (Some(_), [")"]) => {
                    block = None;
                    Ok(())
                }
                (_, &[verb, "("]) => {
                    block.replace((verb, number)).map_or(Ok(()), |_| Err("a block inside a block"))
                }
                (Some((verb, _)), arguments) => manifest.add(verb, arguments),
                (None, [verb, arguments @ ..]) => manifest.add(verb, arguments),
            };
            if let Err(problem) = outcome {
                manifest.problem.get_or_insert_with(|| format!("line {number}: {problem}"));
            }
        }
        if let Some((_, number)) = block {
            manifest.problem.get_or_insert_with(|| format!("line {number}: `(` is never closed"));
        }
        manifest.required.sort_unstable();
        manifest
    }

    fn add(&mut self, verb: &str, arguments: &[&str]) -> Result<(), &'static str> {
        match (verb, arguments) {
            ("module", &[path]) => self.module = Some(path.to_owned()),
            ("require", &[path, _]) => self.required.push(path.to_owned()),
            ("use", &[folder]) => self.used.push(folder.to_owned()),
            ("replace", &[path, "=>", folder] | &[path, _, "=>", folder]) => {
                self.replaced.push((path.to_owned(), Some(folder.to_owned())));
            }
            ("replace", &[path, "=>", _, _] | &[path, _, "=>", _, _]) => {
                self.replaced.push((path.to_owned(), None));
            }
            ("module", _) => return Err("expected `module PATH`"),
            ("require", _) => return Err("expected `require PATH VERSION`"),
            ("use", _) => return Err("expected `use FOLDER`"),
            ("replace", _) => {
                return Err("expected `replace PATH => FOLDER`, or `=> PATH VERSION`");
            }
            // Other directives, also those of later releases, do not say where a package is.
            _ if verb.bytes().all(|byte| byte.is_ascii_lowercase()) => {}
            _ => return Err("expected a directive"),
        }
        Ok(())
    }
}

/// The words of a line, without quotes and without its comment.
fn words(line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut rest = line.trim_start();
    while !rest.is_empty() && !rest.starts_with("//") {
        let (word, after) = match rest.as_bytes()[0] {
            quote @ (b'"' | b'`') => rest[1..].split_once(char::from(quote)).unwrap_or((rest, "")),
            b'(' | b')' => rest.split_at(1),
            _ => {
                let end = rest.find(|it: char| it.is_whitespace() || "()".contains(it));
                let end = end.unwrap_or(rest.len());
                rest.split_at(rest[..end].find("//").unwrap_or(end))
            }
        };
        words.push(word);
        rest = after.trim_start();
    }
    words
}
