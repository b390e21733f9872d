"""The build backend: maturin's, unless the setting `prebuilt` asks for the published wheel.

pre-commit always installs a hook's own repository, which maturin would compile. With `prebuilt`, the repository builds
to an empty wheel that depends on the published one of its version.
"""

from __future__ import annotations

import re
import zipfile
from pathlib import Path

import maturin

build_sdist = maturin.build_sdist
build_editable = maturin.build_editable
get_requires_for_build_sdist = maturin.get_requires_for_build_sdist
get_requires_for_build_editable = maturin.get_requires_for_build_editable


def get_requires_for_build_wheel(config_settings: dict[str, str] | None = None) -> list[str]:
    return [] if is_prebuilt(config_settings) else maturin.get_requires_for_build_wheel(config_settings)


def build_wheel(
    wheel_directory: str, config_settings: dict[str, str] | None = None, metadata_directory: str | None = None
) -> str:
    if is_prebuilt(config_settings):
        return build_empty_wheel(Path(wheel_directory))
    return maturin.build_wheel(wheel_directory, config_settings, metadata_directory)


def is_prebuilt(config_settings: dict[str, str] | None) -> bool:
    return (config_settings or {}).get("prebuilt") == "true"


def build_empty_wheel(folder: Path) -> str:
    # tomllib needs Python 3.11, and pre-commit runs on older ones.
    version = re.findall(r'(?m)^version = "(.+)"', Path("Cargo.toml").read_text(encoding="utf-8"))[0]
    name = f"skf_audit_prebuilt-{version}"
    files = {
        "METADATA": f"Metadata-Version: 2.1\nName: skf-audit-prebuilt\nVersion: {version}\n"
        f"Requires-Dist: skf-audit=={version}\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "RECORD": "",
    }
    wheel = folder / f"{name}-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as packed:
        for file, text in files.items():
            packed.writestr(f"{name}.dist-info/{file}", text)
    return wheel.name
