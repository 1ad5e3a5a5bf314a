"""Files that tasks write belong to those tasks, and an interrupted task goes on only from its own work."""

import contextlib
import os
import shutil
import sqlite3

import pytest

from site_builder.errors import LabError
from tests.engine.bench import EXP

pytestmark = pytest.mark.usefixtures("either_way")

TRAIN = """
    import glob
    from pathlib import Path
    W = 10
    @experiment(grid={"seed": [0, 1]})
    def train(seed):
        ran("train")
        Path("runs").mkdir(exist_ok=True)
        Path(f"runs/{seed}.txt").write_text(str(W))
        return {"score": 0}
    def load():
        results("train")
        return sum(int(Path(name).read_text()) for name in glob.glob("runs/*.txt"))
    """


def test_checkpoints_that_nobody_reads_are_no_inputs_and_may_be_deleted(bench):
    top = """
        import os, time, polars as pl
        def save(width):
            if not os.path.exists(f"runs/{width}"):
                os.makedirs(f"runs/{width}")
            pl.DataFrame({"t": [time.time()]}).write_parquet(f"runs/{width}/last")
            return 0
        """
    assert bench.demo("save(width)", top).run(workers=2).trials == 2
    assert bench.run().trials == 0
    shutil.rmtree(bench.root / "runs")
    assert bench.run().trials == 0


def test_an_output_that_a_script_overwrites_is_still_no_input(bench):
    bench.demo("pl.DataFrame({'t': [1]}).write_csv(f'{width}.csv') or 0", "import polars as pl").run()
    bench.write({"1.csv": "t\n2\n"})
    assert bench.run().trials == 0 or os.environ.get("LIVE_LAB_PORTABLE")  # there it may have been read


def test_a_database_that_a_trial_makes_does_not_make_its_folder_count(bench):
    top = """
        import sqlite3
        def save(width):
            sqlite3.connect(f"{width}.db").executescript("create table t(x); insert into t values (1)")
            return 0
        """
    bench.demo("save(width)", top).run()
    bench.write({"notes.md": ""})
    assert bench.run().trials == 0


def test_a_reader_gets_the_version_of_todays_code(bench):
    assert bench.demo("load()", TRAIN).run().scores == [21, 22]
    bench.replace(EXP, "W = 10", "W = 20")
    assert bench.run().scores == [41, 42]
    bench.replace(EXP, "W = 20", "W = 10")
    run = bench.run()
    assert (run.scores, run.ran) == ([21, 22], [])
    bench.replace(EXP, "width + ", "-width + ")
    run = bench.run()
    assert (run.scores, run.ran.count("train"), run.trials) == ([19, 18], 2, 2)


def test_a_missing_output_is_made_again_for_a_new_reader(bench):
    bench.demo("load()", TRAIN).run("train")
    shutil.rmtree(bench.root / "runs")
    assert bench.run().scores == [21, 22]
    assert bench.run().ran == []


def test_what_a_task_saves_among_the_docs_is_always_kept_in_place(bench):
    bench.demo("open(f'docs/{width}.svg', 'w').write('10') * 0").run(docs_dir=bench.root / "docs")
    (bench.root / "docs/2.svg").unlink()
    assert bench.run(docs_dir=bench.root / "docs").trials == 1
    assert (bench.root / "docs/2.svg").read_text() == "10"


RESUMES = """
    from pathlib import Path
    from site_builder import workdir
    GAIN = 1
    def fit(width):
        saved = {place}
        epoch, weight = map(int, saved.read_text().split()) if saved.exists() else (0, 0)
        while epoch < 3:
            ran("epoch")
            epoch, weight = epoch + 1, weight + GAIN * int(Path("rate.txt").read_text())
            saved.write_text(f"{{epoch}} {{weight}}")
            if epoch == 2 and weight == 2:
                __import__("os")._exit(9)
        return weight
    """
CHECKPOINT, WORKDIR = 'Path(f"last{width}.txt")', 'workdir() / "last"'


def interrupt(bench, place):
    bench.demo("fit(width)", RESUMES.format(place=place), files={"rate.txt": "1"})
    with pytest.raises(LabError, match="ended its process"):
        bench.run()


