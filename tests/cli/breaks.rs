//! `drift`: a change is Critical or High where it breaks the code of a library's users, and only there.

use crate::drift::{assert_classes, changes};
use crate::forge::{Forge, entry};

const HARMLESS: &str = "changed implementation Medium";
const SIGNATURE: &str = "changed signature Critical";
const INTERFACE: &str = "changed interface Critical";
const INHERITANCE: &str = "changed inheritance Critical";
const PARAMETER: &str = "changed parameter_type Critical";

#[test]
fn rust_functions() {
    assert_classes(
        "src/lib.rs",
        &[
            ("pub fn fire(_t: u8) {}", "pub fn fire(mut heat: u8) {}", HARMLESS),
            ("pub fn fire() {}", "pub unsafe fn fire() {}", SIGNATURE),
            ("pub unsafe fn fire() {}", "pub fn fire() {}", HARMLESS),
            ("pub const fn fire() {}", "pub fn fire() {}", SIGNATURE),
            ("pub async fn fire() -> u8 { 1 }", "pub fn fire() -> impl Future<Output = u8> { a }", HARMLESS),
            ("pub fn fire(a: &String) {}", "pub fn fire(a: &str) {}", HARMLESS),
            ("pub fn fire(a: &str) {}", "pub fn fire(a: &String) {}", PARAMETER),
            ("pub fn fire(a: u8) {}", "pub fn fire(a: impl Into<u8>) {}", HARMLESS),
            ("pub fn fire(a: u8) {}", "pub fn fire<T: Heat>(a: T) {}", "unverifiable"),
            ("pub fn fire<T>(a: Vec<T>) {}", "pub fn fire<'a, Pot>(a: std::vec::Vec<Pot>) {}", HARMLESS),
            ("pub fn fire<T>() {}", "pub fn fire<T, U>() {}", SIGNATURE),
            ("pub fn fire(a: Heat) {}\ntype Heat = u8;", "pub fn fire(a: Heat) {}\ntype Heat = i8;", PARAMETER),
            (
                "pub fn fire() -> Result<u8, E> {}\npub struct E;",
                "pub fn fire() -> Done<u8> {}\npub struct E;\npub type Done<T> = Result<T, E>;",
                HARMLESS,
            ),
            (
                "pub fn fire(a: b::P) {}\npub mod b { pub struct P; }\npub mod c { pub struct P; }",
                "pub fn fire(a: c::P) {}\npub mod b { pub struct P; }\npub mod c { pub struct P; }",
                PARAMETER,
            ),
            ("pub fn fire() -> io::Result<u8> {}", "pub fn fire() -> Result<u8, io::Error> {}", "unverifiable"),
            ("pub fn fire(a: Box<dyn A + Send>) {}", "pub fn fire(a: Box<dyn Send + A>) {}", HARMLESS),
            ("pub fn fire() {}", "#[doc(hidden)] pub fn fire() {}", "deprecated export High"),
        ],
    );
}

#[test]
fn rust_types() {
    let with = |members: &str| format!("pub struct fire;\nimpl fire {{ {members} }}");
    assert_classes(
        "src/lib.rs",
        &[
            (&with("pub fn a(&self) {}"), &with(""), INTERFACE),
            (&with("#[doc(hidden)] pub fn a(&self) {}"), &with(""), ""),
            (&with(""), &with("pub fn a(&self) {}"), HARMLESS),
            (&with("pub fn a(&self) {}"), &with("pub fn a(&mut self) {}"), SIGNATURE),
            (&with("pub fn a(&mut self) -> fire {}"), &with("pub fn a(self: &Self) -> Self {}"), HARMLESS),
            ("pub struct fire(pub u8);", "pub struct fire(u8);", INTERFACE),
            ("pub struct fire(u8);", "pub struct fire { a: u16 }", HARMLESS),
            ("pub struct fire { pub a: u8 }", "pub struct fire { pub a: u8, pub b: u8 }", INTERFACE),
            ("pub struct fire { pub a: u8, c: u8 }", "pub struct fire { pub a: u8, pub b: u8, c: u8 }", HARMLESS),
            ("pub struct fire(u8);", "pub struct fire<T>(T);", SIGNATURE),
            ("pub struct fire(u8);", "pub struct fire<T = u8>(T);", HARMLESS),
            (
                "pub struct fire;\nimpl A for fire { type B = u8; }",
                "pub struct fire;\nimpl A for fire { type B = i8; }",
                INTERFACE,
            ),
            ("pub enum fire { A }", "pub enum fire { A, B }", INTERFACE),
            ("#[non_exhaustive] pub enum fire { A }", "#[non_exhaustive] pub enum fire { A, B = 5 }", HARMLESS),
            ("pub enum fire { A(u8) }", "pub enum fire { A(String) }", INTERFACE),
            ("#[derive(Clone, Debug)] pub struct fire;", "#[derive(Debug)] pub struct fire;", INHERITANCE),
            (
                "pub struct fire;\nimpl Default for fire { fn default() -> Self {} }",
                "#[derive(Default)] pub struct fire;",
                HARMLESS,
            ),
            ("pub struct fire;\nimpl From<u8> for fire {}", "pub struct fire;\nimpl From<i8> for fire {}", INHERITANCE),
            (
                "pub struct fire;\nimpl From<u8> for fire {}",
                "pub struct fire;\nimpl<T: Into<u8>> From<T> for fire {}",
                "",
            ),
            (&with("pub fn a() {}"), "pub type fire = Oven;\npub struct Oven;\nimpl Oven { pub fn a() {} }", HARMLESS),
        ],
    );
}

