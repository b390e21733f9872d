//! The types that an example's values have: generics, callbacks, inferred results and what makes names at run time.

use crate::examples::assert_marked;
use crate::forge::{Forge, tally};

const PACKAGE: (&str, &str) = ("package.json", r#"{"name": "kiln", "types": "index.d.ts"}"#);

#[track_caller]
fn python(library: &str, code: &str) {
    assert_marked(&[("kiln/__init__.py", library)], &format!("```python\nimport kiln\n{code}\n```"));
}

#[track_caller]
fn typescript(declarations: &str, code: &str) {
    let page = format!("```tsx\nimport * as kiln from 'kiln'\n{code}\n```");
    assert_marked(&[PACKAGE, ("index.d.ts", declarations)], &page);
}

#[test]
fn a_type_argument_reaches_results_items_and_bases() {
    python(
        "from typing import Generic, Iterator, NamedTuple, TypeVar
Ware = TypeVar('Ware')
class Jug:
    def pour(self): ...
class Crate(Generic[Ware]):
    def top(self) -> Ware: ...
    def __iter__(self) -> Iterator[Ware]: ...
class Jugs(Crate[Jug]): ...
class Tray[Item]:
    def __init__(self, item: Item): ...
    def __getitem__(self, at) -> Item: ...
class Pair(NamedTuple):
    count: int
    jug: Jug
Stock = dict[str, Jugs]
def stock() -> Stock: ...
def pair() -> Pair: ...
def cast(mould: type[Ware]) -> Ware: ...",
        "kiln.Jugs().top().pour(), kiln.Crate().top().anything()
kiln.Jugs().top().drip() <- false
kiln.Tray(kiln.Jug())[0].drip() <- false
kiln.cast(kiln.Jug).drip() <- false
next(iter(kiln.stock()['a'])).drip() <- false
for label, crate in kiln.stock().items():
    [jug.pour() for jug in crate], label.upper()
    [jug.drip() for jug in crate] <- false
count, second = kiln.pair()
second.drip() <- false",
    );
}

#[test]
fn an_inferred_result_refutes_only_what_every_branch_refutes() {
    python(
        "class Jug:
    def pour(self): ...
class Cup:
    def sip(self): ...
class Table:
    def __init__(self, given):
        self.jug, self.given = Jug(), given
        self.cup = Cup()
def pick(small):
    ware = Cup()
    if not small:
        ware = Jug()
    return ware
def copy(ware=None):
    if ware is None:
        return Jug()
    return ware
def load(name):
    return Jug() if name else globals()[name]()",
        "kiln.pick(size).pour(), kiln.pick(size).sip(), kiln.load(name).drip(), kiln.copy(mine).drip()
kiln.Table(1).given.drip(), kiln.Table(1).jug.drip()
kiln.pick(size).drip() <- false
kiln.copy().sip() <- false
kiln.Table(1).cup.pour() <- false",
    );
}

#[test]
fn a_collected_keyword_is_refused_only_if_every_path_refuses_it() {
    python(
        "from typing import TypedDict, Unpack
def base(heat=1): ...
def relay(**rest):
    fan = rest.pop('fan', None)
    return base(**rest)
def maybe(dry, **rest):
    if dry:
        return None
    return base(**rest)
def kept(**rest):
    remember(rest)
    return base(**rest)
class Keys(TypedDict):
    fan: bool
def typed(**rest: Unpack[Keys]): ...
class Old:
    def __init__(self, heat=1): ...
class New(Old):
    def __init__(self, fan=1, **rest):
        super().__init__(**rest)",
        "a = kiln.relay(fan=1, heat=2), kiln.maybe(1, ice=1), kiln.kept(ice=1), kiln.typed(fan=1), kiln.New(heat=1)
b = kiln.relay(ice=1) <- false
c = kiln.typed(ice=1) <- false
d = kiln.New(ice=1) <- false
e = kiln.base(1, heat=2) <- false",
    );
}

#[test]
fn a_string_must_be_one_of_the_values_of_its_place() {
    python(
        "import enum
from typing import Literal
class Air(enum.Enum):
    RICH = 'rich'
def fire(pace: Literal['slow'], note: Literal['a'] | str = 'a'):
    pace == 'lazy'",
        "kiln.fire('slow', 'b'), kiln.fire('lazy'), kiln.fire('<pace>'), kiln.fire('YOUR_PACE'), kiln.Air('rich')
kiln.fire('brisk') <- false
kiln.Air('thin') <- false",
    );
}

#[test]
fn the_readers_subclass_keeps_what_it_does_not_override() {
    python(
        "class Oven:
    label: str
    def fire(self, pot): ...
    def vent(self): ...",
        "class Mine(kiln.Oven):
    def vent(self, wide):
        self.vent(True), self.later()
        super().vent(wide) <- false
        self.fire(1, 2) <- false
mine = Mine()
mine.vent(True), mine.fire(1)
a = mine.fire() <- false
b = kiln.Oven().label() <- false",
    );
}

#[test]
fn a_module_has_what_its_hook_or_its_helpers_give_it() {
    let core = ("kiln/core.py", "def fire(pot): ...\n");
    let page = "```python\nimport kiln\nkiln.fire(1)\nkiln.melt(1) <- false\n```";
    let hook = "from importlib import import_module
HOMES = {'fire': ('.core', 'fire')}
def __getattr__(name):
    try:
        module, own = HOMES[name]
    except KeyError:
        raise AttributeError(name)
    return getattr(import_module(module, __name__), own)";
    assert_marked(&[("kiln/__init__.py", hook), core], &page.replace("fire(1)", "fire(1)\nkiln.fire(1, 2) <- false"));
    let helper = "def lazily(namespace, table):
    def hook(name):
        if name not in table:
            raise AttributeError(name)
        return load(table[name], name)
    return hook";
    let table = "from .lazy import lazily\n__getattr__ = lazily(globals(), {'fire': '.core'})";
    assert_marked(&[("kiln/__init__.py", table), ("kiln/lazy.py", helper), core], page);

    let open = page.replace(" <- false", "");
    for library in [
        "from .lazy import lazily\n__getattr__ = lazily(globals(), discover())",
        "from .lazy import lazily\nlazily(__name__, {})",
        "import sys\ndef share(f):\n    setattr(sys.modules[f.__module__], pick(), f)\n    return f\n@share\ndef fire(a): ...",
    ] {
        assert_marked(&[("kiln/__init__.py", library), ("kiln/lazy.py", helper), core], &open);
    }
}

#[test]
fn text_in_a_docstring_or_a_comment_is_no_code() {
    python(
        "'''\nOven.glow = 1\nsetattr(Oven, name, value)\nglobals().update(more)\n'''
class Oven:
    '''Try `self.glow`.'''
    def fire(self): ...
def soak(hours): ...
soak.__defaults__ = (1,)",
        "a = kiln.soak()\nkiln.Oven().glow <- false\nkiln.glow <- false",
    );
    typescript(
        "// declare module 'kiln' { interface Oven { glow(): void } }\nexport interface Oven { fire(): void }\nexport const oven: Oven",
        "kiln.oven.glow() <- false",
    );
}

#[test]
fn a_table_of_data_has_any_column_but_not_any_method() {
    let library = "class Frame:
    def __array__(self): ...
    def head(self): ...
    def __getattr__(self, name):
        if name in self.columns:
            return self[name]
        return object.__getattribute__(self, name)";
    python(library, "kiln.Frame().price, kiln.Frame().head()\nkiln.Frame().tail() <- false");
    python(library, "import tqdm\nkiln.Frame().progress_apply(f)");
}

#[test]
fn a_callback_takes_its_types_from_its_place() {
    typescript(
        "interface Call<Body> { body: Body; reply(text: string): void }
type Route<Body> = (call: Call<Body>) => unknown
interface Jug { pour(): void }
export function serve<Body>(sample: Body, ...routes: Route<Body>[]): void
export function watch(options: { onJug?(jug: Jug): void }): Promise<Jug[]>
export const jug: Jug",
        "kiln.serve(mine, (call) => call.reply(call.body.anything))
kiln.serve(mine, (call) => call.answer('a')) <- false
kiln.serve(kiln.jug, ({ body }) => body.drip()) <- false
kiln.watch({ onJug: (jug) => jug.drip() }) <- false
const jugs = await kiln.watch({})
jugs.filter((it) => isMine(it)).forEach((it) => it.mine())
jugs.forEach((it) => it.drip()) <- false",
    );
}

#[test]
fn keys_go_through_utility_types_and_may_be_left_out_on_purpose() {
    typescript(
        "import { Far } from 'far'
interface All { name: string; cone?: 6 | 'six'; secret?: boolean; vent?: { wide?: boolean } }
export function fire(options: Omit<All, 'secret'>): void
export function retry(count: number, ...options: Partial<Pick<All, 'name'>>[]): void
export function open(options: All & Far): void
export function Dial(props: All): unknown",
        "const a = [kiln.fire({ ...rest }), kiln.retry(1, {}), kiln.open({ name: 'a', far: 1 }), <kiln.Dial />]
kiln.fire({ cone: 'six' })
const b = kiln.fire({ cone: 6 /* ... */ })
const c = kiln.fire({ cone: 6 }) <- false
const d = kiln.fire({ name: 'a', secret: true }) <- false
const e = kiln.fire({ name: 'a', cone: 'ten' }) <- false
const f = kiln.fire({ name: 'a', vent: { tall: true } }) <- false
const g = kiln.retry(1, { cone: 6 }) <- false
const h = <kiln.Dial key='a' name='a' data-a='a' />
const i = <kiln.Dial name='a' colour='red' /> <- false"
            .replace(" <- false", " // <- false")
            .as_str(),
    );
}

#[test]
fn a_module_may_be_assigned_or_declared_in_blocks() {
    let assigned = "declare function make(): make.Oven
declare namespace make { interface Oven { fire(): void } function cool(): void }
export = make";
    let page = "```ts
import make, { cool } from 'kiln'
import { melt } from 'kiln' <- false
const same = require('kiln')
make().fire(), same().fire(), make.cool()
same().melt() <- false
```";
    assert_marked(&[PACKAGE, ("index.d.ts", assigned)], &page.replace(" <- false", " // <- false"));
    let blocks = [
        PACKAGE,
        (
            "index.d.ts",
            "declare module 'kiln' { export default function make(): Oven; interface Oven { fire(): void } }",
        ),
        ("more.d.ts", "declare module 'kiln' { function cool(): void; interface Oven { vent(): void } }"),
    ];
    let page =
        "```ts\nimport { cool } from 'kiln'\nimport { melt } from 'kiln' // <- false\nfunction f(oven: Oven) {}\n```";
    assert_marked(&blocks, page);
}

#[test]
fn rust_and_go_follow_declared_results() {
    let rust = [
        ("Cargo.toml", "[package]\nname = 'kiln'\nversion = '1.0.0'\n"),
        (
            "src/lib.rs",
            "pub struct Oven;\nimpl Oven {\n pub fn lit() -> Option<Self> { None }\n pub fn vent(&self) {}\n}\n",
        ),
    ];
    let page = "```rust
let oven = kiln::Oven::lit()?;
oven.from_any_trait(1);
oven.vent(1); <- false
kiln::Oven::lit().expect(\"a\").vent(1); <- false
```";
    assert_marked(&rust, page);
    let go = [
        ("go.mod", "module example.com/kiln\n"),
        (
            "kiln.go",
            "package kiln\ntype Pot struct{ Clay string }\nfunc New() (*Pot, error) {}\nfunc (p *Pot) Dry() {}\n",
        ),
    ];
    let page = "```go
import \"example.com/kiln\"
pot, err := kiln.New()
pot.Dry()
pot.Drip() <- false
pots := []kiln.Pot{{Clay: \"a\"}}
more := []kiln.Pot{{Mud: \"a\"}} <- false
```";
    assert_marked(&go, page);
}

#[test]
fn each_use_after_a_lost_type_is_counted() {
    let forge =
        Forge::new(&[("kiln/__init__.py", "def load(name):\n    return REGISTRY[name]()\ndef label() -> str: ...\n")]);
    let count = |code: &str| {
        let page = format!("```python\nimport kiln\n{code}\n```\n");
        tally(&forge.skill(&[], &page).report("verify", &[]), "examples")
    };
    assert_eq!(count("oven = kiln.load('a')\noven.fire(heat=1).cool()"), [3, 0, 3]);
    assert_eq!(count("kiln.label().upper().strip()\nmine.fire()"), [3, 0, 0]);
}

#[test]
fn types_that_recurse_or_explode_reach_a_limit() {
    let doubled: String = (0..60).map(|n| format!("type T{n}<A> = T{0}<[A]> | T{0}<{{ a: A }}>\n", n + 1)).collect();
    let deep = format!("export const deep: {}1{}", "[".repeat(30_000), "]".repeat(30_000));
    for library in [
        format!("{doubled}export const deep: T0<1>"),
        "type Loop<A> = Loop<[A]>\nexport const deep: Loop<1>".to_owned(),
        "interface A extends B {}\ninterface B extends A {}\nexport const deep: A".to_owned(),
        deep,
    ] {
        typescript(&library, "kiln.deep.anything()");
    }
    let nested = format!("def deep():\n    return {}1{}\n", "(f(".repeat(20_000), "))".repeat(20_000));
    for library in ["def deep():\n    return deep()\n", "A = 'A'\ndef deep() -> A: ...\n", &nested] {
        python(library, "kiln.deep().anything()");
    }
}

#[test]
fn a_call_gives_an_instance_unless_something_intercepts_it() {
    python(
        "from clay import Far, pick
class Plain:
    def __new__(cls):
        self = super().__new__(cls)
        return self
class Picked:
    def __new__(cls):
        cls = pick()
        return object.__new__(cls)
class Swapped:
    def __new__(cls): return Far()
class Shown(type):
    def __repr__(cls): ...
class Called(type):
    def __call__(cls): ...
class Jug(metaclass=Shown): ...
class Cup(metaclass=Called): ...",
        "kiln.Picked().drip(), kiln.Swapped().drip(), kiln.Cup().drip()
kiln.Plain().drip() <- false
kiln.Jug().drip() <- false",
    );
}

#[test]
fn a_table_stores_columns_under_any_name_and_no_methods() {
    python(
        "from collections.abc import Mapping
from typing import cast
def home(name):
    def mark(cls):
        cls.__module__ = name
        return cast('F', cls)
    return mark
class Grid:
    def __array__(self): ...
    def __getattr__(self, name): return self[name]
@home('kiln')
class Log(Grid):
    def relabel(self, axis): setattr(self, axis, [])
class Built(Grid):
    def __init__(self, verbs):
        for verb in verbs: setattr(self, verb, print)
class Labels(Mapping): ...",
        "kiln.Log().heat, kiln.Built(verbs).append(1), kiln.Labels().keys()
kiln.Log().append(1) <- false
kiln.Labels().append(1) <- false",
    );
}

#[test]
fn a_class_takes_the_constructors_of_the_constant_that_it_extends() {
    typescript(
        "declare const Fire_base: { new (input: { heat: number }): object };
export declare class Fire extends Fire_base {}",
        "const fire = new kiln.Fire({ heat: 1 }).anything
const cold = new kiln.Fire({ heat: 1, soak: 2 }) <- false
const none = new kiln.Fire() <- false",
    );
}

#[test]
fn a_tuple_is_not_taken_for_the_empty_one() {
    typescript(
        "interface Kiln { fire(): void }
type Fitted<Parts> = Parts extends [] ? Kiln : Kiln & { vent(): void };
type Plan<Parts> = { parts?: Parts };
export declare function vented(): Plan<['vent']>;
export declare function plain(): Plan<[]>;
export declare function build<Parts>(plan: Plan<Parts>): Fitted<Parts>;",
        "kiln.build(kiln.vented()).vent()
kiln.build(kiln.plain()).vent() <- false",
    );
}

#[test]
fn a_namespace_exports_what_its_file_imports() {
    let index = "import { Pot } from './pot'\ndeclare namespace kiln { export type { Pot } }\n\
                 declare function kiln(): Pot\nexport = kiln";
    assert_marked(
        &[PACKAGE, ("index.d.ts", index), ("pot.d.ts", "export interface Pot { size: 1 }")],
        "```ts\nimport type { Pot } from 'kiln'\nimport type { Jug } from 'kiln' <- false\n```",
    );
}

#[test]
fn a_callback_that_solves_a_parameter_is_typed_by_the_rest() {
    typescript(
        "type Step = (shelf: { load(): void }) => void;
export declare function plan<Own extends Step>(step: Step & Own): Own;",
        "kiln.plan((shelf) => shelf.load())
kiln.plan((shelf) => shelf.unload()) <- false",
    );
}

#[test]
fn a_declaration_that_the_code_does_not_keep_to_refutes_nothing() {
    python(
        "from typing import Iterator, Self, TypedDict, Unpack
from clay import Far
class Marker: ...
class Client:
    close = Marker()
class Nothing(TypedDict): ...
def field(size=1, **extra: Unpack[Nothing]):
    keep(extra)
class Shelf:
    def __new__(cls, items) -> Self:
        return pick(items)._make()
    def sort(self) -> 'Shelf': ...
class Dated(Shelf):
    def shift(self): ...
class Reader(Far, Iterator[Shelf]): ...",
        "kiln.Client().close(), kiln.field(example=3), kiln.Shelf([]).shift()
kiln.Shelf([]).spin() <- false
kiln.Shelf([]).sort().sort(reverse=True) <- false",
    );
}

#[test]
fn a_tagged_template_is_a_call() {
    typescript(
        "export declare function recipe<Row>(parts: TemplateStringsArray, ...values: unknown[]): { mix(): Row };",
        "kiln.recipe`${clay} and ${water}`.mix(), kiln.recipe<{ a: 1 }>``.mix()
kiln.recipe`(${clay}, ...`.stir() <- false",
    );
}

#[test]
fn a_function_that_is_attached_to_a_class_is_a_method() {
    python(
        "class Oven: ...
def warm(oven, heat): ...
Oven.warm = warm
oven = Oven()
heat = oven.warm",
        "kiln.Oven().warm(1), kiln.heat(1), kiln.warm(mine, 1), kiln.Oven.warm(mine, 1)
kiln.Oven().warm(1, 2) <- false
del kiln.Oven().shelves[0] <- false",
    );
}

#[test]
fn an_import_binds_what_the_package_has_put_in_the_place_of_its_module() {
    let files = [
        ("kiln/__init__.py", "from .cones import cones\nimport kiln.cones as guide\n"),
        ("kiln/cones.py", "class Cones:\n def bend(self): ...\ncones = Cones()\n"),
    ];
    let page = "```python\nimport kiln, kiln.cones as own\nown.bend(), kiln.guide.bend()\nown.melt() <- false\n```";
    assert_marked(&files, page);
}

#[test]
fn a_table_that_is_declared_to_give_its_like_may_give_a_row() {
    python(
        "from typing import Self
class Grid:
    def __array__(self): ...
    def __getattr__(self, name): return self[name]
    def across(self) -> Self: ...
class Log(Grid):
    def last(self) -> 'Log': ...
class Row(Grid):
    def to_list(self): ...",
        "kiln.Log().last().across().to_list()
kiln.Log().last().append(1) <- false",
    );
}

#[test]
fn another_package_adds_an_option_and_one_option_needs_no_others() {
    let files = [
        ("package.json", r#"{"workspaces": ["*"]}"#),
        ("kiln/package.json", PACKAGE.1),
        (
            "kiln/index.d.ts",
            "export interface Plan { vent?: { on: boolean; fan?: 1; ice?: 1 } }\nexport function fire(plan: Plan): 1;",
        ),
        ("gas/package.json", r#"{"name": "gas", "types": "index.d.ts"}"#),
        ("gas/index.d.ts", "export * from 'burner';"),
        ("burner/package.json", r#"{"name": "burner", "types": "index.d.ts"}"#),
        ("burner/index.d.ts", "export const lit: 1;\ndeclare module 'kiln' { interface Plan { flame?: 1 } }"),
    ];
    let page = "```ts\nimport { fire } from 'kiln'\nimport { lit } from 'gas'\nconst a = fire({ flame: lit })
const b = fire({ vent: { fan: 1 } })
const c = fire({ vent: { fan: 1, ice: 1 } }) <- false
const d = fire({ soak: 1 }) <- false\n```";
    assert_marked(&files, page);
}

#[test]
fn an_interface_and_an_accessor_that_another_package_registers_refute_nothing() {
    let kiln = "import abc\nclass Meter(abc.ABC):\n    @abc.abstractmethod\n    def read(self): ...\n\
        def meter() -> Meter: ...\nclass Frame:\n    def head(self): ...\n";
    let glaze = "import kiln\n@kiln.api.register_namespace('shine')\nclass Shine: ...\n";
    let page =
        "```python\nimport kiln, glaze\nkiln.meter().flush(), kiln.Frame().shine\nkiln.Frame().dull <- false\n```";
    let files = [("kiln/__init__.py", kiln), ("glaze/__init__.py", glaze)];
    assert_marked(&files, page);
}

#[test]
fn a_union_that_each_call_doubles_reaches_a_limit() {
    let declarations = "export interface Load<T> { add(a: string): Load<[T]>; add(a: string): Load<T[]>; fire(): void }\n\
                        export function load(): Load<1>";
    let page = format!("```ts\nimport {{ load }} from 'kiln'\nload(){}.fire()\n```", ".add(pot)".repeat(30));
    let report = Forge::new(&[PACKAGE, ("index.d.ts", declarations)]).skill(&[], &page).report("verify", &[]);
    let last = report["checks"].as_array().unwrap().last().unwrap();
    assert!(last["subject"] == "fire" && last["reason"].as_str().unwrap().ends_with("reach a limit"), "{last}");
}
