//! The imports, attributes and calls in code examples, against the skill's own source.

use serde_json::Value;

use crate::forge::{Forge, entry, fired, tally};

/// Ends each line of a page that is false.
const FALSE: &str = " <- false";

/// The lines that have a Critical finding.
pub(crate) fn accused_lines(report: &Value) -> Vec<u64> {
    let grave = report["findings"].as_array().unwrap().iter().filter(|finding| finding["severity"] == "Critical");
    let places =
        grave.flat_map(|finding| [&finding["location"]].into_iter().chain(finding["repeats"].as_array().unwrap()));
    let mut lines: Vec<_> = places.map(|place| place["line"].as_u64().unwrap()).collect();
    lines.sort_unstable();
    lines.dedup();
    lines
}

/// Just the marked lines are accused.
#[track_caller]
pub(crate) fn assert_marked(files: &[(&str, &str)], page: &str) {
    let report = Forge::new(files).skill(&[], &page.replace(FALSE, "")).report("verify", &[]);
    let lines: Vec<_> = page.lines().collect();
    let accused: Vec<_> = accused_lines(&report).into_iter().map(|line| lines[line as usize - 6]).collect();
    let marked: Vec<_> = page.lines().filter(|line| line.ends_with(FALSE)).collect();
    assert_eq!(accused, marked, "{:#}\n{:#}", report["findings"], report["checks"]);
}

pub(crate) const PYTHON: [(&str, &str); 2] = [
    ("kiln/shelf.py", "def stack(cols, rows=1, /, *, gap=0): ...\n"),
    (
        "kiln/__init__.py",
        "from typing import Protocol, Self
from .shelf import stack
class Clay:
    def wedge(self) -> Self: ...
    def dry(self, days): ...
class Porcelain(Clay):
    def ring(self): ...
    def dry(self, days, *, covered=False): ...
class Wheel:
    def stop(self): ...
    def brake(self):
        self.stop = print
    def centre(self):
        return self
    def __enter__(self) -> Clay: ...
    def __call__(self, speed): ...
class Glaze(Protocol):
    def mix(self): ...
def dig() -> Clay | None: ...
async def order() -> Wheel: ...
def glaze() -> Glaze: ...
class Context: ...
def context() -> Context: ...
",
    ),
];

