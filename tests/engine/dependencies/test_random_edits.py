"""Random edits to generated labs: each incremental build must equal plain Python, a process per trial.

For a longer run, with a count of needless runs:
LIVE_LAB_EDITS=500 pytest -s tests/engine/dependencies/test_random_edits.py
"""

import os
import random
import shutil
import subprocess
import sys
from dataclasses import dataclass, replace

from tests.engine.bench import EXP

EDITS = int(os.environ.get("LIVE_LAB_EDITS", 20))
EDITS_PER_LAB = 10
MODULES = ["a", "b", "c"]  # each may use those before it

# How a term is defined ({n} its name, {x} its expression), and how it is then read.
FORMS = {
    "constant": ("{n} = {x}", "{n}"),
    "function": ("def {n}():\n    return {x}", "{n}()"),
    "default": ("def {n}(k={x}):\n    return k", "{n}()"),
    "lambda": ("{n} = lambda: {x}", "{n}()"),
    "memoised": ("@functools.cache\ndef {n}():\n    return {x}", "{n}()"),
    "method": ("class {n}:\n    def get(self):\n        return {x}", "{n}().get()"),
    "field": ("@dataclasses.dataclass\nclass {n}:\n    k: int = {x}", "{n}().k"),
    "registry": ("{n} = {{}}\n{n}['k'] = lambda: {x}", "{n}['k']()"),
    "step": ("@step\ndef {n}():\n    return {x}", "{n}()"),
    "file": ("def {n}():\n    return int(open('lab/{n}.txt').read()) + {x}", "{n}()"),
    "variable": ("def {n}():\n    return int(os.environ['LAB_{n}']) + {x}", "{n}()"),
    "native": ("def {n}():\n    return read_in_c(b'lab/%s.txt' % b'{n}') + {x}", "{n}()"),
    "child": (
        "def {n}():\n    return int(subprocess.check_output(['cat', 'lab/{n}' + '.txt'])) + {x}",
        "{n}()",
    ),
    "saved": (
        "@step\ndef save_{n}():\n    Path('{n}.out').write_text(str({x}))\n"
        "def {n}():\n    save_{n}()\n    return int(Path('{n}.out').read_text())",
        "{n}()",
    ),
    "library state": (
        "def {n}():\n    owner = vars(math).setdefault('{n}', os.getpid())\n"
        "    return 1000 * (owner not in (os.getpid(), os.getppid())) + {x}",
        "{n}()",
    ),
}
FROM_OUTSIDE = ("file", "variable", "native", "child")
STEPS = ("step", "saved")
ON_IMPORT = ("constant", "default", "field")
HEADER = """import ctypes, dataclasses, functools, math, os, subprocess
from pathlib import Path
from site_builder import step
def read_in_c(path):
    c, text = ctypes.CDLL(None), ctypes.create_string_buffer(9)
    return c.read(c.open(path, 0), text, 8) and int(text.value)
"""
PLAIN_PYTHON = "import sys; from lab.exp import demo; print(demo(int(sys.argv[1]))['score'])"


@dataclass(frozen=True)
class Term:
    name: str
    module: str
    form: str
    number: int
    outside: int  # in its file or variable
    uses: tuple[str, ...]
    dynamic: bool


