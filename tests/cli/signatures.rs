//! The signatures in a map.

use serde_json::{Value, json};

use crate::forge::{Forge, entry, tally, with};

/// Each case is `name; parameter; …`, perhaps with ` -> type` and a leading `async `, and how it must end: `ok`,
/// `unknown`, or the rule that fires.
#[track_caller]
fn check(files: &[(&str, &str)], cases: &[(&str, &str)]) {
    let claim = |(written, _): &(&str, &str)| {
        let (written, returns) =
            written.split_once(" -> ").map_or((*written, None), |(head, returns)| (head, Some(returns)));
        let kind = if written.starts_with("async ") { "async_function" } else { "function" };
        let mut parts = written.trim_start_matches("async ").split("; ");
        // With no line recorded, the definition is found by its name.
        let place = entry(&format!("{} {}:", parts.next().unwrap(), files[0].0));
        with(place, json!({ "export_type": kind, "params": parts.collect::<Vec<_>>(), "return_type": returns }))
    };
    let report = Forge::new(files).skill(&cases.iter().map(claim).collect::<Vec<_>>(), "").report("verify", &[]);
    let ending = |index: usize| {
        let is_ours =
            |it: &&Value| it["entry_index"] == index && it["rule"] != "line-unverified" && it["kind"] != "line";
        let finding = report["findings"].as_array().unwrap().iter().find(is_ours).and_then(|it| it["rule"].as_str());
        finding.unwrap_or(if report["checks"].as_array().unwrap().iter().any(|it| is_ours(&it)) {
            "unknown"
        } else {
            "ok"
        })
    };
    let wrong = cases.iter().enumerate().filter(|(index, (_, expected))| ending(*index) != *expected);
    let wrong: Vec<_> =
        wrong.map(|(index, (written, expected))| format!("{written}: {}, not {expected}", ending(index))).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

const MISMATCH: &str = "signature-mismatch";
const PARTIAL: &str = "signature-partial";

#[test]
fn python_parameters() {
    let source = "def fire(a, b: int = 0x10, /, c: str = 'x', *, d=1.0, e=LIMIT): ...\ndef loose(a, **kw): ...\n\
                  class A:\n    def m(this, n): ...\n    @staticmethod\n    def s(n): ...\nquick = lambda p, q=1: p\n";
    check(
        &[("a.py", source)],
        &[
            ("fire; a; b: int = 16; /; c: str = \"x\"; *; d=1; e=5", "ok"),
            ("fire; a, b, c, e, d", "ok"),
            ("fire; c", PARTIAL),
            ("fire; a; ...", "ok"),
            ("fire; b; a", MISMATCH),
            ("fire; x; b", MISMATCH),
            ("fire; a=1", MISMATCH),
            ("fire; c='y'", "default-mismatch"),
            ("fire; a (the first one)", "unknown"),
            ("loose; a; anything=1", "unknown"),
            ("loose; a; **options", "ok"),
            ("A.m; self; n", "ok"),
            ("A.m; n", "ok"),
            ("A.s; n", "ok"),
            ("A.s; m", MISMATCH),
            ("quick; p; r", MISMATCH),
        ],
    );
}

#[test]
fn a_name_that_is_declared_twice_refutes_nothing() {
    check(&[("a.js", "function fire(_, a, _) {}")], &[("fire; _; a; _", "unknown")]);
}

#[test]
fn python_types() {
    let source = "from typing import *\nfrom outside import Ext\nfrom .b import Key\nT = TypeVar('T')\n\
                  class Pot: ...\nclass Jar(Pot): ...\nclass Lid: ...\nclass Row(TypedDict): ...\n\
                  def u(x: Union[int, str]) -> Optional[Pot]: ...\ndef n(x: int = None) -> List[Dict[str, int]]: ...\n\
                  def k(x: Key) -> Key: ...\ndef e(x: Ext) -> Row: ...\ndef t(x: T) -> T: ...\ndef p() -> Pot: ...\n\
                  def l(x: Literal['a', 'b']) -> Callable:\n    return Pot()\ndef o() -> Ext | None: ...\n";
    check(
        &[("k/a.py", source), ("k/b.py", "Key = str | bytes\n"), ("k/__init__.py", "")],
        &[
            ("u; x: str | int -> None | 'Pot'", "ok"),
            ("u; x: int", "ok"),
            ("u; x: int | bytes", MISMATCH),
            ("u -> Pot", MISMATCH),
            ("o -> Ext", MISMATCH),
            ("n; x: typing.Optional[int] -> list[dict]", "ok"),
            ("n -> list[dict[str, str]]", MISMATCH),
            ("n -> a list of rows", "unknown"),
            ("k; x: str -> bytes | str", "ok"),
            ("k; x: int", MISMATCH),
            ("e; x: str", "unknown"),
            ("e -> dict", "unknown"),
            ("t; x: U -> U", "ok"),
            ("t; x: int", "unknown"),
            ("p -> dict", MISMATCH),
            ("p -> Lid", MISMATCH),
            ("p -> Jar", "unknown"),
            ("p -> Any", "unknown"),
            ("l; x: Literal[\"b\", \"a\"]", "ok"),
            ("l; x: Literal['c']", MISMATCH),
            ("l; x: str", "unknown"),
            ("l -> Pot", "annotation-contradicted"),
        ],
    );
}

#[test]
fn async_ness() {
    let python = "async def a() -> int: ...\ndef s() -> int: ...\ndef bare(): ...\n@wrap\ndef d(): ...\ndef c():\n    return a()\n";
    check(
        &[("a.py", python)],
        &[
            ("a -> int", "ok"),
            ("async a -> Awaitable[int]", "ok"),
            ("async s", MISMATCH),
            ("async bare", MISMATCH),
            ("async d", "unknown"),
            ("async c", "unknown"),
        ],
    );
    let typescript = "export function p(): Promise<string> {}\nexport function s(): string {}\n";
    check(
        &[("a.ts", typescript)],
        &[("async p -> string", "ok"), ("p -> string", MISMATCH), ("p -> Promise", "ok"), ("async s", MISMATCH)],
    );
}

#[test]
fn re_exports_and_overloads_are_followed() {
    let inner =
        "@overload\ndef chill(pot: int): ...\n@overload\ndef chill(name: str): ...\ndef chill(*args, **kwargs): ...\n";
    let files = [
        (
            "k/__init__.py",
            "from k.ops import chill as cool\ntry:\n    from fast import mix\nexcept ImportError:\n    def mix(a): ...\n",
        ),
        ("k/ops.py", inner),
    ];
    check(
        &files,
        &[("cool; name: str", "ok"), ("cool; *args; **kwargs", "ok"), ("cool; speed", MISMATCH), ("mix; b", "unknown")],
    );
}

#[test]
fn typescript_parameters() {
    let source = "type Id = string | number;\nexport function f(this: Window, a: string, b?: number, sep = /,/): Id {}\n\
                  export const g = async <T,>(item: T, m: Map<string, T>): Promise<T[]> => [];\n\
                  export const d: {\n  (a: string): void\n  (a: number, b: number): void\n} = dual(2, impl);\n\
                  export function r(first: string, ...rest: number[]): first is 'a' {}\nexport const w = wrap(f);\n";
    check(
        &[("a.ts", source)],
        &[
            ("f; a: string; b: number | undefined; sep -> number | string", "ok"),
            ("f; b?: number", PARTIAL),
            ("f; text: string; b; sep", "parameter-renamed"),
            ("f; text: boolean; b; sep", MISMATCH),
            ("f; b; a", MISMATCH),
            ("f; a; b; sep; extra", MISMATCH),
            ("f; a?: string", MISMATCH),
            ("f -> string", MISMATCH),
            ("g; item: U; m: Map -> Promise<Array<U>>", "ok"),
            ("g; item; m: Set<string>", MISMATCH),
            ("d; a: number; b: number", "ok"),
            ("d; a: boolean", MISMATCH),
            ("r; first; ...numbers -> boolean", "ok"),
            ("r; first; second; third", "unknown"),
            ("w; anything", "unknown"),
        ],
    );
}

#[test]
fn what_a_decorator_a_scope_or_a_cast_explains_is_no_mismatch() {
    let python = "from decimal import Decimal as Path\nfrom outside import Val\nId = str\nclass A:\n    Id = int\n    def m(self, a: Id): ...\n\
                  def p(a: Path): ...\n@singledispatch\ndef s(a: int): ...\n@renamed('old', 'new')\ndef r(new): ...\ndef n(): ...\n\
                  @overload\ndef o(a: int): ...\n@overload\ndef o(a: str): ...\ndef o(a: Val): ...\ndef f(a):\n    return(fetch(a))\n";
    check(
        &[("a.py", python)],
        &[
            ("A.m; a: int", "ok"),
            ("p; a: Decimal", "ok"),
            ("s; a: str", "unknown"),
            ("r; old", "unknown"),
            ("n; none", "ok"),
            ("o; a: int | str", "unknown"),
            ("async f", "unknown"),
        ],
    );
    let typescript = "interface O { config: string; x?: number }\nexport function f(opts: O) {}\n\
                      export function g({ a, b }: { a: string; b: number }, done: Cb) {}\nexport async function p(): Promise<string> {}\n\
                      export const c = function (a: string) {} as Wider;\nexport function t(a) { return trueFetch(a); }\n";
    check(
        &[("a.ts", typescript)],
        &[
            ("f; config: O", "parameter-renamed"),
            ("f; opts; x?: number", "ok"),
            ("g; a: string; b: number; done", "ok"),
            ("p -> string", "ok"),
            ("c; a; b", "unknown"),
            ("async t", "unknown"),
        ],
    );
}

#[test]
fn standard_interfaces_rest_types_and_plain_results_are_provable() {
    let source = "def i() -> AsyncIterator[int]: ...\ndef m() -> Mapping: ...\ndef r(*a: int, b=None): ...\ndef d(a):\n    return a * 2\n";
    check(
        &[("a.py", source)],
        &[
            ("i -> dict", MISMATCH),
            ("m -> dict", "unknown"),
            ("r; *a: str", MISMATCH),
            ("r; b=[]", "default-mismatch"),
            ("async d", MISMATCH),
        ],
    );
}

#[test]
fn components_are_compared_by_their_props() {
    let source = "interface Base { id: string }\ninterface Props extends Base {\n  size?: 'sm' | 'lg'\n  onPick(i: number): void\n}\n\
                  function Inner({ size = 'sm', id }: Props) { return <b>it's</b>; }\nexport const Pot = React.memo(Inner);\n\
                  export const Lid = forwardRef<HTMLElement, Props>((props, ref) => null);\n\
                  export const Tag: React.FC<Props> = ({ id }) => null;\n\
                  export function Open({ a, ...rest }: HTMLAttributes<Div>) {}\n";
    check(
        &[("a.tsx", source)],
        &[
            ("Pot; id: string; size?: \"lg\" | \"sm\"; onPick", "ok"),
            ("Pot; { id, size, }: Props", "ok"),
            ("Pot; props: Props", "ok"),
            ("Pot; id: number", MISMATCH),
            ("Pot; id; colour", MISMATCH),
            ("Pot; { size = 'lg' }", "default-mismatch"),
            ("Lid; id; size", "ok"),
            ("Tag; { id, colour }", MISMATCH),
            ("Open; a; className", "unknown"),
        ],
    );
}

/// A type of one language, built from its `leaves` and from `forms` in which `$` stands for another type.
fn random_type(rng: &mut fastrand::Rng, leaves: &[&str], forms: &[&str], depth: u32) -> String {
    if depth == 0 || rng.bool() {
        return leaves[rng.usize(..leaves.len())].to_owned();
    }
    let mut parts = forms[rng.usize(..forms.len())].split('$');
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |text, part| text + &random_type(rng, leaves, forms, depth - 1) + part)
}

