"""One moment by which all the steps of a fetch must be done."""

import time


def seconds_left(deadline: float) -> float:
    if (seconds := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return seconds
