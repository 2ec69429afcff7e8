//! The commands and their flags. The comments here are the help text.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use codelore_api::{Measure, PackFormat, PackQuery};

use crate::commands;

/// A map and a wiki for any repository, with no key and no set-up.
#[derive(Parser)]
#[command(name = "codelore", version, max_term_width = 100, allow_negative_numbers = true)]
#[command(after_help = "Start with `codelore build`, which writes a wiki into .lore/wiki/.")]
pub(crate) struct Arguments {
    /// Use DIR as the root [default: the nearest folder with .lore/ or .git]
    #[arg(short = 'C', value_name = "DIR", global = true, help_heading = "Global options")]
    pub(crate) root: Option<PathBuf>,

    /// Print the result as JSON
    #[arg(long, global = true, help_heading = "Global options")]
    pub(crate) json: bool,

    /// Index only files that match this .gitignore pattern (repeatable; `build` remembers it, and
    /// an empty one clears it)
    #[arg(long, value_name = "PATTERN", global = true, help_heading = "Global options")]
    pub(crate) include: Vec<String>,

    /// Leave out files that match this .gitignore pattern (repeatable; remembered likewise)
    #[arg(long, value_name = "PATTERN", global = true, help_heading = "Global options")]
    pub(crate) exclude: Vec<String>,

    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Write or update the wiki in .lore/wiki/, keeping what people wrote
    Build {
        /// Group the files afresh, instead of keeping the domains that the wiki stores
        #[arg(long)]
        regroup: bool,
        /// Drop the pages and lines about code that is filtered out, ignored or not checked out
        #[arg(long)]
        prune: bool,
    },
    /// List the lines of the wiki and the specs whose code has changed, and exit 1 if there are any
    Drift {
        /// Write it for another tool
        #[arg(long, conflicts_with = "accept")]
        format: Option<CiFormat>,
        /// Declare stale lines true of the code as it is now [default: all that you wrote or edited]
        #[arg(long, value_name = "PAGE[:LINE]", num_args = 0..)]
        accept: Option<Vec<String>>,
    },
    /// Check the rules in .lore/project.toml and that the wiki is current, and exit 1 if not
    Check {
        /// Write it for another tool
        #[arg(long, conflicts_with = "accept")]
        format: Option<CiFormat>,
        /// Accept the present violations of the rules, so that only new ones fail
        #[arg(long)]
        accept: bool,
    },
    /// Sum up the repository, with what could not be read or resolved
    Analyze {
        /// List every unresolved import with its reason, and nothing else
        #[arg(long)]
        unresolved: bool,
        /// Show long lists in full
        #[arg(long)]
        all: bool,
    },
    #[command(flatten)]
    Application(commands::application::Command),
    /// Print every dependency between two files
    Graph {
        /// Write it for another tool
        #[arg(long)]
        format: Option<GraphFormat>,
    },
    /// List the files that matter most
    Rank {
        /// The measure
        #[arg(long, value_name = "MEASURE", default_value = "importance")]
        by: RankBy,
        /// How many files to list, or 0 for all
        #[arg(long, value_name = "N", default_value_t = 20)]
        top: usize,
        /// Do not sample betweenness above 5,000 files, or closeness above 50,000
        #[arg(long)]
        exact: bool,
    },
    /// Show the parts that the repository falls into
    Domains {
        /// Use plain Louvain on the file graph, without folders and names
        #[arg(long)]
        no_affinity: bool,
        /// List each domain's files
        #[arg(long)]
        files: bool,
    },
    /// Show files that depend on each other, the harmful loops first
    Cycles,
    /// Measure the file graph's density, diameter and clustering
    Metrics {
        /// Do not sample the diameter above 5,000 files
        #[arg(long)]
        exact: bool,
    },
    /// List what a file depends on, or what depends on it
    Deps {
        /// A path, or the end of one that only one file has
        file: String,
        /// List what depends on the file
        #[arg(long)]
        reverse: bool,
        /// How many steps to follow, or 0 for all
        #[arg(long, value_name = "N", default_value_t = 1)]
        depth: u32,
    },
    /// Show the shortest chain from one file, definition, route or article to another
    Path {
        /// The file, definition or route that depends, or an article
        from: String,
        /// The file, definition or table that it depends on, or another article
        to: String,
    },
    /// Find definitions by their name, a qualified name, a part or a misspelling
    Find {
        /// Such as `total`, `Cart.total`, `shop::Cart`, "GET /carts/{id}" or a table's name
        name: String,
        /// Only this kind, such as class, function, method, type or table
        #[arg(long)]
        kind: Option<String>,
        /// How many to list, or 0 for all
        #[arg(long, value_name = "N", default_value_t = 20)]
        top: usize,
    },
    /// List a file's definitions with their signatures
    Outline {
        /// A path, or the end of one that only one file has
        file: String,
    },
    /// List every call of a definition, with its line
    Callers {
        /// A name, Class.method, a::b, path:line, a symbol id or "GET /url"
        entity: String,
        /// Choose among namesakes by kind, such as class or function
        #[arg(long)]
        kind: Option<String>,
        /// How long each list may be, or 0 for no limit [default: 30, or no limit with --json]
        #[arg(long, value_name = "N")]
        top: Option<usize>,
    },
    /// Search code, documents and the wiki for words, in any form and inside identifiers
    Search {
        /// Words, a name or a message; punctuation is just text
        #[arg(required = true)]
        text: Vec<String>,
        /// How many hits to list, or 0 for all
        #[arg(long, value_name = "N", default_value_t = 20)]
        top: usize,
    },
    /// List the smallest set of code that explains a file or a definition
    Cover(CoverArguments),
    /// Show what a change can affect, and the tests to run
    Impact(ImpactArguments),
    /// Print the code that a task or some entities need, or an overview, in a budget of tokens
    Pack {
        /// Files or definitions to show first: a path, path:line, a name, a symbol id, a route or a table
        #[arg(value_name = "ENTITY")]
        entities: Vec<String>,
        /// What is to be done, or a whole bug report; `-` reads it from stdin
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        task: Option<String>,
        /// Pack a change for review: the uncommitted changes, those since REV too, or A..B or A...B
        #[arg(long, value_name = "REV", conflicts_with_all = ["task", "entities"])]
        diff: Option<Option<String>>,
        /// The most tokens (o200k) to print
        #[arg(long, value_name = "N", default_value_t = PackQuery::DEFAULT_BUDGET)]
        budget: usize,
        /// The syntax around the code
        #[arg(long, default_value = "markdown")]
        format: PackSyntax,
    },
    #[command(flatten)]
    Documents(commands::documents::Command),
    #[command(flatten)]
    Compile(commands::compile::Command),
    #[command(flatten)]
    Answers(commands::answers::Command),
    /// With a model, write OpenSpec specifications from the code, and verify them blind
    #[command(subcommand)]
    Spec(commands::spec::Command),
    #[command(flatten)]
    Serve(commands::serve::Command),
    /// Print a script that completes commands and flags in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub(crate) struct CoverArguments {
    /// A path, path:line, a name, Class.method, a::b, a symbol id, "GET /url" or a table
    pub(crate) entity: String,
    /// Choose among namesakes by kind, such as class or function
    #[arg(long)]
    pub(crate) kind: Option<String>,
    /// How many uses to follow, or 0 for all
    #[arg(long, value_name = "N", default_value_t = 2)]
    pub(crate) depth: u32,
    /// Add what uses it
    #[arg(long)]
    pub(crate) dependents: bool,
    /// Leave out files of less importance, from 0 to 1
    #[arg(long, value_name = "X", default_value_t = 0.0)]
    pub(crate) min_importance: f64,
    /// How many files to list, or 0 for all [default: 30, or all with --json or --budget]
    #[arg(long, value_name = "N")]
    pub(crate) max_files: Option<usize>,
    /// Print the code itself, in at most this many tokens (o200k)
    #[arg(long, value_name = "N")]
    pub(crate) budget: Option<usize>,
    /// The syntax around the code
    #[arg(long, default_value = "markdown", requires = "budget")]
    pub(crate) format: PackSyntax,
}

