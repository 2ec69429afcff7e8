//! The commands that keep running, and the one that exports what they show.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use clap::{Subcommand, ValueEnum};
use codelore_api::{
    Codelore, Error, ErrorKind, Export, ExportFormat, LineOwner, PageState, Touched,
};
use codelore_web::Included;
use serde_json::json;

use super::answers::ModelFlags;
use crate::console::Console;
use crate::layout::{Text, counted};
use crate::{render, write_out};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Show the wiki, the map and the code in a browser, on this machine only
    ///
    /// The address that it prints holds a random token, without which nothing is served. A program
    /// sends it as `Authorization: Bearer TOKEN`, and CODELORE_SERVE_TOKEN fixes it.
    Serve {
        /// The port, or 0 for any [default: the first free one from 7410]
        #[arg(long, value_name = "N")]
        port: Option<u16>,
        /// Also rebuild the wiki on each save, as `watch` does
        #[arg(long)]
        watch: bool,
        #[command(flatten)]
        model: ModelFlags,
    },
    /// Serve a coding agent over the Model Context Protocol, on stdin and stdout
    Mcp {
        /// Give a longer answer in parts
        #[arg(long, value_name = "BYTES", default_value_t = codelore_mcp::USUAL_ANSWER_BYTES as u32)]
        #[arg(value_parser = clap::value_parser!(u32).range(1000..))]
        max_answer: u32,
    },
    /// Rebuild the wiki on each save, with no model; open pages of `serve` follow
    Watch,
    /// Copy the wiki as a static site, one Markdown file, GraphML or llms.txt
    Export {
        /// What to make
        format: Format,
        /// The file, or for html the folder [default: stdout, or for html .lore/exports/site]
        #[arg(long, value_name = "PATH")]
        out: Option<PathBuf>,
        /// For html: copy the cited source files too, in place of links to their forge
        #[arg(long)]
        with_code: bool,
        /// For html: copy the ingested documents too, and not only their titles
        #[arg(long)]
        with_documents: bool,
        /// For a text: replace the file even if no export wrote it, or it was edited since
        #[arg(long)]
        force: bool,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Format {
    /// The site as files that work from any folder, with search
    Html,
    /// The wiki and the specs as one document
    Markdown,
    /// Files and pages, with dependencies, links and citations
    Graphml,
    /// An index of the pages for language models
    LlmsTxt,
}

impl Command {
    pub(crate) fn run(
        &self,
        codelore: Codelore,
        json: bool,
        console: &Console,
    ) -> Result<Text, Error> {
        match self {
            Command::Export { format, out, with_code, with_documents, force } => {
                let included = Included { code: *with_code, documents: *with_documents };
                let export = export(&codelore, *format, out.as_deref(), included, *force);
                return Ok(render(json, &export?, |export| {
                    exported(export, &codelore, out.is_some())
                }));
            }
            Command::Mcp { max_answer } => {
                console.end_progress();
                console.note_for_a_person(
                    "waiting for an MCP host on stdin; docs/mcp.md shows the set-up",
                );
                codelore_mcp::serve(codelore, *max_answer as usize)?
            }
            Command::Watch => {
                console.end_progress();
                console.note("watching; `codelore serve` shows the wiki, and Ctrl-C stops");
                watch(&codelore.keep_snapshot(), json, console)?
            }
            Command::Serve { port, watch: rebuilds, model } => {
                let codelore = codelore.keep_snapshot();
                // What a page has to say of the index, it says itself.
                let token = std::env::var_os("CODELORE_SERVE_TOKEN");
                let server = codelore_web::Server::bind(
                    model.apply(codelore.clone()).observe(|_| {}),
                    *port,
                    token.as_ref().map(|token| token.to_string_lossy()).as_deref(),
                )?;
                console.end_progress();
                let url = server.url();
                let line = if json {
                    json!({"url": url, "token": server.token()}).to_string()
                } else {
                    url
                };
                let _ = writeln!(std::io::stdout(), "{line}");
                console.note("open that address in a browser; Ctrl-C stops");
                std::thread::scope(|scope| {
                    let rebuild = || {
                        watch(&codelore, json, console)
                            .map_err(|it| console.error(&it.to_string(), it.hint()))
                    };
                    rebuilds.then(|| scope.spawn(rebuild));
                    server.run()
                })?
            }
        }
        Ok(Text::default())
    }
}

fn export(
    codelore: &Codelore,
    format: Format,
    out: Option<&Path>,
    included: Included,
    force: bool,
) -> Result<Export, Error> {
    let misplaced = |message| Err(Error::new(ErrorKind::Argument, message, "leave it out"));
    let format = match format {
        Format::Html if force => return misplaced("--force is for the formats that are one text"),
        Format::Html => return codelore_web::export(codelore, out, included),
        _ if included.code => return misplaced("--with-code is for html"),
        _ if included.documents => return misplaced("--with-documents is for html"),
        Format::Markdown => ExportFormat::Markdown,
        Format::Graphml => ExportFormat::Graphml,
        Format::LlmsTxt => ExportFormat::LlmsTxt,
    };
    // Opened anew, a stdout that goes to a file would be emptied, and then written twice over.
    let is_stdout = |out: &Path| {
        ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"]
            .iter()
            .any(|name| out == Path::new(name))
    };
    match out.filter(|out| !is_stdout(out)) {
        Some(out) if force => codelore.force_export(format, out),
        out => codelore.export(format, out),
    }
}

/// Ends only when nobody reads the output any more.
fn watch(codelore: &Codelore, json: bool, console: &Console) -> Result<(), Error> {
    let (mut has_failed, mut is_first) = (false, true);
    codelore.watch(|touched| {
        // A conflict in a page is mended in the page.
        if touched == Touched::Pages && !has_failed {
            return ControlFlow::Continue(());
        }
        let result = rebuild(codelore, json, is_first);
        (has_failed, is_first) = (result.is_err(), is_first && result.is_err());
        match result.map(|text| write_out(&text.body)) {
            Ok(Err(_)) => return ControlFlow::Break(()),
            Ok(Ok(())) => {}
            Err(error) => console.error(&error.to_string(), error.hint()),
        }
        ControlFlow::Continue(())
    })
}

/// Only the first build, which was asked for, makes a wiki where there is none.
fn rebuild(codelore: &Codelore, json: bool, is_first: bool) -> Result<Text, Error> {
    let build = match codelore.rebuild()? {
        Some(build) => build,
        None if is_first => codelore.build(false)?,
        None => {
            let message = "the wiki is gone, and none is written";
            let hint = "check out a branch that has it, or run `codelore build`";
            return Err(Error::new(codelore_api::ErrorKind::Wiki, message, hint));
        }
    };
    let mut stale = if json { Vec::new() } else { codelore.drift()?.stale };
    stale.retain(|line| {
        line.owner != LineOwner::Build && line.state != codelore_api::DriftState::Unknown
    });
    stale.dedup_by(|a, b| (&a.file, a.line) == (&b.file, b.line));
    Ok(render(json, &build, |build| {
        let changed = build.pages.iter().filter(|page| page.state != PageState::Unchanged);
        let mut line = match changed.collect::<Vec<_>>()[..] {
            [] => "The wiki's generated lines are up to date.".to_owned(),
            [page] => format!("Wrote {}.", page.path),
            ref pages => format!("Wrote {}.", counted(pages.len(), "page")),
        };
        if !stale.is_empty() {
            line +=
                &format!(" Stale: {} of prose (`codelore drift`).", counted(stale.len(), "line"));
        }
        let mut text = Text::default();
        text.line(&line);
        crate::show::deletions(&mut text, "Took off", &build.deleted);
        text
    }))
}

fn exported(export: &Export, codelore: &Codelore, is_named: bool) -> Text {
    let mut text = Text::verbatim(
        export.text.as_deref().map(crate::console::printable_lines).unwrap_or_default(),
    );
    if let Some(path) = &export.path {
        let path = if is_named { PathBuf::from(path) } else { codelore.root().join(path) };
        text.line(&match export.files {
            1 => format!("Wrote {}.", path.display()),
            count => format!(
                "Wrote {}. Open {}",
                counted(count, "file"),
                path.join("index.html").display()
            ),
        });
    }
    text
}
