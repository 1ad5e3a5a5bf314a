"""Labs as people write them: native readers, child processes, servers, and settings of libraries."""

import functools
import os
import threading
import time
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from site_builder.errors import LabError
from tests.engine.bench import EXP
from tests.engine.dependencies.test_never_stale import follows, package

READERS = {
    "polars": ("import polars as pl\nYEAR = 2024", "pl.read_csv(f'data/sales {YEAR}.csv')['x'].sum()"),
    "a pattern": ("import polars as pl", "pl.read_csv('da' + 'ta/*.csv')['x'].sum()"),
    "duckdb": ("import duckdb", "duckdb.sql(f\"select x from 'data/sales {2024}.csv'\").fetchall()[0][0]"),
    "a pipeline": ("import subprocess", "int(subprocess.check_output('cat d?ta/* | tail -1', shell=True))"),
}
TABLE = "data/sales 2024.csv"


@pytest.mark.parametrize("name", READERS)
def test_a_file_that_python_never_opens_is_seen(bench, either_way, name):
    top, expr = READERS[name]
    bench.demo(expr, top, files={TABLE: "x\n10\n", "lab/README.md": "Notes", "data.txt": "1"})
    follows(bench, lambda: bench.replace(TABLE, "10", "20"))
    bench.write({"lab/README.md": "More notes"} | ({"data.txt": "2"} if either_way == "kernel" else {}))
    assert bench.run().trials == 0


def test_a_file_beside_the_project_and_a_new_match_of_a_pattern_are_seen(bench, either_way):
    bench.demo("pl.read_csv('../common/*.csv')['x'].sum()", "import polars as pl")
    bench.write({"../common/a.csv": "x\n1\n"})
    follows(bench, lambda: bench.write({"../common/b.csv": "x\n10\n"}))


def test_a_live_panel_gets_only_the_files_that_were_seen_to_be_read(bench, either_way):
    top = "import pandas as pd, pyarrow\nfrom pathlib import Path"
    files = {"data/public.csv": "x\n1\n", "data/patients.csv": "secret", "lab/keys.yaml": "secret"}
    bench.demo("int(pd.read_csv(Path('data') / 'public.csv').x.sum())", top, files=files)
    with bench.lab() as lab:
        assert list(lab.finish(lambda: lab.bundle("demo")).files) == ["data/public.csv"]


def test_a_program_on_the_path_counts_by_its_content(bench, either_way, monkeypatch):
    bench.write({"../bin/solver": "#!/bin/sh\necho 10\n"})
    (bench.root / "../bin/solver").chmod(0o755)
    monkeypatch.setenv("PATH", str(bench.root.parent / "bin"), prepend=os.pathsep)
    bench.demo("int(subprocess.check_output(['solver']))", "import subprocess").run()
    bench.replace("../bin/solver", "10", "20")
    run = bench.run()
    assert run.scores == [21, 22]
    assert "the program solver changed" in run.said


def test_a_childs_python_does_not_make_every_edit_count(bench):
    top = "import subprocess as s, sys"
    files = {"go.py": "import tools\nprint(tools.K)", "tools.py": "K = 1", "lab/other.py": "K = 1"}
    bench.demo("int(s.check_output([sys.executable, 'go.py']))", top, files=files).run()
    bench.write({"tools.py": "K = 1  # why", "lab/other.py": "K = 2", "notes.txt": "", "site/index.html": ""})
    assert bench.run().trials == 0


@pytest.mark.parametrize("method", ["fork", "forkserver", "spawn"])
def test_a_pool_of_processes_leaves_a_result_that_is_reused(bench, either_way, method):
    top = f"""
        import multiprocessing
        def read(name):
            import importlib.metadata
            importlib.metadata.version("pytest")
            try:
                from lab.extra import K
            except ImportError:
                K = 0
            return K + int(open(name + ".txt").read())
        def load():
            with multiprocessing.get_context({method!r}).Pool(1) as pool:
                return pool.apply(read, ["k"])
        """
    bench.demo("load()", top, files={"k.txt": "10", "lab/__init__.py": ""}).run()
    bench.write({"notes.md": "", "lab/new.py": ""} if either_way == "kernel" else {})
    assert bench.run().said == ""
    bench.write({"k.txt": "20"})
    assert bench.run().scores == [21, 22]
    bench.write({"lab/extra.py": "K = 100"})
    assert bench.run().scores == [121, 122]


def test_each_of_many_files_is_seen_and_open_is_as_it_was(bench):
    top = """
        import pickle
        class Reader:
            opener = pickle.loads(pickle.dumps(open))
        """
    files = {f"data/{n}.txt": "0" for n in range(3000)}
    bench.demo("sum(int(Reader().opener(f'data/{n}.txt').read()) for n in range(3000))", top, files=files)
    follows(bench, lambda: bench.write({"data/1234.txt": "10"}))


def test_the_newest_file_by_its_time_is_followed(bench, either_way):
    expr = "int(open(max(['a', 'b'], key=os.path.getmtime)).read())"
    bench.demo(expr, "import os", files={"a": "10", "b": "0"})
    os.utime(bench.root / "a", (1, 1))
    follows(bench, lambda: os.utime(bench.root / "b", (0, 0)))


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture
def url(bench, monkeypatch):
    """Of a file that holds 10, on a server of the test's own."""
    bench.write({"../www/x": "10"})
    monkeypatch.setenv("no_proxy", "*")
    handler = functools.partial(Quiet, directory=bench.root.parent / "www")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://localhost:{server.server_port}/x"
        server.shutdown()


FETCH = "from urllib.request import urlopen"


