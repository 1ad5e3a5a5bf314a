"""The last site stays whole until the next one is."""

import shutil

import pytest

from tests.hosts.labs import configure, text
from tests.project import Project

FAULTS = {
    "killed": "os._exit(9)",
    "disk full": "raise OSError(errno.ENOSPC, 'No space left on device')",
}


def files_of(project):
    site = project.root / "site"
    return {
        file.relative_to(site).as_posix(): file.read_bytes() for file in site.rglob("*") if file.is_file()
    }


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    project = configure(Project(tmp_path_factory.mktemp("first")), more="hooks: [hooks.py]\n")
    project.write({"hooks.py": "", "docs/index.md": "Old {{ 6 * 7 }}", "docs/gone.md": "Gone"}).build()
    return project


@pytest.fixture
def built(first, project):
    shutil.copytree(first.root, project.root, dirs_exist_ok=True)
    (project.root / "docs/gone.md").unlink()
    return project.write({"docs/index.md": "New {{ 6 * 7 }}"})


@pytest.mark.parametrize(
    ("event", "fault", "flag"),
    [
        ("on_env", "killed", "--clean"),
        ("on_post_build", "killed", "--dirty"),
        ("on_post_build", "disk full", "--clean"),
    ],
)
def test_a_build_that_does_not_end_leaves_the_last_site(built, event, fault, flag):
    before = files_of(built)
    built.write({"hooks.py": f"import errno, os\ndef {event}(*_, **__):\n    {FAULTS[fault]}\n"})
    assert built.run("mkdocs", "build", flag).returncode != 0
    assert before.items() <= files_of(built).items()

    built.write({"hooks.py": ""}).build()
    assert text(built).endswith("New 42")
    assert files_of(built).keys() == before.keys() - {"gone/index.html"}


def test_hidden_files_stay_and_what_hooks_write_is_published(built):
    hooks = """
        from pathlib import Path

        def on_post_build(config):
            Path(config.site_dir, ".well-known").mkdir()
            Path(config.site_dir, ".well-known/new.txt").write_text("new")
            Path("site/assets/by-name.txt").write_text("by name")
        """
    built.write({"hooks.py": hooks, "site/.well-known/old.txt": "old"}).build()
    published = {
        ".well-known/old.txt": b"old",
        ".well-known/new.txt": b"new",
        "assets/by-name.txt": b"by name",
    }
    assert published.items() <= files_of(built).items()
