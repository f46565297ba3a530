"""Runs the queries in a dashboard's JSON, filling in the variables as Grafana would."""

import json
import re

from dashboards.project import HARDWARES
from harness.paths import ROOT


class Dashboard:
    def __init__(self, name, prometheus, time, **variables):
        self.json = json.loads((ROOT / f"dashboards/{name}.json").read_text())
        self._prometheus = prometheus
        self._time = time
        self._variables = {
            "job": "tcid",
            "hardware": f"({'|'.join(HARDWARES)})",
            "instance": ".+",
            "__range": "30d",
            "__rate_interval": "1m",
            "__to:date:seconds": int(time),
        } | variables

    def ask(self, expression, **variables):
        """The series of an instant query, as Prometheus gives them."""
        return self._prometheus.api("query", query=self._fill(expression, variables), time=self._time)["result"]

    def instants(self):
        """The answers of the queries that give one value a series, by panel and query, in the form of truth.py."""
        answers = {key: {} for key in self._keys("instant")}
        for key, expression, local in self._targets("instant"):
            for series in self.ask(expression, **local):
                answers[key][_labels(series["metric"] | local)] = float(series["value"][1])
        return answers

    def graphs(self, times):
        """For each of `times`, a range, the same for the graphs."""
        answers = {time: {key: {} for key in self._keys("range")} for time in times}
        for key, expression, local in self._targets("range"):
            filled = self._fill(expression, local)
            for labels, points in self._prometheus.query_range(filled, times[0], times[-1], times.step):
                for time, value in points.items():
                    answers[time][key][_labels(labels | local)] = value
        return answers

    def map(self):
        return {
            (*_labels(series["metric"] | local), time): float(value)
            for _, expression, local in self._targets("matrix")
            for series in self.ask(expression, **local)
            for time, value in series["values"]
        }

    def choices(self, name):
        (variable,) = [variable for variable in self.json["templating"]["list"] if variable["name"] == name]
        expression = re.fullmatch(r"query_result\((.*)\)", variable["query"], re.DOTALL)[1]
        return sorted(series["metric"][name] for series in self.ask(expression))

    def marks(self, times):
        (annotation,) = self.json["annotations"]["list"]
        found = self._prometheus.query_range(self._fill(annotation["expr"], {}), times[0], times[-1], times.step)
        return {(*_labels(labels), value / 1000) for labels, points in found for value in points.values()}

    def _keys(self, kind):
        return [key for key, _, _ in self._targets(kind)]

    def _targets(self, kind):
        for panel in self.json["panels"]:
            for target in panel["targets"]:
                its_kind = "range" if target["range"] else "matrix" if target["expr"].endswith("]") else "instant"
                copies = [{"hardware": name} for name in HARDWARES] if panel.get("repeat") else [{}]
                for local in copies if its_kind == kind else ():
                    yield (panel["title"], target["refId"]), target["expr"], local

    def _fill(self, expression, local):
        variables = self._variables | local
        return re.sub(r"\$(\w+)|\$\{(.*?)\}", lambda match: str(variables[match[1] or match[2]]), expression)


def _labels(labels):
    return tuple(labels[name] for name in sorted(labels, key=lambda name: (name != "hardware", name)))
