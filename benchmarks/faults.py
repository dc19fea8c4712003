"""Put the real command through faults, and count the promises that it keeps.

    python -m benchmarks.faults [kills] [sharing] [disk] [secrets] [--seed 0]

All four run unless some are named, and the exit code is 1 if any promise was broken. They use
loopback, temporary stores and the small model. `disk` mounts a tmpfs, so it needs Linux and root:
`unshare -rm python -m benchmarks.faults disk` will do.
"""

import argparse
import random
import tempfile
from pathlib import Path

from benchmarks.faults_disk import disk
from benchmarks.faults_kills import kills
from benchmarks.faults_secrets import secrets
from benchmarks.faults_sharing import sharing


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--jobs", type=int, default=2, help="kills to try at once")
    parser.add_argument("--minutes", type=float, default=3, help="how long to share one store")
    options = parser.parse_args()
    rng = random.Random(options.seed)
    parts = {
        "kills": lambda scratch: kills(scratch, rng, options.kills, options.jobs),
        "sharing": lambda scratch: sharing(scratch, options.seed, options.minutes * 60),
        "disk": disk,
        "secrets": secrets,
    }
    if not parts.keys() >= set(options.parts):
        parser.error(f"The parts are {', '.join(parts)}.")
    faults = 0
    for name in options.parts or parts:
        print(name, flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            tally = parts[name](Path(scratch))
        tally.show()
        faults += len(tally.faults)
    print(f"{faults} faults")
    return int(faults > 0)


if __name__ == "__main__":
    raise SystemExit(main())
