"""Made-up histories that are simulated once, and not again for each sanitizer's run of the tests."""

import fcntl
import hashlib
import json

from harness.paths import ROOT
from simulation.history import simulate

CACHE = ROOT / "build/simulated"


def simulated(settings):
    """The history's folder, which other tests share and which must not be changed, and the truth about it."""
    simulator = [path.read_text() for path in sorted((ROOT / "tools/simulation").rglob("*.py"))]
    folder = CACHE / hashlib.sha256(repr((settings, simulator)).encode()).hexdigest()[:16]
    CACHE.mkdir(parents=True, exist_ok=True)
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            partial = folder.with_suffix(".partial")
            simulate(partial, settings)
            partial.rename(folder)
    return folder, json.loads((folder / "truth.json").read_text())
