"""`live-lab runtime`: fetches Pyodide and its packages, so that a site serves them itself."""

import hashlib
import json
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Sequence
from importlib.metadata import PathDistribution
from pathlib import Path
from typing import Any

import click

from site_builder.engine.store.cache import Store
from site_builder.errors import LabError
from site_builder.hosts.cli.flags import config_file
from site_builder.hosts.project import Project
from site_builder.renderers.html import pyodide

NUMPY = "numpy==2.6.0"


@click.command()
@click.argument("packages", nargs=-1)
@config_file
def runtime(project: Project, packages: tuple[str, ...]) -> None:
    """Fetch the browser's runtime, with numpy and any PACKAGES, for the site to serve itself."""
    click.echo(f"Fetching Pyodide {pyodide.VERSION} with npm, and its packages with pip...", err=True)
    folder = fetch(project.settings.cache_dir, packages)
    size = sum(file.stat().st_size for file in folder.iterdir())
    click.echo(
        f"Saved {size / 10**6:.0f} MB in {folder}. From the next build on, live panels load it from the site."
    )


def fetch(cache_dir: Path, packages: Sequence[str]) -> Path:
    """A failed fetch leaves the previous runtime in place."""
    target = pyodide.folder(cache_dir)
    Store(cache_dir).prepare()  # so that git ignores the cache folder
    target.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        fresh = Path(scratch, "runtime")
        fresh.mkdir()
        _fetch_core(Path(scratch), fresh)
        lock = json.loads((fresh / pyodide.LOCK).read_bytes())
        _fetch_wheels(lock["info"], packages, fresh)
        lock["packages"] = _lock_entries(sorted(fresh.glob("*.whl")))
        (fresh / pyodide.LOCK).write_bytes(json.dumps(lock, sort_keys=True).encode())
        if target.exists():
            target.rename(Path(scratch, "previous"))
        fresh.rename(target)
    return target


def _fetch_core(scratch: Path, folder: Path) -> None:
    npm = shutil.which("npm")
    if npm is None:
        raise LabError(
            "npm was not found, and Pyodide is published there. Install Node.js and try again. "
            "Until then, panels load Pyodide from its CDN."
        )
    _call("npm", [npm, "pack", f"pyodide@{pyodide.VERSION}", "--ignore-scripts"], scratch)
    with tarfile.open(scratch / f"pyodide-{pyodide.VERSION}.tgz") as archive:
        for name in pyodide.CORE:
            content = archive.extractfile(f"package/{name}")
            assert content is not None
            (folder / name).write_bytes(content.read())


def _fetch_wheels(info: dict[str, str], packages: Sequence[str], folder: Path) -> None:
    pip = [sys.executable, "-m", "pip", "download", "--disable-pip-version-check", "--only-binary=:all:"]
    target = [f"--platform=pyemscripten_{info['abi_version']}_wasm32", f"--python-version={info['python']}"]
    numpy = [] if "numpy" in map(_project, packages) else [NUMPY]
    _call("pip", [*pip, *target, "--", *numpy, *packages], folder)


def _call(tool: str, command: list[str], folder: Path) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        raise LabError(f"{tool} could not fetch the runtime:\n{done.stderr.strip()[-2000:]}")


def _lock_entries(wheels: Sequence[Path]) -> dict[str, Any]:
    """Pyodide's own lock file names the files on its CDN. This one names the wheels beside it."""
    fetched = {_project(wheel.name.partition("-")[0]): wheel for wheel in wheels}
    entries = {}
    for name, wheel in fetched.items():
        with zipfile.ZipFile(wheel) as archive:
            tops = list(zipfile.Path(archive).iterdir())
            about = PathDistribution(next(top for top in tops if top.suffix == ".dist-info"))
            needs = {_project(need) for need in about.requires or () if "extra ==" not in need}
            entries[name] = {
                "name": name,
                "version": about.version,
                "file_name": wheel.name,
                "sha256": hashlib.sha256(wheel.read_bytes()).hexdigest(),
                "imports": sorted({top.name.partition(".")[0] for top in tops if "-" not in top.name}),
                "depends": sorted(needs & fetched.keys()),
                "install_dir": "site",
                "package_type": "package",
            }
    return entries


def _project(requirement: str) -> str:
    """The normalised name at the start of a requirement."""
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement)[0]).lower()
