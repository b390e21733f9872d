//! What a name in an example stands for: patterns, variables that hide a module, and modules that are one value.

use crate::examples::assert_marked;
use crate::forge::{Forge, tally};

const CRATE: (&str, &str) = ("Cargo.toml", "[package]\nname = \"kiln\"\n");
const MODULE: (&str, &str) = ("go.mod", "module example.com/kiln/v2\n");
const PACKAGE: (&str, &str) = ("package.json", r#"{"name": "kiln", "main": "index.js"}"#);

#[test]
fn a_rust_pattern_binds_only_where_it_matches() {
    let library = "pub struct Pot;\nimpl Pot { pub fn fill(&self, cups: u8) {} }\n\
                   pub struct Jar;\nimpl Jar { pub fn fill(&self) {} }\n\
                   pub enum Load { Both(#[cfg(feature = \"pots\")] Pot, Jar) }\n\
                   pub fn pot() -> Option<Pot> {}\npub fn jar() -> Jar {}\npub fn load() -> Load {}\n";
    assert_marked(
        &[CRATE, ("src/lib.rs", library)],
        "```rust
let ware = kiln::jar();
if let Some(ware) = kiln::pot() {
    ware.fill(1, 2); <- false
} else {
    ware.fill();
}
if let kiln::Load::Both(only) = kiln::load() { only.fill(); }
let _ware = kiln::jar();
let (_ware, _) = pair();
_ware.fill(1);
```",
    );
}

#[test]
fn a_variable_hides_a_module_only_after_its_declaration() {
    assert_marked(
        &[CRATE, ("src/lib.rs", "pub mod oven { pub fn new() {} }\n")],
        "```rust\nuse kiln::oven;\nfn main() {\n    let oven = oven::build(); <- false\n    oven.light();\n}\n```",
    );
    assert_marked(
        &[MODULE, ("kiln.go", "package kiln\nfunc New() {}\n")],
        "```go\nimport \"example.com/kiln/v2\"\nfunc main() {\n\tkiln := kiln.Build() <- false\n\tkiln.Light()\n}\n```",
    );
}

#[test]
fn the_top_package_of_a_go_module_verifies_without_an_import() {
    let report = |name: &str| {
        let forge = Forge::new(&[MODULE, ("kiln.go", &format!("package {name}\nfunc New() {{}}\n"))]);
        forge.skill(&[], &format!("```go\n{name}.New()\n{name}.Build()\n```")).report("verify", &[])
    };
    assert_eq!(tally(&report("kiln"), "examples"), [2, 0, 1]);
    assert_eq!(tally(&report("slog"), "examples"), [0, 0, 0]);
}

#[test]
fn require_gives_the_one_value_that_a_module_assigns() {
    assert_marked(
        &[PACKAGE, ("index.js", "class Kiln { fire() {} }\nmodule.exports = Kiln\n")],
        "```js\nconst Kiln = require('kiln')\nnew Kiln().fire()\nnew Kiln().bake() <- false\n```",
    );
    assert_marked(
        &[
            PACKAGE,
            ("index.js", "var all = require('./all')\nmodule.exports = all\n"),
            ("all.js", "exports.fire = 1\n"),
        ],
        "```js\nconst kiln = require('kiln')\nkiln.fire\nkiln.bake <- false\n```",
    );
}

#[test]
fn a_function_that_is_assigned_again_may_take_more() {
    let library = "let fire = function (pot) {}\nif (isNew) fire = function (pot, cone) {}\nmodule.exports = fire\n";
    assert_marked(&[PACKAGE, ("index.js", library)], "```js\nconst fire = require('kiln')\nfire(1, 2)\n```");
}

#[test]
fn a_member_that_javascript_may_add_refutes_nothing() {
    let class = "class Kiln { fire() {} }\n";
    let patches = [
        "require('./more')(Kiln)\nmodule.exports = Kiln",
        "for (const name of ['vent']) Kiln[name] = noop\nmodule.exports = Kiln",
        "const verbs = { vent() {} }\nfor (const key in verbs) Kiln[key] = verbs[key]\nmodule.exports = Kiln",
        "class Oven extends Kiln { static { this.vent = noop } }\nmodule.exports = Oven",
        "const kiln = new Kiln()\nkiln.vent = noop\nmodule.exports = kiln",
        "Kiln = class extends Kiln { static vent() {} }\nmodule.exports = Kiln",
        "const all = require('./all')\nObject.assign(all, { vent() {} })\nmodule.exports = all",
    ];
    for (index, patch) in patches.into_iter().enumerate() {
        let (code, more) =
            (format!("{class}{patch}\n"), if index == 0 { "module.exports = it => it.vent = noop" } else { "" });
        let files = [PACKAGE, ("index.js", &code), ("more.js", more), ("all.js", "exports.fire = 1\n")];
        for import in ["const kiln = require('kiln')", "import kiln from 'kiln'"] {
            assert_marked(&files, &format!("```js\n{import}\nkiln.vent()\n```"));
        }
    }
}

#[test]
fn a_list_of_exports_may_come_from_a_name_that_is_bound_in_passing() {
    let listing = "one = two = 1\nif (NAMES := ['one']): pass\n__all__ = NAMES + ['two']\n";
    assert_marked(
        &[("kiln/__init__.py", "from .listing import *\n"), ("kiln/listing.py", listing)],
        "```python\nimport kiln\nkiln.one, kiln.two\n```",
    );
}

#[test]
fn a_local_variable_does_not_assign_its_namesake_again() {
    let library = "export function fire(pot) {}\nexport function vent() { const fire = 1 }\n";
    assert_marked(&[PACKAGE, ("index.js", library)], "```js\nimport { fire } from 'kiln'\nfire(1, 2) <- false\n```");
}

#[test]
fn exports_may_have_another_name() {
    let library = "var kiln = exports\nkiln.fire = function (pot) {}\n";
    let body = "```js\nconst kiln = require('kiln')\nkiln.fire(1, 2) <- false\nkiln.vent()\n```";
    assert_marked(&[PACKAGE, ("index.js", library)], body);
}

#[test]
fn a_use_that_may_lead_into_the_library_is_counted() {
    let unverifiable =
        |files: &[(&str, &str)], body| tally(&Forge::new(files).skill(&[], body).report("verify", &[]), "examples")[2];
    let body = "```python\nfrom kiln import datetime\n```\n\n```python\ndatetime()\n```";
    assert_eq!(unverifiable(&[("kiln/__init__.py", "def datetime(year): ...\n")], body), 1);
    let library = "#[macro_export]\nmacro_rules! oven { () => {} }\n";
    assert_eq!(
        unverifiable(
            &[CRATE, ("src/lib.rs", library)],
            "```rust\nuse kiln::oven;\noven!().light();\nvec![].light();\n```"
        ),
        1
    );
}

#[test]
fn an_import_of_all_names_leads_into_the_library() {
    let library = "pub mod prelude { pub use crate::ovens::{self, Error, Oven, Pot}; struct Jar; }\n\
                   pub mod ovens { pub struct Error; pub struct Oven; pub struct Pot; impl Oven { pub fn new() {} } }\n";
    assert_marked(
        &[CRATE, ("src/lib.rs", library)],
        "```rust
use kiln::prelude::*;
Oven::new(1); <- false
Error::new(); Jar::new(); Pot::new(); ovens.light();
```

```rust
use clay::Pot;
use glaze::*;
```

```rust
Oven::new(2);
```",
    );
    let package = [("kiln/__init__.py", "from .ovens import *\n"), ("kiln/ovens.py", "def fire(): ...\n")];
    assert_marked(&package, "```python\nfrom kiln import *\nfire(1) <- false\n```");
    assert_marked(
        &[MODULE, ("kiln.go", "package kiln\nfunc Fire() {}\nfunc vent() {}\n")],
        "```go\nimport . \"example.com/kiln/v2\"\nFire(1) <- false\nvent(1)\n```",
    );
}

#[test]
fn a_built_in_method_of_a_variable_that_may_have_changed_is_in_no_source() {
    let library = "export class Oven { pots!: string[]; next(): Oven { return this } }\n";
    let body = "```ts\nimport { Oven } from 'kiln'\nlet oven = new Oven()\noven = oven.next()\noven.pots.forEach((it) => it)\n```";
    assert_marked(&[PACKAGE, ("index.ts", library)], body);
}

#[test]
fn a_go_package_is_often_named_unlike_its_path() {
    for path in ["example.com/kiln-go/v6", "example.com/go-kiln", "example.com/kiln.go", "gopkg.in/kiln.v3"] {
        let files = [("go.mod", &*format!("module {path}\n")), ("kiln.go", "package kiln\nfunc New() {}\n")];
        assert_marked(&files, &format!("```go\nimport \"{path}\"\nkiln.New()\nkiln.Build() <- false\n```"));
    }
}
