//! Where the code can be read without us.

use codelore_index::forge::Permalinks;

use super::Catalog;

/// Links to the files on their forge, at the newest commit that is pushed.
pub struct ForgeLinks(Permalinks);

impl Catalog {
    /// Asks git for the remotes and their commits. It fetches nothing.
    pub fn forge_links(&self) -> ForgeLinks {
        let citations = self.pages.iter().flat_map(|page| &page.lines).flat_map(|line| &line.code);
        let cited = citations.filter_map(|citation| citation.lines.and(citation.path.as_deref()));
        ForgeLinks(Permalinks::new(&self.repo, &cited.collect()))
    }
}

impl ForgeLinks {
    /// The link to a file, or to a folder with a final `/`, if its forge is known and the commit
    /// has it. It has `lines` only in a file that a page cites, and if they read the same there.
    pub fn to(&self, path: &str, lines: Option<[u32; 2]>) -> Option<String> {
        self.0.to(path, lines)
    }
}
