"""Results, and the Markdown table that shows them."""

from collections.abc import Iterable
from dataclasses import dataclass

HEADER = "| Work | Exporter | Compared with | Ratio | Target | Met |\n|---|---|---|---|---|---|"


def figure(value: float, unit: str = "") -> str:
    """Three significant digits, without an exponent."""
    if unit == "s" and value < 1:
        value, unit = value * 1000, "ms"
    rounded = f"{float(f'{value:.3g}'):,.6f}".rstrip("0").rstrip(".")
    return f"{rounded} {unit}".rstrip()


@dataclass(frozen=True)
class Row:
    work: str
    ours: str
    other: str = ""
    ratio: str = ""
    target: str = ""
    met: bool | None = None

    def __str__(self) -> str:
        met = {True: "yes", False: "**no**", None: ""}[self.met]
        return f"| {' | '.join((self.work, self.ours, self.other, self.ratio, self.target, met))} |"


def under(work: str, ours: float, unit: str, limit: float) -> Row:
    return Row(work, figure(ours, unit), target=f"under {figure(limit, unit)}", met=ours < limit)


def versus(work: str, ours: float, unit: str, others: dict[str, float], most: float) -> Row:
    """Compares with the least of `others`."""
    ratio = ours / min(others.values())
    ranked: Iterable[tuple[str, float]] = sorted(others.items(), key=lambda item: item[1])
    other = ", ".join(f"{name} {figure(value, unit)}" for name, value in ranked)
    return Row(work, figure(ours, unit), other, figure(ratio), f"at most {figure(most)}", ratio <= most)
