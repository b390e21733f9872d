//! The dependencies that a project's file lists, or a piece of one.

use crate::base::regex;
use crate::base::text::Document;
use crate::source::{Ecosystem, PackageSpec, packages_in_toml};

/// Those in a piece of a `package.json`, a `Cargo.toml` or a `pyproject.toml`, by the tag of its fence.
pub(super) fn in_code(tag: &str, code: &str) -> Vec<PackageSpec> {
    match tag.to_lowercase().as_str() {
        "toml" => packages_in_toml(code),
        "json" | "jsonc" => {
            let tables = regex!(r#""(?:d|devD)ependencies"\s*:\s*\{([^{}]*)\}"#).captures_iter(code);
            let pairs = tables
                .filter_map(|table| table.get(1))
                .flat_map(|table| regex!(r#""([^"]+)"\s*:\s*"([^"]*)""#).captures_iter(table.as_str()));
            pairs.filter_map(|pair| PackageSpec::new(Ecosystem::Npm, &pair[1], Some(&pair[2]))).collect()
        }
        _ => Vec::new(),
    }
}

/// Those of a manifest, of a `requirements.txt`, or in the `# /// script` comment of a script.
pub(in crate::skill) fn in_file(file: &Document) -> Vec<PackageSpec> {
    let lines = || file.text.lines().map(|(_, line)| line.trim_end());
    match file.path.extension().and_then(|extension| extension.to_str()).unwrap_or_default() {
        "txt" => lines().filter_map(|line| PackageSpec::written(Ecosystem::Pypi, line.split('#').next()?)).collect(),
        tag @ ("toml" | "json") => in_code(tag, file.text.as_str()),
        _ => {
            let comment =
                lines().skip_while(|line| *line != "# /// script").skip(1).take_while(|line| *line != "# ///");
            let keys: Vec<_> = comment.map_while(|line| line.strip_prefix('#')).collect();
            packages_in_toml(&format!("[project]\n{}", keys.join("\n")))
        }
    }
}
