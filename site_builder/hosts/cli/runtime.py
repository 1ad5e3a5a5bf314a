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
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from site_builder.engine.store.cache import Store
from site_builder.errors import LabError
from site_builder.hosts.cli.flags import config_file
from site_builder.hosts.project import Project
from site_builder.renderers.html.panel import pyodide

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
    """Puts the runtime in the cache, and gives its folder. A failed fetch leaves the previous one there."""
    target = pyodide.folder(cache_dir.absolute())
    Store(cache_dir).prepare()  # so that git ignores the cache folder
    target.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        fresh = Path(scratch, "runtime")
        fresh.mkdir()
        _fetch_core(Path(scratch), fresh)
        lock = json.loads((fresh / pyodide.LOCK).read_bytes())
        _fetch_wheels(_pip(Path(scratch)), lock["info"], packages, fresh)
        lock["packages"] = _lock_entries(sorted(fresh.glob("*.whl")))
        (fresh / pyodide.LOCK).write_bytes(json.dumps(lock, sort_keys=True).encode())
        if target.exists():
            target.rename(Path(scratch, "previous"))
        fresh.rename(target)
    return target


def _fetch_core(scratch: Path, folder: Path) -> None:
    """Copies Python itself into `folder`, from Pyodide's package on npm."""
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


def _pip(scratch: Path) -> list[str]:
    """The command that starts pip. An environment that has none, as uv makes them, is left as it is."""
    if find_spec("pip"):
        return [sys.executable, "-m", "pip"]
    if find_spec("ensurepip"):  # Python's own copy, which Debian and Ubuntu package apart
        environment = scratch / "pip"
        _call("venv", [sys.executable, "-m", "venv", str(environment)], scratch)
        python = environment / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
        return [str(python), "-m", "pip"]
    if uv := shutil.which("uv"):
        return [uv, "tool", "run", "--python", sys.executable, "pip"]
    raise LabError("Neither pip nor uv was found to fetch the runtime's packages. Install one and try again.")


def _fetch_wheels(pip: list[str], info: dict[str, str], packages: Sequence[str], folder: Path) -> None:
    """Downloads numpy, the packages and all that they need, as built for this release of Pyodide."""
    download = [*pip, "download", "--disable-pip-version-check", "--only-binary=:all:"]
    target = [f"--platform=pyemscripten_{info['abi_version']}_wasm32", f"--python-version={info['python']}"]
    numpy = [] if "numpy" in map(_package_name, packages) else [NUMPY]
    _call("pip", [*download, *target, "--", *numpy, *packages], folder)


def _call(tool: str, command: list[str], folder: Path) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        raise LabError(f"{tool} could not fetch the runtime:\n{done.stderr.strip()[-2000:]}")


def _lock_entries(wheels: Sequence[Path]) -> dict[str, Any]:
    """The lock file's list of packages. Pyodide's own names the files on its CDN; this names the wheels."""
    by_name = {_package_name(wheel.name.partition("-")[0]): wheel for wheel in wheels}
    return {name: _lock_entry(name, wheel, set(by_name)) for name, wheel in by_name.items()}


def _lock_entry(name: str, wheel: Path, fetched: set[str]) -> dict[str, Any]:
    with zipfile.ZipFile(wheel) as archive:
        top_level = list(zipfile.Path(archive).iterdir())
        metadata = PathDistribution(next(path for path in top_level if path.suffix == ".dist-info"))
        required = {_package_name(line) for line in metadata.requires or () if "extra ==" not in line}
        modules = {path.name.partition(".")[0] for path in top_level if "-" not in path.name}
        return {
            "name": name,
            "version": metadata.version,
            "file_name": wheel.name,
            "sha256": hashlib.sha256(wheel.read_bytes()).hexdigest(),
            "imports": sorted(modules),
            "depends": sorted(required & fetched),
            "install_dir": "site",
            "package_type": "package",
        }


def _package_name(requirement: str) -> str:
    """The normalised name at the start of a requirement."""
    name = re.split(r"[^\w.-]", requirement)[0]
    return re.sub(r"[-_.]+", "-", name).lower()
