"""Whether the compiled libraries load. They are tried in a child, which one of them may crash."""

import os
import signal
import subprocess
import sys

from scrapemind.doctor.finding import Finding

_MODULES = (
    *(
        "numpy",
        "ctranslate2",
        "tokenizers",
        "safetensors.numpy",
        "psutil",
        "ssl",
        "scrapemind.store",
    ),
    *("chromadb_rust_bindings", "chromadb", "pypdfium2", "playwright.async_api"),
    *("scrapemind.reading.loader", "scrapemind.reading.html", "scrapemind.answering.verbs"),
)
_IMPORT_EACH = "import sys\nfor name in sys.argv[1:]: print(name, flush=True); __import__(name)"
_PATIENCE = 180
_ILLEGAL_INSTRUCTION = (-signal.SIGILL, 0xC000001D)
_OLD_PROCESSOR = (
    "it uses an instruction that this processor lacks. In a virtual machine, pass the host's "
    "processor type through; otherwise use a newer machine."
)
_REINSTALL = "Run `pip install --force-reinstall -r requirements.txt` in your clone of ScrapeMind."
_RUNTIME = "Install Microsoft's Visual C++ Redistributable."


def libraries() -> Finding:
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-c", _IMPORT_EACH, *_MODULES],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            capture_output=True,
            errors="replace",
            timeout=_PATIENCE,
        )
    except subprocess.TimeoutExpired:
        return Finding("libraries", "broken", f"They did not load in {_PATIENCE} s. {_REINSTALL}")
    if not child.returncode:
        return Finding("libraries", "ok", "All that a question needs can be loaded.")
    said = _last_line(child.stderr) or f"exit code {child.returncode}"
    cause = f"{said[:300].rstrip('.')}. {_RUNTIME if 'DLL load' in said else _REINSTALL}"
    if child.returncode in _ILLEGAL_INSTRUCTION or "baseline optimizations" in child.stderr:
        cause = _OLD_PROCESSOR  # NumPy looks for itself, and the others crash.
    return Finding("libraries", "broken", f"{_last_line(child.stdout)} cannot be loaded: {cause}")


def _last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]
