//! Outlines of small files. A workaround for a grammar can go once its case passes without it.

use super::{Language, Outline};
use crate::base::text::{Text, is_identifier};

fn outline(language: Language, source: &str) -> Outline {
    super::outline(language, &Text::new(source.to_owned())).unwrap()
}

/// Asserts the definitions, as `path:line`, and that the parse was clean.
#[track_caller]
fn check(language: Language, source: &str, expected: &str) {
    let outline = outline(language, source);
    let mut found: Vec<_> =
        outline.definitions.iter().map(|definition| format!("{}:{}", definition.path(), definition.line)).collect();
    let mut expected: Vec<_> = expected.split_whitespace().collect();
    found.sort_unstable();
    expected.sort_unstable();
    assert_eq!(found, expected, "in:\n{source}");
    assert!(!outline.damaged, "damaged:\n{source}");
}

#[test]
fn python_bindings() {
    for (source, expected) in [
        ("@a(\n1)\nasync def f(x=lambda a, b: 1):\n    def inner(): ...\n    y = 1\nz = 2", "f:3 z:6"),
        ("class A(B):\n  x: int\n  class C:\n    def m(self): ...\nA.late = 1\n", "A:1 A.x:2 A.C:3 A.C.m:4 A.late:5"),
        ("a = b = 1\n(c, *d), e = f\ng: int = 2; h = 3\ni += 1\nj[k] = 1\nl >= 2\n", "a:1 b:1 c:2 d:2 e:2 g:3 h:3"),
        ("import a.b, c as d\nfrom . import (\n  e,\n  f as g,\n)\n", "a:1 d:1 e:3 g:4"),
        (
            "try:\n  import a\nexcept E:\n  a = None\nelse:\n  b = 1\nif(x):\n  c = 1\nelif y: d = 1\n",
            "a:2 a:4 b:6 c:8 d:9",
        ),
        ("with o() as f:\n  a = 1\nfor k in y:\n  b = 1\nmatch v:\n  case 1:\n    c = 1\n", "f:1 a:2 k:3 b:4 c:7"),
        ("'''\ndef no(): ...\n'''\nx = f\"{y[\"(\"]:'>{w}} #\"\ndef \\\n  yes(): ...\n", "x:4 yes:6"),
        ("def a():\n\treturn '''\ndef no(): ...\n'''\n# c\n\tpass\rdef b(): ...\r\n", "a:1 b:7"),
        ("type = 1\nmatch = 2\ntype A = int\nprint(x)\nf = lambda q=1: q\n", "type:1 match:2 A:3 f:5"),
    ] {
        check(Language::Python, source, expected);
    }
}

#[test]
fn a_long_python_file_is_read_in_parts_that_lose_nothing() {
    let block = |n| {
        format!(
            "@cache\nclass Pot{n}:\n    def fire(self): return f'{{\")\"}}' # (\nif x:\n    pass\nelse:\n    y{n} = 1\n"
        )
    };
    let names = |n| format!("Pot{n}:{} Pot{n}.fire:{} y{n}:{} ", 7 * n + 2, 7 * n + 3, 7 * n + 7);
    check(Language::Python, &String::from_iter((0..999).map(block)), &String::from_iter((0..999).map(names)));
}

#[test]
fn a_broken_use_binds_no_stray_text() {
    let outline = outline(Language::Rust, "use crate::base::R i str,\n  Interface-\"use client\";\n");
    assert!(outline.definitions.iter().all(|definition| is_identifier(&definition.name)), "{:?}", outline.definitions);
}

#[test]
fn a_go_name_that_is_part_of_a_node_has_its_own_line() {
    check(Language::Go, "package p\nimport `a/\n/b`\ntype T struct {\n  pots.\n  Glaze\n}\n", "b:3 T:4 T.Glaze:6");
}

#[test]
fn python_that_the_grammar_misreads() {
    for (source, expected) in [
        ("def f[T = int](x: T): ...\nclass C[T = int](B): ...\ntype A[T = int] = T\n", "f:1 C:2 A:3"),
        ("lazy import a\nlazy from b import c\n", "a:1 c:2"),
        ("class A:\n    x = (1 +\n2)\n    for y in (1 +\n2): pass\n    def m(self): ...\n", "A:1 A.x:2 A.y:4 A.m:6"),
        ("type(x).y = 1\n", ""),
    ] {
        check(Language::Python, source, expected);
    }
}

