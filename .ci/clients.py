#!/usr/bin/env python3
"""Has skf-audit download through the real pip and npm, from wheels and tarballs that are made here.

Usage: clients.py BINARY. It needs pip and npm, and reaches no other machine.
"""

import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PAGE = """---
name: pots
description: Use when firing pots.
---
```python
from kiln import melt
```
```ts
import { melt } from "kiln";
```
"""
CASES = {
    "pypi:kiln==1.0": "no `melt` in kiln 1.0",
    "pypi:kiln==1.1": "no `melt` in kiln 1.1",
    "pypi:kiln==1.2": "no `melt` in kiln 1.2",
    "pypi:kiln": "2.0 has no wheel",
    "pypi:kiln==9": "no such version",
    "pypi:clay": "1.0 has no wheel",
    "pypi:glaze": "no such package",
    "npm:kiln@^1": "no `melt` in kiln 1.0.0",
    "npm:kiln@9": "no such version",
    "npm:glaze": "no such package",
}
OFFLINE = {
    "pypi:kiln==1.0": CASES["pypi:kiln==1.0"],
    "npm:kiln@^1": CASES["npm:kiln@^1"],
    "pypi:slip": "pip cannot reach its registry",
    "npm:slip": "npm cannot reach its registry",
}
NO_INDEX = {"pypi:slip": OFFLINE["pypi:slip"]}


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


def wheel(folder: Path, version: str, tag: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(folder / f"kiln-{version}-{tag}.whl", "w") as archive:
        archive.writestr("kiln/__init__.py", "def fire(): ...\n")
        metadata = f"Metadata-Version: 2.1\nName: kiln\nVersion: {version}\nRequires-Python: >=3.13\n"
        archive.writestr(f"kiln-{version}.dist-info/METADATA", metadata)
        archive.writestr(f"kiln-{version}.dist-info/WHEEL", f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n")
        archive.writestr(f"kiln-{version}.dist-info/RECORD", "")


def tarball(file: Path, files: dict[str, str]) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with tarfile.open(file, "w:gz") as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(f"package/{name}")
            entry.size = len(text)
            archive.addfile(entry, io.BytesIO(text.encode()))


def publish(served: Path, address: str, trap: Path) -> None:
    """Each package that could run code would make the file `trap`."""
    wheel(served / "simple/kiln", "1.0", "py3-none-any")
    wheel(served / "simple/kiln", "1.1", "cp313-none-any")
    wheel(served / "simple/kiln", "1.2", "cp39-abi3-win_amd64")
    for name in ("kiln/kiln-2.0", "clay/clay-1.0"):
        tarball(served / f"simple/{name}.tar.gz", {"setup.py": f"open({str(trap)!r}, 'w')"})
    scripts = dict.fromkeys(["prepack", "prepare", "install"], f"touch {trap}")
    manifest = {"name": "kiln", "version": "1.0.0", "scripts": scripts}
    tarball(served / "kiln.tgz", {"package.json": json.dumps(manifest), "index.d.ts": "export function fire(): void;"})
    versions = {"1.0.0": {**manifest, "dist": {"tarball": f"{address}/kiln.tgz"}}}
    (served / "kiln").write_text(json.dumps({"name": "kiln", "dist-tags": {"latest": "1.0.0"}, "versions": versions}))


def failures(binary: str, scratch: Path, address: str, cases: dict[str, str], **settings: str) -> int:
    kept = {name: value for name, value in os.environ.items() if name == "PATH" or name.startswith("PYENV")}
    registries = {"PIP_INDEX_URL": f"{address}/simple", "PIP_CONFIG_FILE": os.devnull, "npm_config_registry": address}
    environment = {**kept, **registries, **settings, "HOME": str(scratch / "home")}
    count = 0
    for package, expected in cases.items():
        command = [binary, "verify", "pots", "--package", package]
        run = subprocess.run(command, cwd=scratch, env=environment, capture_output=True, text=True, check=False)
        if expected not in run.stdout + run.stderr:
            print(f"{package}: no {expected!r} in\n{run.stdout}{run.stderr}")
            count += 1
    return count


def main(binary: str, scratch: Path) -> bool:
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=str(scratch / "served")))
    address = f"http://127.0.0.1:{server.server_port}"
    publish(scratch / "served", address, scratch / "ran")
    (scratch / "pots").mkdir()
    (scratch / "pots/SKILL.md").write_text(PAGE)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    failed = failures(binary, scratch, address, CASES)
    server.shutdown()
    server.server_close()
    failed += failures(binary, scratch, address, OFFLINE)
    failed += failures(binary, scratch, address, NO_INDEX, PIP_NO_INDEX="1")
    ran = (scratch / "ran").exists()
    total = len(CASES) + len(OFFLINE) + len(NO_INDEX)
    print(f"{total - failed} of {total} downloads end as they should; package code {'ran' if ran else 'never ran'}")
    return not failed and not ran


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(not main(os.path.abspath(sys.argv[1]), Path(folder)))
