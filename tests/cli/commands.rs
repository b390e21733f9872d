//! Command lines, against each kind of parser.

use crate::examples::assert_marked;
use crate::forge::{Forge, accusations, entry, tally};
use crate::plain::skill;
use crate::sandbox::Sandbox;

const PYPROJECT: (&str, &str) =
    ("pyproject.toml", "[project]\nname = 'kiln'\nversion = '1.0.0'\nscripts.kiln = 'kiln.cli:main'\n");
const ARGPARSE: &str = r#"import argparse, enum, os, sys
class Pace(enum.StrEnum):
    SLOW = "slow"
    FAST = "fast"
def main():
    parser = argparse.ArgumentParser(prog="kiln" if os.sep in sys.argv[0] else None)
    parser.add_argument("--quiet", action="store_true")
    commands = parser.add_subparsers()
    for name in ("fire", "cool"):
        command = commands.add_parser(name)
        command.add_argument("-v", action="count")
        command.add_argument("--pace", choices=[pace.value for pace in Pace])
    commands.add_parser("with").add_argument("rest", nargs=argparse.REMAINDER)
    words = sys.argv[1:]
    parser.parse_args([*words[1:], "--help"] if words[0] == "help" else words)
"#;

fn python(cli: &str) -> [(&str, &str); 4] {
    let main = ("kiln/__main__.py", "from .cli import main\nmain()\n");
    [PYPROJECT, ("kiln/__init__.py", "def fire(): ...\n"), main, ("kiln/cli.py", cli)]
}

