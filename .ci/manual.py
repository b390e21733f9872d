#!/usr/bin/env python3
"""Runs the commands that the manual shows, and compares the manual with what the binary gives.

Usage: manual.py BINARY [--write] [PAGE]...

--write puts the binary's output into the manual. The README and the guides download three small packages.

  a ```console block      each line after `$ ` runs in one shell for the whole page, at the top of a copy of fixtures/
  <!-- fields: N T -->    is followed by a table of the type T in the schema N
  docs/rules.md, docs/schemas/ and docs/finding.svg are generated whole
"""

import argparse
import difflib
import html
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
SCHEMAS = ["report", "verdict", "config", "lock"]
CONSOLE = re.compile(r"(?ms)^```console\n(.*?)^```$")
COMMAND = re.compile(r"(?m)^\$ ((?:.*\\\n)*.*)\n")
FIELDS = re.compile(r"(?m)^(<!-- fields: (\w+) (\w+) -->\n)(?:\|.*\n)*")
# Which downloads are announced depends on the cache, and their order on threads.
PROGRESS = re.compile(r"(?m)^(download|resolve|history): .*\n")
COLUMNS = 112
SEPARATOR = "\x1e"
PICTURED = "skf-audit verify skills/http-client --fetch"
COLOURS = {"31": "#ff7b72", "91": "#ff7b72", "32": "#7ee787", "33": "#e3b341", "94": "#79c0ff", "96": "#56d4dd"}
Schema = dict[str, Any]


def outputs(binary: Path, commands: list[str]) -> list[str]:
    """What each command prints, when all run in one shell."""
    with tempfile.TemporaryDirectory() as temporary:
        top = Path(temporary).resolve()
        shutil.copytree(ROOT / "fixtures", top / "skf-audit/fixtures", ignore=shutil.ignore_patterns("accuracy"))
        environment = {name: value for name, value in os.environ.items() if name not in ("VIRTUAL_ENV", "CONDA_PREFIX")}
        environment |= {"PATH": f"{binary.parent}{os.pathsep}{os.environ['PATH']}", "COLUMNS": str(COLUMNS), "TMPDIR": str(top)}
        # The separator must not change what `echo $?` prints next.
        script = "".join(f"{command}\nstatus=$?; printf '{SEPARATOR}'; (exit $status)\n" for command in commands)
        shell = ["bash", "-c", f"exec 2>&1\n{script}"]
        printed = subprocess.run(shell, cwd=top / "skf-audit", env=environment, capture_output=True, text=True, check=False)
    stable = re.sub(rf"{re.escape(str(top))}/[^/\s]+", "…", printed.stdout)
    return [re.sub(r"(?m) +$", "", PROGRESS.sub("", output)) for output in stable.split(SEPARATOR)]


def with_outputs(binary: Path, page: str) -> str:
    printed = iter(outputs(binary, [command for block in CONSOLE.findall(page) for command in COMMAND.findall(block)]))

    def replay(block: re.Match[str]) -> str:
        return "```console\n" + "".join(f"$ {command}\n{next(printed)}" for command in COMMAND.findall(block[1])) + "```"

    return CONSOLE.sub(replay, page)


def field_rows(schema: Schema, of: Schema, prefix: str = "") -> Iterator[str]:
    for name, field in of["properties"].items():
        named = schema.get("$defs", {}).get(field.get("items", field).get("$ref", "").split("/")[-1], {})
        about = " ".join(field.get("description", named.get("description", "")).split()).replace("|", "\\|")
        yield f"| `{prefix}{name}` | {about} |\n"
        if schema["title"].endswith(".toml") and "properties" in named:
            yield from field_rows(schema, named, f"{name}.")


def with_fields(schemas: dict[str, Schema], page: str) -> str:
    def table(marker: re.Match[str]) -> str:
        schema = schemas[marker[2]]
        of = schema if marker[3] == "top" else schema["$defs"][marker[3]]
        return f"{marker[1]}| Key | Holds |\n|---|---|\n" + "".join(field_rows(schema, of))

    return FIELDS.sub(table, page)


