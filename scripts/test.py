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


def run(*arguments: str) -> None:
    if code := subprocess.call([PYTHON, "-m", *arguments], cwd=ROOT):
        sys.exit(code)


if __name__ == "__main__":
    if not PYTHON.exists():
        venv.create(ROOT / ".venv", with_pip=True)
    run("pip", "install", "--quiet", "--requirement", "requirements-dev.txt", "--editable", ".")
    if not (os.environ.get("SCRAPEMIND_BROWSER") or any(map(shutil.which, BROWSERS))):
        run("playwright", "install", "--with-deps", "chromium")
    run("pytest", *sys.argv[1:])
