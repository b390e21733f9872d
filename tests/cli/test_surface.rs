//! The public surface, seen as what `test` misses in a skill that documents nothing.

use crate::forge::{Forge, documenting, flagged};

/// The public names joined by spaces, and whether they are all.
fn surface(files: &[(&str, &str)]) -> (String, bool) {
    let skill = Forge::new(files).skill(&[], &documenting(&[])).report("test", &[]);
    let is_complete = skill["coverage"]["incomplete"].as_array().unwrap().is_empty();
    (flagged(&skill, &["missing-export", "missing-type"]).join(" "), is_complete)
}

fn python(init: &str) -> (String, bool) {
    surface(&[
        ("src/kiln/__init__.py", init),
        ("src/kiln/core.py", "import os\ndef fire(): ...\ndef cool(): ...\ndef _vent(): ...\n"),
        ("src/kiln/racks.py", "__all__ = ('stack',)\ndef stack(): ...\ndef unstack(): ...\n"),
        ("tests/__init__.py", "def helper(): ...\n"),
    ])
}

#[test]
fn a_computed_all_is_evaluated() {
    for (init, names) in [
        ("from . import racks\n__all__ = ['fire', *racks.__all__]\n__all__ += ['cool']\n", "cool fire stack"),
        ("from .racks import *\n__all__ = list(racks.__all__) + ['fire']\n", "fire stack"),
        ("from .racks import __all__ as more\n__all__ = sorted([*more, 'fire'])\n", "fire stack"),
        ("from .racks import __all__\n", "stack"),
        ("__all__ = ['a', 'b']\n__all__.remove('a')\n__all__.append('c')\n__all__.extend(['d'])\n", "b c d"),
        ("__all__ = ['a']\n__all__ = ['b']\n__all__ = __all__ + ['c']\n", "b c"),
        ("if NEW:\n    __all__ = ['a']\nelse:\n    __all__ = ['b']\n", "a b"),
        ("_LAZY = {'fire': '.core'}\n__all__: list[str] = [*_LAZY]\ndef __getattr__(name): ...\n", "fire"),
        ("\u{feff}__all__ = [\r\n    'a',  # 'b',\r\n]\r\n", "a"),
    ] {
        assert_eq!(python(init), (names.into(), true), "{init}");
    }
}

#[test]
fn without_all_a_package_exports_its_own_public_names() {
    for (init, names) in [
        ("import os\nfrom typing import Any\nfrom .core import fire, _vent\nLIMIT = 1\n", "LIMIT fire"),
        ("from numpy import array as array, zeros\nfrom kiln.core import cool as chill\n", "array chill"),
        ("from .core import *\nfrom .racks import *\nfrom . import *\n", "cool fire stack"),
        ("from .core import fire, cool\ndel cool\nT = TypeVar('T')\n", "fire"),
        ("'''\nfire(pot)\n'''\nfrom .core import fire, cool\nlogger = cool()\n__version__ = '1'\n", "fire"),
    ] {
        assert_eq!(python(init), (names.into(), true), "{init}");
    }
}

#[test]
fn what_cannot_be_computed_makes_the_surface_incomplete() {
    for (init, names) in [
        ("__all__ = ['a'] + [n for n in dir() if n != 'b']\n", "a"),
        ("from .core import fire\n__all__ = names()\n", "fire"),
        ("__all__ = ['a']\ndef _export(f):\n    __all__.append(f.__name__)\n", "a"),
        ("_N = ['a']\n_N.append(b())\n__all__ = _N\n", "a"),
        ("_A = ['a', *_A, *_A]\n__all__ = _A\n", "a"),
        ("from .core import fire\nfrom numpy import *\n", "fire"),
        ("from .core import fire\ndef __getattr__(name): ...\n", "fire"),
    ] {
        assert_eq!(python(init), (names.into(), false), "{init}");
    }
}

#[test]
fn a_lazy_package_is_read_from_its_stub() {
    let files = [
        ("kiln/__init__.py", "__getattr__, __dir__, __all__ = lazy.attach_stub(__name__, __file__)\n"),
        ("kiln/__init__.pyi", "from .core import fire as fire\n"),
        ("kiln/core.py", "def fire(): ...\n"),
    ];
    assert_eq!(surface(&files), ("fire".into(), true));
}

fn typescript(manifest: &str) -> (String, bool) {
    surface(&[
        ("package.json", manifest),
        (
            "src/index.ts",
            "export type { Lid as Cap } from './a.js';\nexport * from './b';\nexport * as ns from './a';\n",
        ),
        ("src/a.ts", "export type Lid = 2;\n"),
        ("src/b.ts", "export * from './index';\nexport namespace Heat { export const max = 1 }\nexport default 3;\n"),
        ("src/glaze/index.ts", "export class Glaze { mix() {} }\n/** @internal */\nexport const recipe = 1;\n"),
    ])
}

#[test]
fn entry_points_are_traced_from_package_json_to_source() {
    let conditions = r#"{"name": "kiln", "exports": {
        ".": {"import": {"types": "./dist/esm/index.d.mts", "default": "./dist/esm/index.mjs"}},
        "./glaze": ["./dist/glaze/index.js"], "./package.json": "./package.json", "./*": "./dist/*.js", "./no": null}}"#;
    assert_eq!(typescript(conditions), ("Cap Glaze Heat ns".into(), true));
    assert_eq!(typescript(r#"{"exports": {"default": "./src/a.ts"}}"#), ("Lid".into(), true));
    assert_eq!(typescript(r#"{"main": "dist/kiln.umd.js"}"#), ("Cap Heat ns".into(), true));
    assert_eq!(typescript("{"), ("Cap Heat ns".into(), true));
    let unbuilt = r#"{"exports": {".": "./dist/a.js", "./gone": "./dist/gone.js"}}"#;
    assert_eq!(typescript(unbuilt), ("Lid".into(), false));
}

#[test]
fn a_workspace_is_searched_for_the_package_of_that_name() {
    let files = [
        ("package.json", r#"{"name": "kiln", "workspaces": ["packages/*"]}"#),
        ("packages/cli/package.json", r#"{"name": "kiln-cli", "main": "index.js"}"#),
        ("packages/cli/index.js", "exports.run = 1;\n"),
        ("packages/core/package.json", r#"{"name": "kiln", "main": "index.js"}"#),
        ("packages/core/index.js", "function fire() {}\nmodule.exports = { fire };\n"),
    ];
    assert_eq!(surface(&files), ("fire".into(), true));
}