#[test]
fn every_signature_matches_itself_however_it_is_spaced() {
    let python = (
        ("a.py", "def NAME(PARAMETERS) -> RESULT: ...\n"),
        &["int", "str", "None", "Pot", "'Lid'", "os.PathLike", "Literal['a', 1]"][..],
        &["list[$]", "$ | $", "Optional[$]", "dict[$, $]", "Callable[[$], $]", "tuple[$, ...]"][..],
        &["1", "'a, b'", "None", "lambda x, y: x < y", "{1: (2, 3)}"][..],
    );
    let typescript = (
        ("a.ts", "export function NAME(PARAMETERS): RESULT {}\n"),
        &["number", "string", "null", "Pot", "'a'", "keyof T", "typeof x"][..],
        &["($)[]", "$ | $", "Map<$, $>", "{ a: $; b?: $ }", "((x: $) => $)", "[$, $]", "$ & $"][..],
        &["1", "'a, b'", "/[,)]/", "(x, y) => x < y", "new Map<A, B>()", "`${a, b}`"][..],
    );
    for ((file, template), leaves, forms, defaults) in [python, typescript] {
        let (mut rng, mut source, mut entries) = (fastrand::Rng::with_seed(1), String::new(), Vec::new());
        for line in 1..=300 {
            let (count, required) = (rng.usize(1..5), rng.usize(..4));
            let parameter = |index: usize| {
                let default = if index < required {
                    String::new()
                } else {
                    format!(" = {}", defaults[rng.usize(..defaults.len())])
                };
                format!("p{index}: {}{default}", random_type(&mut rng, leaves, forms, 3))
            };
            let parameters: Vec<_> = (0..count).map(parameter).collect();
            let result = random_type(&mut rng, leaves, forms, 3);
            source += &template
                .replace("NAME", &format!("f{line}"))
                .replace("PARAMETERS", &parameters.join(", "))
                .replace("RESULT", &result);
            let respace = |text: &String| text.replace(": ", " :\n ").replace(" | ", "|");
            let signature = json!({ "params": parameters.iter().map(respace).collect::<Vec<_>>(), "return_type": respace(&result) });
            entries.push(with(entry(&format!("f{line} {file}:{line}")), signature));
        }
        let report = Forge::new(&[(file, &source)]).skill(&entries, "").report("verify", &[]);
        assert_eq!(tally(&report, "signatures"), [300, 0, 0], "{:#}\n{:#}", report["findings"][0], report["checks"][0]);
    }
}
