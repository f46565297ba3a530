"""Builds and drives disk_faults.cpp."""

import contextlib
import subprocess
from pathlib import Path


def build_library(folder):
    library = folder / "disk_faults.so"
    source = Path(__file__).with_suffix(".cpp")
    subprocess.run(["g++", "-std=c++20", "-Wall", "-Werror", "-shared", "-fPIC", "-o", library, source], check=True)
    return library


class Faults:
    def __init__(self, library, switches):
        self._library = library
        self._switches = switches

    def env(self, folder):
        """The environment for an exporter whose files below `folder` are to misbehave."""
        return {"LD_PRELOAD": str(self._library), "FAULT_FOLDER": str(folder), "FAULT_SWITCHES": str(self._switches)}

    def clock_ahead_by(self, seconds):
        """The environment for an exporter whose clock is wrong. The times of files stay right."""
        return self.env(self._switches / "no folder") | {"FAULT_CLOCK_AHEAD": str(seconds)}

    def begin(self, fault):
        (self._switches / fault).touch()

    def end(self, fault):
        (self._switches / fault).unlink()

    def struck(self):
        """Whether a fault has struck since this last said so."""
        with contextlib.suppress(FileNotFoundError):
            self.end("struck")
            return True
        return False
