import random
from datetime import datetime

import pytest

from site_builder.content.charts.ticks import EPOCH, calendar_ticks, linear_ticks, log_ticks


def test_ticks_are_exact_round_numbers():
    assert linear_ticks(0.04, 0.61, 7) == [0.1, 0.2, 0.3, 0.4, 0.5, 0.6]
    assert linear_ticks(-0.2, 2.2, 7, smallest_step=1) == [0, 1, 2]
    assert log_ticks(30, 2500, 8) == [50, 100, 200, 500, 1000, 2000]
    assert log_ticks(0.81, 0.99, 8) == [0.85, 0.9, 0.95]


@pytest.mark.parametrize("ticks", [linear_ticks, log_ticks])
def test_any_range_has_a_few_ticks_inside_it(ticks):
    chance = random.Random(0)
    for _ in range(2000):
        low = 10 ** chance.uniform(-20, 20)
        high = low * (1 + 10 ** chance.uniform(-8, 12))
        found = ticks(low, high, 7)
        assert 2 <= len(found) <= 7, (low, high)
        assert found == sorted(set(found))
        assert low - 1e-9 * (high - low) <= found[0] and found[-1] <= high * (1 + 1e-9)


@pytest.mark.parametrize(
    ("start", "end", "texts"),
    [
        ("2011-06-01", "2024-01-01", ["2015", "2020"]),
        ("2023-11-20", "2024-03-05", ["2023-12", "2024-01", "2024-02", "2024-03"]),
        ("2024-03-01", "2024-03-20", ["2024-03-04", "2024-03-11", "2024-03-18"]),
        ("2024-03-01 17:00", "2024-03-02 08:00", ["18:00\n2024-03-01", "00:00\n2024-03-02", "06:00"]),
    ],
)
def test_dates_are_marked_at_round_years_months_weeks_or_hours(start, end, texts):
    low, high = ((datetime.fromisoformat(text) - EPOCH).total_seconds() for text in (start, end))
    assert [tick.text for tick in calendar_ticks(low, high, 4)] == texts
