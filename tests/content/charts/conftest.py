import pytest

from site_builder.templating.functions.figure import figure


@pytest.fixture
def graph(page):
    return lambda *args, **options: figure(page, *args, **options).drawing
