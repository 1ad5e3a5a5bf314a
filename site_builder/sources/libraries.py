"""Tells installed packages, which count by version, from project code, which counts by content."""

import os
import re
import sys
import sysconfig
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.machinery import BuiltinImporter, FrozenImporter, ModuleSpec, PathFinder
from pathlib import Path

from site_builder.sources.digests import digest

PYTHON = f"{sys.implementation.name} {'.'.join(map(str, sys.version_info[:3]))}"
PACKAGE_FOLDERS = ("site-packages", "dist-packages")
TOP_LEVEL = re.compile(r"\n([^/.,\n]+)(?:/.*(?:\n\1/.*)*+)?")  # in a RECORD file, once for a folder's rows
CODE = re.compile(r"/(?!.*__pycache__)|\.(?:py|\S*so|\S*pyd),")  # the rest of a row, after that name


@dataclass(frozen=True)
class Library:
    version: str  # such as "numpy-2.4.6"
    compiled: bool = False


STANDARD = Library("standard")


def import_path() -> list[str]:
    """This process's import path, less the folder that it happened to be started from."""
    return [os.path.abspath(entry) for entry in sys.path[0 if sys.flags.safe_path else 1 :] if entry]


def installed_version(distribution: str) -> str | None:
    from importlib.metadata import distributions

    return next((found.version for found in distributions(name=distribution)), None)


def python_folders() -> list[str]:
    """Where the standard library lies, both as named and with links followed: Homebrew's has both."""
    source = os.path.dirname(os.__file__)
    compiled = [os.path.join(sys.base_exec_prefix, "DLLs")] if os.name == "nt" else []
    compiled += [entry for entry in sys.path if os.path.basename(entry) == "lib-dynload"]
    named = [source, sysconfig.get_path("stdlib"), *compiled]
    return list(dict.fromkeys([*named, *map(os.path.realpath, named)]))


def is_within(path: str | Path, folders: Sequence[str]) -> bool:
    return any(Path(path).is_relative_to(folder) for folder in folders)


class Libraries:
    """What top-level names mean on an import path. Nothing is imported to find out."""

    def __init__(self, path: Sequence[str]) -> None:
        self.path = list(path)
        self._finders = [finder for finder in sys.meta_path if finder is not PathFinder]
        self._standard = sysconfig.get_path("stdlib")
        self._python_folders = python_folders()
        self._records: dict[Path, dict[str, list[tuple[Path, str]]]] = {}
        self._found: dict[str, Library | None] = {}
        PathFinder.invalidate_caches()

    def spec(self, name: str) -> ModuleSpec | None:
        """Where Python would find a top-level module. Editable installs bring finders of their own."""
        built_in = BuiltinImporter.find_spec(name) or FrozenImporter.find_spec(name)
        found = built_in or PathFinder.find_spec(name, self.path)
        return found or next(filter(None, (finder.find_spec(name, None) for finder in self._finders)), None)

    def get(self, name: str) -> Library | None:
        """None for project code, and for a name that cannot be imported."""
        if name not in self._found:
            self._found[name] = self._identify(name)
        return self._found[name]

    def folders(self) -> list[str]:
        """The folders that hold nothing but Python itself and installed packages."""
        installed = [entry for entry in self.path if Path(entry).name in PACKAGE_FOLDERS]
        return list(dict.fromkeys([*self._python_folders, *installed, *map(os.path.realpath, installed)]))

    def _identify(self, name: str) -> Library | None:
        if name.startswith("__") and name != "__future__":  # as __main__ is
            return None
        if name == "site_builder":  # stored results outlive its releases
            return STANDARD
        spec = self.spec(name)
        if spec is None:
            return None
        if spec.origin in ("built-in", "frozen"):
            return STANDARD
        homes = [Path(place).parent for place in spec.submodule_search_locations or [spec.origin or ""]]
        if name in sys.stdlib_module_names or str(homes[0]) == self._standard:
            return STANDARD if is_within(homes[0], self._python_folders) else None
        owners = [owner for home in homes for owner in self._owners(home, name)]
        if not owners:
            return None
        return Library(" ".join(sorted(o.version for o in owners)), any(o.compiled for o in owners))

    def _owners(self, folder: Path, name: str) -> list[Library]:
        """The distributions in `folder` that installed this name. importlib.metadata is 20 times slower."""
        owners = []
        for info, record in self._records_by_name(folder).get(name, ()):
            rows = [row for row in record.split(f"\n{name}")[1:] if CODE.match(row)]
            if not rows:
                continue
            version = info.stem
            if (origin := info / "direct_url.json").exists():  # from a folder or git: the version may lie
                if '"editable":true' in origin.read_text("utf-8").replace(" ", ""):
                    continue
                version += "+" + digest([row.partition("\n")[0] for row in rows])
            owners.append(Library(version, any(kind in record for kind in (".so,", ".pyd,", ".dylib,"))))
        return owners

    def _records_by_name(self, folder: Path) -> dict[str, list[tuple[Path, str]]]:
        """Each distribution's list of files, under each top-level name in it."""
        if folder not in self._records:
            records = {file.parent: file.read_text("utf-8") for file in folder.glob("*.dist-info/RECORD")}
            if folder.name in PACKAGE_FOLDERS:  # Linux distributions list names, not files
                for file in folder.glob("*.*-info/top_level.txt"):
                    records.setdefault(file.parent, file.read_text("utf-8").replace("\n", ".so,\n"))
            by_name: dict[str, list[tuple[Path, str]]] = {}
            for info, text in records.items():
                for name in set(TOP_LEVEL.findall(record := "\n" + text)):
                    by_name.setdefault(name, []).append((info, record))
            self._records[folder] = by_name
        return self._records[folder]
