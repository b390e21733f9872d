//! The signatures that a declaration can be called with.

use super::parse::{self, Code, Parameter, Role, Signature};
use super::type_match::Site;
use crate::api::resolve::{Meaning, Resolver, Symbol};
use crate::base::text::{is_identifier, mentions};
use crate::source::Tree;
use crate::syntax::tokens::one_line;
use crate::syntax::{Kind, Language};

/// Wrappers and aliases inside one another.
const DEPTH: usize = 8;

#[derive(Clone)]
pub(crate) struct Callable<'t> {
    pub(crate) symbol: Symbol<'t>,
    /// Without its receiver.
    pub(crate) signature: Signature<'t>,
    /// Its name, or all of a `&mut self`.
    pub(crate) receiver: Option<&'t str>,
    /// An implementation behind overloads or a declared type. It can prove a claim but never refute one.
    pub(crate) is_hidden: bool,
}

impl<'t> Callable<'t> {
    fn new(symbol: Symbol<'t>, mut signature: Signature<'t>) -> Self {
        let is_python_method = symbol.file.language == Some(Language::Python)
            && symbol.definition.owner_kind == Some(Kind::Class)
            && !symbol.has_decorator("staticmethod");
        let is_receiver = |it: &Parameter<'_>| it.role == Role::Receiver || is_python_method && it.role == Role::Plain;
        let receiver = signature.parameters.first().is_some_and(is_receiver).then(|| signature.parameters.remove(0));
        let receiver = receiver
            .or_else(|| parse::parameters(Language::Go, symbol.text(symbol.definition.receiver.as_ref())?).pop());
        let receiver = receiver.map(|it| it.name.unwrap_or(it.text));
        // A macro may rewrite the function that it is given.
        let is_hidden = symbol
            .file
            .outline()
            .is_ok_and(|it| it.macro_code.iter().any(|code| code.contains(&symbol.definition.span.start)));
        Self { symbol, signature, receiver, is_hidden }
    }

    pub(crate) fn site(&self, tree: &'t Tree) -> Site<'t> {
        Site { generics: self.signature.generics, ..Site::of(tree, self.symbol) }
    }

    /// The code that runs when it is called.
    pub(super) fn body(&self) -> &'t str {
        self.symbol
            .text(self.symbol.definition.body.as_ref().or(self.symbol.definition.value.as_ref()))
            .unwrap_or_default()
    }

    /// The signature on one line, for people.
    pub(crate) fn display(&self, name: &str) -> String {
        let tidy = |code| one_line(self.symbol.file.language.unwrap_or(Language::TypeScript), code);
        let mut parameters: Vec<_> = self.signature.parameters.iter().map(|it| tidy(it.text)).collect();
        let first_keyword = self.signature.parameters.iter().position(|it| it.keyword_only || it.role == Role::Rest);
        if let Some(index) = first_keyword.filter(|&index| self.signature.parameters[index].keyword_only) {
            parameters.insert(index, "*".into());
        }
        let returns = self.signature.returns.map(|it| format!(" -> {}", tidy(it))).unwrap_or_default();
        format!("{}{name}({}){returns}", if self.signature.is_async { "async " } else { "" }, parameters.join(", "))
    }
}

/// Every overload of what `meaning` stands for. With `constructors`, a class is called as its constructor.
pub(crate) fn callables<'t>(tree: &'t Tree, meaning: &Meaning<'t>, constructors: bool) -> Vec<Callable<'t>> {
    let mut found = Vec::new();
    for &symbol in &meaning.symbols {
        match symbol.definition.kind {
            Kind::Class if constructors => found.extend(constructor(tree, symbol)),
            _ => found.extend(of_symbol(tree, symbol, 0)),
        }
    }
    let has_overloads = found.iter().any(|it| it.symbol.definition.is_stub);
    for callable in &mut found {
        callable.is_hidden |= has_overloads && !callable.symbol.definition.is_stub;
    }
    found
}

fn of_symbol<'t>(tree: &'t Tree, symbol: Symbol<'t>, depth: usize) -> Vec<Callable<'t>> {
    let (definition, Some(language)) = (symbol.definition, symbol.file.language) else { return Vec::new() };
    let annotation = symbol.text(definition.annotation.as_ref());
    match (definition.kind, symbol.text(definition.parameters.as_ref())) {
        (Kind::Function, Some(parameters)) => {
            let (generics, parameters) =
                (symbol.text(definition.generics.as_ref()), parse::parameters(language, parameters));
            vec![Callable::new(
                symbol,
                Signature { generics, parameters, returns: annotation, is_async: definition.is_async },
            )]
        }
        (Kind::Variable, _) if depth < DEPTH => {
            let typed = annotation.filter(|_| language.is_ecma()).map(|it| Code::read(language, it, call_signatures));
            let valued = symbol
                .text(definition.value.as_ref())
                .map(|it| Code::read(language, it, |code| of_value(tree, symbol, code, depth)));
            let (typed, mut valued) = (typed.unwrap_or_default(), valued.unwrap_or_default());
            match annotation.map(|it| component_props(language, it)) {
                _ if !typed.is_empty() => {
                    let is_async = valued.iter().any(|it| it.signature.is_async);
                    return typed.into_iter().map(|it| Callable::new(symbol, Signature { is_async, ..it })).collect();
                }
                Some(Some(props)) => give_props(&mut valued, props),
                // Callers see the declared type, which may take more than the value does.
                Some(None) => valued.iter_mut().for_each(|it| it.is_hidden = true),
                None => {}
            }
            valued
        }
        _ => Vec::new(),
    }
}

