"""Alerts on real CI histories. tools/score_real.py explains the figures, and prints them for each history."""

from harness import paths
from real_history.comparison import EXPORTER, OBVIOUS_RULES, compare
from real_history.runs import find_histories, read_runs
from real_history.scoring import missed_targets, overall_figures
from real_history.slowdowns import score


def test_every_target_is_met_on_real_histories():
    histories = find_histories(paths.corpus("history"))
    assert histories

    tallies = [compare(paths.EXPORTER, history) for history in histories]

    assert missed_targets(overall_figures([it[EXPORTER] for it in tallies])) == {}
    for rule in OBVIOUS_RULES:
        assert missed_targets(overall_figures([it[rule] for it in tallies])), "the scorer can fail"


def test_planted_slowdowns_are_found_in_real_times():
    """One hardware of the two histories that tools/score_slowdowns.py scores."""
    runs = [run for run in read_runs(paths.corpus("history") / "lammps-unit") if run["hardware"] == "linux-arm64"]

    tests = score(paths.EXPORTER, runs)["tests"]

    assert tests.planted >= 10 and tests.found >= 0.9 * tests.planted
    assert tests.unplanted <= 0.1 * tests.runs
