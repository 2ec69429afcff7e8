//! What a project or a domain is for, in the words of its own authors.

use codelore_context::domains::DomainId;
use codelore_context::readme_in;
use codelore_graph::Node;
use codelore_lang::{EntryKind, FileId, Fingerprint, Package, opening, paths};
use codelore_pages::anchor::{HashedPart, Target};
use codelore_pages::quote::{
    Origin, PARAGRAPH, is_markdown, lead_paragraph, quotation, quoted_opening,
};
use codelore_text::secrets;

use super::atlas::Atlas;
use super::draft::{Cited, Draft};

impl<'a> Atlas<'a> {
    /// The folder that a domain is about: the one that it is named for, or else the innermost that
    /// holds all of its own files.
    pub(super) fn home(&self, domain: DomainId) -> &'a str {
        let folders = || self.own_paths(domain).map(|(path, _)| paths::parent(path));
        let common = self.common_folder(domain);
        let name = paths::file_name(self.name(domain));
        let below_common =
            folders().flat_map(paths::ancestors).filter(|it| it.len() > common.len());
        let named = below_common.filter(|folder| paths::file_name(folder) == name);
        named
            .min_by_key(|folder| folder.len())
            .filter(|_| paths::file_name(common) != name)
            .unwrap_or(common)
    }

    /// From the docs of the domain's package, its manifest, its README or its central file.
    pub(super) fn purpose(&self, domain: DomainId, room: usize) -> Option<Cited> {
        let home = self.home(domain);
        let nodes = &self.own_members[domain];
        let name = paths::file_name(self.name(domain));
        let central = nodes.iter().copied().find(|&node| paths::stem(self.path(node)) == name);
        let of_central = || {
            let own_doc = self.file_doc(self.repo.file_of(central?), room);
            own_doc.or_else(|| self.symbol_doc(self.namesake_of(central?)?, room))
        };
        // A cluster shares its folder with others, and the folder's docs are not about it.
        let package = package_folders(home).find_map(|folder| self.package_in(folder));
        // Nor is a package's description about what is left of it beside its large parts.
        let is_most = 2 * self.own_paths(domain).count() > self.count_own_in(home);
        let is_named_for = |path: &str| path.rsplit(['/', ':']).take(2).any(|part| part == name);
        if !is_named_for(home) && !package.is_some_and(|it| is_named_for(&it.name)) {
            return of_central();
        }
        (self.package_doc(home, nodes, room))
            .or_else(|| self.description(package.filter(|_| is_most)?))
            .or_else(|| {
                package_folders(home)
                    .filter(|it| !it.is_empty())
                    .find_map(|folder| self.opening_of(readme_in(self.repo, folder)?, room))
            })
            .or_else(of_central)
    }

    fn package_doc(&self, folder: &str, nodes: &[Node], room: usize) -> Option<Cited> {
        let inside = nodes.iter().filter(|&&node| paths::parent(self.path(node)) == folder);
        let mut files: Vec<(bool, FileId)> = Vec::new();
        for file in inside.map(|&node| self.repo.file_of(node)) {
            let language = self.repo.source(file)?.language;
            let is_index = language.is_folder_index(self.repo.path(file));
            if is_index || language.has_folder_packages() {
                files.push((!is_index, file));
            }
        }
        files.sort_unstable();
        files.into_iter().find_map(|(_, file)| self.file_doc(file, room))
    }

    pub(super) fn package_in(&self, folder: &str) -> Option<&'a Package> {
        let inside = self
            .repo
            .packages()
            .iter()
            .filter(|it| paths::parent(self.repo.path(it.manifest)) == folder);
        // Beside the manifest of the main language, there is often one that only lists tools.
        inside.min_by_key(|package| package.description.is_none())
    }

    pub(super) fn description(&self, package: &Package) -> Option<Cited> {
        self.quote_from(package.manifest, package.description.as_deref()?, PARAGRAPH)
    }

    /// The start of the paragraph in which a document says what it is about.
    pub(super) fn opening_of(&self, readme: FileId, room: usize) -> Option<Cited> {
        let text = self.text(readme)?;
        let is_markdown = is_markdown(self.repo.path(readme));
        self.quote_from(readme, lead_paragraph(text, is_markdown)?, room)
    }

    /// What the root's manifest, or else the docs of its main package, say of the project.
    pub(super) fn project_description(&self) -> Option<Cited> {
        let libraries = self.repo.entry_points().iter().filter(|it| it.kind == EntryKind::Library);
        let mut own = libraries
            .filter(|it| self.repo.node_of(it.file).is_some_and(|node| self.is_own[node as usize]));
        let sole_library = own.next().filter(|_| own.next().is_none());
        (self.package_in("").and_then(|package| self.description(package)))
            .or_else(|| self.file_doc(sole_library?.file, 0))
            .or_else(|| self.package_doc(self.code_folder(), &self.evidence().deciding_nodes(), 0))
    }

    /// With no README and no description, a central file's doc comment may still say what it all is.
    pub(super) fn definition_in_code(&self) -> Option<Cited> {
        const MOST_FILES: usize = 10;
        let mut nodes = self.evidence().deciding_nodes();
        nodes.sort_by(|&a, &b| self.importance[b as usize].total_cmp(&self.importance[a as usize]));
        let letters =
            |text: &str| text.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
        let name = letters(&self.project_name());
        nodes.into_iter().take(MOST_FILES).find_map(|node| {
            let file = self.repo.file_of(node);
            let (doc, text) = (self.repo.facts(file).doc?, self.text(file)?);
            let words = self.repo.source(file)?.language.doc_text(text, doc);
            let defines = |it: &&str| {
                it.split_once(" is a").is_some_and(|(subject, _)| letters(subject) == name)
            };
            let quoted =
                quoted_opening(words.split("\n\n").find(defines)?, PARAGRAPH, Origin::Comment)?;
            let hash = Fingerprint::of_doc(doc.of(text));
            Some(Cited::new(
                quoted,
                Target::file(self.repo.path(file)).hashed(HashedPart::Doc, hash),
            ))
        })
    }

    fn code_folder(&self) -> &'a str {
        let folders = self.domains.children(None).map(|domain| self.common_folder(domain));
        folders.reduce(paths::common_folder).unwrap_or_default()
    }

    /// The name in the root's manifest or README. The root's own name differs from clone to clone.
    pub(super) fn project_name(&self) -> String {
        let declared = self.package_in("").map(|package| {
            let is_bland =
                matches!(package.short_name(), "server" | "app" | "api" | "web" | "core" | "cli");
            let mut owners =
                package.name.rsplit('/').skip_while(|it| *it != package.short_name()).skip(1);
            owners
                .next()
                .filter(|_| is_bland)
                .map_or(package.short_name(), |it| it.trim_start_matches('@'))
        });
        let title = || readme_in(self.repo, "").and_then(|readme| title_of(self.text(readme)?));
        let folder = || {
            Some(paths::file_name(self.code_folder()))
                .filter(|it| !matches!(*it, "" | "src" | "lib"))
        };
        secrets::mask(declared.or_else(title).or_else(folder).unwrap_or("the repository"))
            .into_owned()
    }

    /// An item of one of a document's lists.
    pub(super) fn quoted_item(&self, file: FileId, item: &str) -> Option<Cited> {
        let text = quoted_opening(item, PARAGRAPH / 2, Origin::Document)?;
        let words = text.trim_start_matches(|first: char| {
            !first.is_ascii_graphic() && !first.is_alphanumeric()
        });
        Some(Cited::new(codelore_pages::markdown::paragraph(words), self.whole_file(file)?))
    }

    fn quote_from(&self, file: FileId, text: &str, room: usize) -> Option<Cited> {
        let hash = Fingerprint::of_prose(&opening(text, room)?);
        Some(Cited::new(
            quoted_opening(text, room, Origin::Document)?,
            Target::file(self.repo.path(file)).hashed(HashedPart::Text, hash),
        ))
    }
}