#[test]
fn argparse_behind_runners_prompts_and_placeholders() {
    let page = r#"```bash
kiln --quiet fire -vv --pa=slow | grep --color x && kiln with ls --all
kiln <command> --help; kiln fire --pace "$PACE" [--flags]
kiln melt <- false
kiln fire --quiet <- false
sudo uv run --frozen kiln fire --pace brisk <- false
uvx kiln@1.0.0 cool --ice <- false
uvx kiln@0.9 cool --snow
uv run --with kiln==0.9 kiln cool --snow
kiln fire --pace SLOW; kiln fire --pace mode; kiln action --help; kiln failed
python3 -m kiln burn <- false
npx kiln burn
# Wrong:
kiln explode
```

```console
$ kiln fire \
    --fan <- false
kiln fired --well
```

Run `kiln abort` to stop. <- false

There is no `kiln undo`.

| Task | Command |
|---|---|
| count | `kiln fire \| wc -l` |
"#;
    assert_marked(&python(ARGPARSE), page);
}

#[test]
fn a_parser_that_plugins_may_add_to_refutes_nothing() {
    let cli = "import argparse, hooks\ndef main():\n    parser = argparse.ArgumentParser()\n    hooks.extend(parser)\n    parser.parse_args()\n";
    let report = Forge::new(&python(cli)).skill(&[], "```sh\nkiln --fan\n```\n").report("verify", &[]);
    assert_eq!(tally(&report, "commands"), [0, 0, 1]);
    assert_eq!(report["result"], "inconclusive");
}

#[test]
fn choices_that_change_under_another_name_refute_nothing() {
    let cli = "import argparse\nPACES = ['slow']\ndef add(all): all.append('fast')\nadd(PACES)\ndef main():\n    \
        parser = argparse.ArgumentParser()\n    parser.add_argument('--pace', choices=PACES)\n    parser.parse_args()\n";
    assert_marked(&python(cli), "```sh\nkiln --pace fast\nkiln --fan <- false\n```");
}

#[test]
fn click_with_its_derived_names() {
    let cli = r#"import click
@click.group()
def main(): ...
@main.command()
@click.option("--fan/--no-fan")
@click.option("--pace", type=click.Choice(["slow"]), hidden=True)
def cool_down(fan, pace): ...
@main.command(context_settings=dict(ignore_unknown_options=True))
def shell(): ...
"#;
    let page = "```sh
kiln cool-down --no-fan --pace slow; kiln shell --anything
kiln cool-down --pac slow <- false
kiln cool-down --pace fast <- false
kiln warm <- false
```";
    assert_marked(&python(cli), page);
}

#[test]
fn typer_with_flags_from_parameters() {
    let cli = r#"import typer
from typing import Annotated
main, racks = typer.Typer(), typer.Typer()
main.add_typer(racks, name="rack")
@main.command()
def fire(pot: str, dry_run: bool = False, heat: Annotated[int, typer.Option("--temp", "-t")] = 1): ...
@racks.command("ls")
def list_racks(): ...
"#;
    let page = "```sh
kiln fire bowl --no-dry-run -t 3; kiln rack ls
kiln fire bowl --heat 3 <- false
kiln rack rm <- false
```";
    assert_marked(&python(cli), page);
}

const PACKAGE: (&str, &str) = ("package.json", r#"{"name": "kiln", "main": "cli.js", "bin": "cli.js"}"#);

#[test]
fn commander_with_an_alias() {
    let cli = r#"import { Command } from "commander"
const program = new Command().option("-q, --quiet")
program.command("fire <pot>").alias("bake").option("--no-vent").action(() => {})
program.parse()
"#;
    let page = "```sh
npx -y kiln bake bowl --no-vent --quiet; pnpm dlx kiln help fire
bunx kiln melt <- false
kiln fire bowl --fan <- false
```";
    assert_marked(&[PACKAGE, ("cli.js", cli)], page);
}

#[test]
fn flags_that_a_callback_may_compute_open_the_parser() {
    let cli = "import { program } from 'commander'\nObject.keys(all).forEach((key) => program.option('--' + key))\nprogram.parse()\n";
    assert_marked(&[PACKAGE, ("cli.js", cli)], "```sh\nkiln --fan\n```");
}

#[test]
fn commanders_own_program_in_an_installed_package() {
    let sandbox = Sandbox::new();
    let cli = "const { program } = require('commander')\nrequire('./flags')(program)\nprogram.parse(process.argv)\n";
    let files = [
        PACKAGE,
        ("cli.js", cli),
        ("flags.js", "module.exports = function (program) { program.option('--vent') }\n"),
        ("plugin.js", "exports.add = (program) => program.option('--later')\n"),
    ];
    files.iter().for_each(|(name, text)| _ = sandbox.write(&format!("node_modules/kiln/{name}"), text));
    skill(&sandbox, "pots", "```sh\nkiln --vent --later --fan\n```\n");
    let verify = || sandbox.run(&["verify", "pots", "--format=json"]).json()["skills"][0].take();
    assert_eq!(tally(&verify(), "commands"), [1, 1, 1]);
    sandbox.write("node_modules/kiln/cli.js", cli.replace("./flags", "plugins"));
    assert_eq!(tally(&verify(), "commands"), [0, 0, 3]);
}

#[test]
fn oclif_by_its_manifest() {
    let package = r#"{"name": "kiln", "bin": {"kiln": "run.js"}, "oclif": {"topicSeparator": " "}}"#;
    let manifest = r#"{"commands": {"rack:list": {"id": "rack:list", "strict": true, "args": {},
        "flags": {"pace": {"name": "pace", "type": "option", "char": "p", "options": ["slow"]}}}}}"#;
    let page = "```sh
kiln rack list -p slow
kiln rack list --fan <- false
kiln rack list --pace fast <- false
```";
    assert_marked(&[("package.json", package), ("run.js", ""), ("oclif.manifest.json", manifest)], page);
}

#[test]
fn clap_with_flattened_arguments_and_an_enum_of_values() {
    let main = ("src/main.rs", "mod cli;\nfn main() { cli::Cli::parse(); }\n");
    let cli = r#"#[derive(clap::Parser)]
pub struct Cli { #[command(subcommand)] command: Command }
#[derive(clap::Subcommand)]
enum Command { CoolDown(Cooling) }
#[derive(clap::Args)]
struct Cooling { #[arg(short, long, value_enum)] pace: Pace, #[command(flatten)] common: Common }
#[derive(clap::Args)]
struct Common { #[arg(long = "pretend")] dry_run: bool }
#[derive(clap::ValueEnum, Clone)]
enum Pace { VerySlow }
"#;
    let page = "```sh
kiln cool-down -p very-slow --pretend
kiln cool-down --dry-run <- false
kiln cool-down --pace fast <- false
kiln warm <- false
```";
    assert_marked(
        &[("Cargo.toml", "[package]\nname = 'kiln'\n[dependencies]\nclap = '4'\n"), main, ("src/cli.rs", cli)],
        page,
    );
}

#[test]
fn without_a_parser_a_flag_must_be_spelled_unless_the_package_is_a_launcher() {
    let cli = ("cli.js", "const known = { dryRun: true }\nrun(process.argv, known)\n");
    assert_marked(&[PACKAGE, cli], "```sh\nkiln any --dry-run -x\nkiln any --max-retries 2 <- false\n```");
    let launcher = r#"{"name": "kiln", "bin": "cli.js", "optionalDependencies": {"@kiln/linux-x64": "1"}}"#;
    let installer = r#"{"name": "kiln", "bin": "cli.js", "scripts": {"postinstall": "node get.js"}}"#;
    let forwarder = ("cli.js", "spawnSync(binary, process.argv.slice(2))\n");
    for files in [
        [("package.json", launcher), cli],
        [("package.json", installer), cli],
        [PACKAGE, forwarder],
        [PACKAGE, ("cli.js", "import 'oven/cli'\n")],
    ] {
        assert_marked(&files, "```sh\nkiln any --max-retries 2\n```");
    }
}

#[test]
fn a_program_that_is_not_at_hand_is_listed() {
    let forge = Forge::new(&python(ARGPARSE));
    let report = forge.skill(&[], "```sh\ncd pots && glazer --mix | cat\n```\n").report("verify", &[]);
    assert!(report["excluded"].to_string().contains("the command lines of glazer\""), "{}", report["excluded"]);
}

#[test]
fn a_command_or_flag_that_goes_is_one_change_in_drift() {
    let forge = Forge::new(&python(ARGPARSE));
    forge.skill(&[entry("fire kiln/__init__.py:1")], "```sh\nkiln cool\nkiln fire --pace slow\nkiln melt\n```\n");
    forge.commit(&[("kiln/cli.py", &ARGPARSE.replace("cool", "chill").replace("--pace", "--speed"))]);
    assert_eq!(accusations(&forge.report("drift", &[])), ["word-removed --pace", "word-removed kiln cool"]);
}