#[test]
fn typescript_bindings() {
    for (source, expected) in [
        ("export const a = 1,\n  b = () => { const no = /[}'`]/; };\nlet c", "a:1 b:2 c:3"),
        ("export const { a: b, c = 1, d: { e }, ...f } = o, [g] = l;", "b:1 c:1 e:1 f:1 g:1"),
        ("@a\nexport class A<T extends { x: 1 }> {\n  @b()\n  m(): { y: 1 } {}\n  static f = 1\n}", "A:2 A.m:4 A.f:5"),
        (
            "export namespace A.B {\n  export function f(): void\n}\nenum E { X, Y = 2 }",
            "A:1 A.B:1 A.B.f:2 E:4 E.X:4 E.Y:4",
        ),
        ("import d, { a as b } from 'm'\nimport * as n from 'm'\nexport {\n  b as c,\n}", "d:1 b:1 n:2 c:4"),
        ("export default function f() {}\nexport * as n from 'm'\nexport import I = n.i", "default:1 f:1 n:2 I:3"),
        (
            "const t = `${`}`}\nexport const no = 1`\n/*\nexport const nor = 1 */\nconst o = { m() {} } as const",
            "t:1 o:5 o.m:5",
        ),
        (
            "declare global {\n  var g: 1\n}\ndeclare module 'm' {\n  const h: 1\n}\ntype T = A & { p: 1 }",
            "g:2 h:5 T:7 T.p:7",
        ),
        ("const a = <T>b;\nconst s = Symbol.for('s')\nfor await (const x of y) {}\nconst d = 4 / 2 / 1", "a:1 s:2 d:4"),
    ] {
        check(Language::TypeScript, source, expected);
    }
}

#[test]
fn typescript_that_the_grammar_misreads() {
    for (source, expected) in [
        ("export interface A<in out T, out U> { m(): T }", "A:1 A.m:1"),
        ("export interface A {\n  <B>(b: B): B\n  <B, C>(b: B): C\n  x: 1\n}", "A:1 A.x:4"),
        ("interface A {\n  a: B\n  in: C\n  instanceof(): D\n}", "A:1 A.a:2 A.in:3 A.instanceof:4"),
        ("export type * as A from 'a'\nexport type * from 'b'\nconst c = 1", "A:1 c:3"),
        ("export { default as a } from './a.json' with { type: 'json' };", "a:1"),
        ("export function f(a: import('x').A<B>): import('x').A<B> {}\nconst g = h<typeof import('a')>()", "f:1 g:2"),
        ("class A { static accessor x = 1 }\nimport defer * as n from 'n'", "A:1 A.x:1 n:2"),
        ("for (using a of b) {}\nexport const c = 1", "c:2"),
    ] {
        check(Language::TypeScript, source, expected);
    }
    assert!(outline(Language::TypeScript, "export\nconst a = 1").definitions[0].exported);
}

#[test]
fn jsx_flow_and_commonjs() {
    for (source, expected) in [
        ("const A = () => <b c=\"}\">it's salt & {d ? <i/> : '('}</b>;\nconst B = <T,>(t: T) => t;", "A:1 B:2"),
        ("function f(a: ?string): number {}\nF.prototype.m = function () {}", "f:1 F.m:2"),
        (
            "exports.a = exports.b = void 0;\nexports.a = 1;\nmodule.exports = {\n  c,\n  d: 1,\n};",
            "a:1 b:1 a:2 c:4 d:5",
        ),
        ("(function () {\n  exports.a = 1;\n  Object.defineProperty(exports, 'b', {});\n})();", "a:2 b:3"),
        (
            "const { a, b: c } = require('m');\nif (x) {\n  module.exports = function d() {};\n}",
            "a:1 c:1 d:3 default:3",
        ),
    ] {
        check(Language::JavaScript, source, expected);
    }
}

#[test]
fn rust_items() {
    for (source, expected) in [
        ("/// a\n#[b]\npub(crate) const unsafe extern \"C\" fn\nf<T: Fn() -> u8>() where T: A { fn no() {} }", "f:4"),
        ("struct A<T = B<u8>> {\n  #[a] pub x: M<K, V>,\n  r#type: u8\n}\nstruct U(u8);", "A:1 A.x:2 A.type:3 U:5"),
        ("enum E {\n  A = 1 << 2,\n  B(u8, u8),\n  C { x: u8 },\n}", "E:1 E.A:2 E.B:3 E.C:4 E.C.x:4"),
        ("trait T: A<u8> + 'static {\n  type I: B;\n  const N: u8;\n  fn f(&self);\n}", "T:1 T.I:2 T.N:3 T.f:4"),
        ("impl<'a, T> a::B<T> for &'a mut c::K<T, { 1 }> where T: D {\n  fn f() {}\n}", "K.f:2"),
        ("mod a;\nmod b {\n  static mut S: [u8; 2] = [0; 2];\n  impl K { fn f() {} }\n}", "a:1 b:2 b.S:3 b.K.f:4"),
        ("use a::{\n  self,\n  b::{c as d, *},\n  T as _,\n};\nextern crate e as f;\nuse ::g;", "a:2 d:3 f:6 g:7"),
        ("const A: &str = r#\"\nfn no() {}\"#;\n/* /* */ fn nor() {} */\nconst _: char = '{';", "A:1"),
        ("macro_rules! m { ($n:ident) => { fn $n() {} fn no() {} } }\nm!(f);\nfn g() {}", "m:1 g:3"),
    ] {
        check(Language::Rust, source, expected);
    }
}

