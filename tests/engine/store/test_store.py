"""Every release must read each format that there has been."""

import hashlib
import json
import shutil
import zlib
from pathlib import Path

import pytest

from site_builder.data import values
from site_builder.engine.dependencies.dependency import Dependency, trace_to_json
from site_builder.engine.recording.keeping import Keeper, Wish
from site_builder.engine.session import Session
from site_builder.engine.settings import Settings
from site_builder.engine.store.cache import Store
from site_builder.engine.tasks import Kind, TaskId
from site_builder.errors import LabError

TRACE = {"env LAB_STEPS": None, "python ": "cpython 3.11.7"}
ROWS = '[{"score":0.5,"gap":NaN,"shape":{"$":["tuple",[1,2]]}}]'


def short_hash(text):
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def test_a_store_of_version_1_opens_whole(tmp_path):
    name = short_hash(json.dumps(TRACE, sort_keys=True))
    lines = [f"trace {json.dumps(TRACE)}", "key1 []", f"key1 {ROWS}", "key2 []"]
    file = (
        tmp_path / "v1/trial" / f"lab_exp_demo-{short_hash(json.dumps('lab.exp:demo'))[:8]}" / f"{name}.txt"
    )
    file.parent.mkdir(parents=True)
    file.write_text("".join(f"\n{zlib.crc32((name + line).encode()):08x} {line}" for line in lines))

    store = Store(tmp_path)
    [first], [second] = (store.results(TaskId(Kind.TRIAL, "lab.exp:demo", key)) for key in ("key1", "key2"))
    assert (trace_to_json(first.file.trace), second.value) == (TRACE, "[]")
    assert repr(values.loads(first.value)) == "[{'score': 0.5, 'gap': nan, 'shape': (1, 2)}]"


@pytest.fixture
def old(bench, monkeypatch):
    """A project with the store that the first release wrote for it, on Python 3.15.1."""
    shutil.copytree(Path(__file__).with_name("format1"), bench.root, dirs_exist_ok=True)
    shutil.copytree(bench.root / "cache", bench.cache)
    monkeypatch.setattr("site_builder.sources.libraries.PYTHON", "cpython 3.15.1")
    return bench


def test_results_of_format_1_with_an_exact_trace_are_used_until_an_edit(old):
    for name, scores in (("exact", [111, 112]), ("reader", [112])):
        run = old.run(name, frozen=True)
        assert (run.scores, run.said) == (scores, "")
    old.write({"data/k.txt": "200"})
    assert old.run("exact").scores == [211, 212]
    old.replace("lab/old.py", "K = 10", "K = 20")
    assert old.run("reader").scores == [222]


def test_a_result_of_format_1_that_rested_on_a_guess_says_so_and_can_be_kept(old):
    with pytest.raises(LabError, match="an earlier release only guessed which files it read"):
        old.run("guessed", frozen=True)
    with Session(Settings(old.root, old.root / "lab", old.cache), renews_records=True) as session:
        Keeper(session.scheduler, Wish("guessed", "reads no file", 0, check=False)).keep()
    assert old.run("guessed", frozen=True).scores == [10]


def test_a_kind_of_dependency_that_this_release_does_not_know_is_stale(bench):
    bench.demo().run()
    store = Store(bench.cache)
    for key, [result] in store.everything(Kind.TRIAL, "lab.exp:demo").items():
        result.file.path.unlink(missing_ok=True)
        trace = result.file.trace | {Dependency("weather", "today"): None}
        store.save(TaskId(Kind.TRIAL, "lab.exp:demo", key), trace, result.line)
    assert "it rests on a 'weather', which this release cannot check" in bench.run().said
