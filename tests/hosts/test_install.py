"""The package as a user gets it: installed outside the checkout."""

import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.project import REPOSITORY


def call(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def from_a_wheel(source, python):
    call(python, "-m", "build", "--wheel", "--no-isolation", cwd=source)
    return next(source.glob("dist/*.whl"))


def from_git(source, python):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], [*author, "commit", "-m", "All"]):
        call("git", *arguments, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [from_a_wheel, from_git])
def test_the_starter_builds_from_an_installed_package(tmp_path, package):
    source, home = tmp_path / "source", tmp_path / "environment"
    shutil.copytree(
        REPOSITORY / "site_builder", source / "site_builder", ignore=shutil.ignore_patterns("*.pyc")
    )
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(REPOSITORY / name, source)
    venv.create(home, symlinks=sys.platform != "win32")
    paths = sysconfig.get_paths("venv", {"base": str(home), "platbase": str(home)})
    # Lends this environment's packages, but not its .pth files, so the checkout is not seen.
    lent = [folder for folder in sys.path if Path(folder).name in ("site-packages", "dist-packages")]
    Path(paths["purelib"], "dependencies.pth").write_text("\n".join(lent))
    python = shutil.which("python", path=paths["scripts"])
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed", "--no-compile"]
    call(python, "-m", "pip", "install", *offline, package(source, python), cwd=tmp_path)
    shutil.rmtree(source / "site_builder")

    assert str(home) in call(python, "-c", "import site_builder; print(site_builder.__file__)", cwd=tmp_path)
    call(shutil.which("live-lab", path=paths["scripts"]), "new", "start", cwd=tmp_path)
    call(python, "-m", "mkdocs", "build", "--strict", cwd=tmp_path / "start")
    assert "<live-figure" in (tmp_path / "start/site/index.html").read_text("utf-8")
    assert (tmp_path / "start/site/assets/live-lab/live-lab.js").exists()
