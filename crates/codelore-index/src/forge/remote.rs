//! From a remote's URL to the addresses of files on its forge.

/// A repository on the web. Nothing in it comes from the part of a URL that holds credentials.
#[derive(Debug)]
pub(super) struct Remote {
    kind: Kind,
    /// The repository's own page.
    home: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    GitHub,
    GitLab,
    Bitbucket,
    Gitea,
    Azure,
    Sourcehut,
}

/// The hosts of the public forges, each with the one that serves its pages.
const PUBLIC: [(&str, Kind, &str); 13] = [
    ("github.com", Kind::GitHub, "github.com"),
    ("www.github.com", Kind::GitHub, "github.com"),
    ("ssh.github.com", Kind::GitHub, "github.com"),
    ("gitlab.com", Kind::GitLab, "gitlab.com"),
    ("altssh.gitlab.com", Kind::GitLab, "gitlab.com"),
    ("bitbucket.org", Kind::Bitbucket, "bitbucket.org"),
    ("altssh.bitbucket.org", Kind::Bitbucket, "bitbucket.org"),
    ("codeberg.org", Kind::Gitea, "codeberg.org"),
    ("gitea.com", Kind::Gitea, "gitea.com"),
    ("dev.azure.com", Kind::Azure, "dev.azure.com"),
    ("ssh.dev.azure.com", Kind::Azure, "dev.azure.com"),
    ("vs-ssh.visualstudio.com", Kind::Azure, "dev.azure.com"),
    ("git.sr.ht", Kind::Sourcehut, "git.sr.ht"),
];

impl Remote {
    /// Nothing for a local path, or for a host whose name does not tell what it runs.
    pub(super) fn parse(url: &str) -> Option<Remote> {
        let (scheme, authority, path) = match url.split_once("://") {
            Some((scheme, rest)) => rest.split_once('/').map(|parts| (scheme, parts.0, parts.1))?,
            None => url.split_once(':').map(|parts| ("ssh", parts.0, parts.1))?,
        };
        let address = authority.rsplit('@').next()?.to_ascii_lowercase();
        let (host, port) = address.split_once(':').unwrap_or((&address, ""));
        // An `@` after the host may end a password that has a `/` in it.
        let path = Some(path).filter(|path| !path.contains('@'))?;
        let path = path.split(['?', '#']).next()?.trim_matches('/');
        let path = path.strip_suffix(".git").unwrap_or(path);
        let is_host =
            host.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-".contains(&byte));
        if !is_host || !path.contains('/') || !port.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        // `github.com-work` is the usual name for a second account in SSH's settings.
        let is_named = |name: &str| {
            let rest = host.strip_prefix(name);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('-') && !rest.contains('.'))
        };
        let (kind, origin) = match (PUBLIC.iter().find(|public| is_named(public.0)), scheme) {
            (Some(&(_, kind, web)), _) => (kind, format!("https://{web}")),
            (None, "http" | "https") => (private_kind(host)?, format!("{scheme}://{address}")),
            // The port is SSH's own.
            (None, _) => (private_kind(host)?, format!("https://{host}")),
        };
        let path = match (kind, &path.split('/').collect::<Vec<_>>()[..]) {
            (Kind::Azure, ["v3", owner, project, name]) => format!("{owner}/{project}/_git/{name}"),
            (Kind::Azure, parts) if !parts.contains(&"_git") => return None,
            _ => path.to_owned(),
        };
        // A URL's path is encoded already, as far as git needed.
        Some(Remote { kind, home: format!("{origin}/{}", encoded(&path).replace("%25", "%")) })
    }

    /// The address of a file, or of a folder if `path` is empty or ends in `/`.
    pub(super) fn link(&self, commit: &str, path: &str, lines: Option<[u32; 2]>) -> String {
        let view = if path.is_empty() || path.ends_with('/') { "tree" } else { "blob" };
        let (home, path) = (&self.home, encoded(path.trim_end_matches('/')));
        let page = match self.kind {
            Kind::GitHub => format!("{home}/{view}/{commit}/{path}"),
            Kind::GitLab => format!("{home}/-/{view}/{commit}/{path}"),
            Kind::Bitbucket => format!("{home}/src/{commit}/{path}"),
            Kind::Gitea => format!("{home}/src/commit/{commit}/{path}"),
            Kind::Azure => format!("{home}?path=/{path}&version=GC{commit}"),
            Kind::Sourcehut => format!("{home}/tree/{commit}/item/{path}"),
        };
        let Some([first, last]) = lines else { return page };
        let range = |start: &str, between: &str| match first == last {
            true => format!("{page}#{start}{first}"),
            false => format!("{page}#{start}{first}{between}{last}"),
        };
        match self.kind {
            Kind::GitHub | Kind::Gitea => range("L", "-L"),
            Kind::GitLab | Kind::Sourcehut => range("L", "-"),
            Kind::Bitbucket => range("lines-", ":"),
            // Its selection ends before the place that it names.
            Kind::Azure => {
                let end = last.saturating_add(1);
                format!("{page}&line={first}&lineEnd={end}&lineStartColumn=1&lineEndColumn=1")
            }
        }
    }
}

