//! Code outside tagged fences, and variables that go from one fence to the next.

use crate::examples::assert_marked;
use crate::forge::{Forge, tally};

const KILN: [(&str, &str); 1] = [(
    "kiln/__init__.py",
    "import enum
class Mode(enum.Enum):
    SLOW = 1
class Oven:
    def __init__(self):
        self.heat = 0
    def load(self, pot, shelf=1): ...
    def shut(self) -> 'Oven': ...
class Rack:
    def stack(self): ...
class Kiln:
    def ping(self): ...
def fire(pot, heat=900): ...
",
)];

#[test]
fn a_span_is_a_call_or_a_member_of_a_type() {
    let page = "```python
import kiln
from kiln import Mode, fire
```

Call `kiln.fire()`, `kiln.fire(a, b, c)`, `Oven.load(self, pot, shelf=2)` or `kiln.ping()`, and read `Oven.heat`.

See `kiln.toml`, `kiln.timeout`, `Oven.py` and `kiln.fire_*()`.

Call `kiln.cool(pot)`. <- false

Call `kiln.anneal(pot: Pot) -> None`. <- false

Choose `Mode.TURBO`. <- false

Write `async with kiln.Oven(fan=1) as oven:` there. <- false

Read `Oven.colour`. <- false

Never log it; call `fire(pot, ramp=2)`. <- false

| Task | Call |
|---|---|
| unload | `kiln.Oven().unload(pot)` | <- false
";
    assert_marked(&KILN, page);
}

#[test]
fn a_sentence_that_may_deny_its_code_is_not_accused() {
    let page = "```python
import kiln
from kiln import Rack
```

There is no `kiln.a()`. Use `kiln.fire()` instead of `kiln.b()`. `kiln.c()` was removed. Do not reach for
`kiln.d()` here. `kiln.e()` → `kiln.fire()`. In pandas, write `Oven.f()`.

Prefer `kiln.fire()` over `kiln.k()`. Swap `kiln.l()` for it. ~~`kiln.m()`~~. `kiln.n()` is missing.

不要使用 `kiln.o()`。 Verwende nicht `kiln.p()`.

`Rack.ok` is an attribute of requests.

<!-- skf-audit: ignore -->
Call `kiln.g()`.

Call `kiln.h()`. <!-- skf-audit: ignore -->

| Old | New |
|---|---|
| `kiln.i()` | `kiln.fire()` |

To remove a pot that is not dry, call `kiln.j()`. <- false
";
    assert_marked(&KILN, page);
}

#[test]
fn a_span_may_be_about_another_language_or_the_readers_own() {
    let page = "```python
import kiln
from kiln import Oven, Rack
class Rack: ...
```

```java
Oven.builder();
```

Call `Oven.builder()`, and then `Rack.paint()`.
";
    assert_marked(&KILN, page);
}

#[test]
fn a_variable_goes_on_in_its_section_or_where_another_use_bears_it_out() {
    let page = "## Ovens

```python
import kiln
oven = kiln.Oven()
thing = kiln.Oven()
```

```python
oven.vent() <- false
thing.stack()
oven = oven.shut()
```

```python
# With pandas
oven.iterrows()
```

## Elsewhere

```python
oven.bake()
```

```python
oven.load(pot)
oven.grill() <- false
```

```python
thing = kiln.Rack()
def paint(oven): oven.paint()
```
";
    assert_marked(&KILN, page);
}

#[test]
fn an_untagged_fence_counts_if_it_parses_and_imports_a_library_at_hand() {
    let page =
        "```\nimport kiln\nkiln.melt()\n```\n\n```\nimport kiln\nit says: kiln.burn()\n```\n\n```\nimport clay\n```\n";
    let forge = Forge::new(&KILN);
    let report = forge.skill(&[], page).report("verify", &[]);
    assert_eq!(tally(&report, "examples"), [1, 1, 0]);
    assert!(report["excluded"].to_string().contains("2 fences (2 untagged)"), "{}", report["excluded"]);
}

#[test]
fn an_interface_that_nothing_imports_is_not_guessed_at() {
    let source = "export interface Clock { now: number }\nexport class Oven { heat = 0 }\nexport function fire() {}\n";
    let files = [("package.json", r#"{"name": "kiln", "main": "index.ts"}"#), ("index.ts", source)];
    assert_marked(
        &files,
        "```ts\nimport { fire } from 'kiln'\n```\n\nRead `Clock.layer`.\n\nRead `Oven.fan`. <- false\n",
    );
}