fn call_signatures<'a>(code: Code<'a, '_>) -> Vec<Signature<'a>> {
    match code.inside("{") {
        Some(body) => parse::members(body).into_iter().filter_map(parse::function_type).collect(),
        None => Vec::from_iter(parse::function_type(code).filter(|it| it.returns.is_some())),
    }
}

/// `Props` in `React.FC<Props>`.
fn component_props(language: Language, annotation: &str) -> Option<&str> {
    let (name, rest) = annotation.split_once('<')?;
    let is_component = matches!(name.trim_start_matches("React."), "FC" | "FunctionComponent") && language.is_ecma();
    rest.strip_suffix('>').filter(|_| is_component)
}

fn give_props<'t>(callables: &mut [Callable<'t>], props: &'t str) {
    for parameters in callables.iter_mut().map(|it| &mut it.signature.parameters) {
        if parameters.is_empty() {
            parameters.push(Parameter { text: "props", name: Some("props"), ..Parameter::default() });
        }
        parameters[0].annotation = parameters[0].annotation.or(Some(props));
    }
}

/// A function expression, or a component inside the wrappers that keep its props.
fn of_value<'t>(tree: &'t Tree, symbol: Symbol<'t>, code: Code<'t, '_>, depth: usize) -> Vec<Callable<'t>> {
    if let Some(signature) = parse::function(code) {
        return vec![Callable::new(symbol, signature)];
    } else if let Some(name) = code.text().filter(|it| is_identifier(it) && depth > 0) {
        let inner = Resolver::new(tree).name(symbol.file, &symbol.definition.owner, name);
        return inner.symbols.into_iter().flat_map(|it| of_symbol(tree, it, depth + 1)).collect();
    }
    let code = code.after(if (code.word(0), code.word(1)) == ("React", ".") { 2 } else { 0 });
    let open = if code.word(1) == "<" { code.closing(1).unwrap_or(0) + 1 } else { 1 };
    let wrapper = Some(code.word(0)).filter(|it| matches!(*it, "memo" | "forwardRef" | "observer") && depth < DEPTH);
    let (Some(wrapper), Some(arguments)) = (wrapper, code.after(open).inside("(")) else { return Vec::new() };
    let mut inner = arguments.split(",").first().map(|it| of_value(tree, symbol, *it, depth + 1)).unwrap_or_default();
    if let Some(props) =
        code.part(2, open - 1).split(",").get(usize::from(wrapper == "forwardRef")).and_then(Code::text)
    {
        give_props(&mut inner, props);
    }
    inner
}

fn constructor<'t>(tree: &'t Tree, class: Symbol<'t>) -> Vec<Callable<'t>> {
    let (Some(language), Ok(outline)) = (class.file.language, class.file.outline()) else { return Vec::new() };
    let owner = Meaning { symbols: vec![class], ..Meaning::default() };
    let path = class.definition.path();
    let name = if language == Language::Python { "__init__" } else { "constructor" };
    let generates = class.has_decorator("dataclass") && outline.members(&path).all(|it| it.name != name);
    if generates && class.definition.bases.is_empty() {
        let fields = outline.members(&path).filter(|it| it.kind == Kind::Variable && it.annotation.is_some());
        let fields: Vec<_> = fields.map(|it| class.file.slice(&it.span)).collect();
        let is_plain = !fields
            .iter()
            .any(|it| ["ClassVar", "InitVar", "KW_ONLY", "init", "kw_only"].iter().any(|word| mentions(it, word)));
        let signature = Signature { parameters: parse::parameters_in(language, &fields), ..Signature::default() };
        return Vec::from_iter(is_plain.then(|| Callable::new(class, signature)));
    }
    let declared = Resolver::new(tree).member(&owner, name);
    let is_own = declared.symbols.iter().all(|it| it.definition.owner == path);
    if generates || declared.uncertain || !is_own && !class.definition.decorators.is_empty() {
        return Vec::new();
    }
    let mut found = callables(tree, &declared, false);
    found.iter_mut().for_each(|it| it.signature.returns = None);
    found
}