/// What an organization's own host runs, where its name says so. A name of fewer than three parts,
/// such as `github.work`, is an alias.
fn private_kind(host: &str) -> Option<Kind> {
    match host.split('.').collect::<Vec<_>>()[..] {
        [_, "visualstudio", "com"] => Some(Kind::Azure),
        // So is `github.com-jane.doe`.
        [_, second, ..] if second.starts_with("com-") => None,
        ["github", _, _, ..] | [_, "ghe", "com"] => Some(Kind::GitHub),
        ["gitlab", _, _, ..] => Some(Kind::GitLab),
        ["gitea" | "forgejo", _, _, ..] => Some(Kind::Gitea),
        _ => None,
    }
}

fn encoded(path: &str) -> String {
    use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
    const RESERVED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');
    utf8_percent_encode(path, RESERVED).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn link(url: &str) -> Option<String> {
        Some(Remote::parse(url)?.link("c0", "a b/x#.py", Some([3, 5])))
    }

    #[test]
    fn each_forge_has_one_address_however_its_remote_is_spelled() {
        let cases = [
            (
                "https://github.com/o/r/blob/c0/a%20b/x%23.py#L3-L5",
                "git@github.com:o/r.git https://GitHub.com/o/r/ ssh://git@ssh.github.com:443/o/r.git \
                 git://github.com/o/r git@github.com-work:o/r https://me@github.com/o/r.git?key=1",
            ),
            (
                "https://github.a.example/o/r/blob/c0/a%20b/x%23.py#L3-L5",
                "git@github.a.example:o/r",
            ),
            (
                "https://gitlab.a.example/o/p/r/-/blob/c0/a%20b/x%23.py#L3-5",
                "ssh://git@gitlab.a.example:2222/o/p/r.git https://gitlab.a.example/o/p/r",
            ),
            (
                "http://gitea.a.example:3000/o/r/src/commit/c0/a%20b/x%23.py#L3-L5",
                "http://gitea.a.example:3000/o/r.git",
            ),
            ("https://codeberg.org/o/r/src/commit/c0/a%20b/x%23.py#L3-L5", "git@codeberg.org:o/r"),
            (
                "https://bitbucket.org/o/r/src/c0/a%20b/x%23.py#lines-3:5",
                "git@bitbucket.org:o/r.git",
            ),
            ("https://git.sr.ht/~o/r/tree/c0/item/a%20b/x%23.py#L3-5", "git@git.sr.ht:~o/r"),
            (
                "https://dev.azure.com/o/p%20q/_git/r?path=/a%20b/x%23.py&version=GCc0&line=3&lineEnd=6\
                 &lineStartColumn=1&lineEndColumn=1",
                "https://o@dev.azure.com/o/p%20q/_git/r git@ssh.dev.azure.com:v3/o/p%20q/r \
                 o@vs-ssh.visualstudio.com:v3/o/p%20q/r",
            ),
        ];
        for (expected, urls) in cases {
            urls.split(' ').for_each(|url| assert_eq!(link(url).unwrap(), expected, "{url}"));
        }
        let github = Remote::parse("git@github.com:o/r").unwrap();
        assert_eq!(github.link("c0", "src/", None), "https://github.com/o/r/tree/c0/src");
        assert!(github.link("c0", "a.py", Some([3, 3])).ends_with("/a.py#L3"));
    }

    #[test]
    fn nothing_is_guessed() {
        let urls = "/srv/git/r.git ../r C:/o/r file:///o/r git@git.example:o/r git@github.work:o/r \
                    https://github.com/r https://github.com-x.example/o/r ext::github.com/o/r";
        urls.split(' ').for_each(|url| assert_eq!(link(url), None, "{url}"));
    }

    #[test]
    fn no_password_gets_into_a_link() {
        for password in ["hidden", "hid@den", "hid:den", "12/hid/den", "hid#den", "1/hid/d?en"] {
            for user in ["me", "gitlab.a.example"] {
                let found =
                    link(&["https://", user, ":", password, "@gitlab.com/o/r.git"].concat());
                let is_clean = |link: &String| link.starts_with("https://gitlab.com/o/r/-/");
                assert!(found.as_ref().is_none_or(is_clean), "{found:?}");
            }
        }
    }
}
