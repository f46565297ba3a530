"""Alerts against the events that the simulator planted. tools/score.py does the same for more seeds."""

import pytest

from harness.exporter import replay, source_flags
from simulation.history import Settings, simulate
from simulation.obvious_rule import obvious_alerts
from simulation.scoring import AT_LEAST, missed_targets, score_alerts

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("seed", [1, 2])
def test_every_target_is_met(tmp_path, seed):
    truth = simulate(tmp_path, Settings(days=180, models=100, seed=seed, compact=True))

    scores = score_alerts(truth, replay(*source_flags(tmp_path)))

    assert missed_targets(scores) == {}
    assert all(score.value is not None for score in scores.values()), "each kind of event must have been planted"
    assert {"born_failing", "shared_blip"} <= {event["kind"] for event in truth["events"]}
    assert set(missed_targets(score_alerts(truth, obvious_alerts(truth)))) >= set(AT_LEAST), "the scorer can fail"


def test_collated_reports_make_no_score_worse_and_tell_new_tests_from_broken_ones(tmp_path):
    """A history of the full size takes 2 GB. One of this size has too few breaks to hold against a target of 98%."""
    scores = {}
    for collated in (False, True):
        folder = tmp_path / str(collated)
        truth = simulate(folder, Settings(days=70, models=40, seed=1, compact=True, collated=collated))
        scores[collated] = score_alerts(truth, replay(*source_flags(folder)))

    assert "born_failing" in {event["kind"] for event in truth["events"]}
    assert scores[True].pop("regressions_for_tests_born_failing").wrong == []
    for name, score in scores[True].items():
        assert set(score.wrong) <= set(scores[False][name].wrong), name
