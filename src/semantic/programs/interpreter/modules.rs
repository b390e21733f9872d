//! The modules of a program: how a reading starts and ends, and what imports give.

use super::run::{EXPORTS, Run};
use super::value::{Given, Value};
use crate::base::text::folded;
use crate::base::{limits, regex};
use crate::semantic::programs::parser::{COMPUTED, CommandId, Parser};
use crate::semantic::value::Module;
use crate::source::{SourceFile, path};
use crate::syntax::Language;
use crate::syntax::ast::{Import, ImportBinding};
use crate::syntax::example::{Example, Framing};

/// The bytes behind a declaration that was not followed, in which its names may stand.
const DECLARATION_BYTES: usize = 300;

impl<'r, 't> Run<'r, 't> {
    /// Runs `file` as a script, or else imports it and calls what stands at the path `entry`.
    pub(in crate::semantic) fn read(
        mut self,
        file: &'t SourceFile,
        entry: Option<&'r str>,
    ) -> Option<(Parser, CommandId)> {
        let module = self.module_of(file);
        self.run_module(module, entry.is_none());
        if let Some(path) = entry {
            let callee = path.split('.').fold(Value::Module(module), |owner, name| self.attribute(owner, name));
            self.call(callee, Given::default());
        }
        let [root] = self.roots[..] else { return None };
        (self.steps <= limits::PROGRAM_STEPS).then(|| self.note_unfollowed())?;
        Some((self.parser, root))
    }

    /// A declaration that the reading has not come to may still run, as through a table of plugins.
    fn note_unfollowed(&mut self) {
        let own = self.modules[0].0;
        let is_code = |path: &&str| {
            Language::of(path).map(Language::family) == own.language.map(Language::family)
                && !regex!(r"(^|/)(tests?|__tests__|node_modules)/|\.d\.[cm]?ts$").is_match(path)
        };
        let others = self.package.into_iter().flat_map(|package| {
            let is_own_code = move |file: &&str| is_code(&path::below(&package.folder, file).unwrap_or(file));
            package.files().0.into_iter().filter(is_own_code).filter_map(|path| package.tree.file(path).ok())
        });
        for file in others.filter(|file| !std::ptr::eq(*file, own)).chain([own]) {
            let (code, module) =
                (file.text().as_str(), self.modules.iter().position(|(it, _)| std::ptr::eq(*it, file)));
            for found in self.frameworks.declarations().find_iter(code) {
                if module.is_none_or(|module| !self.followed.contains(&(module, found.end() - 1))) {
                    let has_run = module.is_some_and(|module| self.modules[module].1.is_some());
                    if has_run && computes_its_name(found.as_str(), &code[found.end()..]) {
                        self.parser.opening = self.parser.opening.or(Some(COMPUTED));
                    }
                    // typer names a flag after the parameter before it.
                    let start = code[..found.start()]
                        .rfind('\n')
                        .unwrap_or(0)
                        .max(code.floor_char_boundary(found.start().saturating_sub(80)));
                    let around = &code[start..code.floor_char_boundary(found.end() + DECLARATION_BYTES)];
                    self.parser
                        .unseen
                        .extend(regex!(r"[A-Za-z0-9_-]+").find_iter(around).map(|word| folded(word.as_str())));
                }
            }
        }
    }

    fn module_of(&mut self, file: &'t SourceFile) -> usize {
        self.modules.iter().position(|(known, _)| std::ptr::eq(*known, file)).unwrap_or_else(|| {
            self.modules.push((file, None));
            self.modules.len() - 1
        })
    }

    /// Gives its scope.
    fn run_module(&mut self, module: usize, is_main: bool) -> usize {
        let (file, known) = self.modules[module];
        if let Some(scope) = known {
            return scope;
        }
        let scope = self.new_scope(module, None);
        self.modules[module].1 = Some(scope);
        let name = if is_main { "__main__" } else { &file.path };
        self.scopes[scope].variables.insert("__name__", Value::of_text(name));
        match file.language.and_then(|language| Example::parse(language, Framing::Plain, file.text().as_str())) {
            Some(parsed) if parsed.ast.is_whole() => {
                _ = self.block(&self.trees.push_get(Box::new(parsed.ast)).body, scope)
            }
            _ => self.parser.opening = Some("some of its code does not parse"),
        }
        scope
    }

