#!/usr/bin/python3
"""Score `gate` on real CI histories, beside two simple rules. Each run is gated against the runs before it.

The histories are the folders in $TCID_CORPUS/history, unless others are named. This prints a Markdown table. It exits
with 1 unless the gate lets at most 0.5% of the breaks through, and stops fewer good runs than any failure would.

  break        A model's tests on one hardware that passed 5 times and then fail 3 times or more from the same run.
  good run     One in which no break begins.
  let through  The break's first run passes the gate.

A hardware's first 7 runs and its last 2 are not scored.
"""

import sys
from collections import Counter, defaultdict

from real_history.arguments import parse_arguments
from real_history.gating import compare_gates, meets_targets, shares


def main() -> int:
    exporter, histories = parse_arguments(__doc__)
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for history in histories:
        for rule, tally in compare_gates(exporter, history).items():
            tallies[rule].update(tally)

    print("| Rule | Good runs stopped | Breaks let through |\n|---|---|---|")
    for rule, tally in tallies.items():
        stopped, let_through = shares(tally)
        print(f"| {rule} | {stopped:.1%} of {tally['good']:,} | {let_through:.1%} of {tally['breaks']:,} |")
    return 0 if meets_targets(tallies) else 1


if __name__ == "__main__":
    sys.exit(main())
