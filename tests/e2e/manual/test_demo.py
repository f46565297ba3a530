"""What `make demo` runs."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
import urllib.parse
import urllib.request
from pathlib import Path

import pytest

from harness.drops import DAY
from harness.paths import EXPORTER, ROOT, tool
from harness.waiting import PATIENCE

pytestmark = pytest.mark.slow


def fetch(url):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=PATIENCE) as response:
        return response.read().decode()


def test_the_demo_shows_a_history_and_leaves_nothing_behind_on_ctrl_c():
    command = [sys.executable, ROOT / "demo/run.py", f"--exporter={EXPORTER}", f"--prometheus={tool('prometheus')}"]
    command += ["--days=10", "--exporter-port=0", "--prometheus-port=0"]
    env = os.environ | {"PYTHONPATH": str(ROOT / "tools")}
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True, start_new_session=True) as demo:
        try:
            shown = {}
            for line in demo.stdout:
                shown |= re.findall(r"^  (\w+) +(\S+)$", line)
                if "Ctrl-C" in line:
                    break
            pages = {name: fetch(place) for name, place in shown.items() if name != "Drops"}
            assert "llama" in pages["Summary"] and "tcid_tests{" in pages["Metrics"]
            assert "confirmed" in pages["Bisected"].lower() and "culprit" in pages["Bisected"].lower()
            assert "TcidModelRegression" in pages["Alerts"]
            assert "The gate fails" in fetch(f"{shown['Summary']}gate?branch=pull/415")
            # An unpacked Prometheus has its scripts only if they were unpacked beside it.
            for asset in re.findall(r'(?:src|href)="(/[^"]*static/[^"]+\.(?:js|css))', pages["Trend"]):
                assert fetch(urllib.parse.urljoin(shown["Trend"], asset))

            [trend] = urllib.parse.parse_qs(urllib.parse.urlsplit(shown["Trend"]).query)["g0.expr"]
            query = urllib.parse.urlencode({"query": trend, "time": time.time() - 5 * DAY})
            assert len(json.loads(fetch(f"{shown['Prometheus']}api/v1/query?{query}"))["data"]["result"]) == 2
        finally:
            os.killpg(demo.pid, signal.SIGINT)
        assert demo.wait(PATIENCE) == 0

    assert not Path(shown["Drops"]).exists()
    for name in ("Summary", "Prometheus"):
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.1", urllib.parse.urlsplit(shown[name]).port))
