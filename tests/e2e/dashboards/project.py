"""A small made-up project whose every result is planned, as transformers drops or as JUnit files.

Days are counted back from today, so day 0 is the newest.
"""

from collections import Counter
from typing import NamedTuple

from harness import drops
from harness.drops import DAY

TODAY = drops.midnight(drops.days_ago(0))
FIRST_DAY = 13
TESTS = 50
GRACE_HOURS = 30
HARDWARES = ("amd", "nvidia")
AWKWARD = "qwen2.5+vl & #1"
MODELS = ("bert", "gpt2", "llama", AWKWARD, "whisper")

NO_RUN = {("amd", 6), ("amd", 5)}
LOST_JOBS = {("amd", 0, "bert"), ("nvidia", 5, "bert")}


class Fault(NamedTuple):
    model: str
    tests: range
    hardwares: tuple
    mode: str
    days: tuple
    state: str
    cause: str
    status: str = "failed"


ALWAYS = tuple(range(FIRST_DAY + 1))
FAULTS = [
    Fault("bert", range(2), HARDWARES, "multi", ALWAYS, "persistent", "out_of_memory"),
    Fault("gpt2", range(3), HARDWARES, "single", ALWAYS[1:], "persistent", "mismatch"),
    Fault("llama", range(16), ("nvidia",), "single", (0,), "new", "mismatch"),
    Fault(AWKWARD, range(1), ("nvidia",), "single", (12, 10, 8, 0), "intermittent", "network"),
    Fault("whisper", range(2), ("nvidia",), "multi", ALWAYS, "persistent", "import", "error"),
]
MESSAGES = {
    "out_of_memory": "torch.OutOfMemoryError: CUDA out of memory.",
    "mismatch": "AssertionError: Tensor-likes are not close!",
    "network": "requests.exceptions.ConnectionError: Connection refused",
    "import": "ModuleNotFoundError: No module named 'librosa'",
}
ALWAYS_SKIPPED = ("llama", range(46, 50))
SKIPPED_TODAY = ("whisper", range(30, 50))  # On nvidia.
SKIP_REASON = "test requires deepspeed"


def time_of(day):
    return TODAY - day * DAY


def date_of(day):
    return drops.days_ago(day)


def commit_of(day):
    return f"{1230 + day}e45"  # Which a careless panel would show as a number.


def runs_of(hardware):
    return [day for day in ALWAYS if (hardware, day) not in NO_RUN]


def faults_in(hardware, day, model):
    if (hardware, day, model) in LOST_JOBS:
        return []
    return [fault for fault in FAULTS if fault.model == model and hardware in fault.hardwares and day in fault.days]


class Project:
    def statuses(self, hardware, day, model, mode):
        """Each test's status and message."""
        tests = dict.fromkeys(range(TESTS), ("passed", ""))
        for skipping, skipped in [ALWAYS_SKIPPED] + [SKIPPED_TODAY] * ((hardware, day) == ("nvidia", 0)):
            if skipping == model:
                tests |= dict.fromkeys(skipped, ("skipped", SKIP_REASON))
        for fault in faults_in(hardware, day, model):
            if mode in (None, fault.mode):
                tests |= dict.fromkeys(fault.tests, (fault.status, MESSAGES[fault.cause]))
        return {} if (hardware, day, model) in LOST_JOBS else tests

    def counts(self, hardware, day, model, modes=None):
        jobs = [self.statuses(hardware, day, model, mode) for mode in modes or self.modes]
        return drops.counts(**Counter(status for job in jobs for status, _ in job.values()))

    def write(self, folder, days):
        for hardware in HARDWARES:
            for day in set(days) & set(runs_of(hardware)):
                self._write_run(folder / hardware / date_of(day), hardware, day)

    def settings(self, folder):
        timing = {"grace": f"{GRACE_HOURS}h", "wait": 0}
        return {"sources": [{"hardware": name, "path": folder / name} | timing for name in HARDWARES]}


class Transformers(Project):
    """nvidia has collated reports too; amd has only model_results.json. A lost job has crashed."""

    suite = "models"
    modes = ("single", "multi")
    important = ("bert", "gpt2", "llama", "whisper")
    lost = "crashed"
    detailed = ("nvidia",)
    gpu_name = "a10"

    def test_id(self, model, index):
        return drops.node_id("odd" if model == AWKWARD else model, f"test_{index:02}")

    def seconds(self, hardware, day, model):
        return None if (hardware, day, model) in LOST_JOBS else 30.5

    def settings(self, folder):
        return super().settings(folder) | {"important_models": [*self.important, "lama"]}

    def _write_run(self, folder, hardware, day):
        for mode in self.modes if hardware in self.detailed else ():
            rows = {model: self._rows(hardware, day, model, mode) for model in MODELS}
            drops.put_collated(folder, mode, commit_of(day), **{model: some for model, some in rows.items() if some})
        drops.put_results(folder, **{model: self._entry(hardware, day, model) for model in MODELS})

    def _rows(self, hardware, day, model, mode):
        def row(index, status, message):
            if status == "skipped":
                return status, f"[1] tests/test_modeling_common.py:{index}: {message}"
            return status, self.test_id(model, index) + (message and f" - {message}")

        return [row(index, *result) for index, result in self.statuses(hardware, day, model, mode).items()]

    def _entry(self, hardware, day, model):
        if (hardware, day, model) in LOST_JOBS:
            return drops.crashed()
        counts = self.counts(hardware, day, model)
        failures = {}
        for fault in faults_in(hardware, day, model):
            if fault.status == "failed":
                failures[fault.mode] = [self.test_id(model, index) for index in fault.tests]
                failures["message"] = MESSAGES[fault.cause]
        return drops.entry(counts["passed"], skipped=counts["skipped"], errors=counts["error"], **failures)


class Junit(Project):
    """No GPU modes and no important models. A lost job leaves no file."""

    suite = "tests"
    modes = (None,)
    important = MODELS
    lost = "missing"
    detailed = HARDWARES
    gpu_name = None

    def test_id(self, model, index):
        return f"{model}/Test::test_{index:02}"

    def seconds(self, hardware, day, model):
        return None if (hardware, day, model) in LOST_JOBS else 0.5 * TESTS

    def settings(self, folder):
        sources = super().settings(folder)["sources"]
        return {"sources": [source | {"model_pattern": "^(?P<model>[^/]+)/"} for source in sources]}

    def _write_run(self, folder, hardware, day):
        cases = [
            drops.case(*self.test_id(model, index).split("::"), status, message)
            for model in MODELS
            for index, (status, message) in self.statuses(hardware, day, model, None).items()
        ]
        drops.put(folder / "report.xml", drops.junit(*cases, properties={"commit": commit_of(day)}))