def coloured(line: str) -> str:
    spans, style, room = "", "", COLUMNS
    for codes, text in re.findall(r"(?:\x1b\[([\d;]*)m)?([^\x1b]*)", line):
        for code in codes.split(";") if codes else []:
            colour = f"fill:{COLOURS[code]};" if code in COLOURS else ""
            style = "" if code == "0" else style + ("font-weight:bold;" if code == "1" else colour)
        shown = text if len(text) <= room else f"{text[: room - 1]}…" * (room > 0)
        room -= len(shown)
        spans += f'<tspan style="{style}">{html.escape(shown)}</tspan>' if shown else ""
    return spans


def picture(binary: Path) -> str:
    """One finding of a run, as a terminal shows it that cuts long lines."""
    printed = outputs(binary, ["cd fixtures/guides/collection", f"CLICOLOR_FORCE=1 {PICTURED}"])[1]
    finding = next(part for part in printed.split("\n\n") if "signature-mismatch" in part)
    lines = [f"$ {PICTURED}", *finding.splitlines()]
    width = 40 + round(8.45 * COLUMNS)
    rows = "".join(f'<text x="20" y="{32 + 20 * number}" xml:space="preserve">{coloured(line)}</text>\n' for number, line in enumerate(lines))
    frame = f'viewBox="0 0 {width} {30 + 20 * len(lines)}" font-family="ui-monospace, Menlo, Consolas, monospace" font-size="14"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {frame} fill="#e6edf3">\n<rect width="100%" height="100%" rx="8" fill="#0d1117"/>\n{rows}</svg>\n'


def dead_links(page: Path) -> Iterator[str]:
    prose = re.sub(r"(?ms)^(`{3,}).*?^\1$|`[^`\n]*`", "", page.read_text())
    for target, _, anchor in (link.partition("#") for link in re.findall(r"\]\(([^):]+)\)", prose)):
        file = page.parent / target if target else page
        headings = re.findall(r"(?m)^#+ (.*)", file.read_text()) if anchor and file.is_file() else []
        anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
        if not file.exists() or anchor and anchor not in anchors:
            yield f"{page.relative_to(ROOT)}: the link to {target}#{anchor} leads nowhere"


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=lambda path: Path(path).resolve())
    parser.add_argument("--write", action="store_true")
    parser.add_argument("pages", nargs="*", type=lambda path: Path(path).resolve())
    options = parser.parse_intermixed_args()

    def printed(*arguments: str) -> str:
        return subprocess.check_output([options.binary, *arguments], text=True)

    texts = {name: printed("schema", name) for name in SCHEMAS}
    schemas = {name: json.loads(text) for name, text in texts.items()}
    current = {ROOT / f"docs/schemas/{name}.schema.json": text for name, text in texts.items()}
    current[ROOT / "docs/rules.md"] = printed("rules", "--format", "markdown")
    everything = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("src/**/*.md")]
    pages = [page for page in options.pages or everything if page not in current]
    with ThreadPoolExecutor(3) as pool:
        current |= zip(pages, pool.map(lambda page: with_fields(schemas, with_outputs(options.binary, page.read_text())), pages))
    if not options.pages:
        current[ROOT / "docs/finding.svg"] = picture(options.binary)

    faults = []
    for file, text in current.items():
        stored = file.read_text() if file.exists() else ""
        if options.write:
            file.write_text(text)
        elif stored != text:
            faults.append("".join(difflib.unified_diff(stored.splitlines(True), text.splitlines(True), str(file), "the binary")))
    faults += (link for page in everything for link in dead_links(page))
    print("\n".join(faults) or f"{len(current)} files of the manual are current")
    return not faults


if __name__ == "__main__":
    sys.exit(not main())
