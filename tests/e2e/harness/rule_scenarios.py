"""Runs many scenarios of the alert rules in one promtool process, and gives the verdict on each."""

import json
import re
import subprocess
from typing import NamedTuple

import yaml

from harness.paths import tool

ABSENT = "stale"
MINUTES = 50


class Scenario(NamedTuple):
    """Given the series `inputs`, the alerts named `alert` that fire at each of `minutes` have the labels `firing`."""

    alert: str
    inputs: list
    firing: list
    minutes: range = range(20, MINUTES)


def selector(name, labels):
    return name + "{" + ", ".join(f'{key}="{value}"' for key, value in labels.items()) + "}"


def series(name, labels, *values, instance="a"):
    """One value a minute, the last of them repeated to the end. The job is not called tcid, on purpose."""
    values = [*values, *values[-1:] * MINUTES][:MINUTES]
    labels = {"job": "ci"} | labels | {"instance": instance}
    return {"series": selector(name, labels), "values": " ".join(map(str, values))}


def _rules_for(alert, groups):
    """The rules of one alert, and every recording rule. Evaluating the other alerts too would take most of the time."""
    assert any(rule.get("alert") == alert for group in groups for rule in group["rules"]), f"no rule for {alert}"
    return [group | {"rules": [r for r in group["rules"] if r.get("alert", alert) == alert]} for group in groups]


def _promtool_test(scenario):
    firing = {"alertname": scenario.alert, "alertstate": "firing"}
    samples = [{"labels": selector("ALERTS", firing | labels), "value": 1} for labels in scenario.firing]
    check = {"expr": selector("ALERTS", firing), "exp_samples": samples}
    checks = [check | {"eval_time": f"{minute}m"} for minute in scenario.minutes]
    return {"interval": "1m", "input_series": scenario.inputs, "promql_expr_test": checks}


def run_scenarios(scenarios, rules_file, folder):
    """Maps each name in `scenarios` to "SUCCESS", or to promtool's account of the failure."""
    groups = yaml.safe_load(rules_file.read_text())["groups"]
    files = [f"{number}.yml" for number in range(len(scenarios))]
    # JSON is YAML, and Python writes it far faster.
    for file, scenario in zip(files, scenarios.values()):
        (folder / f"rules-{file}").write_text(json.dumps({"groups": _rules_for(scenario.alert, groups)}))
        (folder / file).write_text(json.dumps({"rule_files": [f"rules-{file}"], "tests": [_promtool_test(scenario)]}))

    command = [tool("promtool"), "test", "rules", *files]
    output = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True).stdout
    # One verdict a file, in their order. Not every version of promtool prints the heading.
    verdicts = re.split(r"^  (?=SUCCESS$|FAILED:$)", re.sub(r"(?m)^Unit Testing:.*\n", "", output), flags=re.M)[1:]
    assert len(verdicts) == len(scenarios), output
    return {name: verdict.strip() for name, verdict in zip(scenarios, verdicts)}
