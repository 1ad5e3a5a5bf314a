import pytest

from tests.templating.bench import Bench


@pytest.fixture(scope="session")
def bench(tmp_path_factory):
    bench = Bench(tmp_path_factory.mktemp("bench"))
    with bench.lab:
        yield bench
