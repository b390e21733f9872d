//! What a command line runs, behind `sudo`, `uv run`, `npx`, `python -m` and their like.

use crate::base::text::is_among;
use crate::base::{limits, regex};
use crate::source::{Ecosystem, PackageSpec};
use crate::syntax::shell::{HOLE, Word};

/// One program of a command line, with its words.
pub(crate) struct Invocation<'w> {
    pub(crate) target: Target<'w>,
    /// The word that names it.
    pub(crate) head: &'w Word,
    pub(crate) arguments: &'w [Word],
}

pub(crate) enum Target<'w> {
    /// One on the path, which a runner may say the registry of.
    Program(Option<Ecosystem>),
    Package {
        spec: PackageSpec,
        /// `None` for the package's own.
        program: Option<&'w str>,
        /// It surely is the registry's package of that name. A bare `npx tsc` runs whichever package has that program.
        is_downloaded: bool,
    },
    /// A module of Python.
    Module,
    /// A file.
    Script,
}

/// Its lists are of words with a space between.
struct Runner {
    /// Each with `+` between its words.
    names: &'static str,
    ecosystem: Option<Ecosystem>,
    runs: Runs,
    /// Its options without a value, and with one. Behind any other, nothing can be told.
    switches: &'static str,
    valued: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Runs {
    Command,
    Download,
    /// A download, unless the project has that program.
    ProgramOrDownload,
    File,
}

const UV_SWITCHES: &str = "-q --quiet --frozen --locked --no-sync --no-project --isolated --all-extras --active --script -s --dev --no-dev --refresh";
const UV_VALUED: &str =
    "--with --with-requirements --with-editable --extra --group --python -p --project --directory --env-file";

const fn runner(names: &'static str, ecosystem: Option<Ecosystem>, runs: Runs) -> Runner {
    Runner { names, ecosystem, runs, switches: "", valued: "" }
}

static RUNNERS: [Runner; 9] = [
    Runner { switches: "-E", valued: "-u", ..runner("sudo env time timeout exec nohup", None, Runs::Command) },
    Runner {
        switches: UV_SWITCHES,
        valued: UV_VALUED,
        ..runner("uv+run poetry+run pdm+run pipenv+run hatch+run rye+run", Some(Ecosystem::Pypi), Runs::Command)
    },
    Runner {
        switches: UV_SWITCHES,
        valued: UV_VALUED,
        ..runner("uvx uv+tool+run pipx+run", Some(Ecosystem::Pypi), Runs::Download)
    },
    runner("pnpm+exec yarn+exec", Some(Ecosystem::Npm), Runs::Command),
    Runner {
        switches: "-s --silent -q --quiet",
        ..runner("pnpm+dlx yarn+dlx pnpx", Some(Ecosystem::Npm), Runs::Download)
    },
    Runner {
        switches: "-y --yes --bun --no --no-install -q --quiet",
        ..runner("npx bunx bun+x", Some(Ecosystem::Npm), Runs::ProgramOrDownload)
    },
    Runner { switches: "-u -B -O -I -3", valued: "-W -X", ..runner("python py", Some(Ecosystem::Pypi), Runs::File) },
    Runner {
        switches: "--no-warnings --experimental-strip-types",
        ..runner("node tsx ts-node bun+run bun", None, Runs::File)
    },
    Runner { switches: "-e -x -u", ..runner("bash sh zsh", None, Runs::File) },
];

/// The runners come first, since they are programs too.
pub(crate) fn invocations(mut words: &[Word]) -> Vec<Invocation<'_>> {
    let (mut all, mut target) = (Vec::new(), Target::Program(None));
    while let Some((head, arguments)) = words.split_first().filter(|_| all.len() < limits::CHAIN) {
        let inner = RUNNERS
            .iter()
            .find_map(|runner| runner.inner(words))
            .or_else(|| behind_variable(words))
            .filter(|_| !matches!(target, Target::Module | Target::Script));
        let is_path = matches!(target, Target::Program(_)) && inner.is_none() && is_file(head);
        all.push(Invocation { target: if is_path { Target::Script } else { target }, head, arguments });
        let Some(inner) = inner else { break };
        (target, words) = inner;
    }
    all
}

