#!/usr/bin/env python3
"""Measure skf-audit with hyperfine. Every figure is a ratio of two commands in one run.

  speed.py peer BINARY SOURCE LANGUAGE [SKILL]   verify against `ast-grep outline` on the same source
  speed.py examples BINARY VENV python SKILL     verify against ty and basedpyright on the skill's Python fences
  speed.py scale BINARY                          time and memory at ten times the size
  speed.py wild BINARY EARLIER                   verify on the skills of ../shared/wild, against an earlier binary

Without SKILL, SOURCE must be a git checkout of Python code, and a skill with every definition is written for it.
"""

import argparse
import ast
import json
import os
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

Entry = dict[str, object]
Command = list[str | Path]


def entry(name: str, file: str, line: int, params: list[str] | None = None) -> Entry:
    labels = {"confidence": "T1-low", "signature_source": "T1-low", "extraction_method": "source-read"}
    return {"export_name": name, "source_file": file, "source_line": line, "params": params, **labels}


def definitions(body: list[ast.stmt], file: str, owner: str = "") -> Iterator[Entry]:
    for node in body:
        if isinstance(node, ast.ClassDef):
            yield entry(owner + node.name, file, node.lineno)
            yield from definitions(node.body, file, f"{owner}{node.name}.")
        elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)) and not node.name.startswith("_"):
            yield entry(owner + node.name, file, node.lineno, [ast.unparse(node.args)])


def write_skill(project: Path, name: str, source: Path, entries: list[Entry], citations_each: int = 1) -> None:
    pin = subprocess.check_output(["git", "-C", source, "rev-parse", "HEAD"], text=True).strip()
    rows = "".join(f"| `{it['export_name']}` | [SRC:{it['source_file']}:L{it['source_line']}] |\n" for it in entries)
    package = project / "skills" / name
    package.mkdir(parents=True)
    (package / "SKILL.md").write_text(rows * citations_each)
    (package / "metadata.json").write_text(json.dumps({"skill_type": "single", "source_commit": pin}))
    (package / "provenance-map.json").write_text(json.dumps({"entries": entries}, indent=2))


def seconds(commands: list[Command], runs: int) -> list[float]:
    """The median wall time of each command. They take turns, so that a slow spell of the machine hits them alike."""
    with tempfile.NamedTemporaryFile() as results:
        options = ["-N", "-i", "--style=none", "--runs=1", f"--export-json={results.name}"]
        lines = [shlex.join(map(str, command)) for command in commands] * (1 + runs)
        subprocess.run(["hyperfine", *options, *lines], check=True, stderr=subprocess.DEVNULL)
        times = [result["mean"] for result in json.loads(Path(results.name).read_text())["results"]]
    after_warmup = times[len(commands) :]
    return [statistics.median(after_warmup[index :: len(commands)]) for index in range(len(commands))]


def mebibytes(command: Command) -> float:
    """The peak resident memory, by GNU time: a child of this script would inherit the script's own peak."""
    run = subprocess.run(["time", "-f", "%M", *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
    return int(run.stderr.split()[-1]) / 1024


def peer(options: argparse.Namespace, scratch: Path) -> None:
    source: Path = options.source
    if not options.skill:
        trees = {file.relative_to(source).as_posix(): ast.parse(file.read_bytes()) for file in source.rglob("*.py")}
        write_skill(scratch, "all", source, [it for file, tree in trees.items() for it in definitions(tree.body, file)])
    ours: Command = [options.binary, "verify", options.skill or scratch, "--source", source]
    theirs: Command = ["ast-grep", "outline", "--lang", options.language, "--json=stream", source]
    mine, other = seconds([ours, theirs], runs=30)
    print(f"verify {mine:.3f} s, {mebibytes(ours):.0f} MiB; ast-grep {other:.3f} s; ratio {mine / other:.2f}")


def examples(options: argparse.Namespace, scratch: Path) -> None:
    pages = (page.read_text() for page in sorted(options.skill.rglob("*.md")))
    fences = [code for page in pages for code in re.findall(r"(?ms)^```python\n(.*?)^```", page)]
    for index, code in enumerate(fences):
        (scratch / f"e{index}.py").write_text(code)
    ours: Command = [options.binary, "verify", options.skill, "--environment", options.source]
    theirs: Command = ["ty", "check", "--output-format=concise", "--python", options.source, "--project", scratch, scratch]
    mine, other = seconds([ours, theirs], runs=30)
    print(f"{len(fences)} examples: verify {mine:.3f} s, {mebibytes(ours):.0f} MiB; ty {other:.3f} s; ratio {mine / other:.2f}")
    pyright: Command = ["basedpyright", "--pythonpath", options.source / "bin/python", "--project", scratch, scratch]
    mine, other = seconds([ours, pyright], runs=3)
    print(f"basedpyright {other:.1f} s; ratio {mine / other:.3f}")


def wild(options: argparse.Namespace, scratch: Path) -> None:
    sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "shared" / "acceptance"))
    from wild import WILD, install

    skills = json.loads((WILD / "labels.json").read_text())
    runs = [["verify", str(WILD / skill["folder"]), "--environment", str(install(skill["package"]))] for skill in skills]
    scripts = ["; ".join(shlex.join([str(binary), *run]) for run in runs) for binary in (options.binary, options.source)]
    now, before = seconds([["sh", "-c", script] for script in scripts], runs=10)
    print(f"{len(skills)} skills: verify {now:.2f} s; the earlier binary {before:.2f} s; ratio {now / before:.2f}")


