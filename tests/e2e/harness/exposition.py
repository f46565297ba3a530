"""Reads Prometheus's text format and OpenMetrics, strictly."""

import re
from typing import NamedTuple

_VALUE = r'"((?:[^"\\\n]|\\[\\"n])*)"'
_LABEL = re.compile(rf"([a-zA-Z_]\w*)={_VALUE}")
_LINE = re.compile(
    rf"(?P<name>[a-zA-Z_:][\w:]*)(?:\{{(?P<labels>(?:\w+={_VALUE},?)*)\}})? (?P<value>\S+)(?: (?P<time>\S+))?"
)


class Sample(NamedTuple):
    name: str
    labels: dict
    value: float
    time: float | None = None


class Metrics:
    """Samples to pick from. Keyword arguments are labels that must be equal; "" asks for a label's absence."""

    def __init__(self, samples):
        self.samples = list(samples)

    @classmethod
    def parse(cls, text):
        return cls(_sample(line) for line in text.split("\n") if line and not line.startswith("#"))

    def names(self):
        return {sample.name for sample in self.samples}

    def select(self, name, /, **labels):
        return [
            sample
            for sample in self.samples
            if sample.name == name and all(sample.labels.get(key, "") == value for key, value in labels.items())
        ]

    def value(self, name, /, **labels):
        """The value of the one matching series, or None if there is none."""
        found = self.select(name, **labels)
        assert len(found) <= 1, f"several series match: {found}"
        return found[0].value if found else None

    def label_values(self, name, label, /, **labels):
        return {sample.labels.get(label, "") for sample in self.select(name, **labels)}

    def by(self, name, /, *keys, **labels):
        """Sums the matching series by some labels. With several, the result's keys are tuples."""
        sums = {}
        for sample in self.select(name, **labels):
            key = tuple(sample.labels.get(label, "") for label in keys)
            key = key[0] if len(keys) == 1 else key
            sums[key] = sums.get(key, 0) + sample.value
        return sums

    def counts(self, **labels):
        """`tcid_tests` as {model: {status: count}}, which is the shape of the simulator's truth."""
        counts = {}
        for (model, status), value in self.by("tcid_tests", "model", "status", **labels).items():
            counts.setdefault(model, {})[status] = value
        return counts

    def series(self, names=None, without=()):
        """{(name, labels): value}, for comparing two sets of samples as a whole."""
        series = {}
        for name, labels, value, _ in self.samples:
            if names is None or name in names:
                key = name, tuple(sorted(item for item in labels.items() if item[0] not in without))
                assert key not in series, f"{key} is there twice"
                series[key] = value
        return series


def _sample(line):
    match = _LINE.fullmatch(line)
    assert match, f"not a sample: {line!r}"
    labels = {name: _unescape(value) for name, value in _LABEL.findall(match["labels"] or "")}
    return Sample(match["name"], labels, float(match["value"]), float(match["time"]) if match["time"] else None)


def _unescape(value):
    return re.sub(r"\\(.)", lambda match: "\n" if match[1] == "n" else match[1], value) if "\\" in value else value
