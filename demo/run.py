#!/usr/bin/python3
"""Serve a made-up CI history to a Prometheus on this machine, until Ctrl-C. Nothing is left behind."""

import argparse
import datetime as dt
import json
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import urllib.parse
from pathlib import Path

import bisected_shop
from local_server import Server, ServerEnded, free_address, running
from simulation.history import Settings, simulate
from simulation.unit_tests import write_builds

CONFIG = Path(__file__).resolve().parents[1] / "config"
SHIPPED_ADDRESS = "127.0.0.1:10325"
TREND = 'last_over_time(tcid_run_failure_ratio{job="tcid", suite="models", scope="important"}[1d])'
OWNERS = [
    {"model": "vit|clip|detr|table_transformer|.*_vl|.*vlm|llava", "owner": "vision"},
    {"model": "whisper|wav2vec2|speecht5|csm|.*_audio", "owner": "audio"},
    {"model": "bert|gpt2|t5|modernbert|llama|qwen2|gemma3", "owner": "text"},
]


def prepare(folder: Path, settings: Settings) -> None:
    print(f"Making up {settings.days} days of CI results...", flush=True)
    truth = simulate(folder / "drops", settings)
    write_builds(folder / "drops/unit-tests", end=dt.datetime.now(dt.timezone.utc) - dt.timedelta(minutes=20))
    sources: list[dict[str, object]] = [
        {"name": path.replace("/", "-"), "hardware": hardware, "path": f"drops/{path}"}
        for hardware in ("nvidia", "amd")
        for path in (hardware, f"unit-tests/{hardware}")
    ]
    (folder / "token").write_text(secrets.token_hex())
    sources.append({"name": "uploads", "upload": {"token_file": "token"}})
    config = {"important_models": [*truth["important"], bisected_shop.MODEL], "owners": OWNERS, "sources": sources}
    # JSON is YAML, and needs no library.
    (folder / "exporter.yml").write_text(json.dumps(config))
    shutil.copy(CONFIG / "alerts.yml", folder)


def announce(folder: Path, exporter: Server, prometheus: Server, days: int, incident: str) -> None:
    # Debian's Prometheus has its pages under /classic.
    pages = prometheus.address + prometheus.get("/").headers["Location"].rpartition("/")[0]
    graph = f"g0.expr={urllib.parse.quote(TREND)}&g0.range_input={days}d&g0.tab=0"
    print(
        f"""
  Summary      http://{exporter.address}/
  Bisected     http://{exporter.address}/incidents/{incident}
  Metrics      http://{exporter.address}/metrics
  Prometheus   http://{prometheus.address}/
  Alerts       http://{pages}/alerts
  Trend        http://{pages}/graph?{graph}
  Drops        {folder / "drops"}

The data is made up. Ctrl-C stops both servers.""",
        flush=True,
    )


def serve(folder: Path, args: argparse.Namespace) -> None:
    # This seed's 60 days end with a regression, a skip jump and a crash, so that there is something to see.
    prepare(folder, Settings(days=args.days, seed=8, collated=True, compact=True, slower_model="whisper"))

    print("Starting the exporter and Prometheus...", flush=True)
    exporter_address = free_address(args.exporter_port)
    command = [str(args.exporter.absolute()), "--config.file=exporter.yml"]
    with running(Server("tcid_exporter", exporter_address, command, folder)) as exporter:
        print("Confirming and bisecting a break in a tiny project...", flush=True)
        token = (folder / "token").read_text()
        incident = bisected_shop.play(folder / "shop", args.exporter.absolute(), exporter_address, token)
        shipped = (CONFIG / "prometheus.yml").read_text()
        (folder / "prometheus.yml").write_text(shipped.replace(SHIPPED_ADDRESS, exporter_address))
        address = free_address(args.prometheus_port)
        command = [str(args.prometheus.absolute()), "--config.file=prometheus.yml", "--storage.tsdb.path=tsdb"]
        with running(Server("prometheus", address, command, folder)) as prometheus:
            announce(folder, exporter, prometheus, args.days, incident)
            while True:
                time.sleep(1)
                exporter.check()
                prometheus.check()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--exporter", type=Path, required=True, help="the program")
    parser.add_argument("--prometheus", type=Path, required=True, help="the program")
    parser.add_argument("--exporter-port", type=int, default=10325, help="if it is taken, a free one is used")
    parser.add_argument("--prometheus-port", type=int, default=9090, help="likewise")
    parser.add_argument("--days", type=int, default=60)
    args = parser.parse_args()

    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)
    try:
        with tempfile.TemporaryDirectory(prefix="tcid-demo-") as folder:
            serve(Path(folder), args)
    except KeyboardInterrupt:
        print("\nStopped.")
    except (ServerEnded, OSError, subprocess.CalledProcessError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
