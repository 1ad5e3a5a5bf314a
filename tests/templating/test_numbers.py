import math

import pytest

from site_builder.content.digits import show

R = '{% set r = results("demo") %}'


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.934612, "0.9346"),
        (1538, "1,538"),
        (1538.0, "1,538"),
        (999.96, "1,000"),
        (140052.3, "140,052"),
        (2e-9, "2e-09"),
        (3e20, "3e+20"),
        (0.1 + 0.2, "0.3"),
        (-0.0, "0"),
        (-math.inf, "-∞"),
        (math.nan, "—"),
        (None, "—"),
        (True, "True"),
        ("007", "007"),
    ],
)
def test_numbers_print_well(value, text):
    assert show(value) == text


def test_a_whole_mean_takes_a_format_for_integers():
    assert (show(1538.0, ",d"), show(0.256, ".1%")) == ("1,538", "25.6%")


def test_numbers_calculate_like_floats(bench):
    text = """{% set x = r.mean("score") %}{{ x + 1 }} {{ 1 - x }} {{ x ** 2 / 3 }} {{ -x }} {{ x * x }}
        {{ (x / 3) | round(2) }} {{ [x, 3] | min }} {{ x == 2 }} {{ range(r.max("width")) | length }}
        {{ r.mean("score", width=r.max("width")) }} {{ "x=" ~ x / 3 }} {{ run("lab.exp.scaled", x, by=4) }}"""
    assert bench.show(R + text).text == "3 -1 1.333 -2 4 0.67 2 True 2 2.5 x=0.6667 8"


def test_provenance_is_in_reach_of_the_keyboard_and_not_in_the_text(bench):
    shown = bench.show(R + 'It is {{ r.where(width=2).mean("score") | fmt(".2f") }} here.')
    number = shown.html.select_one(".ll-number[tabindex]")
    assert shown.text == "It is 2.50 here."
    assert (
        number["data-tip"]
        == "mean score in demo (width=2)\n2 values from 2 to 3, standard deviation 0.5, over 2 seeds"
    )


def test_a_calculated_number_names_its_parts(bench):
    tip = bench.show(R + '{{ r.max("score") - r.min("score") }}').html.select_one(".ll-number")["data-tip"]
    assert tip.splitlines() == [
        "Calculated from",
        "highest score in demo: 3",
        "lowest score in demo: 1",
        "Rests on all 4 rows of demo",
    ]


def test_a_rounded_number_shows_the_digits_asked_for(bench):
    text = (
        "{{ 0.1234567 | round(6) }} {{ round(1234.5678, 2) }} {{ 2.6 | round }} {{ (0.1 + 0.2) | round(3) }}"
    )
    assert bench.show(text).text == "0.123457 1,234.57 3 0.3"


def test_a_number_in_a_dict_keeps_its_origin(bench):
    shown = bench.show('{{ run("lab.exp.sizes").small }}')
    assert shown.html.select_one(".ll-number")["data-tip"].startswith("lab.exp.sizes()['small']")


def test_labels_of_shown_numbers_outlast_edits_to_the_prose(bench):
    first = bench.show(
        R + '{{ r.mean("score", width=1, seed=0) }} {{ constant("lab.exp.N") }} {{ r | length }}'
    )
    second = bench.show(
        R + 'New\n\n{{ r | length }} {{ constant("lab.exp.N") }} {{ r.where(seed=0).mean("score", width=1) }}'
    )
    expected = {"mean score in demo (seed=0, width=1)": "1", "lab.exp.N": "8,000", "r | length": "4"}
    assert first.rendered.page.numbers == second.rendered.page.numbers == expected
