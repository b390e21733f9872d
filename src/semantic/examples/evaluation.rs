//! One fence, from its first statement to its last.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::awaiting::Handlings;
use super::libraries::{Imported, Libraries, Release};
use super::members::Access;
use super::variables::{Imports, Variable, Variables, assigned_in};
use super::{Ending, Fault, FaultKind, Held, Use};
use crate::base::memo::address;
use crate::base::{limits, regex};
use crate::semantic::languages::{Semantics, semantics};
use crate::semantic::model::{Answer, Model, Module, Reason, Symbol, SymbolId};
use crate::syntax::Language;
use crate::syntax::example::{Binding, Import, Node};

/// What all the examples of a skill say together.
#[derive(Default)]
pub(crate) struct Surroundings<'a> {
    /// The members that some example makes, or tests for.
    pub(super) supplied: FxHashSet<&'a str>,
    /// The names that some example defines or assigns.
    assigned: FxHashSet<&'a str>,
    pub(super) modules: BTreeSet<&'a str>,
    /// For each name, the modules that examples take it from, and what it is called there.
    origins: FxHashMap<&'a str, BTreeSet<(&'a str, Vec<&'a str>)>>,
}

impl<'a> Surroundings<'a> {
    pub(crate) fn add(&mut self, example: &Node<'a>) {
        example.walk(&mut |node| {
            match node {
                Node::Supplies(name) => self.supplied.extend([*name]),
                Node::Import(import) => {
                    self.modules.extend((self.modules.len() < limits::MODULES).then_some(import.module));
                    if let Binding::As(name) = import.binding {
                        let origins = self.origins.entry(name).or_default();
                        origins.extend((origins.len() < limits::CHAIN).then(|| (import.module, import.names.clone())));
                    }
                }
                other => self.assigned.extend(other.bindings()),
            }
            true
        });
    }

    /// Whether examples import different things as `name`, as for a library's client and its server.
    fn is_ambiguous(&self, libraries: &Libraries<'_>, language: Language, name: &str) -> bool {
        let Some(origins) = self.origins.get(name).filter(|origins| origins.len() > 1) else { return false };
        let meaning = |(module, names): &(&str, Vec<&str>)| match libraries.import(language, module) {
            Imported::Library(_, module) => Meaning::of(libraries.model, module, names, name),
            Imported::NotAtHand(_) | Imported::Unavailable(_) | Imported::NoLibrary => Some(Meaning::Unknown),
        };
        let meanings = origins.iter().filter_map(meaning);
        meanings.collect::<FxHashSet<_>>().len() > 1
    }

    /// An imported package that may add `member` to the interfaces of `package`. Plugins are in its scope or say that
    /// they are plugins, and others that extend it are named after what they add.
    pub(super) fn plugin_of(&self, package: &str, member: &str) -> Option<&'a str> {
        let (short, member) = (package.rsplit('/').next().unwrap_or(package), member.to_lowercase());
        let may_add = |module: &&str| {
            let parts: Vec<_> = module.split(['@', '/', '-', '.']).collect();
            let is_own = module.strip_prefix(package).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
            let is_like_member = |part: &&str| part.len() > 2 && (member.contains(*part) || part.contains(&member));
            let is_plugin = module.starts_with(&format!("@{short}/")) || module.contains("plugin");
            !is_own && parts.contains(&short) && (is_plugin || parts.iter().any(is_like_member))
        };
        self.modules.iter().copied().filter(|module| module.contains(short)).find(may_add)
    }
}

/// What an import gives, so that two imports can be compared.
#[derive(PartialEq, Eq, Hash)]
enum Meaning {
    Declaration(SymbolId),
    /// By the address of its file.
    Module(usize),
    Unknown,
}

impl Meaning {
    /// Of `names` in `module`, imported as `local`. `None` if there is no such thing.
    fn of<'t>(model: &'t Model<'t>, module: Answer<'t>, names: &[&str], local: &str) -> Option<Self> {
        let mut found = names.iter().fold(module, |owner, name| model.member(&owner, name));
        // A module may also export itself by name, so that `import * as z` and `import { z }` mean the same.
        if names.is_empty() {
            let namesake = model.member(&found, local);
            found = if namesake.module().is_some() { namesake } else { found };
        }
        match (found.declaration(), found.module().and_then(Module::file)) {
            (Some(symbol), _) => Some(Self::Declaration(symbol.id())),
            (None, Some(file)) => Some(Self::Module(address(file))),
            (None, None) => (!found.is_absent()).then_some(Self::Unknown),
        }
    }
}

