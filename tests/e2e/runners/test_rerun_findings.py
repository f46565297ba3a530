"""What the analysis makes of re-runs. The reports are made up.

In a test's letters, P passes and F fails with no re-run. C fails three re-runs too, and R passes its first.
"""

import datetime as dt
import json

import pytest

from harness import builds, drops
from harness.exporter import metrics, replay, run
from harness.uploads import NO_CI, run_upload, upload_config

ATTEMPTS = {"P": "P", "F": "F", "C": "FFFF", "R": "FP", "S": "FS"}


def put_reports(folder, number, letters, message="ValueError: no"):
    """Each letter is a model's one test that may fail. Every model has nine more."""
    for attempt in range(4):
        listed = []
        for index, letter in enumerate(letters):
            if attempt < len(ATTEMPTS[letter]):
                listed.append(builds.case("test_it", ATTEMPTS[letter][attempt], message=message, model=f"m{index}"))
            listed += [builds.case(f"test_{n}", "P", model=f"m{index}") for n in range(9 if attempt == 0 else 0)]
        time = (builds.FIRST_BUILD + dt.timedelta(days=number, minutes=attempt)).isoformat()
        if listed:
            path = folder / (f"attempt-{attempt + 1}" if attempt else "") / "junit.xml"
            drops.put(path, drops.junit(*listed, timestamp=time))


def play(folder, letters, models=1, **options):
    for number, letter in enumerate(letters, 1):
        put_reports(folder / f"build-{number}", number, letter * models, **options)
    return f"--source=cpu={folder}"


def regressions(source):
    """The number of the run in which each alert began."""
    alerts = [alert for alert in replay(source) if alert["alert"] == "TcidModelRegression"]
    return [int(alert["run"].removeprefix("build-")) for alert in alerts]


def description(scrape):
    [words] = scrape.label_values("tcid_finding", "description", alertname="TcidModelRegression")
    return words


@pytest.mark.parametrize(
    "letters, alerted_in",
    [
        ("PPPC", [4]),
        ("PPPF", []),
        ("PPPS", []),  # The re-run skipped it.
        ("PPPRP", []),
        ("PPRPPPPPPCP", []),  # It is known to flake.
        ("PPFPPCP", []),  # It has just recovered from this cause.
        ("CC", []),  # It has never passed.
        ("PPPRR", []),
        ("PPPRRRRRP", [6]),
        ("RRRRRR", []),
        ("PRPRPRPRRRP", []),  # Chance explains three in a row of a test that flakes so often.
        ("PRPRPRP" + "R" * 9, [16]),
        ("PPPRRRFRCR", [6]),
        ("PPPRRRPPPPPPC", [6, 13]),  # Those retries were a break, and do not make it flaky.
    ],
)
def test_when_reruns_make_a_regression(tmp_path, letters, alerted_in):
    assert regressions(play(tmp_path, letters)) == alerted_in


def test_the_alert_says_that_it_was_confirmed_for_as_long_as_it_lasts(tmp_path):
    for letters in ("PPC", "PPCF"):
        assert "It was confirmed: it failed again in 3 re-runs." in description(metrics(play(tmp_path, letters)))


def test_a_test_that_flakes_with_one_cause_is_confirmed_with_another(tmp_path):
    source = play(tmp_path, "PRPP")
    put_reports(tmp_path / "build-5", 5, "C", message="KeyError: 'price'")
    assert regressions(source) == [5]


def test_reruns_in_an_outage_confirm_nothing(tmp_path):
    assert regressions(play(tmp_path / "small", "PPPC", message="ConnectionError: connection refused")) == []
    for path, failed in (("build-1", 0), ("build-2", 5), ("build-2/attempt-2", 5)):
        listed = (drops.cases(f"m{index}", passed=10 - failed, failed=failed) for index in range(6))
        drops.put(tmp_path / "large" / path / "junit.xml", drops.junit(*listed))
    alerts = metrics(f"--source=cpu={tmp_path}/large").label_values("tcid_finding", "alertname")
    assert "TcidMassFailure" in alerts and "TcidModelRegression" not in alerts