#[test]
fn python_imports_members_and_arguments() {
    let page = "```python
import kiln.shelf as shelf, kiln, numpy
from kiln.shelves import stack <- false
from kiln import throw <- false
shelf.stack(1, 2, gap=3), kiln.__file__, numpy.anything()
shelf.stack(1, 2, 3) <- false
shelf.stack(cols=1) <- false
x = shelf.stack(gap=1) <- false
shelf.stack(*size), shelf.stack(..., gap=1)
shelf.stack()
kiln.Clay.dry(clay, 2)
kiln.Clay.dry(clay, 2, 3) <- false
kiln.Wheel()(speed=1), kiln.Wheel().stop(1, 2)
kiln.Wheel()(pace=1) <- false
```";
    assert_marked(&PYTHON, page);
}

#[test]
fn a_declared_type_refutes_only_what_no_subclass_has() {
    let page = "```python
import kiln
kiln.dig().wedge().ring(), kiln.dig().dry(1, covered=True), kiln.glaze().pour(), kiln.context().request
kiln.dig().wedge().melt() <- false
kiln.dig().dry(1, heated=True) <- false
kiln.Clay().ring() <- false
kiln.Wheel().centre().wobble() <- false
kiln.order().cancel()
(await kiln.order()).cancel() <- false
with kiln.Wheel() as clay:
    clay.spin() <- false
def trim(pot: kiln.Clay):
    pot.foot() <- false
```";
    assert_marked(&PYTHON, page);
}

#[test]
fn a_variable_that_may_hold_something_else_refutes_nothing() {
    let page = "```python
from kiln import Clay, Wheel, dig
a, b, c, d = 1, 2, 3, 4
a = Clay()
if wet:
    a = Wheel()
a.centre()
b = Clay()
while turning:
    b.centre()
    b = Wheel()
c = dig()
if isinstance(c, Mine):
    c.mine()
d = Clay()
def later():
    d.centre()
d = Wheel()
d.label = 1
print(d.label, [Clay.own for Clay in others])
d.dry(1) <- false
```

```python
d.dry(1)
Wheel().dry(1) <- false
class Wheel: ...
```

```python
Wheel().dry(1)
```";
    assert_marked(&PYTHON, page);
}

#[test]
fn what_is_wrong_on_purpose_is_no_claim() {
    let page = "```python
import kiln
kiln.a()  # AttributeError
kiln.b()
# AttributeError: module has no b
try:
    kiln.c()
except AttributeError:
    pass
try:
    kiln.d() <- false
except Exception:
    pass
# Don't
kiln.e()

kiln.f()
# Good
kiln.g() <- false
# v0.9
kiln.h()
```

**Wrong:**

```python
kiln.i()
```

<!-- skf-audit: ignore -->
```python
# Good
kiln.j()
```

```diff
- kiln.k()
+ kiln.l() <- false
```

```pycon
>>> kiln.m()
Traceback (most recent call last):
>>> if True:
...     kiln.n() <- false
kiln.o()
```

The legacy way needs `pip install 'kiln<1'`.

```python
kiln.r()
```

```
>>> from kiln import MyOven, feature_name
>>> kiln.s() <- false
```

## Migrating from 0.9

```python
kiln.p()
# After
kiln.q() <- false
```";
    assert_marked(&PYTHON, page);
}

#[test]
fn typescript_imports_members_and_options() {
    let source = "declare const Brand: unique symbol;
interface Heat { cone?: number; ramp?: { rate: number } }
export type Plan = Partial<Heat> & ({ gas: true } | { volts: number });
export interface Pot { readonly [Brand]: 1; trim(): this }
export declare function fire(plan: Plan): Promise<Pot>;
export declare function log<T>(entry: T, done: void): void;
export declare const tag: (labels: Record<string, string>) => void;
";
    let manifest = r#"{"name": "kiln", "exports": {".": "./index.d.ts", "./style.css": "./style.css"}}"#;
    let page = "```tsx
import kiln, { fire, log, tag } from 'kiln';
import 'kiln/style.css';
import 'kiln/shelf'; <- false
export { cool } from 'kiln'; <- false
const pot = await fire({ cone: 6, gas: true, ramp: { rate: 1 } });
await fire({ ramp: { speed: 1 } }); <- false
await fire({ amps: 1 }); <- false
await fire({ gas: true }, 1); <- false
log({ any: 1 }), tag({ any: '' }), kiln.any(), fire({ gas: true }).then(done);
const view = <b>{pot.trim().weight}</b>; <- false
const { trim, lid } = pot; <- false
others.map((pot) => pot.weight);
if (isJar(pot)) pot.seal();
```

```ts
import { fire: heat } from 'kiln';
```

This is deprecated in v2.

```ts
import 'kiln/old';
```";
    assert_marked(&[("package.json", manifest), ("index.d.ts", source), ("style.css", "")], page);
}

#[test]
fn rust_and_go_by_paths_fields_and_counts() {
    let library = "mod inner { pub fn hidden() {} }\nmod macros;\npub struct Plan { pub cone: u8 }\n\
                   impl Plan { pub fn run(&self, hours: u8) {} }\n";
    let files = [
        ("Cargo.toml", "[package]\nname = 'kiln'\n"),
        ("src/lib.rs", library),
        ("src/macros.rs", "#[macro_export]\nmacro_rules! plan { () => {} }\n"),
        ("go.mod", "module example.invalid/kiln\n"),
        ("kiln.go", "package kiln\ntype Plan struct{ Cone int }\nfunc Run(a, b int) {}\n"),
    ];
    let page = "```rust
# use kiln::{plan, Plan};
use kiln::inner::hidden; <- false
let own = Plan { cone: 6 };
let other = Plan { heat: 6 }; <- false
Plan::run(&own, 2);
Plan::run(&own); <- false
println!(\"{} {hours}\", 1, hours = own.run()); <- false
log::info!(\"{:?}\", vec![Plan::run(&own)]); <- false
assert_eq!(own.run(2), (), \"{}\", own.run(...));
plan!(own.run());
info!(%own, own.run());
```

```go
import \"example.invalid/kiln\"

func main() {
\tkiln.Run(pair())
\tkiln.Run(1) <- false
\t_ = kiln.Plan{Heat: 6} <- false
}
```";
    assert_marked(&files, page);
}

#[test]
fn one_fault_is_one_finding_and_trace_and_test_carry_it() {
    let forge = Forge::new(&PYTHON);
    forge.skill(&[entry("stack kiln/shelf.py:1")], "```python\nstack(1, gaps=2)\nstack(2, gaps=3)\n```\n");
    let report = forge.report("verify", &[]);
    assert_eq!(fired(&report, &["signature-mismatch"]), ["signature-mismatch stack"]);
    assert_eq!((accused_lines(&report), tally(&report, "examples")), (vec![7, 8], [0, 2, 0]));
    assert_eq!(forge.audit("trace", &["stack"]).status, 2);
    assert_eq!(fired(&forge.report("test", &[]), &["signature-mismatch"]), ["signature-mismatch stack"]);
}

#[test]
fn deep_nesting_meets_a_limit_that_is_named() {
    let page = format!("```python\nimport kiln\nkiln.dig(){}\nkiln.melt()\n```\n", ".wedge()".repeat(20_000));
    let report = Forge::new(&PYTHON).skill(&[], &page).report("verify", &[]);
    assert_eq!(accused_lines(&report), [9]);
    assert!(report["excluded"].to_string().contains("deeper than the limit of 128"));
}

#[test]
fn a_name_that_may_have_changed_its_meaning_refutes_nothing() {
    let python = "```python
from kiln import Clay, Wheel
try:
    from kiln import Future
except Exception:
    pass
if fast:
    from mine import dig
else:
    from kiln import dig
dig(1)
tool = Clay()
def swap():
    global tool
    tool = Wheel()
tool.centre()
if getattr(Clay(), 'sparkle', None):
    Clay().sparkle()
# Don't forget to dry it
x = Clay().dry() <- false
```

```python
from mine import *
Clay().anything()
```";
    assert_marked(&PYTHON, python);
    let source = "export declare function bake(a: 1, b: 2): void;\nexport declare class Oven { warm(): void }\n\
                  export default Oven;\n";
    let typescript = "```ts
import { bake, Oven } from 'kiln';
const { postForm } = require('kiln'), oven = new Oven();
if (oven.vent) oven.vent();
Object.assign(oven, extras), oven.extra();
/*
 * Wrong
 */
bake(1);
```

```vue
<script
  setup>
bake(1); <- false
</script>
```

```ts
bake(1);
function bake(a) {}
```";
    assert_marked(&[("package.json", r#"{"name": "kiln"}"#), ("index.d.ts", source)], typescript);
}

#[test]
fn go_and_rust_names_that_are_not_the_librarys() {
    let files = [
        ("Cargo.toml", "[package]\nname = 'kiln'\n"),
        ("src/lib.rs", "pub struct Oven;\npub struct Pair(pub u8);\npub fn bake(a: u8, b: u8) {}\n"),
        ("go.mod", "module example.invalid/kiln\n"),
        ("kiln.go", "package kiln\ntype H map[string]int\nfunc (h H) Len() {}\n"),
        ("log/log.go", "package log\nfunc New() {}\n"),
        ("api/v1/api.go", "package v1\nfunc Serve() {}\n"),
    ];
    let page = "```go
import (\"example.invalid/kiln\"; \"example.invalid/kiln/log\"; \"example.invalid/kiln/api/v1\")
var h = kiln.H{\"a\": 1}
var a = api.Mine()
var b = v1.Nope() <- false
```

```go
log.Fatal(err)
```

```rust
use kiln::{Oven, bake};
use other::OvenExt;
Oven::from_env();
let pair = kiln::Pair { 0: 1 };
bake(1); <- false
if let Some(bake) = hook { bake(1); }
```";
    assert_marked(&files, page);
}

#[test]
fn a_name_that_examples_take_from_two_places_is_not_carried() {
    let files = [
        ("kiln/__init__.py", "from .server import pay, open_up\n"),
        ("kiln/server.py", "def pay(currency): ...\ndef open_up(): ...\n"),
        ("kiln/client.py", "def pay(account): ...\n"),
    ];
    let page = "```python
from kiln import open_up
from kiln.client import pay
pay(currency=1) <- false
```

```python
pay(currency=1)
open_up(1) <- false
```

```python
from kiln.server import pay, open_up
```";
    assert_marked(&files, page);
}

#[test]
fn a_module_and_its_own_namespace_are_one_place() {
    let files = [
        ("package.json", r#"{"name": "kiln", "main": "index.ts"}"#),
        ("index.ts", "export * from './all';\nexport * as k from './all';\n"),
        ("all.ts", "export function fire() {}\n"),
    ];
    let page = "```ts
import * as k from 'kiln';
```

```ts
import { k } from 'kiln';
```

```ts
k.fire();
k.bake(); <- false
```";
    assert_marked(&files, page);
}

#[test]
fn code_for_another_version_or_library_is_marked_in_many_ways() {
    let page = "```python
import kiln
kiln.one()  # v3
kiln.stack(1).two, kiln.two()  # 3.5 <- false
# Fork it (v4: kiln.stack instead of kiln.three)
kiln.three()
```

```python
# AFTER (v3)
kiln.four()
```

```python
# FastAPI equivalent
kiln.five()
```";
    assert_marked(&PYTHON, page);
}

#[test]
fn a_typed_dictionary_takes_the_keys_of_its_subclasses() {
    let code = "from typing import TypedDict\nclass Settings(TypedDict, total=False):\n heat: int\n\
                class GasSettings(Settings):\n fuel: str\n";
    let page = "```python\nfrom kiln import Settings\nSettings(fuel='gas')\nSettings(fule='gas') <- false\n```";
    assert_marked(&[("kiln/__init__.py", code)], page);
}

#[test]
fn a_name_from_the_wrong_module_is_traced_to_its_own() {
    let forge = Forge::new(&[("kiln/__init__.py", ""), ("kiln/racks.py", "class Rack: ...\n")]);
    let report = forge.skill(&[], "```python\nfrom kiln import Rack\n```\n").report("verify", &[]);
    assert_eq!(report["findings"][0]["message"], "`kiln` exports no `Rack` in kiln; `kiln.racks` has `Rack`");
}

#[test]
fn a_later_star_import_may_replace_a_definition() {
    let files = [
        ("kiln/__init__.py", "def fire(pot): ...\nfrom .fast import *\ndef cool(pot): ...\n"),
        ("kiln/fast.py", "def fire(pot, heat=1): ...\ndef cool(pot, fan=1): ...\n"),
    ];
    let page = "```python
import kiln
kiln.fire(pot, heat=2)
kiln.fire(pot, smoke=2) <- false
kiln.cool(pot, fan=2) <- false
```";
    assert_marked(&files, page);
}

#[test]
fn an_example_may_write_to_the_table_of_attributes() {
    let page = "```python
import kiln
clay = kiln.Clay()
clay.__dict__.update(colour=1)
vars(clay).update({'weight': 2})
clay.__dict__['age'] = 3
print(clay.colour, clay.weight, clay.age)
print(clay.smell) <- false
```";
    assert_marked(&PYTHON, page);
}

#[test]
fn a_name_in_scope_hides_a_crate() {
    let files = [("Cargo.toml", "[package]\nname = 'kiln'\n"), ("src/lib.rs", "pub fn kiln() {}\n")];
    let page = "```rust
use kiln::kiln;
use kiln::Oven; <- false
```

```rust
mod kiln { pub struct Mine; }
use kiln::Mine;
```

```rust
use other as kiln;
use kiln::Theirs;
```";
    assert_marked(&files, page);
}
