//! What must hold for any input. The targets in `fuzz/` call these, and only `cargo fuzz` compiles them.
//!
//! An input is text, in parts that form feeds separate, so that any real file is a seed.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use tempfile::TempDir;

use crate::base::text::{Document, Span, Text};
use crate::rules::context::Context;
use crate::rules::structure;
use crate::semantic::claims::{Claim, Form, compare};
use crate::semantic::{Model, Symbol};
use crate::skill::inventory::Inventory;
use crate::skill::{Layout, Page, Skill, SkillKinds, citation, discover};
use crate::source::{Environment, Forest};
use crate::syntax::shell::Script;
use crate::syntax::{self, Kind, Language};
use crate::{ClaimKind, Fix, Outcome, Selection, SourceOptions, VerifyOptions, verify};

const SOURCES: [&str; 6] = ["a.py", "a.ts", "a.tsx", "a.js", "a.rs", "a.go"];
const PAGE: &str = "skills/kiln/SKILL.md";
const METADATA: &str = "skills/kiln/metadata.json";
const MAP: &str = "forge-data/kiln/provenance-map.json";

static PROJECT: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().expect("a scratch folder"));

fn write(name: &str, text: &str) {
    let path = PROJECT.path().join(name);
    fs::create_dir_all(path.parent().expect("a folder")).and_then(|()| fs::write(path, text)).expect("room to write");
}

fn read(name: &str) -> Document {
    Document::read(&PROJECT.path().join(name)).expect("a readable file")
}

fn document(path: &Path, text: &str) -> Document {
    Document { path: path.to_owned(), text: Text::new(text.to_owned()) }
}

fn parts<const N: usize>(input: &str) -> [&str; N] {
    let mut parts = input.splitn(N, '\x0c');
    std::array::from_fn(|_| parts.next().unwrap_or_default())
}

/// Input: Markdown. Each part of a citation lies between its brackets and spells what was read from it.
pub fn citations(input: &str) {
    let page = Page::new(document(PAGE.as_ref(), input), String::new());
    for citation in citation::scan(0, &page) {
        let whole = &input[citation.span.clone()];
        assert!(whole.starts_with('[') && whole.ends_with(']'));
        assert_eq!(page.text().line_of(citation.span.start), citation.line);
        let spelled = |span: &Span| {
            assert!(citation.span.start < span.start && span.end < citation.span.end);
            &input[span.clone()]
        };
        assert!(citation.path_span.iter().all(|span| spelled(span) == citation.path));
        assert!(citation.prefix_span.iter().all(|span| spelled(span).to_uppercase() == citation.prefix.to_string()));
        for number in citation.lines.iter().flat_map(|lines| lines.last.iter().chain([&lines.first])) {
            assert_eq!(spelled(&number.span).parse().unwrap_or(u32::MAX), number.value);
        }
    }
}

/// Input: a file's name, its source, a parameter list and a return type. A declaration never refutes itself.
pub fn signatures(input: &str) {
    let [name, source, parameters, returns] = parts(input);
    let name = SOURCES.into_iter().find(|known| *known == name).unwrap_or(SOURCES[1]);
    write(name, source);
    let tree = Forest::default().folder(PROJECT.path());
    let Ok(file) = tree.file(name) else { return };
    let model = Model::new(Environment::new(vec![(&tree, "")]));
    for definition in file.outline().iter().flat_map(|outline| &outline.definitions).take(16) {
        let symbol = Symbol { file, definition };
        let overloads = model.call(&model.follow([symbol])).unwrap_or_default();
        for form in [Form::Subset, Form::Keywords, Form::Names, Form::Whole, Form::Call] {
            let claim = Claim { parameters: vec![parameters], form, returns: Some(returns), is_async: Some(true) };
            compare(&model, &claim, &overloads);
        }
        if definition.kind == Kind::Function {
            matches_itself(&model, symbol);
        }
    }
}

fn matches_itself<'t>(model: &'t Model<'t>, symbol: Symbol<'t>) {
    let overloads = model.signatures(&model.follow([symbol]));
    let parameters = Vec::from_iter(symbol.text(symbol.definition.parameters.as_ref()));
    let returns = symbol.text(symbol.definition.annotation.as_ref());
    for form in [Form::Subset, Form::Whole] {
        let is_async = Some(symbol.definition.is_async);
        let claim = Claim { parameters: parameters.clone(), form, returns, is_async };
        if let Some((_, comparison)) = compare(model, &claim, &overloads) {
            assert!(!comparison.is_refuted(), "{claim:?}: {comparison:?}");
        }
    }
}

