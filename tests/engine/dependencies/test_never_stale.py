"""Each case hides the number 10 somewhere. Once that is edited to 20, the result must follow."""

import sqlite3
import sys
from contextlib import closing

import pytest

from site_builder.errors import LabError
from tests.engine.bench import EXP, HELPER

pytestmark = pytest.mark.usefixtures("either_way")

IN_HELPER = {
    "function": "def f():\n    return 10",
    "constant": "K = 10\ndef f():\n    return K",
    "constant of a constant": "A = 10\nB = [A]\ndef f():\n    return B[0]",
    "default argument": "def f(k=10):\n    return k",
    "lambda": "K = 10\nf = lambda: K",
    "method": "class A:\n    def m(self):\n        return 10\nf = A().m",
    "inherited method": (
        "class A:\n    def m(self):\n        return 10\nclass B(A): pass\nf = lambda: B().m()"
    ),
    "class attribute": "class A:\n    k = 10\ndef f():\n    return A.k",
    "nested class": "class A:\n    class B:\n        def m():\n            return 10\nf = lambda: A.B.m()",
    "property": "class A:\n    @property\n    def k(self):\n        return 10\nf = lambda: A().k",
    "dataclass": "import dataclasses\n@dataclasses.dataclass\nclass A:\n    k: int = 10\nf = lambda: A().k",
    "enum": "import enum\nclass E(enum.Enum):\n    A = 10\nf = lambda: E.A.value",
    "decorator": "def plus(g):\n    return lambda: g() + 10\n@plus\ndef f():\n    return 0",
    "memoised": "import functools\n@functools.cache\ndef f():\n    return 10",
    "partial": "from functools import partial\nf = partial(max, 10, 1)",
    "generator": "def g():\n    yield 10\nf = lambda: next(g())",
    "coroutine": "import asyncio\nasync def g():\n    return 10\nf = lambda: asyncio.run(g())",
    "registry": "R = {}\ndef add(g):\n    R['a'] = g\n@add\ndef a():\n    return 10\nf = lambda: R['a']()",
    "subclass registry": (
        "R = []\nclass A:\n    def __init_subclass__(c):\n        R.append(c)\n"
        "class B(A):\n    k = 10\nf = lambda: R[0].k"
    ),
    "subclass list": "class A: pass\nclass B(A):\n    k = 10\nf = lambda: A.__subclasses__()[0].k",
    "mutated through an alias": "A = []\nB = A\nB.append(10)\nf = lambda: A[0]",
    "mutated in an assignment": "A = {}\n_ = A.setdefault('k', 10)\nf = lambda: A['k']",
    "set by a call on import": "def init():\n    global K\n    K = 10\ninit()\nf = lambda: K",
    "iterator read on import": "G = (n for n in range(99))\nA = list(zip(range(10), G))\nf = lambda: next(G)",
    "conditional definition": "try:\n    import nothing\nexcept ImportError:\n    K = 10\nf = lambda: K",
    "globals": "K = 10\nf = lambda: globals()[chr(75)]",
    "eval": "K = 10\nf = lambda: eval(chr(75))",
    "sys.modules": "import sys\nK = 10\nf = lambda: getattr(sys.modules[__name__], chr(75))",
    "import_module": "from importlib import import_module as get\nK = 10\nf = lambda: get(__name__).K",
    "module __getattr__": (
        "def __getattr__(name):\n    if name != 'f': raise AttributeError\n    return lambda: 10"
    ),
    "docstring that is read": "def g():\n    '''10'''\nf = lambda: int(g.__doc__)",
    "source that is read": (
        "import inspect\ndef g():\n    pass  # 10\nf = lambda: int(inspect.getsource(g)[-3:])"
    ),
    "thread": (
        "from concurrent.futures import ThreadPoolExecutor\ndef g():\n    return 10\n"
        "f = lambda: ThreadPoolExecutor().submit(g).result()"
    ),
    "spawned process": (
        "import multiprocessing\ndef g():\n    return 10\n"
        "def f():\n    with multiprocessing.get_context('spawn').Pool(1) as pool:\n"
        "        return pool.apply(g)"
    ),
    "numba": (
        "from numba import njit\nK = 10\n@njit(cache=True)\ndef g():\n    return K\n"
        "@njit\ndef f():\n    return g()"
    ),
    "data frame query": (
        "import pandas\nK = 10\nf = lambda: len(pandas.DataFrame({'x': range(99)}).query('x < @K'))"
    ),
    "annotation that is read": "def g(k: 10): ...\nf = lambda: g.__annotations__['k']",
    "annotation that a library reads": (
        "import inspect\nK = 10\ndef g(k: K): ...\n"
        "f = lambda: inspect.signature(g).parameters['k'].annotation"
    ),
    "object of another experiment, seeded": (
        "import numpy as np\nR = np.random.default_rng(0)\nclass M:\n    def __init__(self, r):\n"
        "        self.w = r.bit_generator.advance(10)\nA = M(R)\nspare = lambda: A\n"
        "S = np.random.default_rng(0).integers(2**62, size=30).tolist()\n"
        "f = lambda: S.index(R.integers(2**62))"
    ),
    "object that registers itself": (
        "R = []\nclass M:\n    def __init__(self, k):\n        R.append(k)\nA = M(10)\n"
        "spare = lambda: A\nf = lambda: R[0]"
    ),
    "function called on import": "def g():\n    return 10\nK = g()\nf = lambda: K",
    "memoised on import": (
        "import functools\n@functools.cache\ndef g():\n    return 10\nSPARE = g()\nf = lambda: g()"
    ),
    "registry behind a lambda": (
        "R = {}\ndef add(k):\n    return lambda g: R.setdefault('a', k)\n@add(10)\ndef a(): ...\n"
        "f = lambda: R['a']"
    ),
    "item filled in": "R = {}\nR['a'] = 0\nR['a'] = 10\nf = lambda: R['a']",
    "effect behind an item": (
        "R = []\ndef g(k):\n    R.append(k)\nT = {'a': g}\nSPARE = T['a'](10)\nf = lambda: R[0]"
    ),
    "effect behind an item that was replaced": (
        "R = []\nT = {'a': abs}\nT.update(a=lambda k: R.append(k))\nSPARE = T['a'](10)\nf = lambda: R[0]"
    ),
    "effect behind an item that is set late": (
        "R = []\nT = {'a': abs}\nK = 1\nT['a'] = R.append\nSPARE = T['a'](10)\nf = lambda: R[0]"
    ),
    "effect behind an argument's item": (
        "R = []\nT = {'a': abs}\ndef g(T, k):\n    return T['a'](k)\n"
        "SPARE = g({'a': R.append}, 10)\nf = lambda: R[0]"
    ),
    "effect behind two calls": (
        "R = []\ndef h(k):\n    R.append(k)\ndef g(k):\n    return h(k)\nSPARE = g(10)\nf = lambda: R[0]"
    ),
    "item set by a call": "R = {}\ndef g(k):\n    R['a'] = k\nSPARE = g(10)\nf = lambda: R['a']",
    "iterator read by a call": (
        "G = (n for n in range(99))\ndef g(k):\n    return list(zip(range(k), G))\n"
        "SPARE = g(10)\nf = lambda: next(G)"
    ),
    "forked process": (
        "import multiprocessing\ndef g():\n    return 10\n"
        "def f():\n    with multiprocessing.get_context('fork').Pool(1) as pool:\n"
        "        return pool.apply(g)"
    ),
    "step": "from site_builder import step\n@step\ndef f():\n    return 10",
    "step in a step": (
        "from site_builder import step\n@step\ndef g():\n    return 10\n@step\ndef f():\n    return g()"
    ),
    "class of a step's value": (
        "from site_builder import step\nclass A:\n    k = 10\n"
        "@step\ndef g():\n    return A()\nf = lambda: g().k"
    ),
    "class of a step's argument": (
        "from site_builder import step\nclass A:\n    k = 10\n"
        "@step\ndef g(a):\n    return a.k\nf = lambda: g(A())"
    ),
    "memoised before a step": (
        "import functools\nfrom site_builder import step\n@functools.cache\ndef k():\n    return 10\n"
        "@step\ndef g():\n    return k()\nf = lambda: k() * 0 + g()"
    ),
}

