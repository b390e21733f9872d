//! What a `tsconfig.json` says of where modules are.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::specifier::{best_match, split_package};
use crate::base::limits;
use crate::semantic::model::Model;
use crate::source::{Ecosystem, SourceFile, path};

/// Folders are from the top of the tree.
#[derive(Default)]
pub(super) struct Tsconfig {
    base_url: Option<String>,
    /// The folder of the file that sets `paths`, and the targets of each pattern.
    paths: Option<(String, Map<String, Value>)>,
    pub(super) conditions: Vec<String>,
    folder: String,
}

impl Tsconfig {
    /// The nearest one to `file`.
    pub(super) fn around<'t>(model: &'t Model<'t>, file: &SourceFile) -> Option<Arc<Self>> {
        let in_folder = |folder| {
            ["tsconfig.json", "jsconfig.json"].iter().find_map(|name| model.tree_of(file).file_in(folder, name))
        };
        let nearest = path::ancestors(&file.path).find_map(in_folder)?;
        Some(model.note(nearest, || Self::read(model, nearest)))
    }

    /// Each option comes from the first file that sets it: this one, those that it extends, then those that it refers to.
    fn read<'t>(model: &'t Model<'t>, nearest: &'t SourceFile) -> Self {
        let mut config = Self { folder: path::parent(&nearest.path).to_owned(), ..Self::default() };
        let (mut pending, mut read) = (vec![nearest], 0);
        while let Some(file) = pending.pop().filter(|_| read < limits::CHAIN) {
            read += 1;
            let json = jsonc_parser::parse_to_serde_value::<Value>(file.text().as_str(), &Default::default())
                .unwrap_or_default();
            config.fill(path::parent(&file.path), &json["compilerOptions"]);
            // A file that only lists projects leaves their options to each.
            let is_solution = read == 1 && json["files"].as_array().is_some_and(Vec::is_empty);
            let projects = json["references"].as_array().into_iter().flatten().rev().filter(|_| is_solution);
            let names = projects.filter_map(|project| project["path"].as_str()).chain(texts(&json["extends"]));
            pending.extend(names.filter_map(|name| named(model, file, name)));
        }
        config
    }

    fn fill(&mut self, folder: &str, options: &Value) {
        if self.base_url.is_none() {
            self.base_url = options["baseUrl"].as_str().and_then(|base| self.join(folder, base));
        }
        if let (None, Some(paths)) = (&self.paths, options["paths"].as_object()) {
            self.paths = Some((folder.to_owned(), paths.clone()));
        }
        if self.conditions.is_empty() {
            self.conditions = texts(&options["customConditions"]).map(str::to_owned).collect();
        }
    }

    fn join(&self, folder: &str, written: &str) -> Option<String> {
        match written.strip_prefix("${configDir}") {
            Some(rest) => path::join(&self.folder, rest.trim_start_matches('/')),
            None => path::join(folder, written),
        }
    }

    /// The paths at which `module` may be: those of its pattern, and then that below `baseUrl`.
    pub(super) fn places(&self, module: &str) -> Vec<String> {
        let mut places = Vec::new();
        if let Some((folder, rules)) = &self.paths
            && let Some((pattern, star)) = best_match(rules.keys().map(String::as_str), module)
        {
            let base = self.base_url.as_ref().unwrap_or(folder);
            places.extend(texts(&rules[pattern]).filter_map(|target| self.join(base, &target.replace('*', star))));
        }
        places.extend(self.base_url.as_ref().and_then(|base| path::join(base, module)));
        places
    }
}

/// A string, or the strings of a list.
fn texts(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Value::as_str)
}

/// The configuration that `file` means by a path, or by the name of a package of its workspace.
fn named<'t>(model: &'t Model<'t>, file: &SourceFile, name: &str) -> Option<&'t SourceFile> {
    let (package, inside) = split_package(name);
    let package = model.environment.package(Ecosystem::Npm, file, package).filter(|_| !name.starts_with('.'));
    let (tree, target) = match package.filter(|package| std::ptr::eq(package.tree, model.tree_of(file))) {
        Some(package) => (package.tree, path::join(&package.folder, &inside)?),
        None => (model.tree_of(file), path::join(path::parent(&file.path), name)?),
    };
    tree.file(&target)
        .or_else(|_| tree.file(&format!("{target}.json")))
        .ok()
        .or_else(|| tree.file_in(&target, "tsconfig.json"))
}