class Model:
    """A lab as data. It knows which terms a trial rests on, so it can tell a needless run."""

    def __init__(self, rng):
        self.rng, self.terms, self.comments = rng, {}, dict.fromkeys(MODULES, 0)
        for module in MODULES * 4:
            self.add(module)
        self.roots = {width: rng.choice(list(self.terms)) for width in range(4)}
        self.widths = [0, 1, 2]

    def add(self, module):
        rng, name = self.rng, f"t{len(self.terms)}"
        term = Term(name, module, rng.choice(list(FORMS)), rng.randrange(99), 0, (), rng.random() < 0.1)
        self.terms[name] = replace(term, uses=self.choose_uses(term))

    def choose_uses(self, term):
        earlier = list(self.terms)[: int(term.name[1:])]
        known = [name for name in earlier if self.terms[name].module <= term.module]
        if term.form in ON_IMPORT:  # a module cannot wait for its own step while it is being imported
            known = [name for name in known if not self.steps(name)]
        return tuple(self.rng.sample(known, min(len(known), self.rng.randrange(3))))

    def behind(self, name):
        return {name}.union(*map(self.behind, self.terms[name].uses))

    def edit(self):
        rng, term = self.rng, self.rng.choice(list(self.terms.values()))
        kind = rng.choice(["number"] * 3 + ["outside", "uses", "form", "add", "comment", "grid"])
        if kind in ("number", "outside"):
            self.terms[term.name] = replace(term, **{kind: rng.randrange(99)})
        elif kind == "uses":
            self.terms[term.name] = replace(
                term, uses=tuple(u for u in self.choose_uses(term) if not self.steps(u))
            )
        elif kind == "form":
            self.terms[term.name] = replace(
                term, form=rng.choice(["function", "lambda", "memoised", "method"])
            )
        elif kind == "add":
            self.add(rng.choice(MODULES))
        elif kind == "comment":
            self.comments[term.module] += 1
        else:
            self.widths = rng.sample(range(4), 3)

    def steps(self, name):
        return any(self.terms[each].form in STEPS for each in self.behind(name))

    def read(self, name, module):
        term = self.terms[name]
        owner = f"getattr({term.module}, {name!r})" if term.dynamic else f"{term.module}.{name}"
        return FORMS[term.form][1].format(n=name if term.module == module else owner)

    def code(self, term):
        expression = " + ".join([str(term.number), *(self.read(name, term.module) for name in term.uses)])
        return FORMS[term.form][0].format(n=term.name, x=expression)

    def value(self, name):
        term = self.terms[name]
        return term.number + term.outside * (term.form in FROM_OUTSIDE) + sum(map(self.value, term.uses))

    def state(self, width):
        """All that the trial's number comes from."""
        terms = [self.terms[name] for name in sorted(self.behind(self.roots[width]))]
        return width, tuple((self.code(t), t.outside * (t.form in FROM_OUTSIDE)) for t in terms)

    def write(self, bench, monkeypatch):
        for index, module in enumerate(MODULES):
            parts = [
                HEADER,
                *(f"from lab import {other}" for other in MODULES[:index]),
                "#\n" * self.comments[module],
            ]
            parts += [self.code(term) for term in self.terms.values() if term.module == module]
            bench.write({f"lab/{module}.py": "\n".join(parts)})
        for term in self.terms.values():
            bench.write({f"lab/{term.name}.txt": str(term.outside)})
            monkeypatch.setenv(f"LAB_{term.name}", str(term.outside))
        bench.write({"lab/__init__.py": ""})
        picks = "".join(
            f"\ndef pick{w}():\n    return {self.read(name, '')}" for w, name in self.roots.items()
        )
        bench.demo("[pick0, pick1, pick2, pick3][width]()", "from lab import a, b, c" + picks)
        bench.replace(EXP, "[1, 2]", str(self.widths))


def plain_python(root, width):
    command = [sys.executable, "-B", "-c", PLAIN_PYTHON, str(width)]
    return int(subprocess.check_output(command, cwd=root))


def test_incremental_builds_equal_plain_python(bench, either_way, monkeypatch, tmp_path):
    trials = runs = needless = 0
    for seed in range(EDITS // EDITS_PER_LAB):
        model, known = Model(random.Random(seed)), set()
        for file in bench.root.glob("*.out"):
            file.unlink()
        for edit in range(EDITS_PER_LAB + 1):
            model.write(bench, monkeypatch)
            run = bench.run(cache_dir=tmp_path / f"cache-{seed}")
            copy = shutil.copytree(bench.root / "lab", tmp_path / f"plain-{seed}-{edit}/lab")
            plain = [plain_python(copy.parent, width) for width in model.widths]
            expected = [width + model.value(model.roots[width]) for width in model.widths]
            assert run.scores == plain == expected, f"stale: lab {seed}, edit {edit}"
            new = set(map(model.state, model.widths)) - known
            known |= new
            if edit:
                trials, runs, needless = trials + 3, runs + run.trials, needless + run.trials - len(new)
            model.edit()
    print(f"\n{EDITS} edits, {trials} trials: 0 stale, {runs} run again, {needless} of them needlessly")
    assert runs < trials * 0.75 or either_way == "portable"  # there, any data file counts