#[test]
fn rust_traits() {
    let sealed =
        |items: &str| format!("pub trait fire: inner::Seal {{ {items} }}\nmod inner {{ pub trait Seal {{}} }}");
    assert_classes(
        "src/lib.rs",
        &[
            ("pub trait fire {}", "pub trait fire { fn a(&self); }", INTERFACE),
            ("pub trait fire {}", "pub trait fire { fn a(&self) {} }", HARMLESS),
            (&sealed(""), &sealed("fn a(&self);"), HARMLESS),
            ("pub trait fire {}", &sealed(""), INTERFACE),
            ("pub trait fire {}", "pub trait fire: Send {}", INHERITANCE),
            ("pub trait fire: Send {}", "pub trait fire where Self: Send {}", HARMLESS),
            ("pub trait fire: Copy {}", "pub trait fire: Copy + Clone {}", HARMLESS),
            ("pub trait fire { fn a(); }", "pub trait fire { fn a() -> u8; }", "changed return_type Critical"),
            ("pub trait fire {}", "pub unsafe trait fire {}", INTERFACE),
            ("pub trait fire {}", "pub trait fire<T> {}", SIGNATURE),
            ("pub trait fire { fn a(&mut self); }", "pub trait fire { fn a(&self); }", SIGNATURE),
            ("pub trait fire {}", "pub trait fire { fn a<T>(&self) {} }", INTERFACE),
        ],
    );
}

/// The changes of `Fire`, on line 1 of the first file, when those of `new` are written over `old`.
fn changed(old: &[(&str, &str)], new: &[(&str, &str)]) -> Vec<String> {
    let forge = Forge::new(old);
    forge.skill(&[entry(&format!("Fire {}:1", old[0].0))], "").commit(new);
    changes(&forge.report("drift", &[])).into_iter().filter(|change| !change.contains("added")).collect()
}

#[test]
fn a_rust_item_goes_by_the_paths_that_users_write() {
    let after = |root: &str, inner: &str| {
        let old = [("src/oven.rs", "pub struct Fire;"), ("src/lib.rs", "mod oven;\npub use oven::*;")];
        changed(&old, &[("src/oven.rs", inner), ("src/lib.rs", root)]).concat()
    };
    assert_eq!(after("pub mod oven;", "pub struct Fire;"), "Fire removed export Critical");
    assert_eq!(
        after("mod oven;\npub use oven::*;\nuse std::fmt::Error as Fire;", "pub struct Fire;"),
        "Fire removed export Critical"
    );
    assert_eq!(after("mod oven;\npub use oven::Blaze as Fire;", "pub struct Blaze;"), "Fire moved export Medium");
    assert_eq!(
        after("mod oven;\n#[doc(hidden)] pub use oven::Fire;", "pub struct Fire;"),
        "Fire deprecated export High"
    );
    assert_eq!(after("pub mod oven;\npub mod all { pub use crate::*; }\npub use oven::*;", "pub struct Fire;"), "");
}

#[test]
fn a_feature_breaks_only_those_who_did_not_need_it() {
    let manifest = "[package]\nname = 'kiln'\n[features]\ndefault = ['std']\nstd = ['alloc']\nalloc = []\ngas = []\n";
    let after = |root: &str, feature: &str| {
        let gated = format!("#[cfg(feature = \"{feature}\")] pub struct Fire;");
        let old = [("src/oven.rs", "pub struct Fire;"), ("src/lib.rs", root), ("Cargo.toml", manifest)];
        changed(&old, &[("src/oven.rs", &gated)]).concat()
    };
    assert_eq!(after("pub mod oven;", "gas"), "Fire changed signature Critical");
    assert_eq!(after("pub mod oven;", "alloc"), "Fire changed implementation Medium");
    assert_eq!(after("#[cfg(feature = \"gas\")] pub mod oven;", "gas"), "Fire changed implementation Medium");
}