def test_a_host_that_nobody_declared_is_named_and_ignoring_it_runs_nothing(bench, either_way, url):
    said = bench.demo(f"int(urlopen({url!r}).read())", FETCH).run().said
    assert 'add `ignore_hosts: ["localhost"]`' in said
    bench.write({"../www/x": "20"})
    assert bench.run().scores == [21, 22]
    run = bench.run(ignore_hosts=("local*",))
    assert (run.scores, run.trials, run.said) == ([21, 22], 0, "")


def test_a_url_among_the_inputs_counts_by_its_version(bench, url):
    bench.demo(f"int(urlopen({url!r}).read())", FETCH, f", inputs=[{url!r}]").run()
    assert bench.run().trials == 0
    bench.write({"../www/x": "200"})
    assert bench.run().scores == [201, 202]
    (bench.root / "../www/x").unlink()
    with pytest.raises(LabError, match=r"declares the input localhost/x, which cannot be read.*404"):
        bench.run()


def test_a_download_is_made_once_and_outlasts_edits(bench, either_way, url):
    top = f"""
        import os
        from urllib.request import urlretrieve
        def load(width):
            if not os.path.exists("x.txt"):
                urlretrieve({url!r}, "x.txt")
            return int(open("x.txt").read())
        """
    bench.demo("load(width)", top).run(ignore_hosts=("localhost",))
    bench.replace(EXP, "return int", "return 1 + int")
    assert bench.run(ignore_hosts=("localhost",)).scores == [12, 13]
    assert bench.run().trials == 0


def test_a_librarys_cache_that_another_trial_fills_meanwhile_runs_nothing_again(bench, url, monkeypatch):
    code = """
        import os, urllib.request
        def get(url):
            os.path.exists(os.path.expanduser("~/.cache/hub/blob"))
            return int(urllib.request.urlopen(url).read())
        """
    monkeypatch.setenv("HOME", str(bench.root.parent / "home"))
    bench.demo(f"hub.get({url!r})", "import hub", files=package("hub", 1, code)).run()
    bench.write({"../home/.cache/hub/blob": "10"})
    assert bench.run(ignore_hosts=("localhost",)).trials == 0


@pytest.mark.parametrize("cache", ["../scratch/hub", "../home/.cache/hub", "models"])
def test_a_download_behind_a_link_is_made_once_and_outlasts_edits(bench, either_way, url, monkeypatch, cache):
    code = """
        import os, pathlib, urllib.request
        def get(url, name):
            link = pathlib.Path(os.environ["HUB_HOME"], "model/snapshots/1", name)
            if not link.exists():
                (blob := link.parents[2] / "blobs/1").parent.mkdir(parents=True)
                blob.write_bytes(urllib.request.urlopen(url).read())
                link.parent.mkdir(parents=True)
                link.symlink_to("../../blobs/1")
            return int(link.read_text())
        """
    monkeypatch.setenv("HOME", str(bench.root.parent / "home"))
    monkeypatch.setenv("HUB_HOME", os.path.normpath(bench.root / cache))
    load = f"os.path.exists('.') * hub.get({url!r}, 'weights')"
    bench.demo(load, "import hub, os", files=package("hub", 1, code))
    assert bench.run(ignore_hosts=("localhost",)).scores == [11, 12]
    assert bench.run(ignore_hosts=("localhost",)).trials == 0
    bench.replace(EXP, "width + ", "-width + ")
    assert bench.run(ignore_hosts=("localhost",)).scores == [9, 8]


def test_a_checkpoint_is_no_download_though_a_host_was_contacted(bench, url):
    top = f"""
        from pathlib import Path
        from urllib.request import urlopen
        def fit(width):
            if (saved := Path(f"last{{width}}.txt")).exists():
                return int(saved.read_text())
            weight = 1 * int(urlopen({url!r}).read())
            saved.write_text(str(weight))
            return weight
        """
    bench.demo("fit(width)", top).run(ignore_hosts=("localhost",))
    bench.replace(EXP, "1 * int", "2 * int")
    with pytest.raises(LabError, match=r"used last1\.txt"):
        bench.run(ignore_hosts=("localhost",))


def test_a_tasks_own_sockets_are_no_hosts(bench, either_way):
    top = """
        import multiprocessing, socket
        def talk():
            with socket.create_server(("127.0.0.1", 0)) as server, multiprocessing.Manager() as manager:
                socket.create_connection(server.getsockname()).close()
                return len(manager.list([1]))
        """
    assert bench.demo("talk()", top).run().said == "2 trials of demo run for the first time"
    assert bench.run().trials == 0


@pytest.mark.parametrize("files", ["glob.glob('corpus/*')", "[f'corpus/{name}.md' for name in 'a']"])
def test_markdown_outside_the_docs_can_be_data(bench, either_way, files):
    top = "import glob, subprocess"
    bench.demo(f"int(subprocess.check_output(['cat', *{files}]))", top, files={"corpus/a.md": "10"})
    assert bench.run().scores == [11, 12]
    bench.write({"corpus/a.md": "20"})
    assert bench.run().scores == [21, 22]


@pytest.mark.parametrize("key", ["os.path.getctime", "getmtime", "lambda name: os.stat(name).st_ctime_ns"])
def test_the_latest_file_may_become_another(bench, key):
    top = "import glob, os\nfrom os.path import getmtime"
    bench.write({"data/a": "10"})
    time.sleep(0.02)  # the disk's clock moves in ticks
    bench.demo(f"int(open(max(glob.glob('data/*'), key={key})).read())", top, files={"data/b": "20"})
    assert bench.run().scores == [21, 22]
    bench.write({"data/a": "30"})
    assert bench.run().scores == [31, 32]
