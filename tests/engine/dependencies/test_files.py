"""Files that tasks write, and paths that they pass around."""

import shutil
import time

import pytest

from site_builder.engine.dependencies import disk
from tests.engine.bench import EXP

CHECKPOINT = """
    from pathlib import Path
    @step
    def train():
        ran("step")
        Path("model.txt").write_text("10")
    def load():
        train()
        return int(Path("model.txt").read_text())
    """
DOWNLOAD = """
    from pathlib import Path
    @step
    def fetch():
        if not (file := Path("data.txt")).exists():
            file.write_text("10")
        return int(file.read_text())
    """


def test_a_step_runs_again_when_a_file_that_it_wrote_is_another_or_gone(bench):
    bench.demo("load()", CHECKPOINT).run()
    bench.replace(EXP, "10", "20")
    assert bench.run().scores == [21, 22]
    bench.replace(EXP, "20", "10")
    assert bench.run().scores == [11, 12]
    assert bench.run().ran == []
    (bench.root / "model.txt").unlink()
    assert bench.run().ran == []
    bench.replace(EXP, "width + ", "0 + width + ")
    run = bench.run()
    assert (run.scores, run.steps) == ([11, 12], 1)


def test_a_file_made_because_it_was_missing_counts_unless_it_is_missing_again(bench):
    bench.demo("fetch()", DOWNLOAD).run()
    assert bench.run().trials == 0
    (bench.root / "data.txt").unlink()
    assert bench.run().trials == 0
    bench.write({"data.txt": "20"})
    assert bench.run().scores == [21, 22]


@pytest.mark.parametrize("kind", ["Path", "str"])
def test_paths_in_a_steps_value_follow_a_copy_of_the_project(bench, kind):
    top = f"from pathlib import Path\n@step\ndef where():\n    return [{kind}(Path(__file__).with_name('k'))]"
    bench.demo("int(open(where()[0]).read())", top, files={"lab/k": "10"}).run()
    assert not any(b"proj" in file.read_bytes() for file in (bench.cache / "v2/values").iterdir())
    bench.project.root = shutil.copytree(bench.root, bench.root.with_name("copy"))
    assert bench.run().trials == 0
    bench.write({"lab/k": "20"})
    assert bench.run().scores == [21, 22]


def test_a_link_that_points_elsewhere_is_seen(bench):
    expr = "int((Path('latest').resolve() / 'k').read_text())"
    bench.demo(expr, "from pathlib import Path", files={"v1/k": "10", "v2/k": "20"})
    for version, scores in (("v1", [11, 12]), ("v2", [21, 22])):
        (bench.root / "latest").unlink(missing_ok=True)
        (bench.root / "latest").symlink_to(version)
        assert bench.run().scores == scores


def test_a_librarys_own_variables_count_and_its_mere_import_reads_no_data(bench, monkeypatch):
    top = "import matplotlib.pyplot, scipy.stats, sklearn.linear_model"
    bench.demo("sklearn.get_config()['working_memory']", top, files={"lab/notes.txt": "a"}).run()
    bench.write({"lab/notes.txt": "b"})
    assert bench.run().trials == 0
    monkeypatch.setenv("SKLEARN_WORKING_MEMORY", "20")
    assert bench.run().scores == [21, 22]


def test_a_large_file_is_not_read_again_yet_an_edit_that_keeps_size_and_mtime_is_seen(bench, monkeypatch):
    bench.demo("int(open('lab/big').read(2))", files={"lab/big": "10" + " " * 2_000_000})
    time.sleep(0.05)  # a file saved just now is always read
    bench.run()
    hashed, original = [], disk.file_digest
    monkeypatch.setattr(disk, "file_digest", lambda path: hashed.append(path) or original(path))
    assert (bench.run().trials, hashed) == (0, [])
    bench.replace("lab/big", "10", "20")
    assert bench.run().scores == [21, 22]
    assert hashed
