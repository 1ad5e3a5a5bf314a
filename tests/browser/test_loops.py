"""Progress from the lab's own loops."""

import ast
from textwrap import dedent

import pytest

from site_builder.browser import loops

ENDED = ("", 0, 0)


@pytest.fixture
def run(monkeypatch):
    """Runs `main`, whose result the hooks must not change, and gives the reports."""
    monkeypatch.setattr(loops, "INTERVAL", 0)

    def watched(source):
        reports, plain = [], {}
        names = {loops.HOOK: loops.LoopCounter(lambda *report: reports.append(report))}
        exec(compile(loops.with_hooks(ast.parse(dedent(source))), "lab.py", "exec"), names)
        exec(dedent(source), plain)
        assert names["main"]() == plain["main"]()
        return reports

    return watched


def test_only_the_outermost_loop_reports(run):
    source = """
        def inner():
            for j in range(5): pass
            return j
        def main():
            total = 0
            for i, (a, b) in enumerate(zip("xy", "uv")):
                total += inner() + i
            return total
    """
    assert run(source) == [("main", 0, 2), ("main", 1, 2), ENDED]


def test_a_loop_that_is_left_early_makes_way_for_the_next(run):
    source = """
        def fail():
            for _ in range(9): raise ValueError
        def main():
            items = iter([1, 2, 3])
            for _ in items: break
            try: fail()
            except ValueError as error: kept = error
            for last in [7]: pass
            else: return last, list(items)
    """
    assert run(source) == [("main", 0, 0), ENDED, ("fail", 0, 9), ENDED, ("main", 0, 1), ENDED]


def test_an_open_generator_does_not_hide_its_callers_loop(run):
    source = """
        def batches():
            for batch in range(100): yield batch
        def main():
            stream = batches()
            seen = [next(stream)]
            for _ in range(2): seen.append(next(stream))
            return seen
    """
    assert run(source) == [("main", 0, 2), ("main", 1, 2), ENDED]


SETTING_UP = """
    class Network:
        def __init__(self):
            for layer in range(1): pass
        def _warm_up(self):
            for step in range(1): pass
    def main():
        Network()._warm_up()
"""


def test_a_loop_is_named_in_plain_words(run):
    assert run(SETTING_UP) == [("Network", 0, 1), ENDED, ("warm up", 0, 1), ENDED]


def test_a_loop_that_is_over_at_once_never_shows(run, monkeypatch):
    monkeypatch.setattr(loops, "INTERVAL", 3600)
    assert run(SETTING_UP) == []
