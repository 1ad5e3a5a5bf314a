"""Steps give what plain Python gives, and equal arguments are one call."""

import dataclasses
from pathlib import Path, PurePosixPath

import numpy as np
import pytest

from site_builder.engine.store.keys import content, step_key

CHANGES = {
    "a default": ("C = {'k': 1}\n@step\ndef g(c=C):\n    return c['k']", "C.update(k=10 * width) or g()"),
    "a default that is given": (
        "C = {'k': 1}\n@step\ndef g(c=C):\n    return c['k']",
        "C.update(k=10 * width) or g(C)",
    ),
    "a global": (
        "K = 1\ndef put(k):\n    global K\n    K = k\ndef h():\n    return K\n"
        "@step\ndef g():\n    return h()",
        "put(10 * width) or g()",
    ),
    "a class's attribute": (
        "class C:\n    k = 1\n@step\ndef g():\n    return C.k",
        "setattr(C, 'k', 10 * width) or g()",
    ),
    "a variable": (
        "import os\n@step\ndef g():\n    return int(os.getenv('lab_k', 1))",
        "os.environ.update(lab_k=str(10 * width)) or g()",
    ),
}


@pytest.mark.parametrize("name", CHANGES)
def test_a_step_sees_what_its_caller_has_changed(bench, name):
    top, expr = CHANGES[name]
    run = bench.demo(expr, top).run()
    assert run.scores == [11, 22]
    assert "The step g is not shared by demo, which has changed" in run.said
    assert bench.run().ran == []


def test_a_step_is_shared_when_its_caller_changes_only_other_things(bench):
    top = "SEEN = []\nC = {'k': 10}\n@step\ndef g():\n    ran('step')\n    return C['k']"
    run = bench.demo("SEEN.append(1) or g()", top).run()
    assert (run.scores, run.steps) == ([11, 12], 1)


def test_a_lazy_import_that_the_caller_has_used_is_no_change(bench):
    top = "lazy from colorsys import ONE_THIRD\n@step\ndef g():\n    ran('step')\n    return 30 * ONE_THIRD"
    run = bench.demo("0 * ONE_THIRD + g()", top).run()
    assert (run.scores, run.steps) == ([11, 12], 1)


def test_experiments_and_steps_may_be_async(bench):
    top = "import asyncio\n@step\nasync def g():\n    ran('step')\n    return await asyncio.sleep(0, 10)"
    bench.demo("await g()", top).replace("lab/exp.py", "def demo", "async def demo")
    run = bench.run()
    assert (run.scores, run.steps) == ([11, 12], 1)


@dataclasses.dataclass
class Options:
    names: list
    folder: Path


def train(options=None):
    pass


def test_equal_arguments_have_one_key_and_others_do_not():
    shared, root = "a" * 30, "/project"

    def key(value):
        return step_key(train, (value,), {}, root)

    assert key(Options([shared, shared], Path("x"))) == key(Options([shared, "".join("a" * 30)], Path("x")))
    assert key({8, 0, 16}) == key({16, 0, 8})
    assert key(np.eye(2)) == key(np.asfortranarray(np.eye(2)))
    assert len({key(each) for each in (1, 1.0, True, "1", [1], (1,), {1}, np.ones(1), Path("1"))}) == 9


def test_a_digest_is_the_same_on_every_python():
    value = [PurePosixPath("/project/data"), {"a", "b"}, {"k": (1, 2.5, None, b"x")}, range(3), np.eye(2)]
    assert content(value, "/project") == "c6aa9f4496627e7c425e785d"
