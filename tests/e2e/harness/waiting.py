"""Waiting on conditions. The limit only ends a test that has failed already, so it is far above any real need."""

import os
import time

PATIENCE = float(os.environ.get("TCID_PATIENCE", 120))


def wait_until(condition, timeout=PATIENCE, describe=None):
    """Calls `condition` until it returns something true, and returns that."""
    deadline = time.monotonic() + timeout
    pause = 0.005
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"still not so after {timeout} s" + (f": {describe()}" if describe else ""))
        time.sleep(pause)
        pause = min(pause * 1.5, 0.1)
    return result


def wait_for(observe, expected, timeout=PATIENCE):
    """Calls `observe` until it returns `expected`. A failure shows what it returned instead."""
    wait_until(lambda: observe() == expected, timeout, lambda: f"expected {expected!r}, saw {observe()!r}")
