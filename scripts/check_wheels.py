"""Resolve the pinned set, from wheels alone, for each platform that the README names. Needs uv."""

import os
import subprocess
import sys
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
OLDEST_PYTHON = 11


class Platform(NamedTuple):
    name: str
    targets: tuple[str, ...]
    """As uv calls them."""
    newest_python: int
    macos: str = ""
    built: str = ""
    """A package that has no wheel there."""


PLATFORMS = (
    Platform("Linux (glibc 2.28, x86-64 or ARM)", ("linux", "aarch64-manylinux_2_28"), 14),
    Platform("Windows (x86-64)", ("windows",), 14),
    Platform("macOS 14 or later", ("macos",), 14, macos="14.0"),
    Platform("macOS 13", ("macos",), 13, macos="13.0"),
    Platform("Intel Macs", ("x86_64-apple-darwin",), 13, macos="13.0", built="text2num"),
)


def in_words() -> str:
    """What the README must say."""
    groups = []
    for newest, platforms in groupby(PLATFORMS, lambda one: one.newest_python):
        *others, last = (one.name for one in platforms)
        names = " and ".join(filter(None, [", ".join(others), last]))
        groups.append(f"with Python 3.{OLDEST_PYTHON} to 3.{newest} on {names}")
    return f"It installs {', and '.join(groups)}."


def failures(platform: Platform) -> Iterator[str]:
    command = ["uv", "pip", "compile", "--quiet", "requirements.txt", "--only-binary", ":all:"]
    command += ["--python", sys.executable]  # Or uv would try to download each version.
    command += ["--no-binary", platform.built] if platform.built else []
    for target in platform.targets:
        for minor in range(OLDEST_PYTHON, platform.newest_python + 1):
            done = subprocess.run(
                [*command, "--python-platform", target, "--python-version", f"3.{minor}"],
                env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": platform.macos},
                cwd=ROOT,
                capture_output=True,
                text=True,
            )
            if done.returncode:
                yield f"{platform.name}, {target}, Python 3.{minor}: {done.stderr}"


if __name__ == "__main__":
    if in_words() not in " ".join((ROOT / "README.md").read_text("utf-8").split()):
        sys.exit(f"The README should say: {in_words()}")
    if failure := next((one for platform in PLATFORMS for one in failures(platform)), None):
        sys.exit(f"{failure}Hold the package back in [tool.uv], and run scripts/pin.sh.")
    print(in_words())
