"""Alerts on real CI histories. demo/score_real.py explains the figures, and prints them for each history."""

from harness import paths
from real_history.comparison import EXPORTER, OBVIOUS_RULES, compare
from real_history.runs import find_histories
from real_history.scoring import missed_targets, overall_figures


def test_every_target_is_met_on_real_histories():
    histories = find_histories(paths.corpus("history"))
    assert histories

    tallies = [compare(paths.EXPORTER, history) for history in histories]

    assert missed_targets(overall_figures([it[EXPORTER] for it in tallies])) == {}
    for rule in OBVIOUS_RULES:
        assert missed_targets(overall_figures([it[rule] for it in tallies])), "the scorer can fail"
