import os

import pytest

from tests.project import Project


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "my projéct")


def pytest_sessionfinish(session):
    """With LIVE_LAB_NO_SKIP set, as in CI, a skipped test fails the run."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("LIVE_LAB_NO_SKIP") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
