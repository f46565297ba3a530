import contextlib
import os

import pytest

from harness import exporter
from harness.github import TOKEN, GitHub


@pytest.fixture
def github(monkeypatch):
    """A stand-in with no runs. The token and the proxies of whoever runs the tests are kept out."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    with contextlib.closing(GitHub()) as stand_in:
        yield stand_in


@pytest.fixture
def config(github, tmp_path):
    """Writes a configuration with one source for the stand-in, and returns its flag. Keywords go under `github`."""

    def write(source=None, settings=None, **keys):
        sources = [github.source(keys, **source or {})]
        return exporter.write_config(tmp_path / "exporter.yml", sources=sources, **settings or {})

    return write
