#!/usr/bin/python3
"""Plant twofold slowdowns in the real times of CI histories, and count what the exporter lists as slower.

The histories are lammps-unit and zephyr in $TCID_CORPUS/history, unless others are named. This prints a Markdown table.

  planted    On each hardware, up to 40 tests or 10 models that usually take a second or more. Their times are doubled
             from a random run on, which has at least 10 passes before it and 6 from it on.
  found      It is listed within those 6 passes, and is not listed like that without the planting.
  right run  The entry also names the very run in which the doubling began.
  unplanted  The entries that the untouched history gives. Nobody has labelled them, and some are real slowdowns.

An alert would be worth having with under one unplanted entry in 100 runs.
"""

import argparse
import os
from pathlib import Path

from real_history.runs import read_runs
from real_history.slowdowns import score

HISTORIES = ("lammps-unit", "zephyr")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--exporter", type=Path, default=Path("build/release/tcid_exporter"))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("histories", type=Path, nargs="*", help="folders that hold a history.jsonl.xz")
    args = parser.parse_args()
    corpus = os.environ.get("TCID_CORPUS")
    if not args.histories and not corpus:
        parser.error("found no history: name one, or set TCID_CORPUS to a folder that has history/*/history.jsonl.xz")

    print("| History | Of | Planted | Found | With the right run | Unplanted | In 100 runs |\n" + "|---" * 7 + "|")
    for history in args.histories or [Path(str(corpus), "history", name) for name in HISTORIES]:
        for kind, it in score(args.exporter.absolute(), read_runs(history), args.seed).items():
            found = f"{it.found} ({it.found / it.planted:.0%})" if it.planted else ""
            cells = (it.planted, found, it.found_with_right_run, it.unplanted, f"{100 * it.unplanted / it.runs:.1f}")
            print(f"| {history.name}, {it.runs} runs | {kind} | {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    main()
