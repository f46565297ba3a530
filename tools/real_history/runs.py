"""Reads a real history.

A history is a folder with history.jsonl.xz, which has one line for each run and hardware, oldest first:
{"time": ISO 8601, "commit": text or null, "hardware": text, "tests": [[model, test, status, message, seconds], ...]}
"""

import json
import lzma
from collections.abc import Iterator
from pathlib import Path
from typing import TypedDict

FILE_NAME = "history.jsonl.xz"

Row = tuple[str, str, str, str | None, float | None]


class Run(TypedDict):
    time: str
    commit: str | None
    hardware: str
    tests: list[Row]


def find_histories(folder: Path) -> list[Path]:
    return sorted(file.parent for file in folder.glob(f"*/{FILE_NAME}"))


def read_runs(history: Path) -> Iterator[Run]:
    with lzma.open(history / FILE_NAME, "rt", encoding="utf-8") as lines:
        for line in lines:
            yield json.loads(line)
