"""The browser's runtime, Pyodide: which release, and where a site gets it."""

import json
from pathlib import Path

VERSION = "314.0.8"
CDN = f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full/"
LOCK = "pyodide-lock.json"  # lists the packages that the runtime can load
CORE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", LOCK)


def folder(cache_dir: Path) -> Path:
    """Where `live-lab runtime` puts it. The folder appears whole or not at all."""
    return cache_dir / "runtime" / VERSION


def importable(runtime: Path) -> set[str]:
    packages = json.loads((runtime / LOCK).read_bytes())["packages"]
    return {name for package in packages.values() for name in package["imports"]}
