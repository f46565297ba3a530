"""What another process has used, as Linux counts it."""

import os
import time
from pathlib import Path


class Usage:
    def __init__(self, pid: int) -> None:
        self._pid = pid

    def cpu(self) -> float:
        """Seconds of user and system time over all threads, including ended ones, to the nanosecond."""
        return time.clock_gettime((~self._pid << 3) | 2)  # What clock_getcpuclockid(3) gives.

    def resident_mb(self) -> float:
        return self._status("VmRSS") * 1024 / 1e6

    def peak_mb(self) -> float:
        return self._status("VmHWM") * 1024 / 1e6

    def threads(self) -> int:
        return self._status("Threads")

    def descriptors(self) -> int:
        return len(os.listdir(f"/proc/{self._pid}/fd"))

    def cpu_at_rest(self) -> float:
        """The CPU time once the process has gone quiet, so that work put off until after an answer counts too."""
        for _ in range(300):
            before = self.cpu()
            time.sleep(0.2)
            if self.cpu() - before < 0.002:
                return self.cpu()
        raise RuntimeError(f"process {self._pid} is still busy after a minute")

    def _status(self, field: str) -> int:
        lines = Path(f"/proc/{self._pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(f"{field}:"))
