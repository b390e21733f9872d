//! The extras of install lines, and environment variables.

use crate::forge::{Forge, accusations, tally};

const MANIFEST: &str = "[project]\nname = 'kiln'\nversion = '1.0.0'\noptional-dependencies.gas_burner = []\n";
const SOURCE: &str =
    "import os\nHOME = os.getenv('KILN_HOME')\nclass Settings:\n    prefix = 'KILN_'\n    max_heat = 900\n";

fn report(manifest: &str, page: &str) -> serde_json::Value {
    Forge::new(&[("pyproject.toml", manifest), ("kiln/__init__.py", SOURCE)]).skill(&[], page).report("verify", &[])
}

#[test]
fn an_extra_is_held_to_the_release_that_its_line_means() {
    let page = "```sh\npip install 'kiln[Gas-Burner,wood]' 'kiln[extra]'\npip install 'kiln[coal]<1'\n```\n";
    let report = report(MANIFEST, page);
    assert_eq!(accusations(&report), ["extra-missing kiln[wood]"]);
    assert_eq!(tally(&report, "extras"), [1, 1, 1]);
}

const VARIABLES: &str = r#"```sh
export KILN_HOME=~ KILN_MAX_HEAT=1 KILN_A_TURBO=1 KILN_API_KEY=x KILN_MINE=1 CLAY_TURBO=1
echo "$KILN_MINE"
```

```dotenv
KILN_B_TURBO=1
```

```python
os.environ["KILN_C_TURBO"] = "1"
```

Set the variable `KILN_D_TURBO`.

The constant `KILN_E_TURBO` is yours.
"#;

#[test]
fn a_variable_with_the_prefix_must_be_read_by_someone() {
    let report = report(MANIFEST, VARIABLES);
    assert_eq!(accusations(&report), ["A", "B", "C", "D"].map(|it| format!("variable-unknown KILN_{it}_TURBO")));
    assert_eq!(tally(&report, "variables"), [2, 4, 2]);
}

#[test]
fn a_library_that_loads_every_variable_with_its_prefix_refutes_none() {
    let source = format!("{SOURCE}for key in sorted(os.environ): ...\n");
    let forge = Forge::new(&[("pyproject.toml", MANIFEST), ("kiln/__init__.py", &source)]);
    assert_eq!(tally(&forge.skill(&[], VARIABLES).report("verify", &[]), "variables"), [2, 0, 6]);
}

#[test]
fn a_client_does_not_speak_for_its_server() {
    let report = report(&format!("{MANIFEST}description = 'The Python client for Kiln'\n"), VARIABLES);
    assert_eq!(tally(&report, "variables"), [2, 0, 6]);
}
