"""Grids, results and names that cannot work are refused with their cause."""

import datetime

import pytest

from site_builder.data.values import Figure
from site_builder.errors import LabError
from tests.engine.bench import EXP

GRID = '{"width": WIDTHS}'
RESULT = '{"score": width + (0)}'


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        (GRID, '{"width": range(10**9)}', "more than 500,000 points"),
        (GRID, '{"width": range(10**5), "seed": range(10**4)}', "has 1,000,000,000 points"),
        (GRID, '{"width": itertools.count()}', "more than 500,000 points"),
        (GRID, '{"widht": [1]}', "no parameter 'widht'. Did you mean 'width'"),
        (GRID, '{"seed": [1]}', "missing a required argument: 'width'"),
        (GRID, '{"width": []}', "no values for 'width'"),
        (GRID, '{"width": [len]}', "gives 'width' a builtin_function_or_method"),
        (GRID, '{"width": [1, 0.5, 1.0]}', "both 1 and 1.0"),
        (
            RESULT,
            '{"t": __import__("pandas").DataFrame([[1, 2]], columns=["a", "a"])}',
            "two columns named 'a'",
        ),
        (GRID, "[1, 2]", "must be a dict of values by parameter"),
        ("grid=", "gird=", "gird"),
        ('title="Demo"', "timeout=-1", "above 0"),
        (RESULT, "0.5", "a dict of metrics, or a list of them, not 0.5"),
        (RESULT, "{1: 2}", "must be text"),
        (RESULT, '{"width": 9}', "has the name of a parameter"),
        (RESULT, '{"model": object()}', r"The result\['model'\] is a object, which cannot be stored"),
        (RESULT, '{"text": "x" * 51_000_000}', "larger than 50 MB"),
        (RESULT, '{"score": unstorable()}', r"(?s)unstorable\(\) failed.*cannot be stored"),
        (RESULT, '{"score": unstorable(lambda: 0)}', "arguments of the step unstorable"),
        (
            "WIDTHS = ",
            "@experiment\ndef demo(): ...\nWIDTHS = ",
            r"named 'demo': lab/exp.py:8 and lab/exp.py:13",
        ),
        ("def demo", "def dmeo", "no experiment 'demo'. Did you mean 'dmeo'"),
        ("WIDTHS = ", "def broken(:\nWIDTHS = ", r"lab/exp.py:7: SyntaxError"),
        ('title="Demo"', 'inputs=["postgres://db"]', "give a function that returns its version"),
    ],
)
def test_it_is_refused(bench, old, new, says):
    bench.demo(top="import itertools\n@step\ndef unstorable(x=0):\n    return lambda: 0").replace(
        EXP, old, new
    )
    with pytest.raises(LabError, match=says):
        bench.run()


def test_a_list_of_grids_and_a_curve(bench):
    bench.demo().replace(EXP, GRID, '[{"width": [1, 2]}, {"width": 2, "seed": [0, 5]}]')
    bench.replace(EXP, RESULT, '[{"t": t, "score": width + seed} for t in (0, 1)]')
    with bench.lab() as lab:
        rows = lab.finish(lambda: lab.results("demo")).rows
    points = [(1, 0), (2, 0), (2, 5)]
    assert rows == [{"width": w, "seed": s, "t": t, "score": w + s} for w, s in points for t in (0, 1)]


def test_a_grid_may_hold_dates(project):
    code = """
        from datetime import date
        from site_builder import experiment
        @experiment(grid={"day": [date(2024, 3, 2), date(2023, 1, 5)]})
        def demo(day):
            return {"month": day.month}
        """
    page = '{{ table(results("demo"), rows="day", value="month") }}\n\n{{ panel("demo") }}'
    project.write({"lab/exp.py": code, "docs/index.md": page}).build()
    assert project.live_lab("export", "demo").stdout.split() == ["day,month", "2024-03-02,3", "2023-01-05,1"]


def test_values_arrive_as_plain_data(bench):
    code = """
        import datetime, numpy, pandas, plotly.graph_objects as go
        SHAPE = {1: (2, 3), "$": float("inf")}
        def things(n, by):
            frame = pandas.DataFrame({"k": ["a", "a"], "v": [1, n * by]})
            day = datetime.date(2020, 1, 2)
            return [numpy.float32(0.5), numpy.eye(1), day, frame, frame.groupby("k").sum()]
        def frames():
            years = pandas.DataFrame({"k": "a", "v": [1, 3]}, index=[2019, 2023])
            return [years, years.groupby("k").agg({"v": ["min", "max"]})]
        def figure():
            return go.Figure(go.Bar(y=[1]))
        """
    with bench.write({"lab/x.py": code}) and bench.lab() as lab:
        assert lab.finish(lambda: lab.constant("lab.x.SHAPE")) == {1: (2, 3), "$": float("inf")}
        assert lab.finish(lambda: lab.call("lab.x.things", [2], {"by": 3})) == [
            0.5,
            [[1.0]],
            datetime.date(2020, 1, 2),
            [{"k": "a", "v": 1}, {"k": "a", "v": 6}],
            [{"k": "a", "v": 7}],
        ]
        assert lab.finish(lambda: lab.call("lab.x.frames")) == [
            [{"index": 2019, "k": "a", "v": 1}, {"index": 2023, "k": "a", "v": 3}],
            [{"k": "a", "v min": 1, "v max": 3}],
        ]
        figure = lab.finish(lambda: lab.call("lab.x.figure"))
        assert isinstance(figure, Figure)
        assert figure.spec["data"] == [{"type": "bar", "y": [1]}]
        with pytest.raises(LabError, match="Did you mean 'SHAPE'"):
            lab.finish(lambda: lab.constant("lab.x.SHAEP"))
