"""Failures that are easy to take for a regression, and regressions that are easy to miss."""

import random

from simulation.models import CODE_FAULTS, GPU_NAMES, MACHINE_FAULTS, MODES, Break, Model

# A second break starts at least this long after the first, which by then has its alert.
DAYS_BEFORE_SECOND_BREAK = 3
SIZES = (1, 1, 2, 4)
BLIP_FAULTS = [*MACHINE_FAULTS, "RuntimeError: the shared fixture server exited with status 1"]


def can_break_again(model: Model, day: int) -> bool:
    first = model.broken
    return (
        first is not None
        and first.kind != "mass_skip"
        and first.first_day + DAYS_BEFORE_SECOND_BREAK <= day < first.last_day
        and len(_passing_tests(model)) >= max(SIZES)
        and not any(it.kind == "overlapping_break" for it in model.complications)
    )


def make_second_break(rng: random.Random, model: Model, day: int) -> Break:
    """Other tests break, with another message, while the model's first break is open. Either may be mended first."""
    first = model.broken
    assert first
    return Break(
        "overlapping_break",
        tests=rng.sample(_passing_tests(model), rng.choice(SIZES)),
        hardware=first.hardware,
        modes=MODES,
        message=rng.choice([fault for fault in CODE_FAULTS if fault != first.message]),
        first_day=day,
        last_day=rng.randint(day + 3, first.last_day + 3),
    )


def add_failing_tests(rng: random.Random, model: Model, day: int) -> Break:
    """Gives the model new tests, which fail from their first run until they are mended."""
    test_class = model.tests[0].rpartition("::")[0]
    tests = [f"{test_class}::test_added_on_day_{day}_{index}" for index in range(rng.choice(SIZES))]
    model.tests += tests
    return Break("born_failing", tests, list(GPU_NAMES), MODES, rng.choice(CODE_FAULTS), day, day + rng.randint(3, 20))


def make_blips(rng: random.Random, models: list[Model], hardware: str, day: int) -> list[tuple[Model, Break]]:
    """A few tests in each of several models fail with one message, for one run."""
    message = rng.choice(BLIP_FAULTS)
    candidates = [model for model in models if len(_passing_tests(model)) >= max(SIZES)]
    blips = []
    for model in rng.sample(candidates, min(rng.randint(3, 6), len(candidates))):
        tests = rng.sample(_passing_tests(model), rng.choice(SIZES))
        blips.append((model, Break("shared_blip", tests, [hardware], MODES, message, day, day)))
    return blips


def _passing_tests(model: Model) -> list[str]:
    taken = {test for broken in (model.broken, *model.complications) if broken for test in broken.tests}
    return [test for test in model.healthy if test not in taken]
