import pytest

from harness.uploads import upload_config


@pytest.fixture
def config(tmp_path):
    return upload_config(tmp_path)


@pytest.fixture
def exporter(start, config):
    return start.exporter(config)
