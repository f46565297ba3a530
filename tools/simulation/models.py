"""The made-up models: their tests, their lasting troubles, and what one job of theirs yields."""

import random
from dataclasses import dataclass, field

IMPORTANT = """auto bert gpt2 t5 modernbert vit clip detr table_transformer got_ocr2 whisper wav2vec2
qwen2_audio speecht5 csm llama gemma3 qwen2 mistral3 qwen2_5_vl llava smolvlm internvl gemma3n
gpt_oss qwen2_5_omni pi0""".split()
GPU_NAMES = {"nvidia": "a10", "amd": "mi325"}
MODES = ("single", "multi")

TOPICS = """generate_with_cache eager_matches_sdpa_inference save_load training_gradient_checkpointing
resize_tokens_embeddings batching_equivalence attention_outputs left_padding_compatibility""".split()
CODE_FAULTS = [
    "AssertionError: Tensor-likes are not close!",
    "RuntimeError: shape '[2, 7, 32]' is invalid for input of size 512",
    "TypeError: forward() got an unexpected keyword argument 'cache_position'",
    "AttributeError: 'NoneType' object has no attribute \"shape\"",
]
MACHINE_FAULTS = [
    "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 112.00 MiB.",
    "requests.exceptions.HTTPError: 504 Server Error: Gateway Time-out",
]
OUTAGE_FAULT = "OSError: We couldn't connect to the hub to load the files"
SKIP_REASONS = [
    "test requires Flash Attention 3",
    "test requires deepspeed",
    "test requires MPS",
    "test requires a TPU",
    "Model does not support torch.fx",
    "Model architecture does not support attention outputs",
    "test is slow",
]


@dataclass
class Flake:
    """Tests that fail together, by chance, in any job."""

    tests: list[str]
    chance: float
    message: str


@dataclass
class OnHardware:
    """What is always so for one model on one hardware. The dictionaries map a test to its message."""

    skipped: dict[str, str]
    chronic: dict[str, str]
    erroring: list[str]
    flakes: list[Flake]


@dataclass
class Break:
    """Something that makes tests fail or skip until it is mended."""

    kind: str
    tests: list[str]
    hardware: list[str]
    modes: tuple[str, ...]
    message: str
    first_day: int
    last_day: int


@dataclass
class Model:
    name: str
    tests: list[str]
    healthy: list[str]
    on_hardware: dict[str, OnHardware]
    broken: Break | None = None
    complications: list[Break] = field(default_factory=list)  # These come and go whether or not it is broken.
    quiet_until: int = 0


@dataclass
class Job:
    """What one model did in one GPU mode. Tests in none of the three groups passed."""

    tests: list[str] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)
    failed: dict[str, str] = field(default_factory=dict)
    errored: list[str] = field(default_factory=list)

    @property
    def passed(self) -> int:
        return max(0, len(self.tests) - len(self.skipped) - len(self.failed) - len(self.errored))


def make_model(rng: random.Random, name: str) -> Model:
    size = max(60, min(1500, int(rng.lognormvariate(5.4, 0.5))))
    prefix = f"tests/models/{name}/test_modeling_{name}.py::{name.title().replace('_', '')}ModelTest"
    tests = [f"{prefix}::test_{TOPICS[i % len(TOPICS)]}_{i:02d}" for i in range(size)]
    healthy = rng.sample(tests, size)

    def take(count: int) -> list[str]:
        return [healthy.pop() for _ in range(count)]

    def chronic_failures(count: int) -> dict[str, str]:
        return {test: rng.choice(CODE_FAULTS) for test in take(count)}

    def lone_flakes(count: int) -> list[Flake]:
        faults = CODE_FAULTS[:1] + MACHINE_FAULTS
        return [Flake([test], rng.choice((0.02, 0.05, 0.1, 0.3)), rng.choice(faults)) for test in take(count)]

    skipped = {test: rng.choice(SKIP_REASONS) for test in take(int(size * rng.uniform(0.25, 0.5)))}
    chronic = chronic_failures(rng.choice((0, 0, 0, 1, 2, 5)))
    flakes = lone_flakes(rng.randint(0, 1 + size // 120))
    on_hardware = {}
    for hardware in GPU_NAMES:
        bursts = [Flake(take(rng.randint(3, 6)), 0.06, rng.choice(MACHINE_FAULTS))] if rng.random() < 0.1 else []
        on_hardware[hardware] = OnHardware(
            skipped=skipped | dict.fromkeys(take(2 if hardware == "amd" else 0), "test requires CUDA"),
            chronic=chronic | chronic_failures(rng.choice((0, 0, 0, 1, 2))),
            erroring=take(rng.choice((0,) * 18 + (1, 3))),
            flakes=flakes + lone_flakes(rng.randint(0, 1)) + bursts,
        )
    return Model(name, tests, healthy, on_hardware)


def make_break(rng: random.Random, model: Model, kind: str, day: int) -> Break:
    size = {
        "regression": rng.choice((3, 3, 4, 5, 8, 15, 40)),
        "small_break": rng.randint(1, 2),
        "mass_skip": len(model.healthy) // 2,
    }[kind]
    last_day = day + rng.randint(3, 20)
    return Break(
        kind,
        tests=rng.sample(model.healthy, min(size, len(model.healthy))),
        hardware=rng.choice((["nvidia", "amd"], ["nvidia", "amd"], ["nvidia"], ["amd"])),
        modes=MODES if kind == "mass_skip" else rng.choice((MODES, MODES, MODES, ("multi",))),
        message=rng.choice(MACHINE_FAULTS[:1] if rng.random() < 0.1 else CODE_FAULTS),
        first_day=day,
        last_day=last_day,
    )


def run_job(rng: random.Random, model: Model, hardware: str, mode: str, *, outage: bool) -> Job:
    here = model.on_hardware[hardware]
    job = Job(model.tests, dict(here.skipped), dict(here.chronic), here.erroring)
    for flake in here.flakes:
        if rng.random() < flake.chance:
            job.failed |= dict.fromkeys(flake.tests, flake.message)
    if outage:
        job.failed |= dict.fromkeys(model.healthy[: len(model.healthy) // 3], OUTAGE_FAULT)

    for broken in (*model.complications, model.broken):
        if not broken or hardware not in broken.hardware or mode not in broken.modes:
            continue
        if broken.kind == "mass_skip":
            job.skipped |= dict.fromkeys(broken.tests, "test requires torchcodec")
            job.failed = {test: message for test, message in job.failed.items() if test not in job.skipped}
        else:
            job.failed |= dict.fromkeys(broken.tests, broken.message)
    return job
