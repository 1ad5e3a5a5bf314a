"""What a task may have read where Python cannot watch: in native code, or in a child process."""

import glob
import os
import re
from collections.abc import Iterable, Iterator, Set
from pathlib import Path

from site_builder.engine.dependencies.surroundings import Surroundings
from site_builder.engine.settings import Settings
from site_builder.engine.tasks import Report
from site_builder.sources.fingerprints.outline import CHANGED
from site_builder.sources.fingerprints.reach import Reach
from site_builder.sources.snapshot import relative

# Compiled libraries that leave the opening of files to Python.
TRANSPARENT_NAMES = """PIL bottleneck charset_normalizer contourpy fontTools kiwisolver llvmlite markupsafe
    matplotlib mpl_toolkits numba numexpr numpy orjson pandas psutil pydantic_core regex rpds
    scipy sklearn tornado yaml zmq"""
TRANSPARENT = frozenset(TRANSPARENT_NAMES.split())
WORD = re.compile(r"""[^\s'"(),;=<>|]+""")
GLOB = re.compile(r"\*.*\.[a-zA-Z]\w*$|\w/\*")
OPAQUE = ("ctypes.", "dbm.", "shelve.", "scipy.io.")
# Names by which libraries change settings that would outlive a task.
SETTERS = re.compile(rf"\.({CHANGED}|set_\w+|set_?style|rc|rcParams|use\w*|options|config|register\w*)(\.|$)")
RESTORED = ("os.environ.", "sys.path.", "numpy.set_printoptions")  # the worker undoes these itself


def is_opaque(report: Report, reach: Reach) -> bool:
    native = report.native or not report.compiled <= TRANSPARENT
    return (
        native
        or report.child_environment is not None
        or any(f"{n}.".startswith(OPAQUE) for n in reach.imports)
    )


def changes_libraries(reach: Reach) -> bool:
    return any(SETTERS.search(name) and not name.startswith(RESTORED) for name in reach.imports)


def files(report: Report, strings: Set[str], surroundings: Surroundings, settings: Settings) -> Iterator[str]:
    """The lab's data, each file that it tested for, and each path that its code or arguments spell out."""
    skip = (settings.cache_dir, *settings.outputs)
    yield from surroundings.within(settings.lab_dir, skip)
    for name, found in report.seen.items():
        kind, _, subject = name.partition(" ")
        if (
            kind in ("exists", "size")
            and found not in (None, "folder", "special")
            and not os.path.isabs(subject)
        ):
            yield f"file {subject}"
    for word in _paths(strings, in_commands=report.child_environment is not None):
        if GLOB.search(word) and not os.path.isabs(word):
            yield from _matches(word, surroundings, skip)
        path = os.path.normpath(os.path.join(settings.root, word))
        is_inside = path.startswith(os.path.join(settings.root, ""))
        if not is_inside and os.path.isfile(path) and not os.access(path, os.X_OK):
            yield f"file {path if os.path.isabs(word) else word}"
        elif is_inside and os.path.exists(path) and not any(Path(path).is_relative_to(each) for each in skip):
            yield from surroundings.within(Path(path), skip)


def _paths(strings: Set[str], in_commands: bool) -> set[str]:
    """Each text, and what looks like a path within one, such as a query. In a command, any word may."""
    words = {word for string in strings for word in WORD.findall(string)}
    if not in_commands:
        return {*strings, *(word for word in words if "/" in word or "." in word)}
    folders = (os.path.dirname(word) for word in words if word.endswith(".py"))
    neighbours = (f"{folder}/*.py" for folder in folders if folder)  # which a script may import
    return {*strings, *words, *neighbours}


def _matches(pattern: str, surroundings: Surroundings, skip: tuple[Path, ...]) -> Iterator[str]:
    """The files that fit a pattern, and the folders in which another may turn up."""
    fixed, _, wild = pattern.partition("*")
    folder = surroundings.root / os.path.dirname(fixed)
    yield f"data {relative(folder, surroundings.root)}"
    if "/" in wild:
        yield from (name for name in surroundings.within(folder, skip) if name.startswith("data "))
    for found in glob.iglob(pattern, root_dir=surroundings.root, recursive=True):
        if not any((surroundings.root / found).is_relative_to(each) for each in skip):
            yield f"file {relative(surroundings.root / found, surroundings.root)}"


def sizes(report: Report, root: Path) -> Iterator[str]:
    """Of the files in each folder listed: `os.scandir` tells them with no call that can be watched."""
    for name, found in report.seen.items():
        kind, _, folder = name.partition(" ")
        if kind == "list" and found and os.path.isdir(root / folder):
            yield from (f"size {Path(folder, entry).as_posix()}" for entry in os.listdir(root / folder))


def variables(strings: Iterable[str]) -> set[str]:
    """Each word in capitals may name a variable that a child process reads."""
    return {word for string in strings for word in re.findall(r"\b[A-Z][A-Z0-9_]+\b", string)}
