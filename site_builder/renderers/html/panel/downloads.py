"""What a live panel publishes: the code, data and steps' values that its experiment used, and the runtime.

Every file is named by the hash of its content, so no browser can run an old one from its cache.
"""

import json
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from typing import Any

from site_builder.content.panels.controls import Control
from site_builder.content.panels.panel import Live, Panel
from site_builder.data import values
from site_builder.data.provider import Bundle
from site_builder.errors import LabError
from site_builder.renderers.html import assets
from site_builder.renderers.html.panel import pyodide
from site_builder.renderers.html.panel.own_code import own_code
from site_builder.renderers.output import Output
from site_builder.sources.digests import Signature, digest, file_digest, signature

MAX_BYTES = 100_000_000


def publish(panel: Panel, live: Live, output: Output) -> dict[str, str]:
    """Adds the files to the site. Gives the places of the bundle and the runtime, within the assets."""
    bundle = live.bundle
    _check_public(panel.name, bundle, live.root)
    size = _checked_size(panel.name, bundle)
    manifest = {
        "function": bundle.function,
        "own": {f"own/{path}": text for path, text in output.memo.get("panel code", None, own_code).items()},
        "modules": {
            dotted: {"path": module.path, "text": module.text, "is_package": module.is_package}
            for dotted, module in bundle.modules.items()
        },
        "files": {
            path: _add(output, _hash(file, signature(file)), file) for path, file in bundle.files.items()
        },
        "steps": {key: _add(output, file.name, file) for key, file in bundle.steps.items()},
        "packages": sorted(bundle.packages),
        "controls": [_describe(control) for control in panel.controls],
        "view": asdict(panel.view),
        "extents": {letter: asdict(extent) for letter, extent in panel.extents.items()},
    }
    content = json.dumps(manifest, sort_keys=True).encode()
    output.notices.append(
        f"The live panel of {panel.name} publishes {_listing(bundle)} ({size / 1000:,.0f} kB)."
    )
    return {"bundle": _add(output, f"{digest(content)}.json", content), "runtime": _runtime(output, bundle)}


def _describe(control: Control) -> dict[str, Any]:
    return {
        "name": control.name,
        "whole": control.whole,
        "choices": values.dumps(control.choices, "A choice"),
    }


def _check_public(name: str, bundle: Bundle, root: Path) -> None:
    """Symbolic links are followed: what counts is the file whose bytes would be published."""
    for path in [*(module.path for module in bundle.modules.values()), *bundle.files]:
        target, home = (root / path).resolve(), root.resolve()
        if not target.is_relative_to(home):
            fault = "lies outside the project"
        elif any(part.startswith(".") for part in (*Path(path).parts, *target.relative_to(home).parts)):
            fault = "is hidden"
        else:
            continue
        raise LabError(
            f"{name} uses {path}, which {fault}, so live=true will not publish it. "
            "If readers may have it, move it into the lab under a plain name. Otherwise drop live=true."
        )


def _checked_size(name: str, bundle: Bundle) -> int:
    size = sum(file.stat().st_size for file in [*bundle.files.values(), *bundle.steps.values()])
    size += sum(len(module.text.encode()) for module in bundle.modules.values())
    if size > MAX_BYTES:
        raise LabError(
            f"A reader would download {size // 10**6:,} MB of data and steps' values to run {name}, and "
            f"the limit is {MAX_BYTES // 10**6} MB. Let a @step cut the data down to what a trial needs."
        )
    return size


def _add(output: Output, name: str, content: bytes | Path) -> str:
    output.files[f"{assets.FOLDER}/lab/{name}"] = content
    return f"lab/{name}"


@lru_cache(maxsize=1024)
def _hash(file: Path, _version: Signature | None) -> str:
    return file_digest(file)


def _listing(bundle: Bundle) -> str:
    paths = sorted({*(module.path for module in bundle.modules.values() if module.text), *bundle.files})
    count = len(bundle.steps)
    steps = [f"the value of {count} step call{'s' if count > 1 else ''}"] if count else []
    return ", ".join(paths + steps)


def _runtime(output: Output, bundle: Bundle) -> str:
    folder = pyodide.folder(output.cache_dir)
    if not folder.is_dir():
        return pyodide.CDN
    if missing := sorted(set(bundle.packages) - pyodide.importable(folder) - {"site_builder"}):
        output.notices.append(
            f"The site's own runtime lacks {', '.join(missing)}, which {bundle.function} imported. "
            "Name the packages that hold them in `live-lab runtime PACKAGE...`."
        )
    place = f"pyodide-{_hash(folder / pyodide.LOCK, signature(folder / pyodide.LOCK))}/"
    output.files.update({f"{assets.FOLDER}/{place}{file.name}": file for file in folder.iterdir()})
    return place