K, F = "K = 10\n", "def f():\n    return 10\n"
CAT = "import sys; print(open(sys.argv[1]).read())"
NATIVE = """import ctypes
def read(path):
    c, b = ctypes.CDLL(None), ctypes.create_string_buffer(9)
    return c.read(c.open(path.encode(), 0), b, 2) and int(b.value)
"""
# The module-level code, the expression, the file that holds the 10 and its text, and other files.
ELSEWHERE = {
    "from import": ("from lab.helper import K as J", "J", HELPER, K),
    "dotted import": ("import lab.helper", "lab.helper.K", HELPER, K),
    "relative import": ("from . import helper", "helper.K", HELPER, K),
    "star import": ("from lab.helper import *", "K", HELPER, K),
    "lazy import": ("lazy from lab.helper import K", "K", HELPER, K),
    "lazy module": ("lazy import lab.helper", "lab.helper.f()", HELPER, F),
    "late import": ("def f():\n    from lab.helper import K\n    return K", "f()", HELPER, K),
    "getattr": ("from lab import helper", "getattr(helper, chr(75))", HELPER, K),
    "module passed on": ("from lab import helper\nget = lambda m: m.K", "get(helper)", HELPER, K),
    "resolved by a library": ("import pkgutil", "pkgutil.resolve_name('lab.helper:K')", HELPER, K),
    "package's export": ("from lab.p import K", "K", "lab/p/m.py", K,
                         {"lab/p/__init__.py": "from .m import K"}),
    "patched from afar": ("from lab import helper, patch", "helper.K", "lab/patch.py",
                          "from lab import helper\nhelper.K = 10", {HELPER: "K = 0"}),
    "beside the lab": ("import tools", "tools.f()", "tools.py", F),
    "editable install": ("import mine", "mine.f()", "../packages/mine/__init__.py", F,
                         {"../packages/mine-1.dist-info/RECORD": "mine.pth,,\n"}),
    "changed sys.path": ("import sys\nsys.path.insert(0, 'src')\nimport far", "far.f()", "src/far.py", F),
    "run from its path": ("import runpy", "runpy.run_path('config.py')['K']", "config.py", K),
    "file": ("", "int(open('data/k.txt').read())", "data/k.txt", "10"),
    "file read on import": ("K = int(open('lab/k.txt').read())", "K", "lab/k.txt", "10"),
    "file read by numpy": ("import numpy", "numpy.loadtxt('lab/k.txt')", "lab/k.txt", "10"),
    "file outside": ("import os", "int(open(os.path.abspath('../k.txt')).read())", "../k.txt", "10"),
    "resource": ("from importlib.resources import files", "int(files('lab').joinpath('k.txt').read_text())",
                 "lab/k.txt", "10", {"lab/__init__.py": ""}),
    "file read by a child": ("import subprocess as s, sys",
                             f"int(s.check_output([sys.executable, '-c', {CAT!r}, 'la' + 'b/k']))",
                              "lab/k", "10"),
    "named file read by a child": ("import subprocess as s, sys",
                                   f"int(s.check_output([sys.executable, '-c', {CAT!r}, 'd/k']))",
                                    "d/k", "10"),
    "file read in C": ("import ctypes\nc = ctypes.CDLL(None)\nb = ctypes.create_string_buffer(9)",
                       "c.read(c.open(b'lab/k', 0), b, 2) and int(b.value)", "lab/k", "10"),
    "path given to a step": (NATIVE + "@step\ndef g(paths):\n    return read(paths[0])",
                             "g(['d' + chr(47) + 'k'])",
                             "d/k", "10"),
    "path in a query": (NATIVE, "read(\"from csv('data/k.csv')\".split(chr(39))[1])", "data/k.csv", "10"),
    "pattern of paths": (NATIVE, "read('data/*.csv'.replace('*', 'k'))", "data/k.csv", "10"),
    "module that a script imports": ("import subprocess as s, sys",
                                     "int(s.check_output([sys.executable, 'go.py']))",
                                     "tools.py", K, {"go.py": "import tools\nprint(tools.K)"}),
    "neighbour of a script": ("import subprocess as s, sys",
                              "int(s.check_output([sys.executable, 'bin/go.py']))",
                              "bin/tools.py", K, {"bin/go.py": "import tools\nprint(tools.K)"}),
    "file outside, opened to write": ("import os", "int(open(os.path.abspath('../k'), 'r+').read())",
                                      "../k", "10"),
    "settings of a library": ("import matplotlib", "matplotlib.rcParams['font.size']", "matplotlibrc",
                              "font.size: 10"),
    "locals": ("from lab.helper import C", "C['K']", HELPER, K + "C = dict(locals())"),
    "function given to map": ("from lab.helper import R", "R[0]", HELPER,
                              "R = []\ndef add(k):\n    R.append(k)\nDONE = list(map(add, [10]))"),
    "step called on import": ("from lab.helper import K", "K", HELPER,
                              "from site_builder import step\n@step\ndef f():\n    return 10\nK = f()"),
    "step made by a call": ("from lab import helper\ng = step(helper.f)", "g()", HELPER, F),
}  # fmt: skip


