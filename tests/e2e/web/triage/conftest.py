import pytest

from harness.triage import Project


@pytest.fixture
def project(start, tmp_path):
    return Project(start, tmp_path)


@pytest.fixture
def broken(project):
    """test_a has failed in the last 3 of 9 runs."""
    project.add("PPPPPPFFF")
    return project
