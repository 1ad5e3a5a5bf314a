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
