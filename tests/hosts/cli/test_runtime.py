"""`live-lab runtime`, with pip and npm pointed at local folders. Browser tests use what it really fetches."""

import io
import json
import shlex
import subprocess
import sys
import tarfile
import venv
import zipfile
from pathlib import Path

import pytest

from site_builder.renderers.html.panel import pyodide
from tests.project import REPOSITORY

INFO = {"abi_version": "2026_0", "python": "3.14.2"}


def wheel(folder, name, version, module, *needs):
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as archive:
        about = [
            f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}",
            *(f"Requires-Dist: {n}" for n in needs),
        ]
        archive.writestr(module, "")
        archive.writestr(f"{name}-{version}.dist-info/METADATA", "\n".join(about))
        archive.writestr(f"{name}-{version}.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any")


@pytest.fixture
def offline(project, tmp_path):
    """A project whose npm hands over a small archive, and whose pip sees two wheels."""
    tools = tmp_path / "tools"
    tools.mkdir()
    with tarfile.open(archive := tools / f"pyodide-{pyodide.VERSION}.tgz", "w:gz") as tar:
        for name in pyodide.CORE:
            member, content = tarfile.TarInfo(f"package/{name}"), json.dumps({"info": INFO}).encode()
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    (tools / "npm").write_text(f"#!/bin/sh\n/bin/cp {shlex.quote(str(archive))} .\n")
    (tools / "npm").chmod(0o755)
    (tools / "npm.cmd").write_text(f'@copy "{archive}" .\n')
    wheel(tools, "numpy", "2.6.0", "numpy/__init__.py")
    wheel(tools, "tiny_fit", "1.0", "tinyfit.py", "NumPy>=2", 'pytest; extra == "test"')
    project.env |= {"PATH": str(tools), "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": tools.as_uri()}
    return project


def packages(project):
    lock = pyodide.folder(project.root / ".cache/live-lab") / pyodide.LOCK
    return {
        name: (each["imports"], each["depends"])
        for name, each in json.loads(lock.read_bytes())["packages"].items()
    }


def test_the_lock_lists_the_fetched_wheels_and_outlasts_a_failed_fetch(offline):
    done = offline.live_lab("runtime", "tiny-fit")
    assert done.returncode == 0, done.stderr
    assert (offline.root / ".cache/live-lab/.gitignore").exists()
    failed = offline.live_lab("runtime", "absent")
    assert failed.returncode != 0
    assert "pip could not fetch" in failed.stderr and "absent" in failed.stderr
    assert packages(offline) == {"numpy": (["numpy"], []), "tiny-fit": (["tinyfit"], ["numpy"])}


def test_without_npm_it_says_what_to_install(project, tmp_path):
    project.env["PATH"] = str(tmp_path)
    done = project.live_lab("runtime")
    assert done.returncode != 0
    assert "Install Node.js" in done.stderr and "Traceback" not in done.stderr


def python_without_pip(folder):
    """The Python of a new environment that has all our packages but pip, as one made by uv has."""
    venv.create(folder)
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    library = next(folder.rglob("site-packages"))
    for installed in (Path(path) for path in sys.path if path.endswith("site-packages")):
        for entry in installed.glob("*"):
            is_wanted = entry.name != "pip" and entry.suffix != ".pth"
            if is_wanted and not (library / entry.name).exists():
                (library / entry.name).symlink_to(entry)
    (library / "project.pth").write_text(str(REPOSITORY), "utf-8")
    return python


def test_it_works_in_an_environment_without_pip_and_adds_none(offline, tmp_path):
    python = python_without_pip(tmp_path / "environment")

    def run(*arguments):
        command = [python, "-m", *arguments]
        return subprocess.run(command, cwd=offline.root, env=offline.env, capture_output=True, text=True)

    done = run("site_builder", "runtime")
    assert done.returncode == 0, done.stderr
    assert packages(offline) == {"numpy": (["numpy"], [])}
    assert "No module named pip" in run("pip").stderr