#[derive(Args)]
pub(crate) struct ImpactArguments {
    /// A path, path:line, a name, Class.method, a::b, a symbol id, "GET /url" or a table
    #[arg(required_unless_present = "diff", conflicts_with = "diff")]
    pub(crate) entity: Option<String>,
    /// Take the uncommitted changes, and with REV the commits since it too; or A..B or A...B
    #[arg(long, value_name = "REV")]
    pub(crate) diff: Option<Option<String>>,
    /// Write a review of the diff, with what it changes in routes, tables, settings and public API
    #[arg(long, requires = "diff", conflicts_with_all = ["entity", "depth", "max_files"])]
    pub(crate) format: Option<ReviewFormat>,
    /// Choose among namesakes by kind, such as class or function
    #[arg(long, conflicts_with = "diff")]
    pub(crate) kind: Option<String>,
    /// How many uses to follow, or 0 for all
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(crate) depth: u32,
    /// How long each list may be, or 0 for no limit [default: 30, or no limit with --json]
    #[arg(long, value_name = "N")]
    pub(crate) max_files: Option<usize>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum CiFormat {
    /// Annotations for GitHub Actions
    Github,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum ReviewFormat {
    /// A comment for a pull request
    Markdown,
    /// Annotations for GitHub Actions
    Github,
    /// All that those two are made from
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum GraphFormat {
    Dot,
    Mermaid,
    Graphml,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum PackSyntax {
    Markdown,
    Xml,
}

impl From<PackSyntax> for PackFormat {
    fn from(syntax: PackSyntax) -> PackFormat {
        match syntax {
            PackSyntax::Markdown => PackFormat::Markdown,
            PackSyntax::Xml => PackFormat::Xml,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum RankBy {
    Importance,
    Significance,
    Pagerank,
    Betweenness,
    Closeness,
    Eigenvector,
    InDegree,
    OutDegree,
}

impl From<RankBy> for Measure {
    fn from(by: RankBy) -> Measure {
        match by {
            RankBy::Importance => Measure::Importance,
            RankBy::Significance => Measure::Significance,
            RankBy::Pagerank => Measure::Pagerank,
            RankBy::Betweenness => Measure::Betweenness,
            RankBy::Closeness => Measure::Closeness,
            RankBy::Eigenvector => Measure::Eigenvector,
            RankBy::InDegree => Measure::InDegree,
            RankBy::OutDegree => Measure::OutDegree,
        }
    }
}
