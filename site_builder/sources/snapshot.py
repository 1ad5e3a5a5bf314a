"""The project's code, each file read once. Workers, fingerprints and listings all see these bytes."""

import os
import threading
from collections.abc import Iterator
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

from site_builder.errors import LabError
from site_builder.sources.digests import Signature, signature
from site_builder.sources.libraries import Libraries, import_path
from site_builder.sources.module import Module


def relative(path: str | Path, root: str | Path) -> str:
    """With forward slashes. A path on another drive stays absolute."""
    if os.path.splitdrive(path)[0].lower() not in ("", os.path.splitdrive(root)[0].lower()):
        return os.fspath(path).replace(os.sep, "/")
    return os.path.relpath(path, root).replace(os.sep, "/")


def walk(folder: Path, skip: tuple[Path, ...] = ()) -> Iterator[tuple[Path, list[str]]]:
    """Each folder with its files, less what is hidden, generated, or a virtual environment."""
    seen = set()
    for place, folders, files in os.walk(folder, followlinks=True):
        here = Path(place)
        if "pyvenv.cfg" in files or here in skip or here.resolve() in seen:
            folders.clear()
            continue
        seen.add(here.resolve())
        folders[:] = sorted(f for f in folders if f[0] != "." and f not in ("__pycache__", "node_modules"))
        yield here, sorted(file for file in files if file[0] != ".")


class Snapshot:
    """Project code is all that imports and is no library: the lab, its neighbours, editable installs."""

    def __init__(self, root: Path, lab_dir: Path) -> None:
        self.root, self.lab_dir = root, lab_dir
        self._package = lab_dir  # the outermost package around the lab
        while (self._package.parent / "__init__.py").exists() and self._package.parent != root:
            self._package = self._package.parent
        self.project_path = list(dict.fromkeys([str(root), str(self._package.parent)]))
        self.libraries = Libraries(self.project_path + import_path())
        self._lock = threading.RLock()
        self._modules: dict[str, Module | None] = {}
        self._signatures: dict[Path, Signature | None] = {}
        self._watch(*map(Path, self.libraries.path), lab_dir)
        self._lab = list(self._list_lab())
        for name in self._lab:  # now, so that the lab is of one moment
            self.module(name)

    def lab_modules(self) -> list[str]:
        return self._lab

    def module(self, name: str) -> Module | None:
        """None for a library, and for a name that is not there."""
        with self._lock:
            if name not in self._modules:
                self._modules[name] = self._read(name)
            return self._modules[name]

    def version(self, name: str) -> str | None:
        """What a top-level import name stands for."""
        with self._lock:
            library = self.libraries.get(name)
            return "project" if self.module(name) else library.version if library else None

    def split(self, dotted: str) -> tuple[Module, str]:
        """The innermost module in a dotted name, and the rest of the name."""
        parts = dotted.split(".")
        for length in range(len(parts), 0, -1):
            if module := self.module(".".join(parts[:length])):
                return module, ".".join(parts[length:])
        example = self._lab[-1] if self._lab else "lab.module"
        raise LabError(f"{dotted!r} is not in the project. Start from its module, as in '{example}.name'.")

    def outdated(self) -> bool:
        """Whether a new snapshot would differ in anything that this one was asked."""
        with self._lock:
            now = {path: signature(path) for path in self._signatures}
            if now == self._signatures:
                return False
            new = Snapshot(self.root, self.lab_dir)
            same = new._lab == self._lab and all(
                new.module(name) == module and ("." in name or new.version(name) == self.version(name))
                for name, module in list(self._modules.items())
            )
            if same:
                self._signatures = new._signatures | now
            return not same

    def _watch(self, *paths: Path) -> None:
        for path in paths:
            self._signatures.setdefault(path, signature(path))

    def _list_lab(self) -> Iterator[str]:
        for folder, files in walk(self.lab_dir):
            self._watch(folder)
            for file in files:
                parts = (folder / file).relative_to(self._package.parent).with_suffix("").parts
                if file.endswith(".py") and not any("." in part for part in parts):
                    yield ".".join(parts).removesuffix(".__init__")

    def _find(self, name: str) -> ModuleSpec | None:
        parent, _, last = name.rpartition(".")
        if not last:
            return None
        if parent:
            package = self.module(parent)
            folders = [os.path.normpath(self.root / folder) for folder in (package and package.folders) or ()]
            return PathFinder.find_spec(last, folders) if folders else None
        if name == self._package.name:  # even if a package of that name is installed
            return PathFinder.find_spec(name, [str(self._package.parent)])
        return None if self.libraries.get(name) else self.libraries.spec(name)

    def _read(self, name: str) -> Module | None:
        spec = self._find(name)
        if spec is None:
            return None
        places = [Path(place) for place in spec.submodule_search_locations or ()]
        folders = tuple(relative(place, self.root) for place in places) or None
        self._watch(*places)
        if spec.origin is None:
            return Module(name, folders[0], b"", folders) if folders else None
        if not spec.origin.endswith(".py"):  # compiled: tracked as a file when it is loaded
            return None
        file = Path(spec.origin)
        self._watch(file)
        try:
            return Module(name, relative(file, self.root), file.read_bytes(), folders)
        except FileNotFoundError:  # an editor is replacing it
            return None
