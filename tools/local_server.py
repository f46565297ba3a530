"""Runs the exporter or Prometheus on this machine for a while."""

import contextlib
import http.client
import json
import socket
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any


class ServerEnded(Exception):
    pass


class Server:
    def __init__(self, name: str, address: str, command: list[str], folder: Path) -> None:
        self._name = name
        self.address = address
        self._log = folder / f"{name}.log"
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [*command, f"--web.listen-address={address}"], cwd=folder, stdout=log, stderr=log
            )

    def check(self) -> None:
        if self._process.poll() is not None:
            raise ServerEnded(f"{self._name} ended with status {self._process.returncode}:\n{self._log.read_text()}")

    def get(self, path: str) -> http.client.HTTPResponse:
        with contextlib.closing(http.client.HTTPConnection(self.address, timeout=10)) as connection:
            connection.request("GET", path)
            return connection.getresponse()

    def get_json(self, path: str) -> Any:
        with contextlib.closing(http.client.HTTPConnection(self.address, timeout=60)) as connection:
            connection.request("GET", path)
            return json.load(connection.getresponse())

    def is_ready(self) -> bool:
        try:
            return self.get("/-/ready").status == 200
        except OSError:
            return False

    def stop(self) -> None:
        self._process.terminate()
        self._process.wait()


@contextlib.contextmanager
def running(server: Server) -> Iterator[Server]:
    try:
        while not server.is_ready():
            server.check()
            time.sleep(0.1)
        yield server
    finally:
        server.stop()


def free_address(preferred_port: int) -> str:
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind(("127.0.0.1", preferred_port))
        except OSError:
            probe.bind(("127.0.0.1", 0))
        return f"127.0.0.1:{probe.getsockname()[1]}"
