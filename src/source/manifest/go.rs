//! `go.mod` and `go.work`.

use super::{Manifest, Requirement};
use crate::base::regex;
use crate::source::Tree;

pub(super) fn read(tree: &Tree, folder: &str) -> Option<Manifest> {
    let [module, work] = ["go.mod", "go.work"].map(|name| tree.file_in(folder, name).map(|file| file.text().as_str()));
    module.or(work)?;
    let (module, work) = (module.unwrap_or_default(), work.unwrap_or_default());
    let name = regex!(r#"(?m)^\s*module\s+"?([^\s"]+)"#).captures(module);
    let used = regex!(r#"(?m)^\s*(?:use\s+)?"?(\.[^\s"]*)"#).captures_iter(work);
    let replaced = regex!(r"(?m)^\s*(?:replace\s+)?([^\s/]\S*)(?: +v\S+)? *=> *(\.\S*)").captures_iter(module);
    Some(Manifest {
        name: name.map(|name| name[1].to_owned()),
        members: used.map(|folder| folder[1].to_owned()).collect(),
        requirements: replaced.map(|rule| (rule[1].to_owned(), Requirement::Path(rule[2].to_owned()))).collect(),
        ..Manifest::default()
    })
}
