"""Numbers follow the site's language, and dates, years and decimals read as what they are."""

import datetime

import pytest

from site_builder.data.kinds import Exact
from site_builder.data.results import Results
from tests.templating.stored import Stored

ROWS = [
    {"year": 2023, "n": 1538, "share": 0.25, "price": Exact("19.90"), "day": datetime.date(2023, 3, 2)},
    {"year": 2024, "n": 2048, "share": 0.5, "price": Exact("250000"), "day": datetime.date(2024, 10, 1)},
]


@pytest.fixture
def show(tmp_path):
    def shown(text, language="en"):
        values = {"sales": Results("sales", "", ("year",), ROWS), "lab.FIRST_YEAR": 1999}
        return Stored(tmp_path, values, language=language).show('{% set r = results("sales") %}' + text)

    return shown


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "1,538 0.375 37.5% x=0.75 02 March 2023"),
        ("de", "1.538 0,375 37,5 % x=0,75 02 März 2023"),
        ("fr", "1 538 0,375 37,5 % x=0,75 02 mars 2023"),
        ("pt-BR", "1.538 0,375 37,5% x=0,75 02 março 2023"),
        ("xx", "1,538 0.375 37.5% x=0.75 02 March 2023"),
    ],
)
def test_a_sentence_is_written_in_the_site_s_language(show, language, text):
    page = """{% set x = r.mean("share") %}{{ r.min("n") }} {{ x }} {{ x | fmt(".1%") }} {{ "x=" ~ 2 * x }}
{{ r.min("day") | fmt("%d %B %Y") }}"""
    assert show(page, language).text == text


def test_tables_and_pop_ups_follow_the_language_and_addresses_and_code_do_not(show):
    page = """{{ table(r, columns=["year", "n", "share"]) }}

{% claim r.max("share") < 1.5 %}[a](/?n={{ 1538.5 | fmt(",.1f") }}){% endclaim %}
{% live %}`x={{ 0.25 }}`{% endlive %}"""
    shown = show(page, "de")
    assert shown.all("td")[:3] == ["2023", "1.538", "0,25"]
    assert "0,5 < 1,5" in shown.html.select_one(".ll-claim")["data-tip"]
    assert (shown.html.select_one("p a")["href"], shown.all("code")) == ("/?n=1538.5", ["x=0.25"])


def test_a_year_has_no_separator_and_a_count_of_its_size_does(show):
    page = '{{ r.max("year") }} {{ r.rows[0].year }} {{ constant("lab.FIRST_YEAR") }} {{ r.max("n") }}'
    assert show(page).text == "2024 2023 1999 2,048"


def test_a_decimal_keeps_its_digits_through_a_sentence(show):
    page = '{{ r.value("price", year=2023) }} {{ r.min("price") * 3 }} {{ r.column("price") | sum }}'
    assert show(page).text == "19.90 59.70 250,019.90"


def test_dates_print_in_a_list_and_as_json(show):
    page = '{{ r.column("day") }} {{ r.rows[0].day | tojson }}'
    assert show(page).text == '[2023-03-02, 2024-10-01] "2023-03-02"'
