"""The cost of uploads: one large file, and a run of many shards."""
# The harness has no type annotations.
# mypy: disable-error-code="import"

import contextlib
import os
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from harness import drops, exporter, uploads

from servers import EXPORTER, Bench, Target, pause
from table import Row, figure, versus

TESTS_PER_MODEL = 1800
TESTS_PER_SHARD = 500


def _write_report(path: Path, models: int) -> None:
    """Made-up JUnit: 100 MB for 520 models."""
    drops.put(path, drops.junit(*(drops.cases(f"model{model}", TESTS_PER_MODEL - 1, 1) for model in range(models))))


def _started(folder: Path, flag: str) -> contextlib.AbstractContextManager[Target]:
    return contextlib.closing(Target(exporter.Exporter(folder, flag)))


def _peak_once_served(daemon: Target, tests: int) -> float:
    start = time.monotonic()
    while sum(daemon.server.scrape().by("tcid_tests", "hardware").values()) != tests:
        pause(start, 0.2)
    daemon.usage.cpu_at_rest()
    return daemon.usage.peak_mb()


def upload(bench: Bench) -> Iterator[Row]:
    """One file of 936,000 tests is uploaded to one exporter, and lies in a watched folder of another. Each peak is read
    once the run is served."""
    models = bench.size.models
    with bench.scratch() as folder:
        report = folder / "drops/build-1/junit.xml"
        _write_report(report, models)
        with _started(folder / "watching", f"--source=cpu={folder}/drops") as daemon:
            watched = _peak_once_served(daemon, models * TESTS_PER_MODEL)

        with _started(folder / "taking", uploads.upload_config(folder)) as daemon:
            command = [str(EXPORTER), "upload", "--hardware=cpu", "--timeout=10m", str(report)]
            env = os.environ | uploads.NO_CI | {"TCID_URL": daemon.server.url, "TCID_TOKEN": uploads.TOKEN}
            slowest = 0.0
            with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL) as sending:
                while sending.poll() is None:
                    start = time.monotonic()
                    daemon.get("/metrics")
                    slowest = max(slowest, time.monotonic() - start)
                    time.sleep(0.02)
            if sending.returncode != 0:
                raise RuntimeError(f"the upload failed:\n{daemon.server.log()[-2000:]}")
            uploaded = _peak_once_served(daemon, models * TESTS_PER_MODEL)

        work = f"Peak memory for an upload of {report.stat().st_size / 1e6:.0f} MB of JUnit"
        other = f"the same file in a folder {figure(watched, 'MB')}"
        met = uploaded - watched < 50
        yield Row(work, figure(uploaded, "MB"), other, figure(uploaded / watched), "under 50 MB more", met)
        yield Row("The slowest scrape during that upload", figure(slowest, "s"))


def _cpu_of_shards(bench: Bench, shards: int) -> float:
    """Of a second run, whose shards are sent one after another."""
    reports = [drops.junit(drops.cases(f"model{shard}", TESTS_PER_SHARD - 1, 1)) for shard in range(shards)]
    with bench.scratch() as folder, _started(folder, uploads.upload_config(folder)) as daemon:
        for run in (1, 2):
            before = daemon.usage.cpu_at_rest()
            for shard, report in enumerate(reports, 1):
                uploads.upload(daemon.server, report, run=run, shard=f"{shard}/{shards}")
            start = time.monotonic()
            while f'run="{run}"' not in daemon.scrape():
                pause(start, 0.1)
        cpu = daemon.usage.cpu_at_rest() - before
        if sum(daemon.server.scrape().by("tcid_tests", "hardware").values()) != shards * TESTS_PER_SHARD:
            raise RuntimeError(f"the exporter does not count the tests of {shards} shards")
    return cpu


def shards(bench: Bench) -> Iterator[Row]:
    """One run of 50 or 200 uploads of 500 tests each, sent in turn to an exporter that has one such run. Medians of
    5."""
    few, many = zip(*((_cpu_of_shards(bench, 50), _cpu_of_shards(bench, 200)) for _ in range(bench.size.rounds)))
    yield versus("CPU for a run of 200 uploaded shards", median(many), "s", {"50 shards": median(few)}, 5)
