import csv
import io
import json
import math

import pytest

from site_builder.renderers.export import to_csv, to_json


def test_csv_has_a_column_for_each_name_and_leaves_missing_values_empty():
    assert to_csv([{"a": -1, "b": math.nan}, {"c": (1, "é")}]) == 'a,b,c\n-1,,\n,,"[1, ""é""]"\n'


@pytest.mark.parametrize("text", ["=1+1", "+1", "-a", "@SUM(A1)", "\tx", "\rx", " =1"])
def test_no_field_or_heading_is_a_formula(text):
    assert list(csv.reader(io.StringIO(to_csv([{text: text}])))) == [[f"'{text}"], [f"'{text}"]]


def test_json_is_strict():
    assert json.loads(to_json([{"a": math.nan, "b": [math.inf, "=1"]}])) == [{"a": None, "b": [None, "=1"]}]
