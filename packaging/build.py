#!/usr/bin/env python3
"""Builds this platform's part of a release into a folder: a wheel, an archive, and the archive's checksum.

Usage: build.py FOLDER. It needs Rust, and the packages of requirements.txt.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DOCUMENTS = ["README.md", "LICENSE-APACHE", "LICENSE-MIT"]
GLIBC_2_17 = ["--zig", "--compatibility", "manylinux2014"]
# So that it starts where the Visual C++ runtime is not installed.
STATIC_ON_WINDOWS = {"CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS": "-C target-feature=+crt-static"}


def build_wheel(folder: Path, scratch: Path) -> Path:
    portable = GLIBC_2_17 if sys.platform == "linux" else []
    command = ["maturin", "build", "--release", *portable, "--out", str(scratch)]
    environment = {**os.environ, **STATIC_ON_WINDOWS, "MATURIN_NO_MISSING_BUILD_BACKEND_WARNING": "1"}
    subprocess.run(command, cwd=ROOT, env=environment, check=True)
    [wheel] = scratch.glob("*.whl")
    return Path(shutil.copy(wheel, folder))


def build_archive(wheel: Path, folder: Path, scratch: Path) -> Path:
    """The archive holds the wheel's own binary, so that both are one build."""
    target = subprocess.check_output(["rustc", "--print", "host-tuple"], cwd=ROOT, text=True).strip()
    contents = scratch / f"skf-audit-{target}"
    contents.mkdir()
    with zipfile.ZipFile(wheel) as packed:
        [script] = [name for name in packed.namelist() if ".data/scripts/" in name]
        binary = contents / Path(script).name
        binary.write_bytes(packed.read(script))
    binary.chmod(0o755)
    for document in DOCUMENTS:
        shutil.copy(ROOT / document, contents)
    kind = "zip" if sys.platform == "win32" else "gztar"
    return Path(shutil.make_archive(str(folder / contents.name), kind, scratch, contents.name))


def write_checksum(archive: Path) -> None:
    digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    Path(f"{archive}.sha256").write_bytes(f"{digest}  {archive.name}\n".encode())


def main(folder: Path, scratch: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    wheel = build_wheel(folder, scratch)
    write_checksum(build_archive(wheel, folder, scratch))


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]).resolve(), Path(temporary))
