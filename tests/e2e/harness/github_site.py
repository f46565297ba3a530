"""A stand-in on loopback for the parts of GitHub that action.yml uses: a release's files, and pull request comments."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from harness.ci_jobs import VERSION
from harness.github_actions import ACTION_REPOSITORY
from harness.github_objects import REPOSITORY


class GitHubSite(ThreadingHTTPServer):
    READ_TOKEN, WRITE_TOKEN = "made_up_reader", "made_up_writer"
    RELEASE = f"/{ACTION_REPOSITORY}/releases/download/v{VERSION}"

    def __init__(self, release):
        """`release` is the folder with the release's files."""
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.release = f"http://127.0.0.1:{self.server_port}", release
        self.heads = {}  # Each pull request's newest commit.
        self.comments = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()

    def add_comment(self, number, body, author="Bot"):
        self.comments.append({"id": len(self.comments) + 1, "issue": number, "body": body, "user": {"type": author}})
        return self.comments[-1]

    def comments_on(self, number):
        return [it["body"] for it in self.comments if it["issue"] == number]

    def answer(self, method, path, query, token, body):
        if token not in (self.READ_TOKEN, self.WRITE_TOKEN):
            return 401, {"message": "Bad credentials"}
        if method != "GET" and token != self.WRITE_TOKEN:
            return 403, {"message": "Resource not accessible by integration"}
        if method != "GET" and len(body["body"]) > 65_536:
            return 422, {"message": "Body is too long"}
        number = int(re.search(r"\d+|$", path)[0] or 0)
        route = method, re.sub(r"\d+", "N", path)
        if route == ("GET", "pulls/N"):
            return 200, {"head": {"sha": self.heads[number]}}
        if route == ("GET", "issues/N/comments"):
            size, page = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
            return 200, [it for it in self.comments if it["issue"] == number][size * (page - 1):size * page]
        if route == ("POST", "issues/N/comments"):
            return 201, self.add_comment(number, body["body"])
        if route == ("PATCH", "issues/comments/N"):
            self.comments[number - 1]["body"] = body["body"]
            return 200, self.comments[number - 1]
        return 404, {"message": "Not Found"}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address, site = urlsplit(self.path), self.server
        folder, _, name = address.path.rpartition("/")
        if folder == site.RELEASE:
            return self._send(302, location=f"/files/{name}")
        if folder == "/files" and (site.release / name).exists():
            return self._send(200, (site.release / name).read_bytes())
        api = f"/api/v3/repos/{REPOSITORY}/"
        if not address.path.startswith(api):
            return self._send(404)
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        path, query = address.path.removeprefix(api), dict(parse_qsl(address.query))
        status, reply = site.answer(self.command, path, query, token, body)
        self._send(status, json.dumps(reply).encode())

    do_POST = do_PATCH = do_GET

    def _send(self, status, body=b"", **headers):
        self.send_response_only(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
