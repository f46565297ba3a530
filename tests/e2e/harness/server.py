"""A program under test that listens on loopback, and its log."""

import http.client
import os
import re
import signal
import socket
import subprocess
from typing import NamedTuple

from harness.waiting import PATIENCE, wait_until


class Response(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self):
        return self.body.decode()


def free_port():
    """For a server that cannot say which port it took, or whose address is needed before it starts."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    def __init__(self, command, folder, env=None, port=None):
        """Starts `command` in `folder`. Without `port`, waits until the log names one."""
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self._log_file = folder / "log"
        with self._log_file.open("wb") as log:
            self.process = subprocess.Popen(
                [str(part) for part in command],
                cwd=folder,
                env=os.environ | (env or {}),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        try:
            self.port = port or int(self.wait_for_log(r"(?i)listening on.*?127\.0\.0\.1:(\d+)")[1])
        except BaseException:
            self.kill()
            raise
        self.address = f"127.0.0.1:{self.port}"
        self.url = f"http://{self.address}"

    def log(self):
        return self._log_file.read_bytes().decode(errors="replace")

    def wait_until(self, condition):
        """Like waiting.wait_until, but gives up as soon as the server has died."""

        def holds():
            alive = self.process.poll() is None
            result = condition()
            assert result or alive, f"exited with {self.process.returncode}:\n{self.log()}"
            return result

        return wait_until(holds, describe=self.log)

    def wait_for_log(self, pattern):
        return self.wait_until(lambda: re.search(pattern, self.log()))

    def wait_ready(self, path="/-/ready"):
        def ready():
            try:
                return self.get(path).status == 200
            except ConnectionError:
                return False

        self.wait_until(ready)
        return self

    def request(self, method, path, body=None, headers=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        try:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return Response(response.status, response.headers, response.read())
        finally:
            connection.close()

    def get(self, path, headers=None):
        return self.request("GET", path, headers=headers)

    def stop(self, signal_number=signal.SIGTERM):
        """Asks the server to end, and returns its exit status."""
        self.process.send_signal(signal_number)
        try:
            return self.process.wait(PATIENCE)
        finally:
            self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def close(self):
        self.kill()
