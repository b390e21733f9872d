//! The package managers whose install commands are read, and what their options mean.

use crate::base::regex;
use crate::base::text::is_among;
use crate::source::Ecosystem;

/// Its lists are of words with a space between.
pub(super) struct Client {
    programs: &'static str,
    pub(super) ecosystem: Ecosystem,
    verbs: &'static str,
    /// The options that take no value, besides those that all clients have: letters, and long names.
    flags: (&'static str, &'static str),
    /// The options with which a package comes from elsewhere, besides those that are named after an index.
    own_index: (&'static str, &'static str),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    Flag,
    Valued,
    /// pip's `-e ./kiln`.
    Editable,
    /// cargo's `--rename`.
    Rename,
    OwnIndex,
    Prereleases,
    /// uv's `--prerelease allow`.
    PrereleasePolicy,
    /// npm's `--tag next`.
    Tag,
}

const COMMON_FLAGS: &str = "dev dry-run exact force frozen global locked offline quiet silent verbose yes";
const PIP_FLAGS: &str = "active break-system-packages compile compile-bytecode disable-pip-version-check force-reinstall \
    ignore-installed ignore-requires-python isolated native-tls prefer-binary raw refresh reinstall require-hashes strict \
    system upgrade use-pep517 user";
const NPM_FLAGS: &str = "audit development foreground-scripts ignore-engines ignore-scripts ignore-workspace-root-check \
    legacy-peer-deps optional peer prefer-offline prefer-online production recursive save save-dev save-exact \
    save-optional save-peer save-prod strict-peer-deps tilde trust workspace-root workspaces";

const fn client(programs: &'static str, ecosystem: Ecosystem, verbs: &'static str) -> Client {
    Client { programs, ecosystem, verbs, flags: ("", ""), own_index: ("", "") }
}

static CLIENTS: [Client; 8] = [
    Client {
        flags: ("UIqvn", PIP_FLAGS),
        own_index: ("if", "workspace torch-backend from"),
        ..client("pip uv pipx", Ecosystem::Pypi, "install add")
    },
    Client { flags: ("Dqvn", "editable lock"), ..client("poetry rye", Ecosystem::Pypi, "add") },
    Client { flags: ("dquv", "save-exact save-compatible"), ..client("pdm", Ecosystem::Pypi, "add") },
    Client { flags: ("dqv", "system skip-lock"), own_index: ("i", ""), ..client("pipenv", Ecosystem::Pypi, "install") },
    Client { flags: ("BDEOPSdfgqsy", NPM_FLAGS), ..client("npm", Ecosystem::Npm, "install add i") },
    Client {
        flags: ("DEOPgrsw", NPM_FLAGS),
        own_index: ("", "workspace"),
        ..client("pnpm", Ecosystem::Npm, "install add i")
    },
    Client { flags: ("DEOPTWdfgsy", NPM_FLAGS), ..client("yarn bun", Ecosystem::Npm, "install add i") },
    Client {
        flags: ("nqv", "all-features bins build default-features optional public"),
        own_index: ("", "git path"),
        ..client("cargo", Ecosystem::Cargo, "add install")
    },
];

impl Client {
    /// `program` may carry a version, as `pip3.12` does.
    pub(super) fn named(program: &str) -> Option<&'static Self> {
        let name = program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        CLIENTS.iter().find(|client| is_among(client.programs, name))
    }

    pub(super) fn installs_with(&self, verb: &str) -> bool {
        is_among(self.verbs, verb)
    }

    pub(super) fn short_option(&self, letter: char) -> Meaning {
        match () {
            () if self.own_index.0.contains(letter) => Meaning::OwnIndex,
            () if self.flags.0.contains(letter) => Meaning::Flag,
            () if letter == 'e' => Meaning::Editable,
            () => Meaning::Valued,
        }
    }

    pub(super) fn long_option(&self, name: &str) -> Meaning {
        // pip and npm take any start of an option's name that is no other's.
        let names_index = regex!(r"index|registry|^(ind|extra-i|find|reg|pypi|source|userconfig|config-file)");
        match name {
            _ if names_index.is_match(name) || is_among(self.own_index.1, name) => Meaning::OwnIndex,
            "prerelease" if is_among(self.programs, "uv") => Meaning::PrereleasePolicy,
            "pre" | "prerelease" | "allow-prereleases" => Meaning::Prereleases,
            "tag" if self.ecosystem == Ecosystem::Npm => Meaning::Tag,
            _ if name.starts_with("no-") => {
                if name == "no-binary" || name.ends_with("-package") {
                    Meaning::Valued
                } else {
                    Meaning::Flag
                }
            }
            _ if is_among(COMMON_FLAGS, name) || is_among(self.flags.1, name) => Meaning::Flag,
            "editable" => Meaning::Editable,
            "rename" => Meaning::Rename,
            _ => Meaning::Valued,
        }
    }
}
