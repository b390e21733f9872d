#!/usr/bin/env python3
"""Kills skf-audit, or fills its disk, at each step that writes; and races it against a writer that locks as SKF does.

Usage: faults.py BINARY. It needs Linux, git and strace.
"""

import fcntl
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

Files = dict[str, bytes]
Check = tuple[str, Callable[[], None]]

SOURCE = "def fire(): ...\n\n\ndef cool(): ...\n"
LEDGER = "records/gaps.json"
WRITING_CALLS = "/^(open(at)?|mkdir(at)?|flock|fchmod|write|f(data)?sync|rename(at2?)?|unlink(at)?)$"
KILL, FULL_DISK = "signal=KILL", "error=ENOSPC"
ENVIRONMENT = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}


class Failure(Exception):
    """A promise was broken."""


def expect(holds: bool, otherwise: str) -> None:
    if not holds:
        raise Failure(otherwise)


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def files_of(project: Path) -> Files:
    return {str(path.relative_to(project)): path.read_bytes() for path in project.rglob("*") if path.is_file()}


def commit(library: Path, source: str) -> str:
    write(library / "a.py", source)
    git = ["git", "-C", str(library), "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "change"]):
        subprocess.run(git + arguments, env=ENVIRONMENT, check=True)
    return subprocess.check_output([*git, "rev-parse", "HEAD"], env=ENVIRONMENT, text=True).strip()


def write_skill(project: Path, name: str, pin: str, lines: dict[str, int], tier: str = "T1-low") -> None:
    """A skill that was read by eye, so any other `tier` is a wrong label in its map and its metadata."""
    anchor = {"source_repo": "https://example.invalid/kiln", "source_commit": pin}
    labels = {"confidence": tier, "signature_source": tier, "extraction_method": "source-read"}
    entries = [{"export_name": it, "source_file": "a.py", "source_line": at, **labels} for it, at in lines.items()]
    counts = {"t1": len(lines) * (tier == "T1"), "t1_low": len(lines) * (tier == "T1-low")}
    metadata = {"name": name, "exports": list(lines), "confidence_distribution": counts, **anchor}
    rows = "".join(f"| `{it}` | [SRC:a.py:L{at}] |\n" for it, at in lines.items())
    write(project / f"skills/{name}/SKILL.md", rows)
    write(project / f"skills/{name}/references/api.md", rows)
    write(project / f"skills/{name}/metadata.json", json.dumps(metadata))
    write(project / f"forge-data/{name}/provenance-map.json", json.dumps({"entries": entries, **anchor}))


@dataclass(frozen=True)
class Step:
    """The `number`th call of a system call."""

    call: str
    number: int


@dataclass(frozen=True)
class Job:
    """A command that writes, and the project that it starts from."""

    name: str
    command: list[str]
    start: Path

    @contextmanager
    def project(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory() as folder:
            yield shutil.copytree(self.start, Path(folder, "project"))

    def run(self, project: Path, *wrapper: str) -> subprocess.CompletedProcess[str]:
        command = [*wrapper, *self.command]
        return subprocess.run(command, cwd=project, env=ENVIRONMENT, capture_output=True, text=True, timeout=120)

    def inject(self, project: Path, step: Step, fault: str) -> subprocess.CompletedProcess[str]:
        rule = f"inject={step.call}:{fault}:when={step.number}"
        run = self.run(project, "strace", "-e", f"trace={step.call}", "-e", rule)
        expect(run.returncode == -signal.SIGKILL or "(INJECTED)" in run.stderr, "the fault was never injected")
        return run

    def rehearse(self) -> tuple[list[Step], Files]:
        """The steps at which an undisturbed run changes the project, and the files that it leaves."""
        with self.project() as project:
            trace = self.run(project, "strace", "-y", "-e", f"trace={WRITING_CALLS}").stderr
            seen: Counter[str] = Counter()
            steps = []
            for call, arguments in re.findall(r"^(\w+)\((.*)", trace, re.MULTILINE):
                seen[call] += 1
                if "O_RDONLY" not in arguments and "<pipe:" not in arguments:
                    steps.append(Step(call, seen[call]))
            return steps, files_of(project)


def survives(job: Job, step: Step, fault: str, finished: Files) -> None:
    with job.project() as project:
        before = files_of(project)
        status = job.inject(project, step, fault).returncode
        after = files_of(project)
        for name, new in finished.items():
            expect(after.get(name) in (before.get(name), new), f"{name} is neither old nor new")
        if fault == FULL_DISK:
            is_done = all(after.get(name) == new for name, new in finished.items())
            expect(status == 1 or is_done and status in (0, 2, 3), f"exit status {status} after a failed write")
        second = job.run(project)
        expect(second.returncode != 1, f"the second run halted: {second.stderr}")
        differing = {name for name, _ in files_of(project).items() ^ finished.items()}
        expect(not differing, f"the second run left {sorted(differing)} unfinished")


def interruptions(job: Job) -> Iterator[Check]:
    steps, finished = job.rehearse()
    renames = [step for step in steps if step.call.startswith("rename")]
    yield f"{job.name} replaces files", partial(expect, bool(renames), "no rename was traced")
    for step in steps:
        for fault in (KILL, FULL_DISK):
            yield f"{job.name}, {fault} at {step.call} {step.number}", partial(survives, job, step, fault, finished)


def record_is_cleared(job: Job, step: Step, fault: str) -> None:
    """A recorded test names its files after the time, so only their kinds can be compared."""
    with job.project() as project:
        job.inject(project, step, fault)
        second = job.run(project)
        expect(second.returncode != 1, f"the second run halted: {second.stderr}")
        names = [Path(name).name for name in files_of(project)]
        litter = [name for name in names if name.startswith(".") or ".skf-" in name]
        expect(not litter, f"the second run left {litter}")
        ledgers, reports = ([name for name in names if name.startswith(it)] for it in ("test-findings", "test-report"))
        expect(0 < len(reports) == len(ledgers), f"{ledgers} do not pair with {reports}")


def half_done(job: Job) -> Job:
    """The same job, starting from a run that was killed between two renames."""
    renames = [step for step in job.rehearse()[0] if step.call.startswith("rename")]
    start = shutil.copytree(job.start, job.start.with_name(f"{job.start.name}-killed"))
    job.inject(start, renames[1], KILL)
    return Job(f"{job.name} after a kill", job.command, start)


@contextmanager
def skf_lock(ledger: Path) -> Iterator[None]:
    """SKF's protocol: lock a file beside the ledger, make sure that it still has its name, and unlink it first."""
    path = Path(f"{ledger}.skf-lock")
    path.parent.mkdir(exist_ok=True)
    while True:
        with open(os.open(path, os.O_WRONLY | os.O_CREAT, 0o644), "w") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                is_held = os.path.samestat(os.fstat(file.fileno()), path.stat())
            except (BlockingIOError, FileNotFoundError):
                is_held = False
            if is_held:
                yield
                path.unlink()
                return
        time.sleep(0.02)


def skf_append(path: Path, title: str) -> None:
    with skf_lock(path):
        ledger = json.loads(path.read_text()) if path.exists() else {"schema_version": 1, "stages": [], "records": []}
        gap = {"severity": "Info", "category": "observation", "title": title, "source": "a.py", "remediation": "None."}
        ledger["records"].append({"id": f"GAP-{len(ledger['records']) + 1:03}", **gap})
        # A writer that ignored the lock would get its rename in here, and lose it.
        time.sleep(0.01)
        draft = Path(f"{path}.{os.getpid()}-{os.urandom(4).hex()}.skf-tmp")
        draft.write_text(json.dumps(ledger))
        draft.replace(path)


def race(binary: str, project: Path, library: Path, pin: str) -> None:
    names = [f"gone{number}" for number in range(16)]
    for name in names:
        write_skill(project, f"about-{name}", pin, {name: 1})
    options = ["--source", str(library), "--pinned", "--ledger", LEDGER]
    start = partial(subprocess.Popen, cwd=project, env=ENVIRONMENT, stdout=subprocess.DEVNULL)
    writers = [start([binary, "verify", f"about-{name}", *options]) for name in names * 2]
    titles: list[str] = []
    while any(writer.poll() is None for writer in writers) or not titles:
        titles.append(f"note {len(titles)}")
        skf_append(project / LEDGER, titles[-1])
        time.sleep(0.02)
    expect(all(writer.wait() == 2 for writer in writers), "a writer halted")
    records = json.loads((project / LEDGER).read_text())["records"]
    found = sorted(record.get("export", record["title"]) for record in records)
    expect(found == sorted(names + titles), f"records were lost or doubled: {found}")
    expect(len({record["id"] for record in records}) == len(records), "an id is used twice")
    expect(list(files_of(project / "records")) == ["gaps.json"], "a lock or a draft was left")


def checks(binary: str, scratch: Path) -> Iterator[Check]:
    library = scratch / "library"
    pin = commit(library, SOURCE)
    commit(library, f"import os\n{SOURCE}")
    write_skill(scratch / "true", "kiln", pin, {"fire": 1, "cool": 4})
    for project in ("wrong", "recorded"):
        write_skill(scratch / project, "kiln", pin, {"fire": 2, "cool": 3}, tier="T1")
    skf_append(scratch / "recorded" / LEDGER, "an earlier gap")

    verify = [binary, "verify", "kiln", "--source", str(library), "--pinned"]
    fix = Job("--fix", [*verify, "--fix"], scratch / "wrong")
    repin = Job("--repin", [binary, "drift", "kiln", "--source", str(library), "--repin"], scratch / "true")
    for job in (fix, repin):
        yield from interruptions(job)
        yield from interruptions(half_done(job))
    yield from interruptions(Job("a new ledger", [*verify, "--ledger", LEDGER], scratch / "wrong"))
    yield from interruptions(Job("an append", [*verify, "--ledger", LEDGER], scratch / "recorded"))
    write(scratch / "wrong/report.txt", "an earlier report\n")
    yield from interruptions(Job("--output", [*verify, "--format", "github", "-o", "report.txt"], scratch / "wrong"))
    yield from interruptions(Job("--write-baseline", [*verify, "--write-baseline"], scratch / "wrong"))
    record = Job("test --record", [binary, "test", *verify[2:], "--record"], scratch / "true")
    for step in record.rehearse()[0]:
        for fault in (KILL, FULL_DISK):
            yield f"{record.name}, {fault} at {step.call} {step.number}", partial(record_is_cleared, record, step, fault)
    yield "33 ledger writers", partial(race, binary, scratch / "race", library, pin)


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    passed = failed = 0
    with tempfile.TemporaryDirectory() as scratch:
        for name, check in checks(os.path.abspath(sys.argv[1]), Path(scratch)):
            try:
                check()
                passed += 1
            except Failure as failure:
                print(f"FAILED {name}: {failure}", flush=True)
                failed += 1
    print(f"{passed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
