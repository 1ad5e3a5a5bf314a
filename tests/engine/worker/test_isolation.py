"""No trial sees what another left behind, so numbers do not depend on the number of workers."""

import contextlib
import gzip
import random
import threading

import numpy
import pytest

from site_builder.data.progress import Pending
from tests.engine.bench import EXP

# Each gives the state that it finds, and leaves another.
LEAKS = {
    "module": "SEEN = []\ndef f():\n    SEEN.append(1)\n    return len(SEEN)",
    "step's value": (
        "@step\ndef g():\n    return []\ndef f():\n    x = g()\n    x.append(1)\n    return len(x + g())"
    ),
    "environment": (
        "import os\ndef f():\n    os.environ['N'] = os.getenv('N', '') + '1'\n    return int(os.getenv('N'))"
    ),
    "working folder": (
        "import os\ndef f():\n    found = os.path.exists('lab')\n    os.chdir('..')\n    return found"
    ),
    "library attribute": "import math\ndef f():\n    math.n = getattr(math, 'n', 0) + 1\n    return math.n",
    "builtins": "import builtins as b\ndef f():\n    setattr(b, 'n', getattr(b, 'n', 0) + 1)\n    return n",
    "decimal": "from decimal import getcontext as c\ndef f():\n    c().prec += 1\n    return c().prec - 28",
    "pandas option": (
        "import pandas\ndef f():\n    found = pandas.get_option('display.width') == 80\n"
        "    pandas.set_option('display.width', 9)\n    return found"
    ),
    "duckdb table": (
        "import duckdb\ndef f():\n"
        "    duckdb.sql('create table if not exists t(x int); insert into t values (1)')\n"
        "    return duckdb.sql('select count(*) from t').fetchall()[0][0]"
    ),
    "open figure": "import matplotlib.pyplot as p\ndef f():\n    p.plot([1])\n    return len(p.gca().lines)",
    "class in a type hint": (
        "from typing import Optional, get_type_hints\nclass A:\n    seen = []\ndef g(a: Optional['A']): ...\n"
        "def f():\n    seen = get_type_hints(g)['a'].__args__[0].seen\n"
        "    seen.append(1)\n    return len(seen)"
    ),
    "thread": (
        "import threading, time\ndef stay():\n    time.sleep(60)\n"
        "def f():\n    threading.Thread(target=stay, name='stay').start()\n    time.sleep(0.1)\n"
        "    return sum(each.name == 'stay' for each in threading.enumerate())"
    ),
}


@pytest.mark.parametrize("name", LEAKS)
def test_state_does_not_reach_the_next_trial(bench, name):
    assert bench.demo("f()", LEAKS[name]).run().scores == [2, 3]


def test_unseeded_generators_and_sets_give_the_same_numbers_on_any_number_of_workers(bench):
    expr = "random.random() + numpy.random.rand() + hash('text') % 7"
    bench.demo(expr, "import numpy, random").replace(EXP, "[1, 2]", "range(6)")
    alone = bench.run().scores
    assert len({score % 1 for score in alone}) == 6
    assert bench.run(workers=2, force=True).scores == alone


TIMED = """
    import time
    def f():
        ran("in")
        time.sleep(0.3)
        ran("out")
        return 0
    """


def test_trials_run_side_by_side(bench):
    meet = """
        import os, time
        def f(width):
            os.mkdir(f"../here-{width}")
            while os.system(f"test -d ../here-{3 - width}"):
                time.sleep(0.02)
            return 0
        """
    assert bench.demo("f(width)", meet).run(workers=2, timeout=60).scores == [1, 2]


def test_an_experiment_that_asks_to_run_alone_has_nothing_beside_it(bench):
    other = (
        "@experiment(grid={'n': range(4)})\ndef other(n):\n"
        "    ran('a')\n    time.sleep(0.1)\n    ran('b')\n    return {}"
    )
    bench.demo("f()", TIMED, ", alone=True").replace(EXP, "WIDTHS = ", other + "\nWIDTHS = ")
    with bench.lab(workers=3) as lab:
        for name in ("other", "demo"):
            with pytest.raises(Exception, match="not ready"):
                lab.results(name)
        lab.wait()
    log = bench.ran()
    starts = [index for index, word in enumerate(log) if word == "trial"]
    assert [log[index : index + 3] for index in starts] == [["trial", "in", "out"]] * 2
    assert all(log[:index].count("a") == log[:index].count("b") for index in starts)


def test_only_a_task_that_runs_alone_gets_every_core(bench):
    from site_builder.engine.execution.machine import cores

    top = "import os\nthreads = lambda: int(os.environ['OPENBLAS_NUM_THREADS'])\n"
    top += "@step(alone=True)\ndef big():\n    return threads()"
    assert bench.demo("100 * big() + 10 * threads()", top).run().scores[0] == 100 * cores() + 11


