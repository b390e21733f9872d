#!/usr/bin/env python3
"""Locks a copy of some skills, and checks that two empty caches then give the same findings.

Usage: locked.py BINARY SKILL... It reaches the registries.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path


def run(binary: str, project: Path, arguments: list[str]) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as cache:
        command, environment = [binary, *arguments], {**os.environ, "SKF_AUDIT_CACHE": cache}
        done = subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True, check=False)
    if done.returncode == 1:
        sys.exit(f"{arguments[0]} halted:\n{done.stderr}")
    return done


def main(binary: str, skills: list[str], project: Path) -> bool:
    for skill in skills:
        shutil.copytree(skill, project / Path(skill).name)
    run(binary, project, ["lock"])
    first, second = (run(binary, project, ["verify", "--fetch", "--locked", "--format=json"]).stdout for _ in range(2))
    releases = (project / "skf-audit.lock").read_text().count("[[release]]")
    findings = sum(len(skill["findings"]) for skill in json.loads(first)["skills"])
    print(f"{releases} locked releases, {findings} findings; the reports {'agree' if first == second else 'differ'}")
    return first == second and releases > 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as top:
        sys.exit(not main(os.path.abspath(sys.argv[1]), sys.argv[2:], Path(top) / "project"))