#[test]
fn go() {
    assert_classes(
        "kiln.go",
        &[
            ("func fire(a int, b int) error {}", "func fire(c, d int) (err error) {}", HARMLESS),
            ("func fire(a int) {}", "func fire(a interface{}) {}", HARMLESS),
            (
                "func fire(a io.Writer) {}\nimport \"io\"",
                "func fire(a bufio.Writer) {}\nimport \"bufio\"",
                "unverifiable",
            ),
            ("func fire() {}", "func fire() error {}", "changed return_type Critical"),
            ("type fire int", "type fire string", INTERFACE),
            ("type fire int32", "type fire int64", HARMLESS),
            ("type fire func(a int)", "type fire func(b int)", HARMLESS),
            ("type fire[T any] []T", "type fire[T comparable] []T", SIGNATURE),
            ("type fire interface { A() }", "type fire interface { A(); B() }", INTERFACE),
            ("type fire interface { A(); a() }", "type fire interface { A(); B(); a() }", HARMLESS),
            ("type fire struct{}\nfunc (f fire) A() {}", "type fire struct{}\nfunc (f *fire) A() {}", SIGNATURE),
            ("type fire struct{ A int }", "type fire struct{ base }\ntype base struct{ A int }", INTERFACE),
            ("type fire struct{ A int }", "type fire = Oven\ntype Oven struct{ A int }", HARMLESS),
            ("var fire = false", "var fire = off\nconst off = false", HARMLESS),
            ("type fire[T int | string] []T", "type fire[T string | bool | int] []T", HARMLESS),
            ("type fire interface { A(a int) }", "type fire interface { A(a int, b ...int) }", SIGNATURE),
            ("func fire(a int) int {}", "func fire[T any](a T) T {}", "unverifiable"),
            ("var fire = 1", "const fire = 1", SIGNATURE),
            ("const fire = 1", "const fire = \"1\"", SIGNATURE),
            ("func fire() {}", "// It heats.\n// Deprecated: nil, that is.\nfunc fire() {}", "changed location Low"),
        ],
    );
}

#[test]
fn a_go_package_goes_by_its_name_and_its_path() {
    let old = [
        ("kiln.go", "package kiln; type Fire struct{}"),
        ("a.go", "package kiln; func (Fire) A() {}"),
        ("go.mod", "module a.invalid/kiln"),
    ];
    assert_eq!(changed(&old, &[("a.go", "package kiln")]), ["Fire changed interface Critical"]);
    assert_eq!(changed(&old, &[("go.mod", "module a.invalid/kiln/v2")]), ["a.invalid/kiln renamed module Critical"]);
    assert!(changed(&old[..2], &old[2..]).is_empty());
    let renamed = old.map(|(file, text)| (file, text.replace("package kiln", "package oven")));
    assert_eq!(
        changed(&old, &renamed.each_ref().map(|(file, text)| (*file, text.as_str()))),
        ["Fire removed export Critical"]
    );
}

#[test]
fn python() {
    let class =
        |base: &str, body: &str| format!("class fire({base}):\n {body}\nfrom abc import ABC\nclass A:\n def a(s): ...");
    assert_classes(
        "kiln/core.py",
        &[
            ("def fire(a: str): ...", "def fire(a: str | int): ...", HARMLESS),
            ("def fire(a: str | int): ...", "def fire(a: str): ...", PARAMETER),
            ("def fire(a: list[str]): ...", "def fire(a: Sequence[str]): ...", HARMLESS),
            ("def fire() -> str | None: ...", "def fire() -> str: ...", HARMLESS),
            ("def fire() -> str: ...", "def fire() -> str | None: ...", "changed return_type Critical"),
            ("def fire(a: int): ...", "def fire(a: Heat): ...\nfrom clay import Heat", "unverifiable"),
            ("def fire(a: M): ...\nM = Literal['a', 'b']", "def fire(a: M): ...\nM = Literal['a']", PARAMETER),
            ("def fire(*, a=1): ...", "def fire(**more): ...", "changed optional_parameter Medium"),
            ("def fire(a=1): ...", "def fire(**more): ...", "changed parameter_count Critical"),
            ("def fire(**more): ...", "def fire(*, a=1): ...", "unverifiable"),
            ("def fire(a, **more): ...", "def fire(a): ...", "changed parameter_count Critical"),
            ("def fire(a: list[Any]): ...", "def fire(a: list[str]): ...", "unverifiable"),
            ("def fire(__a): ...", "def fire(b, /): ...", HARMLESS),
            (&class("", "def a(s): ..."), &class("A", "..."), HARMLESS),
            (&class("A", "..."), &class("", "def a(s): ..."), INHERITANCE),
            (&class("A", "..."), &class("A", "...").replace("def a", "def b"), INTERFACE),
            (&class("ABC", "..."), &class("ABC", "@abstractmethod\n def a(s): ..."), INTERFACE),
            ("def fire() -> Coroutine: ...", "async def fire(): ...", HARMLESS),
            ("def fire(a: t.Type[A]): ...", "def fire(a: type[A]): ...", HARMLESS),
            (
                "def fire(a: int | str): ...",
                "@overload\ndef fire(a: int): ...\n@overload\ndef fire(a: str): ...",
                "unverifiable",
            ),
            (&class("", "def __enter__(s): ..."), &class("", "..."), INTERFACE),
            ("fire = 1", "class fire: ...", SIGNATURE),
        ],
    );
}

