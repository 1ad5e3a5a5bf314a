"""Version 1 of the format, written here from the manual alone. Every later release must read it."""

import hashlib
import json
import zlib

from site_builder.data import values
from site_builder.engine.dependencies.dependency import trace_to_json
from site_builder.engine.store.cache import Store
from site_builder.engine.tasks import Kind, TaskId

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
