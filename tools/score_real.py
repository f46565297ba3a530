#!/usr/bin/python3
"""Score the exporter's alerts on real CI histories, and compare them with those of three obvious rules.

The histories are the folders in $TCID_CORPUS/history, unless others are named. This prints two Markdown tables, and
exits 1 if the exporter misses a target. The labels come from a rule that knows what happened next:

  break      Tests of one model, on one hardware, that passed 5 times and then fail at least 3 times from the same run.
  found      A regression of that model starts in the break's first run, or by the model's next run.
  right      A test of the regression's model began to fail within its last 10 results, and fails in the next 2 as well.
             The tests that began to fail in one run make only one regression right.
  incidents  The alerts of any kind that start in one run of one hardware. Those with the same incident count once.
  mean       The mean over the histories that have at least 15 breaks.

A hardware's first 7 runs and its last 2 are not scored.
"""

import sys

from real_history.arguments import parse_arguments
from real_history.comparison import EXPORTER, OBVIOUS_RULES, compare
from real_history.scoring import AT_LEAST, AT_MOST, missed_targets, overall_figures


def formatted(name: str, value: float) -> str:
    return f"{value:.1%}" if "found" in name or "right" in name else f"{value:g}"


def print_table(title: str, columns: dict[str, dict[str, float]]) -> None:
    print(f"| {title} | {' | '.join(columns)} |\n|---|{'---|' * len(columns)}")
    for name in list(columns.values())[-1]:
        cells = (formatted(name, figures[name]) if name in figures else "" for figures in columns.values())
        print(f"| {name.replace('_', ' ')} | {' | '.join(cells)} |")
    print()


def main() -> int:
    exporter, histories = parse_arguments(__doc__)
    tallies = {history.name: compare(exporter, history) for history in histories}
    overall = {rule: overall_figures([it[rule] for it in tallies.values()]) for rule in (EXPORTER, *OBVIOUS_RULES)}
    print_table(EXPORTER, {name: it[EXPORTER].figures() for name, it in tallies.items()})
    print_table("All histories", {"Target": {**AT_LEAST, **AT_MOST}, **overall})

    missed = missed_targets(overall[EXPORTER])
    for name, value in missed.items():
        print(f"misses {name} with {formatted(name, value)}", file=sys.stderr)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