def follows(bench, edit):
    before = bench.run().scores
    edit()
    assert [after - 10 for after in bench.run().scores] == before


@pytest.mark.parametrize("name", IN_HELPER)
def test_an_edit_to_code_that_was_used_is_seen(bench, name):
    bench.demo("helper.f()", "from lab import helper", files={HELPER: IN_HELPER[name], "lab/__init__.py": ""})
    follows(bench, lambda: bench.replace(HELPER, "10", "20"))


@pytest.mark.parametrize("name", ELSEWHERE)
def test_an_edit_is_seen_however_it_is_reached(bench, name):
    top, expr, path, text, *others = ELSEWHERE[name]
    bench.demo(expr, top, files={path: text, **dict(*others)})
    follows(bench, lambda: bench.replace(path, "10", "20"))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("K = 0\nX = K\nK = 10\nf = lambda: X", "K = 0\nK = 10\nX = K\nf = lambda: X"),
        (
            "A = []\nN = len(A)\nA += [0] * 10\nf = lambda: N",
            "A = []\nA += [0] * 10\nN = len(A)\nf = lambda: N",
        ),
        ("f = lambda: abs(0)", "f = lambda: abs(0)\ndef abs(x):\n    return 10"),
        (
            "class A:\n    def m(self): return 0\nclass B(A): pass\nf = lambda: B().m()",
            (
                "class A:\n    def m(self): return 0\nclass B(A):\n"
                "    def m(self): return 10\nf = lambda: B().m()"
            ),
        ),
        ("R = [0]\nf = lambda: sum(R)", "from lab import plugin\nR = [0]\nf = lambda: sum(R) + plugin.K"),
        (
            "from lab.base import R\nf = lambda: sum(R)",
            "from lab.base import R\nimport lab.plugin\nf = lambda: sum(R)",
        ),
        (
            "from lab.base import R\nlazy import lab.plugin\nf = lambda: sum(R)",
            "from lab.base import R\nimport lab.plugin\nf = lambda: sum(R)",
        ),
        (
            "from lab.base import R\nimport lab.plugin\nf = lambda: -sum(R)",
            "from lab.base import R\nlazy import lab.plugin\nf = lambda: -sum(R)",
        ),
        (
            "class A: pass\nf = lambda: 10 * hasattr(A(), 'm')",
            "class A:\n    def m(self): pass\nf = lambda: 10 * hasattr(A(), 'm')",
        ),
        (
            "class A: pass\nf = lambda: 10 * hasattr(A(), chr(109))",
            "class A:\n    def m(self): pass\nf = lambda: 10 * hasattr(A(), chr(109))",
        ),
        (
            "import json\nclass A(json.JSONEncoder): pass\nf = lambda: int(json.dumps(0, cls=A))",
            "import json\nclass A(json.JSONEncoder):\n    def encode(self, _): return '10'\n"
            "f = lambda: int(json.dumps(0, cls=A))",
        ),
        (
            "class A: pass\nf = lambda: 10 * len(A.__subclasses__())",
            "class A: pass\nclass B(A): pass\nf = lambda: 10 * len(A.__subclasses__())",
        ),
        (
            "R = []\nclass A:\n    def __init_subclass__(c): R.append(c)\nf = lambda: 10 * len(R)",
            "R = []\nclass A:\n    def __init_subclass__(c): R.append(c)\nclass B(A): pass\n"
            "f = lambda: 10 * len(R)",
        ),
        (
            "from plugins import Base, R\nf = lambda: 10 * len(R)",
            "from plugins import Base, R\nclass B(Base): pass\nf = lambda: 10 * len(R)",
        ),
        (
            "import math\nf = lambda: int(math.tau) - 6",
            "import math\nimport patcher\nspare = lambda: patcher\nf = lambda: int(math.tau) - 6",
        ),
        (
            "def f():\n    a = 0\n    return locals().get(chr(98), 0)",
            "def f():\n    b = 10\n    return locals().get(chr(98), 0)",
        ),
        (
            "def g():\n    yield\nf = lambda: 0 if g() else 10",
            "def g():\n    return\nf = lambda: 0 if g() else 10",
        ),
    ],
)
def test_code_that_is_added_or_moved_is_seen(bench, before, after):
    others = {"lab/base.py": "R = []", "lab/plugin.py": "from lab.base import R\nK = 10\nR.append(K)"}
    others |= package("patcher", 1, "import math\nmath.tau = 16")
    others |= package("plugins", 1, "R = []\nclass Base:\n    def __init_subclass__(c): R.append(c)")
    bench.demo("helper.f()", "from lab import helper", files={HELPER: before, **others})
    follows(bench, lambda: bench.write({HELPER: after}))


