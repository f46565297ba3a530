#!/usr/bin/python3
"""Write a made-up history of transformers daily-CI drops, and the truth about it.

    simulate.py OUT --days 90 --models 60              # model_results.json only
    simulate.py OUT --days 1 --models 520 --collated   # one day at real size

OUT/nvidia has a folder a date, and OUT/amd has runs/ below each date. OUT/truth.json holds the counts that tcid_tests
must show for each run, and every event that was planted. The event rates are guesses, not measurements of the real CI.
"""

import argparse
import datetime as dt
from pathlib import Path

from simulation.history import Settings, simulate


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter, argument_default=argparse.SUPPRESS
    )
    parser.add_argument("out", type=Path)
    parser.add_argument("--days", type=int, help=f"default: {Settings.days}")
    parser.add_argument("--models", type=int, help=f"default: {Settings.models}")
    parser.add_argument("--seed", type=int, help=f"default: {Settings.seed}")
    parser.add_argument("--end", type=dt.date.fromisoformat, help="the last day (default: today, UTC)")
    parser.add_argument("--collated", action="store_true", help="also write the per-test collated reports")
    parser.add_argument("--calm", action="store_true", help="plant no events; flaky tests remain")
    parser.add_argument("--compact", action="store_true", help="do not indent: smaller, and much quicker to write")
    options = vars(parser.parse_args())
    simulate(options.pop("out"), Settings(**options))


if __name__ == "__main__":
    main()
