"""Alerts against the events that the simulator planted. demo/score.py does the same for more seeds."""

import pytest

from harness.exporter import replay, source_flags
from simulation.history import Settings, simulate
from simulation.obvious_rule import obvious_alerts
from simulation.scoring import AT_LEAST, missed_targets, score_alerts

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    "settings",
    [
        Settings(days=180, models=100, seed=1, compact=True),
        Settings(days=180, models=100, seed=2, compact=True),
        Settings(days=70, models=40, seed=1, compact=True, collated=True),
    ],
    ids=["seed 1", "seed 2", "collated"],
)
def test_every_target_is_met(tmp_path, settings):
    truth = simulate(tmp_path, settings)

    scores = score_alerts(truth, replay(*source_flags(tmp_path)))

    assert missed_targets(scores) == {}
    assert all(score.value is not None for score in scores.values()), "each kind of event must have been planted"
    assert {"born_failing", "shared_blip"} <= {event["kind"] for event in truth["events"]}
    assert set(missed_targets(score_alerts(truth, obvious_alerts(truth)))) >= set(AT_LEAST), "the scorer can fail"
