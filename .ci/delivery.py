#!/usr/bin/env python3
"""Installs a release in each way that users do: the wheel, git, the crate, the pre-commit hooks and the action.

Usage: delivery.py FOLDER, which packaging/build.py filled. It needs the tools of .ci/tools on PATH.
The release is served from this machine, and the action's steps are run by a stand-in for GitHub's runner.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import unittest
import venv
from functools import partial
from http.server import ThreadingHTTPServer
from pathlib import Path

import yaml
from clients import Quiet

ROOT = Path(__file__).resolve().parent.parent
RELEASE = Path(sys.argv[1]).resolve()
FINDING = "`kiln.fire` takes no argument `heat`"
# What is tested is that these builds happen, so they share one folder and are not optimised. Each has its own copy of
# the sources, so cargo is told to go by their contents, and compiles the same ones only once.
QUICK_BUILD = {
    "CARGO_TARGET_DIR": str(Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve() / "delivery"),
    "RUSTC_BOOTSTRAP": "1",
    "CARGO_UNSTABLE_CHECKSUM_FRESHNESS": "true",
    "CARGO_PROFILE_RELEASE_OPT_LEVEL": "0",
    "CARGO_PROFILE_RELEASE_LTO": "off",
    "CARGO_PROFILE_RELEASE_CODEGEN_UNITS": "16",
}
Run = subprocess.CompletedProcess[str]


def run(command: list[str | Path], folder: Path, environment: dict[str, str] | None = None) -> Run:
    return subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def shell(script: str, folder: Path) -> str:
    return subprocess.check_output(["bash", "-ec", script], cwd=folder, text=True).strip()


def commit(folder: Path) -> str:
    identity = "-c user.name=ci -c user.email=ci@example.invalid"
    return shell(f"git init -q && git add -Af && git {identity} commit -qm all && git rev-parse HEAD", folder)


class Delivery(unittest.TestCase):
    """Gives each test a project whose skill has one fault, and a copy of this repository."""

    def setUp(self) -> None:
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.project = Path(shutil.copytree(ROOT / "fixtures/plain", self.scratch / "the project"))
        self.repository = self.scratch / "repository"
        shutil.copytree(ROOT, self.repository, ignore=shutil.ignore_patterns(".git", "target", "dist", "fixtures"))

    def assert_ends(self, finished: Run, status: int, text: str) -> None:
        self.assertEqual(finished.returncode, status, finished.stdout)
        self.assertIn(text, finished.stdout)


class Wheel(Delivery):
    def test_it_needs_no_new_glibc(self) -> None:
        [wheel] = RELEASE.glob("*.whl")
        shown = " ".join(run(["auditwheel", "show", wheel], self.scratch).stdout.split())
        self.assertRegex(shown, r'consistent with the following platform tag: "manylinux_2_17_')

    def test_it_audits_with_nothing_else_on_path(self) -> None:
        scripts = self.scratch / "clean/bin"
        venv.create(scripts.parent, with_pip=True)
        install = run([scripts / "pip", "install", "--no-index", *RELEASE.glob("*.whl")], self.scratch, {})
        self.assert_ends(install, 0, "Successfully installed")
        self.assert_ends(run(["skf-audit", "verify"], self.project, {"PATH": str(scripts)}), 2, FINDING)


class Hooks(Delivery):
    def test_the_hooks_build_their_own_revision(self) -> None:
        hooks = [{"id": f"skf-audit-{command}"} for command in ("verify", "test")]
        repository = {"repo": str(self.repository), "rev": commit(self.repository), "hooks": hooks}
        (self.project / ".pre-commit-config.yaml").write_text(json.dumps({"repos": [repository]}))
        # The hook downloads what a skill names, unless the release that is installed fits.
        page = self.project / ".agents/skills/pottery/SKILL.md"
        page.write_text(page.read_text().replace("==1.0.0", "==2.0.0"))
        commit(self.project)
        environment = {**os.environ, **QUICK_BUILD, "PRE_COMMIT_HOME": str(self.scratch / "pre-commit")}

        def hook(command: str) -> Run:
            return run(["pre-commit", "run", "--all-files", f"skf-audit-{command}"], self.project, environment)

        self.assert_ends(hook("verify"), 1, FINDING)
        self.assert_ends(hook("test"), 1, "skf-audit verify")
        page.write_text(page.read_text().replace("heat=", "cone="))
        self.assert_ends(hook("verify"), 0, "Passed")


class Cargo(Delivery):
    def assert_installs(self, *source: str | Path) -> None:
        root = self.scratch / "installed"
        install = run(["cargo", "install", "--locked", "--root", root, *source], self.scratch, {**os.environ, **QUICK_BUILD})
        self.assert_ends(install, 0, "Installed package")
        shutil.rmtree(self.repository)
        self.assert_ends(run(["skf-audit", "verify"], self.project, {"PATH": str(root / "bin")}), 2, FINDING)

    def test_from_git(self) -> None:
        commit(self.repository)
        self.assert_installs("--git", self.repository.as_uri(), "skf-audit")

    def test_from_the_crate(self) -> None:
        packed = self.scratch / "packed"
        self.assert_ends(run(["cargo", "package", "--locked", "--no-verify", "--target-dir", packed], self.repository), 0, "Packaged")
        [crate] = packed.glob("package/*.crate")
        shutil.unpack_archive(crate, self.scratch, "gztar")
        self.assert_installs("--path", self.scratch / crate.stem)


class Action(Delivery):
    def setUp(self) -> None:
        super().setUp()
        tag = shell("source packaging/action/release.sh; release_tag", ROOT)
        self.release = Path(shutil.copytree(RELEASE, self.scratch / f"served/owner/skf-audit/releases/download/{tag}"))
        (self.release / "sources.sha256").write_text(shell("source packaging/action/release.sh; sources_digest", ROOT))
        [self.archive] = self.release.glob("*.tar.gz")
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=str(self.scratch / "served")))
        threading.Thread(target=self.server.serve_forever, daemon=True).start()
        self.addCleanup(self.server.server_close)
        self.addCleanup(self.server.shutdown)
        self.summary = self.scratch / "summary"
        self.context = {"github.action_repository": "owner/skf-audit", "github.action_path": str(self.repository)}

    def expand(self, text: str) -> str:
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda name: self.context.get(name[1], ""), text)

    def holds(self, condition: str) -> bool:
        comparisons = (comparison.split() for comparison in condition.split("&&") if comparison)
        return all((self.context.get(name, "") == value.strip("'")) == (sign == "==") for name, sign, value in comparisons)

    def act(self, last_step: str = "audit", **inputs: str) -> Run:
        """Runs the steps of action.yml up to one that fails. The cache is always empty."""
        action = yaml.safe_load((self.repository / "action.yml").read_text())
        self.context |= {f"inputs.{name}": inputs.get(name, about["default"]) for name, about in action["inputs"].items()}
        outputs, path = self.scratch / "outputs", self.scratch / "path"
        runner = {
            "RUNNER_OS": "Linux",
            "RUNNER_ARCH": "ARM64" if "aarch64" in self.archive.name else "X64",
            "RUNNER_TEMP": tempfile.mkdtemp(prefix="runner temp", dir=self.scratch),
            "GITHUB_SERVER_URL": f"http://127.0.0.1:{self.server.server_port}",
            "GITHUB_ACTION_PATH": str(self.repository),
            "GITHUB_OUTPUT": str(outputs),
            "GITHUB_PATH": str(path),
            "GITHUB_STEP_SUMMARY": str(self.summary),
        }
        path.write_text("")
        log, status = "", 0
        for step in action["runs"]["steps"]:
            if "run" not in step or not self.holds(step.get("if", "")):
                continue
            outputs.write_text("")
            environment = {name: self.expand(value) for name, value in step.get("env", {}).items()}
            environment["PATH"] = os.pathsep.join([*path.read_text().splitlines(), os.environ["PATH"]])
            folder = self.project / self.expand(step.get("working-directory", "."))
            finished = run(["bash", "-eo", "pipefail", "-c", step["run"]], folder, {**os.environ, **QUICK_BUILD, **runner, **environment})
            for name, value in (line.split("=", 1) for line in outputs.read_text().splitlines()):
                self.context[f"steps.{step['id']}.outputs.{name}"] = value
            log, status = f"{log}step {step['id']}\n{finished.stdout}", finished.returncode
            if status or step["id"] == last_step:
                break
        return subprocess.CompletedProcess("action", status, log)

    def test_a_release_is_downloaded_and_audits_once(self) -> None:
        finished = self.act(args="--write-baseline", sarif="out/audit.sarif")
        self.assert_ends(finished, 2, "::error file=")
        self.assertNotIn("step build", finished.stdout)
        self.assertEqual(finished.stdout.count("Findings recorded"), 1)
        self.assertEqual(self.context["steps.audit.outputs.status"], "2")
        self.assertIn("signature-mismatch", self.summary.read_text())
        self.assertEqual(len(json.loads((self.project / "out/audit.sarif").read_text())["runs"][0]["results"]), 1)

    def test_without_a_command_it_only_installs(self) -> None:
        self.assert_ends(self.act(command=""), 0, "skf-audit ")
        self.assertFalse(self.summary.exists())

    def test_an_archive_that_was_changed_is_not_installed(self) -> None:
        self.archive.write_bytes(self.archive.read_bytes() + b"\0")
        self.assert_ends(self.act(), 1, "does not have its checksum")

    def test_an_archive_without_a_checksum_is_not_installed(self) -> None:
        Path(f"{self.archive}.sha256").unlink()
        self.assert_ends(self.act(), 1, "has no checksum")

    def test_a_server_that_is_down_is_not_taken_for_no_release(self) -> None:
        self.server.shutdown()
        self.server.server_close()
        self.assert_ends(self.act(), 1, "could not be downloaded")

    def test_a_version_or_a_platform_without_a_release_is_left_to_the_build(self) -> None:
        for missing, reason in ((self.archive, "has no skf-audit-"), (self.release / "sources.sha256", "has no release")):
            missing.unlink()
            self.assert_ends(self.act(last_step="release"), 0, reason)
            self.assertEqual(self.context["steps.release.outputs.found"], "false")

    def test_a_ref_past_the_release_is_built(self) -> None:
        main = self.repository / "src/main.rs"
        main.write_text(f"{main.read_text()}\n// One more commit.\n")
        finished = self.act(args="")
        self.assert_ends(finished, 2, "differs from the release")
        self.assertRegex(finished.stdout, "(?s)step build.*step audit.*::error file=")


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]])
