//! Input past a limit is refused, and source that cannot be read only makes its own claims unverifiable.

use std::fs::File;

use serde_json::{Value, json};

use crate::forge::{Forge, MAP, METADATA, PAGE, accusations, entry, tally, with};

const FIRE: (&str, &str) = ("a.py", "def fire(): ...\n");
const MIB: u64 = 1 << 20;

fn forge() -> Forge {
    let forge = Forge::new(&[FIRE]);
    forge.skill(&[entry("fire a.py:1")], "");
    forge
}

fn function(spec: &str, parameter: &str) -> Value {
    with(entry(spec), json!({ "export_type": "function", "params": [parameter] }))
}

fn numbered(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

fn grow(forge: &Forge, file: &str, length: u64) {
    File::options().append(true).open(forge.path(file)).unwrap().set_len(length).unwrap();
}

#[track_caller]
fn assert_refused(forge: &Forge, file: &str, problem: &str) {
    let run = forge.audit("verify", &[]);
    assert!(run.status == 1 && run.stderr.contains(file) && run.stderr.contains(problem), "{}", run.transcript());
}

/// Why each unverifiable claim is so.
fn reasons(skill: &Value) -> Vec<&str> {
    skill["checks"].as_array().unwrap().iter().map(|check| check["reason"].as_str().unwrap()).collect()
}

#[test]
fn a_document_past_its_size_is_refused() {
    for file in [PAGE, METADATA, MAP] {
        let forge = forge();
        grow(&forge, file, 64 * MIB + 1);
        assert_refused(&forge, file, "limit of 64 MiB");
    }
}

#[test]
fn json_nests_as_deep_as_the_limit_and_no_deeper() {
    let nested =
        |depth: usize| format!(r#"{{"entries": [], "a": {}{}}}"#, "[".repeat(depth - 1), "]".repeat(depth - 1));
    for file in [METADATA, MAP] {
        let forge = forge();
        forge.write(file, nested(128));
        assert_ne!(forge.audit("verify", &[]).status, 1);
        forge.write(file, nested(129));
        assert_refused(&forge, file, "limit of 128 levels");
    }
}

#[test]
fn yaml_bombs_are_refused() {
    let config = "_bmad/skf/config.yaml";
    let aliases = numbered(30, |level| format!("a{}: &a{0} [*a{level}, *a{level}, *a{level}]\n", level + 1));
    let nested = |depth: usize| format!("a: {}{}", "[".repeat(depth - 1), "]".repeat(depth - 1));
    let forge = forge();
    for bomb in [format!("a0: &a0 [x]\n{aliases}"), nested(129), nested(100_000)] {
        forge.write(config, bomb);
        assert_refused(&forge, config, "limit");
    }
    forge.write(config, nested(128));
    assert_eq!(forge.audit("verify", &[]).status, 0);
}

#[test]
fn too_many_entries_or_citations_are_refused() {
    let forge = forge();
    forge.write(MAP, format!(r#"{{"entries": [{}0]}}"#, "0,".repeat(1_000_000)));
    assert_refused(&forge, MAP, "limit of 1000000 entries");
    forge.skill(&[], &format!("[SRC:a.py:L1]{}", "[:L1]".repeat(1_000_000)));
    assert_refused(&forge, PAGE, "limit of 1000000 citations");
}

#[test]
fn a_stack_of_too_many_repositories_is_refused() {
    let commits = |count: usize| Value::from_iter((0..count).map(|number| (format!("lib{number}"), "0123456789")));
    let forge = forge();
    forge.amend(MAP, json!({ "source_commit": commits(256) }));
    assert_eq!(forge.run(&["verify"]).status, 3);
    forge.amend(MAP, json!({ "source_commit": commits(257) }));
    assert_refused(&forge, MAP, "limit of 256 repositories");
}

#[test]
fn a_constituent_past_the_limit_is_listed_and_keeps_its_stack_from_passing() {
    let names: Vec<_> = (0..257).map(|number| format!("part-{number}")).collect();
    let forge = forge();
    for name in &names {
        forge.skill_named(name, &[entry("fire a.py:1")], "");
    }
    forge.write("skills/all/SKILL.md", "# All\n").write("skills/all/metadata.json", r#"{ "skill_type": "stack" }"#);
    let stack_of = |names: &[String]| {
        let parts: Vec<_> = names.iter().map(|name| json!({ "skill_name": name })).collect();
        forge.write("forge-data/all/provenance-map.json", json!({ "entries": [], "constituents": parts }).to_string());
        forge.run(&["verify", "all", "--source", "upstream"])
    };
    assert_eq!(stack_of(&names[..256]).status, 0);
    let run = stack_of(&names);
    assert!(run.status == 3 && run.stdout.contains("part-256: the stack has more than"), "{}", run.transcript());
}

#[test]
fn a_binary_document_is_refused() {
    let forge = forge();
    forge.write(MAP, b"\x89PNG\r\n\x1a\n\0\0");
    assert_refused(&forge, MAP, "not valid JSON");
}

#[cfg(unix)]
#[test]
fn a_pipe_or_a_stray_link_in_place_of_a_document_is_never_opened() {
    for (make, problem) in
        [("mkfifo $F", "not a regular file"), ("ln -s $PWD/$F $F", "cannot be read"), ("ln -s $SPARE $F", "outside")]
    {
        for file in [PAGE, METADATA, MAP] {
            let (forge, elsewhere) = (forge(), forge());
            forge.shell(&format!("F={file} SPARE={}; rm $F; {make}", elsewhere.path(file).display()));
            assert_refused(&forge, file, problem);
        }
    }
}

#[cfg(unix)]
#[test]
fn an_unreadable_source_file_spoils_only_its_own_claims() {
    let forge = Forge::new(&[FIRE, ("big.py", "def fire(): ...\n"), ("binary.py", "\0def fire(): ...\n")]);
    grow(&forge, "upstream/big.py", 16 * MIB + 1);
    forge.shell("cd upstream; ln -s loop.py loop.py; ln -s ../secret.py out.py; rm -rf .git; mkfifo pipe.py");
    forge.write("secret.py", FIRE.1);
    let entries = ["a", "big", "binary", "loop", "pipe", "out"].map(|file| entry(&format!("fire {file}.py:1")));
    let report = forge.skill(&entries, "").report("verify", &[]);
    assert_eq!(tally(&report, "lines"), [1, 1, 4]);
    assert_eq!(accusations(&report), ["path-escape fire"]);
    let expected = ["limit of 16 MiB", "binary", "limit of 64", "no regular file"];
    assert!(reasons(&report).iter().zip(expected).all(|(reason, part)| reason.contains(part)), "{report:#}");
}

#[test]
fn a_corrupt_git_object_proves_nothing() {
    for (object, verified) in [("HEAD:b/b.py", 1), ("HEAD:b", 1), ("HEAD^{tree}", 0), ("HEAD", 0)] {
        let swap = "cp .git/objects/$(git rev-parse HEAD:a.py | sed 's|..|&/|') $F";
        for damage in ["echo garbage > $F", "head -c 20 $F > cut; mv cut $F", "rm $F", swap] {
            let forge = Forge::new(&[FIRE, ("b/b.py", "def cool(): ...\n")]);
            forge.skill(&[entry("fire a.py:1"), entry("cool b/b.py:1"), entry("cool a.py:1")], "[SRC:b/b.py:L1]");
            let file = format!(".git/objects/$(git rev-parse '{object}' | sed 's|..|&/|')");
            forge.shell(&format!("cd upstream; F={file}; chmod u+w $F; {damage}"));
            let report = forge.report("verify", &[]);
            assert_eq!(accusations(&report), [""; 0], "{object}: {damage}");
            assert_eq!(tally(&report, "lines")[..2], [verified, 0], "{object}: {damage}");
            assert_eq!(report["halt_reason"] == "target-inaccessible", object == "HEAD", "{object}: {damage}");
        }
    }
}

#[test]
fn a_tree_too_deep_to_search_proves_nothing() {
    let mut forge = Forge::new(&[FIRE]);
    let path = "folder/".repeat(600);
    forge.pin = forge.shell(&format!(
        "cd upstream; git update-index --add --cacheinfo 100644 $(git rev-parse HEAD:a.py) {path}b.py
         git commit -qm deep; git rev-parse HEAD"
    ));
    let report = forge.skill(&[entry("cool a.py:1")], "").report("verify", &[]);
    assert!(reasons(&report)[0].contains("past a limit"), "{report:#}");
}

#[test]
fn deep_nesting_accuses_no_one() {
    let nest = |open: &str, close: &str| open.repeat(2000) + &close.repeat(2000);
    for (file, source) in [
        ("a.py", format!("def f(a={}): ...", nest("(", ")"))),
        ("a.py", format!("def f(a: {}): ...", nest("list[", "]"))),
        ("a.py", format!("def f(a={}): ...", nest("f'{", "}'"))),
        ("a.py", format!("def f(a={}", nest("([", ""))),
        ("a.py", format!("def f(a): ...\n{}", numbered(300, |depth| format!("{:depth$}class K:\n", "")))),
        ("a.ts", format!("export function f(a: {}) {{}}", nest("A<", ">"))),
        ("a.ts", format!("export const f = (a) => {}", nest("`${", "}`"))),
        ("a.ts", format!("export function f(a) {{}}\n{}", nest("namespace n {", "}"))),
        ("a.ts", format!("export function f(a) {{}}\nnamespace {}n {{}}", nest("n.", ""))),
        ("a.tsx", format!("export const f = (a) => {}", nest("<a>{", "}</a>"))),
        ("a.rs", format!("pub fn f(a: {}) {{}}\n{}", nest("&(", ")"), nest("mod m {", "}"))),
        ("a.rs", format!("pub fn f(a: A) {{}}\npub use {};", nest("a::{", "}"))),
        ("a.go", format!("func f(a {}) {{}}", nest("func(", ")"))),
    ] {
        let (forge, place) = (Forge::new(&[(file, &source)]), format!("f {file}:1"));
        let report =
            forge.skill(&[function(&place, "a"), function(&place, &nest("(b, ", ""))], "").report("verify", &[]);
        assert_eq!(accusations(&report), [""; 0], "{}", &source[..40]);
    }
}

#[test]
fn a_chain_of_re_exports_is_followed_to_the_limit_and_a_cycle_ends() {
    let mut forge = Forge::new(&[
        ("m100.ts", "export function f(a) {}"),
        ("ping.ts", "export { g } from './pong';\nexport * from './pong';"),
        ("pong.ts", "export { g } from './ping';\nexport * from './ping';"),
    ]);
    for link in 0..100 {
        forge.write(&format!("upstream/m{link}.ts"), format!("export {{ f }} from './m{}';", link + 1));
    }
    forge.pin = forge.commit(&[]);
    forge.skill(&["f m36.ts:1", "f m35.ts:1", "g ping.ts:1"].map(|place| function(place, "a")), "");
    let report = forge.report("verify", &[]);
    assert_eq!((tally(&report, "lines"), tally(&report, "signatures")), ([3, 0, 0], [1, 0, 2]));
}

#[test]
fn a_wide_barrel_supplies_what_its_modules_bind_or_pass_on() {
    let barrel = numbered(40, |it| format!("export * from './m{it}';\n"));
    let mut forge = Forge::new(&[("index.ts", &barrel), ("deep.ts", "export function g(a) {}")]);
    for module in 0..39 {
        forge.write(&format!("upstream/m{module}.ts"), format!("export function f{module}(a) {{}}"));
    }
    forge.pin = forge.commit(&[("m39.ts", "export * from './deep';")]);
    let entries = ["f30 index.ts:31", "f31 index.ts:31", "g index.ts:40", "h index.ts:1"].map(|it| function(it, "a"));
    let report = forge.skill(&entries, "").report("verify", &[]);
    assert_eq!(accusations(&report), ["export-fabricated h", "line-not-definition f31 32"]);
    assert_eq!(tally(&report, "signatures"), [3, 0, 1]);
}

#[test]
fn a_crowd_of_overloads_proves_the_cited_one_and_refutes_none() {
    let forge = Forge::new(&[("a.ts", &numbered(600, |it| format!("export function f(a: {it}): void;\n")))]);
    let entries = [function("f a.ts:600", "a: 599"), function("f a.ts:1", "a: 599")];
    let report = forge.skill(&entries, "").report("verify", &[]);
    assert_eq!((tally(&report, "lines"), tally(&report, "signatures")), ([2, 0, 0], [1, 0, 1]));
}

#[test]
fn a_long_file_is_judged_as_a_short_one_is() {
    let classes = numbered(2000, |it| format!("class K{it}:\n    def heat(self): return warm{it}\n"));
    let forge = Forge::new(&[("a.py", &classes)]);
    let entries = ["K1999.heat a.py:4000", "K1998.heat a.py:4000", "K7.warm7 a.py:16", "K7.cool a.py:16"].map(entry);
    let report = forge.skill(&entries, "").report("verify", &[]);
    assert_eq!(accusations(&report), ["export-fabricated K7.cool", "line-not-definition K1998.heat 3998"]);
    assert_eq!(tally(&report, "lines"), [1, 2, 1]);
}