@pytest.mark.parametrize(
    ("expr", "path"),
    [
        ("10 * os.path.exists('flag')", "flag"),
        ("10 * Path('lab/flag').is_file()", "lab/flag"),
        ("10 * os.access('flag', os.R_OK)", "flag"),
        ("10 * len(os.listdir('runs'))", "runs/b"),
        ("10 * len(list(Path('runs').rglob('*.txt')))", "runs/deep/b.txt"),
        ("os.path.getsize('runs/deep/a')", "runs/deep/a"),
        ("10 * bool(importlib.util.find_spec('extra'))", "extra.py"),
        ("sum(e.stat().st_size for e in os.scandir('runs/deep'))", "runs/deep/a"),
        ("optional()", "lab/extra.py"),
    ],
)
def test_a_file_that_appears_is_seen(bench, expr, path):
    top = """
        import importlib.util, os
        from pathlib import Path
        def optional():
            try:
                import lab.extra
            except ImportError:
                return 0
            return 10
        """
    bench.demo(expr, top, files={"runs/deep/a": ""})
    follows(bench, lambda: bench.write({path: "#" * 10}))


@pytest.mark.parametrize(
    "expr",
    [
        "int(os.getenv('LAB_K', 0))",
        "10 * ('LAB_K' in os.environ)",
        "int(dict(os.environ).get('LAB_K', 0))",
        "10 * os.path.expandvars('$LAB_K').isdigit()",
        "int(subprocess.check_output('echo ${LAB_K:-0}', shell=True))",
        "int(ctypes.cast(getenv(b'LAB_K'), ctypes.c_char_p).value or 0)",
        "settings().k",
    ],
)
def test_an_environment_variable_is_seen(bench, monkeypatch, expr):
    top = """
        import ctypes, os, subprocess
        getenv = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_char_p)(("getenv", ctypes.CDLL(None)))
        def settings():
            from pydantic_settings import BaseSettings
            class Settings(BaseSettings, env_prefix="lab_"):
                k: int = 0
            return Settings()
        """
    bench.demo(expr, top)
    follows(bench, lambda: monkeypatch.setenv("LAB_K", "10"))