impl Draft<'_> {
    /// A link to a document, with its title.
    pub(super) fn document(&self, file: FileId) -> Cited {
        let is_readme = paths::stem(self.atlas.repo.path(file)).eq_ignore_ascii_case("readme");
        let title = self.atlas.text(file).filter(|_| !is_readme).and_then(title_of);
        let title = title.map(|title| quotation(&secrets::mask(title), Origin::Document));
        let title = title.filter(|title| !title.is_empty()).map(Cited::plain);
        self.path_link(self.atlas.repo.path(file), "").then(": ", title)
    }
}

/// The title in the front matter or the first heading, near the top of a document.
fn title_of(text: &str) -> Option<&str> {
    let lines: Vec<&str> =
        text.lines().take(20).take_while(|line| !line.starts_with("```")).collect();
    let is_rule = |line: &&str| line.len() >= 3 && line.bytes().all(|byte| byte == b'=');
    let mut titles = lines.iter().enumerate().filter_map(|(index, line)| {
        let marked = ["title: ", "# ", "= "].into_iter().find_map(|mark| line.strip_prefix(mark));
        marked.or_else(|| lines.get(index + 1).is_some_and(is_rule).then_some(line))
    });
    let title = titles.find(|title| !title.trim().is_empty())?;
    let title = title.split(" [![").next()?.trim().trim_matches(['"', '\'']);
    (title.len() <= 100 && !title.starts_with(['<', '!', '['])).then_some(title)
}

/// A folder, and its parent too if it is only the `src` of that.
fn package_folders(folder: &str) -> impl Iterator<Item = &str> {
    let is_source = matches!(paths::file_name(folder), "src" | "lib");
    paths::ancestors(folder).take(1 + usize::from(is_source))
}