    /// What `module` is to the code of `scope`. One that may add to a parser is run at once, and any other when it is used.
    pub(super) fn module(&mut self, scope: usize, module: &str) -> Value<'r> {
        let importer = self.modules[self.scopes[scope].module].0;
        let is_own = |file: &&SourceFile| {
            self.package.is_some_and(|own| std::ptr::eq(own.tree, self.model.tree_of(file)) && own.holds(&file.path))
        };
        let may_be_own = self.package.is_some_and(|own| own.may_hold_module(module));
        let found = may_be_own.then(|| self.model.import(importer, module));
        match found.as_ref().and_then(|found| found.module()).and_then(Module::file).filter(is_own) {
            Some(file) => self.imported(file),
            None if module.starts_with('.') => Value::Unknown,
            None => Value::External(module.trim_start_matches("node:").into()),
        }
    }

    fn imported(&mut self, file: &'t SourceFile) -> Value<'r> {
        let module = self.module_of(file);
        if self.frameworks.may_register(file.text().as_str()) {
            self.run_module(module, false);
        }
        Value::Module(module)
    }

    pub(super) fn import(&mut self, import: &'r Import, scope: usize) {
        let mut value = self.module(scope, &import.module);
        for name in &import.names {
            value = match value {
                Value::Module(module) => self.submodule(module, name).unwrap_or(Value::Imported(module, name)),
                other => self.attribute(other, name),
            };
        }
        let value = match (&import.binding, value) {
            (ImportBinding::Package(package), _) => self.module(scope, package),
            (ImportBinding::Default(_), Value::Module(module)) => Value::Imported(module, "default"),
            (ImportBinding::All, Value::Module(module)) => return self.scopes[scope].stars.push(module),
            (_, value) => value,
        };
        self.scopes[scope].variables.extend(import.bound_name().map(|name| (&**name, value)));
    }

    /// One that the package does not hide behind a name of its own.
    fn submodule(&mut self, package: usize, name: &str) -> Option<Value<'r>> {
        let file = Some(self.modules[package].0).filter(|file| file.path.ends_with("__init__.py"))?;
        let found = self.model.import(file, &format!(".{name}")).module()?.file()?;
        let is_hidden = self.model.export(file, name).declaration().is_some();
        (!is_hidden).then(|| self.imported(found))
    }

    pub(super) fn module_attribute(&mut self, module: usize, name: &'r str) -> Value<'r> {
        self.submodule(module, name).unwrap_or_else(|| {
            let scope = self.run_module(module, false);
            let assigned = self.scopes[scope].variables.get(EXPORTS).and_then(|table| table.entry(name)).cloned();
            assigned.or_else(|| self.variable(name, scope)).unwrap_or_default()
        })
    }

    /// `None` if nothing binds it.
    pub(super) fn variable(&mut self, name: &'r str, scope: usize) -> Option<Value<'r>> {
        let scopes: Vec<_> = std::iter::successors(Some(scope), |&inner| self.scopes[inner].outer).collect();
        let own = scopes.iter().find_map(|&scope| self.scopes[scope].variables.get(name)).cloned();
        let stars = self.scopes[*scopes.last()?].stars.clone();
        let is_in = |module: &usize| self.modules[*module].0.text().spells(name);
        match own.or_else(|| Some(Value::Imported(stars.into_iter().rev().find(is_in)?, name)))? {
            Value::Imported(module, name) => Some(self.deeper(|run| run.module_attribute(module, name))),
            value => Some(value),
        }
    }
}

/// Whether a declaration, such as `.option(`, goes on with something else than a plain string or a keyword.
fn computes_its_name(declaration: &str, arguments: &str) -> bool {
    let is_spelled =
        regex!(r#"^\s*(new [A-Za-z.]*Option\(\s*)?("[^"\n]*"|'[^'\n]*'|`[^`$\n]*`|[a-z_]+=[^\n]*?)?\s*[,)]"#);
    !declaration.ends_with(".Option(") && !is_spelled.is_match(arguments)
}
