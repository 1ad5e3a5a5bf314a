import pytest

from site_builder.templating.functions.figure import figure
from tests.figures import new_page


@pytest.fixture
def page(tmp_path):
    return new_page(tmp_path)


@pytest.fixture
def graph(page):
    return lambda *args, **options: figure(page, *args, **options).drawing
