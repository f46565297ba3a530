"""The manual's recipe for S3, run as it is written against SeaweedFS on loopback. `make check-sources` runs it."""

import contextlib
import json
import os
import re
import shutil
import subprocess

import pytest

from harness.archives import zipped
from harness.drops import cases, counts, junit, put
from harness.exporter import write_config
from harness.paths import ROOT
from harness.server import Server, free_port
from harness.waiting import PATIENCE

pytestmark = pytest.mark.skipif(not all(map(shutil.which, ("rclone", "weed"))), reason="needs rclone and seaweedfs")

KEY, SECRET = "made-up-key", "made-up-secret"
RECIPE = re.search(r"```sh\n(rclone copy .*?)```", (ROOT / "docs/sources.md").read_text(), re.DOTALL)[1]


@pytest.fixture
def s3(tmp_path):
    """The environment in which rclone's remote `s3` is a new server, and nothing else is configured."""
    identity = {"name": "ci", "credentials": [{"accessKey": KEY, "secretKey": SECRET}], "actions": ["Admin"]}
    parts = "master", "volume", "filer", "s3"
    ports = {f"{part}.port{kind}": free_port() for part in parts for kind in ("", ".grpc")}
    flags = ports | {
        "ip": "127.0.0.1",
        "ip.bind": "127.0.0.1",
        "s3.ip.bind": "127.0.0.1",
        "s3.port.iceberg": 0,
        "s3.config": put(tmp_path / "s3.json", json.dumps({"identities": [identity]})),
        "s3.localSocket": "s3.sock",
        "filer.localSocket": "filer.sock",
        "master.peers": "none",
        "master.telemetry": "false",
        "master.volumeSizeLimitMB": 10,
        "volume.max": 20,
        "dir": ".",
    }
    command = ["weed", "server", "-s3", *(f"-{name}={value}" for name, value in flags.items())]
    with contextlib.closing(Server(command, tmp_path / "weed", port=ports["s3.port"])) as server:
        server.wait_ready("/healthz")
        remote = {"TYPE": "s3", "PROVIDER": "SeaweedFS", "ENDPOINT": server.url, "ENV_AUTH": "false"}
        remote |= {"ACCESS_KEY_ID": KEY, "SECRET_ACCESS_KEY": SECRET}
        settings = {f"RCLONE_CONFIG_S3_{name}": value for name, value in remote.items()}
        yield settings | {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "AWS_EC2_METADATA_DISABLED": "true"}


def test_a_bucket_is_served_through_a_folder(start, s3, tmp_path):
    def shell(command):
        done = subprocess.run(command, shell=True, env=s3, cwd=tmp_path, capture_output=True, timeout=PATIENCE)
        assert done.returncode == 0, done.stderr.decode()

    def publish(path, content):
        put(tmp_path / "from-ci" / path, content)
        shell("rclone copy from-ci s3:ci-results/linux")
        shell(RECIPE.replace("/srv/drops", "drops"))

    def state(scrape):
        return scrape.counts(), scrape.value("tcid_store_runs"), scrape.value("tcid_source_files_read_total")

    daemon = start.exporter(write_config(tmp_path / "exporter.yml"), f"--source=linux={tmp_path / 'drops/linux'}")
    publish("build-1/junit.xml", junit(cases("bert", 5)))
    daemon.wait_for(state, ({"bert": counts(5)}, 1, 1))
    publish("build-2.zip", zipped({"junit.xml": junit(cases("bert", 3, 2))}))
    daemon.wait_for(state, ({"bert": counts(3, 2)}, 2, 2))

    shell("rclone purge s3:ci-results/linux/build-1")
    shell(RECIPE.replace("/srv/drops", "drops"))
    assert state(daemon.wait_for_scans("linux")) == ({"bert": counts(3, 2)}, 2, 2)