/// Whether a name, or a part of a module's, is one that authors write for the reader to replace.
fn is_placeholder(name: &str) -> bool {
    regex!(
        "[…<]|(^|[./])(([Mm]y|[Yy]our|[Ss]ome)[A-Z_-]|([Ff]oo|[Xx]xx|XXX|[Xx]yz)($|[./])|(?i:(attribute|class|component|feature\
         |function|icon|method|module|package|plugin|provider)[_-]?name)$)"
    )
    .is_match(name)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Loader {
    Import,
    Require,
}

/// Why some code, which uses these names, is not meant to work with the library of this name and version.
type Stance<'e> = &'e dyn Fn(&str, &[&str], (&str, Option<&str>)) -> Option<String>;

const GUARDED: &str = "the example allows for it to fail";

pub(crate) struct Evaluation<'e, 'a, 't> {
    pub(super) libraries: &'e Libraries<'t>,
    pub(super) surroundings: &'e Surroundings<'a>,
    pub(super) language: Language,
    stance: Stance<'e>,
    variables: Variables<'e, 'a, 't>,
    /// How many guards stand around the present node.
    guards: usize,
    /// Where imports have been judged. The names of one list share their module.
    judged: FxHashSet<usize>,
    pub(super) handlings: Handlings<'e, 'a>,
    pub(super) uses: Vec<Use<'a, 't>>,
    not_at_hand: Vec<String>,
}

impl<'e, 'a, 't> Evaluation<'e, 'a, 't> {
    /// The uses in `example`, and the packages that it imports and that are not at hand.
    pub(crate) fn run(
        (libraries, surroundings): (&'e Libraries<'t>, &'e Surroundings<'a>),
        (language, example): (Language, &'e Node<'a>),
        imports: &'e mut Imports<'a, 't>,
        stance: Stance<'e>,
    ) -> (Vec<Use<'a, 't>>, Vec<String>) {
        let mut this = Self {
            libraries,
            surroundings,
            language,
            stance,
            variables: Variables::new(imports, example),
            guards: 0,
            judged: FxHashSet::default(),
            handlings: Handlings::of(example),
            uses: Vec::new(),
            not_at_hand: Vec::new(),
        };
        this.value(example);
        // Where all code stands in functions, a later fence may go on with one of their variables.
        let dialect = this.semantics().dialect();
        this.variables.finish(|name| {
            dialect.is_global(name)
                || dialect.is_fully_typed() && surroundings.assigned.contains(name)
                || surroundings.is_ambiguous(libraries, language, name)
        });
        (this.uses, this.not_at_hand)
    }

    pub(super) fn model(&self) -> &'t Model<'t> {
        self.libraries.model
    }