def test_a_database_file_is_seen(bench):
    def execute(sql):
        with closing(sqlite3.connect(bench.root / "x.db")) as db:
            db.executescript(sql)

    execute("create table t(v); insert into t values (0);")
    bench.demo("sqlite3.connect('x.db').execute('select v from t').fetchone()[0]", "import sqlite3")
    follows(bench, lambda: execute("update t set v = 10"))


def package(name, version, code):
    info = f"../packages/{name}-{version}.dist-info"
    return {f"../packages/{name}.py": code, f"{info}/RECORD": f"{name}.py,,\n"}


def test_a_package_that_another_package_imports_is_seen(bench):
    outer = package("outer", 1, "import inner\nK = inner.K")
    bench.demo("outer.K", "import outer", files=outer | package("inner", 1, "K = 0"))
    bench.run()
    (bench.root / "../packages/inner-1.dist-info").rename(bench.root / "../packages/inner-2.dist-info")
    bench.write(package("inner", 2, "K = 10"))
    run = bench.run()
    assert run.scores == [11, 12]
    assert run.said == "2 trials of demo run again: the package inner changed"


def test_a_version_that_is_only_looked_up_is_seen(bench):
    def install(version):
        bench.write({f"../packages/a_b-{version}.dist-info/METADATA": f"Name: a-b\nVersion: {version}"})

    install(10)
    bench.demo(
        "int(version('a-b')) + len(psutil.pids()) * 0",
        "import psutil\nfrom importlib.metadata import version",
    )
    bench.run()
    assert bench.write({"unrelated.md": ""}) and bench.run().trials == 0
    packages = bench.root.parent / "packages"
    follows(
        bench, lambda: (packages / "a_b-10.dist-info").rename(packages / "a_b-20.dist-info") and install(20)
    )


