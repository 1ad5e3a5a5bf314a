"""A record builds anywhere while its code holds, and is never published as true once it does not."""

import getpass
import shutil
import subprocess
from pathlib import Path

import pytest

from site_builder.errors import LabError
from tests.engine.bench import EXP, HELPER
from tests.project import CONFIG


@pytest.fixture
def recorded(site):
    site.command("record")
    return site


def scores(site, **settings):
    run = site.bench.run(record_dir=site.record.parent, **settings)
    assert run.ran == []
    return run.scores


def test_a_whole_site_builds_elsewhere_with_no_packages_and_no_data(site):
    code = "import scale\nfrom PIL import Image\nSIZE = 7\ndef logo(n):\n    return Image.new('L', (n, n))"
    page = '{{ results("demo").mean("score") }} {{ constant("lab.art.SIZE") }}\n\n'
    page += '{{ figure(run("lab.art.logo", 4), caption="Logo.") }}\n\n{{ panel("demo", live=true) }}'
    site.write({"lab/art.py": code, "docs/index.md": page})
    site.command("record")
    site.move_to_a_laptop()
    site.replace(EXP, '"Demo"', '"Another title", timeout=5')
    site.replace(HELPER, "bonus():", "bonus() -> int:  # why")
    assert site.shown().startswith("112")
    assert site.project.page().select("article img")
    assert len(list(site.record.parent.glob("run.lab.art.logo.pictures/*.png"))) == 1
    assert "scale 1.2" in str(site.project.page())


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({HELPER: "def bonus():\n    return 20"}, "lab.helper.bonus changed"),
        ({"data/a.txt": "200"}, "data/a.txt changed"),
        ({"data/b.txt": "1"}, "the files in data changed"),
    ],
)
def test_an_outdated_record_is_an_error_that_names_the_cause_and_the_ways_on(recorded, change, cause):
    recorded.write(change)
    with pytest.raises(LabError, match=f"demo.record: .*{cause}.*live-lab record demo.*live-lab keep demo"):
        scores(recorded)
    assert recorded.bench.ran() == []


def test_versions_variables_and_missing_files_cannot_contradict_it(recorded, monkeypatch):
    packages = recorded.bench.root.parent / "packages"
    (packages / "scale-1.2.dist-info").rename(packages / "scale-2.dist-info")
    (recorded.bench.root / "data/a.txt").unlink()
    recorded.write({"data/.DS_Store": ""})
    monkeypatch.setattr("site_builder.sources.libraries.PYTHON", "cpython 3.99.0")
    monkeypatch.setattr("subprocess.Popen", None)
    assert scores(recorded) == [112, 113]


def test_marking_shows_the_old_numbers_and_fails_only_a_strict_build(recorded):
    recorded.write({"mkdocs.yml": CONFIG.replace("live-lab]", "{live-lab: {outdated_records: mark}}]")})
    recorded.replace(HELPER, "10", "20")
    assert "live-lab keep demo" in recorded.project.build()
    assert (
        "112" in (text := recorded.project.page().article.get_text()) and "lab.helper.bonus changed" in text
    )
    assert "lab/results/demo.record" in recorded.project.failure("--strict")


def test_recording_again_runs_only_what_is_missing_and_deleting_ends_it(recorded):
    before = recorded.record.read_bytes()
    shutil.rmtree(recorded.bench.cache)
    recorded.command("record", "demo")
    assert (recorded.bench.ran(), recorded.record.read_bytes()) == ([], before)
    recorded.replace(EXP, "[1, 2]", "[1, 2, 3]")
    recorded.command("record", "demo")
    assert recorded.bench.ran().count("trial") == 1
    assert scores(recorded) == [112, 113, 114]
    recorded.record.unlink()
    assert recorded.bench.run().trials == 2


