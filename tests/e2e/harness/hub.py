"""A stand-in for the Hugging Face Hub on loopback, with faults that can be switched on and a log of requests.

It serves one folder as a dataset. Small files redirect to a relative address. Large ones redirect to a signed address
on a second server, which refuses a changed query. Both servers also answer as a proxy for themselves.
"""

import contextlib
import json
import re
import ssl
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, quote, unquote, urlsplit

from harness.hub_dataset import Commit, Dataset

DATASET = "example/daily_ci"
SIGNATURE = "s1gnedSecret"
SIGNED_QUERY = f"disposition=inline%3B+name*%3DUTF-8%27%27a%2fb&Policy=a%26b~_&Signature={SIGNATURE}%2B%3d"

ROUTES = {
    "head": rf"/api/datasets/{DATASET}/revision/(?P<revision>[^/]+)",
    "tree": rf"/api/datasets/{DATASET}/tree/(?P<revision>[^/]+)(/(?P<path>.+))?",
    "resolve": rf"/datasets/{DATASET}/resolve/(?P<revision>[^/]+)/(?P<path>.+)",
    "content": rf"(/api/resolve-cache/datasets/{DATASET}|/signed)/(?P<revision>[^/]+)/(?P<path>.+)",
}


@dataclass(frozen=True)
class Request:
    kind: str  # A key of ROUTES, or "unknown".
    revision: str
    path: str  # In the dataset.
    target: str  # As sent.
    authorization: str | None
    on_hub: bool  # Otherwise on the second server.
    time: float


@dataclass
class Reply:
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    body: bytes = b""
    announce_length: bool = True
    send_only: int | None = None  # Bytes of the body, after which the connection is closed.
    hang: bool = False  # Goes silent after `send_only` bytes, or before the headers if that is unset.
    drip: bool = False


# Turns the right reply into the one that is sent.
Fault = Callable[[Reply], Reply]


def answer(status: int, headers: dict[str, str] | None = None, body: bytes = b"") -> Fault:
    return lambda _: Reply(status, headers or {}, body)


