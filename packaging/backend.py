"""The build backend: maturin's, unless the setting `prebuilt` asks for the published wheel.

pre-commit always installs a hook's own repository, which maturin would compile. With `prebuilt`, the build only
needs the published wheel of this version, and packs that again.
"""

from __future__ import annotations

import base64
import hashlib
import re
import zipfile
from importlib import metadata
from pathlib import Path

import maturin

build_sdist = maturin.build_sdist
build_editable = maturin.build_editable
get_requires_for_build_sdist = maturin.get_requires_for_build_sdist
get_requires_for_build_editable = maturin.get_requires_for_build_editable


def get_requires_for_build_wheel(config_settings: dict[str, str] | None = None) -> list[str]:
    if is_prebuilt(config_settings):
        # tomllib needs Python 3.11, and pre-commit runs on older ones.
        version = re.findall(r'(?m)^version = "(.+)"', Path("Cargo.toml").read_text(encoding="utf-8"))[0]
        return [f"skf-audit=={version}"]
    return maturin.get_requires_for_build_wheel(config_settings)


def build_wheel(
    wheel_directory: str, config_settings: dict[str, str] | None = None, metadata_directory: str | None = None
) -> str:
    if is_prebuilt(config_settings):
        return repack(Path(wheel_directory))
    return maturin.build_wheel(wheel_directory, config_settings, metadata_directory)


def is_prebuilt(config_settings: dict[str, str] | None) -> bool:
    return (config_settings or {}).get("prebuilt") == "true"


def record_line(file: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{file},sha256={digest},{len(content)}\n"


def repack(folder: Path) -> str:
    published = metadata.distribution("skf-audit")
    name = f"skf_audit-{published.version}"
    [binary] = [file for file in published.files or [] if file.stem == "skf-audit"]
    files = {f"{name}.dist-info/{file}": (published.read_text(file) or "").encode() for file in ("METADATA", "WHEEL")}
    files[f"{name}.data/scripts/{binary.name}"] = binary.read_binary()
    record = f"{name}.dist-info/RECORD"
    files[record] = "".join([*(record_line(*file) for file in files.items()), f"{record},,\n"]).encode()

    tag = re.findall(r"(?m)^Tag: (\S+)", published.read_text("WHEEL") or "")[0]
    wheel = folder / f"{name}-{tag}.whl"
    with zipfile.ZipFile(wheel, "w") as packed:
        for file, content in files.items():
            entry = zipfile.ZipInfo(file)
            entry.external_attr = 0o100755 << 16
            packed.writestr(entry, content)
    return wheel.name
