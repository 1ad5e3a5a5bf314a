import sys

import pytest

from tests.engine.bench import Bench


@pytest.fixture
def bench(project, monkeypatch):
    packages = project.root.parent / "packages"
    packages.mkdir()
    monkeypatch.syspath_prepend(packages)
    monkeypatch.syspath_prepend(project.root.parent / "started-here")  # the first entry never counts
    monkeypatch.setenv("PYTHONPATH", str(packages))
    return Bench(project)


@pytest.fixture(params=["kernel", "portable"] if sys.platform == "linux" else ["portable"])
def either_way(request, bench, monkeypatch):
    """Runs a test as Linux watches tasks, and as other systems do."""
    if request.param == "portable":
        monkeypatch.setenv("LIVE_LAB_PORTABLE", "1")
        bench.project.env["LIVE_LAB_PORTABLE"] = "1"
    return request.param
