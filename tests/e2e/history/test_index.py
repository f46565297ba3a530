"""The index of tests gives back what the runs said, whatever has happened to the history since."""

import datetime as dt
import json
import random
import shutil
from urllib.parse import quote

import pytest

from harness import drops
from harness.builds import case, id_of, put_build
from harness.exporter import run, write_config
from harness.openapi import Api

pytestmark = [pytest.mark.asan, pytest.mark.slow]

BUILDS = 70  # Two whole blocks, and part of a third.
FIRST = dt.datetime.now(dt.timezone.utc).replace(hour=0, minute=0, second=1, microsecond=0) - dt.timedelta(BUILDS + 5)
TESTS = [f"test_{number}" for number in range(5)]
OUTCOMES = {"P": "passed", "R": "passed", "F": "failed", "E": "error", "S": "skipped", ".": "not_run"}


class History:
    """Random builds on disk, and what each test's story must then be."""

    def __init__(self, folder):
        self.folder = folder / "drops"
        self.builds = {}
        self._random = random.Random(1)
        self._config = folder / "exporter.yml"
        for number in range(1, BUILDS + 1):
            self.write(number)

    def configure(self, **settings):
        # With a wait, a build that lacks one of the tests would be held back for half a minute.
        return write_config(self._config, sources=[{"hardware": "ci", "path": self.folder, "wait": 0}], **settings)

    def write(self, number):
        pick = self._random.choice
        letters = "PPPRFES." if number % 4 == 0 else "PPPPFES."  # Retries in a row would count as failures.
        results = {name: (pick(letters), pick(range(9000)) / 1000, f"KeyError: {pick(range(9))}") for name in TESTS}
        self.builds[number] = results
        cases = [case(name, *result) for name, result in results.items()]
        self._random.shuffle(cases)
        put_build(self.folder, number, case("test_always", "P"), *cases, first=FIRST)

    def expected(self, name):
        story = []
        for number, results in sorted(self.builds.items()):
            letter, seconds, message = results[name]
            if story or letter != ".":
                seconds, message = None if letter == "." else seconds, message if letter in "FER" else None
                story.append((f"build-{number}", OUTCOMES[letter], letter == "R", seconds, message))
        return story[::-1]

    def wait_until_shown_by(self, exporter):
        def told(name):
            response = exporter.get(f"/api/v1/test?id={quote(id_of(name))}&per_page=1000")
            assert response.status == 200, response.text
            keys = "run", "outcome", "retried", "duration_seconds", "message"
            return [tuple(result[key] for key in keys) for result in json.loads(response.text)["results"]]

        exporter.wait_until(lambda: all(told(name) == self.expected(name) for name in TESTS))

    def forget(self, exporter, *numbers):
        for number in numbers:
            run("forget", f"--storage.path={exporter.storage}", f"--run=build-{number}")
            del self.builds[number]


@pytest.fixture
def history(tmp_path):
    return History(tmp_path)


def test_it_follows_new_corrected_and_forgotten_runs(start, history):
    exporter = start.exporter(history.configure())
    history.wait_until_shown_by(exporter)

    for number in (BUILDS + 1, BUILDS + 2, BUILDS - 3, 2):
        history.write(number)
        history.wait_until_shown_by(exporter)
    for numbers in ([40], [BUILDS + 2, BUILDS + 1, BUILDS], [3]):
        history.forget(exporter, *numbers)
        history.wait_until_shown_by(exporter)


def test_it_is_whole_when_the_newest_runs_were_forgotten_while_no_daemon_ran(start, history):
    exporter = start.exporter(history.configure())
    exporter.close()
    history.forget(exporter, 2, BUILDS, BUILDS - 1, BUILDS - 2)
    again = start.exporter(history.configure(), f"--storage.path={exporter.storage}")
    history.wait_until_shown_by(again)
    again.close()
    history.forget(exporter, BUILDS - 3, BUILDS - 4, BUILDS - 5)
    shutil.rmtree(history.folder / "build-1")  # The store keeps a run whose files are gone.

    history.wait_until_shown_by(start.exporter(history.configure(), f"--storage.path={exporter.storage}"))


def test_it_follows_retention_and_then_changed_settings(start, history):
    exporter = start.exporter(history.configure())
    history.configure(retention="50d")
    exporter.reload()
    history.builds = {number: results for number, results in history.builds.items() if number > BUILDS + 5 - 50}
    history.wait_until_shown_by(exporter)
    oldest = Api(exporter).get("/api/v1/search?q=keyerror")["messages"]
    assert min(it["first_seen"] for it in oldest) >= drops.days_ago(50)

    history.configure(retention="50d", known_issues=[{"model": "bert"}])
    exporter.reload()
    exporter.wait_for_value("tcid_model_known_issue", 1)
    history.write(BUILDS + 1)
    history.wait_until_shown_by(exporter)


def test_runs_that_are_still_arriving_are_not_in_a_story(start, tmp_path):
    test = drops.node_id("bert", "test_0")
    for age in range(3, 34):
        drops.put_results(tmp_path / drops.days_ago(age), bert=drops.failing("bert", age % 2))
    exporter = start.exporter(write_config(tmp_path / "exporter.yml"), f"--source=amd={tmp_path}")
    drops.put_collated(tmp_path / drops.days_ago(2), "single", bert=[("passed", test)])
    exporter.wait_until(lambda: exporter.scrape().select("tcid_run_held_back_until_timestamp_seconds"))

    results = Api(exporter).get(f"/api/v1/test?id={quote(test)}")["results"]

    expected = [(drops.days_ago(age), "failed" if age % 2 else "not_failed") for age in range(3, 34)]
    assert [(it["run"], it["outcome"]) for it in results] == expected
