"""Fixtures that start servers on free loopback ports, and stop them whatever becomes of the test."""

import contextlib

import pytest

pytest.register_assert_rewrite("harness")

from harness.disk_faults import Faults, build_library  # noqa: E402
from harness.exporter import Exporter  # noqa: E402
from harness.monitoring import Alertmanager, Prometheus, VictoriaMetrics, VmAlert, Webhook  # noqa: E402
from harness.scheduling import pytest_collection_modifyitems  # noqa: E402, F401


class Launcher:
    """Each method starts a server in a folder of its own, and returns it once it is ready."""

    def __init__(self, tmp_path_factory, stack):
        self._new_folder = tmp_path_factory.mktemp
        self._stack = stack

    def exporter(self, *args, ready=True, **options):
        exporter = self._own(Exporter(self._new_folder("exporter"), *args, **options))
        return exporter.wait_ready() if ready else exporter

    def prometheus(self, config, *flags, folder=None):
        """`config` is a dictionary, usually from harness.monitoring.prometheus_config."""
        return self._own(Prometheus(folder or self._new_folder("prometheus"), config, *flags)).wait_ready()

    def alertmanager(self, config):
        return self._own(Alertmanager(self._new_folder("alertmanager"), config)).wait_ready()

    def victoria_metrics(self, *flags):
        return self._own(VictoriaMetrics(self._new_folder("victoria"), *flags)).wait_ready()

    def vmalert(self, *flags):
        return self._own(VmAlert(self._new_folder("vmalert"), *flags)).wait_ready("/health")

    def webhook(self):
        return self._own(Webhook())

    def _own(self, server):
        self._stack.callback(server.close)
        return server


@pytest.fixture
def start(tmp_path_factory):
    with contextlib.ExitStack() as stack:
        yield Launcher(tmp_path_factory, stack)


@pytest.fixture(scope="module")
def start_for_module(tmp_path_factory):
    with contextlib.ExitStack() as stack:
        yield Launcher(tmp_path_factory, stack)


@pytest.fixture(scope="session")
def fault_library(tmp_path_factory):
    return build_library(tmp_path_factory.mktemp("library"))


@pytest.fixture
def faults(tmp_path_factory, fault_library):
    return Faults(fault_library, tmp_path_factory.mktemp("switches"))


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    from harness.browser import open_chromium  # Here, so that other tests run without Selenium.

    with open_chromium(tmp_path_factory.mktemp("profile")) as driver:
        yield driver
