import compileall
import os
import re
import shutil
from contextlib import suppress

import pytest

from tests.project import REPOSITORY, Project

CACHE = REPOSITORY / ".cache/live-lab"


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "my projéct")


@pytest.fixture(scope="session")
def real_cache(tmp_path_factory):
    """A copy of the repository's cache. Pytest's workers share it, with all that they train."""
    base = tmp_path_factory.getbasetemp()
    shared = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "real-cache"
    if CACHE.is_dir() and not shared.exists():
        copy = shutil.copytree(CACHE, base / "cache-copy")
        with suppress(OSError):  # another worker was quicker
            copy.rename(shared)
    return shared


def pytest_sessionstart(session):
    """Tests start thousands of processes. Where Python writes no bytecode, each would compile the package."""
    if "PYTEST_XDIST_WORKER" not in os.environ:
        compileall.compile_dir(REPOSITORY / "site_builder", rx=re.compile("starter"), quiet=2)


def pytest_sessionfinish(session):
    """With LIVE_LAB_NO_SKIP set, as in CI, a skipped test fails the run."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("LIVE_LAB_NO_SKIP") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
