"""What lab code returns comes back from the store with its type, and with all its rows."""

import datetime as dt
import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from site_builder.content.digits import show
from site_builder.data import values
from site_builder.data.kinds import Failure, order
from site_builder.errors import LabError

DAY = dt.date(2024, 3, 2)


def stored(value):
    return values.loads(values.dumps(value, "It"))


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (DAY, "2024-03-02"),
        (np.datetime64("2024-03-02", "ns"), "2024-03-02"),
        (np.datetime64("2024-03-02T10:30:05", "s"), "2024-03-02 10:30:05"),
        (np.datetime64("2024-03"), "2024-03"),
        (np.datetime64("NaT", "ns"), "—"),
        (pd.Timestamp("2024-03-02 10:30:00.000000001", tz="Europe/Berlin"), "2024-03-02 10:30+01:00"),
        (pd.NaT, "—"),
        (pd.NA, "—"),
        (dt.time(9, 5), "09:05"),
        (dt.timedelta(hours=2, minutes=5), "2 h 5 min"),
        (np.timedelta64(1500, "ms"), "1.5 s"),
        (pd.Timedelta("-250ms"), "-250 ms"),
        (pd.Period("2024Q1"), "2024Q1"),
        (pd.Interval(4, 10), "(4, 10]"),
        (Decimal("19.90"), "19.90"),
        (Decimal("12345678901234567890.12"), "12,345,678,901,234,567,890.12"),
        (pa.scalar(DAY), "2024-03-02"),
        (Failure("MemoryError", "too large"), "MemoryError"),
    ],
    ids=repr,
)
def test_a_value_reads_as_what_it_is(value, text):
    once = stored(value)
    assert show(once) == text
    assert stored(once) == once


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table])
def test_frames_of_any_library_give_the_same_rows(frame):
    columns = {"day": [DAY, None], "took": [dt.timedelta(seconds=90)] * 2, "price": [Decimal("1.50")] * 2}
    rows = stored(frame(columns))
    assert [[show(value) for value in row.values()] for row in rows] == [
        ["2024-03-02", "1 min 30 s", "1.50"],
        ["—", "1 min 30 s", "1.50"],
    ]


def test_an_array_of_moments_holds_no_integers():
    assert stored(np.array(["2024-03-02"], "datetime64[ns]")) == [dt.datetime(2024, 3, 2)]


@pytest.mark.parametrize(
    "labels", [["a", "a", "b"], [np.nan, np.nan, 1], pd.to_datetime([1, 2, 3], unit="ns")]
)
def test_a_series_keeps_the_items_whose_labels_repeat(labels):
    assert [row["n"] for row in stored(pd.Series([1, 2, 3], labels, name="n"))] == [1, 2, 3]


def test_an_index_is_kept_beside_a_column_of_its_name():
    frame = pd.DataFrame({"k": [1, 2]}, pd.Index(["a", "b"], name="k"))
    assert stored(frame) == [{"k (index)": "a", "k": 1}, {"k (index)": "b", "k": 2}]


def test_categories_keep_their_order():
    levels, given = ["low", "medium", "high"], ["high", "low", "medium"]
    for column in (pd.Categorical(given, levels, ordered=True), pl.Series(given, dtype=pl.Enum(levels))):
        assert sorted(stored(column), key=order) == levels


def test_what_the_first_release_stored_still_opens():
    text = '[{"$":["tuple",[1,"2024-03-02"]]},{"$":["dict",[[1,NaN]]]},{"$":["figure","{\\"data\\":[]}"]}]'
    pair, mapping, figure = values.loads(text)
    assert (pair, list(mapping), figure) == ((1, "2024-03-02"), [1], values.Figure({"data": []}))


def test_a_kind_from_a_later_release_asks_for_an_upgrade():
    with pytest.raises(LabError, match="newer Live Lab"):
        values.loads('{"$":["quaternion",[]]}')


def test_plain_values_need_no_library():
    code = (
        "import sys, datetime; from site_builder.data import values;"
        "values.dumps([{'a': (1, datetime.date.today())}], '');"
        "print({'numpy', 'narwhals', 'babel', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
