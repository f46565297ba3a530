import contextlib
import socket

import pytest

from harness.ci_jobs import put_release
from harness.github_site import GitHubSite


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with contextlib.closing(GitHubSite(put_release(tmp_path_factory.mktemp("release")))) as site:
        yield site


@pytest.fixture
def unreachable():
    """The address of a port that is ours, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}/down"
