"""Measures the exporter and its peers on the same work, and prints a Markdown table. Run it as `make bench`."""

import argparse
import os
import re
import sys
import time
from pathlib import Path

import dashboard_rows
import data
import ingest_rows
import junit_rows
import page_rows
import per_commit_rows
import rerun_rows
import scrape_rows
import table
import upload_rows
import year_rows
from servers import Bench

GROUPS = {
    "scrape": scrape_rows.scrape,
    "scrape-tenfold": scrape_rows.scrape_tenfold,
    "day": ingest_rows.day,
    "real-history": junit_rows.real_history,
    "large-file": junit_rows.large_file,
    "idle": year_rows.idle,
    "year": year_rows.year,
    "disk": ingest_rows.disk,
    "new-drop": year_rows.new_drop,
    "dashboard": dashboard_rows.dashboard,
    "more-models": ingest_rows.more_models,
    "more-days": ingest_rows.more_days,
    "upload": upload_rows.upload,
    "shards": upload_rows.shards,
    "very-long": per_commit_rows.very_long,
    "per-commit": per_commit_rows.per_commit,
    "pages-year": page_rows.pages_year,
    "pages-collated": page_rows.pages_collated,
    "pages-per-commit": page_rows.pages_per_commit,
    "pull-requests": per_commit_rows.pull_requests,
    "reruns": rerun_rows.reruns,
}


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = model[1] if model else os.uname().machine
    return f"{len(os.sched_getaffinity(0))} cores of {processor}, load average {os.getloadavg()[0]:.1f} at the start."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"default: all of {', '.join(GROUPS)}")
    parser.add_argument("--data", type=Path, required=True, help="where simulated drops are kept")
    parser.add_argument("--quick", action="store_true", help="a tenth of the size; the targets are not meant for it")
    args = parser.parse_args()
    if unknown := set(args.groups) - set(GROUPS):
        parser.error(f"unknown group {', '.join(sorted(unknown))}; choose from {', '.join(GROUPS)}")

    bench = Bench(args.data.absolute(), data.QUICK if args.quick else data.REAL)
    machine = describe_machine()
    rows: list[table.Row] = []
    for name in args.groups or GROUPS:
        start = time.monotonic()
        found = list(GROUPS[name](bench))
        print(f"{name} took {time.monotonic() - start:.0f} s", *found, sep="\n  ", file=sys.stderr)
        rows += found
    print(f"\n{machine}\n", table.HEADER, *rows, sep="\n")


if __name__ == "__main__":
    main()
