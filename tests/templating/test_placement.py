"""A value is written as its place in the Markdown needs."""

import pytest

GAP = '{{ results("demo").mean("gap", width=2) }}'
MEAN = '{{ results("demo").mean("score") }}'


@pytest.mark.parametrize(
    "table", ["| a | b |\n|---|--:|\n| 1 | X |", "a | b\n--- | ---\n1 | X", "> a | b\n> :-|-\n> 1 | X"]
)
def test_a_missing_value_is_a_dash_in_any_table(bench, table):
    assert bench.show(table.replace("X", GAP)).all("td") == ["1", "—"]


@pytest.mark.parametrize("text", ["| not a table X", "| a |\n|---|\n| 1 |\n\n| X"])
def test_a_missing_value_after_a_bar_is_an_error_outside_a_table(bench, text):
    [error] = bench.errors(text.replace("X", GAP))
    assert "NaN" in error


@pytest.mark.parametrize("text", ["# Is X", "Is X\n===", "!!! note\n\n    Is X\n    ---", "> ## Is X"])
def test_a_number_counts_in_the_id_of_any_heading(bench, text):
    assert bench.show(text.replace("X", MEAN)).all("#is-2") == ["Is 2"]


def test_pages_see_the_config_and_their_page(bench):
    assert bench.show("{{ config.site_name }}: {{ page.title }}").text == "Bench: Home"
