#!/usr/bin/env python3
"""Compares the releases that skf-audit reads with those that each registry's own client installs.

Usage: installs.py BINARY CURRENT. CURRENT is a folder with a current python, pip, node and npm. skf-audit gets the
clients on PATH, which may be older. It reaches the registries, and runs no package's code.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

Releases = set[tuple[str, str]]

# Install lines of public skills and, for cargo, after the crates' own manuals, each with the modules that it supplies.
PYPI = {
    "pip install fastapi uvicorn": "fastapi uvicorn",
    "pip install requests pandas numpy": "requests pandas numpy",
    "uv pip install numpy scipy matplotlib": "numpy scipy matplotlib",
    "pip install mcp pydantic": "mcp pydantic",
    "pip install flask flask-cors": "flask flask_cors",
    "uv pip install awscli pydantic": "awscli pydantic",
    "pip install pandas numpy pydicom": "pandas numpy pydicom",
    "pip install tokenizers transformers": "tokenizers transformers",
    'uv pip install "qiskit[visualization]" matplotlib': "qiskit matplotlib",
    "pip install packaging ninja": "packaging ninja",
}
NPM = {
    "npm install react@17 react-dom@17": "react react-dom",
    "npm install @modelcontextprotocol/sdk zod": "@modelcontextprotocol/sdk zod",
    "npm install @clerk/backend hono": "@clerk/backend hono",
    "npm install valibot@1.1.0 @hono/valibot-validator@0.5.3": "valibot @hono/valibot-validator",
    "npm install ai @ai-sdk/openai": "ai @ai-sdk/openai",
    "npm install typia @hono/typia-validator@0.1.2": "typia @hono/typia-validator",
    "npm install arktype @hono/arktype-validator@2.0.1": "arktype @hono/arktype-validator",
    # The same in the other order, in which npm keeps to the peer's range.
    "npm install @hono/arktype-validator@2.0.1 arktype": "arktype @hono/arktype-validator",
    "npm install react@^19 react-dom@^19": "react react-dom",
    "npm install drizzle-orm postgres dotenv": "drizzle-orm postgres dotenv",
    "npm install motion clsx tailwind-merge": "motion clsx tailwind-merge",
    "npm install react-hook-form zod @hookform/resolvers": "react-hook-form zod @hookform/resolvers",
}
CARGO = {
    "cargo add aho-corasick": "aho_corasick",
    "cargo add bstr": "bstr",
    "cargo add clap --features derive": "clap",
    "cargo add jiff": "jiff",
    "cargo add pulldown-cmark --no-default-features --features=simd": "pulldown_cmark",
    "cargo add regex": "regex",
    "cargo add strsim": "strsim",
    "cargo add walkdir": "walkdir",
    "cargo add serde-json": "serde_json",
    "cargo add rust-ini": "ini",
}


def run(command: list[str], folder: Path, path: str = os.environ["PATH"]) -> None:
    environment = {**os.environ, "PATH": path, "SKF_AUDIT_CACHE": str(folder.parent / "cache")}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{shlex.join(command)} failed:\n{done.stdout}{done.stderr}")


def normalised(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def arguments(line: str) -> list[str]:
    return shlex.split(re.split(" (?:install|add) ", line)[1])


def by_pip(line: str, folder: Path, path: str) -> Releases:
    options = ["--dry-run", "--ignore-installed", "--only-binary=:all:", "--report=report.json"]
    run(["python", "-m", "pip", "install", *options, *arguments(line)], folder, path)
    described = [item["metadata"] for item in json.loads((folder / "report.json").read_text())["install"]]
    return {(normalised(release["name"]), release["version"]) for release in described}


def by_npm(line: str, folder: Path, path: str) -> Releases:
    (folder / "package.json").write_text("{}")
    run(["npm", "install", "--package-lock-only", "--ignore-scripts", "--no-audit", *arguments(line)], folder, path)
    places = json.loads((folder / "package-lock.json").read_text())["packages"].items()
    return {(normalised(place.rpartition("node_modules/")[2]), found["version"]) for place, found in places if place}


def by_cargo(line: str, folder: Path, path: str) -> Releases:
    for command in (["init", "--lib", "--vcs=none", "--name=reader"], ["add", *arguments(line)], ["generate-lockfile"]):
        run(["cargo", *command], folder, path)
    crates = tomllib.loads((folder / "Cargo.lock").read_text())["package"]
    return {(normalised(crate["name"]), crate["version"]) for crate in crates}


@dataclass(frozen=True)
class Registry:
    lines: dict[str, str]
    language: str
    import_of: str
    install: Callable[[str, Path, str], Releases]


REGISTRIES = [
    Registry(PYPI, "python", "import {1}", by_pip),
    Registry(NPM, "ts", "import * as m{0} from '{1}';", by_npm),
    Registry(CARGO, "rust", "use {1} as m{0};", by_cargo),
]


def agrees(binary: str, path: str, scratch: Path, registry: Registry, line: str) -> bool:
    folder, modules = Path(tempfile.mkdtemp(dir=scratch)), registry.lines[line].split()
    imports = "\n".join(registry.import_of.format(*numbered) for numbered in enumerate(modules))
    (folder / "skill.md").write_text(f"```sh\n{line}\n```\n```{registry.language}\n{imports}\n```\n")
    run([binary, "lock", "skill.md"], folder)
    locked = tomllib.loads((folder / "skf-audit.lock").read_text()).get("release", [])
    read = {(normalised(release["name"]), release["version"]) for release in locked}
    installed = registry.install(line, folder, path)
    # The types of a package that has none are read too, though no line installs them.
    read = {(name, version) for name, version in read if not name.startswith("@types/") or name in dict(installed)}
    if len(read) < len(modules) or not read <= installed:
        namesakes = {release for release in installed if release[0] in dict(read)}
        print(f"{line}: read {sorted(read)}, installed {sorted(namesakes)}")
        return False
    return True


def main(binary: str, current: str, scratch: Path) -> bool:
    path = os.pathsep.join([current, os.environ["PATH"]])
    cases = [(registry, line) for registry in REGISTRIES for line in registry.lines]
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda case: agrees(binary, path, scratch, *case), cases))
    print(f"{sum(results)} of {len(results)} install lines are read at the releases that their client installs")
    return all(results)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as top:
        sys.exit(not main(*map(os.path.abspath, sys.argv[1:3]), Path(top)))