/// `$PYTHON scripts/run.py`.
fn behind_variable(words: &[Word]) -> Option<(Target<'_>, &[Word])> {
    let [first, script, ..] = words else { return None };
    (first.text.chars().eq([HOLE]) && is_script(script)).then_some((Target::Script, &words[1..]))
}

fn is_script(word: &Word) -> bool {
    regex!(r"^[^-].*\.(py|[cm]?[jt]s|sh)$").is_match(&word.text)
}

fn is_file(word: &Word) -> bool {
    word.text.contains('/') || is_script(word)
}

/// `python` for `.venv/bin/python3.13`.
fn plain_name(word: &Word) -> &str {
    let name = word.text.rsplit_once("/bin/").map_or(&*word.text, |(_, name)| name);
    if name.starts_with("python") { name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') } else { name }
}

impl Runner {
    /// What `words` run, if they start with this runner, and the words from that on.
    fn inner<'w>(&self, words: &'w [Word]) -> Option<(Target<'w>, &'w [Word])> {
        let is_meant =
            |name: &&str| name.split('+').enumerate().all(|(at, own)| words.get(at).map(plain_name) == Some(own));
        let mut rest = &words[self.names.split(' ').find(is_meant)?.split('+').count()..];
        let (mut package, mut is_downloaded) = (None, self.runs == Runs::Download);
        let mut besides = Vec::new();
        while let [first, behind @ ..] = rest {
            let (option, attached) = first.text.split_once('=').map_or((&*first.text, None), |(a, b)| (a, Some(b)));
            let names_package = self.runs != Runs::Command && is_among("--from --spec --package", option)
                || option == "-p" && self.runs == Runs::ProgramOrDownload;
            rest = match option {
                "-m" | "--module" if self.ecosystem == Some(Ecosystem::Pypi) => return Some((Target::Module, behind)),
                "--" => behind,
                _ if names_package || is_among(self.valued, option) => {
                    let value = attached.or(behind.first().map(|next| &*next.text))?;
                    package = if names_package { Some(PackageSpec::written(self.ecosystem?, value)?) } else { package };
                    besides
                        .extend((option == "--with").then(|| PackageSpec::written(Ecosystem::Pypi, value)).flatten());
                    &behind[usize::from(attached.is_none())..]
                }
                // `env` takes variables.
                _ if is_among(self.switches, option)
                    || attached.is_some() && !option.starts_with('-') && self.ecosystem.is_none() =>
                {
                    is_downloaded |= is_among("-y --yes", option);
                    behind
                }
                // `timeout` takes a duration.
                _ if self.ecosystem.is_none() && regex!("^[0-9]+[smh]?$").is_match(option) => behind,
                // These take no word behind them. For a download, they may name another index.
                _ if option.starts_with('-')
                    && matches!(self.runs, Runs::Command | Runs::File)
                    && (attached.is_some() || option.starts_with("--no-")) =>
                {
                    behind
                }
                _ if option.starts_with('-') => return None,
                _ => break,
            };
        }
        let head = rest.first()?;
        let target = match (self.runs, package) {
            (Runs::Command, _)
                if !is_file(head)
                    && let Some(spec) = besides.into_iter().find(|it| it.may_have_program(&head.text)) =>
            {
                Target::Package { spec, program: Some(&head.text), is_downloaded: false }
            }
            (Runs::Command, _) => Target::Program(self.ecosystem),
            (Runs::File, _) => is_file(head).then_some(Target::Script)?,
            (_, Some(spec)) => Target::Package { spec, program: Some(&head.text), is_downloaded: true },
            (_, None) => {
                let spec = PackageSpec::written(self.ecosystem?, head.known()?)?;
                Target::Package { is_downloaded: is_downloaded || head.text.contains('@'), spec, program: None }
            }
        };
        Some((target, rest))
    }
}