def commit(source: Path) -> None:
    identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid"]
    for step in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "library"]):
        subprocess.run(["git", "-C", source, *step], check=True)


def library(source: Path, size: int) -> list[Entry]:
    """Commit `size` functions, a hundred to a file."""
    source.mkdir()
    for file in range(size // 100):
        functions = (f"\ndef f{file}_{index}(a, b=1):\n    return a\n" for index in range(100))
        (source / f"m{file}.py").write_text("".join(functions))
    commit(source)
    return [entry(f"f{n // 100}_{n % 100}", f"m{n // 100}.py", n % 100 * 3 + 2, ["a", "b=1"]) for n in range(size)]


def scale(options: argparse.Namespace, scratch: Path) -> None:
    source = scratch / "source"
    true = library(source, 100_000)
    wrong = [{**it, "source_line": 1, "confidence": "T1"} for it in true]

    def many_skills(project: Path, times: int) -> None:
        for index in range(50 * times):
            write_skill(project, f"s{index}", source, true[index * 100 :][:100])

    def many_fences(project: Path, times: int) -> None:
        write_skill(project, "s", source, true[:100])
        fences = (f"```python\nimport m0\nx = m0.f0_{n % 100}(1, b={n})\n```\n" for n in range(3_000 * times))
        (project / "skills/s/SKILL.md").write_text("".join(fences))

    def many_sections(project: Path, times: int) -> None:
        section = "## Step\n\nCall `m0.f0_1(b=2)`.\n\n```python\nx = x.real\n```\n\n```sh\npython scripts/run.py --fan\n```\n\n"
        script = project / "skills/s/scripts/run.py"
        script.parent.mkdir(parents=True)
        script.write_text("import argparse\nparser = argparse.ArgumentParser()\nparser.add_argument('--fan')\nparser.parse_args()\n")
        (project / "skills/s/SKILL.md").write_text("```python\nimport m0\nx = m0.f0_1(1)\n```\n\n" + section * 1_000 * times)

    def many_plain_skills(project: Path, times: int) -> None:
        for index in range(100 * times):
            fences = (f"```python\nimport m{n}\nm{n}.f{n}_{index % 100}(1, b=2)\n```\n" for n in range(30))
            page = project / f"plugins/p{index // 10}/skills/s{index}/SKILL.md"
            page.parent.mkdir(parents=True)
            page.write_text(f"---\nname: s{index}\ndescription: Use it.\n---\n{''.join(fences)}")

    def many_invented_members(project: Path, times: int) -> None:
        crate, numbers = project / "source", range(2_000 * times)
        (crate / "src").mkdir(parents=True)
        (crate / "Cargo.toml").write_text('[package]\nname = "kiln"\nversion = "1.0.0"\n')
        blocks = "".join(f"impl Kiln {{ pub fn fire{n}(&self) {{}} }}\n" for n in numbers)
        (crate / "src/lib.rs").write_text(f"pub struct Kiln;\n{blocks}")
        commit(crate)
        write_skill(project, "s", crate, [entry(f"Kiln::melt{n}", "src/lib.rs", n + 2) for n in numbers])

    def one_fence(project: Path, tag: str, code: str, files: dict[str, str]) -> None:
        files = {f"source/{name}": text for name, text in files.items()}
        files["skills/s/SKILL.md"] = f"---\nname: s\ndescription: Use it.\n---\n```{tag}\n{code}\n```\n"
        for name, text in files.items():
            (project / name).parent.mkdir(parents=True, exist_ok=True)
            (project / name).write_text(text)

    def near_names(project: Path, times: int) -> None:
        numbers = range(500 * times)
        functions = "".join(f"def fire{n}(): ...\n" for n in numbers)
        one_fence(project, "python", "import kiln\n" + "".join(f"kiln.fyre{n}(1)\n" for n in numbers), {"kiln/__init__.py": functions})

    def run_of_comments(project: Path, times: int) -> None:
        comments = "    # The clay must be dry by now.\n" * (2_000 * times)
        one_fence(project, "python", f"import kiln\nif dry:\n    kiln.fire()\n{comments}kiln.fire()", {"kiln/__init__.py": "def fire(): ...\n"})

    def nested_use(project: Path, times: int) -> None:
        tree = "a::{b, " * (1_000 * times) + "c" + "}" * (1_000 * times)
        crate = {"Cargo.toml": '[package]\nname = "kiln"\n', "src/lib.rs": f"pub fn fire() {{}}\nuse {tree};\n"}
        one_fence(project, "rust", f"use kiln::fire;\nuse kiln::{tree};", crate)

    def stacks_of_each_other(project: Path, times: int) -> None:
        names = [f"s{index}" for index in range(round(50 * times**0.5))]
        for name in names:
            write_skill(project, name, source, [])
            parts = [{"skill_name": part} for part in names]
            (project / f"skills/{name}/provenance-map.json").write_text(json.dumps({"entries": [], "constituents": parts}))

    def one_long_line(project: Path, times: int) -> None:
        write_skill(project, "s", source, wrong[: 1_000 * times])
        (project / "skills/s/provenance-map.json").write_text(json.dumps({"entries": wrong[: 1_000 * times]}))

    shapes: dict[str, Callable[[Path, int], None]] = {
        "entries": lambda project, times: write_skill(project, "s", source, true[: 10_000 * times]),
        "citations": lambda project, times: write_skill(project, "s", source, true[:1000], 30 * times),
        "findings": lambda project, times: write_skill(project, "s", source, wrong[: 10_000 * times]),
        "skills": many_skills,
        "fences": many_fences,
        "sections with a span, a variable and a command": many_sections,
        "plain skills": many_plain_skills,
        "faults, and names near them": near_names,
        "comments in a row": run_of_comments,
        "depth of a Rust `use`": nested_use,
        "invented Rust members": many_invented_members,
        "constituents of stacks that contain each other": stacks_of_each_other,
        "findings as SARIF": lambda project, times: write_skill(project, "s", source, wrong[: 500 * times]),
        "findings in a minified map": one_long_line,
    }
    outputs = {"findings as SARIF": "--format=sarif", "findings in a minified map": "--verbose"}
    for name, write in shapes.items():
        commands: list[Command] = []
        for times in (1, 10):
            project = scratch / f"{name}{times}"
            write(project, times)
            own = project / "source" if (project / "source").exists() else source
            commands.append([options.binary, "verify", project, "--source", own, outputs.get(name, "--format=json")])
        (small, large), (less, more) = seconds(commands, runs=5), map(mebibytes, commands)
        print(f"ten times the {name}: {large:.2f} s, {large / small:.1f} times; {more:.0f} MiB, {more / less:.1f} times")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["peer", "examples", "scale", "wild"])
    parser.add_argument("binary", type=os.path.abspath)
    parser.add_argument("source", nargs="?", type=Path)
    parser.add_argument("language", nargs="?", default="python")
    parser.add_argument("skill", nargs="?", type=Path)
    options = parser.parse_args()
    if options.measure in ("peer", "wild") and not options.source:
        parser.error("peer needs a SOURCE, and wild an EARLIER binary")
    if options.measure == "examples" and not options.skill:
        parser.error("examples needs a VENV and a SKILL")
    with tempfile.TemporaryDirectory() as scratch:
        {"peer": peer, "examples": examples, "scale": scale, "wild": wild}[options.measure](options, Path(scratch))


if __name__ == "__main__":
    main()