def cut_short(reply: Reply) -> Reply:
    return Reply(reply.status, reply.headers, reply.body, send_only=len(reply.body) // 2)


def cut_short_unannounced(reply: Reply) -> Reply:
    """With no Content-Length, only the size in the listing shows that something is missing."""
    return Reply(reply.status, reply.headers, reply.body[: len(reply.body) // 2], announce_length=False)


def hang(_: Reply) -> Reply:
    return Reply(hang=True)


def hang_midway(reply: Reply) -> Reply:
    return Reply(reply.status, reply.headers, reply.body, send_only=len(reply.body) // 2, hang=True)


def drip(reply: Reply) -> Reply:
    return Reply(reply.status, reply.headers, reply.body, drip=True)


@dataclass
class Rule:
    fault: Fault
    kind: str | None
    path: str
    times: float
    every: int
    seen: int = 0
    hits: int = 0

    def strikes(self, request: Request) -> bool:
        if self.kind not in (None, request.kind) or self.path not in request.path or self.hits >= self.times:
            return False
        self.seen += 1
        self.hits += self.seen % self.every == 0
        return self.seen % self.every == 0


class Hub:
    def __init__(self, folder: Path, tls: ssl.SSLContext | None = None) -> None:
        self.folder = folder
        self.dataset = Dataset(folder)
        self.token: str | None = None  # If set, the dataset is private.
        self.page_size = 1000
        self.pages_elsewhere = False  # Whether Link leads to the second server.
        self.large_from = 10_000_000
        self.requests: list[Request] = []
        self.tunnels: list[str] = []
        self.closing = threading.Event()
        self._rules: list[Rule] = []
        self._lock = threading.Lock()
        self._servers = [_Server(self, True, tls), _Server(self, False, None)]
        self.url, self.other_url = (server.url for server in self._servers)

    def close(self) -> None:
        self.closing.set()
        for server in self._servers:
            server.shutdown()
            server.server_close()

    def source(self, hardware: str = "nvidia", hub: dict[str, object] | None = None, **keys: object) -> object:
        """An entry of the exporter's `sources` that reads from here."""
        return {"hardware": hardware, "hub": {"dataset": DATASET, "endpoint": self.url} | (hub or {})} | keys

    def fail(
        self, fault: Fault, kind: str | None = None, path: str = "", times: float = float("inf"), every: int = 1
    ) -> Rule:
        """Spoils each `every`th request of a kind whose path holds `path`, at most `times` times."""
        self._rules.append(Rule(fault, kind, path, times, every))
        return self._rules[-1]

    def heal(self) -> None:
        self._rules = []

    def paths(self, kind: str) -> list[str]:
        return [request.path for request in self.requests if request.kind == kind]

    @contextlib.contextmanager
    def commit(self) -> Iterator[Path]:
        with self.dataset.editing:
            yield self.folder

    def handle(self, target: str, authorization: str | None, on_hub: bool) -> Reply:
        kind, revision, path = "unknown", "", ""
        for name, route in ROUTES.items():
            if match := re.fullmatch(route, urlsplit(target).path):
                kind, revision, path = name, unquote(match["revision"]), unquote(match.groupdict().get("path") or "")
        request = Request(kind, revision, path, target, authorization, on_hub, time.monotonic())
        with self._lock:
            self.requests.append(request)
            rule = next((rule for rule in self._rules if rule.strikes(request)), None)
        reply = self._reply(request)
        return rule.fault(reply) if rule else reply

    def _reply(self, request: Request) -> Reply:
        if request.kind == "unknown" or (
            request.on_hub and self.token and request.authorization != f"Bearer {self.token}"
        ):
            echo = f"Invalid credentials: {request.authorization}"
            return Reply(401, {"X-Error-Code": "RepoNotFound", "X-Error-Message": echo}, echo.encode())
        commit = self.dataset.head() if request.revision == "main" else self.dataset.commits.get(request.revision)
        if commit is None:
            return Reply(404, {"X-Error-Code": "RevisionNotFound"})
        if request.kind == "head":
            return Reply(body=json.dumps({"id": DATASET, "sha": commit.sha}).encode())
        if (request.path or ".") not in commit.oids:
            return Reply(404, {"X-Error-Code": "EntryNotFound"})
        return self._page(request, commit) if request.kind == "tree" else self._file(request, commit)

    def _page(self, request: Request, commit: Commit) -> Reply:
        url = urlsplit(request.target)
        query = {name: values[0] for name, values in parse_qs(url.query).items()}
        entries = commit.tree(request.path or ".", query.get("recursive") == "true")
        start = int(query.get("cursor", 0))
        end = start + self.page_size
        reply = Reply(body=json.dumps(entries[start:end]).encode())
        if end < len(entries):
            host = self.other_url if self.pages_elsewhere else self.url
            reply.headers["Link"] = f'<{host}{url.path}?recursive={query.get("recursive")}&cursor={end}>; rel="next"'
        return reply

    def _file(self, request: Request, commit: Commit) -> Reply:
        content = commit.files[request.path]
        tail = f"{commit.sha}/{quote(request.path, safe='')}"
        if request.kind == "content":
            intact = request.on_hub or urlsplit(request.target).query == SIGNED_QUERY
            return Reply(body=content) if intact else Reply(403)
        if len(content) >= self.large_from:
            return Reply(302, {"Location": f"{self.other_url}/signed/{tail}?{SIGNED_QUERY}"}, b"Found")
        return Reply(307, {"Location": f"/api/resolve-cache/datasets/{DATASET}/{tail}?etag=%22x%22"}, b"Redirect")


class _Server(ThreadingHTTPServer):
    def __init__(self, hub: Hub, is_hub: bool, tls: ssl.SSLContext | None) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.hub, self.is_hub = hub, is_hub
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: _Server

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError, ssl.SSLError):  # Clients are meant to give up on some replies.
            super().handle()

    def do_GET(self) -> None:
        hub = self.server.hub
        reply = hub.handle(self.path, self.headers["Authorization"], self.server.is_hub)
        self.close_connection = reply.send_only is not None or reply.hang or reply.drip or not reply.announce_length
        if not reply.hang or reply.send_only is not None:
            self._send(reply)
        if reply.hang:
            hub.closing.wait()

    def do_CONNECT(self) -> None:
        """Notes that a tunnel was asked for, and opens none."""
        self.server.hub.tunnels.append(self.path)
        self._send(Reply(407))

    def _send(self, reply: Reply) -> None:
        self.send_response(reply.status)
        for name, value in reply.headers.items():
            self.send_header(name, value)
        if reply.announce_length:
            self.send_header("Content-Length", str(len(reply.body)))
        self.end_headers()
        if not reply.drip:
            self.wfile.write(reply.body[: reply.send_only])
            return
        for byte in reply.body:
            self.wfile.write(bytes([byte]))
            if self.server.hub.closing.wait(0.05):
                return

    def log_message(self, format: str, *args: object) -> None:
        pass