def test_scripts_and_tests_in_the_lab_never_run(bench):
    files = {"lab/script.py": "from lab.log import ran\nran('experiment')", "lab/test_x.py": "def broken(:"}
    assert bench.demo(files=files).run().ran == ["trial", "trial"]


@pytest.mark.parametrize(
    ("top", "imports"),
    [
        ("import numpy, polars, pyarrow", 1),
        ("import threading, time\nthreading.Thread(target=time.sleep, args=[60], daemon=True).start()", 3),
        ("DATA = open('lab/log.py')", 3),
        ("import numpy\nRNG = numpy.random.default_rng()", 3),
    ],
)
def test_trials_share_their_imports_unless_a_fork_would_differ(bench, top, imports):
    ran = bench.demo("__import__('os').system('true')", f"{top}\nran('import')").run().ran
    assert ran.count("trial") == 2
    assert ran.count("import") == imports


def test_a_seed_that_is_set_on_import_is_where_every_trial_starts(bench, either_way):
    top = "import numpy, random\nnumpy.random.seed(5)\nrandom.seed(5)\nrandom.random()"
    expected = numpy.random.RandomState(5).rand()
    generator = random.Random(5)
    expected += [generator.random(), generator.random()][1]
    scores = bench.demo("numpy.random.rand() + random.random()", top).run().scores
    assert scores == [1 + expected, 2 + expected]


def test_threads_do_not_grow_with_the_number_of_experiments(bench):
    code = "".join(f"@experiment(grid={{'n': [1, 2]}})\ndef e{n}(n):\n    return {{}}\n" for n in range(60))
    bench.demo(top=code)
    before = most = threading.active_count()
    with bench.lab(workers=2) as lab:
        for n in range(60):
            with contextlib.suppress(Pending):
                lab.results(f"e{n}")
        while not lab.wait(0.01):
            most = max(most, threading.active_count())
        assert len(lab.results("e59")) == 2
    assert most - before < 30


@pytest.mark.parametrize(
    ("expr", "loads"), [("big.size()", 2), ("os.environ.update(N='10') or big.size()", 6)]
)
def test_a_part_that_a_library_imports_late_is_loaded_once_unless_a_variable_may_matter(bench, expr, loads):
    files = {
        "../packages/big/__init__.py": "def size():\n    from big import late\n    return late.N",
        "../packages/big/late.py": "import os\nfrom lab.log import ran\nran('load')\n"
        "N = int(os.getenv('N', 10))",
        "../packages/big-1.dist-info/RECORD": "big/__init__.py,,\n",
    }
    bench.demo(expr, "import big, os", files=files).replace(EXP, "[1, 2]", "range(6)")
    run = bench.run()
    assert run.scores == list(range(10, 16))
    assert run.ran.count("load") in (
        loads,
        loads + 1,
    )  # the second trial may have queued before the first ended


LEFT_OPEN = {
    "on import": "LOG = open('../notes', 'a')\nnote = LOG.write",
    "in a global": "def note(text):\n    global F\n    F = open('../notes', 'a')\n    return F.write(text)",
    "in a cycle": (
        "def note(text):\n    cycle = [open('../notes', 'a')]\n    cycle.append(cycle)\n"
        "    return cycle[0].write(text)"
    ),
}


@pytest.mark.parametrize("name", LEFT_OPEN)
def test_what_a_trial_writes_to_a_file_that_it_leaves_open_is_not_lost(bench, either_way, name):
    bench.write({"../notes": ""})
    assert bench.demo("note(str(width))", LEFT_OPEN[name]).run().scores == [2, 3]
    assert sorted((bench.root.parent / "notes").read_text()) == ["1", "2"]


def test_later_trials_find_the_same_plugins_as_the_first(bench):
    plugin = "[scales]\n{} = math:sqrt"
    files = {
        f"../{place}/{place}-1.dist-info/entry_points.txt": plugin.format(place)
        for place in ("packages", "more")
    }
    top = """
        import sys
        def count(width):
            from importlib.metadata import entry_points
            sys.path += ["../more"] * (width == 4)
            return 10 * len(entry_points(group="scales"))
        """
    bench.demo("count(width)", top, files=files).replace(EXP, "[1, 2]", "[1, 2, 3, 4, 5]")
    assert bench.run().scores == [11, 12, 13, 24, 15]


def test_a_compressed_file_that_is_left_open_is_whole(bench, either_way):
    top = """
        import gzip
        def note(n):
            global F
            F = gzip.open(f"../{n}.gz", "wt")
            return F.write("ab")
        """
    bench.demo("note(width)", top).run()
    assert gzip.decompress((bench.root.parent / "2.gz").read_bytes()) == b"ab"
