//! The code that explains an entity.

use codelore_context::application::Wiring;
use codelore_context::cover::{self, CoverOptions, Covered, Reason};
use codelore_context::pack::{self, Want};
use codelore_context::{Entity, Place};
use codelore_index::Repo;
use serde::{Serialize, Serializer};

use crate::error::from_index;
use crate::{Codelore, Error, ErrorKind, Pack, PackFormat, PackedFile, Snapshot, entity};

/// The arguments of [`Codelore::cover`].
#[derive(Clone, Debug)]
pub struct CoverQuery {
    entity: String,
    kind: Option<String>,
    depth: u32,
    dependents: bool,
    min_importance: f64,
    max_files: usize,
    code: Option<(usize, PackFormat)>,
}

impl CoverQuery {
    /// What an entity uses, two steps deep. An entity is a file, a name, `Class.method`, `a::b`,
    /// `path:line`, a symbol id, a route such as `GET /users/{id}`, or a table's name.
    pub fn new(entity: impl Into<String>) -> CoverQuery {
        CoverQuery {
            entity: entity.into(),
            kind: None,
            depth: 2,
            dependents: false,
            min_importance: 0.0,
            max_files: 0,
            code: None,
        }
    }

    /// Settles which namesake is meant by its kind, such as `class`.
    pub fn kind(self, kind: Option<String>) -> CoverQuery {
        CoverQuery { kind, ..self }
    }

    /// How many uses to follow, with 0 for no limit.
    pub fn depth(self, depth: u32) -> CoverQuery {
        CoverQuery { depth, ..self }
    }

    /// Whether to add what uses the entity.
    pub fn dependents(self, dependents: bool) -> CoverQuery {
        CoverQuery { dependents, ..self }
    }

    /// Leaves out files whose importance, from 0 to 1, is lower, and what only they lead to.
    pub fn min_importance(self, min_importance: f64) -> CoverQuery {
        CoverQuery { min_importance, ..self }
    }

    /// How many files to give, the nearest first, with 0 for all.
    pub fn max_files(self, max_files: usize) -> CoverQuery {
        CoverQuery { max_files, ..self }
    }

    /// Asks for the code itself too, in at most `budget` tokens.
    pub fn code(self, budget: usize, format: PackFormat) -> CoverQuery {
        CoverQuery { code: Some((budget, format)), ..self }
    }
}

/// The covering set of an entity.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cover {
    /// The id of the symbol, or the path of the file, that was meant. For a handler with no name or
    /// a table in a schema, it is `path:line`.
    pub target: String,
    /// The target's file, and then the others by depth and importance.
    pub files: Vec<ReachedFile>,
    /// How many more files there are beyond the limit on files.
    pub omitted: usize,
    /// The methods that the target calls on receivers of unknown type, which were not followed.
    pub unbound_calls: Vec<String>,
    /// The code, if it was asked for. In JSON its `text`, `tokens` and `budget` stand at the top,
    /// and its files are `packed`.
    #[serde(flatten, serialize_with = "inline")]
    pub code: Option<Pack>,
}

fn inline<S: Serializer>(code: &Option<Pack>, serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Inline<'a> {
        tokens: usize,
        budget: usize,
        text: &'a str,
        packed: &'a [PackedFile],
    }
    let inline = code.as_ref().map(|it| Inline {
        tokens: it.tokens,
        budget: it.budget,
        text: &it.text,
        packed: &it.files,
    });
    inline.serialize(serializer)
}

/// A file that a walk over the symbol graph came to.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ReachedFile {
    /// From the root.
    pub path: String,
    /// How it stands to the target.
    pub reason: Relation,
    /// How many uses away from the target it is.
    pub depth: u32,
    /// The definitions in it that were reached, by what follows `#` in their ids, nearest first.
    pub symbols: Vec<String>,
    /// The ids from the target to the first of them. A bare path is a file's top level. Of a
    /// longer chain, only the last 64 are given.
    pub chain: Vec<String>,
    /// The line of the chain's last use, in the using one of its last two files.
    pub line: Option<u32>,
    /// Whether it is nothing but tests.
    pub is_test: bool,
}

/// How a file stands to the target of a walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub enum Relation {
    /// It holds the target.
    #[serde(rename = "target")]
    Target,
    /// The target uses it.
    #[serde(rename = "direct dependency")]
    DirectDependency,
    /// It uses the target.
    #[serde(rename = "direct dependent")]
    DirectDependent,
    /// The target uses it through others.
    #[serde(rename = "transitive dependency")]
    TransitiveDependency,
    /// It uses the target through others.
    #[serde(rename = "transitive dependent")]
    TransitiveDependent,
}

