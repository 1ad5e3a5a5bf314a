from pathlib import Path

import pytest

from site_builder.errors import LabError
from site_builder.hosts.sync.changes import Change, apply


@pytest.mark.parametrize("step", ["write_bytes", "replace"])
@pytest.mark.parametrize(
    ("fault", "raised"), [(OSError("disk full"), LabError), (KeyboardInterrupt(), KeyboardInterrupt)]
)
def test_a_failure_at_the_last_file_restores_all(tmp_path, monkeypatch, step, fault, raised):
    old = {"changed": b"1", "removed": b"2", "last": b"3"}
    for name, content in old.items():
        (tmp_path / name).write_bytes(content)
    new = {"changed": b"4", "removed": None, "deep/folder/added": b"5", "last": b"6"}
    real, calls = getattr(Path, step), []

    def fail_third(*args):
        calls.append(args)
        if len(calls) == 3:
            raise fault
        return real(*args)

    monkeypatch.setattr(Path, step, fail_third)
    with pytest.raises(raised):
        apply([Change(tmp_path / name, content) for name, content in new.items()])
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == old