def test_another_python_runs_everything_again(bench, monkeypatch):
    bench.demo().run()
    monkeypatch.setattr("site_builder.sources.libraries.PYTHON", f"cpython {sys.version_info.major}.99.0")
    assert "Python's version changed" in bench.run().said


def test_results_read_by_another_experiment_are_followed(bench):
    first = "@experiment\ndef first():\n    return {'k': 10}"
    bench.demo("results('first').value('k')", first)
    follows(bench, lambda: bench.replace(EXP, "10", "20"))


def test_declared_inputs_are_followed(bench):
    server = bench.root.parent / "server"
    server.write_text("0")
    top = f"fetch = lambda: int(hidden())\nfrom lab.helper import hidden\nURL = {str(server)!r}"
    hidden = f"""
        from site_builder import facade
        def hidden():  # as a network would be: out of the tracker's sight
            with facade.runtime.tracker.paused():
                return open({str(server)!r}).read()
        """
    bench.demo("fetch()", top, files={HELPER: hidden}).run()
    server.write_text("5")
    assert bench.run().scores == [1, 2]
    bench.replace(EXP, 'title="Demo"', "inputs=[fetch]")
    assert bench.run().scores == [6, 7]
    assert bench.run().trials == 0
    follows(bench, lambda: server.write_text("15"))


@pytest.mark.parametrize("line", ["SPARE = 1 / 0", "SPARE = nothing", "from math import nothing"])
def test_an_unused_line_that_breaks_an_import_fails_as_a_fresh_build_would(bench, line):
    bench.demo("late()", "def late():\n    from lab.helper import K\n    return K", files={HELPER: K}).run()
    bench.write({HELPER: K + line})
    with pytest.raises(LabError, match=r"lab/helper\.py\", line 2"):
        bench.run()
