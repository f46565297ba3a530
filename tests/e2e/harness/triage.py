"""An exporter that takes uploads and changes, with a made-up project of one run an hour."""

import datetime as dt
import json

from harness.builds import case
from harness.drops import junit, put
from harness.uploads import upload, upload_config

TOKEN = "made-up-triage-token-9b2e"
KNOWN_ISSUES = "/api/v1/known-issues"
FIRST_RUN = dt.datetime.now(dt.timezone.utc).replace(minute=0, second=0, microsecond=0) - dt.timedelta(days=6)


def triage_config(folder, **settings):
    return upload_config(folder, **{"triage": {"token_file": put(folder / "triage-token", TOKEN + "\n")}} | settings)


def change(exporter, path, status, method="POST", token=TOKEN, headers=None, **fields):
    """Sends the fields as JSON, checks the status, and returns the answer's JSON."""
    authorization = {"Authorization": f"Bearer {token}"} if token else {}
    body = json.dumps(fields) if method == "POST" else None
    response = exporter.request(method, path, body, authorization | (headers or {}))
    assert response.status == status, response.text
    return json.loads(response.text) if response.text else None


def report(letter, message="AssertionError: not close", other="P"):
    """The letter is that of test_a, as in harness.builds."""
    return junit(case("test_a", letter, message=message), case("test_a_too", other), case("test_b", "P"))


class Project:
    def __init__(self, start, folder, *flags, env=None, **settings):
        self.flags = triage_config(folder, **settings), f"--storage.path={folder / 'data'}", *flags
        self.start, self.env, self.runs = start, env, 0
        self.exporter = start.exporter(*self.flags, env=env)

    def restart(self):
        """As after a crash."""
        self.exporter.kill()
        self.exporter = self.start.exporter(*self.flags, env=self.env)

    def upload(self, number, body, **place):
        time = (FIRST_RUN + dt.timedelta(hours=number)).isoformat()
        upload(self.exporter, body, **{"run": number, "time": time, "commit": f"c0ffee{number:04}"} | place)

    def add(self, letters, hardwares=("cpu",), **content):
        """A run for each letter. Returns once the last is served."""
        for letter in letters:
            self.runs += 1
            for hardware in hardwares:
                self.upload(self.runs, report(letter, **content), hardware=hardware)
        for hardware in hardwares:
            self.exporter.wait_for_value("tcid_run_info", 1, run=str(self.runs), hardware=hardware)

    def json(self, path):
        response = self.exporter.get(path)
        assert response.status == 200, response.text
        return json.loads(response.text)

    def add_issue(self, status=201, **fields):
        return change(self.exporter, KNOWN_ISSUES, status, **fields)

    def alerts(self, name="TcidModelRegression"):
        return [sample.labels for sample in self.exporter.scrape().select("tcid_finding", alertname=name)]

    def incident(self):
        (id,) = {alert["incident"] for alert in self.alerts()}
        return id

    def states(self):
        counts = self.exporter.scrape().by("tcid_known_issues", "state")
        return [state for state, count in counts.items() for _ in range(int(count))]

    def gate(self, name, letter="F", **content):
        """The number of new failures in a pull request."""
        self.upload(self.runs, report(letter, **content), branch=f"pull/{name}", run=name, commit=f"feed{name:04}")
        return self.json(f"/api/v1/gate?branch=pull/{name}")["new_failures"]