impl ReachedFile {
    /// The line of the chain's last use, if that is in this file.
    pub fn own_line(&self) -> Option<u32> {
        let uses = matches!(self.reason, Relation::DirectDependent | Relation::TransitiveDependent);
        self.line.filter(|_| uses)
    }

    pub(crate) fn new(repo: &Repo, covered: &Covered) -> ReachedFile {
        let facts = repo.facts(covered.file);
        ReachedFile {
            path: repo.path(covered.file).to_owned(),
            reason: match covered.reason {
                Reason::Target => Relation::Target,
                Reason::DirectDependency => Relation::DirectDependency,
                Reason::DirectDependent => Relation::DirectDependent,
                Reason::TransitiveDependency => Relation::TransitiveDependency,
                Reason::TransitiveDependent => Relation::TransitiveDependent,
            },
            depth: covered.depth,
            symbols: covered
                .symbols
                .iter()
                .map(|symbol| facts.local_id(symbol.definition))
                .collect(),
            chain: covered.chain.iter().map(|place| place.id(repo)).collect(),
            line: (covered.depth > 0).then_some(covered.line),
            is_test: crate::impact::is_test_file(repo, covered.file),
        }
    }
}

impl Codelore {
    /// The smallest set of code that explains an entity, followed through the symbol graph.
    ///
    /// ```
    /// # use codelore_api::{Codelore, CoverQuery};
    /// # let folder = tempfile::tempdir()?;
    /// # let write = |name, text| std::fs::write(folder.path().join(name), text);
    /// write("cart.py", "import tax, mail\ndef total(): tax.add()\ndef send(): mail.post()")?;
    /// write("tax.py", "def add(): ...")?;
    /// write("mail.py", "def post(): ...")?;
    /// # let codelore = Codelore::open(folder.path())?.cache_folder(None);
    /// let cover = codelore.cover(&CoverQuery::new("total"))?;
    /// let paths: Vec<&str> = cover.files.iter().map(|file| file.path.as_str()).collect();
    /// assert_eq!(paths, ["cart.py", "tax.py"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn cover(&self, query: &CoverQuery) -> Result<Cover, Error> {
        self.with_snapshot(|snapshot| snapshot.cover(query))
    }
}

impl Snapshot {
    /// See [`Codelore::cover`].
    pub fn cover(&self, query: &CoverQuery) -> Result<Cover, Error> {
        if !(0.0..=1.0).contains(&query.min_importance) {
            let message = format!("an importance of {} is out of range", query.min_importance);
            return Err(Error::new(
                ErrorKind::Argument,
                message,
                "give one from 0 to 1, as `codelore rank` shows them",
            ));
        }
        let evidence = self.evidence()?;
        let repo = evidence.repo;
        let entity = entity::resolve(repo, &query.entity, query.kind.as_deref())?;
        if let Err(unread) = entity::refuse_unread(repo, &entity) {
            self.codelore.warn(&unread.to_string());
        }
        let options = CoverOptions {
            depth: or_no_limit(query.depth),
            with_dependents: query.dependents,
            least_importance: query.min_importance,
        };
        let wiring = Wiring::new(repo).map_err(from_index)?;
        let mut files = cover::cover(repo, &wiring, evidence.importance, &entity, options);
        let omitted = cut(&mut files, query.max_files);
        let code = query.code.map(|(budget, format)| {
            let wants: Vec<Want> =
                files.iter().flat_map(|it| Want::of(repo, &entity, it)).collect();
            let shape = format.shape(budget);
            self.deliver(repo, pack::wanted(repo, &wants, shape), shape)
        });
        Ok(Cover {
            code: code.transpose()?,
            target: target_id(repo, &entity),
            files: files.iter().map(|file| ReachedFile::new(repo, file)).collect(),
            omitted,
            unbound_calls: cover::unbound_calls(repo, &entity)
                .into_iter()
                .map(str::to_owned)
                .collect(),
        })
    }
}

pub(crate) fn target_id(repo: &Repo, entity: &Entity) -> String {
    if let Some([first, _]) = entity.lines {
        return format!("{}:{first}", repo.path(entity.file));
    }
    entity.symbols.first().map_or(Place::top_of(entity.file), |&symbol| symbol.into()).id(repo)
}

pub(crate) fn or_no_limit(depth: u32) -> u32 {
    if depth == 0 { u32::MAX } else { depth }
}

/// Keeps `most` items, or all for 0, and says how many it dropped.
pub(crate) fn cut<T>(items: &mut Vec<T>, most: usize) -> usize {
    let dropped = if most == 0 { 0 } else { items.len().saturating_sub(most) };
    items.truncate(items.len() - dropped);
    dropped
}
