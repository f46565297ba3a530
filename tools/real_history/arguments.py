"""The command line of the scripts that score the exporter on real histories."""

import argparse
import os
from pathlib import Path

from real_history.runs import find_histories


def parse_arguments(description: str | None) -> tuple[Path, list[Path]]:
    """The exporter, and the histories."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--exporter", type=Path, default=Path("build/release/tcid_exporter"))
    parser.add_argument("histories", type=Path, nargs="*", help="folders that hold a history.jsonl.xz")
    args = parser.parse_args()
    corpus = os.environ.get("TCID_CORPUS")
    histories = args.histories or (find_histories(Path(corpus) / "history") if corpus else [])
    if not histories:
        parser.error("found no history: name one, or set TCID_CORPUS to a folder that has history/*/history.jsonl.xz")
    return args.exporter.absolute(), histories