/// Input: a `SKILL.md`. Each name and signature that is read from it has a place in it.
pub fn claims(input: &str) {
    static LAYOUT: LazyLock<Layout> = LazyLock::new(|| {
        write(PAGE, "");
        write(METADATA, r#"{"language": "python", "exports": []}"#);
        write(MAP, r#"{"entries": [{"export_name": "fire", "export_type": "function"}]}"#);
        discover(PROJECT.path(), &["kiln".into()], SkillKinds::Forged).skills.remove(0).expect("the skill is found")
    });
    let read = |path: &Path| if path == LAYOUT.page { Ok(document(path, input)) } else { Document::read(path) };
    let skill = Skill::load_with(&LAYOUT, &read).expect("any page loads");
    let inventory = Inventory::read(&skill);
    assert!(inventory.names.iter().all(|name| input[name.span.clone()] == *name.name));
    assert!(inventory.signatures.iter().all(|signature| input.get(signature.span.clone()).is_some()));
    structure::findings(&Context::new(&skill, &[], &SourceOptions::default()), &inventory);
}

/// Input: source, which is read as each language. A definition's line holds its name, and its spans fit the text.
pub fn outlines(input: &str) {
    let text = Text::new(input.to_owned());
    for language in SOURCES.into_iter().filter_map(Language::of) {
        for definition in syntax::outline(language, &text).iter().flat_map(|outline| &outline.definitions) {
            // A quoted name may run over several lines.
            let (name, line) =
                (definition.name.split(['\n', '\r']).next().unwrap_or_default(), text.line(definition.line));
            // `module.exports = f` binds `default`, and `use a::{self}` binds `a`.
            let is_implied = name == "default" || language == Language::Rust && line.contains("self");
            assert!(is_implied || line.contains(name), "{language:?}: {definition:?}");
            let optional = [
                &definition.generics,
                &definition.parameters,
                &definition.annotation,
                &definition.value,
                &definition.body,
            ];
            let mut spans = optional
                .into_iter()
                .flatten()
                .chain(&definition.decorators)
                .chain(&definition.bases)
                .chain([&definition.span]);
            assert!(spans.all(|span| input.get(span.clone()).is_some()), "{language:?}: {definition:?}");
        }
    }
}

/// Input: a `SKILL.md`, and the files `kiln.py` and `kiln/index.d.ts` of installed packages. Each use has a place.
pub fn fences(input: &str) {
    let files = ["plain/SKILL.md", "site-packages/kiln.py", "node_modules/kiln/index.d.ts"];
    files.into_iter().zip(parts::<3>(input)).for_each(|(name, text)| write(name, text));
    write("node_modules/kiln/package.json", r#"{"name": "kiln"}"#);
    let selection = Selection { folder: PROJECT.path().to_owned(), ..Selection::new(["plain/SKILL.md"]) };
    let mut options = VerifyOptions { all_checks: true, ..VerifyOptions::default() };
    options.source.environments = vec![PROJECT.path().join("site-packages"), PROJECT.path().to_owned()];
    let (report, page) = (verify(&selection, &options), read(files[0]));
    for check in report.skills[0].checks.iter().filter(|check| check.kind == ClaimKind::Example) {
        assert!(page.text.line(check.location.line).contains(check.subject.split('\r').next().unwrap_or_default()));
    }
}

/// Input: some shell, and a Python script that it may run as `a.py`. Each word lies in the code, and each claim on the page.
pub fn shell(input: &str) {
    let [code, script] = parts::<2>(input);
    let parsed = Script::parse(code);
    assert!(parsed.commands.iter().flatten().chain(&parsed.assigned).all(|word| code.get(word.span.clone()).is_some()));
    write("shell/SKILL.md", &format!("```sh\n{code}\n```\n"));
    write("shell/scripts/a.py", script);
    let selection = Selection { folder: PROJECT.path().to_owned(), ..Selection::new(["shell/SKILL.md"]) };
    let (report, page) =
        (verify(&selection, &VerifyOptions { all_checks: true, ..VerifyOptions::default() }), read("shell/SKILL.md"));
    for check in report.skills[0].checks.iter().filter(|check| check.kind == ClaimKind::Command) {
        assert!(page.text.line(check.location.line).contains(check.subject.split('\r').next().unwrap_or_default()));
    }
}

/// Input: a page, a map, metadata, and the files `a.py` and `a.ts`. What is fixed still loads, and stays fixed.
pub fn fixer(input: &str) {
    let files = [PAGE, MAP, METADATA, "library/a.py", "library/a.ts"];
    files.into_iter().zip(parts::<5>(input)).for_each(|(name, text)| write(name, text));
    let selection = Selection { folder: PROJECT.path().to_owned(), ..Selection::new(["skills/kiln"]) };
    let mut options = VerifyOptions::default();
    (options.source.folder, options.source.assume_pinned) = (Some(PROJECT.path().join("library")), true);
    if verify(&selection, &options).result == Outcome::Halted {
        return;
    }
    options.fix = Some(Fix::Write);
    let fix = || {
        let report = verify(&selection, &options);
        assert_ne!(report.result, Outcome::Halted, "{:?}", report.skills[0].error);
        [PAGE, MAP, METADATA].map(|name| read(name).text.as_str().to_owned())
    };
    assert_eq!(fix(), fix());
    assert!(read(MAP).json_object().is_ok() && read(METADATA).json_object().is_ok());
}
