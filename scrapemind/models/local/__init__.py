"""Download, convert and run the models that work on this CPU."""

import os
import sys

# These are read once, as CTranslate2 and numpy are loaded. Threads that spin while they wait
# would make a question several times slower on a busy machine.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
# Buffers are kept for the next batch. On Linux that saves no time, and takes 100 MB more.
os.environ.setdefault("CT2_CPU_ALLOCATOR_CACHE_MB", "0" if sys.platform == "linux" else "48")
