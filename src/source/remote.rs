//! A hosted repository, however it is spelled.

use std::path::PathBuf;

use crate::base::regex;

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
        let full = regex!(
            r"^(?:([A-Za-z]+)://(?:[A-Za-z0-9_][^/@ ]*@)?([A-Za-z0-9][A-Za-z0-9.-]*)(?::[0-9]+)?/|[A-Za-z0-9_][A-Za-z0-9_.-]*@([A-Za-z0-9][A-Za-z0-9.-]*):/?)(.+)$"
        );
        let (host, path, url) = match full.captures(spelling) {
            Some(parts) => {
                let scheme = parts.get(1).map_or("ssh".into(), |scheme| scheme.as_str().to_lowercase());
                let url = matches!(&*scheme, "https" | "ssh").then(|| spelling.to_owned());
                (parts.get(2).or(parts.get(3))?.as_str(), parts.get(4)?.as_str(), url)
            }
            None => match spelling.split_once('/')? {
                (host, path) if host.contains('.') && path.contains('/') => {
                    (host, path, Some(format!("https://{spelling}")))
                }
                (_, name) if !name.contains('/') => {
                    ("github.com", spelling, Some(format!("https://github.com/{spelling}")))
                }
                _ => return None,
            },
        };
        let path = path.strip_suffix(".git").unwrap_or(path);
        let is_plain = |part: &str| {
            part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-~%+".contains(&byte))
                && !matches!(part, "" | "." | "..")
                && !part.starts_with('-')
        };
        (is_plain(host) && path.split('/').all(is_plain)).then(|| Self {
            host: host.to_lowercase(),
            path: path.into(),
            url,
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
        let encode = |byte: u8| match byte {
            b'/' | b'.' | b'-' | b'_' | b'~' => char::from(byte).to_string(),
            _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
            _ => format!("%{byte:02X}"),
        };
        let file: String = file.bytes().map(encode).collect();
        Some(format!("https://{}/{}/{view}/{commit}/{file}#{anchor}{line}", self.host, self.path))
    }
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
        ] {
            assert!(Remote::parse(spelling).unwrap().is(&plain), "{spelling}");
        }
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
        ] {
            assert_eq!(Remote::parse(spelling).and_then(|remote| remote.url), None, "{spelling}");
        }
    }
}