#[test]
fn rust_that_the_grammar_misreads() {
    for (source, expected) in [
        ("cfg_rt! {\n  #![a]\n  pub mod a;\n  impl K { cfg_io! { fn f() {} } }\n}", "a:3 K.f:4"),
        ("cfg_if::cfg_if! {\n  if #[cfg(a)] { fn f() {} }\n  else { fn f() {} }\n}", "f:2 f:3"),
        (
            "cfg_select! {\n  unix => { mod a; }\n  all(b, c = \"d\") => { fn f() {} }\n  _ => { fn g() {} }\n}",
            "a:2 f:3 g:4",
        ),
        ("lazy_static! { static ref A: u8 = 1; }\nbitflags! { struct F: u8 { const B = 1; } }", "A:1 F:2"),
        ("unsafe extern \"C\" {\n  pub safe fn f();\n  safe static S: u8;\n}", "f:2 S:3"),
        ("pub macro m($a:expr) { $a }\nconst trait T {}\nimpl const T for K { fn f() {} }", "m:1 T:2 K.f:3"),
    ] {
        check(Language::Rust, source, expected);
    }
}

#[test]
fn go_declarations() {
    for (source, expected) in [
        ("const (\n\tA = iota\n\tB; _\n)\nvar c, D = 1 +\n\t2, `\nvar no int`\nvar (e int)", "A:2 B:3 c:5 D:5 e:8"),
        ("type (\n\tA [N]int\n\tB[T any] = C[T]\n)\ntype F func() struct{ no int }", "A:2 B:3 F:5"),
        ("type S struct {\n\ta, B []int `t`\n\t*p.E\n\tL[T]\n}", "S:1 S.a:2 S.B:2 S.E:3 S.L:4"),
        ("type I interface {\n\tio.Reader\n\t~int | ~string\n\tM(a int) (b, c error)\n}", "I:1 I.M:4"),
        ("func (l *L[K, V]) M() interface{} { type no int }\nfunc (L) N()\nfunc F[T any]() {}", "L.M:1 L.N:2 F:3"),
        ("import (\n\t\"a/go-b/v2\"\n\tc \"d\"\n\t_ \"e\"\n\t. \"f\"\n)", "b:2 c:3"),
        // The grammar has no type parameters on a method.
        ("func (l L) Map[T any](t T) {}", "L.Map:1"),
    ] {
        check(Language::Go, &format!("package p; {source}"), expected);
    }
}

#[test]
fn a_broken_statement_costs_no_other() {
    let outline =
        outline(Language::TypeScript, "export const a: ? ? = ;\nexport type B<T> = = {;\nexport function c() {}\n");
    assert!(outline.damaged);
    for (name, line) in [("a", 1), ("B", 2), ("c", 3)] {
        assert!(outline.named(name).any(|definition| definition.line == line && definition.exported), "{name}");
    }
}

#[test]
fn files_that_can_make_unspelled_names_are_dynamic() {
    for (language, source, dynamic) in [
        (Language::JavaScript, "module.exports = { ...others };", true),
        (Language::JavaScript, "Object.assign(exports, others);", true),
        (Language::JavaScript, "module.exports = { a: [...b] };", false),
        (Language::TypeScript, "export = make();", true),
        (Language::Rust, "include!(\"made.rs\");", true),
        (Language::Rust, "cfg_rt! { paste! { fn [<a b>]() {} } }", true),
        (Language::Rust, "cfg_rt! { fn f() { make!(); } }", false),
        (Language::Rust, "thread_local!(pub static HEAT: u8 = 1);", true),
        (Language::Rust, "compile_error!(\"cold\");", false),
    ] {
        assert_eq!(outline(language, source).dynamic, dynamic, "{source}");
    }
}
