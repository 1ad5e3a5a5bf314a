import random
from datetime import UTC, date, datetime, time, timedelta, timezone

import pytest

from site_builder.data.kinds import Category, Exact, Interval, Period
from site_builder.templating.functions.figure import figure
from tests.figures import SWEEP, new_page

DAY = timedelta(days=1)
NOON = datetime(2024, 3, 2, 12, tzinfo=UTC)


def rows(values):
    return [{"x": value, "y": n} for n, value in enumerate(values)]


def texts(axis):
    return [tick.text for tick in axis.ticks]


@pytest.mark.parametrize(
    ("values", "ticks"),
    [
        ([2, 4, 8, 16, 32], ["2", "4", "8", "16", "32"]),
        ([38, 41, 2132], ["50", "100", "200", "500", "1,000", "2,000"]),
        ([1, 2, 10**6], ["1", "10", "100", "1,000", "10,000", "100,000", "1M"]),
        ([1e-5, 3e-4, 1e-2], ["10⁻⁵", "0.0003", "0.01"]),
    ],
)
def test_a_log_axis_has_readable_ticks(graph, values, ticks):
    assert texts(graph(rows(values), "x", "y", log_x=True).x) == ticks


@pytest.mark.parametrize(
    ("values", "ticks"),
    [
        ([date(2024, 3, 9), date(2024, 3, 1), date(2024, 3, 2)], ["2024-03-01", "2024-03-02", "2024-03-09"]),
        (["2024-03-09", "2024-03-01"], ["2024-03-01", "2024-03-09"]),
        ([date(2023, 11, 20) + n * DAY for n in range(100)], ["2023-12", "2024-01", "2024-02", "2024-03"]),
        (
            [Period(datetime(2024, 4, 1), "2024Q2"), Period(datetime(2024, 1, 1), "2024Q1")],
            ["2024Q1", "2024Q2"],
        ),
        ([time(11), time(8)], ["08:00", "08:30", "09:00", "09:30", "10:00", "10:30", "11:00"]),
        ([timedelta(minutes=30), timedelta(0)], [f"{n} min" for n in range(0, 31, 5)]),
        ([Exact("19.90"), Exact("1.50")], ["1.50", "19.90"]),
        ([Category("high", 2), Category("low", 0), Category("mid", 1)], ["low", "mid", "high"]),
        ([Interval(10, 20), Interval(4, 10)], ["(4, 10]", "(10, 20]"]),
        (["3.9", "3.10"], ["3.9", "3.10"]),
        ([True, False], ["False", "True"]),
        ([1, float("inf")], ["1", "∞"]),
        ([2021, 2023, 2022], ["2021", "2022", "2023"]),
        (range(1991, 2024), ["1990", "1995", "2000", "2005", "2010", "2015", "2020"]),
    ],
)
def test_values_stand_in_order_and_read_as_their_kind(graph, values, ticks):
    drawn = graph(rows(values), "x", "y")
    assert texts(drawn.x) == ticks
    xs = [point.x for point in drawn.facets[0].series[0].points]
    assert xs == sorted(xs) and len(set(xs)) == len(values)


def test_dates_are_to_scale_and_in_one_time_zone(graph):
    later = (NOON + timedelta(hours=3)).astimezone(timezone(timedelta(hours=-8)))
    first, second = graph(rows([NOON, later]), "x", "y").facets[0].series[0].points
    assert second.x - first.x == 3 * 3600


def test_durations_average_and_take_lines_in_seconds(graph):
    times = [{"n": 1, "took": timedelta(minutes=minutes)} for minutes in (4, 8)]
    drawn = graph(times, "n", "took", lines={"budget": 600})
    [point] = drawn.facets[0].series[0].points
    assert (point.y, point.reach, point.hover[0]) == (6, (4, 8), "took: 6 min ± 2 min")
    assert (drawn.levels[0].y, texts(drawn.y)[-1]) == (10, "10 min")


def test_an_axis_speaks_the_site_s_language(tmp_path):
    page = new_page(tmp_path, language="de")
    data = [{"day": date(2024, 2, 20) + n * DAY, "kg": 1000 + 10.5 * n, "wet": n / 4000} for n in range(100)]
    drawn = figure(page, data, "day", "kg", formats={"day": "%B"}).drawing
    assert texts(drawn.x)[:3] == ["März", "April", "Mai"]
    assert (texts(drawn.y)[0], drawn.separators) == ("1.000", ",.")
    assert drawn.facets[0].series[0].points[1].hover[0] == "kg: 1.010"
    assert texts(figure(page, data, "day", "wet", formats=".1%").drawing.y)[1] == "0,5\xa0%"


def test_a_range_is_in_the_units_of_the_data(graph):
    assert graph(SWEEP, "width", "ap", log_x=True, x_range=[1, 100]).x.ends == (1, 100)
    days = rows([date(2024, 1, 5), date(2024, 2, 5)])
    axis = graph(days, "x", "y", x_range=["2024-01-01", "2024-04-01"]).x
    assert texts(axis) == ["2024-01", "2024-02", "2024-03", "2024-04"]


def test_an_error_bar_that_passes_zero_runs_off_a_log_axis(graph):
    drawn = graph([{"x": 1, "y": y} for y in (0.001, 0.001, 9)], "x", "y", log_y=True)
    assert 0 < drawn.facets[0].series[0].points[0].reach[0] < drawn.y.ends[0]


@pytest.mark.parametrize("seed", range(4))
def test_any_numbers_are_all_in_view_between_distinct_ticks(graph, seed):
    chance = random.Random(seed)
    for _ in range(60):
        middle, width = (10 ** chance.uniform(-15, 15) for _ in range(2))
        values = [middle + width * chance.random() for _ in range(chance.randint(1, 9))]
        is_log = chance.random() < 0.5
        drawn = graph(
            [{"x": v, "y": v} for v in values], "x", "y", log_x=is_log, log_y=is_log, kind="scatter"
        )
        for axis in (drawn.x, drawn.y):
            assert all(map(axis.shows, values)), values
            assert len(set(texts(axis))) == len(axis.ticks) >= min(len(set(values)), 2), (values, texts(axis))
