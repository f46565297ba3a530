"""Shares the tests out among the workers of `pytest --dist=loadgroup`, so that all end at about the same time."""

import pytest


def _shares_a_fixture(test):
    """Whether it uses a fixture that is set up once for its file or class."""
    definitions = test._fixtureinfo.name2fixturedefs.values()
    return any(overrides[-1].scope in ("module", "class") for overrides in definitions)


# Before pytest-xdist's own hook, which reads the groups.
@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    # Such a file stays with one worker, or each worker would set the fixture up again. Other tests go out singly.
    whole_files = {test.path for test in items if _shares_a_fixture(test)}
    for test in items:
        if test.path in whole_files:
            test.add_marker(pytest.mark.xdist_group(test.path.stem))

    # The long work comes first, and the short tests fill the gaps at the end.
    slow_files = {test.path for test in items if test.get_closest_marker("slow")}
    items.sort(key=lambda test: (test.path not in slow_files, test.path not in whole_files))
