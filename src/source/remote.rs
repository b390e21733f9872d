//! A hosted repository, however it is spelled.

use std::path::PathBuf;

use gix::url::{Scheme, Url};
use percent_encoding::utf8_percent_encode;

use crate::base::text::ESCAPED_IN_URL_PATH;

#[derive(Clone, Debug)]
pub(crate) struct Remote {
    host: String,
    /// `owner/name`, with any groups between.
    path: String,
    /// What `git fetch` may be given: https or ssh only.
    url: Option<String>,
}

impl Remote {
    /// A URL, `user@host:owner/name`, or GitHub's `owner/name`. No part can pass for an option or climb a folder.
    pub(crate) fn parse(spelling: &str) -> Option<Self> {
        let spelling = spelling.trim().trim_start_matches("git+").trim_end_matches('/');
        let address = if spelling.contains(':') { spelling.to_owned() } else { spelled_out(spelling)? };
        let url = gix::url::parse(address.as_str()).ok().filter(has_harmless_user)?;
        let (host, path) = (url.host()?, std::str::from_utf8(url.original_path()).ok()?);
        let path = path.strip_prefix('/').unwrap_or(path);
        let path = path.strip_suffix(".git").unwrap_or(path);
        let is_fetchable = matches!(url.scheme, Scheme::Https | Scheme::Ssh);
        (is_plain(host) && path.split('/').all(is_plain)).then(|| Self {
            host: host.to_lowercase(),
            path: path.into(),
            url: is_fetchable.then_some(address),
        })
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        self.host == other.host && self.path.eq_ignore_ascii_case(&other.path)
    }

    pub(super) fn url(&self) -> Option<&str> {
        self.url.as_deref()
    }

    /// Where a clone sits below a folder of clones.
    pub(super) fn folder(&self) -> PathBuf {
        std::iter::once(&*self.host).chain(self.path.split('/')).collect()
    }

    /// A link to a line at a commit, for the hosts whose links are known.
    pub(crate) fn permalink(&self, commit: &str, file: &str, line: u32) -> Option<String> {
        let (view, anchor) = match &*self.host {
            "github.com" => ("blob", "L"),
            "gitlab.com" => ("-/blob", "L"),
            "codeberg.org" => ("src/commit", "L"),
            "bitbucket.org" => ("src", "lines-"),
            _ => return None,
        };
        let file = utf8_percent_encode(file, ESCAPED_IN_URL_PATH);
        Some(format!("https://{}/{}/{view}/{commit}/{file}#{anchor}{line}", self.host, self.path))
    }
}

/// The address of `host.example/owner/name`, or of GitHub's `owner/name`.
fn spelled_out(shorthand: &str) -> Option<String> {
    let (first, rest) = shorthand.split_once('/')?;
    if !rest.contains('/') {
        return Some(format!("https://github.com/{shorthand}"));
    }
    (first.contains('.') && is_plain(first)).then(|| format!("https://{shorthand}"))
}

/// ssh gets the user as an argument. `host:path` needs one, or `C:/kiln` would be a repository on the host `C`.
fn has_harmless_user(url: &Url) -> bool {
    match url.user() {
        Some(user) if url.scheme == Scheme::Ssh => is_plain(user),
        Some(user) => !user.starts_with('-'),
        None => !url.serialize_alternative_form,
    }
}

fn is_plain(part: &str) -> bool {
    part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-~%+".contains(&byte))
        && !matches!(part, "" | "." | "..")
        && !part.starts_with('-')
}

#[cfg(test)]
mod tests {
    use super::Remote;

    #[test]
    fn spellings_of_one_repository_agree() {
        let plain = Remote::parse("owner/kiln").unwrap();
        for spelling in [
            "https://GitHub.com/Owner/kiln.git/",
            "git@github.com:owner/kiln.git",
            "ssh://git@github.com:22/owner/kiln",
            "github.com/owner/kiln",
            "git+https://user:token@github.com/owner/kiln",
            "git@github.com:/owner/kiln",
            "http://github.com/owner/kiln",
        ] {
            assert!(Remote::parse(spelling).unwrap().is(&plain), "{spelling}");
        }
    }

    #[test]
    fn what_is_fetched_keeps_its_spelling() {
        for spelling in ["https://h.example/a/my%20kiln.git", "git@h.example:a/b", "ssh://git@h.example:7999/~a/b"] {
            assert_eq!(Remote::parse(spelling).unwrap().url(), Some(spelling));
        }
        assert_eq!(Remote::parse("a/b").unwrap().url(), Some("https://github.com/a/b"));
    }

    #[test]
    fn a_link_escapes_its_file() {
        let link = Remote::parse("a/b").unwrap().permalink("c0ffee", "app/[id]/é #1.ts", 7);
        assert_eq!(link.unwrap(), "https://github.com/a/b/blob/c0ffee/app/%5Bid%5D/%C3%A9%20%231.ts#L7");
    }

    #[test]
    fn only_https_and_ssh_can_be_fetched() {
        for spelling in [
            "/srv/kiln",
            "../kiln",
            "file:///srv/kiln",
            "ext::sh -c x",
            "http://h.example/a/b",
            "git://h.example/a/b",
            "ssh://-o/a/b",
            "https://h.example/a/../b",
            "-u/x",
            "C:/srv/kiln",
            "-o@h.example:a/b",
            "ssh://%2Do@h.example/a/b",
            "ssh://%2Do/a/b",
            "git@h.example:-u/b",
            "git@h.example:../b",
            "https://h.example/a/b?c",
            "https://h.example",
        ] {
            assert_eq!(Remote::parse(spelling).and_then(|remote| remote.url), None, "{spelling}");
        }
    }
}
