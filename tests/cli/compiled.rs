//! True code and citations that a package's declarations, or its build, do not show.

use crate::examples::assert_marked;
use crate::forge::{Forge, accusations, entry, tally};
use crate::rows::CRATE;

#[test]
fn a_class_may_give_way_to_another_or_to_an_instance() {
    let code = "class Burner:
    def __new__(cls, *args, **kwargs):
        return super().__new__(_Gas if cls is Burner else cls)
    def __init__(self, fuel): ...
class _Gas(Burner):
    def __init__(self, ignite): ...
class Pooled:
    def __new__(cls, *args, **kwargs):
        return super().__new__(cls)
    def __init__(self, size): ...
def single(made):
    return made()
@single
class Flag:
    def parse(self, data): ...
class Plain:
    def parse(self, data): ...
";
    let page = "```python
import kiln
kiln.Burner(ignite=spark)
kiln.Pooled(sise=1) <- false
x = kiln.Flag.parse(b'1')
x = kiln.Flag.parse(b'1', strict=True) <- false
x = kiln.Plain.parse(b'1') <- false
```";
    assert_marked(&[("kiln/__init__.py", code)], page);
}

#[test]
fn cython_may_take_what_its_stub_omits() {
    let files = [
        ("kiln/__init__.py", "from .core import Oven\n"),
        ("kiln/core.pyi", "class Oven:\n    def __init__(self, size: int) -> None: ...\n"),
        ("kiln/core.pyx", "include 'doors.pxi'\ncdef class Oven:\n    def __cinit__(self, size, seal=True): pass\n"),
        ("kiln/doors.pxi", "def latch(self): pass\n"),
    ];
    let page = "```python
from kiln import Oven
Oven(2, seal=False).latch()
Oven(2, glitter=True) <- false
Oven(2).sparkle() <- false
```";
    assert_marked(&files, page);
}

#[test]
fn javascript_may_take_what_its_declarations_omit() {
    let files = [
        ("package.json", r#"{"name": "kiln", "main": "index.js", "types": "index.d.ts"}"#),
        ("index.d.ts", "export function fire(options: { heat?: number }): void\n"),
        ("index.js", "exports.fire = (options) => options.socket || options.heat\n"),
    ];
    let page = "```js
const { fire } = require('kiln')
fire({ socket: 'a' })
fire({ socket: 'a', glitter: true }) <- false
```

```ts
fire({ socket: 'a' }) <- false
```";
    assert_marked(&files, page);
}

#[test]
fn the_reader_has_a_new_compiler() {
    let exports = r#"{"types@<5.0": "./old.d.ts", "types@>=5.5": "./index.d.ts", "types": "./old.d.ts"}"#;
    let manifest = format!(r#"{{"name": "kiln", "exports": {exports}}}"#);
    let files = [("package.json", &*manifest), ("old.d.ts", "export {};\n"), ("index.d.ts", "export const fire: 1;\n")];
    assert_marked(&files, "```ts\nimport { fire } from 'kiln';\nimport { burn } from 'kiln'; <- false\n```");
}

#[test]
fn a_table_of_props_may_cite_its_interface() {
    let code = "export interface KnobProps {\n  size: number;\n}\nexport function Knob(props: KnobProps) {}\n";
    let forge = Forge::new(&[("knob.tsx", code)]);
    let accused = |page: &str| accusations(&forge.skill(&[entry("Knob knob.tsx:4")], page).report("verify", &[]));
    let table = "| Prop | Type | Source |\n|---|---|---|\n| `size` | `number` |";
    for page in [
        format!("### `Knob`\n\n{table} |\n\nSource: [SRC:knob.tsx:L1]\n"),
        format!("### `Knob`\n\n**Props:** [SRC:knob.tsx:L1]\n\n{table} |\n"),
        format!("### `Knob` [SRC:knob.tsx:L1]\n\n#### Props\n\n{table} |\n"),
        format!("### `Knob`\n\n{table} [SRC:knob.tsx:L1] |\n"),
    ] {
        assert_eq!(accused(&page), [""; 0], "{page}");
    }
    assert_eq!(accused("### `Knob`\n\nSource: [SRC:knob.tsx:L1]\n"), ["citation-line Knob 4"]);
}

#[test]
fn a_wheel_need_not_ship_what_is_cited() {
    let forge = Forge::new(&[("kiln/__init__.py", "def fire(): ...\n")]);
    let page = "[SRC:AGENTS.md:L3] [SRC:examples/a.py:L1] [SRC:kiln/tests/a.py:L1] [SRC:kiln/gone.py:L1]\n";
    forge.skill(&[entry("fire kiln/__init__.py:1")], page);
    assert_eq!(tally(&forge.report("verify", &[]), "citations"), [0, 4, 0]);
    forge.shell("rm -rf upstream/.git");
    forge.write("upstream/kiln-1.0.0.dist-info/RECORD", "");
    assert_eq!(tally(&forge.report("verify", &[]), "citations"), [0, 1, 3]);
}

#[test]
fn rust_that_features_and_unit_structs_make_true() {
    let flags = "bitflags! { pub struct Mode: u8 { const HOT = 1; } }\npub struct Oven;\n";
    let root = "#[cfg_attr(gas, path = \"gas.rs\")]\n#[cfg_attr(wood, path = \"wood.rs\")]\nmod fuel;\npub use fuel::*;\n\
                cfg_select! { unix => { pub mod flue { pub fn open() {} } } }\n\
                pub struct Fan;\nimpl Fan { pub fn spin(&self, speed: u8) {} }\n";
    let page = "```rust
use kiln::{Fan, Mode, Oven, flue::open};
let mode = Mode::HOT;
let oven = Oven::light(); <- false
Fan.spin(1);
Fan.spin(1, 2); <- false
Fan::spin(&fan, 1);
```";
    assert_marked(&[CRATE, ("src/lib.rs", root), ("src/gas.rs", flags), ("src/wood.rs", flags)], page);
}

#[test]
fn a_date_has_known_members_and_a_comment_may_declare_a_result() {
    let code = "import datetime
class Day(datetime.datetime):
    def glaze(self): ...
def today(zone):  # type: (str) -> Day
    return CACHE[zone]
class Week: ...
def stale():  # type: () -> Week
    return Day(1, 1, 1)
";
    let page = "```python
import kiln
kiln.today('UTC').glaze()
kiln.stale().glaze()
kiln.today('UTC').isoformat()
kiln.today('UTC').tzinfo
kiln.today('UTC').tomorrow() <- false
```";
    assert_marked(&[("kiln/__init__.py", code)], page);
}

#[test]
fn the_items_of_a_slice_or_a_map_in_go() {
    let code = "package kiln\ntype Pot struct{}\nfunc (Pot) Glaze() {}\nfunc Pots() []*Pot {}\nfunc Named() map[string]Pot {}\n\
                func Make[T any](cone int) {}\n";
    let page = "```go
import \"example.com/kiln\"
func main() {
for i, pot := range kiln.Pots() {
    pot.Glaze()
    i.Spin()
    pot.Spin() <- false
}
for name := range kiln.Named() { name.Spin() }
kiln.Named()[name].Spin() <- false
kiln.Make[int](6)
}
```";
    assert_marked(&[("go.mod", "module example.com/kiln\n"), ("kiln.go", code)], page);
}