#[test]
fn typescript() {
    assert_classes(
        "src/core.ts",
        &[
            ("export function fire(a: string) {}", "export function fire(pot: string | number) {}", HARMLESS),
            ("export type fire = 'a'", "export type fire = 'a' | 'b'", HARMLESS),
            ("export type fire = 'a' | 'b'", "export type fire = 'a'", INTERFACE),
            ("export interface fire { a: A }", "export interface fire { a: A; b: B }", INTERFACE),
            (
                "export interface fire { a: A }\nexport function f(): fire {}",
                "export interface fire { a: A; b: B }\nexport function f(): fire {}",
                HARMLESS,
            ),
            (
                "export interface fire { onA: (a: A) => void }",
                "export interface fire { onA: (a: A, b: B) => void }",
                "changed optional_parameter Medium",
            ),
            (
                "export interface fire { a?: () => string }",
                "export interface fire { a?: () => string | number }",
                HARMLESS,
            ),
            (
                "export interface fire { a?: () => string | number }",
                "export interface fire { a?: () => string }",
                "changed return_type Critical",
            ),
            (
                "export function fire(o: O) {}\ntype O = { a: A; b?: B }",
                "export function fire(o: O) {}\ntype O = { a: A }",
                "changed parameter_count Critical",
            ),
            ("export const fire = make()", "export type fire = {}", SIGNATURE),
            ("export class fire {}", "export abstract class fire {}", SIGNATURE),
            ("export const fire = forwardRef((a: P, ref) => 1)", "export function fire(a: P) {}", HARMLESS),
        ],
    );
    let manifest = |more: &str| format!(r#"{{"name": "kiln", "exports": {{".": "./src/index.ts", {more}}}}}"#);
    let (listed, by_pattern) = (manifest(r#""./oven": "./src/oven.ts""#), manifest(r#""./*": "./src/*.ts""#));
    let old = [("src/oven.ts", "export class Fire {}"), ("src/index.ts", "export {}"), ("package.json", &listed)];
    assert!(changed(&old, &[("package.json", &by_pattern)]).is_empty());
    let old = [("src/oven.ts", "export class Fire {}"), ("src/index.ts", "export { Fire } from './oven'")];
    for root in ["export type { Fire } from './oven'", "export { type Fire } from './oven'"] {
        assert_eq!(changed(&old, &[("src/index.ts", root)]), ["Fire changed signature Critical"]);
    }
}

#[test]
fn a_change_says_what_has_changed() {
    let details = |file: &str, old: &str, new: &str| {
        let forge = Forge::new(&[(file, old)]);
        forge.skill(&[entry(&format!("fire {file}:1"))], "").commit(&[(file, new)]);
        forge.report("drift", &[])["changes"][0]["details"].to_string()
    };
    assert_eq!(
        details("a.py", "class fire: ...", "class fire:\n a = 1\n def b(s): ..."),
        r#"["it gains the members `a` and `b`"]"#
    );
    assert_eq!(details("a.py", "fire = 1", "fire = 2"), r#"["its value is `2`, not `1`"]"#);
    assert_eq!(details("a.py", "def fire(): a", "def fire(): b"), r#"["its body has changed"]"#);
    let (old, new) = ("const (\na = iota\nfire\n)", "const (\na = iota\nb\nfire\n)");
    assert_eq!(details("a.go", old, new), r#"["its value is `2`, not `1`"]"#);
}
