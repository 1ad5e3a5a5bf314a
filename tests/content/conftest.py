import pytest

from tests.figures import SWEEP, new_page


@pytest.fixture
def sweep():
    return SWEEP


@pytest.fixture
def page(tmp_path):
    return new_page(tmp_path)
