import contextlib
import os

import pytest

from harness import exporter
from harness.drops import days_ago, failing, put_results
from harness.hub import Hub


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch):
    """Keeps the token and the proxies of whoever runs the tests out of them."""
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith("HF_") or name == "CURL_CA_BUNDLE":
            monkeypatch.delenv(name)


@pytest.fixture
def new_hub(tmp_path_factory):
    """Starts a stand-in Hub that serves `folder`, or a new and empty one."""
    with contextlib.ExitStack() as stack:
        yield lambda folder=None, tls=None: stack.enter_context(
            contextlib.closing(Hub(folder or tmp_path_factory.mktemp("dataset"), tls))
        )


@pytest.fixture
def hub(new_hub):
    """Three days. In the one from N days ago, N + 1 tests of bert fail."""
    hub = new_hub()
    for age in range(3):
        put_results(hub.folder / days_ago(age), bert=failing("bert", age + 1))
    return hub


@pytest.fixture
def config(tmp_path):
    """Writes a configuration with these sources, and returns its flag."""

    def write(*sources, **settings):
        return exporter.write_config(tmp_path / "exporter.yml", sources=sources, **settings)

    return write