@pytest.mark.parametrize("models", [1, 6])
def test_a_test_that_passes_only_alone_fails_since_its_first_retry(tmp_path, models):
    source = play(tmp_path, "PPPRRR", models)
    scrape = metrics(source)
    [words] = scrape.label_values("tcid_finding", "description", alertname="TcidModelRegression", model="m0")
    assert "passes alone. First bad run: build-4. Last good run: build-3." in words
    assert scrape.counts()["m0"] == drops.counts(passed=9, failed=1)
    assert "passes alone" in run("report", "--model=m0", source).stdout
    assert replay(source)[-1]["passes_alone"]
    assert json.loads(run("report", "--flaky", "--format=json", source).stdout)["tests"] == []


def test_the_findings_are_the_same_after_a_restart_at_any_run(tmp_path):
    letters = "PPPRRRFRPPPPPPC"
    for count in range(4, len(letters) + 1):
        source = play(tmp_path / "drops", letters[:count])
        assert metrics(source, f"--storage.path={tmp_path}/store").series({"tcid_finding", "tcid_tests"}) == (
            metrics(source).series({"tcid_finding", "tcid_tests"})
        )


def test_the_retries_of_surefire_confirm_too(tmp_path):
    source = play(tmp_path, "PPF")
    report = tmp_path / "build-3/junit.xml"
    report.write_text(report.read_text().replace("<failure ", "<rerunFailure/><rerunFailure/><failure "))
    assert "failed again in 2 re-runs" in description(metrics(source))


def test_the_gate_stops_a_confirmed_failure_and_no_flake(tmp_path):
    source = play(tmp_path / "main", "PP")
    for letter, status in (("C", 3), ("S", 3), ("R", 0)):
        put_reports(tmp_path / letter, 3, letter)
        run("gate", source, "--hardware=cpu", tmp_path / letter, status=status, env=NO_CI)


class TestUploads:
    @pytest.fixture
    def send(self, start, tmp_path):
        exporter = start.exporter(upload_config(tmp_path))

        def send(number, letters, branch="main", attempt=1, paths="reports"):
            job = tmp_path / f"{number}-{attempt}"
            put_reports(job / "reports", number, letters)
            flags = f"--url={exporter.url}", "--hardware=cpu", f"--branch={branch}", f"--attempt={attempt}"
            run_upload(*flags, f"--run={number}", *job.glob(paths), cwd=job)
            assert exporter.get("/api/v1/baseline?hardware=cpu").status == 200  # It waits for the upload.
            return exporter.scrape()

        return send

    def test_attempts_in_an_uploaded_folder_are_attempts(self, send):
        send(1, "PP")
        scrape = send(2, "CR")
        assert scrape.counts() == {"m0": drops.counts(passed=9, failed=1), "m1": drops.counts(passed=10)}
        assert "failed again in 3 re-runs" in description(scrape)
        scrape = send(2, "RP", attempt=2)
        assert scrape.counts()["m0"] == drops.counts(passed=10) and not scrape.select("tcid_finding")

    def test_so_are_those_that_are_sent_one_by_one(self, send):
        scrape = send(1, "CR", paths="reports/*")
        assert scrape.counts() == {"m0": drops.counts(passed=9, failed=1), "m1": drops.counts(passed=10)}

    def test_reruns_do_not_confirm_a_test_that_has_flaked_in_a_pull_request(self, send):
        send(1, "PP")
        send(2, "RP", branch="pull/1")
        scrape = send(3, "CC")
        assert scrape.label_values("tcid_finding", "model") == {"m1"}
        assert scrape.by("tcid_model_regressed_tests", "model", model="m0").get("m0", 0) == 0
        assert scrape.label_values("tcid_failing_test_since_timestamp_seconds", "model") == {"m0", "m1"}
