#!/usr/bin/env python3
"""Say why skf-audit misses the faults that are planted in packages' own examples.

  benches/misses.py BINARY [--verbose] pypi:numpy==2.4.6 npm:rxjs@7.8.2 ...

The examples and the plants are those of `../shared/acceptance/examples.py`. Each miss is counted under the reason of
the last unverifiable claim on its line, with the names in that reason left out.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "shared" / "acceptance"))
from examples import Corpus, place  # noqa: E402

Place = tuple[int, int]


def place_of(location: dict[str, Any]) -> Place:
    return place(location["file"], location["line"] - 1)


def verify(binary: str, corpus: Corpus, codes: list[str]) -> tuple[dict[Place, str], dict[Place, str]]:
    """The message of each grave finding, and the reason of each unverifiable claim."""
    with tempfile.TemporaryDirectory() as scratch:
        skill = corpus.write_skill(Path(scratch) / "examples", codes)
        argv = [binary, "verify", skill, "--environment", corpus.environment, "--format", "json"]
        report = json.loads(subprocess.run(argv, capture_output=True, text=True).stdout)
    report = report["skills"][0] if "skills" in report else report
    grave = [finding for finding in report["findings"] if finding["severity"] in ("Critical", "High")]
    accused = {place_of(at): it["message"] for it in grave for at in [it["location"], *it.get("repeats", [])]}
    doubted = [check for check in report["checks"] if check["verdict"] == "unverifiable"]
    return accused, {place_of(check["location"]): check["reason"] for check in doubted}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("packages", nargs="+")
    parser.add_argument("--verbose", action="store_true", help="print each miss")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    reasons: Counter[str] = Counter()
    planted: Counter[str] = Counter()
    missed: Counter[str] = Counter()
    for corpus in (Corpus(package, options.seed) for package in options.packages):
        for (index, line), message in verify(options.binary, corpus, corpus.true)[0].items():
            print(f"false alarm: {corpus.true[index].splitlines()[line - 1].strip()}\n    {message}")
        accused, doubted = verify(options.binary, corpus, [plant["code"] for plant in corpus.plants])
        for index, plant in enumerate(corpus.plants):
            planted[plant["kind"]] += 1
            if (index, plant["line"]) in accused:
                continue
            reason = doubted.get((index, plant["line"]), "in silence")
            missed[plant["kind"]] += 1
            reasons[re.sub(r"`[^`]*`|\S+\.(py|pyi|ts|js)\b", "…", reason)] += 1
            if options.verbose:
                print(f"{plant['kind']}: {plant['code'].splitlines()[plant['line'] - 1].strip()[:100]}  # {reason}")
    for reason, count in reasons.most_common():
        print(f"{count:5}  {reason}")
    shares = ", ".join(f"{kind} {1 - missed[kind] / total:.0%}" for kind, total in sorted(planted.items()))
    print(f"{planted.total() - missed.total()} of {planted.total()} found: {shares}")


if __name__ == "__main__":
    main()