    pub(super) fn semantics(&self) -> &'static dyn Semantics {
        semantics(self.language)
    }

    /// Why `code`, which uses `names` of `held`, need not work.
    pub(super) fn excuse(&self, code: &str, names: &[&str], held: &Held<'t>) -> Option<String> {
        self.marked(code, names, held).or_else(|| (self.guards > 0).then(|| GUARDED.to_owned()))
    }

    /// The same, as far as the skill's words say so.
    fn marked(&self, code: &str, names: &[&str], held: &Held<'t>) -> Option<String> {
        (self.stance)(code, names, (&held.release.name, held.release.version.as_deref()))
            .or_else(|| held.excuse.clone())
    }

    pub(super) fn record(&mut self, at: &'a str, held: &Held<'t>, declaration: Option<Symbol<'t>>, ending: Ending<'t>) {
        let is_at_fault = matches!(ending, Ending::Fails(_) | Ending::Deprecated);
        let ending = match (ending, is_at_fault.then(|| self.excuse(at, &[at], held)).flatten()) {
            (Ending::Deprecated, Some(_)) => Ending::Holds,
            (_, Some(excuse)) => Ending::Unverifiable(excuse),
            (Ending::Fails(_), None) if is_placeholder(at) => {
                Ending::Unverifiable("it may stand for another name".into())
            }
            (ending, None) => ending,
        };
        let (export, release) = (held.export().to_owned(), Arc::clone(&held.release));
        self.uses.push(Use { at, export, is_call: false, awaiting: None, release, declaration, ending });
    }

    pub(super) fn record_call(
        &mut self,
        at: &'a str,
        callee: &Held<'t>,
        declaration: Option<Symbol<'t>>,
        ending: Ending<'t>,
    ) {
        let before = self.uses.len();
        self.record(at, callee, declaration, ending);
        self.uses[before..].iter_mut().for_each(|call| call.is_call = true);
    }

    /// Whether the word of an import at `at` is met for the first time.
    pub(super) fn is_new(&mut self, at: &str) -> bool {
        self.judged.insert(at.as_ptr().addr())
    }

    /// What `node` stands for, if that is a library's.
    pub(super) fn value(&mut self, node: &Node<'a>) -> Option<Held<'t>> {
        match node {
            Node::Name(name) => return self.name(name),
            Node::Member(owner, name) => {
                let owner = self.unimported_package(owner).or_else(|| self.value(owner))?;
                return self.member(&owner, name, Access::Attribute);
            }
            Node::Call(call) => return self.call(call),
            Node::Await(inner) => {
                return self.value(inner).filter(|held| held.is_pending).map(|held| Held { is_pending: false, ..held });
            }
            Node::Enter(inner) => return self.value(inner).and_then(|manager| self.entered(&manager)),
            Node::InstanceOf(class) => {
                return self.value(class).map(|class| class.giving(self.model().declared_as(&class.values)));
            }
            Node::Import(import) => return self.import(import, Loader::Import),
            Node::Bind(name, value) => {
                let held = self.value(value).map(|held| Held { excuse: self.marked(name, &[], &held), ..held });
                self.variables.set(name, Variable { held: held.clone(), import: None });
                return held;
            }
            Node::Unpack(value, names) => {
                let owner = self.value(value);
                for (member, local) in names {
                    let held = owner.as_ref().and_then(|owner| self.member(owner, member, Access::Attribute));
                    self.variables.set(local, Variable { held, import: None });
                }
            }
            Node::Literal(class, fields) => {
                let class = self.value(class);
                class.iter().for_each(|class| self.fields(class, fields));
                fields.iter().for_each(|field| drop(self.value(&field.value)));
            }
            Node::Object(entries) => entries.iter().for_each(|entry| drop(self.value(&entry.value))),
            Node::Narrow(name) if self.variables.get(name).is_some_and(|variable| variable.import.is_none()) => {
                self.variables.forget(&[name]);
            }
            Node::Narrow(_) | Node::Shares(_) | Node::Supplies(_) => {}
            Node::Required(parts) => {
                for part in parts {
                    match part {
                        Node::Import(import) => drop(self.import(import, Loader::Require)),
                        other => drop(self.value(other)),
                    }
                }
            }
            Node::Scope(parts) => {
                self.variables.enter(parts);
                self.run_all(parts);
                self.variables.leave();
            }
            Node::Branch(parts) | Node::Loop(parts) => {
                let mut assigned = assigned_in(parts);
                assigned.extend(self.variables.imported_again_in(parts));
                if matches!(node, Node::Loop(_)) {
                    self.variables.forget(&assigned);
                }
                self.run_all(parts);
                self.variables.forget(&assigned);
            }
            Node::Guarded(parts) => {
                self.guards += 1;
                self.run_all(parts);
                self.guards -= 1;
            }
            Node::Other(parts) => self.run_all(parts),
        }
        None
    }

    fn run_all(&mut self, parts: &[Node<'a>]) {
        parts.iter().for_each(|part| drop(self.value(part)));
    }

    fn name(&self, name: &str) -> Option<Held<'t>> {
        if let Some(variable) = self.variables.get(name) {
            return variable.held;
        } else if self.surroundings.assigned.contains(name) {
            return None;
        }
        let from_star = |module: &Held<'t>| {
            let values = self.model().member(&module.values, name);
            let is_given = values.is_found() && self.semantics().is_given_by_star(self.model(), &module.values, name);
            is_given.then(|| module.leading_to(name, values))
        };
        self.variables.stars().find_map(from_star).or_else(|| {
            let (release, values) = self.libraries.export(self.language, name)?;
            Some(Held::named(name, values, &release))
        })
    }

    /// A package that is named without an import, where nothing else in the skill has that name.
    fn unimported_package(&self, node: &Node<'a>) -> Option<Held<'t>> {
        let Node::Name(name) = *node else { return None };
        if self.variables.get(name).is_some()
            || self.surroundings.assigned.contains(name)
            || !self.semantics().needs_no_import(self.libraries, name)
        {
            return None;
        }
        let Imported::Library(release, values) = self.libraries.import(self.language, name) else { return None };
        values.is_found().then(|| Held::module(name, values, &release))
    }

    fn module(&mut self, name: &'a str) -> Option<Held<'t>> {
        match self.libraries.import(self.language, name) {
            Imported::Library(release, values) => Some(Held::module(name, values, &release)),
            Imported::Unavailable(reason) => {
                Some(Held::module(name, Answer::Unknown(reason), &Release::new(name, None, None)))
            }
            Imported::NotAtHand(package) => {
                self.not_at_hand.extend((self.stance)(name, &[name], (&package, None)).is_none().then_some(package));
                None
            }
            Imported::NoLibrary => None,
        }
    }

    /// Whether the example has given a package's name to its own module, or to something from another package.
    fn hides_package(&self, name: &str) -> bool {
        let is_other = |variable: Variable<'t>| variable.import.is_none_or(|path| path.split(' ').next() != Some(name));
        self.semantics().dialect().imports_see_scope && self.variables.get(name).is_some_and(is_other)
    }

    fn import(&mut self, import: &Import<'a>, loader: Loader) -> Option<Held<'t>> {
        let mut held = if self.hides_package(import.module) { None } else { self.module(import.module) };
        if let Some(module) = held.as_ref().filter(|_| self.is_new(import.module)) {
            let ending = match &module.values {
                Answer::Found(_) => Ending::Holds,
                Answer::Unknown(reason) => Ending::Unverifiable(reason.to_string()),
                Answer::Absent => Ending::Fails(Fault {
                    kind: FaultKind::Import,
                    explanation: format!("there is no module `{}`", import.module),
                    sought: None,
                }),
            };
            self.record(import.module, module, None, ending);
        }
        held = held.filter(|module| module.values.is_found());
        if let Some(module) = held.as_mut().filter(|_| loader == Loader::Require)
            && self.model().member(&module.values, "default").is_bound()
        {
            module.values = [module.values.clone(), Answer::Unknown(Reason::DefaultExport)].into_iter().collect();
        }
        for name in &import.names {
            held = held.and_then(|owner| self.member(&owner, name, Access::Import));
        }
        let mut path = [import.module].iter().chain(&import.names).copied().collect::<Vec<_>>().join(" ");
        let bound = match import.binding {
            Binding::Package(package) => {
                package.clone_into(&mut path);
                self.module(package)
            }
            // Without a default export, some loaders give the whole module.
            Binding::Default(local) => held.as_ref().and_then(|module| {
                let values = self.model().member(&module.values, "default");
                values.is_found().then(|| Held::named(local, values, &module.release))
            }),
            Binding::Own(name) => held
                .clone()
                .filter(|module| {
                    let outline = module.values.module().and_then(|module| module.file()?.outline().ok());
                    outline.is_some_and(|outline| outline.package.as_deref() == Some(name))
                })
                .map(|module| Held::module(name, module.values, &module.release)),
            Binding::As(local) if import.names.is_empty() => {
                held.as_ref().map(|module| Held::module(local, module.values.clone(), &module.release))
            }
            Binding::As(_) | Binding::All | Binding::Nothing => held.clone(),
        };
        // What is imported in case another import fails, or on purpose from the wrong place, names nothing for sure.
        let has_rival = |name| self.surroundings.origins.get(name).is_some_and(|origins| origins.len() > 1);
        let may_mislead = self.guards > 0 || import.binding.name().is_none_or(has_rival);
        let bound =
            bound.map(|held| Held { excuse: self.excuse(import.module, &[], &held).filter(|_| may_mislead), ..held });
        let is_sure = bound.as_ref().is_some_and(|held| held.excuse.is_none());
        match (import.binding, import.binding.name()) {
            (Binding::All, _) if !is_sure => self.variables.eclipse(),
            (Binding::All, _) => bound.into_iter().for_each(|module| self.variables.add_star(path.clone(), module)),
            (_, Some(name)) => {
                let is_repeated =
                    self.variables.get(name).is_some_and(|earlier| earlier.import.as_ref() == Some(&path));
                if is_sure || !is_repeated {
                    self.variables.set(name, Variable { held: bound, import: Some(path) });
                }
            }
            (_, None) => {}
        }
        held
    }
}
