//! `pyproject.toml`, with the workspaces of uv and the path dependencies of uv and Poetry.

use super::{Manifest, Requirement, members_at, pairs_at, read_toml, text_at};
use crate::source::Tree;

pub(super) fn read(tree: &Tree, folder: &str) -> Option<Manifest> {
    let Some(project) = read_toml(tree, folder, "pyproject.toml") else {
        // `setup.py` is a program, so it shows no more than that a package is here.
        return tree.file_in(folder, "setup.py").map(|_| Manifest::default());
    };
    let in_groups = pairs_at(&project, "tool.poetry.group").flat_map(|(_, group)| pairs_at(group, "dependencies"));
    let tables = ["tool.uv.sources", "tool.poetry.dependencies"];
    let sources = tables.into_iter().flat_map(|table| pairs_at(&project, table)).chain(in_groups);
    let linked = sources.filter_map(|(name, source)| Some((name.clone(), Requirement::Path(text_at(source, "path")?))));
    Some(Manifest {
        name: text_at(&project, "project.name").or_else(|| text_at(&project, "tool.poetry.name")),
        members: members_at(&project, "tool.uv.workspace"),
        requirements: linked.collect(),
        ..Manifest::default()
    })
}
