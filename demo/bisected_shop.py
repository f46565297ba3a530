"""Plays four nights of a tiny made-up project, with real git and real pytest. In the last, a commit has broken a test,
and `confirm` and `bisect` find that out."""

import datetime as dt
import os
import re
import subprocess
import sys
from pathlib import Path

HARDWARE = "linux"
MODEL = "test_cart"
PYTEST = [sys.executable, "-m", "pytest", "-q", "--junitxml=reports/junit.xml"]
TESTS = """from cart import total

def test_empty_cart():
    assert total([]) == 0

def test_total():
    assert total([{"price": 2}, {"price": 3}]) == 5
"""
CART = "def total(items):\n    return sum(item[{!r}] for item in items)\n"
CULPRIT = "Charge the net price"
COMMITS_BY_NIGHT = (
    ["Add the cart"],
    ["Describe the cart"],
    ["Sort the imports"],
    ["Fix a typo", "Update the README", CULPRIT, "Reword a comment", "Raise the version"],
)


def play(folder: Path, exporter: Path, address: str, token: str) -> str:
    """Returns the id of the incident."""
    # Neither the user's own settings nor those of a CI that this runs in may reach the commands.
    env = {"PATH": os.environ["PATH"], "HOME": str(folder), "TCID_URL": f"http://{address}", "TCID_TOKEN": token}
    env |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONDONTWRITEBYTECODE": "1"}

    def run(*words: str | Path, check: bool = True) -> str:
        return subprocess.run(words, cwd=folder, env=env, check=check, capture_output=True, text=True).stdout

    folder.mkdir()
    (folder / f"{MODEL}.py").write_text(TESTS)
    (folder / "cart.py").write_text(CART.format("price"))
    run("git", "init")
    run("git", "add", ".")
    git = "git", "-c", "user.name=CI", "-c", "user.email=ci@example.com"
    for night, subjects in enumerate(COMMITS_BY_NIGHT, 1):
        for subject in subjects:
            if subject == CULPRIT:
                (folder / "cart.py").write_text(CART.format("net_price"))
            run(*git, "commit", "--all", "--allow-empty", "-m", subject)
        run(*PYTEST, check=False)
        run(exporter, "confirm", "--runner=pytest", f"--hardware={HARDWARE}", "reports", "--", *PYTEST)
        started = dt.datetime.now(dt.timezone.utc) - dt.timedelta(days=len(COMMITS_BY_NIGHT) - night, hours=1)
        place = f"--run={night}", f"--time={started:%FT%TZ}", f"--commit={run('git', 'rev-parse', 'HEAD').strip()}"
        run(exporter, "upload", f"--hardware={HARDWARE}", "--branch=main", *place, "reports")
    found = run(exporter, "bisect", "--runner=pytest", f"--hardware={HARDWARE}", "--", *PYTEST)
    return str(re.findall(r"^Incident (\S+):", found)[0])