DAMAGE = {
    "a digit": (lambda text: text.replace(":112", ":912"), "does not match its checksum"),
    "cut short": (lambda text: text[: len(text) // 2], "last line is missing"),
    "a conflict": (lambda text: text.replace("\nresult", "\n<<<<<<< HEAD\nresult", 1), "merge conflict"),
    "a lost trace": (
        lambda text: "".join(x for x in text.splitlines(True) if "data/a" not in x),
        "line is missing",
    ),
    "a later format": (lambda text: text.replace("record 1", "record 99"), "later release"),
}


def test_a_damaged_record_is_named_and_is_never_overwritten_unasked(recorded):
    whole = recorded.record.read_text()
    for damage, says in DAMAGE.values():
        recorded.record.write_text(damage(whole))
        with pytest.raises(LabError, match=f"lab/results/demo.record.*{says}"):
            scores(recorded)
    assert "demo.record" in recorded.command("record", "demo", fails=True)
    assert recorded.record.read_text() == damage(whole)
    recorded.command("record", "demo", "--force")
    recorded.record.write_bytes(b"\xef\xbb\xbf" + recorded.record.read_bytes().replace(b"\n", b"\r\n"))
    assert scores(recorded) == [112, 113]


def test_it_names_nothing_of_the_machine_and_still_sees_far_files_there(site):
    far = site.bench.root.parent / "private-place/k.txt"
    site.write({far: "5"})
    site.project.env |= {"DATA_FILE": str(far), "TOKEN": "hunter2"}
    site.replace(
        HELPER,
        "return 10",
        "import os\n    return int(open(os.environ['DATA_FILE']).read()) + len(os.environ['TOKEN'])",
    )
    site.command("record")
    text = site.record.read_text()
    for secret in ("private-place", "hunter2", "TOKEN", str(far.parent.parent), f"/{getpass.getuser()}/"):
        assert secret not in text
    far.write_text("6")
    with pytest.raises(LabError, match=r"k\.txt changed"):
        scores(site)


def test_two_branches_that_record_different_experiments_merge(site):
    def git(*args):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@localhost"]
        subprocess.run(["git", *identity, *args], cwd=site.bench.root, check=True, capture_output=True)

    site.replace(EXP, "WIDTHS =", "@experiment\ndef other():\n    return {'score': data()}\nWIDTHS =")
    git("init", "-b", "main")
    git("add", ".")
    git("commit", "-m", "Start")
    for name in ("demo", "other"):
        git("switch", "-c", name, "main")
        site.command("record", name)
        git("add", ".")
        git("commit", "-m", name)
    git("merge", "demo")
    site.move_to_a_laptop()
    assert (scores(site), scores(site, name="other")) == ([112, 113], [100])


def test_a_record_of_format_1_opens_whole(site):
    site.write({site.record: Path(__file__).with_name("format1.record").read_bytes()})
    site.write({"lab/log.py": "def ran(what): ..."})
    assert scores(site) == [112, 113]


def test_a_record_made_where_reading_is_unseen_knows_data_from_other_files(site):
    site.project.env["LIVE_LAB_PORTABLE"] = "1"
    files = {"data/1.csv": "x\n1\n", "requirements.txt": "polars", "docs/extra.css": ""}
    site.bench.demo("pl.read_csv('data/*.csv')['x'].sum()", "import polars as pl", files=files)
    site.command("record")
    site.write({"requirements.txt": "polars>=2", "docs/extra.css": "a {}", "lab/new.py": ""})
    assert scores(site) == [2, 3]
    site.write({"data/2.csv": "x\n10\n"})
    with pytest.raises(LabError, match="the files in data changed"):
        scores(site)


def test_a_record_that_read_other_results_does_not_outlive_them(site):
    base = "import os\n@experiment\ndef base():\n    return {'k': int(os.getenv('EPOCHS', 1))}"
    site.bench.demo("results('base').value('k')", base)
    site.command("record")
    site.project.env["EPOCHS"] = "50"
    site.command("record", "--force", "base")
    with pytest.raises(LabError, match="the results of base changed"):
        scores(site)


def test_it_holds_without_the_store_and_with_data_behind_another_link(site):
    top = """
        import glob, os
        def work(width):
            os.makedirs("runs", exist_ok=True)
            open(f"runs/{width}", "w").close()
            return 0 * len(glob.glob("runs/*")) + int(open(os.path.realpath("far") + "/k").read())
        """
    site.bench.demo("work(width)", top, files={"../one/k": "10", "../two/k": "10"})
    (link := site.bench.root / "far").symlink_to(site.bench.root.parent / "one")
    site.command("record")
    shutil.rmtree(site.bench.cache)
    link.unlink()
    link.symlink_to(site.bench.root.parent / "two")
    assert scores(site) == [11, 12]


@pytest.mark.parametrize(("recorded_with", "checked_out_with"), [("\n", "\r\n"), ("\r\n", "\n")])
def test_a_record_holds_where_git_gives_its_data_other_line_ends(site, recorded_with, checked_out_with):
    site.write({"data/a.txt": f"100{recorded_with}".encode()})
    site.command("record")
    site.write({"data/a.txt": f"100{checked_out_with}".encode()})
    assert scores(site) == [112, 113]
    site.write({"data/a.txt": f"101{checked_out_with}".encode()})
    assert "data/a.txt changed" in site.command("status", fails=True)


def test_a_link_to_outside_data_counts_on_the_machine_that_recorded_it(site):
    site.write({"../v1/k": "1", "../v2/k": "2"})
    (link := site.bench.root / "current").symlink_to(site.bench.root.parent / "v1")
    site.bench.demo("int((Path('current').resolve() / 'k').read_text())", "from pathlib import Path")
    site.command("record")
    assert "link current" not in site.record.read_text()
    link.unlink()
    link.symlink_to(site.bench.root.parent / "v2")
    assert "the link current changed" in site.command("status", fails=True)


def test_recording_again_says_when_nothing_was_measured(recorded):
    assert "nothing ran" in recorded.command("record", "demo")
    recorded.replace(HELPER, "10", "20")
    assert "nothing ran" not in recorded.command("record", "demo")


def test_readers_are_told_first_of_the_packages_that_the_project_imports(site):
    for name in "abcdefgh":
        site.write(
            {f"../packages/lib{name}.py": "", f"../packages/lib{name}-1.dist-info/RECORD": f"lib{name}.py,,"}
        )
    site.write({"../packages/scale.py": f"import {', '.join(f'lib{name}' for name in 'abcdefgh')}\nK = 1"})
    site.command("record")
    site.shown()
    assert ", scale 1.2, liba 1, libb 1, libc 1, libd 1 and 4 more" in str(site.project.page())
