//! The packages that an install command names. Nothing else of it is kept.

use crate::base::regex;
use crate::source::{Ecosystem, PackageSpec};

/// With one of these, a name does not mean the registry's package.
const ELSEWHERE: [&str; 7] =
    ["--index", "--index-url", "--default-index", "--no-index", "--registry", "--git", "--path"];
/// The options whose value is the next word.
const WITH_VALUE: &str = "-r --requirement --requirements -c --constraint -e --editable -f --find-links -t --target \
    --extra-index-url --trusted-host --no-binary --only-binary --upgrade-strategy --python --python-version \
    --platform --prefix --root -C --config-settings --group -G --optional --extra --extras --source --script --package \
    --torch-backend --prerelease --filter -F --workspace --tag --omit --cwd --features --rename -p \
    --timeout --retries --log --proxy --cert --cache-dir --src --report --progress-bar --loglevel --cache";

/// `line` may be any line of code. A command counts only where a shell would take it for one.
pub(super) fn packages(line: &str) -> Vec<PackageSpec> {
    if !line.contains(" install ") && !line.contains(" add ") && !line.contains(" i ") {
        return Vec::new();
    }
    regex!(r"&&|\|\| *[a-z]|; ").split(line).flat_map(of_command).collect()
}

fn of_command(text: &str) -> Vec<PackageSpec> {
    let command = regex!(
        r"^[\s$%!>#/-]*(?:(?i:or|run|install|or with \w+):? +)?(?:sudo +)?(?:[A-Z_]+=\S* +)*(?:\S*/bin/)?(?:(?<pypi>(?:uv +|(?:python[0-9.]*|py) +-m +)?pip3? +install|(?:uv|poetry|pdm|rye) +add|pipenv +install)|(?<npm>(?:npm|pnpm|bun|yarn) +(?:install|add|i))|cargo +add) +(?<arguments>.*)"
    );
    let Some(found) = command.captures(text) else { return Vec::new() };
    if regex!(r"(?i)\b(PIP_INDEX_URL|UV_(DEFAULT_)?INDEX(_URL)?|NPM_CONFIG_REGISTRY)=").is_match(text) {
        return Vec::new();
    }
    let ecosystem = match (found.name("pypi"), found.name("npm")) {
        (Some(_), _) => Ecosystem::Pypi,
        (_, Some(_)) => Ecosystem::Npm,
        _ => Ecosystem::Cargo,
    };
    let words = regex!(r#"(?:"[^"]*"|'[^']*'|\S)+"#).find_iter(&found["arguments"]).map(|word| word.as_str());
    let ends_command = |word: &str| {
        matches!(word, "or" | "and" | "|" | ">" | ">>" | "-") || word.starts_with(['#', '(']) || word.starts_with("//")
    };
    let mut words = words.take_while(|word| !ends_command(word));
    let mut specs: Vec<PackageSpec> = Vec::new();
    while let Some(word) = words.next() {
        if word.starts_with("-i") || word.split('=').next().is_some_and(|option| ELSEWHERE.contains(&option)) {
            return Vec::new();
        } else if WITH_VALUE.split_whitespace().any(|option| option == word) {
            words.next();
        } else {
            specs.extend(PackageSpec::written(ecosystem, &word.replace(['"', '\''], "")));
        }
    }
    specs
}

#[cfg(test)]
mod tests {
    use super::packages;

    #[test]
    fn only_names_and_versions_are_kept() {
        let cases = [
            (r#"$ uv pip install -U "kiln[all]>=1.2,<2" clay==3  # fast"#, "pypi:kiln>=1.2,<2 pypi:clay==3"),
            ("!python3 -m pip install -r more.txt ./local /tmp/a a.whl git+https://h/a -e here kiln", "pypi:kiln"),
            ("cd app && npm i -D @kiln/core@^4 user/repo a@file:../a clay", "npm:@kiln/core@^4 npm:clay"),
            ("# or: cargo add kiln@1.2 --features hot", "crate:kiln@1.2"),
            ("pip install kiln --index-url https://private.invalid", ""),
            ("PIP_INDEX_URL=https://private.invalid pip install kiln", ""),
            ("uv add kiln --index https://private.invalid", ""),
            ("pip install -ihttps://private.invalid kiln", ""),
            (".venv/bin/pip install --timeout 60 kiln", "pypi:kiln"),
            ("print('run pip install kiln to go on')", ""),
            ("cargo install kiln", ""),
        ];
        for (line, named) in cases {
            assert_eq!(packages(line).iter().map(ToString::to_string).collect::<Vec<_>>().join(" "), named, "{line}");
        }
    }
}
