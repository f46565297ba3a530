"""A folder seen as a git repository, as far as the Hub's API shows one."""

import hashlib
import threading
from dataclasses import dataclass
from pathlib import Path, PurePosixPath


def _digest(data: bytes) -> str:
    return hashlib.sha1(data).hexdigest()


@dataclass(frozen=True)
class Commit:
    files: dict[str, bytes]
    oids: dict[str, str]  # Of files and folders. The root is ".".

    @property
    def sha(self) -> str:
        return _digest(b"commit " + self.oids["."].encode())

    def tree(self, folder: str, recursive: bool) -> list[dict[str, object]]:
        """The entries below a folder, in an order that is fixed but means nothing."""
        entries: list[dict[str, object]] = []
        for path in sorted(self.oids, key=lambda name: _digest(name.encode())):
            parents = [str(parent) for parent in PurePosixPath(path).parents]
            if folder not in (parents if recursive else parents[:1]):
                continue
            kind = "file" if path in self.files else "directory"
            entries.append({"type": kind, "oid": self.oids[path], "size": len(self.files.get(path, b"")), "path": path})
        return entries


class Dataset:
    """Commits whatever the folder holds each time its head is asked for. Earlier commits stay readable."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.commits: dict[str, Commit] = {}
        self.editing = threading.Lock()  # Hold it to make several changes one commit.

    def head(self) -> Commit:
        with self.editing:
            paths = sorted(path for path in self.folder.rglob("[!.]*") if path.is_file())
            files = {path.relative_to(self.folder).as_posix(): path.read_bytes() for path in paths}
        oids = {".": _digest(b"")}
        for path, content in files.items():
            oids[path] = _digest(b"blob %d\0" % len(content) + content)
            for parent in map(str, PurePosixPath(path).parents):
                oids[parent] = _digest(f"{oids.get(parent)} {path} {oids[path]}".encode())
        commit = Commit(files, oids)
        return self.commits.setdefault(commit.sha, commit)
