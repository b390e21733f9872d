//! The members and values that a page lists for a library's type, and the exports that its tables cite.

use crate::examples::{accused_lines, assert_marked};
use crate::forge::{Forge, accusations, entry};
use crate::plain::skill;

const TYPESCRIPT: [(&str, &str); 2] = [
    ("package.json", r#"{"name": "kiln", "main": "index.ts"}"#),
    (
        "index.ts",
        r#"interface Base { id: string }
export interface Options extends Base { heat: number; soak?: number }
export type Speed = "slow" | "fast"
export type Glaze = "ash" | (string & {})
export enum Cone { Low = "low", High = "high" }
export function Dial(props: { value: number; size?: string }) {}
"#,
    ),
];

#[test]
fn a_declaration_under_its_heading_may_leave_members_out_but_adds_none() {
    let page = r#"### `Options`

```ts
interface Options {
  id: string
  heat: number
  ramp?: number <- false
}
```

## Types

```ts
type Speed = "slow"
  | "turbo" <- false
type Glaze = "ash" | "salt"
enum Cone {
  Low,
  Medium, <- false
}
```

## Your settings

```ts
interface Options { heat: number; theme: string }
```

### `Options`

```ts
interface Options { heat: number; theme: string; font: string }
```
"#;
    assert_marked(&TYPESCRIPT, page);
}

#[test]
fn tables_of_fields_and_values() {
    let source = "import enum
from dataclasses import dataclass
class Mode(enum.Enum):
    SLOW = 'overnight'
    FAST = 'fast'
@dataclass
class Pot:
    max_heat: int
    name: str
    def ring(self): ...
";
    let page = "### `Mode`

| Value | Meaning |
|---|---|
| `SLOW` | |
| `\"overnight\"` | |
| `TURBO` | | <- false
| `EAGER` | removed in v2 |

### Pot

| Field | Type |
|---|---|
| `name` | `str` |
| `maxHeat` | as JSON has it |
| `ring()` | |
| `colour` | `str` | <- false

`Pot.ring` returns:

| Field | Type |
|---|---|
| `name` | `str` |
| `pitch` | `int` |
";
    assert_marked(&[("kiln/__init__.py", source)], page);
}

#[test]
fn in_a_plain_skill_an_import_tells_whose_props_a_table_has() {
    let forge = Forge::new(&TYPESCRIPT);
    let body = "```tsx\nimport { Dial } from 'kiln'\n```\n\n## Dial\n\n| Prop | Type |\n|---|---|\n| `value` | |\n| `colour` | |\n";
    skill(&forge, "skills/pots", body);
    assert_eq!(accused_lines(&forge.audit_project("verify", &["--format=json"]).json()["skills"][0]), [14]);
}

#[test]
fn a_cited_export_that_no_file_defines_is_fabricated() {
    let forge = Forge::new(&[("kiln/__init__.py", "def fire(): ...\n"), ("kiln/more.py", "def cool(): ...\n")]);
    let rows = ["anneal(pot)", "cool", "melt"].map(|name| format!("| `{name}` | [SRC:kiln/__init__.py] |"));
    let page = format!("| Export | Source |\n|---|---|\n{}\n{}\n{} removed |\n", rows[0], rows[1], rows[2]);
    let report = forge.skill(&[entry("fire kiln/__init__.py:1")], &page).report("verify", &[]);
    assert_eq!(accusations(&report), ["export-fabricated anneal"]);
}
