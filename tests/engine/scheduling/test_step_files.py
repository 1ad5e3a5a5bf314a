"""A step's arguments name a file, and not its content. Each caller still gets what plain Python gives."""

import itertools

import pytest

from site_builder.errors import LabError
from tests.engine.bench import EXP

pytestmark = pytest.mark.usefixtures("either_way")

SCORES_CHECKPOINTS = """
    from pathlib import Path
    from site_builder import workdir
    @step
    def score(path):
        ran("step")
        return int(Path(path).read_text())
    @step
    def outer(path):
        return score(path)
    def fit(width, evaluate, epochs):
        saved, total = {place}, 0
        for epoch in epochs:
            saved.write_text(str(epoch))
            total += evaluate(str(saved))
        return total
    """
PIPELINE = """
    import polars as pl
    from pathlib import Path
    ROWS = 1
    @step
    def prepare(rows):
        pl.DataFrame({"a": [10] * rows}).write_parquet("table.parquet")
        return "table.parquet"
    def total(path):
        return pl.scan_parquet(path).collect()["a"].sum()
    @step
    def fit(path):
        ran("step")
        return total(path)
    """
ONE_PATH = """
    from pathlib import Path
    @step
    def prepare(k):
        Path("shared.txt").write_text(str(10 * k))
        return Path("shared.txt")
    """


@pytest.mark.parametrize("place", ['Path(f"last{width}.txt")', 'workdir() / "last"'])
@pytest.mark.parametrize("step", ["score", "outer"])
def test_a_step_sees_each_version_of_a_file_that_its_caller_writes(bench, place, step):
    run = bench.demo(f"fit(width, {step}, [1, 2, 3])", SCORES_CHECKPOINTS.format(place=place)).run()
    assert run.scores == [7, 8]
    assert "is not shared by demo, which has changed the file last" in run.said


def test_a_step_that_reads_its_callers_file_once_runs_once(bench):
    top = SCORES_CHECKPOINTS.format(place='workdir() / "last"')
    run = bench.demo("fit(width, score, [5, 5])", top).run()
    assert (run.scores, run.steps) == ([11, 12], 2)


@pytest.mark.parametrize("reader", ["fit", "total"])
def test_a_file_passed_on_by_its_name_follows_the_arguments_of_the_step_that_writes_it(bench, reader):
    assert bench.demo(f"{reader}(prepare(ROWS))", PIPELINE).run().scores == [11, 12]
    bench.replace(EXP, "ROWS = 1", "ROWS = 2")
    run = bench.run()
    assert run.scores == [21, 22] and run.steps == (reader == "fit")
    bench.replace(EXP, "ROWS = 2", "ROWS = 1")
    bench.replace(EXP, "width + ", "-width + ")
    assert bench.run().scores == [9, 8]
    assert bench.run().ran == []


def test_trials_never_get_each_others_version_of_a_file(bench):
    bench.demo("int(prepare(width).read_text())", ONE_PATH).replace(EXP, "[1, 2]", "[1, 2, 3, 4]")
    try:
        assert bench.run(workers=2).scores == [11, 22, 33, 44]
    except LabError as error:
        assert "reads shared.txt, which several calls of steps write" in str(error)


def test_a_trial_that_needs_two_versions_of_one_file_is_refused(bench):
    bench.demo("sum(int(prepare(k).read_text()) for k in (1, 2, 1))", ONE_PATH)
    with pytest.raises(LabError, match=r"reads shared\.txt, which several calls of steps write"):
        bench.run()


def test_steps_may_all_overwrite_a_file_that_nobody_reads(bench):
    bench.demo("len(prepare(width).name) + len(prepare(0).name)", ONE_PATH)
    assert bench.run().scores == [21, 22]
    assert bench.run().ran == []


SHARDS = """
    import shutil, polars as pl
    from pathlib import Path
    COUNT = 3
    @step
    def shard(count):
        shutil.rmtree("shards", ignore_errors=True)
        Path("shards").mkdir()
        for n in range(count):
            Path(f"shards/{n}.csv").write_text("a\\n10\\n")
        return "shards"
    def total(folder):
        return sum(int(file.read_text().split()[1]) for file in Path(folder).iterdir())
    def natively(folder):
        return pl.scan_csv(folder + "/*.csv").collect()["a"].sum()
    @step
    def inner(folder):
        return total(folder)
    @step
    def outer(folder):
        return inner(folder)
    @step
    def native_step(folder):
        return natively(folder)
    """


@pytest.mark.parametrize("reader", ["natively", "outer", "native_step"])
def test_a_folder_holds_the_shards_of_the_call_that_a_trial_made(bench, reader):
    assert bench.demo(f"{reader}(shard(COUNT))", SHARDS).run().scores == [31, 32]
    for before, count in itertools.pairwise([3, 5, 3, 5]):
        bench.replace(EXP, f"COUNT = {before}", f"COUNT = {count}")
        run = bench.run()
        assert run.scores == [10 * count + 1, 10 * count + 2] and "not shared" not in run.said, run.said
    assert bench.run().ran == []


ALTERS = """
    from pathlib import Path
    @step
    def prepare():
        Path("rows.txt").write_text("1")
        return "rows.txt"
    def append(path):
        with open(path, "a") as file:
            file.write("0")
        return path
    def rewrite(path):
        Path(path).write_text(Path(path).read_text() + "0")
        return path
    def read(path):
        return int(Path(path).read_text())
    @step
    def in_a_step(name, path):
        return {"append": append, "rewrite": rewrite, "read": read}[name](path)
    """


@pytest.mark.parametrize("change", ["{}(prepare())", "in_a_step('{}', prepare())"])
@pytest.mark.parametrize("how", ["append", "rewrite"])
@pytest.mark.parametrize("reading", ["read({})", "in_a_step('read', {})"])
def test_a_steps_file_that_another_task_changes_cannot_be_read(bench, change, how, reading):
    bench.demo(reading.format(change.format(how)), ALTERS).replace(EXP, "[1, 2]", "[1]")
    for _ in range(2):
        with pytest.raises(LabError, match=r"reads rows\.txt, which (one task writes|several calls)"):
            bench.run()


def test_a_step_stays_shared_among_trials_that_write_other_files(bench):
    top = """
        import glob, numpy
        @step
        def teacher():
            ran("step")
            return sum(int(open(name).read()) for name in glob.glob("data/*.csv"))
        def fit(width):
            open(f"data/{width}.json", "w").close()
            with open("train.log", "a") as log:
                print(width, file=log)
            return teacher()
        """
    bench.demo("fit(width)", top, files={"data/a.csv": "10", "train.log": ""}).replace(
        EXP, "[1, 2]", "range(5)"
    )
    run = bench.run()
    assert (run.scores, run.steps) == ([10, 11, 12, 13, 14], 1)


def test_steps_that_all_overwrite_one_checkpoint_do_not_run_again_for_it(bench):
    top = """
        import numpy, os
        @step
        def train(k):
            ran("step")
            os.makedirs("runs", exist_ok=True)
            for name in ("last", k):
                with open(f"runs/{name}", "w") as file:
                    print(k, file=file)
            return 10
        """
    bench.demo("train(width)", top).run()
    bench.replace(EXP, "width + ", "-width + ")
    run = bench.run()
    assert (run.scores, run.steps) == ([9, 8], 0)
