//! Code that is wrong on purpose, and words that only look as if it were.

use std::collections::BTreeMap;

use crate::examples::{PYTHON, assert_marked};
use crate::forge::{Forge, accusations, entry, tally};

const CALL: &str = "kiln.fire(pot, heat=900)";

fn fence(code: &str) -> String {
    format!("```python\n{code}\n```\n")
}

/// A page that has `words` at `place` beside the false call. A good mark gets a bad one to end.
fn page(place: &str, words: &str, is_good: bool) -> String {
    let (bad_heading, bad_comment) = if is_good { ("## Wrong\n\n", "# Wrong\nprint(pot)\n") } else { ("", "") };
    let body = match place {
        "page" => fence(CALL),
        "heading" => format!("{bad_heading}### {words}\n\n{}", fence(CALL)),
        "lead" => format!("{bad_heading}{}\n{words}\n\n{}", fence("print(pot)"), fence(CALL)),
        "above" => fence(&format!("{bad_comment}# {words}\n{CALL}")),
        "beside" => fence(&format!("{CALL}  # {words}")),
        "below" => fence(&format!("{CALL}\n# {words}")),
        "item" => format!("- `{CALL}` — {words}\n"),
        "column" => format!("| Export | {words} |\n|---|---|\n| `fire` | `fire(pot, heat=900)` |\n"),
        other => panic!("no place is called {other}"),
    };
    format!("{}\n{body}", fence("import kiln"))
}

/// Each line of the corpus is a page of one skill.
#[test]
fn the_corpus_is_read_as_it_is_labelled() {
    let corpus = include_str!("../../fixtures/stance.tsv");
    let lines: Vec<_> = corpus.lines().filter(|line| !line.starts_with('#')).collect();
    let forge = Forge::new(&[
        ("pyproject.toml", "[project]\nname = 'kiln'\nversion = '2.3.0'\n"),
        ("kiln/__init__.py", "def fire(pot, cone=6): ...\n"),
    ]);
    forge.skill(&[entry("fire kiln/__init__.py:1")], "");
    let mut expected = BTreeMap::new();
    for (number, line) in lines.iter().enumerate() {
        let [label, place, words] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("three columns: {line}") };
        let name = if place == "page" { words } else { "more.md" };
        let file = format!("skills/kiln/1.0.0/kiln/references/{number}/{name}");
        forge.write(&file, page(place, words, label == "good"));
        expected.insert(file, (line, if matches!(label, "mark" | "naming") { "unverifiable" } else { "refuted" }));
    }
    let report = forge.report("verify", &["--verbose"]);
    let mut verdicts = BTreeMap::new();
    for check in report["checks"].as_array().unwrap().iter().filter(|check| check["verdict"] != "verified") {
        verdicts.insert(check["location"]["file"].as_str().unwrap(), check["verdict"].as_str().unwrap());
    }
    let misread = expected.iter().filter(|(file, (_, verdict))| verdicts.get(file.as_str()) != Some(verdict));
    let misread: Vec<_> = misread.map(|(_, (line, _))| **line).collect();
    assert!(misread.is_empty(), "{} of {} are misread:\n{}", misread.len(), lines.len(), misread.join("\n"));
    assert!(lines.len() >= 300);
}

#[test]
fn a_mark_reaches_as_far_as_its_author_means() {
    let page = "# Pitfalls and debugging

```python
import kiln
# This no longer works
kiln.stack(
    1, old=2,
)
kiln.a() <- false
# Don't stack one pot at a time
kiln.b()
# Better
kiln.c() <- false
# Never call `kiln.d`; use `kiln.e` instead
kiln.d()
kiln.e() <- false
```

❌ Never share a kiln between threads.

Each thread makes its own.

```python
kiln.f() <- false
```

**❌ Wrong:**

It forgets the lid.

```python
kiln.g()
# temperature 0.7
kiln.g2()
```

Don't fire wet clay:

```python
kiln.h()
```

Do this instead:

```python
kiln.i() <- false
```

`kiln.j` was removed in v2. Use `kiln.k` instead:

```python
kiln.j()
kiln.k() <- false
```

## Gas kilns

This API is deprecated.

It takes two steps.

```python
kiln.l()
```

## Electric kilns

```python
kiln.m() <- false
```";
    assert_marked(&PYTHON, page);
}

#[test]
fn twoslash_expects_its_errors_anywhere_in_the_fence() {
    let files = [("package.json", r#"{"name": "kiln"}"#), ("index.ts", "export function fire() {}\n")];
    let page = "```ts twoslash
import { fire } from 'kiln';
fire(1);
// @errors: 2554
```

```ts
// @ts-expect-error
fire(1);
fire(2); <- false
```";
    assert_marked(&files, page);
}

#[test]
fn what_a_mark_excuses_is_listed_with_the_mark() {
    let page = "Formerly:

```python
from kiln import Clay
Clay().bake()
```

```python
with pytest.raises(TypeError):
    Clay().dry(1, 2)
```

<!-- skf-audit: ignore -->
```python
import kiln.gone
```

## Removed in 2.0

- `stack(cols, depth: int)` [SRC:kiln/old.py:L3]
";
    let report = Forge::new(&PYTHON).skill(&[entry("stack kiln/shelf.py:1")], page).report("verify", &[]);
    assert_eq!((accusations(&report), tally(&report, "examples")), (vec![], [5, 0, 3]));
    let describe = |check: &serde_json::Value| {
        format!("{}: {}", check["subject"].as_str().unwrap(), check["reason"].as_str().unwrap())
    };
    insta::assert_snapshot!(report["checks"].as_array().unwrap().iter().map(describe).collect::<Vec<_>>().join("\n"));
}

#[test]
fn a_feature_of_a_later_release_than_the_one_read_is_not_accused() {
    let files = [("package.json", r#"{"name": "kiln", "version": "2.3.0"}"#), ("index.ts", "export const a = 1;\n")];
    let page = "## Firing (v2.1)

```ts
import { fire } from 'kiln'; <- false
```

## Cooling (v2.4)

```ts
import { cool } from 'kiln';
```";
    assert_marked(&files, page);
}