@pytest.mark.parametrize("place", [CHECKPOINT, WORKDIR])
def test_an_interrupted_trial_goes_on_and_is_stored(bench, place):
    interrupt(bench, place)
    run = bench.run()
    assert (run.scores, run.ran.count("epoch")) == ([4, 5], 2)
    assert bench.run().ran == []


@pytest.mark.parametrize("edit", [(EXP, "GAIN = 1", "GAIN = 10"), ("rate.txt", "1", "10")])
@pytest.mark.parametrize("finished", [False, True])
def test_the_work_folder_is_empty_once_anything_used_has_changed(bench, edit, finished):
    interrupt(bench, WORKDIR)
    if finished:
        bench.run()
    bench.replace(*edit)
    assert bench.run().scores == [31, 32]


def test_a_checkpoint_of_older_code_is_named_outside_the_project_too(bench):
    interrupt(bench, f'Path({str(bench.root.parent)!r}, f"last{{width}}.txt")')
    bench.replace(EXP, "GAIN = 1", "GAIN = 10")
    with pytest.raises(LabError, match=r"used \.\./last1\.txt"):
        bench.run()


@pytest.mark.parametrize("finished", [False, True])
def test_a_checkpoint_of_older_code_stops_the_build_and_is_named(bench, finished):
    interrupt(bench, CHECKPOINT)
    if finished:
        bench.run()
    bench.replace(EXP, "GAIN = 1", "GAIN = 10")
    for _ in range(2):
        with pytest.raises(LabError, match=r"demo\(width=1\) used last1\.txt, which an earlier version"):
            bench.run()
    for file in bench.root.glob("last*"):
        file.unlink()
    assert bench.run().scores == [31, 32]


def test_a_file_that_one_function_alone_decides_outlasts_edits_to_other_code(bench):
    top = """
        from pathlib import Path
        def data():
            if not Path("data.txt").exists():
                Path("data.txt").write_text("10")
            return int(Path("data.txt").read_text())
        """
    bench.demo("data()", top).run()
    bench.replace(EXP, "width + ", "-width + ")
    assert bench.run().scores == [9, 8]
    bench.replace(EXP, '"10"', '"20"')
    with pytest.raises(LabError, match=r"used data\.txt"):
        bench.run()


def test_a_file_that_is_read_and_changed_is_named_until_it_is_ignored(bench):
    top = "from pathlib import Path\nbook = Path('book.txt')"
    bench.demo("book.write_text(book.read_text() + '.') * 0", top, files={"book.txt": ""})
    assert "demo reads book.txt and then changes it" in bench.run().said
    bench.run(ignore_files=("book.*",))
    assert bench.run(ignore_files=("book.*",)).trials == 0


WAYS_TO_SAVE = {
    "far away": ("FAR / 'k.txt'", "place.write_text(str(K))"),
    "by appending": ("Path('k.txt')", "place.unlink(missing_ok=True); place.open('a').write(str(K))"),
    "as a link": ("Path('k.txt')", "place.unlink(missing_ok=True); place.symlink_to(f'v{K}/k.txt')"),
    "as a link to a folder": (
        "Path('best/k.txt')",
        "place.parent.unlink(missing_ok=True); place.parent.symlink_to(f'v{K}')",
    ),
}


@pytest.mark.parametrize("name", WAYS_TO_SAVE)
def test_an_output_follows_an_edit_and_its_undoing_however_it_is_saved(bench, name):
    place, save = WAYS_TO_SAVE[name]
    top = f"from pathlib import Path\nK = 10\nFAR = Path({str(bench.root.parent / 'scratch')!r})\n"
    top += f"place = {place}\n@step\ndef save():\n    {save}"
    files = {"v10/k.txt": "10", "v20/k.txt": "20", "../scratch/other": ""}
    assert bench.demo("save() or int(place.read_text())", top, files=files).run().scores == [11, 12]
    bench.replace(EXP, "K = 10", "K = 20")
    assert bench.run().scores == [21, 22]
    bench.replace(EXP, "K = 20", "K = 10")
    assert bench.run().scores == [11, 12]
    bench.replace(EXP, "width + ", "-width + ")
    assert bench.run().scores == [9, 8]


