"""Set up all that the tests need in .venv, then run them. Arguments go to pytest."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PYTHON = ROOT / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
PROXIES = {"tinyproxy": "tinyproxy-bin", "nginx": "nginx-light"}
"""The programs that the tests of proxies need, with their Debian packages."""


def run(*arguments: str) -> None:
    if code := subprocess.call([PYTHON, "-m", *arguments], cwd=ROOT):
        sys.exit(code)


def install_proxies() -> None:
    path = f"{os.environ['PATH']}{os.pathsep}/usr/sbin"
    missing = [package for name, package in PROXIES.items() if not shutil.which(name, path=path)]
    if missing and not shutil.which("apt-get"):
        sys.exit(f"The tests need {' and '.join(PROXIES)}. Install them, and run this again.")
    if missing:
        apt = ["apt-get", "-qq"] if os.geteuid() == 0 else ["sudo", "apt-get", "-qq"]
        subprocess.check_call([*apt, "update"])
        subprocess.check_call([*apt, "install", "--yes", *missing])


if __name__ == "__main__":
    if not PYTHON.exists():
        venv.create(ROOT / ".venv", with_pip=True)
    run("pip", "install", "--quiet", "--requirement", "requirements-dev.txt", "--editable", ".")
    if not (os.environ.get("SCRAPEMIND_BROWSER") or any(map(shutil.which, BROWSERS))):
        run("playwright", "install", "--with-deps", "chromium")
    install_proxies()
    run("pytest", *sys.argv[1:])
