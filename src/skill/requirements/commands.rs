//! The packages that an install command names. Nothing else of it is kept.

use shlex::Shlex;

use super::clients::{Client, Meaning};
use crate::base::regex;
use crate::source::{Ecosystem, PackageSpec};

/// One install command.
pub(super) struct Command {
    pub(super) packages: Vec<PackageSpec>,
    pub(super) origin: Origin,
    /// The packages that its paths and addresses seem to hold.
    pub(super) unpublished: Vec<PackageSpec>,
}

/// Where the packages of a command come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    DefaultRegistry,
    /// Another index, a folder or a repository. The default registry's packages of those names are strangers.
    Elsewhere,
}

/// `line` may be any line of code. A command counts only where a shell would take it for one.
pub(super) fn in_line(line: &str) -> Vec<Command> {
    if !regex!(r"\s(install|add|i)\s").is_match(line) {
        return Vec::new();
    }
    let prompt = regex!(r"^[\s$%!>#/-]*(?:(?i:or|run|install|or with \w+):? +)?");
    let line = regex!(r"[\\`^] *\n").replace_all(line, " ");
    // shlex knows no operators, so each one outside quotes becomes a word.
    let set_apart =
        |found: &regex::Captures<'_>| if found.get(1).is_some() { " ; ".into() } else { found[0].to_owned() };
    let line = prompt.replace(&line, "");
    let line = regex!(r#""[^"]*"|'[^']*'|([;&|]+)"#).replace_all(&line, set_apart);
    let words: Vec<_> = Shlex::new(&line).collect();
    words.split(|word| word == ";").filter_map(of_words).collect()
}

fn of_words(words: &[String]) -> Option<Command> {
    let is_preamble = |word: &&str| {
        regex!(r"^(sudo|env|-[A-Z]|[A-Za-z_]+=.*|python[0-9.]*|py|-3[0-9.]*|-m)$").is_match(program(word))
    };
    let ends_command =
        |word: &&str| regex!(r"^(or|and|-|[0-9]?>.*|<|\$?\(.*|//.*)$").is_match(word) || !word.is_ascii();
    let mut words = words.iter().map(String::as_str).skip_while(is_preamble).take_while(|word| !ends_command(word));
    let mut reader = Reader::new(Client::named(program(words.next()?))?);
    while let Some(word) = words.next() {
        match word.strip_prefix('-') {
            Some(option) => reader.option(option, &mut words),
            None if reader.is_installing => reader.argument(word),
            None if reader.client.installs_with(word) => reader.is_installing = true,
            None if word == "workspace" => _ = words.next(),
            None if matches!(word, "pip" | "global" | "tool") => {}
            // It may be the address of that index.
            None if reader.origin == Origin::Elsewhere => {}
            None => return None,
        }
    }
    reader.finish()
}

/// `pip` in `.venv/bin/pip`.
fn program(word: &str) -> &str {
    if word.contains('=') { word } else { word.rsplit_once("/bin/").map_or(word, |(_, name)| name) }
}

struct Reader {
    client: &'static Client,
    /// The verb has come, so that a word is a package.
    is_installing: bool,
    packages: Vec<PackageSpec>,
    unpublished: Vec<PackageSpec>,
    origin: Origin,
    /// The packages are imported under another name.
    is_renamed: bool,
    takes_prereleases: bool,
    tag: Option<String>,
}

impl Reader {
    fn new(client: &'static Client) -> Self {
        Self {
            client,
            is_installing: false,
            packages: Vec::new(),
            unpublished: Vec::new(),
            origin: Origin::DefaultRegistry,
            is_renamed: false,
            takes_prereleases: false,
            tag: None,
        }
    }

    fn argument(&mut self, word: &str) {
        match PackageSpec::written(self.client.ecosystem, word) {
            Some(spec) => self.packages.push(spec),
            None => self.place(word),
        }
    }

    /// `kiln @ https://…`, `./kiln` or `git+https://…/kiln.git`.
    fn place(&mut self, word: &str) {
        let place = regex!(
            r"^(@?[\w./-]+)(?:\[.*\])? *@ *(?:git|file|https?|link|workspace)\b|/([\w.-]+?)(?:\.git)?/?(?:[@#\[].*)?$"
        );
        let name = place
            .captures(word)
            .and_then(|found| found.get(1).or(found.get(2)))
            .filter(|_| !word.starts_with('@') || word.contains(':'));
        self.unpublished.extend(name.and_then(|name| PackageSpec::new(self.client.ecosystem, name.as_str(), None)));
    }

    /// `option` lacks its first dash. One that is not known takes a value, so that no value is taken for a package.
    fn option<'w>(&mut self, option: &'w str, rest: &mut impl Iterator<Item = &'w str>) {
        let (meaning, attached) = match option.strip_prefix('-') {
            Some("") => return,
            Some(long) => {
                let (name, value) = long.split_once('=').map_or((long, None), |(name, value)| (name, Some(value)));
                (self.client.long_option(name), value)
            }
            None => {
                let letters = option.trim_start_matches(|letter| self.client.short_option(letter) == Meaning::Flag);
                let Some(letter) = letters.chars().next() else { return };
                (
                    self.client.short_option(letter),
                    Some(&letters[letter.len_utf8()..]).filter(|value| !value.is_empty()),
                )
            }
        };
        let mut value = || attached.or_else(|| rest.next());
        match meaning {
            Meaning::Flag => {}
            Meaning::Valued => _ = value(),
            Meaning::Editable => value().into_iter().for_each(|place| self.place(place)),
            Meaning::Rename => self.is_renamed = true,
            Meaning::OwnIndex => self.origin = Origin::Elsewhere,
            Meaning::Prereleases => self.takes_prereleases = true,
            Meaning::PrereleasePolicy => self.takes_prereleases = value() == Some("allow"),
            Meaning::Tag => self.tag = value().map(str::to_owned),
        }
    }

    fn finish(mut self) -> Option<Command> {
        for package in &mut self.packages {
            package.takes_prereleases = self.takes_prereleases && package.ecosystem == Ecosystem::Pypi;
            if let Some(tagged) =
                self.tag.as_ref().filter(|_| !package.has_version()).and_then(|tag| package.within(tag))
            {
                *package = tagged;
            }
        }
        (self.is_installing && !self.is_renamed).then_some(Command {
            packages: self.packages,
            origin: self.origin,
            unpublished: self.unpublished,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::{Origin, in_line};

    fn named(line: &str) -> String {
        let commands = in_line(line).into_iter().filter(|command| command.origin == Origin::DefaultRegistry);
        commands.flat_map(|command| command.packages).map(|spec| spec.to_string()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn only_names_and_versions_are_kept() {
        let cases = [
            (r#"$ uv pip install -U "kiln[all]>=1.2,<2" clay==3  # fast"#, "pypi:kiln>=1.2,<2 pypi:clay==3"),
            ("!python3 -m pip install -r more.txt ./local /tmp/a a.whl git+https://h/a -e here kiln", "pypi:kiln"),
            ("cd app && npm i -D @kiln/core@^4 user/repo a@file:../a clay", "npm:@kiln/core@^4 npm:clay"),
            ("# or: cargo add kiln@1.2 --features hot --optional clay", "crate:kiln@1.2 crate:clay"),
            (".venv/bin/pip install --timeout 60 -qqU kiln; pip3.12 install clay", "pypi:kiln pypi:clay"),
            ("pip install \"kiln; python_version < '4'\" \\\n  --no-cache-dir clay > log", "pypi:kiln pypi:clay"),
            ("uv add git+https://h/a --branch main --future-option value", ""),
            ("uv add --optional docs kiln", "pypi:kiln"),
            ("poetry add -G dev kiln@^1.0 clay@latest", "pypi:kiln>=1.0,==1.* pypi:clay"),
            ("pnpm --filter web add -w kiln", "npm:kiln"),
            ("npm i -w web -f kiln --tag next", "npm:kiln@next"),
            ("yarn workspace web add --optional kiln", "npm:kiln"),
            ("RUN pip install kiln it's fast", "pypi:kiln"),
            ("print('run pip install kiln to go on')", ""),
            ("npm run add kiln", ""),
            ("poetry add $(pipenv requirements)", ""),
            ("pip install kiln & python app.py", "pypi:kiln"),
            ("npm i kiln;npm run build&&npm i 'clay@1 || 2'|tee log", "npm:kiln npm:clay@1 || 2"),
            ("pip install kiln < answers 2>&1", "pypi:kiln"),
            ("cargo add kiln@1 --rename old", ""),
            ("cargo install --locked kiln; pipx install clay; uv tool install -U pot", "crate:kiln pypi:clay pypi:pot"),
        ];
        for (line, expected) in cases {
            assert_eq!(named(line), expected, "{line}");
        }
    }

    #[test]
    fn a_command_with_its_own_index_names_nothing() {
        let lines = [
            "pip install kiln --index-url https://h",
            "pip install -qihttps://h kiln",
            "pip install --extra-index=https://h kiln",
            "pip install -f wheels kiln",
            "pip install kiln `\n  --index-url https://h",
            "uv add kiln --default-index https://h",
            "poetry add --source private kiln",
            "pipenv install --pypi-mirror https://h kiln",
            "npm i --@pots:registry=https://h @pots/kiln",
            "npm --registry https://h install kiln",
            "pnpm add --workspace kiln",
            "cargo add kiln --git https://h",
        ];
        for line in lines {
            assert_eq!(named(line), "", "{line}");
        }
    }
}