def test_a_file_that_was_made_before_a_failure_outlasts_the_mending(bench):
    top = """
        from pathlib import Path
        def data():
            if not Path("data.txt").exists():
                Path("data.txt").write_text("10")
            return int(Path("data.txt").read_text())
        """
    with pytest.raises(LabError, match="ZeroDivisionError"):
        bench.demo("data() / 0", top).run()
    bench.replace(EXP, "/ 0", "/ 1")
    assert bench.run().scores == [11, 12]


def test_a_database_that_trials_only_read_is_no_output_even_of_one_that_fails(bench):
    def put(value):
        with contextlib.closing(sqlite3.connect(bench.root / "k.db")) as database:
            database.executescript(
                f"drop table if exists t; create table t(v); insert into t values ({value})"
            )

    put(0)
    bench.demo("10 // sqlite3.connect('k.db').execute('select v from t').fetchone()[0]", "import sqlite3")
    with pytest.raises(LabError, match="ZeroDivisionError"):
        bench.run()
    put(1)
    assert bench.run(workers=2).scores == [11, 12]


def test_a_file_that_the_imports_make_if_it_is_missing_is_good_until_its_inputs_change(bench):
    top = """
        from pathlib import Path
        if not Path("clean.txt").exists():
            Path("clean.txt").write_text(Path("raw.txt").read_text())
        K = int(Path("clean.txt").read_text())
        """
    assert bench.demo("K", top, files={"raw.txt": "10"}).run().scores == [11, 12]
    bench.replace(EXP, "[1, 2]", "[1, 3]")
    assert bench.run().scores == [11, 13]
    bench.write({"raw.txt": "20"})
    with pytest.raises(LabError, match=r"used clean\.txt, which an earlier version"):
        bench.run()


def test_a_library_may_set_up_its_cache_on_import(bench):
    top = "import joblib\ndouble = joblib.Memory('memory', verbose=0).cache(abs)"
    assert bench.demo("0", top).run().scores == [1, 2]
    bench.replace(EXP, "verbose=0", "verbose=-1")
    assert bench.run().scores == [1, 2]


def test_an_output_that_the_code_names_counts_where_native_code_reads_it(bench):
    top = """
        import polars as pl
        K = 10
        @experiment
        def make():
            pl.DataFrame({"a": [K]}).write_csv("data/made.csv")
            return {"score": 0}
        """
    bench.demo("pl.scan_csv('data/*.csv').collect()['a'].sum()", top, files={"data/first.csv": "a\n0\n"})
    bench.run("make")
    assert bench.run().scores == [11, 12]
    bench.replace(EXP, "K = 10", "K = 20")
    bench.run("make")
    assert bench.run().scores == [21, 22]
    bench.write({"data/made.csv": "a\n30\n"})
    assert bench.run().scores in ([21, 22], [31, 32])  # it is made again where the reading is seen


def test_reading_a_database_with_a_write_ahead_log_writes_nothing(bench):
    with contextlib.closing(sqlite3.connect(bench.root / "a.db", autocommit=True)) as writer:
        writer.executescript("pragma journal_mode=wal; create table t(a); insert into t values (10)")
    top = "import sqlite3\nKEPT = []\ndef total():\n    KEPT.append(sqlite3.connect('a.db'))\n"
    top += "    return KEPT[-1].execute('select sum(a) from t').fetchone()[0]"
    assert bench.demo("total()", top).run(workers=2).scores == [11, 12]
    bench.replace(EXP, "sum(a)", "sum(a) + 1")
    assert bench.run(workers=2).scores == [12, 13]
    assert bench.run().trials == 0
    with contextlib.closing(sqlite3.connect(bench.root / "a.db", autocommit=True)) as writer:
        writer.execute("insert into t values (100)")  # for now, only the log has it
        assert bench.run().scores == [112, 113]


@pytest.mark.parametrize("ignored", [(), ("a.db",)])
def test_a_step_may_fill_a_database_and_leave_it_open(bench, ignored):
    top = """
        import sqlite3
        @step
        def fill():
            global KEPT
            KEPT = sqlite3.connect("a.db")
            KEPT.executescript("pragma journal_mode=wal; create table t(a); insert into t values (10)")
            return "a.db"
        """
    bench.demo("sqlite3.connect(fill()).execute('select a from t').fetchone()[0]", top)
    assert bench.run(ignore_files=ignored).scores == [11, 12]
    assert bench.run(ignore_files=ignored).ran == []
    assert [file.name for file in bench.root.glob("a.db*")] == ["a.db"]
