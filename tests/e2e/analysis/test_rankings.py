"""Which tests are flaky, and what got slower."""

import pytest

from harness import builds, drops, exporter
from harness.builds import case, id_of, put_build, put_builds


def ratios(folder, gauge):
    """By test, or for a whole model by its name."""
    samples = exporter.metrics(f"--source=ci={folder}").select(gauge)
    return {it.labels.get("test", it.labels["model"]): round(it.value, 3) for it in samples}


def test_only_failures_by_chance_are_flakes(tmp_path):
    put_builds(
        tmp_path,
        commits="abcdeefghijklmnopqrs",
        steady="FFFFFFFFFFFFFFFFFFFF",
        long_break="PPPPPPFFFFFFFFPPPPPP",
        mended_at_once="PPPPPPPPFPPPPPPPPPPP",
        two_breaks="PPPPPPFFFFPPPFFFFPPP",
        now_broken="PPPPPPPFPFPPFFFFFFFF",
        now_skipped="PPPPPPPFPFPPPPPPPPSS",
        twice="PPPPPPPFPPPPFFPPPPPP",
        habit="PPPPPPFFFPFPFFFFPPPP",
        rerun="PPPPFPPPPPPPPPPPPPPP",
        retried="PPPRPPPPPPPPPRPPPPPP",
        retried_and_young="................PRPP",
        with_skips="SSSSSSSSSSPFSPPEPPPP",
    )

    assert ratios(tmp_path, "tcid_test_flake_ratio") == {
        id_of("twice"): 3 / 20,
        id_of("habit"): 8 / 20,
        id_of("rerun"): 1 / 20,
        id_of("retried"): 2 / 20,
        id_of("retried_and_young"): 1 / 4,
        id_of("with_skips"): round(2 / 9, 3),
    }


def test_a_failure_in_both_gpu_modes_is_one_flake_and_an_outage_is_none(tmp_path):
    flaky = [drops.node_id("m0", "test_flaky")]
    for day in range(12):
        models = {f"m{n}": drops.failing(f"m{n}", 10 if day in (5, 9) else 0) for n in range(1, 8)}
        failing = flaky if day in (2, 7) else []
        drops.put_results(tmp_path / drops.days_ago(11 - day), m0=drops.entry(100, failing, failing), **models)

    assert ratios(tmp_path, "tcid_test_flake_ratio") == {flaky[0]: round(2 / 12, 3)}


def test_the_gauge_has_the_twenty_flakiest_and_allows_for_the_number_of_runs(tmp_path):
    often = {f"often_{n}": "PR" * 10 for n in range(20)}
    put_builds(tmp_path, once_in_one="." * 19 + "R", **often)

    assert ratios(tmp_path, "tcid_test_flake_ratio") == {id_of(name): 0.5 for name in often}


@pytest.mark.parametrize(
    "seconds, ratio",
    [
        ([2] * 8 + [4] * 3, 2),
        ([2] * 8 + [4] * 3 + [2], 2),
        ([2] * 8 + [4] * 30, 2),
        ([2] * 8 + [4] * 2, None),
        ([2] * 8 + [9, 2, 9, 9, 2, 9], None),
        ([2] * 8 + [4] * 3 + [2] * 2, None),
        ([2] * 8 + [4] * 31, None),
        ([2] * 8 + [2.9] * 5, None),
        ([2] * 4 + [4] * 3, None),
        ([0.01] * 8 + [0.1] * 5, None),
        ([1, 1, 4, 1, 4, 1, 1, 4] + [4] * 3, None),
    ],
)
def test_a_slowdown_lasts_and_stands_out_from_the_noise(tmp_path, seconds, ratio):
    for number, time in enumerate(seconds, 1):
        put_build(tmp_path, number, case("timed", "P", time))

    assert ratios(tmp_path, "tcid_test_slowdown_ratio").get(id_of("timed")) == ratio


def test_a_model_is_slower_only_with_about_the_same_tests(tmp_path):
    for day in range(10):
        slow = {"time_spent": [10, 20] if day < 7 else [40, 50]}
        models = {"slower": drops.entry(**slow), "grown": drops.entry(100 if day < 7 else 300, **slow)}
        drops.put_results(tmp_path / drops.days_ago(9 - day), same=drops.entry(), **models)

    assert ratios(tmp_path, "tcid_model_slowdown_ratio") == {"slower": 3}


def test_a_model_whose_failure_ended_early_is_not_slower_once_it_is_mended(tmp_path):
    for number, mended in enumerate([False] * 8 + [True] * 4, 1):
        others = (case(f"quick_{n}", "P", 0.01) for n in range(20))
        put_build(tmp_path, number, case("long", "P" if mended else "F", 12 if mended else 0), *others)

    assert ratios(tmp_path, "tcid_model_slowdown_ratio") == {}


def test_the_past_has_the_rankings_of_its_time(tmp_path):
    for number, time in enumerate([1] * 6 + [3] * 3 + [1] * 3, 1):
        put_build(tmp_path, number, case("timed", "P", time))

    exported = exporter.run("export", f"--source=ci={tmp_path}", "--metrics=tcid_test_slowdown_ratio").stdout

    samples = [line.split()[-2:] for line in exported.splitlines() if not line.startswith("#")]
    assert {float(value) for value, _ in samples} == {3}
    assert float(samples[0][1]) == builds.FIRST_BUILD.timestamp() + 8 * drops.DAY
    assert ratios(tmp_path, "tcid_test_slowdown_ratio") == {}
